// What a waiting run has to get past, in order: its time, earlier runs of its job, its conditions, and the queue.
import { actionKind } from '../../../shared/action'
import { durationMs, SECOND_MS } from '../../../shared/duration'
import { hasConditions, JOB_DEFAULTS, overlapOf, schedulesOf, type Job } from '../../../shared/job'
import { list, msg, type Text } from '../../../shared/messages/text'
import { CHANGES_VARIABLE, type Run } from '../../../shared/run'
import { traitsOf } from '../../../shared/schedule'
import { variableIds } from '../../../shared/secrets'
import { isElsewhere, whereItRuns } from '../../system/host'
import { MADE_UP_LATER, NO_CATCH_UP, tooLateReason } from '../slots/due-slots'
import { GRACE_MS, missedReason } from '../time/downtime'
import { end } from './completion'
import type { OpenRun, Situation, UnmetCondition } from './life'
import { areSiblings, changesOf, isFresh, newestDue } from './records'
import type { Step } from './step'

/** How often the processes of another Tickwheel are looked for. */
export const PROBE_MS = 3 * SECOND_MS
const POLL_MS = 10 * SECOND_MS
const COMMAND_POLL_MS = 30 * SECOND_MS
/** Conditions older than this are measured again when the run gets its worker. */
const CONDITIONS_FRESH_MS = 5 * SECOND_MS
/** Longer than a keyring and a check command may take together. */
const CHECK_LIMIT_MS = 75 * SECOND_MS

/** What the run has got so far, and loses again if it has to wait. */
interface Readiness {
  hasWorker?: boolean
  conditionsMetAt?: number
}

/** Whether its action is, or may still be, at work. */
export function isAtWork({ run }: OpenRun): boolean {
  return run.outcome !== 'waiting'
}

function whyTooLate({ nowMs, downtime }: Situation, run: Run, job: Job): Text | undefined {
  const dueMs = newestDue(run)
  if (job.lateLimit && nowMs - dueMs > durationMs(job.lateLimit)) return tooLateReason(job.lateLimit)
  // A run that was waiting when the machine slept or Tickwheel closed counts as missed. One with conditions is meant
  // to wait for as long as they take, and does not.
  const wasAway = Math.min(downtime.gaps.at(-1)?.until ?? 0, nowMs) >= dueMs + GRACE_MS
  return job.missed === 'skip' && run.trigger === 'schedule' && wasAway && !hasConditions(job) ? NO_CATCH_UP : undefined
}

function isBehindAnother(step: Step, { run }: OpenRun, job: Job): boolean {
  if (overlapOf(job) === 'allow') return false
  let isEarlier = true
  for (const other of step.runs.values()) {
    if (other.run.id === run.id) isEarlier = false
    else if (other.phase === 'orphaned') return true
    else if (areSiblings(run, other.run)) continue
    else if (isAtWork(other)) return true
    // A run with variables of its own stands for no other, so it takes no place in their line.
    else if (isFresh(run) && !run.envNames && (isEarlier || !isFresh(other.run))) return true
  }
  return false
}

/** A series runs once, as its newest slot. The slots before that become one missed record. */
function narrowed(step: Step, run: Run, job: Job): Run {
  if (run.lastDue === undefined) return run
  const { lastDue, priorDue, count = 1, ...single } = run
  const older = { due: run.due, lastDue: priorDue, count: count - 1 }
  const reason = missedReason(step.situation.downtime, { ...older, waitedFor: run.waitedFor }, MADE_UP_LATER)
  step.pass(job, { trigger: run.trigger, slots: older, outcome: 'missed', reason })
  return { ...single, due: lastDue }
}

/** One run for each shard, or the run itself where there is nothing to split. */
export function splitIntoShards(step: Step, open: OpenRun, job: Job): OpenRun[] {
  const values = actionKind(job.action).shards(job.action)
  if (!isFresh(open.run) || values.length === 0) return [open]
  const whole = narrowed(step, open.run, job)
  return values.map((value, index) => {
    const id = index === 0 ? whole.id : step.situation.newRunId()
    return step.renew({ run: { ...whole, id, shard: { value, index, count: values.length } }, isForced: open.isForced })
  })
}

/** A run starts with the changes that its job owes, unless a run of another slot is at work on them. */
function variablesAtStart(step: Step, run: Run): Run['variables'] {
  const { owedChanges } = step.situation
  if (owedChanges === undefined && changesOf(run) === undefined) return run.variables
  const { [CHANGES_VARIABLE]: earlier, ...others } = run.variables ?? {}
  const isTaken = step
    .all()
    .some((other) => isAtWork(other) && changesOf(other.run) === owedChanges && !areSiblings(run, other.run))
  return owedChanges === undefined || isTaken ? others : { ...others, [CHANGES_VARIABLE]: owedChanges }
}

