import { DAY_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import type { Schedule } from '../../../shared/schedule'
import { durationOf, INTERVAL_KEEPS_COUNTING, intervalText } from '../services/service-job'
import { boundary, calendarSchedules, repetitionOf, timeSchedule } from './times'
import type { XmlNode } from './xml'

/** A repetition that lasts this long is still going at the next start. */
const LONGEST_UPTIME_MS = 365 * DAY_MS

type EventKind = 'startup' | 'unlock' | 'wake' | 'network'

/** The entries of Windows' event log that Tickwheel has an event for. */
const LOG_EVENTS: [source: RegExp, id: number, kind: EventKind][] = [
  [/Power-Troubleshooter/, 1, 'wake'],
  [/Kernel-Power/, 107, 'wake'],
  [/NetworkProfile/, 10_000, 'network'],
]

function eventOf(trigger: XmlNode): EventKind | undefined {
  if (trigger.name === 'LogonTrigger' || trigger.name === 'BootTrigger') return 'startup'
  if (trigger.text('StateChange') === 'SessionUnlock') return 'unlock'
  const query = trigger.text('Subscription') ?? ''
  const ids = [...query.matchAll(/EventID ?= ?(\d+)/g)].map(([, id]) => Number(id))
  // A query that also looks at the event's data asks for less than every such event.
  if (ids.length !== 1 || query.includes('EventData')) return undefined
  return LOG_EVENTS.find(([source, id]) => id === ids[0] && source.test(query))?.[2]
}

function eventSchedules(trigger: XmlNode, nowMs: number, notes: Text[]): Schedule[] {
  const kind = eventOf(trigger)
  const repetition = repetitionOf(trigger)
  // It counts from when the task is created, as an interval does from the import.
  const countsFromCreation = trigger.name === 'RegistrationTrigger' && repetition?.forMs === Infinity
  if (!kind && !countsFromCreation) throw trigger.flaw(msg('Tickwheel cannot start a job at this event.'))
  if (trigger.child('EndBoundary')?.value || (boundary(trigger, 'StartBoundary')?.localMs ?? 0) > nowMs)
    throw trigger.flaw(msg('An event cannot have a first or a last day here.'))
  const delay = durationOf(trigger.duration('Delay'))
  if (!kind)
    return repetition ? [{ kind: 'interval', every: intervalText(repetition.everyMs), initialDelay: delay }] : []
  if (kind === 'startup') notes.push(msg('Logging on and booting both become "when Tickwheel starts".'))
  if (!repetition) return [{ kind, delay }]
  if (kind !== 'startup' || repetition.forMs < LONGEST_UPTIME_MS)
    throw trigger.flaw(msg('Tickwheel cannot repeat a job for a while after an event.'))
  notes.push(INTERVAL_KEEPS_COUNTING)
  return [
    { kind: 'interval', every: intervalText(repetition.everyMs) },
    { kind, delay },
  ]
}

/** Throws InvalidInput for a trigger whose times no schedule has. `notes` gains what the user should know. */
export function schedulesOfTrigger(trigger: XmlNode, nowMs: number, notes: Text[]): Schedule[] {
  const isOnce = trigger.name === 'RegistrationTrigger' && !repetitionOf(trigger)
  if (!trigger.flag('Enabled', true) || isOnce) {
    trigger.passOver()
    notes.push(
      isOnce
        ? msg('Its RegistrationTrigger, which ran it once when it was created, is left out.')
        : msg('A {trigger} that is switched off is left out.', { trigger: trigger.name }),
    )
    return []
  }
  if (trigger.name === 'TimeTrigger') return [timeSchedule(trigger)]
  if (trigger.name === 'CalendarTrigger') return calendarSchedules(trigger, nowMs, notes)
  return eventSchedules(trigger, nowMs, notes)
}
