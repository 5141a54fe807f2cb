// From the job, folder or address that a call names to the places that hold its snapshots.
import { engineOf, markOf, PASSWORD_SOURCES, schemeOf, withLoginApart } from '../../../shared/actions/backup'
import type { BackupAction, BackupEngineName } from '../../../shared/actions/backup'
import { SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import { variableIds, withSecrets } from '../../../shared/secrets'
import { placeOf, withPath } from '../../actions/backup/backup'
import type { Owner, OwnPlace, Place } from '../../actions/backup/engines/engine'
import { REFUSED } from '../../actions/backup/errors'
import type { Glance } from '../../actions/backup/glance'
import { helpers } from '../../actions/backup/helpers'
import { notesFor, readNotes, recordsFolder } from '../../actions/backup/notes'
import { findDrive } from '../../actions/drive'
import type { StoredJob } from '../../store/catalog/stored-job'
import { attempt } from '../../system/attempt'
import { hasCode } from '../../system/files'
import { expandPath } from '../../system/paths'
import type { Context } from '../context'

/** Long enough for a sleeping disk to spin up. */
export const GLANCE_WAIT_MS = 20 * SECOND_MS

export type BackupJob = StoredJob & { job: { action: BackupAction } }

/** The snapshots that one engine has on one drive or server. */
export interface Store<Kind extends Place = Place> {
  engine: BackupEngineName
  place: Kind
  /** Set where the job's runs write to it. */
  driveId?: string
  /** The drive's label, where the job has several. */
  drive?: string
}

export interface Target {
  /** The one that was written to last comes first. */
  stores: Store[]
  job?: BackupJob
}

export function isBackup(stored: StoredJob): stored is BackupJob {
  return stored.job.action.kind === 'backup'
}

export function findBackup({ catalog }: Context, name: string): BackupJob {
  const stored = catalog.find(name)
  if (!isBackup(stored)) throw new InvalidInput(msg('{job} is not a backup.', { job: stored.job.name }), 'target')
  return stored
}

export function ownerOf({ catalog }: Context, { job }: Pick<StoredJob, 'job'>): Omit<Owner, 'host'> {
  const otherJobIds = [...catalog.jobs.values()].filter(isBackup).map((other) => other.job.id)
  return { installationId: catalog.installationId, jobId: job.id, jobName: job.name, otherJobIds }
}

export function glanceAt({ location, owner }: Place): Promise<Glance> {
  return helpers.call('glance', { location, owner }, { timeoutMs: GLANCE_WAIT_MS, key: `glance ${location}` })
}

/** Where the job's runs write, on each of its drives that is connected. There is at least one. */
export async function jobStores(context: Context, stored: BackupJob): Promise<Store<OwnPlace>[]> {
  const { catalog, home, secrets } = context
  const { job, drives } = stored
  const { destination } = job.action
  // Its variables can name programs to run, and its address a server to call.
  if (stored.unapproved && job.action.env)
    throw new InvalidInput(msg('{name} was imported and is not approved yet. Enable it first.', { name: job.name }))
  const mark = markOf(job.action, drives)
  const notes = notesFor(job.action, await readNotes(home, job.id))
  const found = mark && (await findDrive(destination, mark, (id) => -(notes.drives[id]?.lastRunAt ?? 0)))
  if (found && !found.drive) throw new Failure(found.absence.reason)
  const action = withSecrets(job.action, await secrets.read(variableIds(stored.secrets)))
  const request = { job: { ...job, action }, home, installationId: catalog.installationId }
  const connected = found?.connected ?? [{ path: expandPath(destination), id: undefined, label: undefined }]
  return Promise.all(
    connected.map(async ({ path, id, label }) => {
      const place = await placeOf(request, path, notes)
      return {
        engine: engineOf(job.action),
        place: { ...place, owner: { ...place.owner, ...ownerOf(context, stored) } },
        driveId: id,
        drive: mark?.also?.length ? label : undefined,
      }
    }),
  )
}

/** An encrypted backup may have plain snapshots too, from before it was. */
async function jobTarget(context: Context, job: BackupJob): Promise<Target> {
  const stores = await jobStores(context, job)
  const earlier: Store[] = []
  for (const { engine, place, drive } of stores) {
    if (engine === 'folders' || schemeOf(place.location)) continue
    const { plain } = await glanceAt(place)
    if (plain?.names.length) earlier.push({ engine: 'folders', place, drive })
  }
  return { stores: [...stores, ...earlier], job }
}

/** A folder may hold plain snapshots beside a repository. They are shown alone once the user has given no password. */
async function bareTarget({ home }: Context, name: string, given: Place['env']): Promise<Target> {
  const { destination, env = {} } = withLoginApart({ destination: name, env: given })
  const isServer = schemeOf(destination) !== undefined
  const place = { location: isServer ? destination : expandPath(destination), cache: recordsFolder(home) }
  const { plain, inRepository } = isServer ? { plain: undefined, inRepository: 0 } : await glanceAt(place)
  const plainStore: Store = { engine: 'folders', place }
  if (inRepository === undefined) return { stores: [plainStore] }

  const plainStores = plain?.names.length ? [plainStore] : []
  if (PASSWORD_SOURCES.some((variable) => env[variable])) {
    const repository = { ...place, env: await withPath(env as Record<string, string>) }
    return { stores: [{ engine: 'restic', place: repository }, ...plainStores] }
  }
  if (given && plainStores.length > 0) return { stores: plainStores }
  throw new InvalidInput(msg('The backup at {location} is encrypted. Give its password.', { ...place }), 'env')
}

/** A job of that name wins over a folder. */
export function targetOf(context: Context, { target, env }: { target: string; env?: Place['env'] }): Promise<Target> {
  const isBare = (schemeOf(target) || /^~|[\\/]/.test(target)) && !attempt(() => context.catalog.find(target))
  return isBare ? bareTarget(context, target, env) : jobTarget(context, findBackup(context, target))
}

/** Another drive would not help, or for `paths`, might give an older copy than an earlier snapshot on this one has. */
function endsAll(error: unknown): boolean {
  const field = error instanceof InvalidInput ? error.field : undefined
  return hasCode(error, 'STOPPED', REFUSED) || field === 'to' || field === 'paths'
}

/** That a store lacks the snapshot says less than whatever else went wrong. */
function mostTelling(errors: unknown[]): unknown {
  return errors.find((error) => !(error instanceof InvalidInput && error.field === 'snapshot')) ?? errors[0]
}

/** The answer of the first store that has one. A bad drive does not keep a good one from being read. */
export async function fromFirst<Kind extends Store, T>(stores: Kind[], read: (store: Kind) => Promise<T>): Promise<T> {
  const errors: unknown[] = []
  for (const store of stores) {
    try {
      return await read(store)
    } catch (error) {
      if (endsAll(error)) throw error
      errors.push(error)
    }
  }
  throw mostTelling(errors)
}

/** The answers of the stores that have one, each item with the label of its drive. */
export async function fromEach<Kind extends Store, Item>(
  stores: Kind[],
  read: (store: Kind) => Promise<Item[]>,
): Promise<(Item & { drive?: string })[][]> {
  const labelled = async (store: Kind): Promise<(Item & { drive?: string })[]> =>
    (await read(store)).map((item) => ({ ...item, drive: store.drive }))
  const results = await Promise.allSettled(stores.map(labelled))
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason as unknown] : []))
  const answers = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
  if (answers.length === 0 || errors.some(endsAll)) throw errors.find(endsAll) ?? mostTelling(errors)
  return answers
}
