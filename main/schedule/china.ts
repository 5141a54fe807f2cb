// China's public holidays and make-up working days. The State Council sets them a year at a time, so they cannot be
// worked out ahead: the set ends where the library's data does.
import { DAY_MS } from '../../shared/duration'
import type { ExclusionSet } from '../../shared/schedule'
import { lunarLibrary } from './libraries'

/** As a Chinese wall calendar prints it: 初二 or 廿三, and on a month's first day its name, such as 正月. */
export function lunarDateName(day: number): string {
  const date = new Date(day * DAY_MS)
  const lunar = lunarLibrary()
    .Solar.fromYmd(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate())
    .getLunar()
  return lunar.getDay() === 1 ? `${lunar.getMonthInChinese()}月` : lunar.getDayInChinese()
}

/** The last two years that are known, up to next year. A year counts as known once it has its October holiday. */
export function chinaWorkingDays(name: string, thisYear: number): ExclusionSet {
  const { HolidayUtil } = lunarLibrary()
  const isKnown = (year: number): boolean => HolidayUtil.getHolidays(year).some((day) => day.getDay() >= `${year}-10`)
  let lastYear = thisYear + 1
  while (!isKnown(lastYear) && lastYear > 2000) lastYear--
  const days = [lastYear - 1, lastYear].flatMap((year) => HolidayUtil.getHolidays(year))
  const datesOf = (isWork: boolean): string[] =>
    days.filter((day) => day.isWork() === isWork).map((day) => day.getDay())
  return { name, dates: datesOf(false), workdays: datesOf(true), country: 'CN', knownUntil: `${lastYear}-12-31` }
}
