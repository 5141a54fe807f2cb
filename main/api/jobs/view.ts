import { schedulesOf } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { FINAL_OUTCOMES } from '../../../shared/run'
import { jobWithoutSecrets } from '../../../shared/secrets'
import type { JobState, JobView } from '../../../shared/views'
import { hasTimes, traitsOf } from '../../../shared/schedule'
import { pausedUntil } from '../../engine/slots/pauses'
import { describeSchedule } from '../../schedule/describe'
import { isPausedAt, type StoredJob } from '../../store/catalog/stored-job'
import { isElsewhere, whereItRuns } from '../../system/host'
import type { Context } from '../context'

export function statusOf(
  context: Context,
  stored: StoredJob,
  next: number | undefined = nextRun(context, stored),
): Pick<JobState, 'status' | 'detail'> {
  const { catalog, clock, engine } = context
  const { job } = stored
  const open = engine.openRuns(job.id)
  const waiting = open.find((run) => run.outcome === 'waiting')
  if (open.some((run) => run.outcome === 'running')) return { status: 'running' }
  if (engine.hasOrphans(job.id))
    return { status: 'running', detail: msg('A script that outlived a crash is still running.') }
  if (waiting) return { status: 'waiting', detail: waiting.reason }
  if (isElsewhere(job)) return { status: 'elsewhere', detail: whereItRuns(job) }
  if (stored.finishedAt !== undefined) return { status: 'finished' }
  if (stored.unapproved)
    return { status: 'needs-approval', detail: msg('It was imported, and runs nothing until you enable it.') }
  if (!job.enabled) return { status: 'disabled' }
  if (pausedUntil(catalog, stored) > clock.wallMs()) return { status: 'paused' }
  const inForce = schedulesOf(job).filter((schedule) => {
    const { leader } = traitsOf(schedule)
    return !leader || catalog.jobs.has(leader.job)
  })
  if (inForce.length === 0) return { status: 'finished', detail: msg('The job that it followed has been deleted.') }
  if (!inForce.some(hasTimes) && engine.timetables.delayedEvents(stored).length === 0) return { status: 'on-demand' }
  if (next !== undefined) return { status: 'scheduled' }
  if (engine.timetables.awaitsDone(stored))
    return { status: 'waiting', detail: msg('Its next time counts from when you mark it as done.') }
  if (engine.timetables.skips(stored).some((due) => due > clock.wallMs()))
    return { status: 'skipped', detail: msg('Its last time is skipped. Undo the skip to have it run.') }
  if (engine.timetables.firstOpen(stored) !== undefined && !engine.isLive)
    return { status: 'waiting', detail: msg('Waiting for Tickwheel to start.') }
  if (!inForce.every(hasTimes)) return { status: 'on-demand' }
  if (engine.reminders.unanswered(job.id).length > 0)
    return { status: 'waiting', detail: msg('It has rung, and is not done yet.') }
  return { status: 'finished', detail: engine.timetables.fault(stored) }
}

/** The job's next run, by its schedule, as an extra, or some time after an event. */
export function nextRun({ engine }: Context, stored: StoredJob): number | undefined {
  const { timetables } = engine
  const extras = [...timetables.owedExtras(stored), ...timetables.delayedEvents(stored)]
  const nextMs = Math.min(timetables.nextToRun(stored) ?? Infinity, ...extras)
  return nextMs === Infinity ? undefined : nextMs
}

function describeJob({ catalog, engine }: Context, { job, deletedLeaders }: StoredJob): Text {
  const nameOf = (id: string): string | undefined =>
    (catalog.jobs.get(id)?.job ?? deletedLeaders?.find((leader) => leader.id === id))?.name
  return schedulesOf(job)
    .map((schedule) => describeSchedule(schedule, nameOf, engine.zone))
    .reduce((first, further) => msg('{first}; also: {further}', { first, further }))
}

export function jobView(context: Context, stored: StoredJob): JobView {
  const { catalog, clock, engine } = context
  const { job } = stored
  const { lastSuccessAt, doneAt, doneRunId, recent = '', failing = false, overdue = false } = engine.marks(job.id)
  const nowMs = clock.wallMs()
  const next = nextRun(context, stored)
  const pauseEndMs = pausedUntil(catalog, stored)
  const state: JobState = {
    ...statusOf(context, stored, next),
    description: describeJob(context, stored),
    next,
    isPaused: isPausedAt(stored.pause, nowMs) || undefined,
    pausedUntil: pauseEndMs > nowMs && pauseEndMs < Infinity ? pauseEndMs : undefined,
    skipped: engine.timetables
      .skips(stored)
      .filter((due) => due > nowMs)
      .map((due) => ({ due })),
    extra: engine.timetables.owedExtras(stored).map((due) => ({ due })),
    lastSuccessAt,
    lastDoneAt: doneAt || undefined,
    lastDoneRunId: doneRunId,
    unanswered: engine.reminders.unanswered(job.id).length || undefined,
    recent: [...recent].flatMap((digit) => FINAL_OUTCOMES[Number(digit)] ?? []),
    failing,
    hasOwedChanges: engine.owedChanges.of(job.id)?.isTried,
    overdue,
    calendar: catalog.calendarOf(stored)?.name,
    secretVersions: stored.secrets,
  }
  return { ...jobWithoutSecrets(job), state }
}
