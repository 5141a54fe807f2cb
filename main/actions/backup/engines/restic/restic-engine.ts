// The engine that keeps encrypted snapshots in a restic repository, in a folder or on a server.
import { msg } from '../../../../../shared/messages/text'
import { InvalidInput } from '../../../../../shared/problem'
import type { BackupEngine, Place, Task } from '../engine'
import { backUp } from './back-up'
import { verify } from './check'
import { Restic } from './program'
import { browse, changes, search, versions } from './read'
import { restore } from './restore'
import { describePredecessor, seriesOf, Snapshots } from './snapshots'
import { usage } from './upkeep'

function open(place: Place, task: Task): Promise<Snapshots> {
  return Snapshots.read(new Restic(place, task))
}

export const resticEngine: BackupEngine = {
  backUp,
  snapshots: async (place, task) => (await open(place, task)).describe(),
  browse: async (input, task) => browse(await open(input.place, task), input),
  search: async (input, task) => search(await open(input.place, task), input),
  versions: async ({ place, path }, task) => versions(await open(place, task), path),
  deleted: async () => [],
  changes: async ({ place, snapshot, limit }, task) => changes(await open(place, task), snapshot, limit),
  usage: async (place, task) => usage(await open(place, task)),
  verify: async ({ place, snapshot }, task) => verify(await open(place, task), snapshot),
  restore: async (order, task) => restore(await open(order.place, task), order),
  predecessors: async (place, task) => [...(await open(place, task)).predecessors].map(describePredecessor),

  async continueFrom({ place, id }, task) {
    const snapshots = await open(place, task)
    const inherited = snapshots.predecessors.get(id) ?? snapshots.strangers.filter((each) => seriesOf(each) === id)
    if (inherited.length === 0 || inherited.some(({ isHandMade }) => isHandMade))
      throw new InvalidInput(msg('The drive has no earlier snapshots that this backup could continue.'), 'from')
    const { installationId, jobId } = place.owner
    await snapshots.record(inherited, { heir: { installationId, jobId } })
  },
}
