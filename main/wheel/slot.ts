import type { Timer } from './timer'

/** A slot that was no fuller than this keeps its arrays for its next turn, so a busy wheel allocates only timers. */
const KEPT_CAPACITY = 256

/**
 * The timers of one slot of the wheel, in order of arrival. Their deadlines are kept in an array of their own, so a
 * cascade reads memory in order and never visits the timers. A cancelled timer stays until the next sweep.
 */
export class Slot<T> {
  /** How much of the two arrays is in use. */
  length = 0
  timers: (Timer<T> | undefined)[] = []
  deadlinesMs: number[] = []
  /** A lower bound, and exact unless `earliestCancelled`. */
  private earliest = Infinity
  private earliestCancelled = false
  private cancelled = 0

  add(deadlineMs: number, timer: Timer<T>): void {
    this.timers[this.length] = timer
    this.deadlinesMs[this.length++] = deadlineMs
    if (deadlineMs < this.earliest) this.earliest = deadlineMs
  }

  /** Sweeping only when half are cancelled keeps the cost constant on average. */
  noteCancelled(timer: Timer<T>): void {
    if (timer.deadlineMs === this.earliest) this.earliestCancelled = true
    if (++this.cancelled * 2 >= this.length) this.sweep()
  }

  earliestMs(): number {
    if (this.earliestCancelled) this.sweep()
    return this.earliest
  }

  /** Drops the cancelled timers. */
  sweep(): void {
    if (this.cancelled > 0) for (const timer of this.takePending()) this.add(timer.deadlineMs, timer)
  }

  /** Empties the slot. */
  takePending(): Timer<T>[] {
    const pending = this.timers.filter((timer): timer is Timer<T> => timer?.pending === true)
    this.clear()
    return pending
  }

  clear(): void {
    if (this.length > KEPT_CAPACITY) {
      this.timers = []
      this.deadlinesMs = []
    } else for (let index = 0; index < this.length; index++) this.timers[index] = undefined
    this.length = 0
    this.earliest = Infinity
    this.earliestCancelled = false
    this.cancelled = 0
  }
}
