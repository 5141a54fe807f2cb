// The records of what went, for snapshots on a drive. Each snapshot keeps its own beside its manifest.
import type { Went } from '../../../gone/deleted'
import { whatWent, type Comparison, type Gone, type Item } from '../../../gone/fates'
import { readRecord } from '../../../gone/record'
import { pairLines } from '../../../lines/cursor'
import { gonePath, hasWholeManifest, manifestPath, type Stored } from './layout'
import { entryOf, hashKey, linesOf } from './manifest'

function itemOf(line: string): Item {
  const { path, type, bytes, modifiedUs, content } = entryOf(line)
  const modifiedAt = Math.floor(modifiedUs / 1000)
  // A link has no hash, and keeps its time when it is moved.
  return { path, type, bytes, modifiedAt, contentKey: type === 'file' ? hashKey(content) : modifiedUs }
}

export function* itemsIn(snapshot: Stored): Generator<Item> {
  for (const line of linesOf(manifestPath(snapshot.path))) yield itemOf(line)
}

export function pairsOf(older: Stored, newer: Stored): Comparison['pairs'] {
  return function* (wanted) {
    const pairs = pairLines(linesOf(manifestPath(older.path)), linesOf(manifestPath(newer.path)), wanted === 'all')
    for (const [before, after] of pairs) {
      const isWanted = wanted === 'all' || (wanted === 'earlier' ? before : after) !== undefined
      if (isWanted) yield [before ? itemOf(before) : undefined, after ? itemOf(after) : undefined]
    }
  }
}

/** A remnant's manifest has the same files as its record, and lacks only their fates. */
function inPlaceOfRecord(remnant: Stored): Pick<Went, 'at' | 'items'> {
  function* items(): Generator<Gone> {
    for (const item of hasWholeManifest(remnant) ? itemsIn(remnant) : [])
      if (item.type !== 'folder') yield { ...item, fate: 'deleted' }
  }
  return { at: remnant.gone?.at ?? remnant.createdAt, items }
}

/**
 * For each snapshot but the newest, the paths that the next whole one lacks. With the newest one's manifest, that is
 * every path of every snapshot. Manifests are read only where no run has left a record yet.
 */
export function goneRecords(snapshots: Stored[]): Went[] {
  let newer: Stored | undefined
  return snapshots.flatMap((snapshot): Went[] => {
    const where = { snapshot: snapshot.name, snapshotPath: snapshot.path }
    const record = readRecord(gonePath(snapshot.path))
    if (snapshot.isRemnant) return [{ ...where, ...(record ?? inPlaceOfRecord(snapshot)) }]
    const next = newer
    const isRecorded = record !== undefined && record.next === next?.manifestHash
    if (!isRecorded && !hasWholeManifest(snapshot)) return []
    newer = snapshot
    if (!next) return []
    if (isRecorded) return [{ ...where, ...record }]
    const items = (): ReturnType<Went['items']> => whatWent({ pairs: pairsOf(snapshot, next), isLeftOut: () => false })
    return [{ ...where, at: next.createdAt, items }]
  })
}
