import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { until } from '../support/product'
import { expect, expectAccessible, MARKUP, test, ZONE } from './fixtures'
import { cron, reminder, script } from './jobs'
import { Past } from './past'

test('a run shows its facts, and its output live, coloured, searchable and as text', async ({
  page,
  engine,
  product,
  open,
}) => {
  const gate = join(product.folder, 'gate')
  const command = `printf 'one \\033[31mred\\033[0m word\\n%s\\n' '${MARKUP}'; until [ -e '${gate}' ]; do sleep 0.1; done; seq 300; echo 'another RED word'; exit 3`
  const { job } = await engine.call('jobs.save', { job: script('Talker', command) })
  const { runs } = await engine.call('jobs.run', { job: job.id })
  await open(`#/history?job=${job.id}&run=${runs[0].id}`)

  const dialog = page.getByRole('dialog', { name: 'Talker' })
  const output = dialog.getByRole('region', { name: 'Output' })
  await expect(output).toHaveText(`one red word ${MARKUP}`)
  await expect(output.getByText('red', { exact: true })).toHaveCSS('color', 'rgb(191, 39, 50)')
  await expect(dialog.getByRole('button', { name: 'Stop' })).toBeVisible()

  writeFileSync(gate, '')
  await expect(dialog.locator('dl')).toHaveText(/Due.+Started.+Duration.+Attempt\s*1\s*Exit status\s*3/)
  await expect(output).toContainText('another RED word')
  expect(await output.evaluate((pane) => pane.scrollHeight - pane.scrollTop - pane.clientHeight)).toBeLessThan(2)

  await page.keyboard.press('ControlOrMeta+f')
  await page.keyboard.type('red word')
  await expect(dialog.getByText('1 of 2')).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(output.locator('.current')).toHaveText('RED word')
  await expect(output.locator('.current')).toBeInViewport()
  await expect(page.locator('#injected')).toHaveCount(0)
  await expectAccessible(page)
})

