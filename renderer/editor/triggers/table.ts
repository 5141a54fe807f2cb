import type { Component } from 'svelte'
import { HOUR_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import type { Schedule, ScheduleOf, TriggerKind } from '../../../shared/schedule'
import { inputValue, tomorrowAt } from '../../lib/calendar'
import type { KindProps } from '../form.svelte'
import { cronPicks, recurrencePicks, type ShownPicks } from '../when/picks-of'
import After from './After.svelte'
import Change from './Change.svelte'
import Cron from './Cron.svelte'
import Delay from './Delay.svelte'
import Drive from './Drive.svelte'
import Interval from './Interval.svelte'
import Once from './Once.svelte'
import Recurrence from './Recurrence.svelte'

interface TriggerEditor<Of> {
  label: Text
  blank(): Of
  /** Absent where there is nothing to set. */
  Fields?: Component<KindProps>
  /** How the pickers show the schedule, if they can. */
  picks?(schedule: Of): ShownPicks | undefined
}

/** In the order in which the editor offers them. */
export const TRIGGER_EDITORS: { [Kind in TriggerKind]: TriggerEditor<ScheduleOf<Kind>> } = {
  once: {
    label: msg('Once'),
    blank: () => ({ kind: 'once', at: inputValue(Date.now() + HOUR_MS).replace(/\d\d$/, '00') }),
    Fields: Once,
  },
  interval: {
    label: msg('At an interval'),
    blank: () => ({ kind: 'interval', every: '1h' }),
    Fields: Interval,
  },
  cron: {
    label: msg('Cron expression'),
    blank: () => ({ kind: 'cron', expression: '0 9 * * *', dialect: 'unix' }),
    Fields: Cron,
    picks: cronPicks,
  },
  recurrence: {
    label: msg('Recurrence rule'),
    blank: () => ({ kind: 'recurrence', start: inputValue(tomorrowAt(9)), rule: 'FREQ=WEEKLY' }),
    Fields: Recurrence,
    picks: recurrencePicks,
  },
  startup: { label: msg('When Tickwheel starts'), blank: () => ({ kind: 'startup' }), Fields: Delay },
  wake: { label: msg('On waking'), blank: () => ({ kind: 'wake' }), Fields: Delay },
  unlock: { label: msg('On unlocking the screen'), blank: () => ({ kind: 'unlock' }), Fields: Delay },
  network: { label: msg('When the network comes back'), blank: () => ({ kind: 'network' }), Fields: Delay },
  drive: { label: msg('When a drive is connected'), blank: () => ({ kind: 'drive', folder: '' }), Fields: Drive },
  change: { label: msg('When a folder changes'), blank: () => ({ kind: 'change', folders: [] }), Fields: Change },
  after: { label: msg('After another job'), blank: () => ({ kind: 'after', job: '' }), Fields: After },
  manual: { label: msg('Only on demand'), blank: () => ({ kind: 'manual' }) },
}

export function triggerEditor({ kind }: { kind: TriggerKind }): TriggerEditor<Schedule> {
  return TRIGGER_EDITORS[kind]
}
