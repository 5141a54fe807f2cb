import type { ActionOf } from '../../../shared/action'
import { asReminder } from '../../../shared/actions/reminder'
import { jobSchema, type Job, type JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { scheduleSchema, type Schedule, type ScheduleOf } from '../../../shared/schedule'
import { validate } from '../../../shared/validate'
import { nextSlots } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import { isSame } from '../../store/catalog/stored-job'
import { byId, invalidItem, type FileItem, type Reader, type Reading, type ReadOptions } from '../reader'
import { alarmOffsets } from './alarms'
import { readCalendars } from './components'
import { readEvent, type ScheduledPart, type Source } from './event'
import { eventId, eventIdOf, exportedFrom, startId } from './ids'
import { reminderOf } from './item'
import { atStartInstead, timetableOf, unannounced } from './missed-alarms'
import { occurrenceText } from './schedules'
import { groupByUid, labelOf, reminderName } from './sources'
import type { CalendarTime } from './times'

/** How many slots must agree for an exported job that comes back to keep its own kind of schedule. */
const COMPARED_SLOTS = 400

const AT_START = msg('Its alarm has already passed, so it reminds at its start.')

type Reminder = ActionOf<'reminder'>

/** `settled` holds the ids of the events that the file has in full, and of single occurrences that it has finished. */
type EventReading = Pick<Reading, 'items' | 'skipped'> & { settled: string[] }

function offsetsIn(schedule: Schedule): string[] | undefined {
  return 'offsets' in schedule ? schedule.offsets : undefined
}

/** The schedule and the warnings of a job that comes back from its own export. They stay if the calendar agrees. */
function returned(
  own: Job,
  schedule: Schedule,
  options: ReadOptions,
): Pick<Reminder, 'warnBefore'> & { schedule: Schedule } {
  const action = own.action as Reminder
  const offsets = offsetsIn(own.schedule)
  const hasSameAlarms = (offsetsIn(schedule) ?? ['0s']).join() === alarmOffsets(offsets, action).join()
  // Other alarms take the place of the warnings, which would otherwise ring ahead of each of them.
  if (!hasSameAlarms && offsetsIn(schedule)) return { schedule, warnBefore: undefined }
  const bare = hasSameAlarms && 'offsets' in schedule ? { ...schedule, offsets } : schedule
  const slotsOf = (timetable: Timetable): string => nextSlots(timetable, options.nowMs, COMPARED_SLOTS).join()
  const hasSameSlots = slotsOf(options.timetableOf(own)) === slotsOf(timetableOf(bare, options))
  return { schedule: hasSameSlots ? own.schedule : bare, warnBefore: action.warnBefore }
}

/** Whether one of the job's further schedules is a further rule of its event. Any other was added here. */
function isRuleOf({ schedule }: Job, further: Schedule): boolean {
  return 'start' in schedule && 'start' in further && schedule.start === further.start
}

/** A calendar says what and when. Tags, nagging and policies that were set on the job here stay. */
function updated(existing: Job, job: JobInput, isOwn: boolean, options: ReadOptions): JobInput {
  const old = existing.action as Reminder
  const { message, link, sound } = job.action as Reminder
  const { schedule, ...warnings } = isOwn ? returned(existing, job.schedule, options) : { schedule: job.schedule }
  const action = { ...old, ...warnings, message, link, sound: sound ?? old.sound }
  const also = [...(job.also ?? []), ...(existing.also ?? []).filter((each) => isOwn || !isRuleOf(existing, each))]
  return { ...existing, name: job.name, schedule, also: also.length > 0 ? also : undefined, action }
}

/** The start of the series that a job was made from, as far as naming its occurrences needs it. */
function startOfStored({ timeZone }: ScheduleOf<'recurrence'>, named: CalendarTime): CalendarTime {
  return { ...named, zone: timeZone, isDate: named.isDate || (timeZone === undefined && named.zone !== undefined) }
}

/** For a file that moves or cancels occurrences of a series that is here, and does not have the series itself. */
function withoutOccurrences(job: Job, series: ScheduleOf<'recurrence'>, overridden: CalendarTime[]): Job {
  const exceptDates = [...new Set([...(series.exceptDates ?? []), ...overridden.map(occurrenceText)])].sort()
  const also = job.also?.map((each) => (isRuleOf(job, each) ? { ...each, exceptDates } : each))
  return { ...job, schedule: { ...series, exceptDates }, also }
}

/** The items for one part of an event: none if its times have passed. `own` is the job that it was exported from. */
function itemsOf(part: ScheduledPart, name: string, own: Job | undefined, options: ReadOptions): FileItem[] {
  const { existing, nowMs } = options
  const { action, notes } = reminderOf(part.component)
  const itemOf = (id: string, schedule: Schedule, more: Text[], also: Schedule[] = []): FileItem => {
    const job = validate(jobSchema, { id, name, schedule, ...(also.length > 0 && { also }), action })
    const mergeInto = (old: Job): JobInput => updated(old, job, old === own, options)
    return { line: part.component.line, name, job, notes: [...part.item.notes, ...notes, ...more], mergeInto }
  }
  const hasSlots = (schedule: Schedule): boolean =>
    timetableOf(validate(scheduleSchema, schedule), options).next(nowMs) !== undefined

  const here = existing(part.id)
  if (hasSlots(part.schedule)) {
    const items = [itemOf(part.id, part.schedule, [], part.also)]
    // A series that is already here has rung its alarms, unless it too came after them.
    const hasRung = here !== undefined && !existing(startId(part.id))
    const starts = hasRung ? undefined : unannounced(part.schedule, part.item, options)
    return starts ? [...items, itemOf(startId(part.id), starts, [AT_START])] : items
  }
  const hasRung = own !== undefined || isSame(here?.schedule, part.schedule)
  const atStart = atStartInstead(part.schedule, part.item, options)
  return !hasRung && hasSlots(atStart) ? [itemOf(part.id, atStart, [AT_START])] : []
}

function readGroup(uid: string, sources: Source[], line: number, options: ReadOptions): EventReading {
  const { existing, zone } = options
  const origin = exportedFrom(uid)
  const own = origin && existing(origin.jobId)
  if (own && origin.isPart) {
    const reason = msg('It was exported from a job that is still here.')
    return { items: [], skipped: [{ line, name: own.name, reason }], settled: [] }
  }
  const id = own && asReminder(own.action) ? own.id : eventId(uid)
  const stored = existing(id)
  const series = stored && 'start' in stored.schedule ? stored.schedule : undefined
  const knownStart = series && ((named: CalendarTime) => startOfStored(series, named))
  const { parts, main, overridden } = readEvent(id, sources, { zone, knownStart })
  const settled = main ? [id] : parts.map((part) => part.id).filter((partId) => partId !== id)
  const found: EventReading = { items: [], skipped: [], settled }

  for (const part of parts) {
    const name = reminderName(part.component, main)
    const skip = (reason: Text): void => void found.skipped.push({ line: part.component.line, name, reason })
    const here = existing(part.id)
    const calendar = options.subscribed.get(part.id)
    if ('reason' in part) skip(part.reason)
    else if (calendar) skip(msg('It reminds already, through the calendar {calendar}.', { calendar }))
    else if (here && !asReminder(here.action)) skip(msg('Its job here is no longer a reminder.'))
    else {
      const items = itemsOf(part, name, own, options)
      if (items.length === 0) skip(msg('Its times have passed.'))
      found.items.push(...items)
    }
  }
  if (!main && stored && series && asReminder(stored.action))
    found.items.push({ line, name: stored.name, job: withoutOccurrences(stored, series, overridden), notes: [] })
  return found
}

function read(bytes: Buffer, options: ReadOptions): Reading {
  const reading: Reading = { items: [], skipped: [], notes: [] }
  const settled = new Set<string>()
  for (const [uid, sources] of groupByUid(readCalendars(bytes), reading, options.zone, options.nowMs)) {
    const [{ component }] = sources
    try {
      const found = readGroup(uid, sources, component.line, options)
      for (const item of found.items) reading.items.push(item)
      for (const skipped of found.skipped) reading.skipped.push(skipped)
      for (const id of found.settled) settled.add(id)
    } catch (error) {
      // An event and its moved occurrences are only right together, so they are refused together.
      reading.items.push(invalidItem(component.line, labelOf(component), error))
    }
  }
  reading.items.sort((a, b) => a.line - b.line)
  reading.skipped.sort((a, b) => a.line - b.line)
  reading.supersedes = ({ id, action }) =>
    Boolean(asReminder(action)) && (settled.has(id) || settled.has(eventIdOf(id)))
  return reading
}

export const calendarReader: Reader = {
  recognises: (start) => /^[ \t]*BEGIN:V[A-Z]/im.test(start),
  read,
  // The id comes from the event's UID. Two events may well share a name.
  matchKeys: [byId],
}
