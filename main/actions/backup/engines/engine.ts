// What every backup engine offers. Engines run in a helper process, so they may block, and they can be killed at any
// moment. Inputs and results are plain data. A method throws `InvalidInput` for a snapshot, folder or path that does not
// exist, and `Failure` or a system error for anything else. Methods that change snapshots or read their files hold the
// lock of lock.ts, and wait for it.
import type { Keep } from '../../../../shared/actions/backup'
import type * as backups from '../../../../shared/backups'
import type { Deletion } from '../../../../shared/backups/deleted'
import type { Removal, RoomQuestion } from '../../../../shared/backups/room'
import type { Text } from '../../../../shared/messages/text'
import type { DeletedQuery } from '../gone/deleted'
import type { Meter } from '../meter'
import type { Retained } from '../retention'
import type { WorkerPool } from '../worker-pool'

/** One job of one installation. Only its own snapshots are ever changed or removed. */
export interface Owner {
  installationId: string
  jobId: string
  jobName: string
  host: string
  /** This installation's other jobs. Without the list, none of its jobs is taken to have been deleted. */
  otherJobIds?: string[]
}

/** Where snapshots are kept. */
export interface Place {
  /** An absolute folder, or an address that the engine understands. */
  location: string
  /** The job's variables, with their secret values. */
  env?: Record<string, string>
  /** It is a server on which runs have made snapshots, so finding nothing there is a fault. */
  isKnown?: boolean
  /** A folder on this computer for what an engine has worked out, and could work out again. Only a bare list needs none. */
  cache?: string
  /** Bytes a second. */
  uploadLimit?: number
  /** Narrows the place to one job. Without it, the snapshots of every job there are meant. */
  owner?: Owner
}

export interface OwnPlace extends Place {
  owner: Owner
}

export interface SnapshotChoice {
  place: Place
  /** A snapshot's `name` or `path`. The newest by default. */
  snapshot?: string
}

/** What a full drive has given up, with the names of those snapshots, or what it would have to. */
export type RoomNews = { givenUp: Removal; names: string[] } | { question: RoomQuestion }

/** What a method works with. */
export interface Task {
  /**
   * Takes progress, and throws once the task is stopped. A task whose meter stands still for ten minutes is taken to
   * hang, and is killed.
   */
  meter: Meter
  /** Aborted on the same stop, for work that waits instead of counting. */
  signal: AbortSignal
  pool: WorkerPool
  log(line: Text): void
  /** Apart from the result, since the user must hear of these also when the task fails. */
  onRoom(news: RoomNews): void
}

/** How far the rereading of stored data has come. The caller keeps it from one run on a drive to the next. */
export interface Verification {
  checkedAt: number
  /** When a round through all the data last ended. */
  completedAt?: number
  /** Where the next run goes on, in the engine's own terms. */
  cursor: string
  /** Reading that is due and not done yet, in the engine's own unit. */
  owed: number
}

export interface BackupOrder {
  place: OwnPlace
  /** What the marker at the location must hold for as long as the run writes. */
  driveId?: string
  /** Absolute paths. */
  sources: string[]
  /** The user's patterns, with `~` expanded. */
  exclude: string[]
  excludeCaches?: boolean
  /** Absolute files and folders that no snapshot may hold, whatever path leads to them. */
  neverCopy: string[]
  keep: Keep
  /** What the clock said at the job's runs, for trusted-time.ts. */
  readings?: number[]
  /** The names of snapshots whose hold the user has answered. */
  released: string[]
  verification?: Verification
}

export interface BackupReport {
  /** The newest snapshot, and whether this run made it. */
  snapshot: { name: string; files: number; bytes: number; isNew: boolean }
  /** What had to be stored. A first backup that stored everything leaves this out. */
  copied?: { files: number; bytes: number }
  /** The first of what could not be read or kept changing, each with its absolute path as `origin`. */
  unread: (backups.FileProblem & { origin: string })[]
  unreadCount: number
  /** The exclusions that matched nothing. */
  unmatched: string[]
  /** Every hold that stands, new or old. */
  holds: backups.Hold[]
  /** `found` counts the files that this run found damaged or mended, and `left` those that are damaged now. */
  damage: { found: number; mended: number; left: number; examples: string[] }
  /** Upkeep that failed without harming the snapshot, as sentences. */
  troubles: Text[]
  /** What is worth knowing and needs nobody, as sentences. */
  remarks?: Text[]
  /** The names of the job's own snapshots that were there when the run began. */
  found: string[]
  /** The job's own snapshots that remain, newest first. */
  retained: Retained[]
  remnants: Retained[]
  predecessors: backups.Predecessor[]
  space?: backups.Space
  verification?: Verification
}