export function start(step: Step, open: OpenRun, job: Job): void {
  const { name: jobName, action, timeout } = job
  const startedAt = step.situation.nowMs
  // Taking the run apart and spreading it costs several times as much, which shows when thousands start together.
  const started = { jobName, kind: action.kind, outcome: 'running', reason: '', startedAt } as const
  const run: Run = Object.assign({}, narrowed(step, open.run, job), started, {
    retryAt: undefined,
    waitingFor: undefined,
    variables: variablesAtStart(step, open.run),
  })
  step.set({ run, isForced: open.isForced }, { phase: 'running', timeout })
  step.emit({ type: 'start', run })
  // A guest keeps the time limit itself, as there may be no engine to do it.
  if (run.guest) step.emit({ type: 'countdown', runId: run.id, afterMs: PROBE_MS })
  else if (timeout) step.emit({ type: 'countdown', runId: run.id, afterMs: durationMs(timeout) })
}

function startOrQueue(step: Step, open: OpenRun, job: Job, { hasWorker, conditionsMetAt }: Readiness): void {
  const skipsQueue = schedulesOf(job).some((schedule) => traitsOf(schedule).skipsQueue)
  for (const part of splitIntoShards(step, open, job)) {
    if ((hasWorker && part === open) || skipsQueue) start(step, part, job)
    else {
      step.wait(part, { phase: 'queued', conditionsMetAt }, msg('Waiting for its turn.'))
      step.emit({ type: 'enqueue', run: part.run, priority: job.priority ?? JOB_DEFAULTS.priority })
    }
  }
}

/** Takes a waiting run as far as it can go now. */
export function advance(step: Step, open: OpenRun, readiness: Readiness = {}): void {
  const { situation } = step
  const { stored, nowMs, storageProblem } = situation
  const { run, isForced } = open
  const runId = run.id
  if (!stored) return end(step, open, { outcome: 'skipped', reason: msg('The job was deleted.') })
  if (isElsewhere(stored.job)) return end(step, open, { outcome: 'skipped', reason: whereItRuns(stored.job) })
  if (run.guest) return start(step, open, stored.job)
  if (!situation.isLive) return step.wait(open, { phase: 'dormant' }, run.reason, run.waitingFor)

  const { job } = stored
  const tooLate = isFresh(run) && !isForced && whyTooLate(situation, run, job)
  if (tooLate)
    return end(step, open, { outcome: 'missed', reason: missedReason(situation.downtime, run, tooLate, true) })

  const pauseEndMs = isForced ? 0 : situation.pausedUntilMs
  // A clock that was set back can put a waiting slot in the future again.
  const dueMs = run.trigger === 'schedule' && !isForced ? newestDue(run) : 0
  const earliestMs = Math.max(pauseEndMs, run.retryAt ?? 0, dueMs)
  if (nowMs < earliestMs) {
    const reason = nowMs < pauseEndMs ? msg('Waiting for the pause to end.') : run.reason
    step.wait(open, { phase: 'delayed' }, reason, run.waitingFor)
    if (earliestMs < Infinity) step.emit({ type: 'arm', runId, atMs: earliestMs })
    return
  }

  if (!actionKind(job.action).takesWorker) return start(step, open, job)
  if (isBehindAnother(step, open, job))
    return step.wait(open, { phase: 'behind' }, msg('Waiting for the previous run to end.'))
  if (storageProblem) {
    step.wait(
      open,
      { phase: 'blocked' },
      msg('Waiting until the run can be recorded: {storageProblem}.', { storageProblem }),
    )
    return step.emit({ type: 'countdown', runId, afterMs: POLL_MS })
  }

  const areFresh = Math.abs(nowMs - (readiness.conditionsMetAt ?? -Infinity)) <= CONDITIONS_FRESH_MS
  if (areFresh || !(hasConditions(job) || variableIds(stored.secrets))) return startOrQueue(step, open, job, readiness)
  const reason = run.waitingFor ? run.reason : msg('Checking its conditions.')
  step.wait(open, { phase: 'checking', hasWorker: readiness.hasWorker ?? false }, reason, run.waitingFor)
  step.emit({ type: 'check', runId, isForced })
  step.emit({ type: 'countdown', runId, afterMs: CHECK_LIMIT_MS })
}

/** Holds the run until its conditions are measured again. The user hears of the wait once, when it begins. */
export function block(step: Step, open: OpenRun, unmet: Omit<UnmetCondition, 'state'>[]): void {
  const { id: runId, count = 1, waitingFor } = open.run
  const needs = unmet.map(({ need }) => need)
  const reason =
    count > 1
      ? msg('Waiting for {needs}; covers {count, number} missed runs.', { needs: list(needs), count })
      : msg('Waiting for {needs}.', { needs: list(needs) })
  const byCommand = unmet.some(({ isCommand }) => isCommand)
  if (!waitingFor && unmet.some(({ needsUser }) => needsUser)) step.emit({ type: 'alert-waiting', reason })
  step.wait(open, { phase: 'blocked', byCommand }, reason, needs)
  step.emit({ type: 'countdown', runId, afterMs: byCommand ? COMMAND_POLL_MS : POLL_MS })
}
