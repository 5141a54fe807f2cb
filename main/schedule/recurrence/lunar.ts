// The dates of a rule in the Chinese calendar (RFC 7529's RSCALE=CHINESE). The months come from lunar-typescript,
// because Intl's Chinese calendar is a day off in some years, such as 2027 and 2030.
import { Cache } from '../cache'
import { dayOf, LAST_YEAR, monthNumberOf, SILENT_DAYS } from '../calendar'
import { lunarLibrary } from '../libraries'
import { LEAP, type Rule } from './rule'

interface LunarMonth {
  year: number
  /** From 1. A leap month is the month before it plus `LEAP`. */
  number: number
  firstDay: number
  length: number
}

const JULIAN_DAY_OF_1970 = 2_440_588
const MEAN_MONTH_DAYS = 29.530588

const years = new Cache<number, LunarMonth[]>(200)

function monthsOf(year: number): LunarMonth[] {
  return years.get(year, () =>
    lunarLibrary()
      .LunarYear.fromYear(year)
      .getMonthsInYear()
      .map((month) => ({
        year,
        number: Math.abs(month.getMonth()) + (month.isLeap() ? LEAP : 0),
        firstDay: month.getFirstJulianDay() - JULIAN_DAY_OF_1970,
        length: month.getDayCount(),
      })),
  )
}

function monthOf(day: number): LunarMonth {
  const year = Math.floor(monthNumberOf(day) / 12)
  // The last months of a lunar year reach into the next January and February.
  const months = [...monthsOf(year - 1), ...monthsOf(year)]
  return months.reduce((found, month) => (month.firstDay <= day ? month : found))
}

/** The day, in China, of a solar term such as 清明. */
export function solarTermDay(name: string, year: number): number {
  // A year's table begins in the December before, so its own winter solstice is under the name in Latin letters.
  const term = lunarLibrary().Solar.fromYmd(year, 6, 1).getLunar().getJieQiTable()[name === '冬至' ? 'DONG_ZHI' : name]
  return term ? dayOf(Date.UTC(term.getYear(), term.getMonth() - 1, term.getDay())) : NaN
}

/** The rule with the month and date that it leaves to its start spelled out. */
export function withLunarDefaults(rule: Rule, startDay: number): Rule {
  if (rule.BYMONTHDAY) return rule
  const { number, firstDay } = monthOf(startDay)
  const BYMONTH = rule.BYMONTH ?? (rule.FREQ === 'YEARLY' ? [number] : undefined)
  return { ...rule, BYMONTH, BYMONTHDAY: [startDay - firstDay + 1] }
}

/** A year without the leap month takes the month before it with SKIP=BACKWARD, and the one after with FORWARD. */
function chosenMonths({ BYMONTH, SKIP }: Rule, year: number): LunarMonth[] {
  const months = monthsOf(year)
  return (BYMONTH ?? months.map(({ number }) => number)).flatMap((wanted) => {
    const found = months.find(({ number }) => number === wanted)
    if (found || !SKIP) return found ?? []
    const standIn = wanted + (SKIP === 'FORWARD' ? LEAP : -LEAP)
    return months.find(({ number }) => number === standIn) ?? monthsOf(year + 1).slice(0, 1)
  })
}

/** Likewise a missing 30th is the 29th with SKIP=BACKWARD, and the 1st of the next month with FORWARD. */
function chosenDays({ BYMONTHDAY = [], SKIP }: Rule, { firstDay, length }: LunarMonth): number[] {
  return BYMONTHDAY.flatMap((place) => {
    const index = place > 0 ? place - 1 : length + place
    if (index >= 0 && index < length) return firstDay + index
    return SKIP && place > 0 ? firstDay + length - Number(SKIP === 'BACKWARD') : []
  })
}

/** Finds the rule's first day from a given one on, or Infinity. */
export function lunarDays(stated: Rule, startDay: number): (from: number) => number {
  const rule = withLunarDefaults(stated, startDay)
  const origin = monthOf(startDay)
  const periodsSinceStart = (year: number, { firstDay }: LunarMonth): number =>
    rule.FREQ === 'YEARLY' ? year - origin.year : Math.round((firstDay - origin.firstDay) / MEAN_MONTH_DAYS)
  const isInStep = (year: number, month: LunarMonth): boolean => periodsSinceStart(year, month) % rule.INTERVAL === 0
  const daysByYear = new Cache<number, number[]>(200)
  const daysIn = (year: number): number[] =>
    daysByYear.get(year, () =>
      chosenMonths(rule, year).flatMap((month) => (isInStep(year, month) ? chosenDays(rule, month) : [])),
    )
  return (from) => {
    const earliest = Math.max(from, startDay)
    // A date that was skipped forward may belong to the year before.
    const firstYear = Math.floor(monthNumberOf(earliest) / 12) - 2
    const endYear = Math.min(LAST_YEAR, firstYear + SILENT_DAYS / 366)
    for (let year = Math.max(origin.year, firstYear); year < endYear; year++) {
      const found = Math.min(...daysIn(year).filter((day) => day >= earliest))
      if (found < Infinity) return found
    }
    return Infinity
  }
}
