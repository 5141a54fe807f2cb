// The clauses that name one moment, or a part of one.
import { MINUTE_MS } from '../../../shared/duration'
import { either, type Cursor } from '../cursor'
import {
  firm,
  has,
  namesDay,
  type Certainty,
  type ClauseRule,
  type ClockTime,
  type Facts,
  type Reading,
} from '../facts'
import { added, isElapsed, NO_SPAN, span } from '../span'
import { duration, wholeNumber } from './amounts'
import { BETWEEN, clockTimes, dayPart, END_OF_DAY, hourWindow } from './clock'
import { dateRange, daysOfMonth } from './dates'
import { DAY_WORDS, months } from './names'
import { BY, day, HALVES, isMoving } from './day-clause'
import { SHIFT_CLAUSES, VAGUE_CLAUSES } from './vague-clauses'
import { zone } from './zones'

const NO_NOUN = 'this|thanks|pls|tues|weds|thurs|[a-z]+(?:days|ends|ings|nights|noons)'
const PLURAL_NOUN = `(?!${NO_NOUN})[a-z]{2,}[^su ]s`

const FIGURES = '\\d\\d?(?::\\d\\d){0,2}'
const ROUGHLY = 'approx(?:imately|\\.)?'
const AT = either(`at(?: about| around| ${ROUGHLY}| exactly)?`, '@|~|around', ROUGHLY, BY, 'not? later than')
/** These introduce a time only where it ends a phrase: "saturday for 9am", "sunday about 4". */
const PHRASE_END = '(?: ?$|,| and \\d| remind)'
const LOOSELY_AT = either(`for(?= ${FIGURES} ?[ap]m${PHRASE_END})`, `about(?= ${FIGURES}(?: ?[ap]m)?${PHRASE_END})`)

const delay: ClauseRule = (cursor) => {
  const word = cursor.take('(?:in|after|within)(?: about| around| exactly| another)?|\\+')
  if (!word) return undefined
  const length = duration(cursor)
  // "Within 14 days of jan 20".
  const base =
    length && word === 'within' ? cursor.read(() => (cursor.take('of') ? day(cursor, {}) : undefined)) : undefined
  if (base) return firm({ ...base.facts, offset: length })
  if (length) {
    cursor.take("'s? time|time(?= ?$)|from (?:right )?now|or so")
    return firm({ delay: length })
  }
  // "Check the oven in 20".
  const minutes = cursor.follows('\\bin') ? wholeNumber(cursor) : undefined
  if (!minutes || minutes > 90 || minutes % 5 !== 0 || !cursor.peek('$|,|(?<=me in \\d+ )to')) return undefined
  return { facts: { delay: span({ ms: minutes * MINUTE_MS }) }, certainty: 'plain' }
}

/** "2 days before" a day, "10 min after" a time, "a week" on friday. The day or the time is a clause of its own. */
const offset: ClauseRule = (cursor) => {
  const length = cursor.take('(?:on )?(?:the )?day(?= (?:before|after))') ? span({ days: 1 }) : duration(cursor)
  if (!length) return undefined
  const isWeeks = length.days === 7 || cursor.follows('fortnight')
  const sign = cursor.choose({ 'before|b4|prior to|(?:ahead|in advance) of': -1, 'after|from': 1 }) ?? Number(isWeeks)
  const end = cursor.at
  const base = cursor.read<unknown>(
    () => day(cursor, {}),
    () => daysOfMonth(cursor) && cursor.take('of (?:every|each)'),
    () => (isElapsed(length) ? time(cursor, {}) : undefined),
  )
  cursor.at = end
  return sign && base ? firm({ offset: added(NO_SPAN, length, sign) }) : undefined
}

/** "10 min from now", or the bare "5 min" of a kitchen timer. */
const measured: ClauseRule = (cursor) => {
  const length = duration(cursor)
  if (!length) return undefined
  if (cursor.take('from (?:right )?now|hence|out(?= ?$)')) return firm({ delay: length })
  if (cursor.take('later')) return { facts: { delay: length }, certainty: 'plain' }
  if (cursor.take('ago')) return firm({ delay: added(NO_SPAN, length, -1) })
  return isElapsed(length) || cursor.peek('$') ? { facts: { delay: length }, certainty: 'weak' } : undefined
}

