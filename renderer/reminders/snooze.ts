import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { t } from '../../shared/messages/say'
import type { Settings } from '../../shared/settings'
import { nextMorning } from '../lib/calendar'
import { capitalised, formatWhen } from '../lib/format'
import { now } from '../lib/now'

/** `until` is worked out when it is chosen, since a reminder may have been on screen for hours. */
export function snoozeChoices({ morning }: Settings): { label: string; brief: string; until: () => number }[] {
  const label = capitalised(formatWhen(nextMorning(morning, now())))
  return [
    { label: t('10 minutes'), brief: t('10 min'), until: () => Date.now() + 10 * MINUTE_MS },
    { label: t('1 hour'), brief: t('1 h'), until: () => Date.now() + HOUR_MS },
    { label, brief: label, until: () => nextMorning(morning) },
  ]
}