export interface RestoreOrder extends SnapshotChoice {
  /** An absolute folder, in which each source comes back under its name. Without it, the original places. */
  to?: string
  /** The job's sources on this machine, which are the original places for a snapshot from another one. */
  sources: string[]
  /** As the user typed them: as the snapshot has them, as they were on the machine, or from a source's top. */
  paths: string[]
  /** The paths are exactly as the snapshot has them. */
  areExact?: boolean
  /** What becomes of a file whose place a different one has taken. */
  onConflict: 'skip' | 'keep-both' | 'replace'
  /** These are replaced whatever `onConflict` says, if their stamps still match. */
  replace: backups.RestoreConflict[]
}

export interface RestoreResult extends backups.RestoreReport {
  /** The typed paths that the snapshot does not hold. If that is all of them, the restore throws. */
  unheld: string[]
  /** The chosen folders that hold nothing but folders and hidden files, as the snapshot has their paths. */
  hollow: string[]
}

export interface BackupEngine {
  /**
   * Makes a snapshot if anything changed, then prunes and rereads a share of the stored data.
   *
   * - What cannot be read now keeps its last good copy, in this snapshot or an earlier one, and is reported as `unread`.
   * - After a sudden loss (`detectLoss`), the snapshot before it is held until its name is among `released`.
   * - Pruning follows retention.ts, and a full drive follows pipeline/room.ts.
   * - It throws, and removes nothing, if a source is missing or has become empty, or if there is no file at all.
   * - A run that is cut off leaves every snapshot whole, and the next one keeps what it had copied.
   */
  backUp(order: BackupOrder, task: Task): Promise<BackupReport>

  /** Removes the snapshots that a full drive's question named. */
  giveUp(input: { place: OwnPlace; ids: string[] }, task: Task): Promise<void>

  /** Newest first: the owner's own, then its predecessors' and strangers', then any that cannot be read. None is no error. */
  snapshots(place: Place, task: Task): Promise<backups.Snapshot[]>

  /**
   * What is directly in `folder` (empty for the top), or with `search` whatever below it `nameMatcher`
   * accepts. Folders come first and then files, each sorted by name, and only then is `limit` applied.
   */
  browse(
    input: SnapshotChoice & { folder: string; search: string; limit: number },
    task: Task,
  ): Promise<backups.SnapshotEntry[]>

  /** As a search by `browse`, through every snapshot. Each path comes once, from the newest snapshot that has it. */
  search(
    input: { place: Place; folder: string; text: string; limit: number },
    task: Task,
  ): Promise<backups.FoundEntry[]>

  /** One for each content that the file has had, newest first. `path` is read as a restore reads its paths. */
  versions(input: { place: Place; path: string }, task: Task): Promise<backups.FileVersion[]>

  /** What went from the sources and can still be restored, the latest first. */
  deleted(input: DeletedQuery & { place: Place }, task: Task): Promise<Deletion[]>

  /** Compares the snapshot with the one before it that is still kept. It counts all files, and lists `limit` of them. */
  changes(input: SnapshotChoice & { limit: number }, task: Task): Promise<backups.SnapshotChanges>

  /** Data that snapshots share is counted once, for the oldest of them. */
  usage(place: Place, task: Task): Promise<backups.Usage>

  /** Rereads all of one snapshot. Damage is reported and not thrown, and is labelled in each snapshot that shares it. */
  verify(choice: SnapshotChoice, task: Task): Promise<backups.VerifyReport>

  /**
   * Writes nothing outside the target and nothing through a link. A file gets its name only once its content has
   * proved right. One file's failure is reported as `skipped`, and does not end the restore.
   */
  restore(order: RestoreOrder, task: Task): Promise<RestoreResult>

  /** The series that `kinshipOf` takes for the owner's predecessors, the most recent first. */
  predecessors(place: OwnPlace, task: Task): Promise<backups.Predecessor[]>

  /** Makes the snapshots of that predecessor or stranger the owner's, older than any that it has. No data is copied. */
  continueFrom(input: { place: OwnPlace; id: string }, task: Task): Promise<void>
}
