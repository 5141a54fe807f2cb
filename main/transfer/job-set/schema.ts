import * as v from 'valibot'
import { exportedCalendarSchema } from '../../../shared/calendars'
import * as field from '../../../shared/fields'
import { jobSchema } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { exclusionSetsSchema } from '../../../shared/schedule'

export const JOB_SET_VERSION = 1

const progressSchema = v.strictObject({
  since: field.dateTime,
  /** After an edit of the schedule: how many of its `count` had been used by then. */
  used: v.optional(v.strictObject({ slots: field.wholeNumber(0, LIMITS.repeatCount), until: field.dateTime })),
})

export type ExportedProgress = v.InferOutput<typeof progressSchema>

export const exportedJobSchema = v.strictObject({
  ...jobSchema.entries,
  /** How far each of the job's intervals and counts has come, so that it goes on from there on another computer. */
  progress: v.optional(v.strictObject({ ...progressSchema.entries, also: v.optional(field.list(progressSchema)) })),
})

export const jobSetSchema = v.strictObject({
  $schema: v.optional(v.string()),
  tickwheel: v.literal(JOB_SET_VERSION),
  /** The exporting machine's home folder, where a command or variable spells it out. */
  home: v.optional(field.path),
  exclusionSets: v.optional(exclusionSetsSchema),
  calendars: v.optional(field.list(exportedCalendarSchema, LIMITS.calendars)),
  jobs: field.list(exportedJobSchema, LIMITS.jobs),
})

export type ExportedJob = v.InferOutput<typeof exportedJobSchema>
export type JobSet = v.InferOutput<typeof jobSetSchema>
