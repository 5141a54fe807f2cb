// The stages of a run that writes plain files, from finishing the last run's work to rereading what is stored.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../../../../../system/attempt'
import { isOutOfRoom } from '../../../errors'
import { FILE_WORK, type Totals } from '../../../meter'
import type { Run } from '../../../pipeline/run'
import { NoRoom, type Made, type Writer } from '../../../pipeline/stages'
import { damagedPaths, hasWholeManifest, isChain, manifestPath, REMNANTS, type Stored } from '../store/layout'
import { entryOf, linesOf } from '../store/manifest'
import { probe } from '../store/probe'
import { isSettled, settle } from '../upkeep/chain'
import { discardAll, ownBytes } from '../upkeep/remains'
import { checkAndMend } from '../upkeep/rolling-check'
import type { FolderShelf } from '../upkeep/shelf'
import { remainsIn } from './draft'
import { findMoves } from './moves'
import { baseOf, Plan } from './plan'
import { freshestManifest, noteRescan, removeRescans } from './rescan'
import { roomFor, surelyEnoughFor } from './room'
import { scan } from './scan'
import { writeSnapshot, type Writing } from './write-snapshot'

/** Runs that are cut off again and again leave a draft each. Past this many, those with no copy of their own go. */
const MOST_DRAFTS = 3

/* eslint-disable tickwheel/no-bare-text -- part of the format on the drive */
const README_START = 'Each dated folder here is a backup, made by Tickwheel. You need no program to get files back.\n'
const README_LINKS = `
Each one is complete: copy out what you need. Do not edit files in place, since the dated folders share them.
Any dated folder can be deleted without harm to the others.
`
const README_CHAIN = `
The newest one is complete: copy out what you need. An older one holds only the files that were changed or deleted
after it was made, and relies on the newer ones for the rest. So delete none but the oldest by hand, and edit nothing.
`
const README_END = `
"${REMNANTS}" has what stays of expired backups: the files that were deleted after each of them.
Where this drive refuses a name, the file has a similar one. A file that is too large for it is a folder of numbered
parts, to be joined in order. .tickwheel/manifest.jsonl lists every file's true name, time and mode.
`
/* eslint-enable tickwheel/no-bare-text */

export class FolderWriter implements Writer {
  private plan = new Plan()
  private suspects = new Set<string>()
  /** The snapshot that the plan was made beside. */
  private previous: Stored | undefined
  private writing: Writing | undefined
  private written: { snapshot: Stored; copied?: Totals } | undefined

  constructor(
    private readonly run: Run,
    private readonly shelf: FolderShelf,
  ) {}

  async survey(): Promise<Map<string, number>> {
    const { run, shelf } = this
    await run.upkeep(() => this.removeRemains())
    await this.settle()
    const previous = (this.previous = shelf.whole.find((snapshot) => shelf.hasWholeManifest(snapshot)))
    this.plan = await scan(run, previous && { snapshot: previous, manifest: freshestManifest(previous.path) })
    return this.plan.tally.counts
  }

  async store(): Promise<Made> {
    const { run, plan, previous } = this
    this.written ??= await (this.isAsBefore(previous) ? this.keep(previous) : this.write())
    await run.upkeep(() => discardAll(this.drafts, run.task))
    await this.settle()
    const { snapshot, copied } = this.written
    const { name, files, bytes } = snapshot
    // The plan is the largest thing in memory, and the comparison that follows needs room of its own.
    this.suspects = plan.suspects
    this.plan = new Plan()
    this.writing = undefined
    return {
      snapshot: { name, files, bytes, isNew: snapshot !== previous },
      copied: previous || (copied && copied.bytes < bytes) ? copied : undefined,
      unread: plan.unread.listed,
      unreadCount: plan.unread.count,
    }
  }

  verify(): ReturnType<Writer['verify']> {
    const { roots, order, task } = this.run
    const { folder } = this.shelf
    return checkAndMend({ folder, roots, suspects: this.suspects, verification: order.verification }, task)
  }

  private get drafts(): string[] {
    return remainsIn(this.shelf.folder.path, 'unfinished')
  }

  private get freeBytes(): number {
    return this.shelf.space()?.freeBytes ?? Infinity
  }

  private ownBytesOf(draft: string): Promise<number> {
    return this.run.task.pool.run(ownBytes, { input: draft, work: Infinity })
  }

  private async removeRemains(): Promise<void> {
    const { drafts } = this
    const useless = remainsIn(this.shelf.folder.path, 'discarded')
    for (const draft of drafts.length > MOST_DRAFTS ? drafts : [])
      if ((await this.ownBytesOf(draft)) === 0) useless.push(draft)
    await discardAll(useless, this.run.task)
  }

