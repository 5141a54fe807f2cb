// Phrases that the descriptions of cron expressions and of recurrence rules share.
import { DAY_MS } from '../../shared/duration'
import { calendarDate, list, msg, timeOfDay, type Text } from '../../shared/messages/text'
import { clockText, dayOfDate } from './calendar'
import type { WeekdayRule } from './cron/fields'
import { sortedSet } from './sorted'

type Joiner = 'and' | 'or'

/** 4 January 1970. */
const FIRST_SUNDAY = 3
const LEAP_YEAR = 2000

/** "13 January 2027". */
export function dateWords(localMs: number): Text {
  return calendarDate(localMs, { day: 'numeric', month: 'long', year: 'numeric' })
}

/** "14 March", where these months and dates leave just one date of the year. */
export function onlyDateWords([month, otherMonth]: number[], [date, otherDate]: number[]): Text | undefined {
  if (!month || !date || date < 0 || otherMonth || otherDate || dayOfDate(LEAP_YEAR, month, date) === undefined)
    return undefined
  return calendarDate(Date.UTC(LEAP_YEAR, month - 1, date), { day: 'numeric', month: 'long' })
}

export function clockWords(localMs: number): Text {
  return timeOfDay(clockText(localMs))
}

/** 0 is Sunday, and so is 7. */
export function weekdayName(weekday: number): Text {
  return calendarDate((FIRST_SUNDAY + weekday) * DAY_MS, { weekday: 'long' })
}

/** "1st", "22nd". */
export function ordinal(value: number): Text {
  return msg('{value, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}', { value })
}

/** "1st" as a date, which other languages word differently. */
export function dayOfMonth(value: number): Text {
  return msg('{value, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}|day of the month', { value })
}

/** "second", "20th", and from the end "last", "third to last". */
export function position(value: number): Text {
  if (value < 0) return value === -1 ? msg('last') : msg('{place} to last', { place: position(-value) })
  return [msg('first'), msg('second'), msg('third'), msg('fourth'), msg('fifth')][value - 1] ?? ordinal(value)
}

/** The stretches of consecutive values in a rising list, each as its first and last. */
export function runsOf(values: number[]): [number, number][] {
  const runs: [number, number][] = []
  for (const value of values) {
    const run = runs.at(-1)
    if (run?.[1] === value - 1) run[1] = value
    else runs.push([value, value])
  }
  return runs
}

/** "1, 2 and 5 to 9". */
export function listedRuns(values: number[], name: (value: number) => Text = String, joiner?: Joiner): Text {
  const items = runsOf(values).flatMap(([first, last]) =>
    last - first > 1
      ? msg('{first} to {last}', { first: name(first), last: name(last) })
      : sortedSet([first, last]).map((value) => name(value)),
  )
  return list(items, joiner)
}

/** January is 1. */
export function monthWords(months: number[]): Text {
  return listedRuns(months, (month) =>
    msg(
      '{month, plural, =1 {January} =2 {February} =3 {March} =4 {April} =5 {May} =6 {June} =7 {July} =8 {August} =9 {September} =10 {October} =11 {November} other {December}}',
      { month },
    ),
  )
}

/** "Monday to Wednesday and Sunday". 0 is Sunday, which is named last. */
export function weekdayWords(weekdays: number[], joiner?: Joiner): Text {
  return listedRuns(sortedSet(weekdays.map((day) => day || 7)), weekdayName, joiner)
}

/** "the first Monday", for each of the numbered ones. */
export function numberedWeekdays(rules: WeekdayRule[]): Text[] {
  return distinct(rules).flatMap(({ weekday, nth }) =>
    nth ? msg('the {place} {weekday}', { place: position(nth), weekday: weekdayName(weekday) }) : [],
  )
}

export function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]
}

export function plainWeekdays(rules: WeekdayRule[]): number[] {
  return sortedSet(rules.flatMap(({ weekday, nth }) => (nth ? [] : weekday)))
}

/** "minute 5", "minutes 0 and 45". */
export function unitValues(unit: 'second' | 'minute' | 'hour', numbers: number[]): Text {
  const count = numbers.length
  const values = listedRuns(numbers)
  if (unit === 'second') return msg('{count, plural, one {second} other {seconds}} {values}', { count, values })
  if (unit === 'minute') return msg('{count, plural, one {minute} other {minutes}} {values}', { count, values })
  return msg('{count, plural, one {hour} other {hours}} {values}', { count, values })
}
