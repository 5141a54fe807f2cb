import type { Input, Result } from '../../../shared/api'
import { isForServer, jobSchema, jobTraits, schedulesOf, type Job, type JobInput } from '../../../shared/job'
import { list, msg, type Text } from '../../../shared/messages/text'
import { Conflict, InvalidInput } from '../../../shared/problem'
import { hasTimes } from '../../../shared/schedule'
import {
  unsetSecrets,
  variablesOf,
  withoutSecrets,
  withSecrets,
  withStoredSecrets,
  type SecretIds,
} from '../../../shared/secrets'
import { validate } from '../../../shared/validate'
import { merge } from '../../engine/edits/merge'
import { mergeJob } from '../../engine/edits/merge-job'
import { revised } from '../../engine/edits/revise'
import { nextSlots } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import { startsOf } from '../../store/catalog/compile-triggers'
import { isRescheduled, isSame, leadersOf, type StoredJob } from '../../store/catalog/stored-job'
import { lastUndoable, newId } from '../../store/catalog/undo-steps'
import { isElsewhere, whereItRuns } from '../../system/host'
import { predecessorNotes } from '../backups/predecessors'
import { retentionLoss } from '../backups/retention'
import { trialNotes } from '../backups/trial'
import { checkJob, checkPaths } from './check'
import type { Context, Handlers } from '../context'
import { typedSecretNotes } from '../typed-secrets'
import { approveDrives, type Approval } from '../drives'
import { allTags, matchingJobs } from './search'
import { jobView, nextRun, statusOf } from './view'
import { ChangedMeanwhile, distinct, namesOf, Outdated, reviseJobs, saveJobs } from './save'

const PREVIEW_COUNT = 5
const JOBS_NAMED = 10

/** Only its calendar changes a subscribed reminder, or the next refresh would take the change back. */
function refuseSubscribed({ catalog }: Context, stored: StoredJob): void {
  const calendar = catalog.calendarOf(stored)?.name
  if (calendar === undefined) return
  const { name } = stored.job
  throw new InvalidInput(
    msg('{name} comes from the calendar {calendar}. Change it there, or skip it here.', { name, calendar }),
  )
}

/** The user's own jobs with these names or ids. */
export function findJobs(context: Context, namesOrIds: string[]): StoredJob[] {
  const found = [...new Set(namesOrIds.map((each) => context.catalog.find(each)))]
  for (const stored of found) refuseSubscribed(context, stored)
  return found
}

function refuseFinished(job: JobInput, timetable: Timetable, nowMs: number): void {
  const { schedule } = job
  if (!schedulesOf(job).every(hasTimes) || timetable.next(nowMs) !== undefined) return
  if ('at' in schedule) throw new InvalidInput(msg('{time} is in the past.', { time: schedule.at }), 'schedule.at')
  throw new InvalidInput(msg('This schedule has no time left to come, so the job would never run.'), 'schedule')
}

/** An editor is not shown secret values, so the id of each stands in for it. Every new value has a new id. */
function secretsConflict(job: Job, opened: JobInput, openedIds: SecretIds, current: StoredJob): boolean {
  const envOf = ({ action }: JobInput, ids?: SecretIds): object => variablesOf(withSecrets(action, ids)).env ?? {}
  return (
    merge(envOf(opened, openedIds), envOf(job, openedIds), envOf(current.job, current.secrets)).conflicts.length > 0
  )
}

/** The job as it is now, with the changes that the user made to the one that they opened. */
function withUserChanges(
  job: Job,
  { opened, openedSecrets, overwrite }: Input<'jobs.save'>,
  current: StoredJob | undefined,
): Job {
  if (!opened) return job
  const { name } = opened
  if (!current && !overwrite) throw new Conflict(msg('{name} has been deleted since you opened it.', { name }))
  if (!current) return job
  const base = { ...opened, id: job.id, enabled: opened.enabled ?? job.enabled }
  const shown = { ...current.job, action: withoutSecrets(current.job.action) }
  const { value, conflicts } = mergeJob(base, job, shown, current.unapproved === true)
  if (openedSecrets && secretsConflict(job, opened, openedSecrets, current)) conflicts.push('action.env')
  if (conflicts.length > 0 && !overwrite) throw new ChangedMeanwhile(name, conflicts[0] || undefined)
  return value
}

