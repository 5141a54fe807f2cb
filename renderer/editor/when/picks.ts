// Daily, weekly, monthly and yearly schedules as the pickers hold them, and the schedule that picks make: a cron
// expression where one says it exactly, and otherwise a recurrence rule.
import { endOfMonth, getDayOfWeek, parseDate, startOfMonth, startOfWeek, startOfYear } from '@internationalized/date'
import type { CalendarDate } from '@internationalized/date'
import { orLastDay, SHORTEST_MONTH, type RuleDates } from '../../../shared/month-days'
import { WEEKDAYS, type Schedule, type ScheduleOf, type Weekday } from '../../../shared/schedule'

export type Unit = 'day' | 'week' | 'month' | 'year'

/** Which days of a period are meant. Each unit reads only what applies to it. */
export interface Days {
  weekdays: Weekday[]
  /** From 1. */
  month: number
  /** -1 is the last day, which also stands in for a date that a month lacks. */
  monthDays: number[]
  /** It came from a cron expression or a rule that leaves such a month out, and its dates have not been picked anew. */
  skipsShortMonths?: boolean
  /** In place of `monthDays`: the third Tuesday. -1 is the last. */
  nth?: { place: number; weekday: Weekday }
  /** In place of both: the date that the first day has in the Chinese calendar. */
  isLunar?: boolean
}

export interface Picks extends Days {
  unit: Unit
  every: number
  times: string[]
  /** The schedule begins on the first of its days from this date on. Without one it begins today. */
  from?: string
  /** An existing schedule's first day, which says which weeks or months are its own. `from` is then a first day too. */
  origin?: string
}

export const FREQUENCIES: Record<Unit, string> = { day: 'DAILY', week: 'WEEKLY', month: 'MONTHLY', year: 'YEARLY' }

/** Enough to reach the rarest day, a fifth Sunday of February, which can be 40 years off. */
const SEARCHED_PERIODS = 48

/** Weeks begin on Monday, as a recurrence rule's do. */
const MONDAY_FIRST = 'en-GB'

const PERIOD_STARTS: Record<Unit, (date: CalendarDate) => CalendarDate> = {
  day: (date) => date,
  week: (date) => startOfWeek(date, MONDAY_FIRST),
  month: (date) => startOfMonth(date),
  year: (date) => startOfYear(date),
}

/** The days that a weekly, monthly or yearly schedule through this date has. */
export function daysAt(date: string): Days {
  const day = parseDate(date)
  return { weekdays: [WEEKDAYS[getDayOfWeek(day, MONDAY_FIRST)]!], month: day.month, monthDays: [day.day] }
}

/** Whether some month that the picks use is too short for one of their dates. */
export function meetsShortMonth({ unit, month, monthDays, nth, isLunar }: Picks): boolean {
  const hasShortMonth = unit === 'month' || (unit === 'year' && month === 2)
  return hasShortMonth && !nth && !isLunar && monthDays.some((date) => date > SHORTEST_MONTH)
}

function ruleDates(picks: Picks): RuleDates {
  return meetsShortMonth(picks) && !picks.skipsShortMonths ? orLastDay(picks.monthDays) : { monthDays: picks.monthDays }
}

function isPicked(date: CalendarDate, picks: Picks): boolean {
  const { unit, weekdays, month, monthDays, nth, skipsShortMonths } = picks
  const weekday = WEEKDAYS[getDayOfWeek(date, MONDAY_FIRST)]!
  const daysLeft = endOfMonth(date).day - date.day
  if (unit === 'day') return true
  if (unit === 'week') return weekdays.includes(weekday)
  if (unit === 'year' && date.month !== month) return false
  const takesLastDay = monthDays.some((day) => day === -1 || (day > date.day && !skipsShortMonths))
  if (!nth) return monthDays.includes(date.day) || (daysLeft === 0 && takesLastDay)
  return weekday === nth.weekday && (nth.place === -1 ? daysLeft < 7 : nth.place === Math.ceil(date.day / 7))
}

/** The first picked day from `from` on, looking in its period and in every `step`th after it. */
function firstDay(picks: Picks, from: CalendarDate, step: number): string | undefined {
  const periodStart = (count: number): CalendarDate =>
    PERIOD_STARTS[picks.unit](from).add({ [`${picks.unit}s`]: count })
  for (let period = 0; period < SEARCHED_PERIODS * step; period += step) {
    const end = periodStart(period + 1)
    for (let date = period ? periodStart(period) : from; date.compare(end) < 0; date = date.add({ days: 1 }))
      if (isPicked(date, picks)) return date.toString()
  }
  return undefined
}

/** The picks with other days. An existing schedule keeps its periods: every other Friday becomes that week's Thursday. */
export function withDays(picks: Picks, days: Partial<Days>): Picks {
  const changed = { ...picks, ...days, skipsShortMonths: picks.skipsShortMonths && !days.monthDays }
  if (changed.isLunar || picks.isLunar) return { ...changed, origin: undefined }
  if (!picks.origin) return changed
  const from = parseDate(picks.origin)
  const first =
    picks.every > 1 ? firstDay(changed, PERIOD_STARTS[picks.unit](from), picks.every) : firstDay(changed, from, 1)
  return { ...changed, from: first }
}

