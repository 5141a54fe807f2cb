import { actionKind, type Action } from '../../shared/action'
import { isReminder } from '../../shared/inbox'
import { msg } from '../../shared/messages/text'
import type { Patch } from '../store/catalog/format'
import { hasSameTriggers, setsOf, type StoredJob } from '../store/catalog/stored-job'
import { itemId } from './alerts/items'
import type { Units } from './assemble'
import type { EngineParts } from './parts'
import { STOP_LIMIT_MS } from './runs/completion'
import type { Ending } from './runs/life'
import type { TestRuns } from './runs/test-runs'
import type { Scheduler } from './scheduler'
import { endOf } from './slots/pauses'
import type { Alarm, AlarmKind, Passage } from './time/driver'

const QUIT: Ending = { outcome: 'interrupted', reason: msg('Tickwheel was closed during this run.') }

const usesDateSets = ({ job }: StoredJob): boolean => setsOf(job).length > 0

/** The four things that happen to the engine as a whole: it opens, it wakes, the job list is edited, and it closes. */
export class Lifecycle {
  private readonly preparedKinds = new Set<Action['kind']>()

  constructor(
    private readonly parts: EngineParts,
    private readonly units: Units,
    private readonly scheduler: Scheduler,
    private readonly testRuns: TestRuns,
  ) {}

  /** Catches up with what happened while no engine ran. It starts nothing. */
  async open(mode: 'live' | 'edit' | 'read'): Promise<void> {
    const { catalog, clock } = this.parts
    const { recorder, time, timetables } = this.units
    const { state } = recorder
    const nowMs = clock.wallMs()
    const ownZone = timetables.zone
    timetables.zone = state.zone ?? ownZone
    if (state.closedAt === undefined && state.seenAt > 0)
      recorder.record({ closed: state.seenAt, closedBy: this.crashedBy(nowMs) })
    // A command's zone may be just its own TZ, so a command that writes never moves the jobs to another.
    if (mode === 'edit' && timetables.zone !== ownZone) {
      timetables.zone = ownZone
      timetables.forget()
    }
    const fromMs = state.closedAt ?? Math.min(nowMs, catalog.jobs.values().next().value?.activeAt ?? nowMs)
    const { correctedByMs } = time.reconcile({ fromMs, nowMs, slept: false, stepMs: 0 }, true)
    if (mode === 'read') return
    if (correctedByMs) this.followCorrection(correctedByMs)
    for (const stored of catalog.jobs.values()) this.scheduler.watchers.start(stored)

    // A reminder that was claimed just before a crash may never have been shown.
    const unshown = [...state.inbox.values()].filter((item) => isReminder(item) && state.open.has(item.runId ?? ''))
    await this.scheduler.probe('running')
    await this.scheduler.probe('orphaned')
    if (mode === 'edit') return
    this.goLive(Math.min(fromMs, nowMs))
    for (const item of unshown) this.units.inbox.raise(item)
    this.turn()
  }

  /** Ends the runs in flight. Waiting ones stay owed. */
  async close(): Promise<void> {
    const { driver, housekeeping, recorder, runs } = this.units
    const { scheduler } = this
    scheduler.watchers.stopAll()
    if (!driver.isRunning) return
    driver.stop()
    this.reviewRuns()
    const atWork = runs.list().filter(({ run }) => run.outcome === 'running' && !run.guest)
    const stops = atWork.map(({ run }) => scheduler.stop(run.jobId, QUIT, run.id))
    // The driver has stopped, so the limit for actions that do not end has a timer of its own.
    let timer: NodeJS.Timeout | undefined
    const limit = new Promise((resolve) => (timer = setTimeout(resolve, STOP_LIMIT_MS)))
    await Promise.race([Promise.all([...stops, this.testRuns.stop(), housekeeping.settled()]), limit])
    clearTimeout(timer)
    for (const { run } of atWork)
      if (runs.find(run.id)?.phase === 'stopping') scheduler.send(run.jobId, { type: 'alarm', runId: run.id })
    recorder.record({ closed: this.parts.clock.wallMs() })
  }

