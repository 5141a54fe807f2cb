import type { Page } from '@playwright/test'
import type { Served } from '../support/product'
import { expect, expectAccessible, MARKUP, test, ZONE } from './fixtures'
import { remind } from './jobs'

const inbox = async (engine: Served) => (await engine.call('inbox.list', {})).items
const overflow = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth)

test.use({ viewport: { width: 420, height: 700 } })

test('the reminder window shows text as typed, and answers each reminder by itself', async ({ page, engine, open }) => {
  await remind(engine, MARKUP, { message: `${MARKUP}\nC:\\new`, link: `https://example.org/${'long'.repeat(40)}` })
  await remind(engine, '给牙医打电话'.repeat(20))
  await open('#/reminders')
  const first = page.getByRole('article', { name: MARKUP })
  await expect(first).toContainText(`${MARKUP} C:\\new`)
  expect(await overflow(page)).toBe(0)
  await expectAccessible(page)

  await first.getByRole('button', { name: /^(Today|Tomorrow) 09:00/ }).click()
  await expect(first).toBeHidden()
  const { snoozedUntil } = (await inbox(engine)).find((item) => item.title === MARKUP)!
  expect(new Date(snoozedUntil!).toLocaleTimeString('en-GB', { timeZone: ZONE })).toBe('09:00:00')

  await page.getByRole('button', { name: 'Done' }).click()
  await expect.poll(async () => (await inbox(engine)).map((item) => item.title)).toEqual([MARKUP])
})

test('of many it shows three, and All done leaves a snoozed one', async ({ page, engine, open }) => {
  for (const name of 'ABCDEF') await remind(engine, name)
  await engine.call('inbox.snooze', { item: 'A', until: Date.now() + 3_600_000 })
  await open('#/reminders')
  await expect(page.getByRole('heading')).toHaveText(['5 reminders', 'F', 'E', 'D'])
  await page.getByRole('button', { name: 'All done' }).click()
  await expect.poll(async () => (await inbox(engine)).map((item) => item.title)).toEqual(['A'])
})

test('it chimes only for a reminder with a sound', async ({ page, engine, open }) => {
  await page.addInitScript(() => {
    window.chimes = 0
    window.AudioContext = class extends AudioContext {
      count = ++window.chimes
    }
  })
  await remind(engine, 'Quiet')
  await open('#/reminders')
  await expect(page.getByRole('article')).toHaveCount(1)
  expect(await page.evaluate(() => window.chimes)).toBe(0)
  await remind(engine, 'Loud', { sound: true })
  await expect.poll(() => page.evaluate(() => window.chimes)).toBe(1)
})

test('a reminder is snoozed to a typed time', async ({ page, engine, open }) => {
  await remind(engine, 'Tea')
  await open('#/reminders')
  await page.getByRole('button', { name: 'Snooze until…' }).click()
  await expect(page.getByRole('textbox', { name: 'Snooze “Tea” until' })).toBeFocused()
  await page.keyboard.type('2090-01-02 15:30')
  await expect(page.getByRole('status')).toContainText(/2 Jan 2090 15:30/)
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect.poll(async () => (await inbox(engine))[0].snoozedUntil).toBe(Date.parse('2090-01-02T15:30+01:00'))
})

test('a typed time with no am or pm is asked about', async ({ page, engine, open }) => {
  await remind(engine, 'Tea')
  await open('#/reminders')
  await page.getByRole('button', { name: 'Snooze until…' }).click()
  await page.getByRole('textbox').fill('2090-01-02 at 7')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('option', { selected: true })).toContainText('In the morning')
  await expectAccessible(page)
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await expect.poll(async () => (await inbox(engine))[0].snoozedUntil).toBe(Date.parse('2090-01-02T19:00+01:00'))
})
