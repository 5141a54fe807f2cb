// A search through all snapshots, beside `find` on the drive.
// It needs about 8 GB of disk and half an hour. SEARCH_SNAPSHOTS and BACKUP_SCALE make it smaller.
import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeMixedFiles } from '../backup/corpus'
import type { Product } from '../support/product'
import type { Row } from './row'
import { figure, median, timeMs, withProduct } from './tools'

const ROUNDS = 3
const FILES = Math.ceil(100_000 * Number(process.env.BACKUP_SCALE ?? 1))
const SNAPSHOTS = Number(process.env.SEARCH_SNAPSHOTS ?? 200)
const GOAL = 10

/** Between two snapshots, one file in a thousand is edited, one is deleted and one is new. */
function churn(paths: string[], snapshot: number): void {
  for (let index = snapshot; index + 500 < paths.length; index += 1000) {
    rmSync(paths[index])
    writeFileSync(`${paths[index]}.new`, `new ${index}`)
    appendFileSync(paths[index + 500], 'edit')
  }
}

async function measureSearch(product: Product): Promise<Row> {
  const [source, drive] = ['Data', 'drive'].map((name) => join(product.folder, name))
  const paths = writeMixedFiles(source, FILES, () => 100)
  mkdirSync(drive)
  await product.json(['add', 'Job', '--manual', '--source', source, '--destination', drive, '--keep-last', '999'])
  for (let snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
    churn(paths, snapshot)
    await product.json(['run', 'Job'])
  }
  const rounds = []
  for (let round = 0; round < ROUNDS; round++)
    rounds.push([
      await timeMs(async () => {
        const found = await product.json(['snapshots', 'Job', '--find', 'number 1001.'])
        if (found.map(({ deleted }) => deleted).join() !== 'true,false') throw new Error('The search went wrong.')
      }),
      await timeMs(() => spawnSync('find', [drive, '-iname', '*number 1001.*'])),
    ])
  const [ours, find] = [0, 1].map((side) => median(rounds.map((times) => times[side])))
  spawnSync('rm', ['-rf', drive])
  return {
    work: `Search, ${SNAPSHOTS} snapshots of ${figure(FILES)} files`,
    ours: figure(ours, 'ms'),
    peer: `find ${figure(find, 'ms')}`,
    ratio: find / ours,
    target: `${GOAL}x`,
    met: find / ours >= GOAL,
  }
}

export async function measure(): Promise<Row[]> {
  if (process.platform === 'win32') return [{ work: 'Search', ours: 'not measured: needs find' }]
  return [await withProduct([], measureSearch)]
}
