// The way back from a schedule to the pickers. A schedule that they cannot show exactly is left to its own fields.
import { datesMeant } from '../../../shared/month-days'
import { WEEKDAYS, type Schedule, type ScheduleOf, type Weekday } from '../../../shared/schedule'
import { daysAt, FREQUENCIES, ruleDay, type Picks, type Unit } from './picks'

export type ShownPicks = Partial<Picks> & Pick<Picks, 'unit' | 'times'>

/** More times of day than this are easier to read as an expression. */
const MAX_TIMES = 6

const weekdayAt = (cronDay: number): Weekday => WEEKDAYS[(cronDay + 6) % 7]!
const twoDigits = (value: number): string => String(value).padStart(2, '0')

/** The numbers of "1-5" or "0,30", or `undefined` for any other syntax. */
function numbersOf(field: string, max: number): number[] | undefined {
  if (!/^\d\d?(?:[-,]\d\d?)*$/.test(field)) return undefined
  const ranges = field.split(',').map((item) => item.split('-').map(Number))
  if (ranges.some(([from = 0, to = from, more]) => to < from || to > max || more !== undefined)) return undefined
  return ranges.flatMap(([from = 0, to = from]) => Array.from({ length: to - from + 1 }, (_, step) => from + step))
}

/** The yearly picker has room for one date. */
function ifShowable(picks: ShownPicks): ShownPicks | undefined {
  const hasManyDates = picks.unit === 'year' && (picks.monthDays?.length ?? 1) > 1
  return hasManyDates || picks.times.length > MAX_TIMES ? undefined : picks
}

const MONTH_CODES = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']

/** The fields of an expression, with numbers for the names of weekdays and months. */
function fieldsOf(expression: string): string[] {
  const numbered = expression.replace(/[a-z]{3}/gi, (name, at: number) => {
    const weekday = WEEKDAYS.findIndex((each) => each === name.toLowerCase()) + 1
    // Sunday is 7 at the end of a range, and 0 at its start.
    if (weekday === 7) return expression[at - 1] === '-' ? '7' : '0'
    return String(weekday || MONTH_CODES.indexOf(name.toLowerCase()) + 1 || name)
  })
  return numbered.trim().split(/\s+/)
}

function timesOf(minute: string, hour: string): string[] | undefined {
  const minutes = minute === '*/30' ? [0, 30] : numbersOf(minute, 59)
  return minutes && numbersOf(hour, 23)?.flatMap((at) => minutes.map((past) => `${twoDigits(at)}:${twoDigits(past)}`))
}

