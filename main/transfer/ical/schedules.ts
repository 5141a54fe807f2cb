// From a calendar item to the schedules of its reminders.
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Schedule, ScheduleOf } from '../../../shared/schedule'
import type { Property } from './components'
import { combinedRules } from './further-rules'
import type { Alarm, Item } from './item'
import { ruleTimetable, withUntil } from './rules'
import {
  compactText,
  instantOf,
  NO_SHIFT,
  offsetsOf,
  parseTime,
  shifted,
  startOfDay,
  sumOf,
  wallIn,
  wallText,
  type CalendarTime,
  type Shift,
} from './times'

/** When an all-day item with no alarm reminds. */
export const ALL_DAY_MS = 9 * HOUR_MS
/** As many offsets as a recurrence takes. */
const MAX_OFFSETS = 20
/** Each check compiles the rule. */
const MAX_CHECKED_EXCEPTIONS = 10

/** The occurrences of a repeating item, each as a wall-clock time in its zone. All-day ones are midnights. */
export interface Series {
  start: CalendarTime
  rule?: string
  /** Further rules from the same start. */
  endlessRules?: string[]
  dates: number[]
  exceptDates: CalendarTime[]
}

function timeOfDayOf({ wallMs }: CalendarTime): number {
  return wallMs - startOfDay(wallMs)
}

/** The occurrence that an EXDATE or a RECURRENCE-ID names, in the terms of the series that starts at `start`. */
export function occurrenceOf(start: CalendarTime, named: CalendarTime, readerZone: string): CalendarTime {
  if (named.isDate) return named
  if (!start.isDate) {
    // A floating series is at the same time on every clock, so a time that reads like it is meant as it reads.
    const isAsWritten = start.zone === undefined && timeOfDayOf(named) === timeOfDayOf(start)
    return { ...start, wallMs: isAsWritten ? named.wallMs : wallIn(start.zone ?? readerZone, named) }
  }
  // Exchange names a day by its midnight in the organiser's zone, at times converted to UTC. The nearest one is meant.
  const isConverted = named.zone === 'UTC' && named.wallMs !== startOfDay(named.wallMs)
  const wallMs = isConverted ? wallIn(readerZone, named) + DAY_MS / 2 : named.wallMs
  return { wallMs: startOfDay(wallMs), isDate: true }
}

export function occurrenceText({ wallMs, isDate }: CalendarTime): string {
  return wallText(wallMs).slice(0, isDate ? 10 : undefined)
}

/** UNTIL becomes a wall-clock time like the start, since calendars write it as a date, in UTC or in neither. */
function ruleOf(rule: Property, start: CalendarTime, readerZone: string): string | undefined {
  const parts = rule.values[0].toUpperCase().replace(/\s/g, '').split(';')
  // Some programs write COUNT=-1 or COUNT=0 for no count.
  const text = parts.filter((part) => part && !/^X-|^COUNT=(?:-1|0)$/.test(part)).join(';')
  const written = /(?<=UNTIL=)[^;]*/.exec(text)?.[0]
  if (written === undefined) return text
  const until = parseTime(written, rule)
  // An all-day series ends at its last day's midnight, or one second before the midnight after it.
  const isDayEnd = start.isDate && (until.wallMs + SECOND_MS) % MINUTE_MS === 0
  const last = occurrenceOf(start, isDayEnd ? { ...until, wallMs: until.wallMs + SECOND_MS } : until, readerZone)
  const lastMs = last.isDate ? last.wallMs + (isDayEnd ? 0 : DAY_MS) - SECOND_MS : last.wallMs
  // A series that was cut back to before its start has only its start.
  if (lastMs < start.wallMs) return undefined
  if (!text.includes('COUNT=')) return text.replace(`UNTIL=${written}`, `UNTIL=${compactText(lastMs)}`)
  // With both a count and an end, which the format forbids, the earlier one holds.
  const counted = text
    .split(';')
    .filter((part) => !part.startsWith('UNTIL='))
    .join(';')
  const isCountEarlier = ruleTimetable(start.wallMs, counted).next(lastMs) === undefined
  return isCountEarlier ? counted : withUntil(text, compactText(lastMs))
}

