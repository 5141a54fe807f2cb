// What is known of one snapshot in a repository.
import * as v from 'valibot'
import { settingsSchema } from '../../../../../shared/actions/backup'
import { lossSchema } from '../../../../../shared/backups'

const [number, string] = [v.number(), v.string()]
const identity = { installationId: string, jobId: string }

/** `counts` has the files of each source. */
const totals = v.object({ counts: v.array(number), bytes: number, addedBytes: number, warnings: number })

export const factsSchema = v.object({
  made: v.object({ ...identity, jobName: string, name: string, number }),
  sources: v.array(v.object({ name: string, path: string, realPath: string })),
  /** The job's, at the last run of which this was the newest snapshot. */
  settings: v.fallback(v.optional(settingsSchema), undefined),
  /** Folders in the sources on which a drive or share belongs. */
  mounts: v.optional(v.array(string)),
  /** Those of them on which none was. */
  unmounted: v.optional(v.array(string)),
  /** What the walk found before restic began. */
  expected: v.optional(totals),
  /** What it proved to hold. It has a tag only where that differs from what was expected. */
  done: v.optional(totals),
  /** What its record summed up when the snapshots between it and `next` were removed. */
  gone: v.optional(v.object({ next: string, at: number, files: number, lost: number })),
  /** It has the last copy of something that newer ones could not read, or had `until` that could be read again. */
  standsIn: v.optional(v.object({ until: v.optional(number) })),
  /** The first of the files that kept changing while they were read. */
  torn: v.optional(v.array(string)),
  /** The loss that followed it. */
  held: v.optional(lossSchema),
  /** The damaged pack files that it uses. None, where the damage is to the repository's own records. */
  damaged: v.optional(v.array(string)),
  /** Who has taken it over from its maker. */
  heir: v.optional(v.object(identity)),
})
export type Facts = v.InferOutput<typeof factsSchema>

/** As `restic snapshots` lists it. */
export interface Listed {
  id: string
  /** Its first id. Each change of tags gives it a new one. */
  original?: string
  time: string
  hostname: string
  tags?: string[]
  paths?: string[]
  /** Since restic 0.17. */
  summary?: { total_files_processed: number; total_bytes_processed: number }
}

export interface Stored extends Facts {
  id: string
  /** Stays the same when its tags change. */
  key: string
  /** Earlier forms of it, which a change of tags failed to remove. */
  leftovers: string[]
  /** As the repository has them. */
  tags: string[]
  name: string
  host: string
  createdAt: number
  /** Made by restic itself. `locate` must be called before its files are read. */
  isHandMade: boolean
}
