import type { Run } from '../../../shared/run'
import { identifyInBackground } from '../../system/process-identity'
import { ProcessTree } from '../../system/process-tree'
import { runMark } from './launch'

/** Whether a script is still at work although the process that started it has gone. */
export async function hasSurvivors(run: Run): Promise<boolean> {
  if (run.process && (await identifyInBackground(run.process.pid))?.started === run.process.started) return true
  // The shell has ended, and what it left in the background never counts as the run. A guest's process is instead
  // the `tickwheel run`, whose script can outlive it.
  if (run.process && !run.guest) return false
  return (await new ProcessTree(undefined, runMark(run.id)).living()).length > 0
}

export function endSurvivors(run: Run): Promise<void> {
  return new ProcessTree(run.process, runMark(run.id)).end()
}
