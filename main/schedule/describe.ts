import { durationMs } from '../../shared/duration'
import { capitalized, clauses, duration, list, msg, timeOfDay, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import {
  describeUntimed,
  hasTimes,
  isRepeating,
  type RepeatLimits,
  type Schedule,
  type TimedSchedule,
} from '../../shared/schedule'
import { systemZone } from '../system/system-zone'
import { weekdayNumbers } from './calendar'
import { instantOf, momentWords, readDateTime } from './date-time'
import { timedKind } from './kinds'
import { weekdayWords } from './words'
import { zoneNamed, type Zone } from './zones/zone'

const MOVES = {
  skip: undefined,
  before: msg('moved to the allowed day before'),
  after: msg('moved to the allowed day after'),
}

function limitWords(limits: RepeatLimits, zone: Zone): (Text | false | undefined)[] {
  const { allowedDays, allowedHours: hours, exclude = [], onExcluded = 'skip', startAt, endAt, count } = limits
  return [
    allowedDays && msg('only on {days}', { days: weekdayWords(weekdayNumbers(allowedDays)) }),
    hours && msg('between {from} and {to}', { from: timeOfDay(hours.from), to: timeOfDay(hours.to) }),
    // A set may be named for its working days, so the words say which of its days are left out.
    exclude.length > 0 && msg('except on days off in {sets}', { sets: list(exclude) }),
    (allowedDays !== undefined || exclude.length > 0) && MOVES[onExcluded],
    startAt && msg('starting {start}', { start: momentWords(readDateTime(startAt, 'schedule.startAt'), zone) }),
    endAt && msg('until {end}', { end: momentWords(readDateTime(endAt, 'schedule.endAt'), zone) }),
    count !== undefined && msg('{count, plural, one {# time} other {# times}} in all', { count }),
    limits.randomDelay &&
      msg('delayed at random by up to {length}', { length: duration(durationMs(limits.randomDelay)) }),
  ]
}

/** Calendars write a single event in UTC wherever it takes place. That names an instant, and no zone of the user's. */
function withoutUtc(schedule: TimedSchedule): TimedSchedule {
  if (schedule.kind !== 'recurrence') return schedule
  const { kind, start, offsets, timeZone, ...others } = schedule
  if (timeZone !== 'UTC' || Object.values(others).some((value) => value !== undefined)) return schedule
  const startMs = instantOf(readDateTime(start, 'schedule.start'), zoneNamed(timeZone))
  return { kind, start: new Date(startMs).toISOString(), offsets }
}

/**
 * The schedule in words, or why it cannot be read. Instants are told in the schedule's zone, or else in `machineZone`,
 * which is this process's own unless given.
 */
export function describeSchedule(
  given: Schedule,
  jobNameOf: (id: string) => string | undefined = () => undefined,
  machineZone?: string,
): Text {
  if (!hasTimes(given)) return describeUntimed(given, jobNameOf)
  try {
    const schedule = withoutUtc(given)
    const zone = zoneNamed(schedule.timeZone ?? machineZone ?? systemZone())
    const limits = isRepeating(schedule) ? limitWords(schedule, zone) : []
    const words = capitalized(clauses(timedKind(schedule).describe(schedule, zone), ...limits))
    return schedule.timeZone ? msg('{schedule} ({zone})', { schedule: words, zone: schedule.timeZone }) : words
  } catch (error) {
    if (error instanceof InvalidInput) return msg('Not a valid schedule: {reason}', { reason: error.text })
    throw error
  }
}
