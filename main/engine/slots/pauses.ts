import { actionKind } from '../../../shared/action'
import type { Catalog } from '../../store/catalog/catalog'
import type { Pause, StoredJob } from '../../store/catalog/stored-job'

/** Infinity for a pause with no end, and 0 where there is none. */
export function endOf(pause: Pause | undefined): number {
  return pause ? (pause.until ?? Infinity) : 0
}

/** When the last of the pauses that hold the job ends. */
export function pausedUntil({ scriptsPause }: Pick<Catalog, 'scriptsPause'>, { job, pause }: StoredJob): number {
  return Math.max(endOf(pause), actionKind(job.action).takesWorker ? endOf(scriptsPause) : 0)
}
