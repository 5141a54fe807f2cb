// Listing snapshots, and what is in them. Only manifests are read.
import { basename, dirname } from 'node:path'
import type { FoundEntry, Snapshot, SnapshotEntry } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import { InvalidInput } from '../../../../../../shared/problem'
import { searchable } from '../../../../../../shared/words'
import { pairLines, pathOf } from '../../../lines/cursor'
import { FirstByName, nameMatcher } from '../../../listing'
import { isWithin, nameOf, parentOf } from '../../../paths'
import type { Place, SnapshotChoice, Task } from '../../engine'
import { damagedPaths, hasWholeManifest, isChain, JOB_FOLDER, manifestPath, retained } from '../store/layout'
import type { JobFolder, Stored } from '../store/layout'
import { bytesOf, entryOf, isFolderLine, linesOf, type Entry } from '../store/manifest'
import { foldersAt, historyAt, openSnapshot } from './find'

/** All that its folder's name tells of a snapshot whose record cannot be read. */
function unreadableSnapshot(path: string): Snapshot {
  const name = basename(path)
  const createdAt = new Date(`${name.slice(0, 10)}T${name.slice(11, 19).replaceAll('-', ':')}`).getTime() || 0
  const jobName = basename(dirname(path)).replace(JOB_FOLDER, '')
  const nothing = { host: '', files: 0, bytes: 0, warnings: 0, held: false, foreign: false, sources: [] }
  return { name, path, jobName, createdAt, series: basename(dirname(path)), form: 'folder', damaged: true, ...nothing }
}

function describe(snapshot: Stored, folder: JobFolder, foreign: boolean): Snapshot {
  const { path, jobName, host, files, bytes, archive } = snapshot
  const form = archive ? 'archive' : isChain(folder) && snapshot !== folder.snapshots[0] ? 'changes' : 'folder'
  const { damaged, ...rest } = retained(snapshot)
  const origin = { series: basename(folder.path), sources: snapshot.sources.map((source) => source.path) }
  return {
    ...rest,
    ...origin,
    path,
    jobName,
    host,
    form,
    files,
    bytes,
    damaged: damaged || !hasWholeManifest(snapshot),
    foreign,
  }
}

export function listSnapshots(place: Place): Snapshot[] {
  const folders = foldersAt(place)
  const readable = folders.flatMap((folder, index) =>
    folder.snapshots.map((snapshot) => describe(snapshot, folder, place.owner !== undefined && index > 0)),
  )
  if (!place.owner && folders.length > 1) readable.sort((a, b) => b.createdAt - a.createdAt)
  return [...readable, ...folders.flatMap(({ unreadable }) => unreadable.map(unreadableSnapshot))]
}

function shown({ path, type, bytes, modifiedUs, extra }: Entry, damaged: Set<string>): SnapshotEntry {
  const entry = { name: nameOf(path), path, type, bytes, modifiedAt: Math.floor(modifiedUs / 1000) }
  const { copiedAt, torn } = extra
  return { ...entry, ...(copiedAt && { copiedAt }), ...(torn && { torn }), ...(damaged.has(path) && { damaged: true }) }
}

/** With `search`, it may leave out lines whose names cannot have that text. */
function* linesBelow(snapshot: string, folder: string, search: string = ''): Generator<string> {
  const wanted = JSON.stringify(searchable(search)).slice(1, -1)
  const mayMatch = (text: string): boolean =>
    Buffer.byteLength(text) > text.length || text.toLowerCase().includes(wanted)
  const lines = linesOf(manifestPath(snapshot), folder && `${folder}/`, search ? mayMatch : undefined)
  if (folder === '') return yield* lines
  for (const line of lines) {
    if (!isWithin(pathOf(line), folder)) return
    yield line
  }
}

/** A folder's size is that of all the files below it. */
function withSize<Shown extends SnapshotEntry>(entry: Shown, snapshot: string): Shown {
  if (entry.type !== 'folder') return entry
  let bytes = 0
  for (const line of linesBelow(snapshot, entry.path)) bytes += bytesOf(line)
  return { ...entry, bytes }
}

export function browse(input: SnapshotChoice & { folder: string; search: string; limit: number }): SnapshotEntry[] {
  const { folder, search, limit } = input
  const { snapshot } = openSnapshot(input)
  const [first = ''] = linesOf(manifestPath(snapshot.path), folder)
  if (folder !== '' && !(isFolderLine(first) && pathOf(first) === folder))
    throw new InvalidInput(msg('Snapshot {name} has no folder "{folder}".', { name: snapshot.name, folder }), 'folder')

  const isWanted = search ? nameMatcher(search) : (path: string) => parentOf(path) === folder
  const [found, damaged] = [new FirstByName(limit), damagedPaths(snapshot.path)]
  for (const line of linesBelow(snapshot.path, folder, search))
    if (isWanted(pathOf(line))) found.add(shown(entryOf(line), damaged))
  return found.sorted().map((entry) => withSize(entry, snapshot.path))
}

/** Of an older snapshot, only the paths that the next one lacks can be new to the search. */
export async function search(
  { place, folder, text, limit }: { place: Place; folder: string; text: string; limit: number },
  { meter }: Task,
): Promise<FoundEntry[]> {
  const isWanted = nameMatcher(text)
  const found = new FirstByName<FoundEntry>(limit)
  const seen = new Set<string>()
  const linesIn = ({ path }: Stored): Generator<string> => linesBelow(path, folder, text)
  let newer: Stored | undefined
  for (const snapshot of historyAt(place)) {
    const damaged = damagedPaths(snapshot.path)
    const where = { snapshot: snapshot.name, snapshotPath: snapshot.path, deleted: newer !== undefined }
    for (const [line, later] of pairLines(linesIn(snapshot), newer ? linesIn(newer) : [])) {
      if (line === undefined || later !== undefined) continue
      const path = pathOf(line)
      if (!isWanted(path) || seen.has(path)) continue
      seen.add(path)
      found.add({ ...shown(entryOf(line), damaged), ...where })
    }
    newer = snapshot
    await meter.breathe()
  }
  return found.sorted().map((entry) => withSize(entry, entry.snapshotPath))
}
