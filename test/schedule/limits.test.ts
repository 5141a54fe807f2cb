// One-off and interval schedules, and everything that narrows or shifts a repeating one.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { nextSlots } from '../../main/schedule/compile'
import { checkExclusionSet } from '../../main/schedule/exclusions'
import { toLocal } from '../../main/schedule/zones/zone'
import { WEEKDAYS } from '../../shared/schedule'
import { compile, NOW, previewSlots, refusal, short, slots, spanOf, walk } from './support'

const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS
const every = (length, more) => ({ kind: 'interval', every: length, ...more })
const cron = (expression, more) => ({ kind: 'cron', expression, ...more })
const exclusionSets = [
  { name: 'Holidays', dates: ['2027-01-14', '2027-01-16..2027-01-17', '12-30..01-02', '02-29', '03-29', '10-30'] },
  { name: 'Always', dates: ['01-01..12-31'] },
  { name: 'Century', dates: ['2027-01-01..2126-12-31'] },
]
const times = (schedule, count, context) =>
  slots(schedule, count, { exclusionSets, ...context })
    .map((slot) => slot.slice(5))
    .join(' ')

test.each([
  [{ kind: 'once', at: '2027-01-13T14:20:00+01:00' }, '01-13T13:20'],
  [{ kind: 'once', at: '2027-03-28 02:30', timeZone: 'Europe/Berlin' }, '03-28T01:00'],
  [{ kind: 'once', at: '2027-01-13T13:00Z' }, ''],
  [{ kind: 'manual' }, ''],
  [every('45m'), '01-13T13:45 01-13T14:30 01-13T15:15'],
  [every('1h', { initialDelay: '90s' }), '01-13T13:01:30 01-13T14:01:30 01-13T15:01:30'],
  [every('1h', { initialDelay: '0s', count: 1 }), '01-13T13:00:00.001Z'],
  [every('1h', { startAt: '2020-01-01T00:10' }), '01-13T13:10 01-13T14:10 01-13T15:10'],
  [every('1d', { startAt: '2027-03-27T09:00', count: 2, timeZone: 'Europe/Berlin' }), '03-27T08:00 03-28T08:00'],
  [every('1h', { startAt: '2027-01-13T12:00', count: 3 }), '01-13T14:00'],
  [every('1h', { endAt: '2027-01-13T15:00' }), '01-13T14:00 01-13T15:00'],
  [cron('0 23 * * *', { startAt: '2027-02-01', endAt: '2027-02-02' }), '02-01T23:00 02-02T23:00'],
  [cron('0 9 * * *', { count: 2, exclude: ['Holidays'] }), '01-15T09:00 01-18T09:00'],
  [cron('0 9 * * *', { startAt: '2027-12-29', exclude: ['Holidays'] }), '12-29T09:00 01-03T09:00 01-04T09:00'],
  [
    every('2h', { allowedDays: ['wed', 'sun'], allowedHours: { from: '9:00', to: '15:00' } }),
    '01-13T15:00 01-17T09:00 01-17T11:00',
  ],
  [every('2h', { allowedHours: { from: '23:00', to: '01:00' } }), '01-13T23:00 01-14T01:00 01-14T23:00'],
  [cron('0 0,23 * * *', { allowedHours: { from: '22:00', to: '24:00' }, count: 2 }), '01-13T23:00 01-14T23:00'],
  [cron('* * * * * *', { exclude: ['Century'], count: 1 }), '01-01T00:00'],
  [cron('* * * * * *', { exclude: ['Always'] }), ''],
  [cron('0 3 * * *', { allowedHours: { from: '09:00', to: '17:00' }, timeZone: 'Europe/Berlin' }), ''],
])('%j', (schedule, wanted) => {
  expect(times(schedule, 3)).toBe(wanted)
})

test('a fixed rate has not drifted after ten years', () => {
  expect(compile(every('7s')).next(NOW + 3650 * DAY_MS)).toBe(NOW + Math.ceil((3650 * DAY_MS) / 7000) * 7000)
})

test('a fixed delay counts from the end of the last run, and its count from the slots it has used', () => {
  const schedule = every('10m', { mode: 'delay', count: 3 })
  const endedMs = NOW + HOUR_MS + 7000
  expect(times(schedule, 1)).toBe('01-13T13:10')
  expect(times(schedule, 9, { previous: { endedMs, slots: 1 } })).toBe('01-13T14:10:07 01-13T14:20:07')
  expect(times(schedule, 9, { previous: { endedMs, slots: 3 } })).toBe('')
})

test.each([
  [{ kind: 'once', at: '2027-02-30T09:00' }, /^schedule.at: .*date that does not exist/],
  [{ kind: 'once', at: '2027-02-03T25:00' }, /^schedule.at: .*time that does not exist/],
  [{ kind: 'recurrence', start: '2027-01-13', exceptDates: ['2027-13-01'] }, /^schedule.exceptDates/],
  [every('1h', { startAt: '2027-04-31' }), /^schedule.startAt/],
  [every('1h', { startAt: '2027-04-02', endAt: '2027-04-01' }), /^schedule.endAt: .*ends before it starts/],
  [every('1h', { exclude: ['Leave'] }), /^schedule.exclude: .*"Leave"/],
  [every('1h', { allowedDays: [] }), /^schedule.allowedDays/],
])('refuses %j', (schedule, message) => {
  expect(refusal(() => compile(schedule))).toMatch(message)
})

test.each([
  ['02-30', /does not exist/],
  ['2027-02-29', /does not exist/],
  ['2027-12-31..2027-12-24', /ends before it starts/],
  ['2027-12-24..12-31', /both ends/],
])('refuses the excluded dates %s', (dates, message) => {
  expect(refusal(() => checkExclusionSet({ name: 'Leave', dates: [dates] }))).toMatch(message)
})

