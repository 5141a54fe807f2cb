// The answer to "am I safe?", for the window and the command line alike.
import type { BackupStatus, DriveStatus } from '../backups'
import { DAY_MS } from '../duration'
import { list, msg, sentences, size, type Text } from '../messages/text'
import type { JobView } from '../views'
import { printable } from './reports'

/** Beyond this, even a monthly backup has missed its turn. */
const OLD_MS = 35 * DAY_MS

export interface Verdict {
  level: 'safe' | 'attention' | 'at-risk'
  text: Text
  /** Nothing needs the user, but one failing disk would take the files and their only backup. */
  isOnSameDisk?: boolean
}

const folderNames = (paths: string[]): Text => list(paths.map((path) => printable(path.replace(/^.*[\\/](?=.)/s, ''))))

/** The gravest thing that is wrong with a backup, for the job as it is now and its drives as they were last seen. */
export function verdictOf(status: BackupStatus, { state, enabled, overdueAfter }: JobView, nowMs: number): Verdict {
  const { holds, drives, lastCompleteAt, unreadCount, hasGrown } = status
  const isOld = overdueAfter !== false && nowMs - (lastCompleteAt ?? nowMs) > OLD_MS
  const onEveryDrive = (pathsOf: (drive: DriveStatus) => string[]): string[] =>
    drives
      .slice(0, 1)
      .flatMap(pathsOf)
      .filter((path) => drives.every((drive) => pathsOf(drive).includes(path)))
  const labelsOf = (applies: (drive: DriveStatus) => unknown): string[] =>
    drives.filter(applies).map(({ label }) => label)
  const nowhere = onEveryDrive(({ lacks }) => lacks)
  const failed = labelsOf(({ failure }) => failure)
  const away = labelsOf(({ overdue }) => overdue)
  const behind = labelsOf(({ lacks }) => lacks.length > 0)

  const findings: [boolean, Verdict['level'], Text][] = [
    [state.status === 'elsewhere', 'attention', msg('On another computer')],
    [holds.some(({ loss }) => loss.rewritten), 'at-risk', msg('Many files were rewritten')],
    [holds.length > 0, 'at-risk', msg('Many files were deleted')],
    [drives.some(({ vanished }) => vanished), 'at-risk', msg('Earlier backups are gone')],
    [drives.some(({ damagedFiles }) => damagedFiles > 0), 'at-risk', msg('Stored files are damaged')],
    [state.failing, 'at-risk', msg('The last run failed')],
    [unreadCount > 0, 'attention', msg('Incomplete')],
    [state.overdue || status.isOverdue || isOld, 'at-risk', msg('Overdue')],
    [!enabled, 'attention', msg('Disabled')],
    [lastCompleteAt === undefined, 'attention', msg('Not backed up yet')],
    [nowhere.length > 0, 'attention', msg('Not backed up yet: {folders}', { folders: folderNames(nowhere) })],
    [hasGrown, 'attention', msg('Changed since the last backup')],
    [state.status === 'paused', 'attention', msg('Paused')],
    [state.status === 'finished', 'attention', msg('No further run is scheduled')],
    [failed.length > 0, 'attention', msg('{drives} cannot be used', { drives: list(failed) })],
    [away.length > 0, 'attention', msg('Overdue on {drives}', { drives: list(away) })],
    [behind.length > 0, 'attention', msg('Not all on {drives} yet', { drives: list(behind) })],
  ]
  const [, level, text] = findings.find(([applies]) => applies) ?? []
  if (level && text) return { level, text }
  if (onEveryDrive(({ sharesDiskWith }) => sharesDiskWith).length === 0)
    return { level: 'safe', text: msg('Backed up') }
  return { level: 'safe', text: msg('Only on the same disk'), isOnSameDisk: true }
}

/** What a first backup would copy, and the room that its drive has. */
export interface Measurement {
  files: number
  bytes: number
  freeBytes?: number
}

export function firstBackupText(measured: Measurement | undefined): Text {
  if (!measured) return msg('Nothing is backed up yet.')
  const { files, bytes, freeBytes = Infinity } = measured
  return sentences(
    msg('Nothing is backed up yet. There {files, plural, one {is # file} other {are # files}} to copy ({bytes}).', {
      files,
      bytes: size(bytes),
    }),
    bytes > freeBytes && msg('The drive has only {free} free.', { free: size(freeBytes) }),
  )
}

/** What is to be said of a drive that has no answer to give in the app, the gravest first. */
export function driveNotices(drive: DriveStatus): { isGrave: boolean; text: Text }[] {
  const { label, damagedFiles, failure, sharesDiskWith, unencryptedIn } = drive
  const damaged = msg(
    '{damagedFiles, plural, one {# stored file on {label} is} other {# stored files on {label} are}} damaged. The snapshots that are affected are marked.',
    { damagedFiles, label },
  )
  const sameDisk = msg(
    '{label} is on the same disk as {folders}. That helps after a mistake, but not if the disk fails or is lost.',
    { label, folders: folderNames(sharesDiskWith) },
  )
  const unencrypted = msg(
    'The snapshots from before encryption was turned on can still be read by anybody. Delete {folder} once you no longer need them.',
    { folder: unencryptedIn },
  )
  return [
    damagedFiles > 0 && { isGrave: true, text: damaged },
    failure !== undefined && { isGrave: true, text: failure },
    sharesDiskWith.length > 0 && { isGrave: false, text: sameDisk },
    unencryptedIn !== undefined && { isGrave: false, text: unencrypted },
  ].filter((notice) => notice !== false)
}
