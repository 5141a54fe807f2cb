import { msg } from '../../shared/messages/text'
import { textOf } from '../../shared/problem'
import { isOpen, type Run } from '../../shared/run'
import type { Catalog } from '../store/catalog/catalog'
import type { StoredJob } from '../store/catalog/stored-job'
import type { Clock } from '../system/clock'
import type { Inbox } from './alerts/inbox'
import { itemId } from './alerts/items'
import type { JobAlerts } from './alerts/job-alerts'
import type { Reminders } from './alerts/reminders'
import type { Housekeeping } from './housekeeping'
import type { Recorder } from './recorder'
import type { Effect, Ending, Phase, RunEvent, Situation } from './runs/life'
import type { OpenRuns } from './runs/open-runs'
import type { Performer } from './runs/performer'
import { newRunId } from './runs/records'
import { transition } from './runs/transition'
import { WorkerPool } from './runs/worker-pool'
import type { OwedChanges } from './slots/owed-changes'
import { pausedUntil } from './slots/pauses'
import type { Planner } from './slots/planner'
import { isChained, type Timetables } from './slots/timetables'
import type { Watchers } from './slots/watchers'
import type { Driver } from './time/driver'
import type { TimeKeeper } from './time/time-keeper'

interface Needs {
  catalog: Catalog
  clock: Clock
  recorder: Recorder
  driver: Driver
  time: TimeKeeper
  timetables: Timetables
  planner: Planner
  watchers: Watchers
  owedChanges: OwedChanges
  runs: OpenRuns
  performer: Performer
  inbox: Inbox
  reminders: Reminders
  alerts: JobAlerts
  housekeeping: Housekeeping
}

/** Feeds events to the transition function, one at a time, and carries out the effects that come back. */
export class Scheduler {
  private readonly pool = new WorkerPool()
  /** Events that arose while another was being handled. */
  private readonly backlog: [jobId: string, event: RunEvent][] = []
  private readonly stopWaiters = new Map<string, ((run: Run) => void)[]>()
  private readonly checks = new Map<string, Promise<void>>()
  private isBusy = false
  private isDispatchPlanned = false

  constructor(private readonly needs: Needs) {}

  /** Returns the runs that the event admitted. Whatever it sets off at once has also happened by then. */
  send(jobId: string, event: RunEvent): Run[] {
    if (this.isBusy) {
      this.backlog.push([jobId, event])
      return []
    }
    this.isBusy = true
    const admitted = this.guarded(() => this.handle(jobId, event))
    for (const later of this.backlog) this.guarded(() => this.handle(...later))
    this.backlog.length = 0
    this.isBusy = false
    return admitted ?? []
  }

  /** For the slots that events make. One of them may have been set for later, so the job's alarm is set again. */
  sendAll(jobId: string, events: RunEvent[]): void {
    for (const event of events) this.send(jobId, event)
    this.needs.planner.arm(jobId)
  }

  /** Gives every slot of the job that has come by `nowMs` its record, or its place among the waiting. */
  settle(stored: StoredJob, nowMs: number = this.needs.clock.wallMs()): void {
    const { planner, time } = this.needs
    if (!time.isZoneCertain) return
    const events = planner.owed(stored, time.downtime(), nowMs)
    for (const event of events) this.send(stored.job.id, event)
    planner.markHandled(stored, events, nowMs)
  }

  /** Puts a reminder that is due and has not rung into the inbox, so that it can be answered with no engine running. */
  collect(stored: StoredJob): void {
    this.settle(stored)
    this.send(stored.job.id, { type: 'collect' })
  }

  /** Gets a running engine ready for a job, or tells the user why the job cannot be scheduled. */
  prepare(stored: StoredJob): void {
    const { driver, inbox, performer, timetables } = this.needs
    const { id, name, action } = stored.job
    if (!driver.isRunning) return
    const fault = timetables.fault(stored)
    if (fault) inbox.notice(id, msg('{name} cannot be scheduled', { name }), fault)
    else inbox.withdraw(itemId('notice', id))
    performer.prepare(action.kind)
  }

