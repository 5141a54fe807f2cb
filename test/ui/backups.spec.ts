import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { editManifest, writeFiles, writeSparse } from '../backup/support'
import { backUpTwice, MARKUP_NAME } from './backups-setup'
import { expect, expectAccessible, test } from './fixtures'

const snapshots = (page) => page.getByRole('radiogroup', { name: 'Snapshot' }).getByRole('radio')

test('a deleted file comes back from an older snapshot, and nothing is replaced unasked', async ({
  page,
  engine,
  product,
  open,
}) => {
  const { source } = await backUpTwice(product, engine)
  const notes = () => readFileSync(join(source, 'Taxes/notes.txt'), 'utf8')
  await open('#/snapshots?target=Nightly')
  const files = page.getByRole('list', { name: 'Files', exact: true })
  await files.getByRole('button', { name: 'Documents' }).click()
  await expect(files.getByText(MARKUP_NAME)).toBeVisible()
  await expect(page.locator('#injected')).toHaveCount(0)
  await files.getByRole('button', { name: 'Taxes' }).click()
  await expect(files.getByRole('checkbox')).toHaveCount(1)

  await snapshots(page).last().check()
  await files.getByRole('checkbox', { name: 'return.pdf' }).check()
  await files.getByRole('checkbox', { name: 'notes.txt' }).check()
  await expect(page.getByRole('list', { name: 'Chosen' }).getByRole('listitem')).toHaveText(['return.pdf', 'notes.txt'])
  await page.getByLabel('Restore into').fill(product.folder)
  await expect(page.getByRole('switch', { name: /Keep both/ })).toBeChecked()
  await page.getByRole('switch', { name: /Keep both/ }).click()
  await page.getByRole('button', { name: 'Restore 2 items' }).click()
  await expect(page.getByText('notes.txt already exists, and differs')).toBeInViewport()
  expect(readFileSync(join(source, 'Taxes/return.pdf'), 'utf8')).toBe('owed')
  expect(notes()).toBe('second')
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Replace…' }).click()
  await page.getByRole('dialog', { name: 'Replace 1 file?' }).getByRole('button', { name: 'Replace' }).click()
  await expect(page.getByText('1 identical file was there')).toBeVisible()
  expect(notes()).toBe('first')
})

test('a drive alone can be searched, verified and restored', async ({ page, engine, product, open }) => {
  const { drive } = await backUpTwice(product, engine)
  const [newest] = await engine.call('backups.snapshots', { target: 'Nightly' })
  await engine.call('jobs.remove', { jobs: ['Nightly'] })
  await open('#/snapshots')
  await page.getByLabel('Backup folder').fill(product.folder)
  await page.keyboard.press('Enter')
  await expect(page.getByText('This folder holds no snapshots.')).toBeVisible()
  await expectAccessible(page)
  await page.getByLabel('Backup folder').fill(drive)
  await page.keyboard.press('Enter')

  await page.getByRole('searchbox').fill('NOTES')
  await page.getByRole('checkbox', { name: 'notes.txt' }).check()
  const to = join(product.folder, 'Restored')
  await page.getByLabel('Restore into').fill(to)
  await page.getByRole('button', { name: 'Restore 1 item' }).click()
  await expect(page.getByText('Restored 1 file')).toBeVisible()
  expect(readdirSync(join(to, 'Documents'))).toEqual(['Taxes'])

  await page.getByRole('button', { name: 'Verify' }).click()
  await expect(page.getByText('is whole: 3 files')).toBeVisible()
  writeFiles(newest.path, { 'Documents/Letters/a': 'b' })
  await page.getByRole('button', { name: 'Verify' }).click()
  await expect(page.getByRole('alert')).toContainText('Documents/Letters/a differs from what was backed up')
})

test('an absent drive is named, and can be looked for again', async ({ page, engine, product, open }) => {
  const { drive } = await backUpTwice(product, engine)
  renameSync(drive, `${drive} away`)
  await open('#/snapshots?target=Nightly')
  await expect(page.getByText('Backup is not connected')).toBeVisible()
  renameSync(`${drive} away`, drive)
  await page.getByRole('button', { name: 'Look again' }).click()
  await expect(snapshots(page)).toHaveCount(2)
})

