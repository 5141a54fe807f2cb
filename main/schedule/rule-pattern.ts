// The wall-clock times of a recurrence rule, leaving COUNT and UNTIL aside. rrule-temporal finds the dates, in UTC so
// that it knows of no clock changes, and goes straight to the period asked for however long ago the rule began. Times of
// day are multiplied out here, which lets a rule that fires every second be counted by the day.
import { createRequire } from 'node:module'
import type { RRuleTemporal } from 'rrule-temporal'
import { DAY_MS, SECOND_MS } from '../../shared/duration'
import { Cache } from './cache'
import { combineTimes, dayOf, LAST_MS } from './calendar'
import type { Pattern } from './pattern'
import { PERIOD_SECONDS, refuseRule, WEEKDAY_CODES, type Rule } from './rule'
import { sortedSet } from './sorted'

const DAY_SECONDS = PERIOD_SECONDS.DAILY
/** Dates and weekdays fall together again within 40 years, so a rule that is silent for longer has ended. */
const SILENT_DAYS = 41 * 366
const MAX_TIMES_WITH_POSITIONS = 24

type Parts = Record<string, string | number | (string | number)[] | undefined>

/** Loaded at the first use, because most commands never meet a rule. */
function libraryRule(startDay: number, rule: Rule, parts: Parts): RRuleTemporal {
  const library = createRequire(import.meta.url)('rrule-temporal') as typeof import('rrule-temporal')
  const { FREQ, INTERVAL, BYMONTH, BYMONTHDAY, BYYEARDAY, BYWEEKNO, WKST, SKIP } = rule
  const BYDAY = rule.BYDAY?.map(({ weekday, nth }) => `${nth ?? ''}${WEEKDAY_CODES[weekday]}`)
  const RSCALE = SKIP && 'GREGORIAN'
  const all = { RSCALE, SKIP, FREQ, INTERVAL, BYMONTH, BYMONTHDAY, BYYEARDAY, BYWEEKNO, BYDAY, WKST, ...parts }
  const text = Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${String(value)}`))
  const start = new Date(startDay * DAY_MS).toISOString().replace(/[-:]|\.000/g, '')
  return new library.RRuleTemporal({
    rruleString: `DTSTART:${start}\nRRULE:${text.join(';')}`,
    maxIterations: Math.ceil((2 * SILENT_DAYS * DAY_SECONDS) / PERIOD_SECONDS[all.FREQ]),
  })
}

/** Remembers its last answer, which holds for every day up to the one it found. */
function dayFinder(find: (day: number) => number): (day: number) => number {
  let askedDay = Infinity
  let foundDay = Infinity
  return (day) => {
    if (day < askedDay || day > foundDay) {
      foundDay = find(day)
      askedDay = day
      if (foundDay > dayOf(LAST_MS)) foundDay = Infinity
    }
    return foundDay
  }
}

function libraryDays(dates: RRuleTemporal): (day: number) => number {
  return dayFinder((day) => {
    try {
      return dayOf(dates.next(new Date(day * DAY_MS), true)?.epochMilliseconds ?? Infinity)
    } catch (error) {
      // This is how the library says that it has searched as far as it may.
      if (error instanceof RangeError || /^Maximum /.test((error as Error).message)) return Infinity
      throw error
    }
  })
}

function atPositions(times: Int32Array, positions: number[] | undefined): Int32Array {
  if (!positions) return times
  return Int32Array.from(sortedSet(positions.flatMap((position) => times.at(position - Number(position > 0)) ?? [])))
}

/** For FREQ=HOURLY and finer: periods are laid over the days, and the BY parts keep some of them. */
function withinDays(rule: Rule, startSecond: number, inPeriod: Int32Array): Pattern {
  const unit = PERIOD_SECONDS[rule.FREQ]
  const step = unit * rule.INTERVAL
  const origin = Math.floor(startSecond / unit) * unit
  const keeps = (second: number): boolean =>
    (rule.BYHOUR?.includes(Math.floor(second / 3600)) ?? true) &&
    (unit > 60 || (rule.BYMINUTE?.includes(Math.floor(second / 60) % 60) ?? true)) &&
    (unit > 1 || (rule.BYSECOND?.includes(second % 60) ?? true))
  /** From midnight to the next period. */
  const phaseOn = (day: number): number => (((origin - day * DAY_SECONDS) % step) + step) % step
  const timesByPhase = new Cache<number, Int32Array>()
  const timesOn = (day: number): Int32Array =>
    timesByPhase.get(phaseOn(day), () => {
      const times: number[] = []
      for (let second = phaseOn(day); second < DAY_SECONDS; second += step)
        if (keeps(second)) for (const offset of inPeriod) times.push(second + offset)
      return Int32Array.from(times)
    })

  const startDay = Math.floor(startSecond / DAY_SECONDS)
  const limitsDates = rule.BYDAY ?? rule.BYMONTH ?? rule.BYMONTHDAY ?? rule.BYYEARDAY
  const everyDate = { FREQ: 'YEARLY', INTERVAL: 1, ...(!rule.BYDAY && { BYDAY: WEEKDAY_CODES }) }
  const nextDate = limitsDates ? libraryDays(libraryRule(startDay, rule, everyDate)) : (day: number) => day
  const nextDay = dayFinder((from) => {
    const lastDay = Math.min(dayOf(LAST_MS), from + SILENT_DAYS + step / DAY_SECONDS)
    for (let day = from; day <= lastDay;) {
      if (timesOn(day).length === 0) day += Math.max(1, Math.floor(phaseOn(day) / DAY_SECONDS))
      else if (nextDate(day) === day) return day
      else day = nextDate(day)
    }
    return Infinity
  })
  return { nextDay, timesOn }
}

export function rulePattern(rule: Rule, startLocalMs: number): Pattern {
  const start = new Date(startLocalMs)
  const startDay = dayOf(startLocalMs)
  const unit = PERIOD_SECONDS[rule.FREQ]
  const BYHOUR = unit > 3600 ? (rule.BYHOUR ?? [start.getUTCHours()]) : [0]
  const BYMINUTE = unit > 60 ? (rule.BYMINUTE ?? [start.getUTCMinutes()]) : [0]
  const BYSECOND = unit > 1 ? (rule.BYSECOND ?? [start.getUTCSeconds()]) : [0]
  const { BYSETPOS } = rule
  const times = atPositions(combineTimes(BYHOUR, BYMINUTE, BYSECOND), unit > DAY_SECONDS ? undefined : BYSETPOS)

  if (times.length === 0) return { nextDay: () => Infinity, timesOn: () => times }
  if (unit < DAY_SECONDS) return withinDays(rule, Math.floor(startLocalMs / SECOND_MS), times)
  if (unit === DAY_SECONDS || !BYSETPOS || times.length === 1) {
    const dates = libraryRule(startDay, rule, unit === DAY_SECONDS ? {} : { BYSETPOS })
    return { nextDay: libraryDays(dates), timesOn: () => times }
  }

  // The positions choose among dates and times together, so the library has to see both.
  if (times.length > MAX_TIMES_WITH_POSITIONS)
    throw refuseRule(`With BYSETPOS, a rule can have at most ${MAX_TIMES_WITH_POSITIONS} times of day.`)
  const dateTimes = libraryRule(startDay, rule, { BYHOUR, BYMINUTE, BYSECOND, BYSETPOS })
  const timesByDay = new Cache<number, Int32Array>()
  const timesOn = (day: number): Int32Array =>
    timesByDay.get(day, () => {
      const found = dateTimes.between(new Date(day * DAY_MS), new Date((day + 1) * DAY_MS - 1), true)
      return Int32Array.from(found, (time) => (time.epochMilliseconds - day * DAY_MS) / SECOND_MS)
    })
  return { nextDay: libraryDays(dateTimes), timesOn }
}
