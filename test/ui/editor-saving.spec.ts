// What the form shows is what is saved, and a save that would lose something says so first.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../support/product'
import {
  button,
  choose,
  chooseKind,
  edit,
  editor,
  expectError,
  field,
  fill,
  folder,
  save,
  stored,
  unfold,
} from './editor-page'
import { expect, test } from './fixtures'
import { cron, reminder, script } from './jobs'

test('retention is saved as shown, and says first how many snapshots it would remove', async ({
  page,
  engine,
  product,
  open,
}) => {
  const source = folder(product.folder, 'in')
  const action = { kind: 'backup', sources: [source], destination: folder(product.folder, 'out') } as const
  await engine.call('jobs.save', { job: { name: 'Nightly', schedule: { kind: 'manual' }, action } })
  for (const runs of [1, 2, 3]) {
    writeFileSync(join(source, `${runs}.txt`), 'text')
    await engine.call('jobs.run', { job: 'Nightly' })
    await until(async () => (await engine.call('jobs.get', { job: 'Nightly' })).state.recent.length === runs)
  }
  const keep = async () => (await stored(engine, 'Nightly')).action.keep
  await open('#/jobs')
  await edit(page, 'Nightly')
  await fill(page, { Newest: '5', Daily: '' })
  await expectError(page, 'Daily', /number/)
  await fill(page, { Daily: '7' })
  await save(page)
  expect(await keep()).toEqual({ last: 5, hourly: 24, daily: 7, weekly: 13, monthly: 60 })

  await edit(page, 'Nightly')
  await fill(page, { Newest: '1', Hourly: '0', Daily: '0', Weekly: '0', Monthly: '0' })
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog', { name: 'Remove 2 snapshots?' })).toContainText('2 of this job’s 3 snapshots')
  await button(page, 'Keep editing').click()
  expect(await keep()).toMatchObject({ last: 5 })
  await button(page, 'Save').click()
  await button(page, 'Save and remove').click()
  await expect.poll(keep).toEqual({ last: 1, hourly: 0, daily: 0, weekly: 0, monthly: 0 })
})

test('a secret that was set again meanwhile is not replaced unasked', async ({ page, engine, open }) => {
  const action = (API_TOKEN) => ({ kind: 'script' as const, command: 'true', env: { API_TOKEN } })
  const job = { ...script('Sync', 'true'), id: 'sync' }
  await engine.call('jobs.save', { job: { ...job, action: action('first') } })
  await open('#/jobs')
  await edit(page, 'Sync')
  await engine.call('jobs.save', { job: { ...job, action: action('theirs') } })
  await fill(page, { 'Value of API_TOKEN': 'mine' })
  await button(page, 'Save').click()
  await button(page, 'Save mine anyway').click()
  await expect(editor(page)).toBeHidden()
})

test('changes made meanwhile stay, and a clash or a deletion asks', async ({ page, engine, open }) => {
  const { state, ...job } = (await engine.call('jobs.save', { job: script('Sync', 'echo one') })).job
  const meanwhile = (more) => engine.call('jobs.save', { job: { ...job, enabled: false, ...more } })
  await open('#/jobs')
  await edit(page, 'Sync')
  await meanwhile({ priority: 9 })
  await fill(page, { Command: 'echo two' })
  await save(page)
  expect(await stored(engine, 'Sync')).toMatchObject({ enabled: false, priority: 9, action: { command: 'echo two' } })

  await edit(page, 'Sync')
  await meanwhile({ action: { kind: 'script', command: 'echo theirs' } })
  await fill(page, { Command: 'echo mine' })
  await button(page, 'Save').click()
  await expect(button(page, 'Save mine anyway')).toBeVisible()
  expect((await stored(engine, 'Sync')).action).toMatchObject({ command: 'echo theirs' })
  await button(page, 'Save mine anyway').click()
  await expect(editor(page)).toBeHidden()
  expect((await stored(engine, 'Sync')).action).toMatchObject({ command: 'echo mine' })

  await edit(page, 'Sync')
  await engine.call('jobs.remove', { jobs: ['Sync'] })
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog').last()).toContainText('deleted')
  expect((await engine.call('jobs.list', {})).total).toBe(0)
})

