import { HOUR_MS } from '../../shared/duration'
import { msg, type Text } from '../../shared/messages/text'
import type { Settings } from '../../shared/settings'
import { call } from '../lib/api'
import { atTimeOfDay, nextMorning } from '../lib/calendar'
import { openDialog } from '../lib/dialogs.svelte'
import { capitalised, formatTime, formatWhen } from '../lib/format'
import { thisMinute } from '../lib/now'
import { edit } from '../lib/toasts.svelte'
import type { MenuItem } from '../ui/Menu.svelte'

/** The times on offer for a reminder that has none, or that is used again. */
export function timeMenu(job: string, name: string, { morning, evening }: Settings): (MenuItem | false)[] {
  const choice = (label: Text, at: () => number): MenuItem => ({
    label,
    run: () => edit(call('reminders.setTime', { job, at: at() })),
  })
  const eveningMs = atTimeOfDay(evening, thisMinute())
  const morningMs = nextMorning(morning, thisMinute())
  return [
    choice(msg('In an hour'), () => Date.now() + HOUR_MS),
    eveningMs > thisMinute() && choice(msg('This evening {time}', { time: formatTime(eveningMs) }), () => eveningMs),
    choice(capitalised(formatWhen(morningMs)), () => morningMs),
    { label: msg('Pick a time…'), run: () => openDialog('time', { request: { purpose: 'remind', name, id: job } }) },
  ]
}
