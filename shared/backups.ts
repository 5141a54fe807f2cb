import * as v from 'valibot'
import * as field from './fields'

/** A job's name or id, or a destination folder. */
const target = field.path

export const snapshotsSchema = v.strictObject({ target })

export const browseSchema = v.strictObject({ target, snapshot: field.path, folder: v.optional(field.text(4096)) })

/** `taskId` is the caller's own: `progress` events carry it, and `backups.cancel` takes it. */
export const verifySchema = v.strictObject({ target, snapshot: v.optional(field.path), taskId: v.optional(field.id) })

export const restoreSchema = v.strictObject({
  ...verifySchema.entries,
  to: field.path,
  paths: v.optional(field.list(field.path)),
  overwrite: v.optional(v.boolean()),
})

/** A drive or folder that a job was approved for. */
export interface DriveMark {
  id: string
  /** For people: "Backup". */
  label: string
}

export interface Snapshot {
  name: string
  path: string
  jobName: string
  createdAt: number
  form: 'folder' | 'archive'
  files: number
  bytes: number
}

export interface SnapshotEntry {
  name: string
  path: string
  type: 'file' | 'folder' | 'link'
  bytes: number
  modifiedAt: number
}

export interface VerifyReport {
  snapshot: string
  files: number
  damaged: { path: string; reason: string }[]
}

export interface RestoreReport {
  snapshot: string
  files: number
  bytes: number
  /** Left alone because something was already there, or not restored for the reason given. */
  skipped: { path: string; reason: string }[]
}
