// Days and times of day as a cron expression where that is exact, and otherwise as a recurrence.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import type { RepeatingSchedule } from '../../../shared/schedule'
import { clockText } from '../../schedule/calendar'
import { refusal } from '../line'
import { localText, midnightOf } from './dates'
import { cronDays, cronList, firstDay, isMonthly, recurrenceRule, type DayRule, type Frequency } from './day-rule'

/** Where the repeating begins, on the wall clock. Without a stated start, that is now. */
export interface Beginning {
  local: number
  isStated: boolean
}

/** The first two fields of a cron expression, where every one of its hours has the same minutes. */
export function cronTimes(times: number[]): string | undefined {
  const minutes = new Set(times.map((ms) => (ms % HOUR_MS) / MINUTE_MS))
  const hours = new Set(times.map((ms) => Math.floor(ms / HOUR_MS)))
  if (minutes.size * hours.size !== times.length || times.some((ms) => ms % MINUTE_MS !== 0)) return undefined
  const step = 60 / minutes.size
  const isStepped = minutes.size > 1 && [...minutes].every((minute) => minute % step === 0)
  const stepped = step === 1 ? '*' : `*/${step}`
  return `${isStepped ? stepped : cronList([...minutes], 60)} ${cronList([...hours], 24)}`
}

function frequencyOf(rule: DayRule): Frequency {
  if (isMonthly(rule)) return 'MONTHLY'
  return rule.weekdays ? 'WEEKLY' : 'DAILY'
}

/** The rule's days at these times, in every one of its periods or every `interval`th. */
export function onDays(
  rule: DayRule,
  times: number[],
  from: Beginning,
  frequency: Frequency = frequencyOf(rule),
  interval: number = 1,
): RepeatingSchedule {
  const [days, clock] = [cronDays(rule), cronTimes(times)]
  if (interval === 1 && days && clock && !rule.skippedDates && !rule.dueAfter)
    return { kind: 'cron', expression: `${clock} ${days}`, dialect: 'unix' }
  if (times.length > LIMITS.listItems) throw refusal(msg('That is too many times in a day. Use a longer interval.'))
  const today = midnightOf(from.local)
  // A stated start is itself a time that counts, while now has already passed.
  const earliest = from.isStated ? from.local : from.local + 1
  const day = firstDay(rule, times.some((ms) => today + ms >= earliest) ? today : today + DAY_MS)
  return {
    kind: 'recurrence',
    start: localText(day + (times[0] ?? 0)),
    rule: recurrenceRule(rule, frequency, interval),
    ...(times.length > 1 && { times: times.map(clockText) }),
    exceptDates: rule.skippedDates,
    ...(rule.dueAfter && { offsets: [rule.dueAfter] }),
  }
}
