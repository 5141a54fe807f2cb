import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND_MS } from '../../../shared/duration'
import type { Run } from '../../../shared/run'
import { identifyInBackground } from '../../system/process-identity'
import { ProcessTree } from '../../system/process-tree'
import { runMark } from './launch'

/** Time for a `tickwheel run` to end its script, by force if need be. */
const GUEST_LIMIT_MS = 10 * SECOND_MS

async function isProcessAlive({ process }: Run): Promise<boolean> {
  return process !== undefined && (await identifyInBackground(process.pid))?.started === process.started
}

/** Whether a script is still at work although the process that started it has gone. */
export async function hasSurvivors(run: Run): Promise<boolean> {
  if (await isProcessAlive(run)) return true
  // The shell has ended, and what it left in the background never counts as the run. A guest's process is instead
  // the `tickwheel run`, whose script can outlive it.
  if (run.process && !run.guest) return false
  return (await new ProcessTree(undefined, runMark(run.id)).living()).length > 0
}

/** A living `tickwheel run` is only asked to stop, and is not waited for: it needs the lock to record the end. */
export async function endSurvivors(run: Run): Promise<void> {
  const canAsk = run.guest && process.platform !== 'win32' && (await isProcessAlive(run))
  if (!canAsk || !run.process) return new ProcessTree(run.process, runMark(run.id)).end()
  process.kill(run.process.pid, 'SIGTERM')
  process.kill(run.process.pid, 'SIGCONT')
  const script = new ProcessTree(undefined, runMark(run.id))
  const deadline = performance.now() + GUEST_LIMIT_MS
  while (performance.now() < deadline && (await script.living()).length > 0) await sleep(100)
  await script.end(0)
}
