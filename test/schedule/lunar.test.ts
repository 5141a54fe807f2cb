import { expect, test } from 'vitest'
import { chinaWorkingDays } from '../../main/schedule/china'
import { describeSchedule } from '../../main/schedule/describe'
import { say } from '../../shared/messages/say'
import { compile, previewSlots, refusal, slots } from './support'

const lunar = (rule, start = '2027-01-01') => ({ kind: 'recurrence', start, rule: `RSCALE=CHINESE;${rule}` })

// 2028 has a leap fifth month, from 23 June. The twelfth month that ends on 5 February 2027 has 29 days.
test.each([
  [lunar('FREQ=YEARLY;BYMONTH=1;BYMONTHDAY=1'), ['2027-02-06', '2028-01-26', '2029-02-13', '2030-02-03']],
  [lunar('FREQ=YEARLY', '2027-09-15'), ['2027-09-15', '2028-10-03', '2029-09-22']],
  [lunar('FREQ=YEARLY', '2027-01-02'), ['2027-12-22']],
  [lunar('FREQ=YEARLY;INTERVAL=2', '2027-02-06'), ['2027-02-06', '2029-02-13']],
  [lunar('FREQ=YEARLY;BYMONTH=5L;BYMONTHDAY=1'), ['2028-06-23']],
  [lunar('FREQ=YEARLY;BYMONTH=5L;BYMONTHDAY=1;SKIP=BACKWARD'), ['2027-06-05', '2028-06-23']],
  [lunar('FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=30;SKIP=BACKWARD'), ['2027-02-05']],
  [lunar('FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=30;SKIP=FORWARD'), ['2027-02-06']],
  [lunar('FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=30'), ['2030-02-02']],
  [lunar('FREQ=MONTHLY', '2028-05-24'), ['2028-05-24', '2028-06-23', '2028-07-22']],
  [lunar('FREQ=MONTHLY;INTERVAL=2', '2028-05-24'), ['2028-05-24', '2028-07-22', '2028-09-19']],
])('%j', (schedule, dates) => {
  expect(slots(schedule, dates.length).map((slot) => slot.slice(0, 10))).toEqual(dates)
})

// January begins in the eleventh lunar month in some years, and 2034 begins in a leap eleventh month.
test.each([2027, 2028, 2030, 2034])('a lunar rule that starts early in %i has its first slot on that day', (year) => {
  for (let day = 1; day <= 60; day++) {
    const start = new Date(Date.UTC(year, 0, day)).toISOString().slice(0, 10)
    for (const rule of ['FREQ=YEARLY;SKIP=BACKWARD', 'FREQ=MONTHLY;INTERVAL=2'])
      expect(slots(lunar(rule, start), 1, { from: '2026-12-01T00:00' })[0].slice(0, 10)).toBe(start)
  }
})

test('a lunar rule is described, or refused with the reason', () => {
  expect(say(describeSchedule(lunar('FREQ=YEARLY', '2027-09-15T09:00')))).toBe(
    'Every year on the 15th day of the 8th lunar month at 09:00, from 15 September 2027',
  )
  expect(refusal(() => compile(lunar('FREQ=WEEKLY')))).toMatch(/monthly or yearly/)
  expect(refusal(() => compile({ ...lunar(''), rule: 'FREQ=YEARLY;BYMONTH=5L' }))).toMatch(/needs RSCALE=CHINESE/)
})

test("China's working days include make-up days, and say where they end", () => {
  const set = chinaWorkingDays('China', 2025)
  const [schedule, context] = [
    { kind: 'cron', expression: '0 9 * * 1-5', exclude: ['China'] },
    { exclusionSets: [set] },
  ]
  expect(slots(schedule, 4, { from: '2026-09-30T00:00', ...context }).map((slot) => slot.slice(5, 10))).toEqual([
    '09-30',
    '10-08',
    '10-09',
    '10-10',
  ])
  expect(previewSlots(compile(schedule, context), Date.parse('2026-12-31'), 2).map(({ note }) => note)).toEqual([
    undefined,
    undefined,
  ])
})
