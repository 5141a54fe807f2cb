// Older calendars may give an event several RRULEs, and EXRULEs that take occurrences away. A schedule has one rule.
import { DAY_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { LAST_MS } from '../../schedule/calendar'
import { nextSlots } from '../../schedule/compile'
import { flawAt } from '../reader'
import type { Property } from './components'
import { ruleTimetable } from './rules'

/** After 28 years, each date falls on the same weekday again. */
const CYCLE_MS = 10_227 * DAY_MS

export interface Rule {
  text: string
  property: Property
}

interface Rules {
  rule?: string
  /** Further rules that never end, and so cannot be listed in `dates`. */
  endlessRules: string[]
  dates: number[]
  exceptDates: number[]
}

const hasEnd = ({ text }: Rule): boolean => /(?:COUNT|UNTIL)=/.test(text)

/** The rule's own times, up to `lastMs`. Unlike in a schedule, the start is one of them only if it fits the rule. */
function timesOf({ text, property }: Rule, startMs: number, lastMs: number = LAST_MS): number[] {
  const pattern = text.split(';').filter((part) => !/^(?:COUNT|UNTIL|INTERVAL)=/.test(part))
  const skipped = ruleTimetable(startMs - CYCLE_MS, pattern.join(';')).next(startMs - 1) === startMs ? 0 : 1
  const rule = text.replace(/(?<=COUNT=)\d+/, (count) => String(Number(count) + skipped))
  const timetable = ruleTimetable(startMs, rule)
  const count = timetable.count(startMs - 1, lastMs)
  if (count > LIMITS.dates)
    throw flawAt(
      property,
      msg('This further rule gives over {limit, number} dates, too many to list. Give the event an earlier end.', {
        limit: LIMITS.dates,
      }),
    )
  return nextSlots(timetable, startMs - 1, count).slice(skipped)
}

/** Keeps one rule, and lists the times of the others where they end. `dates` are the event's own. */
export function combinedRules(startMs: number, rules: Rule[], dates: number[]): Rules {
  const adding = rules.filter(({ property }) => property.name === 'RRULE')
  const removing = rules.filter(({ property }) => property.name !== 'RRULE')
  const [first, ...others] = adding.toSorted((a, b) => Number(hasEnd(a)) - Number(hasEnd(b)))
  const allDates = [...dates, ...others.filter(hasEnd).flatMap((rule) => timesOf(rule, startMs))]
  const exceptDates = removing.flatMap((rule) => {
    if (hasEnd(rule)) return timesOf(rule, startMs)
    if (first && !hasEnd(first))
      throw flawAt(
        rule.property,
        msg('No schedule here can leave out dates by a rule for ever. Give the event an end.'),
      )
    const lastByRuleMs = ruleTimetable(startMs, first?.text).span(startMs - 1, LAST_MS)?.lastMs ?? startMs
    const lastMs = allDates.reduce((a, b) => Math.max(a, b), lastByRuleMs)
    return timesOf(rule, startMs, lastMs)
  })
  const endlessRules = others.filter((rule) => !hasEnd(rule)).map(({ text }) => text)
  return { rule: first?.text, endlessRules, dates: allDates, exceptDates }
}
