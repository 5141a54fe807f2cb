// The sentences that answer "why did this run, or not?".
import { durationWords } from '../../shared/duration'
import type { Gap, Run } from '../../shared/run'
import type { UpcomingSlot } from '../../shared/views'
import { counted } from '../../shared/words'
import { formatDuration, formatWhen } from './format'
import { now } from './now'

export function sentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`
}

export function willRun(slot: UpcomingSlot): boolean {
  return !slot.skipped && !slot.paused && !slot.excluded
}

export function explainSlot(slot: UpcomingSlot): string {
  if (slot.skipped) return 'It will not run, because you skipped it.'
  if (slot.paused) return 'It will not run, because it is paused.'
  if (slot.excluded) return `It will not run. ${sentence(slot.excluded)}`
  const plan = slot.count
    ? `It will run ${counted(slot.count, 'time')}, until ${formatWhen(slot.lastDue ?? slot.due)}.`
    : `It will run ${formatWhen(slot.due)}${slot.extra ? ', as an extra run' : ''}.`
  const wait = slot.willWait && `As things stand it will wait: ${slot.willWait}`
  return [plan, slot.note, wait].flatMap((part) => (part ? [sentence(part)] : [])).join(' ')
}

export const GAP_LABELS: Record<Gap['cause'], string> = {
  asleep: 'The computer was asleep',
  closed: 'Tickwheel was closed',
  clock: 'The clock jumped',
}

export function explainGap(gap: Gap): string {
  const length = durationWords(Math.abs(gap.until - gap.from), 2)
  return `Nothing could run for ${length}, until ${formatWhen(gap.until)}.`
}

/** How long it took, or has taken so far. Reminders take no time worth showing. */
export function runLength({ kind, startedAt, endedAt, outcome }: Run): string | undefined {
  if (kind === 'reminder' || startedAt === undefined) return undefined
  if (outcome === 'running') return formatDuration(Math.max(1, Math.round((now() - startedAt) / 1000)) * 1000)
  return endedAt === undefined ? undefined : formatDuration(endedAt - startedAt)
}
