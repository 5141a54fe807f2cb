// What the pipeline promises beyond the year's trial: remnants, older snapshots, the lock, and what is never copied.
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { foldersEngine } from '../../main/actions/backup/engines/folders/folders-engine'
import { changedJustNow } from '../../main/actions/backup/engines/folders/write/source-file'
import { fileSystem } from '../../main/system/file-system'
import { until } from '../support/product'
import { editManifest, Rig, task, treeOf, writeFiles } from './support'

let rig: Rig
const at = (path) => join(rig.source, path)
const filesIn = (folder) =>
  Object.entries(treeOf(folder)).flatMap(([path, line]) => (line.startsWith('10') ? path : []))
const deleted = () => rig.ask('deleted', { keepMs: 90 * 86_400_000, limit: 9 })
beforeEach(() => {
  rig = new Rig({ 'a.txt': 'alpha', 'album/1': 'one', 'album/2': 'two', 'notes/b': 'beta', 'notes/c': 'gamma' })
  rig.action = { keep: { last: 1 } }
})
afterEach(() => rig.dispose())

describe.each(['links', 'a chain'])('with %s', (form) => {
  test('an expired snapshot is cut down to the files that went, which are listed until they are back', async () => {
    await rig.run()
    if (form !== 'links') await rig.makeChain()
    const [{ name, path }] = await rig.snapshots()
    fs.rmSync(at('album'), { recursive: true })
    writeFiles(rig.source, { 'a.txt': 'edited', 'notes/b': '' })
    expect(await rig.run()).toMatchObject({ outcome: 'succeeded' })

    expect(await rig.snapshots()).toHaveLength(1)
    expect(filesIn(join(dirname(path), 'Deleted files', name, 'Documents'))).toEqual([
      './album/1',
      './album/2',
      './notes/b',
    ])
    expect(await deleted()).toMatchObject([
      { folder: 'Documents/album', isWhole: true, files: 2, snapshot: name, keptUntil: expect.any(Number) },
      { folder: 'Documents/notes', isWhole: false, entries: [{ path: 'Documents/notes/b', emptied: true }] },
    ])
    await rig.restore({ to: undefined, snapshot: name, paths: ['album'] })
    await rig.run()
    expect(await deleted()).toMatchObject([{ folder: 'Documents/notes' }])
  })

  test('a copy that was deleted from a large backup is noticed by the next run', async () => {
    writeFiles(rig.source, { large: '' })
    fs.truncateSync(at('large'), 60_000_000)
    await rig.run()
    if (form !== 'links') await rig.makeChain()
    fs.rmSync(join((await rig.snapshots())[0].path, 'Documents/notes/c'))
    await rig.run()
    expect(fs.readFileSync(join((await rig.snapshots())[0].path, 'Documents/notes/c'), 'utf8')).toBe('gamma')
  })
})

test.each([
  ['has no record, as before format 3', (record) => fs.rmSync(record)],
  [
    'has a damaged record',
    (record) => fs.writeFileSync(record, fs.readFileSync(record, 'utf8').replace('a.txt', 'z.txt')),
  ],
])('a snapshot that %s keeps its last copies', async (_name, harm) => {
  rig.action = { keep: { last: 2 } }
  await rig.run()
  fs.rmSync(at('a.txt'))
  await rig.run()
  const [, { name, path }] = await rig.snapshots()
  harm(join(path, '.tickwheel/gone.jsonl'))
  rig.action = { keep: { last: 1 } }
  for (let runs = 0; runs < 2; runs++) await rig.run()
  expect(await rig.snapshots()).toHaveLength(1)
  expect(await rig.restore({ snapshot: name })).toMatchObject({ files: 1, bytes: 5 })
})

test('a file that went after a snapshot which was then deleted by hand stays in the one before', async () => {
  rig.action = { keep: { last: 2 } }
  await rig.run()
  writeFiles(rig.source, { new: 'new' })
  await rig.run()
  const [newer, older] = await rig.snapshots()
  fs.rmSync(newer.path, { recursive: true })
  fs.rmSync(at('a.txt'))
  rig.action = { keep: { last: 1 } }
  await rig.run()
  expect(await rig.restore({ snapshot: older.name })).toMatchObject({ files: 1, bytes: 5 })
})

