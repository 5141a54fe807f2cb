// A schedule names an IANA zone. A calendar's TZID may be one, may end in one, may be a Windows name, or may be any
// text at all, with its rules in a VTIMEZONE. For that last kind, the zone whose offsets agree is looked for.
import { WINDOWS_TO_IANA_MAP } from 'windows-iana'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { shortened } from '../../../shared/words'
import { nextSlots } from '../../schedule/compile'
import { toLocal } from '../../schedule/zones/zone'
import { isZone, offsetsOfZone, zoneWithOffset } from '../fixed-zones'
import { flawAt } from '../reader'
import type { Component, Property } from './components'
import { ruleTimetable } from './rules'
import { parseTime, wallIn, type CalendarTime } from './times'

interface Offset {
  atMs: number
  offsetMs: number
}

/** Rules are compared this far ahead, which is two of each yearly change. */
const COMPARED_MS = 2 * 366 * DAY_MS

const WINDOWS_ZONES = new Map<string, string>(
  WINDOWS_TO_IANA_MAP.filter(({ territory }) => territory === '001').map(({ windowsName, iana }) => [
    windowsName.toLowerCase(),
    iana[0],
  ]),
)

/** Places in Outlook's display names that no zone is named after. */
const OTHER_PLACES = {
  alaska: 'America/Anchorage',
  arizona: 'America/Phoenix',
  hawaii: 'Pacific/Honolulu',
  indiana: 'America/Indiana/Indianapolis',
  saskatchewan: 'America/Regina',
  kolkata: 'Asia/Kolkata',
  kathmandu: 'Asia/Kathmandu',
  'abu dhabi': 'Asia/Dubai',
  brasilia: 'America/Sao_Paulo',
  'west central': 'Africa/Lagos',
}

/** Zones that many people know, tried before others with the same rules. */
const FAMILIAR = [
  'America/New_York',
  'America/Chicago',
  'America/Denver',
  'America/Los_Angeles',
  'Europe/London',
  'Europe/Berlin',
  'Europe/Helsinki',
  'Australia/Sydney',
]

function offsetMsOf(observance: Component, name: string): number {
  const [, sign, hours, minutes] = /^([+-]?)(\d\d):?(\d\d)/.exec(observance.text(name) ?? '') ?? []
  if (!hours) throw flawAt(observance, msg('{name} is missing or is no offset.', { name }))
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS)
}

/** When the observance last began before `fromMs`, and each time that it begins in the compared stretch. */
function onsetsOf(observance: Component, fromMs: number): Offset[] {
  const beforeMs = offsetMsOf(observance, 'TZOFFSETFROM')
  const offsetMs = offsetMsOf(observance, 'TZOFFSETTO')
  const listed = [...observance.all('DTSTART'), ...observance.all('RDATE')]
  const walls = listed.flatMap((property) => property.values.map((text) => parseTime(text, property).wallMs))
  const rule = observance.text('RRULE')
  if (rule && walls[0] !== undefined) {
    const timetable = ruleTimetable(walls[0], rule)
    walls.push(...nextSlots(timetable, fromMs - COMPARED_MS, 5))
    // A rule that has ended may still be the last word.
    const until = /UNTIL=(\d{4})/i.exec(rule)?.[1]
    if (until && Date.UTC(Number(until), 0) < fromMs)
      walls.push(...nextSlots(timetable, Date.UTC(Number(until) - 1, 0), 2))
  }
  return walls.map((wallMs) => ({ atMs: wallMs - beforeMs, offsetMs }))
}

function allOnsets(definition: Component, fromMs: number): Offset[] {
  return definition.children.flatMap((observance) => onsetsOf(observance, fromMs)).sort((a, b) => a.atMs - b.atMs)
}

/** Instants with the offset that the definition gives them: around each change, and every few weeks. */
function samplesOf(definition: Component, fromMs: number): Offset[] {
  const onsets = allOnsets(definition, fromMs)
  const [earliest] = onsets
  if (!earliest) return []
  const changes = onsets.map(({ atMs }) => atMs).filter((atMs) => atMs > fromMs && atMs < fromMs + COMPARED_MS)
  const spread = Array.from({ length: 24 }, (_, index) => fromMs + (index * COMPARED_MS) / 24)
  return [...changes.slice(0, 8).flatMap((atMs) => [atMs - MINUTE_MS, atMs + MINUTE_MS]), ...spread].map((atMs) => ({
    atMs,
    offsetMs: (onsets.findLast((onset) => onset.atMs <= atMs) ?? earliest).offsetMs,
  }))
}

