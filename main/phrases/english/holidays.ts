// Holidays that a line can name as a date. Those whose date depends on the country are left out, except where only one
// country spells them so.
import { dayOf, weekdayOf } from '../../schedule/calendar'
import type { NamedDate } from '../facts'

const fixed = (month: number, date: number): NamedDate => ({ kind: 'calendar', month, date })

/** The first of a weekday from a date on. */
function weekdayFrom(weekday: number, month: number, date: number): NamedDate {
  return {
    kind: 'movable',
    dayIn(year) {
      const day = dayOf(Date.UTC(year, month - 1, date))
      return day + ((weekday - weekdayOf(day) + 7) % 7)
    },
  }
}

/** Western Easter: the Sunday after the first full moon of spring, by the Gregorian tables. */
function fromEaster(days: number): NamedDate {
  return {
    kind: 'movable',
    dayIn(year) {
      const [cycle, century] = [year % 19, Math.floor(year / 100)]
      const correction = century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25)
      const age = (19 * cycle + 15 + correction) % 30
      const fullMoon = dayOf(Date.UTC(year, 2, 21)) + age - Number(age === 29 || (age === 28 && cycle > 10))
      return fullMoon + 7 - weekdayOf(fullMoon) + days
    },
  }
}

export const HOLIDAYS: Record<string, NamedDate> = {
  '(?:christmas|xmas) eve': fixed(12, 24),
  '(?:christmas|xmas)(?: day)?': fixed(12, 25),
  'boxing day': fixed(12, 26),
  "new year'?s eve|nye": fixed(12, 31),
  "new year(?:'?s)?(?: day)?": fixed(1, 1),
  "valentine'?s(?: day)?|valentine day": fixed(2, 14),
  "(?:st\\.?|saint) (?:patrick|paddy)'?s(?: day)?": fixed(3, 17),
  "april fool'?s'?(?: day)?": fixed(4, 1),
  halloween: fixed(10, 31),
  'good friday': fromEaster(-2),
  'easter monday': fromEaster(1),
  'easter(?: sunday| day)?': fromEaster(0),
  '(?:mlk|martin luther king)(?: jr\\.?)? day': weekdayFrom(1, 1, 15),
  "president'?s'? day": weekdayFrom(1, 2, 15),
  'columbus day': weekdayFrom(1, 10, 8),
  "veteran'?s'? day": fixed(11, 11),
  'memorial day': weekdayFrom(1, 5, 25),
  'labor day': weekdayFrom(1, 9, 1),
  'thanksgiving(?: day)?': weekdayFrom(4, 11, 22),
  'black friday': weekdayFrom(5, 11, 23),
}

/** Whether the date is a holiday of no particular year. */
export function isEveryYear(date: NamedDate): boolean {
  const isSame = (other: NamedDate): boolean =>
    date.kind === 'calendar' && other.kind === 'calendar' && date.month === other.month && date.date === other.date
  return (
    (date.year ?? date.yearsAhead) === undefined && (date.kind === 'movable' || Object.values(HOLIDAYS).some(isSame))
  )
}
