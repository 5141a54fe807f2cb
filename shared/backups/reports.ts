// What the window and the command line say about backups, in the same words.
import type { ChangeKind, DriveStatus, FileProblem, FoundEntry, Hold, Predecessor, RestoreReport } from '../backups'
import type { SnapshotChanges, Space, Usage, Vanished, VerifyReport } from '../backups'
import { schemeOf } from '../actions/backup'
import { LISTED_PROBLEMS } from '../backups'
import { list, msg, sentences, size, type Text } from '../messages/text'
import { shortened } from '../words'
import { localDates } from './local-date'

/** A path for one line of a log or a terminal, with control characters and stray bytes written as `\xNN`. */
export function printable(path: string): string {
  const hex = (character: string): string => (character.charCodeAt(0) & 0xff).toString(16).padStart(2, '0')
  return path.replace(/[\p{Cc}\udc80-\udcff]/gu, (character) => `\\x${hex(character)}`)
}

export function problemText({ path, reason }: FileProblem, pathLength: number = Infinity): Text {
  return msg('{path} {reason}', { path: shortened(printable(path), pathLength), reason })
}

export function verifyText({ snapshot, files, bytes, damagedCount, mendable, unrecorded }: VerifyReport): Text {
  // Older versions of restic do not record what a snapshot holds.
  if (damagedCount === 0 && files === 0) return msg('Snapshot {snapshot} is whole.', { snapshot })
  if (damagedCount === 0)
    return msg('Snapshot {snapshot} is whole: {files, plural, one {# file} other {# files}}, {bytes}.', {
      snapshot,
      files,
      bytes: size(bytes),
    })
  const beyondRepair = damagedCount - mendable
  return sentences(
    msg('Snapshot {snapshot} has {count, plural, one {# damaged item} other {# damaged items}}.', {
      snapshot,
      count: damagedCount,
    }),
    unrecorded && msg('That could not be recorded on the drive: verify again when it can be written to.'),
    !unrecorded && mendable > 0 && msg('The next backup mends {mendable, number} of them.', { mendable }),
    beyondRepair > 0 &&
      msg('{count, plural, one {# has} other {# have}} no good copy left, and cannot be mended.', {
        count: beyondRepair,
      }),
  )
}

function writtenText({ snapshot, to, files, bytes }: RestoreReport): Text {
  if (files === 0) return to ? msg('No file was written to {to}.', { to }) : msg('No file was written.')
  const what = msg('{files, plural, one {# file} other {# files}} ({bytes})', { files, bytes: size(bytes) })
  return to
    ? msg('Restored {what} from {snapshot} to {to}.', { what, snapshot, to })
    : msg('Restored {what} from {snapshot} to the original place.', { what, snapshot })
}

/** One report for restores from several snapshots. */
export function joinedReport(first: RestoreReport, second: RestoreReport): RestoreReport {
  const joined = { ...first }
  const counts = ['files', 'bytes', 'identical', 'keptBoth', 'conflicts'] as const
  for (const key of [...counts, 'skippedCount', 'remarkCount', 'damagedCount'] as const) joined[key] += second[key]
  const listed = <Item>(...lists: Item[][]): Item[] => lists.flat().slice(0, LISTED_PROBLEMS)
  return {
    ...joined,
    snapshot: first.files > 0 ? first.snapshot : second.snapshot,
    skipped: listed(first.skipped, second.skipped),
    remarks: listed(first.remarks, second.remarks),
    replaceable: listed(first.replaceable, second.replaceable),
  }
}

export function restoreText(report: RestoreReport): Text {
  const { identical, keptBoth, skippedCount } = report
  return sentences(
    writtenText(report),
    keptBoth > 0 &&
      msg('{keptBoth, plural, one {# file is} other {# files are}} beside a different one, under another name.', {
        keptBoth,
      }),
    identical > 0 &&
      msg('{identical, plural, one {# identical file was} other {# identical files were}} there.', { identical }),
    skippedCount > 0 && msg('{skippedCount, plural, one {# item was} other {# items were}} skipped.', { skippedCount }),
  )
}

export function holdText({ snapshot, loss, drive }: Hold): Text {
  const folders = list(loss.folders.map(printable))
  const holder = drive === undefined ? snapshot : msg('{snapshot} on {drive}', { snapshot, drive })
  if (loss.rewritten)
    return msg(
      '{files, plural, one {# file was} other {# files were}} rewritten at once in {folders}. Snapshot {snapshot} has them as they were, and is kept until you answer.',
      { files: loss.rewritten, folders, snapshot: holder },
    )
  return msg(
    '{files, plural, one {# file} other {# files}} ({bytes}) were deleted from {folders}. Snapshot {snapshot} still has them, and is kept until you answer.',
    { files: loss.files, bytes: size(loss.bytes), folders, snapshot: holder },
  )
}

export function vanishedText({ count, oldestAt, newestAt }: Vanished, drive: string): Text {
  return msg(
    '{count, plural, one {# snapshot ({when}) is} other {# snapshots ({when}) are}} no longer on {drive}. This backup did not remove them. If you did not either, check the drive.',
    { count, drive, when: localDates(oldestAt, newestAt) },
  )
}

export function predecessorText({ jobName, host, snapshots }: Predecessor): Text {
  return msg(
    'The drive has {snapshots, plural, one {# snapshot} other {# snapshots}} of {jobName} from an earlier backup on {host}. If this one replaces it, it can continue them: only changes are then copied, and they expire by its rules.',
    { snapshots, jobName, host },
  )
}

/** A drive that can be read without calling a server. */
export function isAtHand({ connected, path }: DriveStatus): boolean {
  return connected && !schemeOf(path)
}

export const ABSENCE_LABELS: Record<NonNullable<FoundEntry['absence']>, Text> = {
  moved: msg('Moved'),
  'left-out': msg('Not in the last backup'),
}

export const CHANGE_LABELS: Record<ChangeKind, Text> = {
  added: msg('Added'),
  changed: msg('Changed'),
  removed: msg('Removed'),
  moved: msg('Moved'),
  touched: msg('Touched'),
}

/** "2 added, 1 removed". */
export function changesText({ counts: { added, changed, removed, moved, touched } }: SnapshotChanges): Text {
  const parts = [
    added > 0 && msg('{added, number} added', { added }),
    changed > 0 && msg('{changed, number} changed', { changed }),
    removed > 0 && msg('{removed, number} removed', { removed }),
    moved > 0 && msg('{moved, number} moved', { moved }),
    touched > 0 && msg('{touched, number} with only a new time or mode', { touched }),
  ].filter((part) => part !== false)
  return parts.length > 0 ? list(parts, 'commas') : msg('No file changed')
}

export function spaceText({ freeBytes, totalBytes }: Space): Text {
  return msg('{free} free of {total}', { free: size(freeBytes), total: size(totalBytes) })
}

export function usageText({ usedBytes, snapshots, space }: Usage): Text {
  const used = msg('{count, plural, one {# snapshot takes} other {# snapshots take}} {used}', {
    count: snapshots.length,
    used: size(usedBytes),
  })
  return space ? msg('{used}; {space}', { used, space: spaceText(space) }) : used
}
