import { HOUR_MS } from '../../shared/duration'
import type { Result } from '../../shared/api'
import { say, t } from '../../shared/messages/say'
import { msg, sentences, type Text } from '../../shared/messages/text'
import type { Gap } from '../../shared/run'
import type { TimelineLane, UpcomingSlot } from '../../shared/views'
import { startOfDay } from '../lib/calendar'
import { explainGap, explainSlot, GAP_LABELS, ranLate, slotKey, willRun } from '../lib/explain'
import { formatDate, formatWhen } from '../lib/format'
import { OUTCOME_LOOKS } from '../lib/looks'

export interface Span {
  from: number
  until: number
}

/** Anything that can be selected on the timeline: runs, a coming slot, or a stretch in which nothing could run. */
export interface Mark extends Span {
  key: string
  classes: string
  title: string
  answer: Text
  run?: TimelineLane['bars'][number]['run']
  slot?: UpcomingSlot
}

/** Adds a later piece of the scan, which holds older bars and gaps. */
export function withOlder(newer: Result<'timeline'>, older: Result<'timeline'>): Result<'timeline'> {
  const bars = new Map(older.lanes.map((lane) => [lane.jobId, lane.bars]))
  const lanes = newer.lanes.map((lane) => ({ ...lane, bars: [...(bars.get(lane.jobId) ?? []), ...lane.bars] }))
  return { ...older, lanes, gaps: [...older.gaps, ...newer.gaps] }
}

export function laneMarks({ jobId, jobName, bars, slots }: TimelineLane): Mark[] {
  const past = bars.map(({ from, until, count, run }): Mark => {
    const { label, tone } = OUTCOME_LOOKS[run.outcome]
    const reason = run.reason || msg('It is running now.')
    return {
      key: `${jobId} ${run.id}`,
      from,
      until,
      run,
      classes: `mark tone-${tone}`,
      title: t('{name}, {when}: {outcome}', {
        name: jobName,
        when: formatWhen(run.due),
        outcome: say(label).toLowerCase(),
      }),
      answer: sentences(
        reason,
        // The reason of a run that has ended says so itself.
        !run.reason && ranLate(run) && msg('It ran late, {when}.', { when: formatWhen(run.startedAt!) }),
        count > (run.count ?? 1) && msg('This bar holds {count, number} runs, and shows the worst.', { count }),
      ),
    }
  })
  const coming = slots.map((slot): Mark => ({
    key: slotKey(slot),
    from: slot.due,
    until: slot.lastDue ?? slot.due,
    slot,
    classes: `slot${willRun(slot) ? (slot.willWait ? ' waits' : '') : ' struck'}${slot.count ? ' series' : ''}`,
    title: t('{name}, {when}', { name: jobName, when: formatWhen(slot.due) }),
    answer: explainSlot(slot),
  }))
  return [...past, ...coming].sort((a, b) => a.from - b.from)
}

/** After a crash, the stretch in which Tickwheel may still have been running is drawn apart from the gap itself. */
export function gapMarks(gap: Gap): Mark[] {
  const mark = (from: number, until: number, label: Text, look: string): Mark => ({
    key: `${look} ${from}`,
    from: Math.min(from, until),
    until: Math.max(from, until),
    classes: `gap ${look}`,
    title: t('{name}, {when}', { name: label, when: formatWhen(from) }),
    answer: explainGap(gap),
  })
  return [
    mark(gap.lastSeenAt ?? gap.from, gap.from, msg('Tickwheel may have been closed'), 'uncertain'),
    mark(gap.from, gap.until, GAP_LABELS[gap.cause], gap.cause),
  ].filter(({ from, until }) => from < until)
}

/** Where an instant lies across the span, from 0 to 100. */
export function percentOf(ms: number, { from, until }: Span): number {
  return Math.max(0, Math.min(100, ((ms - from) / (until - from)) * 100))
}

/** At most `most` labelled instants, on round hours or days. */
export function axisTicks({ from, until }: Span, most: number): { at: number; label: string; isDay: boolean }[] {
  const stepHours = [1, 2, 3, 6, 12, 24, 48, 96, 168].find((hours) => (until - from) / (hours * HOUR_MS) <= most) ?? 336
  const midnight = new Date(startOfDay(from))
  const instants = new Set<number>()
  for (let hour = 0, at = 0; at < until; hour += stepHours) {
    at = new Date(midnight).setHours(hour)
    if (at > from && at < until) instants.add(at)
  }
  return [...instants].map((at) => {
    const isDay = at === startOfDay(at)
    const dayOptions =
      stepHours > 24 ? ({ day: 'numeric', month: 'short' } as const) : ({ weekday: 'short', day: 'numeric' } as const)
    return { at, isDay, label: formatDate(at, isDay ? dayOptions : { timeStyle: 'short' }) }
  })
}
