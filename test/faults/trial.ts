import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { JobInput } from '../../shared/job'
import type { Run } from '../../shared/run'
import { BUILT_COMMAND, type Product, type Served } from '../support/product'

export const onLinux = process.platform === 'linux'
export const isRoot = process.getuid?.() === 0
export const TICKWHEEL = [process.execPath, BUILT_COMMAND]

export function works(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0
}

/** A script in the product's folder. It runs every second unless `more` says otherwise. */
export function script(product: Product, name: string, command: string, more: Partial<JobInput> = {}): JobInput {
  const action = { kind: 'script', command, shell: '/bin/sh', cwd: product.folder } as const
  return { name, schedule: { kind: 'interval', every: '1s' }, action, ...more }
}

export function reminderIn(name: string, delayMs: number): JobInput {
  const at = new Date(Date.now() + delayMs).toISOString()
  return { name, schedule: { kind: 'once', at }, action: { kind: 'reminder' } }
}

export function linesOf(product: Product, name: string): string[] {
  const file = join(product.folder, name)
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : []
}

export function repeated<Item>(items: Item[]): Item[] {
  const seen = new Set<Item>()
  return items.filter((item) => seen.has(item) || !seen.add(item))
}

/** Zombies have ended: in a container nothing may collect them. */
export function isRunning(pid: number | string): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
  return /^\s*[^Z\s]/.test(stdout)
}

/** Oldest first. */
export async function historyOf(served: Served, job: string): Promise<Run[]> {
  const runs: Run[] = []
  let cursor: string | undefined
  do {
    const page = await served.call('history.list', { job, cursor, limit: 5000 })
    runs.push(...page.runs)
    cursor = page.cursor
  } while (cursor)
  return runs.sort((a, b) => a.due - b.due)
}

/**
 * The promise, for a job that is due every second: from its first slot to its last, each has exactly one record.
 * A series may enclose a slot with a record of its own, so records that overlap are counted together.
 */
export function expectEachSecondOnce(runs: Run[]): void {
  expect(runs.length).toBeGreaterThan(1)
  const stretches: { first: number; last: number; count: number; runs: Run[] }[] = []
  for (const run of runs) {
    const { due, lastDue = due, count = 1 } = run
    if (due > (stretches.at(-1)?.last ?? -Infinity)) stretches.push({ first: due, last: due, count: 0, runs: [] })
    const stretch = stretches.at(-1)!
    stretch.last = Math.max(stretch.last, lastDue)
    stretch.count += count
    stretch.runs.push(run)
  }
  expect(stretches.filter(({ first, last, count }) => count !== (last - first) / 1000 + 1)).toEqual([])
  expect(stretches.filter(({ first }, index) => index > 0 && first !== stretches[index - 1]!.last + 1000)).toEqual([])
  expect(repeated(runs.flatMap(({ due, lastDue = due }) => [...new Set([due, lastDue])]))).toEqual([])
  expect(runs.filter((run) => run.outcome !== 'running' && !run.reason)).toEqual([])
  expect(runs.filter((run) => (run.startedAt ?? Infinity) < run.due)).toEqual([])
}
