// Puts files from a snapshot into folders that are known to be real.
import { posix } from 'node:path'
import type { FileProblem, RestoreConflict, RestoreReport } from '../../../../../../shared/backups'
import { calendarDate, msg, type Text } from '../../../../../../shared/messages/text'
import { Failure } from '../../../../../../shared/problem'
import { attempt } from '../../../../../system/attempt'
import { hasCode } from '../../../../../system/files'
import type { FileStats } from '../../../../../system/operating-system'
import { renameSync, unlinkSync } from '../../../../../system/retrying-fs'
import { causeOf, isOutOfRoom, succeeds } from '../../../errors'
import { hashOfContent, readFile, Unreadable, type Sink } from '../../../files/content'
import { linkTarget, native } from '../../../files/names'
import { existing, inOpenFolders, readAhead, renameFile } from '../../../files/open-folders'
import { temporaryName } from '../../../files/trees'
import type { Meter } from '../../../meter'
import { nameOf, parentOf } from '../../../paths'
import { originOf, type Roots } from '../../../sources'
import type { RestoreOrder } from '../../engine'
import { copiesIn, readCopy, type Copy } from '../store/copies'
import { storedPath, type Entry } from '../store/manifest'
import { restoreLink, writeFile } from '../store/writing'

/** With an ending and the note of a restore, a name must stay within 255 bytes. */
const LONGEST_STEM_BYTES = 200

export interface RestoreInput extends Pick<RestoreOrder, 'onConflict'> {
  lines: string
  /** Where each source goes. */
  roots: Roots
  /** The stamps of the files that the user agreed to replace, by path. */
  agreed: Map<string, string>
  /** The snapshot's, as in `2027-01-13`. */
  date: string
  /** The copies were made for this restore and are proved already, so they have no hash, and can be moved. */
  areSpare?: boolean
}

export interface Restored extends Pick<RestoreReport, 'files' | 'bytes' | 'identical' | 'keptBoth'> {
  skipped: FileProblem[]
  conflicts: RestoreConflict[]
  remarks: FileProblem[]
  /** The hashes of copies that proved damaged. */
  damaged: string[]
}

/** The reason for skipping one path, unless the error ends the whole restore. */
export function skipReason(error: unknown): Text {
  if (hasCode(error, 'STOPPED')) throw error
  if (isOutOfRoom(error))
    throw new Failure(msg('The disk that is being restored to is full. What was restored so far is whole.'))
  return error instanceof Unreadable ? error.text : msg('could not be written ({cause})', { cause: causeOf(error) })
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: FileStats): string {
  return [ino, size, mtimeMs, ctimeMs].join(':')
}

/** `report (2027-01-13).odt`, and then `report (2027-01-13, 2).odt`. */
function besides(target: string, date: string, number: number): string {
  const { dir, name, ext } = posix.parse(target)
  const stem = [...name]
  while (Buffer.byteLength(stem.join('') + ext) > LONGEST_STEM_BYTES && stem.length > 0) stem.pop()
  return `${dir}/${stem.join('')} (${number > 1 ? `${date}, ${number}` : date})${ext}`
}

function remarksOn({ path, extra: { torn, copiedAt } }: Entry): FileProblem[] {
  if (torn) return [{ path, reason: msg('was changing when it was backed up, and may be torn') }]
  if (copiedAt === undefined) return []
  const localMs = copiedAt - new Date(copiedAt).getTimezoneOffset() * 60_000
  const date = calendarDate(localMs, { day: 'numeric', month: 'long', year: 'numeric' })
  return [{ path, reason: msg('could not be read for this snapshot, and is the copy of {date}', { date }) }]
}

