import { existsSync, mkdirSync } from 'node:fs'
import type { FileProblem, RestoreConflict, RestoreReport } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import { Failure } from '../../../../../../shared/problem'
import { attempt } from '../../../../../system/attempt'
import { fileRules } from '../../../../../system/file-rules'
import { ShortList } from '../../../errors'
import { Unreadable } from '../../../files/content'
import { native } from '../../../files/names'
import { existing } from '../../../files/open-folders'
import { unlock } from '../../../files/trees'
import type { Totals } from '../../../meter'
import { isWithin, nameOf, parentOf, sourceNameOf } from '../../../paths'
import { rootsFor } from '../../../restore-roots'
import { originOf } from '../../../sources'
import { Batcher, type Batch } from '../../../worker-pool'
import type { RestoreOrder, RestoreResult, Task } from '../../engine'
import { copiesOf, copyLine, type Copy } from '../store/copies'
import { infoPath, JOB_FOLDER } from '../store/layout'
import { entryOf, lineOf, storedAt, type Entry } from '../store/manifest'
import { probe } from '../store/probe'
import { StoredNames } from '../store/stored-names'
import { finishFolder, type Attributes } from '../store/writing'
import { followDamage } from '../upkeep/damage'
import { openSnapshot } from './find'
import { restoreBatch, skipReason, type RestoreInput } from './restore-file'
import { selection } from './selection'

/** A manifest comes from a drive, and is not trusted to stay inside the chosen folder. */
const UNSAFE_PATH = fileRules.refusesSigns ? /(^|\/)[. ]*(\/|$)|[\\:]/ : /(^|\/)\.{0,2}(\/|$)/

/** A snapshot may come from a system with other rules for names. Two of its files must never become one. */
function namesFor({ to }: RestoreOrder): StoredNames {
  const usual = { refusesSigns: fileRules.refusesSigns, ignoresCase: false }
  return new StoredNames((to === undefined ? undefined : attempt(() => probe(to))) ?? usual)
}

interface Restoring extends Pick<RestoreInput, 'roots' | 'areSpare'> {
  /** In the order of the walk, each after the folders above it. */
  copies: Iterable<Copy>
  totals: Totals
  /** The snapshot's, which starts with its date. */
  name: string
}

/** Also gives the hashes of the copies that proved damaged. */
export async function restoreCopies(
  { copies, totals, roots, name, areSpare }: Restoring,
  order: RestoreOrder,
  { meter, pool }: Task,
): Promise<{ report: RestoreReport; damaged: string[] }> {
  const counts = { files: 0, bytes: 0, identical: 0, keptBoth: 0 }
  const [skipped, remarks, conflicts] = [
    new ShortList<FileProblem>(),
    new ShortList<FileProblem>(),
    new ShortList<RestoreConflict>(),
  ]
  const damaged: string[] = []
  const made: [string, Attributes][] = []
  const relocks: (() => void)[] = []

  /** Whether a real folder is now there. A link in its place could lead anywhere, and is never followed. */
  function openFolder({ path, mode, modifiedUs, extra }: Entry, target: string): boolean {
    try {
      const there = existing(target)
      if (there && !there.isDirectory())
        throw new Unreadable(msg('has a file or a link in its place, so nothing in it was restored'))
      if (!there) {
        mkdirSync(native(target), 0o700)
        made.push([target, { mode, modifiedUs, extra }])
      } else if ((there.mode & 0o700) !== 0o700) relocks.push(unlock(target))
      return true
    } catch (error) {
      skipped.add([{ path, reason: skipReason(error) }])
      return false
    }
  }

  function* batches(): Generator<Batch<RestoreInput>> {
    const agreed = new Map(order.replace.map(({ path, stamp }) => [path, stamp]))
    const batcher = new Batcher({ roots, onConflict: order.onConflict, agreed, date: name.slice(0, 10), areSpare })
    /** The folders above the current entry, each seen to be real. */
    const parents: string[] = []
    const names = namesFor(order)
    let blocked: string | undefined
    for (const copy of copies) {
      const { path, type, bytes } = copy.entry
      if (blocked !== undefined && isWithin(path, blocked)) continue
      while (parents.length > 0 && !path.startsWith(`${parents.at(-1)}/`)) parents.pop()
      const placed = path.includes('/') ? names.place(path) : path
      if (UNSAFE_PATH.test(placed) || parentOf(path) !== (parents.at(-1) ?? '')) {
        skipped.add([{ path, reason: msg('is not a path that can be written inside the chosen folder') }])
        continue
      }
      if (nameOf(placed) !== nameOf(path))
        remarks.add([
          { path, reason: msg('cannot have its name on this disk, and is "{name}" there', { name: nameOf(placed) }) },
        ])
      if (type !== 'folder') {
        // From here on, the stored path says where the file goes.
        const entry = storedAt(copy.entry, placed)
        if (batcher.add(copyLine(entry === copy.entry ? copy : { ...copy, line: lineOf(entry) }), bytes))
          yield* batcher.flush()
      } else if (openFolder(copy.entry, originOf(roots, placed))) {
        parents.push(path)
        names.enter(path, placed)
      } else blocked = path
    }
    yield* batcher.flush()
  }

  meter.begin('restoring', totals)
  // After a stop, new folders stay open to their owner, so that the restore can be taken up again.
  let ownerAccess = 0o700
  try {
    await pool.each(restoreBatch, batches(), (batch) => {
      for (const key of Object.keys(counts) as (keyof typeof counts)[]) counts[key] += batch[key]
      skipped.add(batch.skipped)
      remarks.add(batch.remarks)
      conflicts.add(batch.conflicts)
      damaged.push(...batch.damaged)
    })
    ownerAccess = 0
  } finally {
    for (const [target, attributes] of made.reverse())
      finishFolder(target, { ...attributes, mode: attributes.mode | ownerAccess })
    for (const relock of relocks.reverse()) relock()
  }
  const report = {
    snapshot: name,
    to: order.to,
    ...counts,
    skipped: skipped.listed,
    skippedCount: skipped.count,
    conflicts: conflicts.count,
    replaceable: conflicts.listed,
    remarks: remarks.listed,
    remarkCount: remarks.count,
    damagedCount: damaged.length,
  }
  return { report, damaged }
}

export async function restore(order: RestoreOrder, task: Task): Promise<RestoreResult> {
  const { folder, snapshot } = openSnapshot(order)
  const { lines: chosen, unheld, hollow } = selection(order, snapshot)
  const totals = { files: 0, bytes: 0 }
  const names = new Set<string>()
  for (const line of chosen()) {
    const { path, type, bytes } = entryOf(line)
    if (!UNSAFE_PATH.test(sourceNameOf(path))) names.add(sourceNameOf(path))
    totals.files += type === 'folder' ? 0 : 1
    totals.bytes += bytes
  }
  const roots = rootsFor(order, names, snapshot, JOB_FOLDER.test(folder.path) ? folder.path : snapshot.path)
  const { name } = snapshot
  const copies = copiesOf(folder, snapshot, chosen())
  const { report, damaged } = await restoreCopies({ copies, totals, roots, name }, order, task)
  if (!existsSync(infoPath(snapshot.path)))
    throw new Failure(
      msg('Snapshot {name} is gone: was its drive disconnected? What was restored so far is whole.', { name }),
    )
  if (damaged.length > 0) await task.pool.run(followDamage, { input: { folder, hashes: damaged }, work: Infinity })
  return { ...report, unheld, hollow }
}
