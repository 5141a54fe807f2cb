import ICAL from 'ical.js'
import { DAY_MS, durationMs, durationText, HOUR_MS, SECOND_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { readDateTime } from '../../schedule/date-time'
import { toInstant, toLocal } from '../../schedule/zones/zone'
import { flawAt } from '../reader'
import type { Property } from './components'

/** A time as a calendar writes it. With no zone it floats: it is read in the zone of whoever looks. */
export interface CalendarTime {
  /** The wall-clock time as if it were UTC. */
  wallMs: number
  zone?: string
  isDate: boolean
}

/** Days move the date and keep the time of day; the rest is elapsed time. */
export interface Shift {
  days: number
  ms: number
}

export const NO_SHIFT: Shift = { days: 0, ms: 0 }

const DURATION = /^[+-]?P(?=.*\d)(?:\d+W)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+S)?)?$/

/** "2027-01-13T14:20:00". */
export function wallText(wallMs: number): string {
  return new Date(wallMs).toISOString().slice(0, -5)
}

/** "20270113T142000". */
export function compactText(wallMs: number): string {
  return wallText(wallMs).replace(/[-:]/g, '')
}

export function startOfDay(wallMs: number): number {
  return Math.floor(wallMs / DAY_MS) * DAY_MS
}

/** Without its TZID, which is the caller's to look up. */
export function parseTime(text: string, property: Property): CalendarTime {
  try {
    const { localMs, offsetMs, dateOnly } = readDateTime(text.toUpperCase(), property.name)
    return offsetMs === undefined
      ? { wallMs: localMs, isDate: dateOnly }
      : { wallMs: localMs - offsetMs, zone: 'UTC', isDate: false }
  } catch (error) {
    throw flawAt(property, textOf(error))
  }
}

export function isDuration(text: string): boolean {
  return /^[+-]?P/i.test(text)
}

export function parseShift(property: Property): Shift {
  const text = property.values[0]?.toUpperCase() ?? ''
  if (!DURATION.test(text))
    throw flawAt(property, msg('"{text}" is not a duration such as -PT15M.', { text: shortened(text, 40) }))
  const duration = ICAL.Duration.fromString(text)
  const totalMs = duration.toSeconds() * SECOND_MS
  if (Math.abs(totalMs) > LIMITS.durationDays * DAY_MS) throw flawAt(property, msg('A duration cannot pass 100 years.'))
  const days = (duration.isNegative ? -1 : 1) * (duration.weeks * 7 + duration.days)
  return { days, ms: totalMs - days * DAY_MS }
}

export function sumOf(a: Shift, b: Shift): Shift {
  return { days: a.days + b.days, ms: a.ms + b.ms }
}

/** As a recurrence's offset, which has one sign: where the parts disagree, days are turned into hours. */
function offsetText({ days, ms }: Shift): string {
  const totalMs = days * DAY_MS + ms
  const wholeDays = Math.abs(days * ms < 0 ? Math.trunc(totalMs / DAY_MS) : days)
  const restMs = Math.abs(totalMs) - wholeDays * DAY_MS
  const rest =
    restMs < DAY_MS ? durationText(restMs) : `${Math.floor(restMs / HOUR_MS)}h${durationText(restMs % HOUR_MS)}`
  return `${totalMs < 0 ? '-' : ''}${wholeDays > 0 ? `${wholeDays}d` : ''}${rest}`.replace(/(?<=[dh])0s$/, '')
}

/** The inverse of `offsetText`. */
export function shiftOf(offset: string): Shift {
  const sign = offset.startsWith('-') ? -1 : 1
  const days = Number(/(\d+)d/.exec(offset)?.[1] ?? 0)
  return { days: sign * days, ms: sign * (durationMs(offset.replace('-', '')) - days * DAY_MS) }
}

/** As a recurrence's offsets: the earliest first, and none twice. */
export function offsetsOf(shifts: Shift[]): string[] {
  return [...new Set(shifts.toSorted((a, b) => (a.days - b.days) * DAY_MS + a.ms - b.ms).map(offsetText))]
}

export function instantOf({ wallMs, zone }: CalendarTime, readerZone: string): number {
  return toInstant(zone ?? readerZone, wallMs)
}

/** The time on the clock of `zone`. A floating one reads the same on every clock. */
export function wallIn(zone: string, time: CalendarTime): number {
  return time.zone === undefined || time.zone === zone ? time.wallMs : toLocal(zone, instantOf(time, zone))
}

export function shifted(time: CalendarTime, { days, ms }: Shift, readerZone: string): CalendarTime {
  const wallMs = time.wallMs + days * DAY_MS
  if (ms === 0) return { wallMs, zone: time.zone, isDate: false }
  const zone = time.zone ?? readerZone
  const instant = toInstant(zone, wallMs) + ms
  const localMs = toLocal(zone, instant)
  // The second pass of a repeated hour has no wall-clock time of its own.
  return toInstant(zone, localMs) === instant
    ? { wallMs: localMs, zone: time.zone, isDate: false }
    : { wallMs: instant, zone: 'UTC', isDate: false }
}
