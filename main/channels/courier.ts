// Empties one channel's outbox, and goes on trying until it is empty. An alert leaves the outbox only once the other
// side has taken it, so a crash can send it twice but never loses it. One that is refused for good is set aside.
import { setTimeout as sleep } from 'node:timers/promises'
import { CHANNEL_FORMATS } from '../../shared/channel-formats'
import type { Alert } from '../../shared/channels'
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../shared/duration'
import { msg, type Text } from '../../shared/messages/text'
import { textOf } from '../../shared/problem'
import type { StoredChannel } from '../store/channels'
import { MOST_IN_FULL, nextBatch, type Batch } from './forwarding'
import { DeliveryFailure } from './refusal'

/** Alerts that come this close together leave as one. */
const GATHER_MS = 300
const FIRST_RETRY_MS = 2 * SECOND_MS
const LONGEST_RETRY_MS = 15 * MINUTE_MS
const NETWORK_POLL_MS = 10 * SECOND_MS
const MOST_SET_ASIDE = 20
const SET_ASIDE_MS = 7 * DAY_MS

export interface CourierParts {
  /** Undefined once the channel has been removed. */
  read(): StoredChannel | undefined
  change(edit: (channel: StoredChannel) => void): Promise<void>
  send(channel: StoredChannel, alert: Alert): Promise<void>
  onSetAside(alert: Alert, problem: Text): void
  hasNetwork(): Promise<boolean | undefined>
  nowMs(): number
  stop: AbortSignal
}

export class Courier {
  private working?: Promise<void>
  private sentAt: number[] = []
  /** After a summary is refused, this many alerts leave in halves of it, until the one at fault is alone. */
  private suspects = 0
  private waiting = new AbortController()

  constructor(private readonly parts: CourierParts) {}

  /** May be called at any time. */
  wake(): void {
    this.working ??= this.work().finally(() => (this.working = undefined))
  }

  /** Ends the wait for the next try. */
  hurry(): void {
    this.waiting.abort()
    this.wake()
  }

  async settled(): Promise<void> {
    await this.working
  }

  private async work(): Promise<void> {
    const { read, stop } = this.parts
    const hasWork = (channel = read()): boolean => channel !== undefined && channel.outbox.length + channel.overflow > 0
    while (hasWork() && !stop.aborted) {
      try {
        await this.waitForTurn()
        await this.deliver()
      } catch {
        // The outbox cannot be written, as on a full disk. The pause keeps the same alert from being sent on and on.
        await sleep(LONGEST_RETRY_MS, undefined, { signal: stop }).catch(() => {})
      }
    }
  }

  /** Each delivery of the last minutes doubles the rest before the next, so that a flood becomes a few summaries. */
  private restMs(nowMs: number): number {
    this.sentAt = this.sentAt.filter((ms) => ms <= nowMs && nowMs - ms < 10 * MINUTE_MS)
    const restMs = Math.min(GATHER_MS * 2 ** this.sentAt.length, MINUTE_MS)
    return Math.max(GATHER_MS, (this.sentAt.at(-1) ?? 0) + restMs - nowMs)
  }

  /** It waits in short steps, because timers stand still while the computer sleeps. */
  private async waitForTurn(): Promise<void> {
    const { read, nowMs, stop: signal } = this.parts
    await sleep(this.restMs(nowMs()), undefined, { signal })
    const { failedAt = 0, retryAt = 0 } = read()?.failing ?? {}
    this.waiting = new AbortController()
    const ended = AbortSignal.any([signal, this.waiting.signal])
    while (read() && !ended.aborted && failedAt <= nowMs() && nowMs() < retryAt)
      await sleep(Math.min(retryAt - nowMs(), MINUTE_MS), undefined, { signal: ended }).catch(() => {})
    signal.throwIfAborted()
  }

  private async deliver(): Promise<void> {
    const { read, change, send, nowMs } = this.parts
    const sent = read()
    if (!sent) return
    const most = this.suspects > 0 ? Math.ceil(this.suspects / 2) : Infinity
    const batch = nextBatch(sent, CHANNEL_FORMATS[sent.format].limit, nowMs(), most)
    try {
      await send(sent, batch.alert)
    } catch (error) {
      return error instanceof DeliveryFailure && error.isFinal
        ? this.noteRefusal(batch, error)
        : this.noteFailure(error)
    }
    this.sentAt.push(nowMs())
    this.suspects = Math.max(0, this.suspects - batch.taken)
    await change((channel) => {
      this.takeOut(channel, batch)
      channel.deliveredAt = nowMs()
    })
  }

  private takeOut(channel: StoredChannel, { taken, overflow }: Batch): void {
    channel.outbox.splice(0, taken)
    channel.overflow -= overflow
    channel.failing = undefined
    channel.setAside = channel.setAside?.filter(({ at }) => this.parts.nowMs() - at < SET_ASIDE_MS)
  }

  private async noteRefusal(batch: Batch, { text: problem }: DeliveryFailure): Promise<void> {
    const { change, nowMs, onSetAside } = this.parts
    const { alert, taken } = batch
    this.suspects = taken > 1 ? Math.min(taken, MOST_IN_FULL) : 0
    if (taken > 1) return
    await change((channel) => {
      this.takeOut(channel, batch)
      channel.setAside = [...(channel.setAside ?? []), { alert, at: nowMs(), problem }].slice(-MOST_SET_ASIDE)
    })
    onSetAside(alert, problem)
  }

  private async noteFailure(error: unknown): Promise<void> {
    const { change, hasNetwork, nowMs, stop } = this.parts
    stop.throwIfAborted()
    const isOffline = async (): Promise<boolean> => (await hasNetwork().catch(() => undefined)) === false
    // Being offline is no fault of the channel's. A server that has answered is in reach, whatever the routes say.
    const waitsForNetwork = !(error instanceof DeliveryFailure) && (await isOffline())
    await change((channel) => {
      const times = (channel.failing?.times ?? 0) + (waitsForNetwork ? 0 : 1)
      const backOffMs = Math.min(FIRST_RETRY_MS * 2 ** (times - 1), LONGEST_RETRY_MS)
      const askedMs = error instanceof DeliveryFailure ? Math.min(error.retryAfterMs, DAY_MS) : 0
      channel.failing = {
        times,
        problem: waitsForNetwork ? msg('Waiting for the network.') : textOf(error),
        failedAt: nowMs(),
        retryAt: nowMs() + (waitsForNetwork ? NETWORK_POLL_MS : Math.max(backOffMs, askedMs)),
      }
    })
  }
}
