// Reads a file of lines from its end to its start.
import type { FileHandle } from 'node:fs/promises'
import { readRange } from './segments'

/** Blocks start small, for a first page, and grow from there. No run's line is as long as the largest. */
const FIRST_BLOCK_BYTES = 64 * 1024
const LARGEST_BLOCK_BYTES = 512 * 1024
const NEWLINE = 0x0a

/** Whole lines, and the offset in the file of the first. */
export interface Block {
  start: number
  bytes: Buffer
}

export interface Line {
  start: number
  /** Latin-1, so that its length is in bytes. It ends with its line break. */
  text: string
}

/** The blocks before the offset `end`, last first. A damaged stretch with no line break gives empty ones. */
export async function* blocksBefore(file: FileHandle, end: number): AsyncGenerator<Block> {
  for (let size = FIRST_BLOCK_BYTES; end > 0; size = Math.min(2 * size, LARGEST_BLOCK_BYTES)) {
    const start = Math.max(0, end - size)
    const bytes = await readRange(file, start, end)
    if (start === 0) return yield { start, bytes }
    // The first line is cut short, and is read again with the next block.
    const cutBytes = bytes.indexOf(NEWLINE) + 1
    if (cutBytes > 0 && cutBytes < bytes.length) {
      end = start + cutBytes
      yield { start: end, bytes: bytes.subarray(cutBytes) }
    } else if (size === LARGEST_BLOCK_BYTES) {
      end = start
      yield { start, bytes: Buffer.alloc(0) }
    }
  }
}

/** The block's lines, last first. */
export function* linesOf(block: Block): Generator<Line> {
  const text = block.bytes.toString('latin1')
  for (let end = text.length; end > 0;) {
    const start = end < 2 ? 0 : text.lastIndexOf('\n', end - 2) + 1
    yield { start: block.start + start, text: text.slice(start, end) }
    end = start
  }
}
