import * as v from 'valibot'
import * as field from './fields'
import { LIMITS } from './limits'

export const DIALECTS = ['unix', 'spring', 'quartz'] as const
export type Dialect = (typeof DIALECTS)[number]

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const
export type Weekday = (typeof WEEKDAYS)[number]

/** Without one, a schedule follows the machine's zone. */
const timeZone = v.optional(field.requiredText('The time zone', 100))

/** What narrows or shifts the slots of any repeating schedule. */
const repeating = {
  timeZone,
  /** Both ends are included; a bare date as `endAt` includes that whole day. */
  startAt: v.optional(field.dateTime),
  endAt: v.optional(field.dateTime),
  /** The number of slots in all, counted from `startAt` or from when the schedule was saved. */
  count: v.optional(field.wholeNumber(1, LIMITS.repeatCount)),
  allowedDays: v.optional(field.list(v.picklist(WEEKDAYS))),
  /** Both ends are included. A window that ends before it starts runs over midnight. */
  allowedHours: v.optional(v.strictObject({ from: field.timeOfDay, to: field.timeOfDay })),
  /** Names of exclusion sets. */
  exclude: v.optional(field.list(field.name)),
  randomDelay: v.optional(field.duration),
}

export const scheduleSchema = v.variant('kind', [
  v.strictObject({ kind: v.literal('once'), at: field.dateTime, timeZone }),
  v.strictObject({
    kind: v.literal('interval'),
    every: field.positiveDuration,
    /** `rate` (the default) counts from slot to slot; `delay` counts from the end of the last run. */
    mode: v.optional(v.picklist(['rate', 'delay'])),
    /** The wait before the first slot. Without it the first slot is `startAt`, or else one interval from now. */
    initialDelay: v.optional(field.duration),
    ...repeating,
  }),
  v.strictObject({
    kind: v.literal('cron'),
    expression: field.text(LIMITS.expressionLength),
    dialect: v.optional(v.picklist(DIALECTS)),
    ...repeating,
  }),
  v.strictObject({
    kind: v.literal('recurrence'),
    /** RFC 5545's DTSTART, which is always the first occurrence. */
    start: field.dateTime,
    /** RRULE, without its name: `FREQ=WEEKLY;INTERVAL=2;BYDAY=TH`. */
    rule: v.optional(field.text(LIMITS.expressionLength)),
    /** Times of day that replace the start's own on each of the rule's dates; none is before `start`. */
    times: v.optional(field.list(field.timeOfDay)),
    /** RDATE and EXDATE. A bare date in `exceptDates` removes every occurrence of that day. */
    dates: v.optional(field.list(field.dateTime, LIMITS.dates)),
    exceptDates: v.optional(field.list(field.dateTime, LIMITS.dates)),
    /** Calendar alarms: each occurrence gives one slot for each offset. Days move the date, the rest is elapsed time. */
    offsets: v.optional(field.list(field.signedDuration)),
    ...repeating,
  }),
  v.strictObject({ kind: v.literal('manual') }),
  v.strictObject({ kind: v.literal('startup') }),
  v.strictObject({ kind: v.literal('wake') }),
  v.strictObject({
    kind: v.literal('after'),
    /** The other job's id. A name is accepted, and stored as the id. */
    job: field.id,
    on: v.optional(v.picklist(['success', 'failure', 'end'])),
  }),
])

export type Schedule = v.InferOutput<typeof scheduleSchema>
export type ScheduleOf<Kind extends Schedule['kind']> = Extract<Schedule, { kind: Kind }>

/** Whether a clock starts the job, and not an event or the user. */
export function hasTimes({ kind }: Schedule): boolean {
  return kind === 'once' || kind === 'interval' || kind === 'cron' || kind === 'recurrence'
}

/** Named sets of dates, such as holidays, that jobs share. */
export const exclusionSetsSchema = field.list(
  v.strictObject({ name: field.name, dates: field.list(field.excludedDates, LIMITS.dates) }),
)
export type ExclusionSet = v.InferOutput<typeof exclusionSetsSchema>[number]

/** One slot as people see it. */
export interface Slot {
  due: number
  /** Why it will not run: "Excluded by Holidays". */
  excluded?: string
  /** Why it is not where one would expect: "02:30 does not exist on this day, so it runs at 03:00". */
  note?: string
}
