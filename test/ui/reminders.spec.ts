import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { NO_TIME, onceAt } from '../../shared/reminders'
import { expect, expectAccessible, test } from './fixtures'
import { cron, inboxTitles, remind, reminder } from './jobs'

const inboxRows = (page) => page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem')
const messages = (page) => page.getByRole('status', { name: 'Messages' })
const berlin = (time) => Date.parse(`${time}+01:00`)

test('two doses are two things to answer, and History and the job say which was taken', async ({
  page,
  engine,
  open,
}) => {
  await remind(engine, 'Pill')
  await engine.call('jobs.run', { job: 'Pill' })
  await open()
  await expect(inboxRows(page)).toHaveCount(2)
  await inboxRows(page).first().getByRole('button', { name: 'Done' }).click()
  await expect(inboxRows(page)).toHaveCount(1)

  await page.getByRole('link', { name: 'Reminders' }).click()
  await expect(page.getByRole('listitem')).toContainText('1 not done yet')
  await page.getByRole('link', { name: 'History' }).click()
  const rows = page.getByRole('main').getByRole('listitem')
  await expect(rows).toHaveText([/Done (\w+ )?\d\d:\d\d/, /Not done yet/])
  await expectAccessible(page)

  for (const [row, button] of [
    [0, 'Mark as not done'],
    [1, 'Done'],
  ]) {
    await rows.nth(row).getByRole('button').click()
    await page.getByRole('dialog').getByRole('button', { name: button, exact: true }).click()
    await page.keyboard.press('Escape')
  }
  await expect(rows).toHaveText([/Not done yet/, /Done (\w+ )?\d\d:\d\d/])
  await engine.call('inbox.done', {})
  await page.getByRole('link', { name: 'Reminders' }).click()
  await expect(page.getByRole('listitem')).toContainText(/Last done \w+ \d\d:\d\d/)
})

test('the next occurrence moves with one click, and the message names the day as the window does', async ({
  page,
  engine,
  open,
}) => {
  await engine.call('jobs.save', { job: reminder('Bins', cron('0 9 2 * *', { startAt: '2090-01-01' })) })
  await open()
  const row = page.getByRole('region', { name: 'Up next' }).getByRole('listitem').first()
  for (const [name, time] of [
    ['+10m', '09:10'],
    ['+1h', '10:10'],
    ['+1d', 'Moved from Mon'],
  ]) {
    await row.hover()
    await row.getByRole('button', { name }).click()
    await expect(row).toContainText(time)
  }
  await expect(page.getByRole('status', { name: 'Messages' })).toContainText(
    /Moved Bins from Mon,? 2 Jan 2090 10:10 to Tue,? 3 Jan 2090 10:10/,
  )
  expect((await engine.call('jobs.get', { job: 'Bins' })).state.next).toBe(berlin('2090-01-03T10:10'))
})

test('Up next has each job once, under its day, and leaves out what a schedule rules out', async ({
  page,
  engine,
  open,
}) => {
  const hours = { startAt: '2090-01-01', allowedHours: { from: '09:00', to: '10:30' } }
  await engine.call('jobs.save', { job: reminder('Stretch', cron('0 * * * *', hours)) })
  await engine.call('jobs.save', { job: reminder('Bins', { schedule: { kind: 'once', at: '2090-01-17T19:00' } }) })
  await open()
  const next = page.getByRole('region', { name: 'Up next' })
  await expect(next.getByRole('heading', { level: 3 })).toHaveText(['Sunday', 'Tuesday'])
  const rows = next.getByRole('listitem')
  await expect(rows).toHaveText([/09:00.*Stretch.*again at 10:00/s, /19:00.*Bins/s])
  // It is due an hour and a day later anyway.
  await expect(rows.first().getByRole('button', { name: /^\+1/ })).toHaveText(['+10m'])
})

