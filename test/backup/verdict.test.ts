// "Backed up" is said only while it is true, and whatever is on a drive can be reached.
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { inProcessProduct } from '../support/in-process'
import { decay, numbered, treeOf, writeFiles } from './support'

let product, source, drive

const at = (...names) => join(product.folder, ...names)
const run = (...args) => product.run(args)
const json = (...args) => product.json(args)
const status = async () => JSON.parse((await run('backups', '--json')).stdout)[0]
const verdict = async () => (await status()).verdict.text
const titles = async () => (await json('inbox')).map(({ title }) => title)
async function backUp(files = {}) {
  writeFiles(source, files)
  await run('run', 'Docs')
  return (await json('history', 'Docs'))[0]
}
async function addDrive() {
  fs.mkdirSync(at('Offsite'))
  await json('adopt-drive', 'Docs', '--also', at('Offsite'))
}

/** The test's folders are all on one disk. */
const FINE = 'Only on the same disk'

beforeEach(async () => {
  product = inProcessProduct()
  ;[source, drive] = [at('Documents'), at('Backup')]
  writeFiles(source, { 'a.txt': 'alpha', 'Taxes/return.pdf': 'owed' })
  fs.mkdirSync(drive)
  await json('add', 'Docs', '--manual', '--source', source, '--destination', drive, '--exclude', '*.iso')
})

test('the verdict follows the job as it is now', async () => {
  expect(await verdict()).toBe('Not backed up yet')
  await backUp()
  expect(await run('backups')).toMatchObject({ status: 0, stdout: expect.stringContaining('same disk as Documents') })
  writeFiles(at('Pictures'), { photo: 'photo' })
  await json('edit', 'Docs', '--source', source, '--source', at('Pictures'))
  expect(await verdict()).toBe('Not backed up yet: Pictures')
  await backUp()
  expect(await verdict()).toBe(FINE)
  await json('edit', 'Docs', '--exclude', '*.img')
  expect(await verdict()).toBe('Changed since the last backup')
  await backUp()
  await addDrive()
  expect(await verdict()).toBe('Not all on Offsite yet')
})

test.each([
  ['30 2 * * *', 2, FINE],
  ['30 2 * * *', 4, 'Overdue'],
])('with no engine, a backup at "%s" reads after %d days: %s', async (cron, days, expected) => {
  await json('edit', 'Docs', '--cron', cron)
  await backUp()
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + days * 86_400_000)
  expect(await verdict().finally(() => clock.mockRestore())).toBe(expected)
})

test('notes from before they said what a run covered serve as well', async () => {
  await backUp()
  const [file] = fs.readdirSync(join(product.home, 'backups')).filter((name) => name.endsWith('.json'))
  const path = join(product.home, 'backups', file)
  fs.writeFileSync(
    path,
    JSON.stringify(JSON.parse(fs.readFileSync(path, 'utf8'), (key, value) => (key === 'covered' ? undefined : value))),
  )
  expect(await verdict()).toBe(FINE)
  writeFiles(at('Pictures'), { photo: 'photo' })
  await json('edit', 'Docs', '--source', source, '--source', at('Pictures'))
  expect(await verdict()).toBe('Not backed up yet: Pictures')
})

test('snapshots that vanish show at once, also once the drive is away, and alert until the user knows', async () => {
  await backUp()
  await backUp({ 'a.txt': 'later' })
  const [newer, older] = await json('snapshots', 'Docs')
  fs.renameSync(older.path, at('aside'))
  expect(await status()).toMatchObject({ verdict: { level: 'at-risk' }, drives: [{ vanished: { count: 1 } }] })
  fs.renameSync(at('aside'), older.path)
  expect(await verdict()).toBe(FINE)

  fs.rmSync(dirname(newer.path), { recursive: true })
  expect(await status()).not.toHaveProperty('lastCompleteAt')
  fs.renameSync(drive, at('away'))
  expect(await verdict()).toBe('Earlier backups are gone')
  fs.renameSync(at('away'), drive)
  for (const text of ['one', 'two'])
    expect(await backUp({ 'a.txt': text })).toMatchObject({
      outcome: 'warning',
      reason: expect.stringMatching(/^2 snapshots/),
    })
  expect(await titles()).toEqual(['Docs: earlier backups are gone from Backup'])
  await json('release', 'Docs')
  expect([await titles(), await verdict()]).toEqual([[], FINE])
})

