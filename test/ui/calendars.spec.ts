import type { Page } from '@playwright/test'
import { calendarServer, stamp, TOKEN } from '../calendars/server'
import { calendar, event } from '../transfer/calendars'
import { expect, expectAccessible, MARKUP, test as base } from './fixtures'

const test = base.extend<{ feed: Awaited<ReturnType<typeof calendarServer>> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  feed: async ({}, use) => {
    const feed = await calendarServer()
    await use(feed)
    feed.close()
  },
})

const DAY_MS = 86_400_000
const inDays = (days: number) => Date.now() + days * DAY_MS
const meeting = (uid: string, days: number, ...lines: string[]) =>
  event(uid, `DTSTART:${stamp(inDays(days))}`, ...lines)
const dialogOf = (page: Page) => page.getByRole('dialog').last()
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

test('a pasted address is previewed, becomes one calendar, and follows a cancellation', async ({
  page,
  open,
  feed,
}) => {
  const review = meeting('Review', 2, `DESCRIPTION:${MARKUP.replace('</b>', '')}`)
  feed.body = calendar('X-WR-CALNAME:Team', meeting('Dentist', 1), review)
  await open('#/today')
  await page.getByRole('textbox').first().fill(feed.url)
  await page.keyboard.press('Enter')
  await expect(dialogOf(page).getByRole('status')).toHaveText('2 reminders to come')
  await expect(dialogOf(page).getByLabel('Name')).toHaveValue('Team')
  await expect(dialogOf(page).getByLabel('Events with no alarm remind')).toHaveValue('10m')
  await expectAccessible(page)
  await button(page, 'Subscribe').click()

  await button(page, 'Review').click()
  await expect(dialogOf(page)).toContainText('<img src="x">')
  await expect(dialogOf(page)).toContainText('It comes from the calendar Team.')
  await button(page, 'OK').click()

  await open('#/jobs')
  await expect(page.getByRole('main').getByRole('listitem')).toHaveText([/Team\s+2 reminders to come/])
  feed.body = calendar(review)
  await button(page, 'Refresh Team').click()
  await expect(page.getByRole('main').getByRole('listitem')).toContainText('1 reminder to come')
  feed.body = calendar()
  await button(page, 'Refresh Team').click()
  await button(page, 'Keep them').click()
  await expect(page.getByRole('main').getByRole('listitem')).toContainText('Team is now empty')
  expect(await page.content()).not.toContain(TOKEN)
})

test('a sign-in page is refused, and holidays reach the reminders and the month', async ({
  page,
  engine,
  open,
  feed,
}) => {
  const schedule = { kind: 'cron', expression: '0 9 * * 1-5' } as const
  await engine.call('jobs.save', { job: { name: 'Clock in', schedule, action: { kind: 'reminder' } } })
  feed.body = '<html>Sign in</html>'
  await open('#/settings')
  await button(page, 'Subscribe…').click()
  await page.getByLabel('Address').fill(feed.url)
  await button(page, 'Preview').click()
  await expect(dialogOf(page).getByRole('alert')).toContainText('web page')

  const today = new Date().toLocaleDateString('sv', { timeZone: 'Europe/Berlin' }).replaceAll('-', '')
  feed.body = calendar('X-WR-CALNAME:Public holidays', event('Feast', `DTSTART;VALUE=DATE:${today}`))
  await button(page, 'Preview').click()
  await expect(page.getByRole('radio', { name: 'Days off' })).toBeChecked()
  await button(page, 'Subscribe').click()
  await button(page, 'Apply to 1 reminder').click()
  await expect
    .poll(async () => (await engine.call('jobs.get', { job: 'Clock in' })).schedule)
    .toEqual({ ...schedule, exclude: ['Public holidays'] })
  await expect(page.getByRole('region', { name: 'Holidays and days off' })).toContainText('1 holiday')

  await open('#/upcoming')
  await page.getByRole('radio', { name: 'Month' }).click()
  await expect(page.getByRole('button', { name: /Day off in Public holidays/ })).toContainText('Off')
  await expectAccessible(page)
})

test('a file that is imported again offers to remove what has left it', async ({ page, engine, open }) => {
  const [stays, goes] = [meeting('Stays', 1), meeting('Goes', 2)]
  await engine.call('transfer.import', { name: 'work.ics', base64: btoa(calendar(stays, goes)) })
  await open('#/import')
  const file = { name: 'work.ics', mimeType: 'text/calendar', buffer: Buffer.from(calendar(stays)) }
  await dialogOf(page).locator('input[type=file]').setInputFiles(file)
  await expect(button(page, 'Nothing to import')).toBeDisabled()
  await page.getByRole('checkbox', { name: 'Goes' }).check()
  await button(page, 'Remove 1 reminder').click()
  await expect.poll(async () => (await engine.call('jobs.list', {})).jobs).toMatchObject([{ name: 'Stays' }])
})

test('quick entry hands an address to the dialog, and makes no reminder of it', async ({
  page,
  engine,
  open,
  feed,
}) => {
  await open('#/quick')
  await page.getByRole('textbox').fill(feed.url)
  await page.keyboard.press('Enter')
  await expect(dialogOf(page).getByLabel('Address')).toHaveValue(feed.url)
  expect(page.url()).not.toContain('basic.ics')
  expect((await engine.call('jobs.list', {})).jobs).toEqual([])
})