test('one occurrence is moved by a click or to a typed time, or done ahead', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: reminder('Bins', cron('0 9 2 * *', { startAt: '2090-01-01' })) })
  await open('#/upcoming')
  const rows = page.getByRole('main').getByRole('listitem')
  const next = async () => (await engine.call('jobs.get', { job: 'Bins' })).state.next
  const move = async (name) => {
    await rows.first().hover()
    await rows.first().getByRole('button', { name: 'Move' }).click()
    await page.getByRole('menuitem', { name }).click()
  }

  await move('10 minutes later')
  await expect(rows.first()).toHaveText(/09:10.*Moved from 09:00/)
  await move('A day later')
  await expect(rows.first()).toHaveText(/Moved from Mon,? 2 Jan 2090 09:00/)
  expect(await next()).toBe(berlin('2090-01-03T09:10'))

  await move('Move to…')
  await page.keyboard.type('yesterday')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Move “Bins” to' })).toHaveAttribute('aria-invalid', 'true')
  await page.getByRole('textbox').fill('5 Jan 2090 3pm')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(rows.first()).toContainText('15:00')
  await expect(rows.nth(1)).toContainText('09:00')
  await expect(page.getByRole('button', { name: 'Done already' })).toHaveCount(1)

  await rows.first().hover()
  await page.getByRole('button', { name: 'Done already' }).click()
  await expect.poll(next).toBe(berlin('2090-02-02T09:00'))
  await messages(page).getByRole('button', { name: 'Undo' }).click()
  await expect.poll(next).toBe(berlin('2090-01-05T15:00'))
})

test('snoozed reminders follow the unanswered ones, and a typed snooze can be undone', async ({
  page,
  engine,
  open,
}) => {
  await remind(engine, 'Awake')
  for (let index = 0; index < 10; index++) {
    await remind(engine, `Later ${index}`)
    await engine.call('inbox.snooze', { item: `Later ${index}`, until: Date.now() + HOUR_MS })
  }
  await open()
  await expect(inboxRows(page).first()).toContainText('Awake')
  await inboxRows(page).first().getByRole('button', { name: 'Snooze' }).click()
  await page.getByRole('menuitem', { name: 'Until…' }).click()
  await page.getByRole('textbox', { name: 'Snooze “Awake” until' }).fill('45m')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Snoozed' })).toBeVisible()
  const { snoozedUntil } = (await engine.call('inbox.list', {})).items.find((item) => item.title === 'Awake')
  expect((snoozedUntil - Date.now()) / HOUR_MS).toBeCloseTo(0.75, 1)
  await messages(page).getByRole('button', { name: 'Undo' }).click()
  await expect(inboxRows(page).first()).toContainText('Awake')
})

test('keys typed right after a menu item is chosen go to its dialog', async ({ page, engine, open }) => {
  await remind(engine, 'Call')
  await page.clock.install()
  await open()
  await page.getByRole('button', { name: 'Snooze' }).click()
  await page.getByRole('menuitem', { name: 'Until…' }).focus()
  // A busy browser hands over the keys before it runs any timer.
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000)
  await page.keyboard.type('\n20 min')
  await page.clock.resume()
  await expect(page.getByRole('textbox', { name: 'Snooze “Call” until' })).toHaveValue('20 min')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('button', { name: 'Snooze' })).toBeFocused()
})

test('after midnight, the morning on offer is the coming one', async ({ page, engine, open }) => {
  await remind(engine, 'Call')
  await page.clock.setFixedTime(berlin('2090-01-02T00:25'))
  await open()
  await page.getByRole('button', { name: 'Snooze' }).click()
  await page.getByRole('menuitem', { name: 'Today 09:00' }).click()
  await expect
    .poll(async () => (await engine.call('inbox.list', {})).items[0].snoozedUntil)
    .toBe(berlin('2090-01-02T09:00'))
})