test('a wiped folder alerts though nobody looked, and damage that a restore meets counts at once', async () => {
  await backUp()
  fs.rmSync(dirname((await json('snapshots', 'Docs'))[0].path), { recursive: true })
  await backUp()
  expect(await titles()).toEqual(['Docs: earlier backups are gone from Backup'])
  await json('release', 'Docs')
  decay(join((await json('snapshots', 'Docs'))[0].path, 'Documents/a.txt'))
  expect(await run('restore', 'Docs', '--to', at('out'))).toMatchObject({
    stdout: expect.stringContaining('a.txt differs'),
    stderr: '',
  })
  expect(await verdict()).toBe('Stored files are damaged')
})

test('two drives are both read by name, and a bad one holds up neither a run nor a restore', async () => {
  await addDrive()
  await backUp({ first: 'on one drive' })
  fs.rmSync(join(source, 'first'))
  await backUp({ 'a.txt': 'later' })
  expect(await json('snapshots', 'Docs')).toMatchObject([{ drive: 'Offsite' }, { drive: 'Backup' }])
  expect(await json('snapshots', 'Docs', '--find', 'first')).toMatchObject([{ drive: 'Backup', deleted: true }])
  expect(await json('versions', 'Docs', 'a.txt')).toMatchObject([{ drive: 'Offsite' }, { drive: 'Backup' }])
  expect(await json('restore', 'Docs', 'first')).toMatchObject({ files: 1 })

  const folder = dirname((await json('snapshots', 'Docs'))[1].path)
  fs.rmSync(folder, { recursive: true })
  fs.writeFileSync(folder, 'in the way')
  expect(await backUp()).toMatchObject({ outcome: 'warning', reason: expect.stringMatching(/It is on Offsite/) })
  expect(await titles()).toEqual(['Docs: Backup cannot be used'])
  expect(await json('restore', 'Docs', '--to', at('out'))).toMatchObject({ files: 3 })
  await json('adopt-drive', 'Docs', '--forget', 'Backup')
  expect([await titles(), await verdict()]).toEqual([[], FINE])
})

test('a deleted file comes back as it last was, though the other drive still has an older one', async () => {
  await addDrive()
  await backUp()
  fs.renameSync(drive, at('away'))
  await backUp({ 'a.txt': 'later' })
  fs.rmSync(join(source, 'a.txt'))
  await backUp()
  fs.renameSync(at('away'), drive)
  await json('restore', 'Docs', 'a.txt')
  expect(fs.readFileSync(join(source, 'a.txt'), 'utf8')).toBe('later')
})

test('a new first drive and a new destination both leave the second drive', async () => {
  await addDrive()
  const labels = async () => (await status()).drives.map(({ label }) => label)
  fs.rmSync(join(drive, '.tickwheel-drive'))
  await json('adopt-drive', 'Docs')
  expect(await labels()).toEqual(['Backup', 'Offsite'])
  fs.mkdirSync(at('Larger'))
  await json('edit', 'Docs', '--destination', at('Larger'))
  expect(await labels()).toEqual(['Larger', 'Offsite'])
})

test('a search takes patterns and folders', async () => {
  await backUp({ 'Letters/return.txt': 'sent', 'what?': '' })
  fs.rmSync(join(source, 'Taxes/return.pdf'))
  await backUp()
  const find = async (text) => (await json('snapshots', 'Docs', '--find', text)).map(({ name }) => name)
  expect(await find('*.PDF')).toEqual(['return.pdf'])
  expect(await find('taxes/ret')).toEqual(['return.pdf'])
  expect(await find('Letters/*')).toEqual(['return.txt'])
  expect(await find('t?')).toEqual(['what?'])
  expect(await find('Taxes')).toEqual(['Taxes'])
})

test.each([
  ['removed', () => fs.rmSync(join(source, 'Photos/Wedding'), { recursive: true })],
  ['emptied but for a hidden file', () => [0, 1, 2].map((name) => fs.rmSync(join(source, `Photos/Wedding/${name}`)))],
])('a folder that was %s comes back by its name', async (_, harm) => {
  await backUp({ ...numbered('Photos/Wedding', 3), 'Photos/Wedding/.DS_Store': 'hidden', 'Photos/other': 'other' })
  const files = (folder) => Object.values(treeOf(join(folder, 'Photos/Wedding'))).slice(1)
  const before = files(source)
  harm()
  await backUp()
  await backUp({ 'a.txt': 'later' })
  expect(await json('snapshots', 'Docs', '--deleted')).toMatchObject([{ folder: 'Documents/Photos/Wedding' }])
  const { status, stdout } = await run('restore', 'Docs', 'Wedding', 'a.txt', 'never', '--to', at('out'))
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^never is in no snapshot/)])
  expect(files(at('out/Documents'))).toEqual(before)
  expect(fs.readFileSync(at('out/Documents/a.txt'), 'utf8')).toBe('later')
  await json('restore', 'Docs', join(source, 'Photos/Wedding'))
  expect(files(source)).toEqual(before)
})