test('history is filtered, searched, charted and exported', async ({ page, engine, open }) => {
  await engine.call('jobs.save', {
    job: script('=Flaky', 'test ! -e "$TICKWHEEL_HOME/../ran" && touch "$TICKWHEEL_HOME/../ran"'),
  })
  await engine.call('jobs.save', { job: script('Steady', 'echo needle') })
  await open('#/history')
  await expect(page.getByText('Nothing has happened yet')).toBeVisible()
  for (const job of ['=Flaky', '=Flaky', 'Steady']) {
    await engine.call('jobs.run', { job })
    await until(async () => (await engine.call('status', {})).open.length === 0)
  }

  const rows = page.getByRole('main').getByRole('listitem')
  await expect(rows).toHaveText([/Steady/, /=Flaky/, /=Flaky/])
  // With the engine suspended the search cannot end by itself.
  engine.child.kill('SIGSTOP')
  await page.getByLabel('Search history').fill('needle')
  await page.getByRole('button', { name: 'Stop' }).click()
  engine.child.kill('SIGCONT')
  await expect(rows).toHaveCount(0)
  await page.getByRole('button', { name: 'Keep searching' }).click()
  await expect(rows).toHaveText([/Steady/])
  await page.getByLabel('Search history').clear()
  await page.getByLabel('To', { exact: true }).fill('2020-01-01')
  await page.getByRole('button', { name: 'Clear the filters' }).click()

  await page.getByRole('button', { name: 'Job: All jobs' }).click()
  await page.getByRole('option', { name: '=Flaky' }).click()
  const stats = page.getByRole('region', { name: 'Statistics' })
  await expect(stats).toContainText(/Success rate\s*50%/)
  await expect(stats.getByRole('button')).toHaveCount(2)
  await page.getByLabel('Outcome').selectOption('Failed')
  await expect(rows).toHaveCount(1)
  await expectAccessible(page)

  const download = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Export CSV' }).click()
  const lines = readFileSync(await (await download).path(), 'utf8')
    .trim()
    .split('\r\n')
  expect(lines).toEqual([expect.stringContaining('job,outcome'), expect.stringMatching(/^'=Flaky,failed,/)])
})

test('after a sleep, the timeline says why a slot did not run, and history pages', async ({ page, product }) => {
  const start = Math.floor(Date.now() / HOUR_MS) * HOUR_MS - 20 * HOUR_MS
  const past = new Past(product.home, ZONE, start + MINUTE_MS)
  await past.open()
  await past.call('jobs.save', { job: reminder(MARKUP, { ...cron('*/10 * * * *'), missed: 'skip' }) })
  await past.live(start + 8 * HOUR_MS + MINUTE_MS)
  past.sleep(start + 13 * HOUR_MS + 5 * MINUTE_MS)
  await past.live(start + 14 * HOUR_MS)
  await past.service.close()
  const { url } = await product.serve()

  await page.goto(`${url}#/timeline`)
  const answer = page.getByRole('region', { name: 'Selected time' })
  await page.getByRole('option', { name: /^The computer was asleep/ }).click()
  await expect(answer).toContainText('Nothing could run for 5 hours')
  await page
    .getByRole('option', { name: /missed$/ })
    .first()
    .click()
  await expect(answer).toContainText(/missed.*asleep/i)
  await expectAccessible(page)
  await page.keyboard.press('ArrowLeft')
  await expect(answer).toContainText('succeeded')
  await page.keyboard.press('End')
  await expect(answer).toContainText('It will run')
  await expect(page.locator('#injected')).toHaveCount(0)

  await page.getByRole('link', { name: MARKUP }).click()
  const rows = page.getByRole('main').getByRole('listitem')
  await expect(rows).toHaveCount(40)
  await expect(rows.filter({ hasText: 'Missed 30 times' })).toContainText('asleep')
  await page.getByRole('button', { name: 'Older' }).click()
  await expect(page.getByRole('button', { name: 'Older' })).toBeDisabled()
  await expect(rows).not.toHaveCount(40)
  await page.getByRole('button', { name: 'Newer' }).click()
  await expect(rows).toHaveCount(40)
})

test('a catch-up says when it ran, and a crash does not claim a time', async ({ page, product }) => {
  const start = Math.floor(Date.now() / HOUR_MS) * HOUR_MS - 10 * HOUR_MS
  const past = new Past(product.home, ZONE, start)
  await past.open()
  const at = new Date(start + HOUR_MS).toISOString()
  await past.call('jobs.save', { job: reminder('Late', { schedule: { kind: 'once', at } }) })
  await past.service.close()
  const crashed = await product.serve()
  await until(async () => (await crashed.call('history.list', {})).runs.some(({ endedAt }) => endedAt))
  await crashed.stop('SIGKILL')
  const { url } = await product.serve()

  await page.goto(`${url}#/timeline`)
  const answer = page.getByRole('region', { name: 'Selected time' })
  const lane = (name) => page.getByRole('listbox', { name })
  await lane('Late').press('End')
  await expect(answer).toContainText(/It ran late, at \d\d:\d\d/)
  await lane('Asleep or closed').press('End')
  await expect(answer).toContainText('ended without warning, at some time after')
  await page.getByRole('link', { name: 'History' }).click()
  await expect(page.getByRole('main').getByRole('listitem')).toContainText(/Due (\w+ )?\d\d:00/)
})

test('output that was removed is not called no output', async ({ page, engine, product, open }) => {
  const { job } = await engine.call('jobs.save', { job: script('Talker', 'echo hello') })
  const { runs } = await engine.call('jobs.run', { job: job.id })
  await until(async () => (await engine.call('status', {})).open.length === 0)
  rmSync(join(product.home, 'logs'), { recursive: true })
  await open(`#/history?job=${job.id}&run=${runs[0].id}`)
  await expect(page.getByRole('region', { name: 'Output' })).toContainText('The output was removed')
})