  /** Looks at the clock and the zone now, and does what is due. */
  wake(): void {
    if (this.units.driver.isAsleep) this.turn()
  }

  /** Puts a saved edit into force. What came due under the old definitions is settled under them first. */
  applyEdit(patch: Patch): void {
    const { exclusionSets, settings } = patch
    const { catalog, emit } = this.parts
    const { housekeeping, inbox, marks, planner, reminders, timetables } = this.units
    this.wake()
    const affected = this.affectedBy(patch)
    for (const before of affected.values()) {
      if (!before) continue
      this.settle(before)
      if (exclusionSets && usesDateSets(before)) marks.closePast(before)
    }
    catalog.apply(patch)
    if (exclusionSets) timetables.forget()
    for (const [id, before] of affected) this.followEdit(id, before)
    for (const change of patch.inbox ?? []) reminders.apply(change)
    planner.armPauseEnd('', endOf(catalog.scriptsPause))
    if (settings) {
      housekeeping.hurry()
      inbox.releaseHeld()
    }
    this.scheduler.dispatch()
    emit({ type: 'changed', topics: settings ? ['settings', 'jobs'] : ['jobs'] })
  }

  /** Gives the job's slots that have come due their records. */
  settle(stored: StoredJob): void {
    const { recorder, timetables } = this.units
    // A command may have a TZ of its own. It then cannot tell which slots have come, and leaves them to the engine.
    if ((recorder.state.zone ?? timetables.zone) === timetables.zone) this.scheduler.settle(stored)
  }

  /** The jobs whose slots a patch may change, by id, as they are before it. A new job is `undefined`. */
  private affectedBy({
    put = [],
    remove = [],
    scriptsPause,
    exclusionSets,
  }: Patch): Map<string, StoredJob | undefined> {
    const { jobs } = this.parts.catalog
    const ids = [...remove, ...put.map(({ job }) => job.id)]
    for (const [id, stored] of jobs) {
      if (scriptsPause !== undefined && actionKind(stored.job.action).isPausedWithAll) ids.push(id)
      if (exclusionSets && usesDateSets(stored)) ids.push(id)
    }
    return new Map(ids.map((id) => [id, jobs.get(id)]))
  }

  /** The latest time at which a crash can have happened: a running engine would have recorded the first owed slot. */
  private crashedBy(nowMs: number): number {
    const { planner, recorder, timetables } = this.units
    let firstMs = nowMs
    for (const stored of this.parts.catalog.jobs.values()) {
      const wakeMs = Math.max(planner.firstOwed(stored) ?? Infinity, timetables.slotsPausedUntil(stored))
      firstMs = Math.min(firstMs, wakeMs)
    }
    return Math.max(firstMs, Math.min(recorder.state.seenAt, nowMs))
  }

  private goLive(closedAtMs: number): void {
    const { driver, inbox, recorder, timetables } = this.units
    const until = this.parts.clock.wallMs()
    const from = Math.min(recorder.state.closedBy ?? closedAtMs, until)
    const lastSeenAt = closedAtMs < from ? closedAtMs : undefined
    driver.start(() => this.wake())
    recorder.record({ gap: { cause: 'closed', from, until, lastSeenAt }, zone: timetables.zone })
    inbox.resume()
    for (const stored of this.parts.catalog.jobs.values()) {
      this.prepare(stored)
      this.scheduler.watchers.start(stored)
    }
    void this.scheduler.watchers.removeUnusedFiles().catch(() => {})
    this.armAll()
    this.scheduler.watchers.tell('startup', undefined)
  }

  private turn(): void {
    const { driver, housekeeping, planner } = this.units
    const { scheduler } = this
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
    if (spent.length > 0)
      void this.parts.ledger.synced().then(() => spent.forEach(({ id }) => scheduler.guarded(() => planner.arm(id))))
  }

