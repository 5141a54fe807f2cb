// The stages of a run with restic. restic makes a snapshot of whatever it finds, so the run then looks that snapshot
// over: it takes it back if a source had gone or nothing has changed, and corrects what its tags foretold.
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { schemeOf } from '../../../../../shared/actions/backup'
import { LISTED_PROBLEMS } from '../../../../../shared/backups'
import { msg, type Text } from '../../../../../shared/messages/text'
import { Failure } from '../../../../../shared/problem'
import { attempt } from '../../../../system/attempt'
import { statsOf } from '../../files/names'
import { microseconds } from '../../files/stats'
import type { Totals } from '../../meter'
import { sourceNameOf } from '../../paths'
import type { Run } from '../../pipeline/run'
import { NoRoom, type Made, type Writer } from '../../pipeline/stages'
import { newSnapshotName } from '../../snapshot-name'
import { originOf } from '../../sources'
import { HOW_TO_MEND, rollingCheck } from './check'
import { failedFor } from './failures'
import { shownPaths, storedForm, type Listed, type Listing } from './listing'
import type { ResticShelf } from './shelf'
import { fittingATag, totalsOf, type Snapshots } from './snapshots'
import type { Facts, Stored } from './stored'
import { store, type StoreOrder, type StoreResult } from './store'
import { REPOSITORY_NAMES, survey, type Survey } from './survey'

/** For the index and the lists of files, and for packs that a removal leaves partly in use. */
const MARGIN_SHARE = 1 / 20
const MARGIN_BYTES = 64 * 1024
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

