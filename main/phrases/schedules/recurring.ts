// Repeating lines. Each becomes the simplest schedule that is exact: an interval, a cron expression, or a recurrence.
import { DAY_MS, durationText, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { WEEKDAYS, type RepeatingSchedule } from '../../../shared/schedule'
import { clockText, WORKING_WEEK } from '../../schedule/calendar'
import { range, sortedSet } from '../../schedule/sorted'
import { toInstant, toLocal } from '../../schedule/zones/zone'
import { midnightOf, localText, movedByDate, resolveDate, weekdayAt, type Setting } from './dates'
import { checkDayRule, cronDays, cronList, firstDay, isMonthly, recurrenceRule, withShortMonths } from './day-rule'
import type { DayRule, Frequency } from './day-rule'
import { countsFromEnd, DAY_RULES, DAYS, has, TIMES_OF_DAY, type Facts } from '../facts'
import { refusal } from '../line'
import { isElapsed, NO_SPAN, roughMs, type Span } from '../span'
import { exclusionsOf, movedBy } from './holidays'
import { defaultTimeMs, noteDefaultTime, timesOfDay, windowMs } from './hours'
import { dayInStep } from './in-step'
import { afterDelay, localTimesOf } from './one-off'

/** Where the repeating begins, on the wall clock. Without a stated start, that is now. */
interface Beginning {
  local: number
  isStated: boolean
}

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

/** The first two fields of a cron expression, where every one of its hours has the same minutes. */
function cronTimes(times: number[]): string | undefined {
  const minutes = new Set(times.map((ms) => (ms % HOUR_MS) / MINUTE_MS))
  const hours = new Set(times.map((ms) => Math.floor(ms / HOUR_MS)))
  if (minutes.size * hours.size !== times.length || times.some((ms) => ms % MINUTE_MS !== 0)) return undefined
  const step = 60 / minutes.size
  const isStepped = minutes.size > 1 && [...minutes].every((minute) => minute % step === 0)
  return `${isStepped ? (step === 1 ? '*' : `*/${step}`) : cronList([...minutes], 60)} ${cronList([...hours], 24)}`
}

/** The rule's days at these times, in every one of its periods or every `interval`th. */
function onDays(
  rule: DayRule,
  times: number[],
  from: Beginning,
  frequency?: Frequency,
  interval: number = 1,
): RepeatingSchedule {
  const [days, clock] = [cronDays(rule), cronTimes(times)]
  if (interval === 1 && days && clock && !rule.skippedDates && !rule.dueAfter)
    return { kind: 'cron', expression: `${clock} ${days}`, dialect: 'unix' }
  if (times.length > LIMITS.listItems) throw refusal(msg('That is too many times in a day. Use a longer interval.'))
  const today = midnightOf(from.local)
  const day = firstDay(
    rule,
    times.some((ms) => today + ms > from.local - Number(from.isStated)) ? today : today + DAY_MS,
  )
  return {
    kind: 'recurrence',
    start: localText(day + (times[0] ?? 0)),
    rule: recurrenceRule(
      rule,
      frequency ?? (isMonthly(rule) ? 'MONTHLY' : rule.weekdays ? 'WEEKLY' : 'DAILY'),
      interval,
    ),
    ...(times.length > 1 && { times: times.map(clockText) }),
    exceptDates: rule.skippedDates,
    ...(rule.dueAfter && { offsets: [rule.dueAfter] }),
  }
}

/** "Every 30 min", with the days and hours that it keeps to. */
function withinDays(facts: Facts, stepMs: number, rule: DayRule, from: Beginning, setting: Setting): RepeatingSchedule {
  const { minutesPast, window } = facts
  if (facts.parts) throw refusal(msg('Give the hours for that, as in “every 30 min 9-12”.'))
  const hours = window && windowMs(window, setting)
  const allowedHours = hours && { from: clockText(hours[0]), to: hours[1] === 0 ? '24:00' : clockText(hours[1]) }
  const [start = 0, end = DAY_MS - 1] = hours ?? []
  const lengthMs = (end - start + DAY_MS) % DAY_MS || DAY_MS - 1
  const dividesHour = HOUR_MS % stepMs === 0 && stepMs % MINUTE_MS === 0
  if (minutesPast?.some((minute) => minute > 59)) throw refusal(msg('An hour has no such minute.'))
  if (minutesPast && (stepMs % HOUR_MS !== 0 || DAY_MS % stepMs !== 0) && !(dividesHour && minutesPast.length === 1))
    throw refusal(msg('Minutes past the hour need an interval that fits the clock, such as “every hour”.'))

  if (stepMs < 2 * MINUTE_MS ? !hours || !dividesHour : !hours && !minutesPast) {
    if (!isMonthly(rule) && !rule.months) {
      const allowedDays = rule.weekdays && WEEKDAYS.filter((_, index) => rule.weekdays?.includes((index + 1) % 7))
      return { kind: 'interval', every: durationText(stepMs), allowedDays, allowedHours }
    }
    if (DAY_MS % stepMs !== 0)
      throw refusal(msg('An interval that does not fit a day can keep to weekdays and hours only.'))
  }
  const firsts = minutesPast?.map((minute) => start - (start % HOUR_MS) + minute * MINUTE_MS) ?? [start]
  const stepsFrom = (first: number): number[] => range(first, start + lengthMs, stepMs)
  const all = firsts.flatMap((first) => stepsFrom(dividesHour ? first - HOUR_MS : first)).filter((ms) => ms >= start)
  const times = sortedSet(all.map((ms) => ms % DAY_MS))
  if (times.length === 0) throw refusal(msg('No time falls within those hours.'))
  if (!dividesHour || cronTimes(times) || !cronDays(rule)) return onDays(rule, times, from)
  // Cron cannot stop at 17:00 by itself, so it takes every hour and the allowed hours cut it short.
  const wholeDay = range((times[0] ?? 0) % stepMs, DAY_MS - 1, stepMs)
  return { ...onDays(rule, wholeDay, from), allowedHours }
}

/** The day that "every week", "every month" or "every year" falls on when the line names none. */
function impliedDays(period: Span, rule: DayRule, day: number): DayRule {
  const date = new Date(day)
  if (period.months === 0) return period.days % 7 === 0 ? { ...rule, weekdays: [weekdayAt(day)] } : rule
  const months = period.months % 12 === 0 && !rule.months ? [date.getUTCMonth() + 1] : rule.months
  const dayOfMonth = rule.months && period.months % 12 === 0 ? 1 : date.getUTCDate()
  return { ...rule, months, monthDays: [dayOfMonth] }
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

function byCalendar(facts: Facts, named: DayRule, from: Beginning, setting: Setting): RepeatingSchedule {
  const { period = { ...NO_SPAN, days: 1 } } = facts
  const isDaily = period.days === 1
  const namesDays = has(facts, DAY_RULES) || isMonthly(named)
  if (facts.minutesPast) throw refusal(msg('Minutes past the hour need “every hour”.'))
  if (facts.offset?.months || facts.offset?.workdays)
    throw refusal(msg('A repeat can be moved by weeks, days or hours, but not by months or working days.'))
  if (period.months > 0 && period.days > 0) throw refusal(msg('Repeat by months or by days, not by both.'))
  if (namesDays && (period.months > 0 ? !isMonthly(named) : !isDaily && (isMonthly(named) || period.days % 7 !== 0)))
    throw refusal(
      msg('Those days do not fit that period. Write “every 2 weeks on monday” or “the first monday of every month”.'),
    )
  if (!facts.period && !namesDays && facts.months && !facts.parts) named = { ...named, monthDays: [1] }
  let rule = namesDays || isMonthly(named) ? named : impliedDays(period, named, midnightOf(from.local))

  let times = sortedSet(timesOfDay(facts, setting).map((ms) => ms % DAY_MS))
  if (
    (facts.parts?.includes('night') || facts.times?.[0]?.part === 'night') &&
    rule.weekdays &&
    times.every((ms) => ms < 5 * HOUR_MS)
  )
    rule = { ...rule, weekdays: rule.weekdays.map((day) => (day + 1) % 7) }
  const countsFromNow = times.length === 0 && !namesDays && !facts.months && !isDaily && !from.isStated && !facts.dates
  if (countsFromNow) {
    times = [Math.floor((from.local % DAY_MS) / MINUTE_MS) * MINUTE_MS]
    from = { local: movedByDate(midnightOf(from.local), period), isStated: true }
  } else if (times.length === 0) {
    times = [from.local % DAY_MS !== 0 && from.isStated ? from.local % DAY_MS : defaultTimeMs(setting)]
    if (times[0] === defaultTimeMs(setting)) noteDefaultTime(setting)
  }
  rule = withShortMonths(rule)
  const offsetMs = roughMs(facts.offset ?? NO_SPAN)
  const shifted = times.map((ms) => ms + offsetMs)
  if (shifted.every((ms) => ms >= 0 && ms < DAY_MS)) times = shifted
  else rule = { ...rule, dueAfter: (offsetMs < 0 ? '-' : '') + durationText(Math.abs(offsetMs)) }

  if (!facts.period && !facts.months && rule.nthWeekdays?.length === 1 && rule.nthWeekdays[0]?.place === 2)
    setting.notes.push(msg('This is the second one of each month. Write “every other” for every two weeks.'))

  if (period.months === 0) {
    const isWeekly = period.days % 7 === 0
    return onDays(
      rule,
      times,
      from,
      isWeekly ? 'WEEKLY' : isDaily ? undefined : 'DAILY',
      isWeekly ? period.days / 7 : period.days,
    )
  }
  // Positions count within one period of the rule, so several months need a monthly one.
  if (rule.positions && rule.months?.[1]) return onDays(rule, times, from, 'MONTHLY')
  if (period.months % 12 === 0) {
    return onDays(
      { ...rule, months: rule.months ?? [countsFromEnd(rule) ? 12 : 1] },
      times,
      from,
      'YEARLY',
      period.months / 12,
    )
  }
  return onDays(rule, times, from, 'MONTHLY', period.months)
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
  const timeMs = time ?? (from.isStated ? from.local % DAY_MS || defaultTimeMs(setting) : undefined)
  const first = timeMs === undefined ? undefined : midnightOf(from.local) + timeMs
  return {
    kind: 'interval',
    every: durationText(roughMs(period)),
    mode: 'done',
    timeAfterDone: time === undefined ? undefined : clockText(time),
    startAt:
      first === undefined
        ? undefined
        : localText(first > toLocal(setting.zone, setting.nowMs) ? first : first + DAY_MS),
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

export function repeatingSchedule(stated: Facts, setting: Setting): RepeatingSchedule {
  checkFrequency(stated)
  const facts = withWorkdayOfWeek(withBounds(stated), setting)
  const { period, start, until, count } = facts
  if (period && roughMs(period) < SECOND_MS) throw refusal(msg('An interval must be at least one second.'))
  if (count === 0) throw refusal(msg('It must be due at least once.'))
  const nowLocal = toLocal(setting.zone, setting.nowMs)
  // "Starting wednesday", said on a Wednesday, is today.
  const dayStart = start && !has(start, [...TIMES_OF_DAY, 'delay']) && toInstant(setting.zone, midnightOf(nowLocal)) - 1
  const startSetting = dayStart && !start.dates && !start.ahead ? { ...setting, nowMs: dayStart } : setting
  const startLocal = start ? boundOf(start, startSetting, 0) : dayInStep(facts, setting)
  const from = { local: startLocal ?? nowLocal, isStated: startLocal !== undefined }
  const today = midnightOf(nowLocal)
  const skippedDates = facts.exceptDates?.map((date) => localText(resolveDate(date, today, setting)).slice(0, 10))
  const rule = { ...dayRuleOf(facts), ...(facts.dates && yearlyDates(facts, today, setting)), skippedDates }
  const schedule = facts.afterDone
    ? afterEachDone(facts, from, setting)
    : isElapsed(period)
      ? withinDays(facts, roughMs(period), rule, from, setting)
      : byCalendar(facts, rule, from, setting)

  // An interval keeps step with a start that has passed.
  if (
    !facts.afterDone &&
    (schedule.kind === 'interval'
      ? start?.times || from.local > nowLocal
      : schedule.kind === 'cron' && from.local > nowLocal)
  ) {
    const startsByDay = schedule.kind === 'interval' && dayStart && !facts.window && !stated.dates
    schedule.startAt = localText(from.local + (startsByDay ? defaultTimeMs(setting) : 0))
  }
  if (until) {
    if (!isElapsed(period) && !has(until, DAYS))
      throw refusal(msg('Name the day on which it ends, as in “until friday”.'))
    // "From monday until friday" is the Friday after that Monday, while "tomorrow" and "next week" count from now.
    const followsStart =
      from.local > nowLocal &&
      !has(until, ['delay', 'ahead']) &&
      !['relative', 'weekday'].includes(until.dates?.[0]?.kind ?? '')
    const untilSetting = followsStart ? { ...setting, nowMs: toInstant(setting.zone, from.local) } : setting
    schedule.endAt = localText(boundOf(until, untilSetting, DAY_MS - SECOND_MS)).replace('T23:59:59', '')
  }
  return { ...schedule, count, ...exclusionsOf(facts, setting) }
}
