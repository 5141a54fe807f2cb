// The steps of one run: the command before, the action, and the command after.
import { SECOND_MS } from '../../../shared/duration'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { isSuccess } from '../../../shared/run'
import type { ActionRequest, ActionResult } from '../../actions/action'
import type { Actions } from '../../actions/perform'
import type { Ending } from './life'

/** The command after a run that was stopped, or ran out of time, has this long to tidy up. */
export const TIDYING_MS = 20 * SECOND_MS

const asFailure = (error: unknown): ActionResult => ({ outcome: 'failed', reason: textOf(error) })

async function performAction(actions: Actions, request: ActionRequest): Promise<ActionResult> {
  const { runBefore: command, action } = request.job
  const before = command === undefined ? undefined : await actions.performCommand({ command }, request)
  if (before?.outcome === 'failed')
    return { ...before, reason: sentences(msg('The command before it failed, so it did not run.'), before.reason) }
  request.signal.throwIfAborted()
  return actions.runners[action.kind].perform(request)
}

/** How a run ends after its last command has not succeeded. An earlier failure or stop stays its outcome. */
function spoiled(ending: Ending, last: Ending, why: Text): Ending {
  const reason = sentences(ending.reason, why)
  return isSuccess(ending.outcome) ? { ...ending, ...last, reason } : { ...ending, reason }
}

async function performLast(actions: Actions, request: ActionRequest, command: string, ending: Ending): Promise<Ending> {
  const signal = request.signal.aborted ? AbortSignal.timeout(TIDYING_MS) : request.signal
  const run = { ...request.run, variables: { ...request.run.variables, TICKWHEEL_OUTCOME: ending.outcome } }
  const last = await actions.performCommand({ command }, { ...request, run, signal }).catch(asFailure)
  if (signal.aborted) {
    const stop = request.signal.reason as Ending
    const why = sentences(msg('The command after it did not finish.'), signal === request.signal && stop.reason)
    return spoiled(ending, stop, why)
  }
  if (last.outcome !== 'failed') return ending
  return spoiled(ending, last, sentences(msg('The command after it failed.'), last.reason))
}

/** Never rejects. Where the request's signal has aborted, its reason is the ending. */
export async function performSteps(actions: Actions, request: ActionRequest): Promise<Ending> {
  const { job, signal } = request
  const result = await performAction(actions, request).catch(asFailure)
  const ending = signal.aborted ? { exitCode: result.exitCode, ...(signal.reason as Ending) } : result
  return job.runAfter === undefined ? ending : performLast(actions, request, job.runAfter, ending)
}
