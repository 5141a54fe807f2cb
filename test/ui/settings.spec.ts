import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, MARKUP, test } from './fixtures'
import { asImport, cron, reminder, script } from './jobs'

test('settings are saved as they change, and a bad value is explained at its field', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: script('Sync', 'true') })
  await open('#/settings')
  const pool = page.getByLabel('Scripts and backups at once')
  await pool.fill('99')
  await pool.blur()
  await expect(pool).toHaveAccessibleDescription(/from 1 to 64/)
  await expect(pool).toHaveValue('99')
  await expectAccessible(page)

  await pool.fill('2')
  await page.getByLabel('Space for history (MB)').fill('50')
  await page.getByLabel('Space for output (MB)').fill('60')
  await page.getByLabel('Keep history for').selectOption('30 days')
  await page.getByRole('radio', { name: 'Dark' }).click()
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(25, 25, 29)')
  await expect
    .poll(() => engine.call('settings.get', {}))
    .toMatchObject({ poolSize: 2, maxHistoryMb: 50, maxLogsMb: 60, keepHistoryFor: '30d', theme: 'dark' })
})

test('a date set is checked, saved, and kept while a job uses it', async ({ page, engine, open }) => {
  await open('#/settings')
  await page.getByRole('button', { name: 'New list' }).click()
  await page.getByLabel('Name').fill('Holidays')
  await page.getByLabel('Dates').fill('12-25\nEaster')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByLabel('Dates')).toHaveAccessibleDescription(/"Easter" is not a date/)
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Keep editing' }).click()
  await page.getByLabel('Dates').fill('12-25, 2090-08-01 .. 2090-08-14\n')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(await engine.call('exclusions.list', {})).toEqual([
    { name: 'Holidays', dates: ['12-25', '2090-08-01..2090-08-14'] },
  ])

  await engine.call('jobs.save', { job: reminder('Stand-up', cron('0 9 * * *', { exclude: ['Holidays'] })) })
  await page.getByRole('button', { name: 'Delete Holidays' }).click()
  await expect(page.getByRole('status', { name: 'Messages' })).toContainText('Stand-up')
  expect(await engine.call('exclusions.list', {})).toHaveLength(1)

  await page.getByRole('button', { name: 'Edit Holidays' }).click()
  await page.getByLabel('Name').fill('Days off')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect((await engine.call('jobs.get', { job: 'Stand-up' })).schedule).toMatchObject({ exclude: ['Days off'] })
})

test('a date set that was deleted while it was open comes back only when asked', async ({ page, engine, open }) => {
  await engine.call('exclusions.put', { set: { name: 'Off', dates: ['01-01'] } })
  await open('#/settings')
  await page.getByRole('button', { name: 'Edit Off' }).click()
  await page.getByLabel('Dates').fill('01-01 12-25')
  await engine.call('exclusions.remove', { name: 'Off' })
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByText('renamed or deleted meanwhile')).toBeVisible()
  expect(await engine.call('exclusions.list', {})).toEqual([])
  await page.getByRole('button', { name: 'Save mine anyway' }).click()
  await expect.poll(() => engine.call('exclusions.list', {})).toEqual([{ name: 'Off', dates: ['01-01', '12-25'] }])
})

test('a date set takes working days, and dates from a calendar file', async ({ page, engine, open }) => {
  const events = [
    ['20900101', 'New Year'],
    ['20900501', 'Labour Day'],
  ].flatMap(([date, name]) => [
    'BEGIN:VEVENT',
    `UID:${date}`,
    `DTSTART;VALUE=DATE:${date}`,
    `SUMMARY:${name}`,
    'END:VEVENT',
  ])
  const calendar = ['BEGIN:VCALENDAR', 'VERSION:2.0', 'X-WR-CALNAME:Public holidays', ...events, 'END:VCALENDAR']
  const choose = (text: string) =>
    page
      .getByRole('dialog')
      .locator('[type=file]')
      .setInputFiles({ name: 'days.ics', mimeType: 'text/calendar', buffer: Buffer.from(text) })
  await open('#/settings')
  await page.getByRole('button', { name: 'New list' }).click()
  await page.getByLabel('Dates').fill('12-25\n2090-01-01')
  await choose('a shopping list')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/calendar/i)
  await choose(calendar.join('\r\n'))
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Added 1 line from days.ics.')
  await page.getByLabel('Extra working days').fill('2090-02-30')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByLabel('Extra working days')).toHaveAccessibleDescription(/2090-02-30/)
  await expectAccessible(page)
  await page.getByLabel('Extra working days').fill('2090-05-06')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(await engine.call('exclusions.list', {})).toEqual([
    { name: 'Public holidays', dates: ['12-25', '2090-01-01', '2090-05-01'], workdays: ['2090-05-06'] },
  ])
})

