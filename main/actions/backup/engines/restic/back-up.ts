// One backup run. restic makes a snapshot of whatever it finds, so the run then looks that snapshot over: it takes it
// back if a source had gone or nothing has changed, and otherwise records what it found. Only then is anything pruned.
import { readdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { schemeOf } from '../../../../../shared/actions/backup'
import { LISTED_PROBLEMS, type FileProblem } from '../../../../../shared/backups'
import { msg, sentences, type Text } from '../../../../../shared/messages/text'
import { Failure, textOf } from '../../../../../shared/problem'
import { hasCode } from '../../../../system/files'
import { readMarker } from '../../../drive-identity'
import { givenUpText } from '../../alerts'
import { attempt, failure } from '../../errors'
import { Exclusions } from '../../exclude'
import { statsOf } from '../../files/names'
import { microseconds } from '../../files/stats'
import { detectLoss } from '../../loss'
import { sourceNameOf } from '../../paths'
import { newSnapshotName } from '../../snapshot-name'
import { checkSources, findSources, liesWithin, NOT_MOUNTED, originOf, type Source } from '../../sources'
import type { BackupOrder, BackupReport, Task } from '../engine'
import { HOW_TO_MEND, rollingCheck } from './check'
import { failedFor, ResticFailure } from './failures'
import { holderAmong, list, shownPaths, storedForm, type Listed, type Listing } from './listing'
import { Restic } from './program'
import { describePredecessor, retained, Snapshots, totalsOf, type Facts, type Stored } from './snapshots'
import { store, type StoreOrder, type Stowed } from './store'
import { REPOSITORY_NAMES, survey, type Survey } from './survey'
import { makeRoom, prune, spaceOf } from './upkeep'

const READ_AT_ONCE_BYTES = 512 * 1024
const JUST_BEFORE_MS = 1000
/** So many paths fit in a tag. The run's log names them all. */
const MARKED_TORN = 20

/** A folder's times are no change by themselves: every temporary or excluded file moves them. */
function isSame(before: Listed | undefined, after: Listed | undefined): boolean {
  if (!before || before.mode !== after?.mode) return false
  return after.type === 'folder' || (before.contentKey === after.contentKey && before.changedUs === after.changedUs)
}

function holdTheSame(before: Listing, after: Listing): boolean {
  for (const pair of before.pairedWith(after)) if (!isSame(...pair)) return false
  return true
}

/**
 * restic does not notice a file that changes while it is read. One that was written to both before and after it was
 * opened in this run has most likely been written to in between.
 */
function mayBeTorn({ path, bytes, changedUs }: Listed, { sources, createdAt }: Stored): boolean {
  if (bytes < READ_AT_ONCE_BYTES || changedUs < (createdAt - JUST_BEFORE_MS) * 1000) return false
  const now = statsOf(originOf(new Map(sources.map(({ name, realPath }) => [name, realPath])), path))
  return now !== undefined && Math.abs(microseconds(now.ctimeMs) - changedUs) > 1
}

class BackupRun {
  private readonly restic: Restic
  private readonly snapshots: Snapshots
  private readonly sources: Source[]
  private readonly exclusions: Exclusions
  /** The repository, if it is on this machine. */
  private readonly folder: string | undefined
  private readonly troubles: Text[] = []
  private givenUp: string[] = []

  constructor(
    private readonly order: BackupOrder,
    private readonly task: Task,
  ) {
    this.restic = new Restic(order.place, task)
    this.snapshots = new Snapshots(this.restic)
    this.sources = findSources(order.sources)
    this.exclusions = new Exclusions(order.exclude, this.sources)
    this.folder = schemeOf(order.place.location) ? undefined : realpathSync.native(order.place.location)
    const inside = this.sources.find(({ realPath }) =>
      this.partsOfRepository().some((part) => liesWithin(realPath, part)),
    )
    if (inside) throw new Failure(msg("The source {path} is part of this job's own snapshots.", { path: inside.path }))
  }

  async perform(): Promise<BackupReport> {
    const { order, task, restic, snapshots, sources } = this
    await restic.checkVersion()
    await this.open()
    const namesAtStart = snapshots.own.map(({ name }) => name)
    const previous = snapshots.own.find(({ done }) => done)
    const found = await survey({ ...order, sources, repository: this.folder }, task.meter)
    this.checkSources(found.counts, previous)

    const unmounted = (previous?.mounts ?? []).filter((path) => this.isUnmounted(path, found))
    const facts = this.factsFor([...found.mounts, ...unmounted])
    const files = [...found.counts.values()].reduce((sum, count) => sum + count, 0)
    const stowed = await this.storeWithRoom({ facts, excluded: found.excluded, files, parent: previous?.id })
    this.checkDrive()
    await snapshots.load()
    const made = snapshots.own.find(({ name }) => name === facts.made.name)
    if (!made) throw new Failure(msg('restic reported a snapshot that the repository does not have.'))
    const absent = new Map([
      ...unmounted.map((path) => [path, NOT_MOUNTED] as const),
      ...found.onlineOnly.map(
        (path) => [path, msg('could not be read ({cause})', { cause: msg('it is online only') })] as const,
      ),
    ])
    const { unread, isNew, totals } = await this.review(made, previous, stowed, absent)

    const released = snapshots.own.filter(({ name }) => order.released.includes(name))
    await this.upkeep(() => snapshots.record(released, { held: undefined }))
    // Until a snapshot and its holds are on record, nothing may be removed in its favour.
    const paths = unread.map(({ path }) => path)
    if (this.troubles.length === 0) await this.upkeep(() => prune(snapshots, order.keep, paths))
    const checked = await this.upkeep(() => rollingCheck(snapshots, order.verification))
    if (checked?.damage.left) this.troubles.push(HOW_TO_MEND)
    this.checkDrive()

    const roots = new Map(sources.map(({ name, path }) => [name, path]))
    const beganAt = snapshots.own.at(-1)!.createdAt
    const left = snapshots.own.filter(({ damaged }) => damaged).length
    return {
      snapshot: { name: (isNew ? made : previous!).name, ...totals, isNew },
      copied: previous && (stowed.copied.files > 0 ? stowed.copied : { files: 0, bytes: 0 }),
      unread: unread.slice(0, LISTED_PROBLEMS).map((each) => ({ ...each, origin: originOf(roots, each.path) })),
      unreadCount: unread.length,
      unmatched: found.unmatched,
      holds: snapshots.own.flatMap(({ name, held }) => (held ? { snapshot: name, loss: held } : [])),
      givenUp: this.givenUp,
      damage: checked?.damage ?? { found: 0, mended: 0, left, examples: [] },
      troubles: this.troubles,
      remarks: restic.remarks,
      found: namesAtStart,
      retained: snapshots.own.map(retained),
      // One that has made a snapshot since this job began is another computer in use.
      predecessors: [...snapshots.predecessors].map(describePredecessor).filter(({ newestAt }) => newestAt < beganAt),
      space: spaceOf(order.place),
      verification: checked?.verification ?? order.verification,
    }
  }

  private partsOfRepository(): string[] {
    const { folder } = this
    return folder ? REPOSITORY_NAMES.map((name) => join(folder, name)) : []
  }

  /** Makes the repository if there is none, unless that could hide one that has only gone out of sight. */
  private async open(): Promise<void> {
    const { location, isKnown } = this.order.place
    try {
      return await this.snapshots.load()
    } catch (error) {
      if (!failedFor(error, 'absent')) throw error
    }
    if (isKnown)
      throw new Failure(
        msg(
          'The repository at {location} is gone, though this job has made snapshots there. Is the server’s drive mounted? To start a new one, run "tickwheel adopt-drive".',
          { location },
        ),
      )
    this.checkDrive()
    const taken = this.partsOfRepository().find((part) =>
      attempt(() => readdirSync(part, { recursive: true, withFileTypes: true }).some((each) => !each.isDirectory())),
    )
    if (taken)
      throw new Failure(
        msg('{taken} holds files, but is not part of a whole repository. Choose an empty folder.', { taken }),
      )
    await this.restic.run(['init'])
    this.restic.remarks.push(msg('A new repository was made at {location}.', { location }))
  }

  private checkSources(counts: Map<string, number>, previous: Stored | undefined): void {
    const before = previous?.sources.map(({ path }, index) => ({ path, files: previous.done?.counts[index] ?? 0 }))
    checkSources(this.sources, counts, before)
  }

  /** A former mount point with files in it was copied onto this disk. */
  private isUnmounted(path: string, { mounts }: Survey): boolean {
    if (mounts.includes(path) || this.exclusions.covers(path, true)) return false
    const roots = new Map(this.sources.map(({ name, realPath }) => [name, realPath]))
    return !attempt(() => readdirSync(originOf(roots, path)))?.length
  }

  private factsFor(mounts: string[]): Facts {
    const { own, all } = this.snapshots
    const { installationId, jobId, jobName } = this.order.place.owner
    const taken = all.map(({ name }) => name)
    const number = Math.max(0, ...own.map(({ made }) => made.number)) + 1
    return {
      made: { installationId, jobId, jobName, name: newSnapshotName(taken, Date.now()), number },
      sources: this.sources.map(({ name, path, realPath }) => ({ name, path, realPath })),
      mounts: mounts.length > 0 ? mounts : undefined,
    }
  }

  private async storeWithRoom(order: StoreOrder): Promise<Stowed> {
    const { restic, snapshots } = this
    try {
      return await store(restic, order)
    } catch (error) {
      if (!failedFor(error, 'full') || !this.folder || snapshots.own.length === 0) throw error
      // This frees what the failed attempt wrote, so that the trial below finds all that the snapshot needs.
      await restic.run(['prune', '--max-repack-size=0'])
      const { copied, errors } = await store(restic, order, '--dry-run')
      const lackingBytes = copied.bytes - (spaceOf(restic.place)?.freeBytes ?? 0)
      const unread = [...errors.keys()].flatMap((path) => shownPaths(order.facts, storedForm(path)))
      if (lackingBytes > 0)
        this.givenUp = await makeRoom(snapshots, lackingBytes, [...unread, ...(order.facts.mounts ?? [])])
      if (lackingBytes > 0 && this.givenUp.length === 0) throw error
      return store(restic, order).catch((again: unknown) => {
        if (this.givenUp.length === 0 || !(again instanceof ResticFailure)) throw again
        throw new Failure(sentences(again.text, givenUpText(this.givenUp, restic.place.location)))
      })
    }
  }

  private async review(
    made: Stored,
    previous: Stored | undefined,
    { copied, errors }: Stowed,
    /** What the survey already knew would be missing, and why. */
    unreadBy: Map<string, Text>,
  ): Promise<{ unread: FileProblem[]; isNew: boolean; totals: { files: number; bytes: number } }> {
    const { restic, snapshots } = this
    this.task.meter.begin('comparing')
    const [before, after] = await Promise.all([
      // A damaged snapshot must not keep new ones from being made.
      previous && this.upkeep(() => list(restic, previous)),
      list(restic, made),
    ])
    const counts = new Map<string, number>()
    for (const [origin, cause] of errors)
      for (const path of shownPaths(made, storedForm(origin)))
        unreadBy.set(path, msg('could not be read ({cause})', { cause }))
    let bytes = 0
    const torn: string[] = []
    for (const item of after) {
      if (item.type === 'folder') continue
      counts.set(sourceNameOf(item.path), (counts.get(sourceNameOf(item.path)) ?? 0) + 1)
      bytes += item.bytes
      // Its content is stored, and the error was about something like its extended attributes.
      unreadBy.delete(item.path)
      if (mayBeTorn(item, made)) torn.push(item.path)
    }
    try {
      this.checkSources(counts, previous)
    } catch (error) {
      await this.upkeep(() => snapshots.forget([made]))
      throw error
    }

    for (const path of torn) unreadBy.set(path, msg('changed while it was copied, so its copy may be torn'))
    const unread = [...unreadBy].map(([path, reason]) => ({ path, reason }))
    const fileCounts = made.sources.map(({ name }) => counts.get(name) ?? 0)
    const done = { counts: fileCounts, bytes, addedBytes: copied.bytes, warnings: unread.length }
    const totals = totalsOf({ ...made, done })
    const isUnchanged =
      before !== undefined &&
      previous?.key === snapshots.own[1]?.key &&
      previous?.done?.warnings === unread.length &&
      !previous.damaged &&
      copied.files === 0 &&
      JSON.stringify([previous.sources, previous.mounts]) === JSON.stringify([made.sources, made.mounts]) &&
      holdTheSame(before, after)
    if (isUnchanged) {
      await this.upkeep(() => snapshots.forget([made]))
      return { unread, isNew: snapshots.own[0] === made, totals }
    }

    const held =
      before &&
      detectLoss({
        pairs: (withEqual) => before.pairedWith(after, withEqual),
        isExcluded: (path) => holderAmong(unreadBy, path) !== undefined || this.exclusions.covers(path, false),
        beforeAt: previous!.createdAt,
      })
    await this.upkeep(async () => {
      if (held) await snapshots.record([previous!], { held })
      await snapshots.record([made], { done, torn: torn.length > 0 ? torn.slice(0, MARKED_TORN) : undefined })
    })
    return { unread, isNew: true, totals }
  }

  /** For work whose failure leaves the new snapshot whole. */
  private async upkeep<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (hasCode(error, 'STOPPED')) throw error
      if (this.troubles.length === 0)
        this.troubles.push(msg('The snapshot is stored, but its upkeep failed. {cause}', { cause: textOf(error) }))
      return undefined
    }
  }

  private checkDrive(): void {
    const { folder, order } = this
    if (folder && order.driveId !== undefined && readMarker(folder) !== order.driveId)
      throw failure('ENODEV', msg('another drive is in its place'))
  }
}

export async function backUp(order: BackupOrder, task: Task): Promise<BackupReport> {
  try {
    return await new BackupRun(order, task).perform()
  } catch (error) {
    if (error instanceof ResticFailure) for (const line of error.messages) task.log(line)
    throw error
  }
}
