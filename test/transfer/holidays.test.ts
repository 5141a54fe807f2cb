import { expect, test } from 'vitest'
import { calendar, event } from './calendars'
import { machine, minutes, reminder } from './machine'

const day = (title: string, date: string, ...lines: string[]) => event(title, `DTSTART;VALUE=DATE:${date}`, ...lines)
const read = async (...parts: string[]) => (await machine()).holidays(calendar(...parts))

test.each([
  ['a day', [day('a', '20270501')], ['2027-05-01']],
  [
    'days up to an end that is not part of them',
    [day('a', '20270205', 'DTEND;VALUE=DATE:20270208')],
    ['2027-02-05..2027-02-07'],
  ],
  ['an end on the same day', [day('a', '20270205', 'DTEND;VALUE=DATE:20270205')], ['2027-02-05']],
  ['days in a row', [day('b', '20271226'), day('a', '20271225'), day('c', '20271225')], ['2027-12-25..2027-12-26']],
  ['a yearly date', [day('a', '19701225', 'RRULE:FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=25')], ['12-25']],
  ['a yearly range over New Year', [day('a', '20001231', 'DURATION:P2D', 'RRULE:FREQ=YEARLY')], ['12-31..01-01']],
  [
    'a rule with an end',
    [day('a', '20270531', 'RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO;COUNT=2')],
    ['2027-05-31', '2028-05-29'],
  ],
  [
    'a moved and a removed year',
    [
      day('a', '20270501', 'RRULE:FREQ=YEARLY;COUNT=3', 'EXDATE;VALUE=DATE:20290501'),
      day('a', '20270503', 'RECURRENCE-ID;VALUE=DATE:20270501'),
    ],
    ['2027-05-03', '2028-05-01'],
  ],
  ['a local day written in UTC', [event('a', 'DTSTART:20270430T220000Z', 'DTEND:20270501T220000Z')], ['2027-05-01']],
  ['a day in its own zone', [event('a', 'DTSTART;TZID=Asia/Tokyo:20270501T000000', 'DURATION:PT24H')], ['2027-05-01']],
  ['a cancelled day', [day('a', '20270501'), day('b', '20270601', 'STATUS:CANCELLED')], ['2027-05-01']],
])('%s', async (_, parts, dates) => {
  expect(await read(...parts)).toEqual({ dates, workdays: [], notes: [] })
})

test.each([
  ['春节 补班', true],
  ['国庆节（班）', true],
  ['補行上班', true],
  ['Special Working Day', true],
  ['Рабочий день', true],
  ['春节（休）', false],
  ['Non-working day', false],
  ['Нерабочий день', false],
  ["Workers' Day", false],
])('"%s" is a working day: %s', async (title, isWorkday) => {
  expect((await read(day(title, '20270206')))[isWorkday ? 'workdays' : 'dates']).toEqual(['2027-02-06'])
})

test('festivals that the calendar does not give off are left out, and named', async () => {
  const marked = await read(
    'X-WR-CALNAME:节假日',
    day('春节', '20270205', 'X-APPLE-SPECIAL-DAY:WORK-HOLIDAY'),
    day('调休', '20270220', 'X-APPLE-SPECIAL-DAY:ALTERNATE-WORKDAY'),
    day('立春', '20270204'),
  )
  expect(marked).toEqual({
    name: '节假日',
    dates: ['2027-02-05'],
    workdays: ['2027-02-20'],
    notes: [expect.stringContaining('立春')],
  })
  const described = await read(
    day('Valentine', '20270214', 'DESCRIPTION:Observance'),
    day('May', '20270501', 'DESCRIPTION:Public holiday'),
  )
  expect(described).toMatchObject({ dates: ['2027-05-01'], notes: [expect.stringContaining('Valentine')] })
})

test('it says what it could not read, and where a rule is cut off', async () => {
  const { dates, notes } = await read(
    day('Broken', '20270230'),
    day('Spring', '20270531', 'RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO'),
  )
  expect(dates.at(-1)).toBe('2047-05-27')
  expect(notes).toEqual([
    expect.stringMatching(/^"Broken" cannot be read.*does not exist/),
    'Listed up to the end of 2047: Spring.',
  ])
})

test.each([
  ['@daily sync', 'not an iCalendar file'],
  [calendar(), 'no holidays'],
  [calendar(event('a', 'DTSTART:20270101T000000', 'RRULE:FREQ=MINUTELY')), '20,000 dates at most'],
])('%j is refused', async (text, cause) => {
  await expect((await machine()).holidays(text)).rejects.toThrow(cause)
})

test('the days make a date set that a job follows', async () => {
  const here = await machine()
  const { dates, workdays } = await here.holidays(calendar(day('Off', '20270114'), day('补班', '20270116')))
  await here.call('exclusions.put', { set: { name: 'Holidays', dates, workdays } })
  const allowedDays = ['mon', 'tue', 'wed', 'thu', 'fri']
  const job = reminder('Work', { kind: 'cron', expression: '0 9 * * *', allowedDays, exclude: ['Holidays'] })
  const { next } = await here.call('jobs.save', { job, count: 3 })
  expect(minutes(next)).toEqual(['2027-01-15T08:00', '2027-01-16T08:00', '2027-01-18T08:00'])
})
