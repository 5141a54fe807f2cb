// Pruning reads the journal once to weigh each job, then rewrites it from the oldest segment on until nothing more has
// to go. A rewritten segment keeps only ended runs and gaps: the checkpoint holds the rest. Each step is one atomic
// rename or removal, so a crash at any point leaves a whole journal.
import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { DAY_MS } from '../../../shared/duration'
import { replaceFile } from '../../system/files'
import { JOURNAL_VERSION, SEGMENT_BYTES } from '../journal/entries'
import { encoded, encodedJobId, mayBeFinalRun, mayBeGap, writtenAt } from '../history/lines'
import { coveredFrom, firstWrittenAt, listSegments, segmentPath } from '../history/segments'
import { rm } from '../../system/retrying-fs'
import { EntryDates } from './ages'
import { fairShare, KEPT_RUNS, stillStands, type Pass } from './share'

const NO_JOB = ''

export interface JournalRules {
  nowMs: number
  keepMs: number
  limitBytes: number
  liveJobIds: Set<string>
  beforeSegment: number
}

interface Weight {
  bytes: number
  /** A run that was skipped or missed has no output or result, so those are counted apart. */
  records: [notStarted: number, started: number]
}

interface Survey {
  segments: number[]
  /** Left by a crash, after they were merged into another. */
  covered: number[]
  /** The date of each segment's oldest entry. */
  oldestMs: Map<number, number>
  weights: Map<string, Weight>
  trustedNowMs: number
}

/** `heldAt` is the first segment that it was not allowed to prune, and would have. */
let lastPass: (Pass & { trustedNowMs: number; heldAt: number }) | undefined

const isHeader = (line: string): boolean => line.startsWith('{"version":')
const startedIndex = (line: string): 0 | 1 => (line.includes('"startedAt":') ? 1 : 0)

function* linesOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length
    yield text.slice(start, end)
  }
}

