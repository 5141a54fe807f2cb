import { SECOND_MS } from '../../../shared/duration'
import type { ScheduleOf } from '../../../shared/schedule'
import { parseCron } from '../../schedule/cron/cron'
import type { CronDates } from '../../schedule/cron/days'
import { WEEKDAY_CODES } from '../../schedule/recurrence/rule'
import { range, sortedSet } from '../../schedule/sorted'

/** With more times a day than this, one event holds them all. */
const MAX_EVENTS = 24

/** Rules whose dates together are the expression's, with no date in two of them. */
function dateRules({ monthDays, weekdays, months, years, eitherDay }: CronDates): string[] | undefined {
  if (years || monthDays.some((day) => day.nearestWeekday)) return undefined
  const dates = sortedSet(monthDays.map((day) => day.date))
  const others = range(1, 31).filter((date) => !dates.includes(date))
  const codes = [...new Set(weekdays.map(({ weekday, nth }) => `${nth ?? ''}${WEEKDAY_CODES[weekday]}`))]
  const isNumbered = weekdays.some((day) => day.nth)
  if (isNumbered && weekdays.some((day) => !day.nth)) return undefined
  const everyDate = others.length === 0
  const everyWeekday = !isNumbered && codes.length === 7

  const byMonth = months.length < 12 ? `;BYMONTH=${months}` : ''
  const monthly = `FREQ=${months.length === 1 ? 'YEARLY' : 'MONTHLY'}${byMonth}`
  if (eitherDay ? everyDate || everyWeekday : everyDate && everyWeekday) return [`FREQ=DAILY${byMonth}`]
  if (everyDate) return [`${isNumbered ? monthly : `FREQ=WEEKLY${byMonth}`};BYDAY=${codes}`]
  if (everyWeekday) return [`${monthly};BYMONTHDAY=${dates}`]
  if (isNumbered || dates[0]! < 0) return undefined
  if (!eitherDay) return [`${monthly};BYMONTHDAY=${dates};BYDAY=${codes}`]
  return [`${monthly};BYMONTHDAY=${dates}`, `${monthly};BYMONTHDAY=${others};BYDAY=${codes}`]
}

/** Recurrence rules, each with its time of day, that fire when the expression does. Nothing where there are none. */
export function cronRules({ expression, dialect }: ScheduleOf<'cron'>): { rule: string; timeMs: number }[] | undefined {
  const { times, dates } = parseCron(expression, dialect)
  const { hours, minutes, seconds, ofDay } = times
  return dateRules(dates)?.flatMap((rule) =>
    ofDay.length > MAX_EVENTS
      ? { rule: `${rule};BYHOUR=${hours};BYMINUTE=${minutes};BYSECOND=${seconds}`, timeMs: 0 }
      : Array.from(ofDay, (second) => ({ rule, timeMs: second * SECOND_MS })),
  )
}
