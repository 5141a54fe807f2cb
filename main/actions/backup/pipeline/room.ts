// A full drive. It gives up by itself only snapshots that are older than `keep.deleted`, oldest first, and only if that
// frees enough. Otherwise the run fails, with a question for the user if any removal would do.
import { deletedMs } from '../../../../shared/actions/backup'
import type { Removal } from '../../../../shared/backups/room'
import type { Task } from '../engines/engine'
import { isOutOfRoom } from '../errors'
import { expendable, supersededAt } from '../retention'
import type { Run } from './run'
import { NoRoom, type Kept, type Shelf } from './stages'
import { compareAndPrune } from './upkeep'

function removalOf(snapshots: Kept[]): Removal {
  const times = snapshots.map(({ createdAt }) => createdAt)
  return {
    snapshots: snapshots.filter(({ isRemnant }) => !isRemnant).length,
    oldestAt: Math.min(...times),
    newestAt: Math.max(...times),
    deletedFiles: snapshots.reduce((sum, { gone }) => sum + (gone?.lost ?? 0), 0),
  }
}

/** Oldest first. */
async function spareOn(shelf: Shelf, snapshots: Kept[]): Promise<Kept[]> {
  const spare = expendable(snapshots)
  const needed = spare.length > 0 ? await shelf.needed() : []
  return spare.filter(({ id }) => !needed.includes(id))
}

/** The fewest of the oldest snapshots that free so many bytes. Nothing, if all of them would not. */
async function oldestThatFree(
  shelf: Shelf,
  all: Kept[],
  bytes: number,
): Promise<{ chosen: Kept[]; freedBytes: number } | undefined> {
  const spare = await spareOn(shelf, all)
  if (spare.length === 0) return undefined
  const usedBytes = await shelf.usedBy(all)
  const freedBy = async (count: number): Promise<number> => {
    const chosen = new Set(spare.slice(0, count))
    return usedBytes - (await shelf.usedBy(all.filter((each) => !chosen.has(each))))
  }
  let [tooFew, enough] = [0, spare.length]
  let freedBytes = await freedBy(enough)
  if (freedBytes < bytes) return undefined
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2)
    const freed = await freedBy(middle)
    if (freed < bytes) tooFew = middle
    else [enough, freedBytes] = [middle, freed]
  }
  return { chosen: spare.slice(0, enough), freedBytes }
}

/** The user hears of whatever did go, however this ends. */
async function giveUp(shelf: Shelf, chosen: Kept[], task: Task): Promise<void> {
  try {
    await shelf.remove({ removed: chosen, thinned: [] }, true)
  } finally {
    const left = new Set(shelf.list().map(({ id }) => id))
    const gone = chosen.filter(({ id }) => !left.has(id))
    if (gone.length > 0) task.onRoom({ givenUp: removalOf(gone), names: gone.map(({ name }) => name) })
  }
}

/** Says whether anything was removed. */
async function makeRoom(shelf: Shelf, run: Run, lackingBytes: number): Promise<boolean> {
  const { order, task } = run
  const before = shelf.list()
  const hasShrunk = (): boolean => {
    const left = new Set(shelf.list().map(({ id }) => id))
    return before.some(({ id }) => !left.has(id))
  }
  // A record needs room too. A snapshot that lacks one counts as holding last copies.
  await compareAndPrune(shelf, run, undefined, true).catch((error: unknown) => {
    if (!isOutOfRoom(error)) throw error
  })
  if (hasShrunk()) return true

  const all = shelf.list()
  const found = await oldestThatFree(shelf, all, lackingBytes)
  if (!found) return false
  const { chosen, freedBytes } = found
  const recentFromMs = run.agesEndAt(all) - deletedMs(order.keep)
  if (chosen.every((snapshot) => supersededAt(snapshot, all) <= recentFromMs)) await giveUp(shelf, chosen, task)
  else task.onRoom({ question: { ...removalOf(chosen), ids: chosen.map(({ id }) => id), freedBytes } })
  return hasShrunk()
}

/** Does the work again each time that it lacked room, and some could be made. */
export async function withRoom<T>(shelf: Shelf, run: Run, work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work()
    } catch (error) {
      if (!(error instanceof NoRoom) || !(await makeRoom(shelf, run, error.lackingBytes))) throw error
    }
  }
}

/** The user's answer to the question. A snapshot that has been held since, or has become the newest, stays. */
export async function giveUpAgreed(shelf: Shelf, ids: string[], task: Task): Promise<void> {
  const chosen = (await spareOn(shelf, shelf.list())).filter(({ id }) => ids.includes(id))
  await giveUp(shelf, chosen, task)
}
