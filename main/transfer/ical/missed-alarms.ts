// An event may still lie ahead when all its alarms have passed. It then reminds at its start.
import type { Schedule } from '../../../shared/schedule'
import { compileSchedule, nextSlots } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import type { ReadOptions } from '../reader'
import type { Item } from './item'
import { ALL_DAY_MS, singleSchedule } from './schedules'
import { offsetsOf, shiftOf, wallText } from './times'

/** More occurrences than this within one alarm's reach come so often that the next alarm is reminder enough. */
const MAX_OCCURRENCES = 20

type Now = Pick<ReadOptions, 'zone' | 'nowMs'>

export function timetableOf(schedule: Schedule, { zone, nowMs }: Now): Timetable {
  return compileSchedule(schedule, { zone, anchorMs: nowMs, seed: '', exclusionSets: [] })
}

function atStart({ start }: Item): string[] {
  return offsetsOf([{ days: 0, ms: start?.isDate ? ALL_DAY_MS : 0 }])
}

/** For a schedule with no slot left: one that reminds at the start of each occurrence still to come. */
export function atStartInstead(schedule: Schedule, item: Item, options: Now): Schedule {
  if ('offsets' in schedule && schedule.offsets)
    return { ...schedule, offsets: offsetsOf([...schedule.offsets, ...atStart(item)].map(shiftOf)) }
  const isSingleWithAlarms = item.rules.length + item.exceptDates.length === 0 && item.alarms.length > 0
  const withoutAlarms = isSingleWithAlarms ? singleSchedule({ ...item, alarms: [] }, options.zone) : undefined
  return withoutAlarms ?? schedule
}

/** The starts still to come of the occurrences whose alarms have all passed. An all-day one starts in the morning. */
export function startsPastAlarms(schedule: Schedule, item: Item, now: Now): number[] {
  const lastOffset = 'offsets' in schedule ? schedule.offsets?.at(-1) : undefined
  if (!('offsets' in schedule) || !lastOffset?.startsWith('-')) return []
  const lastAlarm = timetableOf({ ...schedule, offsets: [lastOffset] }, now)
  const nextAlarmMs = lastAlarm.next(now.nowMs)
  const isSingle = !schedule.rule && !schedule.dates && !schedule.times
  if (isSingle && nextAlarmMs !== undefined) return []
  const starts = timetableOf({ ...schedule, offsets: atStart(item) }, now)
  const announcedMs = nextAlarmMs === undefined ? Infinity : (lastAlarm.occurrenceOf(nextAlarmMs) ?? nextAlarmMs)
  const times = nextSlots(starts, now.nowMs, MAX_OCCURRENCES + 1).filter((ms) => ms < announcedMs)
  return times.length > MAX_OCCURRENCES ? [] : times
}

/** For a series that has later alarms: a schedule of those starts, if there are any. */
export function unannounced(schedule: Schedule, item: Item, now: Now): Schedule | undefined {
  if (!('start' in schedule) || (!schedule.rule && !schedule.dates)) return undefined
  const [start, ...dates] = startsPastAlarms(schedule, item, now).map((ms) => `${wallText(ms)}Z`)
  if (!start) return undefined
  return dates.length > 0 ? { kind: 'recurrence', start, dates } : { kind: 'once', at: start }
}
