import { expect, expectAccessible, MARKUP, test } from './fixtures'
import { asImport, cron, reminder, script, WAIT_FOR_EVER } from './jobs'

test('a job is run, stopped, paused, disabled, duplicated, deleted and brought back', async ({
  page,
  engine,
  open,
}) => {
  await engine.call('jobs.save', { job: script(MARKUP, WAIT_FOR_EVER, { ...cron('0 4 1 1 *'), tags: [MARKUP] }) })
  await open('#/jobs')
  const rows = page.getByRole('list', { name: 'Jobs' }).getByRole('listitem')
  const choose = async (name: string) => {
    await rows
      .first()
      .getByRole('button', { name: /^Actions for/ })
      .click()
    await page.getByRole('menuitem', { name, exact: true }).click()
  }

  await choose('Run now')
  await expect(rows).toContainText('Running')
  await rows.getByRole('button', { name: /^Stop/ }).click()
  await expect(rows.getByRole('link', { name: 'Recent runs: 1 stopped' })).toBeVisible()

  await choose('Pause…')
  await page.getByRole('button', { name: 'Pause', exact: true }).click()
  await expect(rows).toContainText('Paused')
  await expectAccessible(page)
  await choose('Resume')
  await expect(rows).not.toContainText('Paused')

  await rows.getByRole('switch').click()
  await expect(rows).toContainText('Disabled')
  await page.keyboard.press('ControlOrMeta+z')
  await expect(rows.getByRole('switch')).toBeChecked()

  await choose('Duplicate…')
  await page.getByRole('dialog').locator('button[type=submit]').click()
  await expect(rows).toHaveCount(2)
  await choose('Delete')
  await expect(rows).toHaveCount(1)
  await expect(rows).toContainText(`${MARKUP} copy`)
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect(rows).toHaveCount(2)
  await expect(page.locator('#injected')).toHaveCount(0)
})

test('jobs are paged, searched, sorted and changed in bulk', async ({ page, engine, open }) => {
  const many = Array.from({ length: 30 }, (_, index) => reminder(`Job ${index + 10}`, { tags: ['many'] }))
  await engine.call('transfer.import', asImport([...many, reminder('给妈妈打电话', cron('0 4 1 1 *'))]))
  await open('#/jobs')
  const rows = page.getByRole('list', { name: 'Reminders' }).getByRole('listitem')
  await expect(rows).toHaveCount(25)
  await page.getByRole('button', { name: 'Next page' }).click()
  await expect(page.getByText('26–31 of 31')).toBeVisible()

  await page.getByRole('searchbox').fill('妈妈')
  await expect(rows).toHaveText([/给妈妈打电话/])
  await page.getByRole('searchbox').clear()
  await page.getByLabel('Sort').selectOption('By next time')
  await expect(rows).toHaveCount(25)
  await expect(rows.first()).toContainText('给妈妈打电话')

  await page.getByLabel('Select Job 10').check()
  await page.getByLabel('Select Job 12').click({ modifiers: ['Shift'] })
  const bar = page.getByRole('group', { name: 'Selected jobs' })
  await expect(bar).toContainText('3 selected')
  await bar.getByRole('button', { name: 'Tag…' }).click()
  await page.getByRole('dialog').getByLabel('Tag', { exact: true }).fill('few')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.getByLabel('Tag', { exact: true }).selectOption('few')
  await expect(rows).toHaveText([/Job 10/, /Job 11/, /Job 12/])

  await page.getByLabel('Tag', { exact: true }).selectOption('many')
  await page.getByLabel('Select Job 13').check()
  await bar.getByRole('button', { name: 'Select all 30' }).click()
  await bar.getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('Nothing matches')).toBeVisible()
  expect((await engine.call('jobs.list', {})).jobs.map((job) => job.name)).toEqual(['给妈妈打电话'])
})

test('an imported script is enabled only after its command has been shown', async ({ page, engine, open }) => {
  await engine.call('transfer.import', asImport([script('Imported', 'echo from elsewhere')], false))
  await open('#/jobs')
  await page.getByLabel('Select Imported').check()
  await page.getByRole('button', { name: 'Enable', exact: true }).click()
  await expect(page.getByRole('dialog')).toContainText('echo from elsewhere')
  await page.getByRole('button', { name: 'Cancel' }).click()
  expect((await engine.call('jobs.get', { job: 'Imported' })).enabled).toBe(false)

  await page.getByRole('button', { name: 'Approve Imported' }).click()
  await page.getByRole('button', { name: 'Approve and enable' }).click()
  await expect(page.getByRole('switch', { name: 'Enable Imported' })).toBeChecked()
})

