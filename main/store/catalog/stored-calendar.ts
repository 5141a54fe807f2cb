import * as v from 'valibot'
import { subscriptionSchema } from '../../../shared/calendars'
import * as field from '../../../shared/fields'
import { textSchema } from './stored-job'

/** A subscription, and what its last change left. A refresh that changes nothing does not write this. */
export const storedCalendarSchema = v.object({
  ...subscriptionSchema.entries,
  id: v.string(),
  /** The id under which the secret store keeps `url`. A subscription that came in a job set may have none yet. */
  secrets: v.optional(v.record(v.string(), v.string())),
  /** When a refresh last changed its reminders or days. */
  changedAt: v.optional(field.instant),
  /** What the server called the version that was last stored, for a conditional request. */
  validators: v.optional(v.record(v.string(), v.optional(v.string()))),
  /** Of that version's bytes, for a server that has no validators. */
  digest: v.optional(v.string()),
  /** What that version had that could not be used. */
  notes: v.optional(v.array(textSchema)),
  /** The entries that it put into its date set. All others there are the user's. */
  given: v.optional(v.object({ dates: v.array(v.string()), workdays: v.array(v.string()) })),
  /** Why it is not being followed. With `isEmptied`, the user has to say whether its reminders or days go. */
  trouble: v.optional(
    v.object({
      since: field.instant,
      cause: textSchema,
      isEmptied: v.optional(v.boolean()),
      alertedAt: v.optional(field.instant),
    }),
  ),
})

export type StoredCalendar = v.InferOutput<typeof storedCalendarSchema>
