// Reading one file's bytes.
import { createHash } from 'node:crypto'
import { closeSync, readSync } from 'node:fs'
import { msg } from '../../../../shared/messages/text'
import { Failure } from '../../../../shared/problem'
import type { FileStats } from '../../../system/operating-system'
import { causeOf } from '../errors'
import type { Meter } from '../meter'
import { openToRead, statsOfOpen } from './open-folders'

/** Small enough to stay in the processor's cache from the read through the hash to the write. */
export const CHUNK_BYTES = 256 * 1024
const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES)

/** A chunk is valid until the next one is read. */
export type Sink = (chunk: Buffer) => void

/** The fault of one file that is being read, as opposed to a fault of the place that is being written to. */
export class Unreadable extends Failure {}

export function reading<T>(work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable(causeOf(error), { cause: error })
  }
}

export function withFile<T>(path: string, use: (fd: number, stats: FileStats) => T): T {
  const fd = reading(() => openToRead(path))
  try {
    const stats = reading(() => statsOfOpen(fd))
    if (!stats.isFile()) throw new Unreadable(msg('it is no longer a plain file'))
    return use(fd, stats)
  } finally {
    closeSync(fd)
  }
}

/** Passes on at most `limit` bytes, so that a file that keeps growing still ends. Gives how many there were. */
export function pump(fd: number, limit: number, sink: Sink): number {
  let bytes = 0
  while (bytes < limit) {
    const read = reading(() => readSync(fd, buffer, 0, Math.min(CHUNK_BYTES, limit - bytes), bytes))
    if (read === 0) break
    sink(buffer.subarray(0, read))
    bytes += read
  }
  return bytes
}

/** The SHA-256 of what `read` passes on, which also goes to `sink`. */
export function hashing(read: (sink: Sink) => void, sink: Sink): string {
  const hash = createHash('sha256')
  read((chunk) => {
    hash.update(chunk)
    sink(chunk)
  })
  return hash.digest('hex')
}

export function readFile(path: string, sink: Sink): void {
  withFile(path, (fd, { size }) => pump(fd, size, sink))
}

export function hashOfContent(path: string, meter: Meter): string {
  return hashing(
    (sink) => readFile(path, sink),
    () => meter.pulse(),
  )
}