async function survey(home: string, all: number[], nowMs: number): Promise<Survey | undefined> {
  const found: Survey = { segments: [], covered: [], oldestMs: new Map(), weights: new Map(), trustedNowMs: nowMs }
  const dates = new EntryDates(nowMs)
  for (const segment of all) {
    const text = await readFile(segmentPath(home, segment), 'latin1')
    if (Number(/^\{"version":(\d+)/.exec(text)?.[1]) > JOURNAL_VERSION) return undefined
    const from = coveredFrom(text) ?? segment
    found.covered.push(...found.segments.filter((each) => each >= from))
    found.segments.push(segment)
    let oldestMs = Infinity
    for (const line of linesOf(text)) {
      if (isHeader(line)) continue
      oldestMs = Math.min(oldestMs, dates.next(writtenAt(line)))
      const job = encodedJobId(line) ?? NO_JOB
      const known = found.weights.get(job)
      const weight = known ?? { bytes: 0, records: [0, 0] }
      // The key is copied, because a slice would keep the whole segment in memory.
      if (!known) found.weights.set(structuredClone(job), weight)
      weight.bytes += line.length
      if (job !== NO_JOB && mayBeFinalRun(line)) weight.records[startedIndex(line)]++
    }
    found.oldestMs.set(segment, oldestMs)
  }
  return { ...found, trustedNowMs: dates.trustedNow() }
}

/** Neighbouring segments on their way to becoming one. */
interface Merge {
  segments: number[]
  kept: Buffer[]
  bytes: number
  changed: boolean
}

async function commit(home: string, { segments, kept, bytes, changed }: Merge): Promise<void> {
  const newest = segments.at(-1)
  if (newest === undefined || (!changed && segments.length === 1)) return
  if (bytes > 0) {
    const header = Buffer.from(`${JSON.stringify({ version: JOURNAL_VERSION, covers: segments[0] })}\n`)
    await replaceFile(segmentPath(home, newest), [header, ...kept])
  }
  // Newest first, so that a scan that is partway through them never finds its place intact and what follows it gone.
  for (const segment of segments.toReversed())
    if (segment !== newest || bytes === 0) await rm(segmentPath(home, segment))
}

/** Returns the segment at which it had to stop, or Infinity if all is done. */
async function rewrite(home: string, found: Survey, rules: JournalRules): Promise<number> {
  const { segments, oldestMs, weights, trustedNowMs } = found
  const live = new Set(Array.from(rules.liveJobIds, encoded))
  const share = fairShare(
    [...weights.values()].map((weight) => weight.bytes),
    rules.limitBytes,
  )
  const cutoffMs = trustedNowMs - rules.keepMs
  const dates = new EntryDates(rules.nowMs)
  const isSpare = (job: string, records: number): boolean => !live.has(job) || records > KEPT_RUNS
  let merge: Merge = { segments: [], kept: [], bytes: 0, changed: false }
  const lastExpired = segments.findLast((segment) => (oldestMs.get(segment) ?? Infinity) < cutoffMs) ?? -1
  let heldAt = Infinity

  for (const segment of segments) {
    const tooLarge = [...weights].some(([job, each]) => each.bytes > share && isSpare(job, Math.max(...each.records)))
    if (!tooLarge && segment > lastExpired) break
    if (segment >= rules.beforeSegment) {
      heldAt = segment
      break
    }
    const keptLines: string[] = []
    let changed = false
    const text = await readFile(segmentPath(home, segment), 'latin1')
    for (const line of linesOf(text)) {
      if (isHeader(line)) continue
      const dateMs = dates.next(writtenAt(line))
      const job = encodedJobId(line) ?? NO_JOB
      const weight = weights.get(job) as Weight
      const isRecord = job !== NO_JOB && mayBeFinalRun(line)
      const spare = !isRecord || isSpare(job, weight.records[startedIndex(line)]--)
      const unwanted = spare && (dateMs < cutoffMs || weight.bytes > share)
      if ((isRecord || mayBeGap(line)) && !unwanted) {
        keptLines.push(line.endsWith('\n') ? line : `${line}\n`)
        continue
      }
      weight.bytes -= line.length
      changed = true
    }
    const kept = Buffer.from(keptLines.join(''), 'latin1')
    // An emptied segment at the front is simply removed, which also works on a full disk.
    if (merge.bytes === 0 || merge.bytes + kept.length > SEGMENT_BYTES) {
      await commit(home, merge)
      merge = { segments: [], kept: [], bytes: 0, changed: false }
    }
    merge.segments.push(segment)
    merge.kept.push(kept)
    merge.bytes += kept.length
    merge.changed ||= changed || kept.length === 0
  }
  await commit(home, merge)
  return heldAt
}

async function sizeOf(home: string, segments: number[]): Promise<number> {
  let bytes = 0
  for (const segment of segments) bytes += (await stat(segmentPath(home, segment))).size
  return bytes
}

/** Returns the time from which ages may safely be measured. */
export async function pruneJournal(home: string, rules: JournalRules): Promise<number> {
  const { nowMs, keepMs, limitBytes } = rules
  const segments = await listSegments(home)
  if (segments[0] === undefined) return nowMs
  const bytes = await sizeOf(home, segments)
  const oldestMs = await firstWrittenAt(home, segments[0])
  if (bytes <= limitBytes && oldestMs >= nowMs - keepMs && oldestMs <= nowMs + DAY_MS) return nowMs
  const pass = { rules: JSON.stringify([home, keepMs, limitBytes]), atMs: nowMs, bytes }
  if (lastPass && rules.beforeSegment <= lastPass.heldAt && stillStands(lastPass, pass, limitBytes))
    return lastPass.trustedNowMs

  let found = await survey(home, segments, nowMs)
  if (found?.covered.length) {
    for (const segment of found.covered.toReversed()) await rm(segmentPath(home, segment), { force: true })
    found = await survey(home, await listSegments(home), nowMs)
  }
  // Data from a newer version is left as it is.
  if (!found) return -Infinity
  for (const name of await readdir(join(home, 'runs')))
    if (/^\d{8}\.jsonl\.(?:tmp|\d+)$/.test(name)) await rm(join(home, 'runs', name))
  const heldAt = await rewrite(home, found, rules)
  const { trustedNowMs } = found
  lastPass = { ...pass, bytes: await sizeOf(home, await listSegments(home)), trustedNowMs, heldAt }
  return trustedNowMs
}
