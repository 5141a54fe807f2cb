// What a job's marks need when the clock turns out to have been wrong, or the machine enters another zone.
import { HOUR_MS } from '../../../shared/duration'
import { jobTraits } from '../../../shared/job'
import type { Catalog } from '../../store/catalog/catalog'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { JobMarks } from '../../store/journal/entries'
import type { Recorder } from '../recorder'
import type { Occurrences } from '../slots/occurrences'
import type { Timetables } from '../slots/timetables'

/** A step back this large means that the clock had been wrong. A smaller one is waited out, and repeats nothing. */
export const CORRECTION_MS = 3 * HOUR_MS

/** The instants in the job list that were read from the clock. */
function clockReadings({ activeAt, triggers }: StoredJob): number[] {
  return [activeAt, ...triggers.flatMap(({ anchorAt, counted }) => [anchorAt, counted?.through ?? anchorAt])]
}

export class Corrections {
  constructor(
    private readonly catalog: Catalog,
    private readonly recorder: Recorder,
    private readonly timetables: Timetables,
    private readonly occurrences: Occurrences,
  ) {}

  /**
   * A fixed time of day needs nothing, since its marks are wall-clock times. Any other schedule still owes what it owed,
   * and none of the slots that the new zone puts before `lastSeenMs`, when the old zone was last seen.
   */
  enterZone(zone: string, lastSeenMs: number): void {
    for (const stored of this.catalog.jobs.values())
      this.occurrences.setProgress(stored, ({ trigger, handledMs, isChained }) => {
        if (isChained || trigger.slots.fixedTimeOfDay || !trigger.followsMachineZone) return undefined
        const firstOwedMs = trigger.slots.next(handledMs) ?? Infinity
        const closedMs = Math.min(lastSeenMs, firstOwedMs - 1)
        return closedMs > handledMs ? { handled: trigger.wallTime(closedMs) } : undefined
      })
    this.timetables.zone = zone
    this.recorder.record({ zone })
  }

  /** The clock had been wrong, and has been set back to `nowMs`. Schedules go on from there. */
  correct(nowMs: number, backMs: number): void {
    for (const stored of this.catalog.jobs.values()) {
      this.lowerProgress(stored, nowMs)
      this.lowerOtherMarks(stored, nowMs, backMs)
      this.lowerReadings(stored, nowMs)
    }
  }

  /** The command line may have saved a job under a wrong clock that the journal never saw. */
  correctJobsFromTheFuture(nowMs: number): void {
    for (const stored of this.catalog.jobs.values())
      if (this.timetables.activeMs(stored) > nowMs + CORRECTION_MS) this.lowerReadings(stored, nowMs)
  }

  /**
   * The clock has jumped forward. If it has passed a time that a correction took to be wrong, then the correction was
   * the mistake, as when a flat battery resets the clock, and is taken back. Says whether there was one.
   */
  revertFalseCorrection(fromMs: number, nowMs: number): boolean {
    const isPassed = (ms: number): boolean => fromMs < ms && ms <= nowMs
    let wasFalse = false
    for (const stored of this.catalog.jobs.values()) {
      const { id } = stored.job
      const { corrected = {}, progressBeforeCorrection: earlier } = this.recorder.marks(id)
      const standing = Object.entries(corrected).filter(([storedMs]) => !isPassed(Number(storedMs)))
      if (standing.length < Object.keys(corrected).length) {
        this.recorder.mark(id, { corrected: Object.fromEntries(standing) })
        wasFalse = true
      }
      const earlierMarks = Object.values(earlier ?? {}).flatMap(({ handled, explained }) => handled ?? explained ?? [])
      if (earlierMarks.some(({ at }) => isPassed(at))) {
        this.occurrences.setProgress(stored, ({ trigger }) => earlier?.[trigger.id])
        this.recorder.mark(id, { progressBeforeCorrection: {} })
        wasFalse = true
      }
    }
    return wasFalse
  }

  /** A one-off that ran too early is owed again. One that was also saved under the wrong clock ran on time, and is not. */
  private lowerProgress(stored: StoredJob, nowMs: number): void {
    const { id } = stored.job
    if (jobTraits(stored.job).isSingle && this.timetables.activeMs(stored) > nowMs) return
    const { progress } = this.recorder.marks(id)
    this.occurrences.setProgress(stored, ({ trigger, progress: { handled, explained } }) => {
      const now = trigger.wallTime(nowMs)
      const isHandledAhead = handled !== undefined && handled.at > nowMs
      const isExplainedAhead = explained !== undefined && explained.at > nowMs
      if (!isHandledAhead && !isExplainedAhead) return undefined
      return { handled: isHandledAhead ? now : handled, explained: isExplainedAhead ? now : explained }
    })
    if (this.recorder.marks(id).progress !== progress) this.recorder.mark(id, { progressBeforeCorrection: progress })
  }

  /** Nothing can have happened after `nowMs`, and a delay that is under way keeps its length. */
  private lowerOtherMarks({ job }: StoredJob, nowMs: number, backMs: number): void {
    const { lastSuccessAt = 0, warned = 0, chain, delayed = [] } = this.recorder.marks(job.id)
    const marks: JobMarks = {}
    if (lastSuccessAt > nowMs) marks.lastSuccessAt = nowMs
    if (warned > nowMs) marks.warned = nowMs
    if (chain && chain.endedMs > nowMs)
      marks.chain = { ...chain, through: Math.min(chain.through, nowMs), endedMs: nowMs }
    if (delayed.length > 0) marks.delayed = delayed.map((event) => ({ ...event, due: event.due - backMs }))
    if (Object.keys(marks).length > 0) this.recorder.mark(job.id, marks)
  }

  /** A job that was saved under a clock that ran ahead would owe nothing until the true time caught up. */
  private lowerReadings(stored: StoredJob, nowMs: number): void {
    const { id } = stored.job
    const ahead = clockReadings(stored).filter((ms) => this.timetables.corrected(stored, ms) > nowMs)
    if (ahead.length === 0) return
    const added = Object.fromEntries(ahead.map((ms) => [ms, nowMs]))
    this.recorder.mark(id, { corrected: { ...this.recorder.marks(id).corrected, ...added } })
  }
}
