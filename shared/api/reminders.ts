import { optional, strictObject as object } from 'valibot'
import * as field from '../fields'
import type { Change, Timer, Undated } from '../views'
import { call, job, nothing, page, search } from './call'

/** A one-off reminder that has been answered. */
export interface Finished {
  jobId: string
  name: string
  finishedAt: number
  /** Absent where it was dismissed. */
  doneAt?: number
  isTimer: boolean
}

export const REMINDER_CALLS = {
  /** The reminders that have no time yet, newest first. Paused timers are not among them. */
  'reminders.undated': call('read', object(page))<{ reminders: Undated[]; total: number }>(),
  /** Last finished first. */
  'reminders.finished': call('read', object({ search, tag: optional(field.name), ...page }))<{
    reminders: Finished[]
    total: number
  }>(),
  /** Takes back a finished reminder's Done. One that was dismissed comes back with no time. */
  'reminders.reopen': call('edit', object({ job }))<Change>(),
  /** Gives a reminder that does not repeat another time, or none. A finished one is open again. */
  'reminders.setTime': call('edit', object({ job, at: optional(field.instant) }))<Change>(),
  /** The timers that are running, paused or ringing, oldest first. */
  'timers.list': call('read', nothing)<Timer[]>(),
  'timers.pause': call('edit', object({ job }))<Change>(),
  'timers.resume': call('edit', object({ job }))<Change>(),
  /** Starts it again at its full length, also after it has rung or is done. */
  'timers.restart': call('edit', object({ job }))<Change>(),
}
