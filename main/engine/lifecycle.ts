import type { ApiEvent } from '../../shared/api'
import { isReminder } from '../../shared/inbox'
import { msg } from '../../shared/messages/text'
import type { Catalog } from '../store/catalog/catalog'
import type { StoredJob } from '../store/catalog/stored-job'
import type { Clock } from '../system/clock'
import type { Inbox } from './alerts/inbox'
import type { JobAlerts } from './alerts/job-alerts'
import type { Reminders } from './alerts/reminders'
import type { Housekeeping } from './housekeeping'
import type { Recorder } from './recorder'
import { stopLimitMs } from './runs/completion'
import type { Ending } from './runs/life'
import type { OpenRuns } from './runs/open-runs'
import type { TestRuns } from './runs/test-runs'
import type { Scheduler } from './scheduler'
import { endOf } from './slots/pauses'
import type { Planner } from './slots/planner'
import type { Timetables } from './slots/timetables'
import type { Watchers } from './slots/watchers'
import type { Alarm, AlarmKind, Driver, Passage } from './time/driver'
import type { TimeKeeper } from './time/time-keeper'

const QUIT: Ending = { outcome: 'interrupted', reason: msg('Tickwheel was closed during this run.') }

/** It hands each alarm to the unit that set it, and so needs all of those. */
interface Needs {
  catalog: Catalog
  clock: Clock
  recorder: Recorder
  driver: Driver
  time: TimeKeeper
  timetables: Timetables
  planner: Planner
  watchers: Watchers
  runs: OpenRuns
  testRuns: TestRuns
  scheduler: Scheduler
  inbox: Inbox
  reminders: Reminders
  alerts: JobAlerts
  housekeeping: Housekeeping
  emit(event: ApiEvent): void
}

/** The three things that happen to the engine as a whole: it opens, it wakes, and it closes. */
export class Lifecycle {
  constructor(private readonly needs: Needs) {}

  /** Catches up with what happened while no engine ran. It starts nothing. */
  async open(mode: 'live' | 'edit' | 'read'): Promise<void> {
    const { catalog, clock, inbox, recorder, scheduler, time, timetables, watchers } = this.needs
    const { state } = recorder
    const nowMs = clock.wallMs()
    const ownZone = timetables.zone
    timetables.zone = state.zone ?? ownZone
    if (state.closedAt === undefined && state.seenAt > 0)
      recorder.record({ closed: state.seenAt, closedBy: this.crashedBy(nowMs) })
    // A command's zone may be just its own TZ, so a command that writes never moves the jobs to another.
    if (mode === 'edit') timetables.zone = ownZone
    const fromMs = state.closedAt ?? Math.min(nowMs, catalog.jobs.values().next().value?.activeAt ?? nowMs)
    const { correctedByMs } = time.reconcile({ fromMs, nowMs, slept: false, stepMs: 0 }, true)
    if (mode === 'read') return
    if (correctedByMs) this.followCorrection(correctedByMs)
    for (const stored of catalog.jobs.values()) watchers.start(stored)

    // A reminder that was claimed just before a crash may never have been shown.
    const unshown = [...state.inbox.values()].filter((item) => isReminder(item) && state.open.has(item.runId ?? ''))
    await scheduler.probe('running')
    await scheduler.probe('orphaned')
    if (mode === 'edit') return
    this.goLive(Math.min(fromMs, nowMs))
    for (const item of unshown) inbox.raise(item)
    this.turn()
  }

  /** Ends the runs in flight. Waiting ones stay owed. */
  async close(): Promise<void> {
    const { driver, housekeeping, recorder, runs, scheduler, testRuns, watchers } = this.needs
    watchers.stopAll()
    if (!driver.isRunning) return
    driver.stop()
    this.reviewRuns()
    const atWork = runs.list().filter(({ run }) => run.outcome === 'running' && !run.guest)
    const stops = atWork.map(({ run }) => scheduler.stop(run.jobId, QUIT, run.id))
    // The driver has stopped, so the limit for actions that do not end has a timer of its own.
    const jobs = atWork.map(({ run }) => this.needs.catalog.jobs.get(run.jobId)?.job)
    const limitMs = stopLimitMs(jobs.find((job) => job?.runAfter))
    let timer: NodeJS.Timeout | undefined
    const limit = new Promise((resolve) => (timer = setTimeout(resolve, limitMs)))
    await Promise.race([Promise.all([...stops, testRuns.stop(), housekeeping.settled()]), limit])
    clearTimeout(timer)
    for (const { run } of atWork)
      if (runs.find(run.id)?.phase === 'stopping') scheduler.send(run.jobId, { type: 'alarm', runId: run.id })
    recorder.record({ closed: this.needs.clock.wallMs() })
  }

