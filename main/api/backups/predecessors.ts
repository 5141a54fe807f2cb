import type { Predecessor } from '../../../shared/backups'
import { predecessorText } from '../../../shared/backups/reports'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { callEngine } from '../../actions/backup/call-engine'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Context } from '../context'
import { fromEach, isBackup, jobStores, type BackupJob } from './target'

const ASK_WAIT_MS = 5000

export async function predecessorsOf(context: Context, stored: BackupJob, signal: AbortSignal): Promise<Predecessor[]> {
  const stores = await jobStores(context, stored)
  const lists = await fromEach(stores, ({ engine, place }) => callEngine(engine, 'predecessors', place, { signal }))
  // Continuing takes one drive at a time.
  return lists.find(({ length }) => length > 0) ?? []
}

/** For a job whose drive was just approved. The best time to continue old snapshots is before its first run. */
export async function predecessorNotes(context: Context, stored: StoredJob): Promise<Text[]> {
  if (!isBackup(stored)) return []
  const signal = AbortSignal.any([context.closing, AbortSignal.timeout(ASK_WAIT_MS)])
  // The first run asks again, so a drive that cannot be read now is no reason to refuse the job.
  const [predecessor] = await predecessorsOf(context, stored, signal).catch(() => [])
  if (!predecessor) return []
  const how = msg('To do so, choose "Continue them" under Backups, or run: tickwheel continue {job}', {
    job: stored.job.id,
  })
  return [sentences(predecessorText(predecessor), how)]
}
