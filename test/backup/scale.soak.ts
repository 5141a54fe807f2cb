import { randomInt } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { Product, until } from '../support/product'
import { noise, writeMixedFiles } from './corpus'
import { canMountExfat, Mounts } from './mounts'
import { remainsOn, treeOf, writeSparse } from './support'

let product: Product
let source: string
let drive: string
const add = (launch?) =>
  product.json(
    ['add', '--name', 'Docs', '--manual', '--source', source, '--destination', drive, '--keep-last', '2'],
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
  'in many folders': () => writeMixedFiles(source, 500_000, (index) => (index % 50 === 0 ? 100 : 0)),
  'in one folder': () => {
    for (let index = 0; index < 500_000; index++) fs.writeFileSync(join(source, `message number ${index}.eml`), '')
  },
}

test.skipIf(process.platform !== 'linux').each(Object.entries(shapes))(
  'the whole engine stays under 300 MB with 500,000 files %s',
  async (shape, write) => {
    write()
    await add()
    const engine = await product.serve()
    const backUp = async () => {
      const [{ jobId, id }] = (await engine.call('jobs.run', { job: 'Docs' })).runs
      const ask = () => engine.call('runs.get', { jobId, runId: id })
      await until(async () => (await sleep(500), (await ask()).endedAt), 1_000_000)
      return (await ask()).reason
    }
    const peaks = []
    const notePeak = () =>
      peaks.push(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${engine.child.pid}/status`, 'utf8'))[1] * 0.001024)
    expect(await backUp()).toContain('500,000 files')
    notePeak()
    expect(await backUp()).toMatch(/^Nothing has changed/)
    notePeak()
    fs.writeFileSync(join(source, 'new'), 'new')
    expect(await backUp()).toContain('1 file (3 B) had to be copied')
    notePeak()
    expect(await product.json(['verify', 'Docs'])).toMatchObject({ files: 500_001, damaged: [] })
    expect(await product.json(['restore', 'Docs', '--to', 'restored'])).toMatchObject({ files: 500_001 })
    notePeak()
    console.log(`Peak memory ${shape}, after each step: ${peaks.map(Math.round).join(', ')} MB`)
    expect(peaks.at(-1)).toBeLessThan(300)
  },
)

test('kill -9 at any moment leaves only whole snapshots', async () => {
  const paths = writeMixedFiles(source, 3000)
  await add()
  const startedAt = performance.now()
  await product.json(['run', 'Docs'])
  const runMs = Math.round(performance.now() - startedAt)
  const states = [treeOf(source)]
  let remainsSeen = 0
  for (let round = 0; round < 60; round++) {
    for (let edit = 0; edit < 300; edit++) fs.appendFileSync(paths[randomInt(paths.length)], String(round))
    states.push(treeOf(source))
    const { child, ended } = product.start(['run', 'Docs'])
    await Promise.race([ended, sleep(randomInt(runMs))])
    child.kill('SIGKILL')
    await ended
    remainsSeen += remainsOn(drive).length
    await product.json(['verify', 'Docs', '--all'])
    if (round % 4 === 0) expect(states).toContainEqual(await restoredTree())
  }
  expect(remainsSeen).toBeGreaterThan(0)
  await product.json(['run', 'Docs'])
  expect(remainsOn(drive)).toEqual([])
  expect(await restoredTree()).toEqual(treeOf(source))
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

  test.skipIf(!canMountExfat)('survives in an archive whose parts FAT could hold', async () => {
    for (let part = 0; part < 45; part++) fs.appendFileSync(join(source, 'film.mov'), noise(100e6, part))
    const mounts = await Mounts.open()
    try {
      mounts.exfat(drive, join(product.folder, 'stick.img'), '5G')
      await add(mounts.launch())
      await product.json(['run', 'Docs'], mounts.launch())
      const [{ path, name }] = await product.json(['snapshots', 'Docs'], mounts.launch())
      const sizes = ['001', '002'].map((part) => fs.statSync(mounts.seen(`${path}/${name}.tar.gz.${part}`)).size)
      expect(Math.max(...sizes)).toBeLessThan(2 ** 32)
      expect(await restoredTree([], mounts.launch())).toEqual(treeOf(source))
    } finally {
      await mounts.close()
    }
  })
})