/** How many occurrences that are skipped or moved this version of the job still has. */
function skipsAndMoves({ engine }: Context, stored: StoredJob): number {
  const coming = engine.timetables.touched(stored).filter(({ dueMs }) => dueMs !== undefined)
  const changed = coming.filter(({ occurrence }) => occurrence.isSkipped || occurrence.movedTo !== undefined)
  return new Set(changed.map(({ dueMs }) => dueMs)).size
}

/** A new job that uploads to a server keeps off metered connections, where the system tells which those are. */
async function sparingData({ platform }: Context, job: Job): Promise<Job> {
  if (!isForServer(job) || job.conditions?.unmetered !== undefined || job.conditions?.network === false) return job
  const canTell = (await platform.isMetered()) !== undefined
  return canTell ? { ...job, conditions: { ...job.conditions, unmetered: true } } : job
}

/** The job's last version. One that has been deleted still has its secrets for as long as that can be undone. */
function lastVersionOf({ catalog }: Context, jobId: string): StoredJob | undefined {
  return catalog.jobs.get(jobId) ?? lastUndoable(catalog.undoSteps, jobId)
}

async function saveJob(context: Context, input: Input<'jobs.save'>): Promise<Result<'jobs.save'>> {
  const { catalog, clock, engine } = context
  const { opened, overwrite = false, dryRun, zone, from, count = PREVIEW_COUNT } = input
  const id = input.job.id ?? opened?.id ?? newId()
  const before = catalog.jobs.get(id)
  if (before) refuseSubscribed(context, before)
  const lender =
    input.copyOf === undefined ? (opened ? lastVersionOf(context, id) : before) : catalog.find(input.copyOf)
  const given = { ...input.job, id, enabled: input.job.enabled ?? opened?.enabled ?? before?.job.enabled ?? true }
  const edited = withUserChanges(given, input, before)
  const job = lender ? edited : await sparingData(context, edited)

  const nowMs = (dryRun ? from : undefined) ?? clock.wallMs()
  const action = withStoredSecrets(job.action, lender?.job.action)
  const draft = revised({ ...job, action }, before, context.engine.moment(nowMs))
  const checked = checkJob(context, job, { zone: dryRun ? zone : undefined, starts: startsOf(draft.triggers) })
  const goesOn =
    before &&
    !jobTraits(job).isSingle &&
    draft.triggers.some(({ id, anchorAt }) =>
      before.triggers.some((each) => each.id === id && each.anchorAt === anchorAt),
    )
  // Only the engine knows how far a job that goes on has come.
  const timetable = goesOn && zone === undefined ? engine.timetable(draft) : checked
  const hasNewSlots = !before || isRescheduled(job, before) || !isSame(draft.triggers, before.triggers)
  if (hasNewSlots && !isElsewhere(job)) refuseFinished(job, timetable, nowMs)
  const changedBefore = before && hasNewSlots && !jobTraits(job).isSingle ? skipsAndMoves(context, before) : 0
  await checkPaths(job, before?.job, context.closing)
  // Whoever insists has been asked already.
  const tried = overwrite || dryRun ? [] : await trialNotes(context, job, lender)
  const loss = before && !overwrite && !dryRun ? await retentionLoss(context, before, job) : undefined
  if (loss) throw new Conflict(loss, 'action.keep')

  const summary = before ? msg('Changed {name}', { name: job.name }) : msg('Added {name}', { name: job.name })
  const { saved, ...change } = dryRun
    ? { summary, notes: [] as Text[], saved: [draft] }
    : await saveJobs(context, {
        summary,
        jobs: [{ job, copyOf: lender?.job.id }],
        needsDrives: true,
        asOfMs: nowMs,
        isCurrent: ({ jobs }) => jobs.get(id) === before,
      })
  const [stored = draft] = saved
  if (job !== edited) change.notes.push(msg('It waits for an unmetered connection, and stops if that becomes metered.'))
  if (isElsewhere(job)) change.notes.push(whereItRuns(job))
  change.notes.push(...tried, ...typedSecretNotes(job, before?.job))
  const lostSecrets = Object.keys(input.openedSecrets ?? {}).filter((name) =>
    unsetSecrets(stored.job.action, stored.secrets).includes(name),
  )
  for (const name of before ? [] : lostSecrets)
    change.notes.push(msg("The secret {name} is not set. Give it a value in the job's editor.", { name }))
  const dropped = changedBefore > 0 ? changedBefore - skipsAndMoves(context, stored) : 0
  if (dropped > 0)
    change.notes.push(
      msg(
        '{dropped, plural, one {A time that you had skipped or moved is} other {# times that you had skipped or moved are}} no longer in the schedule.',
        { dropped },
      ),
    )
  const skips = engine.timetables.skips(stored)
  const coming = nextSlots(dryRun ? timetable : engine.timetable(stored), from ?? nowMs, count + skips.length)
  const next = coming.filter((due) => !skips.includes(due)).slice(0, count)
  return { ...change, job: jobView(context, stored), next }
}

