// Dates. A day is its local midnight, written as if it were UTC, as main/schedule/zone.ts writes wall-clock times.
import { DAY_MS } from '../../shared/duration'
import { LIMITS } from '../../shared/limits'
import { InvalidInput } from '../../shared/problem'
import { dateText, WEEKDAY_NAMES } from '../schedule/calendar'
import type { DateWords, Span } from './facts'
import { WEEKEND } from './grammar/days'

/** Where and when a line is read. `notes` collects the choices that are made on the way. */
export interface Setting {
  nowMs: number
  zone: string
  /** Whether 3/4 is the third of April. */
  isDayFirst: () => boolean
  /** A command's "2:30" is at night; a reminder's is in the afternoon. */
  isCommand: boolean
  exclusionSets: readonly string[]
  notes: string[]
}

export function midnightOf(localMs: number): number {
  return Math.floor(localMs / DAY_MS) * DAY_MS
}

export function weekdayAt(day: number): number {
  return new Date(day).getUTCDay()
}

export function localText(localMs: number): string {
  return new Date(localMs).toISOString().slice(0, 19).replace(/:00$/, '')
}

/** "Friday 22 January 2027". */
export function dayText(day: number): string {
  return `${WEEKDAY_NAMES[weekdayAt(day)]} ${dateText(day)}`
}

/** The same time of day, the span's months and days later. A month from 31 January is the end of February. */
export function movedBy(localMs: number, span: Span): number {
  const date = new Date(localMs)
  const dayOfMonth = date.getUTCDate()
  date.setUTCMonth(date.getUTCMonth() + span.months + 1, 0)
  date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()) + span.days)
  let moved = date.getTime()
  for (let left = Math.abs(span.workdays); left > 0;) {
    moved += Math.sign(span.workdays) * DAY_MS
    if (!WEEKEND.includes(weekdayAt(moved))) left--
  }
  return moved
}

/** The parts of chrono-node that read dates. Compiling the patterns of the rest would take longer than all else. */
const DATE_READERS = /YearMonthDay|SlashDate|MiddleEndian|ENWeekday|CasualDate|ForwardDate/

/**
 * chrono-node is shown the date alone, and today as a plain date: given a whole line it reads titles as times, and it
 * knows zones only as fixed offsets. It is loaded here because a line such as "in 5 min" does not need it.
 */
async function readWithChrono(words: string, today: number, isDayFirst: boolean): Promise<number | undefined> {
  const { casual, Chrono, GB } = await import('chrono-node/en')
  const { parsers, refiners } = isDayFirst ? GB : casual
  const isNeeded = (part: object): boolean => DATE_READERS.test(part.constructor.name)
  const chrono = new Chrono({ parsers: parsers.filter(isNeeded), refiners: refiners.filter(isNeeded) })
  const date = new Date(today)
  const reference = new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), 12)
  const [result] = chrono.parse(words, reference, { forwardDate: true })
  if (result?.text !== words) return undefined
  // Left alone, it would run "february 30" on into March, read "january 32" as in 2032, and turn 2027-13-01 round.
  if (/\d/.test(words) && !result.start.isCertain('day')) return undefined
  if (/^\d{4}-/.test(words) && Number(words.split('-')[1]) !== result.start.get('month')) return undefined
  const found = result.date()
  if (found.getDate() !== result.start.get('day')) return undefined
  return Date.UTC(found.getFullYear(), found.getMonth(), found.getDate())
}

/** The longest wait for a 29 February. */
const LEAP_GAP_YEARS = 8

export async function resolveDate(date: DateWords, today: number, setting: Setting): Promise<number> {
  const { kind, text = date.words } = date
  const thisYear = new Date(today).getUTCFullYear()
  const words = date.yearsAhead === undefined ? date.words : `${date.words} ${thisYear + date.yearsAhead}`
  const isDayFirst = kind === 'day-first' || (kind === 'either-order' && setting.isDayFirst())
  let day = await readWithChrono(words, today, isDayFirst)
  for (let years = 1; day === undefined && years <= LEAP_GAP_YEARS; years++)
    day = await readWithChrono(words, Date.UTC(thisYear + years, 0), isDayFirst)
  if (day === undefined) throw new InvalidInput(`There is no such date as “${text}”.`, 'text')
  if (day - today > LIMITS.durationDays * DAY_MS) throw new InvalidInput(`“${text}” is over 100 years away.`, 'text')
  if (date.weekday !== undefined && date.weekday !== weekdayAt(day))
    throw new InvalidInput(`“${text}” does not agree with the calendar, which has ${dayText(day)}.`, 'text')
  const isGuess = kind === 'either-order' || words.startsWith('next')
  const isLaterYear = kind !== 'relative' && !/\d{4}/.test(words) && new Date(day).getUTCFullYear() > thisYear
  if (isGuess || isLaterYear) setting.notes.push(`Read “${text}” as ${dayText(day)}.`)
  return day
}
