// A recurrence: its start, its rule and its added dates, less its exceptions, once for each alarm offset.
import { DAY_MS, durationMs, SECOND_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { ScheduleOf } from '../../../shared/schedule'
import { Cache } from '../cache'
import { dayOf, secondOfDay } from '../calendar'
import { checkCountedStart, instantOf, lastInstantOf, localOf, readDateTime, type DateTime } from '../date-time'
import { clipped, firstTimes, listPattern, movedByDays, type Pattern } from '../pattern'
import { parseRule, PERIOD_SECONDS, refuseRule, type Rule } from './rule'
import { rulePattern } from './pattern'
import { listSeries, union, without, type Series } from '../series'
import { sortedSet, Stretches } from '../sorted'
import type { Zone } from '../zones/zone'
import { fixedTimeNote, FixedTimeSeries } from '../zones/zoned'

/** Slots from several offsets may coincide, so they are counted one by one. These limits keep that quick. */
const MAX_OFFSETS = 20
const MAX_DAILY_TIMES_WITH_OFFSETS = 48
const MAX_SINGLE_SLOTS = 2 * LIMITS.dates

/** Adds days to a rule's own, before its start and end are applied. */
type Extend = (pattern: Pattern) => Pattern

const patterns = new Cache<string, Pattern>()

/** The rule's times after the start, which is itself the first occurrence and the first of COUNT. */
function timesAfterStart(text: string, rule: Rule, startMs: number, zone: Zone, extend: Extend): Pattern {
  const endless = patterns.get(`${startMs} ${text}`, () => {
    const pattern = rulePattern(rule, startMs)
    if (pattern.nextDay(dayOf(startMs)) === Infinity)
      throw refuseRule(msg('No date fits this rule, so it would never repeat.'))
    return pattern
  })
  if (rule.COUNT) checkCountedStart(startMs, 'schedule.start')
  const lastMs = rule.UNTIL ? zone.latestLocal(lastInstantOf(rule.UNTIL, zone)) : Infinity
  if (dayOf(lastMs) < dayOf(startMs)) throw refuseRule(msg('The rule ends (UNTIL) before it starts.'))
  const pattern = clipped(extend(endless), startMs + 1, lastMs)
  return rule.COUNT ? firstTimes(pattern, dayOf(startMs), rule.COUNT - 1) : pattern
}

/** At most; a day may have fewer. */
function dailyTimes(rule: Rule): number {
  const unit = PERIOD_SECONDS[rule.FREQ]
  const expanding = [unit > 3600 && rule.BYHOUR, unit > 60 && rule.BYMINUTE, unit > 1 && rule.BYSECOND]
  const periods = Math.ceil(PERIOD_SECONDS.DAILY / (unit * rule.INTERVAL))
  return expanding.reduce((product, values) => product * (values ? values.length : 1), periods)
}

function readTimes(texts: string[] | undefined): Int32Array | undefined {
  if (!texts?.length) return undefined
  if (texts.includes('24:00')) throw new InvalidInput(msg('Write midnight as 00:00 here.'), 'schedule.times')
  return Int32Array.from(sortedSet(texts.map(secondOfDay)))
}

interface Offset {
  days: number
  elapsedMs: number
}

function readOffsets(texts: string[] | undefined, timesEachDay: number): Offset[] {
  const offsets = [...new Set(texts?.length ? texts : ['0s'])]
  if (offsets.length > MAX_OFFSETS)
    throw new InvalidInput(
      msg('A recurrence can have at most {count} offsets.', { count: MAX_OFFSETS }),
      'schedule.offsets',
    )
  if (offsets.length > 1 && timesEachDay > MAX_DAILY_TIMES_WITH_OFFSETS)
    throw new InvalidInput(
      msg('A rule that repeats more than {count} times a day can have only one offset.', {
        count: MAX_DAILY_TIMES_WITH_OFFSETS,
      }),
      'schedule.offsets',
    )
  return offsets.map((text) => {
    const sign = text.startsWith('-') ? -1 : 1
    const lengthMs = durationMs(text.replace('-', ''))
    if (!(lengthMs <= LIMITS.durationDays * DAY_MS))
      throw new InvalidInput(msg('An offset cannot pass 100 years.'), 'schedule.offsets')
    const days = Number(/(\d+)d/.exec(text)?.[1] ?? 0)
    return { days: sign * days, elapsedMs: sign * (lengthMs - days * DAY_MS) }
  })
}

/** The slots of one offset, from occurrences that have already been moved by its days. */
function alarms(series: Series, { days, elapsedMs }: Offset, zone: Zone): Series {
  if (days === 0 && elapsedMs === 0) return series
  return {
    next: (afterMs) => series.next(afterMs - elapsedMs) + elapsedMs,
    count: (afterMs, untilMs) => series.count(afterMs - elapsedMs, untilMs - elapsedMs),
    detail: (ms) => ({
      note: elapsedMs === 0 ? series.detail?.(ms)?.note : undefined,
      occurrenceMs: days === 0 ? ms - elapsedMs : zone.toInstant(zone.toLocal(ms - elapsedMs) - days * DAY_MS),
    }),
  }
}

/** Single dates, with the note of any that a clock change touches. */
export function dateSeries(dates: DateTime[], zone: Zone): Series {
  const localByInstant = new Map(dates.map((date) => [instantOf(date, zone), date]))
  return {
    ...listSeries(sortedSet(localByInstant.keys())),
    detail(ms) {
      const date = localByInstant.get(ms)
      return date && date.offsetMs === undefined ? { note: fixedTimeNote(zone, date.localMs) } : undefined
    },
  }
}

export function recurrenceSeries(schedule: ScheduleOf<'recurrence'>, zone: Zone, extend: Extend): Series {
  const start = readDateTime(schedule.start, 'schedule.start')
  const startMs = localOf(start, zone)
  const times = readTimes(schedule.times)
  const rule = schedule.rule === undefined ? undefined : parseRule(schedule.rule)
  const repeats = rule && timesAfterStart(schedule.rule ?? '', rule, startMs, zone, extend)
  const pattern =
    repeats && times
      ? clipped({ nextDay: (day) => repeats.nextDay(day), timesOn: () => times }, startMs, Infinity)
      : repeats

  const timesMs = times ? Array.from(times, (second) => second * SECOND_MS) : [startMs - dayOf(startMs) * DAY_MS]
  const onDay = (day: number): DateTime[] =>
    timesMs.map((timeMs) => ({ localMs: day * DAY_MS + timeMs, dateOnly: false }))
  const added = (schedule.dates ?? []).map((text) => readDateTime(text, 'schedule.dates'))
  const exceptions = (schedule.exceptDates ?? []).map((text) => readDateTime(text, 'schedule.exceptDates'))
  const offsets = readOffsets(schedule.offsets, times?.length ?? (rule ? dailyTimes(rule) : 1))
  if ((added.length * (times?.length ?? 1) + exceptions.length) * offsets.length > MAX_SINGLE_SLOTS)
    throw new InvalidInput(
      msg('The added and excepted dates come to over {count, number} slots.', { count: MAX_SINGLE_SLOTS }),
      'schedule.dates',
    )
  const starts = times ? onDay(dayOf(startMs)).filter((date) => date.localMs >= startMs) : [start]
  // Added dates may span decades. As a pattern, they ask the zone only about the days that somebody looks at.
  const listedMs: number[] = []
  const others: DateTime[] = starts
  for (const stated of added)
    for (const date of stated.dateOnly ? onDay(dayOf(stated.localMs)) : [stated])
      if (date.offsetMs === undefined && date.localMs % SECOND_MS === 0) listedMs.push(date.localMs)
      else others.push(date)
  const listed = listedMs.length > 0 ? listPattern(sortedSet(listedMs)) : undefined

  const occurrences = (days: number): Series => {
    const move = (date: DateTime): DateTime =>
      days === 0 ? date : { localMs: localOf(date, zone) + days * DAY_MS, dateOnly: date.dateOnly }
    const seriesOf = (found?: Pattern): Series[] => (found ? [new FixedTimeSeries(movedByDays(found, days), zone)] : [])
    const all = union([...seriesOf(pattern), dateSeries(others.map(move), zone), ...seriesOf(listed)])
    if (exceptions.length === 0) return all
    const removed = exceptions.map(move).map((date) => [instantOf(date, zone), lastInstantOf(date, zone) + 1] as const)
    return without(all, new Stretches(removed))
  }
  return union(offsets.map((offset) => alarms(occurrences(offset.days), offset, zone)))
}
