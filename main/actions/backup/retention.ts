import { DAY_MS, MINUTE_MS } from '../../../shared/duration'

export type Keep = Partial<Record<'last' | 'daily' | 'weekly' | 'monthly', number>>

interface Dated {
  createdAt: number
  warnings: number
}

function localDay(ms: number): number {
  return Math.floor((ms - new Date(ms).getTimezoneOffset() * MINUTE_MS) / DAY_MS)
}

const PERIODS: Record<keyof Keep, (ms: number, index: number) => number> = {
  last: (_ms, index) => index,
  daily: localDay,
  // Day 0 was a Thursday, and a week starts on Monday.
  weekly: (ms) => Math.floor((localDay(ms) + 3) / 7),
  monthly: (ms) => new Date(ms).getFullYear() * 12 + new Date(ms).getMonth(),
}

/**
 * The snapshots that no rule keeps, from a list with the newest first. Each rule keeps the newest snapshot of so many
 * periods that have one, so time alone expires nothing. The newest is always kept, and so is the newest with no
 * warning, which may hold the only copy of a file that has since become unreadable.
 */
export function expired<Snapshot extends Dated>(snapshots: Snapshot[], keep: Keep): Snapshot[] {
  const kept = new Set([snapshots[0], snapshots.find(({ warnings }) => warnings === 0)])
  for (const [rule, periodOf] of Object.entries(PERIODS)) {
    const seen = new Set<number>()
    snapshots.forEach((snapshot, index) => {
      const period = periodOf(snapshot.createdAt, index)
      if (seen.has(period) || seen.size >= (keep[rule as keyof Keep] ?? 0)) return
      seen.add(period)
      kept.add(snapshot)
    })
  }
  return snapshots.filter((snapshot) => !kept.has(snapshot))
}
