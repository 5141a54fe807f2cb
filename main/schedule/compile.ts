import { durationMs } from '../../shared/duration'
import { msg } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { hasTimes, traitsOf, WEEKDAYS } from '../../shared/schedule'
import type { RepeatLimits, Schedule, Slot, TimedSchedule } from '../../shared/schedule'
import { checkCountedStart, instantOf, lastInstantOf, readDateTime } from './date-time'
import { Exclusions, setsNamed } from './exclusions'
import { timedKind } from './kinds'
import { movedOffExcluded } from './moved'
import { randomlyDelayed } from './random-delay'
import { between, firstOf, listSeries, type Series } from './series'
import { SeriesTimetable } from './series-timetable'
import type { ScheduleContext, Timetable } from './timetable'
import { zoneNamed } from './zones/zone'

export const NO_SLOTS: Timetable = new SeriesTimetable(listSeries([]), false)
const MAX_EXCLUDED_IN_PREVIEW = 3

/** Applies the limits in this order: moving off excluded days, start and end, exclusions, count, random delay. */
function compileTimed(schedule: TimedSchedule & RepeatLimits, context: ScheduleContext): Timetable {
  const { startAt, endAt, count, randomDelay, exclude = [], onExcluded = 'skip' } = schedule
  const zone = zoneNamed(schedule.timeZone ?? context.zone)
  const startMs = startAt === undefined ? undefined : instantOf(readDateTime(startAt, 'schedule.startAt'), zone)
  const endMs = endAt === undefined ? Infinity : lastInstantOf(readDateTime(endAt, 'schedule.endAt'), zone)
  if (count !== undefined && startMs !== undefined) checkCountedStart(startMs, 'schedule.startAt')
  const sets = setsNamed(exclude, context.exclusionSets)
  const isAddedWorkday = sets.length > 0 ? (day: number) => sets.some((set) => set.isWorkday(day)) : undefined
  const firstAllowed = (ms: number): number =>
    onExcluded === 'skip' ? new Exclusions(schedule, sets, zone).firstAllowed(ms) : ms
  const { anchorMs, previous } = context
  const base = timedKind(schedule).slots(schedule, { zone, anchorMs, previous, startMs, isAddedWorkday, firstAllowed })
  if (endMs < Math.max(startMs ?? -Infinity, base.beginsMs ?? -Infinity))
    throw new InvalidInput(msg('The schedule ends before it starts.'), 'schedule.endAt')

  const isNarrowed = schedule.allowedDays ?? schedule.allowedHours ?? sets[0]
  const allowedDays =
    schedule.allowedDays ?? (base.workweek && onExcluded !== 'skip' ? WEEKDAYS.slice(0, 5) : undefined)
  const exclusions = isNarrowed && new Exclusions({ ...schedule, allowedDays }, sets, zone)
  const placed =
    exclusions && onExcluded !== 'skip' ? movedOffExcluded(base, exclusions, onExcluded, zone) : base.series
  const unfiltered = (startAt ?? endAt) ? between(placed, startMs ?? -Infinity, endMs) : placed

  const latestMs = (slotMs: number): number =>
    Math.min(placed.next(slotMs) - 1, endMs, exclusions ? exclusions.allowedUntil(slotMs) : Infinity)
  const delayed = (series: Series): Series =>
    randomDelay === undefined ? series : randomlyDelayed(series, context.seed, durationMs(randomDelay), latestMs)
  const limited = (series: Series): Series => {
    if (count === undefined) return delayed(series)
    const { counted } = context
    const { countsFrom } = traitsOf(schedule)
    const left = count - (counted?.slots ?? 0) - (countsFrom ? (previous?.slots ?? 0) : 0)
    // An edit counts the slots as they ran, after their delays.
    if (counted && !countsFrom) return firstOf(delayed(series), counted.through, left)
    return delayed(firstOf(series, startMs === undefined ? anchorMs : startMs - 1, left))
  }
  const excluding = exclusions && { exclusions, unfiltered, endsWithLastRun: count !== undefined }
  return new SeriesTimetable(limited(exclusions?.filter(unfiltered) ?? unfiltered), base.fixedTimeOfDay, excluding)
}

/** Throws InvalidInput, with the field at fault, for a schedule that can never be right. */
export function compileSchedule(schedule: Schedule, context: ScheduleContext): Timetable {
  return hasTimes(schedule) ? compileTimed(schedule, context) : NO_SLOTS
}

export function nextSlots(timetable: Timetable, afterMs: number, count: number): number[] {
  const slots: number[] = []
  while (slots.length < count) {
    const dueMs = timetable.next(slots.at(-1) ?? afterMs)
    if (dueMs === undefined) break
    slots.push(dueMs)
  }
  return slots
}

/** The next `count` slots that run, with their notes, and the first few excluded ones among them. */
export function* previewSlots(timetable: Timetable, afterMs: number, count: number): Generator<Slot> {
  let running = 0
  let excluded = 0
  let explained = timetable.explain(afterMs)[Symbol.iterator]()
  while (running < count) {
    const { done, value: slot } = explained.next()
    if (done) return
    if (slot.excluded && excluded === MAX_EXCLUDED_IN_PREVIEW) {
      const dueMs = timetable.next(slot.due)
      if (dueMs === undefined) return
      explained = timetable.explain(dueMs - 1)[Symbol.iterator]()
      continue
    }
    if (slot.excluded) excluded++
    else running++
    yield slot
  }
}
