// Dates: "march 5", "4/15", "next friday", "the last day".
import { either, type Cursor } from '../cursor'
import { fullYear, TODAY, type Facts, type NamedDate } from '../facts'
import { numberWord, ordinal, UNIT_WORDS, wholeNumber, WORKDAY } from './amounts'
import { HOLIDAYS } from './holidays'
import { DAY_NAMES, month, MONTH_NAMES, MONTH_WORDS, weekday } from './names'

/** After a number, these show that it is a time of day or an amount. */
const TIME_SUFFIX = either(
  '[:.]\\d',
  ` ?(?:[ap]\\.?m|o'? ?clock|noon|midnight|times|${UNIT_WORDS})(?![a-z])`,
  '[ap](?![a-z])',
)
const NOT_A_TIME = `(?!${TIME_SUFFIX})`
const DAY_IN_FIGURES = `\\d\\d?${NOT_A_TIME}`
const YEAR = either(
  `(?:, ?|(?<! )[-/]|in |of )?((?:19|20|21)\\d\\d)${NOT_A_TIME}`, // , 2028
  "(?:'|(?<=\\d[-/][a-z]+)[-/])(\\d\\d)", // '28, or the end of 2-mar-28
)
const MONTH_AND_DAY = `(?:${MONTH_WORDS}) ${either(`\\d\\d?(?!\\d)${NOT_A_TIME}(?! ?-)`, '\\d\\d?(?:st|nd|rd|th)')}`
/** After a day and a month, such a number can only be the year. */
const NO_DAY = '(?:3[2-9]|[4-9]\\d)(?= ?$|,| at)'
/** After a number: the 28 of "5 March 28" may be the day, or the year. */
export const BEFORE_SHORT_YEAR = new RegExp(`^ +(?:of +)?(?:${MONTH_WORDS}) +(?=(?:2[7-9]|3[01])\\b)`)
const SLASHED_DATE = `(\\d\\d?)(?:/| / )(\\d\\d?)(?:/(\\d{4}|\\d\\d))?${NOT_A_TIME}`

export function dayNumber(cursor: Cursor): number | undefined {
  const figures = (): number | undefined => (cursor.peek(DAY_IN_FIGURES) ? Number(cursor.take('\\d+')) : undefined)
  return cursor.read(ordinal, figures)
}

type Year = Pick<NamedDate, 'year' | 'yearsAhead'>

/** ", 2028", "in 2028", "'28", "of next year". */
export function year(cursor: Cursor): Year | undefined {
  const figures = cursor.takeGroups(YEAR)
  if (figures) return { year: fullYear(Number(figures[1] ?? figures[2])) }
  return cursor.choose<Year>({ '(?:of )?this year': { yearsAhead: 0 }, '(?:of )?next year': { yearsAhead: 1 } })
}

function calendarDay(monthIndex: number | undefined, date: number | undefined): NamedDate | undefined {
  return monthIndex === undefined || date === undefined ? undefined : { kind: 'calendar', month: monthIndex + 1, date }
}

function monthThenDay(cursor: Cursor): NamedDate | undefined {
  const index = month(cursor)
  if (index === undefined) return undefined
  cursor.take('the|(?<! )[-/]|,(?= \\d+(?:st|nd|rd|th))')
  const spelled = (): number | undefined => {
    const value = numberWord(cursor)
    return cursor.peek('$|,|at') ? value : undefined
  }
  return calendarDay(index, cursor.read(dayNumber, spelled))
}

function dayThenMonth(cursor: Cursor): NamedDate | undefined {
  const day = cursor.take('mid-?|middle|ides(?= of march)') ? 15 : dayNumber(cursor)
  if (day === undefined) return undefined
  cursor.take('(?:day )?of|(?<! )[./-]')
  // In "chapter 5 march 3" the month belongs to the number after it.
  const isTaken = cursor.peek(MONTH_AND_DAY) && !cursor.peek(`[a-z]+ ${NO_DAY}`)
  const date = calendarDay(isTaken ? undefined : month(cursor), day)
  const shortYear = date && cursor.take(NO_DAY)
  return date && shortYear ? { ...date, year: fullYear(Number(shortYear)) } : date
}

function namedDate(cursor: Cursor): NamedDate | undefined {
  const yearFirst = cursor.takeGroups('(20\\d\\d)(?:,|[-/](?=[a-z]))?')?.[1]
  cursor.take('the|this(?: coming)?|next')
  const date = cursor.read(monthThenDay, dayThenMonth) ?? cursor.choose(HOLIDAYS)
  return date && { ...date, ...(yearFirst ? { year: Number(yearFirst) } : year(cursor)) }
}

