// Comparing a job's snapshots, and pruning them.
import { deletedMs } from '../../../../shared/actions/backup'
import { whatWent } from '../gone/fates'
import { detectLoss, mayBeLoss } from '../gone/loss'
import { draftRecord } from '../gone/record'
import { pruning } from '../retention'
import type { Run } from './run'
import type { Kept, Shelf } from './stages'

/**
 * Gives a record to each snapshot that lacks one. That is mostly the one before the newest, but also any that an older
 * Tickwheel or another computer made, or whose run was cut off. `fresh` is the one that this run's snapshot followed.
 */
async function compare(shelf: Shelf, run: Run, fresh: Kept | undefined): Promise<void> {
  const { order, task } = run
  const all = shelf.list()
  const [, ...older] = all.filter(({ isRemnant }) => !isRemnant)
  for (const snapshot of older.filter(({ gone }) => !gone)) {
    const next = await shelf.successorOf(snapshot, run.agesEndAt(all) - deletedMs(order.keep))
    await task.meter.breathe()
    if (!next) continue
    const comparison = { pairs: next.pairs, isLeftOut: (path: string) => run.isLeftOut(path) }
    // A clock that was set back must not shorten the time.
    const at = Math.max(next.createdAt, snapshot.createdAt)
    let rewritten = 0
    const items = whatWent(comparison, () => rewritten++)
    const record = draftRecord(shelf.recordOf(snapshot), { next: next.mark, at }, items)

    const files = (snapshot.sources ?? []).reduce((sum, source) => sum + source.files, 0)
    const isNews = next.isNews || snapshot.id === fresh?.id
    const loss = isNews && mayBeLoss({ lost: record.summary.lost, rewritten, files }) && detectLoss(comparison)
    // The hold comes first, since a pair that has a record is not looked at again.
    if (loss) await shelf.hold(snapshot, loss)
    record.commit()
  }
}

async function prune(shelf: Shelf, run: Run, isFull: boolean): Promise<void> {
  const all = shelf.list()
  const { removed, thinned } = pruning(all, run.order.keep, run.agesEndAt(all))
  if (removed.length + thinned.length === 0) return
  const needed = await shelf.needed()
  const isSpare = ({ id }: Kept): boolean => !needed.includes(id)
  await shelf.remove({ removed: removed.filter(isSpare), thinned: thinned.filter(isSpare) }, isFull)
}

/** Nothing is pruned unless every loss is on record. */
export async function compareAndPrune(shelf: Shelf, run: Run, fresh: Kept | undefined, isFull: boolean): Promise<void> {
  await compare(shelf, run, fresh)
  await prune(shelf, run, isFull)
}
