import { optional, strictObject as object } from 'valibot'
import * as field from '../fields'
import type { Change, Timer, Undated } from '../views'
import { call, job, nothing, page } from './call'

export const REMINDER_CALLS = {
  /** The reminders that have no time yet, newest first. Paused timers are not among them. */
  'reminders.undated': call('read', object(page))<{ reminders: Undated[]; total: number }>(),
  /** Gives a reminder that does not repeat another time, or none. A finished one is open again. */
  'reminders.setTime': call('edit', object({ job, at: optional(field.instant) }))<Change>(),
  /** The timers that are running, paused or ringing, oldest first. */
  'timers.list': call('read', nothing)<Timer[]>(),
  'timers.pause': call('edit', object({ job }))<Change>(),
  'timers.resume': call('edit', object({ job }))<Change>(),
  /** Starts it again at its full length, also after it has rung or is done. */
  'timers.restart': call('edit', object({ job }))<Change>(),
}
