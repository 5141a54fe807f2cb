// The one API. Electron IPC, the local socket and the web host only carry these calls and events.
import type * as v from 'valibot'
import { BACKUP_CALLS } from './api/backups'
import { CALENDAR_CALLS } from './api/calendars'
import { CHANNEL_CALLS } from './api/channels'
import type { DESKTOP_CALLS } from './api/desktop'
import { HISTORY_CALLS } from './api/history'
import { INBOX_CALLS } from './api/inbox'
import { JOB_CALLS } from './api/jobs'
import { REMINDER_CALLS } from './api/reminders'
import { RUN_CALLS } from './api/runs'
import { SCHEDULE_CALLS } from './api/schedules'
import { SETTINGS_CALLS } from './api/settings'
import { TRANSFER_CALLS } from './api/transfer'
import { UPCOMING_CALLS } from './api/upcoming'
import type { Text } from './messages/text'
import type { Reply } from './problem'
import type { Progress } from './run'

export const CALLS = {
  ...RUN_CALLS,
  ...JOB_CALLS,
  ...BACKUP_CALLS,
  ...CALENDAR_CALLS,
  ...CHANNEL_CALLS,
  ...HISTORY_CALLS,
  ...SCHEDULE_CALLS,
  ...SETTINGS_CALLS,
  ...UPCOMING_CALLS,
  ...INBOX_CALLS,
  ...REMINDER_CALLS,
  ...TRANSFER_CALLS,
}

type Table = typeof CALLS & typeof DESKTOP_CALLS
export type CallName = keyof typeof CALLS
export type DesktopCallName = keyof typeof DESKTOP_CALLS
export type Input<Name extends keyof Table> = v.InferOutput<Table[Name]['input']>
export type Result<Name extends keyof Table> = Exclude<Table[Name]['result'], undefined>

export type Topic = 'jobs' | 'runs' | 'inbox' | 'settings' | 'channels' | 'calendars'

export type ApiEvent =
  /** Ask again for whatever shows these. Bursts are merged. */
  | { type: 'changed'; topics: Topic[] }
  /** The run's log has grown. */
  | { type: 'output'; runId: string }
  /** `id` is a run's id or a caller's `taskId`. */
  | { type: 'progress'; id: string; progress: Progress }
  /** A reminder came due, woke from a snooze or nagged. */
  | { type: 'reminder'; sound: boolean; items: { id: string; title: Text }[] }
  /** The user clicked a notification or a menu item. */
  | { type: 'navigate'; route: string }
  /** From the carrier itself. */
  | { type: 'connection'; connected: boolean }

/** What every carrier offers its client. The preload exposes one as `window.tickwheel`. */
export interface Connection<Names extends keyof Table = CallName> {
  call<Name extends Names>(name: Name, input: Input<Name>): Promise<Reply<Result<Name>>>
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: ApiEvent) => void): () => void
}
