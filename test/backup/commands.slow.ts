// The built command, with no engine unless a test starts one.
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { BUILT_COMMAND, Product, until } from '../support/product'
import { noise } from './corpus'
import { canMount, canMountExfat, Mounts } from './mounts'
import { numbered, remainsOn, treeOf, writeFiles, writeOddFiles, writeSparse } from './support'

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
      expect(remainsOn(drive)).toHaveLength(1)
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

  test('a full drive asks before it gives up the recent past, and one answer frees the room', async () => {
    mounts.tmpfs(drive, '7m')
    await add('--keep-last', '5')
    for (const seed of [1, 2, 3]) {
      writeFiles(source, { photo: noise(2_000_000, seed) })
      await backUp()
    }
    writeFiles(source, { photo: noise(2_000_000, 4) })
    expect(await backUp()).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/Removing 1 snapshot \(/) })
    expect(await json('snapshots', 'Docs')).toHaveLength(3)
    expect(await json('inbox')).toContainEqual(expect.objectContaining({ title: 'Docs: make room on Backup?' }))

    expect((await run('make-room', 'Docs')).stdout).toMatch(/^Removed 1 snapshot/)
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect(await json('inbox')).toEqual([])
    expect(await run('make-room', 'Docs')).toMatchObject({ status: 2 })
  })

  test('a full drive says so where held snapshots take its room', async () => {
    mounts.tmpfs(drive, '4m')
    await add()
    const rewrite = (seed) => Array.from({ length: 50 }, (_, index) => [index, noise(28_000, seed + index)])
    for (const seed of [100, 200]) {
      writeFiles(source, Object.fromEntries(rewrite(seed)))
      await backUp()
    }
    writeFiles(source, Object.fromEntries(rewrite(300)))
    expect((await backUp()).reason).toMatch(/is full.*held after a loss/)
  })

  test('a full drive counts in blocks, and removes nothing that would not be enough', async () => {
    mounts.tmpfs(drive, '4m')
    await add('--keep-last', '5', '--keep-deleted', 'never')
    for (const seed of [1, 2, 3]) {
      writeFiles(source, { photo: noise(500_000, seed) })
      await backUp()
    }
    writeFiles(source, numbered('small', 1000))
    expect(await backUp()).toMatchObject({
      outcome: 'failed',
      reason: expect.stringMatching(/^Backup is full: 4.\d MB/),
    })
    expect(await json('snapshots', 'Docs')).toHaveLength(3)
  })

  test('a full drive gives up what is older than deleted files stay, says so until dismissed, and none in vain', async () => {
    mounts.tmpfs(drive, '7m')
    await add('--keep-last', '5', '--keep-deleted', 'never')
    const trees = []
    for (const seed of [1, 2, 3, 4]) {
      writeFiles(source, { photo: noise(2_000_000, seed) })
      trees.push(treeOf(source))
      const { outcome, reason } = await backUp()
      expect(`${outcome}: ${reason}`).toMatch(seed < 4 ? /^succeeded/ : /^warning: Backup was full, .*: 1 snapshot/)
    }
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect(await json('inbox')).toMatchObject([{ title: 'Docs: Backup is full' }])

    writeFiles(source, { photo: noise(6_000_000) })
    expect(await backUp()).toMatchObject({
      outcome: 'failed',
      reason: expect.stringMatching(/^Backup is full: 6.0 MB is needed/),
    })
    expect(await json('snapshots', 'Docs')).toHaveLength(3)
    expect(remainsOn(mounts.seen(drive))).toEqual([])
    expect(await restoredTree()).toEqual(trees[3])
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

  test.skipIf(!canMountExfat)('exFAT holds plain files under names that it takes, and only changes cost', async () => {
    mounts.exfat(drive, join(product.folder, 'stick.img'), '32M')
    writeOddFiles(source)
    await add('--keep-last', '9')
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect((await backUp()).reason).toMatch(/^Nothing has changed/)
    const first = treeOf(source)
    fs.renameSync(join(source, 'noise'), join(source, 'notes/why?'))
    fs.renameSync(join(source, 'notes'), join(source, 'NOTES'))
    writeFiles(source, { CASE: 'third', 'a.txt': 'edited' })
    expect(await backUp()).toMatchObject({
      outcome: 'succeeded',
      reason: expect.stringContaining('2 files (11 B) had to be'),
    })
    const [newer, older] = await json('snapshots', 'Docs')
    expect([newer.form, older.form]).toEqual(['folder', 'changes'])
    const plain = ({ path }, name) => fs.readFileSync(mounts.seen(join(path, 'Documents', name)))
    expect(plain(newer, 'NOTES/why%3F').equals(noise(2_500_000))).toBe(true)
    expect([String(plain(newer, 'a.txt')), String(plain(older, 'a.txt'))]).toEqual(['edited', 'alpha'])
    expect(await restoredTree('--snapshot', older.name)).toEqual(first)

    writeFiles(source, { video: noise(40_000_000) })
    expect(await backUp()).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/^Backup is full/) })
    fs.truncateSync(join(source, 'video'), 10_000_000)
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect(await json('verify', 'Docs', '--all')).toMatchObject([{ damaged: [] }, { damaged: [] }, { damaged: [] }])
    expect(await restoredTree()).toEqual(treeOf(source))
  })

  test.skipIf(!canMountExfat)('a restore to exFAT gives refused and colliding names others, and says so', async () => {
    const stick = join(product.folder, 'stick')
    fs.mkdirSync(stick)
    mounts.exfat(stick, join(product.folder, 'stick.img'), '8M')
    writeFiles(source, { Case: 'upper', case: 'lower', 'why?/aux.txt': 'device' })
    await add()
    await backUp()
    expect(await json('restore', 'Docs', '--to', stick, '--overwrite')).toMatchObject({
      files: 5,
      remarkCount: 3,
      skipped: [],
    })
    const read = (path) => fs.readFileSync(mounts.seen(join(stick, 'Documents', path)), 'utf8')
    expect([read('Case'), read('why%3F/au%78.txt')]).toEqual(['upper', 'device'])
  })

  test('a drive is found at another mount point by a backup, and not by a script', async () => {
    const [first, second] = ['E', 'F'].map((name) => join(product.folder, name))
    for (const point of [first, second]) fs.mkdirSync(point)
    mounts.tmpfs(first)
    fs.mkdirSync(mounts.seen((drive = join(first, 'Backups'))))
    await add()
    await json('add', '--name', 'Mine', '--manual', '--command', 'true', '--needs-folder', drive)
    await backUp()
    mounts.mount(second, '--bind', first)
    mounts.pull(first)
    writeFiles(source, { 'a.txt': 'edited' })
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect(await json('snapshots', 'Docs')).toMatchObject([{ path: expect.stringContaining(second) }, {}])
    expect((await run('run', 'Mine')).status).not.toBe(0)
    expect(fs.readdirSync(first)).toEqual([])
  })

  test.skipIf(!canMountExfat)('a run on a drive that hangs can be stopped, and the next one works', async () => {
    mounts.exfat(drive, join(product.folder, 'stick.img'), '400M')
    await add()
    writeSparse(join(source, 'large'), 300e6)
    const { child, ended } = product.start(['run', 'Docs'], launch)
    await until(() => remainsOn(mounts.seen(drive)).some((path) => path.includes('unfinished')))
    mounts.signalDriver(drive, 'SIGSTOP')
    try {
      child.kill('SIGINT')
      await ended
      expect((await json('history', 'Docs'))[0]).toMatchObject({ outcome: 'stopped' })
    } finally {
      mounts.signalDriver(drive, 'SIGCONT')
    }
    fs.truncateSync(join(source, 'large'), 1000)
    expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
    expect(await restoredTree()).toEqual(treeOf(source))
  })

  test('a share that is unmounted inside a source keeps its files, also when its mount point goes', async () => {
    const share = join(source, 'share')
    fs.mkdirSync(share)
    mounts.tmpfs(share)
    writeFiles(mounts.seen(share), { 'only copy': 'precious' })
    await add('--keep-last', '1')
    await backUp()
    mounts.pull(share)
    for (const harm of [() => writeFiles(share, { stray: '' }), () => fs.rmSync(share, { recursive: true })]) {
      harm()
      expect(await backUp()).toMatchObject({
        outcome: 'warning',
        reason: expect.stringContaining('Documents/share is a drive or share that is not mounted'),
      })
      expect(await restoredTree()).toHaveProperty(['./share/only copy'])
    }
  })
})

