// The schedules of a TimeTrigger or a CalendarTrigger, with its repetition.
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import type { Schedule, ScheduleOf } from '../../../shared/schedule'
import { clockText, MONTH_NAMES, WEEKDAY_NAMES } from '../../schedule/calendar'
import { readDateTime, type DateTime } from '../../schedule/date-time'
import { WEEKDAY_CODES } from '../../schedule/recurrence/rule'
import { range, sortedSet } from '../../schedule/sorted'
import { zoneWithOffset } from '../fixed-zones'
import { ruleTimetable } from '../ical/rules'
import { startOfDay, wallText } from '../ical/times'
import { durationOf, intervalText } from '../services/service-job'
import type { XmlNode } from './xml'

/** A repetition may run on for this many days after the one that starts it. */
const MAX_DAYS_AFTER = 7
const LISTED_TIMES = 24

export interface Repetition {
  everyMs: number
  /** A repeat that falls exactly on the end still runs. */
  forMs: number
}

export function repetitionOf(trigger: XmlNode): Repetition | undefined {
  const everyMs = trigger.duration('Repetition', 'Interval')
  if (everyMs && everyMs < MINUTE_MS)
    throw (trigger.child('Repetition') ?? trigger).flaw(msg('Windows repeats once a minute at most.'))
  return everyMs ? { everyMs, forMs: trigger.duration('Repetition', 'Duration') || Infinity } : undefined
}

export function boundary(trigger: XmlNode, name: string): DateTime | undefined {
  const node = trigger.child(name)
  if (!node?.value) return undefined
  try {
    return readDateTime(node.value.replace(/\.\d+/, ''), name)
  } catch (error) {
    throw node.flaw(textOf(error))
  }
}

function written({ localMs, offsetMs }: DateTime): string {
  return offsetMs === undefined ? wallText(localMs) : `${wallText(localMs - offsetMs)}Z`
}

function startOf(trigger: XmlNode): DateTime {
  const start = boundary(trigger, 'StartBoundary')
  if (!start) throw trigger.flaw(msg('It has no StartBoundary.'))
  return start
}

function limitsOf(trigger: XmlNode): { endAt?: string; randomDelay?: string } {
  const end = boundary(trigger, 'EndBoundary')
  return { endAt: end && written(end), randomDelay: durationOf(trigger.duration('RandomDelay')) }
}

export function timeSchedule(trigger: XmlNode): Schedule {
  const start = startOf(trigger)
  const repetition = repetitionOf(trigger)
  const limits = limitsOf(trigger)
  if (!repetition)
    return limits.randomDelay
      ? { kind: 'recurrence', start: written(start), ...limits }
      : { kind: 'once', at: written(start) }
  const { everyMs, forMs } = repetition
  const last = forMs < Infinity ? written({ ...start, localMs: start.localMs + forMs }) : undefined
  const endAt = [last, limits.endAt].filter((text) => text !== undefined).sort()[0]
  return { kind: 'interval', every: intervalText(everyMs), startAt: written(start), ...limits, endAt }
}

/** The positions, in `names`, of the empty elements that the node lists. */
function listed(node: XmlNode | undefined, names: readonly string[]): number[] {
  return (node?.children ?? []).map((child) => {
    if (!names.includes(child.name)) throw child.flaw(msg('Windows does not know this element here.'))
    return names.indexOf(child.name)
  })
}

/** The rule for the trigger's days, and a number of days after which its pattern is in step again. */
function daysOf(trigger: XmlNode): { rule: string; stepDays: number; everyDays?: number } {
  const by = trigger.children.find(({ name }) => name.startsWith('ScheduleBy'))
  const some = <Item>(items: Item[]): Item[] => {
    if (items.length === 0) throw (by ?? trigger).flaw(msg('It names no days.'))
    return items
  }
  const ordinals = (name: string, max: number): number[] =>
    some(by?.child(name)?.children ?? []).map((node) => (node.value === 'Last' ? -1 : node.number(1, max)))
  const weekdays = (): string[] =>
    some(listed(by?.child('DaysOfWeek'), WEEKDAY_NAMES)).map((day) => WEEKDAY_CODES[day]!)
  const interval = (count: number): string => (count > 1 ? `;INTERVAL=${count}` : '')

  if (by?.name === 'ScheduleByDay') {
    const days = by.child('DaysInterval')?.number(1, 365) ?? 1
    return { rule: `FREQ=DAILY${interval(days)}`, stepDays: days, everyDays: days }
  }
  if (by?.name === 'ScheduleByWeek') {
    const weeks = by.child('WeeksInterval')?.number(1, 52) ?? 1
    return {
      rule: `FREQ=WEEKLY${interval(weeks)};BYDAY=${weekdays()}${weeks > 1 ? ';WKST=SU' : ''}`,
      stepDays: 7 * weeks,
    }
  }
  const months = listed(by?.child('Months'), MONTH_NAMES).map((index) => index + 1)
  const monthly = `FREQ=MONTHLY${months.length > 0 && months.length < 12 ? `;BYMONTH=${months}` : ''}`
  if (by?.name !== 'ScheduleByMonthDayOfWeek')
    return { rule: `${monthly};BYMONTHDAY=${ordinals('DaysOfMonth', 31)}`, stepDays: 1 }
  const days = ordinals('Weeks', 4).flatMap((nth) => weekdays().map((code) => `${nth}${code}`))
  return { rule: `${monthly};BYDAY=${days}`, stepDays: 1 }
}

