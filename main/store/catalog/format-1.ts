// How a job list of format 1 is read. Its undo steps held only what to put back, and could be reversed only in order.
import * as v from 'valibot'
import { actionKind } from '../../../shared/action'
import { exclusionSetsSchema, type ExclusionSet } from '../../../shared/schedule'
import { storedJobSchema2 } from './format-2'
import { pauseSchema, type Pause, type StoredJob } from './stored-job'
import { pairSets, type JobChange, type UndoStep } from './undo-steps'

/** A backup now finds its own drive under any letter or mount point. */
function withMovableDrive(stored: StoredJob): StoredJob {
  const { action } = stored.job
  const own = actionKind(action)
    .paths(action)
    .find(({ is }) => is === 'drive')
  const mark = own && stored.drives?.[own.path]
  return mark ? { ...stored, drives: { ...stored.drives, [own.path]: { ...mark, mayMove: true } } } : stored
}

export const storedJobSchema1 = v.pipe(
  storedJobSchema2,
  v.transform((stored) => withMovableDrive(stored)),
)

export const undoSchema1 = v.array(
  v.object({
    summary: v.string(),
    at: v.number(),
    deleted: v.optional(v.array(v.string())),
    reverse: v.object({
      put: v.optional(v.array(storedJobSchema1)),
      remove: v.optional(v.array(v.string())),
      exclusionSets: v.optional(exclusionSetsSchema),
      scriptsPause: v.nullish(pauseSchema),
    }),
  }),
)

/** Walks back from the catalog as it is, to learn what each step left behind. */
export function upgradeSteps(
  steps: v.InferOutput<typeof undoSchema1>,
  now: { jobs: ReadonlyMap<string, StoredJob>; exclusionSets?: ExclusionSet[]; scriptsPause?: Pause },
): UndoStep[] {
  const jobs = new Map<string, StoredJob | undefined>(now.jobs)
  let { exclusionSets = [], scriptsPause } = now
  return steps.map(({ summary, at, deleted, reverse }, index) => {
    const deletedIds = new Set(deleted)
    const changes: JobChange[] = []
    const putBack = (id: string, before?: StoredJob): void => {
      const after = jobs.get(id)
      // A job that left the list in another way, as an answered reminder does, is not brought back.
      if (!after && !deletedIds.has(id)) return
      changes.push({ before, after })
      jobs.set(id, before)
    }
    for (const before of reverse.put ?? []) putBack(before.job.id, before)
    for (const id of reverse.remove ?? []) if (jobs.get(id)) putBack(id)

    const step: UndoStep = { id: `${at.toString(36)}-${index}`, summary, at, jobs: changes }
    if (reverse.exclusionSets) {
      step.sets = pairSets(reverse.exclusionSets, exclusionSets)
      exclusionSets = reverse.exclusionSets
    }
    if (reverse.scriptsPause !== undefined) {
      step.scriptsPause = { before: reverse.scriptsPause ?? undefined, after: scriptsPause }
      scriptsPause = step.scriptsPause.before
    }
    return step
  })
}