  private async settle(): Promise<void> {
    const { shelf } = this
    const [newest] = shelf.whole
    if (!newest || isSettled(newest) || !shelf.hasWholeManifest(newest)) return
    const { meter, pool } = this.run.task
    meter.begin('flushing')
    await pool.run(settle, { input: newest, work: newest.files * FILE_WORK }).catch((error: unknown) => {
      // It needs only a few folders at a time.
      const { marginBytes } = roomFor(new Plan(), shelf.folder.path, { isChain: true, isFat: true })
      throw this.lackOf(marginBytes, 0, error)
    })
  }

  private isAsBefore(previous: Stored | undefined): previous is Stored {
    const { plan } = this
    if (!previous || previous !== this.shelf.folder.snapshots[0] || previous.archive) return false
    return !plan.isChanged && (previous.warnings === 0 || plan.unread.count > 0)
  }

  private async keep(snapshot: Stored): Promise<{ snapshot: Stored }> {
    await noteRescan(snapshot.path, this.plan).catch(() => {})
    return { snapshot }
  }

  private async write(): Promise<{ snapshot: Stored; copied: Totals }> {
    const { run, shelf, previous } = this
    const hadDrafts = this.drafts.length > 0
    try {
      this.writing ??= await this.prepare()
      await this.checkRoom()
      const written = await writeSnapshot(this.writing, run.task)
      shelf.add(written.snapshot)
      if (previous) attempt(() => removeRescans(previous.path))
      return written
    } catch (error) {
      if (!isOutOfRoom(error)) throw error
      await discardAll(this.drafts, run.task)
      // Copies from earlier runs may be of files that have changed since, and have taken the room.
      if (hadDrafts && this.drafts.length === 0) return this.write()
      if (error instanceof NoRoom) throw error
      const { mostBytes, marginBytes } = this.need()
      throw this.lackOf(mostBytes, marginBytes, error)
    }
  }

  private need(): ReturnType<typeof roomFor> {
    const { folder } = this.shelf
    const inChain = this.writing?.isChain ?? isChain(folder)
    const isFat = inChain && (this.writing?.nameRules.refusesSigns ?? true)
    return roomFor(this.plan, folder.path, { isChain: inChain, isFat })
  }

  private async checkRoom(): Promise<void> {
    const { freeBytes } = this
    if (surelyEnoughFor(this.plan) <= freeBytes) return
    const { leastBytes, marginBytes } = this.need()
    let copiedBytes = 0
    for (const draft of this.drafts) copiedBytes += await this.ownBytesOf(draft)
    if (leastBytes - copiedBytes > freeBytes)
      throw new NoRoom(leastBytes + marginBytes - freeBytes, leastBytes, freeBytes)
  }

  /** A drive that refuses a write though it has the blocks is out of something else, which no removal is sure to free. */
  private lackOf(neededBytes: number, marginBytes: number, error: unknown): unknown {
    const { freeBytes } = this
    const lackingBytes = neededBytes + marginBytes - freeBytes
    return isOutOfRoom(error) && lackingBytes > 0
      ? new NoRoom(lackingBytes, neededBytes + marginBytes, freeBytes)
      : error
  }

  private async prepare(): Promise<Writing> {
    const { run, plan, previous } = this
    const { folder } = this.shelf
    const { hasLinks, ...nameRules } = probe(folder.path)
    // Once a chain, always a chain: its older snapshots rely on the newest, also on a drive that has links.
    const inChain = !hasLinks || isChain(folder)
    const file = join(folder.path, 'README.txt')
    const readme = README_START + (inChain ? README_CHAIN : README_LINKS) + README_END
    if (attempt(() => readFileSync(file, 'utf8')) !== readme) writeFileSync(file, readme)

    const base = previous ?? (inChain ? undefined : this.borrow())
    if (base && !base.archive) await findMoves(plan, baseOf(base), run.roots, run.task)
    return { run, folder, plan, previous, base, isChain: inChain, nameRules }
  }

  /** A new machine's first snapshot can link to the old machine's copies, which changes none of them. */
  private borrow(): Stored | undefined {
    const snapshot = this.shelf.earlierFolders[0]?.snapshots[0]
    if (!snapshot || snapshot.archive || snapshot.chain || !hasWholeManifest(snapshot)) return undefined
    const damaged = damagedPaths(snapshot.path)
    for (const line of linesOf(manifestPath(snapshot.path))) {
      const entry = entryOf(line)
      if (!damaged.has(entry.path)) this.plan.departures.add(entry, line)
    }
    return snapshot
  }
}
