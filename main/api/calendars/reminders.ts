// A subscription's reminders are ordinary jobs that carry its id. This is the edit that brings them to what it says.
import { isReminder, type InboxItem } from '../../../shared/inbox'
import { jobTraits, type Job } from '../../../shared/job'
import { newReminder } from '../../../shared/reminders'
import { revised } from '../../engine/edits/revise'
import type { Timetable } from '../../schedule/timetable'
import type { CatalogData } from '../../store/catalog/format'
import { isSame, mapSchedules, type StoredJob } from '../../store/catalog/stored-job'
import type { JournalChange } from '../../store/journal/entries'
import type { EventFeed, EventReminder, Wanted } from '../../transfer/ical/subscription'
import { addTo, type Groups } from '../../transfer/reader'
import { hasSlot, jobTimetable } from '../../triggers/timetable'
import type { Context } from '../context'

type Jobs = ReadonlyMap<string, StoredJob>

interface ReminderChanges {
  put: StoredJob[]
  remove: string[]
  journal: JournalChange[]
  /** The inbox items that announce a time which their event no longer has. */
  staleItems: string[]
}

/** A job's id is its calendar's, a dot and its key. One that was imported before the subscription keeps its own. */
function keyOf({ job }: StoredJob): string {
  return job.id.slice(job.id.indexOf('.') + 1)
}

export function remindersOf(jobs: Jobs, calendarId: string): StoredJob[] {
  return [...jobs.values()].filter(({ calendar }) => calendar?.id === calendarId)
}

export function knownReminders(jobs: Jobs, calendarId: string): EventReminder[] {
  return remindersOf(jobs, calendarId).map((stored) => {
    const { name, schedule, also } = stored.job
    return { key: keyOf(stored), name, schedule, also, times: stored.calendar?.times ?? '' }
  })
}

/** The reminder that importing the same calendar as a file has made. A subscription takes it over, or both would ring. */
export function importedTwin(jobs: Jobs, { key }: Wanted): StoredJob | undefined {
  const stored = jobs.get(key)
  return stored?.job.action.kind === 'reminder' && !stored.calendar ? stored : undefined
}

/** When the job's event takes place, whatever its alarms. */
function eventTimes(job: Job, zone: string): Timetable {
  const events = mapSchedules(job, (schedule) =>
    'offsets' in schedule ? { ...schedule, offsets: undefined } : schedule,
  )
  return jobTimetable(events, { zone, anchorMs: 0, seed: '', exclusionSets: [] })
}

/** A single event at another time is a new occasion, to which a skip or a Done of the old one does not apply. */
function isNewOccasion(before: Job, after: Job, zone: string): boolean {
  const was = eventTimes({ ...before, also: undefined }, zone)
  const wasAt = was.next(0)
  return wasAt !== undefined && was.next(wasAt) === undefined && !hasSlot(eventTimes(after, zone), wasAt)
}

/**
 * An occurrence passes from a series to a job of its own when it is edited alone, and back. What the user has done to it
 * goes along. Within one job, the engine sees to that.
 */
function carriedOver(
  { engine }: Pick<Context, 'engine'>,
  before: StoredJob,
  jobsOfEvent: StoredJob[] = [],
): JournalChange[] {
  const others = jobsOfEvent.filter(({ job }) => job.id !== before.job.id)
  return engine.timetables.touched(before).flatMap(({ occurrence: { isSkipped, movedTo, doneFor }, slotMs }) => {
    if (slotMs === undefined) return []
    const eventAt = (stored: StoredJob): number | undefined => {
      const slots = engine.timetables.scheduled(stored)
      return hasSlot(slots, slotMs) ? (slots.occurrenceOf(slotMs) ?? slotMs) : undefined
    }
    const next = others.find((stored) => eventAt(stored) === eventAt(before))
    return next ? engine.occurrences.changeAt(next, slotMs, { isSkipped, movedTo, doneFor }) : []
  })
}

/** `nowMs` is when the calendar was read. An alarm that has come since is still owed. */
export function reminderChanges(
  { engine, ledger }: Context,
  { jobs, settings }: Readonly<CatalogData>,
  calendarId: string,
  feed: EventFeed,
  nowMs: number,
): ReminderChanges {
  const moment = engine.moment(nowMs)
  const here = new Map(remindersOf(jobs, calendarId).map((stored) => [keyOf(stored), stored]))
  const changes: ReminderChanges = { put: [], remove: [], journal: [], staleItems: [] }
  const byEvent: Groups<string, StoredJob> = new Map()
  const rescheduled: { before: StoredJob; event: string }[] = []

  for (const wanted of feed.wanted) {
    // A reminder that was exported to the calendar rings here already.
    if (wanted.exportOf !== undefined && jobs.has(wanted.exportOf)) continue
    const { key, event, name, schedule, also, times } = wanted
    const before = here.get(key) ?? importedTwin(jobs, wanted)
    const { message, link, sound } = wanted.action
    const action = { ...(before?.job.action ?? newReminder(settings)), message, link, ...(sound && { sound }) }
    const hasMoved = before?.calendar?.times !== times
    const base = before?.job ?? { id: `${calendarId}.${key}`, enabled: true, schedule }
    const job: Job = { ...base, name, action, ...(hasMoved && { schedule, also }) }
    const isUnchanged = before && !hasMoved && isSame(job, before.job)
    const goesOn = before && !(hasMoved && isNewOccasion(before.job, job, engine.zone))
    const after = isUnchanged
      ? before
      : { ...revised(job, goesOn ? before : undefined, moment), calendar: { id: calendarId, times } }
    if (!isUnchanged) changes.put.push(after)
    if (before && hasMoved) rescheduled.push({ before, event })
    addTo(byEvent, event, after)
  }

  const itemsOf = ({ job }: StoredJob): InboxItem[] => ledger.state.itemsOf(job.id).filter(isReminder)
  const eventTimeOf = ({ eventAt, due }: InboxItem): number => eventAt ?? due
  const isStillThere = (item: InboxItem, event: string): boolean =>
    byEvent.get(event)?.some((stored) => hasSlot(eventTimes(stored.job, engine.zone), eventTimeOf(item))) ?? false
  const isPast = (item: InboxItem): boolean => eventTimeOf(item) <= nowMs
  // An event that has aged out of its calendar is missing too, and was not cancelled.
  const mayHaveAgedOut = (item: InboxItem): boolean => isPast(item) && eventTimeOf(item) <= (feed.keepsSince ?? nowMs)

  for (const { before, event } of rescheduled) {
    changes.journal.push(...carriedOver({ engine }, before, byEvent.get(event)))
    const isSeries = !jobTraits(before.job).isOneOff
    // A series that changes does not take back what has rung for a time that is over.
    const isOver = (item: InboxItem): boolean => isSeries && isPast(item) && !engine.inbox.isUnheard(item.id)
    const stale = itemsOf(before).filter((item) => !isStillThere(item, event) && !isOver(item))
    changes.staleItems.push(...stale.map(({ id }) => id))
  }
  for (const { key, event, isCancelled } of feed.gone) {
    const before = here.get(key)
    if (!before) continue
    changes.journal.push(...carriedOver({ engine }, before, byEvent.get(event)))
    const awaitsAnswer = itemsOf(before).some((item) => mayHaveAgedOut(item) || isStillThere(item, event))
    const hasTimesLeft = engine.timetables.scheduled(before).next(nowMs) !== undefined
    if (isCancelled || hasTimesLeft || !awaitsAnswer) changes.remove.push(before.job.id)
  }
  return changes
}
