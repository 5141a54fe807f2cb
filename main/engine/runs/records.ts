import { durationMs } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { duration, msg } from '../../../shared/messages/text'
import { CHANGES_VARIABLE, type Run, type Trigger } from '../../../shared/run'
import type { Ending, Slots } from './life'

export const STOPPED: Ending = { outcome: 'stopped', reason: msg('You stopped it.') }
export const CRASHED: Ending = {
  outcome: 'interrupted',
  reason: msg('Tickwheel ended without warning during this run.'),
}

export function timedOut(timeout: string): Ending {
  return {
    outcome: 'timed-out',
    reason: msg('It was ended at its time limit of {limit}.', { limit: duration(durationMs(timeout)) }),
  }
}

const NO_ENGINE = msg('Waiting for Tickwheel to start.')
const PROCESS_TAG = Math.random().toString(36).slice(2, 6)
let serial = 0

/** Sorts by time, and is unique also among processes and after the clock was set back. */
export function newRunId(nowMs: number): string {
  return `${nowMs.toString(36).padStart(9, '0')}-${PROCESS_TAG}${(serial++).toString(36)}`
}

export function newRun(id: string, job: Job, trigger: Trigger, slots: Slots): Run {
  const { id: jobId, name: jobName, action } = job
  return { id, jobId, jobName, kind: action.kind, trigger, ...slots, outcome: 'waiting', reason: NO_ENGINE, attempt: 1 }
}

export function newestDue(slots: Slots): number {
  return slots.lastDue ?? slots.due
}

/** The slots as a final record shows them: a series of one is just a slot. */
export function asRecorded({ due, lastDue, count = 1 }: Slots): Slots {
  return count > 1 ? { due, lastDue, count } : { due }
}

/** Whether it waits for its first attempt: it is neither a retry nor one of a slot's shards. */
export function isFresh({ outcome, attempt, shard }: Run): boolean {
  return outcome === 'waiting' && attempt === 1 && !shard
}

/** The list of changed paths that the run was given. */
export function changesOf({ variables }: Run): string | undefined {
  return variables?.[CHANGES_VARIABLE]
}

/** Whether both are shards of one slot. */
export function areSiblings(a: Run, b: Run): boolean {
  return a.shard !== undefined && b.shard !== undefined && a.due === b.due && a.trigger === b.trigger
}
