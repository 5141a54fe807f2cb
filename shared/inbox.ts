import type { Text } from './messages/text'

/** A button on an alert. It makes an API call, whose handler also clears the alert, or it opens a view. */
export type Offer = { label: Text } & ({ call: string; input: object; route?: never } | { route: string; call?: never })

export interface InboxItem {
  id: string
  /** An `alert` is raised by an action's own result. A `notice` is about Tickwheel itself, such as a damaged file. */
  kind: 'reminder' | 'failure' | 'overdue' | 'overrun' | 'alert' | 'notice'
  title: Text
  message: Text
  /** When the newest of the `count` occurrences was due. A reminder has an item for each occurrence. */
  due: number
  count: number
  jobId?: string
  runId?: string
  /** The key of a reminder's occurrence or warning, which it also had before it was due. */
  occurrence?: string
  /** The last lines that the run printed, with secrets masked. */
  output?: string
  link?: string
  sound?: boolean
  snoozedUntil?: number
  /** The end of the snooze after which it last rang. */
  snoozeEndedAt?: number
  /** It has not rung yet, because it came during quiet time or while no engine ran. */
  held?: boolean
  /** The real time that a warning or a calendar alarm is about. */
  eventAt?: number
  /** A warning ahead. Answering it only clears it: the reminder itself still comes. */
  isWarning?: boolean
  /** The last success of an overdue job. The item says how long ago that is whenever it is read. */
  overdueSince?: number
  offers?: Offer[]
  /** Only one of its offers answers it. Done does not. */
  needsChoice?: boolean
}

/** An occurrence or a warning ahead. Every other item tells of trouble. */
export function isReminder(item: Pick<InboxItem, 'kind'>): boolean {
  return item.kind === 'reminder'
}

/** Whether the reminder window shows this item. */
export function wantsAnswer(item: InboxItem): boolean {
  return isReminder(item) && item.snoozedUntil === undefined && !item.held
}
