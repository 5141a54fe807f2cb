// What goes into the outboxes. It is worked out by comparing the inbox with what has been forwarded before, and not
// from events, so an alert that was raised just before a crash, or while no engine ran, is still found.
import { hostname } from 'node:os'
import { asReminder } from '../../shared/actions/reminder'
import { fitsWhole, localTimeOf, titleLine, type TextLimit } from '../../shared/alert-text'
import type { Alert } from '../../shared/channels'
import { isReminder, wantsAnswer, type InboxItem } from '../../shared/inbox'
import type { Job } from '../../shared/job'
import { say, t } from '../../shared/messages/say'
import { shortened } from '../../shared/words'
import type { ChannelData, Forwarded, StoredChannel } from '../store/channels'
import type { JobMarks } from '../store/journal/entries'

const OUTBOX_LIMIT = 200
/** More alerts than this at once are a flood, of which each gets one line. */
export const MOST_IN_FULL = 10
const LINE_LENGTH = 160

export interface InboxState {
  items: InboxItem[]
  jobOf(id: string): Job | undefined
  marksOf(id: string): JobMarks
  nowMs: number
}

interface News {
  unsent: InboxItem[]
  /** The forwarded items that have left the inbox, each with the answer of `hasRecovered`. */
  gone: { id: string; entry: Forwarded; isOver?: boolean }[]
}

export function newAlert(event: Alert['event'], title: string, message: string, atMs: number, job?: string): Alert {
  return { event, title, message, job, host: hostname(), time: new Date(atMs).toISOString() }
}

const byTime = (a: Alert, b: Alert): number => a.time.localeCompare(b.time)

export const mayLeave = (job: Job | undefined): boolean => !asReminder(job?.action)?.keepOffPhone

function alertOf(item: InboxItem, { jobOf }: InboxState): Alert {
  const { kind, jobId = '', title, message, link, due, eventAt = due, output } = item
  const when = isReminder(item) && t('Due {time}', { time: localTimeOf({ time: new Date(eventAt).toISOString() }) })
  const text = [say(message), link, when].filter(Boolean).join('\n')
  return { ...newAlert(kind, say(title), text, due, jobOf(jobId)?.name), output }
}

/** Whether the trouble behind a forwarded item is over. Undefined for an item that has no recovery. */
function hasRecovered({ kind, jobId = '', at }: Forwarded, { jobOf, marksOf }: InboxState): boolean | undefined {
  const { failing, overdue, lastSuccessAt = 0 } = marksOf(jobId)
  if (!jobOf(jobId)) return undefined
  if (kind === 'failure') return !failing
  return kind === 'overdue' ? !overdue && lastSuccessAt > at : undefined
}

/** A failure is sent once however long it lasts. An alert, a notice or an overdue job that is raised again is news. */
function isUnsent({ kind, due }: InboxItem, sent: Forwarded | undefined): boolean {
  const isRaisedAgain = ['alert', 'notice', 'overdue'].includes(kind) && due !== (sent?.due ?? due)
  return !sent || sent.isCleared === true || isRaisedAgain
}

/** Compares the inbox with what has been forwarded. */
function newsIn(forwarded: ChannelData['forwarded'], state: InboxState): News {
  const ringing = state.items.filter(
    (item) => !isReminder(item) || (wantsAnswer(item) && mayLeave(state.jobOf(item.jobId ?? ''))),
  )
  const items = new Map(ringing.map((item) => [item.id, item]))
  const gone = Object.entries(forwarded)
    .filter(([id]) => !items.has(id))
    .map(([id, entry]) => ({ id, entry, isOver: hasRecovered(entry, state) }))
  return {
    unsent: [...items.values()].filter((item) => isUnsent(item, forwarded[item.id])),
    gone: gone.filter(({ entry, isOver }) => !(entry.isCleared && isOver === false)),
  }
}

export function hasNews(forwarded: ChannelData['forwarded'], state: InboxState): boolean {
  const { unsent, gone } = newsIn(forwarded, state)
  return unsent.length + gone.length > 0
}

