import * as v from 'valibot'
import { driveMarkSchema } from '../../../shared/backups'
import * as field from '../../../shared/fields'
import { present } from '../../../shared/invariant'
import { jobSchema, schedulesOf, type Job, type JobInput } from '../../../shared/job'
import { isMessage, msg, type Text } from '../../../shared/messages/text'
import { isRepeating, traitsOf, type Schedule } from '../../../shared/schedule'
import { because } from '../../../shared/validate'

/** With no `until`, it lasts until the user resumes. */
export const pauseSchema = v.object({ until: v.optional(field.instant) })
export type Pause = v.InferOutput<typeof pauseSchema>

export const textSchema = v.union([v.string(), v.custom<Text>(isMessage)])

/**
 * How many slots of a count had been used by the last edit of the schedule. A schedule that counts from its last run
 * adds the runs since its anchor to this, so here it can be negative.
 */
export const countedSchema = v.object({ slots: v.number(), through: field.instant })

const triggerSchema = v.object({
  /** What the journal knows the trigger by. It stays the same when the trigger is edited. */
  id: v.string(),
  /** Where an interval and a count start: when the trigger was added, or last given another rhythm. */
  anchorAt: field.instant,
  counted: v.optional(countedSchema),
})
export type TriggerState = v.InferOutput<typeof triggerSchema>

export const storedJobEntries = {
  job: v.required(jobSchema, ['id', 'enabled']),
  /** One for each of the job's schedules, in their order. */
  triggers: v.array(triggerSchema),
  /** When it was created, enabled or rescheduled. Slots up to here were never owed. */
  activeAt: field.instant,
  /** The offset of the machine's zone at that time, unless it was in doubt. */
  activeOffsetMs: v.optional(v.number()),
  /** When a one-off reminder got its last answer. It is then out of sight, and goes when its history does. */
  finishedAt: v.optional(field.instant),
  unapproved: v.optional(v.boolean()),
  /** While unapproved: the imported file itself had the job disabled, and an export says so again. */
  arrivedOff: v.optional(v.boolean()),
  pause: v.optional(pauseSchema),
  extras: v.optional(v.array(field.instant)),
  /** The real paths of the files that it was imported from. */
  sources: v.optional(v.array(v.string())),
  /** The subscription that it follows, and a digest of the times that its event last had there. */
  calendar: v.optional(v.object({ id: v.string(), times: v.string() })),
  /** The jobs that it follows and that have been deleted. */
  deletedLeaders: v.optional(v.array(v.object({ id: v.string(), name: v.string() }))),
  drives: v.optional(v.record(v.string(), driveMarkSchema)),
  /** For each secret variable, the id under which the secret store keeps its value. */
  secrets: v.optional(v.record(v.string(), v.string())),
}

/** A job, and beside it what belongs to this installation and is never exported. */
export const storedJobSchema = v.pipe(
  v.object(storedJobEntries),
  v.check(
    ({ job, triggers }) => triggers.length === schedulesOf(job).length,
    because(msg('Each schedule needs one entry in "triggers".')),
  ),
)

export type StoredJob = Omit<v.InferOutput<typeof storedJobSchema>, 'job'> & { job: Job }

/** A schedule, with the state that the job list keeps for it. */
export type StoredTrigger = TriggerState & { schedule: Schedule }

export function triggersOf({ job, triggers }: Pick<StoredJob, 'job' | 'triggers'>): StoredTrigger[] {
  const schedules = schedulesOf(job)
  return triggers.map((state, place) => ({
    ...state,
    schedule: present(schedules[place]),
  }))
}

/** The names of the date sets that the job uses. */
export function setsOf(job: JobInput): string[] {
  return schedulesOf(job).flatMap((schedule) => (isRepeating(schedule) && schedule.exclude) || [])
}

export function usesDateSets({ job }: StoredJob): boolean {
  return schedulesOf(job).some((schedule) => isRepeating(schedule) && Boolean(schedule.exclude?.length))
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
