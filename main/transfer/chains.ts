// Jobs that run after other jobs. A file names the other job in its own terms, which may not be this machine's.
import type { JobInput } from '../../shared/job'
import type { Machine, Step } from './plan'

function leaderOf(job: JobInput | undefined): string | undefined {
  return job?.schedule.kind === 'after' ? job.schedule.job : undefined
}

/** Rewrites each `after` to the id that its job will have here. Ids come before names, and the file before the machine. */
function linkByIds(steps: Step[], { jobs: existing, newId }: Machine): void {
  const targets = new Map<string | undefined, () => string | undefined>()
  const idOf = (step: Step) => () => step.existing?.id ?? (step.job && (step.job.id ??= newId()))
  for (const job of existing) targets.set(job.name, () => job.id)
  for (const step of steps) if (step.job) targets.set(step.job.name, idOf(step))
  for (const job of existing) targets.set(job.id, () => job.id)
  for (const step of steps) if (step.job && step.entry.job?.id) targets.set(step.entry.job.id, idOf(step))
  for (const { job } of steps)
    if (job?.schedule.kind === 'after')
      job.schedule = { ...job.schedule, job: targets.get(job.schedule.job)?.() ?? job.schedule.job }
}

/** Links the steps, and gives those whose chain leads nowhere or back to itself, each with the cause. */
export function linkChains(steps: Step[], machine: Machine): Map<Step, string> {
  const broken = new Map<Step, string>()
  if (!steps.some((step) => leaderOf(step.job))) return broken
  linkByIds(steps, machine)

  const jobs = new Map<string, JobInput>(machine.jobs.map((job) => [job.id, job]))
  for (const { job, existing: old, choice } of steps)
    if (job?.id && (!old || choice === 'replace')) jobs.set(job.id, job)
  // Each id is walked once: a chain takes the verdict of the first id on it that has one.
  const verdicts = new Map<string, string | undefined>()
  for (const step of steps) {
    const walked = new Set<string>()
    let id = leaderOf(step.job)
    for (; id !== undefined && jobs.has(id) && !walked.has(id) && !verdicts.has(id); id = leaderOf(jobs.get(id)))
      walked.add(id)
    let verdict: string | undefined
    if (id === undefined || verdicts.has(id)) verdict = id && verdicts.get(id)
    else if (walked.has(id)) verdict = `It waits for "${jobs.get(id)?.name}", which in the end runs after itself.`
    else verdict = `It waits for "${id}", which is neither a valid job in this file nor on this computer.`
    for (const each of walked) verdicts.set(each, verdict)
    // A job here whose leader was deleted is not refused for that when it comes back.
    const isAsBefore = !jobs.has(leaderOf(step.job) ?? '') && leaderOf(step.job) === leaderOf(step.existing)
    if (verdict && !isAsBefore) broken.set(step, verdict)
  }
  return broken
}
