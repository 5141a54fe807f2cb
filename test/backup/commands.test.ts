// The built command, with no engine unless a test starts one.
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { BUILT_COMMAND, Product, until } from '../support/product'
import { noise } from './corpus'
import { canMount, canMountExfat, Mounts } from './mounts'
import { remainsOn, treeOf, writeFiles, writeOddFiles, writeSparse } from './support'

const posix = process.platform !== 'win32'
let product: Product
let launch
let source: string
let drive: string

const run = (...args) => product.run(args, launch)
const json = (...args) => product.json(args, launch)
const add = (...more) => json('add', '--name', 'Docs', '--manual', '--source', source, '--destination', drive, ...more)
async function backUp() {
  await run('run', 'Docs')
  return (await json('history', 'Docs'))[0]
}
async function restoredTree(...more) {
  const to = fs.mkdtempSync(join(product.folder, 'restored-'))
  await json('restore', 'Docs', '--to', to, ...more)
  return treeOf(join(to, 'Documents'))
}

beforeEach(() => {
  product = new Product()
  launch = {}
  ;[source, drive] = [join(product.folder, 'Documents'), join(product.folder, 'Backup')]
  writeFiles(source, { 'a.txt': 'alpha', 'notes/b.txt': 'beta' })
  fs.mkdirSync(drive)
})
afterEach(async () => {
  if (posix) spawnSync('chmod', ['-R', 'u+rwX', product.folder])
  await product.dispose()
})

test('snapshots, verify and restore answer with their exit statuses', async () => {
  await add()
  expect(await json('snapshots', 'Docs')).toEqual([])
  expect(await run('verify', 'Docs')).toMatchObject({ status: 1, stderr: expect.stringContaining('no snapshots') })
  expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
  const [snapshot] = await json('snapshots', 'Docs')
  expect(snapshot).toMatchObject({ files: 2, bytes: 9, form: 'folder', createdAt: expect.stringMatching(/Z$/) })
  expect((await run('snapshots', 'Docs', '--find', 'B.T')).stdout).toMatch(/4 B +Documents\/notes\/b.txt/)
  expect(await run('verify', 'Docs', '--all')).toMatchObject({ status: 0, stdout: expect.stringContaining('is whole') })

  const elsewhere = { env: { TICKWHEEL_HOME: join(product.folder, 'new machine') } }
  expect((await product.run(['restore', 'Backup', '--to', 'out'], elsewhere)).status).toBe(0)
  expect(treeOf(join(product.folder, 'out/Documents'))).toEqual(treeOf(source))

  writeFiles(source, { 'a.txt': 'newer' })
  expect(await run('restore', 'Docs', '--to', '.')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/--overwrite/),
  })
  expect(fs.readFileSync(join(source, 'a.txt'), 'utf8')).toBe('newer')

  writeFiles(snapshot.path, { 'Documents/a.txt': 'ALPHA' })
  expect(await run('verify', 'Docs')).toMatchObject({ status: 1, stdout: expect.stringContaining('a.txt differs') })
  for (const args of [
    ['verify', 'Nope'],
    ['snapshots', './nope'],
    ['restore', 'Docs'],
    ['verify', 'Docs', '--snapshot', 'x'],
  ])
    expect((await run(...args)).status, args.join(' ')).toBe(2)
})

describe.skipIf(!posix)('a run that is cut off', () => {
  test.each(['SIGKILL', 'SIGINT'])(
    'by %s leaves the earlier snapshot whole, and no remains after the next',
    async (signal) => {
      await add()
      await backUp()
      const first = treeOf(source)
      writeSparse(join(source, 'huge'), 500e9)
      const { child, ended } = product.start(['run', 'Docs'])
      await until(() => remainsOn(drive).some((folder) => fs.existsSync(join(folder, 'Documents/huge'))))
      child.kill(signal)
      expect((await ended).status).not.toBe(0)
      expect(remainsOn(drive)).toHaveLength(signal === 'SIGKILL' ? 1 : 0)
      expect(await restoredTree()).toEqual(first)
      fs.truncateSync(join(source, 'huge'), 1000)
      expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
      expect(remainsOn(drive)).toEqual([])
      expect(await restoredTree()).toEqual(treeOf(source))
    },
  )
})

const NO_PRIVILEGE = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : []
const canLosePrivilege = posix && spawnSync('env', [...NO_PRIVILEGE, 'true']).status === 0

