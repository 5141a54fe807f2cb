import * as v from 'valibot'
import { actionSchema } from './action'
import * as field from './fields'
import { LIMITS } from './limits'
import { exclusionSetsSchema, scheduleSchema } from './schedule'

/** The order of these keys is the order in an export. */
export const jobSchema = v.strictObject({
  id: v.optional(field.id),
  name: field.name,
  enabled: v.optional(v.boolean()),
  tags: v.optional(field.list(field.name)),
  schedule: scheduleSchema,
  action: actionSchema,
  /** What becomes of slots that passed while nothing could run them. */
  missed: v.optional(v.picklist(['once', 'skip', 'all'])),
  /** With `missed: "all"`, how many of the newest are run. */
  maxCatchUp: v.optional(field.wholeNumber(1, LIMITS.catchUpRuns)),
  /** A slot later than this is missed, whatever `missed` says. */
  lateLimit: v.optional(field.positiveDuration),
  overlap: v.optional(v.picklist(['skip', 'queue', 'replace', 'allow'])),
  /** Higher gets a worker first. */
  priority: v.optional(field.wholeNumber(-100, 100)),
  timeout: v.optional(field.positiveDuration),
  retry: v.optional(
    v.strictObject({
      /** Tries after the first. */
      times: field.wholeNumber(0, LIMITS.retries),
      delay: v.optional(field.duration),
      /** Each wait is this many times the one before. */
      factor: v.optional(v.pipe(v.number(), v.minValue(1, 'Give a factor of 1 or more.'))),
      maxDelay: v.optional(field.duration),
    }),
  ),
  conditions: v.optional(
    v.strictObject({
      /** Drives or folders, each known by its marker. A backup's destination is one without being named. */
      folders: v.optional(field.list(field.path)),
      mainsPower: v.optional(v.boolean()),
      network: v.optional(v.boolean()),
      idleFor: v.optional(field.positiveDuration),
      /** A command that must exit with 0. */
      check: v.optional(field.command),
    }),
  ),
  keepAwake: v.optional(v.boolean()),
  /** Alerts when the last success is older than this. Backups have a default; `false` turns it off. */
  overdueAfter: v.optional(v.union([field.positiveDuration, v.literal(false)])),
})

export type JobInput = v.InferOutput<typeof jobSchema>
export type Job = JobInput & { id: string; enabled: boolean }

export const JOB_DEFAULTS = {
  missed: 'once',
  maxCatchUp: 10,
  overlap: 'skip',
  priority: 0,
  retry: { delay: '1m', factor: 2, maxDelay: '1h' },
  /** Counted from the next slot, for a backup that runs less often than this. */
  backupOverdueAfter: '3d',
} as const

export const JOB_SET_VERSION = 1

export const jobSetSchema = v.strictObject({
  $schema: v.optional(v.string()),
  tickwheel: v.literal(JOB_SET_VERSION),
  /** The exporting machine's home folder, where a command or variable spells it out. */
  home: v.optional(field.path),
  exclusionSets: v.optional(exclusionSetsSchema),
  jobs: field.list(jobSchema, LIMITS.jobs),
})
export type JobSet = v.InferOutput<typeof jobSetSchema>

/** Whether the job runs a command or writes files, and so needs approval when it is imported. */
export function needsApproval(job: JobInput): boolean {
  return job.action.kind !== 'reminder'
}

/** The drives and folders that must be present for a run. */
export function neededFolders(job: JobInput): string[] {
  const destination = job.action.kind === 'backup' ? [job.action.destination] : []
  return [...new Set([...destination, ...(job.conditions?.folders ?? [])])]
}
