// Match keys for jobs that have no id in common. Secrets are left out, so that a new password makes no new job.
import { actionKind } from '../../shared/action'
import { schedulesOf, type JobInput } from '../../shared/job'
import { masked } from './inline-secrets'
import type { MatchKey } from './reader'

const ASPECTS = {
  name: (job: JobInput) => job.name,
  times: schedulesOf,
  work(job: JobInput) {
    const { action } = masked(job).job
    return actionKind(action)
      .facts(action)
      .map(({ values }) => values)
  },
}

/** Jobs of one kind that agree in all these aspects. */
export function alikeIn(...aspects: (keyof typeof ASPECTS)[]): MatchKey {
  return (job) => JSON.stringify([job.action.kind, ...aspects.map((aspect) => ASPECTS[aspect](job))])
}
