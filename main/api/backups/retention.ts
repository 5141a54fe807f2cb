import { isDeepStrictEqual } from 'node:util'
import { keepOf, markOf, type BackupAction, type Keep } from '../../../shared/actions/backup'
import type { Result } from '../../../shared/api'
import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { notesFor, readNotes } from '../../actions/backup/notes'
import { expired, type Retained } from '../../actions/backup/retention'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Context } from '../context'
import { snapshotsOf } from './read'
import { isBackup, jobStores, type BackupJob } from './target'

/** For each of the job's drives, as its last run noted them. Before any run has left a note, the drive is asked. */
export async function knownSnapshots(context: Context, stored: BackupJob): Promise<Retained[][]> {
  const { drives, released } = notesFor(stored.job.action, await readNotes(context.home, stored.job.id))
  const mark = markOf(stored.job.action, stored.drives)
  const noted = [...(mark ? [mark] : []), ...(mark?.also ?? [])].flatMap(({ id }) => drives[id] ?? [])
  if (noted.length > 0)
    return noted.map(({ retained }) =>
      retained.map((each) => ({ ...each, held: each.held && !released.includes(each.name) })),
    )
  const listed = await jobStores(context, stored)
    .then((stores) => snapshotsOf({ stores: stores.slice(0, 1) }, { signal: context.closing }))
    .catch(() => [])
  return [listed.filter(({ foreign }) => !foreign)]
}

export async function wouldRemove(
  context: Context,
  stored: BackupJob,
  keep: Keep | undefined,
): Promise<Result<'backups.wouldRemove'>> {
  const drives = await knownSnapshots(context, stored)
  const removed = new Set(drives.flatMap((snapshots) => expired(snapshots, keepOf({ keep }))))
  const kept = drives.flat().filter((snapshot) => !removed.has(snapshot))
  const oldestKeptAt = kept.length > 0 ? Math.min(...kept.map(({ createdAt }) => createdAt)) : undefined
  return { count: removed.size, total: drives.flat().length, oldestKeptAt }
}

/** What the user must agree to before this edit is saved, if it would cost snapshots. */
export async function retentionLoss(context: Context, before: StoredJob, job: JobInput): Promise<Text | undefined> {
  if (!isBackup(before) || job.action.kind !== before.job.action.kind) return undefined
  const action = job.action as BackupAction
  if (isDeepStrictEqual(keepOf(action), keepOf(before.job.action))) return undefined
  const { count, total } = await wouldRemove(context, before, action.keep)
  if (count === 0) return undefined
  return msg(
    'With this change, the next run of {job} removes {count, number} of its {total, number} snapshots for good.',
    { job: job.name, count, total },
  )
}
