import { actionKind } from '../../shared/action'
import { msg } from '../../shared/messages/text'
import { textOf } from '../../shared/problem'
import { isOpen, type Run } from '../../shared/run'
import type { StoredJob } from '../store/catalog/stored-job'
import { rulesOf } from '../triggers/triggers'
import type { Units } from './assemble'
import type { EngineParts } from './parts'
import type { Effect, Ending, Phase, RunEvent, Situation } from './runs/life'
import { newRunId } from './runs/records'
import { transition } from './runs/transition'
import { WorkerPool } from './runs/worker-pool'
import { pausedUntil } from './slots/pauses'
import { isChained } from './slots/timetables'
import { Watchers } from './slots/watchers'

/** Feeds events to the transition function, one at a time, and carries out the effects that come back. */
export class Scheduler {
  readonly watchers: Watchers
  private readonly pool = new WorkerPool()
  /** Events that arose while another was being handled. */
  private readonly backlog: [jobId: string, event: RunEvent][] = []
  private readonly stopWaiters = new Map<string, ((run: Run) => void)[]>()
  private readonly checks = new Map<string, Promise<void>>()
  private isBusy = false
  private isDispatchPlanned = false

  constructor(
    private readonly parts: EngineParts,
    private readonly units: Units,
  ) {
    this.watchers = new Watchers(parts, units, (stored, event, delayMs) =>
      this.sendAll(stored.job.id, units.eventSlots.take(stored, event, delayMs)),
    )
  }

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
    this.units.planner.arm(jobId)
  }

  /** Gives every slot of the job that has come due its record, or its place among the waiting. */
  settle(stored: StoredJob): void {
    const { planner, time } = this.units
    const events = planner.owed(stored, time.downtime())
    for (const event of events) this.send(stored.job.id, event)
    planner.markHandled(stored, events)
  }

  /** Gives out the free workers. */
  dispatch(): void {
    for (let run; (run = this.pool.assign(this.parts.catalog.settings.poolSize));)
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
    const runIds = [...this.units.runs.stateOf(jobId).keys()].filter((id) => id === (runId ?? id))
    const stopped = runIds.map((id) => this.whenStopped(id))
    this.send(jobId, { type: 'stop', runId, ending })
    return (await Promise.all(stopped)).length
  }

  /** Finds out which runs in this phase still have their processes. */
  async probe(phase: Phase['phase']): Promise<void> {
    const runs = this.units.runs.list().filter((open) => open.phase === phase)
    await Promise.all(runs.map(({ run }) => this.sendResult(run.jobId, this.units.performer.probe(run))))
  }

  /** An error in one job's handling must not stop the others. */
  guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.units.inbox.notice('error', msg('Tickwheel met an internal error'), textOf(error))
      return undefined
    }
  }

  private handle(jobId: string, event: RunEvent): Run[] {
    const { runs, planner } = this.units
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
    if (stored && event.type === 'passed' && rulesOf(event.trigger).followsJob)
      this.watchers.tell(`ended:${jobId}`, {
        name: stored.job.name,
        result: 'skipped',
        outcome: 'skipped',
        reason: event.reason,
      })
    this.watchers.tellOfRuns(jobId)
    return admitted
  }

  private situationOf(jobId: string): Situation {
    const { catalog, clock, ledger } = this.parts
    const { driver, time } = this.units
    const stored = catalog.jobs.get(jobId)
    const nowMs = clock.wallMs()
    return {
      nowMs,
      stored,
      isLive: driver.isRunning,
      pausedUntilMs: stored ? pausedUntil(catalog, stored) : 0,
      wokeAtMs: time.wokeAtMs,
      storageProblem: ledger.problem,
      brokenDue: ledger.marks(jobId).brokenDue,
      downtime: time.downtime(),
      newRunId: () => newRunId(nowMs),
    }
  }

  /** The effects that also apply to the last runs of a deleted job. */
  private carryOut(jobId: string, effect: Effect): void {
    const { recorder, driver, performer, housekeeping } = this.units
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
    const { recorder, alerts } = this.units
    const { job } = stored
    switch (effect.type) {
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
        alerts.noteEnd(job, effect.run, effect.result === 'success', effect.ending)
        return this.watchers.tell(`ended:${job.id}`, {
          name: job.name,
          result: effect.result,
          outcome: effect.run.outcome,
          reason: effect.reason,
        })
    }
  }

  private check(stored: StoredJob, runId: string, isForced: boolean): void {
    const checking = this.sendResult(stored.job.id, this.units.performer.check(stored, runId, isForced))
    this.checks.set(runId, checking)
    void checking.then(() => this.checks.get(runId) === checking && this.checks.delete(runId))
  }

  private start(stored: StoredJob, run: Run): void {
    const { driver, inbox, performer, recorder, reminders } = this.units
    const { id: runId, jobId } = run
    driver.cancel('run', runId)
    if (actionKind(run).wantsAnswer) {
      const itemId = reminders.claim(stored, run)
      return void this.sendResult(
        jobId,
        performer.ring(stored, run, () => inbox.announce(itemId)),
      )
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
