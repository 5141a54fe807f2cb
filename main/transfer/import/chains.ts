// Jobs that run after other jobs. A file names the leader in its own terms, which may not be this machine's.
import type { Job, JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { leadersOf } from '../../store/catalog/stored-job'
import { newId } from '../../store/catalog/undo-steps'
import { withLeaders } from '../leaders'
import { addTo, type Groups } from '../reader'
import type { PlannedJob } from './planned-job'

const CIRCLE = msg('It waits for a chain of jobs in which one runs after itself.')

function missingLeader(name: string): Text {
  return msg('It waits for "{name}", which is neither a valid job in this file nor on this computer.', { name })
}

/** Names each leader by the id that it will have here. Ids come before names, and the file before the machine. */
function linkByIds(plan: PlannedJob[], existing: Job[]): void {
  const targets = new Map<string, () => string>()
  // A new job gets its id now only if another job needs it.
  const idOf = (job: JobInput) => () => (job.id ??= newId())
  for (const job of existing) targets.set(job.name, () => job.id)
  for (const { job } of plan) if (job) targets.set(job.name, idOf(job))
  for (const job of existing) targets.set(job.id, () => job.id)
  for (const { job, item } of plan) if (job && item.job?.id) targets.set(item.job.id, idOf(job))
  const idOfLeader = (leader: string): string => targets.get(leader)?.() ?? leader
  for (const { job } of plan) if (job) Object.assign(job, withLeaders(job, idOfLeader))
}

/**
 * What is wrong with the chain above each job. Jobs are settled from the top of each chain down, each once all its
 * leaders are. Those that are never settled lie on a circle, or below one.
 */
function chainFaults(leaders: Map<string, string[]>): Map<string, Text | undefined> {
  const faults = new Map<string, Text | undefined>()
  const followers: Groups<string, string> = new Map()
  const unsettledLeaders = new Map<string, number>()
  for (const [id, own] of leaders) {
    const known = own.filter((leader) => leaders.has(leader))
    unsettledLeaders.set(id, known.length)
    for (const leader of known) addTo(followers, leader, id)
  }
  const ready = [...leaders.keys()].filter((id) => unsettledLeaders.get(id) === 0)
  for (const id of ready) {
    const inherited = leaders
      .get(id)
      ?.map((leader) => (leaders.has(leader) ? faults.get(leader) : missingLeader(leader)))
    faults.set(id, inherited?.find(Boolean))
    for (const follower of followers.get(id) ?? []) {
      const unsettled = (unsettledLeaders.get(follower) ?? 0) - 1
      unsettledLeaders.set(follower, unsettled)
      if (unsettled === 0) ready.push(follower)
    }
  }
  for (const id of leaders.keys()) if (!faults.has(id)) faults.set(id, CIRCLE)
  return faults
}

/** Links followers to their leaders. Returns those whose chain leads nowhere or back to itself, each with the cause. */
export function linkChains(plan: PlannedJob[], existing: Job[]): Map<PlannedJob, Text> {
  const broken = new Map<PlannedJob, Text>()
  if (!plan.some(({ job }) => job && leadersOf(job).length > 0)) return broken
  linkByIds(plan, existing)

  const jobs = new Map<string, JobInput>(existing.map((job) => [job.id, job]))
  // A leader that was deleted here is no fault of the file.
  const deleted = new Set(existing.flatMap(leadersOf).filter((leader) => !jobs.has(leader)))
  for (const { job, match, choice } of plan) if (job?.id && (!match || choice === 'replace')) jobs.set(job.id, job)
  const relevant = (job: JobInput): string[] =>
    leadersOf(job).filter((leader) => jobs.has(leader) || !deleted.has(leader))
  const faults = chainFaults(new Map([...jobs].map(([id, job]) => [id, relevant(job)])))
  for (const planned of plan) {
    const { job, match } = planned
    const leaders = !job ? [] : match ? relevant(job) : leadersOf(job)
    const fault = leaders.map((leader) => (jobs.has(leader) ? faults.get(leader) : missingLeader(leader))).find(Boolean)
    if (fault) broken.set(planned, fault)
  }
  return broken
}

/** Refuses a choice that takes a follower and leaves out its new leader. */
export function checkLeadersAreChosen(plan: PlannedJob[], chosen: JobInput[]): void {
  const leftOut = new Map(
    plan.filter(({ choice, match }) => choice === 'keep' && !match).map(({ job }) => [job?.id, job?.name]),
  )
  for (const job of chosen) {
    const leader = leadersOf(job)
      .map((id) => leftOut.get(id))
      .find(Boolean)
    if (leader)
      throw new InvalidInput(
        msg('"{name}" runs after "{leader}". Import both, or neither.', { name: job.name, leader }),
      )
  }
}
