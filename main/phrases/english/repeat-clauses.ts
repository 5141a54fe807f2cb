// The clauses that make a line repeat.
import { HOUR_MS } from '../../../shared/duration'
import { WORKING_WEEK } from '../../schedule/calendar'
import { either, type Cursor } from '../cursor'
import { countsFromEnd, firm, namesDay, type ClauseRule, type ClockTime, type Facts } from '../facts'
import { added, isElapsed, NO_SPAN, span, type Span } from '../span'
import { duration, ordinal, repetitions, unit, wholeNumber, WORKDAY } from './amounts'
import { clockTimes, dayPart, END_OF_DAY } from './clock'
import { calendarDate, dayNumber, daysOfMonth } from './dates'
import { months, weekdays } from './names'
import { time } from './time-clauses'

const EVERY_WORDS = either('every!?|ev!?', 'each(?: and every)?', 'ea(?= (?:day|week|month|year))')
/** "Turn the heating on every day" keeps its "on". */
const ON = '(?<!\\b(?:turn|put|switch) .{1,30})on '
const EVERY = `(?:${ON})?(?:(?:repeat(?:s|ing)?|once|and then|then) )?${EVERY_WORDS}`
const ALTERNATE = 'alternat(?:e|ing)|alt\\.?'
const MONTHLY = span({ months: 1 })
const WEEKNIGHTS: Facts = { repeats: true, weekdays: WORKING_WEEK, parts: ['night'] }

function everyPeriod(period: Span | undefined): Facts | undefined {
  return period && { repeats: true, period }
}

/** What follows "every": "hour", "90 min", "other week", "3rd day". */
function period(cursor: Cursor): Span | undefined {
  const counted = (): Span | undefined => {
    const times = cursor.take(`other|${ALTERNATE}`) ? 2 : ordinal(cursor)
    const size = times === undefined ? undefined : unit(cursor)
    return times === undefined || !size ? undefined : added(NO_SPAN, size, times)
  }
  cursor.take('single')
  const found = cursor.read(counted, duration, () => (cursor.peek('[a-z]{2,}') ? unit(cursor) : undefined))
  return found?.workdays ? undefined : found
}

/** What follows "the last friday": "of every month", "of the month", "of each quarter", "of every march". */
function ofEvery(cursor: Cursor, days: Facts, hasEvery: boolean): Facts | undefined {
  if (!days.monthDays && cursor.take('monthly')) return everyPeriod(MONTHLY)
  const hasOf = cursor.take('of|in')
  if (days.nthWorkdays && cursor.take(hasEvery ? '(?:every|each|the) week' : '(?:every|each) week'))
    return { repeats: true, countsInWeek: true }
  if (cursor.take('(?:every|each|the) quarter'))
    return { repeats: true, months: countsFromEnd(days) ? [3, 6, 9, 12] : [1, 4, 7, 10] }
  if (cursor.take('every|each|ea')) {
    const named = months(cursor)
    const size = named ? undefined : period(cursor)
    return named ? { repeats: true, months: named } : size?.months ? everyPeriod(size) : undefined
  }
  if (!hasOf) return undefined
  if (cursor.take('(?:the |a )?month')) return everyPeriod(MONTHLY)
  const named = hasEvery && months(cursor)
  return named ? { repeats: true, months: named } : undefined
}

/** "on the 15th of every month", "last friday of the month". */
const ofEveryMonth: ClauseRule = (cursor, _, earlier) => {
  const hasEvery = Boolean(cursor.take(EVERY))
  const isDeadline = cursor.take('on|at|by') === 'by'
  // "The end of the month" is the one that is coming.
  if (!hasEvery && cursor.peek('(?:the )?(?:end|start|beginning) of (?:the )?(?:month|quarter)')) return undefined
  const days = daysOfMonth(cursor)
  const which = days && ofEvery(cursor, days, hasEvery)
  if (!which) return undefined
  const mayBeOnce = !hasEvery && !earlier.repeats && cursor.follows('(?:of|in|the) (?:month|quarter)')
  return firm({ ...days, ...which, ...(mayBeOnce && { mayBeOnce: isDeadline ? 'once' : 'repeats' }) })
}

function everyOtherWeekday(cursor: Cursor): Facts | undefined {
  const weeks = cursor.take(`other|${ALTERNATE}`)
    ? 2
    : cursor.read(() => (cursor.peek('\\d+ [a-z]+days') ? wholeNumber(cursor) : undefined))
  const part = weeks === 2 ? dayPart(cursor) : undefined
  if (part) return { repeats: true, period: span({ days: 2 }), parts: [part] }
  const days = weeks === undefined || cursor.peek(WORKDAY) ? undefined : weekdays(cursor)
  return weeks === undefined || !days ? undefined : { repeats: true, period: span({ days: 7 * weeks }), weekdays: days }
}

