// A small tree is shuffled at random, so that names, contents and types collide, while runs are cut off at random steps.
// BACKUP_DRIVE names a folder to use as the drive, such as one on exFAT.
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { foldersEngine as engine } from '../../main/actions/backup/engines/folders/folders-engine'
import { mark } from '../../main/actions/drive-identity'
import { attempt } from '../../main/system/attempt'
import { noise } from './corpus'
import { makeChain, Rig, task, treeOf, writeFiles } from './support'

const NAMES = ['a', 'A', 'b?', 'b%3F', 'c']
let rig: Rig
afterEach(() => (vi.useRealTimers(), rig.dispose()))

test.skipIf(process.platform !== 'linux').each([
  ['links', 1],
  ['a chain', 2],
  ['a chain', 3],
])(
  'with %s, every kept snapshot restores as its source was (seed %i)',
  async (form, seed) => {
    rig = new Rig({ stays: 'always' })
    if (process.env.BACKUP_DRIVE) rig.destination = fs.mkdtempSync(join(process.env.BACKUP_DRIVE, 'drive-'))
    const dice = noise(100_000, seed)
    let thrown = 0
    const below = (limit) => dice.readUInt16LE((thrown += 2)) % limit
    const anyPath = () => join(rig.source, ...Array.from({ length: 1 + below(3) }, () => NAMES[below(NAMES.length)]))
    const clear = (path) => (
      fs.rmSync(path, { recursive: true, force: true }),
      fs.mkdirSync(dirname(path), { recursive: true }),
      path
    )
    const existing = () => {
      const paths = Object.keys(treeOf(rig.source)).filter((path) => !['.', './stays'].includes(path))
      return join(rig.source, paths[below(paths.length)])
    }
    const write = () => fs.writeFileSync(clear(anyPath()), 'x'.repeat(below(2)) + below(4))
    const changes = [
      write,
      write,
      () => fs.mkdirSync(clear(anyPath())),
      () => fs.symlinkSync('nowhere', clear(anyPath())),
      () => fs.renameSync(existing(), clear(anyPath())),
      () => fs.rmSync(existing(), { recursive: true }),
      () => fs.lutimesSync(existing(), 1e9, 1e9 + below(99)),
      () => writeFiles(rig.folder, { single: `version ${below(3)}` }),
    ]

    const { place } = rig
    writeFiles(rig.folder, { single: '' })
    const driveId = mark({ folder: rig.destination, isUsers: false }).markerId
    const sources = [rig.source, join(rig.folder, 'single')]
    const order = {
      place,
      driveId,
      sources,
      exclude: [],
      neverCopy: [],
      keep: { last: 2, weekly: 3, monthly: 2 },
      released: [],
    }
    const stateOf = (top) => [treeOf(join(top, 'Documents')), treeOf(join(top, 'single'))]
    const states = new Map()
    let cutOff = 0
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-01') })

    for (let round = 0; round < 60; round++) {
      vi.setSystemTime(Date.now() + 2 * 86_400_000)
      for (let count = 0; count < 5; count++) attempt(changes[below(changes.length)])
      const report = await engine.backUp(order, task(round > 0 && below(2) ? below(150) : Infinity)).catch((error) => {
        if (error.code !== 'STOPPED') throw error
        cutOff++
      })
      const snapshots = await engine.snapshots(place, task())
      if (round === 0 && form !== 'links') makeChain(snapshots[0].path)
      if (!states.has(snapshots[0].name)) states.set(snapshots[0].name, stateOf(rig.folder))
      if (report) expect(report).toMatchObject({ damage: { found: 0, left: 0 }, troubles: [], unreadCount: 0 })

      for (const { name } of snapshots) {
        const to = join(rig.folder, 'out')
        await engine.restore({ place, snapshot: name, to, sources, paths: [], onConflict: 'skip', replace: [] }, task())
        expect(stateOf(to), `round ${round}, ${name}`).toEqual(states.get(name))
        fs.rmSync(to, { recursive: true })
      }
    }
    expect(cutOff).toBeGreaterThan(5)
  },
  180_000,
)
