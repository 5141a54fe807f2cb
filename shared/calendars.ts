// Subscriptions: calendars that are read again and again from an address.
import * as v from 'valibot'
import * as field from './fields'
import { LIMITS } from './limits'
import { calendarDate, msg, sentences, type Text } from './messages/text'
import type { ExclusionSet } from './schedule'
import { because } from './validate'

/** How long before an event with no alarm of its own its reminder comes, unless the subscription says. */
export const DEFAULT_WARN_BEFORE = '10m'

/** Apple's public calendars, which mark the days off and the make-up days. */
export const HOLIDAY_CALENDARS = { CN: 'https://calendars.icloud.com/holidays/cn_zh.ics' }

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
  return /^\s*(?:https?|webcals?):\/\/\S+\s*$/i.test(text) && URL.canParse(text.trim())
}

export const address = field.requiredText(msg('The address'), LIMITS.pathLength)
export const NO_ADDRESS = msg('The address must start with https://, http:// or webcal://.')

/** A subscription in a job set. An export writes `null` for its address. */
export const exportedCalendarSchema = v.strictObject({
  ...subscriptionSchema.entries,
  url: v.optional(v.nullable(v.pipe(address, v.check(isCalendarAddress, because(NO_ADDRESS))))),
})
export type ExportedCalendar = v.InferOutput<typeof exportedCalendarSchema>

export interface CalendarView extends Subscription {
  id: string
  /** How many of its reminders have a time to come, or how many entries it gave its date set. */
  count: number
  next?: number
  /** When it was last found to be up to date. A check that changes nothing is known only until Tickwheel quits. */
  checkedAt?: number
  /** It came in a job set, which leaves the address out. */
  needsAddress?: boolean
  /** Why it is not being followed, and since when. */
  trouble?: { from: number; cause: Text; isEmptied?: boolean }
  /** What it has that cannot be used. */
  notes: Text[]
}

/** A time at which a calendar reminds. */
export interface CalendarReminder {
  name: string
  due: number
  /** The event's own time, where the reminder comes at another. */
  eventAt?: number
}

export interface CalendarPreview {
  /** The name that the calendar gives itself. */
  name?: string
  /** Whether it is read as days off: as asked, or else as its name and events suggest. */
  holidays: boolean
  /** How many reminders it gives, and the first times. */
  count: number
  first: CalendarReminder[]
  /** Its coming days, written as in a date set. */
  dates: string[]
  workdays: string[]
  notes: Text[]
}

/** What the calendar gives, in words. */
export function contentOf({ holidays, count }: Pick<CalendarView, 'holidays' | 'count'>): Text {
  return holidays
    ? msg('{count, plural, one {# holiday or working day} other {# holidays and working days}}', { count })
    : msg('{count, plural, =0 {No reminders to come} one {# reminder to come} other {# reminders to come}}', { count })
}

export const NEEDS_ADDRESS = msg('It has no address yet. An export leaves the address out, since it is a secret.')

/** Why the calendar is not up to date, if it is not. */
export function troubleOf({ needsAddress, trouble }: CalendarView, timeText: (ms: number) => Text): Text | undefined {
  if (needsAddress) return NEEDS_ADDRESS
  if (!trouble || trouble.isEmptied) return trouble?.cause
  return sentences(msg('Failing since {time}.', { time: timeText(trouble.from) }), trouble.cause)
}

/** For a date set whose last known day has passed. `today` is written as 2027-01-13. */
export function ranOutText({ knownUntil }: ExclusionSet, today: string, isSubscribed: boolean): Text | undefined {
  const lastDay = knownUntil?.slice(0, 10)
  if (lastDay === undefined || lastDay >= today) return undefined
  const date = calendarDate(Date.parse(lastDay), { day: 'numeric', month: 'long', year: 'numeric' })
  return isSubscribed
    ? msg('It has no days after {date}, and its calendar has no later ones yet. You can add them yourself.', { date })
    : msg('It has no days after {date}. Subscribe it to a holiday calendar, or add the new days.', { date })
}
