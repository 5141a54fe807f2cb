// The slots of a job: those of all its schedules together. An instant that several of them share is one slot.
import { schedulesOf, type JobInput } from '../../shared/job'
import { msg } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { hasTimes, traitsOf, type Schedule, type Slot } from '../../shared/schedule'
import { compileSchedule, NO_SLOTS } from '../schedule/compile'
import type { ScheduleContext, ScheduleStart, ScheduleStarts, Timetable } from '../schedule/timetable'

/** Counting looks at this many slots at most to find the shared ones. Past that, a shared slot counts twice. */
const MOST_COMPARED = 20_000

export function hasSlot(timetable: Pick<Timetable, 'next'>, ms: number): boolean {
  return timetable.next(ms - 1) === ms
}

function countTogether(parts: Timetable[], afterMs: number, untilMs: number): number {
  const counted = parts.map((part) => ({ part, count: part.count(afterMs, untilMs) })).sort((a, b) => b.count - a.count)
  let total = counted.reduce((sum, { count }) => sum + count, 0)
  let compared = 0
  for (const [index, { part }] of counted.entries()) {
    const denser = counted.slice(0, index)
    for (let ms = afterMs; index > 0 && compared < MOST_COMPARED; compared += index) {
      ms = part.next(ms) ?? Infinity
      if (ms > untilMs) break
      if (denser.some((other) => hasSlot(other.part, ms))) total--
    }
  }
  return total
}

function* explainTogether(parts: Timetable[], afterMs: number): Generator<Slot> {
  const iterators = parts.map((part) => part.explain(afterMs)[Symbol.iterator]())
  const heads = iterators.map((iterator): Slot | undefined => iterator.next().value)
  for (;;) {
    const dueMs = Math.min(...heads.map((slot) => slot?.due ?? Infinity))
    const same = heads.filter((slot): slot is Slot => slot?.due === dueMs)
    if (!same[0]) return
    yield same.find((slot) => !slot.excluded) ?? same[0]
    for (const [index, slot] of heads.entries()) if (slot?.due === dueMs) heads[index] = iterators[index]?.next().value
  }
}

export function together(parts: Timetable[]): Timetable {
  if (parts.length < 2) return parts[0] ?? NO_SLOTS
  return {
    fixedTimeOfDay: parts.every((part) => part.fixedTimeOfDay),
    next(afterMs) {
      const dueMs = Math.min(...parts.map((part) => part.next(afterMs) ?? Infinity))
      return dueMs === Infinity ? undefined : dueMs
    },
    count: (afterMs, untilMs) => countTogether(parts, afterMs, untilMs),
    span(afterMs, untilMs) {
      const spans = parts.flatMap((part) => part.span(afterMs, untilMs) ?? [])
      if (spans.length < 2) return spans[0]
      const firstMs = Math.min(...spans.map((span) => span.firstMs))
      const lastMs = Math.max(...spans.map((span) => span.lastMs))
      return { count: countTogether(parts, afterMs, untilMs), firstMs, lastMs }
    },
    explain: (afterMs) => explainTogether(parts, afterMs),
    occurrenceOf: (dueMs) => parts.find((part) => hasSlot(part, dueMs))?.occurrenceOf(dueMs),
  }
}

interface CompiledSchedule {
  schedule: Schedule
  context: ScheduleContext
  timetable: Timetable
}

/** The start of the schedule at this place among the job's. */
export function startAt(place: number, starts: ScheduleStarts): ScheduleStart {
  const { anchorMs, counted } = place === 0 ? starts : (starts.also?.[place - 1] ?? { anchorMs: starts.anchorMs })
  return { anchorMs, counted }
}

function compileAt(place: number, schedule: Schedule, jobContext: ScheduleContext): CompiledSchedule {
  const { zone, seed, exclusionSets, previous } = jobContext
  const { anchorMs, counted } = startAt(place, jobContext)
  const context = { zone, seed, exclusionSets, previous, anchorMs, counted }
  try {
    return { schedule, context, timetable: compileSchedule(schedule, context) }
  } catch (error) {
    if (place === 0 || !(error instanceof InvalidInput)) throw error
    throw new InvalidInput(error.text, error.field?.replace(/^schedule/, `also.${place - 1}`), error.hint)
  }
}

/** Each of the job's schedules in turn. Throws InvalidInput, with the field at fault, for one that can never be right. */
export function compileSchedules(
  job: Pick<JobInput, 'schedule' | 'also'>,
  context: ScheduleContext,
): CompiledSchedule[] {
  const schedules = schedulesOf(job)
  const timed = schedules.filter(hasTimes)
  if (timed.length > 1 && timed.some((each) => traitsOf(each).countsFrom))
    throw new InvalidInput(
      msg("An interval that counts from the last run or from Done must be the job's only timed schedule."),
      'also',
    )
  return schedules.map((schedule, place) => compileAt(place, schedule, context))
}

export function jobTimetable(job: Pick<JobInput, 'schedule' | 'also'>, context: ScheduleContext): Timetable {
  const timed = compileSchedules(job, context).filter(({ schedule }) => hasTimes(schedule))
  return together(timed.map(({ timetable }) => timetable))
}