  /** Gives out the free workers. */
  dispatch(): void {
    const { poolSize } = this.needs.catalog.settings
    for (let run = this.pool.assign(poolSize); run; run = this.pool.assign(poolSize))
      this.send(run.jobId, { type: 'got-worker', runId: run.id })
  }

  /** Settles once the run's conditions are no longer being measured. */
  async whenChecked(runId: string): Promise<void> {
    await this.checks.get(runId)
  }

  /** Settles once the run has its final record. For another process's run: once that has been told to end. */
  whenStopped(runId: string): Promise<Run> {
    return new Promise((resolve) => this.stopWaiters.set(runId, [...(this.stopWaiters.get(runId) ?? []), resolve]))
  }

  /** Settles once the runs have ended, with how many there were. */
  async stop(jobId: string, ending: Ending, runId?: string): Promise<number> {
    const runIds = [...this.needs.runs.stateOf(jobId).keys()].filter((id) => id === (runId ?? id))
    const stopped = runIds.map((id) => this.whenStopped(id))
    this.send(jobId, { type: 'stop', runId, ending })
    return (await Promise.all(stopped)).length
  }

  /** Finds out which runs in this phase still have their processes. */
  async probe(phase: Phase['phase']): Promise<void> {
    const runs = this.needs.runs.list().filter((open) => open.phase === phase)
    await Promise.all(runs.map(({ run }) => this.sendResult(run.jobId, this.needs.performer.probe(run))))
  }

