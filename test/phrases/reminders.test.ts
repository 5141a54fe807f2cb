import { expect, it } from 'vitest'
import { readSchedule } from '../../main/phrases/phrase'
import { DEFAULT_SETTINGS } from '../../shared/settings'
import { expectReading, optionsWith, read, shown, slotsOf } from './reading'

it.each([
  ['pills every day at 8am, remind me every 5 min', { nagEvery: '5m' }],
  ['pills tomorrow nag me every half hour', { nagEvery: '30m' }],
  ['pills at 8pm every 10 minutes until done', { nagEvery: '10m' }],
  ['pills friday 3pm remind me 1 hour before', { warnBefore: ['1h'] }],
  ['pills every march 3, warn me a week before and the day before', { warnBefore: ['7d', '1d'] }],
  ['remind me 15 min before pills friday 3pm', { warnBefore: ['15m'] }],
  ['pills friday 3pm with a 10 min warning', { warnBefore: ['10m'] }],
  ['pills friday 3pm, remind me 1 day and 1 hour before', { warnBefore: ['1d', '1h'] }],
  ['pills friday 3pm, remind me 1 hour and 30 minutes before', { warnBefore: ['1h30m'] }],
  ['pills every thursday 7am, remind me the night before', { warnBefore: ['10h'], warnByClock: true }],
  ['pills every thursday 7am remind me wednesday evening', { warnBefore: ['13h'], warnByClock: true }],
  ['pills friday 3pm, remind me at 6pm the day before', { warnBefore: ['21h'], warnByClock: true }],
  [
    'pills friday 3pm, remind me two nights before at 8 and that morning',
    { warnBefore: ['1d19h', '6h'], warnByClock: true },
  ],
  ['pills friday 3pm, remind me on the morning', { warnBefore: ['6h'], warnByClock: true }],
  ['pills friday 3pm, remind me the morning of', { warnBefore: ['6h'], warnByClock: true }],
  ['pills friday 3pm, remind me on the day at noon', { warnBefore: ['3h'], warnByClock: true }],
  ['pills friday 3pm remind me at 2pm', { warnBefore: ['1h'], warnByClock: true }],
  ['pills friday 6am remind me that morning', { warnBefore: ['1h'], warnByClock: true }],
  ['pills 周五下午3点，前一天晚上提醒我', { warnBefore: ['18h'], warnByClock: true }],
  ['pills 周五下午3点，周四上午10点提醒我', { warnBefore: ['1d5h'], warnByClock: true }],
  ['pills 周五下午3点，提醒我提前半小时', { warnBefore: ['30m'] }],
  ['urgent: pills at 10pm', { urgent: true }],
  ['URGENT pills at 10pm', { urgent: true }],
  ['pills at 10pm (urgent)', { urgent: true }],
  ['【紧急】晚上10点 pills', { urgent: true }],
  ['pills in 20 min', { sound: true, timer: '20m' }],
  ['pills in 5 hours', {}],
  ['set a 5 hour timer for pills', { sound: true, timer: '5h' }],
  ['pills, remind me every 30 min', {}],
])('reads how %s alerts', async (text, action) => {
  const { job } = await read(text)
  expect([job.name, job.action]).toEqual(['pills', { kind: 'reminder', ...action }])
})

it.each([
  ['water every 3 days after completion', { every: '3d' }],
  ['water every! 3 days', { every: '3d' }],
  ['water every 2 weeks after I last watered them', { every: '14d' }],
  ['water every 5 days from the last soak', { every: '5d' }],
  ['water 2 weeks after I do it', { every: '14d' }],
  ['water every 10 days from the last time I did it', { every: '10d' }],
  ['water every! 3 days at 9am', { every: '3d', timeAfterDone: '09:00', startAt: '2027-01-14T09:00' }],
])('counts %s from Done', async (text, fields) => {
  const { job } = await read(text)
  expect([job.name, job.schedule]).toEqual(['water', { kind: 'interval', mode: 'done', ...fields }])
})

