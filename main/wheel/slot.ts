export interface Timer<T> {
  readonly deadlineMs: number
  readonly value: T
  /** False once it has fired or been cancelled. */
  pending: boolean
}

/**
 * The timers of one slot of the wheel, in order of arrival. Their deadlines are kept in an array of their own, so a
 * cascade reads memory in order and never visits the timers. A cancelled timer stays until the next sweep.
 */
export class Slot<T> {
  timers: Timer<T>[] = []
  deadlinesMs: number[] = []
  /** A lower bound, and exact unless `earliestCancelled`. */
  private earliest = Infinity
  private earliestCancelled = false
  private cancelled = 0

  get isEmpty(): boolean {
    return this.timers.length === 0
  }

  add(deadlineMs: number, timer: Timer<T>): void {
    this.timers.push(timer)
    this.deadlinesMs.push(deadlineMs)
    if (deadlineMs < this.earliest) this.earliest = deadlineMs
  }

  /** Sweeping only when half are cancelled keeps the cost constant on average. */
  noteCancelled(timer: Timer<T>): void {
    if (timer.deadlineMs === this.earliest) this.earliestCancelled = true
    if (++this.cancelled * 2 >= this.timers.length) this.sweep()
  }

  earliestMs(): number {
    if (this.earliestCancelled) this.sweep()
    return this.earliest
  }

  /** Drops the cancelled timers. */
  sweep(): void {
    if (this.cancelled === 0) return
    const { timers } = this
    this.clear()
    for (const timer of timers) if (timer.pending) this.add(timer.deadlineMs, timer)
  }

  clear(): void {
    this.timers = []
    this.deadlinesMs = []
    this.earliest = Infinity
    this.earliestCancelled = false
    this.cancelled = 0
  }
}
