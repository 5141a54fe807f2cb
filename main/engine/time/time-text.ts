import { day, msg, timeOfDay, type Text } from '../../../shared/messages/text'
import { toLocal } from '../../schedule/zones/zone'

/** The wall-clock time in the zone, in ISO form. */
export function localStamp(zone: string, ms: number): string {
  return new Date(toLocal(zone, ms)).toISOString()
}

/** The date is left out on the same day as `nearMs`. */
function partsOf(zone: string, ms: number, nearMs: number): { date: Text | undefined; time: Text } {
  const stamp = localStamp(zone, ms)
  const date = stamp.slice(0, 10)
  const isSameDay = localStamp(zone, nearMs).startsWith(date)
  return { date: isSameDay ? undefined : day(date), time: timeOfDay(stamp.slice(11, 16)) }
}

/** "14:20", or "tomorrow 14:20". */
export function timeText(zone: string, ms: number, nearMs: number): Text {
  const { date, time } = partsOf(zone, ms, nearMs)
  return date ? msg('{date} {time}', { date, time }) : time
}

/** For use after "at", which a day cannot follow: "14:20", or "14:20 (tomorrow)". */
export function clockText(zone: string, ms: number, nearMs: number): Text {
  const { date, time } = partsOf(zone, ms, nearMs)
  return date ? msg('{time} ({date})', { date, time }) : time
}
