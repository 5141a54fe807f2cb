// An event may still lie ahead when all its alarms have passed. It then reminds at its start.
import { DAY_MS } from '../../../shared/duration'
import type { Schedule } from '../../../shared/schedule'
import { compileSchedule, nextSlots } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import type { ReadOptions } from '../reader'
import type { Item } from './item'
import { ALL_DAY_MS, singleSchedule } from './schedules'
import { offsetsOf, shiftOf, wallText } from './times'

/** More occurrences than this within one alarm's reach come so often that the next alarm is reminder enough. */
const MAX_OCCURRENCES = 20

export function timetableOf(schedule: Schedule, { zone, nowMs }: Pick<ReadOptions, 'zone' | 'nowMs'>): Timetable {
  return compileSchedule(schedule, { zone, anchorMs: nowMs, seed: '', exclusionSets: [] })
}

function atStart({ start }: Item): string[] {
  return offsetsOf([{ days: 0, ms: start?.isDate ? ALL_DAY_MS : 0 }])
}

/** For a schedule with no slot left: one that reminds at the start of each occurrence still to come. */
export function atStartInstead(schedule: Schedule, item: Item, options: ReadOptions): Schedule {
  if ('offsets' in schedule && schedule.offsets)
    return { ...schedule, offsets: offsetsOf([...schedule.offsets, ...atStart(item)].map(shiftOf)) }
  const isSingleWithAlarms = item.rules.length + item.exceptDates.length === 0 && item.alarms.length > 0
  const withoutAlarms = isSingleWithAlarms ? singleSchedule({ ...item, alarms: [] }, options.zone) : undefined
  return withoutAlarms ?? schedule
}

/** For a series that has later alarms: the starts of the occurrences whose own have all passed, if there are any. */
export function unannounced(schedule: Schedule, item: Item, options: ReadOptions): Schedule | undefined {
  if (!('offsets' in schedule) || !schedule.offsets || (!schedule.rule && !schedule.dates)) return undefined
  const { nowMs } = options
  const lastAlarm = timetableOf({ ...schedule, offsets: schedule.offsets.slice(-1) }, options)
  const starts = timetableOf({ ...schedule, offsets: atStart(item) }, options)
  const { days, ms } = shiftOf(schedule.offsets.at(-1)!)
  const nextAlarmMs = lastAlarm.next(nowMs)
  const announcedMs = nextAlarmMs === undefined ? Infinity : (lastAlarm.occurrenceOf(nextAlarmMs) ?? nextAlarmMs)
  const times =
    days * DAY_MS + ms < 0 ? nextSlots(starts, nowMs, MAX_OCCURRENCES + 1).filter((each) => each < announcedMs) : []
  const [start, ...dates] = times.map((each) => `${wallText(each)}Z`)
  if (!start || times.length > MAX_OCCURRENCES) return undefined
  return dates.length > 0 ? { kind: 'recurrence', start, dates } : { kind: 'once', at: start }
}
