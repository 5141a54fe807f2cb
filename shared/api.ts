// The one API. Electron IPC, the local socket and the web host only carry these calls and events.
import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import { actionSchema } from './action'
import * as backups from './backups'
import * as field from './fields'
import { jobSchema, type Job } from './job'
import { LIMITS } from './limits'
import type { Reply } from './problem'
import { FINAL_OUTCOMES, OUTCOMES, type InboxItem, type Progress, type Run } from './run'
import { exclusionSetsSchema, scheduleSchema, type ExclusionSet } from './schedule'
import { settingsSchema, type Settings } from './settings'
import { exportSchema, importSchema, type ExportReport, type ImportReport } from './transfer'
import type * as view from './views'

/** `read` needs no lock, `edit` needs it briefly, and `live` needs a running engine. */
export type Access = 'read' | 'edit' | 'live'

interface CallSpec<Schema, Result> {
  access: Access
  input: Schema
  /** Never set: it only carries the type. */
  result?: Result
}

function call<Schema extends v.GenericSchema>(access: Access, input: Schema): <Result>() => CallSpec<Schema, Result> {
  return () => ({ access, input })
}

const nothing = object({})
/** A job's name or id. */
const job = field.id
const jobs = field.list(job, LIMITS.jobs)
const search = optional(field.text(LIMITS.nameLength))
const limit = optional(field.wholeNumber(0, LIMITS.jobs))
const page = { offset: optional(field.wholeNumber(0, Number.MAX_SAFE_INTEGER)), limit }
const cursor = optional(field.text(LIMITS.pathLength))
const range = { from: optional(field.instant), until: optional(field.instant) }
const preview = {
  zone: optional(field.name),
  from: optional(field.instant),
  count: optional(field.wholeNumber(0, LIMITS.previewCount)),
}
const phrase = {
  text: field.text(LIMITS.phraseLength),
  reading: optional(v.picklist(['reminder', 'run'])),
  ...preview,
}
const history = object({
  job: optional(job),
  outcomes: optional(field.list(v.picklist(OUTCOMES))),
  ...range,
  search,
  cursor,
  limit,
})
const run = { jobId: field.id, runId: v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/, 'This is not the id of a run.')) }

export const CALLS = {
  status: call('read', nothing)<view.Status>(),
  undo: call('edit', nothing)<view.Change>(),

  'jobs.list': call(
    'read',
    object({ search, tag: optional(field.name), sort: optional(v.picklist(['name', 'next', 'created'])), ...page }),
  )<{ jobs: view.JobView[]; total: number; tags: string[] }>(),
  'jobs.get': call('read', object({ job }))<view.JobView>(),
  /** Creates the job, or replaces the one with its id. `copyOf` lends its secret values to a duplicate. */
  'jobs.save': call(
    'edit',
    object({ job: jobSchema, copyOf: optional(job), dryRun: optional(v.boolean()), ...preview }),
  )<view.Change & { job: view.JobView; next: number[] }>(),
  'jobs.remove': call('edit', object({ jobs }))<view.Change>(),
  /** Enabling is also approving. */
  'jobs.enable': call('edit', object({ jobs, enabled: v.boolean() }))<view.Change>(),
  /** Accepts the drives that are now at the job's folders, in place of the ones it knew. */
  'jobs.adoptDrives': call('edit', object({ job }))<view.Change>(),
  'jobs.tag': call('edit', object({ jobs, add: optional(field.name), remove: optional(field.name) }))<view.Change>(),
  /** With no `jobs`: all scripts and backups. With no `until`: until resumed. */
  'jobs.pause': call('edit', object({ jobs: optional(jobs), until: optional(field.instant) }))<view.Change>(),
  'jobs.resume': call('edit', object({ jobs: optional(jobs) }))<view.Change>(),
  /** Strikes out the slot at `due`, or else the next one. */
  'jobs.skip': call('edit', object({ job, due: optional(field.instant) }))<view.Change>(),
  'jobs.unskip': call('edit', object({ job, due: field.instant }))<view.Change>(),
  /** One run for each shard. Pauses do not hold it back; an absent drive does. */
  'jobs.run': call('live', object({ job }))<{ runs: Run[] }>(),
  'jobs.stop': call('edit', object({ job }))<{ stopped: number }>(),
  /** Tries an unsaved script with the real launcher. Follow it with `runs.log` and `runs.get`; it is not history. */
  'jobs.test': call('live', object({ action: actionSchema, job: optional(job) }))<{ run: Run; program?: string }>(),
  'jobs.stats': call('read', object({ job }))<view.JobStats>(),
  /** The daily copies of the job list, newest first. */
  'copies.list': call('read', nothing)<{ date: string; jobCount: number }[]>(),
  'copies.restore': call('edit', object({ date: field.name }))<view.Change>(),

  'schedule.preview': call(
    'read',
    object({ schedule: scheduleSchema, job: optional(job), ...preview }),
  )<view.SchedulePreview>(),
  'phrase.preview': call('read', object(phrase))<view.PhrasePreview>(),
  'phrase.add': call('edit', object(phrase))<view.Change & { job: view.JobView; next: number[] }>(),
  'exclusions.list': call('read', nothing)<ExclusionSet[]>(),
  /** Replaces all sets. Dropping one that a job uses is refused. */
  'exclusions.save': call('edit', object({ sets: exclusionSetsSchema }))<view.Change>(),

  'upcoming.list': call('read', object({ job: optional(job), ...range, ...page }))<{
    slots: view.UpcomingSlot[]
    more: boolean
  }>(),
  /** How many slots will run between each edge and the next: the dial's and the calendar's shading. */
  'upcoming.load': call('read', object({ edges: field.list(field.instant) }))<number[]>(),
  timeline: call(
    'read',
    object({ from: field.instant, until: field.instant, search, cursor, ...page }),
  )<view.Timeline>(),

  /** Newest first. A call scans for a bounded time, so it may return few runs and a cursor. */
  'history.list': call('read', history)<view.Scanned & { runs: view.RunView[] }>(),
  'history.csv': call('read', history)<view.Scanned & { text: string }>(),
  'runs.get': call('read', object(run))<view.RunView>(),
  /** Output from `offset` on. `reset` means that `text` replaces what was read before; `done`, that no more will come. */
  'runs.log': call('read', object({ ...run, offset: page.offset }))<{
    text: string
    offset: number
    done: boolean
    reset?: boolean
  }>(),
  'runs.stop': call('edit', object(run))<{ stopped: number }>(),
  /** With no engine, `tickwheel run` claims a run for its own process, performs it without the lock, and reports. */
  'runs.claim': call('edit', object({ job, pid: field.wholeNumber(1, 2 ** 32) }))<{
    job: Job
    runs: Run[]
    installationId: string
    drives: Record<string, backups.DriveMark>
  }>(),
  'runs.report': call(
    'edit',
    object({
      ...run,
      outcome: v.picklist(FINAL_OUTCOMES),
      reason: v.string(),
      exitCode: optional(v.number()),
    }),
  )<Run>(),

  /** Newest first. */
  'inbox.list': call('read', object(page))<{ items: InboxItem[]; total: number }>(),
  /** An item is named by its id or its job. With no `items`: all of them. */
  'inbox.done': call('edit', object({ items: optional(field.list(field.path, LIMITS.jobs)) }))<{ count: number }>(),
  'inbox.snooze': call('edit', object({ item: field.path, until: field.instant }))<InboxItem>(),

  'settings.get': call('read', nothing)<Settings>(),
  'settings.update': call('edit', v.partial(settingsSchema))<Settings>(),

  'transfer.preview': call('read', importSchema)<ImportReport>(),
  'transfer.import': call('edit', importSchema)<ImportReport>(),
  'transfer.export': call('read', exportSchema)<ExportReport>(),
  'transfer.readCrontab': call('read', nothing)<{ base64: string }>(),

  'backups.snapshots': call('read', backups.snapshotsSchema)<backups.Snapshot[]>(),
  'backups.browse': call('read', backups.browseSchema)<backups.SnapshotEntry[]>(),
  'backups.verify': call('read', backups.verifySchema)<backups.VerifyReport>(),
  'backups.restore': call('read', backups.restoreSchema)<backups.RestoreReport>(),
  'backups.cancel': call('read', object({ taskId: field.id }))<null>(),
}

