import * as v from 'valibot'
import * as field from '../../shared/fields'
import { jobSchema, type Job } from '../../shared/job'

/** A pause holds the slots in [from, until). Resuming sets `until`, so that the slots it held keep their reason. */
export const pauseSchema = v.object({ from: field.instant, until: v.optional(field.instant) })
export type Pause = v.InferOutput<typeof pauseSchema>

/** A job, and beside it what belongs to this installation and is never exported. */
export const storedJobSchema = v.object({
  job: v.required(jobSchema, ['id', 'enabled']),
  /** When the schedule was last changed. */
  anchorAt: field.instant,
  /** When it was created, enabled or rescheduled. Slots up to here were never owed. */
  activeAt: field.instant,
  unapproved: v.optional(v.boolean()),
  pause: v.optional(pauseSchema),
  skips: v.optional(v.array(field.instant)),
  extras: v.optional(v.array(field.instant)),
  drives: v.optional(v.record(v.string(), v.object({ id: v.string(), label: v.string() }))),
})

export type StoredJob = Omit<v.InferOutput<typeof storedJobSchema>, 'job'> & { job: Job }

export function isPausedAt(pause: Pause | undefined, ms: number): boolean {
  return pause !== undefined && ms >= pause.from && ms < (pause.until ?? Infinity)
}
