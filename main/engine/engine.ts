// The engine as the API sees it.
//
// A slot's way through it: the driver wakes the lifecycle with the alarms that are due. The planner says which slots a
// job owes. The scheduler passes each to the transition function and carries out the effects that come back, and the
// performer reports how the action ended. Whatever must survive a crash goes to the journal through the recorder.
import { setTimeout as delay } from 'node:timers/promises'
import { actionKind } from '../../shared/action'
import type { ApiEvent } from '../../shared/api'
import { SECOND_MS } from '../../shared/duration'
import { overlapOf } from '../../shared/job'
import { list, msg, type Text } from '../../shared/messages/text'
import { Failure, textOf } from '../../shared/problem'
import type { ProcessIdentity, Run } from '../../shared/run'
import type { RunView } from '../../shared/views'
import type { Actions } from '../actions/perform'
import { NO_SLOTS } from '../schedule/compile'
import type { Timetable } from '../schedule/timetable'
import type { Catalog } from '../store/catalog/catalog'
import type { Patch } from '../store/catalog/format'
import type { StoredJob } from '../store/catalog/stored-job'
import type { JobMarks } from '../store/journal/entries'
import type { Ledger } from '../store/journal/ledger'
import type { Logs } from '../store/logs/logs'
import type { Secrets } from '../store/secrets/secrets'
import type { Clock } from '../system/clock'
import type { Platform } from '../system/platform'
import { Answers } from './alerts/answers'
import { Inbox } from './alerts/inbox'
import { itemId } from './alerts/items'
import { JobAlerts } from './alerts/job-alerts'
import { Reminders } from './alerts/reminders'
import { EditEffects } from './edits/effects'
import { JournalChanges } from './edits/journal-changes'
import { EditQueue } from './edits/queue'
import { revised, type Moment } from './edits/revise'
import { SlotEdits } from './edits/slots'
import { Housekeeping } from './housekeeping'
import { Lifecycle } from './lifecycle'
import { Recorder } from './recorder'
import { absentDrives, passedOver, unmeasured, unmetConditions, type Probes } from './runs/conditions'
import type { Ending, UnmetCondition } from './runs/life'
import { OpenRuns } from './runs/open-runs'
import { Performer } from './runs/performer'
import { Pings } from './runs/pings'
import { STOPPED } from './runs/records'
import { RunViews } from './runs/run-views'
import { TestRuns } from './runs/test-runs'
import { isAtWork } from './runs/waiting'
import { Scheduler } from './scheduler'
import { Chains } from './slots/chains'
import { EventSlots } from './slots/event-slots'
import { Occurrences } from './slots/occurrences'
import { OwedChanges } from './slots/owed-changes'
import { Planner } from './slots/planner'
import { Timetables } from './slots/timetables'
import { Watchers } from './slots/watchers'
import { Corrections } from './time/corrections'
import { Driver } from './time/driver'
import { TimeKeeper } from './time/time-keeper'

const CHECK_WAIT_MS = 2 * SECOND_MS

/** The world outside the engine. Tests replace the clock, the platform and the actions. */
interface Surroundings {
  /** The data folder. */
  home: string
  clock: Clock
  platform: Platform
  actions: Actions
  catalog: Catalog
  ledger: Ledger
  logs: Logs
  secrets: Pick<Secrets, 'read' | 'obstacle'>
  emit(event: ApiEvent): void
}

export class Engine {
  readonly timetables: Timetables
  readonly occurrences: Occurrences
  readonly owedChanges: OwedChanges
  readonly inbox: Inbox
  readonly reminders: Reminders
  readonly answers: Answers
  readonly edits: EditQueue
  readonly effects: EditEffects
  readonly slotEdits: SlotEdits
  readonly testRuns: TestRuns
  private readonly clock: Clock
  private readonly probes: Probes
  private readonly performer: Performer
  private readonly pings: Pings
  private readonly recorder: Recorder
  private readonly driver: Driver
  private readonly time: TimeKeeper
  private readonly runs: OpenRuns
  private readonly eventSlots: EventSlots
  private readonly alerts: JobAlerts
  private readonly housekeeping: Housekeeping
  private readonly scheduler: Scheduler
  private readonly lifecycle: Lifecycle
  private readonly views: RunViews

