// The sentences that answer "why did this run, or not?".
import { actionKind } from '../../shared/action'
import { MINUTE_MS } from '../../shared/duration'
import { isReminder, type InboxItem } from '../../shared/inbox'
import { t } from '../../shared/messages/say'
import { duration, msg, sentences, type Text } from '../../shared/messages/text'
import type { Gap, Run } from '../../shared/run'
import type { RunView, UpcomingSlot } from '../../shared/views'
import { daysBetween } from './calendar'
import { formatDuration, formatTime, formatWhen } from './format'
import { now } from './now'

const LATE_MS = 2 * MINUTE_MS

export function willRun(slot: UpcomingSlot): boolean {
  return !slot.skipped && !slot.paused && !slot.excluded
}

/** Tells a slot from the others in a list. */
export function slotKey(slot: UpcomingSlot): string {
  return [slot.jobId, slot.due, slot.extra, Boolean(slot.excluded)].join()
}

function plan({ due, lastDue = due, count, extra }: UpcomingSlot): Text {
  const when = formatWhen(lastDue)
  if (count) return msg('It will run {count, plural, one {# time} other {# times}}, until {when}.', { count, when })
  return extra ? msg('It will run {when}, as an extra run.', { when }) : msg('It will run {when}.', { when })
}

export function explainSlot(slot: UpcomingSlot): Text {
  if (slot.skipped) return msg('It will not run, because you skipped it.')
  if (slot.paused) return msg('It will not run, because it is paused.')
  if (slot.excluded) return msg('It will not run. {reason}.', { reason: slot.excluded })
  return sentences(
    plan(slot),
    slot.movedFrom !== undefined && msg('You moved it from {when}.', { when: formatWhen(slot.movedFrom) }),
    slot.note && msg('{note}.', { note: slot.note }),
    slot.willWait && msg('As things stand it will wait: {reason}.', { reason: slot.willWait }),
  )
}

export const GAP_LABELS: Record<Gap['cause'], Text> = {
  asleep: msg('The computer was asleep'),
  closed: msg('Tickwheel was closed'),
  clock: msg('The clock jumped'),
}

export function explainGap(gap: Gap): Text {
  const length = duration(Math.abs(gap.until - gap.from), 2)
  const when = formatWhen(gap.until)
  if (gap.lastSeenAt === undefined) return msg('Nothing could run for {length}, until {when}.', { length, when })
  return msg('Tickwheel ended without warning, at some time after {lastSeen}. It started again {when}.', {
    lastSeen: formatWhen(gap.lastSeenAt),
    when,
  })
}

/** `ms` as a time alone where it falls on the same day as `besideMs`. */
export function formatBeside(ms: number, besideMs: number): string {
  return daysBetween(ms, besideMs) === 0 ? formatTime(ms) : formatWhen(ms)
}

/** Whether it started so long after its slot that naming the slot alone would mislead. A retry is late by design. */
export function ranLate({ due, startedAt = due, attempt }: Run): boolean {
  return attempt === 1 && startedAt - due > LATE_MS
}

/** Answers "did I do it?" for a reminder's record. */
export function answerOf({ answeredAt, itemId, due }: RunView): string | undefined {
  if (answeredAt !== undefined) return t('Done {when}', { when: formatBeside(answeredAt, due) })
  return itemId && t('Not done yet')
}

/** The time beside an inbox item. For an early reminder that is the time of the event, less a day that its title names. */
export function itemTime({ due, eventAt = due, snoozedUntil, count, held }: InboxItem): string {
  const isNear = eventAt !== due && eventAt > now() && daysBetween(now(), eventAt) <= 1
  const when = isNear ? formatTime(eventAt) : formatWhen(eventAt)
  return [
    count > 1 ? t('{when} · {count, number} times', { when, count }) : when,
    snoozedUntil && t('snoozed until {when}', { when: formatWhen(snoozedUntil) }),
    held && t('waiting for quiet time to end'),
  ]
    .filter(Boolean)
    .join(' · ')
}

/** The button that clears an item. Only a reminder can be done. */
export function answerLabel(item: InboxItem): string {
  if (!isReminder(item)) return t('Dismiss')
  return item.isWarning ? t('OK') : t('Done')
}

/** How many times one record stands for. */
export function timesOf({ outcome, count }: Run): string {
  if (outcome === 'missed') return t('Missed {count, number} times', { count })
  return outcome === 'skipped' ? t('Skipped {count, number} times', { count }) : t('{count, number} times', { count })
}

/** The job's name, with the shard where the run has one. */
export function runTitle({ jobName, shard }: Run): string {
  return shard ? `${jobName} · ${shard.value}` : jobName
}

/** How long it took, or has taken so far. A run that needs no worker takes no time worth showing. */
export function runLength(run: Run): string | undefined {
  const { startedAt, endedAt } = run
  if (!actionKind(run).takesWorker || startedAt === undefined) return undefined
  if (run.outcome === 'running') return formatDuration(Math.max(1, Math.round((now() - startedAt) / 1000)) * 1000)
  return endedAt === undefined ? undefined : formatDuration(endedAt - startedAt)
}
