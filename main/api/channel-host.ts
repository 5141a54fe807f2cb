import type { ApiEvent } from '../../shared/api'
import type { Access } from '../../shared/api/call'
import type { ChannelHost } from '../channels/host'
import { itemId } from '../engine/alerts/items'
import type { Context } from './context'
import { phoneReminders, ringKeyOf } from './phone-reminders'

type Subscribe = (listener: (event: ApiEvent) => void) => () => void

/** What the alert channels may see and do of the engine. */
export function channelHost(
  context: Omit<Context, 'channels' | 'edit' | 'editsSettled'>,
  access: Access,
  subscribe: Subscribe,
): ChannelHost {
  const { catalog, clock, closing, emit, engine, home, platform } = context
  // News of a broken channel would only wait in that channel's outbox, and be out of date when it arrived.
  const isAboutChannel = (id: string): boolean => id.startsWith(itemId('notice', 'channel:'))
  return {
    home,
    access,
    closing,
    nowMs: () => clock.wallMs(),
    hasNetwork: () => platform.hasNetwork(),
    inbox: () => ({
      items: engine.inbox.list().filter(({ id }) => !isAboutChannel(id)),
      jobOf: (id) => catalog.jobs.get(id)?.job,
      marksOf: (id) => engine.marks(id),
      nowMs: clock.wallMs(),
    }),
    reminders: phoneReminders(context),
    beforeRinging: (ask) => engine.inbox.informants.push((item) => ask(() => ringKeyOf(item))),
    report: (key, text) =>
      text ? engine.inbox.notice(key, text.title, text.message) : engine.inbox.withdraw(itemId('notice', key)),
    watch: (onChange) => subscribe((event) => event.type === 'changed' && onChange(event.topics)),
    onChanged: () => emit({ type: 'changed', topics: ['channels'] }),
  }
}
