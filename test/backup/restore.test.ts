import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { InvalidInput } from '../../shared/problem'
import { editManifest, numbered, Rig, treeOf, writeFiles } from './support'

const posix = process.platform !== 'win32'
const read = (...parts) => fs.readFileSync(join(...parts), 'utf8')

let rig: Rig
beforeEach(async () => {
  rig = new Rig({
    'a.txt': 'alpha',
    'notes/b.txt': 'beta',
    'notes/deep/c 10': 'c',
    'notes/deep/c 9': 'c',
    'notes.md': 'n',
  })
  await rig.run()
})
afterEach(() => rig.dispose())

describe('choosing', () => {
  test('a path reads as in the snapshot, as on the machine, or from its source', async () => {
    for (const path of ['Documents/notes/deep/', join(rig.source, 'notes/deep'), './notes/deep']) {
      const paths = Object.keys(await rig.restoredTree({ paths: [path] }))
      expect(paths).toEqual(['.', './notes', './notes/deep', './notes/deep/c 10', './notes/deep/c 9'])
    }
  })

  test('a path is found whatever its case and the form of its accents', async () => {
    writeFiles(rig.source, { 'Cafe\u0301.txt': 'menu', 'Re\u0301sume\u0301': 'left out' })
    rig.action = { exclude: ['R\u00e9sum\u00e9'] }
    await rig.run()
    expect(await rig.restore({ paths: ['caf\u00e9.TXT'] })).toMatchObject({ files: 1, bytes: 4 })
    expect(await rig.ask('versions', { path: 'Caf\u00e9.txt' })).toHaveLength(1)
    expect(await rig.ask('search', { text: 'resume', folder: '', limit: 9 })).toEqual([])
  })

  test('a path that the snapshot lacks does not hold up the others', async () => {
    const paths = ['Documents/a.txt', 'Documents/not']
    expect(await rig.restore({ paths })).toMatchObject({ files: 1, unheld: ['Documents/not'] })
  })

  test.each([
    [{ paths: ['Documents/not'] }, /does not hold "Documents\/not"/],
    [{ paths: ['../Backup'] }, /does not hold/],
    [{ snapshot: 'yesterday' }, /no snapshot "yesterday"/],
  ])('%j is refused before anything is written', async (options, message) => {
    const error = await rig.restore(options).catch((thrown) => thrown)
    expect(error).toBeInstanceOf(InvalidInput)
    expect(error.message).toMatch(message)
    expect(fs.readdirSync(rig.folder).sort()).toEqual(['Backup', 'Documents'])
  })

  test('a new machine needs only the drive, at any path and any depth', async () => {
    const [{ path }] = await rig.snapshots()
    const moved = join(rig.folder, 'Elsewhere')
    fs.renameSync(rig.destination, moved)
    const snapshot = path.replace(rig.destination, moved)
    const imported = { location: moved, owner: { ...rig.place.owner, installationId: 'new laptop' } }
    for (const place of [{ location: moved }, { location: dirname(snapshot) }, { location: snapshot }, imported])
      expect(await rig.restoredTree({ place })).toEqual(treeOf(rig.source))
  })

  test('a drive with several jobs asks which', async () => {
    rig.job = { id: 'other', name: 'Other' }
    await rig.run()
    const place = { location: rig.destination, owner: undefined }
    expect((await rig.ask('snapshots', place)).map(({ jobName }) => jobName)).toEqual(['Other', 'Nightly'])
    await expect(rig.restore({ place })).rejects.toThrow(/Several jobs.*Other.*Nightly/)
  })

  test('browsing lists one folder, and searching every depth', async () => {
    const list = async (input) => {
      const entries = await rig.ask('browse', { folder: '', search: '', limit: 10, ...input })
      return entries.map(({ path, bytes }) => `${path} ${bytes}`)
    }
    expect(await list({})).toEqual(['Documents 12'])
    expect(await list({ folder: 'Documents/notes' })).toEqual(['Documents/notes/deep 2', 'Documents/notes/b.txt 4'])
    expect(await list({ folder: 'Documents', limit: 2 })).toEqual(['Documents/notes 6', 'Documents/a.txt 5'])
    expect(await list({ search: 'C ' })).toEqual(['Documents/notes/deep/c 9 1', 'Documents/notes/deep/c 10 1'])
    expect(await list({ folder: 'Documents/notes/deep', limit: 1 })).toEqual(['Documents/notes/deep/c 9 1'])
    await expect(list({ folder: 'Documents/a.txt' })).rejects.toThrow(/has no folder/)
  })
})

