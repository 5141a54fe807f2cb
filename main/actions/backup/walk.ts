// The walk through a job's sources. It alone decides what is left out, for every engine.
import { closeSync, constants, lstatSync, openSync, readSync, realpathSync, statSync, type Stats } from 'node:fs'
import { basename, dirname } from 'node:path'
import { attempt } from '../../system/attempt'
import { readMounts } from '../../system/mount-table'
import { LOCK_FILE } from '../../system/windows/folder-lock'
import { MARKER_NAME } from '../drive-identity'
import { isGone } from './errors'
import type { Exclusions } from './exclude'
import { childrenOf, native, statsOf } from './files/names'
import { isSameFolder } from './files/stats'
import { unreadableSource, type Source } from './sources'

/** A restore fetches files into such a folder, beside their places. */
export const STAGING_PREFIX = '.tickwheel-restoring-'

const CACHE_TAG = 'CACHEDIR.TAG'
const CACHE_SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55'

interface WalkOrder {
  sources: Source[]
  exclusions: Exclusions
  excludeCaches?: boolean
  /** Absolute files and folders that are left out whatever path leads to them. */
  neverCopy: string[]
  /** The folder that the snapshots go to, if it is on this machine, and which of the names in it are the engine's. */
  destination?: { path: string; isOwn(name: string, isFolder: boolean): boolean }
}

/** `path` is as a snapshot has it, and `origin` as this machine does. */
interface Place {
  path: string
  origin: string
}

export interface Folder extends Place {
  kind: 'folder'
  stats: Stats
  /** A drive or share is mounted on it. */
  isMount: boolean
  /** Sorted, with the excluded ones. */
  names: string[]
}

/** A `file` is anything but a folder. It has not been looked at yet. */
type Step =
  | Folder
  | (Place & { kind: 'file' | 'excluded' | 'cache' | 'private' })
  | (Place & { kind: 'unreadable'; error: unknown })

interface Level extends Folder {
  source: Source
  folders: Set<string>
  /** The names in it that are never copied. */
  forbidden: string[]
  next: number
}

function hasCacheTag(origin: string): boolean {
  const start = Buffer.alloc(CACHE_SIGNATURE.length)
  const fd = attempt(() => openSync(native(`${origin}/${CACHE_TAG}`), constants.O_RDONLY | constants.O_NONBLOCK))
  if (fd === undefined) return false
  attempt(() => readSync(fd, start))
  closeSync(fd)
  return start.toString() === CACHE_SIGNATURE
}

export function isCacheTag(name: string): boolean {
  return name === CACHE_TAG
}

/**
 * Whether a former mount point has been copied onto this disk, as opposed to waiting for its drive. It then still has
 * some of its names. Hidden ones prove nothing, since file managers leave the same ones in every folder.
 */
export function holdsAnyOf(earlierNames: Iterable<string>, { names }: Folder): boolean {
  const present = new Set(names.filter((name) => !name.startsWith('.')))
  for (const name of earlierNames) if (present.has(name)) return true
  return false
}

/** Gives each folder before all that it holds, in the order of `walksBefore`. */
export class Walk implements Iterable<Step> {
  private readonly open: Level[] = []
  private readonly mounts = readMounts()
  private readonly destination: Stats | undefined
  private readonly neverCopy: { name: string; parent: Stats | undefined; itself: Stats | undefined }[]

  /** `passedOver` takes the paths of the caches and private files that are left out. */
  constructor(
    private readonly order: WalkOrder,
    private readonly passedOver: Set<string> = new Set(),
  ) {
    this.destination = order.destination && statSync(order.destination.path)
    this.neverCopy = order.neverCopy.map((given) => {
      const path = attempt(() => realpathSync.native(given)) ?? given
      return { name: basename(path), parent: attempt(() => statSync(dirname(path))), itself: statsOf(path) }
    })
  }

  /** Passes over what the folder that was just given holds. */
  skipFolder(): void {
    this.open.pop()
  }

  *[Symbol.iterator](): Generator<Step> {
    for (const source of this.order.sources) {
      const top = { path: source.name, origin: source.realPath }
      if (this.isNeverCopied(statsOf(top.origin))) yield { kind: 'private', ...top }
      else if (!source.isFolder) yield { kind: 'file', ...top }
      else yield this.enterSource(source, top)
      for (let level; (level = this.open.at(-1));) {
        const name = level.names[level.next++]
        if (name === undefined) this.open.pop()
        const step = name === undefined ? undefined : this.stepTo(level, name)
        if (step?.kind === 'cache' || step?.kind === 'private') this.passedOver.add(step.path)
        if (step) yield step
      }
    }
  }

  private isNeverCopied(stats: Stats | undefined): boolean {
    return this.neverCopy.some(({ itself }) => isSameFolder(stats, itself))
  }

  private enterSource(source: Source, top: Place): Step {
    try {
      return this.enter(source, top, statsOf(dirname(top.origin))?.dev)
    } catch (error) {
      throw unreadableSource(source.path, error)
    }
  }

  /** Nothing, for a folder that has gone since it was listed. */
  private stepTo(parent: Level, name: string): Step | undefined {
    const { source } = parent
    const path = `${parent.path}/${name}`
    const origin = `${parent.origin === '/' ? '' : parent.origin}/${name}`
    const isFolder = parent.folders.has(name)
    if (this.order.exclusions.names(source.name, path.slice(source.name.length + 1), name, isFolder))
      return { kind: 'excluded', path, origin }
    if (parent.forbidden.includes(name) || name.startsWith(STAGING_PREFIX)) return { kind: 'private', path, origin }
    if (!isFolder) return { kind: 'file', path, origin }
    try {
      return this.enter(source, { path, origin }, parent.stats.dev)
    } catch (error) {
      return isGone(error) ? undefined : { kind: 'unreadable', path, origin, error }
    }
  }

  private enter(source: Source, { path, origin }: Place, parentDevice: number | undefined): Step {
    const stats = lstatSync(native(origin))
    if (!stats.isDirectory()) return { kind: 'file', path, origin }
    if (this.isNeverCopied(stats)) return { kind: 'private', path, origin }
    const { names, folders } = childrenOf(origin, stats.size)
    const isSource = path === source.name
    if (this.order.excludeCaches && !isSource && names.includes(CACHE_TAG) && hasCacheTag(origin))
      return { kind: 'cache', path, origin }

    const forbidden = this.neverCopy.filter(({ parent }) => isSameFolder(stats, parent)).map(({ name }) => name)
    if (isSameFolder(stats, this.destination)) {
      const own = names.filter(
        (name) => [MARKER_NAME, LOCK_FILE].includes(name) || this.order.destination?.isOwn(name, folders.has(name)),
      )
      if (own.length === names.length && !isSource) return { kind: 'private', path, origin }
      forbidden.push(...own)
    }
    const isMount = stats.dev !== parentDevice || this.mounts.has(origin)
    const level: Level = { kind: 'folder', path, origin, stats, isMount, names, source, folders, forbidden, next: 0 }
    this.open.push(level)
    return level
  }
}
