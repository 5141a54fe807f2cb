// New reminders, reminders with no time, and timers. The typed line, the editor and the tray all make them here.
import type { Reminder } from './actions/reminder'
import { durationMs, durationText } from './duration'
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

export function onceAfter(length: string, nowMs: number): Schedule {
  return onceAt(nowMs + durationMs(length))
}
