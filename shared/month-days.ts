// A typed or picked 29th, 30th or 31st means the last day of a month that is too short for it. Cron and recurrence rules
// leave such a month out, so the dates are written in a way that every calendar program reads as was meant.

export const SHORTEST_MONTH = 28
const LAST_DAY = -1

/** A rule's dates. With `positions`, they are candidates, and BYSETPOS picks among those that a month has. */
export interface RuleDates {
  monthDays: number[]
  positions?: number[]
}

/** The 31st is the last day. The 30th is the last of the 28th, 29th and 30th. */
export function orLastDay(dates: number[]): RuleDates {
  const latest = Math.max(...dates)
  if (latest <= SHORTEST_MONTH) return { monthDays: dates }
  if (latest === 31 || dates.some((date) => date < 0))
    return { monthDays: [...dates.filter((date) => date !== 31 && date !== LAST_DAY), LAST_DAY] }
  const standIns = [28, 29, 30].filter((date) => date <= latest)
  const monthDays = [...new Set([...dates, ...standIns])].sort((a, b) => a - b)
  const earlier = monthDays.flatMap((date, index) => (date < latest && dates.includes(date) ? index + 1 : []))
  return { monthDays, positions: [...earlier, LAST_DAY] }
}

/** The dates that `orLastDay` turns into these candidates and positions, if there are such. */
export function datesMeant(monthDays: number[], positions: number[]): number[] | undefined {
  const dates = monthDays.filter((_, index) => positions.includes(index + 1) || index === monthDays.length - 1)
  const written = orLastDay(dates)
  const hasSamePositions = written.positions?.toSorted().join() === positions.toSorted().join()
  return hasSamePositions && written.monthDays.join() === monthDays.join() ? dates : undefined
}
