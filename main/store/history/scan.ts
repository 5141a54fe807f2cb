import { open, type FileHandle } from 'node:fs/promises'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { ifMissing } from '../../system/files'
import { writtenAt } from './lines'
import { coveredFrom, listSegments, readRange, segmentPath } from './segments'

/** Blocks start small, for a first page, and grow from there. */
const FIRST_BLOCK_BYTES = 64 * 1024
const LARGEST_BLOCK_BYTES = 512 * 1024
/** Entries are in order of time unless the clock was wrong, so a scan reads this much past the first that is too old. */
const OVERSHOOT_BYTES = 1024 * 1024
const NEWLINE = 0x0a

/** The scan goes on before `offset`. If pruning has replaced the file since, it goes on before `atMs` instead. */
interface Place {
  segment: number
  offset: number
  inode: number
  atMs: number
}

export type Verdict = boolean | 'again' | void

export interface Scan {
  cursor?: string
  /** Lines without this text are passed over unseen. */
  needle?: string
  /** Lines written before this are passed over, and end the scan. */
  fromMs?: number
  /** The scan pauses once it has read this much, or taken this long. */
  maxBytes?: number
  maxMs?: number
  /** Sees each line, newest first, as lines.ts describes it. `true` pauses the scan after it, and `again` before it. */
  visit(line: string): Verdict | Promise<Verdict>
}

const cursorOf = ({ segment, offset, inode, atMs }: Place): string => [segment, offset, inode, atMs].join('.')

export function unknownCursor(): InvalidInput {
  return new InvalidInput(msg('This is not a cursor that history gave out.'), 'cursor')
}

function placeOf(cursor: string): Place {
  const match = /^(\d{1,8})\.(\d{1,15})\.(\d{1,20})\.(\d{1,18})$/.exec(cursor)
  if (!match) throw unknownCursor()
  return { segment: Number(match[1]), offset: Number(match[2]), inode: Number(match[3]), atMs: Number(match[4]) }
}

class Scanner {
  private readonly deadline: number
  private blockBytes = FIRST_BLOCK_BYTES
  private readBytes = 0
  private moved = false
  private tooOldBytes = 0
  /** After a file was replaced: lines from this time on have been seen. */
  private seenFromMs = Infinity
  private olderThanSegment = Infinity
  private place: Place = { segment: 0, offset: 0, inode: 0, atMs: Number.MAX_SAFE_INTEGER }

  constructor(private readonly scan: Scan) {
    this.deadline = performance.now() + (scan.maxMs ?? Infinity)
  }

  async run(home: string): Promise<string | undefined> {
    const segments = await listSegments(home)
    let resume = this.scan.cursor === undefined ? undefined : placeOf(this.scan.cursor)
    // A segment that is gone may have been merged into the next.
    if (resume) this.olderThanSegment = (segments.find((each) => each >= (resume?.segment ?? 0)) ?? Infinity) + 1
    for (const segment of segments.reverse()) {
      if (segment >= this.olderThanSegment) continue
      const file = await open(segmentPath(home, segment)).catch(ifMissing(undefined))
      if (!file) {
        if ((await listSegments(home)).includes(segment)) continue
        // Pruned just now, perhaps into the segment that was read last: the next call sees the new state.
        return this.place.segment > 0 ? cursorOf(this.place) : new Scanner(this.scan).run(home)
      }
      try {
        const { size, ino, birthtimeMs } = await file.stat()
        // A file system hands a freed inode number straight to the next file.
        const inode = ino + Math.floor(birthtimeMs)
        const same = resume?.segment === segment && resume.inode === inode && resume.offset <= size
        if (resume && !same) this.seenFromMs = resume.atMs
        this.place = {
          segment,
          inode,
          offset: resume && same ? resume.offset : size,
          atMs: (resume ?? this.place).atMs,
        }
        resume = undefined
        while (this.place.offset > 0) {
          if (this.spent()) return cursorOf(this.place)
          if (await this.scanBlock(file)) return cursorOf(this.place)
          if (this.tooOldBytes >= OVERSHOOT_BYTES) return undefined
        }
      } finally {
        await file.close()
      }
    }
    return undefined
  }

  private spent(): boolean {
    const over = this.readBytes >= (this.scan.maxBytes ?? Infinity) || performance.now() >= this.deadline
    // Every call must get somewhere, past a damaged stretch too.
    return over && this.moved && this.seenFromMs === Infinity
  }

  /** Reads the whole lines that end at the place, and moves it back over them. Returns whether to pause. */
  private async scanBlock(file: FileHandle): Promise<boolean> {
    const { needle, fromMs, visit } = this.scan
    const start = Math.max(0, this.place.offset - this.blockBytes)
    const block = await readRange(file, start, this.place.offset)
    this.readBytes += block.length
    // The block's first line is cut short, and is read again with the next.
    const first = start === 0 ? 0 : block.indexOf(NEWLINE) + 1
    const noWholeLine = start > 0 && (first === 0 || first === block.length)
    const wasLargest = this.blockBytes === LARGEST_BLOCK_BYTES
    this.blockBytes = Math.min(2 * this.blockBytes, LARGEST_BLOCK_BYTES)
    this.moved ||= !noWholeLine || wasLargest
    if (noWholeLine) {
      // No run's line is this long.
      if (wasLargest) this.place.offset = start
      return false
    }
    if (start === 0) this.olderThanSegment = coveredFrom(block.toString('latin1', 0, 64)) ?? this.place.segment

    if (needle === undefined || fromMs !== undefined || block.includes(needle, first, 'latin1')) {
      const text = block.toString('latin1')
      for (let end = text.length; end > first;) {
        const lineStart = end < 2 ? 0 : text.lastIndexOf('\n', end - 2) + 1
        const line = text.slice(lineStart, end)
        end = lineStart
        const atMs = writtenAt(line)
        if (!(atMs >= 0 && atMs < this.seenFromMs)) continue
        this.seenFromMs = Infinity
        this.tooOldBytes = atMs < (fromMs ?? 0) ? this.tooOldBytes + line.length : 0
        if (this.tooOldBytes > 0 || (needle !== undefined && !line.includes(needle))) continue
        let pause = visit(line)
        if (pause instanceof Promise) pause = (await pause) || this.spent()
        if (pause === 'again') {
          this.place.offset = start + lineStart + line.length
          return true
        }
        this.place.atMs = atMs
        if (pause) {
          this.place.offset = start + lineStart
          return true
        }
      }
    }
    this.place.offset = start + first
    return false
  }
}

/** Reads the journal backwards a block at a time. Returns the cursor to go on from, or nothing at the end. */
export function scanJournal(home: string, scan: Scan): Promise<string | undefined> {
  return new Scanner(scan).run(home)
}
