// Runs a phone's rounds: one at a time, whenever the reminders change, and when the last round says.
import { coalesce } from '../../../shared/coalesce'
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { Failure } from '../../../shared/problem'
import { request } from '../../system/http/client'
import type { Destination } from '../refusal'
import { Ntfy } from './ntfy'
import { Phone, type PhoneParts } from './phone'

const REST_MS = 250
/** Long enough for the network to come back after a sleep. */
const HEARING_MS = 10 * SECOND_MS
/** How long quitting, or a command with no engine, waits for the server. */
const LAST_ROUND_MS = 8 * SECOND_MS

interface LoopParts extends Omit<PhoneParts, 'connect' | 'onHeard'> {
  destination(): Promise<Destination>
  afterRound(failures: number): Promise<void>
}

export class PhoneLoop {
  /** However often jobs change, working out the rings takes a tenth of the time at most. */
  readonly wake = coalesce(
    () => this.round(),
    (tookMs) => Math.min(REST_MS + 10 * tookMs, 2 * SECOND_MS),
  )
  private readonly phone: Phone
  private readonly ending = new AbortController()
  private queue: Promise<unknown> = Promise.resolve()
  private ntfy?: Ntfy
  private timer?: NodeJS.Timeout
  private readonly listeners: (() => void)[] = []
  private isStopped = false

  constructor(private readonly parts: LoopParts) {
    const { signal } = this.ending
    const connect = async (): Promise<Ntfy> =>
      (this.ntfy ??= new Ntfy(await parts.destination(), (asked) => request(asked, { signal })))
    this.phone = new Phone({ ...parts, connect, onHeard: () => this.tellListeners() })
  }

  /** Between two rounds. */
  use<Result>(work: (phone: Phone) => Promise<Result>): Promise<Result> {
    const done = this.queue.then(() => work(this.phone))
    this.queue = done.catch(() => {})
    return done
  }

  /** Where this ring may have an answer that has not been read: settles once it has been, or after a few seconds. */
  hear(key: string): Promise<void> | undefined {
    if (this.isStopped || !this.phone.mayHaveAnswer(key)) return undefined
    this.phone.hurry()
    this.wake()
    return new Promise((resolve) => {
      this.listeners.push(resolve)
      setTimeout(resolve, HEARING_MS).unref()
    })
  }

  stop(): void {
    this.isStopped = true
    this.tellListeners()
    clearTimeout(this.timer)
  }

  /** Sends what is still to be sent, if the server is quick about it. */
  async close(): Promise<void> {
    this.stop()
    const timer = setTimeout(() => this.ending.abort(new Failure(msg('There was no answer in time.'))), LAST_ROUND_MS)
    await this.use((phone) => phone.flush())
    clearTimeout(timer)
  }

  private async round(): Promise<void> {
    const dueMs = await this.use(async (phone) => (this.isStopped ? Infinity : phone.round()))
    if (this.isStopped) return
    this.waitUntil(dueMs)
    await this.parts.afterRound(this.phone.failures).catch(() => {})
  }

  private tellListeners(): void {
    for (const resolve of this.listeners.splice(0)) resolve()
  }

  /** It waits in short steps, because timers stand still while the computer sleeps. */
  private waitUntil(dueMs: number): void {
    const startMs = this.parts.nowMs()
    const look = (): void => {
      const nowMs = this.parts.nowMs()
      if (nowMs >= dueMs || nowMs < startMs) this.wake()
      else this.waitUntil(dueMs)
    }
    clearTimeout(this.timer)
    this.timer = setTimeout(look, Math.min(Math.max(dueMs - startMs, SECOND_MS), MINUTE_MS / 4)).unref()
  }
}
