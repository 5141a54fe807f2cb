// The system's watches on the folders of one tree.
//
// It uses Node's own watcher, with one watch for each folder. @parcel/watcher wakes twice a second while nothing
// changes and misses the subfolders of a folder that is moved in, and chokidar needs a watch for each file.
import { watch, type FSWatcher, type WatchEventType } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { attempt } from '../../system/attempt'
import { fileSystem } from '../../system/file-system'
import { hasCode } from '../../system/files'

/** `rename` is any entry that comes or goes. With no name, the watch has failed or cannot say what changed. */
type Listener = (folder: string, type: WatchEventType, name: string | null) => void

export class FolderWatches {
  /** A folder has no watcher of its own where the one on the top covers it, or where the system refused one. */
  private readonly watchers = new Map<string, FSWatcher | undefined>()

  constructor(private readonly listener: Listener) {}

  get size(): number {
    return this.watchers.size
  }

  has(folder: string): boolean {
    return this.watchers.has(folder)
  }

  /** Replaces any earlier watch, since the path may lead to another folder now. False at the system's limit on watches. */
  add(folder: string, isTop: boolean): boolean {
    this.watchers.get(folder)?.close()
    this.watchers.set(folder, undefined)
    try {
      if (isTop || !fileSystem.watchesTrees) this.watchers.set(folder, this.open(folder))
      return true
    } catch (error) {
      return !hasCode(error, 'ENOSPC', 'EMFILE')
    }
  }

  keepOnly(folders: ReadonlySet<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue
      watcher?.close()
      this.watchers.delete(folder)
    }
  }

  private open(folder: string): FSWatcher {
    const watcher = watch(folder, { recursive: fileSystem.watchesTrees }, (type, name) => {
      // A watch on a whole tree also reports from the folders that were left out.
      if (name === null || this.has(dirname(join(folder, name)))) this.listener(folder, type, name)
    })
    return watcher.on('error', () => this.listener(folder, 'rename', null))
  }
}

/**
 * Tells when one of the paths, or a folder above it, is moved, removed or replaced. Linux's watch follows a folder
 * wherever it goes, and says nothing when a parent moves. Returns the function that ends this.
 */
export function watchWaysTo(paths: string[], listener: () => void): () => void {
  const steps = new Set(fileSystem.watchesTrees ? [] : paths)
  for (const step of steps) steps.add(dirname(step))
  const watchStep = (step: string): FSWatcher =>
    watch(dirname(step), (type, name) => {
      if (type === 'rename' && name === basename(step)) listener()
    }).on('error', listener)
  // A folder above may be closed to the user.
  const watchers = [...steps].map((step) => attempt(() => watchStep(step)))
  return () => watchers.forEach((watcher) => watcher?.close())
}
