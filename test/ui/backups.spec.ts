import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { editManifest, writeFiles, writeSparse } from '../backup/support'
import { until, type Product, type Served } from '../support/product'
import { expect, expectAccessible, test } from './fixtures'

const MARKUP_NAME = '<img src=x id=injected> & co.txt'

/** Two snapshots, of which only the older has the tax return. */
async function backUpTwice({ folder }: Product, engine: Served) {
  const [source, drive] = [join(folder, 'Documents'), join(folder, 'Backup')]
  writeFiles(source, { 'Taxes/return.pdf': 'owed', 'Taxes/notes.txt': 'first', [MARKUP_NAME]: '', 'Letters/a': 'a' })
  mkdirSync(drive)
  const action = { kind: 'backup' as const, sources: [source], destination: drive }
  await engine.call('jobs.save', { job: { name: 'Nightly', schedule: { kind: 'manual' }, action } })
  const backUp = async () => {
    const [run] = (await engine.call('jobs.run', { job: 'Nightly' })).runs
    await until(async () => (await engine.call('runs.get', { jobId: run.jobId, runId: run.id })).endedAt)
  }
  await backUp()
  rmSync(join(source, 'Taxes/return.pdf'))
  writeFiles(source, { 'Taxes/notes.txt': 'second' })
  await backUp()
  return { source, drive }
}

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

  await page.getByRole('radio').last().check()
  await files.getByRole('checkbox', { name: 'return.pdf' }).check()
  await files.getByRole('checkbox', { name: 'notes.txt' }).check()
  await page.getByLabel('Restore into').fill(product.folder)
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
  await expect(page.getByRole('radio')).toHaveCount(2)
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