function everyDayOfMonth(cursor: Cursor): Facts | undefined {
  // In "every day 9" the number is the hour.
  if (cursor.peek('day \\d+')) return undefined
  const inFigures = cursor.peek('\\d+')
  const start = cursor.at
  const days = daysOfMonth(cursor)
  if (!days) return undefined
  // "Every 3rd day" is an interval, and "every second" a short one.
  if (days.monthDays && /(?<!last) day$|^second(?: |$)/.test(cursor.since(start))) return undefined
  if (days.monthDays && cursor.peek('min(?:ute)?|hour|week(?:-?end)?|month|year')) return undefined
  const isClear = inFigures || !days.monthDays || cursor.follows('day') || cursor.peek('$|at')
  return isClear ? { ...days, repeats: true } : undefined
}

/** "morning and evening", "morning at 8 and evening at 8". */
function partsOfDay(cursor: Cursor): Facts | undefined {
  const timed = (): ClockTime[] | undefined => {
    cursor.take('every|each')
    const part = dayPart(cursor)
    return part && cursor.take('at|@') ? clockTimes(cursor)?.map((clock) => ({ ...clock, part })) : undefined
  }
  const pairs = cursor.read(() => {
    const found = cursor.list(timed)
    return found && found.length > 1 ? found.flat() : undefined
  })
  if (pairs) return { times: pairs }
  const parts = cursor.list(dayPart, () => {
    cursor.take('every|each')
    return dayPart(cursor)
  })
  return parts && { parts }
}

function everyNamedDay(cursor: Cursor): Facts | undefined {
  if (cursor.take('week ?nights?')) return WEEKNIGHTS
  if (cursor.take('month(?:-| )end')) return { repeats: true, monthDays: [-1] }
  const dates = cursor.list(calendarDate)
  if (dates) return { dates, repeats: true, period: span({ months: 12 }) }
  const days = weekdays(cursor)
  if (days) return { weekdays: days, repeats: true }
  const parts = partsOfDay(cursor)
  if (parts) return { ...parts, repeats: true }
  const named = months(cursor)
  return named && { months: named, repeats: true }
}

const every: ClauseRule = (cursor) => {
  if (cursor.peek(`(?:on )?(?:${ALTERNATE})`)) cursor.take('on')
  else if (!cursor.take(EVERY)) return undefined
  // Todoist's "every!" counts from completion, which makes no difference to a named day.
  const afterDone = cursor.follows('!') && { afterDone: true as const }
  const named = cursor.read(everyNamedDay, everyOtherWeekday, everyDayOfMonth)
  if (named) return firm(named)
  const facts = cursor.read(() => everyPeriod(period(cursor)))
  if (facts) return firm({ ...facts, ...afterDone })
  const monthDays = cursor.read(() => {
    const dates = cursor.list(dayNumber)
    return cursor.peek('$|at|@|starting|from|until|of') ? dates : undefined
  })
  if (monthDays) {
    cursor.take('of (?:the|each|every) month')
    return firm({ monthDays, repeats: true })
  }
  const times = cursor.peek('\\d+|noon|midnight') ? time(cursor, {})?.facts : undefined
  return times && firm({ ...times, repeats: true })
}

/** "for the next 3 mondays", "at 9pm for the next 3 nights". */
const nextFew: ClauseRule = (cursor, before) => {
  const count = cursor.take('(?:(?:for|on) )?(?:the )?next') ? wholeNumber(cursor) : undefined
  if (!count || cursor.peek(WORKDAY)) return undefined
  const days = weekdays(cursor)
  if (days) return firm({ repeats: true, weekdays: days, lasting: span({ days: 7 * count }) })
  const part = dayPart(cursor)
  const isDaily = !namesDay(before) && (part ?? (before.times && cursor.take('days')))
  return isDaily ? firm({ repeats: true, lasting: span({ days: count }), ...(part && { parts: [part] }) }) : undefined
}

/** "at the end of every day", "at the top of every hour". */
const edgeOfEvery: ClauseRule = (cursor) => {
  const edge = cursor.takeGroups('(?:(?:at|by|on) )?(?:the )?(end|start|beginning|top) of (?:every|each)')?.[1]
  if (!edge) return undefined
  const isEnd = edge === 'end'
  const workdays = cursor.take(WORKDAY) && { weekdays: WORKING_WEEK }
  if (workdays || cursor.take('day'))
    return firm({ repeats: true, ...workdays, ...(isEnd ? { times: [END_OF_DAY] } : { parts: ['morning'] }) })
  if (cursor.take('week')) return firm({ repeats: true, weekdays: [isEnd ? 5 : 1] })
  if (isEnd || !cursor.take('hour')) return undefined
  return firm({ repeats: true, period: span({ ms: HOUR_MS }), minutesPast: [0] })
}

