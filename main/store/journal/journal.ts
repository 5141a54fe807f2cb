import { closeSync, fdatasync, fstatSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Text } from '../../../shared/messages/text'
import { OWNER_FILE, OWNER_FOLDER, syncFolderSync } from '../../system/files'
import { writeFailure } from '../data-file'
import { SEGMENT_BYTES, SEGMENT_HEADER, segmentName, type Entry } from './entries'

export interface JournalPosition {
  segment: number
  offset: number
}

const syncData = promisify(fdatasync)

/** Appends entries in batches: all that one turn of the event loop records shares a write and a sync. */
export class Journal {
  /** Why the last write failed. What it held is kept, and goes first in the next. */
  problem?: Text
  private queue: Entry[] = []
  private readonly queuedOpenRuns = new Map<string, Entry>()
  private unsynced: number[] = []
  private nextSync?: Promise<void>
  private lastSync: Promise<void> = Promise.resolve()

  constructor(
    private readonly folder: string,
    private position: JournalPosition,
    private readonly beforeWrite: () => void,
  ) {}

  get segment(): number {
    return this.position.segment
  }

  /** Leaves the present segment behind. */
  roll(): void {
    this.position = { segment: this.position.segment + 1, offset: 0 }
  }

  append(entry: Entry): void {
    const { run, marks, jobId } = entry
    const last = this.queue.at(-1)
    const earlier = run && this.queuedOpenRuns.get(run.id)
    // A run usually needs only two lines. A wait that ends before it is written is replaced by the claim, and a
    // job's marks are added to the line of its run.
    if (earlier && run.outcome === 'running' && !entry.inbox) earlier.run = run
    else if (jobId !== undefined && last?.run?.jobId === jobId)
      last.marks = last.marks ? Object.assign({}, last.marks, marks) : marks
    else {
      this.queue.push(entry)
      if (run?.outcome === 'waiting') this.queuedOpenRuns.set(run.id, entry)
    }
    if (!this.nextSync) this.synced().catch(() => {})
  }

  /** Settles once all that was appended is on disk; rejects if it cannot be written. */
  synced(): Promise<void> {
    if (this.nextSync) return this.nextSync
    const flush = (): Promise<void> => {
      this.nextSync = undefined
      return this.flush()
    }
    this.nextSync = this.lastSync.then(flush, flush)
    this.lastSync = this.nextSync
    return this.nextSync
  }

  /** Writes the queue now, without waiting for the disk, and says where the journal then ends. */
  write(): JournalPosition {
    if (this.queue.length === 0) return this.position
    this.beforeWrite()
    const { segment } = this.position
    if (this.position.offset === 0 || this.problem) mkdirSync(this.folder, { recursive: true, mode: OWNER_FOLDER })
    // Opened for each batch, so that a file that was deleted or replaced meanwhile swallows nothing.
    const descriptor = openSync(join(this.folder, segmentName(segment)), 'a', OWNER_FILE)
    this.unsynced.push(descriptor)
    const { size } = fstatSync(descriptor)
    const start = size === 0 ? SEGMENT_HEADER : size === this.position.offset ? '' : '\n'
    const lines = this.queue.map((entry) => JSON.stringify(entry))
    const bytes = Buffer.from(`${start}${lines.join('\n')}\n`)
    try {
      writeFileSync(descriptor, bytes)
    } catch (error) {
      ftruncateSync(descriptor, size)
      throw error
    }
    this.queue = []
    this.queuedOpenRuns.clear()
    const offset = size + bytes.length
    this.position = offset < SEGMENT_BYTES ? { segment, offset } : { segment: segment + 1, offset: 0 }
    if (size === 0) syncFolderSync(this.folder)
    return this.position
  }

  private async flush(): Promise<void> {
    let descriptors = this.unsynced
    try {
      this.write()
      descriptors = this.unsynced.splice(0)
      for (const descriptor of descriptors) await syncData(descriptor)
      this.problem = undefined
    } catch (error) {
      this.problem = writeFailure(error)
      throw error
    } finally {
      for (const descriptor of descriptors.splice(0)) closeSync(descriptor)
    }
  }
}
