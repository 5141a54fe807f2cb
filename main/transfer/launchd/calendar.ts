// StartCalendarInterval: each dictionary is a crontab line, in which a key that is left out is a star.
import type { Schedule } from '../../../shared/schedule'
import { range, sortedSet } from '../../schedule/sorted'
import { clockField, cronField } from '../services/cron-text'

interface CalendarInterval {
  Minute?: number
  Hour?: number
  Day?: number
  Month?: number
  Weekday?: number
}

/** Minutes, hours, days, months and weekdays. The days or the weekdays are always all. */
type Line = number[][]

const RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 6],
] as const

/** With both a day and a weekday, either one starts the job. That makes two lines, which can then be merged safely. */
function linesOf({ Minute, Hour, Day, Month, Weekday }: CalendarInterval): Line[] {
  const weekday = Weekday === undefined ? undefined : Weekday % 7
  const days = Day !== undefined && weekday !== undefined ? [[Day], [undefined, weekday]] : [[Day, weekday]]
  return days.map(([day, onWeekday]) =>
    RANGES.map(([min, max], field) => {
      const value = [Minute, Hour, day, Month, onWeekday][field]
      return value === undefined ? range(min, max) : [value]
    }),
  )
}

/** Lines that differ in this field alone become one. */
function mergedIn(lines: Line[], field: number): Line[] {
  const groups = new Map<string, Line>()
  for (const line of lines) {
    const key = line.with(field, []).join(' ')
    groups.set(key, line.with(field, sortedSet([...(groups.get(key)?.[field] ?? []), ...line[field]!])))
  }
  return [...groups.values()]
}

/** As few cron schedules as give the same times. A list of 48 half hours becomes one. */
export function calendarSchedules(intervals: CalendarInterval[]): Schedule[] {
  const lines = [...RANGES.keys(), ...RANGES.keys()].reduce(mergedIn, intervals.flatMap(linesOf))
  return lines.map((line) => {
    const fields = RANGES.map(([min, max], field) =>
      field < 2 ? clockField(line[field]!, max) : cronField(line[field]!, min, max),
    )
    return { kind: 'cron', expression: fields.join(' '), dialect: 'unix' }
  })
}
