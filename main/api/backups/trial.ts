// What is tried before a backup is saved, and what its user should know of the change.
import { isDeepStrictEqual } from 'node:util'
import { engineOf, hostOf, PASSWORD_VARIABLE, schemeOf, type BackupAction } from '../../../shared/actions/backup'
import type { Input, Result } from '../../../shared/api'
import { SECOND_MS } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { InvalidInput, textOf } from '../../../shared/problem'
import { unsetSecrets, variableIds, withSecrets } from '../../../shared/secrets'
import { selectionOf, withPath } from '../../actions/backup/backup'
import { callEngine } from '../../actions/backup/call-engine'
import { REFUSED } from '../../actions/backup/errors'
import { helpers } from '../../actions/backup/helpers'
import { notesFor, readNotes } from '../../actions/backup/notes'
import { findDrive } from '../../actions/drive'
import type { StoredJob } from '../../store/catalog/stored-job'
import { hasCode } from '../../system/files'
import { isElsewhere } from '../../system/host'
import { expandPath } from '../../system/paths'
import type { Context } from '../context'
import { findBackup, isBackup, type BackupJob } from './target'

const TRIAL_MS = 20 * SECOND_MS
const MEASURE_MS = 120 * SECOND_MS

async function withValues({ secrets }: Context, action: BackupAction, stored?: BackupJob): Promise<BackupAction> {
  return withSecrets(withSecrets(action, stored?.job.action.env), await secrets.read(variableIds(stored?.secrets)))
}

/** Throws where a password or key is refused. A server that cannot be asked now may well answer a later run. */
async function openRepository(context: Context, action: BackupAction): Promise<Text | undefined> {
  const location = schemeOf(action.destination) ? action.destination : expandPath(action.destination)
  const owner = { installationId: context.catalog.installationId, jobId: '', jobName: '', host: '' }
  const place = { location, owner, env: await withPath(action.env as Record<string, string>) }
  const signal = AbortSignal.any([context.closing, AbortSignal.timeout(TRIAL_MS)])
  try {
    await callEngine('restic', 'snapshots', place, { signal })
    return undefined
  } catch (error) {
    if (hasCode(error, REFUSED)) throw new InvalidInput(textOf(error), `action.env.${PASSWORD_VARIABLE}`)
    return signal.aborted ? msg('{host} did not answer in time.', { host: hostOf(location) }) : textOf(error)
  }
}

/** What becomes of the snapshots that the job has, if it is to make others or to make them elsewhere. */
async function leftBehind({ home }: Context, action: BackupAction, { job }: BackupJob): Promise<Text | undefined> {
  const { destination } = job.action
  const isMoved = expandPath(action.destination) !== expandPath(destination)
  if (!isMoved && engineOf(action) === engineOf(job.action)) return undefined
  const { drives } = notesFor(job.action, await readNotes(home, job.id))
  if (Object.values(drives).every(({ retained }) => retained.length === 0)) return undefined
  return engineOf(job.action) === 'folders' && engineOf(action) === 'restic'
    ? msg(
        'Only new snapshots will be encrypted. The earlier ones stay in {destination}, where anybody can read them, until you delete them.',
        { destination },
      )
    : msg(
        'The backup starts anew. Its earlier snapshots stay in {destination} until you delete them, and "Restore from a drive" opens them.',
        { destination },
      )
}

export async function tryDestination(context: Context, input: Input<'backups.try'>): Promise<Result<'backups.try'>> {
  const [edited, lender] = [input.job, input.copyOf ?? input.job].map((id) => {
    const stored = context.catalog.jobs.get(id ?? '')
    return stored && isBackup(stored) ? stored : undefined
  })
  const change = edited && (await leftBehind(context, input.action, edited))
  if (engineOf(input.action) !== 'restic' || lender?.unapproved) return { change }
  const action = await withValues(context, input.action, lender)
  const before = edited && (await withValues(context, edited.job.action, edited))
  const isAsBefore = isDeepStrictEqual([action.destination, action.env], [before?.destination, before?.env])
  if (isAsBefore || unsetSecrets(action).length > 0) return { change }
  return { change, trouble: await openRepository(context, action) }
}

export async function measureJob(
  context: Context,
  input: Input<'backups.measure'>,
): Promise<Result<'backups.measure'>> {
  const { job, drives } = findBackup(context, input.job)
  const options = { timeoutMs: input.withinMs ?? MEASURE_MS, key: `measure ${job.id}`, signal: context.closing }
  const totals = await helpers.call('measure', selectionOf(job.action, context.home), options)
  const mark = drives?.[job.action.destination]
  const { drive } = mark ? await findDrive(job.action.destination, mark) : { drive: undefined }
  const seen = drive && (await helpers.call('look', drive.path, { ...options, key: drive.path }))
  return { ...totals, freeBytes: seen?.freeBytes }
}

/** The same for a job of any kind that is being saved. `lender` has the secret values that it leaves out. */
export async function trialNotes(
  context: Context,
  { id, action, onlyOn }: Job,
  lender: StoredJob | undefined,
): Promise<Text[]> {
  if (action.kind !== 'backup' || isElsewhere({ onlyOn })) return []
  const { trouble, change } = await tryDestination(context, { action, job: id, copyOf: lender?.job.id })
  const untried = trouble && sentences(trouble, msg('So its password could not be tried.'))
  return [untried, change].filter((note): note is Text => Boolean(note))
}