test.skipIf(!canLosePrivilege)('unreadable files are named, and read-only folders are pruned', async () => {
  launch = { command: [...NO_PRIVILEGE, process.execPath, BUILT_COMMAND] }
  writeFiles(source, { 'secret.txt': 's', 'closed/c': 'c' })
  const modes = { 'secret.txt': 0, closed: 0, notes: 0o555 }
  for (const [name, mode] of Object.entries(modes)) fs.chmodSync(join(source, name), mode)
  await add('--keep-last', '1')
  const reason = expect.stringMatching(/closed could not be read \(permission denied\) and Documents\/secret.txt could/)
  expect(await backUp()).toMatchObject({ outcome: 'warning', reason })
  expect(await backUp()).toMatchObject({ outcome: 'warning', reason: expect.stringContaining('Nothing has changed') })
  for (const name of ['secret.txt', 'closed']) fs.chmodSync(join(source, name), 0o700)
  expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
  expect(await json('snapshots', 'Docs')).toHaveLength(1)
  expect(await restoredTree()).toEqual(treeOf(source))
})

describe.skipIf(!canMount)('on a small file system', () => {
  let mounts: Mounts
  beforeEach(async () => void (launch = (mounts = await Mounts.open()).launch()))
  afterEach(() => mounts.close())

  test('a full drive costs only snapshots that have already expired', async () => {
    mounts.tmpfs(drive, '5m')
    await add('--keep-last', '5')
    const trees = []
    for (const seed of [1, 2, 3]) {
      writeFiles(source, { photo: noise(2_000_000, seed) })
      trees.push(treeOf(source))
      const { outcome, reason } = await backUp()
      if (seed === 3) expect(`${outcome}: ${reason}`).toMatch(/^failed: Backup is full: 2.0 MB is needed/)
    }
    expect(await json('snapshots', 'Docs')).toHaveLength(2)
    expect(remainsOn(mounts.seen(drive))).toEqual([])

    await json('edit', 'Docs', '--keep-last', '1')
    writeFiles(source, { photo: noise(4_000_000) })
    expect(await backUp()).toMatchObject({ outcome: 'failed' })
    expect(await json('snapshots', 'Docs')).toHaveLength(1)
    expect(await restoredTree()).toEqual(trees[1])
    writeFiles(source, { photo: noise(2_000_000) })
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
  })

  test('a drive that fills in mid-run keeps the earlier snapshot and no remains', async () => {
    mounts.mount(drive, '-t', 'tmpfs', '-o', 'nr_inodes=400', 'drive')
    await add()
    await backUp()
    const first = treeOf(source)
    writeFiles(source, Object.fromEntries(Array.from({ length: 900 }, (_, index) => [`many/${index}`, 'x'])))
    expect(await backUp()).toMatchObject({
      outcome: 'failed',
      reason: expect.stringMatching(/^Backup is full: no space/),
    })
    expect(remainsOn(mounts.seen(drive))).toEqual([])
    expect(await restoredTree()).toEqual(first)
  })

  test('damage on a read-only drive is reported as not recorded', async () => {
    mounts.tmpfs(drive)
    await add()
    await backUp()
    writeFiles(mounts.seen((await json('snapshots', 'Docs'))[0].path), { 'Documents/a.txt': 'ALPHA' })
    mounts.run('mount', '-o', 'remount,ro,bind', drive)
    expect(await run('verify', 'Docs')).toMatchObject({ status: 1, stdout: expect.stringMatching(/not be recorded/) })
    expect(await backUp()).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/read-only file system/) })
  })

  test.skipIf(!canMountExfat)('exFAT can be a source, and fails the run once it is pulled', async () => {
    for (const name of fs.readdirSync(source)) fs.rmSync(join(source, name), { recursive: true })
    mounts.exfat(source, join(product.folder, 'card.img'), '8M')
    writeFiles(mounts.seen(source), { 'Köln/日本.jpg': 'photo' })
    await add()
    await backUp()
    expect(await restoredTree()).toEqual(treeOf(mounts.seen(source)))
    mounts.pull(source)
    expect(await backUp()).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('is empty') })
  })

  test.skipIf(!canMountExfat)('exFAT gets archives by itself, and loses nothing', async () => {
    mounts.exfat(drive, join(product.folder, 'stick.img'), '32M')
    writeOddFiles(source)
    await add('--keep-last', '1')
    expect(await backUp()).toMatchObject({ outcome: 'succeeded', reason: expect.stringContaining('in an archive') })
    expect((await backUp()).reason).toMatch(/^Nothing has changed/)
    writeFiles(source, { video: noise(40_000_000) })
    expect(await backUp()).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/^Backup is full/) })
    fs.truncateSync(join(source, 'video'), 10_000_000)
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect(await json('snapshots', 'Docs')).toMatchObject([{ form: 'archive' }])
    expect(await json('verify', 'Docs')).toMatchObject({ damaged: [] })
    expect(await restoredTree()).toEqual(treeOf(source))
  })
})