it.each([
  ['last working day of every month except holidays', { exclude: ['UK holidays'], onExcluded: 'before' }],
  ['3rd working day of every month, no holidays', { exclude: ['UK holidays'], onExcluded: 'after' }],
  [
    '25th of every month or the working day before',
    { allowedDays: ['mon', 'tue', 'wed', 'thu', 'fri'], onExcluded: 'before' },
  ],
])('keeps %s to working days', async (text, limits) => {
  expect(
    (await read(text, { exclusionSets: ['UK holidays', 'Trips'].map((name) => ({ name, dates: [] })) })).job.schedule,
  ).toMatchObject(limits)
})

it.each([
  ['start a ten-minute timer', 'Timer', '01-13 14:10'],
  ['set a 25 minute focus timer', 'focus timer', '01-13 14:25'],
  ['timer 8 min for the eggs', 'eggs', '01-13 14:08'],
  ['countdown 90 sec', 'Timer', '01-13 14:01:30'],
  ['定一个10分钟的闹钟', 'Timer', '01-13 14:10'],
  ['设个25分钟的番茄钟', '番茄钟', '01-13 14:25'],
  ['buy a kitchen timer tomorrow', 'buy a kitchen timer', '01-14 09:00'],
  ['reply to urgent email at 5pm', 'reply to urgent email', '01-13 17:00'],
  ['not urgent: tidy the shed saturday', 'not urgent: tidy the shed', '01-16 09:00'],
])('reads %s', (text, name, times) => expectReading(text, name, times))

it.each([
  [
    'x friday 3pm, remind me 1 day and 1 hour before',
    [/^Early reminder 1 day before: .* at 15:00/, /^Early reminder 1 hour before: .* at 14:00/],
  ],
  ['x tomorrow 9am, remind me a day before', [/^It is too late for an early reminder 1 day before/]],
  ['x every thursday 9am, remind me a day before', [/too late for the first time/]],
])('promises only the early reminders of %s that will ring', async (text, notes) => {
  expect((await read(text)).notes).toEqual(notes.map((note) => expect.stringMatching(note)))
})

it('takes morning, evening, sound and nagging from the settings', async () => {
  const settings = { ...DEFAULT_SETTINGS, morning: '07:30', evening: '19:15', sound: true, nagEvery: '10m' }
  const jobs = await Promise.all(
    ['x tomorrow morning', 'x friday', 'x every evening', '明天傍晚 x'].map(
      async (text) => (await read(text, { settings })).job,
    ),
  )
  expect(jobs.map((job) => shown(slotsOf(job, 1)[0]))).toEqual([
    '01-14 07:30',
    '01-15 07:30',
    '01-13 19:15',
    '01-14 19:15',
  ])
  expect(jobs[0].action).toEqual({ kind: 'reminder', sound: true, nagEvery: '10m' })
})

it.each([
  ['下个工作日 x', '01-16 09:00'],
  ['3个工作日后 x', '01-20 14:00'],
  ['x in 2 business days', '01-19 14:00'],
  ['下周第一个工作日 x', '01-19 09:00'],
  ['本周最后一个工作日 x', '01-16 09:00'],
  ['x on the last working day of january', '01-28 09:00'],
  ['每周第一个工作日 x', '01-19 09:00'],
])('counts the working days of %s by the user’s holidays', async (text, first) => {
  const dates = ['2027-01-14..2027-01-15', '2027-01-18', '2027-01-29']
  const exclusionSets = [{ name: 'China', country: 'CN' as const, dates, workdays: ['2027-01-16'] }]
  const { job } = await read(text, { exclusionSets })
  expect(shown(slotsOf(job, 1, undefined, exclusionSets)[0])).toBe(first)
})

it('finds no working day where every day is off', () =>
  expect(
    read('x in 2 business days', { exclusionSets: [{ name: 'Holidays', dates: ['01-01..12-31'] }] }),
  ).rejects.toThrow('No day fits'))