test.skipIf(!canLosePrivilege)('what stays unreadable keeps its copy, alerts once, and can be left out', async () => {
  launch = { command: [...NO_PRIVILEGE, process.execPath, BUILT_COMMAND] }
  await add('--keep-last', '1')
  await backUp()
  fs.chmodSync(join(source, 'notes'), 0)
  const inboxSizes = []
  for (const text of ['one', 'two', 'three']) {
    writeFiles(source, { 'a.txt': text })
    expect(await backUp()).toMatchObject({ outcome: 'warning' })
    inboxSizes.push((await json('inbox')).length)
  }
  expect(inboxSizes).toEqual([0, 1, 1])
  const restored = await run('restore', 'Docs', '--to', join(product.folder, 'out'))
  expect(restored.stdout).toMatch(/b.txt could not be read for this snapshot, and is the copy of/)
  expect(fs.readFileSync(join(product.folder, 'out/Documents/notes/b.txt'), 'utf8')).toBe('beta')

  await json('leave-out', 'Docs')
  expect(await json('inbox')).toEqual([])
  expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
})

test.skipIf(!canLosePrivilege)("a restore replaces a file in the user's own read-only folder", async () => {
  launch = { command: [...NO_PRIVILEGE, process.execPath, BUILT_COMMAND] }
  await add()
  await backUp()
  writeFiles(source, { 'notes/b.txt': 'ruined' })
  fs.chmodSync(join(source, 'notes'), 0o555)
  expect(await json('restore', 'Docs', '--to', product.folder, '--overwrite')).toMatchObject({ files: 1, skipped: [] })
  expect(fs.statSync(join(source, 'notes')).mode & 0o777).toBe(0o555)
})

