// A run's life as one pure function: (the job's runs, an event, the situation) → (the job's runs, effects).
//
//   due ─▶ delayed ─▶ behind ─▶ checking ─▶ queued ─▶ running ─▶ (stopping) ─▶ final record ─▶ a retry, or the end
//                                 ▲   │                                             │
//                                 └ blocked                                         └─▶ orphaned, after a crash
//
// A run skips each phase in which it has nothing to wait for. Nothing here reads a clock, a file or a process.
import { actionKind } from '../../../shared/action'
import { durationMs } from '../../../shared/duration'
import { jobTraits } from '../../../shared/job'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import type { Run } from '../../../shared/run'
import { isRescheduled, type StoredJob } from '../../store/catalog/stored-job'
import { downtimeAt } from '../time/downtime'
import { admit, runNow } from './admission'
import { end, stop } from './completion'
import type { Effect, JobRuns, OpenRun, RunEvent, Situation } from './life'
import { CRASHED, isFresh, newestDue, timedOut } from './records'
import { Step } from './step'
import { advance, block, isAtWork, PROBE_MS, start } from './waiting'

export interface Transition {
  state: JobRuns
  effects: Effect[]
  /** The runs that stand for a slot that was due, or for a Run now. */
  admitted: Run[]
}

function isPastTimeout({ nowMs, stored }: Situation, { startedAt = 0 }: Run): boolean {
  const timeout = stored?.job.timeout
  return timeout !== undefined && nowMs - startedAt > durationMs(timeout)
}

function onAlarm(step: Step, open: OpenRun): void {
  switch (open.phase) {
    case 'checking':
      return block(step, open, [{ need: msg('its conditions to be measured') }])
    case 'running':
      if (open.run.guest) return step.emit({ type: 'probe', run: open.run })
      return open.timeout === undefined ? undefined : stop(step, open, timedOut(open.timeout))
    case 'stopping':
      return end(step, open, open.ending, 'abandoned')
    case 'orphaned':
      return step.emit({ type: isPastTimeout(step.situation, open.run) ? 'kill' : 'probe', run: open.run })
    default:
      return advance(step, open)
  }
}

function onProbed(step: Step, open: OpenRun, isAlive: boolean): void {
  const { run, phase } = open
  if (isAlive) {
    step.emit({ type: 'countdown', runId: run.id, afterMs: PROBE_MS })
  } else if (phase === 'orphaned') {
    step.release(run.id)
    step.runs.delete(run.id)
    step.emit({ type: 'forget-orphans', runId: run.id })
  } else end(step, open, CRASHED, 'crashed')
}

/** An edit has taken away a waiting run. One that was making up for missed slots still says why they were missed. */
function giveUp(step: Step, open: OpenRun, reason: Text): void {
  const { run } = open
  const cause = isFresh(run) && run.trigger === 'schedule' ? downtimeAt(step.situation.downtime, run) : undefined
  if (!cause) return end(step, open, { outcome: 'skipped', reason })
  end(step, open, { outcome: 'missed', reason: sentences(cause, msg('It had not caught up yet.'), reason) })
}

function onEdited(step: Step, open: OpenRun, before: StoredJob | undefined): void {
  const { stored } = step.situation
  if (open.phase === 'orphaned') return
  if (isAtWork(open)) {
    if (!stored) stop(step, open, { outcome: 'stopped', reason: msg('The job was deleted.') })
    return
  }
  if (!stored) return giveUp(step, open, msg('The job was deleted.'))
  if (stored.unapproved || (before?.job.enabled && !stored.job.enabled))
    return giveUp(step, open, msg('The job was disabled.'))
  const isOnlySlot = before && jobTraits(before.job).isSingle && open.run.trigger === 'schedule'
  if (isOnlySlot && isRescheduled(stored.job, before))
    return giveUp(step, open, msg('The job was moved to another time.'))
  advance(step, open)
}

function onClockCorrected(step: Step, open: OpenRun, backMs: number): void {
  const { run, isForced } = open
  if (isAtWork(open)) return
  if (run.trigger === 'schedule' && newestDue(run) > step.situation.nowMs) {
    const reason = msg('The clock was wrong, and has been set back to before this was due.')
    end(step, open, { outcome: 'skipped', reason })
  } else if (run.retryAt) step.renew({ run: { ...run, retryAt: run.retryAt - backMs }, isForced })
}

function onReview(step: Step, open: OpenRun): void {
  if (!isAtWork(open)) advance(step, open)
  else if (open.run.guest || open.phase === 'orphaned')
    step.emit({ type: 'countdown', runId: open.run.id, afterMs: PROBE_MS })
}

/** An event about one run. One that no longer fits the run's phase has been overtaken, and changes nothing. */
function onRunEvent(step: Step, open: OpenRun, event: Extract<RunEvent, { runId: string }>): void {
  switch (event.type) {
    case 'alarm':
      return onAlarm(step, open)
    case 'checked':
      if (open.phase !== 'checking') return
      if (event.unmet.length > 0) return block(step, open, event.unmet)
      return advance(step, open, { hasWorker: open.hasWorker, conditionsMetAt: step.situation.nowMs })
    case 'got-worker':
      if (open.phase === 'queued') advance(step, open, { hasWorker: true, conditionsMetAt: open.conditionsMetAt })
      return
    case 'spawned': {
      if (open.run.outcome !== 'running') return
      const run = { ...open.run, process: event.process }
      step.runs.set(run.id, { ...open, run })
      return step.emit({ type: 'record', run })
    }
    case 'not-started':
      if (open.phase === 'stopping') end(step, open, open.ending)
      else if (open.phase === 'running')
        step.renew({ run: { ...open.run, outcome: 'waiting', startedAt: undefined }, isForced: open.isForced })
      return
    case 'ended':
      if (open.run.outcome === 'running') end(step, open, event.ending)
      return
    case 'probed':
      return onProbed(step, open, event.isAlive)
  }
}

function apply(step: Step, event: RunEvent): Run[] | void {
  const job = step.situation.stored?.job
  switch (event.type) {
    case 'due':
      return job && admit(step, job, event.trigger, event.slots, event.variables)
    case 'passed':
      return job && [step.pass(job, event)]
    case 'run-now':
      return job && runNow(step, job, event)
    case 'collect':
      for (const open of step.all())
        if (job && !isAtWork(open) && !actionKind(job.action).takesWorker) start(step, open, job)
      return
    case 'stop':
      for (const open of step.all()) if (open.run.id === (event.runId ?? open.run.id)) stop(step, open, event.ending)
      return
    case 'edited':
      return step.all().forEach((open) => onEdited(step, open, event.before))
    case 'clock-corrected':
      return step.all().forEach((open) => onClockCorrected(step, open, event.backMs))
    case 'review':
      return step.all().forEach((open) => onReview(step, open))
    default: {
      const open = step.runs.get(event.runId)
      return open && onRunEvent(step, open, event)
    }
  }
}

export function transition(state: JobRuns, event: RunEvent, situation: Situation): Transition {
  const step = new Step(state, situation)
  const admitted = apply(step, event) ?? []
  // Oldest first, since each run that ends or moves on may clear the way for the next.
  for (const open of step.runs.values()) if (open.phase === 'new' || open.phase === 'behind') advance(step, open)
  return { state: step.runs, effects: step.effects, admitted }
}
