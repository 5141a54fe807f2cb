// The rsync and borg jobs of examples/backups.json, with the real programs.
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { Product } from '../support/product'
import { writeFiles } from './support'

const has = (program) => process.platform !== 'win32' && spawnSync(program, ['--version']).status === 0
let product: Product
let launch
const at = (path) => join(product.folder, path)
const json = (...args) => product.json(args, launch)
const run = async (job) => (await product.run(['run', job], launch), (await json('history', job))[0])

beforeEach(async () => {
  product = new Product()
  launch = { env: { HOME: product.folder, XDG_CONFIG_HOME: undefined, XDG_CACHE_HOME: undefined } }
  writeFiles(product.folder, { 'Music/song': 'la', 'Music/old': 'lu', 'Projects/code': 'x' })
  fs.mkdirSync(at('Backup'))
  const text = fs.readFileSync(new URL('../../examples/backups.json', import.meta.url), 'utf8')
  fs.writeFileSync(at('jobs.json'), text.replaceAll('/media/Backup', at('Backup')))
  await json('import', at('jobs.json'))
})
afterEach(() => product.dispose())

test.skipIf(!has('rsync'))('rsync keeps what it deletes, and fails on an empty source', async () => {
  await json('enable', 'music')
  expect(await run('music')).toMatchObject({ outcome: 'succeeded' })
  fs.rmSync(at('Music/old'))
  expect(await run('music')).toMatchObject({ outcome: 'succeeded' })
  expect(fs.readdirSync(at('Backup/Music replaced'), { recursive: true }).join()).toMatch(/\/old$/)
  fs.rmSync(at('Music/song'))
  expect(await run('music')).toMatchObject({ outcome: 'failed' })
  expect(fs.readdirSync(at('Backup/Music'))).toEqual(['song'])
})

test.skipIf(!has('borg'))('borg fails with no passphrase, a wrong one or a missing source', async () => {
  await json('enable', 'projects')
  expect(await run('projects')).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('BORG_PASSPHRASE') })
  await json('edit', 'projects', '--env', 'BORG_PASSPHRASE=right horse')
  expect(await run('projects')).toMatchObject({ outcome: 'succeeded' })
  fs.renameSync(at('Projects'), at('Elsewhere'))
  expect(await run('projects')).toMatchObject({ outcome: 'failed' })
  fs.renameSync(at('Elsewhere'), at('Projects'))
  await json('edit', 'projects', '--env', 'BORG_PASSPHRASE=wrong horse')
  expect(await run('projects')).toMatchObject({ outcome: 'failed', exitCode: 2 })
})

test.skipIf(!has('rsync') || !has('borg')).each([
  ['rsync', 'rsync -a --delete Music/ Drive/', { 'Drive/stale': '' }],
  ['borg', 'test -e Drive/config || borg init -e none Drive', {}],
])(
  '%s can have a needed folder to itself, which an empty one in its place does not release',
  async (_program, command, files) => {
    fs.mkdirSync(at('Drive'))
    writeFiles(product.folder, files)
    await json('add', '--name', 'Mine', '--manual', '--command', command, '--needs-folder', at('Drive'))
    for (let time = 0; time < 2; time++) expect(await run('Mine')).toMatchObject({ outcome: 'succeeded' })
    fs.renameSync(at('Drive'), at('Unplugged'))
    fs.mkdirSync(at('Drive'))
    expect((await product.run(['run', 'Mine'], launch)).status).not.toBe(0)
    expect(fs.readdirSync(at('Drive'))).toEqual([])
  },
)