describe('what is already there', () => {
  test('is kept, unless overwriting is asked for', async () => {
    fs.rmSync(join(rig.source, 'notes/b.txt'))
    writeFiles(rig.source, { 'a.txt': 'newer', 'mine.txt': 'mine' })
    const skipped = [{ path: 'Documents/a.txt', reason: 'already exists, and differs' }]
    expect(await rig.restore({ to: rig.folder })).toMatchObject({ files: 1, identical: 3, conflicts: 1, skipped })
    expect([read(rig.source, 'a.txt'), read(rig.source, 'notes/b.txt')]).toEqual(['newer', 'beta'])
    expect(await rig.restore({ to: rig.folder, onConflict: 'replace' })).toMatchObject({ skipped: [] })
    expect([read(rig.source, 'a.txt'), read(rig.source, 'mine.txt')]).toEqual(['alpha', 'mine'])
  })

  test('is replaced only where it was listed, and only as it was then', async () => {
    writeFiles(rig.source, { 'a.txt': 'listed', 'notes.md': 'listed' })
    const { replaceable } = await rig.restore({ to: rig.folder })
    writeFiles(rig.source, { 'notes.md': 'changed again', 'notes/b.txt': 'not listed' })
    expect(await rig.restore({ to: rig.folder, replace: replaceable })).toMatchObject({ files: 1, conflicts: 2 })
    const now = ['a.txt', 'notes.md', 'notes/b.txt'].map((path) => read(rig.source, path))
    expect(now).toEqual(['alpha', 'changed again', 'not listed'])
  })

  test('stays in its original place, with the restored file beside it once', async () => {
    writeFiles(rig.source, { 'a.txt': 'newer' })
    fs.rmSync(join(rig.source, 'notes'), { recursive: true })
    const order = { to: undefined, onConflict: 'keep-both' }
    const { snapshot, ...report } = await rig.restore(order)
    expect(report).toMatchObject({ files: 4, keptBoth: 1, skipped: [] })
    const now = ['a.txt', `a (${snapshot.slice(0, 10)}).txt`, 'notes/b.txt'].map((path) => read(rig.source, path))
    expect(now).toEqual(['newer', 'alpha', 'beta'])
    expect(await rig.restore(order)).toMatchObject({ files: 0, identical: 5 })
    await expect(rig.restore({ ...order, sources: [], place: { location: rig.destination } })).rejects.toThrow(
      /not known where/,
    )
  })

  test('is not replaced by a damaged copy', async () => {
    fs.writeFileSync(join((await rig.snapshots())[0].path, 'Documents/a.txt'), 'ALPHA')
    writeFiles(rig.source, { 'a.txt': 'newer' })
    expect(await rig.restore({ to: rig.folder, onConflict: 'replace' })).toMatchObject({ skippedCount: 1 })
    expect(read(rig.source, 'a.txt')).toBe('newer')
  })

  test.skipIf(!posix)('is never written through, if it is a link', async () => {
    const [to, outside] = [join(rig.folder, 'to'), join(rig.folder, 'outside')]
    writeFiles(outside, { soft: 'soft', hard: 'hard' })
    fs.mkdirSync(join(to, 'Documents'), { recursive: true })
    fs.symlinkSync(outside, join(to, 'Documents/notes'))
    fs.symlinkSync(join(outside, 'soft'), join(to, 'Documents/a.txt'))
    fs.linkSync(join(outside, 'hard'), join(to, 'Documents/notes.md'))
    const before = treeOf(outside)
    expect(await rig.restore({ to, onConflict: 'replace' })).toMatchObject({
      files: 2,
      skipped: [{ path: 'Documents/notes' }],
    })
    expect(treeOf(outside)).toEqual(before)
  })

  test('cannot be the backup itself', async () => {
    const [{ path }] = await rig.snapshots()
    await expect(rig.restore({ to: join(path, 'new'), onConflict: 'replace' })).rejects.toThrow(
      /inside the backup itself/,
    )
  })
})

test.skipIf(!posix)('an edited manifest cannot lead out of the chosen folder', async () => {
  const outside = join(rig.folder, 'outside')
  fs.mkdirSync(outside)
  const link = (path) => [path, 'link', 0o777, 0, 0, 0, 0, outside]
  const folder = (path) => [path, 'folder', 0o777, 0, 0, 0, 0, '']
  const rows = [link('../outside/a'), folder('..'), link('../b'), link(`${outside}/c`), link('door'), link('door/d')]
  const manifest = [...rows, link('both'), folder('both'), link('both/e')]
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('')
  editManifest((await rig.snapshots())[0].path, () => manifest)
  expect((await rig.restore({ onConflict: 'replace' })).skippedCount).toBeGreaterThanOrEqual(5)
  expect(fs.readdirSync(outside)).toEqual([])
  expect(fs.readdirSync(rig.folder).sort()).toEqual(['Backup', 'Documents', 'outside', 'restored-1'])
})

test.runIf(posix)(
  'a search of long manifests finds every name, deleted or not, and gives folders their sizes',
  async () => {
    const odd = { 'b/Résumé': 'r', 'c/say "HI"\\': 'h', 'd/Old Folder/one': '1', 'd/Old Folder/deep/two': '22' }
    rig.dispose()
    rig = new Rig({ ...odd, ...Object.assign({}, ...['a', 'bb', 'cc', 'dd'].map((folder) => numbered(folder, 500))) })
    await rig.run()
    fs.rmSync(join(rig.source, 'd'), { recursive: true })
    await rig.run()
    const search = (text) => rig.ask('search', { text, folder: '', limit: 5000 })
    expect(await search('RESUME')).toMatchObject([{ name: 'Résumé', deleted: false }])
    expect(await search('"hi"\\')).toMatchObject([{ name: 'say "HI"\\', deleted: false }])
    expect(await search('old f')).toMatchObject([{ name: 'Old Folder', bytes: 3, deleted: true }])
    const names = fs.readdirSync(join(rig.source, 'a'))
    for (const text of ['7', '499'])
      expect(await search(text)).toHaveLength(4 * names.filter((name) => name.includes(text)).length)
  },
)

test('a search needs the manifest of no snapshot but the newest', async () => {
  for (const path of ['a.txt', 'notes/b.txt']) {
    fs.rmSync(join(rig.source, path))
    await rig.run()
  }
  const [, ...older] = await rig.snapshots()
  for (const { path } of older) fs.truncateSync(join(path, '.tickwheel/manifest.jsonl'))
  expect(await rig.ask('search', { text: '?.txt', folder: '', limit: 9 })).toMatchObject([
    { name: 'a.txt', snapshot: older[1].name },
    { name: 'b.txt', snapshot: older[0].name },
  ])
})
