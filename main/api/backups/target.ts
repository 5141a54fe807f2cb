// From the job or folder that a call names to an engine and a place.
import { actionKind } from '../../../shared/action'
import { engineOf, markOf, schemeOf, type BackupAction, type BackupEngineName } from '../../../shared/actions/backup'
import { msg } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import { withSecrets } from '../../../shared/secrets'
import { placeOf } from '../../actions/backup/backup'
import type { OwnPlace, Place } from '../../actions/backup/engines/engine'
import { attempt } from '../../actions/backup/errors'
import { readNotes } from '../../actions/backup/notes'
import { findDrive } from '../../actions/drive'
import type { StoredJob } from '../../store/catalog/stored-job'
import { expandPath } from '../../system/paths'
import type { Context } from '../context'

export type BackupJob = StoredJob & { job: { action: BackupAction } }

export interface Target<Kind extends Place = Place> {
  engine: BackupEngineName
  place: Kind
  /** Absolute. A folder that is named by itself has none. */
  sources: string[]
  /** Which of a job's drives the place is on. */
  driveId?: string
}

export function isBackup(stored: StoredJob): stored is BackupJob {
  return actionKind(stored.job.action).hasSnapshots
}

export function findBackup({ catalog }: Context, name: string): BackupJob {
  const stored = catalog.find(name)
  if (!isBackup(stored)) throw new InvalidInput(msg('{job} is not a backup.', { job: stored.job.name }), 'target')
  return stored
}

/** Of several connected drives, the one that was written to last. */
export async function jobTarget({ catalog, home, secrets }: Context, stored: BackupJob): Promise<Target<OwnPlace>> {
  const { job, drives } = stored
  const { destination, sources } = job.action
  // Its variables can name programs to run, and its address a server to call.
  if (stored.unapproved && job.action.env)
    throw new InvalidInput(msg('{name} was imported and is not approved yet. Enable it first.', { name: job.name }))
  const mark = markOf(job.action, drives)
  const notes = await readNotes(home, job.id)
  const found = mark && (await findDrive(destination, mark, (id) => -(notes.drives[id]?.lastRunAt ?? 0)))
  if (found && !found.drive) throw new Failure(found.absence.reason)
  const action = withSecrets(job.action, await secrets.read(stored.secrets))
  const location = found?.drive.path ?? expandPath(destination)
  const place = await placeOf(
    { job: { ...job, action }, home, installationId: catalog.installationId },
    location,
    notes,
  )
  return { engine: engineOf(job.action), place, sources: sources.map(expandPath), driveId: found?.drive.id }
}

/** A job of that name wins over a folder. */
export async function targetOf(context: Context, name: string): Promise<Target> {
  if (schemeOf(name) && !attempt(() => context.catalog.find(name)))
    throw new InvalidInput(msg('A repository needs its password. Name its job, or add a job for it.'), 'target')
  const isFolder = /^~|[\\/]/.test(name) && !attempt(() => context.catalog.find(name))
  if (isFolder) return { engine: 'folders', place: { location: expandPath(name) }, sources: [] }
  return jobTarget(context, findBackup(context, name))
}
