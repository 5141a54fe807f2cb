import type { JobInput } from '../../../shared/job'
import type { StoredJob } from '../../store/catalog/stored-job'
import { addTo, type Groups, type MatchKey } from '../reader'

/** For each incoming job, the existing one that it stands for. None is matched twice; twins pair up in order. */
export function matchJobs(
  incoming: { job?: JobInput; keys: MatchKey[] }[],
  existing: StoredJob[],
): (StoredJob | undefined)[] {
  const matches: (StoredJob | undefined)[] = incoming.map(() => undefined)
  // A first choice of key, such as an id, is tried for every job before any job tries its second.
  const rounds = Math.max(0, ...new Set(incoming.map(({ keys }) => keys.length)))
  for (let round = 0; round < rounds; round++) {
    const seekers: Groups<MatchKey, [index: number, job: JobInput]> = new Map()
    for (const [index, { job, keys }] of incoming.entries()) {
      const keyOf = keys[round]
      if (job && keyOf && !matches[index]) addTo(seekers, keyOf, [index, job])
    }
    for (const [keyOf, jobs] of seekers) {
      const free = freeByKey(existing, new Set(matches), keyOf)
      if (free.size === 0) continue
      for (const [index, job] of jobs) matches[index] = free.get(keyOf(job))?.pop()
    }
  }
  return matches
}

/** The oldest job is the last of its group. */
function freeByKey(
  existing: StoredJob[],
  taken: Set<StoredJob | undefined>,
  keyOf: MatchKey,
): Groups<string | undefined, StoredJob> {
  const free: Groups<string | undefined, StoredJob> = new Map()
  for (const stored of existing.toReversed()) {
    const key = taken.has(stored) ? undefined : keyOf(stored.job)
    if (key !== undefined) addTo(free, key, stored)
  }
  return free
}
