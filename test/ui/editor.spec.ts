import {
  button,
  choose,
  chooseKind,
  editor,
  expectError,
  field,
  fill,
  folder,
  preview,
  save,
  stored,
  unfold,
} from './editor-page'
import { expect, expectAccessible, MARKUP, test } from './fixtures'

test('daily, weekly and monthly schedules are picked, and previewed as they change', async ({ page, engine, open }) => {
  await open('#/new')
  await expect(field(page, 'Name')).toBeFocused()
  await fill(page, { Name: MARKUP, Time: '10:30' })
  await expect(preview(page)).toContainText('10:30')
  await expect(preview(page).locator('time')).toHaveCount(5)

  await choose(page, 'When', 'Weekly')
  await editor(page).getByRole('group', { name: 'On', exact: true }).getByRole('button', { pressed: true }).click()
  await expect(preview(page)).toHaveText('Choose at least one day.')
  await button(page, 'Save').click()
  await button(page, 'Tuesday').click()
  await button(page, 'Sunday').click()
  await expect(preview(page)).toContainText(/Tuesday and Sunday|Sunday and Tuesday/)
  await expectAccessible(page)

  await choose(page, 'When', 'Monthly')
  await button(page, 'Last').click()
  await expect(preview(page)).toContainText('last day')
  await editor(page).getByRole('radio', { name: 'By weekday' }).click()
  await choose(page, 'Which week', 'Last')
  await choose(page, 'Weekday', 'Friday')
  await save(page)
  expect((await stored(engine, MARKUP)).schedule).toEqual({ kind: 'cron', expression: '30 10 * * 5L', dialect: 'unix' })
})

test('words set the pickers, and half-understood words save nothing', async ({ page, engine, open }) => {
  await open('#/new')
  await fill(page, { Name: 'Payroll', 'Or in words': 'every friday or so' })
  await button(page, 'Save').click()
  await expect(field(page, 'Or in words')).toBeFocused()
  await fill(page, { 'Or in words': 'every friday in Lent' })
  await expect(field(page, 'Or in words')).toHaveAccessibleDescription('“in Lent” was not understood as a time.')

  await fill(page, { 'Or in words': 'every other friday at 4pm' })
  await expect(field(page, 'When')).toHaveValue('week')
  await expect(button(page, 'Friday').first()).toHaveAttribute('aria-pressed', 'true')
  await expect(field(page, 'Time')).toHaveValue('16:00')
  await field(page, 'Or in words').pressSequentially(' and 6pm\n')
  await expect(editor(page)).toBeHidden()
  expect((await stored(engine, 'Payroll')).schedule).toMatchObject({
    rule: 'FREQ=WEEKLY;INTERVAL=2;BYDAY=FR',
    times: ['16:00', '18:00'],
  })
})

test('each error is shown at its field, unfolded, with nothing lost', async ({ page, engine, open }) => {
  await open('#/new')
  await chooseKind(page, 'Script')
  await expectError(page, 'Name', /cannot be empty/)
  await fill(page, { Name: 'Sync' })
  await expectError(page, 'Command', /cannot be empty/)
  await fill(page, { Command: 'true' })
  await choose(page, 'When', 'Cron expression')
  await fill(page, { Expression: '61 * * * *' })
  await expect(field(page, 'Expression')).toHaveAccessibleDescription(/61/)
  await choose(page, 'When', 'Once')
  await fill(page, { Date: '2020-01-01' })
  await expectError(page, 'Date', /past/)
  await fill(page, { Date: '2099-01-01', 'Time of “Date”': '08:15' })

  await unfold(page, 'Folder and variables')
  await fill(page, { 'Working folder': '/no/such/folder' })
  await unfold(page, 'Folder and variables')
  await expectError(page, 'Working folder', /does not exist/)
  await fill(page, { 'Working folder': '' })
  for (const title of ['More options', 'Advanced']) await unfold(page, title)
  await fill(page, { 'Time zone': 'Mars/Olympus' })
  await expectError(page, 'Time zone', /not a known time zone/)
  await fill(page, { 'Time zone': 'Asia/Tokyo', Priority: 'high' })
  await expectError(page, 'Priority', /number/)
  await fill(page, { Priority: '' })
  await save(page)
  expect(await stored(engine, 'Sync')).toEqual({
    name: 'Sync',
    enabled: true,
    schedule: { kind: 'once', at: '2099-01-01T08:15', timeZone: 'Asia/Tokyo' },
    action: { kind: 'script', command: 'true' },
  })
})