export function seriesOf(
  { start, rules, dates, exceptDates }: Item & { start: CalendarTime },
  readerZone: string,
): Series {
  const timeMs = timeOfDayOf(start)
  const occurrence = (named: CalendarTime): CalendarTime => occurrenceOf(start, named, readerZone)
  const combined = combinedRules(
    start.wallMs,
    rules.flatMap((property) => {
      const text = ruleOf(property, start, readerZone)
      return text === undefined ? [] : { text, property }
    }),
    dates.map(occurrence).map(({ wallMs, isDate }) => wallMs + (isDate ? timeMs : 0)),
  )
  const ruledOut = combined.exceptDates.map((wallMs) => ({ ...start, wallMs }))
  return { ...combined, start, exceptDates: [...exceptDates.map(occurrence), ...ruledOut] }
}

export function hasOccurrence(series: Series, { wallMs, isDate }: CalendarTime): boolean {
  const { start, rule, endlessRules = [], dates, exceptDates } = series
  const untilMs = isDate ? wallMs + DAY_MS - 1 : wallMs
  const isRemoved = exceptDates.some((date) => date.wallMs === (date.isDate ? startOfDay(wallMs) : wallMs))
  const isAdded = dates.some((ms) => ms >= wallMs && ms <= untilMs)
  const gives = (each?: string): boolean => (ruleTimetable(start.wallMs, each).next(wallMs - 1) ?? Infinity) <= untilMs
  return !isRemoved && (isAdded || [rule, ...endlessRules].some(gives))
}

/** An exception at another time of day than the series was probably meant to remove that day, and does not. */
export function notesOnExceptions(series: Series): Text[] {
  const whole = { ...series, exceptDates: series.exceptDates.filter(({ isDate }) => isDate) }
  const atOtherTimes = series.exceptDates.filter((at) => !at.isDate && timeOfDayOf(at) !== timeOfDayOf(series.start))
  const stray = atOtherTimes
    .slice(-MAX_CHECKED_EXCEPTIONS)
    .findLast(
      (at) => !hasOccurrence(whole, at) && hasOccurrence(whole, { wallMs: startOfDay(at.wallMs), isDate: true }),
    )
  if (!stray) return []
  const time = wallText(stray.wallMs).slice(0, 16).replace('T', ' ')
  return [msg('It leaves out {time}, which is none of its times, so it still reminds on that day.', { time })]
}

/** The part of a series from one of its occurrences up to, but without, a later one. */
export function sliceOf(series: Series, fromMs: number, beforeMs: number): Series {
  const { start, rule, endlessRules } = series
  if (endlessRules?.length) throw new InvalidInput(msg('A series with several endless rules cannot be split.'))
  const isInside = (wallMs: number): boolean => wallMs >= fromMs && wallMs < beforeMs
  const slice: Series = {
    start: { ...start, wallMs: fromMs },
    dates: series.dates.filter(isInside),
    exceptDates: series.exceptDates.filter(({ wallMs, isDate }) =>
      isInside(isDate ? Math.max(wallMs, fromMs) : wallMs),
    ),
  }
  if (!rule) return slice
  const timetable = ruleTimetable(start.wallMs, rule)
  if (beforeMs < Infinity) {
    const lastMs = timetable.span(fromMs - 1, beforeMs - 1)?.lastMs ?? fromMs
    return { ...slice, rule: withUntil(rule, compactText(lastMs)) }
  }
  const used = (): number => timetable.count(start.wallMs - 1, fromMs - 1)
  return { ...slice, rule: rule.replace(/(?<=COUNT=)\d+/, (count) => String(Math.max(1, Number(count) - used()))) }
}

function sortedOrAbsent(texts: string[]): string[] | undefined {
  return texts.length > 0 ? [...new Set(texts)].sort() : undefined
}

/**
 * The series with the item's relative alarms. `movedTo` is the item's start, where the item moves this and all later
 * occurrences; the rule's own dates stay, and the move becomes part of each offset.
 */
