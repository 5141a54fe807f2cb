// One backup run, whatever its engine: survey, store, compare, prune, verify and report. The caller holds the lock.
import type { BackupOrder, BackupReport, Task } from '../engines/engine'
import type { Retained } from '../retention'
import { originOf } from '../sources'
import { withRoom } from './room'
import { Run } from './run'
import type { Kept, Shelf, Writer } from './stages'
import { compareAndPrune } from './upkeep'

const isWhole = ({ isRemnant }: Kept): boolean => !isRemnant

function retained({ name, createdAt, warnings, held, damaged, gone, isRemnant }: Kept): Retained {
  return { name, createdAt, warnings, held, damaged, gone, isRemnant }
}

export async function backUp(
  order: BackupOrder,
  task: Task,
  shelf: Shelf,
  writerFor: (run: Run) => Writer,
): Promise<BackupReport> {
  const found = shelf.list().filter(isWhole)
  const run = new Run(order, task, found.find(({ sources }) => sources)?.sources)
  const writer = writerFor(run)
  // A hold may be what keeps a full drive from making room.
  for (const snapshot of found.filter(({ name, held }) => held && order.released.includes(name)))
    await run.upkeep(() => shelf.hold(snapshot, undefined))

  run.checkSources(await withRoom(shelf, run, () => writer.survey()))
  const { unmatched } = run.exclusions
  run.checkDrive()
  const made = await withRoom(shelf, run, () => writer.store())

  const fresh = made.snapshot.isNew ? found[0] : undefined
  if (run.troubles.length === 0) await run.upkeep(() => compareAndPrune(shelf, run, fresh, false))
  await run.upkeep(() => shelf.noteSettings(run.settings))
  const checked = await writer.verify()
  // A drive that was pulled just now has made all of its files look damaged.
  run.checkDrive()

  const snapshots = shelf.list()
  const beganAt = Math.min(...snapshots.map(({ createdAt }) => createdAt))
  const asNamed = new Map(run.sources.map(({ name, path }) => [name, path]))
  return {
    ...made,
    ...checked,
    unread: made.unread.map((problem) => ({ ...problem, origin: originOf(asNamed, problem.path) })),
    unmatched,
    holds: snapshots.flatMap(({ name, loss }) => (loss ? { snapshot: name, loss } : [])),
    troubles: run.troubles,
    remarks: [...(made.remarks ?? []), ...run.remarks],
    found: found.map(({ name }) => name),
    retained: snapshots.filter(isWhole).map(retained),
    remnants: snapshots.filter(({ isRemnant }) => isRemnant).map(retained),
    // One that has made a snapshot since this job began is another computer in use.
    predecessors: shelf.predecessors().filter(({ newestAt }) => newestAt < beganAt),
    space: shelf.space(),
  }
}
