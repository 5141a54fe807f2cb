import fc from 'fast-check'
import { expect, it } from 'vitest'
import { compileSchedule, nextSlots } from '../../main/schedule/compile'
import { daysAt, extrasOf, scheduleOf, withDays, type Picks } from '../../renderer/editor/when/picks'
import { cronPicks, nearestPicks, recurrencePicks } from '../../renderer/editor/when/picks-of'
import { WEEKDAYS } from '../../shared/schedule'

const NOW = '2027-01-13T14:00'
const NOW_MS = Date.parse(`${NOW}Z`)
const DAY_MS = 86_400_000

const picksOf = (schedule) => (schedule.kind === 'cron' ? cronPicks(schedule) : recurrencePicks(schedule))
const opened = (schedule): Picks => ({ ...daysAt('2027-01-13'), every: 1, ...picksOf(schedule)! })

function slotsOf(schedule, count: number) {
  const timetable = compileSchedule(schedule, { zone: 'UTC', anchorMs: NOW_MS, seed: '', exclusionSets: [] })
  return nextSlots(timetable, NOW_MS, count).map((ms) => new Date(ms).toISOString().slice(0, 16))
}

const some = <T>(item: fc.Arbitrary<T>) => fc.uniqueArray(item, { minLength: 1, maxLength: 3 })
const time = fc.integer({ min: 0, max: 287 }).map((step) => new Date(step * 300_000).toISOString().slice(11, 16))
const weekday = fc.constantFrom(...WEEKDAYS)
const anyPicks: fc.Arbitrary<Picks> = fc
  .record({
    unit: fc.constantFrom('day', 'week', 'month', 'year'),
    every: fc.constantFrom(1, 1, 2, 3, 5),
    from: fc.constantFrom(undefined, undefined, '2025-06-30', '2027-01-13', '2027-10-31'),
    times: some(time),
    weekdays: some(weekday),
    month: fc.constantFrom(1, 3, 12),
    monthDays: some(fc.constantFrom(1, 2, 3, 15, 28, 29, 30, 31, -1)),
    nth: fc.option(fc.record({ place: fc.constantFrom(1, 2, 3, 4, 5, -1), weekday }), { nil: undefined }),
  })
  .map((picks) => (picks.unit === 'year' ? { ...picks, monthDays: picks.monthDays.slice(0, 1) } : picks))

function essence({ unit, every, times, weekdays, month, monthDays, nth }: Picks) {
  // Where a month can be short, the 31st comes back as the last day.
  const dates = new Set(monthDays.map((day) => (day === 31 && unit === 'month' ? -1 : day)))
  const inMonth = nth ? { ...nth } : [...dates].sort()
  const days = { day: [], week: weekdays.toSorted(), month: inMonth, year: [month, inMonth] }[unit]
  return { unit, every, times: times.toSorted(), days }
}

/** What the picks mean, found by looking at one day after another. */
function meaning({ unit, every, from, times, weekdays, month, monthDays, nth }: Picks, count: number) {
  const slots: string[] = []
  let firstPeriod: number | undefined
  for (let ms = Date.parse(from ?? NOW.slice(0, 10)); slots.length < count; ms += DAY_MS) {
    const date = new Date(ms)
    const [year, monthOf, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]
    const name = WEEKDAYS[(date.getUTCDay() + 6) % 7]
    const endsWithin = (days: number) => new Date(ms + days * DAY_MS).getUTCMonth() + 1 !== monthOf
    const inMonth = nth
      ? name === nth.weekday && (nth.place < 0 ? endsWithin(7) : day > 7 * nth.place - 7 && day <= 7 * nth.place)
      : monthDays.includes(day) || (endsWithin(1) && monthDays.some((picked) => picked === -1 || picked > day))
    const fits = { day: true, week: weekdays.includes(name), month: inMonth, year: inMonth && monthOf === month }[unit]
    const period = { day: ms / DAY_MS, week: Math.floor((ms / DAY_MS + 3) / 7), month: year * 12 + monthOf, year }[unit]
    if (!fits) continue
    const coming = times
      .toSorted()
      .map((at) => `${date.toISOString().slice(0, 10)}T${at}`)
      .filter((at) => at > NOW)
    if (from || coming.length > 0) firstPeriod ??= period
    if ((period - firstPeriod!) % every === 0) slots.push(...coming)
  }
  return slots.slice(0, count)
}

it('picks make a schedule with just the picked times, and come back as they were picked', () => {
  const property = fc.property(anyPicks, (picks) => {
    const schedule = scheduleOf(picks, NOW)!
    expect(slotsOf(schedule, 6)).toEqual(meaning(picks, 6))
    expect(essence(opened(schedule))).toEqual(essence(picks))
    expect(scheduleOf(opened(schedule), '2031-05-05T23:59')).toEqual(schedule)
  })
  fc.assert(property, { seed: 2027, numRuns: 300 })
})

