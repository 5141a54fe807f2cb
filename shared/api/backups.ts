import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import { backupSchema, keepSchema } from '../actions/backup'
import type * as backups from '../backups'
import type { Deletion } from '../backups/deleted'
import type { Measurement } from '../backups/verdict'
import { HOUR_MS } from '../duration'
import * as field from '../fields'
import type { JobInput } from '../job'
import { LIMITS } from '../limits'
import type { Text } from '../messages/text'
import type { Change } from '../views'
import { call, job } from './call'

const target = {
  /** A job's name or id, a destination folder, or the address of a restic repository. */
  target: field.path,
  /** With no job: the password and any other variables for restic. A repository without them is refused, on this field. */
  env: optional(v.record(field.name, field.text(LIMITS.commandLength))),
}
/** A snapshot's name or path. The newest by default. */
const snapshot = optional(field.path)
const limit = optional(field.wholeNumber(1, LIMITS.previewCount))
/** The caller's own: `progress` events carry it, and `backups.cancel` takes it. */
const taskId = optional(field.id)

export const BACKUP_CALLS = {
  /**
   * Accepts the drives that are now at the job's folders, in place of the ones it knew. With `also`, the drive at the
   * destination, or at `folder`, takes turns with those that the job has. With `forget`, the drive of that label no longer does.
   */
  'jobs.adoptDrives': call(
    'edit',
    object({ job, also: optional(v.boolean()), folder: optional(field.path), forget: optional(field.path) }),
  )<Change>(),

  /** Newest first. A job's own, on all its connected drives, come before any others that are there. */
  'backups.snapshots': call('read', object({ ...target }))<backups.Snapshot[]>(),
  /** One folder of one snapshot. With `search`, whatever has that in its name, at any depth below the folder. */
  'backups.browse': call(
    'read',
    object({
      ...target,
      snapshot,
      folder: optional(field.text(LIMITS.pathLength)),
      search: optional(field.text(LIMITS.nameLength)),
      limit,
    }),
  )<backups.SnapshotEntry[]>(),
  /** Whatever has the text in its name, in any snapshot. It may be a pattern, `*.pdf`, or begin with folders, `Taxes/return`. */
  'backups.search': call(
    'read',
    object({ ...target, text: field.text(LIMITS.nameLength), folder: optional(field.text(LIMITS.pathLength)), limit }),
  )<backups.FoundEntry[]>(),
  'backups.versions': call('read', object({ ...target, path: field.path }))<backups.FileVersion[]>(),
  /** The latest first. `limit` counts files, and every deletion is listed whatever it is. */
  'backups.deleted': call('read', object({ ...target, limit }))<Deletion[]>(),
  'backups.changes': call('read', object({ ...target, snapshot, limit }))<backups.SnapshotChanges>(),
  'backups.usage': call('read', object({ ...target }))<backups.Usage>(),
  'backups.verify': call('read', object({ ...target, snapshot, taskId }))<backups.VerifyReport>(),
  /**
   * With no `to`, files go back to their original places. A different file that is in the way is left alone. The
   * restored one is then skipped, or with `keepBoth` (the default for original places) put beside it. `overwrite`
   * replaces every such file, and `replace` only those that an earlier report listed, if they have not changed since.
   *
   * With no `snapshot`, each path comes from the last one that has it. `deleted` restores only the files within the
   * paths that were deleted recently, or with `snapshot` those that went after that one, and `inFolder` narrows these
   * to one deletion's.
   */
  'backups.restore': call(
    'read',
    object({
      ...target,
      snapshot,
      taskId,
      to: optional(field.path),
      paths: optional(field.list(field.path)),
      deleted: optional(v.boolean()),
      inFolder: optional(field.text(LIMITS.pathLength)),
      keepBoth: optional(v.boolean()),
      overwrite: optional(v.boolean()),
      replace: optional(field.list(object({ path: v.string(), stamp: v.string() }))),
    }),
  )<backups.RestoreReport>(),
  'backups.cancel': call('read', object({ taskId: field.id }))<null>(),

  /** A job, not yet saved, that goes on with the backup that this snapshot belongs to. `series` is for `backups.continue`. */
  'backups.draft': call('read', object({ ...target, snapshot }))<{ job: JobInput; series?: string; notes: Text[] }>(),

  /** With no `job`, for every backup job. */
  'backups.status': call('read', object({ job: optional(job) }))<backups.BackupStatus[]>(),
  /**
   * Tries a repository before the backup is saved, and refuses a wrong password or key. `trouble` says why it could not be
   * reached, and `change` what becomes of the snapshots of the `job` that is being edited. Secret values that are left
   * out are those of `copyOf`, or of that job.
   */
  'backups.try': call('read', object({ action: backupSchema, job: optional(job), copyOf: optional(job) }))<{
    trouble?: Text
    change?: Text
  }>(),
  /** What the job's first backup would copy. It fails if counting takes longer than `withinMs`. */
  'backups.measure': call('read', object({ job, withinMs: optional(field.wholeNumber(1, HOUR_MS)) }))<Measurement>(),
  /** How many of the job's snapshots its next run would remove under this retention. The drive need not be there. */
  'backups.wouldRemove': call('read', object({ job, keep: optional(keepSchema) }))<{
    count: number
    total: number
    /** How many deleted files would lose their last copies. */
    deletedFiles: number
    oldestKeptAt?: number
  }>(),
  /**
   * Answers that a loss was meant: the held `snapshot` may expire like any other, or the user knows of the snapshots that
   * have vanished from the `drive` with this id. With neither, it answers every such question of the job's.
   */
  'backups.release': call(
    'edit',
    object({ job, snapshot: optional(field.name), drive: optional(field.path) }),
  )<Change>(),
  /** Answers a full drive: removes the snapshots that its last run asked about, and no others. `drive` is its id. */
  'backups.makeRoom': call('edit', object({ job, drive: optional(field.path) }))<Change>(),
  /** Answers an incomplete backup by excluding these paths, or else all that the last run could not read. */
  'backups.leaveOut': call('edit', object({ job, paths: optional(field.list(field.path)) }))<Change>(),
  'backups.predecessors': call('read', object({ job }))<backups.Predecessor[]>(),
  /**
   * Makes a predecessor's snapshots the job's own, to build on and to prune. `from` may name any series there. Where the
   * job would keep less of them than their own job did, this is a conflict until the user has `agreed`.
   */
  'backups.continue': call(
    'edit',
    object({ job, from: optional(field.path), agreed: optional(v.boolean()) }),
  )<Change>(),
}
