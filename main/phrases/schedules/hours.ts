// Times of day, as milliseconds since midnight, and which half of the day a bare "9" is in.
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { secondOfDay } from '../../schedule/calendar'
import { sortedSet } from '../../schedule/sorted'
import { clockWords } from '../../schedule/words'
import type { Setting } from './dates'
import type { ClockTime, DayPart, Facts, Hint, HourWindow } from '../facts'
import { refusal } from '../line'
import { answerTo } from '../questions'

const HALF_DAY_MS = 12 * HOUR_MS
/** People are up at these hours both in the morning and in the evening, so only they can say which is meant. */
const FIRST_ASKED_MS = 5 * HOUR_MS

export const PART_ENDS_MS: Record<DayPart, number> = {
  morning: HALF_DAY_MS,
  afternoon: 18 * HOUR_MS,
  evening: DAY_MS,
  night: DAY_MS,
}

/** The hours of a title's "morning" or "dinner", from the first until just before the second. */
const HINT_HOURS: Record<Hint, [number, number]> = {
  morning: [4, 12],
  midday: [10, 16],
  afternoon: [12, 19],
  evening: [16, 24],
  night: [18, 25],
}

export function partTimeMs(part: DayPart, { settings }: Setting): number {
  const [morning, evening] = [secondOfDay(settings.morning) * SECOND_MS, secondOfDay(settings.evening) * SECOND_MS]
  return { morning, afternoon: Math.min(15 * HOUR_MS, evening), evening, night: Math.max(21 * HOUR_MS, evening) }[part]
}

/** The time of a day that is named without one. */
export function defaultTimeMs(setting: Setting): number {
  return setting.keptTimeMs ?? partTimeMs('morning', setting)
}

export function noteDefaultTime(setting: Setting): void {
  setting.notes.push(msg('No time was given, so it is {time}.', { time: clockWords(defaultTimeMs(setting)) }))
}

/** The one or two times of day that this can mean, earliest first. Midnight is the end of its day. */
export function meanings(time: ClockTime): number[] {
  const { hour, minute, second, half } = time
  const withinHour = minute * MINUTE_MS + second * SECOND_MS
  const isReal = minute < 60 && second < 60 && hour * HOUR_MS + withinHour <= DAY_MS
  if (!isReal || (half === 'am' && hour > 12) || (half === 'pm' && (hour === 0 || hour === 24)))
    throw refusal(msg('There is no such time of day as “{text}”.', { text: time.text }))
  const rest = withinHour + (time.shiftMinutes ?? 0) * MINUTE_MS
  const morning = (hour % 12) * HOUR_MS + rest
  if (half) return [half === 'pm' ? morning + HALF_DAY_MS : (morning + DAY_MS) % DAY_MS]
  if (time.form === 'exact' || time.is24Hour) return [hour * HOUR_MS + rest]
  return morning < 0 ? [morning + HALF_DAY_MS, morning + DAY_MS] : [morning, morning + HALF_DAY_MS]
}

/** The word that would have given the other half of the day, in the language of the time itself. */
function otherHalf({ text }: ClockTime, timeMs: number): string {
  const isMorning = timeMs % DAY_MS < HALF_DAY_MS
  if (!/\p{Script=Han}/u.test(text)) return isMorning ? 'pm' : 'am'
  const isSmallHour = timeMs % HALF_DAY_MS < FIRST_ASKED_MS
  if (isMorning) return isSmallHour ? '下午' : '晚上'
  return isSmallHour ? '凌晨' : '早上'
}

export function noteReading(time: ClockTime, timeMs: number, { notes }: Setting): number {
  const values = { text: time.text, time: clockWords(timeMs), other: otherHalf(time, timeMs) }
  notes.push(msg('Read “{text}” as {time}. Add “{other}” for the other.', values))
  return timeMs
}

/** Which half of the day a time with no am or pm is in. Where nothing settles that, the user is asked. */
export function settledHalf(time: ClockTime, likelierMs: number, hint: Hint | undefined, setting: Setting): number {
  const [early = 0, late = early] = meanings(time)
  const hintedMs = hinted(time, hint)
  if (hintedMs !== undefined) return noteReading(time, hintedMs, setting)
  const isAsked = early >= FIRST_ASKED_MS && early < HALF_DAY_MS && late < DAY_MS
  if (!isAsked) return noteReading(time, likelierMs, setting)
  if (time.hasMinutes && setting.writes24Hours()) return noteReading(time, early, setting)
  const options = [
    { answer: `${time.text} am`, label: msg('In the morning'), value: early },
    { answer: `${time.text} pm`, label: msg('In the evening'), value: late },
  ]
  const message = msg('Is “{text}” in the morning or in the evening?', { text: time.text })
  const answer = answerTo({ message }, likelierMs === early ? options : options.toReversed(), setting)
  return answer ?? noteReading(time, likelierMs, setting)
}

