// The first part of a backup: walks the sources beside the previous manifest, writes nothing, and gives a plan.
import { printable } from '../../../../../../shared/backups/reports'
import { msg, type Text } from '../../../../../../shared/messages/text'
import { statsOf } from '../../../files/names'
import { Cursor, pathOf } from '../../../lines/cursor'
import { isWithin, nameOf, parentOf, walksBefore } from '../../../paths'
import type { Run } from '../../../pipeline/run'
import { NOT_MOUNTED } from '../../../sources'
import { holdsAnyOf, type Folder, type Walk } from '../../../walk'
import { Batcher, type Batch } from '../../../worker-pool'
import { holdsItsCopies } from '../store/copies'
import { damagedPaths, JOB_FOLDER, type Stored } from '../store/layout'
import { entryFromStats, entryOf, lineOf, linesOf, storedPath } from '../store/manifest'
import { haveSameAttributes, isUnedited, quoted, type Entry } from '../store/manifest'
import { DECIDED, DOUBTED, inspectBatch, type InspectInput } from './inspect'
import { addTally, baseOf, Plan, type Base } from './plan'
import { carried, changedJustNow, notRead, withAttributes } from './source-file'

/** The snapshot that a scan goes beside, with the file that lists it. */
interface Previous {
  snapshot: Stored
  manifest: string
}

type Batches = Generator<Batch<InspectInput>>

class Scan {
  readonly plan = new Plan()
  private readonly walk: Walk
  private readonly base: Base | undefined
  private readonly batcher: Batcher<Omit<InspectInput, 'lines'>>
  private readonly damaged: Set<string>
  private readonly lines: Cursor
  /** The first entry of the previous snapshot that the walk has not reached. */
  private earlier: Entry | undefined
  private lastFolder = ''
  /** The folders whose copies must be looked at one by one. A source that is a single file is in the top one. */
  private readonly doubted = new Set([''])

  constructor(
    private readonly run: Run,
    private readonly previous: Previous | undefined,
  ) {
    this.walk = run.walk((name, isFolder) => isFolder && JOB_FOLDER.test(name))
    this.lines = new Cursor(previous ? linesOf(previous.manifest) : [])
    this.earlier = this.lines.line === undefined ? undefined : entryOf(this.lines.line)
    this.base = previous && baseOf(previous.snapshot)
    // Few files of a scan have to be read, so their sizes are no reason for smaller batches.
    this.batcher = new Batcher({ roots: run.roots, base: this.base }, Infinity)
    this.damaged = previous ? damagedPaths(previous.snapshot.path) : new Set()
  }

  *batches(): Batches {
    try {
      for (const step of this.walk) {
        const { path } = step
        if (this.earlier && this.earlier.path !== path) yield* this.passTo(path)
        if (step.kind === 'folder') yield* this.addFolder(step)
        else if (step.kind === 'unreadable') yield* this.carry(path, notRead(path, step.error).reason)
        else if (step.kind === 'file' && this.addFile(path)) yield* this.batcher.flush()
      }
      yield* this.passTo(undefined)
      yield* this.batcher.flush()
    } finally {
      this.lines.close()
    }
  }

  /** Gives the earlier entry's line, and moves on. */
  private take(): string {
    const line = this.lines.next() ?? ''
    this.earlier = this.lines.line === undefined ? undefined : entryOf(this.lines.line)
    return line
  }

  private earlierAt(path: string): Entry | undefined {
    return this.earlier?.path === path ? this.earlier : undefined
  }

  /** Deals with the earlier paths before this one, or with all that are left. The walk has not met them. */
  private *passTo(next: string | undefined): Batches {
    while (this.earlier && (next === undefined || walksBefore(this.earlier.path, next))) {
      const { path, extra } = this.earlier
      // Desktops remove a mount point along with its drive.
      const isAway = extra.mount && path.includes('/') && isWithin(this.lastFolder, parentOf(path))
      if (isAway && !this.run.isLeftOut(path, true)) yield* this.carry(path, NOT_MOUNTED)
      else this.depart(this.earlier)
    }
  }

