// Words for a recurrence. What its rule leaves open comes from its start, as it does for the times themselves.
import { durationMs } from '../../../shared/duration'
import { clauses, duration, list, msg, type Text } from '../../../shared/messages/text'
import { datesMeant } from '../../../shared/month-days'
import type { ScheduleOf } from '../../../shared/schedule'
import { dayOf, secondOfDay, WORKING_WEEK } from '../calendar'
import { atTimes, timeWords } from '../cron/describe'
import { localOf, momentWords, readDateTime } from '../date-time'
import { sortedSet } from '../sorted'
import * as words from '../words'
import type { Zone } from '../zones/zone'
import { withLunarDefaults } from './lunar'
import { parseRule, PERIOD_SECONDS, withDefaults, type Rule } from './rule'

const PERIODS: Record<Rule['FREQ'], (count: number) => Text> = {
  SECONDLY: (count) => msg('every {count, plural, one {second} =2 {other second} other {# seconds}}', { count }),
  MINUTELY: (count) => msg('every {count, plural, one {minute} =2 {other minute} other {# minutes}}', { count }),
  HOURLY: (count) => msg('every {count, plural, one {hour} =2 {other hour} other {# hours}}', { count }),
  DAILY: (count) => msg('every {count, plural, one {day} =2 {other day} other {# days}}', { count }),
  WEEKLY: (count) => msg('every {count, plural, one {week} =2 {other week} other {# weeks}}', { count }),
  MONTHLY: (count) => msg('every {count, plural, one {month} =2 {other month} other {# months}}', { count }),
  YEARLY: (count) => msg('every {count, plural, one {year} =2 {other year} other {# years}}', { count }),
}

/** "1st to 3rd and last". */
function places(
  values: number[],
  name: (value: number) => Text = words.ordinal,
  fromEnd: (value: number) => Text = words.position,
): Text {
  const forward = values.filter((value) => value > 0)
  const backward = values.filter((value) => value < 0).map(fromEnd)
  return list([...(forward.length > 0 ? [words.listedRuns(forward, name)] : []), ...backward])
}

function monthDayWords({ FREQ, BYMONTH }: Rule, values: number[]): Text {
  const date = words.onlyDateWords(BYMONTH ?? [], values)
  if (date) return msg('on {date}|of the year', { date })
  const [first = 0] = values
  const days =
    first > 0
      ? msg('the {dates}', { dates: places(values, words.dayOfMonth) })
      : msg('the {place} day', { place: places(values) })
  if (BYMONTH) return msg('on {days} of {months}', { days, months: words.monthWords(BYMONTH) })
  return FREQ === 'MONTHLY' ? msg('on {days}', { days }) : msg('on {days} of the month', { days })
}

function weekdayWords({ BYDAY = [], BYMONTHDAY, BYYEARDAY }: Rule): Text {
  const plain = words.plainWeekdays(BYDAY)
  const numbered = words.numberedWeekdays(BYDAY)
  if (!BYMONTHDAY && !BYYEARDAY)
    return msg('on {days}', { days: list([...(plain.length > 0 ? [words.weekdayWords(plain)] : []), ...numbered]) })
  const named = plain.length > 0 ? [msg('a {weekdays}', { weekdays: words.weekdayWords(plain, 'or') })] : []
  return msg('if it is {weekdays}', { weekdays: list([...named, ...numbered], 'or') })
}

/** The parts that are there, one after another. */
function inTurn(...parts: (Text | undefined)[]): Text | undefined {
  return parts.reduce((repeat, detail) =>
    repeat && detail ? msg('{repeat} {detail}', { repeat, detail }) : (repeat ?? detail),
  )
}

/** A week or a month takes its days as a value, since some languages name the larger unit first. */
function dayWords(rule: Rule): Text | undefined {
  const { FREQ, BYMONTHDAY, BYYEARDAY, BYDAY, BYWEEKNO, BYMONTH } = rule
  let days = inTurn(
    BYMONTHDAY && monthDayWords(rule, BYMONTHDAY),
    BYYEARDAY && msg('on the {places} day of the year', { places: places(BYYEARDAY) }),
    BYDAY && weekdayWords(rule),
  )
  if (BYWEEKNO) days = msg('{days} in the {places} week', { days: days ?? '', places: places(BYWEEKNO) })
  if (!BYMONTH || BYMONTHDAY) return days
  const months = words.monthWords(BYMONTH)
  return days && FREQ === 'YEARLY'
    ? msg('{days} in {months}', { days, months })
    : inTurn(days, msg('in {months}', { months }))
}

/** The two uses of BYSETPOS that have plain words: "the 30th, or the last day" and "the third working day". */
function pickedDayWords(rule: Rule): Text | undefined {
  const { FREQ, BYSETPOS, BYMONTHDAY, BYMONTH, BYDAY = [] } = rule
  const isInOneMonth = FREQ === 'MONTHLY' || (FREQ === 'YEARLY' && BYMONTH?.length === 1)
  if (!BYSETPOS || !isInOneMonth || (rule.BYHOUR ?? rule.BYMINUTE ?? rule.BYSECOND ?? rule.BYYEARDAY ?? rule.BYWEEKNO))
    return undefined
  const dates = BYMONTHDAY && BYDAY.length === 0 && datesMeant(BYMONTHDAY, BYSETPOS)
  if (dates) return msg('{days} (or the last day of a shorter month)', { days: monthDayWords(rule, dates) })
  if (BYMONTHDAY || BYDAY.length !== WORKING_WEEK.length || words.plainWeekdays(BYDAY).join() !== WORKING_WEEK.join())
    return undefined
  const days = msg('the {place} working day', { place: list(BYSETPOS.map(words.position)) })
  return BYMONTH
    ? msg('on {days} of {months}', { days, months: words.monthWords(BYMONTH) })
    : msg('on {days}', { days })
}

