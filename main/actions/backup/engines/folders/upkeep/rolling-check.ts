// Runs reread the stored data bit by bit, so that all of it is verified about monthly. They go by the files' hashes,
// which spread evenly between 0 and 1 and stay the same when files move. Each run takes the next stretch of that range,
// in every snapshot, and the stretch grows with the time since the last run.
import { existsSync } from 'node:fs'
import { DAY_MS } from '../../../../../../shared/duration'
import { workOf } from '../../../meter'
import { RECORDS, type Roots } from '../../../sources'
import { Batcher, type Batch } from '../../../worker-pool'
import type { BackupReport, Task, Verification } from '../../engine'
import { copiesOf, copyLine } from '../store/copies'
import { damagePath, hasWholeManifest, isChain, manifestPath, type JobFolder, type Stored } from '../store/layout'
import { HASH_KEYS, hashKey, hashOf, linesOf } from '../store/manifest'
import { probe } from '../store/probe'
import { followDamage, identityOf, label, verifyBatch } from './damage'

const ROUND_MS = 28 * DAY_MS
/** Every run is owed at least this much, so a small backup is verified whole each time. */
const LEAST_WORK = 4 * 1024 * 1024
/** Finding a stretch's files means reading every manifest. Past so many lines, short stretches are saved up. */
const FEW_LINES = 20_000
const SHORTEST_STRETCH = 1 / 100
const NAMED = 10

/** Gives the length of this run's stretch, which starts at the last cursor. */
function advance({ snapshots }: JobFolder, last: Verification, nowMs: number): [number, Verification] {
  const share = Math.max((nowMs - last.checkedAt) / ROUND_MS, LEAST_WORK / workOf(snapshots[0]!))
  const owed = Math.min(last.owed + share, 1)
  const lines = snapshots.reduce((sum, { files }) => sum + files, 0)
  if (owed < SHORTEST_STRETCH && lines > FEW_LINES) return [0, { ...last, checkedAt: nowMs, owed }]
  const end = Number(last.cursor) + owed
  return [
    owed,
    { checkedAt: nowMs, completedAt: end >= 1 ? nowMs : last.completedAt, cursor: String(end % 1), owed: 0 },
  ]
}

/** Each stored copy in the stretch once, however many snapshots share it. */
function* batchesFor(
  folder: JobFolder,
  snapshots: Stored[],
  from: number,
  length: number,
): Generator<Batch<{ lines: string }>> {
  const batcher = new Batcher({})
  const inChain = isChain(folder)
  const newerContent = new Set<number>()
  let newerCopies = new Set<string>()
  for (const snapshot of snapshots) {
    const [content, copies] = [[] as number[], new Set<string>()]
    function* lines(): Generator<string> {
      for (const line of linesOf(manifestPath(snapshot.path))) {
        const hash = hashOf(line)
        if (hash === undefined) continue
        const key = hashKey(hash)
        if ((key / HASH_KEYS - from + 1) % 1 >= length) continue
        // In a chain, the copy of a content that a newer snapshot lists is that snapshot's.
        if (inChain && !snapshot.archive && newerContent.has(key)) continue
        if (inChain) content.push(key)
        yield line
      }
    }
    for (const copy of copiesOf(folder, snapshot, lines())) {
      const identity = identityOf(copy, inChain)
      copies.add(identity)
      if (!newerCopies.has(identity) && batcher.add(copyLine(copy), copy.entry.bytes)) yield* batcher.flush()
    }
    for (const key of content) newerContent.add(key)
    // A remnant has few of the copies that the whole snapshots on either side of it share.
    if (!snapshot.isRemnant) newerCopies = copies
    yield* batcher.flush()
  }
}

interface CheckOrder {
  folder: JobFolder
  roots: Roots
  /** The hashes of copies that this run had reason to doubt. */
  suspects: Set<string>
  verification?: Verification
}

export async function checkAndMend(
  { folder, roots, suspects, verification: last }: CheckOrder,
  { meter, pool }: Task,
): Promise<Pick<BackupReport, 'damage' | 'verification'>> {
  const nowMs = Date.now()
  const first: Verification = { checkedAt: nowMs, cursor: '0', owed: 0 }
  // What a first backup has just written would only be read back from the system's cache.
  const [length, verification] =
    last || folder.snapshots.length > 1 ? advance(folder, last ?? first, nowMs) : [0, first]
  const isLabelled = ({ path }: Stored): boolean => existsSync(damagePath(path))
  let broken: Stored[] = []
  if (length > 0) {
    meter.begin('verifying')
    const whole = folder.snapshots.filter(hasWholeManifest)
    broken = folder.snapshots.filter((snapshot) => !whole.includes(snapshot) && !isLabelled(snapshot))
    await pool.each(verifyBatch, batchesFor(folder, whole, Number(last?.cursor ?? 0), length), (damaged) => {
      for (const { hash } of damaged) suspects.add(hash!)
    })
  }

  for (const snapshot of broken) label(snapshot, [])
  const records = broken.map(({ name }) => `${name}/${RECORDS}`)
  if (suspects.size === 0 && !folder.snapshots.some(isLabelled))
    return { verification, damage: { found: records.length, mended: 0, left: records.length, examples: records } }

  const { found, left, known, isRecorded } = await pool.run(followDamage, {
    input: { folder, roots, hashes: [...suspects] },
    work: Infinity,
  })
  // A drive that takes no writes is the reason that nothing was mended, and this throws its error.
  if (!isRecorded) probe(folder.path)
  const news = [...found.keys()].filter((hash) => !known.has(hash) || !left.has(hash))
  const damage = {
    found: news.length + records.length,
    mended: found.size - left.size,
    left: left.size + records.length,
    examples: [...records, ...found.values()].slice(0, NAMED),
  }
  return { verification, damage }
}