/** The one meaning of an ambiguous time that fits the title's part of the day. */
function hinted(time: ClockTime, hint: Hint | undefined): number | undefined {
  const [from = 0, until = 0] = hint ? HINT_HOURS[hint] : []
  const choices = meanings(time)
  const fits = (ms: number): boolean => (ms / HOUR_MS - from + 24) % 24 < until - from
  return choices.length > 1 && !time.part ? choices.find(fits) : undefined
}

/** People are awake from about 6:00, and seldom say "at 6" of the morning. */
function likeliest(time: ClockTime, part: DayPart | undefined, setting: Setting): number {
  const [early = 0, late] = meanings(time)
  const isSmallHour = early < 5 * HOUR_MS
  if (late === undefined) return part === 'night' && isSmallHour ? early + DAY_MS : early
  if (part === 'night') return isSmallHour ? early + DAY_MS : late
  if (part) return part === 'morning' ? early : late
  if (setting.isCommand) return time.hour === 12 ? late : early
  return early < 6 * HOUR_MS || (early === 6 * HOUR_MS && time.form !== 'colon') ? late : early
}

export function canBeIn(time: ClockTime, part: DayPart): boolean {
  if (time.part && (time.part === 'morning') !== (part === 'morning')) return false
  const hours = meanings(time).map((ms) => (ms % DAY_MS) / HOUR_MS)
  return hours.some((hour) => (part === 'morning' ? hour <= 12 : hour < 6 || hour >= 12))
}

/** Both ends of "9-5" or "9am to 5pm". An end before the start is on the next day. */
export function windowMs([from, to]: HourWindow, setting: Setting, { parts, hint }: Facts = {}): [number, number] {
  const lengthMs = (start: number, end: number): number => (end - start + DAY_MS) % DAY_MS || DAY_MS
  const ends = meanings(to)
  const shortest = (start: number): number => Math.min(...ends.map((end) => lengthMs(start, end)))
  const part = from.part ?? to.part ?? parts?.[0]
  let start = likeliest(from, part, setting)
  if (to.half && !from.part && !parts?.length)
    start = meanings(from).toSorted((a, b) => shortest(a) - shortest(b))[0] ?? start
  else if (to.is24Hour && to.hour > 12 && !from.half) start = from.hour * HOUR_MS + (start % HOUR_MS)
  else if (!part && meanings(from).length > 1) start = settledHalf(from, start, hint, setting)
  return [start % DAY_MS, (start + shortest(start)) % DAY_MS]
}

/** The times of day that the facts name, in order, or none. One in the small hours of "tonight" is past 24:00. */
export function timesOfDay({ times, parts = [], window, hint }: Facts, setting: Setting): number[] {
  if (window) {
    const [start] = windowMs(window, setting, { parts, hint })
    setting.notes.push(msg('It is due at {time}, when these hours begin.', { time: clockWords(start) }))
    return [start]
  }
  const found: number[] = []
  for (const [index, time] of (times ?? []).entries()) {
    let timeMs = likeliest(time, time.part ?? parts[index] ?? parts[0], setting)
    const [early = 0, late] = meanings(time)
    if (late !== undefined && parts.length === 0 && !time.part) {
      // A list runs forwards: "8 and 8" is morning and evening, and "7 and 9pm" is all evening.
      const previous = found.at(-1)
      const next = times?.[index + 1]
      if (previous !== undefined)
        timeMs = noteReading(time, early > previous || late <= previous ? early : late, setting)
      else if (next?.half === 'pm' && time.hour < next.hour && next.hour < 12) timeMs = noteReading(time, late, setting)
      else timeMs = settledHalf(time, timeMs, hint, setting)
    }
    const part = time.part ?? (parts.length === 1 && times?.length === 1 ? parts[0] : undefined)
    if (part && !canBeIn(time, part))
      throw refusal(msg('“{text}” is not in that part of the day.', { text: time.text }))
    found.push(timeMs)
  }
  const chosen = times ? found : parts.map((part) => partTimeMs(part, setting))
  return sortedSet(chosen)
}