  private depart(entry: Entry): void {
    const line = this.take()
    this.plan.isChanged = true
    if (!this.damaged.has(entry.path)) this.plan.departures.add(entry, line)
  }

  /** Keeps what the previous snapshot has of a folder that cannot be read now. */
  private *carry(folder: string, reason: Text): Batches {
    this.plan.unread.add([{ path: folder, reason }])
    while (this.base && this.earlier && isWithin(this.earlier.path, folder)) {
      const before = this.earlier
      if (this.run.exclusions.covers(before.path, before.type === 'folder')) {
        this.depart(before)
        continue
      }
      this.take()
      this.plan.isChanged ||= before.extra.copiedAt === undefined
      if (this.batcher.add(DECIDED + carried(before, this.base.createdAt))) yield* this.batcher.flush()
    }
  }

  private *earlierNamesIn(folder: string): Generator<string> {
    for (const line of this.previous ? linesOf(this.previous.manifest, folder) : []) {
      const path = pathOf(line)
      if (!isWithin(path, folder)) return
      if (parentOf(path) === folder) yield nameOf(path)
    }
  }

  private *addFolder(folder: Folder): Batches {
    const { path, origin, stats, names, isMount } = folder
    const other = this.earlierAt(path)
    if (other && other.type !== 'folder') this.depart(other)
    const before = this.earlierAt(path)
    // A whole source that is empty fails the run instead.
    const mayCarry = path.includes('/') || names.length > 0
    if (before?.extra.mount && !isMount && mayCarry && !holdsAnyOf(this.earlierNamesIn(path), folder)) {
      this.walk.skipFolder()
      return yield* this.carry(path, NOT_MOUNTED)
    }
    if (before) this.take()
    this.lastFolder = path
    this.plan.folders++
    const isIntact = before && this.base && holdsItsCopies(this.base, before, names)
    if (before && !isIntact) this.doubted.add(path)

    const found = entryFromStats(path, 'folder', stats)
    found.extra = { stored: before?.extra.stored, mount: isMount || undefined, attributes: before?.extra.attributes }
    const isKnown = before && this.base?.hasAttributes && isUnedited(found, before)
    const entry = isKnown ? found : withAttributes(found, origin)
    if (changedJustNow(stats)) entry.changedUs = 0
    // A folder's time is no change by itself: every temporary or excluded file moves it.
    this.plan.isChanged ||=
      before?.mode !== entry.mode ||
      before.extra.mount !== entry.extra.mount ||
      !haveSameAttributes(entry, before) ||
      before.extra.copiedAt !== undefined ||
      (names.length === 0 && !isIntact && !statsOf(`${this.base?.path}/${storedPath(before)}`))
    if (this.batcher.add(DECIDED + lineOf(entry))) yield* this.batcher.flush()
  }

  /** Says whether the batch is full. */
  private addFile(path: string): boolean {
    const before = this.earlierAt(path)
    if (!before) return this.batcher.add(quoted(path))
    if (before.type === 'folder' || this.damaged.has(path)) {
      this.depart(before)
      return this.batcher.add(quoted(path))
    }
    const isDoubted = before.extra.stored !== undefined || this.doubted.has(parentOf(path))
    return this.batcher.add(isDoubted ? DOUBTED + this.take() : this.take(), before.bytes)
  }
}

export async function scan(run: Run, previous: Previous | undefined): Promise<Plan> {
  const { task } = run
  const scanning = new Scan(run, previous)
  const { plan } = scanning
  task.meter.begin('scanning')
  await task.pool.each(inspectBatch, scanning.batches(), (batch) => {
    plan.lines.add(batch.lines)
    addTally(plan.tally, batch.tally)
    for (const key of ['files', 'bytes', 'holes'] as const) plan.pending[key] += batch.pending[key]
    for (const line of batch.departed) plan.departures.add(entryOf(line), line)
    for (const hash of batch.suspects) plan.suspects.add(hash)
    plan.unread.add(batch.unread)
    plan.isChanged ||= batch.isChanged
    plan.rereadWork += batch.rereadWork
    for (const path of batch.skipped)
      task.log(msg('Skipped {path}: a socket, pipe or device.', { path: printable(path) }))
  })
  return plan
}
