// Repeating lines. Each becomes the simplest schedule that is exact: an interval, a cron expression, or a recurrence.
import { DAY_MS, durationText, SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import type { RepeatingSchedule } from '../../../shared/schedule'
import { clockText, WORKING_WEEK } from '../../schedule/calendar'
import { range } from '../../schedule/sorted'
import { toInstant, toLocal } from '../../schedule/zones/zone'
import { countsFromEnd, DAY_RULES, DAYS, has, TIMES_OF_DAY, type Facts } from '../facts'
import { refusal } from '../line'
import { isElapsed, NO_SPAN, roughMs } from '../span'
import { byCalendar } from './by-calendar'
import { localText, midnightOf, resolveDate, type Setting } from './dates'
import { checkDayRule, type DayRule } from './day-rule'
import { exclusionsOf, movedBy } from './holidays'
import { defaultTimeMs, timesOfDay } from './hours'
import { dayInStep } from './in-step'
import type { Beginning } from './on-days'
import { afterDelay, localTimesOf } from './one-off'
import { withinDays } from './within-days'

function dayRuleOf(facts: Facts): DayRule {
  const { monthDays, nthWeekdays, nthWorkdays, exceptWeekdays, exceptMonths } = facts
  const named = facts.weekdays && [...new Set([...facts.weekdays, ...(facts.alsoWeekdays ?? [])])]
  const weekdays =
    exceptWeekdays && !facts.moves ? (named ?? range(0, 6)).filter((day) => !exceptWeekdays.includes(day)) : named
  const months = exceptMonths
    ? (facts.months ?? range(1, 12)).filter((month) => !exceptMonths.includes(month))
    : facts.months
  if (exceptWeekdays && (nthWeekdays ?? nthWorkdays))
    throw refusal(msg('Those days of the month cannot have weekdays excepted.'))
  const rule = { weekdays, monthDays, nthWeekdays, nthWorkdays, months, lunar: facts.lunar }
  checkDayRule(rule)
  return rule
}

function yearlyDates({ dates = [] }: Facts, today: number, setting: Setting): DayRule {
  if (dates.some(({ kind, onwards }) => kind === 'movable' || onwards))
    throw refusal(msg('That date differs from year to year, so it cannot repeat.'))
  const quiet = {
    ...setting,
    notes: dates.some((date) => date.kind === 'calendar' && date.eitherOrder) ? setting.notes : [],
  }
  const days = dates.map((date) => new Date(resolveDate(date, today, quiet)))
  const months = [...new Set(days.map((date) => date.getUTCMonth() + 1))]
  const monthDays = [...new Set(days.map((date) => date.getUTCDate()))]
  if (months.length > 1 && monthDays.length > 1) throw refusal(msg('Those dates need a job each.'))
  return { months, monthDays }
}

/** "Every 3 days after completion". With a time of day, it is first due at the coming one, as other repeats are. */
function afterEachDone(facts: Facts, from: Beginning, setting: Setting): RepeatingSchedule {
  const { period = NO_SPAN } = facts
  const [time, another] = timesOfDay(facts, setting).map((ms) => ms % DAY_MS)
  if (period.months > 0)
    throw refusal(msg('Months differ in length. Count from Done in days or weeks, as in “every! 30 days”.'))
  if (
    another !== undefined ||
    has(facts, [...DAY_RULES, 'months', 'window', 'minutesPast', 'exceptWeekdays', 'exceptMonths'])
  )
    throw refusal(msg('A repeat from completion takes a length and one time of day, as in “every! 3 days at 9am”.'))
  const schedule = { kind: 'interval', every: durationText(roughMs(period)), mode: 'done' } as const
  if (time === undefined && !from.isStated) return schedule
  const first = midnightOf(from.local) + (time ?? (from.local % DAY_MS || defaultTimeMs(setting)))
  const hasPassed = first <= toLocal(setting.zone, setting.nowMs)
  return {
    ...schedule,
    timeAfterDone: time === undefined ? undefined : clockText(time),
    startAt: localText(hasPassed ? first + DAY_MS : first),
  }
}

function checkFrequency({ timesPerPeriod, period, times, parts, weekdays, monthDays, dates }: Facts): void {
  const named = period?.days === 1 ? (times ?? parts) : (weekdays ?? monthDays ?? dates)
  if (timesPerPeriod !== undefined && named?.length !== timesPerPeriod)
    throw refusal(
      msg('Say when those {count} times are, as in “every day at 8am and 8pm” or “every mon and thu”.', {
        count: timesPerPeriod,
      }),
    )
}

function boundOf(facts: Facts, setting: Setting, untimedMs: number): number {
  if (isElapsed(facts.delay)) return toLocal(setting.zone, afterDelay(facts, setting))
  const [first = 0, another] = localTimesOf(facts, setting, untimedMs)
  if (another !== undefined) throw refusal(msg('A schedule has one start and one end.'))
  return movedBy(first, facts.offset ?? NO_SPAN, setting)
}

/** A date or a time beside an interval bounds it: "every 30 min today", "every 2 hours at 9". */
function withBounds(facts: Facts): Facts {
  const { dates, delay, times, period, start, ...rest } = facts
  if (period?.months && period.months % 12 === 0 && dates) return facts
  if (start && (dates ?? delay)) throw refusal(msg('A schedule has one start and one end.'))
  if (!isElapsed(period)) return { ...rest, times, period, start: dates ? { dates } : start }
  if (start?.times && times) throw refusal(msg('A schedule has one start and one end.'))
  const begins = start || dates || delay || times ? { dates, delay, times, ...start } : undefined
  if (dates && rest.until && !has(rest.until, ['dates', ...DAY_RULES])) rest.until = { ...rest.until, dates }
  const isOneDay = dates && !times && !has(rest, ['until', 'lasting', 'count'])
  return { ...rest, period, start: begins, until: isOneDay ? { dates } : rest.until }
}

/** "The last working day of every week" is Friday, or the working day before it where there are holidays. */
function withWorkdayOfWeek(facts: Facts, setting: Setting): Facts {
  const { countsInWeek, nthWorkdays = [], ...rest } = facts
  if (!countsInWeek) return facts
  const weekdays = nthWorkdays.flatMap((place) => WORKING_WEEK.at(place > 0 ? place - 1 : place) ?? [])
  if (weekdays.length < nthWorkdays.length) throw refusal(msg('No day fits all of this.'))
  const moves = countsFromEnd(facts) ? 'before' : 'after'
  return { ...rest, weekdays, ...(exclusionsOf(rest, setting).exclude && { moves }) }
}

const isByDay = (start: Facts | undefined): boolean => start !== undefined && !has(start, [...TIMES_OF_DAY, 'delay'])

function beginningOf(facts: Facts, setting: Setting): Beginning {
  const { start } = facts
  const nowLocal = toLocal(setting.zone, setting.nowMs)
  if (!start) {
    const inStep = dayInStep(facts, setting)
    return { local: inStep ?? nowLocal, isStated: inStep !== undefined }
  }
  // "Starting wednesday", said on a Wednesday, is today. So it is read as if the day were about to begin.
  const mayBeToday = isByDay(start) && !start.dates && !start.ahead
  const nowMs = mayBeToday ? toInstant(setting.zone, midnightOf(nowLocal)) - 1 : setting.nowMs
  return { local: boundOf(start, { ...setting, nowMs }, 0), isStated: true }
}

function endOf(until: Facts, { period }: Facts, from: Beginning, setting: Setting): string {
  if (!isElapsed(period) && !has(until, DAYS))
    throw refusal(msg('Name the day on which it ends, as in “until friday”.'))
  // "From monday until friday" is the Friday after that Monday, while "tomorrow" and "next week" count from now.
  const countsFromNow = has(until, ['delay', 'ahead']) || ['relative', 'weekday'].includes(until.dates?.[0]?.kind ?? '')
  const nowMs = countsFromNow ? setting.nowMs : Math.max(setting.nowMs, toInstant(setting.zone, from.local))
  return localText(boundOf(until, { ...setting, nowMs }, DAY_MS - SECOND_MS)).replace('T23:59:59', '')
}

function patternOf(facts: Facts, from: Beginning, setting: Setting): RepeatingSchedule {
  const today = midnightOf(toLocal(setting.zone, setting.nowMs))
  const skippedDates = facts.exceptDates?.map((date) => localText(resolveDate(date, today, setting)).slice(0, 10))
  const rule = { ...dayRuleOf(facts), ...(facts.dates && yearlyDates(facts, today, setting)), skippedDates }
  if (facts.afterDone) return afterEachDone(facts, from, setting)
  if (isElapsed(facts.period)) return withinDays(facts, roughMs(facts.period), rule, from, setting)
  return byCalendar(facts, rule, from, setting)
}

export function repeatingSchedule(stated: Facts, setting: Setting): RepeatingSchedule {
  checkFrequency(stated)
  const facts = withWorkdayOfWeek(withBounds(stated), setting)
  const { period, start, until, count } = facts
  if (period && roughMs(period) < SECOND_MS) throw refusal(msg('An interval must be at least one second.'))
  if (count === 0) throw refusal(msg('It must be due at least once.'))
  const from = beginningOf(facts, setting)
  const schedule = patternOf(facts, from, setting)

  const startsLater = from.local > toLocal(setting.zone, setting.nowMs)
  if (schedule.kind === 'cron' && startsLater) schedule.startAt = localText(from.local)
  // An interval also keeps step with a time that has passed.
  if (schedule.kind === 'interval' && !facts.afterDone && (startsLater || start?.times)) {
    const startsInMorning = isByDay(start) && !facts.window && !stated.dates
    schedule.startAt = localText(from.local + (startsInMorning ? defaultTimeMs(setting) : 0))
  }
  if (until) schedule.endAt = endOf(until, facts, from, setting)
  return { ...schedule, count, ...exclusionsOf(facts, setting) }
}
