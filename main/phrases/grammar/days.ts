import * as calendar from '../../schedule/calendar'
import type { DateWords, Facts } from '../facts'
import { ordinal, UNIT_WORDS, WORKDAY } from './amounts'
import type { Cursor } from './cursor'

export const DAY_NAMES = calendar.WEEKDAY_NAMES.map((name) => name.toLowerCase())
export const MONTH_NAMES = calendar.MONTH_NAMES.map((name) => name.toLowerCase())
export const WORKING_DAYS = [1, 2, 3, 4, 5]
export const WEEKEND = [6, 0]

export const DAY_WORDS = `(?:${DAY_NAMES.join('|')})s?|sun|mon|tues?|weds?|thu(?:rs?)?|fri|sat`
export const MONTH_WORDS = `${MONTH_NAMES.join('|')}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec`

function indexOfName(names: string[], word: string | undefined): number | undefined {
  return word === undefined ? undefined : names.findIndex((name) => name.startsWith(word.slice(0, 3)))
}

function weekday(cursor: Cursor): number | undefined {
  const word = cursor.take(DAY_WORDS)
  if (word && !word.includes('day')) cursor.take('(?<! )\\.')
  return indexOfName(DAY_NAMES, word)
}

/** From 0. */
function month(cursor: Cursor): number | undefined {
  return indexOfName(MONTH_NAMES, cursor.take(`(?:${MONTH_WORDS})(?:\\.(?= ?\\d))?`))
}

/** One name, or a range of them that may wrap around: "fri-mon", "november to march". */
function nameRange(cursor: Cursor, name: (cursor: Cursor) => number | undefined, size: number): number[] | undefined {
  const from = name(cursor)
  if (from === undefined) return undefined
  const to = cursor.read(() => (cursor.take('-|to|through|thru') ? name(cursor) : undefined)) ?? from
  return Array.from({ length: ((to - from + size) % size) + 1 }, (_, step) => (from + step) % size)
}

const DAY_SETS = {
  [WORKDAY]: WORKING_DAYS,
  '(?:the )?week-?ends?(?: days?)?': WEEKEND,
  'mwf|m/w/f': [1, 3, 5],
  'm-f': WORKING_DAYS,
}

/** "mon, wed and fri", "mon-fri", "weekends". */
export function weekdays(cursor: Cursor): number[] | undefined {
  const days = (): number[] | undefined => cursor.choose(DAY_SETS) ?? nameRange(cursor, weekday, 7)
  const found = cursor.list(days, () => {
    cursor.take('every|each|on')
    return days()
  })
  return found && [...new Set(found.flat())]
}

/** "june, july and august", "apr-oct", from 1. */
export function months(cursor: Cursor): number[] | undefined {
  const found = cursor.list(() => nameRange(cursor, month, 12))
  return found && [...new Set(found.flat())].map((index) => index + 1)
}

const NOT_A_TIME = `(?![:.]\\d| ?(?:[ap]\\.?m|o'?clock|times|${UNIT_WORDS})(?![a-z])|[ap](?![a-z]))`
const YEAR = `(?:,? |-|,)(?:19|20|21)\\d\\d${NOT_A_TIME}`

function dayNumber(cursor: Cursor): number | undefined {
  const figures = (): number | undefined =>
    cursor.peek(`\\d\\d?${NOT_A_TIME}`) ? Number(cursor.take('\\d+')) : undefined
  return cursor.read(ordinal, figures)
}

function year(cursor: Cursor): string {
  const match = new RegExp(`^${YEAR}(?!\\d)`).exec(cursor.line.slice(cursor.at, cursor.at + 20))
  if (match) cursor.at += match[0].length
  return match?.[0].slice(-4) ?? cursor.take('(?:of )?(?:this|next) year')?.slice(-9) ?? ''
}

function monthThenDay(cursor: Cursor): [number, number] | undefined {
  const index = month(cursor)
  if (index === undefined) return undefined
  cursor.take('the|(?<! )-')
  const day = dayNumber(cursor)
  return day === undefined ? undefined : [index, day]
}

function dayThenMonth(cursor: Cursor): [number, number] | undefined {
  const day = dayNumber(cursor)
  if (day === undefined) return undefined
  cursor.take('of|(?<! )[.-]')
  // In "chapter 5 march 3" the month belongs to the number after it.
  const isTaken = cursor.peek(`(?:${MONTH_WORDS}) (?:\\d\\d?(?!\\d)${NOT_A_TIME}(?! ?-)|\\d\\d?(?:st|nd|rd|th))`)
  const index = isTaken ? undefined : month(cursor)
  return index === undefined ? undefined : [index, day]
}

const HOLIDAYS: Record<string, [number, number]> = {
  '(?:christmas|xmas) eve': [11, 24],
  '(?:christmas|xmas)(?: day)?': [11, 25],
  'boxing day': [11, 26],
  "new year'?s eve": [11, 31],
  "new year(?:'?s)?(?: day)?": [0, 1],
  "valentine'?s(?: day)?": [1, 14],
  halloween: [9, 31],
}

function namedDate(cursor: Cursor): DateWords | undefined {
  const afterPreposition = cursor.follows('\\b(?:on|every|each|until|till|starting)')
  cursor.take('the|this|next')
  const found = cursor.read(monthThenDay, dayThenMonth) ?? (afterPreposition ? cursor.choose(HOLIDAYS) : undefined)
  if (!found) return undefined
  const words = `${MONTH_NAMES[found[0]]} ${found[1]}`
  const when = year(cursor)
  if (when.endsWith('year')) return { kind: 'calendar', words, yearsAhead: when.startsWith('next') ? 1 : 0 }
  return { kind: 'calendar', words: `${words} ${when}`.trim() }
}

