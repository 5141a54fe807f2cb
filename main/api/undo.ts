import { msg, type Text } from '../../shared/messages/text'
import { Conflict, InvalidInput, textOf } from '../../shared/problem'
import { reverseStep } from '../engine/edits/reverse'
import { patchedJobs, type CatalogData, type Patch } from '../store/catalog/format'
import { isInUndoOrder } from '../store/catalog/undo-steps'
import { checkCycles, checkExclusionSets, retentionLosses } from './jobs/check'
import type { Handlers } from './context'

/** A step that is reversed out of order can leave a job without its date set, or jobs that follow each other. */
function checkFits(draft: Readonly<CatalogData>, patch: Patch): void {
  const { put = [], exclusionSets } = patch
  const jobs = patchedJobs(draft.jobs, patch)
  checkCycles(put, jobs)
  checkExclusionSets(exclusionSets ?? draft.exclusionSets, exclusionSets ? jobs.values() : put)
}

export const undoHandlers: Handlers<'undo'> = {
  undo: (context, { id, overwrite = id === undefined }) =>
    context.edit(async (draft) => {
      const step = draft.undo.find((each) => (id === undefined ? isInUndoOrder(each) : each.id === id))
      if (!step && id === undefined) throw new InvalidInput(msg('There is nothing to undo.'))
      if (!step) throw new InvalidInput(msg('That change has already been undone, or is too old to undo.'), 'id')

      const change = step.summary
      const refusal = (cause: Text): Text =>
        step.isUndo
          ? msg('"{change}" cannot be redone. {cause}', { change, cause })
          : msg('"{change}" cannot be undone. {cause}', { change, cause })
      const { effects } = context.engine
      const reversal = reverseStep(step, draft, context.engine.moment())
      const { result: patch } = reversal
      const obstacle = reversal.obstacle ?? patch.journal?.map((each) => effects.obstacleTo(each)).find(Boolean)
      if (obstacle && !overwrite) throw new Conflict(refusal(obstacle))
      const losses = await retentionLosses(context, patch.put)
      if (losses[0] && !overwrite) throw new Conflict(losses[0])
      try {
        checkFits(draft, patch)
      } catch (error) {
        throw new InvalidInput(refusal(textOf(error)))
      }
      const summary = step.isUndo ? msg('Redid: {change}', { change }) : msg('Undid: {change}', { change })
      return { ...patch, summary, notes: obstacle ? [obstacle, ...losses] : losses, reverses: step }
    }),
}