/** The rule from its first occurrence on, at these times of each of its days. */
function atTimes(rule: string, firstMs: number, timesMs: number[]): ScheduleOf<'recurrence'> | undefined {
  const start = wallText(firstMs)
  if (timesMs.length === 1) return { kind: 'recurrence', start, rule }
  const hours = sortedSet(timesMs.map((ms) => Math.floor(ms / HOUR_MS)))
  const withinHour = sortedSet(timesMs.map((ms) => ms % HOUR_MS))
  const isGrid =
    hours.length * withinHour.length === timesMs.length && withinHour.every((ms) => (ms - firstMs) % MINUTE_MS === 0)
  if (isGrid && timesMs.length > LISTED_TIMES)
    return {
      kind: 'recurrence',
      start,
      rule: `${rule};BYHOUR=${hours};BYMINUTE=${withinHour.map((ms) => Math.floor(ms / MINUTE_MS))}`,
    }
  return timesMs.length > LIMITS.listItems
    ? undefined
    : { kind: 'recurrence', start, rule, times: timesMs.map((ms) => clockText(ms)) }
}

/** One schedule for each day that a repetition reaches, or nothing where no schedules have its times. */
function repeated(
  days: ReturnType<typeof daysOf>,
  firstMs: number,
  { everyMs, forMs }: Repetition,
): (Schedule | undefined)[] {
  const { rule, everyDays } = days
  const timeMs = firstMs - startOfDay(firstMs)
  // A repetition that lasts until the next occurrence never pauses.
  if (forMs >= (everyDays ? everyDays * DAY_MS - everyMs : Infinity)) {
    if (DAY_MS % everyMs === 0) return [atTimes('FREQ=DAILY', firstMs, range(timeMs % everyMs, DAY_MS - 1, everyMs))]
    if (!everyDays) return [undefined]
  }
  // The next occurrence begins the repetition anew.
  const lastMs = timeMs + Math.min(forMs, (everyDays ?? Infinity) * DAY_MS - SECOND_MS)
  if (lastMs >= MAX_DAYS_AFTER * DAY_MS) return [undefined]
  const all = range(timeMs, lastMs, everyMs)
  if (everyDays === 1) return [atTimes(rule, firstMs, sortedSet(all.map((ms) => ms % DAY_MS)))]
  return sortedSet(all.map((ms) => Math.floor(ms / DAY_MS))).map((day) => {
    const timesMs = all.filter((ms) => Math.floor(ms / DAY_MS) === day).map((ms) => ms % DAY_MS)
    const schedule = atTimes(rule, startOfDay(firstMs) + timesMs[0]!, timesMs)
    return schedule && { ...schedule, offsets: day > 0 ? [`${day}d`] : undefined }
  })
}

export function calendarSchedules(trigger: XmlNode, nowMs: number, notes: Text[]): Schedule[] {
  const { localMs, offsetMs } = startOf(trigger)
  const days = daysOf(trigger)
  // A recurrence's start is always an occurrence, and a trigger's need not be. So the rule is asked from a step earlier.
  const firstMs = ruleTimetable(localMs - days.stepDays * DAY_MS, days.rule).next(localMs - 1)
  const timeZone = offsetMs === undefined ? undefined : zoneWithOffset(offsetMs, nowMs)
  if (timeZone)
    notes.push(msg('Its start names an offset from UTC, so, as in Windows, it does not follow summer time.'))
  const repetition = repetitionOf(trigger)
  const schedules =
    firstMs === undefined || (offsetMs !== undefined && !timeZone)
      ? [undefined]
      : repetition
        ? repeated(days, firstMs, repetition)
        : [atTimes(days.rule, firstMs, [firstMs])]
  return schedules.map((schedule) => {
    if (!schedule) throw trigger.flaw(msg('No schedule here has exactly these times.'))
    return { ...schedule, timeZone, ...limitsOf(trigger) } as Schedule
  })
}
