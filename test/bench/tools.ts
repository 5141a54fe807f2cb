// What the benchmark's areas share.
import { mkdirSync, writeFileSync } from 'node:fs'
import { catalogText, emptyCatalog } from '../../main/store/catalog/format'
import { catalogPath } from '../../main/store/catalog/reader'
import type { JobInput } from '../../shared/job'
import { Product } from '../support/product'

export const ZONE = 'Europe/Berlin'

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!
}

export const median = (values: number[]): number => percentile(values, 0.5)

/** Three significant digits, and the unit. */
export function figure(value: number, unit = ''): string {
  return `${value.toLocaleString('en-US', { maximumSignificantDigits: 3 })} ${unit}`.trim()
}

export async function timeMs(work: () => unknown): Promise<number> {
  const startMs = performance.now()
  await work()
  return performance.now() - startMs
}

/** The median of each. They take turns, so that a busy moment falls on all alike. */
export async function medians(rounds: number, ...samplers: (() => Promise<number>)[]): Promise<number[]> {
  const samples = samplers.map((): number[] => [])
  for (let round = 0; round < rounds; round++)
    for (const [index, sample] of samplers.entries()) samples[index]!.push(await sample())
  return samples.map(median)
}

/** Numbers in [0, 1) that are the same in every run. */
export function seededRandom(seed: number): () => number {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
}

export function reminder(index: number, schedule: JobInput['schedule']): JobInput {
  return { name: `Job ${index}`, schedule, action: { kind: 'reminder' } }
}

/** Writes the job list as the product does, which is quicker than adding so many through it. */
export function storeJobs(home: string, jobs: JobInput[]): void {
  const nowMs = Date.now()
  const stored = jobs.map((job, index) => ({
    job: { id: `job-${index}`, enabled: true, ...job },
    triggers: [{ id: '0', anchorAt: nowMs - index }],
    activeAt: nowMs,
  }))
  mkdirSync(home, { recursive: true, mode: 0o700 })
  const catalog = { ...emptyCatalog(), jobs: new Map(stored.map((each) => [each.job.id, each])) }
  writeFileSync(catalogPath(home), [...catalogText(catalog)].join(''))
}

/** Lends a scratch installation that holds the jobs. */
export async function withProduct<T>(jobs: JobInput[], use: (product: Product) => Promise<T>): Promise<T> {
  const product = new Product({ TZ: ZONE })
  try {
    storeJobs(product.home, jobs)
    return await use(product)
  } finally {
    await product.dispose()
  }
}

/** Cron expressions of the kinds that people keep, all distinct, and none due within the hour. */
export function quietExpressions(count: number, days = ['* * *', '* * 1-5', '1,15 * *', '* * 0']): string[] {
  const hour = Number(new Date().toLocaleString('en-GB', { timeZone: ZONE, hour: 'numeric' }))
  const random = seededRandom(7)
  const below = (limit: number): number => Math.floor(random() * limit)
  const expressions = new Set<string>()
  while (expressions.size < count)
    expressions.add(`${below(60)} ${below(60)} ${(hour + 3 + below(16)) % 24} ${days[below(days.length)]}`)
  return [...expressions]
}

export function cronJobs(expressions: string[]): JobInput[] {
  return expressions.map((expression, index) => reminder(index, { kind: 'cron', expression, timeZone: ZONE }))
}
