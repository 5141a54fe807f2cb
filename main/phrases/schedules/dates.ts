// Dates. A day is its local midnight, written as if it were UTC, as main/schedule writes wall-clock times.
import { DAY_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import type { ExclusionSet, Schedule } from '../../../shared/schedule'
import type { Settings } from '../../../shared/settings'
import { dayOf, dayOfDate } from '../../schedule/calendar'
import { compileSchedule } from '../../schedule/compile'
import { range } from '../../schedule/sorted'
import { dateWords, weekdayName } from '../../schedule/words'
import type { NamedDate } from '../facts'
import { refusal } from '../line'
import type { Asking } from '../questions'
import type { Span } from '../span'

/** Where, when and for whom a line is read. */
export interface Viewpoint {
  nowMs: number
  zone: string
  /** Whether 3/4 is the third of April. */
  isDayFirst: () => boolean
  /** Whether the locale writes half past seven in the evening as 19:30. */
  writes24Hours: () => boolean
  exclusionSets: readonly ExclusionSet[]
  settings: Pick<Settings, 'sound' | 'nagEvery' | 'morning' | 'evening'>
  /** The time of day for words that name only a day, where something that has one is being moved. */
  keptTimeMs?: number
  /** The schedule that the words replace. Where both skip weeks or months alike, the new one keeps the same ones. */
  replaced?: Schedule
}

/** `notes` collects the choices that are made on the way. */
export interface Setting extends Viewpoint, Asking {
  /** A command's "2:30" is at night; a reminder's is in the afternoon. */
  isCommand: boolean
  notes: Text[]
}

export function firstSlotOf(schedule: Schedule, { zone, nowMs, exclusionSets }: Viewpoint): number | undefined {
  return compileSchedule(schedule, { zone, anchorMs: nowMs, seed: '', exclusionSets }).next(nowMs)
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
export function dayText(day: number): Text {
  return msg('{weekday} {date}', { weekday: weekdayName(weekdayAt(day)), date: dateWords(day) })
}

/** The same time of day, the span's months and days later. A month from 31 January is the end of February. */
export function movedByDate(localMs: number, span: Span): number {
  const date = new Date(localMs)
  const dayOfMonth = date.getUTCDate()
  date.setUTCMonth(date.getUTCMonth() + span.months + 1, 0)
  date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()) + span.days)
  return date.getTime()
}

/** A weekday of the week that holds the day. Weeks begin on Monday. */
export function inWeekOf(day: number, weekday: number): number {
  return day + (((weekday + 6) % 7) - ((weekdayAt(day) + 6) % 7)) * DAY_MS
}

/** The longest wait for a 29 February. */
const LEAP_GAP_YEARS = 8

function dayIn(
  year: number,
  named: Extract<NamedDate, { kind: 'calendar' | 'movable' }>,
  setting: Setting,
): number | undefined {
  if (named.kind === 'movable') return named.dayIn(year)
  const { month, date, eitherOrder } = named
  const isSwapped = eitherOrder && date <= 12 && (month > 12 || setting.isDayFirst())
  return isSwapped ? dayOfDate(year, date, month) : dayOfDate(year, month, date)
}

/** With no year, it is the next such date from today on. */
function findDate(date: NamedDate, today: number, setting: Setting): number | undefined {
  if (date.kind === 'relative') return today + date.daysAhead * DAY_MS
  if (date.kind === 'weekday')
    return date.weeksAhead !== undefined
      ? inWeekOf(today + date.weeksAhead * 7 * DAY_MS, date.day)
      : today + ((date.day - weekdayAt(today) + 7) % 7) * DAY_MS
  const thisYear = new Date(today).getUTCFullYear()
  const stated = date.year ?? (date.yearsAhead === undefined ? undefined : thisYear + date.yearsAhead)
  for (const year of stated === undefined ? range(thisYear, thisYear + LEAP_GAP_YEARS) : [stated]) {
    const day = dayIn(year, date, setting)
    if (day !== undefined && (stated !== undefined || day >= dayOf(today))) return day * DAY_MS
  }
  return undefined
}

export function resolveDate(date: NamedDate, today: number, setting: Setting): number {
  const { text } = date
  const day = findDate(date, today, setting)
  if (day === undefined) throw refusal(msg('There is no such date as “{text}”.', { text }))
  if (day - today > LIMITS.durationDays * DAY_MS) throw refusal(msg('“{text}” is over 100 years away.', { text }))
  if (date.weekday !== undefined && date.weekday !== weekdayAt(day))
    throw refusal(msg('“{text}” does not agree with the calendar, which has {day}.', { text, day: dayText(day) }))
  const isLaterYear = date.year === undefined && new Date(day).getUTCFullYear() > new Date(today).getUTCFullYear()
  const isGuess =
    date.kind === 'calendar' ? date.eitherOrder || isLaterYear : date.kind === 'movable' || 'weeksAhead' in date
  if (isGuess) setting.notes.push(msg('Read “{text}” as {day}.', { text, day: dayText(day) }))
  if (!date.onwards) return day
  const { place, weekday } = date.onwards
  const step = Math.sign(place)
  const toFirst = (step * (weekday - weekdayAt(day)) + 7) % 7 || 7
  return day + (step * toFirst + (place - step) * 7) * DAY_MS
}