function numericDate(cursor: Cursor): NamedDate | undefined {
  const date = (month?: string, day?: string, year?: string, eitherOrder?: boolean): NamedDate => ({
    kind: 'calendar',
    month: Number(month),
    date: Number(day),
    year: year ? fullYear(Number(year)) : undefined,
    eitherOrder,
  })
  const yearFirst = cursor.takeGroups('(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)(?:t(?=\\d))?')
  if (yearFirst) return date(yearFirst[2], yearFirst[3], yearFirst[1])
  const dotted = cursor.takeGroups('(\\d\\d?)\\.(\\d\\d?)\\.(20\\d\\d|\\d\\d)?')
  if (dotted)
    return Number(dotted[2]) > 12 && dotted[3]
      ? date(dotted[1], dotted[2], dotted[3])
      : date(dotted[2], dotted[1], dotted[3])
  const slashed = cursor.takeGroups(SLASHED_DATE) ?? cursor.takeGroups('(\\d\\d?)-(\\d\\d?)-(\\d{4}|\\d\\d)')
  if (slashed) return { ...date(slashed[1], slashed[2], slashed[3], true), ...(!slashed[3] && year(cursor)) }
  // "4.22" and "4-22" could be many things, but not after "on".
  const short = cursor.follows('\\bon') ? cursor.takeGroups(`(\\d\\d?)([.-])(\\d\\d?)${NOT_A_TIME}`) : undefined
  if (!short || cursor.peek(`(?:of )?(?:${MONTH_WORDS})`)) return undefined
  return short[2] === '.' && Number(short[3]) <= 12
    ? date(short[3], short[1])
    : date(short[1], short[3], undefined, true)
}

/** A date of the calendar, with the weekday that may be written before or after it. */
export function calendarDate(cursor: Cursor): NamedDate | undefined {
  const start = cursor.at
  let named = cursor.read(() => {
    cursor.take('this|next')
    return weekday(cursor)
  })
  if (named !== undefined) cursor.take(',')
  const date = cursor.read(numericDate, namedDate)
  if (!date) return undefined
  named ??= cursor.read(() => {
    const opening = cursor.take(',|\\(')
    const day = opening ? weekday(cursor) : undefined
    // In "march 1, tuesday march 2" the weekday belongs to the next date.
    const isClosed = opening === '(' ? cursor.take('\\)') : !cursor.read(numericDate, namedDate)
    return isClosed ? day : undefined
  })
  return { ...date, weekday: named, text: cursor.since(start) }
}

const TOMORROW = '(?:to?|2)mm?o?rr?o?w?|tmw|tomoz|tomo|tomm'
const daysAhead = (days: number): NamedDate => ({ kind: 'relative', daysAhead: days })
const NEAR_DAYS: Record<string, NamedDate> = {
  [`(?:the )?day after (?:${TOMORROW}|next(?! [a-z]+day| week))|overmorrow`]: daysAhead(2),
  [TOMORROW]: daysAhead(1),
  '(?:later )?(?:today|2day|tdy|tod)': TODAY,
  '(?:the day before )?yesterday|(?:last|past|previous) (?:night|week|weekend|month|year)': daysAhead(-1),
}

/** "tomorrow", "next friday", "this weekend". */
function relativeDate(cursor: Cursor): NamedDate | undefined {
  const start = cursor.at
  const near = cursor.choose(NEAR_DAYS)
  // "Tomorrow, thursday, at 3".
  const beside =
    near && cursor.takeGroups(`[,(] ?(${DAY_NAMES.join('|')})\\)?|(${DAY_NAMES.join('|')})(?=,? (?:at|\\d))`)
  if (beside) return { ...near, weekday: DAY_NAMES.indexOf(beside[1] ?? beside[2] ?? ''), text: cursor.since(start) }
  // The British "tomorrow week".
  if (near?.kind === 'relative' && cursor.take('week(?= ?$|,| at)')) return daysAhead(near.daysAhead + 7)
  if (near) return near
  const which = cursor.take(
    '(?:this |the )(?:up)?coming|upcoming|(?:this )?past|this|next|nxt|last|(?:at|on|over) the(?= weekend)',
  )
  if (!which) return undefined
  const day = cursor.take('week-?end|wke?nd') ? 6 : weekday(cursor)
  if (day === undefined) return undefined
  if (/last|past/.test(which)) return daysAhead(-1)
  return { kind: 'weekday', day, text: cursor.since(start), ...(which.endsWith('xt') && { weeksAhead: 1 }) }
}

/** "3 fridays from now", and the British "tuesday week": a week after the coming one. */
export function weeksOn(cursor: Cursor): { day: number; weeks: number } | undefined {
  const count = cursor.read(wholeNumber)
  const day = weekday(cursor)
  const weeks = count === undefined ? cursor.choose({ week: 1, fortnight: 2 }) : cursor.take('from now') && count - 1
  return day === undefined || typeof weeks !== 'number' ? undefined : { day, weeks }
}

