import { schemeOf } from '../../../shared/actions/backup'
import type { JobInput } from '../../../shared/job'
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Change } from '../../../shared/views'
import { updateNotes } from '../../actions/backup/notes'
import { drivesOf, markDrive } from '../../actions/drive'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Context, Handlers } from '../context'
import { approveDrives, ownDriveOf, type Approval } from '../drives'
import { reviseJobs } from '../jobs/save'
import { clearSettledAlerts } from './settle'
import { isBackup } from './target'

async function withAnotherDrive(
  job: JobInput,
  known: Approval['drives'],
  folder: string | undefined,
  nowMs: number,
): Promise<Approval> {
  const own = ownDriveOf(job)
  const mark = own && known?.[own.path]
  if (!own || !mark) throw new InvalidInput(msg('Only a backup that has a drive can have a further one.'), 'also')
  const path = folder ?? own.path
  const { id, label, note } = await markDrive(path)
  const drives = drivesOf(own.path, mark)
  if (drives.some((drive) => drive.id === id))
    throw new InvalidInput(
      msg('{job} already uses the drive at {path}. Connect the other one first.', { job: job.name, path }),
      'folder',
    )
  const distinct = drives.some((drive) => drive.label === label) ? `${label} ${drives.length + 1}` : label
  const also = [...(mark.also ?? []), { id, label: distinct, path, addedAt: nowMs }]
  const turns = msg('It is known as {label}. Each run uses whichever drive is connected.', { label: distinct })
  return { drives: { ...known, [own.path]: { ...mark, also } }, notes: [note, turns] }
}

/** It replaces the drive that the job had at its destination. Those that take turns with that one stay. */
async function withNewDrive(job: JobInput, known: Approval['drives']): Promise<Approval> {
  const { path = '' } = ownDriveOf(job) ?? {}
  const { also } = known?.[path] ?? {}
  const approval = await approveDrives(job, {}, also)
  if (also?.some(({ id }) => id === approval.drives?.[path]?.id))
    throw new InvalidInput(
      msg('{job} already uses the drive at {path}. Connect the other one first.', { job: job.name, path }),
    )
  return approval
}

async function forgetDrive(context: Context, target: StoredJob, label: string): Promise<Change> {
  const { job, drives = {} } = target
  const { path = '' } = ownDriveOf(job) ?? {}
  const mark = drives[path]
  const all = mark?.also?.length ? [{ ...mark, path, addedAt: 0 }, ...mark.also] : []
  const [first, ...also] = all.filter((drive) => drive.label !== label)
  if (!first || also.length + 1 === all.length) {
    const labels = list(
      all.map((drive) => drive.label),
      'or',
    )
    throw new InvalidInput(
      all.length > 0
        ? msg('Name one of its drives: {labels}.', { labels })
        : msg('{job} has no drives that take turns.', { job: job.name }),
      'forget',
    )
  }
  // Where the drive at the destination goes, the next one's folder becomes the destination.
  const { [path]: _, ...others } = drives
  const kept = { id: first.id, label: first.label, mayMove: true, also: also.length > 0 ? also : undefined }
  const change = await reviseJobs(
    context,
    [target],
    msg('{job} no longer uses {label}', { job: job.name, label }),
    (stored) => ({
      ...stored,
      job: isBackup(stored) ? { ...stored.job, action: { ...stored.job.action, destination: first.path } } : stored.job,
      drives: { ...others, [first.path]: kept },
    }),
  )
  await clearSettledAlerts(context, job.id)
  return { ...change, notes: [msg('Its snapshots stay on it.')] }
}

export const adoptHandlers: Handlers<'jobs.adoptDrives'> = {
  async 'jobs.adoptDrives'(context, { job: name, also, folder, forget }) {
    const target = context.catalog.find(name)
    const { job } = target
    if (forget !== undefined) return forgetDrive(context, target, forget)
    if (folder !== undefined && !also)
      throw new InvalidInput(
        msg('A folder can be named only for a further drive. To move the backup, edit its destination.'),
        'folder',
      )
    if (!also && isBackup(target) && schemeOf(target.job.action.destination)) {
      // A server has no marker. The notes of its last run are all that says which repository the job knew.
      await updateNotes(context.home, job.id, (notes) => ({ ...notes, drives: {} }))
      return { summary: msg('The next run of {job} may start a new repository', { job: job.name }), notes: [] }
    }
    const { drives, notes } = also
      ? await withAnotherDrive(job, target.drives, folder, context.clock.wallMs())
      : await withNewDrive(job, target.drives)
    if (!drives) throw new InvalidInput(msg('{job} needs no drive or folder.', { job: job.name }))
    const summary = also
      ? msg('Added a drive to {job}', { job: job.name })
      : msg('Changed the drive of {job}', { job: job.name })
    const change = await reviseJobs(context, [target], summary, (stored) => ({ ...stored, drives }))
    await clearSettledAlerts(context, job.id)
    return { ...change, notes }
  },
}
