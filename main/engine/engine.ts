// The engine as the API sees it.
//
// A slot's way through it: the driver wakes the lifecycle with the alarms that are due. The planner says which slots a
// job owes. The scheduler passes each to the transition function and carries out the effects that come back, and the
// performer reports how the action ended. Whatever must survive a crash goes to the journal through the recorder.
import { setTimeout as delay } from 'node:timers/promises'
import { actionKind } from '../../shared/action'
import { SECOND_MS } from '../../shared/duration'
import { jobTraits, overlapOf } from '../../shared/job'
import { list, msg, type Text } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import type { ProcessIdentity, Run } from '../../shared/run'
import type { RunView } from '../../shared/views'
import type { Timetable } from '../schedule/timetable'
import type { Patch } from '../store/catalog/format'
import type { StoredJob } from '../store/catalog/stored-job'
import type { InboxChange, JobMarks } from '../store/journal/entries'
import type { Inbox } from './alerts/inbox'
import type { Reminders } from './alerts/reminders'
import { assemble, type Units } from './assemble'
import { EditQueue, type EditedEngine } from './edits/queue'
import type { Moment } from './edits/revise'
import { Lifecycle } from './lifecycle'
import type { EngineParts } from './parts'
import { absentDrives, unmeasured, unmetConditions } from './runs/conditions'
import type { Ending } from './runs/life'
import { STOPPED } from './runs/records'
import { RunViews } from './runs/run-views'
import { TestRuns } from './runs/test-runs'
import { isAtWork } from './runs/waiting'
import { Scheduler } from './scheduler'
import type { Timetables } from './slots/timetables'

const CHECK_WAIT_MS = 2 * SECOND_MS

export class Engine implements EditedEngine {
  readonly edits: EditQueue
  readonly timetables: Timetables
  readonly inbox: Inbox
  readonly reminders: Reminders
  readonly testRuns: TestRuns
  private readonly units: Units
  private readonly scheduler: Scheduler
  private readonly lifecycle: Lifecycle
  private readonly views: RunViews

  constructor(private readonly parts: EngineParts) {
    const units = (this.units = assemble(parts))
    this.edits = new EditQueue(parts.catalog, this)
    this.timetables = units.timetables
    this.inbox = units.inbox
    this.reminders = units.reminders
    this.testRuns = new TestRuns(parts, units.driver)
    this.scheduler = new Scheduler(parts, units)
    this.lifecycle = new Lifecycle(parts, units, this.scheduler, this.testRuns)
    this.views = new RunViews(parts, units.runs, units.performer, units.planner, units.time)
  }

  get isLive(): boolean {
    return this.units.driver.isRunning
  }

  get zone(): string {
    return this.timetables.zone
  }

  /** Only a `live` engine goes on to start anything, and one for reading records nothing. */
  async open(mode: 'live' | 'edit' | 'read'): Promise<void> {
    await this.lifecycle.open(mode)
    if (mode === 'read') await this.views.findCrashed()
  }

  close(): Promise<void> {
    return this.lifecycle.close()
  }

  /** Looks at the clock and the zone now, as after a resume. */
  wake(): void {
    this.lifecycle.wake()
  }

  /** What the rules for edits may ask of the engine. */
  moment(nowMs: number = this.parts.clock.wallMs()): Moment {
    const { timetables } = this
    return {
      nowMs,
      zone: timetables.zone,
      timetableOf: (stored) => timetables.forecast(stored),
      handledUntil: (stored) => timetables.handledUntil(stored),
      handledMs: (jobId) => this.marks(jobId).handled ?? 0,
      runsCounted: (stored) => timetables.chainOf(stored)?.slots ?? 0,
    }
  }

  isWaiting(stored: StoredJob): boolean {
    if (this.openRuns(stored.job.id).some(({ outcome }) => outcome === 'waiting')) return true
    // With no engine running, a one-off that has come due has no record yet.
    const dueMs = jobTraits(stored.job).isSingle && this.timetables.firstOpen(stored)
    return dueMs !== undefined && dueMs <= this.parts.clock.wallMs()
  }

  applyEdit(patch: Patch): void {
    this.lifecycle.applyEdit(patch)
  }

  /** The inbox items that the edit will take out, in the form in which undo can bring them back. */
  withdrawnBy({ put = [], remove = [] }: Patch): InboxChange[] {
    const edits = [...put.map((stored) => [stored.job.id, stored] as const), ...remove.map((id) => [id] as const)]
    return edits.flatMap(([jobId, stored]) => {
      const before = this.parts.catalog.jobs.get(jobId)
      return before ? this.reminders.outdatedBy(before, stored).map((item) => this.reminders.answerOf(item, false)) : []
    })
  }