function ruleTimeWords({ FREQ, BYHOUR, BYMINUTE, BYSECOND }: Rule, start: Date): (Text | undefined)[] {
  if (PERIOD_SECONDS[FREQ] >= PERIOD_SECONDS.DAILY) {
    const hours = BYHOUR ?? [start.getUTCHours()]
    const minutes = BYMINUTE ?? [start.getUTCMinutes()]
    return [timeWords({ hours, minutes, seconds: BYSECOND ?? [start.getUTCSeconds()] })]
  }
  const seconds = BYSECOND && words.unitValues('second', BYSECOND)
  const minutes = BYMINUTE && words.unitValues('minute', BYMINUTE)
  return [
    seconds && minutes
      ? msg('at {seconds} of {minutes}', { seconds, minutes })
      : (seconds ?? minutes) && msg('at {times}', { times: seconds ?? minutes }),
    BYHOUR && msg('in {hours}', { hours: words.unitValues('hour', BYHOUR) }),
  ]
}

function lunarWords({ FREQ, INTERVAL, BYMONTH, BYMONTHDAY = [] }: Rule, times: Text): Text {
  const repeat = PERIODS[FREQ](INTERVAL)
  const days = places(
    BYMONTHDAY,
    (day) => msg('{day, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}|lunar', { day }),
    (day) => msg('{place}|lunar day from the end', { place: words.position(day) }),
  )
  if (!BYMONTH) return msg('{repeat} on the {days} day of the lunar month {times}', { repeat, days, times })
  const months = BYMONTH.map((month) => {
    const place = msg('{month, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}|lunar', {
      month: Math.floor(month),
    })
    return Number.isInteger(month) ? place : msg('leap {place}', { place })
  })
  return msg('{repeat} on the {days} day of the {months} lunar month {times}', {
    repeat,
    days,
    months: list(months),
    times,
  })
}

/** `times` replaces the words for the rule's own times of day. */
function ruleWords(stated: Rule, start: Date, times?: Text): Text {
  if (stated.RSCALE)
    return lunarWords(withLunarDefaults(stated, dayOf(start.getTime())), times ?? ruleTimeWords(stated, start)[0] ?? '')
  const rule = withDefaults(stated, start)
  const { BYSETPOS, SKIP } = rule
  const picked = pickedDayWords(rule)
  const details = [
    picked ?? dayWords(rule),
    SKIP && (SKIP === 'FORWARD' ? msg('(or the day after)') : msg('(or the day before)')),
    ...(times ? [times] : ruleTimeWords(rule, start)),
  ]
  return clauses(
    inTurn(PERIODS[rule.FREQ](rule.INTERVAL), ...details),
    BYSETPOS && !picked && msg('only the {places} of these each time', { places: list(BYSETPOS.map(words.position)) }),
  )
}

function offsetWords(offset: string): Text {
  const ms = durationMs(offset.replace('-', ''))
  if (ms === 0) return msg('at the time')
  const length = duration(ms)
  return offset.startsWith('-') ? msg('{length} before', { length }) : msg('{length} after', { length })
}

export function describeRecurrence(schedule: ScheduleOf<'recurrence'>, zone: Zone): Text {
  const { dates = [], exceptDates = [], offsets = [] } = schedule
  const startMs = localOf(readDateTime(schedule.start, 'schedule.start'), zone)
  const rule = schedule.rule === undefined ? undefined : parseRule(schedule.rule)
  const times = schedule.times?.length ? atTimes(sortedSet(schedule.times.map(secondOfDay))) : undefined
  const date = words.dateWords(startMs)
  const start = times
    ? msg('{date} {times}', { date, times })
    : momentWords({ localMs: startMs, dateOnly: false }, zone)
  const someDates = (texts: string[]): Text =>
    texts.length > 2
      ? msg('{count, number} dates', { count: texts.length })
      : list(texts.map((text) => momentWords(readDateTime(text, 'schedule.dates'), zone)))
  const count = rule?.COUNT
  return clauses(
    rule ? ruleWords(rule, new Date(startMs), times) : msg('on {start}', { start }),
    rule && msg('from {start}', { start: PERIOD_SECONDS[rule.FREQ] < PERIOD_SECONDS.DAILY ? start : date }),
    rule?.UNTIL && msg('until {end}', { end: momentWords(rule.UNTIL, zone) }),
    count !== undefined &&
      (times
        ? msg('{count, plural, one {# day} other {# days}}', { count })
        : msg('{count, plural, one {# time} other {# times}}', { count })),
    dates.length > 0 && msg('also on {dates}', { dates: someDates(dates) }),
    exceptDates.length > 0 && msg('except on {dates}', { dates: someDates(exceptDates) }),
    offsets.some((offset) => /[1-9]/.test(offset)) && msg('due {offsets}', { offsets: list(offsets.map(offsetWords)) }),
  )
}