export function cronPicks({ expression }: ScheduleOf<'cron'>): ShownPicks | undefined {
  const [minute = '', hour = '', day = '', month = '', weekday = '', more] = fieldsOf(expression)
  const times = timesOf(minute, hour)
  if (!times || !/^(?:\*|0?[1-9]|1[0-2])$/.test(month) || more !== undefined) return undefined
  const inMonth: ShownPicks = month === '*' ? { unit: 'month', times } : { unit: 'year', times, month: Number(month) }
  if (day !== '*') {
    const days = day.split(',').map((item) => (item === 'L' ? [-1] : numbersOf(item, 31)))
    if (weekday !== '*' || days.includes(undefined)) return undefined
    return ifShowable({ ...inMonth, monthDays: days.flatMap((some) => some ?? []), skipsShortMonths: true })
  }
  const [, nthDay, place = -1] = /^([0-7])(?:#([1-5])|L)$/.exec(weekday) ?? []
  if (nthDay) return ifShowable({ ...inMonth, nth: { place: Number(place), weekday: weekdayAt(Number(nthDay)) } })
  if (month !== '*') return undefined
  if (weekday === '*') return ifShowable({ unit: 'day', times })
  const weekdays = numbersOf(weekday, 7)?.map(weekdayAt)
  return weekdays && ifShowable({ unit: 'week', times, weekdays })
}

const IN_MONTH = String.raw`;BYDAY=(?<place>-1|[1-5])(?<days>[A-Z]{2})|;BYMONTHDAY=(?<dates>(?:-1|\d\d?)(?:,(?:-1|\d\d?))*)(?:;BYSETPOS=(?<positions>[-\d,]+))?`

/** What can follow a rule's frequency and interval. A rule that names no days takes them from its start. */
const RULE_DAYS: Record<Unit, string> = {
  day: '',
  week: ';BYDAY=(?<days>[A-Z,]+)',
  month: IN_MONTH,
  year: String.raw`;BYMONTH=(?<month>\d\d?)(?:${IN_MONTH})`,
}

export function recurrencePicks(schedule: ScheduleOf<'recurrence'>): ShownPicks | undefined {
  const { start, rule: whole = '', dates, exceptDates, offsets } = schedule
  const [, lunar] = /^RSCALE=CHINESE;(FREQ=(?:MONTHLY|YEARLY)(?:;INTERVAL=\d+)?);SKIP=BACKWARD$/.exec(whole) ?? []
  const rule = lunar ?? whole
  const unit = (Object.keys(FREQUENCIES) as Unit[]).find((each) => rule.startsWith(`FREQ=${FREQUENCIES[each]}`))
  const parts = unit && new RegExp(String.raw`^FREQ=\w+(?:;INTERVAL=(?<every>\d+))?(?:${RULE_DAYS[unit]})?$`).exec(rule)
  const [, from, time = ''] = /^(.{10})T(\d\d:\d\d)(?::00)?$/.exec(start) ?? []
  const times = schedule.times ?? [time]
  // A start that is later than the first of its times leaves that one out on the first day.
  const isPlain = times.every((each) => /^(?:[01]\d|2[0-3]):\d\d$/.test(each) && each >= time)
  if (!parts || !from || !isPlain || (dates ?? exceptDates ?? offsets)) return undefined

  const { every = 1, place, days, dates: candidates, positions, month } = parts.groups ?? {}
  const listed = candidates?.split(',').map(Number)
  const monthDays = listed && positions ? datesMeant(listed, positions.split(',').map(Number)) : listed
  if (positions && !monthDays) return undefined
  const weekdays = WEEKDAYS.filter((day) => days?.split(',').includes(ruleDay(day)))
  return ifShowable({
    ...{ ...daysAt(from), unit, every: Number(every), from, origin: from, times: [...times] },
    ...(weekdays[0] && (place ? { nth: { place: Number(place), weekday: weekdays[0] } } : { weekdays })),
    ...(monthDays && { monthDays }),
    skipsShortMonths: !positions,
    ...(lunar && { isLunar: true }),
    ...(month && { month: Number(month) }),
  })
}

/** As much of a cron expression as the pickers can hold. Where it has six or seven fields, the seconds come first. */
function nearCron({ expression }: ScheduleOf<'cron'>): Partial<Picks> {
  const fields = fieldsOf(expression)
  const [minute = '', hour = '', day = '', , weekday = ''] = fields.slice(fields.length > 5 ? 1 : 0)
  const times = timesOf(minute, hour)
  const monthDays = numbersOf(day, 31)
  // Quartz counts weekdays from 1, so only names are sure there.
  const isSure = fields.length === 5 || /[a-z]{3}(?: \S+)?$/i.test(expression.trim())
  const weekdays = isSure ? numbersOf(weekday, 7)?.map(weekdayAt) : undefined
  return {
    ...(times && times.length <= MAX_TIMES && { times }),
    ...(monthDays && { monthDays }),
    ...(weekdays && { weekdays }),
  }
}

function nearMoment(moment: string): Partial<Picks> {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::\d\d)?$/.exec(moment) ?? []
  return date && time ? { ...daysAt(date), times: [time] } : {}
}

/** The picks to begin with, where the user leaves a schedule's own fields for the pickers of a unit. */
export function nearestPicks(schedule: Schedule, unit: Unit): Partial<Picks> {
  if (schedule.kind === 'once') return nearMoment(schedule.at)
  if (schedule.kind === 'cron') {
    const exact = cronPicks(schedule)
    return exact?.unit === unit ? exact : nearCron(schedule)
  }
  if (schedule.kind !== 'recurrence') return {}
  const { kind, start, rule = '', times } = schedule
  const exact = recurrencePicks({ kind, start, rule, times })
  if (exact?.unit === unit) return exact
  const weekdays = WEEKDAYS.filter((day) => /BYDAY=([^;]*)/.exec(rule)?.[1]?.includes(ruleDay(day)))
  return { ...nearMoment(start), ...(times && { times }), ...(weekdays[0] && { weekdays }) }
}
