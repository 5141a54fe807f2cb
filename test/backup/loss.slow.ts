import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { until } from '../support/product'
import { numbered, Rig, writeFiles, writeSparse } from './support'

let rig: Rig
const at = (path) => join(rig.source, path)
const remove = (path) => fs.rmSync(at(path), { recursive: true })
const each = (folder, act) => fs.readdirSync(at(folder)).forEach((name) => act(`${folder}/${name}`))
afterEach(() => rig.dispose())

describe('after a first backup', () => {
  beforeEach(async () => {
    const folders = { photos: 60, work: 150, rest: 150, '.cache/app': 120, few: 20 }
    rig = new Rig(Object.assign({}, ...Object.entries(folders).map(([name, count]) => numbered(name, count))))
    await rig.run()
  })

  const losses = {
    'an emptied folder': ['Documents/photos', () => each('photos', remove)],
    'a folder emptied but for a hidden file': [
      'Documents/photos',
      () => (each('photos', remove), writeFiles(rig.source, { 'photos/.DS_Store': 'x' })),
    ],
    'a folder moved to the Trash': [
      'Documents/photos',
      () => (fs.mkdirSync(at('.Trash')), fs.renameSync(at('photos'), at('.Trash/photos'))),
    ],
    'a fifth of the files deleted': ['Documents/work', () => remove('work')],
    'a deletion beside as many new files': [
      'Documents/work',
      () => (remove('work'), writeFiles(rig.source, numbered('new', 150))),
    ],
    'files cut to nothing': ['Documents/work', () => each('work', (path) => fs.truncateSync(at(path)))],
    'files scrambled under longer names': [
      'Documents/work',
      () => each('work', (path) => (remove(path), fs.writeFileSync(at(`${path}.locked`), `?${path}`))),
    ],
  }
  test('most files rewritten at once is one too', async () => {
    for (const folder of ['work', 'rest']) each(folder, (path) => fs.writeFileSync(at(path), `?${path}`))
    expect((await rig.run()).alerts).toMatchObject([{ message: expect.stringMatching(/^300 files were rewritten/) }])
    expect(await rig.snapshots()).toMatchObject([{ held: false }, { held: true }])
  })

  test.each(Object.entries(losses))('%s is a sudden loss', async (_name, [folder, harm]) => {
    harm()
    expect(await rig.run()).toMatchObject({
      outcome: 'warning',
      alerts: [{ message: expect.stringContaining(`from ${folder}.`) }],
    })
    expect(await rig.snapshots()).toMatchObject([{ held: false }, { held: true }])
  })

  const ordinary = {
    'a few deleted files': () => each('few', remove),
    'a moved folder': () => fs.renameSync(at('work'), at('rest/work')),
    'a folder emptied by moving its files': () =>
      each('photos', (path) => fs.renameSync(at(path), at(path.replace('photos/', 'few/p')))),
    'an emptied cache': () => each('.cache/app', remove),
    'an emptied folder with a cache tag': () => (
      each('work', remove),
      writeFiles(rig.source, { 'work/CACHEDIR.TAG': '' })
    ),
    'new files in the place of young ones': () => (
      each('work', remove),
      writeFiles(rig.source, numbered('work', 150, 'new '))
    ),
    'edits to everything': () => each('work', (path) => fs.appendFileSync(at(path), 'more')),
    'a new exclusion': () => (rig.action = { exclude: ['work'] }),
  }
  test.each(Object.entries(ordinary))('%s raises nothing', async (_name, change) => {
    change()
    expect(await rig.run()).toMatchObject({
      outcome: 'succeeded',
      reason: expect.stringMatching(/^Snapshot/),
      alerts: [],
    })
  })
})

describe('exclusions', () => {
  beforeEach(
    () => void (rig = new Rig({ 'Film [2019]/a': '', 'Film 1/a': '', 'What?/a': '', 'Whats/a': '', 'x.o': '' })),
  )

  test.each([
    [() => at('Film [2019]'), 'Film [2019]'],
    [() => 'Film [2019]', 'Film [2019]'],
    [() => at('Film [2019]/*'), 'Film [2019]'],
    [() => at('What?'), 'What?'],
    [() => '*.[oa]', 'x.o'],
  ])('leave out only what they name (%#)', async (pattern, name) => {
    rig.action = { exclude: [pattern()] }
    await rig.run()
    const files = Object.keys(await rig.restoredTree()).filter((path) => /\/a$|\.o$/.test(path))
    expect(files).toHaveLength(4)
    expect(files.join()).not.toContain(name)
  })

  test('that match nothing are pointed out once, and a backup of no files fails', async () => {
    rig.action = { exclude: ['*'] }
    expect(await rig.run()).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/no file to back up/) })
    rig.action = { exclude: ['.Other/files/*', '*.o'] }
    expect((await rig.run()).reason).toMatch(/The exclusion ".Other\/files\/\*" matches nothing.$/)
    expect((await rig.run()).reason).not.toMatch(/exclusion/)
  })
})

describe('a file that keeps changing', () => {
  beforeEach(() => void (rig = new Rig()))

  async function runWhileWriting() {
    const writer = spawn(process.execPath, [
      '-e',
      `setInterval(() => fs.appendFileSync(process.argv[1], 'x'), 1)`,
      at('busy'),
    ])
    const { size } = fs.statSync(at('busy'))
    await until(() => fs.statSync(at('busy')).size > size)
    return rig.run().finally(() => (writer.kill(), once(writer, 'exit')))
  }

  test('keeps its last good copy, and one that never had any is restored with a remark', async () => {
    writeSparse(at('busy'), 300e6)
    expect(await runWhileWriting()).toMatchObject({ outcome: 'warning', incomplete: true })
    expect((await rig.restore()).remarks).toEqual([
      { path: 'Documents/busy', reason: expect.stringContaining('may be torn') },
    ])
    expect(await rig.run()).toMatchObject({ outcome: 'succeeded', incomplete: false })
    const good = fs.statSync(at('busy')).size
    expect((await runWhileWriting()).reason).toContain('its last good copy was kept')
    expect(fs.statSync(join((await rig.restore()).to, 'Documents/busy')).size).toBe(good)
  })

  const sqlite = (file, sql) => spawnSync('sqlite3', [file, sql], { encoding: 'utf8' }).stdout?.trim()
  test.skipIf(sqlite(':memory:', 'select 1') !== '1').each(['delete', 'wal'])(
    'restores as a sound database in journal mode %s',
    async (mode) => {
      const rows =
        'with recursive n(i) as (select 1 union all select i + 1 from n limit 12000) select randomblob(1000) from n'
      sqlite(
        at('db'),
        `pragma journal_mode = ${mode}; create table t(b); create index i on t(b); insert into t ${rows}`,
      )
      await rig.run()
      const writer = spawn('sqlite3', [at('db')], { stdio: ['pipe', 'ignore', 'ignore'] })
      writer.stdin.on('error', () => {})
      writer.stdin.write(
        'update t set b = randomblob(1000) where rowid in (abs(random()) % 12000, abs(random()) % 12000);\n'.repeat(
          100_000,
        ),
      )
      try {
        for (let round = 0; round < 3; round++) {
          await rig.run()
          expect(sqlite(join((await rig.restore()).to, 'Documents/db'), 'pragma integrity_check')).toBe('ok')
        }
      } finally {
        writer.kill()
        await once(writer, 'exit')
      }
    },
  )
})
