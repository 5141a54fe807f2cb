import { msg } from '../../shared/messages/text'
import { call } from '../lib/api'
import { openDialog } from '../lib/dialogs.svelte'
import { attempt, toast } from '../lib/toasts.svelte'

/** Asks whether the reminders for working days should keep to a list of days off, if any do not. */
export async function offerToApply(name: string, isAskedFor: boolean = false): Promise<void> {
  const reminders = await attempt(call('exclusions.unapplied', { name }))
  if (reminders?.length) openDialog('applyDays', { name, reminders })
  else if (reminders && isAskedFor) toast(msg('No reminder for working days lacks {name}', { name }))
}