  /** Waits a moment for drives and the keyring to be checked, so that the answer can say what the runs are doing. */
  async runNow({ job }: StoredJob): Promise<Run[]> {
    const runs = this.scheduler.send(job.id, { type: 'run-now' })
    this.scheduler.dispatch()
    const checked = Promise.all(runs.map(({ id }) => this.scheduler.whenChecked(id)))
    await Promise.race([checked, delay(CHECK_WAIT_MS, undefined, { ref: false })])
    this.scheduler.dispatch()
    return runs.map((run) => this.units.runs.find(run.id)?.run ?? run)
  }

  /** Puts a reminder that is due and has not rung into the inbox, so that it can be answered with no engine running. */
  collect(stored: StoredJob): void {
    this.lifecycle.settle(stored)
    this.scheduler.send(stored.job.id, { type: 'collect' })
  }

  /** Settles once they have ended, with how many there were. */
  async stopJob(jobId: string): Promise<number> {
    const delayed = this.units.eventSlots.dropDelayed(jobId, STOPPED.reason)
    this.scheduler.sendAll(jobId, delayed)
    return delayed.length + (await this.scheduler.stop(jobId, STOPPED))
  }

  stopRun(runId: string): Promise<number> {
    const jobId = this.units.runs.find(runId)?.run.jobId
    return jobId === undefined ? this.testRuns.stop(runId) : this.scheduler.stop(jobId, STOPPED, runId)
  }

  /** Gives `tickwheel run` the runs that it is to perform in its own process. A reminder comes back finished. */
  async claim(stored: StoredJob, guest: ProcessIdentity): Promise<Run[]> {
    const { job } = stored
    const { id, name } = job
    // A guest cannot wait, so what would hold the run back refuses it.
    const absent = (await absentDrives(this.parts, stored)).map(({ state }) => state)
    if (absent.length > 0) throw new Failure(msg('{name} cannot run: {causes}.', { name, causes: list(absent) }))
    if (overlapOf(job) !== 'allow' && this.units.runs.list(id).some(isAtWork))
      throw new Failure(msg('{name} is already running.', { name }))
    const runs = this.scheduler.send(id, { type: 'run-now', guest })
    if (actionKind(job.action).takesWorker) return runs.map((run) => this.findRun(run.id) ?? run)
    return Promise.all(runs.map((run) => this.scheduler.whenStopped(run.id)))
  }

  /** Records how a claimed run ended. */
  report(runId: string, ending: Ending): Promise<Run> {
    const open = this.units.runs.find(runId)
    if (!open?.run.guest || open.phase === 'orphaned') throw new Failure(msg('That run has already been recorded.'))
    const ended = this.scheduler.whenStopped(runId)
    this.scheduler.send(open.run.jobId, { type: 'ended', runId, ending })
    return ended
  }

  /** The job's slots as they are expected to come. */
  timetable(stored: StoredJob): Timetable {
    return this.timetables.forecast(stored)
  }

  marks(jobId: string): JobMarks {
    return this.units.recorder.marks(jobId)
  }

  /** Whether processes of an interrupted run are still at work. */
  hasOrphans(jobId: string): boolean {
    return this.isLive && this.units.runs.list(jobId).some(({ phase }) => phase === 'orphaned')
  }

  openRuns(jobId?: string): RunView[] {
    return this.views.open(jobId)
  }

  /** The open runs, and the slots that came due and have no record yet: with no engine, or in a pause. */
  unrecordedRuns(jobId?: string): RunView[] {
    return this.views.unrecorded(jobId)
  }

  findRun(runId: string): RunView | undefined {
    return this.views.find(runId) ?? this.testRuns.find(runId)
  }

  /** Says whether the job had an alert with this key. */
  clearAlert(jobId: string, key: string): boolean {
    return this.units.alerts.clear(jobId, key)
  }

  async unmetConditions(stored: StoredJob): Promise<Text[]> {
    return (await unmetConditions(this.parts, stored).catch(unmeasured)).map(({ state }) => state)
  }

  async flushed(): Promise<void> {
    await this.parts.ledger.synced()
  }

  /** Settles once all is on disk and no tidying is under way. */
  async atRest(): Promise<void> {
    await this.edits.settled()
    await this.units.housekeeping.settled()
    await this.flushed()
  }
}
