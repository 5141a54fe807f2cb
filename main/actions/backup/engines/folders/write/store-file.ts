// Puts one file into a draft: by sharing the base's copy, by taking one from a run that was cut off, or by copying.
import { chmodSync, lstatSync } from 'node:fs'
import { attempt } from '../../../../../system/attempt'
import { errorCode } from '../../../../../system/files'
import { succeeds } from '../../../errors'
import { Unreadable, withFile, type Sink } from '../../../files/content'
import { native, statsOf } from '../../../files/names'
import { linkFile, mayHaveAttributes } from '../../../files/open-folders'
import { move, removeTree, withFolders } from '../../../files/trees'
import type { Meter, Totals } from '../../../meter'
import { originOf, type Roots } from '../../../sources'
import { isUntouched, readCopy } from '../store/copies'
import { copyTime, storedAt, storedPath, type Entry } from '../store/manifest'
import { isRefusal, relocated } from '../store/stored-names'
import { writeCopy, writeLink, type Attributes } from '../store/writing'
import type { Base } from './plan'
import { capture, withAttributes } from './source-file'

export interface Site {
  roots: Roots
  /** The folder that new copies go into. */
  top: string
  base: Base | undefined
  isChain: boolean
  /** The same folder of each run that was cut off. */
  earlierTops: string[]
}

export class FileStorer {
  readonly copied: Totals = { files: 0, bytes: 0 }
  /** The hashes of copies that had to be carried forward, and could not be read. */
  readonly suspects: string[] = []

  constructor(
    private readonly site: Site,
    private readonly meter: Meter,
  ) {}

  /** A chain keeps links in its manifests alone, as does a drive that refuses them. */
  link(entry: Entry, stored: string): Entry {
    try {
      if (!this.site.isChain) writeLink(`${this.site.top}/${stored}`, entry)
      return storedAt(entry, this.site.isChain ? '' : stored)
    } catch (error) {
      if (!isRefusal(error)) throw error
      return storedAt(entry, '')
    }
  }

  /**
   * Lets the base's copy stand for the file, or gives nothing if that copy will not do. In a chain there is nothing to do
   * yet: the copies are passed on once the snapshot is complete.
   */
  share(entry: Entry, stored: string): Entry | undefined {
    const { top, base, isChain } = this.site
    const from = storedPath(entry)
    const isCarried = entry.extra.copiedAt !== undefined
    if (!base) return undefined
    // The scan has not looked for the copy of a file that moved. Making a link to it does.
    if (!base.isArchive && (from === stored || !isChain || isUntouched(base, entry))) {
      const link = (target: string): void => linkFile(`${base.path}/${from}`, target)
      // A link can fail where a copy works, as when the file has all the links that its file system allows.
      if (isChain || succeeds(() => withFolders(top, stored, link))) return storedAt(entry, stored)
    }
    return isCarried ? this.copyFromBase(entry, stored, base) : undefined
  }

  /** Takes the copy that an earlier run had flushed, where the file is unedited since. */
  takeOver(entry: Entry, run: number, stored: string): Entry | undefined {
    const from = `${this.site.earlierTops[run]}/${storedPath(entry)}`
    if (statsOf(from)?.size !== entry.bytes || !succeeds(() => move(from, this.site.top, stored))) return undefined
    this.meter.add(0, entry.bytes)
    return storedAt(entry, stored)
  }

  /** Throws `Unreadable` or `Unsteady`, or whatever `inspect` throws at the first chunk, and then leaves nothing. */
  copy(path: string, stored: string, mayTear: boolean, inspect?: Sink): Entry {
    const origin = originOf(this.site.roots, path)
    return withFile(origin, (fd, stats) => {
      let entry!: Entry
      const at = this.write(path, stored, stats.size, (sink) => {
        let isFirst = true
        const pass: Sink = (chunk) => {
          if (isFirst) inspect?.(chunk)
          isFirst = false
          sink(chunk)
        }
        entry = capture(path, fd, stats, pass, mayTear)
        if (mayHaveAttributes(fd)) entry = withAttributes(entry, origin)
        return entry
      })
      return storedAt(entry, at)
    })
  }

  discard(stored: string): void {
    if (stored !== '') removeTree(`${this.site.top}/${stored}`)
  }

  private copyFromBase(entry: Entry, stored: string, base: Base): Entry {
    const plain = { ...entry, extra: { ...entry.extra, offset: undefined } }
    try {
      const at = this.write(entry.path, stored, entry.bytes, (sink) => {
        readCopy(base.isArchive ? base.path : `${base.path}/${storedPath(entry)}`, entry, sink)
        return { mode: entry.mode, modifiedUs: copyTime(entry), extra: entry.extra }
      })
      return storedAt(plain, at)
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error
      this.suspects.push(entry.content)
      return storedAt(plain, stored)
    }
  }

  /** Whether an earlier run left some of this file, which is now in its place. A linked file is a snapshot's own. */
  private resume(stored: string): boolean {
    return this.site.earlierTops.some((top) => {
      const from = `${top}/${stored}`
      const stats = attempt(() => lstatSync(native(from)))
      if (!stats?.isFile() || stats.nlink > 1) return false
      if ((stats.mode & 0o200) === 0) attempt(() => chmodSync(native(from), 0o600))
      return !statsOf(`${this.site.top}/${stored}`) && succeeds(() => move(from, this.site.top, stored))
    })
  }

  /** Gives the stored path that the drive took. A stop leaves the file half written, for the next run to go on with. */
  private write(path: string, stored: string, bytes: number, fill: (sink: Sink) => Attributes): string {
    let hasBegun = false
    const metered = (sink: Sink): Attributes => {
      hasBegun = true
      return fill((chunk) => {
        sink(chunk)
        this.meter.add(0, chunk.length)
      })
    }
    try {
      const isResumed = this.resume(stored)
      if (withFolders(this.site.top, stored, (target) => writeCopy(target, metered, isResumed))) {
        this.copied.files++
        this.copied.bytes += bytes
      }
      return stored
    } catch (error) {
      if (!hasBegun && isRefusal(error) && stored !== relocated(path))
        return this.write(path, relocated(path), bytes, fill)
      if (hasBegun && errorCode(error) === undefined) this.discard(stored)
      throw error
    }
  }
}
