// The inbox's items: their ids, what a reminder's item holds, and how an item reads at a given time.
import { ringingOf } from '../../../shared/action'
import { DAY_MS, durationMs, HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import { isReminder, type InboxItem } from '../../../shared/inbox'
import type { Job } from '../../../shared/job'
import { duration, msg, sentences, type Text } from '../../../shared/messages/text'
import type { Run } from '../../../shared/run'
import { toLocal } from '../../schedule/zones/zone'

/** A job has at most this many unanswered occurrences. Older ones are merged into one item with a count. */
const MAX_OCCURRENCES = 20

export function itemId(kind: InboxItem['kind'] | 'warning', ...keys: (string | number)[]): string {
  return [kind, ...keys].join(':')
}

/** Whether the item stands for a reminder that came due, and can be marked done. */
export function isOccurrence(item: InboxItem): boolean {
  return isReminder(item) && !item.isWarning
}

/** What a reminder's items take from its job, and so change with an edit. */
export function contentOf({ name, action }: Job): Pick<InboxItem, 'title' | 'message' | 'link' | 'sound'> {
  const { message = '', link, sound } = ringingOf(action)
  return { title: name, message, link, sound }
}

export function occurrenceItem(
  job: Job,
  { id: runId, due }: Pick<Run, 'id' | 'due'>,
  occurrence?: string,
  eventAt?: number,
): InboxItem {
  const id = itemId('reminder', job.id, runId)
  const { title, message, link, sound } = contentOf(job)
  return { id, kind: 'reminder', title, message, link, sound, due, count: 1, jobId: job.id, runId, occurrence, eventAt }
}

export function warningItem(job: Job, nowMs: number, eventAt: number): InboxItem {
  const id = itemId('warning', job.id)
  return { id, kind: 'reminder', ...contentOf(job), due: nowMs, count: 1, jobId: job.id, eventAt, isWarning: true }
}

/** What becomes of a job's earlier items when another occurrence comes. A snoozed occurrence is always left alone. */
export function makeRoom(
  job: Job,
  earlier: readonly InboxItem[],
  item: InboxItem,
): { remove: InboxItem[]; put: InboxItem[] } {
  if (earlier.length === 0) return { remove: [], put: [item] }
  const notices = earlier.filter(({ eventAt = Infinity, isWarning, snoozedUntil }) =>
    isWarning ? eventAt <= item.due : eventAt === item.eventAt && snoozedUntil === undefined,
  )
  const unanswered = earlier
    .filter((each) => isOccurrence(each) && each.snoozedUntil === undefined && !notices.includes(each))
    .sort((a, b) => a.due - b.due)
  // A nudge that is past its lateness limit needs no answer of its own.
  const stale = unanswered.filter(({ due }) => job.lateLimit && item.due - due >= durationMs(job.lateLimit))
  const put = [{ ...item, count: stale.reduce((sum, { count }) => sum + count, 1) }]
  const [oldest, second] = unanswered.slice(stale.length)
  if (!oldest || !second || unanswered.length - stale.length < MAX_OCCURRENCES)
    return { remove: [...notices, ...stale], put }
  return { remove: [...notices, ...stale, oldest], put: [...put, { ...second, count: second.count + oldest.count }] }
}

function titleAhead(name: Text, eventAt: number, nowMs: number, zone: string): Text {
  const leftMs = eventAt - nowMs
  const roundedMs = leftMs < MINUTE_MS ? leftMs : Math.round(leftMs / MINUTE_MS) * MINUTE_MS
  const [eventDay = 0, today = 0] = [eventAt, nowMs].map((ms) => Math.floor(toLocal(zone, ms) / DAY_MS))
  // An all-day event starts at midnight, and is counted in days however near that is.
  const isAllDay = toLocal(zone, eventAt) % DAY_MS === 0 && leftMs > HOUR_MS
  if (eventDay === today || (roundedMs < 23 * HOUR_MS && !isAllDay))
    return msg('{name}, in {time}', { name, time: duration(roundedMs, 2) })
  return msg('{name}, {days, plural, one {tomorrow} other {in # days}}', { name, days: eventDay - today })
}

/** An item about another time says how far off that is now: "Birthday, in 7 days". */
export function asOfNow(item: InboxItem, nowMs: number, zone: string): InboxItem {
  const { eventAt = 0, title, overdueSince } = item
  if (overdueSince !== undefined) {
    const age = msg('It has not succeeded for {time}.', { time: duration(nowMs - overdueSince, 1) })
    return { ...item, message: sentences(age, item.message) }
  }
  return eventAt > nowMs ? { ...item, title: titleAhead(title, eventAt, nowMs, zone) } : item
}