it.each([
  ['2026-10-15', 'FREQ=MONTHLY;INTERVAL=3;BYMONTHDAY=15', { monthDays: [10] }, ['2027-04-10', '2027-07-10']],
  ['2027-04-15', 'FREQ=MONTHLY;INTERVAL=3', { monthDays: [10] }, ['2027-04-10', '2027-07-10']],
  ['2026-12-15', 'FREQ=MONTHLY;INTERVAL=2', { monthDays: [31] }, ['2027-02-28', '2027-04-30']],
  ['2027-01-01', 'FREQ=WEEKLY;INTERVAL=2;BYDAY=FR', { weekdays: ['thu'] }, ['2027-01-14', '2027-01-28']],
  ['2026-06-05', 'FREQ=YEARLY;INTERVAL=2', { month: 2 }, ['2028-02-05', '2030-02-05']],
  ['2027-03-05', 'FREQ=WEEKLY', { weekdays: ['thu'] }, ['2027-03-11', '2027-03-18']],
])('from %s, %s keeps its periods with %j', (start, rule, days, expected) => {
  const picks = opened({ kind: 'recurrence', start: `${start}T09:00`, rule })
  // The old day is unticked before the new one is ticked.
  const emptied = withDays(picks, 'month' in days ? {} : { weekdays: [], monthDays: [] })
  expect(slotsOf(scheduleOf(withDays(emptied, days), NOW), 2)).toEqual(expected.map((date) => `${date}T09:00`))
})

it.each([
  ...['0 9 1 * 1', '*/45 * * * *', '0 9 * 1 *', '0 9 * 1 1', '0 9 1,2 1 *', '0 9 1 1,7 *'],
  ...['0 9 * * 5-1', '0 0 9 * * *', '0 9 15W * *', '0 9 * * 1#1,1#3'],
])('leaves %s to the cron field', (expression) => expect(cronPicks({ kind: 'cron', expression })).toBeUndefined())

it.each([
  ...['FREQ=DAILY;BYDAY=MO', 'FREQ=WEEKLY;COUNT=3', 'FREQ=MONTHLY;BYDAY=MO', 'FREQ=MONTHLY;BYMONTHDAY=-12'],
  ...['FREQ=YEARLY;BYMONTHDAY=1', 'FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,SU;WKST=SU', 'FREQ=HOURLY'],
])('leaves %s to the rule’s field', (rule) => {
  expect(recurrencePicks({ kind: 'recurrence', start: '2027-01-04T09:00', rule })).toBeUndefined()
})

it('takes 28 February for a picked 29th, and leaves a cron expression its own meaning', () => {
  const leapDay = opened({ kind: 'cron', expression: '0 9 29 2 *' })
  expect(scheduleOf({ ...leapDay, times: ['08:00'] }, NOW)).toMatchObject({ expression: '0 8 29 2 *' })
  expect(slotsOf(scheduleOf(withDays(leapDay, { monthDays: [29] }), NOW), 2)).toEqual([
    '2027-02-28T09:00',
    '2028-02-29T09:00',
  ])
})

it.each([
  { kind: 'cron', expression: '0 18 * * MON-FRI' },
  { kind: 'cron', expression: '0 18 * 1-6 1-5' },
  { kind: 'cron', expression: '0 0 18 ? * MON-FRI' },
  { kind: 'recurrence', start: '2027-01-04T18:00', rule: 'FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR' },
])('begins the weekly pickers with the days and time of %j', (schedule) => {
  expect(nearestPicks(schedule, 'week')).toMatchObject({ weekdays: WEEKDAYS.slice(0, 5), times: ['18:00'] })
})

it('keeps a rule’s excepted dates when another time is picked', () => {
  const before = {
    kind: 'recurrence',
    start: '2027-01-08T18:00',
    rule: 'FREQ=WEEKLY',
    exceptDates: ['2027-01-15T18:00'],
  }
  const picks = { ...nearestPicks(before, 'week'), times: ['17:00'] }
  expect(slotsOf(scheduleOf(picks, NOW, extrasOf(before, picks.times)), 1)).toEqual(['2027-01-22T17:00'])
})

it('repeats on the lunar date of the first day, and shows that rule again', () => {
  const yearly = opened({ kind: 'cron', expression: '0 9 13 1 *' })
  const schedule = scheduleOf({ ...withDays(yearly, { isLunar: true }), from: '2027-02-06' }, NOW)!
  // The Chinese new years.
  expect(slotsOf(schedule, 3)).toEqual(['2027-02-06T09:00', '2028-01-26T09:00', '2029-02-13T09:00'])
  expect(scheduleOf({ ...opened(schedule), times: ['08:00'] }, NOW)).toEqual({ ...schedule, start: '2027-02-06T08:00' })
})