test('quiet hours are switched on and moved, and keep their times when switched off or left', async ({
  page,
  engine,
  open,
}) => {
  const hours = async () => (await engine.call('settings.get', {})).quietHours
  await open('#/settings')
  await page.getByRole('switch', { name: 'Quiet hours' }).click()
  await expect.poll(hours).toEqual({ from: '22:00', to: '07:00' })
  await page.getByLabel('Quiet until').fill('06:30')
  await page.getByLabel('Quiet until').blur()
  await expect.poll(hours).toEqual({ from: '22:00', to: '06:30' })
  await page.getByRole('switch', { name: 'Quiet hours' }).click()
  await expect.poll(hours).toEqual({ from: '22:00', to: '06:30', off: true })
  await page.getByRole('switch', { name: 'Quiet hours' }).click()
  await expect(page.getByLabel('Quiet until')).toHaveValue('06:30')
  await page.getByLabel('Quiet from').fill('23:15')
  await page.evaluate(() => (location.hash = '#/today'))
  await expect.poll(hours).toEqual({ from: '23:15', to: '06:30' })
})

test('settings that arrive again leave a half-typed time, and a save on its way, alone', async ({
  page,
  engine,
  open,
}) => {
  await engine.call('settings.update', { quietHours: { from: '22:00', to: '07:00' } })
  await open('#/settings')
  const until = page.getByLabel('Quiet until')
  const changeElsewhere = async (maxHistoryMb) => {
    await engine.call('settings.update', { maxHistoryMb })
    await expect(page.getByLabel('Space for history (MB)')).toHaveValue(String(maxHistoryMb))
  }
  await until.fill('06:30')
  await changeElsewhere(7)
  await expect(until).toHaveValue('06:30')

  let release
  const released = new Promise((resolve) => (release = resolve))
  await page.route('**/call', async (route) => {
    if (route.request().postDataJSON().name === 'settings.update') await released
    await route.continue()
  })
  await until.blur()
  await changeElsewhere(8)
  await expect(until).toHaveValue('06:30')
  release()
  await expect.poll(async () => (await engine.call('settings.get', {})).quietHours.to).toBe('06:30')
})

test('a setting that could not be saved shows its stored value again', async ({ page, open }) => {
  await open('#/settings')
  const keep = page.getByLabel('Keep history for')
  await expect(keep).toHaveValue('365d')
  await page.route('**/call', (route) => route.abort())
  await keep.selectOption('30 days')
  await expect(keep).toHaveAccessibleDescription(/cannot be reached/)
  await expect(keep).toHaveValue('365d')
  await page.getByRole('radio', { name: 'Dark' }).click()
  await expect(page.getByRole('radio', { name: 'System' })).toBeChecked()
  await page.getByRole('switch', { name: 'Quiet hours' }).click()
  await expect(page.getByRole('switch', { name: 'Quiet hours' })).not.toBeChecked()
})

test('an earlier job list is restored, after saying what that will do', async ({ page, product, engine, open }) => {
  await engine.call('jobs.save', { job: reminder('Kept') })
  // As if a new day began.
  rmSync(join(product.home, 'copies'), { recursive: true, force: true })
  await engine.call('jobs.save', { job: reminder('Added later') })
  await open('#/settings')
  await page.getByRole('region', { name: 'Earlier job lists' }).getByRole('button').last().click()
  await expect(page.getByRole('dialog')).toContainText('before the first change on')
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(['Deletes 1 job: Added later'])
  await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByRole('button', { name: 'Undo' })).toBeVisible()
  expect((await engine.call('jobs.list', {})).jobs.map((job) => job.name)).toEqual(['Kept'])
})

