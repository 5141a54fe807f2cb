// What the clauses of a line can say, and which of those things can be said together.
import { isDeepStrictEqual } from 'node:util'
import type { Text } from '../../shared/messages/text'
import type { ScheduleOf } from '../../shared/schedule'
import type { Cursor } from './cursor'
import { isElapsed, type Span } from './span'

export interface ClockTime {
  text: string
  hour: number
  minute: number
  second: number
  /** `exact` is "9am" or "noon", `spoken` is "9 o'clock", and `bare` is a number that could be anything. */
  form: 'exact' | 'colon' | 'spoken' | 'bare'
  half?: 'am' | 'pm'
  is24Hour?: boolean
  /** It is in figures with minutes, as a 24-hour clock would write it. */
  hasMinutes?: boolean
  /** The part of the day that was named with this time, as in "8 in the evening". */
  part?: DayPart
  /** -15 for "quarter to". */
  shiftMinutes?: number
}

export type HourWindow = [ClockTime, ClockTime]
export type DayPart = 'morning' | 'afternoon' | 'evening' | 'night'

/** The part of the day that a title names, itself or by its meal. It settles am or pm, and nothing else. */
export type Hint = DayPart | 'midday'

export type NamedDate = (
  | { kind: 'relative'; daysAhead: number }
  /** The coming one, or with `weeksAhead` the one in that week. Weeks begin on Monday. */
  | { kind: 'weekday'; day: number; weeksAhead?: number }
  /** With `eitherOrder`, month and date are swapped where the machine's locale puts the day first. */
  | { kind: 'calendar'; month: number; date: number; eitherOrder?: boolean }
  /** Such as Easter. Days count from 1970. */
  | { kind: 'movable'; dayIn(year: number): number }
) & {
  year?: number
  yearsAhead?: number
  /** As typed, for messages. */
  text?: string
  /** The weekday that was written beside it, which has to agree. */
  weekday?: number
  /** "the second monday after" this date. Before it, `place` is negative. */
  onwards?: { place: number; weekday: number }
}

export const TODAY: NamedDate = { kind: 'relative', daysAhead: 0 }
export const TOMORROW: NamedDate = { kind: 'relative', daysAhead: 1 }

/** Two digits from 60 on are a year of the last century, as in a date of birth. */
export function fullYear(year: number): number {
  if (year >= 100) return year
  return year + (year < 60 ? 2000 : 1900)
}

/** How far something is from the line's own time: "an hour", or "the night" with a length of one day. */
export interface Lead {
  length: Span
  /** Its own time of day, and perhaps its own day. */
  at?: Facts
}

/** Weekdays count from 0 for Sunday, months from 1, and places in a month from -1 for the last. */
export interface Facts {
  /** "in 20 min". */
  delay?: Span
  /** "next week": a delay that does not keep the time of day. */
  ahead?: Span
  /** "2 days before", of whatever the rest says. */
  offset?: Span
  /** "The night before": the time of day that goes with `offset`, in place of the line's own. */
  offsetTime?: Facts
  dates?: NamedDate[]
  weekdays?: number[]
  monthDays?: number[]
  nthWeekdays?: { place: number; weekday: number }[]
  nthWorkdays?: number[]
  /** `nthWorkdays` are places in a week. */
  countsInWeek?: true
  months?: number[]
  /** Months and dates are those of the Chinese calendar. */
  lunar?: true
  /** Working days are those of the user's country, where a date set says which they are. */
  followsCountry?: true
  /** Of `months`, as in "the last friday of march 2028". */
  year?: number
  /** "this time tomorrow". */
  sameTime?: true
  hint?: Hint
  times?: ClockTime[]
  parts?: DayPart[]
  window?: HourWindow
  minutesPast?: number[]
  zone?: string
  event?: ScheduleOf<'startup' | 'wake' | 'unlock' | 'network'>
  /** Set by "every monday" as well as by every period. */
  repeats?: true
  /** "The last friday of the month" may also be just the coming one. This is the likelier of the two. */
  mayBeOnce?: 'once' | 'repeats'
  period?: Span
  /** "twice a day": it needs that many times or days to be named. */
  timesPerPeriod?: number
  start?: Facts
  until?: Facts
  lasting?: Span
  /** Without a repeat, it is due on each day of `lasting`, as a course of tablets is. */
  isCourse?: true
  count?: number
  exceptWeekdays?: number[]
  exceptMonths?: number[]
  exceptDates?: NamedDate[]
  exceptSet?: string
  /** "including saturdays". */
  alsoWeekdays?: number[]
  /** "or the working day before". */
  moves?: 'before' | 'after'
  /** The period counts from each Done. */
  afterDone?: true
  nagEvery?: Span
  warnBefore?: Lead[]
  urgent?: true
}

type Key = keyof Facts

