import * as v from 'valibot'
import { actionKind, actionSchema } from './action'
import * as field from './fields'
import { LIMITS } from './limits'
import { msg } from './messages/text'
import { scheduleSchema, traitsOf, type Schedule } from './schedule'
import type { TriggerTraits } from './triggers/traits'
import { because } from './validate'

const MAX_ALSO = 50

const pingAddress = v.pipe(
  field.text(LIMITS.pathLength),
  v.regex(/^https?:\/\/[^\s/]\S*$/, because(msg('The address must start with http:// or https://.'))),
)

/** The order of these keys is the order in an export. */
export const jobSchema = v.strictObject({
  id: v.optional(field.id),
  name: field.name,
  enabled: v.optional(v.boolean()),
  tags: v.optional(field.list(field.name)),
  schedule: scheduleSchema,
  /** Further schedules that start the same job. */
  also: v.optional(field.list(scheduleSchema, MAX_ALSO)),
  action: actionSchema,
  /** Commands that are part of each run. If the first fails, the action is left out. The second runs whatever happens. */
  runBefore: v.optional(field.command),
  runAfter: v.optional(field.command),
  /** An address that is told when a run starts and how it ends. It is a secret: `null` keeps the one that the job has. */
  ping: v.optional(v.nullable(pingAddress)),
  /** The names of the computers that run it. On any other it is only listed. */
  onlyOn: v.optional(field.list(field.name)),
  /** What becomes of slots that passed while nothing could run them. */
  missed: v.optional(v.picklist(['once', 'skip', 'all'])),
  /** With `missed: "all"`, how many of the newest are run. */
  maxCatchUp: v.optional(field.wholeNumber(1, LIMITS.catchUpRuns)),
  /** A slot later than this is missed, whatever `missed` says. */
  lateLimit: v.optional(field.positiveDuration),
  /** An event this soon after the last success is skipped. Whole days are calendar days, so `1d` is once on each date. */
  atMostEvery: v.optional(field.positiveDuration),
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
      factor: v.optional(v.pipe(v.number(), v.minValue(1, because(msg('Give a factor of 1 or more.'))))),
      maxDelay: v.optional(field.duration),
    }),
  ),
  conditions: v.optional(
    v.strictObject({
      /** Drives or folders, each known by its marker. A backup's destination is one without being named. */
      folders: v.optional(field.list(field.path)),
      mainsPower: v.optional(v.boolean()),
      network: v.optional(v.boolean()),
      unmetered: v.optional(v.boolean()),
      /** Any one of these Wi-Fi networks. */
      wifi: v.optional(field.list(field.name)),
      idleFor: v.optional(field.positiveDuration),
      /** A command that must exit with 0. */
      check: v.optional(field.command),
    }),
  ),
  keepAwake: v.optional(v.boolean()),
  /** What alerts besides a failure: a warning, or a warning and any run that prints something. */
  alertOn: v.optional(v.picklist(['failure', 'warning', 'output'])),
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
  alertOn: 'failure',
  /** For a `change` schedule. */
  settle: '2s',
  retry: { delay: '1m', factor: 2, maxDelay: '1h' },
} as const

export function schedulesOf({ schedule, also = [] }: Pick<JobInput, 'schedule' | 'also'>): Schedule[] {
  return [schedule, ...also]
}

/** What holds for a job's schedules taken together. */
export function jobTraits(
  job: Pick<JobInput, 'schedule' | 'also'>,
): Pick<TriggerTraits, 'startedBy' | 'isSingle' | 'isOneOff' | 'isUndated' | 'countsFrom'> {
  if (!job.also?.length) return traitsOf(job.schedule)
  const all = schedulesOf(job).map(traitsOf)
  const starters = all.map(({ startedBy }) => startedBy)
  return {
    startedBy: starters.includes('clock') ? 'clock' : starters.includes('event') ? 'event' : 'user',
    isOneOff: all.every(({ isOneOff }) => isOneOff),
    countsFrom: all.find(({ countsFrom }) => countsFrom)?.countsFrom,
  }
}

/** The folders whose drives the job must know: those that it needs, and those whose arrival starts it. */
export function knownDrives(job: JobInput): string[] {
  const awaited = schedulesOf(job)
    .map(traitsOf)
    .flatMap(({ event, folders = [] }) => (event === 'drive' ? folders : []))
  return [...new Set([...neededFolders(job), ...awaited])]
}

/** The drives and folders that must be present for a run. */
export function neededFolders({ action, conditions }: JobInput): string[] {
  const drives = actionKind(action)
    .paths(action)
    .filter(({ is }) => is === 'drive')
  return [...new Set([...drives.map(({ path }) => path), ...(conditions?.folders ?? [])])]
}

export function isForServer({ action }: JobInput): boolean {
  return actionKind(action).needsNetwork?.(action) ?? false
}

export function needsNetwork(job: JobInput): boolean {
  const { network, unmetered } = job.conditions ?? {}
  return unmetered === true || (network ?? isForServer(job))
}

export function hasConditions(job: JobInput): boolean {
  return (
    actionKind(job.action).takesWorker &&
    (job.conditions !== undefined || needsNetwork(job) || neededFolders(job).length > 0)
  )
}

/** The job's `overlap` as it applies: runs that cannot work at once queue instead. */
export function overlapOf({ action, overlap = JOB_DEFAULTS.overlap }: JobInput): NonNullable<JobInput['overlap']> {
  return overlap === 'allow' && !actionKind(action).allowsOverlap ? 'queue' : overlap
}
