// One field of a cron expression. The dialects disagree about names, numbers and backward ranges, so each list item is
// first brought to a plain numeric range, and cron-parser then expands it.
import { CronExpressionParser } from 'cron-parser'
import { msg, type Text } from '../../../shared/messages/text'
import type { Dialect } from '../../../shared/schedule'
import { shortened } from '../../../shared/words'
import { Cache } from '../cache'
import { LAST_YEAR, MONTH_NAMES, WEEKDAY_NAMES } from '../calendar'
import { range, sortedSet } from '../sorted'
import { refuseExpression } from './refusal'

export interface Field {
  label: Text
  min: number
  max: number
  /** In order from `min`. */
  names?: readonly string[]
}

export const FIELDS = {
  second: { label: msg('second|cron field'), min: 0, max: 59 },
  minute: { label: msg('minute'), min: 0, max: 59 },
  hour: { label: msg('hour'), min: 0, max: 23 },
  date: { label: msg('day-of-month'), min: 1, max: 31 },
  month: { label: msg('month'), min: 1, max: 12, names: MONTH_NAMES },
  weekday: { label: msg('day-of-week'), min: 0, max: 7, names: WEEKDAY_NAMES },
  quartzWeekday: { label: msg('day-of-week'), min: 1, max: 7, names: WEEKDAY_NAMES },
  year: { label: msg('year'), min: 1970, max: LAST_YEAR },
} satisfies Record<string, Field>

/** A day of the month; -1 is the last. */
export interface MonthDay {
  date: number
  nearestWeekday?: boolean
}

/** 0 is Sunday. With `nth`, only that one of the month; -1 is the last. */
export interface WeekdayRule {
  weekday: number
  nth?: number
}

const DIGITS = /^\d+$/

function cited(field: Field, text: string): Text {
  return msg('"{text}" in the {field} field', { text: shortened(text, 40), field: field.label })
}

function itemsOf(text: string, field: Field): string[] {
  const items = text.split(',')
  if (items.includes('')) throw refuseExpression(msg('{item} has an empty item.', { item: cited(field, text) }))
  return items
}

function readValue(text: string, field: Field, dialect: Dialect): number {
  if (DIGITS.test(text)) {
    const value = Number(text)
    if (value >= field.min && value <= field.max) return value
    throw refuseExpression(
      msg('{item} is out of range: it takes {min} to {max}.', {
        item: cited(field, text),
        min: field.min,
        max: field.max,
      }),
    )
  }
  const names = field.names?.map((name) => name.toUpperCase()) ?? []
  const index = names.findIndex((name) => text === name.slice(0, 3) || (dialect === 'quartz' && text === name))
  if (index < 0) {
    const item = cited(field, text)
    const { min, max } = field
    const name = names[1]?.slice(0, 3)
    throw refuseExpression(
      name
        ? msg('{item} is not a number from {min} to {max}, or a name such as {name}.', { item, min, max, name })
        : msg('{item} is not a number from {min} to {max}.', { item, min, max }),
    )
  }
  return field === FIELDS.weekday && dialect === 'spring' && index === 0 ? 7 : field.min + index
}

const expansions = new Cache<string, number[]>()

/** The minute field is wide enough for the values of every field but the year. */
function expand(first: number, last: number, step: number, field: Field): number[] {
  if (first + step > last) return [first]
  if (field === FIELDS.year) return range(first, last, step)
  const item = `${first}-${last}/${step}`
  return expansions.get(item, () => [...CronExpressionParser.parse(`${item} * * * *`).fields.minute.values])
}

function readEnds(from: string, to: string | undefined, field: Field, dialect: Dialect): [number, number] {
  const isWeekday = field === FIELDS.weekday
  // Spring's week starts on Monday, which shows in where a step starts.
  if (from === '*') return [isWeekday && dialect === 'spring' ? 1 : field.min, field.max]
  const first = readValue(from, field, dialect)
  if (to === undefined) return [first, field.max]
  const last = readValue(to, field, dialect)
  if (isWeekday && dialect === 'spring' && first === 7) return [0, last]
  if (isWeekday && to === 'SUN' && first > 0) return [first, 7]
  return [first, last]
}

