// The reminders as a phone sees them, and the two answers that it can give.
import { ringingOf } from '../../shared/action'
import { DAY_MS, HOUR_MS } from '../../shared/duration'
import { isReminder, wantsAnswer, type InboxItem } from '../../shared/inbox'
import { say, t } from '../../shared/messages/say'
import { mayLeave } from '../channels/forwarding'
import type { PhoneReminders } from '../channels/phone/phone'
import { MOST_WAITING, type Ring } from '../channels/phone/plan'
import { asOfNow, contentOf } from '../engine/alerts/items'
import { quietEnd } from '../engine/alerts/quiet'
import { pausedUntil } from '../engine/slots/pauses'
import { isChained } from '../engine/slots/timetables'
import { comingWarnings, warningKey } from '../engine/slots/warnings'
import { timeText } from '../engine/time/time-text'
import type { StoredJob } from '../store/catalog/stored-job'
import type { Context } from './context'

type Sources = Pick<Context, 'catalog' | 'clock' | 'engine' | 'ledger'>

/** A day more than a server takes, in case this computer's clock is behind. */
const AHEAD_MS = 4 * DAY_MS
/** A nudge comes five times within four hours. A week is looked through, since it may rest for days. */
const NUDGE = { times: 5, withinMs: 4 * HOUR_MS, lookMs: 8 * DAY_MS }
/** Jobs whose turn comes after so many others' cannot be among the rings that are handed over. */
const MOST_JOBS = 2 * MOST_WAITING

const keyOf = (jobId: string, occurrence: string): string => JSON.stringify([jobId, occurrence])

/** A reminder that an event or Run now has raised has no occurrence. */
export const ringKeyOf = ({ jobId = '', occurrence, id }: InboxItem): string => keyOf(jobId, occurrence ?? id)

/** The times at which the job will ring, from `afterMs` on, with those that are due and have not rung yet. */
function* duesOf({ engine: { timetables } }: Sources, stored: StoredJob, afterMs: number): Generator<number> {
  if (!stored.job.enabled) return
  const timetable = timetables.forecast(stored)
  const skips = timetables.skips(stored)
  const fromMs = Math.max(afterMs, timetables.slotsPausedUntil(stored) - 1)
  if (fromMs === Infinity) return
  for (let due = timetable.next(fromMs); due !== undefined; due = timetable.next(due)) {
    if (skips.includes(due)) continue
    yield due
    if (isChained(stored)) return
  }
}

function isNudge(sources: Sources, stored: StoredJob, nowMs: number): boolean {
  const dues: number[] = []
  for (const due of duesOf(sources, stored, nowMs)) {
    if (due > nowMs + NUDGE.lookMs) break
    if (due - (dues.at(1 - NUDGE.times) ?? -Infinity) <= NUDGE.withinMs) return true
    dues.push(due)
  }
  return false
}

type Sounding = Pick<InboxItem, 'due' | 'eventAt'> & Pick<Ring, 'key' | 'chosenMs' | 'isRinging' | 'isNudge'>

/** It sounds at `fromMs`, or once quiet time is over. Its words are those of that moment. */
function ringOf({ catalog, engine }: Sources, { job }: StoredJob, fromMs: number, sounding: Sounding): Ring {
  const { due, eventAt, ...rest } = sounding
  const { zone } = engine.timetables
  const { urgent: isUrgent } = ringingOf(job.action)
  const atMs = isUrgent || rest.isRinging ? fromMs : (quietEnd(catalog.settings, zone, fromMs) ?? fromMs)
  const item: InboxItem = { id: '', kind: 'reminder', count: 1, due, eventAt, ...contentOf(job) }
  const { title, message, link } = asOfNow(item, atMs, zone)
  const when = t('Due {time}', { time: timeText(zone, eventAt ?? due, atMs) })
  return { ...rest, atMs, title: say(title), message: [when, say(message)].filter(Boolean).join('\n'), link, isUrgent }
}

