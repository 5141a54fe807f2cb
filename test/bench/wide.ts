// Features at one size and at ten times that size, to find anything worse than linear.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { DAY_MS, SECOND_MS } from '../../shared/duration'
import type { Schedule } from '../../shared/schedule'
import type { Product } from '../support/product'
import { trial } from './contestants'
import { growthRow, type Row } from './row'
import { figure, medians, reminder, timeMs, withProduct } from './tools'

const DAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU']
const isoAt = (ms: number): string => new Date(ms).toISOString().slice(0, 19)
const time = (index: number): string => `${index % 60} ${Math.floor(index / 60) % 24}`

/** Nearly all of a kind differ, so that caches do not flatter it. */
const KINDS: Record<string, (index: number) => Schedule> = {
  'one-off': (index) => ({ kind: 'once', at: isoAt(Date.UTC(2040, 0) + index * 9973 * SECOND_MS) }),
  interval: (index) => ({ kind: 'interval', every: `${3600 + index}s` }),
  'unix cron': (index) => ({ kind: 'cron', expression: `${time(index)} ${1 + (index % 29)} * ${index % 7}` }),
  'Quartz cron': (index) => ({
    kind: 'cron',
    expression: `${index % 59} ${time(index)} L-${index % 23}W * ? 2020-2099`,
  }),
  'recurrence from decades ago': (index) => ({
    kind: 'recurrence',
    start: isoAt(Date.UTC(1990, 0) + index * 9973 * SECOND_MS),
    rule: index % 2 ? `FREQ=WEEKLY;INTERVAL=2;BYDAY=${DAYS[index % 7]}` : `FREQ=MONTHLY;BYDAY=-1${DAYS[index % 7]}`,
  }),
  'cron with exclusions and a random delay': (index) => ({
    kind: 'cron',
    expression: `${index % 60} * * * *`,
    allowedDays: ['mon', 'tue', 'wed', 'thu', 'fri'],
    allowedHours: { from: '09:00', to: '17:00' },
    exclude: ['Holidays'],
    randomDelay: '10m',
  }),
}

async function kindRows(product: Product): Promise<Row[]> {
  const rows: Row[] = []
  for (const [name, make] of Object.entries(KINDS)) {
    const sampler = (length: number) => async () =>
      (await trial(product, 'scheduleKind', { schedules: Array.from({ length }, (_, index) => make(index)) })).elapsedMs
    rows.push(growthRow(`1,000 and 10,000 schedules: ${name}`, await medians(1, sampler(1000), sampler(10_000))))
  }
  return rows
}

function mixedJobs(length: number) {
  const kinds = Object.values(KINDS).slice(0, -1)
  return Array.from({ length }, (_, index) => reminder(index, kinds[index % kinds.length]!(index)))
}

/** Through `serve`, as the window asks. Each sample asks for another month, so no answer is one that was kept. */
async function servedTimes(product: Product): Promise<number[]> {
  const served = await product.serve()
  let fromMs = Date.now()
  const month = async (): Promise<void> => {
    const edges = Array.from({ length: 32 }, (_, day) => fromMs + day * DAY_MS)
    fromMs = edges.at(-1)!
    await served.call('upcoming.load', { edges })
    await served.call('upcoming.list', { from: edges[10], until: edges[11], limit: 40 })
  }
  const preview = () => served.call('phrase.preview', { text: 'in 2h run Job 7' })
  const page = () => served.call('upcoming.list', { limit: 40 })
  const times = [
    ...(await medians(3, () => timeMs(month))),
    ...(await medians(
      31,
      () => timeMs(page),
      () => timeMs(preview),
    )),
  ]
  await served.stop()
  return [
    ...times,
    ...(await medians(
      3,
      () => timeMs(() => product.json(['upcoming'])),
      () => timeMs(() => product.json(['list'])),
    )),
  ]
}

async function phraseRow(product: Product): Promise<Row> {
  const served = await product.serve()
  const sampler = (length: number) => () => {
    const text = `${'water the plants and then '.repeat(80).slice(0, length - 30)} every other thursday at 9am`
    return timeMs(() => served.call('phrase.preview', { text }))
  }
  return growthRow('Phrase preview, 200 and 2,000 characters', await medians(31, sampler(200), sampler(2000)))
}

function bundleRow(): Row {
  const size = (name: string): string => {
    const folder = fileURLToPath(new URL(`../../dist/${name}`, import.meta.url))
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => statSync(join(folder, file)))
    return `${name} ${figure(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / 1000, 'kB')}`
  }
  return { work: 'Size of the bundles', ours: ['main', 'preload', 'renderer'].map(size).join(', ') }
}

export async function measure(): Promise<Row[]> {
  const small = await withProduct(mixedJobs(1000), servedTimes)
  const large = await withProduct(mixedJobs(10_000), servedTimes)
  const served = [
    'a month of Upcoming',
    'the first page of Upcoming',
    'preview of a phrase that names a job',
    '`tickwheel upcoming`, no engine',
    '`tickwheel list`, no engine',
  ]
  return [
    ...(await withProduct([], kindRows)),
    ...served.map((work, index) => growthRow(`1,000 and 10,000 mixed jobs: ${work}`, [small[index]!, large[index]!])),
    await withProduct([], phraseRow),
    bundleRow(),
  ]
}
