// Reading a file of the user's, which may be changing, or may not be there to read.
import { accessSync, constants, readSync } from 'node:fs'
import type { FileProblem } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import { attempt } from '../../../../../system/attempt'
import { fileSystem } from '../../../../../system/file-system'
import { hasCode } from '../../../../../system/files'
import type { FileStats } from '../../../../../system/operating-system'
import { causeOf } from '../../../errors'
import { hashing, pump, reading, Unreadable, withFile, type Sink } from '../../../files/content'
import { native, statsOf } from '../../../files/names'
import { statsOfOpen } from '../../../files/open-folders'
import { entryFromStats, lineOf, OWN_USER, type Entry } from '../store/manifest'

/** The longest tick of a clock that gives files fine times. FAT and some shares count in whole seconds or two. */
const TICK_MS = 20
const COARSE_TICK_MS = 2000
const LOOK_AGAIN_BYTES = 8 * 1024 * 1024

const SQLITE_START = Buffer.from('SQLite format 3\0')
/** A SQLite database is sound only together with these files beside it, as they all were at one moment. */
export const JOURNAL_ENDINGS = ['-journal', '-wal']

/** The file changed while it was read. */
export class Unsteady extends Error {}

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
}

function isCoarse({ ctimeMs }: FileStats): boolean {
  return ctimeMs % 10 === 0
}

/** A second edit within one tick of the file system's clock would leave the change time as it is. */
export function changedJustNow(stats: FileStats): boolean {
  return Math.abs(Date.now() - stats.ctimeMs) < (isCoarse(stats) ? COARSE_TICK_MS : TICK_MS)
}

export function isSameState(a: FileStats | undefined, b: FileStats | undefined): boolean {
  return a?.size === b?.size && a?.mtimeMs === b?.mtimeMs && a?.ctimeMs === b?.ctimeMs
}

export function notRead(path: string, error: unknown): FileProblem {
  if (hasCode((error as Error).cause ?? error, 'EBUSY')) return { path, reason: msg('is locked by another program') }
  return { path, reason: msg('could not be read ({cause})', { cause: causeOf(error) }) }
}

/** The line by which the next snapshot keeps the copy that an earlier one, made at that time, has. */
export function carried(before: Entry, snapshotAt: number): string {
  return lineOf({ ...before, extra: { ...before.extra, copiedAt: before.extra.copiedAt ?? snapshotAt } })
}

/** Reading a cloud service's placeholder would download it. One has a size and takes no space. */
export function refuseOnlineOnly(origin: string, { size, blocks }: FileStats): void {
  if (blocks === 0 && size > 0 && fileSystem.isOnlineOnly(native(origin)))
    throw new Unreadable(msg('it is online only'))
}

/** The entry with the extended attributes that its file has now. */
export function withAttributes(entry: Entry, origin: string): Entry {
  const found = fileSystem.readAttributes(native(origin))
  if (found.size === 0 && !entry.extra.attributes) return entry
  const sorted = [...found].sort(([a], [b]) => (a < b ? -1 : 1))
  const attributes = Object.fromEntries(sorted.map(([name, value]) => [name, value.toString('base64')]))
  return { ...entry, extra: { ...entry.extra, attributes: found.size > 0 ? attributes : undefined } }
}

export function isOwnAndReadable({ uid, mode }: FileStats): boolean {
  return uid === OWN_USER && (mode & 0o400) !== 0
}

export function checkReadable(origin: string): void {
  accessSync(native(origin), constants.R_OK)
}

export function startsDatabase(bytes: Buffer): boolean {
  return bytes[0] === SQLITE_START[0] && bytes.subarray(0, SQLITE_START.length).equals(SQLITE_START)
}

export function hasJournal(origin: string): boolean {
  return JOURNAL_ENDINGS.some((ending) => statsOf(origin + ending))
}

export function isDatabase(origin: string): boolean {
  const start = Buffer.alloc(SQLITE_START.length)
  attempt(() => withFile(origin, (fd) => readSync(fd, start)))
  return startsDatabase(start)
}

/** The length of the ending by which this file is a database's journal, or 0. */
export function journalEndingOf(origin: string): number {
  const length = JOURNAL_ENDINGS.find((ending) => origin.endsWith(ending))?.length ?? 0
  return length > 0 && isDatabase(origin.slice(0, -length)) ? length : 0
}

/**
 * Reads an open source file into the sink, and gives its entry. If it changes meanwhile, this throws `Unsteady` as soon
 * as it notices, or with `mayTear` reads on and marks the entry.
 */
export function capture(path: string, fd: number, before: FileStats, sink: Sink, mayTear: boolean): Entry {
  let isSteady = true
  const lookAgain = (): void => {
    isSteady &&= isSameState(
      before,
      reading(() => statsOfOpen(fd)),
    )
    if (!isSteady && !mayTear) throw new Unsteady()
  }
  // Once the tick of its last change is over, any further change shows.
  if (changedJustNow(before) && !isCoarse(before)) {
    pause(TICK_MS)
    lookAgain()
  }
  const entry = entryFromStats(path, 'file', before)
  if (changedJustNow(before)) entry.changedUs = 0
  let unchecked = 0
  entry.content = hashing(
    (pass) => (entry.bytes = pump(fd, before.size, pass)),
    (chunk) => {
      sink(chunk)
      if ((unchecked += chunk.length) < LOOK_AGAIN_BYTES) return
      unchecked = 0
      lookAgain()
    },
  )
  isSteady &&= entry.bytes === before.size
  lookAgain()
  return isSteady ? entry : { ...entry, changedUs: 0, extra: { torn: true } }
}
