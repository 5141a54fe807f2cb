// Days of the local calendar, which are not all 24 hours long.
import { DAY_MS } from '../../shared/duration'

/** Midnight, `days` after the day that holds `ms`. */
export function startOfDay(ms: number, days: number = 0): number {
  const date = new Date(ms)
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime()
}

export function daysBetween(fromMs: number, untilMs: number): number {
  return Math.round((startOfDay(untilMs) - startOfDay(fromMs)) / DAY_MS)
}

/** The given hour on the day after the one that holds `ms`. */
export function tomorrowAt(hour: number, ms: number = Date.now()): number {
  return new Date(startOfDay(ms, 1)).setHours(hour)
}

/** The same time on the clock, on the next day. */
export function dayLater(ms: number): number {
  const date = new Date(ms)
  return date.setDate(date.getDate() + 1)
}

/** A time of day such as "08:30", `days` after the day that holds `ms`. */
export function atTimeOfDay(time: string, ms: number, days: number = 0): number {
  const [hour = 0, minute = 0] = time.split(':').map(Number)
  return new Date(startOfDay(ms, days)).setHours(hour, minute)
}

/** Before this hour the night is not over, so the morning still to come is today's. */
const DAWN_HOUR = 5

/** The user's `morning` after the coming night, or after this one. */
export function nextMorning(morning: string, ms: number = Date.now()): number {
  const todayMs = atTimeOfDay(morning, ms)
  return new Date(ms).getHours() < DAWN_HOUR && todayMs > ms ? todayMs : atTimeOfDay(morning, ms, 1)
}

/** The locale's first day of the week, numbered as `Date.getDay` does: Sunday is 0. */
export function firstWeekday(): number {
  type Week = { firstDay: number }
  const locale: Intl.Locale & { getWeekInfo?: () => Week; weekInfo?: Week } = new Intl.Locale(navigator.language)
  return ((locale.getWeekInfo?.() ?? locale.weekInfo)?.firstDay ?? 1) % 7
}

/** The value of a `datetime-local` input. Its first ten characters are the value of a `date` input. */
export function inputValue(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

/** Consecutive items of the same day, together and in their order. */
export function byDay<Item>(items: Item[], instantOf: (item: Item) => number): { day: number; items: Item[] }[] {
  const groups: { day: number; items: Item[] }[] = []
  for (const item of items) {
    const day = startOfDay(instantOf(item))
    if (groups.at(-1)?.day !== day) groups.push({ day, items: [] })
    groups.at(-1)?.items.push(item)
  }
  return groups
}
