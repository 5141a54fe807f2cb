// What keeping deleted files costs, for a home folder with much churn: 100 days of three runs a day, with the date faked.
// Between two runs, 20 temporary files go and 20 come, 10 documents are edited, and a database of 1 MB is rewritten.
import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { foldersEngine } from '../../main/actions/backup/engines/folders/folders-engine'
import { withReading } from '../../main/actions/backup/trusted-time'
import { deletedMs, DEFAULT_KEEP, type Keep } from '../../shared/actions/backup'
import { noise, writeMixedFiles } from '../backup/corpus'
import { task, writeFiles } from '../backup/support'
import type { Product } from '../support/product'
import type { Row } from './row'
import { figure, median, withProduct } from './tools'

const [DAYS, RUNS_A_DAY, FILES] = [100, 3, 400]
const HOUR_MS = 3_600_000

const RULES: Record<string, Keep> = {
  'the default counts alone': { ...DEFAULT_KEEP, deleted: false },
  'the defaults': DEFAULT_KEEP,
  'whole snapshots for 90 days, which is what restic then keeps': { ...DEFAULT_KEEP, last: 90 * RUNS_A_DAY },
}

const megabytesIn = (folder: string): number => parseInt(execFileSync('du', ['-sm', folder], { encoding: 'utf8' }))

async function measureIn({ folder }: Product): Promise<Row[]> {
  const source = join(folder, 'Home')
  const documents = writeMixedFiles(source, FILES).filter((_, index) => index % 10 === 0)
  const owner = { installationId: 'laptop', jobId: 'job', jobName: 'Hourly', host: 'host' }
  const jobs = Object.entries(RULES).map(([name, keep], index) => {
    const place = { location: join(folder, `drive ${index}`), owner }
    mkdirSync(place.location)
    const order = {
      place,
      keep,
      sources: [source],
      exclude: [],
      neverCopy: [],
      released: [],
      readings: [],
      verification: undefined,
    }
    return { name, order, times: [] as number[], snapshots: 0 }
  })

  const [realNow, start] = [Date.now, Date.parse('2027-01-01T09:00')]
  try {
    for (let run = 0; run < DAYS * RUNS_A_DAY; run++) {
      Date.now = () => start + (Math.floor(run / RUNS_A_DAY) * 24 + (run % RUNS_A_DAY) * 2) * HOUR_MS
      rmSync(join(source, 'temporary'), { recursive: true, force: true })
      for (let index = 0; index < 20; index++)
        writeFiles(source, { [`temporary/${run} ${index}`]: noise(10_000, run * 20 + index) })
      for (let index = 0; index < 10; index++) appendFileSync(documents[(run * 10 + index) % documents.length], 'edit')
      writeFiles(source, { database: noise(1_000_000, run) })
      for (const job of jobs) {
        job.order.readings = withReading(job.order.readings, Date.now(), deletedMs(job.order.keep))
        const before = process.cpuUsage()
        const report = await foldersEngine.backUp(job.order, task())
        const { user, system } = process.cpuUsage(before)
        job.times.push((user + system) / 1000)
        job.order.verification = report.verification
        job.snapshots = report.retained.length
      }
    }
  } finally {
    Date.now = realNow
  }
  return jobs.map(({ name, order, times, snapshots }) => ({
    work: `A home of ${megabytesIn(source)} MB after ${DAYS} days of churn, with ${name}`,
    ours: `${figure(megabytesIn(order.place.location))} MB in ${snapshots} snapshots; ${figure(median(times.slice(-40)), 'ms')} of processor a run`,
  }))
}

export function measure(): Promise<Row[]> {
  return process.platform === 'linux' ? withProduct([], measureIn) : Promise.resolve([])
}
