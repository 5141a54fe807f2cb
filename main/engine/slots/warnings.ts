// A warning is an earlier notice of a slot. It is no slot itself, and gets no record.
import { ringingOf } from '../../../shared/action'
import { DAY_MS, durationMs } from '../../../shared/duration'
import { toInstant, toLocal } from '../../schedule/zones/zone'
import type { StoredJob } from '../../store/catalog/stored-job'
import { isChained, type Timetables } from './timetables'

export interface Warning {
  atMs: number
  slotMs: number
  leadMs: number
}

/** Whole days move the date and keep the time of day, also across a change to summer time. */
function shifted(zone: string, ms: number, byMs: number, isByClock: boolean): number {
  const restMs = isByClock ? 0 : byMs % DAY_MS
  return (byMs === restMs ? ms : toInstant(zone, toLocal(zone, ms) + byMs - restMs)) + restMs
}

/** For each of the reminder's lead times, its first warning after `warnedMs` of a slot that is still to come, in order. */
export function comingWarnings(timetables: Timetables, stored: StoredJob, warnedMs: number = 0): Warning[] {
  const { action, schedule } = stored.job
  const { warnBefore: leads, warnByClock = false } = ringingOf(action)
  if (!leads) return []
  const zone = ('timeZone' in schedule && schedule.timeZone) || timetables.zone
  const shift = (ms: number, byMs: number): number => shifted(zone, ms, byMs, warnByClock)
  const afterMs = Math.max(warnedMs, timetables.activeMs(stored))
  const warnings = leads.map(durationMs).flatMap((leadMs) => {
    let slotMs = timetables.nextToRun(stored, shift(afterMs, leadMs))
    while (slotMs !== undefined && shift(slotMs, -leadMs) <= afterMs) slotMs = timetables.nextToRun(stored, slotMs)
    if (slotMs === undefined || (isChained(stored) && slotMs !== timetables.nextToRun(stored))) return []
    return { atMs: shift(slotMs, -leadMs), slotMs, leadMs }
  })
  return warnings.sort((a, b) => a.atMs - b.atMs || a.slotMs - b.slotMs)
}

/** Names the warning, in a way that no occurrence is named. */
export function warningKey(timetables: Timetables, stored: StoredJob, { slotMs, leadMs }: Warning): string {
  return `${leadMs} before ${timetables.keyAt(stored, slotMs)}`
}
