// All the components that share a UID: the event itself, and its overrides, which move or cancel single occurrences.
//
// The event becomes one schedule, without the occurrences that are overridden. Each override becomes a schedule of its
// own. One that applies to "this and future" occurrences splits the series, and takes it over up to the next split.
import { msg, type Text } from '../../../shared/messages/text'
import type { Schedule } from '../../../shared/schedule'
import type { Component } from './components'
import { alarmId, occurrenceId } from './ids'
import { CANCELLED, finishedReason, timesIn, readItem, type Item } from './item'
import {
  fixedAlarmSchedule,
  hasOccurrence,
  notesOnExceptions,
  occurrenceOf,
  repeatingSchedule,
  seriesOf,
  singleSchedule,
  sliceOf,
  type Series,
} from './schedules'
import type { CalendarTime, Shift } from './times'
import type { CalendarZones } from './zones'

export interface Source {
  component: Component
  zones: CalendarZones
  /** Its calendar is a notice of cancellation. */
  isWithdrawn: boolean
}

/** A component that gives the job with this id its times. */
export interface ScheduledPart {
  id: string
  component: Component
  item: Item
  schedule: Schedule
  also?: Schedule[]
}

type Part = ScheduledPart | { id: string; component: Component; reason: Text }

export interface Event {
  parts: Part[]
  /** The event itself. Absent where the file has only overrides. */
  main?: Component
  /** The occurrences that have an override. */
  overridden: CalendarTime[]
}

interface EventOptions {
  /** For times that name no zone. */
  zone: string
  /** The alarm of an item that has a time of day and no alarm of its own. */
  defaultAlarm?: Shift
  /** Where the file lacks the event itself: its start, as far as naming its occurrences needs it. */
  knownStart?(named: CalendarTime): CalendarTime
}

interface Override {
  id: string
  /** The occurrence's original time. */
  at: CalendarTime
  source: Source
}

function sequenceOf({ component }: Source): number {
  return Number(component.text('SEQUENCE')) || 0
}

function isOverride({ component }: Source): boolean {
  return component.first('RECURRENCE-ID') !== undefined
}

function isSplit({ source }: Override): boolean {
  return source.component.first('RECURRENCE-ID')?.parameters.range?.toUpperCase() === 'THISANDFUTURE'
}

/** Why the component needs no reminder, whatever its times. */
export function reasonOf({ component, isWithdrawn }: Source): Text | undefined {
  return isWithdrawn ? CANCELLED : finishedReason(component)
}

class EventReader {
  private readonly parts: Part[] = []

  constructor(
    private readonly id: string,
    private readonly options: EventOptions,
  ) {}

  read(sources: Source[]): Event {
    const { parts } = this
    const main = this.newest(sources.filter((source) => !isOverride(source)))
    const overriding = sources.filter(isOverride)
    if (!main) {
      const overrides = this.overridesIn(overriding)
      for (const override of overrides) this.addOverride(override)
      return { parts, overridden: overrides.map(({ at }) => at) }
    }

    const reason = reasonOf(main)
    if (reason) {
      for (const source of [main, ...overriding]) this.skip(this.id, source, reason)
      return { parts, main: main.component, overridden: [] }
    }

    const item = this.itemOf(main)
    const overrides = this.overridesIn(overriding, item.start)
    const repeats = [item.rules, item.dates, item.exceptDates, overrides].some(({ length }) => length > 0)
    if (item.start && repeats) this.addRepeating(main, { ...item, start: item.start }, overrides)
    else {
      this.addSingle(this.id, main, item)
      for (const override of overrides) this.addOverride(override)
    }
    return { parts, main: main.component, overridden: overrides.map(({ at }) => at) }
  }

  /** The other versions are skipped. */
  private newest(versions: Source[]): Source | undefined {
    const sorted = versions.toSorted((a, b) => sequenceOf(a) - sequenceOf(b))
    const newest = sorted.pop()
    for (const source of sorted) this.skip(this.id, source, msg('The file has a newer version of it.'))
    return newest
  }

