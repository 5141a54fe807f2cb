import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../../../../../system/attempt'
import { statsOf } from '../../../files/names'
import { filesIn } from '../../../files/trees'
import { pairLines } from '../../../lines/cursor'
import type { Meter } from '../../../meter'
import { RECORDS } from '../../../sources'
import { copiesOf } from '../store/copies'
import { hasWholeManifest, isChain, manifestPath, type JobFolder, type Stored } from '../store/layout'
import { entryOf, hashOf, linesOf } from '../store/manifest'

/** As the drive counts it: in whole blocks, and without holes. */
function spaceOf(path: string): number {
  const stats = statsOf(path)
  if (!stats?.isDirectory()) return (stats?.blocks ?? 0) * 512
  return [...filesIn(path)].reduce((sum, part) => sum + spaceOf(`${path}/${part}`), 0)
}

function recordsOf({ path, archive }: Stored): number {
  const records = (attempt(() => readdirSync(join(path, RECORDS))) ?? []).filter((name) => name !== 'aside')
  const files = [...records.map((name) => join(RECORDS, name)), ...(archive?.parts ?? []).map(({ name }) => name)]
  return files.reduce((sum, file) => sum + spaceOf(join(path, file)), 0)
}

/**
 * What each of these snapshots takes beyond the older ones among them, newest first. Only the files in which a snapshot
 * differs from the one before are looked at on the drive.
 */
export function measure({ folder, snapshots }: { folder: JobFolder; snapshots: Stored[] }, meter: Meter): number[] {
  const inChain = isChain(folder)
  const counted = new Set<string | number | undefined>()
  let older: Stored | undefined

  function addedBy(snapshot: Stored): number {
    if (snapshot.archive || !hasWholeManifest(snapshot)) return recordsOf(snapshot)
    let folders = 0
    function* newFiles(): Generator<string> {
      const before = older ? linesOf(manifestPath(older.path)) : []
      for (const [earlier, line] of pairLines(before, linesOf(manifestPath(snapshot.path)), !inChain)) {
        if (line === undefined) continue
        if (hashOf(line) !== undefined) {
          if (line !== earlier) yield line
        }
        // A chain has each folder once. With links, each snapshot has folders of its own.
        else if (entryOf(line).type === 'folder' && !(inChain && earlier)) folders++
      }
    }
    let bytes = recordsOf(snapshot)
    for (const { file } of copiesOf(folder, snapshot, newFiles())) {
      meter.pulse()
      const identity = inChain ? file : statsOf(file)?.ino
      if (!counted.has(identity)) bytes += spaceOf(file)
      counted.add(identity)
    }
    if (!snapshot.isRemnant) older = snapshot
    return bytes + folders * (statsOf(snapshot.path)?.blocks ?? 0) * 512
  }

  return snapshots.toReversed().map(addedBy).reverse()
}
