import { randomUUID } from 'node:crypto'
import type { Action, ActionOf } from '../../../shared/action'
import { SECOND_MS } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { list, msg, sentences, type Text } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { unsetSecrets, variablesOf } from '../../../shared/secrets'
import { hasCode } from '../../system/files'
import { system } from '../../system/system'
import type { ActionRequest, ActionResult, Perform } from '../action'
import { exitReason } from './exit-reason'
import { locateProgram } from './inspect'
import { runInShell, type Exit, type Launch } from './launch'
import { programName } from './program'
import { runVariables, settingOf, type ScriptOptions } from './setting'

const CHECK_LIMIT_MS = 30 * SECOND_MS

const failed = (reason: Text): ActionResult => ({ outcome: 'failed', reason })

/** Does ahead of time what the first script would wait for. It may be called often, and never rejects. */
export async function warmUpScripts(): Promise<void> {
  await system.shells.warmUp().catch(() => {})
}

function unsetReason(names: string[]): Text {
  return msg(
    '{count, plural, one {The secret {names} has no value on this machine. Edit the job to set it.} other {The secrets {names} have no value on this machine. Edit the job to set them.}}',
    { count: names.length, names: list(names) },
  )
}

function launchReason(error: unknown): Text {
  if (error instanceof Failure) return error.text
  return hasCode(error, 'E2BIG', 'ENAMETOOLONG')
    ? msg('The command and its variables are longer than this system allows. Put the command in a file.')
    : msg('The script could not be started: {cause}.', { cause: textOf(error) })
}

async function resultOf(exit: Exit, launch: Launch, warningCodes: number[] = []): Promise<ActionResult> {
  const { code } = exit
  if (code === 0) return { outcome: 'succeeded', reason: msg('Exited with status {code}.', { code }) }
  if (code !== null && warningCodes.includes(code))
    return { outcome: 'warning', reason: msg('Exited with status {code}, which counts as a warning.', { code }) }
  return failed(await exitReason(exit, launch))
}

/** A script's own shell, folder and variables. Any other action has only variables. */
function optionsOf(action: Action): ScriptOptions {
  return action.kind === 'script' ? action : variablesOf(action)
}

/** Runs a command as part of a run, in the setting of the job's action. */
export async function performCommand(
  { command, stdin, warningExitCodes }: Pick<ActionOf<'script'>, 'command' | 'stdin' | 'warningExitCodes'>,
  { job, run, signal, write, onProcess }: ActionRequest,
): Promise<ActionResult> {
  const unset = unsetSecrets(job.action)
  if (unset.length > 0) return failed(unsetReason(unset))

  const setting = await settingOf(optionsOf(job.action), runVariables(run))
  const launch = { ...setting, command, program: programName(command), stdin, signal, write, onProcess }
  try {
    const exit = await runInShell(launch)
    const { outcome, reason } = await resultOf(exit, launch, warningExitCodes)
    const note = exit.leftRunning && msg('A program that it started is still running in the background.')
    return { outcome, reason: sentences(reason, note), exitCode: exit.code ?? undefined }
  } catch (error) {
    return failed(signal.aborted ? msg('Stopped before it started.') : launchReason(error))
  }
}

export const performScript: Perform = (request) => performCommand(request.job.action as ActionOf<'script'>, request)

/** Whether a job's check command exits with 0 in time. It runs with the job's own shell, folder and variables. */
export async function passesCheck(
  command: string,
  job: Job,
  stop?: AbortSignal,
  { write = () => {}, limitMs = CHECK_LIMIT_MS }: { write?: Launch['write']; limitMs?: number } = {},
): Promise<boolean> {
  const setting = await settingOf(optionsOf(job.action), {
    TICKWHEEL_JOB: job.name,
    TICKWHEEL_RUN: `check-${randomUUID()}`,
  })
  const limit = AbortSignal.timeout(limitMs)
  const signal = stop ? AbortSignal.any([stop, limit]) : limit
  const launch = { ...setting, command, signal, graceMs: SECOND_MS, endsAtExit: true, write }
  const exit = await runInShell(launch).catch(() => undefined)
  return exit?.code === 0 && !limit.aborted && !stop?.aborted
}

/** The file that a script's first word stands for, found as its run would find it. */
export async function resolveProgram(action: Action): Promise<string | undefined> {
  if (action.kind !== 'script') return undefined
  const name = programName(action.command)
  return name && locateProgram(name, await settingOf(action))
}