test('the arrows reach what needs attention, and the focus moves on after Done', async ({ page, engine, open }) => {
  for (const name of ['C', 'B', 'A']) await remind(engine, name)
  await open()
  await expect(inboxRows(page)).toHaveCount(3)
  for (const key of ['Escape', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
  await expect(inboxRows(page)).toHaveCount(2)
  await expect(inboxRows(page).last().getByRole('button', { name: 'Done' })).toBeFocused()
  expect(await inboxTitles(engine)).toEqual(['A', 'C'])
})

test('in another view, the message names the reminder that rang', async ({ page, engine, open }) => {
  await remind(engine, 'Nagging', { nagEvery: '3s' })
  await remind(engine, 'Newest')
  await open('#/jobs')
  await expect(messages(page)).toContainText('Reminder: Nagging')
})

test('a timer counts down, also behind a full list', async ({ page, engine, open }) => {
  const dueMs = Math.ceil(Date.now() / MINUTE_MS) * MINUTE_MS + 30 * MINUTE_MS
  await engine.call('jobs.save', { job: reminder('Often', cron('0 * * * * *', { dialect: 'spring', count: 20 })) })
  await engine.call('jobs.save', {
    job: reminder('Tea', { schedule: { kind: 'once', at: new Date(dueMs).toISOString() } }),
  })
  await page.clock.setFixedTime(dueMs - 185_000)
  await open()
  await expect(page.getByRole('timer')).toHaveText('3:05 left')
  await page.clock.setFixedTime(dueMs - 9000)
  await expect(page.getByRole('timer')).toHaveText('0:09 left')
})

test('quiet holds a reminder until it is ended', async ({ page, engine, open }) => {
  await open()
  await page.getByRole('button', { name: 'Go to…' }).click()
  await page.getByRole('option', { name: 'Quiet reminders…' }).click()
  await page.getByRole('textbox', { name: 'Keep reminders quiet until' }).fill('2 hours')
  await page.keyboard.press('Enter')
  const notices = page.getByRole('complementary', { name: 'Notices' })
  await expect(notices).toContainText('Reminders are quiet until')
  await engine.call('jobs.save', { job: reminder('Tea', { schedule: { kind: 'interval', every: '1s', count: 1 } }) })
  await expect(inboxRows(page)).toContainText('waiting for quiet time to end')
  await notices.getByRole('button', { name: 'End quiet' }).click()
  await expect(inboxRows(page)).not.toContainText('waiting')
})

test('a reminder with no time is ticked, found under Finished, reopened and used again', async ({
  page,
  engine,
  open,
}) => {
  await engine.call('settings.update', { morning: '07:15' })
  await engine.call('jobs.save', { job: reminder('Buy milk', { schedule: NO_TIME }) })
  await open()
  const tick = page.getByRole('checkbox', { name: 'Done: Buy milk' })
  const find = async () => {
    await expect(tick).toBeHidden()
    await page.getByRole('link', { name: 'Reminders' }).click()
    await page.getByRole('searchbox').fill('milk')
    await expect(tick).toBeChecked()
  }
  await tick.click()
  await find()
  await expectAccessible(page)
  await tick.click()
  await page.getByRole('link', { name: 'Today' }).click()
  await page.getByRole('region', { name: 'No time yet' }).getByRole('checkbox').click()
  await find()
  await page.getByRole('button', { name: 'Use again' }).click()
  await page.getByRole('menuitem', { name: /day 07:15|Tomorrow 07:15/ }).click()
  await page.getByRole('link', { name: 'Today' }).click()
  await expect(page.getByRole('region', { name: 'Up next' }).getByRole('listitem')).toHaveText(/07:15\s*Buy milk/)
})

test('a timer is paused and restarted, and a message leaves the last row in reach', async ({ page, engine, open }) => {
  const action = { kind: 'reminder', timer: '30m' }
  await engine.call('jobs.save', { job: reminder('Tea', { schedule: onceAt(Date.now() + 5 * MINUTE_MS), action }) })
  await open()
  await page.getByRole('button', { name: 'Pause Tea' }).click()
  await expect(page.getByRole('list', { name: 'Timers' })).toContainText(/Paused\s*(5:00|4:\d\d)/)
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Restart Tea' }).click()
  await expect(page.getByRole('timer')).toHaveText(/^(30:0|29:\d)\d$/)
  await expect(messages(page)).toContainText('Restarted Tea')
  const [view, message] = [await page.getByRole('main').boundingBox(), await messages(page).boundingBox()]
  expect(view.y + view.height).toBeLessThanOrEqual(message.y)
})

test('what is said about time stays true: quiet that runs on, a title that ages, a pause that is moot', async ({
  page,
  engine,
  open,
}) => {
  const quietHours = { from: '22:00', to: '07:00' }
  await engine.call('settings.update', { quietHours, quietUntil: berlin('2090-01-02T23:00') })
  await engine.call('jobs.save', { job: reminder('Bins', cron('0 9 * * 2')) })
  await engine.call('jobs.pause', { jobs: ['Bins'], until: berlin('2090-01-02T19:26') })
  await engine.call('jobs.enable', { jobs: ['Bins'], enabled: false })
  await page.clock.install()
  await open('#/jobs')
  await expect(page.getByRole('complementary', { name: 'Notices' })).toContainText('3 Jan 2090 07:00')
  await expect(page.getByRole('listitem')).toContainText('Disabled')

  const inboxAsked = () => page.waitForResponse((answer) => answer.request().postData()?.includes('inbox.list'))
  await Promise.all([inboxAsked(), page.getByRole('link', { name: 'Today' }).click()])
  await Promise.all([inboxAsked(), page.clock.fastForward(MINUTE_MS)])
})