function numericDate(cursor: Cursor): DateWords | undefined {
  const yearFirst = cursor.take('\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?(?:t(?=\\d))?')
  if (yearFirst) return { kind: 'calendar', words: yearFirst.replace('t', '').replace(/[/.]/g, '-') }
  const dotted = cursor.take('\\d\\d?\\.\\d\\d?\\.(?:20\\d\\d|\\d\\d)?')
  if (dotted) return { kind: 'day-first', words: dotted.replace(/\.$/, '').replaceAll('.', '/') }
  const slashed = cursor.take(`\\d\\d?/\\d\\d?(?:/\\d{4}|/\\d\\d)?${NOT_A_TIME}|\\d\\d?-\\d\\d?-\\d{4}`)
  return slashed ? { kind: 'either-order', words: slashed.replaceAll('-', '/') } : undefined
}

/** A date of the calendar, with the weekday that may be written beside it. */
export function calendarDate(cursor: Cursor): DateWords | undefined {
  const start = cursor.at
  const named = cursor.read(() => {
    cursor.take('this|next')
    return weekday(cursor)
  })
  if (named !== undefined) cursor.take(',')
  const date = cursor.read(numericDate, namedDate)
  return date && { ...date, weekday: named, text: cursor.since(start) }
}

const TOMORROW = 'tomm?orr?ow|tmrw?|tmw|tomoz|2morrow'
const NEAR_DAYS: Record<string, DateWords> = {
  [`(?:the )?day after (?:${TOMORROW})|overmorrow`]: { kind: 'relative', words: 'overmorrow' },
  [TOMORROW]: { kind: 'relative', words: 'tomorrow' },
  '(?:later )?today': { kind: 'relative', words: 'today' },
  '(?:the day before )?yesterday|last (?:night|week|weekend|month|year)': { kind: 'relative', words: 'yesterday' },
}

/** "tomorrow", "next friday", "this weekend". */
function relativeDate(cursor: Cursor): DateWords | undefined {
  const near = cursor.choose(NEAR_DAYS)
  if (near) return near
  const which = cursor.take('(?:this )?coming|this|next|last|(?:at|on|over) the(?= weekend)')
  if (!which) return undefined
  const day = cursor.take('weekend') ? 6 : weekday(cursor)
  if (day === undefined) return undefined
  if (which === 'last') return { kind: 'relative', words: 'yesterday' }
  if (which === 'next') return { kind: 'relative', words: `next ${DAY_NAMES[day]}` }
  return { kind: 'relative', words: DAY_NAMES[day] ?? '' }
}

/** "march 5 and april 2", "march 5, 12 and 19". Two dates with only a space between them are not a list. */
export function dateList(cursor: Cursor): DateWords[] | undefined {
  let last: DateWords | undefined
  const date = (): DateWords | undefined => {
    const found = cursor.read(calendarDate, relativeDate)
    last = found ?? last
    return found
  }
  const sameMonth = (): DateWords | undefined => {
    const name = /^([a-z]+) \d+$/.exec(last?.words ?? '')?.[1]
    const day = name ? dayNumber(cursor) : undefined
    const endsThere = cursor.peek('$|,|and|&|at|\\d+')
    return day !== undefined && endsThere ? { kind: 'calendar', words: `${name} ${day}` } : undefined
  }
  return cursor.list(date, (_, separator) => {
    const goesOn = separator === ',' ? cursor.peek('[\\w\\s]{1,15}(?:,| and| &) \\w+') : separator
    if (!goesOn) return undefined
    return cursor.read(date, sameMonth)
  })
}

/** "first", "3rd", "last", "second to last": counted from the end when negative. */
function position(cursor: Cursor): number | undefined {
  cursor.take('the')
  const fromEnd = cursor.choose({ 'last|final': -1, 'penultimate|next to last': -2 })
  if (fromEnd) return fromEnd
  const place = ordinal(cursor)
  return place !== undefined && cursor.take('-?(?:to(?:-| ))?last') ? -place : place
}

type DaysOfMonth = Pick<Facts, 'monthDays' | 'nthWeekdays' | 'nthWorkdays'>

/** "the 1st and 15th", "last day", "first and third monday", "last working day", "end". */
export function daysOfMonth(cursor: Cursor): DaysOfMonth | undefined {
  const edge = cursor.choose({ '(?:the )?end(?= of)': -1, '(?:the )?(?:start|beginning)(?= of)': 1 })
  if (edge) return { monthDays: [edge] }
  const numbered = cursor.take('days?(?= \\d)') && cursor.list(dayNumber)
  if (numbered) return { monthDays: numbered }
  const places = cursor.list(position)
  if (!places) return undefined
  if (cursor.take(WORKDAY)) return { nthWorkdays: places }
  const day = cursor.read(weekday)
  if (day === undefined) {
    cursor.take('days?')
    return { monthDays: places }
  }
  const more = cursor.read(() => (cursor.take(',? ?and|,|&') ? daysOfMonth(cursor)?.nthWeekdays : undefined)) ?? []
  return { nthWeekdays: [...places.map((place) => ({ place, weekday: day })), ...more] }
}
