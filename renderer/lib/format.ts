// Dates, times and numbers follow the user's locale; the words around them are English.
import { DAY_MS, durationText, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/duration'
import { daysBetween } from './calendar'
import { now } from './now'

const formats = new Map<string, Intl.DateTimeFormat>()

export function formatDate(ms: number, options: Intl.DateTimeFormatOptions): string {
  // A formatter keeps the zone it was made in, so the key changes when the machine's zone does.
  const key = `${new Date().getTimezoneOffset()}${JSON.stringify(options)}`
  const format = formats.get(key) ?? new Intl.DateTimeFormat(navigator.language, options)
  formats.set(key, format)
  return format.format(ms)
}

/** "14:20", or "14:20:05". */
export function formatTime(ms: number, seconds: boolean = false): string {
  return formatDate(ms, { timeStyle: seconds ? 'medium' : 'short' })
}

const NEAR_DAYS: Record<number, string> = { [-1]: 'yesterday', 0: 'today', 1: 'tomorrow' }

/** "today", "tomorrow", "Fri 15 Jan", and the year where it is another. */
export function formatDay(ms: number): string {
  const year = new Date(ms).getFullYear() === new Date(now()).getFullYear() ? undefined : 'numeric'
  return NEAR_DAYS[daysBetween(now(), ms)] ?? formatDate(ms, { weekday: 'short', day: 'numeric', month: 'short', year })
}

/** "today 14:20", "Fri 15 Jan 09:00". */
export function formatWhen(ms: number, seconds: boolean = false): string {
  return `${formatDay(ms)} ${formatTime(ms, seconds)}`
}

/** "in 20 min", "3 h ago". */
export function formatRelative(ms: number): string {
  const distanceMs = Math.abs(ms - now())
  const days = Math.abs(daysBetween(now(), ms))
  let amount = days === 1 ? '1 day' : `${formatCount(days)} days`
  if (distanceMs < MINUTE_MS - SECOND_MS) amount = `${Math.ceil(distanceMs / SECOND_MS)} s`
  else if (distanceMs < HOUR_MS - MINUTE_MS / 2) amount = `${Math.round(distanceMs / MINUTE_MS)} min`
  else if (distanceMs < DAY_MS || days === 0) amount = `${Math.round(distanceMs / HOUR_MS)} h`
  return ms > now() ? `in ${amount}` : `${amount} ago`
}

/** How long something took: "40ms", "2.4s", "3m 12s". */
export function formatDuration(ms: number): string {
  if (ms < SECOND_MS) return `${Math.max(0, Math.round(ms))}ms`
  if (ms < 10 * SECOND_MS) return `${formatCount(Math.round(ms / 100) / 10)}s`
  return durationText(ms)
    .split(/(?<=[a-z])/)
    .slice(0, 2)
    .join(' ')
}

export function formatCount(count: number): string {
  return count.toLocaleString(navigator.language)
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

export function usesTwelveHours(): boolean {
  return new Intl.DateTimeFormat(navigator.language, { hour: 'numeric' }).resolvedOptions().hour12 === true
}

/** The engine describes schedules with a 24-hour clock. This writes those times as the locale does. */
export function withLocalTimes(description: string): string {
  return description.replace(/(?<![\w:+-])(?:[01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?(?![\w:])/g, (time, seconds) =>
    formatTime(new Date(`2001-01-01T${time}`).getTime(), Boolean(seconds)),
  )
}
