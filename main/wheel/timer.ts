/** Bit operators take 32 bits and an instant needs more, so it is split at this power of two: six digits of the wheel. */
export const LOW_SPAN_MS = 2 ** 30

export const highOf = (ms: number): number => Math.floor(ms / LOW_SPAN_MS) | 0
export const lowOf = (ms: number): number => (ms - highOf(ms) * LOW_SPAN_MS) | 0

export class Timer<T> {
  /** False once it has fired or been cancelled. */
  pending = true
  // V8 keeps small integers in the object itself. A whole instant would be a second object for the collector to move.
  private readonly high: number
  private readonly low: number

  constructor(
    deadlineMs: number,
    readonly value: T,
  ) {
    this.high = highOf(deadlineMs)
    this.low = lowOf(deadlineMs)
  }

  get deadlineMs(): number {
    return this.high * LOW_SPAN_MS + this.low
  }
}
