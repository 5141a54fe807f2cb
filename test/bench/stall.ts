// Whether a request, or a file system that has hung, can make a job late. It needs Linux, and bindfs for the last rows.
// STALL_JOBS sets one number of jobs, and STALL_CALLS a pattern for the calls to make.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { connectToSocket } from '../../main/headless/socket'
import { MINUTE_MS, SECOND_MS } from '../../shared/duration'
import type { JobInput } from '../../shared/job'
import { messageOf, unwrap } from '../../shared/problem'
import { endedRun, writeJournal } from '../history/journal'
import { BUILT_COMMAND, until, type Product, type Served } from '../support/product'
import type { Row } from './row'
import { casesFor, manyJobs, type Case } from './stall-calls'
import { figure, timeMs, withProduct } from './tools'

const LATE_LIMIT_MS = 50
const JOB_COUNTS = process.env.STALL_JOBS ? [Number(process.env.STALL_JOBS)] : [1000, 10_000]
const QUIT_LIMIT_MS = 10 * SECOND_MS
const HISTORY_RUNS = 200_000
const PROBE = fileURLToPath(new URL('stall-probe.cjs', import.meta.url))
const TICK: JobInput = {
  name: 'Tick',
  schedule: { kind: 'cron', expression: '* * * * * *' },
  action: { kind: 'reminder' },
}

/** 50 ms with 1,000 jobs, a second with 10,000, and in proportion above that. */
const limitMsWith = (jobCount: number): number =>
  jobCount <= 1000 ? LATE_LIMIT_MS : Math.max(SECOND_MS, jobCount / 10)

/** The longest that the scheduler's thread has been held since this was last asked, and the longest garbage collection. */
async function heldMs({ child, output }: Served): Promise<number[]> {
  output.stderr = ''
  child.kill('SIGUSR2')
  return (await until(() => /held (\S+) (\S+)\n/.exec(output.stderr))).slice(1).map(Number)
}

/** The worst lateness of the job that is due every second. A slot that has not started is late until now. */
async function latenessMs(served: Served, fromMs: number): Promise<number> {
  const untilMs = Date.now()
  await sleep(SECOND_MS + 100)
  const starts = new Map<number, number | undefined>()
  let cursor: string | undefined
  do {
    const page = await served.call('history.list', { job: 'job-0', from: fromMs, limit: 1000, cursor })
    for (const { due, startedAt } of page.runs) starts.set(due, startedAt)
    cursor = page.cursor
  } while (cursor)
  let [worstMs, nextStartMs] = [0, Date.now()]
  for (let due = Math.ceil(untilMs / SECOND_MS) * SECOND_MS; due >= fromMs; due -= SECOND_MS) {
    nextStartMs = starts.get(due) ?? nextStartMs
    worstMs = Math.max(worstMs, nextStartMs - due)
  }
  return worstMs
}

async function callRow(
  served: Served,
  call: Served['call'],
  jobCount: number,
  [work, name, inputOf, refusal]: Case,
): Promise<Row> {
  const input = inputOf() as never
  await heldMs(served)
  const fromMs = Date.now()
  const problem = await call(name, input).then(() => undefined, messageOf)
  const tookMs = Date.now() - fromMs
  const [held = NaN, collecting = NaN] = await heldMs(served)
  const late = await latenessMs(served, fromMs)
  const wentAsMeant = refusal === undefined ? problem === undefined : problem?.includes(refusal) === true
  const row = {
    work: `${figure(jobCount)} jobs, ${name}: ${work}`,
    ours: wentAsMeant ? `job ${figure(late, 'ms')} late` : `failed: ${problem ?? 'it was not refused'}`,
    peer: `thread held ${figure(held, 'ms')}; longest collection ${figure(collecting, 'ms')}; call ${figure(tookMs, 'ms')}`,
    target: `within ${figure(limitMsWith(jobCount), 'ms')}`,
    // A long hold can fall between two slots by luck, so it counts as a miss too.
    met: wentAsMeant && Math.max(late, held) <= limitMsWith(jobCount),
  }
  console.error(row.work, '-', row.ours, '-', row.peer)
  return row
}