it('keeps the time of a repeat from Done across a clock change', () =>
  expectReading('x every! 3 days at 9am', 'x', '03-26 09:00, 03-29 09:00 …', Date.parse('2027-03-26T06:00Z')))

it.each([
  ['friday', '2027-01-15T16:00'],
  ['in 3 days', '2027-01-16T16:00'],
  ['friday morning', '2027-01-15T09:00'],
])('moves 16:00 to %s', (text, at) => {
  expect(readSchedule(text, optionsWith({ keptTimeMs: 16 * 3_600_000 }), true).schedule).toEqual({ kind: 'once', at })
})

it.each([
  ['2026-12-25', 'FREQ=WEEKLY;INTERVAL=2', 'every other friday at 5pm', '01-22 17:00'],
  ['2026-12-25', 'FREQ=WEEKLY;INTERVAL=2', 'every other thursday at 5pm', '01-21 17:00'],
  ['2026-12-25', 'FREQ=WEEKLY;INTERVAL=2', 'every 2 weeks at 5pm', '01-22 17:00'],
  ['2026-12-25', 'FREQ=WEEKLY;INTERVAL=2', 'every other friday starting jan 15 at 5pm', '01-15 17:00'],
  ['2026-12-25', 'FREQ=WEEKLY;INTERVAL=2', 'every 3 weeks on friday at 5pm', '01-15 17:00'],
  ['2026-12-15', 'FREQ=MONTHLY;INTERVAL=3', 'every 3 months on the 20th', '03-20 09:00'],
])('from %s, %s is replaced by %s', (start, rule, text, first) => {
  const replaced = { kind: 'recurrence' as const, start: `${start}T09:00`, rule }
  expect(shown(slotsOf(readSchedule(text, optionsWith({ replaced }), true), 1)[0])).toBe(first)
})

it('leaves no short month out where the line named no date', async () => {
  await expectReading('x every month', 'x', '02-28 14:00, 03-31 14:00, 04-30 14:00 …', Date.parse('2027-01-31T13:00Z'))
  await expectReading('x monthly starting jan 30', 'x', '01-30 09:00, 02-28 09:00, 03-30 09:00 …')
})

it.each([
  ['20m', '2027-01-13T13:20:00.000Z'],
  ['+1 h', '2027-01-13T14:00:00.000Z'],
  ['3d', '2027-01-16T14:00'],
  ['5', '2027-01-13T17:00'],
  ['fri 9', '2027-01-15T09:00'],
  ['evening', '2027-01-13T18:00'],
  ['2027-02-01T10:00', '2027-02-01T10:00'],
])('reads %s alone as one time', (text, at) => {
  expect(readSchedule(text, optionsWith(), true).schedule).toEqual({ kind: 'once', at })
})

it.each(['every day in Lent', 'tomorrow $ true', 'friday 3pm remind me 1 hour before'])(
  'refuses %s as a schedule',
  (text) => {
    expect(() => readSchedule(text, optionsWith(), true)).toThrow('was not understood as a time')
  },
)

it.each([
  ['on unlock', { kind: 'unlock' }],
  ['when the screen is unlocked', { kind: 'unlock' }],
  ['when the network comes back', { kind: 'network' }],
  ['5 min after waking', { kind: 'wake', delay: '5m' }],
  ['when ~/My Files changes', { kind: 'change', folders: ['~/My Files'] }],
  ['when /media/usb is connected', { kind: 'drive', folder: '/media/usb' }],
  ['after backup', { kind: 'after', job: 'id-Backup' }],
  ['10 min after Daily report fails', { kind: 'after', job: 'id-Daily report', on: 'failure', delay: '10m' }],
  ['*/5 * * * *', { kind: 'cron', expression: '*/5 * * * *' }],
])('reads %s alone as a schedule', (text, schedule) => {
  expect(readSchedule(text, optionsWith(), false).schedule).toEqual(schedule)
})