const DOING_IT = either(
  '(?:the |each |last )*(?:completion|done|finishing|completing)(?: it)?',
  "(?:it'?s|it is|it was|being|i'?m) (?:last )?(?:done|completed)",
  "(?:i|we)(?:'ve| have)? (?:last )?(?:do|did|done|finish|finished|complete|completed)(?: it| them| so)?(?: last)?",
  '(?:the )?last (?:one|time)',
  '(?:i|we) last [a-z]+(?: it| them)?',
  '(?:the|my|our) last (?![a-z]*(?:day|week|month|year))[a-z]+(?= ?$|,| at)',
)
const THE_MOMENT = '(?:when(?:ever)?|the (?:last )?(?:time|day|date)(?: that| of)?|last time) '
const COMPLETION = either(
  `(?:(?:counting|counted|starting) )?(?:after|from|since) (?:${THE_MOMENT})?${DOING_IT}`,
  '(?:when|once) (?:done|completed)',
)

/** "after completion", or with its period, "3 days after I do it". */
const afterDone: ClauseRule = (cursor, before) => {
  const own = before.period
    ? undefined
    : cursor.read(() => {
        cursor.take('repeat(?:s|ing)?|again')
        return everyPeriod(duration(cursor))
      })
  return (own ?? before.period) && cursor.take(COMPLETION) ? firm({ ...own, afterDone: true }) : undefined
}

const ADVERBS: Record<string, Facts> = {
  'half(?:-| )hourly': { period: span({ ms: HOUR_MS / 2 }) },
  'hourly|hrly': { period: span({ ms: HOUR_MS }) },
  'daily|everyday': { period: span({ days: 1 }) },
  nightly: { parts: ['night'] },
  '(?:on )?week ?nights': WEEKNIGHTS,
  '(?:7|seven) days (?:a|per) week': { period: span({ days: 1 }) },
  'weekly|wkly': { period: span({ days: 7 }) },
  'fortnightly|bi-?weekly': { period: span({ days: 14 }) },
  'monthly|mn?thly': { period: MONTHLY },
  quarterly: { period: span({ months: 3 }) },
  '(?:semi-?annually|half(?:-| )yearly)': { period: span({ months: 6 }) },
  'yearly|yrly|annually': { period: span({ months: 12 }) },
}

const adverb: ClauseRule = (cursor) => {
  const isIntroduced = cursor.take('repeat(?:s|ing)?')
  const facts = cursor.choose(ADVERBS)
  return facts && { facts: { ...facts, repeats: true }, certainty: isIntroduced ? 'firm' : 'weak' }
}

/** "once a week", "3 times a day", "twice daily". */
const frequency: ClauseRule = (cursor) => {
  const count = cursor.choose({ once: 1, twice: 2, thrice: 3 }) ?? cursor.read(() => repetitions(cursor))
  if (count === undefined) return undefined
  const size = cursor.take('an?|per|/') ? unit(cursor) : cursor.choose(ADVERBS)?.period
  return size && firm({ repeats: true, period: size, ...(count !== 1 && { timesPerPeriod: count }) })
}

/** "at :15 and :45", "on the hour", "at quarter past". */
const minutesPast: ClauseRule = (cursor, before) => {
  if (cursor.take('on the hour|at the top of the hour')) return firm({ minutesPast: [0] })
  if (!isElapsed(before.period) || !cursor.take('at|on')) return undefined
  const minutes = cursor.list(() => {
    const figures = cursor.takeGroups(':(\\d\\d)|minute (\\d\\d?)|(\\d\\d?)(?: min(?:ute)?s?)? past(?! \\d)')
    const named = figures
      ? undefined
      : cursor.choose({
          'half past(?! \\d)|the half hour': 30,
          '(?:a )?quarter past(?! \\d)': 15,
          '(?:a )?quarter to(?! \\d)': 45,
        })
    return figures ? Number(figures[1] ?? figures[2] ?? figures[3]) : named
  })
  cursor.take('the hour')
  return minutes && firm({ minutesPast: minutes })
}

export const REPEAT_CLAUSES = [edgeOfEvery, ofEveryMonth, every, nextFew, afterDone, frequency, adverb, minutesPast]
