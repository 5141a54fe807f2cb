// What the clauses of a line can say, and which of those things can be said together.

/** Months and days move the date and keep the time of day; `ms` is elapsed time. */
export interface Span {
  months: number
  days: number
  workdays: number
  ms: number
}

export interface ClockTime {
  text: string
  hour: number
  minute: number
  second: number
  /** `exact` is "9am" or "noon", `spoken` is "9 o'clock", and `bare` is a number that could be anything. */
  form: 'exact' | 'colon' | 'spoken' | 'bare'
  half?: 'am' | 'pm'
  is24Hour?: boolean
  /** -15 for "quarter to". */
  shiftMinutes?: number
}

export type HourWindow = [ClockTime, ClockTime]
export type DayPart = 'morning' | 'afternoon' | 'evening' | 'night'

/** A date that the grammar has found the ends of, in words that chrono-node reads. */
export interface DateWords {
  kind: 'relative' | 'calendar' | 'day-first' | 'either-order'
  words: string
  /** As typed, for messages. */
  text?: string
  /** The weekday that was written beside it, which has to agree. */
  weekday?: number
  yearsAhead?: number
}

/** Weekdays count from 0 for Sunday, months from 1, and places in a month from -1 for the last. */
export interface Facts {
  /** "in 20 min". */
  delay?: Span
  /** "next week": a delay that does not keep the time of day. */
  ahead?: Span
  /** "2 days before", of whatever the rest says. */
  offset?: Span
  dates?: DateWords[]
  weekdays?: number[]
  monthDays?: number[]
  nthWeekdays?: { place: number; weekday: number }[]
  nthWorkdays?: number[]
  months?: number[]
  times?: ClockTime[]
  parts?: DayPart[]
  window?: HourWindow
  minutesPast?: number[]
  zone?: string
  event?: 'startup' | 'wake'
  /** Set by "every monday" as well as by every period. */
  repeats?: true
  period?: Span
  /** "twice a day": it needs that many times or days to be named. */
  timesPerPeriod?: number
  start?: Facts
  until?: Facts
  lasting?: Span
  count?: number
  exceptWeekdays?: number[]
  exceptMonths?: number[]
  exceptSet?: string
}

type Key = keyof Facts

const DAYS_IN_MONTH: Key[] = ['monthDays', 'nthWeekdays', 'nthWorkdays']
export const DAY_RULES: Key[] = ['weekdays', ...DAYS_IN_MONTH]
export const TIMES_OF_DAY: Key[] = ['times', 'parts', 'window']
export const REPEAT_LIMITS: Key[] = [
  'until',
  'lasting',
  'count',
  'exceptWeekdays',
  'exceptMonths',
  'exceptSet',
  'minutesPast',
]

export function has(facts: Facts, keys: Key[]): boolean {
  return keys.some((key) => facts[key] !== undefined)
}

/** Whether the span is elapsed time, such as "90 min", and not a number of days or months. */
export function isElapsed(span: Span | undefined): span is Span {
  return span !== undefined && span.ms !== 0
}

/** Whether the days are counted from the end of their month, as "the last friday" is. */
export function countsFromEnd({ monthDays, nthWorkdays, nthWeekdays }: Facts): boolean {
  return (monthDays ?? nthWorkdays ?? nthWeekdays?.map(({ place }) => place) ?? []).some((place) => place < 0)
}

function isCoherent(facts: Facts): boolean {
  const { delay, ahead, dates, period, repeats } = facts
  if (facts.event) return Object.keys(facts).length === 1
  if (facts.times && facts.window) return false
  if ([delay, ahead, dates].filter(Boolean).length > 1) return false
  if (DAYS_IN_MONTH.filter((key) => facts[key]).length > 1) return false
  if (facts.weekdays && has(facts, ['nthWeekdays', 'nthWorkdays'])) return false
  if (dates && has(facts, [...DAY_RULES, 'months'])) return false
  if (isElapsed(delay) && has(facts, [...DAY_RULES, ...TIMES_OF_DAY, 'months'])) return false
  if (!repeats) return true
  if (ahead || facts.offset || (delay && !isElapsed(period))) return false
  // A date beside a period says when it starts, but "plan tomorrow every evening" names no start.
  return !dates || (period !== undefined && period.days !== 1)
}

/** Both sets of facts as one, or undefined where they contradict each other. */
export function combined(known: Facts, more: Facts): Facts | undefined {
  const repeated = (Object.keys(more) as Key[]).filter((key) => key !== 'repeats' && known[key] !== undefined)
  const facts = { ...known, ...more }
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
 * noun ("monday report"), and `weak` is as often an ordinary word ("sun", "monthly").
 */
type Certainty = 'firm' | 'plain' | 'weak'

export interface Reading {
  facts: Facts
  certainty: Certainty
  /** Why the line must be refused if this is taken as its time. */
  problem?: string
}

export interface Stretch {
  start: number
  end: number
}

export type Clause = Reading & Stretch
