// One VEVENT or VTODO, with its times parsed and its zones found.
import { convert, type SelectorDefinition } from 'html-to-text'
import type { ActionOf } from '../../../shared/action'
import { DAY_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { t } from '../../../shared/messages/say'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { flawAt } from '../reader'
import type { Component, Property } from './components'
import { exportedFrom } from './ids'
import {
  instantOf,
  isDuration,
  NO_SHIFT,
  parseTime,
  parseShift,
  startOfDay,
  sumOf,
  type CalendarTime,
  type Shift,
} from './times'
import type { CalendarZones } from './zones'

const MAX_RULES = 10

export const CANCELLED = msg('It is cancelled.')

/** An alarm goes off at a time of its own, or at a distance from each occurrence's start or end. */
export interface Alarm {
  from: CalendarTime | 'start' | 'end'
  shift: Shift
}

export interface Item {
  /** DTSTART, or else a to-do's DUE. */
  start?: CalendarTime
  isTodo: boolean
  /** From the start to the end or the due time. */
  length: Shift
  alarms: Alarm[]
  /** RRULEs and EXRULEs. */
  rules: Property[]
  dates: CalendarTime[]
  exceptDates: CalendarTime[]
  /** Flaws in parts that a reminder can do without. */
  notes: Text[]
}

/** The zone of a time that has both a TZID and the Z of UTC. The format forbids it, and Google goes by the TZID. */
function zoneDespiteZ(text: string, { parameters }: Property, zones: CalendarZones): string | undefined {
  const zone = /Z$/i.test(text) && parameters.tzid ? zones.zoneOf(parameters.tzid.trim()) : undefined
  return zone && !/^(?:Etc\/)?(?:UTC|GMT)$/i.test(zone) ? zone : undefined
}

export function timesIn(component: Component, name: string, zones: CalendarZones): CalendarTime[] {
  return component.all(name).flatMap((property) =>
    property.values.filter(Boolean).map((text) => {
      // Of a period, its start.
      const [written = text] = text.split('/')
      const time = parseTime(written, property)
      const { tzid } = property.parameters
      if (time.isDate) return time
      if (tzid && (!time.zone || zoneDespiteZ(written, property, zones)))
        return zones.place(time.wallMs, tzid.trim(), property, component.has('RRULE'))
      return zones.inCalendarZone(time, component.has('RRULE'))
    }),
  )
}

/** Apple's placeholders for "no alarm" and for "on arriving" carry a time in 1976. */
function alarmComponents(component: Component): Component[] {
  return component.children.filter(
    (child) =>
      child.name === 'VALARM' &&
      child.word('ACTION') !== 'NONE' &&
      !child.text('X-APPLE-PROXIMITY') &&
      !child.text('PROXIMITY'),
  )
}

function alarmsOf(alarm: Component, zones: CalendarZones): Alarm[] {
  if (alarm.flaw) throw new InvalidInput(alarm.flaw)
  const trigger = alarm.first('TRIGGER')
  if (!trigger) throw flawAt(alarm, msg('TRIGGER is missing.'))
  const first: Alarm = isDuration(trigger.values[0])
    ? { from: trigger.parameters.related?.toUpperCase() === 'END' ? 'end' : 'start', shift: parseShift(trigger) }
    : { from: timesIn(alarm, 'TRIGGER', zones)[0] ?? 'start', shift: NO_SHIFT }
  const interval = alarm.first('DURATION')
  const repeats = interval ? Number(alarm.text('REPEAT') ?? 0) : 0
  if (!Number.isInteger(repeats) || repeats < 0 || repeats >= LIMITS.listItems)
    throw flawAt(alarm, msg('REPEAT must be a whole number below {limit}.', { limit: LIMITS.listItems }))
  const alarms = [first]
  let { shift } = first
  while (interval && alarms.length <= repeats) {
    shift = sumOf(shift, parseShift(interval))
    alarms.push({ from: first.from, shift })
  }
  return alarms
}

function lengthOf(
  component: Component,
  start: CalendarTime | undefined,
  end: CalendarTime | undefined,
  { readerZone }: CalendarZones,
): Shift {
  const duration = component.first('DURATION')
  if (start?.isDate && end?.isDate) return { days: (end.wallMs - start.wallMs) / DAY_MS, ms: 0 }
  if (start && end) return { days: 0, ms: instantOf(end, start.zone ?? readerZone) - instantOf(start, readerZone) }
  if (duration) return parseShift(duration)
  return start?.isDate && component.name === 'VEVENT' ? { days: 1, ms: 0 } : NO_SHIFT
}

/** A rule that is written twice counts once. */
function rulesOf(component: Component): Property[] {
  const written = [...component.all('RRULE'), ...component.all('EXRULE')].filter(({ values }) => values[0])
  const rules = [...new Map(written.map((rule) => [`${rule.name}:${rule.values[0]}`, rule])).values()]
  const tooMany = rules[MAX_RULES]
  if (tooMany) throw flawAt(tooMany, msg('An item cannot have more than {limit} rules.', { limit: MAX_RULES }))
  return rules
}

/** What is malformed in the item, and how it was read. */
function notesOnForm(component: Component, zones: CalendarZones): Text[] {
  const [start, ...others] = component.all('DTSTART')
  const zone = start && zoneDespiteZ(start.values[0] ?? '', start, zones)
  return [
    component.strayLine !== undefined &&
      msg('Line {line} is no property, and is left out.', { line: component.strayLine }),
    component.lacksEnd && msg('An END line of it is missing. Check that nothing else is.'),
    others.some(({ values }) => values[0] !== start?.values[0]) && msg('It has two starts. The first one counts.'),
    zone !== undefined && msg('Its start is marked both as UTC and as {zone}. It is read as {zone}.', { zone }),
  ].filter((note) => note !== false)
}

export function readItem(component: Component, zones: CalendarZones): Item {
  if (component.flaw) throw new InvalidInput(component.flaw)
  const notes = notesOnForm(component, zones)
  const unlessFlawed = <Value>(read: () => Value, note: (cause: Text) => Text): Value | undefined => {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error
      notes.push(note(error.text))
      return undefined
    }
  }

  // Outlook writes some all-day events from midnight to midnight.
  const isAllDay = component.word('X-MICROSOFT-CDO-ALLDAYEVENT') === 'TRUE'
  const timeOf = (name: string): CalendarTime | undefined => {
    const [time] = timesIn(component, name, zones)
    return time && isAllDay && time.wallMs === startOfDay(time.wallMs) ? { wallMs: time.wallMs, isDate: true } : time
  }
  const isTodo = component.name === 'VTODO'
  const start = timeOf('DTSTART') ?? (isTodo ? timeOf('DUE') : undefined)
  const alarms: Alarm[] = []
  for (const alarm of alarmComponents(component)) {
    const found = unlessFlawed(
      () => alarmsOf(alarm, zones),
      (cause) => msg('An alarm is left out. {cause}', { cause }),
    )
    alarms.push(...(found ?? []))
    if (alarms.length + notes.length > LIMITS.listItems)
      throw flawAt(alarm, msg('An item cannot have more than {limit} alarms.', { limit: LIMITS.listItems }))
  }
  const readLength = (): Shift => lengthOf(component, start, timeOf(isTodo ? 'DUE' : 'DTEND'), zones)
  const length = alarms.some(({ from }) => from === 'end')
    ? readLength()
    : (unlessFlawed(readLength, (cause) => msg('Its end is left out. {cause}', { cause })) ?? NO_SHIFT)
  const zoneNote = zones.noteOn(component.first('DTSTART')?.parameters.tzid)
  return {
    start,
    isTodo,
    length,
    alarms,
    rules: rulesOf(component),
    dates: timesIn(component, 'RDATE', zones),
    exceptDates: timesIn(component, 'EXDATE', zones),
    notes: [...notes, ...zoneNote],
  }
}

