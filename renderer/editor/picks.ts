// Daily, weekly and monthly schedules as the pickers hold them. Picks are put into words, and the engine turns the
// words into a schedule, so the choice between cron and a recurrence rule is made in one place.
import { WEEKDAYS, type Schedule, type ScheduleOf, type Weekday } from '../../shared/schedule'

export type Unit = 'day' | 'week' | 'month'

export interface Picks {
  unit: Unit
  every: number
  /** The date that every second week, say, is counted from. */
  from: string
  times: string[]
  weekdays: Weekday[]
  /** -1 is the last day. */
  monthDays: number[]
  /** In place of `monthDays`: the third Tuesday. -1 is the last. */
  nth?: { place: number; weekday: Weekday }
}

const SUFFIXES: Record<number, string> = { 1: 'st', 2: 'nd', 3: 'rd', 21: 'st', 22: 'nd', 23: 'rd', 31: 'st' }

export function placeName(place: number): string {
  return place === -1 ? 'last' : `${place}${SUFFIXES[place] ?? 'th'}`
}

/** What is still to be picked, if anything. */
export function missingPick({ unit, every, from, times, weekdays, monthDays, nth }: Picks): string | undefined {
  if (!Number.isInteger(every) || every < 1) return `Give a whole number of ${unit}s, from 1.`
  if (every > 1 && !from) return 'Choose the date to count from.'
  if (unit === 'week' ? weekdays.length === 0 : unit === 'month' && !nth && monthDays.length === 0)
    return 'Choose at least one day.'
  return times.includes('') ? 'Fill in the time.' : undefined
}

export function wordsOf({ unit, every, from, times, weekdays, monthDays, nth }: Picks): string {
  const inMonth = nth ? `${placeName(nth.place)} ${nth.weekday}` : monthDays.map(placeName).join(', ')
  const days = { day: '', week: `on ${weekdays.join(', ')}`, month: `on the ${inMonth}` }[unit]
  // "10:00" alone could be read as the evening.
  const clock = times.map((time) => (/^1[01]/.test(time) ? `${time}am` : time.startsWith('12') ? `${time}pm` : time))
  return `every ${every} ${unit}s ${days} at ${clock.join(', ')} ${every > 1 ? `starting ${from}` : ''}`
}

/** The numbers of "1-5" or "0,30"; undefined for anything cleverer. */
function numbersOf(field: string, max: number): number[] | undefined {
  if (!/^\d\d?(?:[-,]\d\d?)*$/.test(field)) return undefined
  const ranges = field.split(',').map((item) => item.split('-').map(Number))
  if (ranges.some(([from = 0, to = from, more]) => to < from || to > max || more !== undefined)) return undefined
  return ranges.flatMap(([from = 0, to = from]) => Array.from({ length: to - from + 1 }, (_, step) => from + step))
}

const MAX_TIMES = 6
const weekdayAt = (cronDay: number): Weekday => WEEKDAYS[(cronDay + 6) % 7]!
const twoDigits = (value: number): string => String(value).padStart(2, '0')

function cronPicks({ expression }: ScheduleOf<'cron'>): Partial<Picks> | undefined {
  const [minute = '', hour = '', day = '', month, weekday = '', more] = expression.trim().split(/\s+/)
  const minutes = minute === '*/30' ? [0, 30] : numbersOf(minute, 59)
  const times =
    minutes && numbersOf(hour, 23)?.flatMap((at) => minutes.map((past) => `${twoDigits(at)}:${twoDigits(past)}`))
  if (!times || times.length > MAX_TIMES || month !== '*' || more !== undefined) return undefined
  if (day === '*' && weekday === '*') return { unit: 'day', times }
  if (weekday === '*') {
    const days = day.split(',').map((item) => (item === 'L' ? [-1] : numbersOf(item, 31)))
    return days.includes(undefined)
      ? undefined
      : { unit: 'month', times, monthDays: days.flatMap((some) => some ?? []) }
  }
  if (day !== '*') return undefined
  const [, nthDay, place] = /^([0-7])(?:#([1-5])|L)$/.exec(weekday) ?? []
  if (nthDay) return { unit: 'month', times, nth: { place: Number(place ?? -1), weekday: weekdayAt(Number(nthDay)) } }
  const weekdays = numbersOf(weekday, 7)?.map(weekdayAt)
  return weekdays && { unit: 'week', times, weekdays }
}

const RULE =
  /^FREQ=(DAILY|WEEKLY|MONTHLY)(?:;INTERVAL=(\d+))?(?:;BYDAY=(-1|[1-5])?([A-Z,]+)|;BYMONTHDAY=((?:-1\b|[\d,])+))?$/

function recurrencePicks(schedule: ScheduleOf<'recurrence'>): Partial<Picks> | undefined {
  const [, frequency, every = 1, place, byDay, byMonthDay] = RULE.exec(schedule.rule ?? '') ?? []
  const [, from, time = ''] = /^(.{10})T(\d\d:\d\d)(?::00)?$/.exec(schedule.start) ?? []
  const times = schedule.times ?? [time]
  const weekdays = byDay?.split(',').flatMap((code) => WEEKDAYS.filter((day) => day.startsWith(code.toLowerCase())))
  const isPlain =
    !(schedule.dates ?? schedule.exceptDates ?? schedule.offsets) &&
    times.every((each) => /^[01]\d:\d\d$|^2[0-3]:\d\d$/.test(each))
  if (!from || !isPlain || times.length > MAX_TIMES) return undefined
  const common = { every: Number(every), from, times: [...times] }
  if (frequency === 'DAILY' && !byDay && !byMonthDay) return { ...common, unit: 'day' }
  if (frequency === 'WEEKLY' && weekdays && !place) return { ...common, unit: 'week', weekdays }
  if (frequency !== 'MONTHLY') return undefined
  if (byMonthDay) return { ...common, unit: 'month', monthDays: byMonthDay.split(',').map(Number) }
  const [weekday, another] = weekdays ?? []
  return place && weekday && !another ? { ...common, unit: 'month', nth: { place: Number(place), weekday } } : undefined
}

/** The picks that show this schedule exactly, where there are any. */
export function picksOf(schedule: Schedule): Partial<Picks> | undefined {
  if (schedule.kind === 'cron') return cronPicks(schedule)
  return schedule.kind === 'recurrence' ? recurrencePicks(schedule) : undefined
}
