// The engine that keeps snapshots as plain files in dated folders. store/layout.ts shows what is on the drive.
import type { Usage } from '../../../../../shared/backups'
import { spaceAt } from '../../files/stats'
import type { BackupEngine, Place, Task } from '../engine'
import { browse, listSnapshots, search } from './read/browse'
import { deleted } from './read/deleted'
import { describePredecessor, foldersAt, predecessorsOf } from './read/find'
import { changes, versions } from './read/history'
import { restore } from './read/restore'
import { restoreBatch } from './read/restore-file'
import { measure } from './read/usage'
import { handDown, settle } from './upkeep/chain'
import { continueFrom } from './upkeep/continue'
import { followDamage, verifyBatch } from './upkeep/damage'
import { discard, ownBytes } from './upkeep/upkeep'
import { verify } from './upkeep/verify'
import { fillBatch } from './write/fill'
import { flushEach } from './write/flush'
import { inspectBatch } from './write/inspect'
import { hashBatch } from './write/moves'
import { retryFiles } from './write/retry'
import { takeSnapshot } from './write/take-snapshot'

/** All that the engine gives to the worker pool. */
export const FOLDER_STEPS = [
  inspectBatch,
  hashBatch,
  fillBatch,
  retryFiles,
  flushEach,
  settle,
  handDown,
  discard,
  ownBytes,
  measure,
  verifyBatch,
  followDamage,
  restoreBatch,
]

async function usage(place: Place, { pool }: Task): Promise<Usage> {
  const snapshots: Usage['snapshots'] = []
  for (const folder of foldersAt(place)) {
    const added = await pool.run(measure, { input: { folder, snapshots: folder.snapshots }, work: Infinity })
    snapshots.push(...folder.snapshots.map(({ name, path }, index) => ({ name, path, addedBytes: added[index]! })))
  }
  return {
    usedBytes: snapshots.reduce((sum, { addedBytes }) => sum + addedBytes, 0),
    snapshots,
    space: spaceAt(place.location),
  }
}

export const foldersEngine: BackupEngine = {
  backUp: takeSnapshot,
  snapshots: async (place) => listSnapshots(place),
  browse: async (input) => browse(input),
  search,
  versions: async (input) => versions(input),
  deleted: async (input) => deleted(input),
  changes: async (input) => changes(input),
  usage,
  verify,
  restore,
  predecessors: async (place) => predecessorsOf(place).map(describePredecessor),
  continueFrom,
}