/** Why the item needs no reminder, whatever its times. */
export function finishedReason(component: Component): Text | undefined {
  const status = component.word('STATUS')
  if (status === 'CANCELLED') return CANCELLED
  const isDone = status
    ? status === 'COMPLETED'
    : component.text('COMPLETED') || component.text('PERCENT-COMPLETE') === '100'
  return isDone ? msg('It is completed.') : undefined
}

export function titleOf(component: Component): string | undefined {
  const summary = component.prose('SUMMARY')?.replaceAll('\0', '').trim()
  return summary ? shortened(summary, LIMITS.nameLength) : undefined
}

/** A line break or a closing tag. Plain text has other things in angle brackets, such as addresses. */
const HTML_TAG = /<(?:br ?\/?|\/(?:a|b|i|u|p|em|strong|span|div|font|li|ul|ol|h\d|td|body|html|html-blob))>/i

/** Google and others write HTML where the format has plain text, often with plain line breaks in between. */
function plainText(description: string | undefined): string | undefined {
  if (!description || !HTML_TAG.test(description)) return description
  const selectors: SelectorDefinition[] = [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true, linkBrackets: ['(', ')'] } },
    { selector: 'img', format: 'skip' },
    { selector: 'ul', options: { itemPrefix: '• ' } },
  ]
  return convert(description, { wordwrap: false, preserveNewlines: true, selectors, limits: { maxDepth: 100 } }).trim()
}

/** Always a reminder, also for an alarm that asks to run a program or send a mail. */
export function reminderOf(component: Component): { action: ActionOf<'reminder'>; notes: Text[] } {
  const place = component.prose('LOCATION')
  const link = component.prose('URL') ?? ''
  const isOwn = exportedFrom(component.text('UID') ?? '') !== undefined
  const description = isOwn ? component.prose('DESCRIPTION') : plainText(component.prose('DESCRIPTION'))
  const message = [place && t('Place: {place}', { place }), description].filter(Boolean).join('\n').replaceAll('\0', '')
  const action: ActionOf<'reminder'> = {
    kind: 'reminder',
    message: shortened(message, LIMITS.messageLength) || undefined,
    sound: alarmComponents(component).some((alarm) => alarm.word('ACTION') === 'AUDIO') || undefined,
    link: /^https?:\/\/[^\s\0]+$/.test(link) && link.length <= LIMITS.pathLength ? link : undefined,
  }
  const limit = LIMITS.messageLength
  const cut = msg('Its description is cut to the limit of {limit, number} characters.', { limit })
  return { action, notes: message.length > limit ? [cut] : [] }
}
