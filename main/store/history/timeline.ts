import { isOpen, type Gap, type Outcome, type Run } from '../../../shared/run'
import type { Scanned, TimelineLane } from '../../../shared/views'
import { extentOf } from './history'
import { dueOf, encoded, encodedJobId, finalRunOf, gapOf } from './lines'
import { scanJournal } from './scan'

type Bar = TimelineLane['bars'][number]

/** Runs that begin in the same one of this many columns share a bar. */
const COLUMNS = 300
/** The first page is small, so that the view is drawn at once however much history there is. */
const FIRST_PAGE_BYTES = 128 * 1024
const PAGE_MS = 100

/** A shared bar shows the first of these that it holds. */
const WORST_FIRST: Outcome[] = [
  'failed',
  'timed-out',
  'interrupted',
  'missed',
  'warning',
  'stopped',
  'skipped',
  'succeeded',
]

export interface TimelineQuery {
  jobIds: string[]
  from: number
  until: number
  cursor?: string
  nowMs: number
  openRuns: Run[]
}

/** The past of some jobs, newest page first: each job's bars in order of time, and when nothing could fire. */
export async function timelinePage(
  home: string,
  { jobIds, from, until, cursor, nowMs, openRuns }: TimelineQuery,
): Promise<Scanned & { bars: Bar[][]; gaps: Gap[] }> {
  const lanes = new Map<string, Map<number | string, Bar>>()
  for (const id of jobIds) lanes.set(encoded(id), new Map())
  const gaps: Gap[] = []
  const columnMs = (until - from) / COLUMNS

  function add(lane: Map<number | string, Bar> | undefined, run: Run): void {
    const extent = extentOf(run, nowMs)
    if (!lane || extent.from >= until || extent.until < from) return
    const column = Math.floor((extent.from - from) / columnMs)
    // A long or open run keeps a bar of its own, so that it takes no other's outcome.
    const key = isOpen(run.outcome) || extent.until - extent.from > columnMs ? `${column} ${run.outcome}` : column
    const bar = lane.get(key)
    if (!bar) {
      lane.set(key, { ...extent, count: run.count ?? 1, run })
      return
    }
    bar.from = Math.min(bar.from, extent.from)
    bar.until = Math.max(bar.until, extent.until)
    bar.count += run.count ?? 1
    if (WORST_FIRST.indexOf(run.outcome) < WORST_FIRST.indexOf(bar.run.outcome)) bar.run = run
  }

  const open = cursor === undefined ? openRuns : []
  for (const run of open) add(lanes.get(encoded(run.jobId)), run)
  const openIds = new Set(open.map((run) => run.id))
  const next = await scanJournal(home, {
    cursor,
    fromMs: from,
    maxBytes: cursor === undefined ? FIRST_PAGE_BYTES : undefined,
    maxMs: PAGE_MS,
    visit(line) {
      const lane = lanes.get(encodedJobId(line) ?? '')
      const run = lane && dueOf(line) < until ? finalRunOf(line) : undefined
      if (run && !openIds.has(run.id)) add(lane, run)
      const gap = gapOf(line)
      if (gap && Math.min(gap.from, gap.until) < until && Math.max(gap.from, gap.until) > from) gaps.unshift(gap)
    },
  })
  const barsOf = (id: string): Bar[] => [...(lanes.get(encoded(id))?.values() ?? [])].sort((a, b) => a.from - b.from)
  return { bars: jobIds.map(barsOf), gaps, cursor: next }
}
