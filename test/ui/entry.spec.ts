import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, MARKUP, test } from './fixtures'

const line = (page: Page) => page.getByRole('textbox', { name: /in one line/ })
const preview = (page: Page) => page.getByRole('status', { name: 'Preview' })

test('a line is marked, previewed and saved with Enter', async ({ page, engine, open }) => {
  await open('#/today')
  await line(page).fill('call dentist in 20 min')
  await expect(page.locator('mark')).toHaveText('in 20 min')
  await expect(preview(page)).toContainText('call dentist')
  await expect(preview(page).locator('time')).toHaveText(/^(today|tomorrow) \d\d:\d\d$/)
  await expectAccessible(page)

  const before = Date.now()
  await line(page).press('Enter')
  await expect(line(page)).toHaveValue('')
  await expect(page.getByRole('button', { name: 'Undo' })).toBeVisible()
  const { state } = await engine.call('jobs.get', { job: 'call dentist' })
  expect(state.next).toBeGreaterThanOrEqual(before + 20 * 60_000)
  expect(state.next).toBeLessThanOrEqual(Date.now() + 20 * 60_000)
})

const answers = (page: Page) => page.getByRole('listbox', { name: 'Readings' }).getByRole('option')
const selected = (page: Page) => page.getByRole('option', { selected: true })
const jobsOf = async (engine) => (await engine.call('jobs.list', { sort: 'name' })).jobs

test('an hour is asked about, and Enter again saves the selected reading', async ({ page, engine, open }) => {
  await open('#/today')
  await line(page).fill('opera every friday at 7')
  await line(page).press('Enter')
  await expect(answers(page)).toHaveText([/In the morning.*07:00/, /In the evening.*19:00/, /Pick a time/])
  await expect(selected(page)).toContainText('In the morning')
  expect(await jobsOf(engine)).toEqual([])
  await expectAccessible(page)
  await line(page).press('ArrowDown')
  await line(page).press('Enter')
  await expect(line(page)).toHaveValue('')
  expect(await jobsOf(engine)).toMatchObject([{ name: 'opera', schedule: { expression: '0 19 * * 5' } }])
})

test('a birthday is offered as yearly, and its hour is asked about next', async ({ page, engine, open }) => {
  await open('#/today')
  await line(page).fill("Sam's birthday 6 March at 8, remind me a week before")
  await line(page).press('Enter')
  await expect(selected(page)).toContainText('Every year on 6 March')
  await line(page).press('Enter')
  await answers(page).filter({ hasText: 'In the evening' }).click()
  await expect(line(page)).toHaveValue('')
  expect(await jobsOf(engine)).toMatchObject([
    { schedule: { expression: '0 20 6 3 *' }, action: { warnBefore: ['7d'] } },
  ])
})

test('a line with no time asks when, and can have none yet or go to the editor', async ({ page, engine, open }) => {
  await open('#/today')
  await line(page).fill('buy milk')
  await line(page).press('Enter')
  await expect(selected(page)).toContainText('In an hour')
  await expect(line(page)).not.toHaveAttribute('aria-invalid')
  await answers(page).filter({ hasText: 'No time yet' }).click()
  await expect(line(page)).toHaveValue('')
  expect(await jobsOf(engine)).toMatchObject([{ name: 'buy milk', schedule: { untilDone: true } }])

  await line(page).fill('buy eggs')
  await line(page).press('Enter')
  await answers(page).filter({ hasText: 'Pick a time' }).click()
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('buy eggs')
  await expect(page.getByLabel('When', { exact: true })).toHaveValue('once')
  await page.keyboard.press('Escape')
  await expect(line(page)).toHaveValue('buy eggs')
  await answers(page).filter({ hasText: 'Pick a time' }).click()
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await expect(line(page)).toHaveValue('')
})

async function paste(page: Page, text: string) {
  await line(page).focus()
  await line(page).evaluate((field, text) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', text)
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  }, text)
}