/** Reads the job's snapshots. It makes the repository if there is none, unless one may only be out of sight. */
export async function openRepository(snapshots: Snapshots, run: Run): Promise<void> {
  const { restic } = snapshots
  const { location, isKnown } = restic.place
  const parts = schemeOf(location) ? [] : REPOSITORY_NAMES.map((name) => join(realpathSync.native(location), name))
  run.refuseSourcesIn(parts)
  await restic.checkVersion()
  try {
    return await snapshots.load()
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
  run.checkDrive()
  const taken = parts.find((part) =>
    attempt(() => readdirSync(part, { recursive: true, withFileTypes: true }).some((each) => !each.isDirectory())),
  )
  if (taken)
    throw new Failure(
      msg('{taken} holds files, but is not part of a whole repository. Choose an empty folder.', { taken }),
    )
  await restic.run(['init'])
  restic.remarks.push(msg('A new repository was made at {location}.', { location }))
}

export class ResticWriter implements Writer {
  private readonly snapshots: Snapshots
  private found: Survey | undefined

  constructor(
    private readonly run: Run,
    private readonly shelf: ResticShelf,
  ) {
    this.snapshots = shelf.snapshots
  }

  async survey(): Promise<Map<string, number>> {
    return (await this.surveyed()).counts
  }

  async store(): Promise<Made> {
    const { run, snapshots, previous } = this
    const found = await this.surveyed()
    if (previous && this.isAsBefore(previous, found))
      return this.report(previous, false, { files: 0, bytes: 0 }, found.absent)

    const facts = this.factsFor(found)
    const files = [...found.counts.values()].reduce((sum, count) => sum + count, 0)
    const result = await this.storeOrMeasure({ facts, excluded: found.excluded, files, parent: previous?.id })
    run.checkDrive()
    await snapshots.load()
    const made = snapshots.own.find(({ name }) => name === facts.made.name)
    if (!made) throw new Failure(msg('restic reported a snapshot that the repository does not have.'))
    return this.review(made, previous, result, found)
  }

  async verify(): ReturnType<Writer['verify']> {
    const { run, snapshots } = this
    const { verification } = run.order
    const checked = await run.upkeep(() => rollingCheck(snapshots, verification))
    if (checked?.damage.left) run.troubles.push(HOW_TO_MEND)
    const left = snapshots.own.filter(({ damaged }) => damaged).length
    return checked ?? { verification, damage: { found: 0, mended: 0, left, examples: [] } }
  }

  private get previous(): Stored | undefined {
    return this.snapshots.own.find(({ done }) => done)
  }

  private async surveyed(): Promise<Survey> {
    return (this.found ??= await survey(this.run, this.snapshots, this.previous))
  }

  private fingerprintFile(snapshot: Stored): string {
    return this.shelf.records.fileOf(snapshot, 'sources')
  }

  private isAsBefore(previous: Stored, { fingerprint }: Survey): boolean {
    const noted = attempt(() => readFileSync(this.fingerprintFile(previous), 'utf8'))
    return previous === this.snapshots.own[0] && !previous.damaged && noted === fingerprint
  }

  /** A snapshot gets all its facts when it is made, since an append-only server takes no change to them. */
  private factsFor(found: Survey): Facts {
    const { own, all } = this.snapshots
    const { sources, order } = this.run
    const { installationId, jobId, jobName } = order.place.owner
    const taken = all.map(({ name }) => name)
    const number = Math.max(0, ...own.map(({ made }) => made.number)) + 1
    return {
      made: { installationId, jobId, jobName, name: newSnapshotName(taken, Date.now()), number },
      sources: sources.map(({ name, path, realPath }) => ({ name, path, realPath })),
      settings: fittingATag(this.run.settings),
      mounts: found.mounts.length > 0 ? found.mounts : undefined,
      unmounted: found.unmounted.length > 0 ? found.unmounted : undefined,
      expected: {
        counts: sources.map(({ name }) => found.counts.get(name) ?? 0),
        bytes: found.bytes,
        addedBytes: found.changedBytes,
        warnings: found.absent.size + found.unreadable,
      },
    }
  }

  private unreadIn({ errors }: StoreResult, facts: Facts): Map<string, Text> {
    const unread = new Map(this.found?.absent)
    for (const [origin, cause] of errors)
      for (const path of shownPaths(facts, storedForm(origin)))
        unread.set(path, msg('could not be read ({cause})', { cause }))
    return unread
  }

  /** Where the drive fills, it finds out how much the snapshot needs. */
  private async storeOrMeasure(order: StoreOrder): Promise<StoreResult> {
    const { restic } = this.snapshots
    try {
      return await store(restic, order)
    } catch (error) {
      if (!failedFor(error, 'full') || !this.shelf.space() || this.snapshots.own.length === 0) throw error
      // This frees what the failed attempt wrote, so that the trial below finds all that the snapshot needs.
      await restic.run(['prune', '--max-repack-size=0'])
      const trial = await store(restic, order, '--dry-run')
      await this.shelf.findStandIns([...this.unreadIn(trial, order.facts).keys()])
      const neededBytes = Math.ceil(trial.packedBytes * (1 + MARGIN_SHARE)) + MARGIN_BYTES
      const freeBytes = this.shelf.space()?.freeBytes ?? Infinity
      if (neededBytes <= freeBytes) return store(restic, order)
      throw new NoRoom(neededBytes - freeBytes, neededBytes, freeBytes)
    }
  }

  private async review(made: Stored, previous: Stored | undefined, result: StoreResult, found: Survey): Promise<Made> {
    const { run, snapshots } = this
    run.task.meter.begin('comparing')
    const after = await this.shelf.records.listingOf(made)
    const unread = this.unreadIn(result, made)
    const counts = new Map<string, number>()
    const torn: string[] = []
    let bytes = 0
    for (const item of after) {
      if (item.type === 'folder') continue
      counts.set(sourceNameOf(item.path), (counts.get(sourceNameOf(item.path)) ?? 0) + 1)
      bytes += item.bytes
      // Its content is stored, and the error was about something like its extended attributes.
      unread.delete(item.path)
      if (mayBeTorn(item, made)) torn.push(item.path)
    }
    try {
      run.checkSources(counts)
    } catch (error) {
      await run.upkeep(() => snapshots.forget([made]))
      throw error
    }
    for (const path of torn) unread.set(path, msg('changed while it was copied, so its copy may be torn'))

    if (previous && result.copied.files === 0 && (await this.holdsNothingNew(made, previous, after, unread.size)))
      await run.upkeep(() => snapshots.forget([made]))
    const isNew = snapshots.own.includes(made)
    const kept = isNew || !previous ? made : previous
    const fileCounts = made.sources.map(({ name }) => counts.get(name) ?? 0)
    const done = { counts: fileCounts, bytes, addedBytes: made.done?.addedBytes ?? 0, warnings: unread.size }
    if (isNew) await run.upkeep(() => this.correct(made, done, torn))
    await run.upkeep(async () => {
      await this.shelf.findStandIns([...unread.keys()])
      await this.shelf.tagStandIns()
    })
    // The walk stands for the snapshot only if restic found the same, and could read it all.
    const isAsWalked = isDeepStrictEqual(done, made.expected) && unread.size === found.absent.size
    if (isAsWalked && run.troubles.length === 0)
      attempt(() => writeFileSync(this.fingerprintFile(kept), found.fingerprint))
    return this.report({ ...kept, done }, isNew, previous && result.copied, unread)
  }

  private async holdsNothingNew(made: Stored, previous: Stored, after: Listing, warnings: number): Promise<boolean> {
    const isAlike =
      previous.key === this.snapshots.own[1]?.key &&
      previous.done?.warnings === warnings &&
      !previous.damaged &&
      JSON.stringify([previous.sources, previous.mounts]) === JSON.stringify([made.sources, made.mounts])
    // A damaged snapshot must not keep new ones from being made.
    const before = isAlike && (await this.run.upkeep(() => this.shelf.records.listingOf(previous)))
    return before ? holdTheSame(before, after) : false
  }

  /** On an append-only server each correction leaves a second snapshot, which a few files more or less are not worth. */
  private async correct(made: Stored, done: NonNullable<Facts['done']>, torn: string[]): Promise<void> {
    const isGrave = done.warnings !== made.done?.warnings || torn.length > 0
    const isWrong = !isDeepStrictEqual(done, made.done)
    if (isGrave || (isWrong && this.snapshots.own.every(({ leftovers }) => leftovers.length === 0)))
      await this.snapshots.record([made], { done, torn: torn.length > 0 ? torn.slice(0, MARKED_TORN) : undefined })
  }

  private report(snapshot: Stored, isNew: boolean, copied: Totals | undefined, unread: Map<string, Text>): Made {
    for (const path of unread.keys()) this.run.passedOver.add(path)
    return {
      snapshot: { name: snapshot.name, ...totalsOf(snapshot), isNew },
      copied: copied?.files === 0 ? { files: 0, bytes: 0 } : copied,
      unread: [...unread].slice(0, LISTED_PROBLEMS).map(([path, reason]) => ({ path, reason })),
      unreadCount: unread.size,
      remarks: this.snapshots.restic.remarks,
    }
  }
}
