// A job's schedule as calendar events. Calendar apps show one time of day for each rule, so each time gets an event.
// Where no rule can say the schedule, its coming times are listed.
import { DAY_MS, durationMs, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { hasTimes, isRepeating, traitsOf } from '../../../shared/schedule'
import type { RepeatingSchedule, Schedule, ScheduleOf } from '../../../shared/schedule'
import { LAST_MS, secondOfDay } from '../../schedule/calendar'
import { compileSchedule, nextSlots } from '../../schedule/compile'
import { lastInstantOf, localOf, readDateTime } from '../../schedule/date-time'
import type { ScheduleContext, Timetable } from '../../schedule/timetable'
import { dateWords } from '../../schedule/words'
import { zoneNamed } from '../../schedule/zones/zone'
import { limitsInUse } from '../writer'
import { cronRules } from './cron-rules'
import { ruleTimetable, withUntil } from './rules'
import { compactText, startOfDay } from './times'

/** Its times are wall-clock times in its zone. */
export interface CalendarEvent {
  zone: string
  startMs: number
  rule?: string
  dates: number[]
  exceptDates: number[]
  offsets?: string[]
}

export interface Events {
  events: CalendarEvent[]
  /** The last instant up to which the events are known to be right, if the schedule goes on past it. */
  rightUntilMs?: number
}

/** Where a repeating schedule's events begin. */
interface Origin {
  zoneName: string
  firstMs: number
}

/** How far ahead, and how many, single dates are written. */
const HORIZON_MS = 5 * 366 * DAY_MS
const MAX_DATES = 1000

function event(zone: string, startMs: number, rule?: string): CalendarEvent {
  return { zone, startMs, rule, dates: [], exceptDates: [] }
}

function utcText(ms: number): string {
  return `${compactText(ms)}Z`
}

function ofRecurrence(schedule: ScheduleOf<'recurrence'>, { zoneName }: Origin): CalendarEvent[] | undefined {
  // A limit can be written as an end or as exceptions only where the rule alone gives the slots.
  const hasMoreThanRule = schedule.startAt ?? schedule.offsets ?? schedule.dates ?? (!schedule.rule || schedule.times)
  if (hasMoreThanRule && limitsInUse(schedule).length > 0) return undefined
  const zone = zoneNamed(zoneName)
  const read = (text: string) => readDateTime(text, 'schedule')
  const rule = schedule.rule
    ?.toUpperCase()
    .replace(/\s|^\s*RRULE:|;$/g, '')
    .replace(/(?<=UNTIL=)[^;]*/, (until) => utcText(lastInstantOf(read(until), zone)))
  const dates = (schedule.dates ?? []).map(read)
  const exceptions = (schedule.exceptDates ?? []).map(read)
  const setsTimes = /BY(?:HOUR|MINUTE|SECOND)|HOURLY|MINUTELY|SECONDLY/.test(rule ?? '')
  if (setsTimes && (schedule.times?.length || exceptions.some((date) => date.dateOnly))) return undefined

  const firstMs = localOf(read(schedule.start), zone)
  const timesMs = schedule.times?.length
    ? schedule.times.map((time) => secondOfDay(time) * SECOND_MS)
    : [firstMs - startOfDay(firstMs)]
  return [...new Set(timesMs)].map((timeMs, index) => {
    const startMs = startOfDay(firstMs) + timeMs
    const wallOf = (date: ReturnType<typeof read>): number => localOf(date, zone) + (date.dateOnly ? timeMs : 0)
    return {
      ...event(zoneName, startMs, rule),
      dates: dates.filter((date) => date.dateOnly || index === 0).map(wallOf),
      exceptDates: [...(startMs < firstMs ? [startMs] : []), ...exceptions.map(wallOf)],
      offsets: schedule.offsets,
    }
  })
}

function ofCron(schedule: ScheduleOf<'cron'>, { zoneName, firstMs }: Origin): CalendarEvent[] | undefined {
  return cronRules(schedule)?.flatMap(({ rule, timeMs }) => {
    // A start counts as an occurrence, so the rule is asked from an earlier one for its first true date.
    const fromMs = zoneNamed(zoneName).toLocal(firstMs)
    const startMs = ruleTimetable(startOfDay(fromMs) - DAY_MS + timeMs, rule).next(fromMs - 1)
    return startMs === undefined ? [] : event(zoneName, startMs, rule)
  })
}

/** Elapsed time knows no clock changes, and neither does UTC. */
function ofInterval({ every }: ScheduleOf<'interval'>, { firstMs }: Origin): CalendarEvent[] {
  const units = { WEEKLY: 7 * DAY_MS, DAILY: DAY_MS, HOURLY: HOUR_MS, MINUTELY: MINUTE_MS, SECONDLY: SECOND_MS }
  const [frequency, unitMs] = Object.entries(units).find(([, ms]) => durationMs(every) % ms === 0)!
  return [event('UTC', firstMs - (firstMs % SECOND_MS), `FREQ=${frequency};INTERVAL=${durationMs(every) / unitMs}`)]
}

type EventsOf<Own> = (schedule: Own, origin: Origin) => CalendarEvent[] | undefined

/** Each gives the events of a schedule's own rule, before any limits, or nothing where no calendar rule can say it. */
const RULES: { [Kind in RepeatingSchedule['kind']]: EventsOf<ScheduleOf<Kind>> } = {
  recurrence: ofRecurrence,
  cron: ofCron,
  interval: ofInterval,
}

/** Whether some slots lie where the schedule's own rule has none, so that exceptions alone cannot say it. */
function leavesItsRule(
  { randomDelay, onExcluded = 'skip', exclude = [] }: RepeatingSchedule,
  context: ScheduleContext,
): boolean {
  const addsDays = context.exclusionSets.some(({ name, workdays }) => workdays?.length && exclude.includes(name))
  return randomDelay !== undefined || onExcluded !== 'skip' || addsDays
}

/** Adds an exception for each coming occurrence that the timetable lacks. False if there are too many. */
function strikeExcluded(each: CalendarEvent, timetable: Timetable, nowMs: number): boolean {
  const occurrences = ruleTimetable(each.startMs, each.rule, each.zone)
  const untilMs = nowMs + HORIZON_MS
  if (occurrences.count(nowMs, untilMs) - timetable.count(nowMs, untilMs) > MAX_DATES) return false
  const slots = nextSlots(occurrences, nowMs, Math.min(occurrences.count(nowMs, untilMs), 10 * MAX_DATES))
  if (slots.length === 10 * MAX_DATES) return false
  for (const dueMs of slots)
    if ((timetable.next(dueMs - 1) ?? Infinity) - dueMs >= SECOND_MS)
      each.exceptDates.push(zoneNamed(each.zone).toLocal(dueMs))
  return each.exceptDates.length <= MAX_DATES
}

function byRules(
  schedule: RepeatingSchedule,
  context: ScheduleContext,
  timetable: Timetable,
  nowMs: number,
): Events | undefined {
  const firstMs = timetable.next('start' in schedule ? -1 : Math.min(context.anchorMs, nowMs))
  if (firstMs === undefined || leavesItsRule(schedule, context)) return undefined
  const origin = { zoneName: schedule.timeZone ?? context.zone, firstMs }
  let events = (RULES[schedule.kind] as EventsOf<RepeatingSchedule>)(schedule, origin)
  if (events && (schedule.endAt ?? schedule.count)) {
    const { lastMs } = timetable.span(firstMs - 1, LAST_MS)!
    events = events
      .filter((each) => zoneNamed(each.zone).toInstant(each.startMs) <= lastMs)
      .map((each) => ({ ...each, rule: withUntil(each.rule!, utcText(lastMs)) }))
  }
  if (!events || !limitsInUse(schedule).some((key) => key === 'exclude' || key.startsWith('allowed')))
    return events && { events }
  if (!events.every((each) => strikeExcluded(each, timetable, nowMs))) return undefined
  return { events, rightUntilMs: timetable.next(nowMs + HORIZON_MS) && nowMs + HORIZON_MS }
}

function byList(timetable: Timetable, nowMs: number): Events {
  const [firstMs, ...later] = nextSlots(timetable, nowMs, MAX_DATES)
  if (firstMs === undefined) throw new InvalidInput(msg('it has no times left'))
  const dates = later.filter((dueMs) => dueMs < nowMs + HORIZON_MS)
  const lastMs = dates.at(-1) ?? firstMs
  return { events: [{ ...event('UTC', firstMs), dates }], rightUntilMs: timetable.next(lastMs) && lastMs }
}

/** Throws InvalidInput with the reason where a calendar has nothing to show. */
export function eventsOf(schedule: Schedule, context: ScheduleContext, nowMs: number): Events {
  const { countsFrom } = traitsOf(schedule)
  if (countsFrom === 'done') throw new InvalidInput(msg('its times depend on when you mark it done'))
  if (countsFrom) throw new InvalidInput(msg('its times depend on when each run ends'))
  if (!hasTimes(schedule)) throw new InvalidInput(msg('it has no times'))
  const timetable = compileSchedule(schedule, context)
  if (!isRepeating(schedule)) return { events: [event('UTC', timetable.next(-1) ?? 0)] }
  return byRules(schedule, context, timetable, nowMs) ?? byList(timetable, nowMs)
}

/** What the user should know about how an app will show the events, as clauses. */
export function caveatsOf({ events, rightUntilMs }: Events): (Text | false)[] {
  return [
    rightUntilMs !== undefined &&
      msg('its dates are written out only up to {date}', {
        date: dateWords(rightUntilMs),
      }),
    events.some(({ dates }) => dates.length > 0) && msg('some calendar apps ignore its listed dates (RDATE)'),
    events.some(({ rule }) => /HOUR|MINUTE|SECOND/.test(rule ?? '')) &&
      msg('some calendar apps cannot repeat within a day'),
  ]
}
