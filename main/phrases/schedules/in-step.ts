import { DAY_MS } from '../../../shared/duration'
import { localOf, readDateTime } from '../../schedule/date-time'
import { parseRule, type Rule } from '../../schedule/recurrence/rule'
import { zoneNamed } from '../../schedule/zones/zone'
import { DAY_RULES, has, type Facts } from '../facts'
import { unlessRefused } from '../line'
import { roughMs } from '../span'
import { inWeekOf, midnightOf, type Setting } from './dates'

/** Each frequency's length as `roughMs` counts it, and the first day of the period that holds a day. */
const PERIODS: Partial<Record<Rule['FREQ'], { days: number; firstDay(day: Date): number }>> = {
  DAILY: { days: 1, firstDay: (day) => day.getTime() },
  WEEKLY: { days: 7, firstDay: (day) => inWeekOf(day.getTime(), 1) },
  MONTHLY: { days: 30, firstDay: (day) => Date.UTC(day.getUTCFullYear(), day.getUTCMonth()) },
  YEARLY: { days: 360, firstDay: (day) => Date.UTC(day.getUTCFullYear(), 0) },
}

/** The day to begin from, so that "every other friday" stays in the weeks of the fortnightly schedule that it replaces. */
export function dayInStep(facts: Facts, { replaced, zone }: Setting): number | undefined {
  if (replaced?.kind !== 'recurrence' || !facts.period) return undefined
  const { rule = '', start } = replaced
  const before = unlessRefused(() => ({ ...parseRule(rule), start: readDateTime(start, 'schedule.start') }))
  const period = before && before.INTERVAL > 1 ? PERIODS[before.FREQ] : undefined
  if (!before || !period || period.days * DAY_MS * before.INTERVAL !== roughMs(facts.period)) return undefined
  const day = midnightOf(localOf(before.start, zoneNamed(zone)))
  return has(facts, [...DAY_RULES, 'dates']) ? period.firstDay(new Date(day)) : day
}
