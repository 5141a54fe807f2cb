// The built-in backup, run by `serve`, beside `rsync -a --link-dest` followed by a sync. Both read from a warm cache.
import { execFile, spawnSync } from 'node:child_process'
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual, promisify } from 'node:util'
import { writeLargeFiles, writeMixedFiles } from '../backup/corpus'
import { treeOf } from '../backup/support'
import type { Product, Served } from '../support/product'
import type { Row } from './row'
import { figure, median, timeMs, withProduct } from './tools'

const ROUNDS = 3

const CORPORA: Record<string, (folder: string) => string[]> = {
  '50,000 mixed files': (folder) => writeMixedFiles(folder, 50_000),
  '4 files of 250 MB': (folder) => writeLargeFiles(folder, 4, 250),
}

const run = promisify(execFile)
const text = (ms: number): string => figure(ms, 'ms')

/** Neither side may pay for what the other left unwritten. */
async function settle(folder: string): Promise<void> {
  await run('sync', ['-f', folder])
}

/** From asking for the run to its recorded end. */
async function backUp(engine: Served, job: string, expected: RegExp): Promise<number> {
  const askedAt = Date.now()
  const [{ jobId, id }] = (await engine.call('jobs.run', { job })).runs
  for (;;) {
    await sleep(250)
    const { endedAt, outcome, reason } = await engine.call('runs.get', { jobId, runId: id })
    if (endedAt === undefined) continue
    if (outcome !== 'succeeded' || !expected.test(reason)) throw new Error(`The backup went wrong: ${reason}`)
    return endedAt - askedAt
  }
}

async function measureCorpus(corpus: string, product: Product): Promise<Row[]> {
  const [source, drive, mirror, restored] = ['Data', 'drive', 'mirror', 'restored'].map((name) =>
    join(product.folder, name),
  )
  const paths = CORPORA[corpus](source)
  for (const folder of [drive, mirror]) mkdirSync(folder)
  const engine = await product.serve()
  let job = ''
  let copies = 0

  async function race(
    work: string,
    least: number,
    expected: RegExp,
    prepare: (round: number) => unknown,
  ): Promise<Row> {
    const times: [number[], number[]] = [[], []]
    const link = work === 'first' ? () => [] : () => [`--link-dest=${mirror}/${copies}`]
    const rsync = async (): Promise<void> => {
      await run('rsync', ['-a', ...link(), source, `${mirror}/${++copies}`])
      await settle(mirror)
    }
    const sides = [() => backUp(engine, job, expected), () => timeMs(rsync)]
    for (let round = 0; round < ROUNDS; round++) {
      await prepare(round)
      for (const side of round % 2 ? [1, 0] : [0, 1]) {
        await settle(drive)
        times[side].push(await sides[side]())
      }
    }
    const [ours, peer] = times.map(median)
    const target = least > 1 ? `${least}x` : 'no slower'
    const ratio = peer / ours
    return {
      work: `Backup, ${corpus}, ${work}`,
      ours: text(ours),
      peer: `rsync ${text(peer)}`,
      ratio,
      target,
      met: ratio >= least,
    }
  }

  const rows = [
    await race('first', 1, /^Snapshot/, (round) => {
      const action = { kind: 'backup' as const, sources: [source], destination: drive, keep: { last: 100 } }
      return engine.call('jobs.save', {
        job: { name: (job = `Backup ${round}`), schedule: { kind: 'manual' }, action },
      })
    }),
    await race('nothing changed', 2, /^Nothing has changed/, () => {}),
    await race(paths.length < 100 ? 'one changed' : '1% changed', 1, /had to be copied/, (round) =>
      paths.forEach((path, index) => index % 100 === round % paths.length && appendFileSync(path, 'edit')),
    ),
  ]
  const verifyMs = await timeMs(async () => {
    if ((await engine.call('backups.verify', { target: job })).damagedCount > 0)
      throw new Error('The snapshot is damaged.')
  })
  const restoreMs = await timeMs(async () => {
    await engine.call('backups.restore', { target: job, to: restored })
    await settle(restored)
  })
  const [original, ...results] = [source, join(restored, 'Data'), `${mirror}/${copies}/Data`].map((tree) =>
    treeOf(tree, 1e6),
  )
  if (!results.every((tree) => isDeepStrictEqual(tree, original))) throw new Error('A copy differs from its source.')
  // Several times faster than Node's own removal.
  await Promise.all([run('rm', ['-rf', drive, source]), run('rm', ['-rf', mirror, restored])])
  return [
    ...rows,
    { work: `Verify, ${corpus}`, ours: text(verifyMs) },
    { work: `Restore, ${corpus}`, ours: text(restoreMs) },
  ]
}

export async function measure(): Promise<Row[]> {
  if (process.platform !== 'linux' || spawnSync('rsync', ['--version']).status !== 0)
    return [{ work: 'Backup', ours: 'not measured: needs Linux and rsync' }]
  const rows: Row[] = []
  for (const corpus of Object.keys(CORPORA))
    rows.push(...(await withProduct([], (product) => measureCorpus(corpus, product))))
  return rows
}
