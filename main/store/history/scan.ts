// Reads the journal from its newest line to its oldest, a page at a time.
//
// A page ends with a cursor, which names a segment and an offset in it. Pruning may rewrite that segment, or merge it
// into the next, before the cursor comes back. So the cursor also says which file it meant, and when the last line seen
// was written. If the file is another by then, the scan starts at its end and passes over the lines from that time on.
import { open, type FileHandle } from 'node:fs/promises'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { ifMissing } from '../../system/files'
import { blocksBefore, linesOf, type Block, type Line } from './backwards'
import { writtenAt } from './lines'
import { coveredFrom, listSegments, segmentPath } from './segments'

/** Entries are in order of time unless the clock was wrong, so a scan reads this much past the first that is too old. */
const OVERSHOOT_BYTES = 1024 * 1024
const HEADER_BYTES = 64

/** How far a scan has come. */
interface Place {
  segment: number
  /** It goes on with the lines before this. */
  offset: number
  /** Tells the segment's file from one that has replaced it. */
  fileId: number
  /** When the last line that was visited was written. */
  atMs: number
}

/** Why reading stopped: the page is done, or all further lines are too old. */
type Halt = 'pause' | 'end'

export type Verdict = boolean | void

export interface Scan {
  cursor?: string
  /** Lines without this text are passed over unseen. */
  needle?: string
  /** Lines written before this are passed over, and end the scan. */
  fromMs?: number
  /** The scan pauses once it has read this much, or taken this long. */
  maxBytes?: number
  maxMs?: number
  /** Sees each line, newest first, as lines.ts describes it. `true` pauses the scan after it. */
  visit(line: string): Verdict | Promise<Verdict>
}

const cursorOf = ({ segment, offset, fileId, atMs }: Place): string => [segment, offset, fileId, atMs].join('.')

export function unknownCursor(): InvalidInput {
  return new InvalidInput(msg('This is not a cursor that history gave out.'), 'cursor')
}

function placeOf(cursor: string): Place {
  const match = /^(\d{1,8})\.(\d{1,15})\.(\d{1,20})\.(\d{1,18})$/.exec(cursor)
  if (!match) throw unknownCursor()
  return { segment: Number(match[1]), offset: Number(match[2]), fileId: Number(match[3]), atMs: Number(match[4]) }
}

class Scanner {
  private readonly deadline: number
  private place?: Place
  private readBytes = 0
  /** How much has been read since the last line that was new enough. */
  private tooOldBytes = 0
  /** While the scan looks for its place in a replaced file: lines from this time on have been visited. */
  private visitedFromMs = Infinity
  /** Segments from this number on have been read, or are covered by one that has. */
  private readFromSegment = Infinity

  constructor(private readonly scan: Scan) {
    this.deadline = performance.now() + (scan.maxMs ?? Infinity)
  }

  async run(home: string): Promise<string | undefined> {
    const segments = await listSegments(home)
    const resumed = this.scan.cursor === undefined ? undefined : placeOf(this.scan.cursor)
    // A segment that is gone may have been merged into the next.
    const firstSegment = resumed && segments.find((segment) => segment >= resumed.segment)
    if (firstSegment !== undefined) this.readFromSegment = firstSegment + 1

    for (const segment of segments.reverse()) {
      if (segment >= this.readFromSegment) continue
      const file = await open(segmentPath(home, segment)).catch(ifMissing(undefined))
      if (!file) {
        if ((await listSegments(home)).includes(segment)) continue
        // Pruned just now, perhaps into the segment that was read last: the next call sees the new state.
        return this.place ? cursorOf(this.place) : new Scanner(this.scan).run(home)
      }
      try {
        const place = await this.enter(file, segment, resumed)
        this.place = place
        const halt = await this.readSegment(file, place)
        if (halt) return halt === 'pause' ? cursorOf(place) : undefined
      } finally {
        await file.close()
      }
    }
    return undefined
  }

  /** Where to begin in a segment: at the cursor, if that still points into this file, and otherwise at its end. */
  private async enter(file: FileHandle, segment: number, resumed: Place | undefined): Promise<Place> {
    const { size, ino, birthtimeMs } = await file.stat()
    // A file system hands a freed inode number straight to the next file.
    const fileId = ino + Math.floor(birthtimeMs)
    const end = { segment, offset: size, fileId }
    if (this.place) return { ...end, atMs: this.place.atMs }
    if (!resumed) return { ...end, atMs: Number.MAX_SAFE_INTEGER }
    if (resumed.segment === segment && resumed.fileId === fileId && resumed.offset <= size) return resumed
    this.visitedFromMs = resumed.atMs
    return { ...end, atMs: resumed.atMs }
  }

  /** Moves the place back as it reads. */
  private async readSegment(file: FileHandle, place: Place): Promise<Halt | undefined> {
    if (place.offset > 0 && this.isSpent()) return 'pause'
    for await (const block of blocksBefore(file, place.offset)) {
      this.readBytes += place.offset - block.start
      if (block.start === 0)
        this.readFromSegment = coveredFrom(block.bytes.toString('latin1', 0, HEADER_BYTES)) ?? place.segment
      if (await this.visitBlock(block, place)) return 'pause'
      place.offset = block.start
      if (this.tooOldBytes >= OVERSHOOT_BYTES) return 'end'
      if (place.offset > 0 && this.isSpent()) return 'pause'
    }
    return undefined
  }

  /** Says whether the page is done. */
  private async visitBlock(block: Block, place: Place): Promise<boolean> {
    const { needle, fromMs, visit } = this.scan
    const lacksNeedle = needle !== undefined && !block.bytes.includes(needle, 0, 'latin1')
    if (lacksNeedle && fromMs === undefined) return false
    for (const line of linesOf(block)) {
      if (!this.admits(line)) continue
      let verdict = visit(line.text)
      // A visit that reads a file takes long enough to use up the time.
      if (verdict instanceof Promise) verdict = (await verdict) || this.isSpent()
      place.offset = line.start
      place.atMs = writtenAt(line.text)
      if (verdict) return true
    }
    return false
  }

  /** Whether the line is to be visited. It must be asked of each line in turn, since it notes their times. */
  private admits({ text }: Line): boolean {
    const { needle, fromMs = 0 } = this.scan
    const atMs = writtenAt(text)
    const isEntry = atMs >= 0
    if (!isEntry || atMs >= this.visitedFromMs) return false
    this.visitedFromMs = Infinity
    if (atMs < fromMs) {
      this.tooOldBytes += text.length
      return false
    }
    this.tooOldBytes = 0
    return needle === undefined || text.includes(needle)
  }

  /** Every call must get somewhere, so none is spent before it has read a block and found its place. */
  private isSpent(): boolean {
    if (this.readBytes === 0 || this.visitedFromMs < Infinity) return false
    return this.readBytes >= (this.scan.maxBytes ?? Infinity) || performance.now() >= this.deadline
  }
}

/** Returns the cursor to go on from, or nothing at the end. */
export function scanJournal(home: string, scan: Scan): Promise<string | undefined> {
  return new Scanner(scan).run(home)
}