test('what went from a folder on different days comes back together', async () => {
  await backUp(numbered('Taxes', 3))
  for (const path of ['Taxes/0', 'Taxes/1', 'a.txt']) {
    fs.rmSync(join(source, path))
    await backUp()
  }
  expect((await run('restore', 'Docs', 'Taxes')).stdout).toContain('add --deleted')
  expect(await json('restore', 'Docs', 'Taxes', '--deleted')).toMatchObject({ files: 2 })
  expect(fs.readdirSync(source)).toEqual(['Taxes'])
})

test('a job that is added again, under any name, shows the snapshots and can continue them', async () => {
  await backUp()
  await json('remove', 'Docs')
  await json('add', 'Other', '--manual', '--source', source, '--destination', drive)
  expect(await json('snapshots', 'Other')).toMatchObject([{ foreign: true, jobName: 'Docs' }])
  await json('remove', 'Other')
  await json('continue', drive)
  expect(await json('snapshots', 'Docs')).toMatchObject([{ foreign: false }])
  expect(await backUp()).toMatchObject({ reason: expect.stringMatching(/^Nothing has changed/) })
})

test('a job that is made from a drive keeps and leaves out what the old one did at its last run', async () => {
  await backUp()
  await json('edit', 'Docs', '--keep-last', '50', '--keep-deleted', '400d', '--exclude-caches')
  await backUp()
  const { action } = await json('show', 'Docs')
  await json('remove', 'Docs')
  await json('continue', drive)
  expect((await json('show', 'Docs')).action).toEqual(action)
})

test('an edit that removes snapshots asks also where no run has compared them yet', async () => {
  for (const version of '12') await backUp({ 'a.txt': version })
  fs.rmSync(join(product.home, 'backups'), { recursive: true })
  const counts = ['hourly', 'daily', 'weekly', 'monthly'].flatMap((rule) => [`--keep-${rule}`, '0'])
  expect((await run('edit', 'Docs', '--keep-last', '1', ...counts)).stderr).toContain('removes 1 of its 2 snapshots')
})

describe('with more snapshots than the default rules keep', () => {
  beforeEach(async () => {
    await json('edit', 'Docs', '--keep-last', '50')
    for (const version of '12345') await backUp({ 'a.txt': version })
    await json('remove', 'Docs')
  })
  const loseSettings = async () => fs.rmSync(join(dirname((await json('snapshots', drive))[0].path), 'settings.json'))

  test('a job that is made from a drive which does not tell its rules keeps them all, and says so', async () => {
    await loseSettings()
    expect((await run('continue', drive)).stdout).toContain('keeps every snapshot')
    await backUp({ 'a.txt': 'new' })
    expect(await json('snapshots', 'Docs')).toHaveLength(6)
  })

  test.each(['known', 'unknown'])('a job that keeps less asks before it continues them (rules %s)', async (rules) => {
    if (rules === 'unknown') await loseSettings()
    await json('add', 'Docs', '--manual', '--source', source, '--destination', drive)
    expect((await run('continue', 'Docs')).stderr).toMatch(/2 of these 5 snapshots.*--yes/s)
    await backUp({ 'a.txt': 'new' })
    expect(await json('snapshots', 'Docs')).toHaveLength(6)
    await json('continue', 'Docs', '--yes')
    await backUp()
    expect((await json('snapshots', 'Docs')).length).toBeLessThan(6)
  })
})

test('a source keeps its history when its namesake leaves the job', async () => {
  writeFiles(at('work/Documents'), { 'a.txt': 'from work' })
  await json('edit', 'Docs', '--source', source, '--source', at('work/Documents'))
  await backUp()
  await json('edit', 'Docs', '--source', at('work/Documents'))
  await backUp()
  expect(await json('versions', 'Docs', at('work/Documents/a.txt'))).toMatchObject([{ bytes: 9 }])
  expect(await json('versions', 'Docs', 'Documents/a.txt')).toMatchObject([{ bytes: 5 }])
  fs.renameSync(at('work/Documents/a.txt'), at('work/Documents/b.txt'))
  await backUp()
  await json('restore', 'Docs', at('work/Documents/a.txt'))
  expect(fs.readFileSync(at('work/Documents/a.txt'), 'utf8')).toBe('from work')
})
