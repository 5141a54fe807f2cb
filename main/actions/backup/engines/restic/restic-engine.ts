// The engine that keeps encrypted snapshots in a restic repository, in a folder or on a server.
import { createHash } from 'node:crypto'
import { schemeOf } from '../../../../../shared/actions/backup'
import { msg } from '../../../../../shared/messages/text'
import { InvalidInput } from '../../../../../shared/problem'
import type { LockKind } from '../../../../system/operating-system'
import { withLock } from '../../lock'
import { backUp } from '../../pipeline/back-up'
import { giveUpAgreed } from '../../pipeline/room'
import { Run } from '../../pipeline/run'
import type { BackupEngine, BackupOrder, BackupReport, Place, Task } from '../engine'
import { verify } from './check'
import { ResticFailure } from './failures'
import { cacheFolder, deleted } from './gone'
import { Restic } from './program'
import { browse, changes, search, versions } from './read'
import { restore } from './restore'
import { ResticShelf } from './shelf'
import { describePredecessor, seriesOf, Snapshots } from './snapshots'
import { usage } from './usage'
import { openRepository, ResticWriter } from './writer'

function open(place: Place, task: Task): Promise<Snapshots> {
  return Snapshots.read(new Restic(place, task))
}

/**
 * restic fails where it finds a repository locked, so the processes of this computer take turns before it starts. A
 * server has no folder to lock, and one on this computer stands in for it.
 */
function locked<T>(place: Place, kind: LockKind, task: Task, work: () => Promise<T>): Promise<T> {
  const { location } = place
  const standIn = `server-${createHash('sha256').update(location).digest('hex').slice(0, 16)}`
  return withLock(schemeOf(location) ? cacheFolder(place, standIn) : location, kind, task, work)
}

async function takeSnapshot(order: BackupOrder, task: Task): Promise<BackupReport> {
  try {
    const snapshots = new Snapshots(new Restic(order.place, task))
    await openRepository(snapshots, new Run(order, task))
    const shelf = new ResticShelf(snapshots)
    return await backUp(order, task, shelf, (run) => new ResticWriter(run, shelf))
  } catch (error) {
    if (error instanceof ResticFailure) for (const line of error.messages) task.log(line)
    throw error
  }
}

export const resticEngine: BackupEngine = {
  backUp: (order, task) => locked(order.place, 'exclusive', task, () => takeSnapshot(order, task)),
  giveUp: ({ place, ids }, task) =>
    locked(place, 'exclusive', task, async () => giveUpAgreed(new ResticShelf(await open(place, task)), ids, task)),
  snapshots: async (place, task) => (await open(place, task)).describe(),
  browse: async (input, task) => browse(await open(input.place, task), input),
  search: async (input, task) => search(await open(input.place, task), input),
  versions: async ({ place, path }, task) => versions(await open(place, task), path),
  deleted: async (input, task) => deleted(await open(input.place, task), input),
  changes: async ({ place, snapshot, limit }, task) => changes(await open(place, task), snapshot, limit),
  usage: async (place, task) => usage(await open(place, task)),
  verify: ({ place, snapshot }, task) =>
    locked(place, 'exclusive', task, async () => verify(await open(place, task), snapshot)),
  restore: (order, task) =>
    locked(order.place, 'shared', task, async () => restore(await open(order.place, task), order)),
  predecessors: async (place, task) => [...(await open(place, task)).predecessors].map(describePredecessor),

  continueFrom: ({ place, id }, task) =>
    locked(place, 'exclusive', task, async () => {
      const snapshots = await open(place, task)
      const inherited = snapshots.predecessors.get(id) ?? snapshots.strangers.filter((each) => seriesOf(each) === id)
      if (inherited.length === 0 || inherited.some(({ isHandMade }) => isHandMade))
        throw new InvalidInput(msg('The drive has no earlier snapshots that this backup could continue.'), 'from')
      const { installationId, jobId } = place.owner
      await snapshots.record(inherited, { heir: { installationId, jobId } })
    }),
}
