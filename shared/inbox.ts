import type { InboxItem } from './run'

/** Whether the reminder window shows this item. */
export function wantsAnswer(item: InboxItem): boolean {
  return item.kind === 'reminder' && item.snoozedUntil === undefined
}
