// A follower keeps the name of a leader that is deleted, so that it can still say what it followed.
import type { CatalogData, Patch } from '../../store/catalog/format'
import { leadersOf, type StoredJob } from '../../store/catalog/stored-job'

/** The jobs that the patch puts, and the followers of those that it removes. `jobs` is the list before the patch. */
export function withDeletedLeaders(jobs: CatalogData['jobs'], { put = [], remove = [] }: Patch): StoredJob[] {
  if (remove.length === 0) return put
  const noted = new Map(put.map((stored) => [stored.job.id, stored]))
  const deleted = new Map(remove.map((id) => [id, jobs.get(id)?.job]))
  for (const [id, before] of jobs) {
    const stored = noted.get(id) ?? before
    const leaders = leadersOf(stored.job)
    const lost = leaders.flatMap((leader) => deleted.get(leader) ?? []).map(({ id, name }) => ({ id, name }))
    if (deleted.has(id) || lost.length === 0) continue
    const lostEarlier = stored.deletedLeaders?.filter((each) => leaders.includes(each.id) && !deleted.has(each.id))
    noted.set(id, { ...stored, deletedLeaders: [...(lostEarlier ?? []), ...lost] })
  }
  return [...noted.values()]
}