  /** Each unit is handed the ones that it uses, all made before it. The few calls the other way are given as functions. */
  constructor({ home, clock, platform, actions, catalog, ledger, logs, secrets, emit }: Surroundings) {
    const moment = (): Moment => this.moment()
    const recorder = new Recorder(ledger, emit)
    const driver = new Driver(clock)
    const runs = new OpenRuns(ledger.state)

    const timetables = new Timetables(catalog, ledger, clock, platform.zone())
    const occurrences = new Occurrences(clock, recorder, timetables)
    const chains = new Chains(clock, recorder, timetables, runs)
    const corrections = new Corrections(catalog, recorder, timetables, occurrences)
    const time = new TimeKeeper(clock, platform, recorder, driver, timetables, corrections)
    const planner = new Planner(catalog, clock, recorder, driver, timetables, occurrences, chains)
    const eventSlots = new EventSlots(catalog, clock, recorder, timetables)
    const owedChanges = new OwedChanges(home, recorder, runs)

    const inbox = new Inbox(catalog, clock, platform, emit, recorder, driver, timetables, (itemId, button) => {
      if (this.isLive) this.unattended(this.answers.press(itemId, button))
    })
    const reminders = new Reminders(clock, recorder, inbox, timetables, planner)
    const alerts = new JobAlerts(catalog, clock, recorder, driver, inbox, timetables, runs)
    const housekeeping = new Housekeeping(home, catalog, ledger, clock, timetables, inbox, (summary, matches) =>
      this.removeJobs(summary, matches),
    )

    const pings = new Pings(secrets, ({ id, name }, problem) => {
      if (problem) inbox.notice(`ping-${id}`, msg('{name} could not ping its monitor', { name }), problem)
      else inbox.withdraw(itemId('notice', `ping-${id}`))
    })
    const tools = { actions, logs, platform, secrets, pings }
    const performer = new Performer(tools, home, catalog, ledger, emit)
    const testRuns = new TestRuns(tools, home, catalog, clock, emit, driver)
    const watchers = new Watchers({
      home,
      catalog,
      clock,
      platform,
      actions,
      recorder,
      driver,
      timetables,
      runs,
      owedChanges,
      inbox,
      fire: (stored, event, delayMs) => this.scheduler.sendAll(stored.job.id, eventSlots.take(stored, event, delayMs)),
      disable: (jobId) => this.unattended(this.disable(jobId)),
    })
    const scheduler = new Scheduler({
      catalog,
      clock,
      recorder,
      driver,
      time,
      timetables,
      planner,
      watchers,
      owedChanges,
      runs,
      performer,
      inbox,
      reminders,
      alerts,
      housekeeping,
    })

    const journalChanges = new JournalChanges(catalog, clock, recorder, inbox, occurrences, chains)
    const effects = new EditEffects({
      catalog,
      clock,
      timetables,
      occurrences,
      planner,
      eventSlots,
      watchers,
      runs,
      scheduler,
      inbox,
      reminders,
      alerts,
      journalChanges,
      emit,
    })
    const edits = new EditQueue(catalog, clock, effects, (patch) => this.putInForce(patch))

    this.answers = new Answers({
      catalog,
      clock,
      recorder,
      timetables,
      occurrences,
      chains,
      reminders,
      scheduler,
      effects,
      edits,
      moment,
    })
    this.slotEdits = new SlotEdits(timetables, occurrences, moment)
    this.lifecycle = new Lifecycle({
      catalog,
      clock,
      recorder,
      driver,
      time,
      timetables,
      planner,
      watchers,
      runs,
      testRuns,
      scheduler,
      inbox,
      reminders,
      alerts,
      housekeeping,
      emit,
    })
    this.views = new RunViews(catalog, runs, performer, planner, time)
    this.clock = clock
    this.probes = tools
    this.performer = performer
    this.pings = pings
    this.recorder = recorder
    this.driver = driver
    this.time = time
    this.runs = runs
    this.timetables = timetables
    this.occurrences = occurrences
    this.eventSlots = eventSlots
    this.owedChanges = owedChanges
    this.inbox = inbox
    this.reminders = reminders
    this.alerts = alerts
    this.housekeeping = housekeeping
    this.testRuns = testRuns
    this.scheduler = scheduler
    this.effects = effects
    this.edits = edits
  }

  get isLive(): boolean {
    return this.driver.isRunning
  }

  get zone(): string {
    return this.timetables.zone
  }

  /** Only a `live` engine goes on to start anything, and one for reading records nothing. */
  async open(mode: 'live' | 'edit' | 'read'): Promise<void> {
    await this.lifecycle.open(mode)
    if (mode === 'read') await this.views.findCrashed()
  }

  async close(): Promise<void> {
    this.edits.close()
    await this.lifecycle.close()
    await this.pings.close()
  }

  /** Looks at the clock and the zone now, as after a resume. */
  wake(): void {
    this.lifecycle.wake()
  }

  /** What the rules for edits may ask of the engine. */
  moment(nowMs: number = this.clock.wallMs()): Moment {
    const { timetables } = this
    return {
      nowMs,
      zone: this.time.isZoneCertain ? timetables.zone : undefined,
      slotsOf(stored, triggerId) {
        if (triggerId === undefined) return timetables.scheduled(stored)
        return timetables.courses(stored).find(({ trigger }) => trigger.id === triggerId)?.trigger.slots ?? NO_SLOTS
      },
      handledMs: (jobId) =>
        Math.max(0, ...Object.values(this.marks(jobId).progress ?? {}).map(({ handled }) => handled?.at ?? 0)),
      runsCounted: (stored) => timetables.chainOf(stored)?.slots ?? 0,
    }
  }

