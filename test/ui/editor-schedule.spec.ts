import {
  button,
  choose,
  chooseKind,
  edit,
  editor,
  expectError,
  field,
  fill,
  preview,
  save,
  stored,
  unfold,
} from './editor-page'
import { expect, expectAccessible, test } from './fixtures'
import { reminder, script } from './jobs'

const LIMITS = { timeZone: 'Asia/Tokyo', endAt: '2099-01-01', count: 500, allowedDays: ['mon', 'fri'] }
const FORTNIGHTLY = { kind: 'recurrence', start: '2098-01-03T09:00:00', rule: 'FREQ=WEEKLY;INTERVAL=2', ...LIMITS }

test('words keep the limits, and clearing them brings the schedule back', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: reminder('Report', { schedule: FORTNIGHTLY }) })
  await open('#/jobs')
  await edit(page, 'Report')
  for (const [words, mode] of [
    ['tomorrow', 'once'],
    ['every 30 min weekdays until 2090-06-01', 'interval'],
  ]) {
    await fill(page, { 'Or in words': words })
    await expect(field(page, 'When')).toHaveValue(mode)
  }
  await expect(field(page, 'Ends')).toHaveValue('2090-06-01')
  await fill(page, { 'Or in words': '' })
  await save(page)
  expect(await stored(engine, 'Report')).toEqual({ ...reminder('Report', { schedule: FORTNIGHTLY }), enabled: true })

  await edit(page, 'Report')
  await field(page, 'Or in words').pressSequentially('at 4pm every day')
  await save(page)
  expect((await stored(engine, 'Report')).schedule).toEqual({
    kind: 'cron',
    expression: '0 16 * * *',
    dialect: 'unix',
    ...LIMITS,
  })
})

test('choosing other kinds and coming back changes nothing', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: reminder('Report', { schedule: FORTNIGHTLY }) })
  await open('#/jobs')
  await edit(page, 'Report')
  for (const mode of ['On waking', 'Once', 'Monthly', 'Cron expression', 'Only on demand', 'Weekly'])
    await choose(page, 'When', mode)
  await save(page)
  expect((await stored(engine, 'Report')).schedule).toEqual(FORTNIGHTLY)
})

test('another day keeps the schedule’s own weeks and months', async ({ page, engine, open }) => {
  const cases = [
    ['FREQ=MONTHLY;INTERVAL=3;BYMONTHDAY=15', '2098-01-15', ['15', '10'], ['2098-01-10', '2098-04-10']],
    ['FREQ=WEEKLY;INTERVAL=2;BYDAY=FR', '2098-01-10', ['Thursday', 'Friday'], ['2098-01-09', '2098-01-23']],
  ] as const
  await open('#/jobs')
  for (const [rule, start, clicks, dates] of cases) {
    await engine.call('jobs.save', {
      job: reminder(rule, { schedule: { kind: 'recurrence', start: `${start}T09:00`, rule } }),
    })
    await edit(page, rule)
    const days = editor(page).getByRole('group', { name: 'On', exact: true })
    for (const name of clicks) await days.getByRole('button', { name, exact: true }).click()
    await save(page)
    const { slots } = await engine.call('schedule.preview', {
      schedule: (await stored(engine, rule)).schedule,
      count: 2,
    })
    expect(slots.map(({ due }) => new Date(due).toISOString().slice(0, 10))).toEqual(dates)
  }
})

test('a yearly reminder warns ahead, is urgent, and moves off a weekend', async ({ page, engine, open }) => {
  await open('#/new')
  await choose(page, 'When', 'Yearly')
  await choose(page, 'Month', 'March')
  await choose(page, 'Day', '14')
  await expect(preview(page)).toContainText(/14(th of)? March|March 14|14th.*March/)
  for (const title of ['Sound', 'More options']) await unfold(page, title)
  await button(page, 'Add an early reminder').click()
  await fill(page, { Name: 'Birthday', 'Early reminder, how long before': '7' })
  await button(page, 'Add an early reminder').click()
  await fill(page, { 'Early reminder 2, how long before': '' })
  await expectError(page, 'Early reminder 2, how long before', 'Say how long before.')
  await fill(page, { 'Early reminder 2, how long before': '1h' })
  await page.getByRole('switch', { name: 'Urgent' }).click()
  for (const name of ['Saturday', 'Sunday']) await button(page, name).click()
  await choose(page, 'When it falls on a day that is left out', 'Move it to the allowed day before')
  await expectAccessible(page)
  await save(page)
  expect(await stored(engine, 'Birthday')).toMatchObject({
    schedule: { expression: '0 9 14 3 *', allowedDays: ['mon', 'tue', 'wed', 'thu', 'fri'], onExcluded: 'before' },
    action: { warnBefore: ['7d', '1h'], urgent: true },
  })
})

test('a reminder repeats from when it is done', async ({ page, engine, open }) => {
  await open('#/new')
  await choose(page, 'When', 'At an interval')
  await fill(page, { Name: 'Water the fern', Every: '3' })
  await choose(page, 'Unit of “Every”', 'days')
  await choose(page, 'Counted from', 'When I last marked it done')
  await fill(page, { 'At this time of day': '08:30' })
  await save(page)
  expect((await stored(engine, 'Water the fern')).schedule).toEqual({
    kind: 'interval',
    every: '3d',
    mode: 'done',
    timeAfterDone: '08:30',
  })
})

