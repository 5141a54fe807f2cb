import type { ExportedCalendar } from '../../../shared/calendars'
import type { Job, JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { Conflict, InvalidInput, textOf } from '../../../shared/problem'
import { traitsOf, withLeader, type ExclusionSet } from '../../../shared/schedule'
import { withStoredSecrets } from '../../../shared/secrets'
import type { Change } from '../../../shared/views'
import { revised, type Moment } from '../../engine/edits/revise'
import { withExtra } from '../../engine/edits/slots'
import { clockText, timeText } from '../../engine/time/time-text'
import type { ScheduleStarts } from '../../schedule/timetable'
import { withStarts } from '../../store/catalog/compile-triggers'
import { patchedJobs, type CatalogData } from '../../store/catalog/format'
import { JobNames } from '../../store/catalog/job-names'
import { leadersOf, mapSchedules, type StoredJob } from '../../store/catalog/stored-job'
import { lastUndoable, newId } from '../../store/catalog/undo-steps'
import { isElsewhere, whereItRuns } from '../../system/host'
import { predecessorNotes } from '../backups/predecessors'
import { clearSettledAlerts, noteCoverage } from '../backups/settle'
import { isBackup } from '../backups/target'
import { withImported } from '../calendars/import'
import { checkCycles, checkExclusionSets } from './check'
import type { Context } from '../context'
import { approveDrives, type Approval } from '../drives'

interface JobToSave {
  job: JobInput
  /** It is stored disabled, and none of its drives is marked. */
  unapproved?: boolean
  /** Where its intervals and counts started, on the computer that it comes from. */
  starts?: ScheduleStarts
  /** Where it was imported from. Without this it keeps what it had. */
  sources?: string[]
  /** The id of the job that lends it its secret values. */
  copyOf?: string
}

export interface SaveRequest {
  summary: Text
  /** The caller has put each of them through `checkJob`. */
  jobs: JobToSave[]
  remove?: string[]
  /** All of them, where they change. */
  exclusionSets?: ExclusionSet[]
  /** Subscriptions to add, or to give an address. */
  calendars?: ExportedCalendar[]
  /** Refuse a job whose drive is absent. Otherwise it is stored unapproved, with a note. */
  needsDrives?: boolean
  /** When the jobs were judged to have a time to come. A slot between then and the write is still owed. */
  asOfMs?: number
  /** Whether what the caller read before asking still holds. If not, the save is refused with `Outdated`. */
  isCurrent?(draft: Readonly<CatalogData>): boolean
}

/** Another edit came between a caller's reading and its save. The caller may read again and retry. */
export class Outdated extends Conflict {
  constructor() {
    super(msg('The jobs changed while this was being prepared. Try again.'))
  }
}

/** The user and another edit have each changed the same field in their own way. */
export class ChangedMeanwhile extends Conflict {
  constructor(name: string, field?: string) {
    super(msg('{name} has been changed since you opened it, and saving would overwrite that change.', { name }), field)
  }
}

type Approved = JobToSave & { approval?: Approval }

/** "Tea" for one job, "3 jobs" for more. */
export function namesOf(jobs: { job: JobInput }[]): Text {
  return jobs.length === 1 ? jobs[0]!.job.name : msg('{count, number} jobs', { count: jobs.length })
}

export function refuseUnrunnable({ job, unapproved }: StoredJob): void {
  const { name } = job
  if (isElsewhere(job)) throw new InvalidInput(whereItRuns(job))
  if (unapproved) throw new InvalidInput(msg('{name} was imported and is not approved yet. Enable it first.', { name }))
}

/** A job that is left without an approval is stored as unapproved. */
async function approveAll({ catalog }: Context, request: SaveRequest, notes: Text[]): Promise<Approved[]> {
  const approved: Approved[] = []
  for (const entry of request.jobs) {
    const { id = '', name, enabled } = entry.job
    const before = catalog.jobs.get(id)
    const isHeld = entry.unapproved ?? (before?.unapproved && !enabled)
    try {
      const approval = isHeld ? undefined : await approveDrives(entry.job, before?.drives)
      approved.push({ ...entry, approval })
      notes.push(...(approval?.notes ?? []))
    } catch (error) {
      if (request.needsDrives) throw error
      approved.push(entry)
      notes.push(msg('{name} stays disabled until you enable it: {cause}', { name, cause: textOf(error) }))
    }
  }
  return approved
}

function storedForm(
  entry: Approved,
  { jobs, undo }: Readonly<CatalogData>,
  moment: Moment,
  isImport: boolean,
): StoredJob {
  const { id = newId(), name, enabled, ...rest } = entry.job
  const before = jobs.get(id)
  const lender = entry.copyOf === undefined ? before : (jobs.get(entry.copyOf) ?? lastUndoable(undo, entry.copyOf))
  const action = withStoredSecrets(rest.action, lender?.job.action)
  const job: Job = { id, name, enabled: enabled ?? before?.job.enabled ?? true, ...rest, action }
  const { starts, sources, approval } = entry
  const version = revised(job, before, moment)
  const stored = {
    ...version,
    ...(starts && { triggers: withStarts(version.triggers, starts) }),
    ...(sources && { sources }),
    secrets: lender?.secrets,
  }
  if (approval) return { ...stored, drives: approval.drives, unapproved: undefined, arrivedOff: undefined }
  const arrivedOff = isImport ? !job.enabled || undefined : before?.arrivedOff
  return { ...stored, job: { ...job, enabled: false }, unapproved: true, arrivedOff, extras: undefined }
}

/** A leader may be given by name, and is stored by id. `jobs` is the list as it will be. */
function withLeaderIds(placed: StoredJob[], jobs: CatalogData['jobs'], earlier: CatalogData['jobs']): StoredJob[] {
  const isName = (leader: string, jobId: string): boolean => {
    const before = earlier.get(jobId)
    // A job whose leader was deleted can still be edited in other ways.
    return !jobs.has(leader) && !(before && leadersOf(before.job).includes(leader))
  }
  const namesALeader = ({ job }: StoredJob): boolean => leadersOf(job).some((leader) => isName(leader, job.id))
  if (!placed.some(namesALeader)) return placed
  const names = new JobNames()
  for (const stored of jobs.values()) names.add(stored)
  return placed.map((stored) => ({
    ...stored,
    job: mapSchedules(stored.job, (schedule, field) => {
      const leader = traitsOf(schedule).leader?.job
      if (leader === undefined || !isName(leader, stored.job.id)) return schedule
      try {
        return withLeader(schedule, names.find(leader).job.id)
      } catch (error) {
        throw new InvalidInput(textOf(error), `${field}.job`)
      }
    }),
  }))
}

/** Saves all of the jobs or none, in one write that one undo reverses. */
export async function saveJobs(context: Context, request: SaveRequest): Promise<Change & { saved: StoredJob[] }> {
  const { summary, remove = [], exclusionSets, calendars: incoming = [] } = request
  const moment = context.engine.moment(request.asOfMs)
  const notes: Text[] = []
  const approved = await approveAll(context, request, notes)
  for (const { job } of approved) if (job.action.kind === 'backup') await noteCoverage(context, job.id)

  let saved: StoredJob[] = []
  const change = await context.edit(async (draft) => {
    if (request.isCurrent?.(draft) === false) throw new Outdated()
    const placed = approved.map((entry) => storedForm(entry, draft, moment, !request.needsDrives))
    const jobs = patchedJobs(draft.jobs, { put: placed, remove })
    const linked = withLeaderIds(placed, jobs, draft.jobs)
    for (const stored of linked) jobs.set(stored.job.id, stored)
    checkCycles(linked, jobs)
    if (exclusionSets) checkExclusionSets(exclusionSets, jobs.values())
    saved = await context.secrets.seal(linked)
    notes.push(...context.secrets.notesOn(saved))
    const calendars = incoming.length > 0 ? await withImported(context, draft.calendars ?? [], incoming) : undefined
    return { summary, notes: distinct(notes), put: saved, remove, exclusionSets, calendars }
  })
  for (const [index, stored] of saved.entries()) {
    if (isBackup(stored)) await clearSettledAlerts(context, stored.job.id)
    const isNewlyMarked = approved[index]?.approval?.notes.length
    if (isNewlyMarked) change.notes.push(...(await predecessorNotes(context, stored)))
  }
  return { ...change, saved }
}

export function distinct(texts: Text[]): Text[] {
  const byContent = new Map(texts.map((text) => [JSON.stringify(text), text]))
  return [...byContent.values()]
}

/** Changes the jobs as they are when the edit is made, in one write that one undo reverses. */
export function reviseJobs(
  context: Context,
  targets: StoredJob[],
  summary: Text,
  change: (stored: StoredJob) => StoredJob,
): Promise<Change> {
  return context.edit(({ jobs }) => ({
    summary,
    put: targets.map(({ job: { id, name } }) => {
      const stored = jobs.get(id)
      if (!stored) throw new Conflict(msg('{name} is no longer in the job list.', { name }))
      return change(stored)
    }),
  }))
}

export function whenText({ engine, clock }: Context, ms: number): Text {
  return timeText(engine.zone, ms, clock.wallMs())
}

export function atText({ engine, clock }: Context, ms: number): Text {
  return clockText(engine.zone, ms, clock.wallMs())
}

/** One more run at that time. The schedule stays as it is. */
export function addExtraRun(context: Context, target: StoredJob, atMs: number): Promise<Change> {
  refuseUnrunnable(target)
  const summary = msg('Added a run of {name} at {time}', { name: target.job.name, time: atText(context, atMs) })
  return reviseJobs(context, [target], summary, (stored) =>
    withExtra(stored, context.engine.timetables.owedExtras(stored), atMs),
  )
}
