// What the backup engines answer with. The window and the command line show these for every engine alike.
import * as v from 'valibot'
import type { Settings } from './actions/backup'
import type { RoomQuestion } from './backups/room'
import type { Text } from './messages/text'

export { driveMarkSchema, type DriveMark } from './backups/drive-mark'

/** A report names this many files at most, and counts them all. */
export const LISTED_PROBLEMS = 1000

export interface Snapshot {
  name: string
  /** Tells it from every other snapshot, also from those of other jobs. It is the dated folder, or in a repository an id. */
  path: string
  jobName: string
  /** The computer that made it. */
  host: string
  createdAt: number
  /** A `folder` holds every file. Where the drive has no hard links, older snapshots hold only their `changes`. */
  form: 'folder' | 'changes' | 'archive' | 'repository'
  files: number
  bytes: number
  /** How many files and folders could not be read, or kept changing. With none, the snapshot is complete. */
  warnings: number
  /** Some of its copies are damaged, or its record cannot be read. */
  damaged: boolean
  /** Many files were lost after it, and it is kept until the user answers. */
  held: boolean
  /** Another job, another installation or restic itself made it, so this job never removes it. */
  foreign: boolean
  /** restic itself made it, and no job can take it over. */
  isHandMade?: boolean
  /** The same for all snapshots that follow on from each other. It names them to `backups.continue`. */
  series: string
  /** The folders that it is a backup of, as the computer that made it had them. */
  sources: string[]
  /** Those of the job's last run, given with the newest snapshot of a series. Formats 1 and 2 have none. */
  settings?: Settings
  /** The label of its drive, where a job has several. */
  drive?: string
}

export interface SnapshotEntry {
  name: string
  /** From the snapshot's top, with forward slashes. The first part is the source's name. */
  path: string
  type: 'file' | 'folder' | 'link'
  /** For a folder, of all that it holds. */
  bytes: number
  modifiedAt: number
  /** It could not be read for this snapshot, which has the copy of this date. */
  copiedAt?: number
  /** It never held still, so its copy may mix older and newer parts. */
  torn?: boolean
  damaged?: boolean
}

/** A path as the newest snapshot that has it holds it. */
export interface FoundEntry extends SnapshotEntry {
  /** That snapshot's name and path. */
  snapshot: string
  snapshotPath: string
  /** When that snapshot was made, and the label of its drive where a job has several. */
  takenAt: number
  drive?: string
  /** Where it was on the computer that made that snapshot, with forward slashes. */
  origin: string
  /** It has gone from the sources since. */
  deleted: boolean
  /** Why the newest snapshot lacks it, where it was not deleted. */
  absence?: 'moved' | 'left-out'
}

/** One content that a file has had, in the newest snapshot that holds it. */
export interface FileVersion extends Pick<
  FoundEntry,
  'path' | 'bytes' | 'torn' | 'damaged' | 'snapshot' | 'snapshotPath' | 'takenAt' | 'drive'
> {
  /** The file's modification time. */
  modified: number
}

/** `changed` is new content. `touched` is only a new time, mode or extended attribute. */
export type ChangeKind = 'added' | 'changed' | 'removed' | 'moved' | 'touched'

export interface SnapshotChanges {
  snapshot: string
  /** The snapshot before it. The oldest has none, and added all that it holds. */
  since?: string
  /** Files and links, and no folders. */
  counts: Record<ChangeKind, number>
  /** The first ones, in the order of their paths. `from` is where a moved file was. */
  files: { change: ChangeKind; path: string; bytes: number; from?: string }[]
}

export interface Space {
  freeBytes: number
  totalBytes: number
}

export interface Usage {
  /** What all these snapshots take on the drive. */
  usedBytes: number
  /** Newest first. `addedBytes` is what it takes beyond the older ones, so the sum is `usedBytes`. */
  snapshots: { name: string; path: string; addedBytes: number }[]
  space?: Space
}