function readItem(item: string, field: Field, dialect: Dialect): number[] {
  if (item.includes('?'))
    throw refuseExpression(
      msg('{item} is not allowed: ? stands alone in a day field of Spring or Quartz. Use *.', {
        item: cited(field, item),
      }),
    )
  const starred = dialect === 'quartz' && item.startsWith('/') ? `*${item}` : item
  const [, from, to, stepText] = /^(\*(?!-)|\w+)(?:-(\w+))?(?:\/(.*))?$/.exec(starred) ?? []
  if (from === undefined)
    throw refuseExpression(
      msg('{item} is not a value, a range such as 1-5 or a step such as */2.', { item: cited(field, item) }),
    )
  if (to === undefined && stepText === undefined)
    return from === '*' ? range(field.min, field.max) : [readValue(from, field, dialect)]

  const [first, last] = readEnds(from, to, field, dialect)
  const step = DIGITS.test(stepText ?? '1') ? Number(stepText ?? 1) : 0
  if (step === 0)
    throw refuseExpression(
      msg('{item} needs a whole number of 1 or more after the slash.', { item: cited(field, item) }),
    )
  if (dialect === 'quartz' && to === undefined && step > field.max)
    throw refuseExpression(
      msg('{item} has a step over {max}, which Quartz refuses. An interval schedule has no such limit.', {
        item: cited(field, item),
        max: field.max,
      }),
    )
  if (dialect === 'quartz' && stepText !== undefined && /^[A-Z]/.test(from))
    throw refuseExpression(
      msg('{item} has a step after a name, which Quartz would ignore. Use numbers, or drop the step.', {
        item: cited(field, item),
      }),
    )
  if (first <= last) return expand(first, last, step, field)

  if (dialect !== 'quartz' || field === FIELDS.year)
    throw refuseExpression(
      msg('{item} runs backwards. Put the lower value first, or list two ranges.', { item: cited(field, item) }),
    )
  const size = field.max - field.min + 1
  return expand(0, last + size - first, step, field).map((steps) => field.min + ((first - field.min + steps) % size))
}

export function readNumbers(text: string, field: Field, dialect: Dialect): number[] {
  if (DIGITS.test(text)) return [readValue(text, field, dialect)]
  return sortedSet(itemsOf(text, field).flatMap((item) => readItem(item, field, dialect)))
}

export function readMonthDays(text: string, dialect: Dialect): MonthDay[] {
  const field = FIELDS.date
  return itemsOf(text, field).flatMap((item): MonthDay[] => {
    const nearestWeekday = /^\d+W$|^L.*W$/.test(item)
    const day = nearestWeekday ? item.slice(0, -1) : item
    const fromEnd = /^L(?:-(\d+))?$/.exec(day)
    if (!fromEnd && !nearestWeekday) return readItem(item, field, dialect).map((date) => ({ date }))
    if (!fromEnd) return [{ date: readValue(day, field, dialect), nearestWeekday }]
    const offset = Number(fromEnd[1] ?? 0)
    if (offset > 30) throw refuseExpression(msg('{item} goes back more than 30 days.', { item: cited(field, item) }))
    if (dialect === 'spring' && fromEnd[1] !== undefined && (nearestWeekday || offset === 0))
      throw refuseExpression(msg("{item} is Quartz's, and Spring refuses it.", { item: cited(field, item) }))
    return [{ date: -1 - offset, ...(nearestWeekday && { nearestWeekday }) }]
  })
}

export function readWeekdays(text: string, dialect: Dialect): WeekdayRule[] {
  const field = dialect === 'quartz' ? FIELDS.quartzWeekday : FIELDS.weekday
  const weekdayOf = (value: number): number => (value - field.min) % 7
  const items = itemsOf(text, field)
  if (dialect === 'quartz' && items.length > 1 && /[L#]/.test(text))
    throw refuseExpression(
      msg('{item} lists other days beside L or #, which Quartz does not support.', { item: cited(field, text) }),
    )
  return items.flatMap((item): WeekdayRule[] => {
    if (item === 'L' && dialect === 'quartz') return [{ weekday: 6 }]
    if (item === 'L')
      throw refuseExpression(
        msg('{item} needs a day before it, such as FRIL for the last Friday.', { item: cited(field, item) }),
      )
    const [, day, nth] = /^(\w+)(?:L|#(.*))$/.exec(item) ?? []
    if (day === undefined) return readItem(item, field, dialect).map((value) => ({ weekday: weekdayOf(value) }))
    if (nth !== undefined && !/^0*[1-5]$/.test(nth))
      throw refuseExpression(msg('{item} needs a number from 1 to 5 after the #.', { item: cited(field, item) }))
    return [{ weekday: weekdayOf(readValue(day, field, dialect)), nth: nth === undefined ? -1 : Number(nth) }]
  })
}
