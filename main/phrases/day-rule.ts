// The days that a line picks out, as cron fields where cron can say it exactly and as an RFC 5545 rule otherwise.
import { DAY_MS } from '../../shared/duration'
import { InvalidInput } from '../../shared/problem'
import { compileSchedule } from '../schedule/compile'
import { localText } from './calendar'
import type { Facts } from './facts'
import { WORKING_DAYS } from './grammar/days'

export type DayRule = Pick<Facts, 'weekdays' | 'monthDays' | 'nthWeekdays' | 'nthWorkdays' | 'months'>

const RULE_DAYS = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA']
/** Each month at its longest. */
const MONTH_LENGTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

export function checkDayRule({ monthDays = [], nthWeekdays = [], nthWorkdays = [], months, weekdays }: DayRule): void {
  const longest = Math.max(...(months ?? [1]).map((month) => MONTH_LENGTHS[month - 1] ?? 0))
  const isBeyond = (places: number[], max: number): boolean => places.some((place) => !place || Math.abs(place) > max)
  if (weekdays?.length === 0 || months?.length === 0) throw new InvalidInput('The exceptions leave no day.', 'text')
  if (
    isBeyond(monthDays, longest) ||
    isBeyond(
      nthWeekdays.map(({ place }) => place),
      5,
    ) ||
    isBeyond(nthWorkdays, 23)
  )
    throw new InvalidInput(`There is no such day in ${months ? 'that' : 'any'} month.`, 'text')
}

/** "1-5", "0,6": values in order, with three or more in a row as a range. */
export function cronList(values: number[] | undefined, size: number): string {
  const sorted = [...new Set(values)].sort((a, b) => a - b)
  if (!values || sorted.length === size) return '*'
  const ranges: number[][] = []
  for (const value of sorted) {
    const last = ranges.at(-1)
    if (last?.at(-1) === value - 1) last.push(value)
    else ranges.push([value])
  }
  return ranges.map((range) => (range.length > 2 ? `${range[0]}-${range.at(-1)}` : range.join(','))).join(',')
}

/** The last three fields of a cron expression. */
export function cronDays({ weekdays, monthDays, nthWeekdays, nthWorkdays, months }: DayRule): string | undefined {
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
  const weekdays = rule.nthWorkdays ? WORKING_DAYS : rule.weekdays
  const parts = {
    FREQ: [frequency],
    INTERVAL: interval > 1 ? [interval] : undefined,
    BYMONTH: rule.months,
    BYMONTHDAY: rule.monthDays,
    BYDAY:
      rule.nthWeekdays?.map(({ place, weekday }) => `${place}${RULE_DAYS[weekday]}`) ??
      weekdays?.map((day) => RULE_DAYS[day]),
    BYSETPOS: rule.nthWorkdays,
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
  if (day === undefined) throw new InvalidInput('No day fits all of this.', 'text')
  return day
}
