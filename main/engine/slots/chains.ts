import { present } from '../../../shared/invariant'
import { jobTraits } from '../../../shared/job'
import { isSame, type StoredJob } from '../../store/catalog/stored-job'
import type { Chain } from '../../store/journal/occurrence'
import type { Clock } from '../../system/clock'
import type { Recorder } from '../recorder'
import type { OpenRuns } from '../runs/open-runs'
import { chainedTrigger, type Timetables } from './timetables'

/** A chain before and after an answer. `null` is one that has not begun. */
interface ChainChange {
  before: Chain | null
  after: Chain | null
}

/** Moves chained schedules on: those whose next slot counts from the end of the last run, or from Done. */
export class Chains {
  constructor(
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly timetables: Timetables,
    private readonly runs: OpenRuns,
  ) {}

  /** Whether the next slot is not known yet, because the last one has to end or be answered first. */
  isHeldUp(stored: StoredJob): boolean {
    return this.hasUnendedSlot(stored) || this.timetables.awaitsDone(stored)
  }

  /** Once the last slot is over, the next one counts from now. */
  noteSlotEnd(stored: StoredJob): void {
    const runs = this.runs.list(stored.job.id)
    const isAtWork = runs.some(({ run, phase }) => run.trigger === 'schedule' && phase !== 'orphaned')
    if (!isAtWork && this.hasUnendedSlot(stored) && !this.timetables.awaitsDone(stored))
      this.set(stored, this.continued(stored, 1, this.clock.wallMs()))
  }

  /** The user has answered one of the job's reminders. After the last, a job that counts from Done counts from then. */
  noteAnswered(stored: StoredJob, atMs: number): void {
    if (jobTraits(stored.job).countsFrom !== 'done' || this.timetables.awaitsDone(stored)) return
    const usedSlots = this.hasUnendedSlot(stored) ? 1 : 0
    this.set(stored, this.continued(stored, usedSlots, atMs))
  }

  /** What it would change to mark the next slot done before it is due. */
  ifDoneEarly(stored: StoredJob, doneAtMs: number): ChainChange {
    return { before: this.current(stored), after: this.continued(stored, 1, doneAtMs) }
  }

  /** What it would change to take such a Done back. That is possible only while nothing has followed it. */
  ifReopened(stored: StoredJob, dueMs: number, doneAtMs: number): ChainChange | undefined {
    const chain = this.timetables.chainOf(stored)
    const nextMs = this.timetables.firstOpen(stored)
    if (chain?.endedMs !== doneAtMs || nextMs === undefined || this.isHeldUp(stored)) return undefined
    return { before: chain, after: { ...chain, endedMs: doneAtMs - (nextMs - dueMs), slots: chain.slots - 1 } }
  }

  /** Whether nothing has happened since the chain was as given. */
  isAt(stored: StoredJob, chain: Chain | null): boolean {
    return isSame(this.current(stored), chain) && !this.hasUnendedSlot(stored)
  }

  set({ job }: StoredJob, chain: Chain | null): void {
    this.recorder.mark(job.id, { chain })
  }

  private current({ job }: StoredJob): Chain | null {
    return this.recorder.marks(job.id).chain ?? null
  }

  private hasUnendedSlot(stored: StoredJob): boolean {
    const [course] = this.timetables.courses(stored)
    const handledMs = course?.progress.handled?.at
    if (!course?.isChained || handledMs === undefined) return false
    return handledMs > course.trigger.anchorMs && handledMs !== this.current(stored)?.through
  }

  private continued(stored: StoredJob, usedSlots: number, endedMs: number): Chain {
    const { anchorAt } = present(chainedTrigger(stored))
    const through = this.timetables.courses(stored)[0]?.progress.handled?.at ?? 0
    const slots = (this.timetables.chainOf(stored)?.slots ?? 0) + usedSlots
    return { anchorAt, through, endedMs, slots }
  }
}