const days: ClauseRule = (cursor) => {
  cursor.take('from')
  const range = dateRange(cursor)
  return range && !isMoving(cursor) ? firm({ start: { dates: [range[0]] }, until: { dates: [range[1]] } }) : undefined
}

const month: ClauseRule = (cursor, before) => {
  const word =
    cursor.take('in|during|throughout|from|next') ??
    (before.repeats || cursor.peek('[a-z]+ ?- ?[a-z]+') ? 'from' : undefined)
  const named = word && months(cursor)
  if (!named || cursor.peek('\\d\\d?(?:st|nd|rd|th)?(?![:.]\\d| ?[ap]m)') || (word === 'from' && named.length < 2))
    return undefined
  return { facts: { months: named }, certainty: 'plain' }
}

const window: ClauseRule = (cursor, before) => {
  const isIntroduced = cursor.peek(`from|${BETWEEN}|during|in|at`)
  const hours = hourWindow(cursor)
  if (!hours || isMoving(cursor)) return undefined
  if (hours.some((end) => end.form !== 'bare'))
    return { facts: { window: hours }, certainty: isIntroduced ? 'firm' : 'plain' }
  if (hours.some((end) => end.hour > 24)) return undefined
  // "Tomorrow at 9 to 5 people" and "pages 9-17" are no hours.
  if (namesDay(before)) return { facts: { window: hours }, certainty: before.repeats ? 'plain' : 'weak' }
  return isIntroduced || cursor.peek('every|each|hourly|(?:on )?weekdays')
    ? { facts: { window: hours }, certainty: 'weak' }
    : undefined
}

/** How surely a number with no am, pm or colon is an hour. */
function bareHourCertainty(
  cursor: Cursor,
  times: ClockTime[],
  before: Facts,
  preposition?: string,
): Certainty | undefined {
  if (/^(?:by|around|approx|~)/.test(preposition ?? '')) return 'weak'
  // A count has no zero before it.
  if (/^0\d{3}$/.test(times[0]?.text ?? '') && isBesideDay(cursor, before)) return 'plain'
  if (preposition && namesDay(before)) return 'firm'
  // "Look at 3 flats" counts things.
  if (preposition) return cursor.peek(PLURAL_NOUN) && !cursor.follows('^ ?\\S+ \\S+') ? undefined : 'plain'
  // "Watch Dune 2 tonight" is not at two in the morning, and "table for 8 tonight" is not at eight.
  const isLikely = times.every(({ hour }) => hour > 4 && hour <= 12) || cursor.peek('\\w+ afternoon')
  const precedesPart = cursor.peek('(?:this|tomorrow) (?:morning|afternoon|evening|night)|tonight')
  if (isLikely && precedesPart && !cursor.follows('\\b(?:for|to|of|with) \\w+')) return 'weak'
  // "Tomorrow 9" ends in a time, and "tomorrow 2 tickets" does not.
  const isLast = cursor.line.trimEnd().length === cursor.at
  return namesDay(before) && isLast && !before.times ? 'plain' : undefined
}

function isBesideDay(cursor: Cursor, before: Facts): boolean {
  return namesDay(before) || cursor.peek(`on|today|tomorrow|daily|every|${DAY_WORDS}`) !== undefined
}

export function time(cursor: Cursor, before: Facts): Reading | undefined {
  const preposition = cursor.take(AT) ?? (namesDay(before) && !before.times ? cursor.take(LOOSELY_AT) : undefined)
  const times = clockTimes(cursor) ?? []
  const [first, second] = times
  // "Room 5, 3pm" is one time.
  if (!first || (second && first.form === 'bare' && !preposition && !namesDay(before))) return undefined
  const facts = { times }
  // "14h30" is a time of day. "2h30" and "14h" are lengths, unless the latter has a day beside it.
  const hasLetterH = /\dh/.test(first.text) && first.hour >= 6
  if (times.some(({ form }) => form !== 'bare') || (hasLetterH && first.minute > 0))
    return { facts, certainty: preposition ? 'firm' : 'plain' }
  if (hasLetterH && isBesideDay(cursor, before)) return { facts, certainty: preposition ? 'firm' : 'weak' }
  const certainty = bareHourCertainty(cursor, times, before, preposition)
  return certainty && { facts, certainty }
}

