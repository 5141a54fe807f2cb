// Words for a cron expression. They are made from the values that the search uses, never from the text, so `*/45` is
// "minutes 0 and 45" and the two day fields are joined as they really are.
import { clauses, list, msg, timeOfDay, type Text } from '../../../shared/messages/text'
import { combineTimes, secondText, WORKING_WEEK } from '../calendar'
import { sortedSet } from '../sorted'
import * as words from '../words'
import type { Cron, CronTimes } from './cron'
import type { CronDates } from './days'
import type { MonthDay } from './fields'

const MAX_LISTED_TIMES = 6
const MAX_LISTED_YEARS = 30

/** The step of values that start at 0 and are evenly spaced all the way round. */
function evenStep(values: number[], size: number): number | undefined {
  const step = size / values.length
  return values.length > 1 && values.every((value, index) => value === index * step) ? step : undefined
}

/** "at 09:00 and 17:00". */
export function atTimes(secondsOfDay: Iterable<number>): Text {
  return msg('at {times}', { times: list(Array.from(secondsOfDay, (second) => timeOfDay(secondText(second)))) })
}

function withinHour({ minutes, seconds }: CronTimes): Text {
  const secondStep = evenStep(seconds, 60)
  const minuteStep = evenStep(minutes, 60)
  const ofMinute = secondStep
    ? msg('every {step, plural, one {second} other {# seconds}}', { step: secondStep })
    : msg('at {seconds}', { seconds: words.unitValues('second', seconds) })
  if (seconds.join() === '0')
    return minuteStep
      ? msg('every {step, plural, one {minute} other {# minutes}}', { step: minuteStep })
      : msg('at {minutes} of every hour', { minutes: words.unitValues('minute', minutes) })
  if (minuteStep === 1) return secondStep ? ofMinute : msg('{seconds} of every minute', { seconds: ofMinute })
  return msg('{seconds} of {minutes} of every hour', {
    seconds: ofMinute,
    minutes: words.unitValues('minute', minutes),
  })
}

/** How the times repeat, or undefined where a list of them is clearer. */
function repeatWords(times: CronTimes): Text | undefined {
  const { hours, minutes, seconds } = times
  const perHour = minutes.length * seconds.length
  if (hours.length * perHour <= MAX_LISTED_TIMES) return undefined
  const step = evenStep(hours, 24)
  if (step === 1) return `${minutes}:${seconds}` === '0:0' ? msg('every hour, on the hour') : withinHour(times)

  const at = (hour: number, end: 0 | -1): Text =>
    timeOfDay(secondText(hour * 3600 + (minutes.at(end) ?? 0) * 60 + (seconds.at(end) ?? 0)))
  if (step && perHour === 1) return msg('every {step} hours from {time}', { step, time: at(0, 0) })
  const runs = words.runsOf(hours)
  if (perHour === 1 && runs.some(([first, last]) => first === last)) return undefined
  return msg('{repeat} {hours}', {
    repeat: perHour === 1 ? msg('every hour') : withinHour(times),
    hours: list(
      runs.map(([first, last]) => msg('from {first} to {last}', { first: at(first, 0), last: at(last, -1) })),
    ),
  })
}

export function timeWords(times: CronTimes): Text {
  return repeatWords(times) ?? atTimes(combineTimes(times.hours, times.minutes, times.seconds))
}

function specialDay({ date, nearestWeekday }: MonthDay): Text {
  if (Math.abs(date) === 1 && nearestWeekday) return msg('the {place} working day', { place: words.position(date) })
  const day =
    date > 0
      ? msg('the {dates}', { dates: words.dayOfMonth(date) })
      : msg('the {place} day', { place: words.position(date) })
  return nearestWeekday ? msg('the weekday nearest {day}', { day }) : day
}

/** Undefined for every day of the year. */
function dayWords(cron: CronDates): Text | undefined {
  const isPlain = (day: MonthDay): boolean => day.date > 0 && !day.nearestWeekday
  const plainDates = sortedSet(cron.monthDays.filter(isPlain).map((day) => day.date))
  const specialDates = words.distinct(cron.monthDays.filter((day) => !isPlain(day))).map(specialDay)
  const weekdays = words.plainWeekdays(cron.weekdays)
  const numbered = words.numberedWeekdays(cron.weekdays)
  const anyDate = plainDates.length === 31
  const anyWeekday = weekdays.length === 7

  const months = cron.months.length < 12 ? words.monthWords(cron.months) : undefined
  const inMonths = (days: Text): Text => (months ? msg('{days} in {months}', { days, months }) : days)
  const yearly = (days: Text): Text => (cron.years ? days : msg('every year {days}', { days }))
  const ofMonths = (days: Text): Text =>
    months ? yearly(msg('on {days} of {months}', { days, months })) : msg('every month on {days}', { days })
  if (cron.eitherDay ? anyDate || anyWeekday : anyDate && anyWeekday) return months && inMonths(msg('every day'))

  const isOdd = plainDates.length === 16 && plainDates.every((date) => date % 2 === 1)
  const dates = words.listedRuns(plainDates, words.dayOfMonth)
  const plain = isOdd ? msg('the odd-numbered days') : msg('the {dates}', { dates })
  const byDate = list([...(plainDates.length > 0 ? [plain] : []), ...specialDates])
  const everyWeekday =
    weekdays.join() === WORKING_WEEK.join()
      ? msg('every weekday')
      : msg('every {weekdays}', { weekdays: words.weekdayWords(weekdays) })
  const byWeekday = list([
    ...(weekdays.length > 0 ? [everyWeekday] : []),
    ...(numbered.length > 0 ? [msg('on {days} of the month', { days: list(numbered) })] : []),
  ])

  if (cron.eitherDay) {
    const also =
      specialDates.length === 0 && !isOdd
        ? msg('every {dates}', { dates })
        : msg('on {days} of the month', { days: byDate })
    const either = msg('{weekdays} and also {dates}', { weekdays: byWeekday, dates: also })
    return months ? msg('{days} (only in {months})', { days: either, months }) : either
  }
  const date = specialDates.length === 0 ? words.onlyDateWords(cron.months, plainDates) : undefined
  if (anyWeekday) return date ? yearly(msg('on {date}|of the year', { date })) : ofMonths(byDate)
  if (anyDate) return weekdays.length === 0 ? ofMonths(list(numbered)) : inMonths(byWeekday)
  const named = weekdays.length > 0 ? [msg('a {weekdays}', { weekdays: words.weekdayWords(weekdays, 'or') })] : []
  return msg('{dates} (only if it is {weekdays})', {
    dates: ofMonths(byDate),
    weekdays: list([...named, ...numbered], 'or'),
  })
}

function yearWords(years: number[]): Text {
  const [first = 0, second = first] = years
  const last = years.at(-1)
  const step = second - first
  if (years.length > 4 && step > 1 && years.every((year, index) => year === first + index * step))
    return msg('in every {nth} year from {first} to {last}', { nth: words.ordinal(step), first, last })
  return words.runsOf(years).length > MAX_LISTED_YEARS
    ? msg('in some years from {first} to {last}', { first, last })
    : msg('in {years}', { years: words.listedRuns(years) })
}

export function describeCron({ times, dates }: Cron): Text {
  const repeat = repeatWords(times)
  const days = dayWords(dates)
  const years = dates.years && yearWords(dates.years)
  if (repeat) return clauses(days ? msg('{repeat}, {days}', { repeat, days }) : repeat, years)
  return clauses(msg('{repeat} {detail}', { repeat: days ?? msg('every day'), detail: timeWords(times) }), years)
}
