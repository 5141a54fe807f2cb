// The alert channels of one data folder. The engine knows nothing of them: they follow its inbox.
import type { Topic } from '../../shared/api'
import type { Alert, ChannelInput, ChannelView } from '../../shared/channels'
import { coalesce } from '../../shared/coalesce'
import { LIMITS } from '../../shared/limits'
import { t } from '../../shared/messages/say'
import { msg, sentences, type Text } from '../../shared/messages/text'
import { Failure, InvalidInput } from '../../shared/problem'
import { folded } from '../../shared/words'
import { ChannelStore, idOf, type ChannelData, type StoredChannel } from '../store/channels'
import { Secrets } from '../store/secrets/secrets'
import { checkDestination, send } from './carriers'
import { Courier } from './courier'
import { addToOutbox, forward, hasNews, newAlert, standingAlerts } from './forwarding'
import type { ChannelHost } from './host'
import { topicOf } from './phone/ntfy'
import { isPhone, Phones } from './phone/phones'
import type { Destination } from './refusal'

/** A channel that has failed this often in a row shows in the inbox. */
const FAILURES_TO_REPORT = 3
const RING_TOPICS: Topic[] = ['jobs', 'inbox', 'settings']

export class Channels {
  private readonly secrets: Secrets
  private readonly couriers = new Map<string, Courier>()
  private readonly phones: Phones
  private stopWatching?: () => void

  private constructor(
    private readonly host: ChannelHost,
    private readonly store: ChannelStore,
  ) {
    this.secrets = new Secrets(host.home, 'channel-secrets')
    this.phones = new Phones(host, {
      all: () => store.data.channels,
      change: (channel, edit) => this.change(channel, edit),
      destinationOf: (channel) => this.destinationOf(channel),
      drop: (channel) => this.drop(channel),
    })
  }

  static async open(host: ChannelHost): Promise<Channels> {
    return new Channels(host, await ChannelStore.open(host.home, host.access !== 'read', host.nowMs()))
  }

  /** Call it once the engine is open. */
  start(): void {
    const message = msg('channels.json could not be read, so no alert leaves this computer. Add the channels again.')
    if (this.store.wasLost) this.host.report('channels', { title: msg('A data file was damaged'), message })
    else if (this.host.access === 'live') {
      void this.secrets.keepOnly(this.store.data.channels.flatMap(({ secrets }) => Object.values(secrets)))
      void this.secrets.moveToKeyring()
    }
    this.follow()
  }

  list(): ChannelView[] {
    return this.store.data.channels.map((channel) => this.viewOf(channel))
  }

  /** Says what a phone's server cannot do. */
  async add({ target, token, ahead, ...channel }: ChannelInput): Promise<Text[]> {
    checkDestination({ format: channel.format, target, token })
    if (ahead && channel.format !== 'ntfy')
      throw new InvalidInput(msg('Only an ntfy server can be handed reminders ahead.'), 'format')
    if (ahead) topicOf(target)
    const ids = await this.secrets.store(token ? [target, token] : [target])
    const secrets = { target: ids.get(target)!, ...(token && { token: ids.get(token)! }) }
    await this.store
      .change((draft) => {
        if (this.find(channel.name))
          throw new InvalidInput(msg('There is a channel named "{name}" already.', { name: channel.name }), 'name')
        if (draft.channels.length >= LIMITS.channels)
          throw new InvalidInput(msg('There can be {max} channels at most.', { max: LIMITS.channels }))
        const inbox = this.host.inbox()
        forward(draft, inbox)
        const phone = ahead && { reminders: true, phone: this.phones.newState() }
        const added = { ...channel, ...phone, secrets, outbox: [], overflow: 0 }
        addToOutbox(added, standingAlerts(inbox))
        draft.channels.push(added)
      })
      .catch(async (error: unknown) => {
        await this.secrets.forget(secrets)
        throw error
      })
    const added = this.require(channel.name)
    const notes = isPhone(added) ? this.phones.examine(added) : []
    this.follow()
    return notes
  }

  /** A phone whose reminders cannot be cancelled now stays until they are, unless it is removed a second time. */
  async remove(name: string): Promise<{ view: ChannelView; uncancelled: number; isGone: boolean }> {
    const channel = this.require(name)
    const view = this.viewOf(channel)
    const uncancelled = isPhone(channel) ? await this.phones.leave(channel) : 0
    const isGone = uncancelled === 0 || channel.phone?.isLeaving === true
    if (isGone) await this.drop(channel)
    return { view, uncancelled, isGone }
  }

  /** Sends at once, outside the outbox. Says what a phone's server cannot do. */
  async test(channel: string | ChannelInput): Promise<Text[]> {
    const alert = (isForPhone: boolean | undefined): Alert => {
      const message = isForPhone
        ? t('Your reminders will ring here.')
        : t('This channel works. Alerts will come the same way.')
      return newAlert('test', t('Test from Tickwheel'), message, this.host.nowMs())
    }
    if (typeof channel !== 'string') {
      checkDestination(channel)
      await send(channel, alert(channel.ahead), this.host.closing)
      return []
    }
    const stored = this.require(channel)
    await this.send(stored, alert(isPhone(stored)))
    if (this.host.access === 'live' && (stored.failing || stored.setAside?.length)) await this.release(stored)
    return isPhone(stored) ? this.phones.examine(stored) : []
  }

