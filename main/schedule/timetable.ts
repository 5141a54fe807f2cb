import type { ExclusionSet, Slot } from '../../shared/schedule'

/** Where one schedule begins. */
export interface ScheduleStart {
  /** When the schedule was saved: where an interval and a repeat count start. */
  anchorMs: number
  /** How many slots of the count were used up before an edit, and when that edit was. The rest follow it. */
  counted?: { slots: number; through: number }
}

/** The start of a job's `schedule`, and of each one in its `also`. One that has none begins at the same anchor. */
export interface ScheduleStarts extends ScheduleStart {
  also?: ScheduleStart[]
}

/** Everything besides the schedule that decides its slots. */
export interface ScheduleContext extends ScheduleStarts {
  /** For a schedule with no zone of its own. */
  zone: string
  /** The job's id. It fixes each slot's random delay, so a preview shows what will happen. */
  seed: string
  exclusionSets: readonly ExclusionSet[]
  /** For an interval that counts from a run's end or from Done: when that last was, and how many slots it has used. */
  previous?: { endedMs: number; slots: number }
}

export interface SlotSpan {
  count: number
  firstMs: number
  lastMs: number
}

/** A compiled schedule. It is pure, and its slots rise strictly, random delay included. */
export interface Timetable {
  /** Whether slots are fixed times of day, which a change of zone moves, and not elapsed time. */
  readonly fixedTimeOfDay: boolean
  /** The first slot that runs strictly after the instant. */
  next(afterMs: number): number | undefined
  /** The slots that run in (afterMs, untilMs]. A year of seconds is counted, not walked. */
  span(afterMs: number, untilMs: number): SlotSpan | undefined
  /** How many they are, which is quicker than `span`. */
  count(afterMs: number, untilMs: number): number
  /**
   * The slots after the instant with their notes, excluded ones among them. Slower than `next`. Excluded slots in a row
   * are given as the first of each day, and may go on for ever.
   */
  explain(afterMs: number): Iterable<Slot>
  /** For a slot that is one of a recurrence's `offsets`, the time of the occurrence that it announces. */
  occurrenceOf(dueMs: number): number | undefined
}
