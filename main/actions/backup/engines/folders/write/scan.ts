// The first part of a backup: walks the sources beside the previous manifest, writes nothing, and gives a plan.
import { lstatSync, statSync, type Stats } from 'node:fs'
import { dirname } from 'node:path'
import { printable } from '../../../../../../shared/backups/reports'
import { msg, type Text } from '../../../../../../shared/messages/text'
import { readMounts } from '../../../../../system/mount-table'
import { MARKER_NAME } from '../../../../drive-identity'
import { attempt, isGone } from '../../../errors'
import type { Exclusions } from '../../../exclude'
import { childrenOf, native, statsOf, type Children } from '../../../files/names'
import { isSameFolder } from '../../../files/stats'
import { Cursor, pathOf } from '../../../lines/cursor'
import { isWithin, nameOf, parentOf, walksBefore } from '../../../paths'
import { NOT_MOUNTED, originOf, unreadableSource, type Roots, type Source } from '../../../sources'
import { Batcher, type Batch } from '../../../worker-pool'
import type { Task } from '../../engine'
import { damagedPaths, JOB_FOLDER, type Stored } from '../store/layout'
import { entryFromStats, entryOf, isFolderLine, lineOf, linesOf, storedPath } from '../store/manifest'
import { bytesOf, haveSameAttributes, isUnedited, quoted } from '../store/manifest'
import { DECIDED, inspectBatch, type InspectInput } from './inspect'
import { addTally, baseOf, Plan, type Base } from './plan'
import { carried, changedJustNow, notRead, withAttributes } from './source-file'

export interface ScanOrder {
  sources: Source[]
  roots: Roots
  exclusions: Exclusions
  destination: string
  neverCopy: string[]
  /** With the file that lists it. */
  previous: { snapshot: Stored; manifest: string } | undefined
}

type Batches = Generator<Batch<InspectInput>>

class Walk {
  readonly plan = new Plan()
  private readonly base: Base | undefined
  private readonly earlier: Cursor
  private readonly batcher: Batcher<Omit<InspectInput, 'lines'>>
  private readonly damaged: Set<string>
  private readonly mounts = readMounts()
  private readonly destination: Stats
  private readonly neverCopy: (Stats | undefined)[]
  /** The last folder of the previous snapshot that was found to be gone. */
  private goneFolder: string | undefined

  constructor(private readonly order: ScanOrder) {
    const { roots, previous } = order
    this.earlier = new Cursor(previous ? linesOf(previous.manifest) : [])
    this.base = previous && baseOf(previous.snapshot)
    // Few files of a scan have to be read, so their sizes are no reason for smaller batches.
    this.batcher = new Batcher({ roots, base: this.base }, Infinity)
    this.damaged = previous ? damagedPaths(previous.snapshot.path) : new Set()
    this.destination = statSync(order.destination)
    this.neverCopy = order.neverCopy.map((path) => attempt(() => statSync(path)))
  }

  *batches(): Batches {
    try {
      for (const source of this.order.sources) {
        yield* this.passTo(source.name)
        if (source.isFolder) yield* this.addFolder(source, source.name, statsOf(dirname(source.realPath))?.dev)
        else this.addFile(source.name)
      }
      yield* this.passTo(undefined)
      yield* this.batcher.flush()
    } finally {
      this.earlier.close()
    }
  }

  private isAt(path: string): boolean {
    return this.earlier.line !== undefined && pathOf(this.earlier.line) === path
  }

  /** Deals with the earlier paths before this one, or with all that are left. The walk has not met them. */
  private *passTo(next: string | undefined): Batches {
    for (let line; (line = this.earlier.line) !== undefined;) {
      const path = pathOf(line)
      if (next !== undefined && !walksBefore(path, next)) return
      if (isFolderLine(line) && !(this.goneFolder !== undefined && isWithin(path, this.goneFolder))) {
        // Desktops remove a mount point along with its drive.
        if (entryOf(line).extra.mount && !this.order.exclusions.covers(path, true)) {
          yield* this.carry(path, NOT_MOUNTED)
          continue
        }
        this.goneFolder = path
      }
      this.depart()
    }
  }

  private depart(): void {
    const line = this.earlier.next()!
    this.plan.isChanged = true
    if (this.damaged.size === 0 || !this.damaged.has(pathOf(line))) this.plan.departures.add(line)
  }

  /** Keeps what the previous snapshot has of a folder that cannot be read now. */
  private *carry(folder: string, reason: Text): Batches {
    this.plan.unread.add([{ path: folder, reason }])
    while (this.earlier.line !== undefined && isWithin(pathOf(this.earlier.line), folder)) {
      const before = entryOf(this.earlier.line)
      if (this.order.exclusions.covers(before.path, before.type === 'folder')) {
        this.depart()
        continue
      }
      this.earlier.next()
      this.plan.isChanged ||= before.extra.copiedAt === undefined
      if (this.batcher.add(DECIDED + carried(before, this.order.previous!.snapshot.createdAt)))
        yield* this.batcher.flush()
    }
  }