  private itemOf({ component, zones }: Source, startByDefault?: CalendarTime): Item {
    const item = readItem(component, zones)
    item.start ??= startByDefault
    const { defaultAlarm } = this.options
    const hasTimeOfDay = item.start?.isDate === false
    if (defaultAlarm && hasTimeOfDay && item.alarms.length === 0)
      item.alarms.push({ from: 'start', shift: defaultAlarm })
    return item
  }

  /** The newest override of each occurrence, in the order of the series. */
  private overridesIn(sources: Source[], start?: CalendarTime): Override[] {
    const { zone, knownStart } = this.options
    const byId = new Map<string, { at: CalendarTime; versions: Source[] }>()
    for (const source of sources) {
      const [named] = timesIn(source.component, 'RECURRENCE-ID', source.zones)
      if (!named) continue
      const at = occurrenceOf(start ?? knownStart?.(named) ?? named, named, zone)
      const id = occurrenceId(this.id, at)
      const occurrence = byId.get(id) ?? { at, versions: [] }
      occurrence.versions.push(source)
      byId.set(id, occurrence)
    }
    const overrides: Override[] = []
    for (const [id, { at, versions }] of byId) {
      const source = this.newest(versions)
      if (source) overrides.push({ id, at, source })
    }
    return overrides.sort((a, b) => a.at.wallMs - b.at.wallMs)
  }

  private addRepeating(main: Source, item: Item & { start: CalendarTime }, found: Override[]): void {
    const series = seriesOf(item, this.options.zone)
    item.notes.push(...notesOnExceptions(series))
    const overrides: Override[] = []
    for (const override of found) {
      const wasDeleted = sequenceOf(override.source) < sequenceOf(main) && !hasOccurrence(series, override.at)
      if (wasDeleted) this.skip(override.id, override.source, msg('A newer version of its series removed it.'))
      else overrides.push(override)
    }
    const singles = overrides.filter((override) => !isSplit(override))
    for (const { at } of singles) series.exceptDates.push(at)

    const splits = overrides.filter(isSplit)
    const startMs = series.start.wallMs
    const firstSplitMs = splits[0]?.at.wallMs
    if (firstSplitMs === undefined) this.addSeries(this.id, main, item, series)
    else if (firstSplitMs > startMs) this.addSeries(this.id, main, item, sliceOf(series, startMs, firstSplitMs))

    for (const override of singles) this.addOverride(override)
    for (const [index, split] of splits.entries()) {
      const endMs = splits[index + 1]?.at.wallMs ?? Infinity
      this.addOverride(split, sliceOf(series, split.at.wallMs, endMs))
    }
  }

  /** `slice` is the part of the series that a split takes over. */
  private addOverride({ id, at, source }: Override, slice?: Series): void {
    const reason = reasonOf(source)
    if (reason) return this.skip(id, source, reason)
    const item = this.itemOf(source, at)
    if (slice) this.addSeries(id, source, item, slice, item.start)
    else this.addSingle(id, source, item)
  }

  private addSeries(id: string, { component }: Source, item: Item, series: Series, movedTo?: CalendarTime): void {
    const { zone } = this.options
    const schedule = repeatingSchedule(series, item, zone, movedTo)
    const also = series.endlessRules?.map((rule) => ({ ...schedule, rule, dates: undefined }))
    this.parts.push({ id, component, item, schedule, also })
    const fixedAlarms = fixedAlarmSchedule(item, zone)
    if (fixedAlarms) this.parts.push({ id: alarmId(id), component, item, schedule: fixedAlarms })
  }

  private addSingle(id: string, source: Source, item: Item): void {
    const schedule = singleSchedule(item, this.options.zone)
    if (schedule) this.parts.push({ id, component: source.component, item, schedule })
    else this.skip(id, source, msg('It has no date.'))
  }

  private skip(id: string, { component }: Source, reason: Text): void {
    this.parts.push({ id, component, reason })
  }
}

/** `id` is that of the event's own job. */
export function readEvent(id: string, sources: Source[], options: EventOptions): Event {
  return new EventReader(id, options).read(sources)
}