  private async drop(channel: StoredChannel): Promise<void> {
    await this.store.change((draft) => {
      draft.channels = draft.channels.filter((each) => idOf(each) !== idOf(channel))
      if (draft.channels.length === 0) draft.forwarded = {}
    })
    this.phones.forget(channel)
    await this.secrets.forget(channel.secrets)
    for (const subject of ['', ':refused', ':phone']) this.host.report(`channel:${channel.name}${subject}`)
    this.follow()
  }

  private viewOf(channel: StoredChannel): ChannelView {
    const { name, format, reminders, outbox, overflow, setAside = [], deliveredAt, failing } = channel
    return {
      name,
      format,
      reminders,
      waiting: outbox.length + overflow,
      setAside: setAside.length,
      deliveredAt,
      problem: failing?.problem ?? channel.phone?.problem,
      retryAt: failing?.retryAt,
      phone: isPhone(channel) ? this.phones.view(channel) : undefined,
    }
  }

  /** The channel works again, so what waits or was set aside is sent now. */
  private async release(stored: StoredChannel): Promise<void> {
    await this.change(stored, (channel) => {
      channel.failing = undefined
      channel.outbox.push(...(channel.setAside ?? []).map(({ alert }) => alert))
      channel.setAside = undefined
    })
    this.host.report(`channel:${stored.name}:refused`)
    this.courierOf(stored).hurry()
  }

  /** Call it once `closing` is aborted. What has not been delivered stays in the outbox. */
  async close(): Promise<void> {
    this.stopWatching?.()
    await Promise.all(Array.from(this.couriers.values(), (courier) => courier.settled()))
    await this.phones.close()
    await this.store.settled()
    await this.secrets.close()
  }

  private find(name: string): StoredChannel | undefined {
    return this.store.data.channels.find((channel) => folded(channel.name) === folded(name))
  }

  private require(name: string): StoredChannel {
    const channel = this.find(name)
    if (!channel) throw new InvalidInput(msg('There is no channel named "{name}".', { name }))
    return channel
  }

  private async destinationOf({ format, secrets }: StoredChannel): Promise<Destination> {
    const { target, token } = await this.secrets.read(secrets)
    if (!target) throw new Failure(msg('Its address is not on this computer. Remove the channel and add it again.'))
    return { format, target, token }
  }

  private async send(channel: StoredChannel, alert: Alert): Promise<void> {
    await send(await this.destinationOf(channel), alert, this.host.closing)
  }

  /** With no channel, nothing is watched. */
  private follow(): void {
    this.host.onChanged()
    this.stopWatching?.()
    if (this.host.access !== 'live' || this.store.data.channels.length === 0) return
    let isUpToDate = false
    const update = async (): Promise<void> => {
      isUpToDate = await this.fillOutboxes().then(
        () => true,
        () => false,
      )
    }
    const refresh = coalesce(update, (tookMs) => tookMs)
    // Runs matter only to try a failed write again, and for the recovery of a job whose item the user has cleared.
    const followsRuns = (): boolean =>
      !isUpToDate || Object.values(this.store.data.forwarded).some(({ isCleared }) => isCleared)
    this.stopWatching = this.host.watch((topics) => {
      if (topics.includes('inbox') || (topics.includes('runs') && followsRuns())) refresh()
      if (topics.some((topic) => RING_TOPICS.includes(topic))) this.phones.wake()
    })
    refresh()
    this.phones.wake()
  }

  private async fillOutboxes(): Promise<void> {
    if (this.host.closing.aborted) return
    if (hasNews(this.store.data.forwarded, this.host.inbox()))
      await this.store.change((draft) => forward(draft, this.host.inbox()))
    for (const channel of this.store.data.channels) this.courierOf(channel).wake()
  }

  private read(channel: StoredChannel, data: ChannelData = this.store.data): StoredChannel | undefined {
    return data.channels.find((each) => idOf(each) === idOf(channel))
  }

  private async change(channel: StoredChannel, edit: (draft: StoredChannel) => void): Promise<void> {
    await this.store.change((data) => {
      const draft = this.read(channel, data)
      if (draft) edit(draft)
    })
    this.reportHealth(this.read(channel))
  }

  private courierOf(channel: StoredChannel): Courier {
    const { closing, hasNetwork, nowMs, report } = this.host
    const { name } = channel
    const courier =
      this.couriers.get(idOf(channel)) ??
      new Courier({
        read: () => this.read(channel),
        change: (edit) => this.change(channel, edit),
        send: this.send.bind(this),
        onSetAside: ({ title }, problem) =>
          report(`channel:${name}:refused`, {
            title: msg('{name} refused an alert', { name }),
            message: sentences(msg('“{title}” was set aside, and the others go on.', { title }), problem),
          }),
        hasNetwork,
        nowMs,
        stop: closing,
      })
    this.couriers.set(idOf(channel), courier)
    return courier
  }

  private reportHealth(channel: StoredChannel | undefined): void {
    if (!channel) return
    const { name, failing } = channel
    if (!failing) this.host.report(`channel:${name}`)
    else if (failing.times === FAILURES_TO_REPORT)
      this.host.report(`channel:${name}`, {
        title: msg('Alerts do not reach {name}', { name }),
        message: sentences(failing.problem, msg('They are kept, and Tickwheel goes on trying.')),
      })
    this.host.onChanged()
  }
}
