// Repeats that are counted in days, weeks, months or years, and keep their time of day.
import { DAY_MS, durationText, HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import type { RepeatingSchedule } from '../../../shared/schedule'
import { sortedSet } from '../../schedule/sorted'
import { countsFromEnd, DAY_RULES, has, type Facts } from '../facts'
import { refusal } from '../line'
import { NO_SPAN, roughMs, span, type Span } from '../span'
import { midnightOf, movedByDate, weekdayAt, type Setting } from './dates'
import { isMonthly, withShortMonths, type DayRule } from './day-rule'
import { defaultTimeMs, noteDefaultTime, timesOfDay } from './hours'
import { onDays, type Beginning } from './on-days'

const DAILY = span({ days: 1 })
const SMALL_HOURS_END_MS = 5 * HOUR_MS

const isWeeks = (period: Span): boolean => period.months === 0 && period.days % 7 === 0
const isYears = (period: Span): boolean => period.months > 0 && period.months % 12 === 0

function daysFitPeriod(rule: DayRule, period: Span): boolean {
  if (period.months > 0) return isMonthly(rule)
  return period.days === 1 || (isWeeks(period) && !isMonthly(rule))
}

function check({ minutesPast, offset }: Facts, period: Span): void {
  if (minutesPast) throw refusal(msg('Minutes past the hour need “every hour”.'))
  if (offset?.months || offset?.workdays)
    throw refusal(msg('A repeat can be moved by weeks, days or hours, but not by months or working days.'))
  if (period.months > 0 && period.days > 0) throw refusal(msg('Repeat by months or by days, not by both.'))
}

/** The day that "every week", "every month" or "every april" falls on, where the line names none. */
function impliedDays(facts: Facts, rule: DayRule, day: number): DayRule {
  const { period = DAILY } = facts
  const date = new Date(day)
  const namesOnlyMonths = facts.months && !facts.period && !facts.parts
  if (namesOnlyMonths || (isYears(period) && rule.months)) return { ...rule, monthDays: [1] }
  if (isYears(period)) return { ...rule, months: [date.getUTCMonth() + 1], monthDays: [date.getUTCDate()] }
  if (period.months > 0) return { ...rule, monthDays: [date.getUTCDate()] }
  return isWeeks(period) ? { ...rule, weekdays: [weekdayAt(day)] } : rule
}

/** "Every friday night at 2" is on Saturday. */
function pastMidnight(rule: DayRule, times: number[], facts: Facts): DayRule {
  const isNight = facts.parts?.includes('night') || facts.times?.[0]?.part === 'night'
  if (!isNight || !rule.weekdays || times.some((ms) => ms >= SMALL_HOURS_END_MS)) return rule
  return { ...rule, weekdays: rule.weekdays.map((day) => (day + 1) % 7) }
}

/** For a line with no time of day: that of its start, or else the usual one. */
function impliedTime(from: Beginning, setting: Setting): number {
  if (from.isStated && from.local % DAY_MS !== 0) return from.local % DAY_MS
  noteDefaultTime(setting)
  return defaultTimeMs(setting)
}

function everyPeriod(period: Span, rule: DayRule, times: number[], from: Beginning): RepeatingSchedule {
  if (period.days === 1) return onDays(rule, times, from)
  if (isWeeks(period)) return onDays(rule, times, from, 'WEEKLY', period.days / 7)
  if (period.months === 0) return onDays(rule, times, from, 'DAILY', period.days)
  if (!isYears(period)) return onDays(rule, times, from, 'MONTHLY', period.months)
  const { months = [countsFromEnd(rule) ? 12 : 1] } = rule
  // Positions count within one period of the rule, so several months need a monthly one.
  if (rule.positions && months.length > 1) return onDays(rule, times, from, 'MONTHLY')
  return onDays({ ...rule, months }, times, from, 'YEARLY', period.months / 12)
}

/** An offset that stays within the day only changes the times. */
function withOffset(rule: DayRule, times: number[], offset: Span = NO_SPAN): [DayRule, number[]] {
  const offsetMs = roughMs(offset)
  const shifted = times.map((ms) => ms + offsetMs)
  if (shifted.every((ms) => ms >= 0 && ms < DAY_MS)) return [rule, shifted]
  return [{ ...rule, dueAfter: (offsetMs < 0 ? '-' : '') + durationText(Math.abs(offsetMs)) }, times]
}

export function byCalendar(facts: Facts, named: DayRule, from: Beginning, setting: Setting): RepeatingSchedule {
  const { period = DAILY } = facts
  check(facts, period)
  const namesDays = has(facts, DAY_RULES) || isMonthly(named)
  if (namesDays && !daysFitPeriod(named, period))
    throw refusal(
      msg('Those days do not fit that period. Write “every 2 weeks on monday” or “the first monday of every month”.'),
    )
  const days = withShortMonths(namesDays ? named : impliedDays(facts, named, midnightOf(from.local)))
  const stated = sortedSet(timesOfDay(facts, setting).map((ms) => ms % DAY_MS))

  if (facts.offset && !namesDays && stated.length === 0)
    throw refusal(msg('Add the time of day that it is before or after.'))

  // With neither days nor a time, "every 2 weeks" is counted from this minute.
  if (stated.length === 0 && !namesDays && !facts.months && period.days !== 1 && !from.isStated) {
    const minuteMs = Math.floor((from.local % DAY_MS) / MINUTE_MS) * MINUTE_MS
    return everyPeriod(period, days, [minuteMs], { local: movedByDate(midnightOf(from.local), period), isStated: true })
  }
  const own = stated.length > 0 ? stated : [impliedTime(from, setting)]
  const [rule, times] = withOffset(pastMidnight(days, own, facts), own, facts.offset)
  if (!facts.period && !facts.months && rule.nthWeekdays?.length === 1 && rule.nthWeekdays[0]?.place === 2)
    setting.notes.push(msg('This is the second one of each month. Write “every other” for every two weeks.'))
  return everyPeriod(period, rule, times, from)
}
