// How often a phone's server is asked.
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import type { Handed } from '../../store/phone'

/** This often the server's whole list is read, since a server that restarts may have lost it. */
export const CHECK_EVERY_MS = 30 * MINUTE_MS
const EAGER_MS = 10 * MINUTE_MS
/** Short enough that the process which asks stays alive. To start it costs as much as ten requests. */
const QUICKEST_MS = 10 * SECOND_MS
const SLOWEST_MS = 2 * MINUTE_MS

/**
 * How long after one look for this ring's answer the next is due. A server does not announce a message that is written
 * ahead, so it has to be asked. Most answers come soon after the ring.
 */
export function listeningMs({ rang, stamp, closedAt }: Handed, nowMs: number): number {
  if (!rang || !stamp) return Infinity
  // A Snooze may have crossed the cancellation.
  if (closedAt !== undefined) return nowMs - closedAt < MINUTE_MS ? QUICKEST_MS : Infinity
  const ageMs = nowMs - rang.at
  if (ageMs < EAGER_MS) return QUICKEST_MS
  return ageMs < DAY_MS ? SLOWEST_MS : CHECK_EVERY_MS
}

/** A short outage is tried often, since a cancellation may be waiting. */
export function retryMs(earlierFailures: number): number {
  return earlierFailures < 20 ? Math.min(2 ** earlierFailures * 2, 30) * SECOND_MS : SLOWEST_MS
}

/** ntfy takes 60 requests at once, and then one in 5 seconds. New messages leave some of them for cancelling. */
const REQUEST_MS = 5 * SECOND_MS
const SPARE_REQUESTS = 40

export class Allowance {
  private spent = 0
  private atMs = 0

  spend(nowMs: number): void {
    this.spent = this.spentAt(nowMs) + 1
    this.atMs = nowMs
  }

  hasSpare(nowMs: number): boolean {
    return this.spentAt(nowMs) < SPARE_REQUESTS
  }

  private spentAt(nowMs: number): number {
    return Math.max(0, this.spent - Math.abs(nowMs - this.atMs) / REQUEST_MS)
  }
}
