// Which snapshots stay. Two kinds of rule keep them, and each holds whatever the other says:
//
// - The counting rules keep the newest snapshot of so many hours, days, weeks and months.
// - A snapshot with the last copy of a file that went stays for `keep.deleted`, counted from the first snapshot without
//   that file. Where nothing else keeps it, it may be thinned to a remnant that has only those files.
import { deletedMs, type CountingRule, type Keep } from '../../../shared/actions/backup'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/duration'

/** All that retention asks of a snapshot. */
export interface Retained {
  name: string
  createdAt: number
  /** With none, it is complete. */
  warnings: number
  held: boolean
  damaged: boolean
  isRemnant?: boolean
  /**
   * When the next snapshot was made, how many files that one lacks, and how many of those were deleted or emptied and
   * not just moved. Until this is known, the snapshot is taken to hold last copies.
   */
  gone?: { at: number; files: number; lost: number }
}

/** Both have the oldest first. */
export interface Pruning<Snapshot> {
  removed: Snapshot[]
  thinned: Snapshot[]
}

function localMs(ms: number): number {
  return ms - new Date(ms).getTimezoneOffset() * MINUTE_MS
}

const PERIODS: Record<CountingRule, (ms: number, index: number) => number> = {
  last: (_ms, index) => index,
  hourly: (ms) => Math.floor(localMs(ms) / HOUR_MS),
  daily: (ms) => Math.floor(localMs(ms) / DAY_MS),
  // Day 0 was a Thursday, and a week starts on Monday.
  weekly: (ms) => Math.floor((localMs(ms) / DAY_MS + 3) / 7),
  monthly: (ms) => new Date(ms).getFullYear() * 12 + new Date(ms).getMonth(),
}

function wholeOf<Snapshot extends Retained>(snapshots: Snapshot[]): Snapshot[] {
  return snapshots.filter(({ isRemnant }) => !isRemnant)
}

/** Those that nothing removes: the newest, the newest complete one, the newest sound one, and any that is held. */
function guarded<Snapshot extends Retained>(snapshots: Snapshot[]): Set<Snapshot | undefined> {
  const whole = wholeOf(snapshots)
  return new Set([
    whole[0],
    whole.find(({ warnings }) => warnings === 0),
    whole.find(({ damaged }) => !damaged),
    ...whole.filter(({ held }) => held),
  ])
}

/**
 * The snapshots that no counting rule keeps, from a list with the newest first. Each rule counts only periods that have
 * a snapshot, so time alone expires nothing. Where a period's newest is incomplete, its newest complete one stays too.
 * A period that a wrong clock has visited twice counts once, and keeps a snapshot of each visit.
 */
export function expired<Snapshot extends Retained>(snapshots: Snapshot[], keep: Keep): Snapshot[] {
  const kept = guarded(snapshots)
  for (const [rule, periodOf] of Object.entries(PERIODS)) {
    const counted = new Set<number>()
    let current: { period: number; hasComplete: boolean } | undefined
    for (const [index, snapshot] of wholeOf(snapshots).entries()) {
      const period = periodOf(snapshot.createdAt, index)
      const isComplete = snapshot.warnings === 0
      if (counted.size < (keep[rule as CountingRule] ?? 0)) counted.add(period)
      const isStoodFor = current?.period === period && (current.hasComplete || !isComplete)
      if (isStoodFor) continue
      current = { period, hasComplete: isComplete }
      if (counted.has(period)) kept.add(snapshot)
    }
  }
  return snapshots.filter((snapshot) => !kept.has(snapshot))
}

/** When it stopped being the newest, or else a later time. Its age counts from then. */
export function supersededAt(snapshot: Retained, snapshots: Retained[]): number {
  if (snapshot.gone) return snapshot.gone.at
  const next = wholeOf(snapshots.slice(0, snapshots.indexOf(snapshot))).at(-1)
  return Math.max(next?.createdAt ?? Infinity, snapshot.createdAt)
}

/** A run gives the time of trusted-time.ts as `nowMs`. */
export function pruning<Snapshot extends Retained>(
  snapshots: Snapshot[],
  keep: Keep,
  nowMs: number,
): Pruning<Snapshot> {
  const keepMs = deletedMs(keep)
  const hasLastCopies = (snapshot: Snapshot): boolean =>
    keepMs > 0 && snapshot.gone?.files !== 0 && nowMs <= supersededAt(snapshot, snapshots) + keepMs
  const candidates = expired(snapshots, keep).reverse()
  return {
    removed: candidates.filter((snapshot) => !hasLastCopies(snapshot)),
    thinned: wholeOf(candidates).filter((snapshot) => snapshot.gone && hasLastCopies(snapshot)),
  }
}

/** The snapshots that a full drive may give up or ask to, oldest first. */
export function expendable<Snapshot extends Retained>(snapshots: Snapshot[]): Snapshot[] {
  const kept = guarded(snapshots)
  return snapshots.filter((snapshot) => !kept.has(snapshot)).reverse()
}