export function restoreBatch(
  { lines, roots, onConflict, agreed, date, areSpare }: RestoreInput,
  meter: Meter,
): Restored {
  const result: Restored = {
    files: 0,
    bytes: 0,
    identical: 0,
    keptBoth: 0,
    skipped: [],
    conflicts: [],
    remarks: [],
    damaged: [],
  }
  const unfinished = temporaryName('unfinished')

  function isIdentical({ entry, file }: Copy, target: string, there: FileStats): boolean {
    if (entry.type === 'link') return there.isSymbolicLink() && linkTarget(target) === entry.content
    if (!there.isFile() || there.size !== entry.bytes) return false
    return (
      attempt(() => hashOfContent(target, meter) === (areSpare ? hashOfContent(file, meter) : entry.content)) ?? false
    )
  }

  /** A file gets its name only once its hash was right, and by a rename, which never writes through a link. */
  function write({ entry, file }: Copy, target: string, mayGoAhead: () => boolean): boolean {
    const temporary = `${parentOf(target)}/${unfinished}`
    let isMoved = false
    try {
      if (entry.type === 'link') restoreLink(temporary, entry)
      else if (areSpare && mayGoAhead() && succeeds(() => renameSync(native(file), native(target)))) isMoved = true
      else
        writeFile(temporary, (sink) => {
          const pass: Sink = (chunk) => {
            sink(chunk)
            meter.add(0, chunk.length)
          }
          if (areSpare) readFile(file, pass)
          else readCopy(file, entry, pass)
          return entry
        })
      if (isMoved) meter.add(0, entry.bytes)
      else if (mayGoAhead()) renameFile(temporary, target)
      else return (unlinkSync(native(temporary)), false)
    } catch (error) {
      attempt(() => unlinkSync(native(temporary)))
      if (error instanceof Unreadable) result.damaged.push(entry.content)
      throw error
    }
    result.files++
    result.bytes += entry.bytes
    result.remarks.push(...remarksOn(entry))
    return true
  }

  function keepBoth(copy: Copy, target: string): void {
    const { entry } = copy
    for (let number = 1; ; number++) {
      const other = besides(target, date, number)
      const there = existing(other)
      if (there && isIdentical(copy, other, there)) return void result.identical++
      if (there || !write(copy, other, () => !existing(other))) continue
      result.keptBoth++
      return void result.remarks.push({
        path: entry.path,
        reason: msg('was restored as "{name}"', { name: nameOf(other) }),
      })
    }
  }

  /** A large file takes long to write, so its place is looked at again just before it is taken. */
  function restore(copy: Copy): void {
    const { entry } = copy
    const { path } = entry
    const target = originOf(roots, storedPath(entry))
    const there = existing(target)
    const stamp = there && stampOf(there)
    const isAsSeen = (): boolean => {
      const now = existing(target)
      return (now && stampOf(now)) === stamp
    }
    if (there && isIdentical(copy, target, there)) result.identical++
    else if (!there || (!there.isDirectory() && (onConflict === 'replace' || agreed.get(path) === stamp))) {
      if (!write(copy, target, () => onConflict === 'replace' || isAsSeen())) restore(copy)
      return
    } else if (onConflict === 'keep-both') return keepBoth(copy, target)
    else if (there.isDirectory()) result.skipped.push({ path, reason: msg('has a folder in its place') })
    else {
      result.conflicts.push({ path, stamp: stamp! })
      const reason = agreed.has(path)
        ? msg('has changed again since it was listed')
        : msg('already exists, and differs')
      result.skipped.push({ path, reason })
    }
    meter.add(0, entry.bytes)
  }

  function restoreOrSkip(copy: Copy): void {
    try {
      restore(copy)
    } catch (error) {
      result.skipped.push({ path: copy.entry.path, reason: skipReason(error) })
    }
    meter.add(1, 0)
  }

  const copies = copiesIn(lines)
  const toRead = areSpare ? [] : copies.filter(({ entry }) => entry.type === 'file')
  inOpenFolders(() => {
    readAhead(toRead.map(({ file }) => file))
    for (const copy of copies) restoreOrSkip(copy)
  })
  return result
}
