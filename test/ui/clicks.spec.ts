import { expect, test } from './fixtures'
import { inboxTitles, jobNames, remind, reminder, script, WAIT_FOR_EVER } from './jobs'

const inboxRows = (page) => page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem')
const doneButton = (page, name) => inboxRows(page).filter({ hasText: name }).getByRole('button', { name: 'Done' })

async function press(page, clickCount = 1) {
  await page.mouse.down({ clickCount })
  await page.mouse.up({ clickCount })
}

/** Changes the list and clicks as soon as that shows. The page's clock is held, however slow the machine is. */
async function pressJustAfter(page, change) {
  const count = await inboxRows(page).count()
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000)
  await change()
  while ((await inboxRows(page).count()) === count) await page.clock.runFor(100)
  await press(page)
  await page.clock.resume()
}

test.beforeEach(({ page }) => page.clock.install())

test('a double click on Done answers one reminder', async ({ page, engine, open }) => {
  for (const name of ['First', 'Second', 'Third']) await remind(engine, name)
  await open()
  await doneButton(page, 'Third').click()
  await expect(inboxRows(page)).toHaveCount(2)
  await press(page, 2)
  await doneButton(page, 'First').click()
  await expect.poll(() => inboxTitles(engine)).toEqual(['Second'])
})

test('a double click leaves open the dialog or menu that it opened', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: script('Tea', 'true') })
  await open('#/jobs')
  for (const [name, role] of [
    ['Pause scripts…', 'dialog'],
    ['Go to…', 'dialog'],
    ['Actions for Tea', 'menu'],
  ]) {
    await page.getByRole('button', { name }).click()
    await expect(page.getByRole(role)).toBeVisible()
    await press(page, 2)
    await page.clock.runFor(1000)
    await expect(page.getByRole(role)).toBeVisible()
    await page.mouse.click(5, 400)
    await expect(page.getByRole(role)).toBeHidden()
  }
})

test('a click goes to the row that was under the pointer before the list moved', async ({ page, engine, open }) => {
  await remind(engine, 'Seen')
  await open()
  await doneButton(page, 'Seen').hover()
  await pressJustAfter(page, () => remind(engine, 'Unseen'))
  await expect.poll(() => inboxTitles(engine)).toEqual(['Unseen'])
})

test('a click aimed at a row that has gone does nothing, and a later one acts', async ({ page, engine, open }) => {
  for (const name of ['Stays', 'Goes']) await remind(engine, name)
  await open()
  await doneButton(page, 'Goes').hover()
  await pressJustAfter(page, () => engine.call('inbox.done', { items: ['Goes'] }))
  await remind(engine, 'Later')
  await expect(inboxRows(page)).toHaveText([/Later/, /Stays/])
  await page.clock.runFor(1000)
  await press(page)
  await expect.poll(() => inboxTitles(engine)).toEqual(['Stays'])
})

test('an open menu keeps its job and its items while the list changes', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: script('Mine', WAIT_FOR_EVER) })
  await open('#/jobs')
  await page.getByRole('button', { name: 'Actions for Mine' }).click()
  const items = await page.getByRole('menuitem').allTextContents()
  await engine.call('jobs.save', { job: reminder('Another') })
  await engine.call('jobs.run', { job: 'Mine' })
  await expect(page.getByRole('listitem')).toHaveText([/Another/, /Mine.*Running/s])
  expect(await page.getByRole('menuitem').allTextContents()).toEqual(items)
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect.poll(() => jobNames(engine)).toEqual(['Another'])
})

test('Clear all leaves a reminder that came while it asked', async ({ page, engine, open }) => {
  for (const name of ['One', 'Two']) await remind(engine, name)
  await open()
  await page.getByRole('button', { name: 'Clear all' }).click()
  await expect(page.getByRole('dialog')).toContainText('all 2 items')
  await remind(engine, 'New')
  await page.getByRole('dialog').getByRole('button', { name: 'Clear all' }).click()
  await expect.poll(() => inboxTitles(engine)).toEqual(['New'])
})

test('a message that stays leaves a dialog’s buttons free', async ({ page, engine, open }) => {
  await page.setViewportSize({ width: 760, height: 480 })
  await engine.call('jobs.save', { job: reminder('Tea') })
  await open('#/jobs')
  await expect(page.getByRole('listitem')).toHaveCount(1)
  await engine.stop()
  await page.getByRole('button', { name: 'Tea', exact: true }).press('Delete')
  const message = page.getByRole('status', { name: 'Messages' })
  await expect(message).toContainText('cannot be reached')
  await page.keyboard.press('n')
  const dialog = await page.getByRole('dialog').boundingBox()
  expect(dialog.y + dialog.height).toBeLessThanOrEqual((await message.boundingBox()).y)
})
