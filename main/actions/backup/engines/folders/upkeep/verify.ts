// Rereads all of one snapshot, when the user asks.
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { VerifyReport } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import { Failure } from '../../../../../../shared/problem'
import { attempt } from '../../../../../system/attempt'
import { ShortList } from '../../../errors'
import { statsOf } from '../../../files/names'
import { microseconds } from '../../../files/stats'
import { originOf, RECORDS } from '../../../sources'
import { Batcher, type Batch } from '../../../worker-pool'
import type { SnapshotChoice, Task } from '../../engine'
import { DamagedRecord, openSnapshot, type Opened } from '../read/find'
import { ArchiveReader, BLOCK_BYTES } from '../store/archive'
import { copiesOf, copyLine, entriesWith } from '../store/copies'
import { damagedPaths, damagePath, infoPath, isChain, manifestPath } from '../store/layout'
import { linesOf } from '../store/manifest'
import { followDamage, label, verifyBatch, type Damage } from './damage'

/** The contents that the sources still seem to have, as the newest snapshot saw them. */
function stillInSources({ folder }: Opened, hashes: Set<string>): string[] {
  const newest = folder.snapshots[0]!
  const roots = new Map(newest.sources.map(({ name, path }) => [name, path]))
  return Array.from(entriesWith(newest.path, (hash) => hashes.has(hash))).flatMap(([entry]) => {
    const stats = statsOf(originOf(roots, entry.path))
    return stats?.size === entry.bytes && microseconds(stats.mtimeMs) === entry.modifiedUs ? entry.content : []
  })
}

async function verifyCopies(opened: Opened, { meter, pool }: Task): Promise<VerifyReport> {
  const { folder, snapshot } = opened
  const { name, path, files, bytes, archive } = snapshot
  const damaged: Damage[] = []
  /** An archive's blocks that hold only headers are not read for any file, and tar needs them all. */
  const unreadBlocks = new Set(archive?.blocks.keys())
  const hasOnlyFiles = archive !== undefined || isChain(folder)

  function* batches(): Generator<Batch<{ lines: string }>> {
    const batcher = new Batcher({})
    for (const copy of copiesOf(folder, snapshot, linesOf(manifestPath(path)))) {
      const { type, bytes: size, extra } = copy.entry
      if (type !== 'file' && (hasOnlyFiles || extra.stored === '')) continue
      if (extra.offset && size > 0)
        for (let index = Math.floor(extra.offset / BLOCK_BYTES); index * BLOCK_BYTES < extra.offset + size; index++)
          unreadBlocks.delete(index)
      if (batcher.add(copyLine(copy), size)) yield* batcher.flush()
    }
    yield* batcher.flush()
  }

  meter.begin('verifying', { files, bytes })
  await pool.each(verifyBatch, batches(), (batch) => damaged.push(...batch))
  const reader = archive && new ArchiveReader(path, archive)
  if ([...unreadBlocks].some((index) => !attempt(() => reader?.block(index))))
    damaged.push({ path: archive?.parts[0]?.name ?? name, reason: msg('is damaged between its files') })
  if (!existsSync(infoPath(path)))
    throw new Failure(msg('Snapshot {name} is gone: was its drive disconnected?', { name }))

  const listed = new ShortList<Damage>()
  listed.add(damaged.map((each) => ({ path: each.path, reason: each.reason })))
  const report = { snapshot: name, files, bytes, damaged: listed.listed, damagedCount: listed.count }
  // An earlier verdict may have come from a loose cable, so a label is looked into again.
  if (damaged.length === 0 && !existsSync(damagePath(path))) return { ...report, mendable: 0, unrecorded: false }

  const hashes = new Set(damaged.flatMap(({ hash }) => hash ?? []))
  const followed = await pool.run(followDamage, { input: { folder, hashes: [...hashes] }, work: Infinity })
  const isLabelled = damagedPaths(path).size > 0 || label(snapshot, damaged.length > 0 ? [] : undefined)
  const available = new Set(archive ? [] : [...followed.withSoundCopy, ...stillInSources(opened, hashes)])
  const mendable = damaged.filter(({ hash }) => (hash ? available.has(hash) : snapshot === folder.snapshots[0])).length
  return { ...report, mendable, unrecorded: damaged.length > 0 && !(followed.isRecorded && isLabelled) }
}

export async function verify(choice: SnapshotChoice, task: Task): Promise<VerifyReport> {
  try {
    return await verifyCopies(openSnapshot(choice), task)
  } catch (error) {
    if (!(error instanceof DamagedRecord)) throw error
    const damaged = [
      { path: RECORDS, reason: msg('is damaged or from a newer Tickwheel, so no file could be checked') },
    ]
    return {
      snapshot: basename(error.path),
      files: 0,
      bytes: 0,
      damaged,
      damagedCount: 1,
      mendable: 0,
      unrecorded: false,
    }
  }
}