test('the first run on a new computer, whose clock is a year ahead, expires no deleted file', async () => {
  await rig.run()
  const [{ name, path }] = await rig.snapshots()
  fs.rmSync(at('a.txt'))
  await rig.run()
  const keep = { last: 1 }
  const order = { place: rig.place, sources: [rig.source], exclude: [], neverCopy: [], released: [], keep }
  const aheadMs = Date.now() + 365 * 86_400_000
  const clock = vi.spyOn(Date, 'now').mockReturnValue(aheadMs)
  await foldersEngine.backUp({ ...order, readings: [aheadMs] }, task()).finally(() => clock.mockRestore())
  expect(fs.readdirSync(join(dirname(path), 'Deleted files'))).toEqual([name])
})

test('an unchanged file gains the attributes that format 2 may have missed', async ({ skip }) => {
  skip(!fileSystem.writeAttribute(at('a.txt'), 'user.tag', Buffer.from('red')))
  // Only a file that has held still for a moment is vouched for by its change time.
  await until(() => !changedJustNow(fs.statSync(at('a.txt'))))
  rig.action = {}
  await rig.run()
  const [{ path }] = await rig.snapshots()
  editManifest(path, (text) => text.replace(/,\{"attributes":.*?\}\}/, ''))
  const info = join(path, '.tickwheel/snapshot.json')
  fs.writeFileSync(info, fs.readFileSync(info, 'utf8').replace('"tickwheel":3', '"tickwheel":2'))
  await rig.run()
  expect(await rig.ask('changes', { limit: 9 })).toMatchObject({
    files: [{ path: 'Documents/a.txt', change: 'touched' }],
  })
})

test('search finds a file in an old snapshot after the one that had it last has gone', async () => {
  rig.action = { keep: { last: 9 } }
  await rig.run()
  const [{ name, path }] = await rig.snapshots()
  fs.writeFileSync(join(path, '.tickwheel/held.json'), '')
  rig.action = { keep: { last: 1, deleted: false } }
  writeFiles(rig.source, { new: 'new' })
  await rig.run()
  fs.rmSync(at('a.txt'))
  await rig.run()
  expect(await rig.ask('search', { folder: '', text: 'a.txt', limit: 9 })).toMatchObject([{ snapshot: name }])
  expect(await deleted()).toEqual([])
})

test('a run waits for a restore in another process, and a restore for a run', async () => {
  await rig.run()
  const [{ name, path }] = await rig.snapshots()
  writeFiles(rig.source, { 'a.txt': 'edited' })
  const restoring = task()
  const order = {
    place: rig.place,
    to: join(rig.folder, 'out'),
    sources: [],
    paths: [],
    onConflict: 'skip',
    replace: [],
  }
  let isWaiting = false
  let run
  // The restore is held at its first batch until the run has said that it waits.
  restoring.meter.breathe = async () => {
    run ??= rig.run({ onProgress: ({ phase }) => (isWaiting ||= /^Waiting/.test(phase)) })
    await until(() => isWaiting)
  }
  expect(await foldersEngine.restore(order, restoring)).toMatchObject({ snapshot: name, files: 5 })
  expect(await run).toMatchObject({ outcome: 'succeeded' })

  const unlock = fileSystem.tryLock(dirname(path), 'exclusive')
  const waiting = task()
  const restored = foldersEngine.restore({ ...order, onConflict: 'replace' }, waiting)
  expect(await until(() => waiting.meter.read(0))).toMatchObject({ phase: { id: expect.stringMatching(/^Waiting/) } })
  unlock()
  expect(await restored).toMatchObject({ files: 1 })
})

test('the keys to a running Tickwheel are never copied, and tagged caches only if they are wanted', async () => {
  const tag = 'Signature: 8a477f597d28d172789f06886806bc55'
  const files = {
    'open.html': 'token',
    'engine.pipe': 'keys',
    'a/CACHEDIR.TAG': tag,
    'b/CACHEDIR.TAG': 'no',
    'b/open.html': '',
  }
  writeFiles(rig.home, files)
  rig.action = { sources: [rig.home], exclude: ['/backups'], excludeCaches: true }
  await rig.run()
  expect(filesIn(join((await rig.restore()).to, 'laptop'))).toEqual(['./b/CACHEDIR.TAG', './b/open.html'])
})