  /** Nothing, for a folder that is never copied, and for a destination that holds only backups. */
  private open(path: string): (Children & { stats: Stats }) | undefined {
    const origin = originOf(this.order.roots, path)
    const stats = lstatSync(native(origin))
    if (!stats.isDirectory() || this.neverCopy.some((other) => isSameFolder(stats, other))) return undefined
    const children = childrenOf(origin, stats.size)
    if (isSameFolder(stats, this.destination)) {
      children.names = children.names.filter((name) =>
        children.folders.has(name) ? !JOB_FOLDER.test(name) : name !== MARKER_NAME,
      )
      if (children.names.length === 0 && path.includes('/')) return undefined
    }
    return { stats, ...children }
  }

  /** A former mount point that still has some of its files was copied onto this disk. One stray file proves nothing. */
  private holdsAnyEarlier(folder: string, names: string[]): boolean {
    const present = new Set(names)
    for (const line of linesOf(this.order.previous!.manifest, folder)) {
      const path = pathOf(line)
      if (!isWithin(path, folder)) break
      if (parentOf(path) === folder && present.has(nameOf(path))) return true
    }
    return false
  }

  private *addFolder(source: Source, path: string, parentDevice: number | undefined): Batches {
    let folder
    try {
      folder = this.open(path)
    } catch (error) {
      if (path === source.name) throw unreadableSource(source.path, error)
      if (!isGone(error)) yield* this.carry(path, notRead(path, error).reason)
    }
    if (!folder) return

    const { stats, names, folders } = folder
    const isMount = stats.dev !== parentDevice || this.mounts.has(originOf(this.order.roots, path))
    if (this.isAt(path) && !isFolderLine(this.earlier.line!)) this.depart()
    const before = this.isAt(path) ? entryOf(this.earlier.line!) : undefined
    // A whole source that is empty fails the run instead.
    const mayCarry = path !== source.name || names.length > 0
    if (before?.extra.mount && !isMount && mayCarry && !this.holdsAnyEarlier(path, names))
      return yield* this.carry(path, NOT_MOUNTED)
    if (before) this.earlier.next()

    const found = entryFromStats(path, 'folder', stats)
    found.extra = { stored: before?.extra.stored, mount: isMount || undefined, attributes: before?.extra.attributes }
    const isKnown = before && this.base?.hasAttributes && isUnedited(found, before)
    const entry = isKnown ? found : withAttributes(found, originOf(this.order.roots, path))
    if (changedJustNow(stats)) entry.changedUs = 0
    // A folder's time is no change by itself: every temporary or excluded file moves it.
    this.plan.isChanged ||=
      before?.mode !== entry.mode ||
      before.extra.mount !== entry.extra.mount ||
      !haveSameAttributes(entry, before) ||
      before.extra.copiedAt !== undefined ||
      (names.length === 0 && !statsOf(`${this.order.previous?.snapshot.path}/${storedPath(before)}`))
    if (this.batcher.add(DECIDED + lineOf(entry))) yield* this.batcher.flush()

    for (const name of names) {
      const [child, isFolder] = [`${path}/${name}`, folders.has(name)]
      if (this.order.exclusions.names(source.name, child.slice(source.name.length + 1), name, isFolder)) continue
      if (this.earlier.line !== undefined && !this.isAt(child)) yield* this.passTo(child)
      if (isFolder) yield* this.addFolder(source, child, stats.dev)
      else if (this.addFile(child)) yield* this.batcher.flush()
    }
  }

  private addFile(path: string): boolean {
    const line = this.isAt(path) ? this.earlier.line : undefined
    if (line === undefined) return this.batcher.add(quoted(path))
    if (isFolderLine(line) || (this.damaged.size > 0 && this.damaged.has(path))) {
      this.goneFolder = path
      this.depart()
      return this.batcher.add(quoted(path))
    }
    this.earlier.next()
    return this.batcher.add(line, bytesOf(line))
  }
}

export async function scan(order: ScanOrder, task: Task): Promise<Plan> {
  const walk = new Walk(order)
  const { plan } = walk
  task.meter.begin('scanning')
  await task.pool.each(inspectBatch, walk.batches(), (batch) => {
    plan.lines.add(batch.lines)
    addTally(plan.tally, batch.tally)
    for (const key of ['files', 'bytes', 'holes', 'empty'] as const) plan.pending[key] += batch.pending[key]
    for (const line of batch.departed) plan.departures.add(line)
    for (const hash of batch.suspects) plan.suspects.add(hash)
    plan.unread.add(batch.unread)
    plan.isChanged ||= batch.isChanged
    plan.rereadWork += batch.rereadWork
    for (const path of batch.skipped)
      task.log(msg('Skipped {path}: a socket, pipe or device.', { path: printable(path) }))
  })
  return plan
}
