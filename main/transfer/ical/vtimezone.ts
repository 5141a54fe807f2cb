// The definition of a zone, for calendar apps that do not know IANA's names.
import { DAY_MS } from '../../../shared/duration'
import { clockText } from '../../schedule/calendar'
import { nextSlots } from '../../schedule/compile'
import { WEEKDAY_CODES } from '../../schedule/recurrence/rule'
import { zoneNamed, type Transition } from '../../schedule/zones/zone'
import { ruleTimetable } from './rules'
import { compactText, startOfDay } from './times'

const YEAR_MS = 366 * DAY_MS
/** Long enough for a date to fall on every weekday, which tells "the last Sunday" from "the fourth". */
const YEARS = 12

function offsetText(ms: number): string {
  return `${ms < 0 ? '-' : '+'}${clockText(Math.abs(ms)).replaceAll(':', '')}`
}

function observance({ beforeMs, afterMs }: Transition, startMs: number, rule?: string): string[] {
  const kind = afterMs > beforeMs ? 'DAYLIGHT' : 'STANDARD'
  const offsets = [`TZOFFSETFROM:${offsetText(beforeMs)}`, `TZOFFSETTO:${offsetText(afterMs)}`]
  return [
    `BEGIN:${kind}`,
    `DTSTART:${compactText(startMs)}`,
    ...offsets,
    ...(rule ? [`RRULE:${rule}`] : []),
    `END:${kind}`,
  ]
}

/** The changes as one yearly observance from 1970 on, if they follow a rule such as "the last Sunday of March". */
function yearly(changes: Transition[]): string[] | undefined {
  const walls = changes.map(({ atMs, beforeMs }) => atMs + beforeMs)
  const [change] = changes
  if (!change || changes.length < YEARS) return undefined
  const firstMs = change.atMs + change.beforeMs
  const first = new Date(firstMs)
  for (const nth of [-1, Math.ceil(first.getUTCDate() / 7)]) {
    const rule = `FREQ=YEARLY;BYMONTH=${first.getUTCMonth() + 1};BYDAY=${nth}${WEEKDAY_CODES[first.getUTCDay()]}`
    const timetable = ruleTimetable(firstMs - startOfDay(firstMs), rule)
    if (nextSlots(timetable, firstMs - 1, walls.length).join() === walls.join())
      return observance(change, timetable.next(DAY_MS) ?? firstMs, rule)
  }
  return undefined
}

export function vtimezone(name: string, nowMs: number): string[] {
  const zone = zoneNamed(name)
  const fromMs = nowMs - YEAR_MS
  const changes = zone.transitions(fromMs, fromMs + YEARS * YEAR_MS)
  const forward = yearly(changes.filter(({ beforeMs, afterMs }) => afterMs > beforeMs))
  const back = yearly(changes.filter(({ beforeMs, afterMs }) => afterMs <= beforeMs))
  const offsetMs = zone.toLocal(fromMs) - fromMs
  const observances =
    forward && back
      ? [back, forward]
      : [
          observance({ atMs: 0, beforeMs: offsetMs, afterMs: offsetMs }, 0),
          ...changes.map((change) => observance(change, change.atMs + change.beforeMs)),
        ]
  return ['BEGIN:VTIMEZONE', `TZID:${name}`, ...observances.flat(), 'END:VTIMEZONE']
}
