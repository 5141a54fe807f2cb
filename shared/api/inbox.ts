import { boolean, optional, strictObject as object } from 'valibot'
import * as field from '../fields'
import type { InboxItem } from '../inbox'
import { LIMITS } from '../limits'
import type { Change } from '../views'
import { call, job, overwrite, page, run } from './call'

/** An item's id, or the name or id of its job. */
const item = field.path
const items = optional(field.list(item, LIMITS.jobs))
const due = optional(field.instant)
/** When it was done, if that was before now. */
const at = optional(field.instant)

export const INBOX_CALLS = {
  /** Newest first, with the snoozed ones last. */
  'inbox.list': call('read', object(page))<{ items: InboxItem[]; total: number; snoozed: number }>(),
  /**
   * With no `items`: all of them. A job stands for its alerts and its newest unanswered reminder. `dismiss` clears
   * them without recording that anything was done. With `ahead`, a reminder that has no item is done before it is due.
   * That is a conflict with `ask`, and for a second one ahead, unless `overwrite` is set.
   */
  'inbox.done': call(
    'edit',
    object({
      items,
      dismiss: optional(boolean()),
      ahead: optional(boolean()),
      ask: optional(boolean()),
      overwrite,
      at,
    }),
  )<Change & { count: number }>(),
  'inbox.snooze': call('edit', object({ item, until: field.instant }))<Change & { item: InboxItem }>(),
  /** Takes back the Done of one record in History, however long ago it was given. */
  'inbox.reopen': call('edit', object(run))<Change>(),
  /**
   * Marks a reminder's next occurrence done before it is due. `due` guards against a list that has moved on.
   * Without it, a second one ahead is a conflict, unless `overwrite` is set.
   */
  'jobs.done': call('edit', object({ job, due, overwrite, at }))<Change>(),
  /** Moves the slot at `due`, or else the next one, and no other. */
  'jobs.move': call('edit', object({ job, due, to: field.instant }))<Change>(),
}
