import { isDeepStrictEqual } from 'node:util'
import { actionKind } from '../../../shared/action'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import type { InboxItem } from '../../../shared/inbox'
import { JOB_DEFAULTS, type Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import type { Run } from '../../../shared/run'
import type { ActionAlert } from '../../actions/action'
import type { Catalog } from '../../store/catalog/catalog'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Clock } from '../../system/clock'
import type { Recorder } from '../recorder'
import type { Ending } from '../runs/life'
import type { OpenRuns } from '../runs/open-runs'
import type { Timetables } from '../slots/timetables'
import type { Driver } from '../time/driver'
import type { Inbox } from './inbox'
import { itemId } from './items'
import { overdueAtMs } from './overdue'

const OVERRUN_SLOTS = 3
const OVERDUE_AGAIN_MS = 7 * DAY_MS

/** When to tell the user that a job is in trouble: once for each spell of it, and weekly while it is overdue. */
export class JobAlerts {
  private readonly overlapsInARow = new Map<string, number>()
  private readonly toldOfWaitingAt = new Map<string, number>()

  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly driver: Driver,
    private readonly inbox: Inbox,
    private readonly timetables: Timetables,
    private readonly runs: OpenRuns,
  ) {}

  noteFailure(job: Job, run: Run, { runId, reason, output }: NonNullable<Run['lastFailure']>): void {
    const { failing, isEditedSinceFailure } = this.recorder.marks(job.id)
    const earlier = this.recorder.state.inbox.get(itemId('failure', job.id))
    if (!failing || isEditedSinceFailure) this.recorder.mark(job.id, { failing: true, isEditedSinceFailure: false })
    // An item that the user dismissed stays away until the job has recovered or been edited, and fails anew.
    if (failing && !earlier && !isEditedSinceFailure) return
    const item = this.item('failure', job, msg('{name} failed', { name: job.name }), reason)
    // One file that can never be handled would fail every later run too.
    const drop = { label: msg('Give up the changed files'), call: 'jobs.dropChanges', input: { job: job.id } }
    const offers = this.recorder.marks(job.id).owedChanges ? [drop] : undefined
    const updated = { ...earlier, ...item, offers, due: run.due, runId, output, count: (earlier?.count ?? 0) + 1 }
    if (earlier || !mayRing(job, run.trigger)) this.inbox.put(updated)
    else this.inbox.raise(updated)
  }

  /** A warning alerts once until a run is clean again. Output alerts each time, as cron's mail does. */
  noteSuccess(job: Job, run: Run, output: string | undefined): void {
    const { id: jobId, name, alertOn = JOB_DEFAULTS.alertOn } = job
    const isWarning = run.outcome === 'warning' && alertOn !== 'failure' && actionKind(run).takesWorker
    const hasPrinted = alertOn === 'output' && run.outputBytes !== undefined
    const { isWarned = false } = this.recorder.marks(jobId)
    if (isWarning !== isWarned) this.recorder.mark(jobId, { isWarned: isWarning })
    if (!isWarning) this.inbox.withdraw(itemId('alert', jobId, 'warning'))
    if (!hasPrinted && (!isWarning || isWarned)) return
    const id = itemId('alert', jobId, isWarning ? 'warning' : 'output')
    const title = isWarning ? msg('{name} ended with a warning', { name }) : msg('{name} printed something', { name })
    const count = (this.recorder.state.inbox.get(id)?.count ?? 0) + 1
    const item = { ...this.item('alert', job, title, run.reason), id, runId: run.id, output, count }
    if (mayRing(job, run.trigger)) this.inbox.raise(item)
    else this.inbox.put(item)
  }

  /** The slot is over, with all its attempts and shards. */
  noteEnd(job: Job, run: Run, hasSucceeded: boolean, { incomplete, alerts }: Ending): void {
    const { id, name } = job
    if ((this.overlapsInARow.get(id) ?? 0) < OVERRUN_SLOTS) this.inbox.withdraw(itemId('overrun', id))
    this.overlapsInARow.delete(id)
    if (alerts) this.setAlerts(job, run, alerts)
    if (!hasSucceeded) return
    if (!incomplete) this.recorder.mark(id, { lastSuccessAt: this.clock.wallMs() })
    if (this.recorder.marks(id).failing) {
      this.recorder.mark(id, { failing: false })
      this.inbox.withdraw(itemId('failure', id))
      if (mayRing(job, run.trigger))
        this.inbox.tell(msg('{name} works again', { name }), msg('Its last run succeeded.'))
    }
    this.armOverdue(id)
  }

  noteOverlap(job: Job): void {
    const count = (this.overlapsInARow.get(job.id) ?? 0) + 1
    this.overlapsInARow.set(job.id, count)
    if (count !== OVERRUN_SLOTS || this.recorder.state.inbox.has(itemId('overrun', job.id))) return
    const message = msg('It has gone on for so long that {count} runs were skipped.', { count })
    this.inbox.raise(this.item('overrun', job, msg('{name} is still running', { name: job.name }), message))
  }

  noteWaiting(job: Job, reason: Text): void {
    this.toldOfWaitingAt.set(job.id, this.clock.wallMs())
    this.inbox.tell(job.name, reason)
  }

  followEdit({ job: was, secrets }: StoredJob, stored: StoredJob | undefined): void {
    const { id } = was
    if (!stored) {
      this.inbox.withdraw(itemId('notice', id))
      this.toldOfWaitingAt.delete(id)
      this.overlapsInARow.delete(id)
    } else if (this.recorder.marks(id).failing && !isDeepStrictEqual([was, secrets], [stored.job, stored.secrets]))
      this.recorder.mark(id, { isEditedSinceFailure: true })
  }

  /** The user has dealt with an action's alert. Says whether there was one. */
  clear(jobId: string, key: string): boolean {
    const { alerts = [] } = this.recorder.marks(jobId)
    if (alerts.includes(key)) this.recorder.mark(jobId, { alerts: alerts.filter((each) => each !== key) })
    this.inbox.withdraw(itemId('alert', jobId, key))
    return alerts.includes(key)
  }

  /** Sets the job's overdue alarm from its last success, and clears the alert if it no longer applies. */
  armOverdue(jobId: string): void {
    const stored = this.catalog.jobs.get(jobId)
    const deadlineMs = stored ? this.overdueAtMs(stored) : Infinity
    const { overdue, toldOverdueAt = 0 } = this.recorder.marks(jobId)
    const nowMs = this.clock.wallMs()
    this.driver.cancel('overdue-grace', jobId)
    if (overdue && deadlineMs <= nowMs)
      return this.driver.at('overdue', jobId, Math.min(toldOverdueAt, nowMs) + OVERDUE_AGAIN_MS)
    if (overdue) {
      this.recorder.mark(jobId, { overdue: false })
      this.inbox.withdraw(itemId('overdue', jobId))
    }
    this.driver.at('overdue', jobId, deadlineMs)
  }

  /** A catch-up that is about to run gets a minute in which to make the alert needless. */
  onOverdue(stored: StoredJob, isGraceOver: boolean): void {
    const { job } = stored
    const nowMs = this.clock.wallMs()
    if (this.overdueAtMs(stored) > nowMs) return this.armOverdue(job.id)
    const runs = this.runs.list(job.id).map(({ run }) => run)
    if (!isGraceOver && runs.some((run) => !run.waitingFor))
      return this.driver.after('overdue-grace', job.id, MINUTE_MS)
    const waiting = runs.find((run) => run.outcome === 'waiting')?.reason ?? ''
    const item = {
      ...this.item('overdue', job, msg('{name} is overdue', { name: job.name }), waiting),
      overdueSince: this.recorder.marks(job.id).lastSuccessAt ?? this.watchedSinceMs(stored),
    }
    this.recorder.mark(job.id, { overdue: true, toldOverdueAt: nowMs })
    this.armOverdue(job.id)
    // A snooze rings by itself when it ends.
    if (this.recorder.state.inbox.get(item.id)?.snoozedUntil !== undefined) return
    const wasJustTold = nowMs - (this.toldOfWaitingAt.get(job.id) ?? 0) < HOUR_MS
    if (wasJustTold) this.inbox.put(item)
    else this.inbox.raise(item)
  }

  private setAlerts(job: Job, run: Run, alerts: ActionAlert[]): void {
    const { alerts: known = [] } = this.recorder.marks(job.id)
    const keys = alerts.map(({ key }) => key)
    for (const key of known) if (!keys.includes(key)) this.inbox.withdraw(itemId('alert', job.id, key))
    if (!isDeepStrictEqual(known, keys)) this.recorder.mark(job.id, { alerts: keys })
    for (const { key, title, message, offers, needsChoice } of alerts) {
      const id = itemId('alert', job.id, key)
      const earlier = this.recorder.state.inbox.get(id)
      const item = { ...this.item('alert', job, title, message), id, runId: run.id, offers, needsChoice }
      if (earlier) this.inbox.put({ ...earlier, ...item, due: earlier.due })
      else if (known.includes(key) && !needsChoice) continue
      else if (mayRing(job, run.trigger)) this.inbox.raise(item)
      else this.inbox.put(item)
    }
  }

  private watchedSinceMs(stored: StoredJob): number {
    return Math.max(this.recorder.marks(stored.job.id).lastSuccessAt ?? 0, this.timetables.activeMs(stored))
  }

  private overdueAtMs(stored: StoredJob): number {
    const sinceMs = this.watchedSinceMs(stored)
    return overdueAtMs(stored.job, sinceMs, () => this.timetables.scheduled(stored).next(sinceMs))
  }

  private item(kind: InboxItem['kind'], job: Job, title: Text, message: Text): InboxItem {
    return { id: itemId(kind, job.id), kind, title, message, due: this.clock.wallMs(), count: 1, jobId: job.id }
  }
}

/** A disabled job makes no sound, unless the user has just run it by hand. */
function mayRing({ enabled }: Job, trigger: Run['trigger']): boolean {
  return enabled || trigger === 'manual'
}