function callRows(jobCount: number): Promise<Row[]> {
  const jobs = manyJobs(jobCount - 1)
  const wanted = new RegExp(process.env.STALL_CALLS ?? '')
  return withProduct([TICK, ...jobs], async (product) => {
    const oldestMs = Date.now() - (HISTORY_RUNS + 10) * MINUTE_MS
    writeJournal(
      product.home,
      Array.from({ length: HISTORY_RUNS }, (_, n) => endedRun(`job-${1 + (n % 5)}`, oldestMs + n * MINUTE_MS)),
    )
    const served = await product.serve([], { command: [process.execPath, '--require', PROBE, BUILT_COMMAND] })
    const socket = (await connectToSocket(product.home))!
    const overSocket: Served['call'] = async (name, input) => unwrap(await socket.call(name, input))
    const rows: Row[] = []
    for (const [work, name, ...rest] of casesFor(jobs).filter(([, name]) => wanted.test(name))) {
      rows.push(await callRow(served, overSocket, jobCount, [work, name, ...rest]))
      // The two carriers differ only in how large messages arrive and leave.
      if (/^all jobs, by name|50 MB/.test(work))
        rows.push(await callRow(served, served.call, jobCount, [`${work}, from a browser`, name, ...rest]))
    }
    socket.close()
    return rows
  })
}

/** Stops a mount of our own under four backups and a script, and then saves a job with a path on it, and quits. */
async function hungRows(product: Product): Promise<Row[]> {
  const [source, real, mount] = ['source', 'real', 'mount'].map((name) => join(product.folder, name)) as [
    string,
    string,
    string,
  ]
  const drives = ['a', 'b', 'c', 'd']
  for (const folder of [source, mount, ...drives.map((name) => join(real, name))])
    mkdirSync(folder, { recursive: true })
  writeFileSync(join(source, 'file'), 'content')
  const bindfs = spawn('bindfs', ['-f', '--no-allow-other', real, mount], { stdio: 'ignore' })
  const ended = once(bindfs, 'exit')
  try {
    await until(() => existsSync(join(mount, 'a')), 5 * SECOND_MS)
    const served = await product.serve()
    const schedule = { kind: 'interval', every: '2s' } as const
    const script = (cwd: string): JobInput => ({
      name: cwd,
      schedule,
      action: { kind: 'script', command: 'true', cwd },
    })
    await served.call('jobs.save', { job: script(mount) })
    for (const name of drives) {
      const action = { kind: 'backup' as const, sources: [source], destination: join(mount, name) }
      await served.call('jobs.save', { job: { name, schedule, action } })
    }
    await sleep(3 * SECOND_MS)

    bindfs.kill('SIGSTOP')
    const fromMs = Date.now()
    await served.call('upcoming.list', {})
    const refusal = await served.call('jobs.save', { job: script(join(mount, 'b')) }).then(() => 'saved', messageOf)
    await sleep(5 * SECOND_MS)
    const late = await latenessMs(served, fromMs)
    const quitMs = await timeMs(() =>
      Promise.race([once(served.child, 'exit'), served.stop(), sleep(3 * QUIT_LIMIT_MS)]),
    )
    return [
      {
        work: 'A hung file system under four backups, a script and a save',
        ours: `job ${figure(late, 'ms')} late by the clock`,
        target: `within ${LATE_LIMIT_MS} ms`,
        met: late <= LATE_LIMIT_MS && refusal.includes('cannot be reached'),
      },
      { work: 'Quitting beside it', ours: figure(quitMs, 'ms'), target: 'within 10 s', met: quitMs <= QUIT_LIMIT_MS },
    ]
  } finally {
    bindfs.kill('SIGCONT')
    spawnSync('fusermount', ['-uz', mount])
    bindfs.kill('SIGKILL')
    await ended
  }
}

export async function measure(): Promise<Row[]> {
  if (process.platform !== 'linux') return [{ work: 'Stalls', ours: 'not measured: it needs Linux' }]
  const wantsHung = new RegExp(process.env.STALL_CALLS ?? '').test('hung')
  const rows: Row[] = []
  if (process.env.STALL_CALLS !== 'hung') for (const jobCount of JOB_COUNTS) rows.push(...(await callRows(jobCount)))
  if (!wantsHung) return rows
  if (spawnSync('bindfs', ['--version']).error)
    return [...rows, { work: 'A hung file system', ours: 'not measured: it needs bindfs' }]
  return [...rows, ...(await withProduct([TICK], hungRows))]
}