export function addToOutbox(channel: StoredChannel, alerts: Alert[]): void {
  // A phone gets its reminders by a way of its own.
  const wanted = alerts.filter(({ event }) => event !== 'reminder' || (channel.reminders && !channel.phone))
  const room = OUTBOX_LIMIT - channel.outbox.length
  channel.outbox.push(...wanted.slice(0, room))
  channel.overflow += Math.max(0, wanted.length - room)
}

/** What a new channel is told: the trouble that lasts, and no reminder that has rung. */
export function standingAlerts(state: InboxState): Alert[] {
  const troubles = state.items.filter((item) => !isReminder(item))
  return troubles.map((item) => alertOf(item, state)).sort(byTime)
}

/** Puts what is new in the inbox, and each recovery, in every channel's outbox. */
export function forward({ channels, forwarded }: ChannelData, state: InboxState): void {
  const { jobOf, nowMs } = state
  const { unsent, gone } = newsIn(forwarded, state)
  for (const { id, entry, isOver } of gone) {
    if (isOver === false) entry.isCleared = true
    else delete forwarded[id]
  }
  const recovered = new Set(gone.filter(({ isOver }) => isOver).map(({ entry }) => jobOf(entry.jobId!)!))
  const alerts = Array.from(recovered, ({ name }) =>
    newAlert('recovery', t('{name} works again', { name }), t('Its last run succeeded.'), nowMs, name),
  )
  for (const item of unsent) {
    const { id, kind, jobId, due } = item
    forwarded[id] = { at: nowMs, kind, jobId, due }
    alerts.push(alertOf(item, state))
  }
  alerts.sort(byTime)
  for (const channel of channels) if (!channel.phone?.isLeaving) addToOutbox(channel, alerts)
}

/** One message, and how much of the outbox it stands for. */
export interface Batch {
  alert: Alert
  taken: number
  overflow: number
}

const heading = (alert: Alert): string => `${localTimeOf(alert)}  ${titleLine(alert)}`
const inFull = (alert: Alert): string => [heading(alert), alert.message, alert.output].filter(Boolean).join('\n')
const inOneLine = (alert: Alert): string =>
  shortened(
    [heading(alert), alert.message]
      .filter(Boolean)
      .join(': ')
      .replace(/\s*\n\s*/g, ' '),
    LINE_LENGTH,
  )

function summary(alerts: Alert[], count: number, message: string, nowMs: number): Alert {
  return { ...newAlert('summary', t('{count, number} alerts from Tickwheel', { count }), message, nowMs), alerts }
}

/** The oldest alerts, as many as fit whole and at most `most`. A flood leaves at once, as a list. */
export function nextBatch(
  { outbox, overflow }: Pick<StoredChannel, 'outbox' | 'overflow'>,
  limit: TextLimit,
  nowMs: number,
  most: number = Infinity,
): Batch {
  const count = outbox.length + overflow
  const [first] = outbox
  if (!first || Math.min(count, most) > MOST_IN_FULL) {
    const listing = (listed: number): Alert => {
      const lines = outbox.slice(0, listed).map(inOneLine)
      if (count > listed) lines.push(t('And {count, number} more.', { count: count - listed }))
      return summary(outbox, count, lines.join('\n'), nowMs)
    }
    let listed = Math.min(outbox.length, 2 * MOST_IN_FULL)
    while (listed > 0 && !fitsWhole(listing(listed), limit)) listed--
    return { alert: listing(listed), taken: outbox.length, overflow }
  }
  for (let taken = Math.min(outbox.length, most); taken > 1; taken--) {
    const alerts = outbox.slice(0, taken)
    const alert = summary(alerts, taken, alerts.map(inFull).join('\n\n'), nowMs)
    if (fitsWhole(alert, limit)) return { alert, taken, overflow: 0 }
  }
  return { alert: first, taken: 1, overflow: 0 }
}
