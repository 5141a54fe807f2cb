// What every backup engine must do, whatever it keeps its snapshots in.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { updateNotes } from '../../main/actions/backup/notes'
import { noise } from './corpus'
import { hasRestic, ResticRig } from './restic-support'
import { numbered, Rig, treeOf, writeFiles, writeOddFiles, writeSparse } from './support'

const ENGINES = {
  folders: {
    isInstalled: true,
    Rig,
    beyondIt: [],
    storedCopy: async (rig) => join((await rig.snapshots())[0].path, 'Documents/large'),
  },
  restic: {
    isInstalled: hasRestic,
    Rig: ResticRig,
    // Before 0.17, restic cannot store a link whose target is not UTF-8.
    beyondIt: ['dangling'],
    storedCopy: async (rig) => rig.packs().find((pack) => fs.statSync(pack).size > 100_000),
  },
}

describe.each(Object.entries(ENGINES))('%s', (_name, engine) => {
  const it = test.skipIf(!engine.isInstalled)
  let rig: Rig
  beforeEach(() => void (rig = new engine.Rig()))
  afterEach(() => rig.dispose())

  const at = (path) => join(rig.source, path)
  const read = (path) => fs.readFileSync(at(path), 'utf8')
  const names = async () => (await rig.snapshots()).map(({ name }) => name)
  const filesOf = (tree) => Object.keys(tree).filter((path) => tree[path].startsWith('10'))
  async function runWith(files = {}) {
    writeFiles(rig.source, files)
    const result = await rig.run()
    expect(result).toMatchObject({ outcome: 'succeeded' })
    return result
  }

  it('restores every name, mode, time and byte', async () => {
    writeOddFiles(rig.source)
    for (const path of engine.beyondIt) fs.rmSync(at(path))
    await runWith()
    expect(await rig.restoredTree()).toEqual(treeOf(rig.source))
    expect(await rig.verify()).toMatchObject({ damagedCount: 0 })
  })

  it('makes a snapshot only when something has changed', async () => {
    expect(await rig.snapshots()).toEqual([])
    expect((await runWith()).reason).toMatch(/holds 2 files/)
    expect((await runWith()).reason).toMatch(/^Nothing has changed/)
    fs.rmSync(at('a.txt'))
    await runWith()
    expect(await rig.snapshots()).toMatchObject([
      { files: 1, bytes: 4, warnings: 0, jobName: 'Nightly', foreign: false },
      { files: 2, bytes: 9 },
    ])
  })

  it('browses, searches and compares snapshots', async () => {
    await runWith({ 'notes/Résumé [1].txt': 'old', '한글.txt': 'korean', same: 'one', 'move me': 'a moved file' })
    fs.rmSync(at('notes/Résumé [1].txt'))
    fs.renameSync(at('move me'), at('notes/moved'))
    fs.utimesSync(at('a.txt'), 1000, 1000)
    await runWith({ same: 'two', added: 'something new' })
    const [newer, older] = await names()

    const browse = (input) => rig.ask('browse', { folder: '', search: '', limit: 9, ...input })
    expect(await browse({})).toMatchObject([{ path: 'Documents', type: 'folder', bytes: 43 }])
    expect(await browse({ folder: 'Documents', limit: 2 })).toMatchObject([
      { name: 'notes', bytes: 16 },
      { name: 'a.txt', modifiedAt: 1_000_000 },
    ])
    expect(await browse({ search: 'RESUME', snapshot: older })).toMatchObject([{ name: 'Résumé [1].txt' }])
    await expect(browse({ folder: 'Documents/same' })).rejects.toThrow(/has no folder/)
    await expect(browse({ snapshot: 'never' })).rejects.toThrow(/no snapshot "never"/)

    const search = (text) => rig.ask('search', { folder: '', text, limit: 9 })
    expect(await search('resume [')).toMatchObject([{ snapshot: older, deleted: true, bytes: 3 }])
    expect(await search('한')).toMatchObject([{ snapshot: newer, deleted: false }])
    expect(await search('notes')).toMatchObject([{ path: 'Documents/notes', bytes: 16 }])
    expect(await search('tickwheel')).toEqual([])

    const versions = (path) => rig.ask('versions', { path })
    expect(await versions(at('same'))).toMatchObject([{ snapshot: newer }, { snapshot: older }])
    expect(await versions('a.txt')).toMatchObject([{ snapshot: newer, path: 'Documents/a.txt', bytes: 5 }])
    await expect(versions('notes')).rejects.toThrow(/is a folder/)

    const changes = await rig.ask('changes', { limit: 9 })
    expect(changes).toMatchObject({ since: older, counts: { added: 1, changed: 1, removed: 1, moved: 1, touched: 1 } })
    expect(changes.files).toContainEqual(expect.objectContaining({ change: 'moved', from: 'Documents/move me' }))

    const { usedBytes, snapshots } = await rig.ask('usage')
    expect(usedBytes).toBeGreaterThan(0)
    expect(snapshots[0].addedBytes + snapshots[1].addedBytes).toBe(usedBytes)
  })

  it('restores in place, and replaces only what it is told to', async () => {
    await runWith({ 'star*': 'star', starling: 'bird', steady: 'steady' })
    for (const path of ['notes', 'star*', 'starling']) fs.rmSync(at(path), { recursive: true })
    writeFiles(rig.source, { 'a.txt': 'newer' })
    const restore = (options) => rig.restore({ to: undefined, ...options })

    expect(await restore({ paths: ['star*'] })).toMatchObject({ files: 1 })
    expect(fs.readdirSync(rig.source)).toEqual(['a.txt', 'star*', 'steady'])
    const { replaceable, ...report } = await restore({})
    expect(report).toMatchObject({ files: 2, identical: 2, conflicts: 1 })
    expect([read('a.txt'), read('notes/b.txt')]).toEqual(['newer', 'beta'])
    expect(await restore({ onConflict: 'keep-both' })).toMatchObject({ files: 1, keptBoth: 1 })
    expect(await restore({ replace: replaceable })).toMatchObject({ files: 1, conflicts: 0 })
    expect(read('a.txt')).toBe('alpha')
    await expect(restore({ paths: ['nothing'] })).rejects.toThrow(/does not hold "nothing"/)
  })

  it('writes nothing through a link', async () => {
    await runWith()
    const elsewhere = join(rig.folder, 'elsewhere')
    fs.mkdirSync(elsewhere)
    fs.rmSync(at('notes'), { recursive: true })
    fs.symlinkSync(elsewhere, at('notes'))
    expect(await rig.restore({ to: undefined, onConflict: 'replace' })).toMatchObject({ files: 0, skippedCount: 1 })
    expect(fs.readdirSync(elsewhere)).toEqual([])
  })

  it('leaves out what is excluded, its own destination and the secrets', async () => {
    const kept = ['Film 1/a', 'build', 'deep/top']
    const left = ['Film [2019]/a', 'x.o', 'deep/y.o', 'deep/build/a', 'top', 'z.jpg', '$HOME/a', 'two\nlines.png']
    writeFiles(rig.source, Object.fromEntries([...kept, ...left].map((path) => [path, path])))
    writeFiles(rig.home, { 'secrets/secrets.json': 'hidden', 'jobs.json': 'jobs' })
    const exclude = ['Film [2019]', '*.o', 'build/', '/top', '*.{jpg,png}', '$HOME', 'notes', '/backups', 'tickwheel-*']
    rig.action = { exclude, sources: [rig.source, rig.home] }
    expect((await runWith()).reason).toContain('The exclusion "tickwheel-*" matches nothing.')
    const files = filesOf(treeOf((await rig.restore()).to)).sort()
    expect(files).toEqual([...['a.txt', ...kept].map((path) => `./Documents/${path}`), './laptop/jobs.json'].sort())

    rig.action = { sources: [rig.folder], exclude: ['cache'] }
    await runWith()
    expect(filesOf(treeOf((await rig.restore()).to)).join()).not.toContain('/Backup/')
  })

  it('keeps by its rules, and removes nothing of another job', async () => {
    rig.job = { id: 'other', name: 'Other' }
    await runWith()
    rig.job = { id: 'job', name: 'Nightly, "at home"; late' }
    rig.action = { keep: { last: 2 } }
    for (const text of ['1', '22', '333']) await runWith({ 'a.txt': text })
    expect(await rig.snapshots()).toMatchObject([{ bytes: 7, jobName: rig.job.name }, { bytes: 6 }])
    rig.job = { id: 'other', name: 'Other' }
    expect(await rig.restore()).toMatchObject({ files: 2, bytes: 9 })
  })

  it('fails, and removes nothing, when a source is empty or missing', async () => {
    rig.action = { keep: { last: 1 } }
    await runWith()
    const before = await names()
    fs.rmSync(rig.source, { recursive: true })
    expect(await rig.run()).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('is missing') })
    fs.mkdirSync(rig.source)
    expect(await rig.run()).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('is empty') })
    expect(await names()).toEqual(before)
  })

  it('holds the snapshot before a sudden loss until it is released, and takes a move for none', async () => {
    rig.action = { keep: { last: 1, deleted: false } }
    await runWith(numbered('work', 60))
    fs.renameSync(at('work'), at('photos'))
    await runWith()
    const [held] = await names()
    fs.rmSync(at('photos'), { recursive: true })
    const alerts = [{ message: expect.stringContaining('60 files'), needsChoice: true }]
    expect(await rig.run()).toMatchObject({ outcome: 'warning', alerts })
    writeFiles(rig.source, { 'a.txt': 'later' })
    expect(await rig.run()).toMatchObject({ outcome: 'warning', alerts })
    expect(await rig.snapshots()).toMatchObject([{ held: false }, { name: held, held: true }])

    await updateNotes(rig.home, rig.job.id, (notes) => ({ ...notes, released: [held] }))
    expect(await runWith()).toMatchObject({ alerts: [] })
    expect(await names()).toHaveLength(1)
  })

  it('finds and labels damage, and restores no damaged file', async () => {
    await runWith({ large: noise(200_000) })
    const copy = await engine.storedCopy(rig)
    fs.rmSync(at('large'))
    await runWith({ later: 'sound' })
    const [, older] = await names()
    fs.chmodSync(copy, 0o600)
    const bytes = fs.readFileSync(copy)
    bytes[100_000] ^= 1
    fs.writeFileSync(copy, bytes)

    expect(await rig.run()).toMatchObject({ outcome: 'warning', alerts: [{ title: expect.stringMatching(/damaged/) }] })
    expect((await rig.snapshots())[1].damaged).toBe(true)
    expect((await rig.verify(older)).damaged).toContainEqual(expect.objectContaining({ path: 'Documents/large' }))
    expect(await rig.ask('versions', { path: 'large' })).toMatchObject([{ damaged: true }])
    const report = await rig.restore({ snapshot: older })
    expect(report.skipped).toContainEqual(expect.objectContaining({ path: 'Documents/large' }))
    expect(report.damagedCount).toBeGreaterThan(0)
    expect(fs.readdirSync(report.to)).toEqual(['Documents'])
    expect(fs.existsSync(join(report.to, 'Documents/large'))).toBe(false)
  })

  it('lets a new computer restore and continue the old one’s snapshots', async () => {
    rig.action = { keep: { last: 1 } }
    await runWith()
    rig.installationId = 'desktop'
    expect(await rig.restore()).toMatchObject({ files: 2 })
    expect(await runWith({ 'a.txt': 'new' })).toMatchObject({ alerts: [{ key: 'predecessor' }] })
    expect(await rig.snapshots()).toMatchObject([{ foreign: false }, { foreign: true }])
    const [{ id }] = await rig.ask('predecessors')
    await rig.ask('continueFrom', { id })
    expect(await runWith()).toMatchObject({ alerts: [] })
    expect(await rig.snapshots()).toMatchObject([{ bytes: 7 }])
  })

  it('tells a new computer the job’s settings, also those that were changed after the last snapshot', async () => {
    await runWith()
    const settings = { keep: { last: 7 }, exclude: ['/a, b;c', '*.iso'] }
    rig.action = settings
    await runWith()
    rig.installationId = 'desktop'
    expect(await rig.snapshots()).toMatchObject([{ settings }])
  })

  it('lists a version of a large file that was edited with its size and time kept', async () => {
    for (const mark of 'ab') {
      writeSparse(at('vault'), 17_000_000)
      fs.writeFileSync(at('vault'), mark, { flag: 'r+' })
      fs.utimesSync(at('vault'), 1000, 1000)
      await runWith()
    }
    expect(await rig.ask('versions', { path: 'vault' })).toHaveLength(2)
  })

  it('stops when asked, and leaves the earlier snapshots whole', async () => {
    await runWith()
    writeSparse(at('huge'), 20e9)
    const stop = new AbortController()
    const onProgress = ({ phase }) => phase === 'Copying' && stop.abort()
    expect((await rig.run({ signal: stop.signal, onProgress })).reason).toMatch(/^Stopped/)
    fs.rmSync(at('huge'))
    expect((await runWith()).reason).toMatch(/^Nothing has changed/)
    expect(await rig.verify()).toMatchObject({ files: 2, damagedCount: 0 })
  })
})
