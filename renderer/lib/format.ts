// Dates, times and numbers follow the user's locale; the words around them are messages.
import { displayLocale } from '../../shared/api/desktop'
import { DAY_MS, durationParts, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/duration'
import { capitalized, msg, type Text } from '../../shared/messages/text'
import { say, t, useFormats } from '../../shared/messages/say'
import { daysBetween } from './calendar'
import { now } from './now'

export function locale(): string {
  return displayLocale(navigator.language)
}

const formats = new Map<string, Intl.DateTimeFormat>()

export function formatDate(ms: number, options: Intl.DateTimeFormatOptions): string {
  // A formatter keeps the zone it was made in, so the key changes when the machine's zone does.
  const key = `${locale()}${new Date().getTimezoneOffset()}${JSON.stringify(options)}`
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale(), options)
  formats.set(key, format)
  return format.format(ms)
}

/** "14:20", or "14:20:05". */
export function formatTime(ms: number, seconds: boolean = false): string {
  return formatDate(ms, { timeStyle: seconds ? 'medium' : 'short' })
}

/** Makes the times and dates inside the engine's messages follow the locale too. */
export function useLocalFormats(): void {
  useFormats({
    '@timeOfDay': ({ time }) => {
      const [hour = 0, minute = 0, second] = time.split(':').map(Number)
      const timeStyle = second === undefined ? 'short' : 'medium'
      return formatDate(Date.UTC(2001, 0, 1, hour, minute, second ?? 0), { timeStyle, timeZone: 'UTC' })
    },
    '@day': ({ date }) => formatDay(new Date(`${date}T12:00`).getTime()),
    '@date': ({ wallMs, ...parts }) => formatDate(wallMs, { ...parts, timeZone: 'UTC' }),
  })
}

const NEAR_DAYS: Record<number, Text> = { [-1]: msg('yesterday'), 0: msg('today'), 1: msg('tomorrow') }

/** "today", "tomorrow", "Fri 15 Jan", and the year where it is another. */
export function formatDay(ms: number): string {
  const near = NEAR_DAYS[daysBetween(now(), ms)]
  const year = new Date(ms).getFullYear() === new Date(now()).getFullYear() ? undefined : 'numeric'
  return near ? say(near) : formatDate(ms, { weekday: 'short', day: 'numeric', month: 'short', year })
}

/** "today 14:20", "Fri 15 Jan 09:00". */
export function formatWhen(ms: number, seconds: boolean = false): string {
  return t('{day} {time}', { day: formatDay(ms), time: formatTime(ms, seconds) })
}

function distanceFromNow(ms: number): string {
  const distanceMs = Math.abs(ms - now())
  const days = Math.abs(daysBetween(now(), ms))
  if (distanceMs < MINUTE_MS - SECOND_MS) return t('{count} s', { count: Math.ceil(distanceMs / SECOND_MS) })
  if (distanceMs < HOUR_MS - MINUTE_MS / 2) return t('{count} min', { count: Math.round(distanceMs / MINUTE_MS) })
  if (distanceMs < DAY_MS || days === 0) return t('{count} h', { count: Math.round(distanceMs / HOUR_MS) })
  return t('{days, plural, one {# day} other {# days}}', { days })
}

/** "in 20 min", "3 h ago". */
export function formatRelative(ms: number): string {
  const distance = distanceFromNow(ms)
  return ms > now() ? t('in {distance}', { distance }) : t('{distance} ago', { distance })
}

/** The time left as a clock shows it: "3:05", "1:20:00". */
export function formatCountdown(ms: number): string {
  const leftMs = Math.max(0, Math.ceil(ms / SECOND_MS) * SECOND_MS)
  const hour = leftMs >= HOUR_MS ? 'numeric' : undefined
  const clock = formatDate(leftMs, { hour, minute: 'numeric', second: '2-digit', hourCycle: 'h23', timeZone: 'UTC' })
  return clock.replace(/^0(?=\d)/, '')
}

function formatAmount(amount: number, unit: string): string {
  return amount.toLocaleString(locale(), { style: 'unit', unit, unitDisplay: 'narrow' })
}

/** How long something took: "40ms", "2.4s", "3m 12s". */
export function formatDuration(ms: number): string {
  if (ms < SECOND_MS) return t('{count}ms', { count: Math.max(0, Math.round(ms)) })
  if (ms < 10 * SECOND_MS) return formatAmount(Math.round(ms / 100) / 10, 'second')
  return durationParts(ms)
    .slice(0, 2)
    .map(({ amount, unit }) => formatAmount(amount, unit))
    .join(' ')
}

export function formatCount(count: number): string {
  return count.toLocaleString(locale())
}

export function capitalised(text: Text): string {
  return say(capitalized(text))
}

export function usesTwelveHours(): boolean {
  return new Intl.DateTimeFormat(locale(), { hour: 'numeric' }).resolvedOptions().hour12 === true
}