test('a deleted leader is said to be gone, and namesakes are told apart', async ({ page, engine, open }) => {
  for (const id of ['gone-id', 'notes-id', 'photos-id'])
    await engine.call('jobs.save', {
      job: script(id === 'gone-id' ? 'Old' : 'Sync', `echo ${id.slice(0, -3)}`, { id }),
    })
  await engine.call('jobs.save', { job: reminder('Follower', { schedule: { kind: 'after', job: 'gone-id' } }) })
  await engine.call('jobs.remove', { jobs: ['gone-id'] })
  await open('#/jobs')
  await edit(page, 'Follower')
  await expect(field(page, 'After the job')).toHaveAccessibleDescription(/was deleted/)
  await expect(field(page, 'After the job')).toHaveValue('')
  await expect(editor(page)).not.toContainText('gone-id')
  await fill(page, { 'After the job': 'Sync' })
  await expectError(page, 'Which one', 'Several jobs have this name. Choose one.')
  await expect(field(page, 'Which one').getByRole('option')).toContainText([/echo notes/, /echo photos/])
  await field(page, 'Which one').selectOption('photos-id')
  await save(page)
  expect((await stored(engine, 'Follower')).schedule).toEqual({ kind: 'after', job: 'photos-id' })
})

test('a zone and a time stay as shown after words were typed', async ({ page, engine, open }) => {
  await open('#/new')
  await unfold(page, 'More options')
  await fill(page, { Name: 'Call', 'Time zone': 'Asia/Tokyo', 'Or in words': 'tomorrow' })
  await expect(field(page, 'When')).toHaveValue('once')
  await fill(page, { 'Time zone': 'Europe/Lisbon', 'Or in words': '5 may 2098 at 2:30' })
  await expect(field(page, 'Time of “Date”')).toHaveValue('14:30')
  await chooseKind(page, 'Script')
  await fill(page, { Command: 'true' })
  await save(page)
  expect((await stored(engine, 'Call')).schedule).toEqual({
    kind: 'once',
    at: '2098-05-05T14:30',
    timeZone: 'Europe/Lisbon',
  })
})

test('a yearly reminder follows the Chinese calendar', async ({ page, engine, open }) => {
  await open('#/new')
  await choose(page, 'When', 'Yearly')
  await editor(page).getByRole('radio', { name: 'Lunar' }).click()
  await fill(page, { Name: 'Mooncakes', From: '2026-09-25' })
  await save(page)
  expect((await stored(engine, 'Mooncakes')).schedule).toEqual({
    kind: 'recurrence',
    start: '2026-09-25T09:00',
    rule: 'RSCALE=CHINESE;FREQ=YEARLY;SKIP=BACKWARD',
  })
})

test('words and pickers keep what they do not state', async ({ page, engine, open }) => {
  const action = { kind: 'reminder' } as const
  const fortnightly = { kind: 'recurrence', start: '2026-01-02T16:00', rule: 'FREQ=WEEKLY;INTERVAL=2' } as const
  const withException = { ...fortnightly, rule: 'FREQ=WEEKLY', exceptDates: ['2098-01-03T16:00'] }
  const { job: leader } = await engine.call('jobs.save', { job: { name: 'Pay', action, schedule: fortnightly } })
  await engine.call('jobs.save', { job: { name: 'Choir', action, schedule: withException } })
  const follows = { kind: 'after', job: leader.id, on: 'failure' } as const
  await engine.call('jobs.save', { job: { name: 'Tell', action, schedule: follows } })
  await open('#/jobs')

  await edit(page, 'Pay')
  await fill(page, { 'Or in words': 'every other thursday at 5pm' })
  await save(page)
  expect((await stored(engine, 'Pay')).schedule).toMatchObject({ start: '2026-01-01T17:00' })

  await edit(page, 'Choir')
  await choose(page, 'When', 'Weekly')
  await expect(field(page, 'Time')).toHaveValue('16:00')
  await fill(page, { 'Or in words': 'every friday at 6pm' })
  await save(page)
  const choir = { rule: 'FREQ=WEEKLY;BYDAY=FR', start: expect.stringContaining('T18:00'), exceptDates: ['2098-01-03'] }
  expect((await stored(engine, 'Choir')).schedule).toMatchObject(choir)

  await edit(page, 'Tell')
  await fill(page, { 'Or in words': '10 min after Pay' })
  await save(page)
  expect((await stored(engine, 'Tell')).schedule).toEqual({ ...follows, delay: '10m' })
})

test('a reminder is offered the everyday schedules and no time, and the rest on request', async ({
  page,
  engine,
  open,
}) => {
  await open('#/new')
  const offered = field(page, 'When').locator('option')
  await expect(offered).toHaveText(['Once', 'Daily', 'Weekly', 'Monthly', 'Yearly', 'No time yet'])
  await choose(page, 'When', 'Cron expression')
  await choose(page, 'When', 'No time yet')
  await fill(page, { Name: 'Milk' })
  await save(page)
  expect((await stored(engine, 'Milk')).schedule).toEqual({ kind: 'manual', untilDone: true })
})

test('words with no am or pm are not saved until the question is answered', async ({ page, engine, open }) => {
  await open('#/new')
  await fill(page, { Name: 'Opera', 'Or in words': 'every friday at 7' })
  await expectError(page, 'Or in words', 'Is “7” in the morning or in the evening?')
  await button(page, 'In the evening').click()
  await save(page)
  expect((await stored(engine, 'Opera')).schedule.expression).toBe('0 19 * * 5')
})
