// How each kind of schedule that has times makes its slots, and how it is described.
import { msg, type Text } from '../../shared/messages/text'
import type { ScheduleOf, TimedSchedule } from '../../shared/schedule'
import type { BaseSlots, SlotSetting } from './base-slots'
import { Cache } from './cache'
import { parseCron } from './cron/cron'
import { describeCron } from './cron/describe'
import { instantOf, momentWords, readDateTime } from './date-time'
import { describeInterval, intervalSeries } from './interval'
import { describeRecurrence } from './recurrence/describe'
import { dateSeries, recurrenceSeries } from './recurrence/recurrence'
import { parseRule } from './recurrence/rule'
import { cronWorkweek, ruleWorkweek, withWorkdays, type Workweek } from './working-days'
import { zoneNamed, type Zone } from './zones/zone'
import { ElapsedTimeSeries, FixedTimeSeries } from './zones/zoned'

interface TimedKind<Schedule> {
  slots(schedule: Schedule, setting: SlotSetting): BaseSlots
  /** A clause in lower case, without the limits. */
  describe(schedule: Schedule, zone: Zone): Text
}

const cronWords = new Cache<string, Text>()

const TIMED_KINDS: { [Kind in TimedSchedule['kind']]: TimedKind<ScheduleOf<Kind>> } = {
  once: {
    slots(schedule, { zone }) {
      const at = readDateTime(schedule.at, 'schedule.at')
      return { series: dateSeries([at], zone), fixedTimeOfDay: at.offsetMs === undefined }
    },
    describe: ({ at }, zone) =>
      msg('once, on {moment}', { moment: momentWords({ ...readDateTime(at, 'schedule.at'), dateOnly: false }, zone) }),
  },

  interval: {
    slots: (schedule, setting) => ({
      series: intervalSeries(schedule, setting),
      fixedTimeOfDay: false,
    }),
    describe: describeInterval,
  },

  cron: {
    slots({ expression, dialect }, { zone, isAddedWorkday }) {
      const cron = parseCron(expression, dialect)
      const workweek = cronWorkweek(cron.dates)
      const pattern = withWorkdays(cron, workweek, isAddedWorkday)
      const series = new (cron.followsElapsedTime ? ElapsedTimeSeries : FixedTimeSeries)(pattern, zone)
      return { series, fixedTimeOfDay: !cron.followsElapsedTime, workweek }
    },
    describe: ({ expression, dialect }) =>
      cronWords.get(`${dialect} ${expression}`, () => describeCron(parseCron(expression, dialect))),
  },

  recurrence: {
    slots(schedule, { zone, isAddedWorkday }) {
      const workweek =
        schedule.rule === undefined || schedule.offsets ? undefined : ruleWorkweek(parseRule(schedule.rule))
      const series = recurrenceSeries(schedule, zone, (pattern) => withWorkdays(pattern, workweek, isAddedWorkday))
      const start = readDateTime(schedule.start, 'schedule.start')
      const beginsMs = schedule.offsets ? undefined : instantOf(start, zone)
      // A start with an offset is an instant, and the rule takes its time of day from that in every zone.
      const fixedTimeOfDay = start.offsetMs === undefined || (schedule.times ?? schedule.timeZone) !== undefined
      return { series, fixedTimeOfDay, workweek, beginsMs }
    },
    describe: describeRecurrence,
  },
}

/** How the schedule's own rule keeps to Monday to Friday, if it does. */
export function workweekOf(schedule: TimedSchedule): Workweek | undefined {
  const setting = { zone: zoneNamed('UTC'), anchorMs: 0, firstAllowed: (ms: number) => ms }
  return timedKind(schedule).slots(schedule, setting).workweek
}

export function timedKind({ kind }: TimedSchedule): TimedKind<TimedSchedule> {
  return TIMED_KINDS[kind]
}
