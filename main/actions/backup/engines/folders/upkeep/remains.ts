// Removing folders from a job's folder, and what runs that were cut off have left there.
import { join } from 'node:path'
import { attempt } from '../../../../../system/attempt'
import { renameSync, unlinkSync } from '../../../../../system/retrying-fs'
import { succeeds } from '../../../errors'
import { statsOf } from '../../../files/names'
import { filesIn, removeTree, temporaryName } from '../../../files/trees'
import type { Meter } from '../../../meter'
import type { Task } from '../../engine'
import { infoPath, jobFolderAbove } from '../store/layout'

/** Takes its name away first, so that half a snapshot can never pass for one, and nobody can go on to finish it. */
export function discard(folder: string, meter: Meter): void {
  const discarded = join(jobFolderAbove(folder), temporaryName('discarded'))
  if (succeeds(() => renameSync(folder, discarded))) return removeTree(discarded, meter)
  // A full disk may have no room even for a new name.
  attempt(() => unlinkSync(infoPath(folder)))
  removeTree(folder, meter)
}

export async function discardAll(folders: string[], { pool }: Task): Promise<void> {
  for (const folder of folders) await pool.run(discard, { input: folder, work: Infinity })
}

/** The blocks that a draft's copies take, without its links to a snapshot's. */
export function ownBytes(draft: string, meter: Meter): number {
  let bytes = 0
  for (const file of statsOf(draft)?.isDirectory() ? filesIn(draft) : []) {
    meter.pulse()
    const stats = statsOf(`${draft}/${file}`)
    if (stats?.nlink === 1 && !file.endsWith('.jsonl')) bytes += stats.blocks * 512
  }
  return bytes
}
