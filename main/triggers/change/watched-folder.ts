// One watched folder, inside the helper process.
//
// The system's events only say where to look. What counts as a change is decided by comparing a file with the list of
// files seen, so the same walk serves to begin, to catch up after being closed, and to recover when events were lost.
import { lstatSync, readdirSync, realpathSync, statSync, type Dirent, type Stats, type WatchEventType } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { attempt } from '../../system/attempt'
import { fileSystem } from '../../system/file-system'
import { hasCode } from '../../system/files'
import { downloadFinder, downloadsOf, filterOf, type Filter } from './filter'
import { FolderWatches, watchWaysTo } from './folder-watches'
import { digest, SeenFiles } from './seen-files'

/** The kernel drops events without a word once 16,384 are unread, so after a flood everything is compared again. */
const FLOOD_EVENTS = 8000

export interface FolderOrder {
  path: string
  patterns?: string[]
  seenFile: string
  /** The data folder, which never counts. */
  home: string
  /** The schedule was edited after the time that has been handed on. What it did not watch before counts from the edit. */
  edit?: { atMs: number; wasWatched: boolean; patterns?: string[] }
}

export interface Changes {
  changed: string[]
  removed: string[]
  /** Files have gone whose paths are not known, as with a whole folder. */
  hasLostOthers: boolean
}

interface Listener {
  /** Something has happened that may be a change. */
  onActivity(): void
  /** An event is about to be followed up on the file system. */
  onBusy(): void
}

/** What a walk has met. */
class Found {
  /** The digests of their paths. */
  readonly files = new Set<number>()
  readonly folders = new Set<string>()
  /** A folder could not be read, so a file that was not met may still be there. */
  isPartial = false
}

const entryAt = (path: string): Stats | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }))

export class WatchedFolder {
  /** Why some or all of it is not being watched. */
  trouble?: 'limit' | 'denied'
  private readonly seen: SeenFiles
  private readonly watches = new FolderWatches((folder, type, name) => this.onEvent(folder, type, name))
  private filter: Filter
  private readonly earlierFilter?: Filter
  /** The folder itself, or the one around a watched file. */
  private top: string
  /** Where the path is a file: that file, or the one that it links to. */
  private file?: string
  private stopWatchingWays = (): void => {}
  /** The device and inode of the top, and the file, at the last look. Absent while nothing is there. */
  private identity?: string
  private isShare = false
  /** The files to look at once they are quiet, each with the time of its last event. */
  private readonly touched = new Map<string, number>()
  /** What events have told since the last look. */
  private sinceLook = { events: 0, hasTopGone: false, hasSubfolderGone: false }
  private hasLostOthers = false
  /** With no list of files seen, the first walk takes those that have not changed since this time as seen. */
  private baselineMs?: number

  constructor(
    private readonly order: FolderOrder,
    sinceMs: number,
    private readonly listener: Listener,
  ) {
    this.seen = new SeenFiles(order.seenFile)
    this.filter = filterOf(order.patterns)
    this.top = order.path
    this.earlierFilter = order.edit?.wasWatched ? filterOf(order.edit.patterns) : undefined
    if (order.edit || !this.seen.load(sinceMs)) this.baselineMs = sinceMs
  }

  /**
   * Only a `watched` folder needs no further look. No event tells of a folder's return, of a drive being mounted over
   * an empty one, or of a change to a part that cannot be watched.
   */
  get state(): 'absent' | 'empty' | 'partly-watched' | 'watched' {
    if (this.trouble || this.isShare) return 'partly-watched'
    if (this.identity === undefined) return 'absent'
    return this.watches.size === 1 && this.top === this.order.path && this.isEmpty() ? 'empty' : 'watched'
  }

  get path(): string {
    return this.order.path
  }

  get hasTouched(): boolean {
    return this.touched.size > 0
  }

  /** Walks the folder again if it is new, or if events cannot have told everything. */
  refresh(): void {
    const { events, hasTopGone, hasSubfolderGone } = this.sinceLook
    this.sinceLook = { events: 0, hasTopGone: false, hasSubfolderGone: false }
    const identity = this.findTop()
    // A folder that was made anew may have the inode number of the old one.
    const isSame = identity === this.identity && !hasTopGone
    const mayHaveMissed = this.trouble || this.isShare || hasSubfolderGone || events > FLOOD_EVENTS
    if (isSame && !mayHaveMissed) return
    this.identity = identity
    // What was touched under a link's former target is no longer the watched file.
    if (this.file) for (const path of this.touched.keys()) if (path !== this.file) this.touched.delete(path)
    this.trouble = undefined
    this.isShare = attempt(() => fileSystem.isSilentShare?.(this.top)) === true
    if (identity === undefined) {
      // A folder that is gone has lost no files: it may come back with all of them.
      this.touched.clear()
      this.watches.keepOnly(new Set())
    } else {
      // Nor has a new one that is empty, which may be a mount point whose drive is away.
      this.walkAll({ countsLosses: isSame || !this.isEmpty() })
    }
  }

  /** The changes to the files whose last event was at or before `quietMs`. */
  takeChanges(quietMs: number): Changes {
    const changes: Changes = { changed: [], removed: [], hasLostOthers: this.hasLostOthers }
    this.hasLostOthers = false
    const isDownloading = downloadFinder()
    for (const [path, touchedMs] of this.touched) {
      if (touchedMs > quietMs) continue
      const change = this.compare(path, touchedMs, isDownloading)
      if (change) changes[change].push(this.named(path))
    }
    return changes
  }

