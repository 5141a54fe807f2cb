import type { CallName } from '../../shared/api'
import { backupHandlers } from './backups'
import { calendarHandlers } from './calendars/calendars'
import type { WithSubscriptions } from './calendars/subscriptions'
import { workingDayHandlers } from './calendars/working-days'
import { channelHandlers } from './channels'
import type { Handlers } from './context'
import { runHandlers } from './runs'
import { copyHandlers } from './copies'
import { historyHandlers } from './history/history'
import { inboxHandlers } from './inbox'
import { jobHandlers } from './jobs/jobs'
import { pauseHandlers } from './jobs/pauses'
import { phraseHandlers } from './phrases'
import { reminderHandlers } from './reminders'
import { scheduleHandlers } from './schedules'
import { settingsHandlers } from './settings'
import { transferHandlers } from './transfer'
import { typedSecretHandlers } from './typed-secrets'
import { undoHandlers } from './undo'
import { upcomingHandlers } from './upcoming/upcoming'

export const HANDLERS: Handlers<CallName, WithSubscriptions> = {
  ...backupHandlers,
  ...calendarHandlers,
  ...channelHandlers,
  ...runHandlers,
  ...copyHandlers,
  ...historyHandlers,
  ...inboxHandlers,
  ...jobHandlers,
  ...pauseHandlers,
  ...phraseHandlers,
  ...reminderHandlers,
  ...scheduleHandlers,
  ...settingsHandlers,
  ...transferHandlers,
  ...typedSecretHandlers,
  ...undoHandlers,
  ...upcomingHandlers,
  ...workingDayHandlers,
}
