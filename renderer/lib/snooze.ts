import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { tomorrowAt } from './calendar'
import { formatTime } from './format'

/** `until` is worked out when it is chosen, since a reminder may have been on screen for hours. */
export function snoozeChoices(): { label: string; until: () => number }[] {
  return [
    { label: '10 minutes', until: () => Date.now() + 10 * MINUTE_MS },
    { label: '1 hour', until: () => Date.now() + HOUR_MS },
    { label: `Tomorrow ${formatTime(tomorrowAt(9))}`, until: () => tomorrowAt(9) },
  ]
}
