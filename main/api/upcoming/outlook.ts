// What one job has coming: the slots of its timetable as pauses and skips leave them, and its extra runs.
import { DAY_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import type { Slot } from '../../../shared/schedule'
import type { UpcomingSlot } from '../../../shared/views'
import { pausedUntil } from '../../engine/slots/pauses'
import { dayOf } from '../../schedule/calendar'
import { NO_SLOTS } from '../../schedule/compile'
import { sortedSet } from '../../schedule/sorted'
import type { Timetable } from '../../schedule/timetable'
import type { Zone } from '../../schedule/zones/zone'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Context } from '../context'

/** An hourly job is still listed slot by slot, also on a day of 25 hours. */
const MAX_LISTED_EACH_DAY = 25

/** All that decides a job's upcoming slots. */
interface Outlook {
  timetable: Timetable
  /** Slots before this are dropped by a pause. */
  droppedUntilMs: number
  /** What a pause does not drop, a one-off or an extra run, waits until this. */
  heldUntilMs: number
  skips: number[]
  /** Rising. Those that events have set for later are also in `delayed`. */
  extras: number[]
  delayed: number[]
}

export type JobSlot = Omit<UpcomingSlot, 'jobId' | 'jobName' | 'kind'>

/** The instants in (afterMs, lastMs]. */
interface Stretch {
  afterMs: number
  lastMs: number
}

export interface SlotQuery extends Stretch {
  withoutExcluded?: boolean
}

const HELD = { willWait: msg('it is paused') }

export function outlookOf({ catalog, engine }: Context, stored: StoredJob): Outlook {
  const delayed = engine.timetables.delayedEvents(stored)
  return {
    timetable: stored.job.enabled ? engine.timetable(stored) : NO_SLOTS,
    droppedUntilMs: engine.timetables.slotsPausedUntil(stored),
    heldUntilMs: pausedUntil(catalog, stored),
    skips: engine.timetables.skips(stored),
    extras: sortedSet([...engine.timetables.owedExtras(stored), ...delayed]),
    delayed,
  }
}

/** The last instant of the summary that starts with this slot, or undefined on a day with few enough to list. */
function summaryEnd({ timetable, droppedUntilMs, skips }: Outlook, zone: Zone, dueMs: number): number | undefined {
  const midnightMs = dayOf(zone.toLocal(dueMs)) * DAY_MS
  const dayEndMs = zone.toInstant(midnightMs + DAY_MS)
  if (timetable.count(zone.toInstant(midnightMs) - 1, dayEndMs - 1) <= MAX_LISTED_EACH_DAY) return undefined
  return [...skips, droppedUntilMs].reduce((endMs, ms) => (ms > dueMs ? Math.min(endMs, ms) : endMs), dayEndMs) - 1
}

/** Excluded slots may go on for ever, so these are found by leaping to each and not by filtering. */
function* allowedSlots(timetable: Timetable, afterMs: number): Generator<Slot> {
  for (let due = timetable.next(afterMs); due !== undefined; due = timetable.next(due)) {
    for (const slot of timetable.explain(due - 1)) {
      if (slot.excluded) continue
      yield slot
      break
    }
  }
}

function* scheduledSlots(
  outlook: Outlook,
  zone: Zone,
  { afterMs, lastMs, withoutExcluded }: SlotQuery,
): Generator<JobSlot> {
  const { timetable, droppedUntilMs, heldUntilMs, skips } = outlook
  for (let resumeMs: number | undefined = afterMs; resumeMs !== undefined;) {
    const explained: Iterable<Slot> = withoutExcluded ? allowedSlots(timetable, resumeMs) : timetable.explain(resumeMs)
    resumeMs = undefined
    for (const slot of explained) {
      if (slot.due > lastMs) return
      if (slot.excluded || skips.includes(slot.due)) {
        yield slot.excluded ? slot : { ...slot, skipped: true }
        continue
      }
      const pause = slot.due < droppedUntilMs ? { paused: true } : slot.due < heldUntilMs ? HELD : undefined
      const endMs = summaryEnd(outlook, zone, slot.due)
      const span = endMs === undefined ? undefined : timetable.span(slot.due - 1, Math.min(lastMs, endMs))
      if (span && span.count > 1) {
        yield { due: slot.due, lastDue: span.lastMs, count: span.count, ...pause }
        resumeMs = span.lastMs
        break
      }
      yield pause ? { ...slot, ...pause } : slot
    }
  }
}

/** In order. Days are those of `zone`. */
export function* slotsOf(outlook: Outlook, zone: Zone, query: SlotQuery): Generator<JobSlot, void> {
  const extras = outlook.extras.filter((due) => due > query.afterMs && due <= query.lastMs)
  const extra = (due: number): JobSlot => ({
    due,
    extra: true,
    ...(outlook.delayed.includes(due) && { delayed: true }),
    ...(due < outlook.heldUntilMs && HELD),
  })
  for (const slot of scheduledSlots(outlook, zone, query)) {
    const earlier = extras.filter((due) => due < slot.due)
    yield* extras.splice(0, earlier.length).map(extra)
    yield slot
  }
  yield* extras.map(extra)
}

/** When the first slot of any sort after the instant is due, or Infinity. */
export function firstDue({ timetable, extras }: Outlook, afterMs: number): number {
  const [slot] = timetable.explain(afterMs)
  return Math.min(slot?.due ?? Infinity, extras.find((due) => due > afterMs) ?? Infinity)
}

/**
 * Gives a function that says how many slots of a stretch will run. It is asked for stretches in rising order. Most hold
 * one slot or none, which a step to the next slot shows far sooner than counting does.
 */
export function runCounter({ timetable, droppedUntilMs, skips, extras }: Outlook): (stretch: Stretch) => number {
  let dueMs = -Infinity
  return ({ afterMs, lastMs }) => {
    const resumedMs = Math.max(afterMs, droppedUntilMs - 1)
    if (dueMs <= resumedMs) dueMs = timetable.next(resumedMs) ?? Infinity
    let count = 0
    if (dueMs <= lastMs) {
      dueMs = timetable.next(dueMs) ?? Infinity
      count = dueMs > lastMs ? 1 : timetable.count(resumedMs, lastMs)
    }
    for (const due of skips) if (due > resumedMs && due <= lastMs) count -= timetable.count(due - 1, due)
    for (const due of extras) if (due > afterMs && due <= lastMs) count++
    return count
  }
}
