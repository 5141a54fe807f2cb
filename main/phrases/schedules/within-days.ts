// Repeats that are measured in elapsed time, with the days and hours that they keep to.
import { DAY_MS, durationText, HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { WEEKDAYS, type RepeatingSchedule } from '../../../shared/schedule'
import { clockText } from '../../schedule/calendar'
import { range, sortedSet } from '../../schedule/sorted'
import type { Facts } from '../facts'
import { refusal } from '../line'
import type { Setting } from './dates'
import { cronDays, isMonthly, type DayRule } from './day-rule'
import { windowMs } from './hours'
import { cronTimes, onDays, type Beginning } from './on-days'

/** With shorter steps there would be too many times of day to list. */
const SHORTEST_LISTED_STEP_MS = 2 * MINUTE_MS

const dividesHour = (stepMs: number): boolean => HOUR_MS % stepMs === 0 && stepMs % MINUTE_MS === 0

function checkMinutesPast(minutesPast: number[], stepMs: number): void {
  if (minutesPast.some((minute) => minute > 59)) throw refusal(msg('An hour has no such minute.'))
  const isWholeHours = stepMs % HOUR_MS === 0 && DAY_MS % stepMs === 0
  if (!isWholeHours && !(dividesHour(stepMs) && minutesPast.length === 1))
    throw refusal(msg('Minutes past the hour need an interval that fits the clock, such as “every hour”.'))
}

/** The times of day from the start of the hours to their end, both included. */
function stepTimes(stepMs: number, hours: [number, number] | undefined, minutesPast: number[] | undefined): number[] {
  const [start, end] = hours ?? [0, DAY_MS - 1]
  const lengthMs = (end - start + DAY_MS) % DAY_MS || DAY_MS - 1
  const firsts = minutesPast?.map((minute) => start - (start % HOUR_MS) + minute * MINUTE_MS) ?? [start]
  // "Every 20 min at :45" has :05 and :25 too, so it is counted from the hour before.
  const headStartMs = dividesHour(stepMs) ? HOUR_MS : 0
  const all = firsts.flatMap((first) => range(first - headStartMs, start + lengthMs, stepMs))
  return sortedSet(all.filter((ms) => ms >= start).map((ms) => ms % DAY_MS))
}

/** "Every 30 min" counts from now. With hours or minutes past the hour, it keeps to the clock. */
export function withinDays(
  facts: Facts,
  stepMs: number,
  rule: DayRule,
  from: Beginning,
  setting: Setting,
): RepeatingSchedule {
  const { minutesPast, window } = facts
  if (facts.parts) throw refusal(msg('Give the hours for that, as in “every 30 min 9-12”.'))
  if (minutesPast) checkMinutesPast(minutesPast, stepMs)
  const hours = window && windowMs(window, setting)
  const allowedHours = hours && { from: clockText(hours[0]), to: hours[1] === 0 ? '24:00' : clockText(hours[1]) }

  const keepsToClock = stepMs < SHORTEST_LISTED_STEP_MS ? hours && dividesHour(stepMs) : (hours ?? minutesPast)
  if (!keepsToClock && !isMonthly(rule) && !rule.months) {
    const allowedDays = rule.weekdays && WEEKDAYS.filter((_, index) => rule.weekdays?.includes((index + 1) % 7))
    return { kind: 'interval', every: durationText(stepMs), allowedDays, allowedHours }
  }
  if (!keepsToClock && DAY_MS % stepMs !== 0)
    throw refusal(msg('An interval that does not fit a day can keep to weekdays and hours only.'))

  const times = stepTimes(stepMs, hours, minutesPast)
  const [first] = times
  if (first === undefined) throw refusal(msg('No time falls within those hours.'))
  if (!dividesHour(stepMs) || cronTimes(times) || !cronDays(rule)) return onDays(rule, times, from)
  // Cron cannot stop at 17:00 by itself, so it takes every hour and the allowed hours cut it short.
  const wholeDay = range(first % stepMs, DAY_MS - 1, stepMs)
  return { ...onDays(rule, wholeDay, from), allowedHours }
}
