// How a run ends, and what follows from that: a retry, an alert, or the conclusion of its slot.
import { actionKind } from '../../../shared/action'
import { durationMs, SECOND_MS } from '../../../shared/duration'
import { JOB_DEFAULTS, type Job } from '../../../shared/job'
import { duration, msg, sentences } from '../../../shared/messages/text'
import { isFailure, isSuccess, type Run } from '../../../shared/run'
import { rulesOf } from '../../triggers/triggers'
import type { JobResult } from '../../triggers/watcher'
import { lateStartNote } from '../time/downtime'
import type { Ending, OpenRun } from './life'
import { areSiblings, changesOf } from './records'
import type { Step } from './step'
import { TIDYING_MS } from './steps'

/** An action that has not ended this long after it was told to is left behind, so that it holds no worker for ever. */
const STOP_LIMIT_MS = 7 * SECOND_MS

/** The command after a run is given its own time, and may then have to be ended in its turn. */
export function stopLimitMs(job: Job | undefined): number {
  return job?.runAfter === undefined ? STOP_LIMIT_MS : STOP_LIMIT_MS + TIDYING_MS + STOP_LIMIT_MS
}

/** The run was not seen to end: Tickwheel itself crashed, or it gave up waiting for the action. */
type CutOff = 'crashed' | 'abandoned'

/** A reminder is in the inbox whatever befalls its run, and a start-up job is started again by the next start-up. */
function needsRepeating(run: Run): boolean {
  return actionKind(run).takesWorker && !rulesOf(run.trigger).comesAtEachStart
}

/** The wait before the next attempt, or nothing where there will be none. */
function retryDelayMs({ retry, enabled }: Job, run: Run, { outcome, waitsAgain }: Ending): number | undefined {
  // Run now passes over conditions, so its next attempt would not wait.
  if (waitsAgain) return enabled && run.trigger !== 'manual' ? 0 : undefined
  const deservesRetry = outcome === 'interrupted' ? needsRepeating(run) : isFailure(outcome)
  if (!retry || !deservesRetry || run.attempt > retry.times) return undefined
  // With no engine, the retry would come unasked at the next start.
  if (run.guest && run.trigger === 'manual') return undefined
  if (!enabled && run.trigger !== 'manual') return undefined
  const defaults = JOB_DEFAULTS.retry
  const firstMs = durationMs(retry.delay ?? defaults.delay)
  const capMs = retry.maxDelay ? durationMs(retry.maxDelay) : Math.max(firstMs, durationMs(defaults.maxDelay))
  return firstMs && Math.round(Math.min(firstMs * (retry.factor ?? defaults.factor) ** (run.attempt - 1), capMs))
}

function planRetry(step: Step, ended: Run, delayMs: number, lastFailure: Run['lastFailure']): void {
  const { jobId, jobName, kind, trigger, due, shard, variables, envNames } = ended
  const attempt = ended.attempt + 1
  const run: Run = {
    ...{ id: step.situation.newRunId(), jobId, jobName, kind, trigger, due, outcome: 'waiting', attempt, shard },
    reason: msg('Waiting to try again, as attempt {attempt}.', { attempt }),
    retryAt: step.situation.nowMs + delayMs,
    lastFailure,
    variables,
    envNames,
  }
  step.renew({ run, isForced: trigger === 'manual' })
}

/** The last attempt is over. A slot with shards has ended when all have, and succeeded only if all did. */
function conclude(step: Step, run: Run, ending: Ending, failure: Run['lastFailure'], changes?: string): void {
  if (failure) step.emit({ type: 'alert-failure', run, failure })
  const wasBroken = run.shard !== undefined && step.brokenDue === run.due
  if (run.shard && !isSuccess(run.outcome)) {
    step.brokenDue = run.due
    step.emit({ type: 'mark-broken', due: run.due })
  }
  if (run.shard && step.all().some((other) => other.phase !== 'orphaned' && areSiblings(run, other.run))) return

  let result: JobResult = run.outcome === 'interrupted' ? 'interrupted' : 'stopped'
  if (failure) result = 'failure'
  else if (isSuccess(run.outcome)) result = wasBroken ? 'failure' : 'success'
  step.emit({
    type: 'concluded',
    run,
    result,
    ending,
    changes,
    reason: failure?.reason ?? (result === 'failure' ? msg('One of its shards failed.') : run.reason),
  })
}

/** Gives the run its final record. */
export function end(step: Step, open: OpenRun, ending: Ending, cutOff?: CutOff): void {
  const { nowMs, stored, downtime } = step.situation
  const { priorDue, waitingFor, waitedFor, retryAt, lastFailure, process, variables, ...lasting } = open.run
  const { outcome, exitCode, outputBytes, output } = ending
  const hasStarted = lasting.startedAt !== undefined
  const delayMs = stored && retryDelayMs(stored.job, open.run, ending)
  const reason = sentences(
    ending.reason,
    lateStartNote(downtime, open.run),
    delayMs !== undefined && !ending.waitsAgain && msg('A retry is due in {delay}.', { delay: duration(delayMs, 2) }),
  )
  const endedAt = hasStarted && cutOff !== 'crashed' ? nowMs : undefined
  const run = Object.assign(lasting, { outcome, reason, exitCode, outputBytes, endedAt, process: cutOff && process })

  step.release(run.id)
  step.runs.delete(run.id)
  const leavesOrphans = cutOff && (run.kind === 'script' || process !== undefined)
  step.emit({ type: 'record', run, cutOff: leavesOrphans || undefined })
  if (leavesOrphans) {
    step.set({ run, isForced: false }, { phase: 'orphaned' })
    step.emit({ type: 'probe', run })
  }
  if (!stored) return

  // An attempt that is stopped or dropped leaves the failure before it standing.
  const hasFailed = isFailure(outcome) || (cutOff === 'crashed' && needsRepeating(run))
  const failure = hasFailed ? { runId: run.id, reason, output } : isSuccess(outcome) ? undefined : lastFailure
  if (isSuccess(outcome) && stored.job.alertOn) step.emit({ type: 'alert-success', run, output })
  if (delayMs !== undefined) planRetry(step, open.run, delayMs, failure)
  else if (hasStarted || run.shard || failure) conclude(step, run, ending, failure, changesOf(open.run))
}

/** Ends a waiting run at once, and tells any other to end. */
export function stop(step: Step, open: OpenRun, ending: Ending): void {
  const { run } = open
  if (open.phase === 'orphaned') step.emit({ type: 'kill', run })
  else if (open.phase === 'running') {
    step.set(open, { phase: 'stopping', ending })
    step.emit(run.guest ? { type: 'kill', run, ending } : { type: 'abort', runId: run.id, ending })
    step.emit({ type: 'countdown', runId: run.id, afterMs: stopLimitMs(step.situation.stored?.job) })
  } else if (open.phase !== 'stopping') end(step, open, ending)
}