/** Each zone under its city and under its name in Windows, in small letters. */
function placeNames(): [name: string, zone: string][] {
  return [
    ...Intl.supportedValuesOf('timeZone').map((zone) => [
      zone.replace(/.*\//, '').replaceAll('_', ' ').toLowerCase(),
      zone,
    ]),
    ...[...WINDOWS_ZONES].map(([name, zone]) => [name.replace(/ standard time$/, ''), zone]),
    ...Object.entries(OTHER_PLACES),
  ] as [string, string][]
}

/** "Pacific Time (US & Canada)" or "Amsterdam, Berlin, Bern", if all the places that are known keep the same time. */
function zoneOfPlaces(tzid: string, nowMs: number): string | undefined {
  const known = new Map(placeNames())
  const places = tzid.toLowerCase().replace(/ time(?: \(us (?:&|and) canada\))?$/, '')
  const zones = places.split(',', 20).flatMap((place) => known.get(place.trim()) ?? [])
  return new Set(zones.map((zone) => isZone(zone) && offsetsOfZone(zone, nowMs).join())).size === 1
    ? zones.find(isZone)
    : undefined
}

/** The zones that the text mentions, in its order, and the longer of two mentions first. */
function zonesMentioned(tzid: string): string[] {
  const words = tzid.replaceAll('_', ' ').toLowerCase()
  return placeNames()
    .filter(([name]) => !/^(?:utc|gmt)/.test(name) && words.includes(name))
    .sort(([a], [b]) => words.indexOf(a) - words.indexOf(b) || b.length - a.length)
    .map(([, zone]) => zone)
}

/** "UTC+2", "+0530", or one of Outlook's display names, which begin with the zone's winter offset. */
function zoneOfDisplayName(tzid: string, nowMs: number): string | undefined {
  const [written, sign, hours = 0, minutes = 0] =
    /^\(?(?:(?:UTC|GMT) ?(?=[-+)])|(?=[-+]))(?:([-+])(\d\d?)[:.]?(\d\d)?)?\)?/i.exec(tzid) ?? []
  if (written === undefined) return undefined
  const offsetMs = (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS)
  const place = tzid.slice(written.length).trim()
  if (place === '' || /^Coordinated Universal/i.test(place)) return zoneWithOffset(offsetMs, nowMs)
  return zonesMentioned(place).find((zone) => isZone(zone) && Math.min(...offsetsOfZone(zone, nowMs)) === offsetMs)
}

function zoneWithRules(tzid: string, definition: Component, readerZone: string, nowMs: number): string | undefined {
  const samples = samplesOf(definition, Math.floor(nowMs / DAY_MS) * DAY_MS)
  if (!samples[0]) return undefined
  const all = Intl.supportedValuesOf('timeZone')
  const fixed = samples[0].offsetMs % HOUR_MS === 0 ? zoneWithOffset(samples[0].offsetMs, nowMs) : undefined
  const candidates = [
    ...zonesMentioned(tzid),
    ...(fixed ? [fixed] : []),
    ...FAMILIAR,
    readerZone,
    ...WINDOWS_ZONES.values(),
    ...all,
  ]
  return candidates.find(
    (zone) => isZone(zone) && samples.every(({ atMs, offsetMs }) => toLocal(zone, atMs) - atMs === offsetMs),
  )
}

function findZone(
  tzid: string,
  definition: Component | undefined,
  readerZone: string,
  nowMs: number,
): string | undefined {
  const parts = tzid.split('/')
  const endings = parts.length > 1 ? [3, 2].map((count) => parts.slice(-count).join('/')) : []
  const names = [...endings, WINDOWS_ZONES.get(tzid.toLowerCase()), definition?.text('X-LIC-LOCATION')]
  // A short name such as EST or BST means different things to different programs, so its rules come first.
  return (
    names.find((name) => name && isZone(name)) ??
    (definition && zoneWithRules(tzid, definition, readerZone, nowMs)) ??
    zoneOfDisplayName(tzid, nowMs) ??
    (isZone(tzid) ? tzid : definition ? undefined : zoneOfPlaces(tzid, nowMs))
  )
}

/** Finds the zones that the times of one calendar name. */
export class CalendarZones {
  private readonly definitions: Map<string | undefined, Component>
  /** What X-WR-TIMEZONE names. */
  private readonly calendarZone?: string
  private readonly found = new Map<string, string | undefined>()

  constructor(
    calendar: Component,
    readonly readerZone: string,
    private readonly nowMs: number,
  ) {
    const zones = calendar.children.filter(({ name }) => name === 'VTIMEZONE')
    this.definitions = new Map(zones.map((zone) => [zone.text('TZID'), zone]))
    const named = calendar.prose('X-WR-TIMEZONE')
    this.calendarZone = named && findZone(named, this.definitions.get(named), readerZone, nowMs)
  }

  /** Google writes times in UTC or with no zone, and means the calendar's own. A series then follows that zone's clock. */
  inCalendarZone(time: CalendarTime, repeats: boolean): CalendarTime {
    const zone = this.calendarZone
    return zone && (repeats || !time.zone) ? { wallMs: wallIn(zone, time), zone, isDate: false } : time
  }

  /** Says which zone was taken for a TZID that is neither a zone's name nor defined by the file. */
  noteOn(tzid: string = ''): Text[] {
    const zone = this.found.get(tzid)
    const isPlain = !zone || tzid.endsWith(zone) || this.definitions.has(tzid) || WINDOWS_ZONES.has(tzid.toLowerCase())
    return isPlain ? [] : [msg('The time zone "{name}" is read as {zone}.', { name: shortened(tzid, 100), zone })]
  }

  zoneOf(tzid: string): string | undefined {
    if (!this.found.has(tzid))
      this.found.set(tzid, findZone(tzid, this.definitions.get(tzid), this.readerZone, this.nowMs))
    return this.found.get(tzid)
  }

  /** The wall-clock time in the zone of the TZID. Where no zone has its rules, they can still place a single time. */
  place(wallMs: number, tzid: string, property: Property, repeats: boolean): CalendarTime {
    const definition = this.definitions.get(tzid)
    const zone = this.zoneOf(tzid)
    if (zone) return { wallMs, zone, isDate: false }

    const onsets = definition && !repeats ? allOnsets(definition, wallMs) : []
    const onset = onsets.findLast(({ atMs, offsetMs }) => atMs <= wallMs - offsetMs) ?? onsets[0]
    if (onset) return { wallMs: wallMs - onset.offsetMs, zone: 'UTC', isDate: false }
    const name = shortened(tzid, 100)
    throw flawAt(
      property,
      definition
        ? msg('The time zone "{name}" is unknown, and its rules are those of no zone in use today.', { name })
        : msg('The time zone "{name}" is unknown, and the file does not define it.', { name }),
    )
  }
}