  private ring({ kind, id }: Alarm): void {
    this.scheduler.guarded(() => this.onAlarm[kind](id, this.parts.catalog.jobs.get(id)))
  }

  private readonly onAlarm: Record<AlarmKind, (id: string, stored?: StoredJob) => unknown> = {
    slot: (_, stored) => stored && this.scheduler.settle(stored),
    warning: (_, stored) => stored && this.units.reminders.warn(stored),
    overdue: (_, stored) => stored && this.units.alerts.onOverdue(stored, false),
    'overdue-grace': (_, stored) => stored && this.units.alerts.onOverdue(stored, true),
    'pause-end': () => this.parts.emit({ type: 'changed', topics: ['jobs'] }),
    'quiet-end': () => this.units.inbox.releaseHeld(),
    watcher: (key) => this.scheduler.watchers.onAlarm(key),
    item: (id) => this.units.inbox.onAlarm(id),
    'test-timeout': (runId) => this.testRuns.timeOut(runId),
    run: (runId) => {
      const jobId = this.units.runs.find(runId)?.run.jobId
      if (jobId !== undefined) this.scheduler.send(jobId, { type: 'alarm', runId })
    },
  }

  private followTime(passage: Passage): void {
    const { haveSlotsMoved, correctedByMs } = this.units.time.reconcile(passage)
    if (correctedByMs) this.followCorrection(correctedByMs)
    if (haveSlotsMoved) this.armAll()
    if (haveSlotsMoved || passage.slept || passage.stepMs !== 0)
      this.parts.emit({ type: 'changed', topics: ['jobs', 'runs'] })
    if (passage.slept) this.scheduler.watchers.tell('wake', undefined)
  }

  private followCorrection(backMs: number): void {
    for (const jobId of this.units.runs.jobIds()) this.scheduler.send(jobId, { type: 'clock-corrected', backMs })
    this.units.inbox.followCorrection(backMs)
  }

  private reviewRuns(): void {
    for (const jobId of this.units.runs.jobIds()) this.scheduler.send(jobId, { type: 'review' })
  }

  private armAll(): void {
    const { catalog } = this.parts
    const { alerts, inbox, planner } = this.units
    this.reviewRuns()
    for (const jobId of catalog.jobs.keys()) {
      planner.arm(jobId)
      alerts.armOverdue(jobId)
    }
    planner.armPauseEnd('', endOf(catalog.scriptsPause))
    inbox.releaseHeld()
  }

  private followEdit(jobId: string, before: StoredJob | undefined): void {
    const { alerts, driver, marks, planner, reminders, runs } = this.units
    const { watchers } = this.scheduler
    const stored = this.parts.catalog.jobs.get(jobId)
    if (before) {
      if (stored) marks.followEdit(stored, before)
      else this.units.timetables.forget(before)
      reminders.followEdit(before, stored)
      alerts.followEdit(before, stored)
    }
    if (runs.stateOf(jobId).size > 0) this.scheduler.send(jobId, { type: 'edited', before })
    planner.arm(jobId)
    alerts.armOverdue(jobId)
    if (!stored) return watchers.stop(jobId)
    if (driver.isRunning) this.prepare(stored)
    if (before && hasSameTriggers(stored, before)) return
    const reason = stored.job.enabled ? msg('The job was changed.') : msg('The job was disabled.')
    for (const event of this.units.eventSlots.dropDelayed(jobId, reason)) this.scheduler.send(jobId, event)
    if (stored.job.enabled) watchers.clearAlerts(jobId)
    watchers.start(stored)
  }

  private prepare(stored: StoredJob): void {
    const { inbox, timetables } = this.units
    const { id, name, action } = stored.job
    const fault = timetables.fault(stored)
    if (fault) inbox.notice(id, msg('{name} cannot be scheduled', { name }), fault)
    else inbox.withdraw(itemId('notice', id))
    if (!this.preparedKinds.has(action.kind)) this.parts.actions.runners[action.kind].prepare?.().catch(() => {})
    this.preparedKinds.add(action.kind)
  }
}
