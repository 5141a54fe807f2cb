// The channels that are phones, each with its loop.
import type { PhoneView } from '../../../shared/channels'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { idOf, type StoredChannel } from '../../store/channels'
import type { PhoneState } from '../../store/phone'
import type { ChannelHost } from '../host'
import type { Destination } from '../refusal'
import { PhoneLoop } from './loop'
import { phoneView, shortcomings, waitingCount } from './view'

/** About five minutes of them. */
const FAILURES_TO_REPORT = 13

type PhoneChannel = StoredChannel & { phone: PhoneState }

export const isPhone = (channel: StoredChannel): channel is PhoneChannel => channel.phone !== undefined

interface PhoneChannels {
  all(): StoredChannel[]
  change(channel: StoredChannel, edit: (draft: StoredChannel) => void): Promise<void>
  destinationOf(channel: StoredChannel): Promise<Destination>
  drop(channel: StoredChannel): Promise<void>
}

export class Phones {
  private readonly loops = new Map<string, PhoneLoop>()

  constructor(
    private readonly host: ChannelHost,
    private readonly channels: PhoneChannels,
  ) {
    if (host.access === 'live') host.beforeRinging((keyOf) => this.hear(keyOf))
  }

  /** What has rung on the desktop already is not for a new phone. */
  newState(): PhoneState {
    const rung = this.host.reminders.rings().filter(({ isRinging }) => isRinging)
    const handed = Object.fromEntries(rung.map(({ key, atMs }) => [key, { rang: { at: atMs, forMs: atMs } }]))
    return { handed, sentAt: [], skewMs: 0 }
  }

  view({ phone }: PhoneChannel): PhoneView {
    return phoneView(phone, this.host.reminders.rings(), this.host.nowMs())
  }

  /** May be called at any time. */
  wake(): void {
    if (this.host.access === 'live') for (const loop of this.all()) loop.wake()
  }

  /** Asks the server what it can do, and says what it cannot. */
  async examine(channel: PhoneChannel): Promise<Text[]> {
    if (this.host.access === 'read') return shortcomings(channel.phone)
    try {
      await this.loopOf(channel).use((phone) => phone.probe().then(() => phone.hurry()))
      return shortcomings(this.stateOf(channel))
    } catch (error) {
      return [sentences(msg('No reminder is on the server yet.'), textOf(error))]
    } finally {
      this.wake()
    }
  }

  /** Cancels what is on the server, and says how many messages are left there. */
  async leave(channel: PhoneChannel): Promise<number> {
    await this.changeState(channel, (state) => (state.isLeaving = true))
    await this.loopOf(channel).use((phone) => {
      phone.hurry()
      return phone.round()
    })
    this.wake()
    return waitingCount(this.stateOf(channel), this.host.nowMs())
  }

  forget(channel: StoredChannel): void {
    this.loops.get(idOf(channel))?.stop()
    this.loops.delete(idOf(channel))
  }

  async close(): Promise<void> {
    if (this.host.access !== 'read') await Promise.all(this.all().map((loop) => loop.close()))
  }

  private hear(keyOf: () => string): Promise<void> | undefined {
    const unheard = this.all().flatMap((loop) => loop.hear(keyOf()) ?? [])
    return unheard.length > 0 ? Promise.all(unheard).then(() => {}) : undefined
  }

  private all(): PhoneLoop[] {
    const phones = this.channels.all().filter(isPhone)
    return phones.map((channel) => this.loopOf(channel))
  }

  /** A phone that has been removed meanwhile wants nothing and has nothing. */
  private stateOf(channel: PhoneChannel): PhoneState {
    const current = this.channels.all().find((each) => idOf(each) === idOf(channel))
    return current?.phone ?? { handed: {}, sentAt: [], skewMs: 0, isLeaving: true }
  }

  private changeState(channel: PhoneChannel, edit: (draft: PhoneState) => void): Promise<void> {
    return this.channels.change(channel, ({ phone }) => phone && edit(phone))
  }

  private loopOf(channel: PhoneChannel): PhoneLoop {
    const loop =
      this.loops.get(idOf(channel)) ??
      new PhoneLoop({
        ...this.host.reminders,
        nowMs: this.host.nowMs,
        read: () => this.stateOf(channel),
        change: (edit) => this.changeState(channel, edit),
        destination: () => this.channels.destinationOf(channel),
        afterRound: (failures) => this.afterRound(channel, failures),
      })
    this.loops.set(idOf(channel), loop)
    return loop
  }

  private async afterRound(channel: PhoneChannel, failures: number): Promise<void> {
    const { hasNetwork, nowMs, report } = this.host
    const { name } = channel
    const state = this.stateOf(channel)
    if (state.isLeaving && waitingCount(state, nowMs()) === 0) return this.channels.drop(channel)
    if (!state.problem) return report(`channel:${name}:phone`)
    // With no failure, the problem is a message that was refused for good. Being offline is no fault of the server's.
    if (failures === 0 || (failures === FAILURES_TO_REPORT && (await hasNetwork()) !== false))
      report(`channel:${name}:phone`, {
        title: msg('Reminders may not ring on {name}', { name }),
        message: state.problem,
      })
  }
}