export function partOfDay(cursor: Cursor, before: Facts): Reading | undefined {
  if (cursor.take('first thing(?: in the morning)?'))
    return {
      facts: { parts: ['morning'] },
      certainty: namesDay(before) || cursor.follows('morning') ? 'plain' : 'weak',
    }
  if (cursor.take('(?:at )?(?:this|(?:the )?same) time')) return { facts: { sameTime: true }, certainty: 'weak' }
  const half = namesDay(before) && !before.times ? cursor.choose(HALVES) : undefined
  if (half) return { facts: { parts: [half] }, certainty: 'plain' }
  const isIntroduced = cursor.take('(?:(?:early|late) )?in the|at(?= night)|in(?= (?:morning|afternoon|evening))')
  const isPlural = cursor.peek('[a-z]+s')
  // "Book 2 nights" counts them.
  if (isPlural && !isIntroduced && !before.times && !namesDay(before) && cursor.follows(' \\d+')) return undefined
  const isQualified = cursor.peek('early|late|mid')
  const isList = cursor.peek('mornings? (?:and|&) (?:night|evening)s?')
  // "At 6 tomorrow morning" names a part of the day, and "tomorrow at 6 morning run" does not.
  const followsTime = before.times && !cursor.follows('day|days|row|weekends?|mon|tues?|wed|thu|thurs|fri|sat|sun')
  const isBare = !isIntroduced && (!namesDay(before) || followsTime)
  if (isBare && !isPlural && !isList && !isQualified) return undefined
  const parts = cursor.list(dayPart)
  if (!parts) return undefined
  return { facts: { parts, ...(isPlural && { repeats: true }) }, certainty: isBare ? 'weak' : 'plain' }
}

/** "on the morning of the 15th", "the night before march 3". */
const partOf: ClauseRule = (cursor) => {
  const hasThe = cursor.take('(?:(?:on|in) )?the')
  const part = dayPart(cursor)
  const days = part && cursor.choose({ of: 0, ...(hasThe && { before: -1, after: 1 }) })
  // "The eve of" is the day before.
  const named = days === undefined || cursor.follows('eve of') ? undefined : day(cursor, {})
  return part && named && firm({ ...named.facts, parts: [part], ...(days && { offset: span({ days }) }) })
}

/** "by the end of tomorrow". */
const endOfDay: ClauseRule = (cursor) => {
  const named =
    cursor.take('(?:(?:by|at) )?(?:the )?end of(?: the(?= [a-z]+day))?') && cursor.peek(`today|tomorrow|${DAY_WORDS}`)
      ? day(cursor, {})
      : undefined
  return named && firm({ ...named.facts, times: [END_OF_DAY] })
}

/** "Before the 28th" is the day before. With a time, "before friday 5pm" is a deadline, and is not read. */
const dayBefore: ClauseRule = (cursor, _, earlier) => {
  if (Object.keys(earlier).length > 0 || !cursor.take('before(?! (?:the )?(?:end|start|beginning))')) return undefined
  const facts = day(cursor, {})?.facts
  if (!facts || has(facts, ['repeats', 'ahead', 'parts']) || !cursor.peek('$')) return undefined
  return { facts: { ...facts, offset: span({ days: -1 }) }, certainty: 'plain' }
}

export const TIME_CLAUSES = [
  ...VAGUE_CLAUSES,
  delay,
  zone,
  days,
  partOf,
  endOfDay,
  dayBefore,
  day,
  offset,
  ...SHIFT_CLAUSES,
  month,
  window,
  time,
  partOfDay,
  measured,
]
