// rrule-temporal's answers, as a pattern. It works in UTC, so that it knows of no clock changes, and goes straight to
// the period asked for however long ago the rule began. It expands a whole period for each question, so it is asked
// about a block of days at a time and the answers are kept.
import type { RRuleTemporal } from 'rrule-temporal'
import { DAY_MS, SECOND_MS } from '../../../shared/duration'
import { Cache } from '../cache'
import { dayOf, firstDayOf, LAST_MS, monthNumberOf, SILENT_DAYS } from '../calendar'
import { ruleLibrary } from '../libraries'
import type { Pattern } from '../pattern'
import { PERIOD_SECONDS, WEEKDAY_CODES, withDefaults, type Rule } from './rule'
import { countBelow } from '../sorted'

const KEPT_BLOCKS = 128

function libraryRule(rule: Rule, startDay: number): RRuleTemporal {
  const BYDAY = rule.BYDAY?.map(({ weekday, nth }) => `${nth ?? ''}${WEEKDAY_CODES[weekday]}`)
  const parts = Object.entries({ RSCALE: rule.SKIP && 'GREGORIAN', ...rule, BYDAY })
  const text = parts.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${String(value)}`)).join(';')
  const start = new Date(startDay * DAY_MS).toISOString().replace(/[-:]|\.000/g, '')
  return new (ruleLibrary().RRuleTemporal)({
    rruleString: `DTSTART:${start}\nRRULE:${text}`,
    maxIterations: Math.ceil((SILENT_DAYS * PERIOD_SECONDS.DAILY) / PERIOD_SECONDS[rule.FREQ]) + 2,
  })
}

/** With SKIP the library does walk from the start, so the yearly rule is begun again shortly before the day. */
function restartedNear(rule: Rule, startDay: number, day: number): RRuleTemporal {
  const yearOf = (each: number): number => Math.floor(monthNumberOf(Math.min(each, dayOf(LAST_MS))) / 12)
  const periods = Math.max(0, Math.floor((yearOf(day) - yearOf(startDay)) / rule.INTERVAL) - 1)
  const newStartDay = firstDayOf((yearOf(startDay) + periods * rule.INTERVAL) * 12)
  return libraryRule(withDefaults(rule, new Date(startDay * DAY_MS)), newStartDay)
}

/** The library throws where it has searched as far as it may, or has left the range of dates. */
function orNone<Found>(search: () => Found): Found | undefined {
  try {
    return search()
  } catch (error) {
    if (error instanceof RangeError || /^Maximum /.test((error as Error).message)) return undefined
    throw error
  }
}

/** For a monthly or yearly rule with no COUNT or UNTIL, from the midnight that starts `startDay`. */
export class LibraryPattern implements Pattern {
  private readonly ruleNear: (date: Date) => RRuleTemporal
  private readonly blockMs: number
  /** The times in each block, and the first day after it that has any. */
  private readonly blocks = new Cache<number, { timesMs: number[]; laterDay?: number }>(KEPT_BLOCKS)

  constructor(rule: Rule, startDay: number) {
    const fromStart = rule.SKIP ? undefined : libraryRule(rule, startDay)
    this.ruleNear = (date) => fromStart ?? restartedNear(rule, startDay, dayOf(date.getTime()))
    this.blockMs = (rule.FREQ === 'YEARLY' ? 366 : 128) * DAY_MS
  }

  nextDay(day: number): number {
    const index = Math.floor((day * DAY_MS) / this.blockMs)
    const block = this.block(index)
    const foundMs = block.timesMs[countBelow(block.timesMs, day * DAY_MS)]
    if (foundMs === undefined) block.laterDay ??= this.firstDayFrom(index + 1)
    const foundDay = foundMs === undefined ? (block.laterDay ?? Infinity) : dayOf(foundMs)
    return foundDay > dayOf(LAST_MS) ? Infinity : foundDay
  }

  timesOn(day: number): Int32Array {
    const dayMs = day * DAY_MS
    const { timesMs } = this.block(Math.floor(dayMs / this.blockMs))
    const ofDay = timesMs.slice(countBelow(timesMs, dayMs), countBelow(timesMs, dayMs + DAY_MS))
    return Int32Array.from(ofDay, (ms) => (ms - dayMs) / SECOND_MS)
  }

  private block(index: number): { timesMs: number[]; laterDay?: number } {
    return this.blocks.get(index, () => {
      const first = new Date(index * this.blockMs)
      const last = new Date((index + 1) * this.blockMs - 1)
      const found = orNone(() => this.ruleNear(first).between(first, last, true)) ?? []
      return { timesMs: found.map((time) => time.epochMilliseconds) }
    })
  }

  private firstDayFrom(index: number): number {
    const first = new Date(index * this.blockMs)
    return dayOf(orNone(() => this.ruleNear(first).next(first, true))?.epochMilliseconds ?? Infinity)
  }
}
