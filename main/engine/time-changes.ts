import { HOUR_MS } from '../../shared/duration'
import { toInstant, toLocal } from '../schedule/zone'
import type { JobMarks } from '../store/entries'
import type { StoredJob } from '../store/stored-job'
import type { Core } from './core'
import type { Inbox } from './inbox'
import type { Tasks } from './tasks'
import { isFixedDelay, type Timetables } from './timetables'

/** A step back this large means that the clock had been wrong. A smaller one is waited out, and repeats nothing. */
export const CORRECTION_MS = 3 * HOUR_MS

function followsMachineZone({ job: { schedule } }: StoredJob): boolean {
  if (schedule.kind === 'interval') return !isFixedDelay(schedule) && !schedule.timeZone
  return (schedule.kind === 'cron' || schedule.kind === 'recurrence') && !schedule.timeZone
}

/** Moves what the engine remembers when the zone or the clock moves under it. The caller arms the jobs again. */
export class TimeChanges {
  constructor(
    private readonly core: Core,
    private readonly timetables: Timetables,
    private readonly tasks: Tasks,
    private readonly inbox: Inbox,
  ) {}

  /**
   * A fixed time of day keeps its last handled slot as a wall-clock time, so each local date still runs once.
   * Other schedules owe nothing from before `settledMs`, when the old zone was last seen.
   */
  enterZone(zone: string, settledMs: number): void {
    const { catalog, ledger, zone: oldZone } = this.core
    for (const stored of catalog.jobs.values()) {
      if (!followsMachineZone(stored) || !stored.job.enabled) continue
      const { handled } = ledger.marks(stored.job.id)
      if (!this.timetables.of(stored).fixedTimeOfDay) {
        const firstOwedMs = this.timetables.firstOpen(stored) ?? Infinity
        ledger.mark(stored.job.id, { handled: Math.max(handled ?? 0, Math.min(settledMs, firstOwedMs - 1)) })
      } else if (handled) ledger.mark(stored.job.id, { handled: toInstant(zone, toLocal(oldZone, handled)) })
    }
    this.core.zone = zone
    ledger.record({ zone })
    this.timetables.forget()
  }

  /** The clock had reached `reachedMs`, and was wrong: schedules go on from now. */
  correctClock(reachedMs: number): void {
    const { catalog, clock, ledger } = this.core
    const nowMs = clock.wallMs()
    const backMs = reachedMs - nowMs
    ledger.record({ reached: nowMs })
    for (const stored of catalog.jobs.values()) {
      const marks = this.correctedMarks(stored, nowMs)
      if (Object.keys(marks).length > 0) ledger.mark(stored.job.id, marks)
    }
    for (const task of this.tasks.all()) {
      const { retryAt } = task.run
      if (retryAt) this.tasks.update(task, { retryAt: retryAt - backMs })
    }
    for (const item of [...ledger.state.inbox.values()])
      if (item.snoozedUntil && item.due > nowMs) this.inbox.snooze(item, item.snoozedUntil - backMs)
    this.timetables.forget()
  }

  /** A clock that was wrongly set back, as by a flat battery, and now leaps to the truth owes no slot a second time. */
  returnClock(): void {
    const { catalog, clock, ledger } = this.core
    for (const jobId of catalog.jobs.keys()) {
      const { handled = 0, handledBeforeCorrection: before = 0 } = ledger.marks(jobId)
      if (handled < before && before <= clock.wallMs())
        ledger.mark(jobId, { handled: before, handledBeforeCorrection: 0 })
    }
  }

  /** A job saved under a clock that ran ahead would owe nothing until the true time caught up. */
  async rebaseJobs(toleranceMs: number): Promise<void> {
    const { catalog, clock } = this.core
    const nowMs = clock.wallMs()
    const ahead = (jobs: ReadonlyMap<string, StoredJob>): StoredJob[] =>
      [...jobs.values()].filter(({ activeAt }) => activeAt > nowMs + toleranceMs)
    if (ahead(catalog.jobs).length === 0) return
    await catalog.edit(({ jobs }) => ({
      put: ahead(jobs).map((stored) => ({ ...stored, activeAt: nowMs, anchorAt: Math.min(stored.anchorAt, nowMs) })),
    }))
  }

  private correctedMarks({ job, activeAt }: StoredJob, nowMs: number): JobMarks {
    const { handled = 0, lastSuccessAt = 0, delay } = this.core.ledger.marks(job.id)
    const marks: JobMarks = lastSuccessAt > nowMs ? { lastSuccessAt: nowMs } : {}
    if (job.schedule.kind === 'once')
      // One that was also made in what is now the future ran by the clock that it was set by.
      return handled > nowMs && activeAt <= nowMs ? { ...marks, handled: 0 } : marks
    if (delay && delay.endedMs > nowMs) marks.delay = { ...delay, through: Math.min(handled, nowMs), endedMs: nowMs }
    return handled > nowMs ? { ...marks, handled: nowMs, handledBeforeCorrection: handled } : marks
  }
}
