// What a subscribed calendar says now, beside the reminders that its last version gave.
//
// An event's times are worked out from the calendar alone, never from the present moment. So a digest of them tells
// whether the event has moved, and a reminder whose digest is the same is left as it is, with all that the user has done
// to it. The one exception is an occurrence that is first seen after its last alarm: it reminds at its start, through
// a further one-off schedule.
import { createHash } from 'node:crypto'
import type { Reminder } from '../../../shared/actions/reminder'
import { DEFAULT_WARN_BEFORE, type CalendarReminder } from '../../../shared/calendars'
import { jobSchema, schedulesOf, type JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { onceAt } from '../../../shared/reminders'
import { validate } from '../../../shared/validate'
import { nextSlots } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import { jobTimetable } from '../../triggers/timetable'
import { roughText } from '../file'
import { addTo, invalidItem, type Groups, type Reading } from '../reader'
import { calendarName, readCalendars, type Component } from './components'
import { readEvent, reasonOf, type ScheduledPart, type Source } from './event'
import { holidaysIn, looksLikeHolidays, notesOnUnreadable, type FoundHolidays } from './holidays'
import { eventId, eventIdOf, exportedFrom } from './ids'
import { reminderOf, type Item } from './item'
import { startsPastAlarms } from './missed-alarms'
import { groupByUid, labelOf, reminderName } from './sources'
import { instantOf, shifted, shiftOf } from './times'

const PREVIEWED = 50

type Times = Pick<JobInput, 'schedule' | 'also'>

/** The reminder for an event, or for one of its overrides. */
export interface EventReminder extends Times {
  /** The id that importing the calendar would give it. */
  key: string
  name: string
  /** A digest of its times in the calendar. */
  times: string
}

export interface Wanted extends EventReminder {
  /** The same for an event and its overrides. */
  event: string
  action: Reminder
  /** The id of the job that it was exported from, if it was. */
  exportOf?: string
}

interface FeedInput {
  base64: string
  zone: string
  nowMs: number
  warnBefore?: string
  /** Absent where the calendar's looks decide. */
  holidays?: boolean
  /** The reminders that are here. */
  known: EventReminder[]
}

export interface EventFeed {
  name?: string
  holidays?: undefined
  /** The reminders that are here and still in the calendar, and the new ones that have a time to come. */
  wanted: Wanted[]
  /** The known reminders that the calendar no longer has, or says are cancelled or completed. */
  gone: { key: string; event: string; isCancelled: boolean }[]
  /** When the oldest of its single events ended. Some calendars drop what is past, but not what is later than this. */
  keepsSince?: number
  /** It has no event at all. */
  isEmpty: boolean
  /** How many reminders have a time to come, and the first of those times. */
  count: number
  first: CalendarReminder[]
  notes: Text[]
}

export type Feed = EventFeed | { name?: string; holidays: FoundHolidays }

/** A reminder as the calendar has it, before it is compared with what is here. */
interface Found {
  wanted: Wanted
  item: Item
}

function calendarsIn(bytes: Buffer): Component[] {
  const start = roughText(bytes.subarray(0, 1000)).trimStart()
  if (/^BEGIN:VCALENDAR/i.test(start)) return readCalendars(bytes)
  throw new InvalidInput(
    start.startsWith('<')
      ? msg(
          'The address gives a web page, such as one for signing in. Use the calendar’s iCal address, which often ends in .ics.',
        )
      : msg('The address gives no calendar.'),
  )
}

function foundIn(part: ScheduledPart, main: Component | undefined, uid: string): Found {
  const { id: key, component, item } = part
  const name = reminderName(component, main)
  const { action } = reminderOf(component)
  const { schedule, also } = validate(jobSchema, { name, schedule: part.schedule, also: part.also, action })
  const digest = createHash('sha256').update(JSON.stringify(schedulesOf({ schedule, also })))
  const times = digest.digest('base64url').slice(0, 16)
  const exportOf = exportedFrom(uid)?.jobId
  return { item, wanted: { key, event: eventIdOf(key), name, schedule, also, times, action, exportOf } }
}

class FeedReader {
  private readonly known: Map<string, EventReminder>
  private readonly knownByEvent: Groups<string, EventReminder> = new Map()
  private readonly wanted: Wanted[] = []
  private readonly coming: { name: string; timetable: Timetable; nextMs: number }[] = []
  private readonly cancelled = new Set<string>()
  private readonly unreadable = new Set<string>()
  private keepsSince?: number

  constructor(private readonly input: FeedInput) {
    this.known = new Map(input.known.map((reminder) => [reminder.key, reminder]))
    for (const reminder of input.known) addTo(this.knownByEvent, eventIdOf(reminder.key), reminder)
  }

  read(calendars: Component[]): EventFeed {
    const { zone, nowMs } = this.input
    const reading: Reading = { items: [], skipped: [], notes: [] }
    const groups = groupByUid(calendars, reading, zone, nowMs)
    const isEmpty = groups.size === 0
    const lookalikes = this.lookalikes(new Set(Array.from(groups.keys(), eventId)))
    for (const [uid, sources] of groups) {
      try {
        // An event and its overrides are only right together, so none is taken before all are read.
        const settled = this.readGroup(uid, sources).map((found) => this.settle(found, lookalikes))
        for (const wanted of settled) if (wanted) this.take(wanted)
      } catch (error) {
        const [{ component }] = sources
        reading.items.push(invalidItem(component.line, labelOf(component), error))
        this.unreadable.add(eventId(uid))
      }
    }
    const notes = notesOnUnreadable(reading.items)
    const { wanted, coming, keepsSince } = this
    return { wanted, gone: this.gone(), keepsSince, isEmpty, count: coming.length, first: this.firstTimes(), notes }
  }

  /** Some servers give every event a new UID each time. These are the reminders whose UID has gone, by name and times. */
  private lookalikes(events: Set<string>): Groups<string, EventReminder> {
    const found: Groups<string, EventReminder> = new Map()
    for (const reminder of this.known.values())
      if (!events.has(eventIdOf(reminder.key))) addTo(found, reminder.times + reminder.name, reminder)
    return found
  }

  private readGroup(uid: string, sources: [Source, ...Source[]]): Found[] {
    const { zone, warnBefore = DEFAULT_WARN_BEFORE } = this.input
    const { parts, main } = readEvent(eventId(uid), sources, { zone, defaultAlarm: shiftOf(`-${warnBefore}`) })
    const finished = new Set(sources.filter(reasonOf).map(({ component }) => component))
    for (const { id, component } of parts) if (finished.has(component)) this.cancelled.add(id)
    const scheduled = parts.filter((part) => 'schedule' in part)
    if (sources.length === 1) for (const { item } of scheduled) this.noteAge(item)
    return scheduled.map((part) => foundIn(part, main, uid))
  }

  private noteAge({ start, length, isTodo, rules, dates }: Item): void {
    if (!start || isTodo || rules.length + dates.length > 0) return
    const { zone } = this.input
    const endMs = instantOf(shifted(start, length, zone), zone)
    this.keepsSince = Math.min(this.keepsSince ?? Infinity, endMs)
  }

  /** The reminder as it is to be here, if it is to be here at all. */
  private settle({ wanted, item }: Found, lookalikes: Groups<string, EventReminder>): Wanted | undefined {
    const before = this.known.get(wanted.key) ?? lookalikes.get(wanted.times + wanted.name)?.pop()
    if (before?.times === wanted.times)
      return { ...wanted, key: before.key, schedule: before.schedule, also: before.also }

    const starts = startsPastAlarms(wanted.schedule, item, this.input)
    const isOver = starts.length === 0 && this.timetableOf(wanted).next(this.input.nowMs) === undefined
    if (isOver) return before && wanted
    const announced = starts.length > 0 ? this.announced(wanted.event, item) : []
    const late = starts.filter((ms) => !announced.includes(ms)).map(onceAt)
    return late.length > 0 ? { ...wanted, also: [...(wanted.also ?? []), ...late] } : wanted
  }

  /** The starts still to come that the event's reminders here have had their last alarm for. */
  private announced(event: string, item: Item): number[] {
    return (this.knownByEvent.get(event) ?? []).flatMap(({ schedule, also = [] }) => {
      const stillToRing = also.flatMap((each) => ('at' in each ? Date.parse(each.at) : []))
      return startsPastAlarms(schedule, item, this.input).filter((ms) => !stillToRing.includes(ms))
    })
  }

  private take(wanted: Wanted): void {
    this.wanted.push(wanted)
    const timetable = this.timetableOf(wanted)
    const nextMs = timetable.next(this.input.nowMs)
    if (nextMs !== undefined) this.coming.push({ name: wanted.name, timetable, nextMs })
  }

  /** An event that cannot be read keeps the reminders that it has. */
  private gone(): EventFeed['gone'] {
    const kept = new Set(this.wanted.map(({ key }) => key))
    return [...this.known.keys()].flatMap((key) => {
      const event = eventIdOf(key)
      if (kept.has(key) || this.unreadable.has(event)) return []
      return { key, event, isCancelled: this.cancelled.has(key) || this.cancelled.has(event) }
    })
  }

  private firstTimes(): CalendarReminder[] {
    const soonest = this.coming.sort((a, b) => a.nextMs - b.nextMs).slice(0, PREVIEWED)
    // A few times of each, so that one daily event does not hide the others.
    const times = soonest.flatMap(({ name, timetable }) =>
      nextSlots(timetable, this.input.nowMs, 3).map((due) => ({ name, due, eventAt: timetable.occurrenceOf(due) })),
    )
    return times.sort((a, b) => a.due - b.due).slice(0, PREVIEWED)
  }

  private timetableOf(times: Times): Timetable {
    const { zone, nowMs } = this.input
    return jobTimetable(times, { zone, anchorMs: nowMs, seed: '', exclusionSets: [] })
  }
}

/** Refuses whatever is not a whole calendar. */
export function readFeed(input: FeedInput): Feed {
  const calendars = calendarsIn(Buffer.from(input.base64, 'base64'))
  const name = calendarName(calendars)
  if (input.holidays ?? looksLikeHolidays(calendars)) return { name, holidays: holidaysIn(calendars, input) }
  return { ...new FeedReader(input).read(calendars), name }
}
