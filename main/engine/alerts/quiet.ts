import { DAY_MS, SECOND_MS } from '../../../shared/duration'
import type { Settings } from '../../../shared/settings'
import { secondOfDay } from '../../schedule/calendar'
import { toInstant, toLocal } from '../../schedule/zones/zone'

/** When the quiet that is in force at `nowMs` ends. A "quiet until" that ends in quiet hours lasts as long as they do. */
export function quietEnd(
  { quietHours, quietUntil }: Pick<Settings, 'quietHours' | 'quietUntil'>,
  zone: string,
  nowMs: number,
): number | undefined {
  let endMs = Math.max(nowMs, quietUntil ?? 0)
  if (quietHours && !quietHours.off) {
    const localMs = toLocal(zone, endMs)
    const timeUntil = (time: string): number =>
      (secondOfDay(time) * SECOND_MS - (localMs % DAY_MS) + DAY_MS) % DAY_MS || DAY_MS
    // Quiet hours are in force when their end comes before their next start.
    if (timeUntil(quietHours.to) < timeUntil(quietHours.from))
      endMs = Math.max(endMs, toInstant(zone, localMs + timeUntil(quietHours.to)))
  }
  return endMs > nowMs ? endMs : undefined
}
