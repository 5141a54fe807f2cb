import type { Component } from 'svelte'
import type { Action, ActionOf } from '../../../shared/action'
import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { newReminder } from '../../../shared/reminders'
import type { Settings } from '../../../shared/settings'
import type { KindProps, Question } from '../form.svelte'
import Backup from './Backup.svelte'
import { backupQuestions, showBackups } from './backup-saving'
import Reminder from './Reminder.svelte'
import Script from './Script.svelte'

interface ActionEditor<Of> {
  Fields: Component<KindProps>
  titles: { adding: Text; editing: Text }
  blank(settings: Settings): Of
  /** What the user must agree to before this is saved. `opened` is absent for a new job. */
  questions?(job: JobInput, opened: JobInput | undefined, copyOf: string | undefined): Promise<Question[]>
  /** What follows the saving of a new job. */
  afterAdding?(): void
}

export const ACTION_EDITORS: { [Kind in Action['kind']]: ActionEditor<ActionOf<Kind>> } = {
  reminder: {
    Fields: Reminder,
    titles: { adding: msg('New reminder'), editing: msg('Edit reminder') },
    blank: newReminder,
  },
  script: {
    Fields: Script,
    titles: { adding: msg('New script'), editing: msg('Edit script') },
    blank: () => ({ kind: 'script', command: '' }),
  },
  backup: {
    Fields: Backup,
    titles: { adding: msg('New backup'), editing: msg('Edit backup') },
    blank: () => ({ kind: 'backup', sources: [], destination: '', excludeCaches: true }),
    questions: backupQuestions,
    afterAdding: showBackups,
  },
}
