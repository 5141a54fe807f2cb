import { boolean, optional, strictObject as object } from 'valibot'
import { HOUR_MS, MINUTE_MS } from '../duration'
import * as field from '../fields'
import { LIMITS } from '../limits'
import { msg, type Text } from '../messages/text'
import type * as view from '../views'
import { call, job, page, range } from './call'

/** The moves that take one click, less those to a time that the job already has. The caller knows the zone's days. */
export function moveSteps(
  { due, takenTimes = [] }: Pick<view.UpcomingSlot, 'due' | 'takenTimes'>,
  dayLaterMs: number,
  isToday: boolean = false,
): { short: Text; label: Text; to: number }[] {
  return [
    { short: msg('+10m'), label: msg('10 minutes later'), to: due + 10 * MINUTE_MS },
    { short: msg('+1h'), label: msg('1 hour later'), to: due + HOUR_MS },
    { short: msg('+1d'), label: isToday ? msg('Tomorrow') : msg('A day later'), to: dayLaterMs },
  ].filter(({ to }) => !takenTimes.includes(to))
}

export const UPCOMING_CALLS = {
  /** `withoutExcluded` leaves out the slots that the schedule itself rules out, such as on a holiday. */
  'upcoming.list': call(
    'read',
    object({
      job: optional(job),
      withoutExcluded: optional(boolean()),
      ...range,
      ...page,
    }),
  )<{
    slots: view.UpcomingSlot[]
    more: boolean
  }>(),
  /** Each job's first slot, for the `limit` jobs that come first and for every reminder that is counted down to. */
  'upcoming.next': call('read', object({ limit: field.wholeNumber(1, LIMITS.jobs) }))<view.UpcomingSlot[]>(),
  /** How many slots will run between each edge and the next: the dial's and the calendar's shading. */
  'upcoming.load': call('read', object({ edges: field.list(field.instant, LIMITS.loadEdges) }))<number[]>(),
}