test('a long restore shows progress, and Stop leaves no half file', async ({ page, engine, product, open }) => {
  await backUpTwice(product, engine)
  const [newest] = await engine.call('backups.snapshots', { target: 'Nightly' })
  // Backing up a file this large would take as long as restoring it, so the snapshot is grown in place.
  writeSparse(join(newest.path, 'Documents/Letters/a'), 500e9)
  editManifest(newest.path, (text) => text.replace(/(Letters\/a","file",\d+),1,/, '$1,500e9,'))
  await open('#/snapshots?target=Nightly')
  const to = join(product.folder, 'Restored')
  await page.getByLabel('Restore into').fill(to)
  await page.getByRole('checkbox', { name: 'Documents' }).check()
  await page.getByRole('button', { name: 'Restore 1 item' }).click()
  await expect(page.getByText(/Restoring.* of 3 files.* of 500 GB.* left/)).toBeInViewport()
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect(page.getByRole('alert')).toContainText('Stopped')
  expect(readdirSync(join(to, 'Documents/Letters'))).toEqual([])
})

test('Replace overwrites only what it listed, as it was when listed', async ({ page, engine, product, open }) => {
  const { source } = await backUpTwice(product, engine)
  const read = (path: string) => readFileSync(join(source, path), 'utf8')
  const replace = async (count: string) => {
    await page.getByRole('button', { name: 'Replace…' }).click()
    await page
      .getByRole('dialog', { name: `Replace ${count}?` })
      .getByRole('button', { name: 'Replace' })
      .click()
  }
  await open('#/snapshots?target=Nightly')
  await page.getByRole('checkbox', { name: 'Documents' }).check()
  await page.getByRole('radio').last().check()
  await page.getByRole('switch', { name: /Keep both/ }).click()
  // The second click must neither close the dialog nor hide the result.
  await page.getByRole('button', { name: 'Restore 1 item' }).dblclick()
  const problems = page.getByRole('list', { name: 'Files with problems' }).getByRole('listitem')
  await expect(problems).toHaveText([/notes.txt already exists/])

  writeFiles(source, { 'Letters/a': 'written meanwhile' })
  await replace('1 file')
  await expect(problems).toHaveText([/Letters\/a already exists/])
  expect([read('Taxes/notes.txt'), read('Letters/a')]).toEqual(['first', 'written meanwhile'])

  writeFiles(source, { 'Letters/a': 'and once more' })
  await replace('1 file')
  await expect(page.getByText('No file was written')).toBeVisible()
  expect(read('Letters/a')).toBe('and once more')
})

test('a search finds a deleted file, and an old version goes beside the new one', async ({
  page,
  engine,
  product,
  open,
}) => {
  const { source } = await backUpTwice(product, engine)
  const files = page.getByRole('list', { name: 'Files', exact: true })
  await open('#/snapshots?target=Nightly')
  await expect(page.getByText(/2 snapshots take .* free of/)).toBeVisible()
  await expect(snapshots(page).first()).toHaveAccessibleName(/Adds/)
  await page.getByRole('searchbox').fill('notes')
  await page.getByRole('button', { name: 'Versions of notes.txt' }).click()
  await expect(files.getByRole('listitem')).toHaveText([/6 B/, /5 B/])
  await files.getByRole('checkbox').last().check()
  await page.getByRole('searchbox').fill('RETURN')
  await expect(files.getByRole('listitem')).toHaveText([/return.pdf.*Documents\/Taxes.*Deleted/])
  await files.getByRole('checkbox').check()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Restore 2 items' }).click()
  await expect(page.getByText(/Restored 2 files.* to the original place/)).toBeVisible()
  const taxes = readdirSync(join(source, 'Taxes')).map((name) => [
    name,
    readFileSync(join(source, 'Taxes', name), 'utf8'),
  ])
  expect(taxes).toEqual([
    [expect.stringMatching(/^notes \(.*\)\.txt$/), 'first'],
    ['notes.txt', 'second'],
    ['return.pdf', 'owed'],
  ])
})

test('what a snapshot changed is listed, and each file comes from the snapshot that has it', async ({
  page,
  engine,
  product,
  open,
}) => {
  await backUpTwice(product, engine)
  const files = page.getByRole('list', { name: 'Files', exact: true })
  const to = join(product.folder, 'Restored')
  await open('#/snapshots?target=Nightly')
  await page.getByRole('button', { name: 'Restore everything' }).click()
  await page.getByRole('dialog', { name: 'Put everything back?' }).getByRole('button', { name: 'Cancel' }).click()
  await page.getByRole('button', { name: 'What changed' }).click()
  await expect(page.getByRole('heading', { name: '1 changed, 1 removed' })).toBeVisible()
  await expect(files.getByRole('listitem')).toHaveText([/notes.txt.*Changed/, /return.pdf.*Removed/])
  for (const name of ['notes.txt', 'return.pdf']) await files.getByRole('checkbox', { name }).check()
  await expect(page.getByText('From 2 snapshots.')).toBeVisible()
  await page.getByLabel('Restore into').fill(to)
  await page.getByRole('button', { name: 'Restore 2 items' }).click()
  await expect(page.getByText('Restored 1 file')).toHaveCount(2)
  expect(['notes.txt', 'return.pdf'].map((name) => readFileSync(join(to, 'Documents/Taxes', name), 'utf8'))).toEqual([
    'second',
    'owed',
  ])
})
