// A named set of dates, compiled for looking up.
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet } from '../../shared/schedule'
import { dayOfDate, firstDayOf, monthNumberOf } from './calendar'
import { readDateTime } from './date-time'
import { Stretches } from './sorted'

/** Yearly dates are kept as days of a leap year. */
const LEAP_YEAR = 2000

/** Dates, yearly dates and ranges of either. */
class Days {
  private readonly dated: Stretches
  private readonly yearly: Stretches

  constructor(texts: string[], name: string, field: string) {
    const dated: [number, number][] = []
    const yearly: [number, number][] = []
    const refuse = (why: Text): InvalidInput => new InvalidInput(why, field)
    for (const text of texts) {
      const [start = [], end = start] = text.split('..').map((date) => date.split('-').map(Number))
      const isYearly = start.length === 2
      if (end.length !== start.length)
        throw refuse(msg('"{text}" in {name} needs a year at both ends or at neither.', { text, name }))
      const first = dayOfNumbers(start)
      const last = dayOfNumbers(end)
      if (first === undefined || last === undefined)
        throw refuse(msg('"{text}" in {name} names a date that does not exist.', { text, name }))
      if (first <= last) (isYearly ? yearly : dated).push([first, last + 1])
      else if (isYearly) yearly.push([first, firstDayOf((LEAP_YEAR + 1) * 12)], [firstDayOf(LEAP_YEAR * 12), last + 1])
      else throw refuse(msg('"{text}" in {name} ends before it starts.', { text, name }))
    }
    this.dated = new Stretches(dated)
    this.yearly = new Stretches(yearly)
  }

  /** The day itself if it is not among these, or else a later day before which all are. */
  skip(day: number): number {
    const month = monthNumberOf(day)
    const inLeapYear = firstDayOf(LEAP_YEAR * 12 + (month % 12)) + day - firstDayOf(month)
    return Math.max(this.dated.skip(day), this.yearly.skip(inLeapYear) === inLeapYear ? day : day + 1)
  }
}

/** A date with no year counts as one of a leap year. */
function dayOfNumbers(numbers: number[]): number | undefined {
  const [day = 0, month = 0, year = LEAP_YEAR] = numbers.toReversed()
  return dayOfDate(year, month, day)
}

export interface DateSet {
  name: string
  /** Whether the set names the day as worked. That wins over the set's own days off. */
  isWorkday(day: number): boolean
  /** The day itself if the set leaves it free, or else a later day before which none is. */
  skipExcluded(day: number): number
}

const compiled = new WeakMap<ExclusionSet, DateSet>()

function compile({ name, dates, workdays = [], knownUntil }: ExclusionSet, field?: string): DateSet {
  const fieldOf = (key: keyof ExclusionSet): string => field ?? `sets.${key}`
  const off = new Days(dates, name, fieldOf('dates'))
  const worked = new Days(workdays, name, fieldOf('workdays'))
  // A last day that does not exist is refused too.
  if (knownUntil) readDateTime(knownUntil, fieldOf('knownUntil'))
  const isWorkday = (day: number): boolean => worked.skip(day) > day
  if (workdays.length === 0) return { name, isWorkday, skipExcluded: (day) => off.skip(day) }
  return {
    name,
    isWorkday,
    skipExcluded: (day) => (isWorkday(day) ? day : Math.min(day + 1, off.skip(day))),
  }
}

/** Refuses dates that do not exist and ranges that run backwards, at `field` or else at the set's own key. */
export function dateSet(set: ExclusionSet, field?: string): DateSet {
  const known = compiled.get(set) ?? compile(set, field)
  compiled.set(set, known)
  return known
}
