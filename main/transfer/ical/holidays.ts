// The days of a holiday calendar, for filling a date set.
import { DAY_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { say } from '../../../shared/messages/say'
import { list, msg, sentences, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { ExclusionSet } from '../../../shared/schedule'
import type { Holidays } from '../../../shared/transfer'
import { dayOf } from '../../schedule/calendar'
import { nextSlots } from '../../schedule/compile'
import { isWeekend } from '../../schedule/working-days'
import { jobTimetable } from '../../triggers/timetable'
import { bytesOf } from '../file'
import { invalidItem, type FileItem, type Reading } from '../reader'
import { calendarName, readCalendars, type Component } from './components'
import { reasonOf, type Source } from './event'
import { timesIn, readItem, titleOf, type Item } from './item'
import { repeatingSchedule, seriesOf, type Series } from './schedules'
import { groupByUid, labelOf } from './sources'
import { startOfDay, wallIn, wallText } from './times'

/** How many years ahead a holiday is listed whose date follows a rule, such as "the last Monday of May". */
const YEARS_AHEAD = 20
const NAMED_IN_NOTES = 10

/** What calendars call a day that is worked in exchange for a holiday. */
const MAKE_UP_TITLE =
  /[补補]班|(?<!不)上班|[(（[【]班[\])）】]|[补補]行|^work(?:ing)?[ -]?day$|\bmake-?up work|(?<!не)рабоч(?:ий день|ая суббота)|munkanap/i
/** On a weekday these words add nothing, and name a day off for others, such as "Teacher workday". */
const WORKDAY_TITLE = /(?<!non[ -]?|not an? )\bwork(?:ing)?[ -]?(?:day|saturday|sunday)\b/i
const CLOSED_TITLE = /\bno (?:school|class|students)|\bclosed\b|\bday off\b/i
/** Google lists days such as Valentine's among the holidays, and tells them apart in the description. */
const OBSERVANCE = /^(?:observance|gedenktag|célébration|celebración|纪念日|紀念日)/i
/** Apple marks the days off and the make-up days, in a calendar that also has festivals and seasons. */
const APPLE_MARK = 'X-APPLE-SPECIAL-DAY'

const HOLIDAY_CALENDAR = /holiday|feiertag|féri[ée]|festiv|[节節]?假[日期]|[节節]日|放假|祝日/i

export interface FoundHolidays extends Omit<Holidays, 'name'>, Pick<ExclusionSet, 'knownUntil' | 'country'> {
  /** Every event could be read. */
  isWhole: boolean
}

type DayKind = 'dates' | 'workdays' | 'ordinary'
/** The first and the last day, as midnights. */
type DayRange = [firstMs: number, lastMs: number]

interface Days {
  ranges: DayRange[]
  /** The range comes again in every year. */
  isYearly?: boolean
  /** There are later days than those listed. */
  goesOn?: boolean
}

function isWorked(title: string, { ranges }: Days): boolean {
  if (CLOSED_TITLE.test(title)) return false
  const isOnWeekend = ([firstMs, lastMs]: DayRange): boolean =>
    lastMs - firstMs <= DAY_MS && isWeekend(dayOf(firstMs)) && isWeekend(dayOf(lastMs))
  return MAKE_UP_TITLE.test(title) || (WORKDAY_TITLE.test(title) && ranges.every(isOnWeekend))
}

function kindOf(component: Component, days: Days, marksDaysOff: boolean): DayKind {
  const mark = component.word(APPLE_MARK)
  if (mark) return mark === 'ALTERNATE-WORKDAY' ? 'workdays' : 'dates'
  if (isWorked(titleOf(component) ?? '', days)) return 'workdays'
  return marksDaysOff || OBSERVANCE.test(component.text('DESCRIPTION') ?? '') ? 'ordinary' : 'dates'
}

/** The days that an occurrence touches. Its end is not part of it. */
function rangeFrom(wallMs: number, { length }: Item): DayRange {
  return [startOfDay(wallMs), startOfDay(Math.max(wallMs, wallMs + length.days * DAY_MS + length.ms - 1))]
}

/** `from` is 5 to leave out the year. */
function rangeText([firstMs, lastMs]: DayRange, from: number = 0): string {
  return [...new Set([firstMs, lastMs].map((ms) => wallText(ms).slice(from, 10)))].join('..')
}

/** Sorted, with ranges that touch or overlap made one. */
function merged(ranges: DayRange[]): DayRange[] {
  const result: DayRange[] = []
  for (const [firstMs, lastMs] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = result.at(-1)
    if (previous && firstMs <= previous[1] + DAY_MS) previous[1] = Math.max(previous[1], lastMs)
    else result.push([firstMs, lastMs])
  }
  return result
}

function checkDateCount(count: number): void {
  if (count > LIMITS.dates)
    throw new InvalidInput(msg('A list of days off can hold {limit, number} dates at most.', { limit: LIMITS.dates }))
}

function named(events: { title: Text }[]): Text {
  const distinct = [...new Set(events.map(({ title }) => title))]
  return list([...distinct.slice(0, NAMED_IN_NOTES), ...(distinct.length > NAMED_IN_NOTES ? ['…'] : [])], 'commas')
}

/** Whether the series comes on the same date in every year from now on. */
function isYearly({ start, rule, dates, exceptDates }: Series, nowMs: number): boolean {
  const date = new Date(start.wallMs)
  const implied = ['INTERVAL=1', `BYMONTH=${date.getUTCMonth() + 1}`, `BYMONTHDAY=${date.getUTCDate()}`]
  const parts = rule?.split(';').filter((part) => !implied.includes(part) && !part.startsWith('WKST'))
  const lacksMonth = rule?.includes('BYMONTHDAY') && !rule.includes('BYMONTH=')
  const hasBegun = start.wallMs < nowMs + 365 * DAY_MS
  return parts?.join() === 'FREQ=YEARLY' && !lacksMonth && hasBegun && dates.length + exceptDates.length === 0
}

/** The days of one event. `others` are the components that share its UID, and may move its occurrences. */
function daysOf({ component, zones }: Source, others: Source[], nowMs: number): Days | undefined {
  const { readerZone } = zones
  const item = readItem(component, zones)
  if (!item.start) return undefined
  // A time in UTC is on the day that it is here. Any other is on the day that the file says.
  const start = item.start.zone === 'UTC' ? { wallMs: wallIn(readerZone, item.start), isDate: false } : item.start
  if (component.has('RECURRENCE-ID') || item.rules.length + item.dates.length === 0)
    return { ranges: [rangeFrom(start.wallMs, item)] }

  const moved = others.flatMap((other) => timesIn(other.component, 'RECURRENCE-ID', other.zones))
  const series = seriesOf({ ...item, start, exceptDates: [...item.exceptDates, ...moved] }, readerZone)
  const { endlessRules = [] } = series
  if (endlessRules.length === 0 && isYearly(series, nowMs) && item.length.days < 365)
    return { ranges: [rangeFrom(start.wallMs, item)], isYearly: true }

  const schedule = { ...repeatingSchedule(series, { ...item, alarms: [] }, readerZone), timeZone: 'UTC' }
  const also = endlessRules.map((rule) => ({ ...schedule, rule }))
  const timetable = jobTimetable({ schedule, also }, { zone: 'UTC', anchorMs: 0, seed: '', exclusionSets: [] })
  const year = new Date(nowMs).getUTCFullYear()
  const afterMs = Date.UTC(year - 1, 0) - 1
  const untilMs = Date.UTC(year + YEARS_AHEAD + 1, 0) - 1
  const count = timetable.count(afterMs, untilMs)
  checkDateCount(count)
  const ranges = nextSlots(timetable, afterMs, count).map((ms) => rangeFrom(start.isDate ? startOfDay(ms) : ms, item))
  return { ranges, goesOn: timetable.next(untilMs) !== undefined }
}

/** In a date set's own syntax. */
function datesOf(events: Days[]): string[] {
  const yearly = events.flatMap(({ ranges, isYearly }) => (isYearly ? ranges.map((range) => rangeText(range, 5)) : []))
  const dated = merged(events.flatMap(({ ranges, isYearly }) => (isYearly ? [] : ranges)))
  checkDateCount(yearly.length + dated.length)
  return [...[...new Set(yearly)].sort(), ...dated.map((range) => rangeText(range))]
}

export function notesOnUnreadable(items: FileItem[]): Text[] {
  const notes: Text[] = items
    .slice(0, NAMED_IN_NOTES)
    .map(({ name, notes: [cause] }) => msg('"{name}" cannot be read, and is left out. {cause}', { name, cause }))
  if (items.length > NAMED_IN_NOTES)
    notes.push(msg('In all, {count, number} events cannot be read.', { count: items.length }))
  return notes
}

/** Calendars publish a year at a time, so one that reaches October is taken to cover its year. */
function lastKnownDay(events: Days[]): string | undefined {
  const dated = events.filter(({ isYearly }) => !isYearly).flatMap(({ ranges }) => ranges)
  const lastMs = merged(dated).at(-1)?.[1]
  if (lastMs === undefined) return undefined
  const last = wallText(lastMs).slice(0, 10)
  return last.slice(5) >= '10' ? `${last.slice(0, 4)}-12-31` : last
}

/** It only decides what a preview offers first. */
export function looksLikeHolidays(calendars: Component[]): boolean {
  const events = calendars.flatMap(({ children }) => children).filter(({ name }) => name === 'VEVENT')
  const isAllDay = (event: Component): boolean => /^\d{8}$/.test(event.prose('DTSTART') ?? '')
  return HOLIDAY_CALENDAR.test(calendarName(calendars) ?? '') && events.length > 0 && events.every(isAllDay)
}

export function holidaysIn(calendars: Component[], { zone, nowMs }: { zone: string; nowMs: number }): FoundHolidays {
  const reading: Reading = { items: [], skipped: [], notes: [] }
  const groups = [...groupByUid(calendars, reading, zone, nowMs).values()]
  const marksDaysOff = groups.flat().some(({ component }) => component.has(APPLE_MARK))
  const events: Record<DayKind, (Days & { title: Text })[]> = { dates: [], workdays: [], ordinary: [] }
  for (const group of groups) {
    const moves = group.filter(({ component }) => component.has('RECURRENCE-ID'))
    for (const source of group) {
      const { component } = source
      try {
        const days = reasonOf(source) ? undefined : daysOf(source, moves, nowMs)
        if (days) events[kindOf(component, days, marksDaysOff)].push({ ...days, title: labelOf(component) })
      } catch (error) {
        reading.items.push(invalidItem(component.line, labelOf(component), error))
      }
    }
  }

  const dates = datesOf(events.dates)
  const workdays = datesOf(events.workdays)
  const endless = [...events.dates, ...events.workdays].filter(({ goesOn }) => goesOn)
  const year = new Date(nowMs).getUTCFullYear() + YEARS_AHEAD
  const notes = [
    ...notesOnUnreadable(reading.items),
    events.ordinary.length > 0 &&
      msg('Left out, because the calendar does not mark them as days off: {names}.', { names: named(events.ordinary) }),
    endless.length > 0 && msg('Listed up to the end of {year}: {names}.', { year, names: named(endless) }),
  ].filter((note) => note !== false)
  if (dates.length + workdays.length === 0)
    throw new InvalidInput(sentences(msg('This calendar has no holidays.'), ...notes))
  return {
    dates,
    workdays,
    notes,
    knownUntil: lastKnownDay([...events.dates, ...events.workdays]),
    country: events.workdays.some(({ title }) => say(title).includes('班')) ? 'CN' : undefined,
    isWhole: reading.items.length === 0,
  }
}

export function readHolidays(input: { base64: string; zone: string; nowMs: number }): Holidays {
  const calendars = readCalendars(bytesOf(input.base64))
  const { dates, workdays, notes } = holidaysIn(calendars, input)
  return { name: calendarName(calendars), dates, workdays, notes }
}
