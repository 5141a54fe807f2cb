// Reminders with no time, finished reminders, and timers. A pause or a restart is only a new schedule, so the engine needs no state for them.
import { asReminder } from '../../shared/actions/reminder'
import type { Finished } from '../../shared/api/reminders'
import { durationMs } from '../../shared/duration'
import { jobTraits } from '../../shared/job'
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { NO_TIME, onceAt, pausedWith, timeLeftMs } from '../../shared/reminders'
import type { Schedule } from '../../shared/schedule'
import type { Change, Timer, Undated } from '../../shared/views'
import { quietEnd } from '../engine/alerts/quiet'
import { revised } from '../engine/edits/revise'
import { isPausedAt, type StoredJob } from '../store/catalog/stored-job'
import { findRecord } from '../store/history/history'
import type { Context, Handlers } from './context'
import { reviseJobs, whenText } from './jobs/save'
import { matchingJobs } from './jobs/search'

/** Whether it is a reminder with one occurrence, whose schedule can be replaced with nothing else lost. */
function ringsOnce({ job }: StoredJob): boolean {
  const { isSingle, isUndated } = jobTraits(job)
  return asReminder(job.action) !== undefined && Boolean(isSingle || isUndated)
}

function timerLengthMs(stored: StoredJob): number | undefined {
  const length = asReminder(stored.job.action)?.timer
  return length && ringsOnce(stored) ? durationMs(length) : undefined
}

/** The job as a timer, if it is one that is running, paused or ringing. */
export function timerOf({ catalog, clock, engine }: Context, stored: StoredJob): Timer | undefined {
  const { id: jobId, name, enabled, schedule } = stored.job
  const lengthMs = timerLengthMs(stored)
  if (lengthMs === undefined || !enabled || stored.finishedAt || isPausedAt(stored.pause, clock.wallMs()))
    return undefined
  const endsAt = engine.timetables.nextToRun(stored)
  const leftMs = timeLeftMs(schedule)
  const isOpen = endsAt !== undefined || leftMs !== undefined || engine.reminders.unanswered(jobId).length > 0
  if (!isOpen) return undefined
  const endsInQuiet = endsAt !== undefined && quietEnd(catalog.settings, engine.zone, endsAt) !== undefined
  const isSilenced = endsInQuiet && !asReminder(stored.job.action)?.urgent
  return { jobId, name, lengthMs, endsAt, leftMs, isSilenced }
}

function undatedOf(context: Context, stored: StoredJob): Undated | undefined {
  const { job } = stored
  const reminder = asReminder(job.action)
  if (!reminder || !job.enabled || stored.finishedAt || !jobTraits(job).isUndated || timerOf(context, stored)?.leftMs)
    return undefined
  return { jobId: job.id, name: job.name, message: reminder.message, link: reminder.link }
}

function finishedOf({ engine }: Context, stored: StoredJob): Finished {
  const { job, activeAt, finishedAt = activeAt } = stored
  const { doneAt = 0 } = engine.marks(job.id)
  // A Done from before it was given its present time belongs to an earlier use.
  const isDone = doneAt >= activeAt
  return {
    jobId: job.id,
    name: job.name,
    finishedAt,
    doneAt: isDone ? doneAt : undefined,
    isTimer: timerLengthMs(stored) !== undefined,
  }
}

function reschedule(context: Context, target: StoredJob, schedule: Schedule, summary: Text): Promise<Change> {
  const moment = context.engine.moment()
  return reviseJobs(context, [target], summary, (stored) => ({
    ...revised({ ...stored.job, schedule, also: undefined, enabled: true }, stored, moment),
    pause: undefined,
    finishedAt: undefined,
  }))
}

/** Whether giving it another time would lose none that is still to come. A calendar keeps the times of its events. */
export function takesNewTime({ catalog }: Context, stored: StoredJob): boolean {
  if (catalog.calendarOf(stored)) return false
  return ringsOnce(stored) || stored.finishedAt !== undefined
}

export function setTime(context: Context, target: StoredJob, atMs: number | undefined): Promise<Change> {
  const { name } = target.job
  if (!takesNewTime(context, target)) throw new InvalidInput(msg('{name} is not a reminder that rings once.', { name }))
  if (atMs === undefined)
    return reschedule(context, target, NO_TIME, msg('{name} stays on Today until it is done', { name }))
  if (atMs <= context.clock.wallMs()) throw new InvalidInput(msg('The new time must be in the future.'))
  return reschedule(
    context,
    target,
    onceAt(atMs),
    msg('Set {name} for {time}', { name, time: whenText(context, atMs) }),
  )
}

export const reminderHandlers: Handlers<
  `reminders.${'undated' | 'finished' | 'reopen' | 'setTime'}` | `timers.${'list' | 'pause' | 'resume' | 'restart'}`
> = {
  'reminders.undated'(context, { offset = 0, limit = Infinity }) {
    const all = [...context.catalog.jobs.values()].flatMap((stored) => undatedOf(context, stored) ?? []).reverse()
    return { reminders: all.slice(offset, offset + limit), total: all.length }
  },

  'reminders.finished'(context, { offset = 0, limit = Infinity, ...filter }) {
    const found = matchingJobs(context, { ...filter, finished: true })
    const all = found.map((stored) => finishedOf(context, stored)).sort((a, b) => b.finishedAt - a.finishedAt)
    return { reminders: all.slice(offset, offset + limit), total: all.length }
  },

  async 'reminders.reopen'(context, { job }) {
    const { catalog, engine, home } = context
    const target = catalog.find(job)
    const { id, name } = target.job
    if (target.finishedAt === undefined) throw new InvalidInput(msg('{name} is not a finished reminder.', { name }))
    const runId = finishedOf(context, target).doneAt && engine.marks(id).doneRunId
    await engine.flushed()
    const record = runId ? await findRecord(home, runId) : undefined
    return record ? engine.answers.reopen(record) : setTime(context, target, undefined)
  },

  'reminders.setTime': (context, { job, at }) => setTime(context, context.catalog.find(job), at),

  'timers.list': (context) => [...context.catalog.jobs.values()].flatMap((stored) => timerOf(context, stored) ?? []),

  'timers.pause'(context, { job }) {
    const target = context.catalog.find(job)
    const { name } = target.job
    const endsAt = timerOf(context, target)?.endsAt
    if (endsAt === undefined) throw new InvalidInput(msg('{name} is not a running timer.', { name }))
    return reschedule(
      context,
      target,
      pausedWith(endsAt - context.clock.wallMs()),
      msg('Paused {jobs}', { jobs: name }),
    )
  },

  'timers.resume'(context, { job }) {
    const target = context.catalog.find(job)
    const { name } = target.job
    const leftMs = timerOf(context, target)?.leftMs
    if (leftMs === undefined) throw new InvalidInput(msg('{name} is not a paused timer.', { name }))
    return reschedule(context, target, onceAt(context.clock.wallMs() + leftMs), msg('Resumed {jobs}', { jobs: name }))
  },

  'timers.restart'(context, { job }) {
    const target = context.catalog.find(job)
    const { name } = target.job
    const lengthMs = timerLengthMs(target)
    if (lengthMs === undefined) throw new InvalidInput(msg('{name} is not a timer.', { name }))
    return reschedule(context, target, onceAt(context.clock.wallMs() + lengthMs), msg('Restarted {name}', { name }))
  },
}
