// Subscriptions: calendars that are read again and again from an address.
import * as v from 'valibot'
import * as field from './fields'

/** How long before an event with no alarm of its own its reminder comes, unless the subscription says. */
export const DEFAULT_WARN_BEFORE = '10m'

/** A subscription without its address, which is a secret. */
export const subscriptionSchema = v.strictObject({
  name: field.name,
  /** For events with no alarm of their own. */
  warnBefore: v.optional(field.duration),
  /** Its events are days off. They fill the date set of its name, and give no reminders. */
  holidays: v.optional(v.boolean()),
})
export type Subscription = v.InferOutput<typeof subscriptionSchema>

/** Whether pasted text is one address and nothing else. */
export function isCalendarAddress(text: string): boolean {
  return /^\s*(?:https?|webcals?):\/\/\S+\s*$/i.test(text)
}