/** What only the desktop app can do for its windows. In a browser the renderer does without. */
export const DESKTOP_CALLS = {
  'desktop.info': call('live', nothing)<{ shortcutProblem?: string; loginProblem?: string }>(),
  'desktop.pick': call(
    'live',
    object({ kind: v.picklist(['file', 'folder']), multiple: optional(v.boolean()), title: optional(field.name) }),
  )<string[]>(),
  /** Opens a folder in the file manager. */
  'desktop.reveal': call('live', object({ path: field.path }))<null>(),
  'desktop.openLink': call('live', object({ link: field.path }))<null>(),
  'desktop.saveFile': call('live', object({ name: field.name, text: v.string() }))<{ path?: string }>(),
  /** Brings up the main window at a route, such as `#/history`. */
  'desktop.show': call('live', object({ route: optional(field.path) }))<null>(),
  /** Closes, or fits to its content, the window that calls. */
  'desktop.close': call('live', nothing)<null>(),
  'desktop.resize': call('live', object({ height: field.wholeNumber(1, 4000) }))<null>(),
}

type Table = typeof CALLS & typeof DESKTOP_CALLS
export type CallName = keyof typeof CALLS
export type DesktopCallName = keyof typeof DESKTOP_CALLS
export type Input<Name extends keyof Table> = v.InferOutput<Table[Name]['input']>
export type Result<Name extends keyof Table> = Exclude<Table[Name]['result'], undefined>

export type Topic = 'jobs' | 'runs' | 'inbox' | 'settings'

export type ApiEvent =
  /** Ask again for whatever shows these. Bursts are merged. */
  | { type: 'changed'; topics: Topic[] }
  /** The run's log has grown. */
  | { type: 'output'; runId: string }
  /** `id` is a run's id or a caller's `taskId`. */
  | { type: 'progress'; id: string; progress: Progress }
  /** A reminder came due, woke from a snooze or nagged. */
  | { type: 'reminder'; sound: boolean }
  /** The user clicked a notification or a menu item. */
  | { type: 'navigate'; route: string }
  /** From the carrier itself. */
  | { type: 'connection'; connected: boolean }

/** What every carrier offers its client. The preload exposes one as `window.tickwheel`. */
export interface Connection<Names extends keyof Table = CallName> {
  call<Name extends Names>(name: Name, input: Input<Name>): Promise<Reply<Result<Name>>>
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: ApiEvent) => void): () => void
}
