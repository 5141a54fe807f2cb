// An OnCalendar= expression, as systemd.time(7) describes it: weekdays, a date, a time and a zone, each optional.
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { WEEKDAYS, type Schedule } from '../../../shared/schedule'
import { shortened } from '../../../shared/words'
import { WEEKDAY_NAMES } from '../../schedule/calendar'
import { range, sortedSet } from '../../schedule/sorted'
import { isZone } from '../fixed-zones'
import { clockField, cronField } from '../services/cron-text'

const SHORTHANDS = new Map([
  ['minutely', '*:*'],
  ['hourly', '*:00'],
  ['daily', '00:00'],
  ['weekly', 'Mon'],
  ['monthly', '*-01'],
  ['quarterly', '01,04,07,10-01'],
  ...['semiannually', 'semi-annually', 'biannually', 'bi-annually'].map((word) => [word, '01,07-01'] as const),
  ...['yearly', 'annually', 'anually'].map((word) => [word, '01-01'] as const),
])

const MAX_DAYS_FROM_END = 28
const LAST_YEAR = 2199

function refuse(part: string): never {
  throw new InvalidInput(
    msg('systemd does not accept "{part}" in a calendar expression.', { part: shortened(part, 40) }),
  )
}

/** `1,5..10/2,20/5`. Nothing for a star. A day that is counted from the month's end repeats towards that end. */
function readValues(text: string, min: number, max: number, isFromEnd: boolean = false): number[] | undefined {
  if (text === '*') return undefined
  const number = (digits: string): number => {
    const value = Number(digits)
    return min > 1900 && value < 100 ? value + (value < 70 ? 2000 : 1900) : value
  }
  const valuesOf = (item: string): number[] => {
    const [, from = '', to, step] = /^(\d+)(?:\.\.(\d+))?(?:\/(\d+))?$/.exec(item) ?? refuse(item)
    const first = number(from)
    const every = Number(step ?? 1)
    const last = to === undefined ? first : number(to)
    if (first < min || last > max || first > last || every === 0) refuse(item)
    if (to !== undefined || step === undefined) return range(first, last, every)
    return isFromEnd ? range(((first - 1) % every) + 1, first, every) : range(first, max, every)
  }
  return sortedSet(text.split(',').flatMap(valuesOf))
}

/** 0 is Monday, where systemd's ranges start. */
function readWeekdays(text: string): number[] {
  const dayOf = (name: string): number => {
    const index = WEEKDAY_NAMES.findIndex((full) =>
      [full, full.slice(0, 3)].some((form) => form.toLowerCase() === name),
    )
    return index < 0 ? refuse(name) : (index + 6) % 7
  }
  const daysOf = (item: string): number[] => {
    const [first, last = first, extra] = item.split(/\.\.|-/).map(dayOf) as [number, ...number[]]
    return first > last || extra !== undefined ? refuse(item) : range(first, last)
  }
  return sortedSet(text.toLowerCase().replace(/,$/, '').split(',').flatMap(daysOf))
}

function readDate(text: string): { years?: number[]; months?: number[]; days?: number[]; isFromEnd: boolean } {
  const [, years = '*', months = '', separator, days = ''] =
    /^(?:([^-~]+)-)?([^-~]+)([-~])([^-~]+)$/.exec(text) ?? refuse(text)
  const isFromEnd = separator === '~'
  return {
    years: readValues(years, 1970, LAST_YEAR),
    months: readValues(months, 1, 12),
    days: readValues(days, 1, isFromEnd ? MAX_DAYS_FROM_END : 31, isFromEnd),
    isFromEnd,
  }
}

function readTime(text: string): [hours: number[], minutes: number[], seconds: number[]] {
  const [hours = '', minutes, written = '0', extra] = text.split(':')
  if (minutes === undefined || extra !== undefined) refuse(text)
  const seconds = written.replace(/(?<=\d)\.0+(?!\d)/g, '')
  if (/\d\.\d/.test(seconds)) throw new InvalidInput(msg('Tickwheel has no fractions of a second.'))
  const values = (part: string, max: number): number[] => readValues(part, 0, max) ?? range(0, max)
  return [values(hours, 23), values(minutes, 59), values(seconds, 59)]
}

/** The simplest schedule with the same times. */
export function calendarSchedule(expression: string): Schedule {
  if (expression.length > LIMITS.expressionLength) refuse(expression)
  const written = expression.split(/\s+/)
  const last = written.at(-1) ?? ''
  const endsInZone = written.length > 1 && /^[a-z]/i.test(last) && isZone(last)
  const timeZone = endsInZone ? written.pop()?.replace(/^utc$/i, 'UTC') : undefined
  const [, epochSeconds] = /^@(\d{1,10})$/.exec(written.join(' ')) ?? []
  if (epochSeconds) return { kind: 'once', at: new Date(Number(epochSeconds) * 1000).toISOString() }

  const words = SHORTHANDS.get(written.join(' ').toLowerCase())?.split(' ') ?? written
  /** Takes the next word, if it has this form. */
  const take = (form: RegExp): string | undefined =>
    words[0] !== undefined && form.test(words[0]) ? words.shift() : undefined
  const weekdays = readWeekdays(take(/^[a-z]/i) ?? 'Mon..Sun')
  const { years, months, days, isFromEnd } = readDate(take(/^[^:]*$/) ?? '*-*')
  const [hours, minutes, seconds] = readTime(words.shift() ?? '0:0')
  if (words.length > 0) refuse(words.join(' '))

  const single = [years, months, days, hours, minutes, seconds].map((values) =>
    values?.length === 1 ? String(values[0]).padStart(2, '0') : undefined,
  )
  if (!single.includes(undefined) && !isFromEnd && weekdays.length === 7)
    return { kind: 'once', at: `${single.slice(0, 3).join('-')}T${single.slice(3).join(':')}`, timeZone }

  const fromEnd = (day: number): string => (day === 1 ? 'L' : `L-${day - 1}`)
  const dayField = !days ? '*' : isFromEnd ? days.map(fromEnd).join() : cronField(days, 1, 31)
  const weekdayField = cronField(
    weekdays.map((day) => (day + 1) % 7),
    0,
    6,
  )
  const common = [
    clockField(minutes, 59),
    clockField(hours, 23),
    dayField,
    months ? cronField(months, 1, 12) : '*',
  ].join(' ')
  const secondField = clockField(seconds, 59)
  // Only Quartz has years, and it takes no weekday beside a date. Only Spring asks for a date and a weekday together.
  if (years) {
    const allowedDays = weekdays.length < 7 ? WEEKDAYS.filter((_, day) => weekdays.includes(day)) : undefined
    const yearField = cronField(years, 0, Infinity)
    return {
      kind: 'cron',
      expression: `${secondField} ${common} ? ${yearField}`,
      dialect: 'quartz',
      timeZone,
      allowedDays,
    }
  }
  return secondField === '0' && (dayField === '*' || weekdayField === '*')
    ? { kind: 'cron', expression: `${common} ${weekdayField}`, dialect: 'unix', timeZone }
    : { kind: 'cron', expression: [secondField, common, weekdayField].join(' '), dialect: 'spring', timeZone }
}