export interface FileProblem {
  path: string
  /** A clause that follows the path: "could not be read (permission denied)". */
  reason: Text
}

export interface VerifyReport {
  snapshot: string
  files: number
  bytes: number
  damaged: FileProblem[]
  damagedCount: number
  /** How many of those the next backup can mend, because the source or another copy seems to have the content still. */
  mendable: number
  /** The drive could not be written to, so the next backup does not know of the damage. */
  unrecorded: boolean
}

/** A file that is in a restore's way. The stamp changes whenever the file does. */
export interface RestoreConflict {
  path: string
  stamp: string
}

export interface RestoreReport {
  /** Its name. Files that came from several are reported under the first one's. */
  snapshot: string
  /** The chosen folder, as an absolute path. There is none where files went back to their original places. */
  to?: string
  files: number
  bytes: number
  /** Files that were already there, with the same content. */
  identical: number
  /** How many of the restored files got another name, because a different file has theirs. */
  keptBoth: number
  /** Left alone because something else was already there, or not restored for the reason given. */
  skipped: FileProblem[]
  skippedCount: number
  /** How many of the skipped files `overwrite` would replace. */
  conflicts: number
  /** The first of those. Pass them back as `replace` to replace these and no others. */
  replaceable: RestoreConflict[]
  /** Restored, but possibly torn, older than the snapshot, or under another name. */
  remarks: FileProblem[]
  remarkCount: number
  /** How many of the skipped files have a damaged copy. */
  damagedCount: number
}

/** Many files went, or were rewritten, at once. */
export const lossSchema = v.object({
  /** Those that were deleted or emptied. */
  files: v.number(),
  bytes: v.number(),
  /** The folders that were hit hardest. */
  folders: v.array(v.string()),
  /** Set where that is what happened to most files. */
  rewritten: v.optional(v.number()),
})
export type Loss = v.InferOutput<typeof lossSchema>

export interface Hold {
  /** The label of its drive, where a job has several. */
  drive?: string
  /** The name of the last snapshot that has the lost files. */
  snapshot: string
  loss: Loss
}

/** Snapshots of what seems to be the same job, made by another installation. */
export interface Predecessor {
  /** Names it to `backups.continue`. */
  id: string
  host: string
  jobName: string
  snapshots: number
  newestAt: number
  settings?: Settings
}

/** Snapshots that a run left on a drive, and that something other than the job has removed since. */
export interface Vanished {
  count: number
  oldestAt: number
  newestAt: number
}

export interface DriveStatus {
  id: string
  label: string
  path: string
  connected: boolean
  /** These are as the last run on the drive left them. */
  lastRunAt?: number
  lastCompleteAt?: number
  /** When all of its data had last been reread. */
  verifiedAt?: number
  space?: Space
  snapshots: number
  damagedFiles: number
  vanished?: Vanished
  /** It was too full for the last run, and this would make room. */
  roomQuestion?: RoomQuestion
  /** Why the last run could not use it. */
  failure?: Text
  /** The job's sources that no snapshot on it has yet. */
  lacks: string[]
  /** The sources that are on the very same disk. */
  sharesDiskWith: string[]
  /** The folder in which the job's snapshots from before it was encrypted can still be read by anybody. */
  unencryptedIn?: string
  /** Only where drives take turns: it has been away for too long. */
  overdue: boolean
}

/** Answers "am I safe?" for one job, also while its drives are unplugged. */
export interface BackupStatus {
  jobId: string
  jobName: string
  lastCompleteAt?: number
  /** By the job's own limit, whether or not an engine has run to raise the alert. */
  isOverdue: boolean
  verifiedAt?: number
  /** What the last run could not read. */
  unread: FileProblem[]
  unreadCount: number
  /** The job now takes in files that its last run left out. */
  hasGrown: boolean
  holds: Hold[]
  drives: DriveStatus[]
}
