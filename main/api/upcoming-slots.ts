// What one job has coming: the slots of its timetable as pauses and skips leave them, and its extra runs.
import { DAY_MS } from '../../shared/duration'
import type { UpcomingSlot } from '../../shared/views'
import { dayOf } from '../schedule/calendar'
import { Stretches } from '../schedule/sorted'
import type { Timetable } from '../schedule/timetable'
import type { Zone } from '../schedule/zone'
import { isPausedAt, type Pause, type StoredJob } from '../store/stored-job'
import type { Context } from './context'

/** An hourly job is still listed slot by slot, also on a day of 25 hours. */
const MAX_LISTED_EACH_DAY = 25

/** All that decides a job's upcoming slots. Jobs that agree in it share the work of finding them. */
export interface Outlook {
  timetable: Timetable
  pauses: Pause[]
  skips: number[]
  /** Rising. */
  extras: number[]
}

export type SharedSlot = Omit<UpcomingSlot, 'jobId' | 'jobName' | 'kind'>

export function outlookOf({ catalog, engine }: Context, stored: StoredJob): Outlook {
  const scriptsPause = stored.job.action.kind === 'reminder' ? undefined : catalog.scriptsPause
  return {
    timetable: engine.timetable(stored),
    pauses: [stored.pause, scriptsPause].filter((pause) => pause !== undefined),
    skips: stored.skips ?? [],
    extras: stored.extras?.toSorted((a, b) => a - b) ?? [],
  }
}

/** The last instant of the summary that starts with this slot, or undefined on a day with few enough to list. */
function summaryEnd({ timetable, pauses, skips }: Outlook, zone: Zone, dueMs: number): number | undefined {
  const midnightMs = dayOf(zone.toLocal(dueMs)) * DAY_MS
  const dayEndMs = zone.toInstant(midnightMs + DAY_MS)
  if (timetable.count(zone.toInstant(midnightMs) - 1, dayEndMs - 1) <= MAX_LISTED_EACH_DAY) return undefined
  const changesMs = [...skips, ...pauses.flatMap((pause) => [pause.from, pause.until ?? Infinity])]
  return changesMs.reduce((endMs, ms) => (ms > dueMs ? Math.min(endMs, ms) : endMs), dayEndMs) - 1
}

function* scheduledSlots(outlook: Outlook, zone: Zone, afterMs: number, lastMs: number): Generator<SharedSlot> {
  const { timetable, pauses, skips } = outlook
  for (let resumeMs: number | undefined = afterMs; resumeMs !== undefined;) {
    const explained = timetable.explain(resumeMs)
    resumeMs = undefined
    for (const slot of explained) {
      if (slot.due > lastMs) return
      if (slot.excluded || skips.includes(slot.due)) {
        yield slot.excluded ? slot : { ...slot, skipped: true }
        continue
      }
      const paused = pauses.some((pause) => isPausedAt(pause, slot.due)) ? { paused: true } : undefined
      const span = timetable.span(slot.due - 1, Math.min(lastMs, summaryEnd(outlook, zone, slot.due) ?? slot.due))
      if (span && span.count > 1) {
        yield { due: slot.due, lastDue: span.lastMs, count: span.count, ...paused }
        resumeMs = span.lastMs
        break
      }
      yield { ...slot, ...paused }
    }
  }
}

/** Those in (afterMs, lastMs], in order. Days are those of `zone`. */
export function* slotsOf(outlook: Outlook, zone: Zone, afterMs: number, lastMs: number): Generator<SharedSlot> {
  const extras = outlook.extras.filter((due) => due > afterMs && due <= lastMs)
  for (const slot of scheduledSlots(outlook, zone, afterMs, lastMs)) {
    while ((extras[0] ?? Infinity) < slot.due) yield { due: extras.shift()!, extra: true }
    yield slot
  }
  for (const due of extras) yield { due, extra: true }
}

/** When the first slot of any sort after the instant is due, or Infinity. */
export function firstDue({ timetable, extras }: Outlook, afterMs: number): number {
  const [slot] = timetable.explain(afterMs)
  return Math.min(slot?.due ?? Infinity, extras.find((due) => due > afterMs) ?? Infinity)
}

/** How many slots in (afterMs, lastMs] will run. */
export function countRuns({ timetable, pauses, skips, extras }: Outlook, afterMs: number, lastMs: number): number {
  let count = timetable.count(afterMs, lastMs)
  if (count > 0 && pauses.length + skips.length > 0) {
    const held = new Stretches([
      ...pauses.map((pause) => [pause.from, pause.until ?? Infinity] as const),
      ...skips.map((due) => [due, due + 1] as const),
    ])
    for (const [fromMs, untilMs] of held.within(afterMs + 1, lastMs + 1))
      count -= timetable.count(fromMs - 1, untilMs - 1)
  }
  for (const due of extras) if (due > afterMs && due <= lastMs) count++
  return count
}
