// The clauses that make a line repeat, and those that limit the repeating.
import { HOUR_MS } from '../../../shared/duration'
import { combined, countsFromEnd, DAY_RULES, has, isElapsed, type Facts, type Span } from '../facts'
import { added, duration, NO_SPAN, ordinal, unit, wholeNumber, WORKDAY } from './amounts'
import { dayPart } from './clock'
import type { Cursor } from './cursor'
import { calendarDate, daysOfMonth, months, weekdays } from './days'
import { day, firm, time, type ClauseRule } from './time-clauses'

const EVERY = '(?:(?:repeat(?:s|ing)?|once|and then|then) )?(?:every!?|each|ev)'
const span = (size: Partial<Span>): Span => ({ ...NO_SPAN, ...size })
const MONTHLY = span({ months: 1 })

function everyPeriod(period: Span | undefined): Facts | undefined {
  return period && { repeats: true, period }
}

/** What follows "every": "hour", "90 min", "other week", "3rd day". */
function period(cursor: Cursor): Span | undefined {
  const counted = (): Span | undefined => {
    const times = cursor.take('other|alternate') ? 2 : ordinal(cursor)
    const size = times === undefined ? undefined : unit(cursor)
    return times === undefined || !size ? undefined : added(NO_SPAN, size, times)
  }
  cursor.take('single')
  const found = cursor.read(counted, duration, () => (cursor.peek('[a-z]{2,}') ? unit(cursor) : undefined))
  return found?.workdays ? undefined : found
}