function itemRings(sources: Sources, nowMs: number): Ring[] {
  return [...sources.ledger.state.inbox.values()].filter(isReminder).flatMap((item) => {
    const stored = sources.catalog.jobs.get(item.jobId ?? '')
    if (!stored || !mayLeave(stored.job)) return []
    const { due, eventAt, held, snoozedUntil, snoozeEndedAt } = item
    const chosenMs = snoozedUntil ?? snoozeEndedAt
    const isFrequent = chosenMs === undefined && isNudge(sources, stored, nowMs)
    if (held && isFrequent) return []
    const sounding = { key: ringKeyOf(item), due, eventAt, chosenMs, isRinging: wantsAnswer(item), isNudge: isFrequent }
    return ringOf(sources, stored, Math.max(chosenMs ?? due, held ? nowMs : 0), sounding)
  })
}

function occurrenceRings(sources: Sources, stored: StoredJob, nowMs: number): Ring[] {
  const { timetables } = sources.engine
  const dues = new Set(stored.job.enabled ? timetables.owedExtras(stored) : [])
  for (const due of duesOf(sources, stored, nowMs - AHEAD_MS)) {
    if (due > nowMs + AHEAD_MS) break
    dues.add(due)
  }
  const pauseEndMs = pausedUntil(sources.catalog, stored)
  if (pauseEndMs === Infinity) return []
  return Array.from(dues, (due) =>
    ringOf(sources, stored, Math.max(due, pauseEndMs), {
      key: keyOf(stored.job.id, timetables.keyAt(stored, due)),
      due,
      eventAt: timetables.eventAt(stored, due),
      chosenMs: timetables.occurrencesAt(stored, due)[0]?.movedTo,
    }),
  )
}

function warningRings(sources: Sources, stored: StoredJob, nowMs: number): Ring[] {
  const { catalog, engine } = sources
  const pauseEndMs = pausedUntil(catalog, stored)
  const rings: Ring[] = []
  let afterMs = engine.marks(stored.job.id).warned
  while (rings.length < MOST_WAITING && pauseEndMs < Infinity) {
    const [warning] = comingWarnings(engine.timetables, stored, afterMs)
    if (!warning || warning.atMs > nowMs + AHEAD_MS) break
    const key = keyOf(stored.job.id, warningKey(engine.timetables, stored, warning))
    const sounding = { key, due: warning.atMs, eventAt: warning.slotMs }
    rings.push(ringOf(sources, stored, Math.max(warning.atMs, pauseEndMs), sounding))
    afterMs = warning.atMs
  }
  return rings
}

function comingRings(sources: Sources, nowMs: number): Ring[] {
  const { catalog, engine } = sources
  const candidates = [...catalog.jobs.values()].flatMap((stored) => {
    if (stored.job.action.kind !== 'reminder' || !mayLeave(stored.job)) return []
    const [due = Infinity] = duesOf(sources, stored, nowMs - AHEAD_MS)
    const [warning] = comingWarnings(engine.timetables, stored, engine.marks(stored.job.id).warned)
    const firstMs = Math.min(due, warning?.atMs ?? Infinity, ...engine.timetables.owedExtras(stored))
    return firstMs <= nowMs + AHEAD_MS ? { stored, firstMs } : []
  })
  const rings: Ring[] = []
  let jobs = 0
  for (const { stored } of candidates.sort((a, b) => a.firstMs - b.firstMs)) {
    if (isNudge(sources, stored, nowMs)) continue
    if (++jobs > MOST_JOBS) break
    rings.push(...occurrenceRings(sources, stored, nowMs), ...warningRings(sources, stored, nowMs))
  }
  return rings
}

export function phoneReminders(sources: Sources): PhoneReminders {
  const { catalog, clock, engine, ledger } = sources
  const itemOf = (key: string): InboxItem | undefined =>
    [...ledger.state.inbox.values()].find((item) => isReminder(item) && ringKeyOf(item) === key)
  return {
    rings() {
      const nowMs = clock.wallMs()
      const rings = [...comingRings(sources, nowMs), ...itemRings(sources, nowMs)]
      return [...new Map(rings.map((ring) => [ring.key, ring])).values()]
    },

    async done(key, atMs) {
      engine.wake()
      const [jobId, occurrence] = JSON.parse(key) as [string, string]
      const stored = catalog.jobs.get(jobId)
      const item = itemOf(key)
      if (item) await engine.answers.clear([item], true, atMs)
      else if (stored) await engine.answers.doneByKey(stored, occurrence, atMs)
    },

    async snooze(key, untilMs) {
      engine.wake()
      const item = itemOf(key)
      if (item && untilMs > clock.wallMs()) await engine.answers.snooze([item], untilMs)
    },
  }
}
