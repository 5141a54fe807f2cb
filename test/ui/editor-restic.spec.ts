import { hasRestic, PASSWORD, ResticRig } from '../backup/restic-support'
import { button, chooseKind, edit, editor, expectError, field, fill, folder, stored } from './editor-page'
import { expect, expectAccessible, test } from './fixtures'

test('an encrypted backup needs its password twice, and the word that it is noted', async ({
  page,
  engine,
  product,
  open,
}) => {
  const source = folder(product.folder, 'Documents')
  await open('#/new')
  await chooseKind(page, 'Backup')
  await fill(page, {
    Name: 'Off-site',
    'Folders to back up': source,
    Destination: 'rest:http://ana:hunter2@127.0.0.1:1/ana',
  })
  await page.getByRole('switch', { name: 'Enabled' }).click()
  await expect(field(page, 'Destination')).toHaveValue('rest:http://127.0.0.1:1/ana')
  await expect(field(page, 'User name on the server')).toHaveValue('ana')
  await expectError(page, 'Backup password', /Choose a password/)
  await fill(page, { 'Backup password': 'correct horse' })
  await expectError(page, 'Backup password again', /Type it again/)
  await fill(page, { 'Backup password again': 'correct house' })
  await expectError(page, 'Backup password again', /differ/)
  await expectAccessible(page)
  await fill(page, { 'Backup password again': 'correct horse', 'Upload limit, in MB a second': '1.5' })
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog', { name: 'The destination could not be opened' })).toBeVisible()
  await button(page, 'Save anyway').click()
  await expect(page.getByRole('dialog', { name: /password noted/ })).toBeVisible()
  expect((await engine.call('jobs.list', {})).total).toBe(0)
  await button(page, 'I have noted it').click()
  await expect(editor(page)).toBeHidden()
  const env = { RESTIC_PASSWORD: null, RESTIC_REST_USERNAME: 'ana', RESTIC_REST_PASSWORD: null }
  const action = {
    kind: 'backup',
    engine: 'restic',
    sources: [source],
    destination: 'rest:http://127.0.0.1:1/ana',
    excludeCaches: true,
    uploadLimit: 1_500_000,
    env,
  }
  expect((await stored(engine, 'Off-site')).action).toEqual(action)

  await open('#/jobs')
  await edit(page, 'Off-site')
  const encrypt = page.getByRole('switch', { name: /Encrypt/ })
  await encrypt.press('Space')
  await expect(field(page, 'Backup password')).toBeHidden()
  await encrypt.press('Space')
  await editor(page).locator('summary', { hasText: 'Variables for restic' }).click()
  await button(page, 'Add a variable').click()
  await fill(page, { 'Name of variable 1': 'RESTIC_COMPRESSION', 'Value of RESTIC_COMPRESSION': 'max' })
  await button(page, 'Save').click()
  await button(page, 'Save anyway').click()
  await expect(editor(page)).toBeHidden()
  expect((await stored(engine, 'Off-site')).action).toEqual({ ...action, env: { ...env, RESTIC_COMPRESSION: 'max' } })
})

test('a repository opens with its password alone, and becomes a job', async ({ page, engine, open }) => {
  test.skip(!hasRestic)
  const rig = new ResticRig()
  try {
    await rig.run()
    await open('#/snapshots')
    await page.getByLabel('Backup folder').fill(rig.repository)
    await page.keyboard.press('Enter')
    const password = page.getByLabel('Backup password')
    await expect(password).toBeFocused()
    await password.fill('battery staple')
    await page.keyboard.press('Enter')
    await expect(password).toHaveAccessibleDescription(/password is wrong/)
    await password.fill(PASSWORD)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('checkbox', { name: 'Documents' })).toBeVisible()

    await button(page, 'Go on with this backup…').click()
    await fill(page, { 'Backup password': 'battery staple', 'Backup password again': 'battery staple' })
    await expectError(page, 'Backup password', /password is wrong/)
    await fill(page, { 'Backup password': PASSWORD, 'Backup password again': PASSWORD })
    await button(page, 'Save').click()
    await button(page, 'I have noted it').click()
    await button(page, 'Continue them').click()
    await expect.poll(() => engine.call('backups.snapshots', { target: 'Nightly' })).toMatchObject([{ foreign: false }])
  } finally {
    rig.dispose()
  }
})
