import { mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { HOUR_MS } from '../../shared/duration'
import { until } from '../support/product'
import { expect, expectAccessible, MARKUP, test } from './fixtures'
import { reminder, script, WAIT_FOR_EVER } from './jobs'

test('the first run offers a few starters, and one of them makes a working job', async ({ page, engine, open }) => {
  await open()
  const starters = page.getByRole('region', { name: 'Start with one of these' })
  await expect(starters.getByRole('listitem')).toHaveCount(4)
  await expect(page.getByRole('navigation')).not.toContainText(/script|backup|job/i)
  await expectAccessible(page)

  await starters.getByRole('button', { name: /Watch disk space/ }).click()
  await page.getByRole('dialog').locator('button[type=submit]').click()
  await expect(page.getByRole('region', { name: 'Up next' })).toContainText('Watch disk space')
  await expect(starters).toBeHidden()
  await expect(page.getByRole('navigation')).toContainText(/New job.*Jobs.*Pause scripts/s)

  await engine.call('jobs.run', { job: 'Watch disk space' })
  await page.getByRole('region', { name: 'Recently' }).getByRole('button').click()
  await expect(page.getByRole('region', { name: 'Output' })).toContainText(/The disk is \d+% full/)
})

test('what needs attention and what is running arrive by themselves, as text', async ({ page, engine, open }) => {
  await open()
  await expect(page.getByText('Start with one of these')).toBeVisible()
  for (const job of [
    reminder(MARKUP, { action: { kind: 'reminder', message: MARKUP } }),
    script('Broken', `echo '${MARKUP}'; exit 3`),
    script('Slow', WAIT_FOR_EVER),
  ])
    await engine.call('jobs.run', { job: (await engine.call('jobs.save', { job })).job.id })

  const items = page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem')
  const [reminded, failed] = [
    items.filter({ has: page.getByRole('img', { name: 'Reminder' }) }),
    items.filter({ hasText: 'Broken' }),
  ]
  await expect(reminded.getByText(MARKUP, { exact: true })).toHaveCount(2)
  await expect(page.getByRole('link', { name: /^Today 2/ })).toBeVisible()
  await expect(page.getByRole('region', { name: 'Running' })).toContainText('Slow')
  await expectAccessible(page)

  await failed.getByRole('button', { name: 'Open log' }).click()
  await expect(page.getByRole('region', { name: 'Output' })).toHaveText(MARKUP)
  await expect(page.locator('#injected')).toHaveCount(0)
  await page.keyboard.press('Escape')
  await failed.getByRole('button', { name: 'Dismiss' }).click()
  await expect(failed).toHaveCount(0)

  await reminded.getByRole('button', { name: 'Snooze' }).click()
  await page.getByRole('menuitem', { name: '1 hour' }).click()
  await expect(page.getByRole('region', { name: 'Snoozed' })).toContainText('snoozed until')
  const [item] = (await engine.call('inbox.list', {})).items
  expect((item.snoozedUntil - Date.now()) / HOUR_MS).toBeCloseTo(1, 1)

  await page.getByRole('button', { name: 'Stop' }).click()
  await expect(page.getByRole('region', { name: 'Recently' }).getByRole('img', { name: 'Stopped' })).toBeVisible()
})

test('a pause, a storage problem and a lost engine are announced', async ({ page, engine, product, open }) => {
  await engine.call('jobs.save', { job: script('Sync', 'true') })
  await open()
  await page.getByRole('button', { name: 'Pause scripts…' }).click()
  await page.getByLabel('Until a date and time').check()
  await page.getByLabel('Resume at').fill('2020-01-01T09:00')
  await page.getByRole('button', { name: 'Pause', exact: true }).click()
  await expect(page.getByRole('alert')).toHaveText('Give a date and time in the future.')
  await page.getByLabel('Resume at').fill('2090-01-02T09:00')
  await page.keyboard.press('Enter')

  const notices = page.getByRole('complementary', { name: 'Notices' })
  await expect(notices).toContainText(/paused\s+until Mon,? 2 Jan 2090 09:00/)
  expect((await engine.call('status', {})).scriptsPaused).toEqual({ until: Date.parse('2090-01-02T09:00+01:00') })
  await notices.getByRole('button', { name: 'Resume' }).click()
  await expect(notices).toBeHidden()

  await engine.call('jobs.save', { job: reminder('Tea') })
  rmSync(join(product.home, 'runs'), { recursive: true, force: true })
  writeFileSync(join(product.home, 'runs'), 'a file where the journal should be')
  await engine.call('jobs.run', { job: 'Tea' })
  await expect(notices).toContainText('Nothing can be saved')

  await engine.stop()
  await expect(notices).toContainText('Tickwheel cannot be reached')
})

test('a dropped file, and pasted lines, open the import preview', async ({ page, engine, open }) => {
  await open('#/jobs')
  await expect(page.getByText('Start with one of these')).toBeVisible()
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer()
    data.items.add(new File(['0 9 * * * echo dropped\n'], 'crontab.txt'))
    return data
  })
  await page.dispatchEvent('main', 'dragover', { dataTransfer })
  await expect(page.getByText('Drop to import')).toBeVisible()
  await page.dispatchEvent('main', 'drop', { dataTransfer })
  await expect(page.getByRole('dialog')).toContainText('echo dropped')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()

  await page.evaluate(() => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', '0 9 * * * echo pasted\n')
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
  })
  await expect(page.getByRole('dialog')).toContainText('echo pasted')
  expect((await engine.call('status', {})).jobCount).toBe(0)
})

