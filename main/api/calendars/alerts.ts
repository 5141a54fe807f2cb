// What the user is told when a calendar or a date set is no longer up to date.
import { ranOutText } from '../../../shared/calendars'
import { DAY_MS, HOUR_MS } from '../../../shared/duration'
import type { InboxItem } from '../../../shared/inbox'
import { duration, msg, sentences, type Text } from '../../../shared/messages/text'
import { itemId } from '../../engine/alerts/items'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { setsOf } from '../../store/catalog/stored-job'
import type { Context } from '../context'
import { today } from './refresh'

type Trouble = NonNullable<StoredCalendar['trouble']>

/** Servers and networks are often away for a shorter while, and the reminders go on meanwhile. */
const ALERT_AFTER_MS = 3 * HOUR_MS
const ALERT_AGAIN_MS = 7 * DAY_MS

const RAN_OUT = itemId('notice', 'ran-out', '')

export function troubleItemId(calendarId: string): string {
  return itemId('notice', 'calendar', calendarId)
}

export function isAlertDue({ since, isEmptied, alertedAt }: Trouble, nowMs: number): boolean {
  if (alertedAt !== undefined) return nowMs - alertedAt >= ALERT_AGAIN_MS
  return isEmptied === true || nowMs - since >= ALERT_AFTER_MS
}

export function troubleItem({ id, name, holidays }: StoredCalendar, trouble: Trouble, nowMs: number): InboxItem {
  const item = { id: troubleItemId(id), kind: 'notice', due: trouble.alertedAt ?? nowMs, count: 1 } as const
  if (trouble.isEmptied)
    return {
      ...item,
      title: msg('The calendar {name} is empty', { name }),
      message: sentences(trouble.cause, msg('They stay until you remove them, or until it has events again.')),
      offers: [{ label: msg('Remove them'), call: 'calendars.refresh', input: { calendar: id, overwrite: true } }],
    }
  const stale = holidays ? msg('Its days may be out of date.') : msg('Its reminders may be out of date.')
  return {
    ...item,
    title: msg('The calendar {name} has not been updated for {age}', { name, age: duration(nowMs - trouble.since, 1) }),
    message: sentences(trouble.cause, stale),
    offers: [
      { label: msg('Try again'), call: 'calendars.refresh', input: { calendar: id } },
      { label: msg('Open Settings'), route: '#/settings' },
    ],
  }
}

function ranOutItem(name: string, cause: Text, nowMs: number): InboxItem {
  return {
    id: RAN_OUT + name,
    kind: 'notice',
    title: msg('{name} has run out', { name }),
    message: sentences(cause, msg('Until then, the jobs that use it run on holidays too.')),
    due: nowMs,
    count: 1,
    offers: [
      { label: msg('Open Settings'), route: '#/settings' },
      { label: msg('Go on without them'), call: 'exclusions.accept', input: { name } },
    ],
    // Each answer changes the set, so that this is never raised a second time.
    needsChoice: true,
  }
}

/** Keeps one item in the inbox for each set that is in use and has run out. */
export function tellOfRunOutSets(context: Context): void {
  const { catalog, clock, engine, ledger } = context
  const wanted = new Set<string>()
  for (const set of catalog.exclusionSets) {
    const { name } = set
    const isSubscribed = catalog.calendars.some((calendar) => calendar.holidays && calendar.name === name)
    const cause = ranOutText(set, today(context), isSubscribed)
    if (!cause || ![...catalog.jobs.values()].some(({ job }) => job.enabled && setsOf(job).includes(name))) continue
    const item = ranOutItem(name, cause, clock.wallMs())
    wanted.add(item.id)
    if (!ledger.state.inbox.has(item.id)) engine.inbox.raise(item)
  }
  for (const id of [...ledger.state.inbox.keys()])
    if (id.startsWith(RAN_OUT) && !wanted.has(id)) engine.inbox.withdraw(id)
}
