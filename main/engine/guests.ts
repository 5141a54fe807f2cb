import { SECOND_MS } from '../../shared/duration'
import type { ProcessIdentity, Run } from '../../shared/run'
import { listed } from '../../shared/words'
import type { StoredJob } from '../store/stored-job'
import { isAlive } from '../system/process-identity'
import type { Aftermath } from './aftermath'
import { absentDrives } from './conditions'
import type { Core } from './core'
import { overlapOf } from './gate'
import type { Survivors } from './survivors'
import { newRun, type Ending, type Task, type Tasks } from './tasks'

const POLL_MS = 3 * SECOND_MS

export const CUT_OFF: Ending = { outcome: 'interrupted', reason: 'Tickwheel ended without warning during this run.' }

/** Whether a run that the journal shows as running can still be so, seen from a process that did not start it. */
export function isLivingGuest({ guest, process }: Run): boolean {
  return guest === true && process !== undefined && isAlive(process)
}

/** Runs that `tickwheel run` performs in its own process. They count for overlap, and take no worker and no lock. */
export class Guests {
  constructor(
    private readonly core: Core,
    private readonly tasks: Tasks,
    private readonly survivors: Survivors,
    private readonly aftermath: Aftermath,
  ) {}

  async claim(stored: StoredJob, process: ProcessIdentity): Promise<Run[]> {
    const { job } = stored
    const absent = await absentDrives(this.core, stored)
    if (absent.length > 0) throw new Error(`${job.name} cannot run: ${listed(absent.map(({ state }) => state))}.`)
    await this.survivors.look()
    const isRunning =
      this.survivors.has(job.id) || [...this.tasks.of(job.id)].some(({ run }) => run.outcome === 'running')
    if (isRunning && overlapOf(job) !== 'allow') throw new Error(`${job.name} is already running.`)
    const nowMs = this.core.clock.wallMs()
    return this.tasks.shard(this.tasks.add(newRun(job, 'manual', { due: nowMs }, nowMs)), job).map((task) => {
      this.tasks.update(task, { outcome: 'running', reason: '', startedAt: nowMs, guest: true, process })
      this.watch(task)
      return task.run
    })
  }

  /** Until it reports, or its process is gone. */
  watch(task: Task): void {
    task.alarm = this.core.driver.after(POLL_MS, () => {
      if (isLivingGuest(task.run)) return this.watch(task)
      this.aftermath.end(task, CUT_OFF, true)
      void this.survivors.look()
    })
  }
}
