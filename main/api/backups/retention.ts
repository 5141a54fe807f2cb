import { isDeepStrictEqual } from 'node:util'
import { engineOf, keepOf, markOf, mayKeepLess, type BackupAction, type Keep } from '../../../shared/actions/backup'
import type { Result } from '../../../shared/api'
import { lastCopiesText } from '../../../shared/backups/room'
import type { JobInput } from '../../../shared/job'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { notesFor, readNotes } from '../../actions/backup/notes'
import { expired, pruning, type Retained } from '../../actions/backup/retention'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Context } from '../context'
import { snapshotsOf } from './read'
import { isBackup, jobStores, type BackupJob } from './target'

/** For each of the job's drives, as its last run noted them. Before any run has left a note, the drive is asked. */
async function knownSnapshots(context: Context, stored: BackupJob): Promise<Retained[][]> {
  const { drives, released } = notesFor(stored.job.action, await readNotes(context.home, stored.job.id))
  const mark = markOf(stored.job.action, stored.drives)
  const noted = [...(mark ? [mark] : []), ...(mark?.also ?? [])].flatMap(({ id }) => drives[id] ?? [])
  if (noted.length > 0)
    return noted.map(({ retained, remnants = [] }) =>
      [...retained, ...remnants].map((each) => ({ ...each, held: each.held && !released.includes(each.name) })),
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
  const plans = drives.map((snapshots) => pruning(snapshots, keepOf({ keep }), context.clock.wallMs()))
  const removed = plans.flatMap((plan) => plan.removed)
  // One that has no record yet gets it in the next run, and may then go at once.
  const leaving = new Set(drives.flatMap((snapshots) => expired(snapshots, keepOf({ keep }))))
  // restic cannot thin a snapshot, and keeps it whole.
  if (engineOf(stored.job.action) === 'restic')
    for (const snapshot of plans.flatMap((plan) => plan.thinned)) leaving.delete(snapshot)
  const whole = drives.flat().filter(({ isRemnant }) => !isRemnant)
  const kept = whole.filter((snapshot) => !leaving.has(snapshot))
  const oldestKeptAt = kept.length > 0 ? Math.min(...kept.map(({ createdAt }) => createdAt)) : undefined
  const deletedFiles = removed.reduce((sum, { gone }) => sum + (gone?.lost ?? 0), 0)
  return { count: whole.length - kept.length, total: whole.length, deletedFiles, oldestKeptAt }
}

/** What the user must agree to before the job takes over this series, if it would keep less than their own job did. */
export async function continuingLoss(context: Context, stored: BackupJob, series: string): Promise<Text | undefined> {
  const all = await snapshotsOf({ stores: await jobStores(context, stored) }, { signal: context.closing })
  const theirs = all.filter((snapshot) => snapshot.foreign && snapshot.series === series)
  const [keep, earlier] = [keepOf(stored.job.action), theirs[0]?.settings?.keep]
  if (!mayKeepLess(keep, earlier)) return undefined
  const job = stored.job.name
  const count = expired(theirs, keep).length
  return sentences(
    earlier && msg('{job} keeps less than the earlier backup did.', { job }),
    count > 0 &&
      msg(
        'By its rules, the next run of {job} can remove {count, number} of these {total, number} snapshots for good.',
        {
          job,
          count,
          total: theirs.length,
        },
      ),
  )
}

/** What the user must agree to before this edit is saved, if it would cost snapshots. */
export async function retentionLoss(context: Context, before: StoredJob, job: JobInput): Promise<Text | undefined> {
  if (!isBackup(before) || job.action.kind !== before.job.action.kind) return undefined
  const action = job.action as BackupAction
  if (isDeepStrictEqual(keepOf(action), keepOf(before.job.action))) return undefined
  const { count, total, deletedFiles } = await wouldRemove(context, before, action.keep)
  if (count + deletedFiles === 0) return undefined
  return sentences(
    count > 0 &&
      msg(
        'With this change, the next run of {job} removes {count, number} of its {total, number} snapshots for good.',
        {
          job: job.name,
          count,
          total,
        },
      ),
    deletedFiles > 0 && lastCopiesText(deletedFiles),
  )
}
