// A snapshot that is being written, under a name that nothing takes for a snapshot. If its run is cut off, it stays on
// the drive, and the next run takes the copies out of it.
import { createHash } from 'node:crypto'
import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from '../../../../../system/attempt'
import { renameSync, rmSync, unlinkSync } from '../../../../../system/retrying-fs'
import { allEnded } from '../../../errors'
import { temporaryName } from '../../../files/trees'
import { pairLines, pathOf } from '../../../lines/cursor'
import type { Meter } from '../../../meter'
import { RECORDS } from '../../../sources'
import { asidePath, manifestPath } from '../store/layout'
import { entryOf, linesOf } from '../store/manifest'
import { writeAll } from '../store/writing'
import { flushDrive } from './flush'
import { count, emptyTally } from './plan'

const CHECKPOINT_PAUSE_MS = 150
const PIECE_LENGTH = 64 * 1024

/** Lists the copies that are known to have reached the drive, as a manifest does. */
export const journalPath = (draft: string): string => join(draft, RECORDS, 'copied.jsonl')

export function remainsIn(jobFolder: string, kind: 'unfinished' | 'discarded'): string[] {
  const pattern = new RegExp(`^\\.${kind}-[0-9a-f]{12}$`)
  return (attempt(() => readdirSync(jobFolder)) ?? []).flatMap((name) =>
    pattern.test(name) ? join(jobFolder, name) : [],
  )
}

export class Draft {
  readonly path: string
  readonly tally = emptyTally()
  readonly copied = { files: 0, bytes: 0 }
  private hash = createHash('sha256')
  private manifest: number | undefined
  private manifestBytes = 0
  /** The lines of copies since the last checkpoint. Nothing, where there are no checkpoints. */
  private unflushed: string | undefined

  constructor(jobFolder: string) {
    this.path = join(jobFolder, temporaryName('unfinished'))
  }

  open(): void {
    mkdirSync(this.path)
    mkdirSync(join(this.path, RECORDS))
    this.manifest = openSync(manifestPath(this.path), 'wx')
  }

  /** Makes and gives the folder for the new copies. */
  makeTop(isChain: boolean): string {
    if (!isChain) return this.path
    mkdirSync(asidePath(this.path))
    return asidePath(this.path)
  }

  /** Both are whole lines, each with its line break. */
  add(lines: string, newCopies: string = ''): void {
    const bytes = Buffer.from(lines)
    writeAll(this.manifest ?? -1, bytes, this.manifestBytes)
    this.manifestBytes += bytes.length
    this.hash.update(bytes)
    if (this.unflushed !== undefined) this.unflushed += newCopies
  }

  /**
   * Flushes the drive again and again during the work, and notes which copies are safe. The drive then writes while the
   * processor copies, and not afterwards.
   */
  async withCheckpoints(work: Promise<void>, meter: Meter): Promise<void> {
    const done = new AbortController()
    this.unflushed = ''
    const checkpoints = async (): Promise<void> => {
      while (await sleep(CHECKPOINT_PAUSE_MS, true, { signal: done.signal }).catch(() => false)) {
        const lines = this.unflushed ?? ''
        this.unflushed = ''
        if (!(await flushDrive(manifestPath(this.path), meter))) break
        appendFileSync(journalPath(this.path), lines)
      }
      this.unflushed = undefined
    }
    await allEnded(
      work.finally(() => done.abort()),
      checkpoints(),
    )
  }

  /** Replaces or adds the lines of some paths, given in the order of the walk, and takes out those in `dropped`. */
  amend(lines: string[], dropped: Set<string>): void {
    const [path, first] = [manifestPath(this.path), `${manifestPath(this.path)}.first`]
    this.close()
    renameSync(path, first)
    this.manifest = openSync(path, 'wx')
    this.hash = createHash('sha256')
    this.manifestBytes = 0
    let piece = ''
    for (const [before, after] of pairLines(linesOf(first), lines, true)) {
      const isReplaced = before !== undefined && (after !== undefined || dropped.has(pathOf(before)))
      if (isReplaced) count(this.tally, entryOf(before), -1)
      if (after !== undefined) count(this.tally, entryOf(after))
      if (after !== undefined || !isReplaced) piece += `${after ?? before}\n`
      if (piece.length < PIECE_LENGTH) continue
      this.add(piece)
      piece = ''
    }
    this.add(piece)
    unlinkSync(first)
  }

  /** Gives the manifest's hash. */
  close(): string {
    const fd = this.manifest
    this.manifest = undefined
    if (fd !== undefined) closeSync(fd)
    return this.hash.copy().digest('hex')
  }

  /** Gives it the name that makes it a snapshot. */
  publish(path: string): void {
    renameSync(this.path, path)
    rmSync(journalPath(path), { force: true })
  }
}