  /** An error in one job's handling must not stop the others. */
  guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.needs.inbox.notice('error', msg('Tickwheel met an internal error'), textOf(error))
      return undefined
    }
  }

  private handle(jobId: string, event: RunEvent): Run[] {
    const { runs, planner } = this.needs
    const situation = this.situationOf(jobId)
    const { stored } = situation
    const { state, effects, admitted } = transition(runs.stateOf(jobId), event, situation)
    runs.set(jobId, state)
    for (const effect of effects) {
      this.carryOut(jobId, effect)
      if (stored) this.carryOutForJob(stored, effect)
    }
    // A chained schedule has no next slot until its last one has ended.
    const hasEnded = effects.some((effect) => effect.type === 'record' && !isOpen(effect.run.outcome))
    if (hasEnded && stored && isChained(stored)) planner.arm(jobId)
    this.needs.watchers.tellOfRuns(jobId)
    return admitted
  }

  private situationOf(jobId: string): Situation {
    const { catalog, clock, driver, recorder, time } = this.needs
    const stored = catalog.jobs.get(jobId)
    const nowMs = clock.wallMs()
    return {
      nowMs,
      stored,
      isLive: driver.isRunning,
      pausedUntilMs: stored ? pausedUntil(catalog, stored) : 0,
      wokeAtMs: time.wokeAtMs,
      storageProblem: recorder.problem,
      brokenDue: recorder.marks(jobId).brokenDue,
      owedChanges: this.needs.owedChanges.of(jobId)?.file,
      downtime: time.downtime(),
      newRunId: () => newRunId(nowMs),
    }
  }

  /** The effects that also apply to the last runs of a deleted job. */
  private carryOut(jobId: string, effect: Effect): void {
    const { recorder, driver, performer, housekeeping } = this.needs
    switch (effect.type) {
      case 'record':
        recorder.record({ run: effect.run, cutOff: effect.cutOff })
        if (effect.run.outputBytes) housekeeping.noteRunWithOutput()
        if (!isOpen(effect.run.outcome)) this.noteStopped(effect.run)
        return
      case 'arm':
        return driver.at('run', effect.runId, effect.atMs)
      case 'countdown':
        return driver.after('run', effect.runId, effect.afterMs)
      case 'enqueue':
        this.pool.join(effect.run, effect.priority)
        return this.planDispatch()
      case 'release':
        driver.cancel('run', effect.runId)
        performer.release(effect.runId)
        this.pool.leave(effect.runId)
        return this.planDispatch()
      case 'abort':
        return performer.abort(effect.runId, effect.ending)
      case 'probe':
        return void this.sendResult(jobId, performer.probe(effect.run))
      case 'kill':
        return void this.sendResult(jobId, performer.kill(effect.run, effect.ending)).then(() =>
          this.noteStopped(effect.run),
        )
      case 'forget-orphans':
        return recorder.record({ gone: effect.runId })
    }
  }

  private carryOutForJob(stored: StoredJob, effect: Effect): void {
    const { recorder, alerts } = this.needs
    const { job } = stored
    switch (effect.type) {
      case 'record':
        return this.tellIfNotRun(stored, effect.run)
      case 'check':
        return this.check(stored, effect.runId, effect.isForced)
      case 'start':
        return this.start(stored, effect.run)
      case 'mark-broken':
        return recorder.mark(job.id, { brokenDue: effect.due })
      case 'alert-waiting':
        return alerts.noteWaiting(job, effect.reason)
      case 'alert-overlap':
        return alerts.noteOverlap(job)
      case 'alert-success':
        return alerts.noteSuccess(job, effect.run, effect.output)
      case 'alert-failure':
        return alerts.noteFailure(job, effect.run, effect.failure)
      case 'concluded':
        if (effect.changes) this.needs.owedChanges.noteEnd(effect.run, effect.changes, effect.result === 'success')
        alerts.noteEnd(job, effect.run, effect.result === 'success', effect.ending)
        return this.needs.watchers.tell(`ended:${job.id}`, {
          name: job.name,
          result: effect.result,
          outcome: effect.run.outcome,
          reason: effect.reason,
        })
    }
  }

  /** The job's followers get a record for slots that it did not run. A retry or a shard is told of with its whole slot. */
  private tellIfNotRun({ job }: StoredJob, run: Run): void {
    const { outcome, reason, due, lastDue, count, isRuledOut } = run
    if (isOpen(outcome) || run.startedAt !== undefined || run.attempt > 1 || run.shard) return
    const passedOn = { slots: { due, lastDue, count }, isRuledOut }
    this.needs.watchers.tell(`ended:${job.id}`, { name: job.name, result: 'skipped', outcome, reason, passedOn })
  }

  private check(stored: StoredJob, runId: string, isForced: boolean): void {
    const checking = this.sendResult(stored.job.id, this.needs.performer.check(stored, runId, isForced))
    this.checks.set(runId, checking)
    void checking.then(() => this.checks.get(runId) === checking && this.checks.delete(runId))
  }

  private start(stored: StoredJob, run: Run): void {
    const { driver, inbox, performer, recorder, reminders } = this.needs
    const { id: runId, jobId } = run
    driver.cancel('run', runId)
    if (run.kind === 'reminder') {
      const id = reminders.claim(stored, run)
      const ringing = performer.ring(stored, run, () => inbox.announce(id))
      return void this.sendResult(jobId, ringing)
    }
    recorder.record({ run })
    if (run.guest) return
    void this.sendResult(
      jobId,
      performer.perform(stored, run, (process) => this.send(jobId, { type: 'spawned', runId, process })),
    )
  }

  private async sendResult(jobId: string, work: Promise<RunEvent | undefined>): Promise<void> {
    const event = await work
    if (event) this.send(jobId, event)
  }

  private noteStopped(run: Run): void {
    for (const resolve of this.stopWaiters.get(run.id) ?? []) resolve(run)
    this.stopWaiters.delete(run.id)
  }

  /** Workers are given out after the current turn, so that all that is due together competes for them. */
  private planDispatch(): void {
    if (this.isDispatchPlanned || !this.pool.isAnyWaiting) return
    this.isDispatchPlanned = true
    queueMicrotask(() => {
      this.isDispatchPlanned = false
      this.dispatch()
    })
  }
}
