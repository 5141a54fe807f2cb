// Watching folders: how soon a change starts its script, and what a large quiet tree costs. Linux only.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { until, type Product, type Served } from '../support/product'
import type { Row } from './row'
import { figure, medians, withProduct } from './tools'

const SETTLE_MS = 1000
const FILES = Number(process.env.WATCHED_FILES ?? 100_000)
/** Past the first walk, and the garbage collection that follows it some 100 s later. */
const WARM_UP_MS = 135_000
const MANY_JOBS = 30
const QUIET_MS = 30_000

async function watch(served: Served, folder: string, command: string, name: string = 'Watch'): Promise<void> {
  const schedule = { kind: 'change' as const, folders: [folder], settle: `${SETTLE_MS / 1000}s` }
  await served.call('jobs.save', {
    job: { name, schedule, action: { kind: 'script', shell: '/bin/sh', command } },
  })
}

/** From writing a file in the folder until the command has noted the time. */
function sampler(folder: string, stamps: string, settleMs: number): () => Promise<number> {
  const read = (): string[] => (existsSync(stamps) ? readFileSync(stamps, 'utf8').split('\n').slice(0, -1) : [])
  return async () => {
    const { length } = read()
    writeFileSync(join(folder, `file-${length}`), 'text')
    const writtenMs = Date.now()
    await sleep(settleMs + 300)
    return Number(await until(() => read()[length])) * 1000 - writtenMs - settleMs
  }
}

async function startRow(product: Product): Promise<Row> {
  const [ours, theirs] = ['ours', 'theirs'].map((name) => join(product.folder, name)) as [string, string]
  const stamp = (folder: string): string => `date +%s.%N >> ${folder}.stamps`
  for (const folder of [ours, theirs]) mkdirSync(folder)
  await watch(await product.serve(), ours, stamp(ours))
  const hasPeer = !spawnSync('inotifywait', ['--help']).error
  const loop = `inotifywait -qmr -e close_write ${theirs} | while read -r _; do sh -c '${stamp(theirs)}'; done`
  const peer = hasPeer ? spawn('sh', ['-c', loop], { detached: true, stdio: 'ignore' }) : undefined
  try {
    await sleep(2000)
    const samplers = [
      sampler(ours, `${ours}.stamps`, SETTLE_MS),
      ...(peer ? [sampler(theirs, `${theirs}.stamps`, 0)] : []),
    ]
    const [oursMs = 0, peerMs] = await medians(11, ...samplers)
    return {
      work: "From a settled change to a script's first instruction",
      ours: figure(oursMs, 'ms'),
      peer:
        peerMs === undefined
          ? 'inotifywait is not installed'
          : `inotifywait, which keeps no record, ${figure(peerMs, 'ms')}`,
      target: 'within 50 ms',
      met: oursMs <= 50,
    }
  } finally {
    if (peer) process.kill(-peer.pid!)
  }
}

function figureIn(file: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(readFileSync(file, 'utf8'))?.[1])
}

function watchersOf({ child }: Served): string[] {
  const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').trim().split(' ')
  return children.filter((pid) => pid && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('change.helper'))
}

async function quietRows(product: Product): Promise<Row[]> {
  const tree = join(product.folder, 'tree')
  for (let index = 0; index < FILES; index++) {
    const folder = join(tree, `top-${Math.floor(index / 3000)}`, `folder-${Math.floor(index / 100)}`)
    if (index % 100 === 0) mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `file-${index}.txt`), '')
  }
  const served = await product.serve()
  await watch(served, tree, 'true')
  const pid = await until(() => watchersOf(served)[0])
  const wakeUps = (): number =>
    readdirSync(`/proc/${pid}/task`).reduce(
      (sum, task) => sum + figureIn(`/proc/${pid}/task/${task}/status`, 'voluntary_ctxt_switches'),
      0,
    )
  await sleep(WARM_UP_MS)
  const before = wakeUps()
  await sleep(QUIET_MS)
  const woken = wakeUps() - before
  // Node's own code is shared with the engine's process, so only the rest is added.
  const addedMb = figureIn(`/proc/${pid}/status`, 'RssAnon') / 1000
  const residentMb = figureIn(`/proc/${pid}/status`, 'VmRSS') / 1000
  const work = `Watching ${figure(FILES)} files that do not change`
  return [
    { work: `${work}: wake-ups in 30 s`, ours: String(woken), target: 'none', met: woken === 0 },
    {
      work: `${work}: memory added`,
      ours: `${figure(addedMb, 'MB')} (${figure(residentMb, 'MB')} with shared code)`,
      target: 'under 50 MB',
      met: addedMb < 50,
    },
  ]
}

async function manyJobsRow(product: Product): Promise<Row> {
  const served = await product.serve()
  for (let index = 0; index < MANY_JOBS; index++) {
    const folder = join(product.folder, `watched-${index}`)
    mkdirSync(folder)
    writeFileSync(join(folder, 'file'), '')
    await watch(served, folder, 'true', `Watch ${index}`)
  }
  await sleep(5000)
  const pids = watchersOf(served)
  const totalMb = (name: string): number =>
    pids.reduce((sum, pid) => sum + figureIn(`/proc/${pid}/status`, name) / 1000, 0)
  return {
    work: `${MANY_JOBS} watched jobs on one disk: memory added`,
    ours: `${figure(totalMb('RssAnon'), 'MB')} (${figure(totalMb('VmRSS'), 'MB')} with shared code)`,
    target: 'under 60 MB',
    met: pids.length > 0 && totalMb('RssAnon') < 60,
  }
}

export async function measure(): Promise<Row[]> {
  return [await withProduct([], startRow), await withProduct([], manyJobsRow), ...(await withProduct([], quietRows))]
}
