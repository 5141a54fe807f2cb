// A scratch machine with its own home folder and zone, on a clock that stands still. Nothing on it fires.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { openService } from '../../main/api/service'
import { nodePlatform } from '../../main/system/node-platform'
import type { CallName, Input } from '../../shared/api'
import { tallyOf } from '../../shared/import-words'
import type { JobInput } from '../../shared/job'
import { inEnglish, say } from '../../shared/messages/say'
import { unwrap } from '../../shared/problem'
import type { ImportReport, ImportRequest } from '../../shared/transfer'

// A helper process keeps the home folder that it started with, and each machine has its own. So the tasks run in this
// process, on copies of their input and result. commands.test.ts and limits.test.ts use the real helper.
vi.mock('../../main/transfer/run-task', async () => {
  const { TASKS } = await import('../../main/transfer/tasks')
  const copy = (message: object) => JSON.parse(JSON.stringify(message))
  return { runTask: async (task: string, input: object) => copy(await TASKS[task](copy(input))) }
})

/** Wednesday, 14:00 in Berlin. */
export const NOW = Date.parse('2027-01-13T13:00:00Z')

type Options = Omit<ImportRequest, 'base64'>

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tickwheel-transfer-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export async function machine({ zone = 'Europe/Berlin', user = 'me', nowMs = NOW } = {}) {
  const folder = scratchFolder()
  const home = join(folder, user)
  mkdirSync(home)
  const clock = { wallMs: () => nowMs, monotonicMs: () => 0, setTimer() {}, clearTimer() {} }
  const platform = { ...nodePlatform(), zone: () => zone }
  const service = await openService({ home: join(folder, 'data'), access: 'edit', platform, clock })
  onTestFinished(() => service.close())

  async function call<Name extends CallName>(name: Name, input: Input<Name>) {
    const { HOME, USERPROFILE } = process.env
    Object.assign(process.env, { HOME: home, USERPROFILE: home })
    try {
      return inEnglish(unwrap(await service.call(name, JSON.parse(JSON.stringify(input)))))
    } finally {
      Object.assign(process.env, { HOME: HOME ?? '', USERPROFILE: USERPROFILE ?? '' })
    }
  }
  const request = (content: string | Buffer, options?: Options) => ({
    base64: Buffer.from(content).toString('base64'),
    ...options,
  })

  return {
    home,
    data: join(folder, 'data'),
    call,
    preview: (content: string | Buffer, options?: Options) => call('transfer.preview', request(content, options)),
    import: (content: string | Buffer, options?: Options) => call('transfer.import', request(content, options)),
    holidays: (content: string) => call('transfer.readHolidays', request(content)),
    export: (input: Input<'transfer.export'> = {}) => call('transfer.export', input),
    jobs: async () => (await call('jobs.list', { sort: 'created', limit: 100_000 })).jobs,
    job: (job: string) => call('jobs.get', { job }),
  }
}

export function jobSet(jobs: unknown[], more: object = {}): string {
  return JSON.stringify({ tickwheel: 1, ...more, jobs }, undefined, 2)
}

export function script(name: string, more: Partial<JobInput> = {}, action: object = {}): JobInput {
  return {
    name,
    schedule: { kind: 'cron', expression: '30 2 * * *' },
    action: { kind: 'script', command: 'node -v', ...action },
    ...more,
  }
}

export function reminder(name: string, schedule: JobInput['schedule'], more: Partial<JobInput> = {}): JobInput {
  return { name, schedule, action: { kind: 'reminder' }, ...more }
}

export const tally = (report: ImportReport): string => say(tallyOf(report))

/** "2027-01-13T13:00", in UTC. */
export function minutes(instants: number[]): string[] {
  return instants.map((ms) => new Date(ms).toISOString().slice(0, 16))
}

/** Runs a seeded property the same way each time. */
export const seeded = (numRuns: number) => ({ seed: 20270113, numRuns })
