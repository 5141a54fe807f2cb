import { expect, test } from 'vitest'
import { describeSchedule as describe } from '../../main/schedule/describe'
import { say } from '../../shared/messages/say'

const describeSchedule = (...args) => say(describe(...args))

test.each([
  ['30 2 * * *', 'Every day at 02:30'],
  ['*/45 * * * *', 'At minutes 0 and 45 of every hour'],
  ['*/15 * * * *', 'Every 15 minutes'],
  ['*/30 9-17 * * 1-5', 'Every 30 minutes from 09:00 to 17:30, every weekday'],
  ['0 */5 * * *', 'Every day at 00:00, 05:00, 10:00, 15:00 and 20:00'],
  ['15 */2 * * *', 'Every 2 hours from 00:15'],
  ['0 8-12,14-18 * * *', 'Every hour from 08:00 to 12:00 and from 14:00 to 18:00'],
  ['*/10 * * * * *', 'Every 10 seconds'],
  ['*/40 0,1 * * * *', 'At seconds 0 and 40 of minutes 0 and 1 of every hour'],
  ['0 9 13 * 5', 'Every Friday and also every 13th at 09:00'],
  ['0 9 13 * 0-6', 'Every day at 09:00'],
  ['0 0 9 13 * 5', 'Every month on the 13th (only if it is a Friday) at 09:00'],
  ['0 9 */10 * 1', 'Every month on the 1st, 11th, 21st and 31st (only if it is a Monday) at 09:00'],
  ['0 9 L 6 1#2', 'On the second Monday of the month and also on the last day of the month (only in June) at 09:00'],
  ['0 0 9 ? * 6L 2030', 'Every month on the last Friday at 09:00, in 2030'],
  ['0 9 14 3 *', 'Every year on 14 March at 09:00'],
  ['0 0 9 14 3 ? 2030', 'On 14 March at 09:00, in 2030'],
  ['0 9 1W * *', 'Every month on the first working day at 09:00'],
  ['0 0 9 L-2,15W JAN ?', 'Every year on the third to last day and the weekday nearest the 15th of January at 09:00'],
  ['0 9 31 2 *', 'Not a valid schedule: No date fits this expression, so it would never run.'],
])('%s', (expression, words) => {
  expect(describeSchedule({ kind: 'cron', expression })).toBe(words)
})

test.each([
  ['FREQ=WEEKLY;INTERVAL=2', 'Every other week on Thursday at 09:00, from 14 January 2027'],
  ['FREQ=MONTHLY;BYDAY=-1FR;COUNT=3', 'Every month on the last Friday at 09:00, from 14 January 2027, 3 times'],
  ['FREQ=YEARLY;BYHOUR=7,19', 'Every year on 14 January at 07:00 and 19:00, from 14 January 2027'],
  [
    'FREQ=MONTHLY;BYMONTHDAY=14,28,29,30;BYSETPOS=1,-1',
    'Every month on the 14th and 30th (or the last day of a shorter month) at 09:00, from 14 January 2027',
  ],
  [
    'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=3',
    'Every month on the third working day at 09:00, from 14 January 2027',
  ],
  ['FREQ=HOURLY;BYDAY=SA;BYHOUR=9,10,11', 'Every hour on Saturday in hours 9 to 11, from 14 January 2027 at 09:00'],
])('%s', (rule, words) => {
  expect(describeSchedule({ kind: 'recurrence', start: '2027-01-14T09:00', rule })).toBe(words)
})

test.each([
  [{ kind: 'once', at: '2027-01-13T13:20:00Z' }, 'Once, on 13 January 2027 at 14:20'],
  [{ kind: 'once', at: '2027-01-13T13:20Z', timeZone: 'Asia/Tokyo' }, 'Once, on 13 January 2027 at 22:20 (Asia/Tokyo)'],
  [{ kind: 'interval', every: '60m', count: 3 }, 'Every hour, 3 times in all'],
  [{ kind: 'interval', every: '90s', mode: 'delay' }, '1 minute 30 seconds after each run ends'],
  [
    { kind: 'interval', every: '30m', allowedDays: ['sun', 'sat'], allowedHours: { from: '09:00', to: '17:00' } },
    'Every 30 minutes, only on Saturday and Sunday, between 09:00 and 17:00',
  ],
  [
    { kind: 'cron', expression: '@daily', exclude: ['Holidays'], endAt: '2027-06-30', randomDelay: '5m' },
    'Every day at 00:00, except on days off in Holidays, until 30 June 2027, delayed at random by up to 5 minutes',
  ],
  [
    { kind: 'recurrence', start: '2027-01-14T09:00', offsets: ['-1d', '-15m'] },
    'On 14 January 2027 at 09:00, due 1 day before and 15 minutes before',
  ],
  [{ kind: 'after', job: 'b1', on: 'failure' }, 'After Backup fails'],
  [{ kind: 'startup' }, 'When Tickwheel starts'],
])('%j', (schedule, words) => {
  expect(describeSchedule(schedule, (id) => ({ b1: 'Backup' })[id], 'Europe/Berlin')).toBe(words)
})