describe('a preview', () => {
  const preview = (schedule, count) =>
    previewSlots(compile(schedule, { exclusionSets }), NOW, count).map(({ due, excluded }) => [short(due), excluded])

  test('shows excluded slots with their reasons, one for a stretch', () => {
    expect(preview(cron('0 9,10 * * *', { exclude: ['Holidays'] }), 1)).toEqual([
      ['2027-01-14T09:00', 'Excluded by Holidays (and 1 more time)'],
      ['2027-01-15T09:00', undefined],
    ])
    expect(preview(cron('0 9 * * *', { allowedDays: ['fri'] }), 1)[0][1]).toBe('Thursday is not an allowed day')
  })

  test('ends, however much is excluded', () => {
    expect(preview(cron('* * * * * *', { exclude: ['Always'] }), 5)).toHaveLength(3)
    expect(preview(cron('0 9 * * *', { exclude: ['Century'] }), 1).at(-1)).toEqual(['2127-01-01T09:00', undefined])
  })
})

describe('a random delay', () => {
  const delays = (seed) =>
    nextSlots(compile(every('1h', { randomDelay: '10m' }), { seed }), NOW, 600).map(
      (ms, n) => ms - NOW - (n + 1) * HOUR_MS,
    )

  test('is spread over its range, fixed by the job and the slot, and shown', () => {
    expect(delays('a')).toEqual(delays('a'))
    expect(delays('b')).not.toEqual(delays('a'))
    expect(new Set(delays('a').map((delay) => Math.floor((delay * 10) / 600_001)))).toEqual(
      new Set([...Array(10).keys()]),
    )
    const [slot] = previewSlots(compile(every('1h', { randomDelay: '10m' }), { seed: 'a' }), NOW, 1)
    expect(slot).toEqual({ due: NOW + HOUR_MS + delays('a')[0], note: expect.stringMatching(/random delay of \d/) })
  })

  test('longer than the gap keeps every slot before the next', () => {
    const found = nextSlots(compile(cron('* * * * *', { randomDelay: '1d' })), NOW + 59_999, 500)
    expect(found.map((ms) => Math.floor((ms - NOW) / 60_000))).toEqual(found.map((_, index) => index + 1))
  })
})

test('with any mix of limits, search, count and preview agree with filtering the plain slots one by one', () => {
  const zone = 'Europe/Berlin'
  const clock = fc
    .tuple(fc.constantFrom('00', '02', '03', '09', '23'), fc.constantFrom('00', '30'))
    .map((t) => t.join(':'))
  const base = fc.constantFrom(
    every('37m'),
    cron('*/20 * * * *'),
    cron('15,45 1-3,12 * * *'),
    { kind: 'recurrence', start: '2020-01-01T00:10', rule: 'FREQ=MINUTELY;INTERVAL=50', exceptDates: ['2027-03-26'] },
    { kind: 'recurrence', start: '2020-01-01T02:10', rule: 'FREQ=DAILY', offsets: ['-1d', '-30m', '0s'] },
  )
  const limits = fc.record(
    {
      allowedDays: fc.subarray([...WEEKDAYS], { minLength: 1 }),
      allowedHours: fc.record({ from: clock, to: clock }),
      exclude: fc.constant(['Holidays']),
      count: fc.integer({ min: 1, max: 200 }),
    },
    { requiredKeys: [] },
  )
  const anchor = fc.constantFrom('2027-03-25', '2027-10-28').map(Date.parse)
  const probe = fc.array(fc.nat(6 * DAY_MS), { minLength: 2, maxLength: 2 }).map((pair) => pair.sort((a, b) => a - b))
  const property = fc.property(base, limits, anchor, probe, (schedule, more, anchorMs, [after, until]) => {
    const context = { zone, anchorMs, exclusionSets }
    const isAllowed = (ms) => {
      const local = new Date(toLocal(zone, ms))
      const [date, time] = [local.toISOString().slice(5, 10), local.toISOString().slice(11, 16)]
      const { from, to } = more.allowedHours ?? { from: '00:00', to: '24:00' }
      const inHours = from <= to ? time >= from && time <= to : time >= from || time <= to
      const inDays = more.allowedDays?.includes(WEEKDAYS[(local.getUTCDay() + 6) % 7]) ?? true
      return inHours && inDays && !(more.exclude && ['03-29', '10-30'].includes(date))
    }
    const endMs = anchorMs + 6 * DAY_MS
    const wanted = walk(compile(schedule, context), anchorMs, endMs).filter(isAllowed).slice(0, more.count)
    const endAt = new Date(endMs).toISOString()
    expect(walk(compile({ ...schedule, ...more, endAt }, context), anchorMs, endMs)).toEqual(wanted)

    for (const delay of [{}, { randomDelay: '45m' }]) {
      const timetable = compile({ ...schedule, ...more, ...delay, endAt }, context)
      const span = timetable.span(anchorMs + after, anchorMs + until)
      const all = walk(timetable, anchorMs, endMs)
      expect(span).toEqual(spanOf(all.filter((ms) => ms > anchorMs + after && ms <= anchorMs + until)))
      const shown = previewSlots(timetable, anchorMs, 1000).filter((slot) => !slot.excluded)
      expect(shown.map((slot) => slot.due)).toEqual(all)
      const lateness = all.slice(all.length - wanted.length).map((ms, index) => ms - wanted[index])
      expect(lateness.filter((ms) => ms >= 0 && ms <= 45 * 60_000)).toHaveLength(wanted.length)
    }
  })
  fc.assert(property, { seed: 11, numRuns: 150 })
})
