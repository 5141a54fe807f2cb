// Schedules as the rest of the product sees them. Each kind is defined in triggers/.
import * as v from 'valibot'
import * as field from './fields'
import { LIMITS } from './limits'
import type { Text } from './messages/text'

export { DIALECTS, type Dialect } from './triggers/cron'
export * from './triggers/kinds'
export { repeatLimits, WEEKDAYS, type RepeatLimits, type Weekday } from './triggers/repeat-limits'

const dates = field.list(field.excludedDates, LIMITS.dates)

/** A named set of dates that jobs share: `dates` are days off, and `workdays` are worked although they would be free. */
export const exclusionSetSchema = v.strictObject({
  name: field.name,
  dates,
  workdays: v.optional(dates),
  /** The set holds this country's official working days. */
  country: v.optional(v.literal('CN')),
  /** The last day that the set covers. The user is told once it has passed. */
  knownUntil: v.optional(field.dateTime),
})
export const exclusionSetsSchema = field.list(exclusionSetSchema)
export type ExclusionSet = v.InferOutput<typeof exclusionSetSchema>

/** One slot as people see it. */
export interface Slot {
  due: number
  /** Why it will not run: "Excluded by Holidays". */
  excluded?: Text
  /** Why it is not where one would expect: "02:30 does not exist on this day, so it runs at 03:00". */
  note?: Text
  /** The time that the user moved it from. */
  movedFrom?: number
}

export interface SchedulePreview {
  description: Text
  /** The asked number of slots that will run, and any excluded ones among them (a few at most). */
  slots: Slot[]
}
