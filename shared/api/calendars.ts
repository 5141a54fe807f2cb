import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import { address, subscriptionSchema, type CalendarPreview, type CalendarView } from '../calendars'
import * as field from '../fields'
import type { Text } from '../messages/text'
import type { Change } from '../views'
import { call, jobs, nothing, overwrite } from './call'

/** A subscription's name or id. */
const calendar = field.name
const { name, warnBefore, holidays } = subscriptionSchema.entries

/** What the date sets say of one day. */
export interface DayMarks {
  /** The names of the sets that have it as a day off, and of those that have it as a working day. */
  offIn: string[]
  workedIn: string[]
  /** In Chinese: its day of the lunar month, or on a first day the month. */
  lunar?: string
}

export const CALENDAR_CALLS = {
  'calendars.list': call('read', nothing)<CalendarView[]>(),
  /** Fetches the calendar, and saves nothing. */
  'calendars.preview': call('read', object({ url: address, warnBefore, holidays }))<CalendarPreview>(),
  /** Fetches the calendar at once. If that fails, nothing is added. */
  'calendars.add': call('edit', object({ name, url: address, warnBefore, holidays }))<Change>(),
  /** Anything but a new name is tried at once, and is not saved if that fails. */
  'calendars.update': call(
    'edit',
    object({ calendar, name: optional(name), url: optional(address), warnBefore, overwrite }),
  )<Change>(),
  /** An empty calendar in place of one with reminders to come is a conflict. */
  'calendars.refresh': call('edit', object({ calendar, overwrite }))<Change>(),
  /** Its reminders go with it. A date set keeps its days. */
  'calendars.remove': call('edit', object({ calendar }))<Change>(),

  /** For each day of the month, such as 2027-02. */
  'exclusions.month': call(
    'read',
    object({ year: field.wholeNumber(1970, 9999), month: field.wholeNumber(1, 12), lunar: optional(v.boolean()) }),
  )<DayMarks[]>(),
  /** The reminders for working days that do not use the set. */
  'exclusions.unapplied': call('read', object({ name }))<{ id: string; name: string; description: Text }[]>(),
  /** Makes reminders for working days use the set: those named, or else all. */
  'exclusions.apply': call('edit', object({ name, jobs: optional(jobs) }))<Change>(),
  /** Takes a set that has run out to be complete, so that it no longer says so. */
  'exclusions.accept': call('edit', object({ name }))<Change>(),
}