  save(asOfMs: number): void {
    if (this.baselineMs === undefined) this.seen.save(asOfMs)
  }

  close(): void {
    this.watches.keepOnly(new Set())
    this.stopWatchingWays()
  }

  /** Gives the identity of the top. A path that turns out to be a file is watched through its folder. */
  private findTop(): string | undefined {
    const { path } = this.order
    const target = attempt(() => realpathSync(path))
    const stopEarlier = this.stopWatchingWays
    this.stopWatchingWays = watchWaysTo([path, target ?? path], () => this.listener.onActivity())
    stopEarlier()
    if (target && entryAt(target)?.isDirectory() === false) {
      this.file = target
      this.top = dirname(target)
      this.filter = { skipsFolder: () => true, counts: (name) => name === basename(target) }
    }
    const stats = attempt(() => statSync(this.top))
    return stats && `${stats.dev} ${stats.ino} ${this.file}`
  }

  /** The path by which the job knows a file: that of the link, if it watches one. */
  private named(path: string): string {
    return this.file ? this.order.path : path
  }

  private isEmpty(): boolean {
    return !attempt(() => readdirSync(this.top).length)
  }

  private counts(path: string): boolean {
    return this.filter.counts(path.slice(this.top.length).replace(/^[\\/]/, ''))
  }

  private touch(path: string): void {
    this.touched.set(path, Date.now())
    this.listener.onActivity()
  }

  private compare(
    path: string,
    touchedMs: number,
    isDownloading: ReturnType<typeof downloadFinder>,
  ): 'changed' | 'removed' | undefined {
    const key = digest(this.named(path))
    const stats = entryAt(path)
    // A share sends no events for what another computer writes, but the file's time shows that it is still growing.
    if (stats && stats.mtimeMs > touchedMs + 1 && stats.mtimeMs <= Date.now()) {
      this.touched.set(path, Date.now())
      return undefined
    }
    this.touched.delete(path)
    if (!stats || stats.isDirectory()) return this.seen.delete(key) ? 'removed' : undefined
    if (this.seen.isCurrent(key, stats) || isDownloading(path, stats.size)) return undefined
    this.seen.set(key, stats)
    return 'changed'
  }

  private onEvent(folder: string, type: WatchEventType, name: string | null): void {
    this.listener.onBusy()
    this.sinceLook.events++
    // A folder that is removed, moved or unmounted reports that under its own name.
    if (name === null || (folder === this.top && type === 'rename' && name === basename(folder))) {
      this.sinceLook.hasTopGone = true
      this.listener.onActivity()
    }
    if (name === null) return
    const path = join(folder, name)
    if (type === 'rename' && this.watches.has(path)) {
      this.sinceLook.hasSubfolderGone = true
      this.listener.onActivity()
    }
    if (type === 'rename' && entryAt(path)?.isDirectory()) this.walk(path, new Found())
    else this.onFileEvent(path)
  }

  private onFileEvent(path: string): void {
    if (this.counts(path)) return this.touch(path)
    // The end of a download removes the file beside it.
    const downloads = downloadsOf(basename(path)).map((name) => join(dirname(path), name))
    for (const download of downloads) if (this.counts(download) && !entryAt(path)) this.touch(download)
  }

  private walkAll({ countsLosses }: { countsLosses: boolean }): void {
    const found = new Found()
    this.walk(this.top, found)
    this.watches.keepOnly(found.folders)
    if (found.isPartial) return
    const { baselineMs } = this
    this.baselineMs = undefined
    if (baselineMs !== undefined) this.save(baselineMs)
    else if (countsLosses && this.seen.keepOnly(found.files)) {
      this.hasLostOthers = true
      this.listener.onActivity()
    }
  }

  /** A folder is watched before it is read, so that no file can slip between the two. */
  private walk(folder: string, found: Found): void {
    const isTop = folder === this.top
    if (folder === this.order.home || (!isTop && this.filter.skipsFolder(basename(folder)))) return
    found.folders.add(folder)
    if (!this.watches.add(folder, isTop)) this.trouble = 'limit'
    for (const entry of this.entriesOf(folder, found)) {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) this.walk(path, found)
      else if (this.counts(path)) this.meetFile(path, found)
    }
  }

  private meetFile(path: string, found: Found): void {
    const stats = entryAt(path)
    if (!stats) return
    const key = digest(this.named(path))
    found.files.add(key)
    if (stats.ctimeMs <= this.baselineOf(path)) this.seen.set(key, stats)
    else if (!this.seen.isCurrent(key, stats) && !this.touched.has(path)) this.touch(path)
  }

  /** During the first walk, the time up to which a change of this file is no news. */
  private baselineOf(path: string): number {
    const { baselineMs, order } = this
    if (baselineMs === undefined) return -Infinity
    const wasWatched = !order.edit || this.earlierFilter?.counts(relative(this.top, path))
    return wasWatched ? baselineMs : Math.max(baselineMs, order.edit?.atMs ?? 0)
  }

  /** A subfolder that is closed to the user, as lost+found is, counts as empty. */
  private entriesOf(folder: string, found: Found): Dirent[] {
    try {
      return readdirSync(folder, { withFileTypes: true })
    } catch (error) {
      const isDenied = hasCode(error, 'EACCES', 'EPERM')
      if (isDenied && folder === this.top) this.trouble = 'denied'
      found.isPartial ||= isDenied ? folder === this.top : !hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG')
      return []
    }
  }
}