  /** Waits a moment for drives and the keyring to be checked, so that the answer can say what the runs are doing. */
  async runNow({ job }: StoredJob, env?: Record<string, string>): Promise<Run[]> {
    const runs = this.scheduler.send(job.id, { type: 'run-now', envNames: env && this.performer.keepEnv(env) })
    this.scheduler.dispatch()
    const checked = Promise.all(runs.map(({ id }) => this.scheduler.whenChecked(id)))
    await Promise.race([checked, delay(CHECK_WAIT_MS, undefined, { ref: false })])
    this.scheduler.dispatch()
    return runs.map((run) => this.runs.find(run.id)?.run ?? run)
  }

  /** Settles once they have ended, with how many there were. */
  async stopJob(jobId: string): Promise<number> {
    this.owedChanges.hold(jobId)
    const delayed = this.eventSlots.dropDelayed(jobId, STOPPED.reason)
    this.scheduler.sendAll(jobId, delayed)
    return delayed.length + (await this.scheduler.stop(jobId, STOPPED))
  }

  stopRun(runId: string): Promise<number> {
    const jobId = this.runs.find(runId)?.run.jobId
    if (jobId === undefined) return this.testRuns.stop(runId)
    this.owedChanges.hold(jobId)
    return this.scheduler.stop(jobId, STOPPED, runId)
  }

  /** Gives `tickwheel run` the runs that it is to perform in its own process. A reminder comes back finished. */
  async claim(stored: StoredJob, guest: ProcessIdentity, env?: Record<string, string>): Promise<Run[]> {
    const { job } = stored
    const { id, name } = job
    // A guest cannot wait, so what would hold the run back refuses it.
    const absent = (await absentDrives(this.probes, stored)).map(({ state }) => state)
    if (absent.length > 0) throw new Failure(msg('{name} cannot run: {causes}.', { name, causes: list(absent) }))
    if (overlapOf(job) !== 'allow' && this.runs.list(id).some(isAtWork))
      throw new Failure(msg('{name} is already running.', { name }))
    const runs = this.scheduler.send(id, { type: 'run-now', guest, envNames: env && Object.keys(env) })
    if (actionKind(job.action).takesWorker) return runs.map((run) => this.findRun(run.id) ?? run)
    return Promise.all(runs.map((run) => this.scheduler.whenStopped(run.id)))
  }

  /** Records how a claimed run ended. */
  report(runId: string, ending: Ending): Promise<Run> {
    const open = this.runs.find(runId)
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
    return this.recorder.marks(jobId)
  }

  /** Whether processes of an interrupted run are still at work. */
  hasOrphans(jobId: string): boolean {
    return this.isLive && this.runs.list(jobId).some(({ phase }) => phase === 'orphaned')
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
    return this.alerts.clear(jobId, key)
  }

  unmetConditions(stored: StoredJob): Promise<UnmetCondition[]> {
    return unmetConditions(this.probes, stored).catch(unmeasured)
  }

  async passedOver(stored: StoredJob): Promise<Text[]> {
    const unmet = await passedOver(this.probes, stored, AbortSignal.timeout(CHECK_WAIT_MS)).catch(unmeasured)
    return unmet.map(({ need }) => need)
  }

  async flushed(): Promise<void> {
    await this.recorder.syncProblem()
  }

  /** Settles once all is on disk and no tidying is under way. */
  async atRest(): Promise<void> {
    await this.edits.settled()
    await this.housekeeping.settled()
    await this.flushed()
  }

  /** Settles once what the patch has changed in the journal is on disk, or with why it is not. */
  private async putInForce(patch: Patch): Promise<Text | undefined> {
    this.wake()
    this.effects.apply(patch)
    if (patch.settings) this.housekeeping.hurry()
    const problem = await this.recorder.syncProblem()
    return patch.journal?.length ? problem : undefined
  }

  private removeJobs(summary: Text, matches: (stored: StoredJob) => boolean): Promise<unknown> {
    return this.edits.edit(({ jobs }) => {
      const remove = [...jobs.values()].filter(matches).map(({ job }) => job.id)
      return { summary, remove, isUndoable: false }
    })
  }

  private disable(jobId: string): Promise<unknown> {
    return this.edits.edit(({ jobs }) => {
      const stored = jobs.get(jobId)
      const put = stored && [revised({ ...stored.job, enabled: false }, stored, this.moment())]
      return { summary: msg('Disabled {jobs}', { jobs: stored?.job.name ?? jobId }), put }
    })
  }

  /** For a change that no caller waits for, and that so has no other place for an error. */
  private unattended(change: Promise<unknown>): void {
    change.catch((error) => this.isLive && this.inbox.notice('call', msg('A change was not saved'), textOf(error)))
  }
}
