// New reminders, reminders with no time, and timers. The typed line, the editor and the tray all make them here.
import type { Reminder } from './actions/reminder'
import { durationMs, durationText, SECOND_MS } from './duration'
import type { Schedule } from './schedule'
import type { Settings } from './settings'
import type { Status } from './views'

type Defaults = Pick<Settings, 'sound' | 'nagEvery'>

export const NO_TIME: Schedule = { kind: 'manual', untilDone: true }

/** Whether there is no script and no backup, so that nothing about those need be shown. */
export function hasOnlyReminders({ kinds }: Pick<Status, 'kinds'>): boolean {
  return kinds.every((kind) => kind === 'reminder')
}

export function newReminder({ sound, nagEvery }: Defaults): Reminder {
  return { kind: 'reminder', ...(sound && { sound }), ...(nagEvery && { nagEvery }) }
}

/** A timer chimes whatever the defaults say. */
export function newTimer(defaults: Defaults, lengthMs: number): Reminder {
  return { ...newReminder(defaults), sound: true, timer: durationText(lengthMs) }
}

export function onceAt(ms: number): Schedule {
  return { kind: 'once', at: new Date(ms).toISOString() }
}

/** The schedule of a paused timer. It keeps at least a second, so that it still rings once it is resumed. */
export function pausedWith(leftMs: number): Schedule {
  return { kind: 'manual', untilDone: true, timeLeft: durationText(Math.max(leftMs, SECOND_MS)) }
}

/** How long a paused timer has left. */
export function timeLeftMs(schedule: Schedule): number | undefined {
  return 'timeLeft' in schedule && schedule.timeLeft ? durationMs(schedule.timeLeft) : undefined
}
