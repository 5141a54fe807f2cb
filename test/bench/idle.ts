// What takes minutes of waiting: the cost of doing nothing, and the delay of a script beside Debian's cron.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { MINUTE_MS } from '../../shared/duration'
import type { Product } from '../support/product'
import { lineOf, probed, startPeer, usageOf } from './contestants'
import type { Row } from './row'
import { cronJobs, figure, median, quietExpressions, withProduct } from './tools'

/** Past the pruning that comes a minute after the start, and the garbage collection that follows it. */
const SETTLE_MS = 80_000
const CRON = '/usr/sbin/cron'

/** Hides the machine's crontabs and process-id file from this one daemon, and gives it a crontab of its own. */
const PRIVATE_CRON = `set -e
for folder in /run /var/spool/cron /etc/cron.d; do mount -t tmpfs -o mode=755 tmpfs $folder; done
mount --bind "$0" /etc/crontab
exec ${CRON} -f`

function snapshot(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => {
    const { mtimeMs, size } = statSync(join(folder, name))
    return `${name} ${mtimeMs} ${size}`
  })
}

async function idleRows(product: Product, expressions: string[]): Promise<Row[]> {
  const ours = await product.serve([], probed('timers'))
  const croner = startPeer(product, 'croner', { expressions }, 'timers')
  await lineOf(croner, 0)
  await sleep(SETTLE_MS)
  const files = snapshot(product.home)
  const before = await Promise.all([usageOf(ours), usageOf(croner)])
  await sleep(MINUTE_MS - 100)
  const after = await Promise.all([usageOf(ours), usageOf(croner)])
  const written = snapshot(product.home).filter((file) => !files.includes(file)).length
  const used = (key: 'cpuMs' | 'wakeUps') =>
    after.map((usage, index) => usage[key] - before[index]![key]) as [number, number]
  const [[wakeUps, peerWakeUps], [cpuMs, peerCpuMs]] = [used('wakeUps'), used('cpuMs')]
  return [
    {
      work: 'A minute idle with 1,000 daily jobs: timer wake-ups, files written',
      ours: `${wakeUps}, ${written}`,
      peer: `croner ${figure(peerWakeUps)} timer callbacks`,
      target: 'at most 4, none',
      met: wakeUps <= 4 && written === 0,
    },
    {
      work: 'The same minute: CPU time',
      ours: figure(cpuMs, 'ms'),
      peer: `croner ${figure(peerCpuMs, 'ms')}`,
      ratio: peerCpuMs / cpuMs,
      target: '10x',
      met: peerCpuMs >= 10 * cpuMs,
    },
  ]
}

/** Both run the same command in /bin/sh once a minute. Ours is due at another second, so they never compete. */
async function scriptRow(product: Product): Promise<Row> {
  const stamps = (name: string): string => join(product.folder, name)
  const delayMs = (name: string, dueSecond: number): number => {
    const lines = readFileSync(stamps(name), 'utf8').trim().split('\n')
    return median(lines.map((line) => (Number(line) * 1000 - dueSecond * 1000) % MINUTE_MS))
  }
  const served = await product.serve()
  await served.call('jobs.save', {
    job: {
      name: 'Stamp',
      schedule: { kind: 'cron', expression: '10 * * * * *' },
      action: { kind: 'script', shell: '/bin/sh', command: `date +%s.%N >> ${stamps('ours')}` },
    },
  })
  const hasCron = existsSync(CRON) && spawnSync('unshare', ['--mount', 'true']).status === 0
  if (hasCron) {
    writeFileSync(stamps('crontab'), `* * * * * root date +\\%s.\\%N >> ${stamps('cron')}\n`, { mode: 0o644 })
    product.start([stamps('crontab')], {
      command: ['unshare', '--mount', '--propagation', 'private', 'sh', '-c', PRIVATE_CRON],
    })
  }
  await sleep(SETTLE_MS + MINUTE_MS)
  const oursMs = delayMs('ours', 10)
  const row = { work: "From due time to a script's first instruction", ours: figure(oursMs, 'ms'), target: '20x' }
  if (!hasCron) return { ...row, peer: "not run: it needs Debian's cron, and root for a mount namespace" }
  const cronMs = delayMs('cron', 0)
  return { ...row, peer: `Debian cron ${figure(cronMs, 'ms')}`, ratio: cronMs / oursMs, met: cronMs >= 20 * oursMs }
}

export async function measure(): Promise<Row[]> {
  const expressions = quietExpressions(1000, ['* * *'])
  const [script, idle] = await Promise.all([
    withProduct([], scriptRow),
    withProduct(cronJobs(expressions), (product) => idleRows(product, expressions)),
  ])
  return [script, ...idle]
}