export const jobHandlers: Handlers<`jobs.${'list' | 'get' | 'save' | 'remove' | 'enable' | 'tag'}`> = {
  'jobs.list'(context, { offset = 0, limit = Infinity, ...filter }) {
    let found = matchingJobs(context, filter)
    if (filter.sort === 'next') {
      const timed = found.map((stored) => ({ stored, ms: nextRun(context, stored) ?? Number.MAX_SAFE_INTEGER }))
      found = timed.sort((a, b) => a.ms - b.ms).map(({ stored }) => stored)
    }
    const jobs = found.slice(offset, offset + limit).map((stored) => jobView(context, stored))
    return { jobs, total: found.length, tags: allTags(context) }
  },

  'jobs.get': (context, { job }) => jobView(context, context.catalog.find(job)),

  async 'jobs.save'(context, input) {
    for (;;) {
      try {
        return await saveJob(context, input)
      } catch (error) {
        // Another edit reached the job while its paths were checked, so the save is worked out again.
        if (!(error instanceof Outdated)) throw error
        await context.editsSettled()
      }
    }
  },

  'jobs.remove'(context, { jobs }) {
    const targets = findJobs(context, jobs)
    const removed = new Set(targets.map(({ job }) => job.id))
    return context.edit((draft) => {
      const isLeftBehind = ({ job }: StoredJob): boolean =>
        !removed.has(job.id) && schedulesOf(job).length === leadersOf(job).filter((id) => removed.has(id)).length
      const followers = [...draft.jobs.values()].filter(isLeftBehind)
      const names = list(followers.slice(0, JOBS_NAMED).map(({ job }) => job.name))
      return {
        summary: msg('Deleted {jobs}', { jobs: namesOf(targets) }),
        notes: followers.length > 0 ? [msg('Nothing starts {names} any more.', { names })] : [],
        remove: [...removed],
      }
    })
  },

  async 'jobs.enable'(context, { jobs, enabled }) {
    const targets = findJobs(context, jobs)
    const approvals = new Map<string, Approval>()
    if (enabled) for (const { job, drives } of targets) approvals.set(job.id, await approveDrives(job, drives))
    const named = namesOf(targets)
    const summary = enabled ? msg('Enabled {jobs}', { jobs: named }) : msg('Disabled {jobs}', { jobs: named })
    const moment = context.engine.moment()
    const change = await reviseJobs(context, targets, summary, (stored) => ({
      ...revised({ ...stored.job, enabled }, stored, moment),
      drives: approvals.get(stored.job.id)?.drives ?? stored.drives,
    }))

    const notes: Text[] = []
    const finished: StoredJob[] = []
    for (const { job } of targets) {
      const stored = context.catalog.jobs.get(job.id)
      if (!stored) continue
      const marked = approvals.get(job.id)?.notes ?? []
      if (marked.length > 0) notes.push(...marked, ...(await predecessorNotes(context, stored)))
      if (statusOf(context, stored).status === 'finished') finished.push(stored)
    }
    if (finished.length > 0)
      notes.push(msg('{jobs}: no time is left to come, so nothing will run.', { jobs: namesOf(finished) }))
    return { ...change, notes: distinct(notes) }
  },

  'jobs.tag'(context, { jobs, add = [], remove }) {
    const targets = findJobs(context, jobs)
    return reviseJobs(context, targets, msg('Changed the tags of {jobs}', { jobs: namesOf(targets) }), (stored) => {
      const kept = [...new Set([...(stored.job.tags ?? []), ...[add].flat()])].filter((tag) => tag !== remove)
      const tags = validate(jobSchema.entries.tags, kept.length > 0 ? kept : undefined)
      return { ...stored, job: { ...stored.job, tags } }
    })
  },
}
