// What History and the timeline show besides the journal.
import { createHash } from 'node:crypto'
import type { Run } from '../../../shared/run'
import type { RunView } from '../../../shared/views'
import { ruledOutSlots } from '../../engine/edits/ruled-out'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Context } from '../context'

interface Unrecorded {
  /** Runs that are under way, and slots that have come due and wait for their record. */
  openRuns: RunView[]
  /** Slots on holidays, and those of disabled jobs. */
  ruledOut: Run[]
}

function ruledOutRuns(context: Context, stored: StoredJob): Run[] {
  const { id: jobId, name: jobName, action } = stored.job
  return ruledOutSlots(stored, context.catalog.exclusionSets, context.engine.moment()).map((slots) => ({
    id: `off-${createHash('sha1').update(`${jobId} ${slots.due}`).digest('hex').slice(0, 16)}`,
    jobId,
    jobName,
    kind: action.kind,
    trigger: 'schedule',
    outcome: 'skipped',
    attempt: 1,
    ...slots,
  }))
}

export function unrecordedOf(
  context: Context,
  jobs: Iterable<StoredJob>,
  withoutRuledOut: boolean = false,
): Unrecorded {
  const found: Unrecorded = { openRuns: [], ruledOut: [] }
  for (const stored of jobs) {
    for (const run of context.engine.unrecordedRuns(stored.job.id)) found.openRuns.push(run)
    if (!withoutRuledOut) found.ruledOut.push(...ruledOutRuns(context, stored))
  }
  return found
}
