// Keeps a backup's notes and alerts true across an edit.
import { markOf } from '../../../shared/actions/backup'
import { driveOfKey, INCOMPLETE_KEY } from '../../actions/backup/alerts'
import { coverageOf, readNotes, updateNotes, withDrive } from '../../actions/backup/notes'
import type { Context } from '../context'
import { statusOf } from './status'
import { isBackup } from './target'

/** Before an edit. The notes of earlier releases do not say what their runs covered, and the job still does. */
export async function noteCoverage({ catalog, home }: Context, jobId: string = ''): Promise<void> {
  const stored = catalog.jobs.get(jobId)
  if (!stored || !isBackup(stored)) return
  const covered = coverageOf(stored.job.action)
  for (const [id, drive] of Object.entries((await readNotes(home, jobId)).drives))
    if (!drive.covered) await updateNotes(home, jobId, (notes) => withDrive(notes, id, () => ({ covered })))
}

/** After an edit, clears the alerts that it has remedied: about a drive or about paths that the job no longer has. */
export async function clearSettledAlerts(context: Context, jobId: string): Promise<void> {
  const { catalog, engine } = context
  const stored = catalog.jobs.get(jobId)
  if (!stored || !isBackup(stored)) return
  const mark = markOf(stored.job.action, stored.drives)
  const driveIds = [mark, ...(mark?.also ?? [])].map((drive) => drive?.id)
  for (const key of engine.marks(jobId).alerts ?? []) {
    const driveId = driveOfKey(key)
    const isDriveGone = driveId !== undefined && !driveIds.includes(driveId)
    const isComplete = key === INCOMPLETE_KEY && (await statusOf(context, stored)).unreadCount === 0
    if (isDriveGone || isComplete) engine.clearAlert(jobId, key)
  }
}
