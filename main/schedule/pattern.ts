import { DAY_MS, SECOND_MS } from '../../shared/duration'
import { present } from '../../shared/invariant'
import { dayOf } from './calendar'
import { countBelow } from './sorted'

/** Wall-clock times, with no zone: what a cron expression or a recurrence rule describes. */
export interface Pattern {
  /** The first day from this one on that has times, or Infinity. */
  nextDay(day: number): number
  /** The rising seconds of a day that `nextDay` gave. */
  timesOn(day: number): Int32Array
}

function timesBefore(times: Int32Array, day: number, localMs: number): number {
  return countBelow(times, Math.ceil((localMs - day * DAY_MS) / SECOND_MS))
}

/** The first time at or after this one, or Infinity. */
export function nextLocal(pattern: Pattern, localMs: number): number {
  const today = dayOf(localMs)
  let day = pattern.nextDay(today)
  if (day === today) {
    const times = pattern.timesOn(day)
    const second = times[timesBefore(times, day, localMs)]
    if (second !== undefined) return day * DAY_MS + second * SECOND_MS
    day = pattern.nextDay(today + 1)
  }
  if (day === Infinity) return Infinity
  const firstSecond = present(pattern.timesOn(day)[0])
  return day * DAY_MS + firstSecond * SECOND_MS
}

/** How many times lie in [fromMs, untilMs). The cost follows the days, not the times. */
export function countLocal(pattern: Pattern, fromMs: number, untilMs: number): number {
  let count = 0
  for (let day = pattern.nextDay(dayOf(fromMs)); day * DAY_MS < untilMs; day = pattern.nextDay(day + 1)) {
    const times = pattern.timesOn(day)
    count += timesBefore(times, day, untilMs) - timesBefore(times, day, fromMs)
  }
  return count
}

/** The times of the pattern that lie in [firstMs, lastMs]. */
export function clipped(pattern: Pattern, firstMs: number, lastMs: number): Pattern {
  const firstDay = dayOf(firstMs)
  const lastDay = dayOf(lastMs)
  const timesOn = (day: number): Int32Array => {
    const times = pattern.timesOn(day)
    if (day !== firstDay && day !== lastDay) return times
    return times.subarray(timesBefore(times, day, firstMs), timesBefore(times, day, lastMs + 1))
  }
  const nextDay = (from: number): number => {
    const day = from > lastDay ? Infinity : pattern.nextDay(Math.max(from, firstDay))
    if (day > lastDay || day === Infinity) return Infinity
    return timesOn(day).length > 0 ? day : nextDay(day + 1)
  }
  return { nextDay, timesOn }
}

/** The first `limit` times from a day on. The days are walked once, and only as far as anybody has asked. */
export function firstTimes(pattern: Pattern, startDay: number, limit: number): Pattern {
  let reachedDay = startDay - 1
  let left = limit
  let keptOnReachedDay = 0
  return {
    nextDay(from) {
      const day = left === 0 && from > reachedDay ? Infinity : pattern.nextDay(from)
      while (left > 0 && reachedDay < day && day < Infinity) {
        reachedDay = pattern.nextDay(reachedDay + 1)
        keptOnReachedDay = Math.min(left, pattern.timesOn(reachedDay).length)
        left -= keptOnReachedDay
      }
      return day > reachedDay ? Infinity : day
    },
    timesOn: (day) => (day === reachedDay ? pattern.timesOn(day).subarray(0, keptOnReachedDay) : pattern.timesOn(day)),
  }
}

/** These times, which rise and are whole seconds. */
export function listPattern(localsMs: number[]): Pattern {
  const firstOn = (day: number): number => countBelow(localsMs, day * DAY_MS)
  return {
    nextDay: (day) => dayOf(localsMs[firstOn(day)] ?? Infinity),
    timesOn: (day) =>
      Int32Array.from(localsMs.slice(firstOn(day), firstOn(day + 1)), (ms) => (ms - day * DAY_MS) / SECOND_MS),
  }
}

export function movedByDays(pattern: Pattern, days: number): Pattern {
  if (days === 0) return pattern
  return { nextDay: (day) => pattern.nextDay(day - days) + days, timesOn: (day) => pattern.timesOn(day - days) }
}