test('what verify finds shows at once in the answer to "am I safe?"', async () => {
  const safety = async () => JSON.parse((await run('backups', '--json')).stdout)[0]
  await add()
  await backUp()
  expect(await safety()).not.toHaveProperty('verifiedAt')
  await run('verify', 'Docs')
  expect(await safety()).toMatchObject({ verdict: { level: 'safe' }, verifiedAt: expect.any(String) })

  const copy = join((await json('snapshots', 'Docs'))[0].path, 'Documents/a.txt')
  fs.writeFileSync(copy, 'ALPHA')
  await run('verify', 'Docs')
  expect(await safety()).toMatchObject({ verdict: { level: 'at-risk' }, drives: [{ damagedFiles: 1 }] })
  fs.writeFileSync(copy, 'alpha')
  await run('verify', 'Docs')
  expect(await safety()).toMatchObject({ verdict: { level: 'safe' } })
})

test('a deleted file is restored into a folder by its name alone', async () => {
  await add()
  await backUp()
  fs.rmSync(join(source, 'a.txt'))
  await backUp()
  expect(Object.keys(await restoredTree('a.txt'))).toContain('./a.txt')
})

test('a sudden loss holds the snapshot before it until the user answers', async () => {
  writeFiles(source, numbered('photos', 60))
  await add('--keep-last', '1')
  await backUp()
  for (const name of fs.readdirSync(join(source, 'photos'))) fs.rmSync(join(source, 'photos', name))
  for (const text of ['one', 'two']) {
    writeFiles(source, { 'a.txt': text })
    expect(await backUp()).toMatchObject({
      outcome: 'warning',
      reason: expect.stringMatching(/^60 files .* Documents\/photos/),
    })
  }
  expect(await json('inbox')).toMatchObject([{ title: 'Docs: many files were deleted', needsChoice: true }])
  expect(await json('snapshots', 'Docs')).toMatchObject([{ held: false }, { held: true, files: 62 }])
  await json('release', 'Docs')
  expect(await json('inbox')).toEqual([])
  expect(await backUp()).toMatchObject({ outcome: 'succeeded' })
  expect(await json('snapshots', 'Docs')).toHaveLength(1)
})

