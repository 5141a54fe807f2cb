import { msg } from '../../shared/messages/text'
import type { Slot } from '../../shared/schedule'
import { LAST_MS } from './calendar'
import type { Exclusions } from './exclusions'
import { lastOf, type Series } from './series'
import type { SlotSpan, Timetable } from './timetable'

/** What is needed to show the slots that do not run. */
export interface Excluding {
  exclusions: Exclusions
  unfiltered: Series
  /** Whether the schedule is over when its last slot has run, as with a repeat count. */
  endsWithLastRun: boolean
}

/** Brings any number into the range in which series are defined. */
function bounded(ms: number): number {
  return Math.min(Math.max(Math.floor(ms), -1), LAST_MS)
}

export class SeriesTimetable implements Timetable {
  constructor(
    private readonly series: Series,
    readonly fixedTimeOfDay: boolean,
    private readonly excluding?: Excluding,
  ) {}

  next(afterMs: number): number | undefined {
    const dueMs = this.series.next(bounded(afterMs))
    return dueMs > LAST_MS ? undefined : dueMs
  }

  count(afterMs: number, untilMs: number): number {
    return afterMs < untilMs ? this.series.count(bounded(afterMs), bounded(untilMs)) : 0
  }

  span(afterMs: number, untilMs: number): SlotSpan | undefined {
    const firstMs = this.next(afterMs)
    if (firstMs === undefined || firstMs > untilMs) return undefined
    const lastMs = lastOf(this.series, firstMs, bounded(untilMs)) ?? firstMs
    return { count: 1 + this.count(firstMs, lastMs), firstMs, lastMs }
  }

  occurrenceOf(dueMs: number): number | undefined {
    return this.series.detail?.(dueMs)?.occurrenceMs
  }

  *explain(afterMs: number): Iterable<Slot> {
    for (let ms: number | undefined = bounded(afterMs); ms !== undefined;) {
      const due = this.next(ms)
      if (this.excluding && (due !== undefined || !this.excluding.endsWithLastRun))
        yield* excludedSlots(this.excluding, ms, due ?? LAST_MS)
      const note = due === undefined ? undefined : this.series.detail?.(due)?.note
      if (due !== undefined) yield note ? { due, note } : { due }
      ms = due
    }
  }
}

function* excludedSlots({ exclusions, unfiltered }: Excluding, afterMs: number, beforeMs: number): Iterable<Slot> {
  for (let due = unfiltered.next(afterMs); due < beforeMs;) {
    const { reason, untilMs } = exclusions.at(due, true)
    if (reason) {
      const more = unfiltered.count(due, untilMs - 1)
      const withMore = msg('{reason} (and {more, plural, one {# more time} other {# more times}})', { reason, more })
      yield { due, excluded: more > 0 ? withMore : reason }
    }
    due = unfiltered.next(untilMs - 1)
  }
}
