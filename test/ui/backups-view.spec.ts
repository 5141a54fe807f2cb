import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { numbered, writeFiles } from '../backup/support'
import { Product } from '../support/product'
import { backUp, backUpTwice } from './backups-setup'
import { button, chooseKind, edit, fill, folder, save } from './editor-page'
import { expect, expectAccessible, test } from './fixtures'

const card = (page: Page) => page.getByRole('region', { name: 'Nightly' })
const drives = (page: Page) => card(page).getByRole('list', { name: 'Drives' }).getByRole('listitem')

test('a sudden loss is shown, restored from the held snapshot, and let go', async ({ page, engine, product, open }) => {
  const { source } = await backUpTwice(product, engine)
  writeFiles(source, numbered('Photos', 60))
  await open('#/backups')
  await expect(card(page)).toContainText('Only on the same disk')
  await backUp(engine)
  for (const name of readdirSync(join(source, 'Photos'))) rmSync(join(source, 'Photos', name))
  await button(page, 'Back up now').click()
  await expect(card(page)).toContainText('Many files were deleted')
  await expect(card(page).getByRole('alert')).toContainText(/60 files .* Documents\/Photos/)
  await expectAccessible(page)

  const [{ offers }] = (await engine.call('inbox.list', {})).items
  await open(offers![0].route)
  await expect(page.getByRole('radio', { checked: true }).last()).toHaveAccessibleName(/Before the loss/)
  await page.getByRole('searchbox').fill('photos')
  await page.getByRole('checkbox', { name: 'Photos' }).check()
  await button(page, 'Restore 1 item').click()
  await expect(page.getByText('Restored 60 files')).toBeVisible()
  expect(readdirSync(join(source, 'Photos'))).toHaveLength(60)
  await page.keyboard.press('Escape')
  await button(page, 'I meant to delete these').click()
  await button(page, 'I meant to').click()
  await expect(card(page)).not.toContainText('Many files were deleted')
  expect((await engine.call('inbox.list', {})).items).toEqual([])
})

test('a second drive is added, and each says whether it is there', async ({ page, engine, product, open }) => {
  const { drive } = await backUpTwice(product, engine)
  await open('#/backups')
  await expect(drives(page)).toHaveText([/Backup\s+Connected.*2 snapshots.*free of/s])
  await button(page, 'More for Nightly').click()
  await page.getByRole('menuitem', { name: 'Add another drive…' }).click()
  await button(page, 'Add the drive').click()
  await expect(page.getByLabel('Folder on the new drive')).toHaveAccessibleDescription(/already uses the drive/)
  renameSync(drive, `${drive} away`)
  mkdirSync(drive)
  await button(page, 'Add the drive').click()
  await expect(drives(page)).toHaveText([/Not connected.*2 snapshots/s, /Backup 2\s+Connected.*No complete backup/s])
  await button(page, 'Back up now').click()
  await expect(drives(page).last()).toContainText('1 snapshot')
  await button(page, 'More for Backup').click()
  await page.getByRole('menuitem', { name: 'Stop using this drive' }).click()
  await expect(drives(page)).toHaveText([/Backup 2\s+Connected/])
})

test('a backup that waits for its drive still says what starts it', async ({ page, engine, product, open }) => {
  const { drive } = await backUpTwice(product, engine)
  renameSync(drive, `${drive} away`)
  await engine.call('jobs.run', { job: 'Nightly' })
  await open('#/backups')
  await expect(card(page)).toContainText('Waiting for Backup')
  await expect(card(page)).toContainText(/Next backup\s*On demand/)
})

test('a slash after the destination adopts no other drive, and the window says what is there', async ({
  page,
  engine,
  product,
  open,
}) => {
  const { drive } = await backUpTwice(product, engine)
  renameSync(drive, `${drive} away`)
  writeFiles(drive, { 'theirs.txt': '' })
  await open('#/jobs')
  await edit(page, 'Nightly')
  await fill(page, { Destination: `${drive}/` })
  await save(page)
  await open('#/backups')
  await button(page, 'Restore files…').click()
  await expect(page.getByRole('dialog')).toContainText(/Another drive is at.*Use a new drive/s)
  expect(readdirSync(drive)).toEqual(['theirs.txt'])
})

test('a new computer is offered the old one’s snapshots', async ({ page, engine, product, open }) => {
  const old = new Product()
  try {
    const { source, drive } = await backUpTwice({ folder: product.folder } as Product, await old.serve())
    await open('#/backups')
    await expect(page.getByText('Nothing is backed up yet')).toBeVisible()
    await button(page, 'New backup').click()
    await fill(page, { Name: 'Nightly', 'Folders to back up': source, Destination: drive })
    await save(page)
    await expect(card(page)).toContainText('The drive has 2 snapshots of Nightly from an earlier backup')
    await button(page, 'Continue them').click()
    const question = page.getByRole('dialog')
    await expect(question).toContainText('Nightly keeps less than the earlier backup did')
    await question.getByRole('button', { name: 'Continue them' }).click()
    await expect(card(page)).not.toContainText('an earlier backup')
    expect(await engine.call('backups.snapshots', { target: 'Nightly' })).toMatchObject([
      { foreign: false },
      { foreign: false },
    ])
  } finally {
    await old.dispose()
  }
})

test('a new backup offers to start, and an album that is deleted comes back from Recently deleted', async ({
  page,
  product,
  open,
}) => {
  const [source, drive] = ['Pictures', 'Passport'].map((name) => folder(product.folder, name))
  writeFiles(source, { ...numbered('Wedding', 40), ...numbered('Garden', 5) })
  writeFiles(source, { 'thumbnails/CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55', 'thumbnails/1': '' })
  await open('#/new')
  await chooseKind(page, 'Backup')
  await fill(page, { Name: 'Nightly', 'Folders to back up': source, Destination: drive })
  await save(page)
  await expect(card(page)).toContainText('There are 45 files to copy')
  await button(page, 'Start the first backup').click()
  await expect(drives(page)).toContainText(['1 snapshot'])

  for (const path of ['Wedding', 'Garden/3']) rmSync(join(source, path), { recursive: true })
  await button(page, 'Back up now').click()
  await expect(drives(page)).toContainText(['2 snapshots'])
  await button(page, 'Recently deleted').click()
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([
    /^\s*3\s.*Garden/s,
    /Wedding\s+40 files.*Kept for 89 more days/s,
  ])
  await expectAccessible(page)
  await button(page, 'Restore Wedding').click()
  await expect(page.getByText('Restored 40 files')).toBeVisible()
  expect([readdirSync(join(source, 'Wedding')).length, readdirSync(join(source, 'Garden')).length]).toEqual([40, 4])
})
