// The whole engine on a real data folder, with the real clock, journal and actions. Only the desktop's notification is
// replaced, by a note of the time: that call is a reminder's dispatch, and it comes after the journal's sync.
import { setTimeout as sleep } from 'node:timers/promises'
import { openService, type Service } from '../../main/api/service'
import { nodePlatform } from '../../main/system/node-platform'
import { unwrap } from '../../shared/problem'
import { median, timeMs } from './tools'

function open(onReminder: () => void): Promise<Service> {
  const notify = async ({ answerable }: { answerable?: boolean }): Promise<void> => void (answerable && onReminder())
  return openService({ home: process.env.TICKWHEEL_HOME!, access: 'live', platform: { ...nodePlatform(), notify } })
}

export async function burst({ dueMs, jobs }: { dueMs: number; jobs: number }): Promise<number[]> {
  const latenessMs: number[] = []
  const service = await open(() => latenessMs.push(Date.now() - dueMs))
  if (Date.now() >= dueMs) throw new Error('The jobs were not armed in time.')
  while (latenessMs.length < jobs && Date.now() < dueMs + 30_000) await sleep(200)
  await service.close()
  return latenessMs
}

/** The median time from Run now until the reminder's outcome is on disk. */
export async function firingCost({ job, firings }: { job: string; firings: number }): Promise<number> {
  let shown = (): void => {}
  const service = await open(() => shown())
  const fire = async (): Promise<void> => {
    await Promise.all([
      new Promise<void>((resolve) => (shown = resolve)),
      service.call('jobs.run', { job }).then(unwrap),
    ])
    await new Promise(setImmediate)
    await service.flushed()
  }
  const samples: number[] = []
  while (samples.length < firings) samples.push(await timeMs(fire))
  await service.close()
  return median(samples)
}

/** The data folder holds one reminder that is due every second. `backup` and `scripts` are the load. */
export async function remindersUnderLoad(load: { backup: object; scripts: string[]; seconds: number }) {
  let latenessMs: number[] = []
  let dueMs = Infinity
  const service = await open(() => {
    if (Date.now() >= dueMs) latenessMs.push(Date.now() - dueMs)
    while (dueMs <= Date.now()) dueMs += 1000
  })
  const sample = async (keepBusy: () => Promise<void>): Promise<number[]> => {
    await keepBusy()
    await sleep(1500 - (Date.now() % 1000))
    latenessMs = []
    dueMs = Math.ceil(Date.now() / 1000) * 1000
    while (latenessMs.length < load.seconds) await Promise.all([keepBusy(), sleep(100)])
    return [...latenessMs]
  }
  const idleMs = await sample(async () => {})

  const backup = unwrap(await service.call('jobs.save', { job: load.backup as never })).job.id
  let backups = 0
  const loadedMs = await sample(async () => {
    const { runningCount, waitingCount, open } = unwrap(await service.call('status', {}))
    if (!open.some((run) => run.jobId === backup)) {
      unwrap(await service.call('jobs.run', { job: backup }))
      backups++
    }
    if (runningCount + waitingCount < 100)
      for (const job of load.scripts) unwrap(await service.call('jobs.run', { job }))
  })
  const { waitingCount } = unwrap(await service.call('status', {}))
  const failed = unwrap(await service.call('history.list', { outcomes: ['failed'] })).runs[0]
  await service.close()
  if (failed) throw new Error(`${failed.jobName} failed: ${failed.reason}`)
  return { idleMs, loadedMs, backups, waitingCount }
}
