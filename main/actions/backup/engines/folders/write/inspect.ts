// Decides, for each file, whether the previous snapshot's copy at that path still stands for it.
import { lstatSync } from 'node:fs'
import type { FileProblem } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import type { FileStats } from '../../../../../system/operating-system'
import { isGone } from '../../../errors'
import { hashOfContent, Unreadable } from '../../../files/content'
import { linkTarget, native } from '../../../files/names'
import { existing, inOpenFolders } from '../../../files/open-folders'
import { FILE_WORK, type Meter } from '../../../meter'
import { originOf, type Roots } from '../../../sources'
import { isUntouched } from '../store/copies'
import {
  entryFromStats,
  entryOf,
  haveSameAttributes,
  isUnedited,
  lineOf,
  sharingCopy,
  type Entry,
} from '../store/manifest'
import { count, emptyTally, filesOf, PENDING, type Base, type Plan, type Tally } from './plan'
import {
  carried,
  changedJustNow,
  checkReadable,
  isOwnAndReadable,
  notRead,
  refuseOnlineOnly,
  withAttributes,
} from './source-file'

/** Comes before a line that goes into the plan as it is. */
export const DECIDED = '='
/** Comes before the line of a file whose copy may have been deleted from the drive. */
export const DOUBTED = '?'

export interface InspectInput {
  /** For each path, its line in the previous manifest; or, for a new one, the path as a JSON string. */
  lines: string
  roots: Roots
  base: Base | undefined
}

export interface Inspected extends Pick<Plan, 'pending' | 'isChanged' | 'rereadWork'> {
  lines: string
  tally: Tally
  departed: string[]
  suspects: string[]
  unread: FileProblem[]
  /** Sockets, pipes and devices. */
  skipped: string[]
}

export function inspectBatch({ lines, roots, base }: InspectInput, meter: Meter): Inspected {
  const result: Inspected = {
    lines: '',
    tally: emptyTally(),
    pending: { files: 0, bytes: 0, holes: 0 },
    isChanged: false,
    rereadWork: 0,
    departed: [],
    suspects: [],
    unread: [],
    skipped: [],
  }

  function hasCopy(before: Entry, isDoubted: boolean): boolean {
    if (!base || base.isArchive) return false
    if (!isDoubted || isUntouched(base, before)) return true
    if (before.type === 'file') result.suspects.push(before.content)
    return false
  }

  /** The line for a file whose content is as before. */
  function unchanged(origin: string, now: Entry, before: Entry, line: string): string {
    const wasPlain = before.extra.copiedAt === undefined && !before.extra.torn
    const isSame = wasPlain && now.mode === before.mode && now.modifiedUs === before.modifiedUs
    if (isSame && base?.hasAttributes && isUnedited(now, before)) return line
    const entry = now.type === 'file' ? withAttributes(sharingCopy(now, before), origin) : sharingCopy(now, before)
    result.isChanged ||= !isSame || !haveSameAttributes(entry, before)
    return lineOf(entry)
  }

  function planFor(origin: string, stats: FileStats, now: Entry, before: Entry | undefined, text: string): string {
    const line = text[0] === DOUBTED ? text.slice(1) : text
    if (now.type === 'link') now.content = linkTarget(origin)
    else if (before?.type === 'file' && isUnedited(now, before)) now.content = before.content
    else {
      refuseOnlineOnly(origin, stats)
      // Something was done to it that may or may not have been an edit.
      if (before?.type === 'file' && before.bytes === now.bytes) {
        now.content = hashOfContent(origin, meter)
        result.rereadWork += now.bytes + FILE_WORK
      }
      // A new file that stays unreadable would otherwise count as a change at every run.
      else if (base && !(result.isChanged && isOwnAndReadable(stats))) checkReadable(origin)
    }
    const isSameContent = before?.type === now.type && before.content === now.content
    if (isSameContent && hasCopy(before, line !== text)) return unchanged(origin, now, before, line)

    result.isChanged = true
    if (before && !isSameContent) result.departed.push(line)
    if (now.type === 'link') return lineOf(now)
    result.pending.files++
    result.pending.bytes += now.bytes
    result.pending.holes += Math.max(now.bytes - stats.blocks * 512, 0)
    return PENDING + lineOf(now)
  }

  function inspect(text: string): string | undefined {
    const line = text[0] === DOUBTED ? text.slice(1) : text
    if (line[0] === DECIDED) {
      count(result.tally, entryOf(line.slice(1)))
      return line.slice(1)
    }
    const before = line[0] === '[' ? entryOf(line) : undefined
    const path = before?.path ?? (JSON.parse(line) as string)
    const origin = originOf(roots, path)
    try {
      // A file that has gone is asked for again by its whole path, since its folder may have been replaced.
      const stats = existing(origin) ?? lstatSync(native(origin))
      const isFile = stats.isFile()
      if (isFile || stats.isSymbolicLink()) {
        const now = entryFromStats(path, isFile ? 'file' : 'link', stats)
        if (changedJustNow(stats)) now.changedUs = 0
        const planned = planFor(origin, stats, now, before, text)
        count(result.tally, now)
        return planned
      }
      if (stats.isDirectory()) throw new Unreadable(msg('it became a folder during the backup'))
      result.skipped.push(path)
    } catch (error) {
      meter.pulse()
      if (!isGone(error)) {
        result.unread.push(notRead(path, error))
        if (!before || !base) return undefined
        result.isChanged ||= before.extra.copiedAt === undefined
        count(result.tally, before)
        return carried(before, base.createdAt)
      }
    }
    if (before) result.departed.push(line)
    return undefined
  }

  const planned = inOpenFolders(() => lines.split('\n').map(inspect))
  result.lines = planned.filter((line) => line !== undefined).join('\n')
  result.isChanged ||= result.departed.length > 0
  meter.add(filesOf(result.tally), result.tally.bytes)
  return result
}
