import * as v from 'valibot'
import { driveMarkSchema } from '../../../shared/backups'
import * as field from '../../../shared/fields'
import { jobSchema, schedulesOf, type Job, type JobInput } from '../../../shared/job'
import { isMessage, type Text } from '../../../shared/messages/text'
import { isRepeating, traitsOf, type Schedule } from '../../../shared/schedule'

/** With no `until`, it lasts until the user resumes. */
export const pauseSchema = v.object({ until: v.optional(field.instant) })
export type Pause = v.InferOutput<typeof pauseSchema>

export const textSchema = v.union([v.string(), v.custom<Text>(isMessage)])

/** A slot, or a series of them, that did not come due. */
const ruledOutSchema = v.object({
  due: field.instant,
  lastDue: v.optional(field.instant),
  count: v.optional(v.number()),
  reason: textSchema,
})
export type RuledOut = v.InferOutput<typeof ruledOutSchema>

/** A job, and beside it what belongs to this installation and is never exported. */
export const storedJobSchema = v.object({
  job: v.required(jobSchema, ['id', 'enabled']),
  /** Where an interval and a count start: when the job was added, or last given another rhythm. */
  anchorAt: field.instant,
  /** For each of the job's schedules in turn: where it starts instead, if it joined while another one kept the anchor. */
  laterAnchors: v.optional(v.array(v.nullable(field.instant))),
  /**
   * How many slots of the count had been used by the last edit of the schedule. A schedule that counts from its last
   * run adds the runs since its anchor to this, so here it can be negative.
   */
  counted: v.optional(v.object({ slots: v.number(), through: field.instant })),
  /** When it was created, enabled or rescheduled. Slots up to here were never owed. */
  activeAt: field.instant,
  unapproved: v.optional(v.boolean()),
  /** While unapproved: the imported file itself had the job disabled, and an export says so again. */
  arrivedOff: v.optional(v.boolean()),
  pause: v.optional(pauseSchema),
  skips: v.optional(v.array(field.instant)),
  /** Single slots that run at another time. */
  moves: v.optional(v.array(v.object({ from: field.instant, to: field.instant }))),
  extras: v.optional(v.array(field.instant)),
  /** The real paths of the files that it was imported from. */
  sources: v.optional(v.array(v.string())),
  /** The subscription that it follows, and a digest of the times that its event last had there. */
  calendar: v.optional(v.object({ id: v.string(), times: v.string() })),
  /** The slots up to `through` that fell on a holiday, or while the job was disabled. */
  ruledOut: v.optional(v.object({ through: field.instant, slots: v.array(ruledOutSchema) })),
  /** The jobs that it follows and that have been deleted. */
  deletedLeaders: v.optional(v.array(v.object({ id: v.string(), name: v.string() }))),
  drives: v.optional(v.record(v.string(), driveMarkSchema)),
  /** For each secret variable, the id under which the secret store keeps its value. */
  secrets: v.optional(v.record(v.string(), v.string())),
})

export type StoredJob = Omit<v.InferOutput<typeof storedJobSchema>, 'job'> & { job: Job }

/** The names of the date sets that the job uses. */
export function setsOf(job: JobInput): string[] {
  return schedulesOf(job).flatMap((schedule) => (isRepeating(schedule) && schedule.exclude) || [])
}

/** The ids of the jobs that it follows. */
export function leadersOf(job: JobInput): string[] {
  return schedulesOf(job).flatMap((schedule) => traitsOf(schedule).leader?.job ?? [])
}

export function mapSchedules<Given extends JobInput>(
  job: Given,
  change: (schedule: Schedule, field: string) => Schedule,
): Given {
  const also = job.also && { also: job.also.map((schedule, index) => change(schedule, `also.${index}`)) }
  return { ...job, schedule: change(job.schedule, 'schedule'), ...also }
}

/** The slots that the user has skipped, and then those that they have moved. */
export function editedSlots({ skips = [], moves = [] }: StoredJob): number[] {
  return [...skips, ...moves.map(({ from }) => from)]
}

export function isPausedAt(pause: Pause | undefined, ms: number): boolean {
  return pause !== undefined && ms < (pause.until ?? Infinity)
}

/** Whether two values are equal as they are stored, where a key that is undefined is not there. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false
  const [left, right] = [a, b] as [Record<string, unknown>, Record<string, unknown>]
  return Object.keys({ ...left, ...right }).every((key) => isSame(left[key], right[key]))
}

export function isRescheduled(job: Job, before: StoredJob): boolean {
  return !isSame(schedulesOf(job), schedulesOf(before.job))
}

/** Whether the job's watchers, and the runs that its events have set for later, go on through an edit. */
export function hasSameTriggers({ job, activeAt }: StoredJob, before: StoredJob): boolean {
  return activeAt === before.activeAt && job.enabled === before.job.enabled && !isRescheduled(job, before)
}
