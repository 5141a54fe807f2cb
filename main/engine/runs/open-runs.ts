import type { Run } from '../../../shared/run'
import type { RunState } from '../../store/journal/run-state'
import type { JobRuns, OpenRun, Phase } from './life'

const NO_RUNS: JobRuns = new Map()

function storedPhase({ outcome }: Run): Phase {
  if (outcome === 'running') return { phase: 'running' }
  return outcome === 'waiting' ? { phase: 'dormant' } : { phase: 'orphaned' }
}

/** Each job's state, as the last transition left it. */
export class OpenRuns {
  private readonly byJob: Map<string, JobRuns>

  constructor(private readonly stored: Pick<RunState, 'open' | 'cutOff'>) {
    const groups = new Map<string, Map<string, OpenRun>>()
    for (const run of [...stored.cutOff.values(), ...stored.open.values()]) {
      const group = groups.get(run.jobId) ?? new Map<string, OpenRun>()
      groups.set(run.jobId, group.set(run.id, { run, isForced: run.trigger === 'manual', ...storedPhase(run) }))
    }
    this.byJob = groups
  }

  stateOf(jobId: string): JobRuns {
    return this.byJob.get(jobId) ?? NO_RUNS
  }

  set(jobId: string, state: JobRuns): void {
    if (state.size > 0) this.byJob.set(jobId, state)
    else this.byJob.delete(jobId)
  }

  jobIds(): string[] {
    return [...this.byJob.keys()]
  }

  /** Those of one job, or of all. */
  list(jobId?: string): OpenRun[] {
    return (jobId === undefined ? this.jobIds() : [jobId]).flatMap((id) => [...this.stateOf(id).values()])
  }

  find(runId: string): OpenRun | undefined {
    const run = this.stored.open.get(runId) ?? this.stored.cutOff.get(runId)
    return run && this.stateOf(run.jobId).get(runId)
  }
}
