// What an edit notes beside the jobs, so that the past can still be told afterwards. Undo leaves these notes alone.
import type { CatalogData, Patch } from '../../store/catalog/format'
import { isRescheduled, leadersOf, setsOf, type StoredJob } from '../../store/catalog/stored-job'
import type { UndoStep } from '../../store/catalog/undo-steps'
import type { Moment } from './revise'
import { withRuledOut } from './ruled-out'

/** The jobs that the patch puts, and any others that get a note. `draft` is the catalog before the patch. */
export function withSideNotes(
  draft: Readonly<CatalogData>,
  { put = [], remove = [] }: Patch,
  setChanges: UndoStep['sets'] = [],
  moment: Moment,
): StoredJob[] {
  const noted = new Map(put.map((stored) => [stored.job.id, stored]))
  const deleted = new Map(remove.map((id) => [id, draft.jobs.get(id)?.job]))
  const changedSets = new Set(setChanges.map(({ before }) => before?.name))

  const mayConcernOthers = deleted.size + changedSets.size > 0
  for (const id of mayConcernOthers ? draft.jobs.keys() : noted.keys()) {
    const before = draft.jobs.get(id)
    if (!before || deleted.has(id)) continue
    let after = noted.get(id) ?? before
    const changesSlots =
      after.job.enabled !== before.job.enabled ||
      isRescheduled(after.job, before) ||
      setsOf(before.job).some((name) => changedSets.has(name))
    if (changesSlots) after = withRuledOut(after, before, draft.exclusionSets, moment)
    else if (after.ruledOut !== before.ruledOut) after = { ...after, ruledOut: before.ruledOut }
    const leaders = leadersOf(after.job)
    const lost = leaders.flatMap((leader) => deleted.get(leader) ?? []).map(({ id, name }) => ({ id, name }))
    const lostEarlier = after.deletedLeaders?.filter(({ id }) => leaders.includes(id) && !deleted.has(id)) ?? []
    if (lost.length > 0) after = { ...after, deletedLeaders: [...lostEarlier, ...lost] }
    if (after !== before) noted.set(id, after)
  }
  return [...noted.values()]
}
