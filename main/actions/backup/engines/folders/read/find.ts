// From what a user names (a job or a folder, and perhaps a snapshot) to snapshots on a drive.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Predecessor } from '../../../../../../shared/backups'
import { list, msg } from '../../../../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../../../../shared/problem'
import { attempt } from '../../../../../system/attempt'
import { hasCode } from '../../../../../system/files'
import { causeOf } from '../../../errors'
import { statsOf } from '../../../files/names'
import { kinshipOf } from '../../../kinship'
import type { OwnPlace, Place, SnapshotChoice } from '../../engine'
import {
  hasWholeManifest,
  infoPath,
  JOB_FOLDER,
  jobFolderOf,
  readJobFolder,
  readSettings,
  readSnapshot,
} from '../store/layout'
import type { JobFolder, Stored } from '../store/layout'

/** A snapshot, and the folder whose other snapshots it may rely on. */
export interface Opened {
  folder: JobFolder
  snapshot: Stored
}

export class DamagedRecord extends Failure {
  constructor(readonly path: string) {
    super(
      msg(
        'The record of snapshot {name} is damaged, or is from a newer Tickwheel. Choose another snapshot, or copy its files by hand from {path}.',
        { name: basename(path), path },
      ),
    )
  }
}

function unreadableFolder(path: string, error: unknown): Failure {
  if (hasCode(error, 'ENOENT', 'ENOTDIR'))
    return new InvalidInput(msg('There is no folder {path}. Is its drive connected?', { path }), 'target')
  const [owner, self] = [statsOf(path)?.uid, process.getuid?.()]
  if (!hasCode(error, 'EACCES') || owner === undefined || owner === self)
    return new Failure(msg('The snapshots in {path} cannot be read: {cause}.', { path, cause: causeOf(error) }))
  return new Failure(
    msg(
      'The snapshots in {path} belong to user id {owner}, and yours is {self}. If they are yours from another computer, take them over with: sudo chown -R {self} {quoted}',
      { path, owner: String(owner), self: String(self), quoted: `'${path.replaceAll("'", `'\\''`)}'` },
    ),
  )
}

export function openJobFolder(path: string): JobFolder {
  try {
    return readJobFolder(path)
  } catch (error) {
    throw unreadableFolder(path, error)
  }
}

function jobFoldersIn(location: string): string[] {
  try {
    return readdirSync(location).flatMap((name) => (JOB_FOLDER.test(name) ? join(location, name) : []))
  } catch (error) {
    throw unreadableFolder(location, error)
  }
}

const newestFirst = (a: JobFolder, b: JobFolder): number =>
  (b.snapshots[0]?.createdAt ?? 0) - (a.snapshots[0]?.createdAt ?? 0)

export function kinOf({ location, owner }: OwnPlace, kinship: 'predecessor' | 'stranger'): JobFolder[] {
  const own = basename(jobFolderOf(location, owner))
  return jobFoldersIn(location)
    .flatMap((path) => (basename(path) === own ? [] : (attempt(() => readJobFolder(path)) ?? [])))
    .filter(({ snapshots: [newest] }) => newest && kinshipOf(newest, owner) === kinship)
    .sort(newestFirst)
}

export function predecessorsOf(place: OwnPlace): JobFolder[] {
  return kinOf(place, 'predecessor')
}

export function describePredecessor({ path, snapshots }: JobFolder): Predecessor {
  const { host, jobName, createdAt } = snapshots[0]!
  return {
    id: basename(path),
    host,
    jobName,
    snapshots: snapshots.filter(({ isRemnant }) => !isRemnant).length,
    newestAt: createdAt,
    settings: readSettings(path),
  }
}

/** A job's own folder comes first, even if it is empty. */
export function foldersAt({ location, owner }: Place): JobFolder[] {
  if (owner) {
    const own = openJobFolder(jobFolderOf(location, owner))
    const folders = [
      own,
      ...(['predecessor', 'stranger'] as const).flatMap((kinship) => kinOf({ location, owner }, kinship)),
    ]
    // With nothing to show, it matters why a folder of this job's name cannot be read.
    const isNamesake = (path: string): boolean => path.replace(JOB_FOLDER, '') === own.path.replace(JOB_FOLDER, '')
    if (folders.every(({ snapshots }) => snapshots.length === 0))
      jobFoldersIn(location).filter(isNamesake).forEach(openJobFolder)
    return folders
  }
  if (existsSync(infoPath(location))) {
    const snapshot = readSnapshot(location)
    return [{ path: dirname(location), snapshots: snapshot ? [snapshot] : [], unreadable: snapshot ? [] : [location] }]
  }
  const itself = openJobFolder(location)
  if (itself.snapshots.length > 0 || JOB_FOLDER.test(location)) return [itself]
  // Other users' backups on the same drive matter only if there is nothing else.
  const paths = jobFoldersIn(location)
  const readable = paths.flatMap((path) => attempt(() => readJobFolder(path)) ?? [])
  return (readable.length > 0 ? readable : paths.map(openJobFolder)).sort(newestFirst)
}

/** Where the place is one snapshot, its neighbours are read too, since in a chain it relies on them. */
function inFullFolder(folder: JobFolder, snapshot: Stored, { location }: Place): Opened {
  const full = snapshot.path === location ? attempt(() => readJobFolder(folder.path)) : undefined
  const same = full?.snapshots.find(({ path }) => path === location)
  return full && same ? { folder: full, snapshot: same } : { folder, snapshot }
}

function refuseSeveralJobs(folders: JobFolder[]): void {
  if (folders.length < 2) return
  const names = list(
    folders.map(({ path }) => `"${path}"`),
    'or',
  )
  throw new InvalidInput(msg("Several jobs have snapshots here. Name one's folder: {names}.", { names }), 'target')
}

function noSnapshots({ location, owner }: Place): Failure {
  return owner
    ? new Failure(msg('{job} has no snapshots in {location} yet.', { job: owner.jobName, location }))
    : new InvalidInput(msg('There are no snapshots in {location}.', { location }), 'target')
}

/** The folders with snapshots, in groups that each have one history. A job follows on from its predecessors. */
function familiesAmong(folders: JobFolder[], { owner, location }: Place): JobFolder[][] {
  const own = owner && jobFolderOf(location, owner)
  const isKin = ({ path, snapshots: [newest] }: JobFolder): boolean =>
    path === own || (owner !== undefined && newest !== undefined && kinshipOf(newest, owner) === 'predecessor')
  const used = folders.filter(({ snapshots }) => snapshots.length > 0)
  const others = used.filter((folder) => !isKin(folder)).map((folder) => [folder])
  return [used.filter(isKin), ...others].filter((family) => family.length > 0)
}

export function openSnapshot({ place, snapshot: wanted }: SnapshotChoice): Opened {
  const isWanted = (path: string): boolean => wanted === undefined || wanted === path || wanted === basename(path)
  const all = foldersAt(place)
  const folders = all.filter(({ snapshots, unreadable }) =>
    [...snapshots.map(({ path }) => path), ...unreadable].some(isWanted),
  )
  const [folder] = folders
  if (!folder && all.some(({ snapshots }) => snapshots.length > 0))
    throw new InvalidInput(msg('There is no snapshot "{wanted}".', { wanted }), 'snapshot')
  if (!folder) throw noSnapshots(place)
  const [maker] = folder.snapshots
  if (!place.owner || (folder !== all[0] && maker && kinshipOf(maker, place.owner) === 'stranger'))
    refuseSeveralJobs(folders.filter(({ snapshots }) => snapshots.length > 0))

  const snapshot = folder.snapshots.find(({ path }) => isWanted(path))
  // An older snapshot must not stand in for the newest without a word.
  const broken = folder.unreadable.find((path) => isWanted(path) && basename(path) > (snapshot?.name ?? ''))
  if (broken || !snapshot || !hasWholeManifest(snapshot)) throw new DamagedRecord(broken ?? snapshot?.path ?? '')
  return inFullFolder(folder, snapshot, place)
}

/** The snapshots of each job that is there, newest first and with remnants. The owner's history is the first. */
export function historiesAt(place: Place): Stored[][] {
  const families = familiesAmong(foldersAt(place), place)
  if (families.length === 0) throw noSnapshots(place)
  return families.map((folders) => folders.flatMap(({ snapshots }) => snapshots))
}