test('numbers are read as written, and half-filled fields are explained', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: script('Sync', 'true', cron('0 9 * * *')) })
  await open('#/jobs')
  await edit(page, 'Sync')
  await choose(page, 'Unit of “Timeout”', 'seconds')
  await fill(page, { Timeout: '1.2' })
  await expectError(page, 'Timeout', /"1.2" is not a duration/)
  await fill(page, { Timeout: '1,200', 'First retry after': '5' })
  await expectError(page, 'Retries', 'Give the number of retries, or clear their waits.')
  await fill(page, { Retries: 'three' })
  await expectError(page, 'Retries', /^Give a (whole )?number/)
  await fill(page, { Retries: '3', 'Only from': '08:00' })
  await expectError(page, 'Only until', 'Give both times, or neither.')
  await fill(page, { 'Only from': '', 'Time of “Ends”': '12:00' })
  await expectError(page, 'Ends', 'Choose a date.')
  await fill(page, { 'Time of “Ends”': '' })
  await field(page, 'Ends').pressSequentially('0102')
  await button(page, 'Save').click()
  await expect(field(page, 'Ends')).toBeFocused()
  await fill(page, { Ends: '2099-01-02' })
  await save(page)
  expect(await stored(engine, 'Sync')).toMatchObject({
    timeout: '20m',
    retry: { times: 3, delay: '5m' },
    schedule: { endAt: '2099-01-02' },
  })
})

test('only the wrong folder is marked, and spaces and quotes around a path are dropped', async ({
  page,
  engine,
  product,
  open,
}) => {
  const [documents, pictures, drive] = ['My documents', 'Pictures', 'drive'].map((name) => folder(product.folder, name))
  await open('#/new')
  await chooseKind(page, 'Backup')
  await fill(page, { Name: 'Nightly', Destination: `"${drive}"` })
  await field(page, 'Folders to back up').pressSequentially(`${documents} `)
  for (const text of [' ', `${pictures}-absent`]) {
    await button(page, 'Add another folder').first().click()
    await page.keyboard.insertText(text)
  }
  await expectError(page, 'Folders to back up, 3', /Pictures-absent does not exist/)
  await expect(editor(page).locator('[aria-invalid=true]')).toHaveCount(1)
  await fill(page, { 'Folders to back up, 3': ` ${pictures}` })
  await save(page)
  expect((await stored(engine, 'Nightly')).action).toEqual({
    kind: 'backup',
    sources: [documents, pictures],
    destination: drive,
    excludeCaches: true,
  })
})

test('Save works once the engine is back', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: reminder('Report') })
  await open('#/jobs')
  await edit(page, 'Report')
  await page.route('**/call', (route) => route.abort())
  await choose(page, 'When', 'Daily')
  await button(page, 'Save').click()
  await expect(editor(page).getByRole('alert')).toContainText('cannot be reached')
  await fill(page, { 'Or in words': 'every day at 4pm' })
  await expect(field(page, 'Or in words')).toHaveAccessibleDescription(/cannot be reached/)
  await page.unroute('**/call')
  await save(page)
  expect((await stored(engine, 'Report')).schedule).toMatchObject({ expression: '0 16 * * *' })
})

test('a fold’s heading names what is set inside it', async ({ page, open }) => {
  await open('#/new')
  await unfold(page, 'More options')
  await fill(page, { Tags: 'home', Ends: '2099-01-01' })
  await expect(editor(page).locator('summary', { hasText: 'More options' })).toHaveText('More options Tags · Ends')
  await fill(page, { Tags: '' })
  await expect(editor(page).locator('summary', { hasText: 'More options' })).toHaveText('More options Ends')
})

test('a pasted value keeps its lines', async ({ page, context, engine, open }) => {
  await context.grantPermissions(['clipboard-write'])
  await engine.call('jobs.save', { job: script('Sync', 'true') })
  await open('#/jobs')
  await edit(page, 'Sync')
  await button(page, 'Add a variable').click()
  await fill(page, { 'Name of variable 1': 'BANNER' })
  await page.evaluate(() => navigator.clipboard.writeText('one\ntwo\n'))
  await field(page, 'Value of BANNER').press('ControlOrMeta+v')
  await save(page)
  expect((await stored(engine, 'Sync')).action.env).toEqual({ BANNER: 'one\ntwo\n' })
})