  /** Looks at the clock and the zone now, and does what is due. */
  wake(): void {
    if (this.needs.driver.isAsleep) this.turn()
  }

  /** The latest time at which a crash can have happened: a running engine would have recorded the first owed slot. */
  private crashedBy(nowMs: number): number {
    const { catalog, planner, recorder } = this.needs
    let firstMs = nowMs
    for (const stored of catalog.jobs.values()) firstMs = Math.min(firstMs, planner.nextSettling(stored))
    return Math.max(firstMs, Math.min(recorder.state.seenAt, nowMs))
  }

  private goLive(closedAtMs: number): void {
    const { driver, inbox, recorder, scheduler, timetables, watchers } = this.needs
    const until = this.needs.clock.wallMs()
    const from = Math.min(recorder.state.closedBy ?? closedAtMs, until)
    const lastSeenAt = closedAtMs < from ? closedAtMs : undefined
    driver.start(() => this.wake())
    recorder.record({ gap: { cause: 'closed', from, until, lastSeenAt }, zone: timetables.zone })
    inbox.resume()
    for (const stored of this.needs.catalog.jobs.values()) {
      scheduler.prepare(stored)
      watchers.start(stored)
    }
    void watchers.removeUnusedFiles().catch(() => {})
    this.armAll()
    watchers.tell('startup', undefined)
  }

  private turn(): void {
    const { driver, housekeeping, planner, recorder, scheduler } = this.needs
    const passage = driver.readClocks()
    scheduler.guarded(() => this.followTime(passage))
    const rung: Alarm[] = []
    // A catch-up that is due at the same wake comes first, since it may make an overdue alert needless.
    for (const alarm of driver.takeDue()) {
      rung.push(alarm)
      if (alarm.kind !== 'overdue') this.ring(alarm)
    }
    for (const alarm of rung) if (alarm.kind === 'overdue') this.ring(alarm)
    scheduler.dispatch()
    scheduler.guarded(() => housekeeping.look())
    driver.sleep()

    // The next slots are looked for only once the due work is on its way, so that the search never delays it.
    const spent = rung.filter(({ kind }) => kind === 'slot' || kind === 'warning')
    if (spent.length === 0) return
    void recorder.syncProblem().then(() => {
      for (const { id } of spent) scheduler.guarded(() => planner.arm(id))
    })
  }

  private ring({ kind, id }: Alarm): void {
    this.needs.scheduler.guarded(() => this.onAlarm[kind](id, this.needs.catalog.jobs.get(id)))
  }

  private readonly onAlarm: Record<AlarmKind, (id: string, stored?: StoredJob) => unknown> = {
    slot: (_, stored) => stored && this.needs.scheduler.settle(stored),
    warning: (_, stored) => stored && this.needs.reminders.warn(stored),
    overdue: (_, stored) => stored && this.needs.alerts.onOverdue(stored, false),
    'overdue-grace': (_, stored) => stored && this.needs.alerts.onOverdue(stored, true),
    'pause-end': () => this.needs.emit({ type: 'changed', topics: ['jobs'] }),
    'quiet-end': () => this.needs.inbox.releaseHeld(),
    watcher: (key) => this.needs.watchers.onAlarm(key),
    item: (id) => this.needs.inbox.onAlarm(id),
    'test-timeout': (runId) => this.needs.testRuns.timeOut(runId),
    run: (runId) => {
      const jobId = this.needs.runs.find(runId)?.run.jobId
      if (jobId !== undefined) this.needs.scheduler.send(jobId, { type: 'alarm', runId })
    },
  }

  private followTime(passage: Passage): void {
    const { haveSlotsMoved, correctedByMs } = this.needs.time.reconcile(passage)
    if (correctedByMs) this.followCorrection(correctedByMs)
    if (haveSlotsMoved) this.armAll()
    if (haveSlotsMoved || passage.slept || passage.stepMs !== 0)
      this.needs.emit({ type: 'changed', topics: ['jobs', 'runs'] })
    if (passage.slept) this.needs.watchers.tell('wake', undefined)
  }

  private followCorrection(backMs: number): void {
    for (const jobId of this.needs.runs.jobIds()) this.needs.scheduler.send(jobId, { type: 'clock-corrected', backMs })
    this.needs.inbox.followCorrection(backMs)
  }

  private reviewRuns(): void {
    for (const jobId of this.needs.runs.jobIds()) this.needs.scheduler.send(jobId, { type: 'review' })
  }

  private armAll(): void {
    const { alerts, catalog, inbox, planner } = this.needs
    this.reviewRuns()
    for (const jobId of catalog.jobs.keys()) {
      planner.arm(jobId)
      alerts.armOverdue(jobId)
    }
    planner.armPauseEnd('', endOf(catalog.scriptsPause))
    inbox.releaseHeld()
  }
}