test('a long message unfolds, and the whole inbox is cleared after a question', async ({ page, engine, open }) => {
  for (const job of [
    reminder('Short'),
    reminder('Long', { action: { kind: 'reminder', message: 'Pack. '.repeat(200) } }),
  ])
    await engine.call('jobs.run', { job: (await engine.call('jobs.save', { job })).job.id })
  await open()
  await page.getByRole('button', { name: 'Show more' }).click()
  await expect(page.getByRole('button', { name: 'Show less' })).toBeVisible()
  await page.getByRole('button', { name: 'Clear all' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Clear all' }).click()
  await expect.poll(async () => (await engine.call('inbox.list', {})).total).toBe(0)
})

test('a backup waits until its new drive is accepted, and then shows its progress', async ({
  page,
  engine,
  product,
  open,
}) => {
  const [source, drive] = ['Documents', 'Drive'].map((name) => join(product.folder, name))
  for (const folder of [source, drive]) mkdirSync(folder)
  // All holes: it takes long to hash, and no room.
  writeFileSync(join(source, 'disk.img'), '')
  truncateSync(join(source, 'disk.img'), 30 * 2 ** 30)
  const action = { kind: 'backup', sources: [source], destination: drive }
  await engine.call('jobs.save', { job: { name: 'Nightly', schedule: { kind: 'manual' }, action } })
  rmSync(join(drive, '.tickwheel-drive'))
  await engine.call('jobs.run', { job: 'Nightly' })

  await open('#/jobs')
  await expect(page.getByText('Waiting for Drive.')).toBeVisible()
  await page.getByRole('button', { name: /^Actions for/ }).click()
  await page.getByRole('menuitem', { name: /new drive/ }).click()
  await page.getByRole('button', { name: 'Use this drive' }).click()
  await page.getByRole('link', { name: /^Today/ }).click()
  await expect(page.getByRole('progressbar')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Running' })).toContainText(/of 3\d(\.\d)? GB/)
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect(page.getByRole('region', { name: 'Recently' }).getByRole('img', { name: 'Stopped' })).toBeVisible()
})

test('a sudden loss is answered by one of its offers, and by nothing else', async ({ page, engine, product, open }) => {
  const [source, drive] = ['Documents', 'Drive'].map((name) => join(product.folder, name))
  for (const folder of [join(source, 'Photos'), drive]) mkdirSync(folder, { recursive: true })
  writeFileSync(join(source, 'letter.txt'), 'Dear all')
  for (let index = 0; index < 60; index++) writeFileSync(join(source, 'Photos', `${index}.jpg`), `picture ${index}`)
  const action = { kind: 'backup', sources: [source], destination: drive }
  await engine.call('jobs.save', { job: { name: 'Nightly', schedule: { kind: 'manual' }, action } })
  const backUp = async () => {
    await engine.call('jobs.run', { job: 'Nightly' })
    await until(async () => (await engine.call('status', {})).open.length === 0)
  }
  await backUp()
  rmSync(join(source, 'Photos'), { recursive: true })
  await backUp()

  await open()
  const alert = page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem')
  const [{ offers }] = (await engine.call('inbox.list', {})).items
  await expect(alert.getByRole('button')).toContainText(offers.map((offer) => offer.label))
  await expect(alert.getByRole('button', { name: 'Dismiss' })).toHaveCount(0)
  await expectAccessible(page)
  await alert.getByRole('button', { name: offers.find((offer) => offer.route).label }).click()
  await expect(page.getByRole('dialog')).toContainText('Documents')
  await open('#/today')
  await page.keyboard.press('Escape')
  await alert.getByRole('button', { name: offers.find((offer) => offer.call).label }).click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: offers.find((offer) => offer.call).label })
    .click()
  await expect(alert).toHaveCount(0)
})
