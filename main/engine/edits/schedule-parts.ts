// The editor shows a schedule's time and its days as two things, though each is spread over its stored fields. For a
// merge they are taken apart, so that one window can change the time and another the days, and neither gets half of each.
import type { Schedule } from '../../../shared/schedule'

/** The two parts are JSON, which a merge takes whole. */
export type SplitSchedule =
  Schedule | (Record<string, unknown> & { kind: 'cron' | 'recurrence'; time: string; days: string })

const CRON_FIELDS = 5

export function split(schedule: Schedule): SplitSchedule {
  if (schedule.kind === 'cron') {
    const { expression, ...rest } = schedule
    const fields = expression.trim().split(/\s+/)
    if (fields.length !== CRON_FIELDS || fields.join(' ') !== expression) return schedule
    return { ...rest, time: JSON.stringify(fields.slice(0, 2)), days: JSON.stringify(fields.slice(2)) }
  }
  if (schedule.kind !== 'recurrence' || !schedule.start.includes('T')) return schedule
  const { start, times, rule, ...rest } = schedule
  const [date, clock] = start.split('T')
  return { ...rest, time: JSON.stringify({ clock, times }), days: JSON.stringify({ date, rule }) }
}

export function joined(schedule: SplitSchedule): Schedule {
  if (!('days' in schedule)) return schedule
  const { time, days, ...rest } = schedule
  if (rest.kind === 'cron')
    return { ...rest, expression: [...JSON.parse(time), ...JSON.parse(days)].join(' ') } as Schedule
  const { clock, ...times } = JSON.parse(time)
  const { date, ...rule } = JSON.parse(days)
  return { ...rest, start: `${date}T${clock}`, ...rule, ...times }
}