const DAYS_IN_MONTH: Key[] = ['monthDays', 'nthWeekdays', 'nthWorkdays']
export const DAY_RULES: Key[] = ['weekdays', ...DAYS_IN_MONTH]
export const TIMES_OF_DAY: Key[] = ['times', 'parts', 'window']
export const DAYS: Key[] = ['dates', 'delay', 'ahead', ...DAY_RULES]
export const ALERTS: Key[] = ['nagEvery', 'warnBefore', 'urgent']
export const REPEAT_LIMITS: Key[] = [
  'until',
  'lasting',
  'count',
  'exceptWeekdays',
  'exceptMonths',
  'exceptDates',
  'exceptSet',
  'alsoWeekdays',
  'moves',
  'afterDone',
  'minutesPast',
]

export function has(facts: Facts, keys: Key[]): boolean {
  return keys.some((key) => facts[key] !== undefined)
}

export function namesDay(facts: Facts): boolean {
  return has(facts, ['dates', 'ahead', 'repeats', ...DAY_RULES])
}

export function namesTime(facts: Facts): boolean {
  return has(facts, [...DAYS, ...TIMES_OF_DAY, 'months', 'sameTime', 'repeats', 'start', 'event'])
}

/** Whether the days are counted from the end of their month, as "the last friday" is. */
export function countsFromEnd({ monthDays, nthWorkdays, nthWeekdays }: Facts): boolean {
  return (monthDays ?? nthWorkdays ?? nthWeekdays?.map(({ place }) => place) ?? []).some((place) => place < 0)
}

function isCoherent(facts: Facts): boolean {
  const { delay, ahead, dates, period, repeats } = facts
  if (facts.event) return (Object.keys(facts) as Key[]).every((key) => key === 'event' || ALERTS.includes(key))
  if (facts.times && facts.window) return false
  if (facts.sameTime && has(facts, [...TIMES_OF_DAY, 'repeats'])) return false
  if ([delay, ahead, dates].filter(Boolean).length > 1) return false
  if (DAYS_IN_MONTH.filter((key) => facts[key]).length > 1) return false
  if (facts.weekdays && has(facts, ['nthWeekdays', 'nthWorkdays'])) return false
  if (facts.lunar && (facts.weekdays || (ahead && !facts.months))) return false
  if (facts.lunar && dates?.some(({ kind }) => kind !== 'calendar')) return false
  if (dates && has(facts, [...DAY_RULES, 'months'])) return false
  if (isElapsed(delay) && has(facts, [...DAY_RULES, ...TIMES_OF_DAY, 'months', 'offset'])) return false
  // Only a recurrence rule can leave out single dates.
  if (facts.exceptDates && (isElapsed(period) || facts.afterDone)) return false
  if (!repeats) return true
  if (ahead || facts.year || (delay && !isElapsed(period))) return false
  if (facts.offset && (isElapsed(period) || facts.afterDone)) return false
  // A date beside a period says when it starts, but "plan tomorrow every evening" names no start.
  return !dates || (period !== undefined && period.days !== 1)
}

/** Both sets of facts as one, or undefined where they contradict each other. */
export function combined(known: Facts, more: Facts): Facts | undefined {
  const repeated = (Object.keys(more) as Key[]).filter((key) => !isDeepStrictEqual(known[key] ?? more[key], more[key]))
  const facts = { ...known, ...more }
  // Two shifts are not one, even where they are equal.
  if (known.offset && more.offset) return undefined
  if (repeated.length === 1 && known.period && more.period) {
    // "every day every 2 hours" says one thing.
    const finer = [known.period, more.period].find(isElapsed)
    const isDaily = [known.period, more.period].some((period) => period.days === 1 && period !== finer)
    if (!finer || !isDaily) return undefined
    facts.period = finer
  } else if (repeated.length > 0) return undefined
  return isCoherent(facts) ? facts : undefined
}

/**
 * How surely a clause is about time. `firm` can be nothing else ("at 5pm", "every monday"), `plain` may describe a
 * noun ("monday report"), and `weak` is as often an ordinary word ("sun", "monthly"). `unsure` is about time, but
 * does not say enough ("an hour before dinner"), so it is read only once the user has chosen among its meanings.
 */
export type Certainty = 'firm' | 'plain' | 'weak' | 'unsure'

export interface Reading {
  facts: Facts
  certainty: Certainty
  /** Why `facts` make no schedule. */
  problem?: Text
  /** What an unsure clause may mean, the likeliest first. */
  meanings?: Facts[]
  /** Its words stay in the title even where they are read. */
  keepsWords?: boolean
}

export interface Stretch {
  start: number
  end: number
}

/** `before` holds what the clauses right before this one have said, and `earlier` what all before it have. */
export type ClauseRule = (cursor: Cursor, before: Facts, earlier: Facts) => Reading | undefined

export function firm(facts: Facts): Reading {
  return { facts, certainty: 'firm' }
}

export function unsure(meanings: Facts[], keepsWords?: boolean): Reading {
  return { facts: meanings[0] ?? {}, certainty: 'unsure', meanings, keepsWords }
}

export interface Clause extends Reading, Stretch {
  /** Where a rule began that read on into this clause before it failed. The words from there may modify it. */
  modifierStart?: number
}
