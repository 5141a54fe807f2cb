import ICAL from 'ical.js'
import type { ActionOf } from '../../../shared/action'
import { asReminder } from '../../../shared/actions/reminder'
import type { Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { furtherTriggersLost, lossNotes, writeEach, type Selection, type Writer, type Written } from '../writer'
import { alarmOffsets } from './alarms'
import { uidOf } from './ids'
import { compactText } from './times'
import { vtimezone } from './vtimezone'
import { caveatsOf, eventsOf, type CalendarEvent } from './write-events'

// ical.js does not count the blank that starts a continued line, and the limit is 75 bytes with it.
ICAL.foldLength = 74

/** A text value can hold no control character but a tab, and the line break that ical.js escapes. */
function textLine(name: string, text: string): string {
  const value = text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]/gu, ' ')
  return ICAL.stringify.property([name, {}, 'text', value], ICAL.design.icalendar, true)
}

/** `-1d2h` as `-P1DT2H`. */
function triggerOf(offset: string): string {
  const [, sign, days = '', time] = /^(-?)(\d+D)?(.*)$/.exec(offset.toUpperCase().replaceAll(' ', '')) ?? []
  return `${sign}P${days}${time && `T${time.replace(/H(?=\d+S)/, 'H0M')}`}`
}

function eventLines(
  job: Job,
  action: ActionOf<'reminder'>,
  event: CalendarEvent,
  uid: string,
  nowMs: number,
): string[] {
  const timeLine = (name: string, wallMs: number): string =>
    event.zone === 'UTC' ? `${name}:${compactText(wallMs)}Z` : `${name};TZID=${event.zone}:${compactText(wallMs)}`
  const alarmLines = (offset: string): string[] => [
    'BEGIN:VALARM',
    ...(action.sound ? ['ACTION:AUDIO'] : ['ACTION:DISPLAY', textLine('description', job.name)]),
    `TRIGGER:${triggerOf(offset)}`,
    'END:VALARM',
  ]
  return [
    'BEGIN:VEVENT',
    `UID:${uid}`,
    `DTSTAMP:${compactText(nowMs)}Z`,
    textLine('summary', job.name),
    ...(action.message ? [textLine('description', action.message)] : []),
    ...(action.link ? [`URL:${action.link.replace(/\p{Cc}/gu, encodeURIComponent)}`] : []),
    timeLine('DTSTART', event.startMs),
    ...(event.rule ? [`RRULE:${event.rule}`] : []),
    // With listed dates and no rule, some readers leave the start out unless it is listed too.
    ...[...(event.dates.length > 0 && !event.rule ? [event.startMs] : []), ...event.dates].map((wallMs) =>
      timeLine('RDATE', wallMs),
    ),
    ...event.exceptDates.map((wallMs) => timeLine('EXDATE', wallMs)),
    'TRANSP:TRANSPARENT',
    ...alarmOffsets(event.offsets, action).flatMap(alarmLines),
    'END:VEVENT',
  ]
}

function write({ jobs, nowMs, contextOf }: Selection): Written {
  const notes: Text[] = []
  const zones = new Set<string>()
  const written = writeEach(jobs, notes, (job) => {
    const action = asReminder(job.action)
    if (!action) throw new InvalidInput(msg('a calendar holds only reminders'))
    if (!job.enabled) throw new InvalidInput(msg('it is disabled'))
    const found = eventsOf(job.schedule, contextOf(job), nowMs)
    notes.push(
      ...lossNotes(job, [
        furtherTriggersLost(job),
        ...caveatsOf(found),
        action.nagEvery !== undefined && msg('a calendar does not ring again until it is answered'),
        action.urgent === true && msg('a calendar cannot mark it as urgent'),
      ]),
    )
    const isWhole = found.events.length === 1 && found.rightUntilMs === undefined
    return found.events.flatMap((event, index) => {
      if (event.zone !== 'UTC') zones.add(event.zone)
      return eventLines(job, action, event, uidOf(job.id, isWhole ? undefined : index + 1), nowMs)
    })
  })
  const lines = [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    'PRODID:-//Tickwheel//Tickwheel//EN',
    ...[...zones].flatMap((zone) => vtimezone(zone, nowMs)),
    ...[...written.values()].flat(),
    'END:VCALENDAR',
  ]
  const folded = lines.map((line) => (Buffer.byteLength(line) > ICAL.foldLength ? ICAL.helpers.foldline(line) : line))
  return { text: `${folded.join('\r\n')}\r\n`, jobs: [...written.keys()], notes }
}

export const calendarWriter: Writer = { isApprovedOnImport: false, write }
