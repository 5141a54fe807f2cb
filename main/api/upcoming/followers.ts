import { schedulesOf, type Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { traitsOf } from '../../../shared/schedule'
import type { Catalog } from '../../store/catalog/catalog'
import { isElsewhere } from '../../system/host'

const MOST_NAMED = 10

interface Follower {
  job: Job
  /** It is started only by a failure, so the chain is not expected to go on through it. */
  isForFailure: boolean
}

/** Gives a function that names the jobs which a run of a job will start, in the order in which they come. */
export function followerNames({ jobs }: Catalog): (jobId: string) => Text[] | undefined {
  const byLeader = new Map<string, Follower[]>()
  for (const { job } of jobs.values()) {
    if (!job.enabled || isElsewhere(job)) continue
    for (const leader of schedulesOf(job).flatMap((schedule) => traitsOf(schedule).leader ?? [])) {
      const followers = byLeader.get(leader.job) ?? []
      followers.push({ job, isForFailure: leader.on === 'failure' })
      byLeader.set(leader.job, followers)
    }
  }

  return (jobId) => {
    if (!byLeader.has(jobId)) return undefined
    const names = new Map<string, Text>()
    const leaders = new Set([jobId])
    for (const leader of leaders)
      for (const { job, isForFailure } of byLeader.get(leader) ?? []) {
        if (names.size === MOST_NAMED) return [...names.values(), msg('more')]
        if (!isForFailure) leaders.add(job.id)
        names.set(job.id, leaders.has(job.id) ? job.name : msg('{name} (after a failure)', { name: job.name }))
      }
    return [...names.values()]
  }
}