test('pasted lines are added one after another, and a pasted crontab opens Import', async ({ page, engine, open }) => {
  await open('#/today')
  await paste(page, '- bins tomorrow 7am\n\n- vet in 3 days\n')
  await expect(page.getByText('1 more line: vet in 3 days')).toBeVisible()
  await line(page).press('Enter')
  await expect(line(page)).toHaveValue('vet in 3 days')
  await line(page).press('Enter')
  await expect(line(page)).toHaveValue('')
  await expect.poll(() => jobsOf(engine)).toMatchObject([{ name: 'bins' }, { name: 'vet' }])
  await paste(page, '0 9 * * * date\n30 2 * * 1 sync\n')
  await expect(page.getByRole('dialog', { name: /Import/ })).toBeVisible()
})

test('Enter on a calendar’s address shows what it holds', async ({ page, engine, open }) => {
  const event = [
    'BEGIN:VEVENT',
    'UID:1',
    'DTSTART:20980105T100000Z',
    'RRULE:FREQ=WEEKLY',
    'SUMMARY:Choir',
    'END:VEVENT',
  ]
  const calendar = ['BEGIN:VCALENDAR', 'VERSION:2.0', ...event, 'END:VCALENDAR', ''].join('\r\n')
  const server = createServer((_, response) => response.end(calendar)).listen(0, '127.0.0.1')
  try {
    await once(server, 'listening')
    await open('#/today')
    await line(page).fill(`http://127.0.0.1:${(server.address() as AddressInfo).port}/club.ics`)
    await line(page).press('Enter')
    await expect(page.getByRole('dialog')).toContainText('Choir')
    expect(await jobsOf(engine)).toEqual([])
  } finally {
    server.close()
  }
})

test('a guess is told, and a refusal keeps the text', async ({ page, engine, open }) => {
  await open('#/today')
  await line(page).fill('call tomorrow at 3')
  await expect(preview(page)).toContainText('Read “3” as 15:00')
  await line(page).fill('party feb 30')
  await line(page).press('Enter')
  await expect(line(page)).toHaveAttribute('aria-invalid', 'true')
  await expect(preview(page)).toHaveText('There is no such date as “feb 30”.')
  await expect(line(page)).toHaveValue('party feb 30')
  expect((await engine.call('jobs.list', {})).total).toBe(0)
})

test('Enter saves the text as typed while the preview lags, and once', async ({ page, engine, open }) => {
  await open('#/today')
  await line(page).fill('tea in 4 min')
  await expect(preview(page)).toContainText('tea')
  let release = () => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  await page.route('**/call', async (route) => {
    if (route.request().postData()?.includes('"phrase.')) await held
    await route.continue()
  })
  await line(page).fill('')
  await line(page).pressSequentially('eggs in 45 min\n\nrice in 2h\nnext')
  release()
  await expect
    .poll(async () => (await engine.call('jobs.list', { sort: 'name' })).jobs.map(({ name }) => name))
    .toEqual(['eggs', 'rice'])
  await expect(line(page)).toHaveValue('next')
})

test('“run NAME” adds one run, and offers the reminder', async ({ page, engine, open }) => {
  const job = { name: 'Backup', schedule: { kind: 'manual' }, action: { kind: 'script', command: 'true' } } as const
  await engine.call('jobs.save', { job })
  await open('#/today')
  await line(page).fill('in 2h run Backup')
  await expect(preview(page)).toContainText('One extra run')
  await line(page).press('Enter')
  await expect.poll(async () => (await engine.call('jobs.get', { job: 'Backup' })).state.extra).toHaveLength(1)
  expect((await engine.call('jobs.list', {})).jobs).toMatchObject([job])

  await line(page).fill('in 3h run Backup')
  await page.getByRole('button', { name: 'Remind me instead' }).click()
  await expect(page.getByRole('button', { name: 'Run Backup instead' })).toBeVisible()
  await page.keyboard.press('Enter')
  await expect
    .poll(async () => (await engine.call('jobs.list', {})).jobs.map(({ name }) => name))
    .toContain('run Backup')
  expect((await engine.call('jobs.get', { job: 'Backup' })).state.extra).toHaveLength(1)
})

