import { durationMs } from '../../../shared/duration'
import { JOB_DEFAULTS, type Job } from '../../../shared/job'
import { duration, msg, type Text } from '../../../shared/messages/text'
import type { SlotSpan, Timetable } from '../../schedule/timetable'
import { hasSlot } from '../../triggers/timetable'
import type { Slots } from '../runs/life'
import { GRACE_MS } from '../time/downtime'

/** For `missed`, the reason says what became of the slots. The caller puts why they were late in front of it. */
export type Verdict = { slots: Slots } & ({ fate: 'run' } | { fate: 'skipped' | 'missed'; reason: Text })

export function tooLateReason(lateLimit: string): Text {
  return msg('It could not start within its limit of {limit}.', { limit: duration(durationMs(lateLimit)) })
}

export const NO_CATCH_UP = msg('This job does not make up for missed times.')
export const MADE_UP_LATER = msg('One later run makes up for it.')
export const PAUSED = msg('The job was paused.')

/** Shares out the slots in (afterMs, nowMs] by the job's rules, each to exactly one verdict. Pure. */
export function judgeSlots(
  job: Job,
  timetable: Pick<Timetable, 'next' | 'span'>,
  skips: number[],
  { afterMs, nowMs, pausedUntilMs }: { afterMs: number; nowMs: number; pausedUntilMs: number },
): Verdict[] {
  const verdicts: Verdict[] = []
  const struck = skips.filter((due) => due > afterMs && due <= nowMs && hasSlot(timetable, due))
  for (const due of struck) verdicts.push({ slots: { due }, fate: 'skipped', reason: msg('You skipped this time.') })

  const between = (fromMs: number, untilMs: number): SlotSpan | undefined => {
    const span = fromMs < untilMs ? timetable.span(fromMs, untilMs) : undefined
    if (!span || struck.length === 0) return span
    if (struck.includes(span.firstMs)) return between(span.firstMs, untilMs)
    if (struck.includes(span.lastMs)) return between(fromMs, span.lastMs - 1)
    return { ...span, count: span.count - struck.filter((due) => due > span.firstMs && due < span.lastMs).length }
  }
  let cursorMs = afterMs
  const passUntil = (untilMs: number, fate: 'skipped' | 'missed', reason: Text): void => {
    const span = between(cursorMs, untilMs)
    if (span) verdicts.push({ slots: { due: span.firstMs, lastDue: span.lastMs, count: span.count }, fate, reason })
    cursorMs = Math.max(cursorMs, untilMs)
  }

  passUntil(Math.min(nowMs, pausedUntilMs - 1), 'skipped', PAUSED)
  if (job.lateLimit) passUntil(nowMs - durationMs(job.lateLimit) - 1, 'missed', tooLateReason(job.lateLimit))
  if (job.missed === 'skip') passUntil(nowMs - GRACE_MS, 'missed', NO_CATCH_UP)

  const owed = between(cursorMs, nowMs)
  if (!owed) return verdicts
  if (owed.count === 1) return [...verdicts, { slots: { due: owed.lastMs }, fate: 'run' }]

  if (job.missed === 'all') {
    const cap = job.maxCatchUp ?? JOB_DEFAULTS.maxCatchUp
    const newest: number[] = []
    let span: SlotSpan | undefined = owed
    while (span && newest.length < cap) {
      newest.unshift(span.lastMs)
      span = between(cursorMs, span.lastMs - 1)
    }
    passUntil((newest[0] ?? nowMs) - 1, 'missed', msg('Only the newest {cap} are caught up.', { cap }))
    return [...verdicts, ...newest.map((due) => ({ slots: { due }, fate: 'run' as const }))]
  }

  const priorDue = between(cursorMs, owed.lastMs - 1)?.lastMs ?? owed.firstMs
  if (priorDue <= nowMs - GRACE_MS)
    return [
      ...verdicts,
      { slots: { due: owed.firstMs, lastDue: owed.lastMs, count: owed.count, priorDue }, fate: 'run' },
    ]
  passUntil(nowMs - GRACE_MS, 'missed', MADE_UP_LATER)
  passUntil(priorDue, 'skipped', msg('It was due again at once, and one run serves both times.'))
  return [...verdicts, { slots: { due: owed.lastMs }, fate: 'run' }]
}
