import { readFile } from 'node:fs/promises'
import { isSuccess, type Run } from '../../../shared/run'
import type { JobStats } from '../../../shared/views'
import { ifMissing } from '../../system/files'
import { encoded, finalRunOf } from './lines'
import { scanJournal } from './scan'
import { firstWrittenAt, listSegments, segmentPath } from './segments'

const STATS_RUNS = 50

/** A run's id begins with the time it was made. */
export function createdAt(runId: string): number {
  return parseInt(runId.slice(0, 9), 36)
}

export function jobNeedle(jobId: string): string {
  return `"jobId":${encoded(jobId)}`
}

/** The stretch of time that a record stands for: the run itself, or the slots that did not run. */
export function extentOf(run: Run, nowMs: number): { from: number; until: number } {
  const from = run.startedAt ?? run.due
  const until = run.startedAt === undefined ? run.lastDue : run.outcome === 'running' ? nowMs : run.endedAt
  return { from, until: Math.max(from, run.outcome === 'waiting' ? nowMs : (until ?? from)) }
}

/** Looks first where the time in the id points, and only then everywhere else, since the clock may have been wrong. */
export async function findRecord(home: string, runId: string): Promise<Run | undefined> {
  const segments = await listSegments(home)
  let low = 0
  let high = segments.length - 1
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if ((await firstWrittenAt(home, segments[middle] ?? 0)) < createdAt(runId)) low = middle
    else high = middle - 1
  }
  const needle = `"id":${encoded(runId)}`
  for (const segment of [...segments.slice(low), ...segments.slice(0, low).reverse()]) {
    const bytes = await readFile(segmentPath(home, segment)).catch(ifMissing(Buffer.alloc(0)))
    for (let hit = bytes.indexOf(needle); hit >= 0; hit = bytes.indexOf(needle, hit + 1)) {
      const end = bytes.indexOf('\n', hit)
      const run = finalRunOf(bytes.toString('latin1', bytes.lastIndexOf('\n', hit) + 1, end < 0 ? undefined : end))
      if (run?.id === runId) return run
    }
  }
  return undefined
}

export async function statsOf(home: string, jobId: string): Promise<JobStats> {
  const runs: JobStats['runs'] = []
  await scanJournal(home, {
    needle: jobNeedle(jobId),
    visit(line) {
      const run = line.includes('"startedAt":') ? finalRunOf(line) : undefined
      if (run?.jobId !== jobId || run.startedAt === undefined) return false
      const { id, startedAt, endedAt = startedAt, outcome } = run
      runs.unshift({ id, startedAt, durationMs: Math.max(0, endedAt - startedAt), outcome })
      return runs.length === STATS_RUNS
    },
  })
  const successes = runs.filter((run) => isSuccess(run.outcome)).length
  return { runs, successRate: runs.length > 0 ? successes / runs.length : undefined }
}
