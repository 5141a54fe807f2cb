// What the journal knows of a job's occurrences before they have run.
import * as v from 'valibot'
import type { OriginalTime, WallTime } from '../../triggers/trigger-slots'

/** What the user has done to one occurrence. */
export interface OccurrenceState {
  isSkipped?: boolean
  movedTo?: number
  /** It was marked done before it was due. This is the time under which History has it. */
  doneFor?: number
}

/** An occurrence that the user has touched. All others are known from their trigger's progress alone. */
export interface Occurrence extends OccurrenceState {
  /** Unique within its job. It stays the same when an edit gives the occurrence another time. */
  key: string
  triggerId: string
  time: OriginalTime
  /** It was moved, and the time that it was moved to has come. */
  hasCome?: boolean
  /** It was moved, and an edit has since taken its slot away. Undoing that edit brings both back. */
  isLapsed?: boolean
}

/** How far one trigger has come. */
export interface TriggerProgress {
  /** Its slots up to here have their records. */
  handled?: WallTime
  /** Its days off up to here have theirs. */
  explained?: WallTime
}

/** How far a chained schedule has come: one whose next slot counts from the end of the last run, or from Done. */
export interface Chain {
  /** The `anchorAt` of the trigger that this belongs to. */
  anchorAt: number
  /** The last slot that is over, and when it ended. */
  through: number
  endedMs: number
  /** How many slots have been used. */
  slots: number
}

const wallTimeSchema = v.looseObject({ at: v.number(), offsetMs: v.number() })

export const occurrenceSchema = v.looseObject({
  key: v.string(),
  triggerId: v.string(),
  time: wallTimeSchema,
  movedTo: v.optional(v.number()),
})

export const progressSchema = v.record(
  v.string(),
  v.looseObject({ handled: v.optional(wallTimeSchema), explained: v.optional(wallTimeSchema) }),
)

export const chainSchema = v.looseObject({ endedMs: v.number(), slots: v.number() })
