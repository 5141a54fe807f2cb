// A job's folder, as the pipeline sees it.
import { existsSync, readFileSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '../../../../../../shared/actions/backup'
import type { Loss, Predecessor, Space } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import { Failure } from '../../../../../../shared/problem'
import { attempt } from '../../../../../system/attempt'
import { replaceFile } from '../../../../../system/files'
import { rmSync } from '../../../../../system/retrying-fs'
import { causeOf, isOutOfRoom } from '../../../errors'
import { spaceAt } from '../../../files/stats'
import { whatWent, type Gone } from '../../../gone/fates'
import { draftRecord, readRecord, readSummary } from '../../../gone/record'
import { FILE_WORK } from '../../../meter'
import type { Kept, Shelf, Successor } from '../../../pipeline/stages'
import type { Pruning } from '../../../retention'
import type { Task } from '../../engine'
import { describePredecessor } from '../read/find'
import { measure } from '../read/usage'
import { pairsOf } from '../store/gone'
import { damagePath, gonePath, hasWholeManifest, holdPath, infoPath, isChain, lossAfter } from '../store/layout'
import {
  readSnapshot,
  remnantPath,
  REMNANTS,
  retained,
  settingsPath,
  type JobFolder,
  type Stored,
} from '../store/layout'
import { handDown, isSettled } from './chain'
import { discard } from './remains'
import { makeRemnant } from './remnant'

/** The first format whose runs left the search for a loss to the comparison that makes a record. */
const FORMAT_WITH_RECORDS = 3

function* asOutlived(items: Iterable<Gone>): Generator<Gone> {
  for (const item of items) yield { ...item, fate: 'outlived' }
}

export class FolderShelf implements Shelf {
  private readonly manifestIsWhole = new Map<Stored, boolean>()

  constructor(
    readonly folder: JobFolder,
    readonly earlierFolders: JobFolder[],
    private readonly task: Task,
  ) {}

  /** Newest first, without remnants. */
  get whole(): Stored[] {
    return this.folder.snapshots.filter(({ isRemnant }) => !isRemnant)
  }

  hasWholeManifest(snapshot: Stored): boolean {
    const isWhole = this.manifestIsWhole.get(snapshot) ?? hasWholeManifest(snapshot)
    this.manifestIsWhole.set(snapshot, isWhole)
    return isWhole
  }

  /** Takes a snapshot that was just written. */
  add(snapshot: Stored): void {
    this.folder.snapshots.unshift(snapshot)
    this.manifestIsWhole.set(snapshot, true)
  }

  list(): Kept[] {
    let next: Stored | undefined
    return this.folder.snapshots.map((snapshot) => {
      const { name, path, createdAt, warnings, sources, isRemnant } = snapshot
      // A job may have thousands of remnants, so nothing more is read of them.
      if (isRemnant) {
        const facts = { name, createdAt, warnings, held: false, damaged: false, isRemnant, gone: snapshot.gone }
        return { ...facts, id: `${REMNANTS}/${name}`, sources, loss: undefined }
      }
      const [facts, summary] = [retained(snapshot), readSummary(gonePath(path))]
      const stands = summary !== undefined && summary.next === next?.manifestHash
      const gone = stands ? { at: summary.at, files: summary.files, lost: summary.lost } : undefined
      // A manifest that was compared once is trusted until the rolling check finds it damaged.
      if ((stands && !facts.damaged) || this.hasWholeManifest(snapshot)) next = snapshot
      return { ...facts, gone, id: name, sources, loss: facts.held ? lossAfter(path) : undefined }
    })
  }

  predecessors(): Predecessor[] {
    return this.earlierFolders.map(describePredecessor)
  }

  space(): Space | undefined {
    return spaceAt(this.folder.path)
  }

  async noteSettings(settings: Settings): Promise<void> {
    const [file, text] = [settingsPath(this.folder.path), `${JSON.stringify(settings)}\n`]
    if (attempt(() => readFileSync(file, 'utf8')) !== text) await replaceFile(file, text)
  }

  async hold(kept: Kept, loss: Loss | undefined): Promise<void> {
    const file = holdPath(this.pathOf(kept))
    if (loss) await replaceFile(file, JSON.stringify(loss))
    else rmSync(file, { force: true })
  }

  async successorOf(kept: Kept): Promise<Successor | undefined> {
    const snapshot = this.stored(kept)
    const next = this.nextAmong(this.whole, snapshot)
    if (!next || !this.hasWholeManifest(snapshot)) return undefined
    const isNews = next.tickwheel >= FORMAT_WITH_RECORDS && !existsSync(gonePath(snapshot.path))
    return { mark: next.manifestHash, createdAt: next.createdAt, isNews, pairs: pairsOf(snapshot, next) }
  }

  recordOf(kept: Kept): string {
    return gonePath(this.pathOf(kept))
  }

  /** The newest sound snapshot, the one that the next run builds on, and one whose files are still being passed on. */
  async needed(): Promise<string[]> {
    const { whole } = this
    const base = whole.find((each) => this.hasWholeManifest(each))
    const sound = whole.find((each) => !existsSync(damagePath(each.path)) && this.hasWholeManifest(each))
    const giving = base && !isSettled(base) ? base.chain?.base : undefined
    return [base?.name, sound?.name, giving].filter((name) => name !== undefined)
  }

  /** A copy that a predecessor shares stays on the drive in any case, and is counted for that one. */
  async usedBy(list: Kept[]): Promise<number> {
    const { folder } = this
    const ids = new Set(list.map((kept) => this.pathOf(kept)))
    const own = folder.snapshots.filter(({ path }) => ids.has(path))
    const borrowed = isChain(folder) ? [] : (this.earlierFolders[0]?.snapshots.slice(0, 1) ?? [])
    const added = await this.task.pool.run(measure, {
      input: { folder, snapshots: [...own, ...borrowed] },
      work: Infinity,
    })
    return added.slice(0, own.length).reduce((sum, bytes) => sum + bytes, 0)
  }

  async remove({ removed, thinned }: Pruning<Kept>, isFull: boolean): Promise<void> {
    const { folder, task } = this
    task.meter.begin('pruning')
    const failures: Failure[] = []
    const orNote = ({ name }: Stored, work: Promise<void>): Promise<void> =>
      work.catch((error: unknown) => {
        task.meter.pulse()
        if (isFull && isOutOfRoom(error)) return
        failures.push(
          new Failure(msg('Could not remove the snapshot {name}: {cause}.', { name, cause: causeOf(error) })),
        )
      })
    const [toRemove, toThin] = [removed.map((kept) => this.stored(kept)), thinned.map((kept) => this.stored(kept))]
    const thinnable = toThin.filter((snapshot) => this.canThin(snapshot))
    await this.passRecordsOver(new Set([...toRemove, ...thinnable]))
    for (const snapshot of toRemove) await orNote(snapshot, this.discard(snapshot))
    for (const snapshot of thinnable) await orNote(snapshot, this.thin(snapshot))
    if (toRemove.some(({ isRemnant }) => isRemnant)) attempt(() => rmdirSync(join(folder.path, REMNANTS)))
    if (failures[0]) throw failures[0]
  }

  private pathOf({ id }: Kept): string {
    return join(this.folder.path, id)
  }

  private stored(kept: Kept): Stored {
    const path = this.pathOf(kept)
    const snapshot = this.folder.snapshots.find((each) => each.path === path)
    if (!snapshot) throw new Error(`There is no snapshot at ${path}.`)
    return snapshot
  }

  private nextAmong(whole: Stored[], snapshot: Stored): Stored | undefined {
    return whole.slice(0, whole.indexOf(snapshot)).findLast((each) => this.hasWholeManifest(each))
  }

  /** A damaged record is removed, so that the next run makes it anew. */
  private canThin(snapshot: Stored): boolean {
    if (snapshot.archive || !this.hasWholeManifest(snapshot)) return false
    if (readRecord(gonePath(snapshot.path))) return true
    rmSync(gonePath(snapshot.path), { force: true })
    return false
  }

  /**
   * Before snapshots go, the record of the one before them gains what went after them, so that search still finds it
   * there. Where this fails, the next comparison takes those paths for last copies, which only keeps them longer.
   */
  private async passRecordsOver(leaving: Set<Stored>): Promise<void> {
    const { whole } = this
    const staying = whole.filter((snapshot) => !leaving.has(snapshot))
    for (const [index, snapshot] of whole.entries()) {
      const follower = whole[index - 1]
      if (leaving.has(snapshot) || !follower || !leaving.has(follower)) continue
      const [file, next] = [gonePath(snapshot.path), this.nextAmong(staying, snapshot)]
      const record = readRecord(file)
      if (!next || record?.next !== follower.manifestHash || !this.hasWholeManifest(snapshot)) continue
      const items = asOutlived(whatWent({ pairs: pairsOf(snapshot, next), isLeftOut: () => false }))
      attempt(() => draftRecord(file, { next: next.manifestHash, at: record.at }, items).commit())
      await this.task.meter.breathe()
    }
  }

  /** A run that was cut off may have left the remnant beside the whole snapshot. It is made anew from that. */
  private async thin(snapshot: Stored): Promise<void> {
    const { folder, task } = this
    const earlier = folder.snapshots.find(({ path }) => path === remnantPath(snapshot))
    if (earlier) await this.discard(earlier)
    const input = { snapshot, inChain: isChain(folder) }
    await task.pool.run(makeRemnant, { input, work: snapshot.files * FILE_WORK })
    const remnant = readSnapshot(remnantPath(snapshot))
    if (!remnant) throw new Failure(msg('cannot be read back ({cause})', { cause: remnantPath(snapshot) }))
    folder.snapshots.splice(folder.snapshots.indexOf(snapshot) + 1, 0, remnant)
    await this.discard(snapshot)
    task.log(
      msg('Its {files, plural, one {# deleted file stays} other {# deleted files stay}}.', { files: remnant.files }),
    )
  }

  /** In a chain, its files go to its other form, if a cut-off run has left both, or to the older snapshots that list them. */
  private async discard(snapshot: Stored): Promise<void> {
    const { folder, task } = this
    const work = snapshot.files * FILE_WORK
    try {
      if (isChain(folder) && !snapshot.archive) {
        const older = folder.snapshots.filter(
          (each) => each !== snapshot && each.sequence <= snapshot.sequence && !each.archive,
        )
        const receivers = [...older.map(({ path }) => path), ...folder.unreadable]
        await task.pool.run(handDown, { input: { snapshot, receivers }, work })
      }
      await task.pool.run(discard, { input: snapshot.path, work })
      task.log(msg('Removed the snapshot {name}.', { name: snapshot.name }))
    } finally {
      if (!existsSync(infoPath(snapshot.path))) folder.snapshots = folder.snapshots.filter((each) => each !== snapshot)
    }
  }
}