test('an edit that would remove snapshots says how many first, also with the drive away', async () => {
  await add('--keep-last', '5')
  for (const text of ['one', 'two', 'three']) {
    writeFiles(source, { 'a.txt': text })
    await backUp()
  }
  fs.renameSync(drive, `${drive} away`)
  expect(await run('edit', 'Docs', '--keep-last', '1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('2 of its 3 snapshots'),
  })
  expect((await run('edit', 'Docs', '--keep-last', '4')).status).toBe(0)
})

test('another spelling of the destination adopts no other drive', async () => {
  await add()
  fs.renameSync(drive, `${drive} away`)
  writeFiles(drive, { 'theirs.txt': '' })
  const engine = await product.serve()
  const { state: _state, ...job } = await engine.call('jobs.get', { job: 'Docs' })
  await engine.call('jobs.save', { job: { ...job, action: { ...job.action, destination: `${drive}/` } } })
  await expect(engine.call('backups.snapshots', { target: 'Docs' })).rejects.toThrow(/Another drive is at/)
  expect(fs.readdirSync(drive)).toEqual(['theirs.txt'])
})

test('drives take turns, and one that stays away is overdue by itself', async () => {
  const other = join(product.folder, 'Offsite')
  fs.mkdirSync(other)
  await add('--overdue-after', '1s')
  expect((await run('adopt-drive', 'Docs', '--also')).stderr).toMatch(/already uses the drive/)
  await json('adopt-drive', 'Docs', '--also', other)
  for (let turn = 0; turn < 2; turn++) await backUp()
  for (const folder of [drive, other]) expect(await json('snapshots', folder)).toHaveLength(1)
  fs.renameSync(other, `${other} away`)
  await until(
    async () => (await backUp(), (await json('inbox')).some(({ title }) => title === 'Docs: Offsite is overdue')),
  )
})

test.skipIf(process.platform !== 'linux')('a file that is too large for the drive is kept in parts', async () => {
  writeFiles(source, { film: noise(2_500_000) })
  await add()
  await product.run(['run', 'Docs'], { command: ['prlimit', '--fsize=1000000', process.execPath, BUILT_COMMAND] })
  const [{ path }] = await json('snapshots', 'Docs')
  expect(fs.readdirSync(join(path, 'Documents/film'))).toHaveLength(3)
  expect(await restoredTree()).toEqual(treeOf(source))
  expect((await backUp()).reason).toMatch(/^Nothing has changed/)
})

test('a backup of the data folder leaves the secrets out', async () => {
  await json('add', '--name', 'Secret', '--manual', '--command', 'true', '--env', 'API_TOKEN=hunter2hunter2')
  await json('add', '--name', 'Home', '--manual', '--source', product.home, '--destination', drive)
  await run('run', 'Home')
  const holders = (folder) =>
    Object.keys(treeOf(folder)).filter(
      (path) => fs.statSync(join(folder, path)).isFile() && fs.readFileSync(join(folder, path)).includes('hunter2'),
    )
  expect(holders(product.home)).toHaveLength(1)
  expect(await json('snapshots', 'Home')).toHaveLength(1)
  expect(holders(drive)).toEqual([])
})

test.skipIf(process.getuid?.() !== 0 || !canLosePrivilege)(
  'snapshots under another user id say how to take them over',
  async () => {
    await add()
    await backUp()
    fs.chownSync(join((await json('snapshots', 'Docs'))[0].path, '..'), 4321, 4321)
    launch = {
      command: [...NO_PRIVILEGE, process.execPath, BUILT_COMMAND],
      env: { TICKWHEEL_HOME: join(product.folder, 'new') },
    }
    await add()
    for (const target of ['Docs', drive])
      expect((await run('snapshots', target)).stderr).toMatch(/user id 4321.*sudo chown -R/)
  },
)

test('a job with no notes yet reports the snapshots that its drive has', async () => {
  await add()
  await backUp()
  fs.rmSync(join(product.home, 'backups'), { recursive: true })
  expect(await json('backups')).toMatchObject([{ lastCompleteAt: expect.any(String), drives: [{ snapshots: 1 }] }])
})
