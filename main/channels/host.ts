import type { Topic } from '../../shared/api'
import type { Text } from '../../shared/messages/text'
import type { InboxState } from './forwarding'
import type { PhoneReminders } from './phone/phone'

/** What the channels may see and do of the rest of Tickwheel. */
export interface ChannelHost {
  home: string
  access: 'read' | 'edit' | 'live'
  closing: AbortSignal
  nowMs(): number
  hasNetwork(): Promise<boolean | undefined>
  inbox(): InboxState
  reminders: PhoneReminders
  /** The desktop asks this with a ring's key before it sounds, and waits for what is returned. */
  beforeRinging(ask: (keyOf: () => string) => Promise<void> | undefined): void
  /** Puts a notice in the inbox, or with no text takes it out. */
  report(key: string, text?: { title: Text; message: Text }): void
  /** Calls back with what has changed, until the returned function is called. */
  watch(onChange: (topics: Topic[]) => void): () => void
  onChanged(): void
}
