// The engine that keeps snapshots as plain files in dated folders. store/layout.ts shows what is on the drive.
import { accessSync, constants, existsSync, mkdirSync, realpathSync, rmdirSync } from 'node:fs'
import type { Usage } from '../../../../../shared/backups'
import { attempt } from '../../../../system/attempt'
import { syncFolderSync } from '../../../../system/files'
import { succeeds } from '../../errors'
import { spaceAt } from '../../files/stats'
import { withLock } from '../../lock'
import { backUp } from '../../pipeline/back-up'
import { giveUpAgreed } from '../../pipeline/room'
import { Run } from '../../pipeline/run'
import type { BackupEngine, BackupOrder, BackupReport, OwnPlace, Place, SnapshotChoice, Task } from '../engine'
import { browse, listSnapshots, search } from './read/browse'
import { deleted } from './read/deleted'
import { describePredecessor, foldersAt, openJobFolder, openSnapshot, predecessorsOf } from './read/find'
import { changes, versions } from './read/history'
import { restore } from './read/restore'
import { restoreBatch } from './read/restore-file'
import { measure } from './read/usage'
import { jobFolderOf } from './store/layout'
import { handDown, settle } from './upkeep/chain'
import { continueFrom } from './upkeep/continue'
import { followDamage, verifyBatch } from './upkeep/damage'
import { discard, ownBytes } from './upkeep/remains'
import { makeRemnant } from './upkeep/remnant'
import { FolderShelf } from './upkeep/shelf'
import { verify } from './upkeep/verify'
import { fillBatch } from './write/fill'
import { flushEach } from './write/flush'
import { inspectBatch } from './write/inspect'
import { hashBatch } from './write/moves'
import { retryFiles } from './write/retry'
import { FolderWriter } from './write/writer'

/** All that the engine gives to the worker pool. */
export const FOLDER_STEPS = [
  inspectBatch,
  hashBatch,
  fillBatch,
  retryFiles,
  flushEach,
  settle,
  handDown,
  makeRemnant,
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
    for (const [index, { name, path, isRemnant }] of folder.snapshots.entries()) {
      // A remnant is not listed, and is counted with the snapshot after it.
      const [addedBytes = 0, newer] = [added[index], snapshots.at(-1)]
      if (isRemnant && newer) newer.addedBytes += addedBytes
      else snapshots.push({ name, path, addedBytes })
    }
  }
  return {
    usedBytes: snapshots.reduce((sum, { addedBytes }) => sum + addedBytes, 0),
    snapshots,
    space: spaceAt(place.location),
  }
}

function withShelf<T>(place: OwnPlace, task: Task, work: (shelf: FolderShelf) => Promise<T>): Promise<T> {
  const path = jobFolderOf(realpathSync.native(place.location), place.owner)
  // This says why a folder cannot be read, which opening it for the lock would not.
  if (!succeeds(() => accessSync(path, constants.R_OK))) openJobFolder(path)
  return withLock(path, 'exclusive', task, () =>
    work(new FolderShelf(openJobFolder(path), predecessorsOf(place), task)),
  )
}

async function takeSnapshot(order: BackupOrder, task: Task): Promise<BackupReport> {
  const { location, owner } = order.place
  const checks = new Run(order, task)
  const path = jobFolderOf(realpathSync.native(location), owner)
  checks.refuseSourcesIn([path])
  checks.checkDrive()
  const isFirst = !existsSync(path)
  if (isFirst) {
    // The sources may have been private only by the folders above them.
    mkdirSync(path, 0o700)
    syncFolderSync(location)
  }
  try {
    return await withShelf(order.place, task, (shelf) =>
      backUp(order, task, shelf, (run) => new FolderWriter(run, shelf)),
    )
  } finally {
    // A first run that wrote nothing leaves nothing.
    if (isFirst) attempt(() => rmdirSync(path))
  }
}

/** The work says itself what is wrong with a choice that names no snapshot. */
function whileReading<T>(choice: SnapshotChoice, task: Task, work: () => Promise<T>): Promise<T> {
  const folder = attempt(() => openSnapshot(choice).folder.path)
  return folder === undefined ? work() : withLock(folder, 'shared', task, work)
}

export const foldersEngine: BackupEngine = {
  backUp: takeSnapshot,
  giveUp: ({ place, ids }, task) => withShelf(place, task, (shelf) => giveUpAgreed(shelf, ids, task)),
  snapshots: async (place) => listSnapshots(place),
  browse: async (input) => browse(input),
  search,
  versions: async (input) => versions(input),
  deleted: async (input) => deleted(input),
  changes: async (input) => changes(input),
  usage,
  verify: (choice, task) => whileReading(choice, task, () => verify(choice, task)),
  restore: (order, task) => whileReading(order, task, () => restore(order, task)),
  predecessors: async (place) => predecessorsOf(place).map(describePredecessor),
  continueFrom,
}