test('the desktop app offers start at login, and reports a shortcut clash', async ({ page, engine, open }) => {
  // The preload's place is taken by a bridge to the same engine, on a desktop where one shortcut is in use.
  await page.addInitScript(() => {
    const send = async (name, input) =>
      (await fetch('call', { method: 'POST', body: JSON.stringify({ name, input }) })).json()
    window.tickwheel = {
      async call(name, input) {
        if (name !== 'desktop.info') return send(name, input)
        const { shortcut } = (await send('settings.get', {})).value
        return {
          ok: true,
          value: { shortcutProblem: shortcut === 'CommandOrControl+Alt+T' ? 'It is taken.' : undefined },
        }
      },
      subscribe: (listener) => (new EventSource('events').onmessage = ({ data }) => listener(JSON.parse(data))),
    }
  })
  await open('#/settings')
  const shortcut = page.getByLabel('Quick entry shortcut')
  await shortcut.press('ControlOrMeta+Alt+t')
  await expect(shortcut).toHaveAccessibleDescription(/It is taken/)
  await page.getByRole('button', { name: 'Remove the shortcut' }).click()
  await expect(shortcut).not.toHaveAccessibleDescription(/It is taken/)

  const offer = page.getByRole('button', { name: 'Start at login' })
  await expect(offer).toBeHidden()
  await engine.call('jobs.save', { job: reminder('First') })
  await offer.click()
  await expect(offer).toBeHidden()
  await expect(page.getByRole('switch', { name: 'Start at login' })).toBeChecked()
})

test('no view is wider than a 720 px window at 200% zoom, whatever the names', async ({ page, engine, open }) => {
  const names = [MARKUP, 'W'.repeat(300), '每周给妈妈打电话问问春节的安排'.repeat(8)]
  const jobs = names.map((name) => script(name, 'exit 1', { ...cron('0 4 * * *'), tags: [name] }))
  await engine.call('transfer.import', asImport(jobs))
  for (const job of names) await engine.call('jobs.run', { job })
  await page.setViewportSize({ width: 360, height: 380 })
  for (const view of [
    'today',
    'upcoming',
    'upcoming?as=dial',
    'upcoming?as=month',
    'timeline',
    'history',
    'jobs',
    'settings',
  ]) {
    await open(`#/${view}`)
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(new RegExp(view.split('?')[0], 'i'))
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
    const overflow = await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)
    expect(overflow, view).toBe(0)
    const squeezed = await page
      .locator('.item-title')
      .evaluateAll((titles) => titles.filter((title) => title.getBoundingClientRect().width < 40).length)
    expect(squeezed, view).toBe(0)
  }
})

test('China’s working days are added, and keep their country through an edit', async ({ page, engine, open }) => {
  const add = async () => {
    await page.getByRole('button', { name: 'Ready-made holidays' }).click()
    await page.getByRole('menuitem', { name: /China/ }).click()
  }
  const { set } = await engine.call('schedule.chinaDays', {})
  await open('#/settings')
  await add()
  await page.getByRole('button', { name: `Edit ${set.name}` }).click()
  await page.getByLabel('Dates to leave out').fill('2090-01-01')
  await page.getByLabel('Known until').fill('2090-12-31')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('region', { name: 'Holidays and days off' })).toContainText('2090-01-01')
  await add()
  await expect
    .poll(() => engine.call('exclusions.list', {}))
    .toEqual([{ ...set, dates: ['2090-01-01', ...set.dates], knownUntil: '2090-12-31' }])
})

test('the language is chosen', async ({ page, engine, open }) => {
  await open('#/settings')
  await page.getByLabel('Language').selectOption({ label: '简体中文' })
  await expect.poll(async () => (await engine.call('settings.get', {})).language).toBe('zh-CN')
})