/** What follows "the last friday": "of every month", "of the month", "of each quarter", "of every march". */
function ofEvery(cursor: Cursor, days: Facts, hasEvery: boolean): Facts | undefined {
  const hasOf = cursor.take('of|in')
  if (cursor.take('(?:every|each|the) quarter'))
    return { repeats: true, months: countsFromEnd(days) ? [3, 6, 9, 12] : [1, 4, 7, 10] }
  if (cursor.take('every|each')) {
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
const ofEveryMonth: ClauseRule = (cursor) => {
  const hasEvery = Boolean(cursor.take(`(?:on )?${EVERY}`))
  cursor.take('on|at|by')
  // "The end of the month" is the one that is coming.
  if (!hasEvery && cursor.peek('(?:the )?(?:end|start|beginning) of (?:the )?(?:month|quarter)')) return undefined
  const days = daysOfMonth(cursor)
  const which = days && ofEvery(cursor, days, hasEvery)
  return which && firm({ ...days, ...which })
}

function everyOtherWeekday(cursor: Cursor): Facts | undefined {
  const weeks = cursor.take('other|alternate')
    ? 2
    : cursor.read(() => (cursor.peek('\\d+ [a-z]+days') ? wholeNumber(cursor) : undefined))
  const days = weeks === undefined || cursor.peek(WORKDAY) ? undefined : weekdays(cursor)
  return weeks === undefined || !days ? undefined : { repeats: true, period: span({ days: 7 * weeks }), weekdays: days }
}

function everyDayOfMonth(cursor: Cursor): Facts | undefined {
  const inFigures = cursor.peek('\\d+')
  const start = cursor.at
  const days = daysOfMonth(cursor)
  if (!days) return undefined
  // "Every 3rd day" is an interval, and "every second" a short one.
  if (days.monthDays && /(?<!last) day$|^second(?: |$)/.test(cursor.since(start))) return undefined
  if (days.monthDays && cursor.peek('min(?:ute)?|hour|week|month|year')) return undefined
  const isClear = inFigures || !days.monthDays || cursor.follows('day') || cursor.peek('$|at')
  return isClear ? { ...days, repeats: true } : undefined
}

function everyNamedDay(cursor: Cursor): Facts | undefined {
  const dates = cursor.list(calendarDate)
  if (dates) return { dates, repeats: true, period: span({ months: 12 }) }
  const days = weekdays(cursor)
  if (days) return { weekdays: days, repeats: true }
  const parts = cursor.list(dayPart)
  if (parts) return { parts, repeats: true }
  const named = months(cursor)
  return named && { months: named, repeats: true }
}

const every: ClauseRule = (cursor) => {
  if (cursor.peek('(?:on )?alternate')) cursor.take('on')
  else if (!cursor.take(`(?:on )?${EVERY}`)) return undefined
  const facts = cursor.read(everyNamedDay, everyOtherWeekday, everyDayOfMonth, () => everyPeriod(period(cursor)))
  if (facts) return firm(facts)
  const times = cursor.peek('\\d+|noon|midnight') ? time(cursor, {})?.facts : undefined
  return times && firm({ ...times, repeats: true })
}

const ADVERBS: Record<string, Facts> = {
  'half(?:-| )hourly': { period: span({ ms: HOUR_MS / 2 }) },
  hourly: { period: span({ ms: HOUR_MS }) },
  'daily|everyday': { period: span({ days: 1 }) },
  nightly: { parts: ['night'] },
  weekly: { period: span({ days: 7 }) },
  'fortnightly|bi-?weekly': { period: span({ days: 14 }) },
  monthly: { period: MONTHLY },
  quarterly: { period: span({ months: 3 }) },
  '(?:semi-?annually|half(?:-| )yearly)': { period: span({ months: 6 }) },
  'yearly|annually': { period: span({ months: 12 }) },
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

function repetitions(cursor: Cursor): number | undefined {
  const count = wholeNumber(cursor)
  return cursor.take('times?|x|occurrences|repeats') ? count : undefined
}

/** "at :15 and :45", "on the hour", "at quarter past". */
const minutesPast: ClauseRule = (cursor, before) => {
  if (cursor.take('on the hour')) return firm({ minutesPast: [0] })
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

/** The moment after "starting" or "until". A time after its date is the schedule's own unless that has one already. */
function moment(cursor: Cursor, before: Facts): Facts | undefined {
  if (cursor.take('now')) return { delay: NO_SPAN }
  const delay = cursor.read(() => (cursor.take('in') ? duration(cursor) : undefined))
  if (delay) return { delay }
  const date = cursor.read(
    () => day(cursor, {})?.facts,
    () => {
      cursor.take('in')
      const named = months(cursor)
      return named && { months: named, monthDays: [1] }
    },
  )
  const takesTime = !date || before.times || before.window || isElapsed(before.period)
  const clock = takesTime ? cursor.read(() => time(cursor, { repeats: before.repeats })?.facts) : undefined
  if (date?.repeats) return undefined
  if (date) return clock ? combined(date, clock) : date
  const later = clock && cursor.read(() => day(cursor, {})?.facts)
  return later && !later.repeats ? combined(clock, later) : clock
}

const start: ClauseRule = (cursor, before) => {
  const word = cursor.take(
    '(?:start(?:s|ing)|begin(?:s|ning))(?: from)?|as of|from(?! [a-z]+ ?(?:-|to|through|thru) ?[a-z]+(?![a-z]| \\d))',
  )
  const stated = word ? moment(cursor, before) : undefined
  // A week or a month starts on its first day.
  const firstDay = stated?.ahead?.months ? { monthDays: [1] } : stated?.ahead?.days ? { weekdays: [1] } : {}
  const facts = stated && (has(stated, DAY_RULES) ? stated : { ...stated, ...firstDay })
  cursor.take('onwards?')
  return facts ? { facts: { start: facts }, certainty: word === 'from' ? 'plain' : 'firm' } : undefined
}

const until: ClauseRule = (cursor, before) => {
  const isBound =
    cursor.take("until|till?|'til|through|thru|end(?:s|ing)|up to") ?? (before.start && cursor.take('to|-'))
  const facts = isBound && moment(cursor, before)
  return facts ? firm({ until: facts }) : undefined
}

/** "every day next week", "every monday this month". */
const during: ClauseRule = (cursor, before) => {
  const [, which, size] = (before.repeats && cursor.takeGroups('(this|next) (week|month)')) || []
  if (!size) return undefined
  const ahead = added(NO_SPAN, size === 'week' ? span({ days: 7 }) : MONTHLY, which === 'next' ? 1 : 0)
  const [first, last] =
    size === 'week' ? [{ weekdays: [1] }, { weekdays: [0] }] : [{ monthDays: [1] }, { monthDays: [-1] }]
  return firm({ ...(which === 'next' && { start: { ahead, ...first } }), until: { ahead, ...last } })
}

/** "for 10 days", "5 times". */
const extent: ClauseRule = (cursor, before) => {
  const hasFor = cursor.take('for(?: the next)?|(?:stop|stopping|end|ending) after')
  const count = before.repeats
    ? cursor.read(repetitions, () => (cursor.take('x(?=\\d)') ? wholeNumber(cursor) : undefined))
    : undefined
  if (count !== undefined) return firm({ count })
  const lasting = hasFor && cursor.read(duration, () => (hasFor.endsWith('next') ? unit(cursor) : undefined))
  return lasting ? firm({ lasting }) : undefined
}

const except: ClauseRule = (cursor) => {
  if (!cursor.take('except(?: for)?|excluding|but not|but|not|skip(?:ping)?|apart from|other than')) return undefined
  cursor.take('on|in|at|during')
  if (cursor.read(calendarDate)) return undefined
  const days = weekdays(cursor)
  if (days) return firm({ exceptWeekdays: days })
  const named = months(cursor)
  if (named) return firm({ exceptMonths: named })
  const set = cursor.take('(?:public |bank )?holidays')
  return set ? firm({ exceptSet: set }) : undefined
}

/** "weekdays only" and "only on weekdays" say no more than "weekdays". */
const only: ClauseRule = (cursor, before) => {
  if (!before.repeats || !cursor.take('(?:but )?only')) return undefined
  return cursor.peek('$|on|in|during|between|from|at') ? firm({}) : undefined
}

export const REPEAT_CLAUSES = [ofEveryMonth, every, frequency, adverb, minutesPast, only, except, until, during, extent]
/** Tried last, since "from 9 to 5" is hours. */
export const START_CLAUSE = start
