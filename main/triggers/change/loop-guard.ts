import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'

/** A run's last writes are reported a moment after it has ended. */
const SLACK_MS = 250
const SUSPECT_AFTER = 3
const STOP_AFTER = 8

/**
 * Tells a job that keeps setting itself off from one whose folder is simply busy. Both see changes during every run.
 * So after a few such runs the next is put off for a while: a busy folder goes on changing, and a loop falls silent.
 *
 * A loop may lead through other jobs that watch folders, so each run has a depth. It is 0 where a change came while no
 * such job ran. Otherwise it is one more than that of the run which may have made the changes, and at most one more
 * than that of the job's own last run. In a loop the depth grows for ever, and along a chain of jobs it does not.
 */
export class LoopGuard {
  private lastRun?: { fromMs: number; untilMs: number }
  private depth = 0
  /** The depth that the changes since the last run would give the next. */
  private nextDepth = Infinity

  /** `guards` are those of all jobs, this one among them. */
  constructor(private readonly guards: Iterable<LoopGuard>) {}

  noteStart(fromMs: number, longestMs: number): void {
    if (this.lastRun?.fromMs !== fromMs) this.lastRun = { fromMs, untilMs: fromMs + longestMs }
  }

  /** A job that follows this one is running, and what it writes counts as the last run's. */
  noteFollower(): void {
    if (this.lastRun) this.lastRun.untilMs = Infinity
  }

  noteEnd(nowMs: number): void {
    if (this.lastRun) this.lastRun.untilMs = Math.min(this.lastRun.untilMs, nowMs)
  }

  /** Says whether the job's own last run can have caused all of the burst. */
  noteBurst(firstMs: number, lastMs: number): boolean {
    const causes = [...this.guards].filter(
      ({ lastRun }) => lastRun && firstMs >= lastRun.fromMs && lastMs <= lastRun.untilMs + SLACK_MS,
    )
    const causedDepth = Math.max(0, ...causes.map(({ depth }) => depth + 1))
    this.nextDepth = Math.min(this.nextDepth, causedDepth, this.depth + 1)
    return causes.includes(this)
  }

  /** How long to listen for an outside change before the next run. */
  waitMs(): number {
    const isSuspect = this.nextDepth > SUSPECT_AFTER && this.nextDepth < Infinity
    if (!isSuspect || !this.lastRun) return 0
    const tookMs = Math.min(this.lastRun.untilMs, Date.now()) - this.lastRun.fromMs
    return Math.min(Math.max(2 * SECOND_MS, 3 * tookMs), 5 * MINUTE_MS)
  }

  /** To be asked once before each run. */
  isLooping(): boolean {
    this.depth = Math.min(this.nextDepth, this.depth + 1)
    this.nextDepth = Infinity
    return this.depth >= STOP_AFTER
  }
}