test('a command is shown as one, and markup stays text', async ({ page, open }) => {
  await open('#/today')
  await line(page).fill('every monday at 6am $ echo tomorrow')
  await expect(page.locator('mark')).toHaveText(['every monday', 'at 6am', '$ echo tomorrow'])
  await expect(preview(page).locator('code')).toHaveText('echo tomorrow')
  await line(page).fill(`${MARKUP} in 1h`)
  await expect(preview(page).locator('strong')).toHaveText(MARKUP)
  await expect(page.locator('#injected')).toHaveCount(0)
})

async function clickOn(page: Page, words: string) {
  const box = (await page.locator('mark', { hasText: words }).boundingBox())!
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2)
}

test('a line in doubt marks the word, and Enter saves nothing until a reading is chosen', async ({
  page,
  engine,
  open,
}) => {
  await open('#/today')
  await line(page).fill('dentist firday 3pm')
  await expect(page.locator('mark.doubt')).toHaveText('firday')
  await expect(answers(page)).toHaveCount(3)
  await expect(selected(page)).toHaveCount(0)
  await line(page).press('Enter')
  await expect(selected(page)).toContainText('“dentist”')
  await expect(line(page)).toHaveValue('dentist firday 3pm')
  expect((await engine.call('jobs.list', {})).total).toBe(0)
  await expectAccessible(page)

  await line(page).press('Enter')
  await expect.poll(async () => (await engine.call('jobs.list', {})).jobs.map(({ name }) => name)).toEqual(['dentist'])
})

test('a click moves a marked word between title and time, and the choice outlasts more typing', async ({
  page,
  engine,
  open,
}) => {
  const title = preview(page).locator('strong')
  await open('#/today')
  await line(page).fill('friday report at 23:59')
  await expect(title).toHaveText('report')
  await clickOn(page, 'friday')
  await expect(title).toHaveText('friday report')
  await line(page).press('Alt+Enter')
  await expect(title).toHaveText('report')
  await line(page).press('Alt+Enter')
  await expect(title).toHaveText('friday report')
  await line(page).press('End')
  await line(page).pressSequentially(' to Ana')
  await expect(title).toHaveText('friday report to Ana')
  await line(page).press('Enter')
  await expect
    .poll(async () => (await engine.call('jobs.list', {})).jobs.map(({ name }) => name))
    .toEqual(['friday report to Ana'])
})

test('a half-typed line outlasts a change of view', async ({ page, open }) => {
  await open('#/today')
  await line(page).fill('call dentist in')
  await page.getByRole('link', { name: 'History' }).click()
  await expect(line(page)).toBeHidden()
  await page.getByRole('link', { name: 'Today' }).click()
  await expect(line(page)).toHaveValue('call dentist in')
})

test('Enter and Escape belong to an input method while it composes', async ({ page, engine, open }) => {
  const devtools = await page.context().newCDPSession(page)
  const compose = () => devtools.send('Input.imeSetComposition', { text: 'kai', selectionStart: 3, selectionEnd: 3 })
  await open('#/today')
  await line(page).pressSequentially('in 20 min ')
  await compose()
  await page.keyboard.press('Enter')
  await open('#/new')
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused()
  for (const key of ['Escape', 'Enter', 'Control+Enter']) {
    await compose()
    await page.keyboard.press(key)
  }
  await expect(page.getByRole('status', { name: 'Schedule preview' })).toContainText('09:00')
  await expect(page.getByRole('dialog')).toHaveAccessibleName('New reminder')
  expect((await engine.call('jobs.list', {})).total).toBe(0)
})
