// Dates with no zone. A "day" counts from 1 January 1970, and a "local" time is a wall-clock reading as if it were UTC.
import { DAY_MS, SECOND_MS } from '../../shared/duration'
import { WEEKDAYS, type Weekday } from '../../shared/schedule'

export const LAST_YEAR = 9999
/** No schedule has a slot after this. */
export const LAST_MS = Date.UTC(LAST_YEAR + 1, 0, 1) - 1

/** Dates and weekdays fall together again within 40 years, so a schedule that is silent for longer has ended. */
export const SILENT_DAYS = 41 * 366

export const WORKING_WEEK = [1, 2, 3, 4, 5]

/** The names that cron expressions and English lines use. From Sunday, as `weekdayOf` counts. */
export const WEEKDAY_NAMES = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']
export const MONTH_NAMES = [
  'January',
  'February',
  'March',
  'April',
  'May',
  'June',
  'July',
  'August',
  'September',
  'October',
  'November',
  'December',
]

/** In a year that is not a leap year; the last is the length of the year. */
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365]
const DAYS_FROM_YEAR_1_TO_1970 = 719_162
const MEAN_MONTH_DAYS = 365.2425 / 12

export function dayOf(localMs: number): number {
  return Math.floor(localMs / DAY_MS)
}

/** 0 is Sunday. */
export function weekdayOf(day: number): number {
  return (((day + 4) % 7) + 7) % 7
}

export function weekdayNumbers(days: Weekday[]): number[] {
  return days.map((day) => (WEEKDAYS.indexOf(day) + 1) % 7)
}

/** The first day of a month, which is counted as year * 12 + month, with January as 0. */
export function firstDayOf(monthNumber: number): number {
  const year = (monthNumber / 12) | 0
  const month = monthNumber % 12
  const lastFebruary = month < 2 ? year - 1 : year
  const leapDays = (lastFebruary >> 2) - ((lastFebruary / 100) | 0) + ((lastFebruary / 400) | 0)
  return (year - 1) * 365 + leapDays + (DAYS_BEFORE_MONTH[month] ?? 0) - DAYS_FROM_YEAR_1_TO_1970
}

export function monthNumberOf(day: number): number {
  // Months start within three days of their mean, so this is the month or the one after it.
  const guess = (1970 * 12 + (day + 4) / MEAN_MONTH_DAYS) | 0
  return firstDayOf(guess) > day ? guess - 1 : guess
}

/** The day of a date as people write it, with January as 1; undefined where there is no such date. */
export function dayOfDate(year: number, month: number, date: number): number | undefined {
  if (year < 1 || month < 1 || month > 12 || date < 1) return undefined
  const monthNumber = year * 12 + month - 1
  const day = firstDayOf(monthNumber) + date - 1
  return day < firstDayOf(monthNumber + 1) ? day : undefined
}

/** "09:30", or "09:30:15" where there are seconds. */
export function clockText(localMs: number): string {
  return new Date(localMs).toISOString().slice(-13, -5).replace(/:00$/, '')
}

/** The second of the day that "9:30" or "09:30:15" names. */
export function secondOfDay(text: string): number {
  const [hour = 0, minute = 0, second = 0] = text.split(':').map(Number)
  return hour * 3600 + minute * 60 + second
}

export function secondText(second: number): string {
  return clockText(second * SECOND_MS)
}

/** Every combination, as rising seconds of the day. The three lists must rise. */
export function combineTimes(hours: number[], minutes: number[], seconds: number[]): Int32Array {
  const times = new Int32Array(hours.length * minutes.length * seconds.length)
  let index = 0
  for (const hour of hours)
    for (const minute of minutes) for (const second of seconds) times[index++] = hour * 3600 + minute * 60 + second
  return times
}
