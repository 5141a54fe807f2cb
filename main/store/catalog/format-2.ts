// How a job of format 2 is read. Its triggers had no ids, and it held its skips and moves itself, as instants.
import * as v from 'valibot'
import * as field from '../../../shared/fields'
import { schedulesOf } from '../../../shared/job'
import { countedSchema, storedJobEntries, textSchema, type StoredJob } from './stored-job'

const { triggers, ...sharedEntries } = storedJobEntries

const leftoversSchema = v.object({
  skips: v.optional(v.array(field.instant)),
  moves: v.optional(v.array(v.object({ from: field.instant, to: field.instant }))),
  /** The slots up to `through` that fell on a day off, or while the job was disabled. */
  ruledOut: v.optional(
    v.object({
      through: field.instant,
      slots: v.array(
        v.object({
          due: field.instant,
          lastDue: v.optional(field.instant),
          count: v.optional(v.number()),
          reason: textSchema,
        }),
      ),
    }),
  ),
})

/** A job in today's shape, with what has yet to be moved to the journal. store/upgrade.ts does that. */
export type Format2Job = StoredJob & { leftovers?: v.InferOutput<typeof leftoversSchema> }

export const storedJobSchema2 = v.pipe(
  v.object({
    ...sharedEntries,
    ...leftoversSchema.entries,
    anchorAt: field.instant,
    /** For each schedule in turn: where it started instead. */
    laterAnchors: v.optional(v.array(v.nullable(field.instant))),
    /** Only the first schedule had this. */
    counted: v.optional(countedSchema),
  }),
  v.transform(({ anchorAt, laterAnchors, counted, skips, moves, ruledOut, ...rest }): Format2Job => {
    const triggers = schedulesOf(rest.job).map((_, place) => ({
      id: String(place),
      anchorAt: laterAnchors?.[place] ?? anchorAt,
      counted: place === 0 ? counted : undefined,
    }))
    return { ...(rest as Omit<StoredJob, 'triggers'>), triggers, leftovers: { skips, moves, ruledOut } }
  }),
)

/** An undo step had its changes to the journal under another key. */
export function withJournalKey(steps: unknown): unknown {
  return Array.isArray(steps) ? steps.map((step) => ({ ...step, journal: step?.inbox })) : steps
}