test('the keyboard alone reaches views, jobs and commands', async ({ page, engine, open }) => {
  await engine.call(
    'transfer.import',
    asImport([script('First', 'true'), script('Second', 'true'), script('Third', 'true')]),
  )
  await open('#/settings')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Settings')
  for (const [index, view] of ['Today', 'Upcoming', 'Timeline', 'History', 'Jobs'].entries()) {
    await page.keyboard.press(String(index + 1))
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(view)
  }
  const title = (name: string) => page.getByRole('button', { name, exact: true })
  await expect(title('First')).toBeVisible()
  for (const key of ['ArrowDown', 'ArrowDown', 'Delete']) await page.keyboard.press(key)
  await expect(title('Second')).toBeHidden()
  await expect(title('Third')).toBeFocused()
  const actions = page.getByRole('button', { name: 'Actions for Third' })
  for (const leave of ['Escape', 'Tab']) {
    await actions.press('Enter')
    await expect(page.getByRole('menuitem', { name: 'Run now' })).toBeFocused()
    await page.keyboard.press(leave)
    await expect(page.getByRole('menu')).toBeHidden()
    await expect(actions).toBeFocused()
  }
  await page.keyboard.press('/')
  await expect(page.getByRole('searchbox')).toBeFocused()

  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('combobox', { name: 'Go to a job or command' }).pressSequentially('thi')
  await expect(page.getByRole('dialog').getByRole('option')).toHaveText([/Third/, /Run Third now/])
  await expectAccessible(page)
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key)
  await expect(page.getByRole('link', { name: 'Recent runs: 1 succeeded' })).toBeVisible()
})

test('a selection spans pages, and outlasts unticking, tagging and Cancel', async ({ page, engine, open }) => {
  await engine.call(
    'transfer.import',
    asImport(Array.from({ length: 60 }, (_, index) => reminder(`Job ${index + 10}`))),
  )
  await open('#/jobs')
  const bar = page.getByRole('group', { name: 'Selected jobs' })
  await page.getByLabel('Select Job 10').check()
  await bar.getByRole('button', { name: 'Select all 60' }).click()
  await page.getByLabel('Select Job 11').click()
  await expect(bar).toContainText('59 selected')

  await bar.getByRole('button', { name: 'Pause…' }).click()
  await page.getByRole('button', { name: 'Cancel' }).click()
  await bar.getByRole('button', { name: 'Tag…' }).click()
  await page.getByRole('dialog').getByLabel('Tag', { exact: true }).fill('home, money')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(await engine.call('jobs.list', { tag: 'money', limit: 0 })).toMatchObject({
    total: 59,
    tags: ['home', 'money'],
  })

  await engine.call('jobs.remove', { jobs: ['Job 69'] })
  await expect(bar).toContainText('58 selected')
  await bar.getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByRole('listitem')).toHaveText([/Job 11/])
  await expect(bar).toBeHidden()
})

test('the message of Run now follows the run', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: script('Checked', 'sleep 1; exit 3', { conditions: { check: 'false' } }) })
  await open('#/jobs')
  await page.getByRole('button', { name: 'Checked', exact: true }).press('r')
  await page.getByRole('button', { name: 'Run anyway' }).click()
  await expect(page.getByRole('status', { name: 'Messages' })).toContainText(/Checked: .*status 3/)
})

test('jobs of one name and a deleted leader are not shown by id, and search ignores accents', async ({
  page,
  engine,
  open,
}) => {
  const ids = []
  for (const name of ['Café', 'Café', 'Gone'])
    ids.push((await engine.call('jobs.save', { job: script(name, 'true') })).job.id)
  for (const job of ids.slice(1))
    await engine.call('jobs.save', { job: script('Follower', 'true', { schedule: { kind: 'after', job } }) })
  await engine.call('jobs.remove', { jobs: ['Gone'] })
  await open('#/jobs')
  await expect(page.getByRole('listitem')).toHaveCount(4)
  await expect(page.getByRole('main')).not.toContainText(new RegExp(ids.join('|')))
  await page.getByRole('searchbox').fill('cafe')
  await expect(page.getByRole('listitem')).toHaveText([/Café/, /Café/])
})