/** "1-5" or "0,6": the values in order, with three or more in a row as a range. */
function cronList(values: number[]): string {
  const has = (value: number): boolean => values.includes(value)
  const sorted = [...new Set(values)].sort((a, b) => a - b)
  return sorted
    .map((value) => (has(value - 1) && has(value + 1) ? '-' : value))
    .join(',')
    .replace(/(?:,-)+,/g, '-')
}

function cronExpression(picks: Picks): string | undefined {
  const { unit, times, weekdays, month, nth } = picks
  const { monthDays, positions } = ruleDates(picks)
  if (positions) return undefined
  const hours = times.map((time) => Number(time.slice(0, 2)))
  const minutes = times.map((time) => Number(time.slice(3)))
  // Cron fires at each of the minutes in each of the hours.
  if (new Set(hours).size * new Set(minutes).size !== new Set(times).size) return undefined
  const cronDay = (weekday: Weekday): number => (WEEKDAYS.indexOf(weekday) + 1) % 7
  const dates = [cronList(monthDays.filter((day) => day > 0)), monthDays.includes(-1) && 'L'].filter(Boolean).join(',')
  const inMonth = (months: string | number): string =>
    nth ? `* ${months} ${cronDay(nth.weekday)}${nth.place === -1 ? 'L' : `#${nth.place}`}` : `${dates} ${months} *`
  const days = {
    day: '* * *',
    week: `* * ${cronList(weekdays.map(cronDay))}`,
    month: inMonth('*'),
    year: inMonth(month),
  }
  return [cronList(minutes), cronList(hours), days[unit]].join(' ')
}

export function ruleDay(weekday: Weekday): string {
  return weekday.slice(0, 2).toUpperCase()
}

function recurrenceRule(picks: Picks): string {
  const { unit, every, weekdays, month, nth } = picks
  const { monthDays, positions } = ruleDates(picks)
  const dates = `BYMONTHDAY=${monthDays.join(',')}${positions ? `;BYSETPOS=${positions.join(',')}` : ''}`
  const inMonth = nth ? `BYDAY=${nth.place}${ruleDay(nth.weekday)}` : dates
  const days = {
    day: [],
    week: [
      `BYDAY=${WEEKDAYS.filter((day) => weekdays.includes(day))
        .map(ruleDay)
        .join(',')}`,
    ],
    month: [inMonth],
    year: [`BYMONTH=${month}`, inMonth],
  }
  return [`FREQ=${FREQUENCIES[unit]}`, ...(every > 1 ? [`INTERVAL=${every}`] : []), ...days[unit]].join(';')
}

/** A month that lacks the 30th, or a year that lacks the leap month, takes the day or month before. */
function lunarRule(unit: Unit, every: number): string {
  return `RSCALE=CHINESE;FREQ=${FREQUENCIES[unit]}${every > 1 ? `;INTERVAL=${every}` : ''};SKIP=BACKWARD`
}

/** What a recurrence has besides its rule. */
type Extras = Pick<ScheduleOf<'recurrence'>, 'dates' | 'exceptDates' | 'offsets'>

/** The extras of a schedule, for one with these times of day. A date that was left out stays out when the time changes. */
export function extrasOf(schedule: Schedule, times: string[]): Extras | undefined {
  if (schedule.kind !== 'recurrence') return undefined
  const { dates, exceptDates, offsets } = schedule
  if (!(dates ?? exceptDates ?? offsets)) return undefined
  const stillFits = (date: string): boolean => date.endsWith('Z') || times.includes(date.slice(11, 16))
  const kept = exceptDates?.map((date) => (stillFits(date) ? date : date.slice(0, 10)))
  return { ...(dates && { dates }), ...(kept && { exceptDates: kept }), ...(offsets && { offsets }) }
}

/** The schedule of complete picks, or `undefined` if no date fits them. `now` is the wall clock: 2027-01-13T14:20. */
export function scheduleOf(picks: Picks, now: string, extras?: Extras): ScheduleOf<'cron' | 'recurrence'> | undefined {
  const isPlain = picks.every === 1 && !picks.isLunar && !(picks.from ?? picks.origin) && !extras
  const expression = isPlain && cronExpression(picks)
  if (expression) return { kind: 'cron', expression, dialect: 'unix' }
  const times = [...new Set(picks.times)].sort()
  const today = parseDate(now.slice(0, 10)).add({ days: times.some((time) => time > now.slice(11)) ? 0 : 1 })
  const from = picks.from ? parseDate(picks.from) : today
  const day = picks.isLunar ? (picks.from ?? now.slice(0, 10)) : picks.origin ? picks.from : firstDay(picks, from, 1)
  if (!day) return undefined
  const rule = picks.isLunar ? lunarRule(picks.unit, picks.every) : recurrenceRule(picks)
  return { kind: 'recurrence', start: `${day}T${times[0]}`, rule, ...(times[1] && { times }), ...extras }
}
