// The first page of each view, and a search of the jobs, timed in the browser: a small installation against a huge one.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { SEGMENT_BYTES, SEGMENT_HEADER, segmentName } from '../../main/store/entries'
import { DAY_MS, MINUTE_MS } from '../../shared/duration'
import type { Run } from '../../shared/run'
import { Product } from '../support/product'
import { launchBrowser } from '../ui/browser'
import { asImport, cron, script } from '../ui/jobs'
import type { Row } from './row'

const RUNS_EACH = 100
const ROUNDS = 9
const TARGET_RATIO = 2

/** `ready` matches once the view shows its data. `search` is typed after that, and is then what is timed. */
const STEPS: { work: string; route: string; ready: string; search?: string }[] = [
  { work: 'Today', route: 'today', ready: '.page[aria-busy=false] .item' },
  { work: 'Upcoming, agenda', route: 'upcoming', ready: '.item' },
  { work: 'Upcoming, dial', route: 'upcoming?as=dial', ready: 'main:not(:has([aria-busy=true])) .item' },
  { work: 'Upcoming, month', route: 'upcoming?as=month', ready: 'main:not(:has([aria-busy=true])) .count' },
  { work: 'Timeline', route: 'timeline', ready: '[data-lane]' },
  { work: 'History', route: 'history', ready: '.page[aria-busy=false] .item' },
  { work: 'Jobs', route: 'jobs', ready: '.page[aria-busy=false] .item' },
  { work: 'Jobs, search', route: 'jobs', ready: '.page[aria-busy=false] .item', search: 'report 1' },
  { work: 'Settings', route: 'settings', ready: '.page[aria-busy=false] input' },
]

const NAMES = ['Report', 'Sync', 'Mirror', 'Tidy', 'Fetch']

/** Daily jobs at 600 different times, none of them within the next hour, and the runs of their last 100 days. */
async function install(jobCount: number): Promise<Product> {
  const product = new Product({ TZ: 'UTC' })
  const startMs = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS
  const jobs = Array.from({ length: jobCount }, (_, index) => {
    const next = new Date(startMs + (60 + ((index * 37) % 600) * 2) * MINUTE_MS)
    const schedule = cron(`${next.getUTCMinutes()} ${next.getUTCHours()} * * *`)
    const job = script(`${NAMES[index % NAMES.length]} ${index}`, 'true', { id: `job-${index}`, ...schedule })
    return { job: { ...job, tags: [`group ${index % 12}`] }, nextMs: next.getTime() }
  })

  mkdirSync(join(product.home, 'runs'), { recursive: true, mode: 0o700 })
  let [segment, text] = [1, SEGMENT_HEADER]
  const flush = (): void => writeFileSync(join(product.home, 'runs', segmentName(segment++)), text)
  const inOrder = jobs.toSorted((a, b) => a.nextMs - b.nextMs)
  for (let daysAgo = RUNS_EACH; daysAgo > 0; daysAgo--)
    for (const [index, { job, nextMs }] of inOrder.entries()) {
      const due = nextMs - daysAgo * DAY_MS
      const exitCode = (index + daysAgo) % 29 === 0 ? 1 : 0
      const run: Run = {
        id: `${due.toString(36).padStart(9, '0')}-${index}`,
        jobId: job.id!,
        jobName: job.name,
        kind: 'script',
        trigger: 'schedule',
        due,
        outcome: exitCode ? 'failed' : 'succeeded',
        reason: `Exited with status ${exitCode}.`,
        attempt: 1,
        startedAt: due,
        endedAt: due + 900,
        exitCode,
      }
      text += `${JSON.stringify({ at: run.endedAt, run })}\n`
      if (text.length < SEGMENT_BYTES) continue
      flush()
      text = SEGMENT_HEADER
    }
  flush()

  // This first start reads the whole journal and leaves the checkpoint that an installation in use would have.
  const engine = await product.serve()
  await engine.call('transfer.import', asImport(jobs.map(({ job }) => job)))
  await engine.stop()
  return product
}

/** Runs in the page, as text so that no transpiler touches it. From the click or keystroke until the data is laid out. */
const TIME_STEP = `async ({ route, ready, search }) => {
  const after = async (act, selector) => {
    const start = performance.now()
    act()
    await new Promise((resolve) => {
      const watcher = new MutationObserver(() => document.querySelector(selector) && resolve(watcher.disconnect()))
      watcher.observe(document.body, { subtree: true, childList: true, attributes: true })
    })
    document.body.getBoundingClientRect()
    return performance.now() - start
  }
  const rest = () => new Promise((resolve) => setTimeout(resolve, 150))
  location.hash = route === 'settings' ? '#/jobs' : '#/settings'
  await rest()
  const viewMs = await after(() => (location.hash = '#/' + route), ready)
  if (!search) return viewMs
  await rest()
  const field = Object.assign(document.querySelector('input[type=search]'), { value: search })
  return after(() => field.dispatchEvent(new Event('input', { bubbles: true })), ready)
}`

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

export async function measure(): Promise<Row[]> {
  const products: Product[] = []
  const browser = await launchBrowser()
  try {
    const pages: Page[] = []
    for (const jobCount of [25, 10_000]) {
      const product = await install(jobCount)
      products.push(product)
      const page = await browser.newPage({ viewport: { width: 1120, height: 760 }, timezoneId: 'UTC' })
      await page.goto(`${(await product.serve()).url}#/settings`)
      await page.getByText('Data folder').waitFor()
      pages.push(page)
    }

    const rows: Row[] = []
    for (const step of STEPS) {
      const [small, large]: number[][] = [[], []]
      for (let round = 0; round <= ROUNDS; round++)
        for (const [index, page] of pages.entries())
          (index ? large : small)!.push(await page.evaluate<number>(`(${TIME_STEP})(${JSON.stringify(step)})`))
      const text = ([first, ...rest]: number[]): string =>
        `${median(rest).toFixed(0)} ms (first visit ${first!.toFixed(0)})`
      const ratio = median(large!.slice(1)) / median(small!.slice(1))
      rows.push({
        work: `${step.work}: 10,000 jobs and 1,000,000 runs`,
        ours: text(large!),
        peer: `25 jobs: ${text(small!)}`,
        ratio,
        target: `at most ${TARGET_RATIO}x as long`,
        met: ratio <= TARGET_RATIO,
      })
    }
    return rows
  } finally {
    await browser.close()
    for (const product of products) await product.dispose()
  }
}
