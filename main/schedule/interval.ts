import { DAY_MS, durationMs, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/duration'
import { clauses, duration, msg, timeOfDay, type Text } from '../../shared/messages/text'
import { traitsOf, type ScheduleOf } from '../../shared/schedule'
import type { SlotSetting } from './base-slots'
import { dayOf, LAST_MS, secondOfDay } from './calendar'
import { IntervalSeries, type Series } from './series'
import type { Zone } from './zones/zone'
import { FixedTimeSeries } from './zones/zoned'

type Interval = ScheduleOf<'interval'>

const SINGLE_UNITS = new Map([
  [SECOND_MS, msg('every second')],
  [MINUTE_MS, msg('every minute')],
  [HOUR_MS, msg('every hour')],
  [DAY_MS, msg('every day')],
])

function timeAfterDone({ mode, every, timeAfterDone }: Interval): string | undefined {
  return mode === 'done' && durationMs(every) % DAY_MS === 0 ? timeAfterDone : undefined
}

function afterPrevious(schedule: Interval, endedMs: number, zone: Zone): number {
  const everyMs = durationMs(schedule.every)
  const time = timeAfterDone(schedule)
  if (time === undefined) return endedMs + everyMs
  return zone.toInstant(dayOf(zone.toLocal(endedMs)) * DAY_MS + everyMs + secondOfDay(time) * SECOND_MS)
}

/** With a time of day, the slots that follow the first keep to it across a change of the clocks. */
function seriesFrom(firstMs: number, schedule: Interval, zone: Zone): Series {
  const everyMs = durationMs(schedule.every)
  const time = timeAfterDone(schedule)
  const firstDay = dayOf(zone.toLocal(firstMs))
  const days = everyMs / DAY_MS
  if (time === undefined || zone.toInstant(firstDay * DAY_MS + secondOfDay(time) * SECOND_MS) !== firstMs)
    return new IntervalSeries(firstMs, everyMs)
  const times = Int32Array.of(secondOfDay(time))
  const nextDay = (from: number): number => {
    const day = firstDay + Math.max(0, Math.ceil((from - firstDay) / days)) * days
    return day > dayOf(LAST_MS) ? Infinity : day
  }
  return new FixedTimeSeries({ nextDay, timesOn: () => times }, zone)
}

export function intervalSeries(schedule: Interval, setting: SlotSetting): Series {
  const { zone, startMs, anchorMs, previous } = setting
  const everyMs = durationMs(schedule.every)
  if (traitsOf(schedule).countsFrom && previous) {
    const dueMs = Math.max(afterPrevious(schedule, previous.endedMs, zone), startMs ?? -Infinity)
    // If it were skipped, a weekly slot that has come to fall on a free Saturday would never leave Saturdays again.
    return seriesFrom(everyMs < DAY_MS ? dueMs : setting.firstAllowed(dueMs), schedule, zone)
  }
  const delayMs = schedule.initialDelay === undefined ? undefined : durationMs(schedule.initialDelay)
  if (startMs !== undefined) return seriesFrom(startMs + (delayMs ?? 0), schedule, zone)
  if (delayMs === undefined) return seriesFrom(afterPrevious(schedule, anchorMs, zone), schedule, zone)
  // A slot at the very instant of saving would never be owed, so "at once" is a millisecond later.
  return new IntervalSeries(anchorMs + Math.max(1, delayMs), everyMs)
}

export function describeInterval(schedule: Interval): Text {
  const everyMs = durationMs(schedule.every)
  const length = duration(everyMs)
  const rhythms = {
    rate: SINGLE_UNITS.get(everyMs) ?? msg('every {length}', { length }),
    delay: msg('{length} after each run ends', { length }),
    done: msg('{length} after each Done', { length }),
  }
  const time = timeAfterDone(schedule)
  const delayMs = schedule.initialDelay === undefined ? undefined : durationMs(schedule.initialDelay)
  return clauses(
    rhythms[schedule.mode ?? 'rate'],
    time && msg('at {times}', { times: timeOfDay(time) }),
    delayMs !== undefined &&
      (delayMs === 0 ? msg('first at once') : msg('first after {length}', { length: duration(delayMs) })),
  )
}
