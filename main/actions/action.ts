import type { DriveMark } from '../../shared/backups'
import type { Job } from '../../shared/job'
import type { ProcessIdentity, Progress, Run } from '../../shared/run'

export interface ActionRequest {
  /** As it was when the run started: an edit does not reach a run in flight. */
  job: Job
  run: Run
  installationId: string
  /** By the path as the job writes it. */
  drives: Record<string, DriveMark>
  /** Aborted on Stop, timeout and quit. The action ends all it started and then settles. */
  signal: AbortSignal
  /** Appends to the run's log, which caps it and masks secrets. */
  write(output: Uint8Array | string): void
  onProcess(process: ProcessIdentity): void
  onProgress(progress: Progress): void
}

export interface ActionResult {
  outcome: 'succeeded' | 'warning' | 'failed'
  /** A sentence. */
  reason: string
  exitCode?: number
}

/** A rejection counts as a failure, with the error's message as its reason. */
export type Perform = (request: ActionRequest) => Promise<ActionResult>
