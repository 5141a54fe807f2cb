import { DAY_MS, HOUR_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import type { InvalidInput } from '../../../shared/problem'
import type { Schedule } from '../../../shared/schedule'
import { range, sortedSet } from '../../schedule/sorted'
import { clockWords } from '../../schedule/words'
import { toInstant, toLocal } from '../../schedule/zones/zone'
import { midnightOf, dayText, inWeekOf, localText, movedByDate, resolveDate, weekdayAt, type Setting } from './dates'
import { checkDayRule, firstDay, isMonthly } from './day-rule'
import { DAY_RULES, DAYS, has, TIMES_OF_DAY, TODAY, type Facts } from '../facts'
import { refusal } from '../line'
import { isElapsed, NO_SPAN, span, type Span } from '../span'
import { movedBy, workdayTest } from './holidays'
import { defaultTimeMs, meanings, noteDefaultTime, noteReading, settledHalf, timesOfDay } from './hours'

const ONE_MONTH = span({ months: 1 })
/** "At 1" is seldom the small hours, unless they are this near. */
const SMALL_HOURS_WITHIN_MS = 3 * HOUR_MS

/** The days of the month or the week that begins on `first`. */
function daysFrom(first: number, length: Span): number[] {
  return range(first, movedByDate(first, length) - DAY_MS, DAY_MS)
}

function workdaysAmong(days: number[], places: number[], setting: Setting): number[] {
  const workdays = days.filter(workdayTest(setting))
  return places.flatMap((place) => workdays.at(place > 0 ? place - 1 : place) ?? [])
}

/** The days that the facts name in one month. A month that is too short for a date gives its last day. */
function daysInMonth(facts: Facts, first: number, setting: Setting): number[] {
  const days = daysFrom(first, ONE_MONTH)
  if (facts.nthWorkdays) return workdaysAmong(days, facts.nthWorkdays, setting)
  if (facts.nthWeekdays)
    return facts.nthWeekdays.flatMap(
      ({ place, weekday }) => days.filter((day) => weekdayAt(day) === weekday).at(place > 0 ? place - 1 : place) ?? [],
    )
  return (facts.monthDays ?? []).flatMap((date) => days.at(date > 0 ? Math.min(date, days.length) - 1 : date) ?? [])
}

function firstOfMonth(day: number): number {
  return day - (new Date(day).getUTCDate() - 1) * DAY_MS
}

/** The days of "friday next week" or "the 3rd of next month". */
function daysInPeriod(facts: Facts, day: number, setting: Setting): number[] {
  const newYear = Date.UTC(new Date(day).getUTCFullYear(), 0)
  if (facts.lunar) return [firstDay(facts, newYear)]
  if (facts.nthWorkdays && facts.countsInWeek)
    return workdaysAmong(daysFrom(inWeekOf(day, 1), span({ days: 7 })), facts.nthWorkdays, setting)
  if (!isMonthly(facts)) return facts.weekdays?.map((weekday) => inWeekOf(day, weekday)) ?? [day]
  const first = facts.months ? movedByDate(newYear, span({ months: Math.min(...facts.months) - 1 })) : firstOfMonth(day)
  return daysInMonth(facts, first, setting)
}

/** The first of the facts' days of the month from `earliest` on. */
function comingDay(facts: Facts, earliest: number, setting: Setting): number {
  const isShortened = !facts.lunar && !facts.weekdays && !facts.months && facts.monthDays
  if (!isShortened && !facts.nthWorkdays) return firstDay({ ...facts, weekdays: undefined }, earliest)
  const quiet = { ...setting, notes: [] }
  for (const months of range(0, 12)) {
    const first = movedByDate(firstOfMonth(earliest), span({ months }))
    if (facts.months && !facts.months.includes(new Date(first).getUTCMonth() + 1)) continue
    const found = daysInMonth(facts, first, quiet).filter((day) => day >= earliest)
    if (found.length > 0) return Math.min(...found)
  }
  throw refusal(msg('No day fits all of this.'))
}

/** The days that the facts name. A weekday or a day of the month is the first one from `earliest` on. */
function daysOf(facts: Facts, today: number, earliest: number, setting: Setting): number[] {
  const { dates, weekdays, monthDays, months } = facts
  const length = facts.delay ?? facts.ahead
  checkDayRule(facts)
  if (months && !isMonthly(facts)) throw refusal(msg('Name a day in that month, as in “on March 5”.'))
  if (dates) return dates.map((date) => resolveDate(date, today, setting))
  if (facts.year) return daysInPeriod(facts, Date.UTC(facts.year, 0), setting)
  if (length) return daysInPeriod(facts, movedBy(today, length, setting), setting)
  if (monthDays) {
    const days = monthDays.map((date) => comingDay({ ...facts, monthDays: [date] }, earliest, setting))
    const wrong = weekdays && days.find((day) => !weekdays.includes(weekdayAt(day)))
    if (wrong)
      throw refusal(msg('The weekday does not agree with the calendar, which has {day}.', { day: dayText(wrong) }))
    return days
  }
  return weekdays?.map((day) => firstDay({ weekdays: [day] }, earliest)) ?? [comingDay(facts, earliest, setting)]
}

/** With no day but today, "9" is likelier to be the next nine o'clock. */
function nextOnClock(facts: Facts, nowLocal: number, setting: Setting): number | undefined {
  const [time, another] = facts.times ?? []
  const isToday = facts.dates?.length === 1 && facts.dates[0] === TODAY
  if (!time || another || facts.parts || time.part || (has(facts, DAYS) && !isToday) || meanings(time).length < 2)
    return undefined
  const today = midnightOf(nowLocal)
  const coming = (timeMs: number): number => today + timeMs + (today + timeMs > nowLocal ? 0 : DAY_MS)
  const [sooner = 0, later = 0] = meanings(time).toSorted((a, b) => coming(a) - coming(b))
  // Once the morning's has gone, today has only one.
  if (isToday && coming(later) >= today + DAY_MS) return today + noteReading(time, Math.max(sooner, later), setting)
  const isFarIntoNight =
    sooner < 5 * HOUR_MS && coming(sooner) - nowLocal >= SMALL_HOURS_WITHIN_MS && !setting.isCommand
  return coming(settledHalf(time, isFarIntoNight ? later : sooner, facts.hint, setting))
}

/** The wall-clock times that facts without an elapsed delay name, earliest first. */
export function localTimesOf(facts: Facts, setting: Setting, untimedMs: number): number[] {
  const nowLocal = toLocal(setting.zone, setting.nowMs)
  const today = midnightOf(nowLocal)
  const next = nextOnClock(facts, nowLocal, setting)
  if (next !== undefined) return [next]
  const named = timesOfDay(facts, setting)
  const keepsNow = facts.sameTime ?? (facts.delay && !has(facts, DAY_RULES) && setting.keptTimeMs === undefined)
  const times = named.length > 0 ? named : [keepsNow ? nowLocal - today : untimedMs]
  const upcoming = (timeMs: number): number => today + (today + timeMs > nowLocal ? 0 : DAY_MS)
  if (!has(facts, [...DAYS, 'months']))
    return times.map((timeMs) => upcoming(timeMs % DAY_MS) + (timeMs % DAY_MS)).sort((a, b) => a - b)
  const days = daysOf(facts, today, upcoming(times[0] ?? 0), setting)
  if (days.length === 0) throw refusal(msg('There is no such day in that month.'))
  if (named.includes(DAY_MS)) setting.notes.push(msg('Read midnight as the end of that day.'))
  // After midnight, "tonight at 2" is still this night.
  const isThisNight = (day: number, timeMs: number): boolean =>
    day === today && timeMs > DAY_MS && upcoming(timeMs - DAY_MS) === today
  const locals = days.flatMap((day) => times.map((timeMs) => day + timeMs - (isThisNight(day, timeMs) ? DAY_MS : 0)))
  return sortedSet(locals)
}

/** The instant of "in 90 min" or "in 1 day 2 hours". */
export function afterDelay({ delay = NO_SPAN }: Facts, setting: Setting): number {
  const { zone, nowMs } = setting
  const movesDate = delay.days !== 0 || delay.months !== 0 || delay.workdays !== 0
  return (movesDate ? toInstant(zone, movedBy(toLocal(zone, nowMs), delay, setting)) : nowMs) + delay.ms
}

function inThePast(instantMs: number, facts: Facts, { zone, nowMs }: Setting): InvalidInput {
  const [local, date] = [toLocal(zone, instantMs), facts.dates?.[0]]
  if (!has(facts, [...TIMES_OF_DAY, 'delay']) && midnightOf(local) === midnightOf(toLocal(zone, nowMs)))
    return refusal(
      msg('A day with no time means {time}, which has passed today. Add a time.', { time: clockWords(local) }),
    )
  if ((date?.kind === 'relative' && date.daysAhead < 0) || facts.delay) return refusal(msg('That time has passed.'))
  return refusal(msg('{day}, {time} has passed.', { day: dayText(local), time: clockWords(local) }))
}

export function oneOffSchedule(facts: Facts, setting: Setting): Schedule {
  const { zone, nowMs } = setting
  if (facts.sameTime && !has(facts, DAYS)) throw refusal(msg('Name a day, as in “this time tomorrow”.'))
  if (isElapsed(facts.delay)) {
    const instantMs = afterDelay(facts, setting)
    if (instantMs <= nowMs) throw inThePast(instantMs, facts, setting)
    return { kind: 'once', at: new Date(instantMs).toISOString() }
  }
  const { offset = NO_SPAN } = facts
  const named = localTimesOf(facts, setting, defaultTimeMs(setting))
  const locals = named.map((local) => movedBy(local, offset, setting) + offset.ms)
  const [first = 0, ...later] = locals
  if (toInstant(zone, first) <= nowMs) throw inThePast(toInstant(zone, first), facts, setting)
  if (facts.lunar) setting.notes.push(msg('The lunar date is {day}.', { day: dayText(first) }))
  if (facts.until) setting.notes.push(msg('It is due once, on the first of these days.'))
  if (!has(facts, [...TIMES_OF_DAY, 'delay', 'sameTime'])) noteDefaultTime(setting)
  if (later.length === 0) return { kind: 'once', at: localText(first) }
  setting.notes.push(
    msg('It is due {count} times and then ends. Write “every” to repeat it.', { count: locals.length }),
  )
  return { kind: 'recurrence', start: localText(first), dates: later.map(localText) }
}
