// Finding files and getting them back, through the built command.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { numbered, writeFiles } from '../backup/support'
import { Product } from '../support/product'

let product: Product
let source: string
let drive: string

const run = (...args) => product.run(args)
const json = (...args) => product.json(args)
const read = (path: string) => readFileSync(join(source, path), 'utf8')

beforeEach(async () => {
  product = new Product()
  ;[source, drive] = [join(product.folder, 'Documents'), join(product.folder, 'Backup')]
  writeFiles(source, { 'Taxes/return.pdf': 'owed', 'Taxes/notes.txt': 'first', 'notes.txt': 'top', letter: 'dear' })
  mkdirSync(drive)
  await json('add', '--name', 'Docs', '--manual', '--source', source, '--destination', drive, '--keep-last', '9')
  await run('run', 'Docs')
  rmSync(join(source, 'Taxes/return.pdf'))
  renameSync(join(source, 'letter'), join(source, 'sent'))
  writeFiles(source, { 'Taxes/notes.txt': 'second' })
  await run('run', 'Docs')
})
afterEach(() => product.dispose())

test('a deleted file is found and put back by its name alone', async () => {
  const [newer, older] = await json('snapshots', 'Docs')
  expect(await json('snapshots', 'Docs', '--find', 'RETURN')).toMatchObject([{ deleted: true, snapshot: older.name }])
  expect((await run('snapshots', 'Docs', '--find', 'return')).stdout).toContain(`deleted; last in ${older.name}`)
  expect(await json('snapshots', 'Docs', '--find', 'return', '--snapshot', newer.name)).toEqual([])
  expect(await json('restore', 'Docs', join(source, 'Taxes/return.pdf'))).toMatchObject({
    files: 1,
    snapshot: older.name,
  })
  expect(read('Taxes/return.pdf')).toBe('owed')
})

test('a version is named from the current folder, and goes beside the new one unless told to replace it', async () => {
  const inTaxes = { cwd: join(source, 'Taxes') }
  const versions = await product.json(['versions', 'Docs', 'notes.txt'], inTaxes)
  expect(versions).toMatchObject([{ bytes: 6, modified: expect.stringMatching(/Z$/) }, { bytes: 5 }])
  expect(await json('versions', 'Docs', 'notes.txt')).toMatchObject([{ bytes: 3 }])
  const restore = ['restore', 'Docs', 'notes.txt', '--snapshot', versions[1].snapshot]
  expect(await product.json(restore, inTaxes)).toMatchObject({ files: 1, keptBoth: 1 })
  expect(readdirSync(inTaxes.cwd).map((name) => read(`Taxes/${name}`))).toEqual(['first', 'second'])
  await product.json([...restore, '--overwrite'], inTaxes)
  expect([read('Taxes/notes.txt'), read('notes.txt')]).toEqual(['first', 'top'])
  for (const args of [
    [...restore, '--overwrite', '--keep-both'],
    ['versions', 'Docs', 'nope'],
    ['versions', 'Docs', 'Taxes'],
  ])
    expect((await run(...args)).status, args.join(' ')).toBe(2)
})

test('snapshots say what they changed and what they cost', async () => {
  expect((await run('snapshots', 'Docs', '--changes')).stdout).toMatch(
    /sent \(was Documents\/letter\)\n.*1 changed, 1 removed, 1 moved\./,
  )
  const [newer, older] = await json('snapshots', 'Docs')
  expect(await json('snapshots', 'Docs', '--changes', '--snapshot', older.name)).toMatchObject({ counts: { added: 4 } })
  expect(newer.addedBytes).toBeLessThan(older.addedBytes)
  expect((await run('snapshots', 'Docs')).stdout).toMatch(/ADDS.*2 snapshots take .* free of/s)
})

test('backups says whether the files are safe, also with the drive away', async () => {
  expect(await run('backups')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Docs: Only on the same disk\n/),
  })
  writeFiles(source, numbered('photos', 60))
  await run('run', 'Docs')
  for (const name of readdirSync(join(source, 'photos'))) rmSync(join(source, 'photos', name))
  await run('run', 'Docs')
  renameSync(drive, `${drive} away`)
  expect(await run('backups', 'Docs')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Docs: Many files were deleted\n.*not connected.*4 snapshots.*60 files/s),
  })
})
