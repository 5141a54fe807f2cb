// What goes into the outboxes. It is worked out by comparing the inbox with what has been forwarded before, and not
// from events, so an alert that was raised just before a crash, or while no engine ran, is still found.
import { hostname } from 'node:os'
import type { Alert } from '../../shared/channels'
import { wantsAnswer, type InboxItem } from '../../shared/inbox'
import type { Job } from '../../shared/job'
import { say, t } from '../../shared/messages/say'
import type { ChannelData, Forwarded, StoredChannel } from '../store/channels'
import type { JobMarks } from '../store/journal/entries'

const OUTBOX_LIMIT = 200
const ALERTS_LISTED = 20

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

function isToBeForwarded(item: InboxItem, { jobOf }: InboxState): boolean {
  if (item.kind === 'reminder') return wantsAnswer(item)
  return item.kind !== 'failure' || jobOf(item.jobId ?? '')?.enabled === true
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
  const items = new Map(state.items.filter((item) => isToBeForwarded(item, state)).map((item) => [item.id, item]))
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
  const wanted = alerts.filter(({ event }) => event !== 'reminder' || channel.reminders)
  const room = OUTBOX_LIMIT - channel.outbox.length
  channel.outbox.push(...wanted.slice(0, room))
  channel.overflow += Math.max(0, wanted.length - room)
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
  for (const { id, kind, jobId, title, message, due, output } of unsent) {
    forwarded[id] = { at: nowMs, kind, jobId, due }
    alerts.push({ ...newAlert(kind, say(title), say(message), due, jobOf(jobId ?? '')?.name), output })
  }
  alerts.sort((a, b) => a.time.localeCompare(b.time))
  for (const channel of channels) addToOutbox(channel, alerts)
}

/** The whole outbox as one message. */
export function merged({ outbox, overflow }: StoredChannel, nowMs: number): Alert {
  const count = outbox.length + overflow
  if (count === 1 && outbox[0]) return outbox[0]
  const lines = outbox.slice(0, ALERTS_LISTED).map(({ title, message }) => [title, message].filter(Boolean).join(': '))
  if (count > lines.length) lines.push(t('And {count, number} more.', { count: count - lines.length }))
  return {
    ...newAlert('summary', t('{count, number} alerts from Tickwheel', { count }), lines.join('\n'), nowMs),
    alerts: outbox,
  }
}
