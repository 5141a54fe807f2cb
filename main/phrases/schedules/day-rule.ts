// The days that a line picks out, as cron fields where cron can say it exactly and as an RFC 5545 rule otherwise.
import { DAY_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { orLastDay, SHORTEST_MONTH } from '../../../shared/month-days'
import { compileSchedule } from '../../schedule/compile'
import { localText } from './dates'
import type { Facts } from '../facts'
import { WORKING_WEEK } from '../../schedule/calendar'
import { WEEKDAY_CODES } from '../../schedule/recurrence/rule'
import { range, sortedSet } from '../../schedule/sorted'
import { runsOf } from '../../schedule/words'
import { refusal } from '../line'

export type DayRule = Pick<Facts, 'weekdays' | 'monthDays' | 'nthWeekdays' | 'nthWorkdays' | 'months' | 'lunar'> & {
  /** Which of `monthDays` are meant, where they are candidates. */
  positions?: number[]
  /** How long after each of these days it is due: "-2d". */
  dueAfter?: string
  skippedDates?: string[]
}

/** Each month at its longest. */
const MONTH_LENGTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

export function checkDayRule({
  monthDays = [],
  nthWeekdays = [],
  nthWorkdays = [],
  months,
  weekdays,
  lunar,
}: DayRule): void {
  if (months?.some((month) => month < 1 || month >= 13)) throw refusal(msg('There is no such month.'))
  const longest = lunar ? 30 : Math.max(...(months ?? [1]).map((month) => MONTH_LENGTHS[month - 1] ?? 0))
  const isBeyond = (places: number[], max: number): boolean => places.some((place) => !place || Math.abs(place) > max)
  if (weekdays?.length === 0 || months?.length === 0) throw refusal(msg('The exceptions leave no day.'))
  if (
    isBeyond(monthDays, longest) ||
    isBeyond(
      nthWeekdays.map(({ place }) => place),
      5,
    ) ||
    isBeyond(nthWorkdays, 23)
  )
    throw refusal(months ? msg('There is no such day in that month.') : msg('There is no such day in any month.'))
}

/** The rule, with the last day in each month that is too short for one of its dates. */
export function withShortMonths(rule: DayRule): DayRule {
  const { monthDays, months = range(1, 12), weekdays, lunar } = rule
  const shortest = Math.min(...months.map((month) => (month === 2 ? SHORTEST_MONTH : (MONTH_LENGTHS[month - 1] ?? 0))))
  const isAffected = monthDays?.some((date) => date > shortest) && !weekdays && !lunar
  return monthDays && isAffected ? { ...rule, ...orLastDay(monthDays) } : rule
}

/** "1-5", "0,6": values in order, with three or more in a row as a range. */
export function cronList(values: number[] | undefined, size: number): string {
  const sorted = sortedSet(values ?? [])
  if (!values || sorted.length === size) return '*'
  return runsOf(sorted)
    .map(([first, last]) => (last - first > 1 ? `${first}-${last}` : range(first, last).join(',')))
    .join(',')
}

/** The last three fields of a cron expression. */
export function cronDays({
  weekdays,
  monthDays,
  nthWeekdays,
  nthWorkdays,
  months,
  positions,
  lunar,
}: DayRule): string | undefined {
  if (positions || lunar) return undefined
  const month = cronList(months, 12)
  if (nthWorkdays) {
    const day = { '1': '1W', '-1': 'LW' }[nthWorkdays.join()]
    return day && `${day} ${month} *`
  }
  if (nthWeekdays) {
    const [{ place, weekday } = { place: 0, weekday: 0 }] = nthWeekdays
    if (nthWeekdays.length > 1 || place < -1) return undefined
    return `* ${month} ${weekday}${place < 0 ? 'L' : `#${place}`}`
  }
  if (!monthDays) return `* ${month} ${cronList(weekdays, 7)}`
  // Cron would take a day of the month or a weekday, where the line means both.
  if (weekdays || monthDays.some((day) => day < -1)) return undefined
  const fromStart = monthDays.filter((day) => day > 0)
  const days = [...(fromStart.length > 0 ? [cronList(fromStart, 32)] : []), ...(monthDays.includes(-1) ? ['L'] : [])]
  return `${days.join(',')} ${month} *`
}

export type Frequency = 'DAILY' | 'WEEKLY' | 'MONTHLY' | 'YEARLY'

export function recurrenceRule(rule: DayRule, frequency: Frequency, interval: number): string {
  const weekdays = rule.nthWorkdays ? WORKING_WEEK : rule.weekdays
  const parts = {
    RSCALE: rule.lunar && ['CHINESE'],
    FREQ: [frequency],
    INTERVAL: interval > 1 ? [interval] : undefined,
    BYMONTH: rule.months?.map((month) => (Number.isInteger(month) ? month : `${Math.floor(month)}L`)),
    BYMONTHDAY: rule.monthDays,
    BYDAY:
      rule.nthWeekdays?.map(({ place, weekday }) => `${place}${WEEKDAY_CODES[weekday]}`) ??
      weekdays?.map((day) => WEEKDAY_CODES[day]),
    BYSETPOS: rule.positions ?? rule.nthWorkdays,
    SKIP: rule.lunar && ['BACKWARD'],
  }
  return Object.entries(parts)
    .flatMap(([name, values]) => (values ? `${name}=${values.join(',')}` : []))
    .join(';')
}

export function isMonthly(rule: DayRule): boolean {
  return Boolean(rule.monthDays ?? rule.nthWeekdays ?? rule.nthWorkdays)
}

/** The first day of the rule that is not before `from`. */
export function firstDay(rule: DayRule, from: number): number {
  const days = cronDays(rule)
  const timetable = compileSchedule(
    days
      ? { kind: 'cron', expression: `0 0 ${days}`, dialect: 'unix' }
      : { kind: 'recurrence', start: localText(from - DAY_MS), rule: recurrenceRule(rule, 'MONTHLY', 1) },
    { zone: 'UTC', anchorMs: from - DAY_MS, seed: '', exclusionSets: [] },
  )
  const day = timetable.next(from - 1)
  if (day === undefined) throw refusal(msg('No day fits all of this.'))
  return day
}
