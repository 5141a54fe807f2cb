import { execFileSync, spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import * as fs from 'node:fs'
import { join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { Product } from '../support/product'
import { noise, writeMixedFiles } from './corpus'
import { canMount, canMountExfat, Mounts } from './mounts'
import { hasRestic, PASSWORD, writeRepository } from './restic-support'
import { remainsOn, treeOf, writeSparse } from './support'

let product: Product
let source: string
let drive: string
const add = (launch?, kept = '2') =>
  product.json(
    ['add', '--name', 'Docs', '--manual', '--source', source, '--destination', drive, '--keep-last', kept],
    launch,
  )

beforeEach(() => {
  product = new Product()
  ;[source, drive] = [join(product.folder, 'Documents'), join(product.folder, 'Backup')]
  for (const folder of [source, drive]) fs.mkdirSync(folder)
})
afterEach(() => product.dispose(), 600_000)

async function restoredTree(more = [], launch?) {
  const to = join(product.folder, 'restored')
  await product.json(['restore', 'Docs', '--to', to, ...more], launch)
  const tree = treeOf(join(to, 'Documents'))
  fs.rmSync(to, { recursive: true })
  return tree
}

const shapes = {
  'in many folders': () => writeMixedFiles(join(source, 'all'), 500_000, (index) => (index % 50 === 0 ? 100 : 0)),
  'in one folder': () => {
    fs.mkdirSync(join(source, 'all'))
    for (let index = 0; index < 500_000; index++) fs.writeFileSync(join(source, `all/message number ${index}.eml`), '')
  },
}

/** The memory that the engine and its helpers hold now, with shared pages counted once. */
function megabytesOf(pid) {
  try {
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
    const own = /Pss:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1] * 0.001024
    return children.reduce((sum, child) => sum + megabytesOf(child), own)
  } catch {
    return 0
  }
}

test.skipIf(process.platform !== 'linux').each(Object.entries(shapes))(
  'all processes together stay under 300 MB with 500,000 files %s',
  async (shape, write) => {
    write()
    await add()
    const peaks = {}
    async function watch(step, args) {
      const { child, ended } = product.start(['--json', ...args])
      const sampler = setInterval(
        () => (peaks[step] = Math.max(peaks[step] ?? 0, Math.round(megabytesOf(child.pid)))),
        100,
      )
      return (await ended.finally(() => clearInterval(sampler))).stdout
    }
    expect(await watch('first', ['run', 'Docs'])).toContain('500,000 files')
    expect(await watch('unchanged', ['run', 'Docs'])).toContain('Nothing has changed')
    fs.writeFileSync(join(source, 'new'), 'new')
    expect(await watch('one new', ['run', 'Docs'])).toContain('1 file (3 B) had to be copied')
    fs.renameSync(join(source, 'all'), join(source, 'renamed'))
    expect(await watch('renamed', ['run', 'Docs'])).toContain('0 files (0 B) had to be copied')
    expect(JSON.parse(await watch('verify', ['verify', 'Docs']))).toMatchObject({ files: 500_001, damaged: [] })
    expect(JSON.parse(await watch('restore', ['restore', 'Docs', '--to', 'restored']))).toMatchObject({
      files: 500_001,
    })
    console.log(`Peak memory in MB ${shape}: ${JSON.stringify(peaks)}`)
    expect(Math.max(...Object.values(peaks))).toBeLessThan(300)
  },
)

test.skipIf(process.platform !== 'linux' || !hasRestic)(
  'a restic restore of 500,000 files stays under 300 MB, restic included',
  async () => {
    shapes['in many folders']()
    const [repository, launch] = [join(product.folder, 'repository'), { env: { RESTIC_PASSWORD: PASSWORD } }]
    writeRepository(repository)
    execFileSync('restic', ['-r', repository, '--no-cache', 'backup', source], {
      env: { ...process.env, ...launch.env },
    })
    const { child, ended } = product.start(['--json', 'restore', repository, '--to', 'restored'], launch)
    let peak = 0
    const sampler = setInterval(() => (peak = Math.max(peak, Math.round(megabytesOf(child.pid)))), 250)
    expect(JSON.parse((await ended.finally(() => clearInterval(sampler))).stdout)).toMatchObject({ files: 500_000 })
    console.log(`Peak memory in MB of a restic restore: ${peak}`)
    expect(peak).toBeLessThan(300)
  },
)

describe.each(['hard links', 'exFAT'])('on a drive with %s', (kind) => {
  const isExfat = kind === 'exFAT'
  const trial = test.skipIf(isExfat ? !canMountExfat : !canMount)
  let mounts: Mounts
  let launch
  let paths: string[]
  /** The source as each run found it. */
  let states
  const at = (name) => join(product.folder, name)
  const json = (...args) => product.json(args, launch)
  const plugIn = () =>
    isExfat
      ? mounts.mount(drive, '-t', 'exfat-fuse', '-o', 'loop', at('stick.img'))
      : mounts.mount(drive, '--bind', at('disk/inner'))

  async function setUp(size) {
    mounts = await Mounts.open()
    launch = mounts.launch()
    fs.mkdirSync(at('disk'))
    if (isExfat) mounts.exfat(drive, at('stick.img'), size)
    else {
      mounts.tmpfs(at('disk'), size)
      fs.mkdirSync(mounts.seen(at('disk/inner')))
      plugIn()
    }
    paths = writeMixedFiles(join(source, 'all 0'), 800).map((path) => relative(join(source, 'all 0'), path))
    await add(launch, '3')
    states = [treeOf(source)]
  }
  afterEach(() => mounts?.close())

  /** Edits files, and every third time renames the folder that holds them all. */
  function change(round) {
    const [top] = fs.readdirSync(source)
    for (let edit = 0; edit < 60; edit++)
      fs.appendFileSync(join(source, top, paths[randomInt(paths.length)]), String(round))
    if (round % 3 === 2) fs.renameSync(join(source, top), join(source, `all ${round}`))
    states.push(treeOf(source))
  }

  async function expectOnlyWholeSnapshots() {
    for (const { name } of await json('snapshots', 'Docs'))
      expect(states).toContainEqual(await restoredTree(['--snapshot', name], launch))
  }

  async function cutOffRuns(rounds, cutOff) {
    await setUp('200M')
    await json('run', 'Docs')
    let [runMs, remainsSeen] = [0, 0]
    for (let round = 0; round < rounds; round++) {
      change(round)
      const startedAt = performance.now()
      const { child, ended } = product.start(['run', 'Docs'], launch)
      // Every fifth run is left alone, and shows how long one takes now.
      if (round % 5 === 0) runMs = (await ended, Math.round(performance.now() - startedAt))
      else await Promise.race([ended, sleep(randomInt(runMs >> 1, runMs))]).then(() => cutOff(child, ended))
      remainsSeen += Number(
        Object.keys(treeOf(mounts.seen(drive))).some((path) => /unfinished|discarded|aside/.test(path)),
      )
      await expectOnlyWholeSnapshots()
    }
    console.log(`${remainsSeen} of ${rounds} runs on ${kind} left work half done.`)
    expect(remainsSeen).toBeGreaterThan(0)
    await json('run', 'Docs')
    expect(remainsOn(mounts.seen(drive))).toEqual([])
    expect(await restoredTree([], launch)).toEqual(treeOf(source))
  }

  trial('kill -9 at any moment leaves only whole snapshots', () =>
    cutOffRuns(30, async (child, ended) => {
      child.kill('SIGKILL')
      await ended
      await sleep(200)
    }),
  )

  trial('pulling it at any moment leaves only whole snapshots', () =>
    cutOffRuns(20, async (_child, ended) => {
      // Killing the driver also loses what it had not yet written.
      if (isExfat) mounts.signalDriver(drive, 'SIGKILL')
      mounts.pull(drive)
      await ended
      expect(fs.readdirSync(drive)).toEqual([])
      if (isExfat) spawnSync('fsck.exfat', ['-y', at('stick.img')])
      plugIn()
    }),
  )

  trial('a full one goes on, at the cost of its oldest snapshots', async () => {
    await setUp('40M')
    await json('edit', 'Docs', '--keep-last', '99', '--keep-deleted', 'never')
    const reasons = []
    for (let round = 0; round < 8; round++) {
      fs.writeFileSync(join(source, 'film'), noise(5e6, round))
      states.push(treeOf(source))
      reasons.push(JSON.stringify(await json('run', 'Docs')))
    }
    expect(reasons.at(-1)).toContain('was full, so its oldest')
    await expectOnlyWholeSnapshots()
    expect(await restoredTree([], launch)).toEqual(treeOf(source))
  })
})

describe('a file above 4 GB', () => {
  test('survives as a plain file, with its holes', async () => {
    writeSparse(join(source, 'disk.img'), 4.5e9)
    await add()
    await product.json(['run', 'Docs'])
    const [{ path }] = await product.json(['snapshots', 'Docs'])
    expect(fs.statSync(join(path, 'Documents/disk.img')).blocks).toBeLessThan(10_000)
    expect(await restoredTree()).toEqual(treeOf(source))
  })
})
