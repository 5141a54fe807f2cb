// A search through all snapshots, beside `find` on the drive. It needs about 8 GB of disk. SEARCH_SNAPSHOTS and
// BACKUP_SCALE make it smaller. With SEARCH_FOLDER, the snapshots stay there, and a later run goes on from them.
//
// Real runs make the first and the last snapshot, and the last one writes every record that the search reads. Those in
// between are linked here, which spares their scans and flushes, and one of them is verified by the product.
import { execFileSync, spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import {
  infoPath,
  manifestPath,
  readJobFolder,
  type Stored,
} from '../../main/actions/backup/engines/folders/store/layout'
import { entryFromStats, hashOfFile, lineOf, linesOf } from '../../main/actions/backup/engines/folders/store/manifest'
import { pathOf } from '../../main/actions/backup/lines/cursor'
import { writeLines } from '../../main/actions/backup/lines/write-lines'
import { newSnapshotName } from '../../main/actions/backup/snapshot-name'
import { writeMixedFiles } from '../backup/corpus'
import type { Product } from '../support/product'
import type { Row } from './row'
import { figure, medians, timeMs, withProduct } from './tools'

const ROUNDS = 3
const FILES = Math.ceil(100_000 * Number(process.env.BACKUP_SCALE ?? 1))
const SNAPSHOTS = Number(process.env.SEARCH_SNAPSHOTS ?? 200)
const FILE_BYTES = 100
const GOAL = 10

/** One file in a thousand is edited, one is deleted and one is new. Gives the file that now stands in each one's place. */
function churn(source: string, round: number): Map<string, string> {
  const pathAt = (index: number): string =>
    join(source, ...[4000, 400, 20].map((per) => `folder ${Math.floor(index / per)}`), `document number ${index}.dat`)
  const changes = new Map<string, string>()
  for (let index = round; index + 500 < FILES; index += 1000) {
    fs.rmSync(pathAt(index), { force: true })
    changes.set(pathAt(index), `${pathAt(index)}.new`).set(pathAt(index + 500), pathAt(index + 500))
  }
  for (const file of changes.values()) {
    fs.writeFileSync(file, basename(file).padEnd(FILE_BYTES))
    fs.utimesSync(file, round, round)
  }
  return changes
}

function linkSnapshot({ name, path: previous, ...info }: Stored, source: string): void {
  const draft = join(dirname(previous), 'draft')
  execFileSync('rm', ['-rf', draft])
  fs.mkdirSync(dirname(infoPath(draft)), { recursive: true })
  execFileSync('cp', ['-al', join(previous, basename(source)), draft])
  const newLines = new Map<string, string>()
  for (const [before, after] of churn(source, info.sequence)) {
    const [oldPath, newPath] = [before, after].map((file) => relative(dirname(source), file))
    fs.rmSync(join(draft, oldPath))
    fs.cpSync(after, join(draft, newPath), { preserveTimestamps: true })
    newLines.set(
      oldPath,
      lineOf({ ...entryFromStats(newPath, 'file', fs.statSync(after)), content: hashOfFile(after) }),
    )
  }
  const lines = Array.from(linesOf(manifestPath(previous)), (line) => newLines.get(pathOf(line)) ?? line)
  const fd = fs.openSync(manifestPath(draft), 'w')
  const next = { sequence: info.sequence + 1, createdAt: Date.now(), manifestHash: writeLines(fd, lines) }
  fs.closeSync(fd)
  fs.writeFileSync(infoPath(draft), JSON.stringify({ ...info, ...next }))
  fs.renameSync(draft, join(dirname(previous), newSnapshotName([name], next.createdAt)))
}

async function makeSnapshots(product: Product, source: string, drive: string): Promise<void> {
  if (!fs.existsSync(drive)) {
    writeMixedFiles(source, FILES, () => FILE_BYTES)
    fs.mkdirSync(drive)
    await product.json(['add', 'Job', '--manual', '--source', source, '--destination', drive, '--keep-last', '999'])
  }
  const snapshots = (): Stored[] =>
    fs.readdirSync(drive).flatMap((name) => (name.startsWith('Job') ? readJobFolder(join(drive, name)).snapshots : []))
  if (snapshots().length === 0) await product.json(['run', 'Job'])
  while (snapshots().length < SNAPSHOTS - 1) linkSnapshot(snapshots()[0], source)
  if (snapshots().length < SNAPSHOTS) churn(source, SNAPSHOTS - 1)
  await product.json(['run', 'Job'])
  await product.json(['verify', 'Job', '--snapshot', snapshots()[Math.floor(SNAPSHOTS / 2)].name])
  if (snapshots().length !== SNAPSHOTS) throw new Error(`${drive} has another number of snapshots.`)
}

async function measureSearch(product: Product): Promise<Row> {
  const folder = process.env.SEARCH_FOLDER ?? product.folder
  const [source, drive, ready] = ['Data', 'drive', `${SNAPSHOTS} of ${FILES}`].map((name) => join(folder, name))
  product.home = join(folder, 'home')
  if (!fs.existsSync(ready)) await makeSnapshots(product, source, drive)
  fs.writeFileSync(ready, '')

  async function search(): Promise<void> {
    const found = await product.json(['snapshots', 'Job', '--find', 'number 1001.'])
    if (found.map(({ deleted }) => deleted).join() !== 'true,false') throw new Error('The search went wrong.')
  }
  const [ours, find] = await medians(
    ROUNDS,
    () => timeMs(search),
    () => timeMs(() => spawnSync('find', [drive, '-iname', '*number 1001.*'])),
  )
  if (folder === product.folder) spawnSync('rm', ['-rf', drive])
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
