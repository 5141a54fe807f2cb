import type { JobInput } from '../../shared/job'

export const WAIT_FOR_EVER = 'sleep 600'

export function reminder(name: string, more: Partial<JobInput> = {}): JobInput {
  return { name, schedule: { kind: 'manual' }, action: { kind: 'reminder' }, ...more }
}

export function script(name: string, command: string, more: Partial<JobInput> = {}): JobInput {
  return { name, schedule: { kind: 'manual' }, action: { kind: 'script', command }, ...more }
}

export function cron(expression: string, more = {}): Pick<JobInput, 'schedule'> {
  return { schedule: { kind: 'cron', expression, ...more } }
}

/** The input of `transfer.import`: many jobs in one write. */
export function asImport(jobs: JobInput[], enable = true): { base64: string; enable: boolean } {
  return { base64: Buffer.from(JSON.stringify({ tickwheel: 1, jobs })).toString('base64'), enable }
}