test('every option of a script can be set', async ({ page, engine, product, open }) => {
  const drive = folder(product.folder, 'drive')
  await engine.call('exclusions.put', { set: { name: 'Holidays', dates: ['12-25'] } })
  await open('#/new')
  await chooseKind(page, 'Script')
  await choose(page, 'When', 'At an interval')
  for (const title of ['Folder and variables', 'Conditions', 'More options', 'Advanced']) await unfold(page, title)
  await choose(page, 'Counted from', 'The last end (fixed delay)')
  await choose(page, 'When times were missed', 'Catch up on each')
  await choose(page, 'If it is still running', 'Queue one run')
  await choose(page, 'Alert when it has not succeeded', 'After a time that I set')
  await button(page, 'Add a variable').click()
  await fill(page, {
    Name: 'Everything',
    Command: 'echo one\necho two',
    Every: '1.5',
    'Working folder': product.folder,
    'Name of variable 1': 'LEVEL',
    'Value of LEVEL': '2',
    Shell: '/bin/sh',
    'Standard input': 'text',
    'Drives or folders are present': drive,
    'You have been idle for': '5',
    'This command succeeds': 'true',
    Tags: 'home, long tag',
    'Time zone': 'UTC',
    'Random delay, up to': '3',
    Starts: '2098-01-01',
    'Time of “Starts”': '08:00',
    Ends: '2099-01-01',
    'Number of times': '40',
    'Only from': '08:00',
    'Only until': '18:00',
    'First time after': '1',
    'Skip when later than': '2h',
    'Catch up at most': '4',
    Timeout: '30',
    Priority: '-5',
    Retries: '3',
    'First retry after': '2',
    'Multiply each wait by': '1.5',
    'Longest wait': '2',
    'Alert after': '7',
    'Exit statuses that are warnings': '3, 24',
    Shards: 'eu\nus\n',
  })
  for (const name of ['Keep LEVEL secret', 'Sunday', 'Holidays']) await button(page, name).click()
  for (const name of [/mains power/, /network/, /awake/, /Enabled/]) await page.getByRole('switch', { name }).click()
  await expectAccessible(page)
  await save(page)

  expect(await stored(engine, 'Everything')).toEqual({
    name: 'Everything',
    enabled: false,
    tags: ['home', 'long tag'],
    schedule: {
      ...{ kind: 'interval', every: '1h30m', mode: 'delay', initialDelay: '1m', timeZone: 'UTC', randomDelay: '3m' },
      ...{ startAt: '2098-01-01T08:00', endAt: '2099-01-01', count: 40, exclude: ['Holidays'] },
      ...{ allowedDays: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat'], allowedHours: { from: '08:00', to: '18:00' } },
    },
    action: {
      ...{ kind: 'script', command: 'echo one\necho two', cwd: product.folder, shell: '/bin/sh', stdin: 'text' },
      ...{ env: { LEVEL: null }, secret: { LEVEL: true }, warningExitCodes: [3, 24], shards: ['eu', 'us'] },
    },
    ...{ missed: 'all', maxCatchUp: 4, lateLimit: '2h', overlap: 'queue', priority: -5, timeout: '30m' },
    retry: { times: 3, delay: '2m', factor: 1.5, maxDelay: '2h' },
    conditions: { folders: [drive], mainsPower: true, network: true, idleFor: '5m', check: 'true' },
    keepAwake: true,
    overdueAfter: '7d',
  })
})

test('a backup is made from folders, a drive and a time', async ({ page, engine, product, open }) => {
  const [documents, pictures, drive] = ['Documents', 'Pictures', 'drive'].map((name) => folder(product.folder, name))
  await open('#/new')
  await chooseKind(page, 'Backup')
  await fill(page, { Name: 'Nightly', 'Folders to back up': documents, Destination: `${drive}-absent`, Time: '02:30' })
  await button(page, 'Add another folder').first().click()
  await page.keyboard.insertText(pictures)
  await unfold(page, 'What to leave out')
  await fill(page, { 'Leave out': '*.tmp', Monthly: '6' })
  await button(page, 'Save').click()
  await expect(field(page, 'Destination')).toBeFocused()
  await fill(page, { Destination: drive })
  await expectAccessible(page)
  await save(page)
  expect(await stored(engine, 'Nightly')).toMatchObject({
    schedule: { expression: '30 2 * * *' },
    action: { sources: [documents, pictures], destination: drive, exclude: ['*.tmp'], keep: { monthly: 6 } },
  })
})

test('Test shows the program and live output, can be stopped, and explains a failure', async ({
  page,
  engine,
  open,
}) => {
  const result = page.getByRole('region', { name: 'Test run' })
  await open('#/new')
  await chooseKind(page, 'Script')
  await fill(page, { Command: 'env echo started; sleep 600' })
  await button(page, 'Test').click()
  await expect(result).toContainText(/Program: \/\S*env/)
  await expect(result).toContainText('started')
  await expect(result.getByRole('img', { name: 'Running' })).toBeVisible()
  await button(page, 'Stop').click()
  await expect(result.getByRole('img', { name: 'Stopped' })).toBeVisible()
  await fill(page, { Command: 'no-such-program-here' })
  await button(page, 'Test').click()
  await expect(result.getByRole('status').first()).toContainText(/not found/i)
  expect((await engine.call('history.list', {})).runs).toEqual([])
})

test('Test runs with the job’s name and timeout, and its result lapses when the job changes', async ({
  page,
  open,
}) => {
  const result = page.getByRole('region', { name: 'Test run' })
  await open('#/new')
  await chooseKind(page, 'Script')
  await fill(page, { Name: 'Sync', Command: 'test "$TICKWHEEL_JOB" = Sync' })
  await button(page, 'Test').click()
  await expect(result.getByRole('img', { name: 'Succeeded' })).toBeVisible()
  await fill(page, { Command: 'sleep 600' })
  await expect(result).toContainText('The job has changed since this test.')
  await expect(result.getByRole('img', { name: 'Succeeded' })).toBeHidden()
  await unfold(page, 'More options')
  await fill(page, { Timeout: '1s' })
  await button(page, 'Test').click()
  await expect(result.getByRole('img', { name: 'Timed out' })).toBeVisible()
})

test('leaving asks first only where something has changed', async ({ page, engine, open }) => {
  await open('#/new')
  await fill(page, { Name: 'Draft' })
  await page.keyboard.press('Escape')
  await button(page, 'Keep editing').click()
  await expect(field(page, 'Name')).toHaveValue('Draft')
  await button(page, 'Cancel').click()
  await button(page, 'Discard').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect((await engine.call('jobs.list', {})).total).toBe(0)

  await open('#/new')
  await fill(page, { Name: 'Draft' })
  await fill(page, { Name: '' })
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toHaveCount(0)
})

test('a stored secret is never shown, and is lent to a test and a duplicate', async ({ page, engine, open }) => {
  const action = { kind: 'script', command: 'test "$API_TOKEN" = hunter2', env: { API_TOKEN: 'hunter2' } } as const
  await engine.call('jobs.save', { job: { name: 'Upload', schedule: { kind: 'manual' }, action } })
  await open('#/jobs')
  await page.getByRole('button', { name: /(More|Actions).* Upload/i }).click()
  await page.getByRole('menuitem', { name: /Duplicate/ }).click()
  await unfold(page, 'Folder and variables')
  await expect(field(page, 'Value of API_TOKEN')).toHaveValue('')
  await button(page, 'Test').click()
  await expect(page.getByRole('region', { name: 'Test run' }).getByRole('img', { name: 'Succeeded' })).toBeVisible()

  await button(page, 'Add a variable').click()
  await fill(page, { 'Name of variable 2': 'API_TOKEN' })
  await button(page, 'Save').click()
  await expect(editor(page).getByRole('alert')).toHaveText('API_TOKEN is listed twice.')
  await fill(page, { 'Name of variable 2': 'LEVEL', 'Value of LEVEL': '2' })
  await choose(page, 'When', 'After another job')
  await fill(page, { 'After the job': 'Upload' })
  await save(page)
  await engine.call('jobs.run', { job: 'Upload' })
  await expect
    .poll(async () => (await engine.call('jobs.get', { job: 'Upload copy' })).state.recent)
    .toEqual(['succeeded'])
})

test('a reminder takes a recurrence and its own options, in a narrow window', async ({ page, engine, open }) => {
  await page.setViewportSize({ width: 360, height: 640 })
  await open('#/new')
  await chooseKind(page, 'Script')
  await unfold(page, 'Conditions')
  await page.getByRole('switch', { name: /mains power/ }).click()
  await chooseKind(page, 'Reminder')
  await choose(page, 'When', 'Recurrence rule')
  for (const title of ['Sound', 'More options']) await unfold(page, title)
  await page.getByRole('switch', { name: 'Play a sound' }).click()
  await fill(page, {
    ...{ Name: 'Class', Message: 'Room 4', 'Link to open': 'https://example.org', 'Repeat until done, every': '5' },
    ...{ 'First time': '2098-01-03', 'Rule (RRULE)': 'FREQ=MONTHLY;BYDAY=-1FR', 'Times of day': '10:00, 14:30' },
    ...{ Offsets: '-15m', 'Also at (RDATE)': '2098-02-01T09:00', 'Not on (EXDATE)': '2098-02-28' },
  })
  const overflowPx = await editor(page)
    .locator('.body')
    .evaluate((body) => body.scrollWidth - body.clientWidth)
  expect(overflowPx).toBe(0)
  await field(page, 'Message').press('Control+Enter')
  await expect(editor(page)).toBeHidden()
  expect(await stored(engine, 'Class')).toEqual({
    name: 'Class',
    enabled: true,
    schedule: {
      ...{ kind: 'recurrence', start: '2098-01-03T09:00', rule: 'FREQ=MONTHLY;BYDAY=-1FR', times: ['10:00', '14:30'] },
      ...{ offsets: ['-15m'], dates: ['2098-02-01T09:00'], exceptDates: ['2098-02-28'] },
    },
    action: { kind: 'reminder', message: 'Room 4', link: 'https://example.org', nagEvery: '5m', sound: true },
  })
})
