import { actionKind } from '../../../shared/action'
import { durationMs } from '../../../shared/duration'
import { jobTraits, type Job } from '../../../shared/job'
import { isElsewhere } from '../../system/host'

/** When a job that has not succeeded since then becomes overdue. `nextSlot` gives its first slot after that time. */
export function overdueAtMs(job: Job, sinceMs: number, nextSlot: () => number | undefined): number {
  const { enabled, overdueAfter, action } = job
  const allowance = overdueAfter ?? actionKind(action).overdueAfter
  if (!enabled || !allowance || isElsewhere(job)) return Infinity
  const deadlineMs = sinceMs + durationMs(allowance)
  if (overdueAfter || jobTraits(job).startedBy === 'event') return deadlineMs
  // By default a weekly or monthly job is overdue once its next slot is well past, and one with no next slot never is.
  const nextMs = nextSlot() ?? Infinity
  return nextMs < deadlineMs ? deadlineMs : nextMs + durationMs(allowance)
}