export function repeatingSchedule(
  series: Series,
  item: Item,
  readerZone: string,
  movedTo?: CalendarTime,
): ScheduleOf<'recurrence'> {
  const { start } = series
  const toMs = movedTo ? wallIn(start.zone ?? readerZone, movedTo) : start.wallMs
  const days = (startOfDay(toMs) - startOfDay(start.wallMs)) / DAY_MS
  const move: Shift = { days, ms: toMs - start.wallMs - days * DAY_MS }
  const alarms = item.alarms.flatMap(({ from, shift }) =>
    from === 'start' ? shift : from === 'end' ? sumOf(item.length, shift) : [],
  )
  const timeOfDayMs = (movedTo ?? start).isDate && alarms.length === 0 ? ALL_DAY_MS : 0
  const shifts = (alarms.length > 0 ? alarms : [NO_SHIFT]).map((shift) => sumOf(move, shift))
  const offsets = offsetsOf(shifts)
  // An alarm with a time of its own goes off once, for the first occurrence. The later ones remind at their start.
  const served = alarms.length === 0 && item.alarms.length > 0 ? [start] : []
  return {
    kind: 'recurrence',
    start: wallText(start.wallMs + timeOfDayMs),
    rule: series.rule,
    dates: sortedOrAbsent(series.dates.map((wallMs) => wallText(wallMs + timeOfDayMs))),
    exceptDates: sortedOrAbsent([...series.exceptDates, ...served].map(occurrenceText)),
    offsets: offsets.join() === '0s' ? undefined : offsets,
    timeZone: start.zone,
  }
}

function listedSchedule(times: CalendarTime[], readerZone: string): Schedule | undefined {
  const byInstant = new Map(times.map((time) => [instantOf(time, readerZone), time]))
  const timeZone = times.find(({ zone }) => zone && zone !== 'UTC')?.zone
  const [first, ...later] = [...byInstant]
    .sort(([a], [b]) => a - b)
    .map(([instant, { wallMs, zone }]) => (zone === timeZone ? wallText(wallMs) : `${wallText(instant)}Z`))
  if (first === undefined) return undefined
  return later.length === 0
    ? { kind: 'once', at: first, timeZone }
    : { kind: 'recurrence', start: first, dates: later, timeZone }
}

function ownTimes(alarms: Alarm[], readerZone: string): CalendarTime[] {
  return alarms.flatMap(({ from, shift }) => (typeof from === 'string' ? [] : shifted(from, shift, readerZone)))
}

/** The alarms of a repeating item that have times of their own. */
export function fixedAlarmSchedule(item: Item, readerZone: string): Schedule | undefined {
  return listedSchedule(ownTimes(item.alarms, readerZone), readerZone)
}

/**
 * An item that happens once: each alarm, or else its start. Nothing if it has no date at all. Where it can, the schedule
 * holds the item's real time with the alarms as offsets, so that a reminder can say "in 7 days".
 */
export function singleSchedule({ start, isTodo, length, alarms }: Item, readerZone: string): Schedule | undefined {
  if (!start) return listedSchedule(ownTimes(alarms, readerZone), readerZone)
  if (alarms.length === 0)
    return listedSchedule([{ ...start, wallMs: start.wallMs + (start.isDate ? ALL_DAY_MS : 0) }], readerZone)

  const bases = { start, end: shifted(start, length, readerZone) }
  const times = alarms.map(({ from, shift }) =>
    shifted(typeof from === 'string' ? bases[from] : from, shift, readerZone),
  )
  const realTime = isTodo && !alarms.some(({ from }) => from === 'start') ? 'end' : 'start'
  const { wallMs, zone } = bases[realTime]
  const elapsedMs = (time: CalendarTime): number => instantOf(time, readerZone) - instantOf(bases[realTime], readerZone)
  const offsets = offsetsOf(
    alarms.map(({ from, shift }, index) => (from === realTime ? shift : { days: 0, ms: elapsedMs(times[index]!) })),
  )
  // A fixed alarm of a floating item must not move with the computer's zone.
  const floatsApart = zone === undefined && times.some((time) => time.zone !== undefined)
  if (offsets.join() === '0s' || offsets.length > MAX_OFFSETS || floatsApart) return listedSchedule(times, readerZone)
  return { kind: 'recurrence', start: wallText(wallMs), offsets, timeZone: zone }
}
