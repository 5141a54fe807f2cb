// One backup run, from finishing the last one's work to rereading a share of what is stored.
import { existsSync, mkdirSync, readFileSync, realpathSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { msg, size } from '../../../../../../shared/messages/text'
import { Failure } from '../../../../../../shared/problem'
import { syncFolderSync } from '../../../../../system/files'
import { rmSync } from '../../../../../system/retrying-fs'
import { MARKER_NAME } from '../../../../drive-identity'
import { attempt, failure } from '../../../errors'
import { Exclusions } from '../../../exclude'
import { spaceAt } from '../../../files/stats'
import { pathOf } from '../../../lines/cursor'
import type { Totals } from '../../../meter'
import { checkSources, findSources, liesWithin, originOf, type Roots, type Source } from '../../../sources'
import type { BackupOrder, BackupReport, Task } from '../../engine'
import { describePredecessor, openJobFolder, predecessorsOf } from '../read/find'
import { damagedPaths, hasWholeManifest, holdPath, isChain, jobFolderOf, lossAfter } from '../store/layout'
import { manifestPath, retained, type JobFolder, type Stored } from '../store/layout'
import { linesOf } from '../store/manifest'
import { probe } from '../store/probe'
import { checkAndMend } from '../upkeep/rolling-check'
import { Upkeep } from '../upkeep/upkeep'
import { findMoves } from './moves'
import { baseOf, type Plan } from './plan'
import { freshestManifest, noteRescan, removeRescans } from './rescan'
import { scan } from './scan'
import { writeSnapshot, type Writing } from './write-snapshot'

const LARGEST_CLUSTER_BYTES = 128 * 1024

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
Where this drive refuses a name, the file has a similar one. A file that is too large for it is a folder of numbered
parts, to be joined in order. .tickwheel/manifest.jsonl lists every file's true name, time and mode.
`
/* eslint-enable tickwheel/no-bare-text */

/** If the drive fills all the same, room is made then. FAT and exFAT have no holes, and clusters of up to 128 kB. */
function leastRoomFor({ pending: { files, bytes, holes, empty } }: Plan, isFat: boolean, folder: string): number {
  if (!isFat) return Math.max(bytes - holes, 0)
  return Math.max(bytes, (files - empty) * Math.min(statfsSync(folder).bsize, LARGEST_CLUSTER_BYTES))
}

class BackupRun {
  private readonly startedAt = Date.now()
  private readonly sources: Source[]
  private readonly roots: Roots
  private readonly exclusions: Exclusions
  private readonly folder: JobFolder
  private readonly predecessors: JobFolder[]
  private readonly upkeep: Upkeep

  constructor(
    private readonly order: BackupOrder,
    private readonly task: Task,
  ) {
    const { location, owner } = order.place
    this.sources = findSources(order.sources)
    this.roots = new Map(this.sources.map(({ name, realPath }) => [name, realPath]))
    this.exclusions = new Exclusions(order.exclude, this.sources)
    this.folder = openJobFolder(jobFolderOf(realpathSync.native(location), owner))
    const inside = this.sources.find(({ realPath }) => liesWithin(realPath, this.folder.path))
    if (inside) throw new Failure(msg("The source {path} is part of this job's own snapshots.", { path: inside.path }))
    // One that has made a snapshot since this job began is another computer in use, and no predecessor.
    const beganAt = this.folder.snapshots.at(-1)?.createdAt ?? Infinity
    this.predecessors = predecessorsOf(order.place).filter(({ snapshots }) => snapshots[0]!.createdAt < beganAt)
    this.upkeep = new Upkeep(this.folder, order.keep, task)
  }

  async perform(): Promise<BackupReport> {
    const { order, task, sources, roots, exclusions, folder, upkeep } = this
    const found = folder.snapshots.map(({ name }) => name)
    for (const { name, path } of folder.snapshots)
      if (order.released.includes(name)) rmSync(holdPath(path), { force: true })
    await upkeep.resume()

    const previous = folder.snapshots.find(hasWholeManifest)
    const listed = previous && { snapshot: previous, manifest: freshestManifest(previous.path) }
    const { location: destination } = order.place
    const plan = await scan(
      { sources, roots, exclusions, destination, neverCopy: order.neverCopy, previous: listed },
      task,
    )
    const { unmatched } = exclusions
    checkSources(sources, plan.tally.counts, folder.snapshots[0]?.sources)
    this.checkDrive()

    const isNew =
      !previous ||
      previous !== folder.snapshots[0] ||
      previous.archive !== undefined ||
      plan.isChanged ||
      (previous.warnings > 0 && plan.unread.count === 0)
    const copied = isNew ? await this.write(plan, previous) : undefined
    if (previous)
      await (isNew ? attempt(() => removeRescans(previous.path)) : noteRescan(previous.path, plan).catch(() => {}))
    await upkeep.finish()
    const { damage, verification } = await checkAndMend({ folder, roots, suspects: plan.suspects, ...order }, task)
    // A drive that was pulled just now has made all of its files look damaged.
    this.checkDrive()

    const { name, files, bytes } = folder.snapshots[0]!
    return {
      snapshot: { name, files, bytes, isNew },
      copied: previous || (copied && copied.bytes < bytes) ? copied : undefined,
      unread: plan.unread.listed.map((problem) => ({ ...problem, origin: this.originAsNamed(problem.path) })),
      unreadCount: plan.unread.count,
      unmatched,
      holds: folder.snapshots.flatMap((snapshot) => {
        const loss = lossAfter(snapshot.path)
        return loss ? { snapshot: snapshot.name, loss } : []
      }),
      givenUp: upkeep.givenUp,
      damage,
      troubles: upkeep.troubles,
      found,
      retained: folder.snapshots.map(retained),
      predecessors: this.predecessors.map(describePredecessor),
      space: spaceAt(folder.path),
      verification,
    }
  }

  private originAsNamed(path: string): string {
    return originOf(new Map(this.sources.map((source) => [source.name, source.path])), path)
  }

  private async write(plan: Plan, previous: Stored | undefined): Promise<Totals> {
    const { task, folder, upkeep, sources, roots, exclusions, startedAt } = this
    const traits = await upkeep.withRoom(() => this.prepareFolder())
    const base = previous ?? (traits.isChain ? undefined : this.borrow(plan))
    if (base && !base.archive) await findMoves(plan, baseOf(base), roots, task)

    const needed = leastRoomFor(plan, traits.isChain && traits.nameRules.refusesSigns, folder.path)
    const lacking = await upkeep.makeRoom(needed)
    if (lacking !== undefined)
      throw failure(
        'ENOSPC',
        msg('{needed} is needed and {free} is free', { needed: size(needed), free: size(lacking.freeBytes) }),
      )

    const { owner } = this.order.place
    const checkDrive = (): void => this.checkDrive()
    const writing: Writing = {
      owner,
      startedAt,
      folder,
      sources,
      roots,
      exclusions,
      plan,
      previous,
      base,
      ...traits,
      checkDrive,
    }
    const { snapshot, copied } = await upkeep.withRoom(() => writeSnapshot(writing, task), previous)
    folder.snapshots.unshift(snapshot)
    return copied
  }

  /** A new machine's first snapshot can link to the old machine's copies, which changes none of them. */
  private borrow(plan: Plan): Stored | undefined {
    const snapshot = this.predecessors[0]?.snapshots[0]
    if (!snapshot || snapshot.archive || snapshot.chain || !hasWholeManifest(snapshot)) return undefined
    const damaged = damagedPaths(snapshot.path)
    for (const line of linesOf(manifestPath(snapshot.path))) if (!damaged.has(pathOf(line))) plan.departures.add(line)
    return snapshot
  }

  /** Once a chain, always a chain: its older snapshots rely on the newest, also on a drive that has links. */
  private prepareFolder(): Pick<Writing, 'isChain' | 'nameRules'> {
    const { path } = this.folder
    if (!existsSync(path)) {
      // The sources may have been private only by the folders above them.
      mkdirSync(path, 0o700)
      syncFolderSync(this.order.place.location)
    }
    const { hasLinks, ...nameRules } = probe(path)
    const traits = { isChain: !hasLinks || isChain(this.folder), nameRules }
    const [file, readme] = [
      join(path, 'README.txt'),
      README_START + (traits.isChain ? README_CHAIN : README_LINKS) + README_END,
    ]
    if (attempt(() => readFileSync(file, 'utf8')) !== readme) writeFileSync(file, readme)
    return traits
  }

  private checkDrive(): void {
    const { place, driveId = '' } = this.order
    if (!readFileSync(join(place.location, MARKER_NAME), 'utf8').includes(driveId))
      throw failure('ENODEV', msg('another drive is in its place'))
  }
}

export function takeSnapshot(order: BackupOrder, task: Task): Promise<BackupReport> {
  return new BackupRun(order, task).perform()
}
