import { firstDayOf, LAST_YEAR, monthNumberOf, weekdayOf } from '../calendar'
import type { MonthDay, WeekdayRule } from './fields'
import { countBelow, range } from '../sorted'

/** The date fields of a cron expression. */
export interface CronDates {
  monthDays: MonthDay[]
  weekdays: WeekdayRule[]
  /** Whether one of the two day fields is enough, as in Debian's cron when neither starts with a star. */
  eitherDay: boolean
  /** For `W` on a Sunday that ends its month: Spring has no run, and Quartz takes the Friday before. */
  skipsLastSunday: boolean
  /** January is 1. */
  months: number[]
  years?: number[]
}

const SUNDAY = 0
const SATURDAY = 6
const SHORTEST_MONTH = 28

/** The date in a month of this shape, or 0 for none. */
function resolve(day: MonthDay, length: number, firstWeekday: number, skipsLastSunday: boolean): number {
  const date = day.date < 0 ? length + 1 + day.date : day.date
  if (date < 1 || date > length) return 0
  const weekday = (firstWeekday + date - 1) % 7
  if (!day.nearestWeekday || (weekday !== SATURDAY && weekday !== SUNDAY)) return date
  if (weekday === SATURDAY) return date === 1 ? 3 : date - 1
  if (date < length) return date + 1
  return skipsLastSunday && day.date > 0 ? 0 : date - 2
}

/** Bit 0 is the 1st. */
function matchingDates(dates: CronDates, length: number, firstWeekday: number): number {
  let byDate = 0
  for (const day of dates.monthDays) {
    const date = resolve(day, length, firstWeekday, dates.skipsLastSunday)
    if (date > 0) byDate |= 1 << (date - 1)
  }
  let byWeekday = 0
  for (const { weekday, nth } of dates.weekdays) {
    const firstBit = (weekday - firstWeekday + 7) % 7
    const bits = range(firstBit, length - 1, 7)
    const chosen = nth === undefined ? bits : [bits.at(nth > 0 ? nth - 1 : nth)]
    for (const bit of chosen) if (bit !== undefined) byWeekday |= 1 << bit
  }
  return dates.eitherDay ? byDate | byWeekday : byDate & byWeekday
}

/** Finds matching days. Which dates match depends only on a month's length and first weekday: 28 bit masks in all. */
export class CronDays {
  private readonly masks: number[] = []
  private readonly monthBits: number
  private readonly years: number[] | undefined

  constructor(dates: CronDates) {
    for (let length = SHORTEST_MONTH; length <= 31; length++)
      for (let weekday = 0; weekday < 7; weekday++) this.masks.push(matchingDates(dates, length, weekday))
    this.monthBits = dates.months.reduce((bits, month) => bits | (1 << (month - 1)), 0)
    this.years = dates.years
  }

  /** The first matching day from this one on, or Infinity. */
  next(day: number, lastYear: number = LAST_YEAR): number {
    const { years } = this
    for (let month = monthNumberOf(day); month < (lastYear + 1) * 12; month++) {
      if (years) month = Math.max(month, (years[countBelow(years, (month / 12) | 0)] ?? lastYear + 1) * 12)
      if ((this.monthBits & (1 << (month % 12))) === 0 || month >= (lastYear + 1) * 12) continue
      const first = firstDayOf(month)
      const length = firstDayOf(month + 1) - first
      const mask = this.masks[(length - SHORTEST_MONTH) * 7 + weekdayOf(first)] ?? 0
      const ahead = day > first ? mask & (-1 << (day - first)) : mask
      if (ahead !== 0) return first + 31 - Math.clz32(ahead & -ahead)
    }
    return Infinity
  }

  get isPossible(): boolean {
    // Every shape of every month occurs in the 28 years from 1970.
    return this.next(0, this.years?.at(-1) ?? 1998) < Infinity
  }

  matchesAs(other: CronDays): boolean {
    return this.masks.every((mask, index) => mask === other.masks[index])
  }
}