/** "the monday after easter", "the second friday before march 5". */
export function weekdayBeside(cursor: Cursor): NamedDate | undefined {
  cursor.take('the')
  const count = cursor.read(ordinal) ?? 1
  const day = weekday(cursor)
  const sign = day !== undefined && count > 0 && count < 53 && cursor.choose({ 'after|following': 1, before: -1 })
  const date = sign && calendarDate(cursor)
  return date ? { ...date, onwards: { place: sign * count, weekday: day } } : undefined
}

/** "on 20 and 27 january". Without "on", the first number is as likely part of the title. */
function daysThenMonth(cursor: Cursor): NamedDate[] | undefined {
  const days = cursor.follows('\\b(?:on|except)') ? cursor.list(dayNumber) : undefined
  const index = days && days.length > 1 ? month(cursor) : undefined
  if (index === undefined) return undefined
  const when = year(cursor)
  return days?.map((day) => ({
    kind: 'calendar',
    month: index + 1,
    date: day,
    ...when,
    text: `${day} ${MONTH_NAMES[index]}`,
  }))
}

/** "march 9-11", "3 to 10 april", "feb 27 - march 2". */
export function dateRange(cursor: Cursor): [NamedDate, NamedDate] | undefined {
  const start = cursor.at
  const end = (): NamedDate | number | undefined => cursor.read<NamedDate | number>(namedDate, dayNumber)
  const first = end()
  const last = first !== undefined && cursor.take('-|to|through|thru') ? end() : undefined
  const named = [first, last].find((date) => typeof date === 'object')
  if (named?.kind !== 'calendar' || first === undefined || last === undefined) return undefined
  const shared = { year: (typeof last === 'number' ? year(cursor) : last)?.year, text: cursor.since(start) }
  const dateOf = (side: NamedDate | number): NamedDate => (typeof side === 'number' ? { ...named, date: side } : side)
  const [from, to] = [dateOf(first), dateOf(last)]
  const runsBackwards =
    from.kind === 'calendar' && to.kind === 'calendar' && from.month === to.month && from.date >= to.date
  if (runsBackwards) return undefined
  return [
    { ...shared, ...from, year: from.year ?? shared.year },
    { ...shared, ...to },
  ]
}

/** "march 5 and april 2", "march 5, 12 and 19". Two dates with only a space between them are not a list. */
export function dateList(cursor: Cursor): NamedDate[] | undefined {
  let last: NamedDate | undefined
  const date = (): NamedDate | undefined => {
    const found = cursor.read(calendarDate, relativeDate)
    last = found ?? last
    return found
  }
  const sameMonth = (): NamedDate | undefined => {
    if (last?.kind !== 'calendar' || last.year || !/[a-z]/.test(last.text ?? '')) return undefined
    const day = dayNumber(cursor)
    return day !== undefined && cursor.peek('$|,|and|&|at|\\d+')
      ? { ...last, date: day, weekday: undefined, text: `${MONTH_NAMES[last.month - 1]} ${day}` }
      : undefined
  }
  return (
    cursor.read(daysThenMonth) ??
    cursor.list(date, (_, separator) => {
      const goesOn = separator === ',' ? cursor.peek('[\\w\\s]{1,15}(?:,| and| &) \\w+') : separator
      if (!goesOn) return undefined
      return cursor.read(date, sameMonth)
    })
  )
}

/** "first", "3rd", "last", "second to last": counted from the end when negative. */
function position(cursor: Cursor): number | undefined {
  cursor.take('the')
  // A "maths final monday" is an exam.
  const fromEnd = cursor.choose({
    'last|(?<=\\b(?:the|every|each|on) )final|final(?= [a-z ]+ of )': -1,
    'penultimate|next to last': -2,
  })
  if (fromEnd) return fromEnd
  const place = ordinal(cursor)
  return place !== undefined && cursor.take('-?(?:to(?:-| ))?last') ? -place : place
}

type DaysOfMonth = Pick<Facts, 'monthDays' | 'nthWeekdays' | 'nthWorkdays'>

/** "the 1st and 15th", "last day", "first and third monday", "last working day", "end". */
export function daysOfMonth(cursor: Cursor, weekdaysLeft: number = 7): DaysOfMonth | undefined {
  const edge = cursor.choose({
    '(?:the )?end(?= of)': -1,
    '(?:the )?(?:start|beginning)(?= of)': 1,
    '(?:the )?middle(?= of)': 15,
  })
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
  const more =
    cursor.read(() =>
      weekdaysLeft > 1 && cursor.take(',? ?and|,|&') ? daysOfMonth(cursor, weekdaysLeft - 1)?.nthWeekdays : undefined,
    ) ?? []
  return { nthWeekdays: [...places.map((place) => ({ place, weekday: day })), ...more] }
}
