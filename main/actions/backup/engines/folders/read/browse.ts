// Listing snapshots, and what is in them. Only manifests are read.
import { basename, dirname } from 'node:path'
import type { FoundEntry, Snapshot, SnapshotEntry } from '../../../../../../shared/backups'
import { msg } from '../../../../../../shared/messages/text'
import { InvalidInput } from '../../../../../../shared/problem'
import type { Fate } from '../../../gone/fates'
import { pathOf } from '../../../lines/cursor'
import { absenceOf, FirstByName, nameMatcher, originAmong, piecesOf } from '../../../listing'
import { isWithin, nameOf, parentOf } from '../../../paths'
import type { Place, SnapshotChoice, Task } from '../../engine'
import { goneRecords } from '../store/gone'
import {
  damagedPaths,
  hasWholeManifest,
  isChain,
  JOB_FOLDER,
  manifestPath,
  readSettings,
  retained,
} from '../store/layout'
import type { JobFolder, Stored } from '../store/layout'
import { entryOf, linesOf, type Entry } from '../store/manifest'
import { foldersAt, historiesAt, openSnapshot } from './find'
import { entryAt } from './selection'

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
    settings: snapshot === folder.snapshots[0] ? readSettings(folder.path) : undefined,
  }
}

export function listSnapshots(place: Place): Snapshot[] {
  const folders = foldersAt(place)
  const readable = folders.flatMap((folder, index) =>
    folder.snapshots
      .filter(({ isRemnant }) => !isRemnant)
      .map((snapshot) => describe(snapshot, folder, place.owner !== undefined && index > 0)),
  )
  if (!place.owner && folders.length > 1) readable.sort((a, b) => b.createdAt - a.createdAt)
  return [...readable, ...folders.flatMap(({ unreadable }) => unreadable.map(unreadableSnapshot))]
}

function shown({ path, type, bytes, modifiedUs, extra }: Entry, damaged?: Set<string>): SnapshotEntry {
  const entry = { name: nameOf(path), path, type, bytes, modifiedAt: Math.floor(modifiedUs / 1000) }
  const { copiedAt, torn } = extra
  return {
    ...entry,
    ...(copiedAt && { copiedAt }),
    ...(torn && { torn }),
    ...(damaged?.has(path) && { damaged: true }),
  }
}

/** With `search`, it may leave out lines whose names cannot have that text. */
function* linesBelow(snapshot: string, folder: string, search: string = ''): Generator<string> {
  const pieces = piecesOf(search).map((piece) => JSON.stringify(piece).slice(1, -1))
  const mayMatch = (text: string): boolean => {
    const lower = text.toLowerCase()
    return Buffer.byteLength(text) > text.length || pieces.every((piece) => lower.includes(piece))
  }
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
  for (const line of linesBelow(snapshot, entry.path)) bytes += entryOf(line).bytes
  return { ...entry, bytes }
}

export function browse(input: SnapshotChoice & { folder: string; search: string; limit: number }): SnapshotEntry[] {
  const { folder, search, limit } = input
  const { snapshot } = openSnapshot(input)
  const [first = ''] = linesOf(manifestPath(snapshot.path), folder)
  if (folder !== '' && !(pathOf(first) === folder && entryOf(first).type === 'folder'))
    throw new InvalidInput(msg('Snapshot {name} has no folder "{folder}".', { name: snapshot.name, folder }), 'folder')

  const isWanted = search ? nameMatcher(search) : (path: string) => parentOf(path) === folder
  const [found, damaged] = [new FirstByName(limit), damagedPaths(snapshot.path)]
  for (const line of linesBelow(snapshot.path, folder, search))
    if (isWanted(pathOf(line))) found.add(shown(entryOf(line), damaged))
  return found.sorted().map((entry) => withSize(entry, snapshot.path))
}

/** Every path is in the newest snapshot or in a record of what went, so no other manifest is read through. */
export async function search(
  { place, folder, text, limit }: { place: Place; folder: string; text: string; limit: number },
  { meter }: Task,
): Promise<FoundEntry[]> {
  const matches = nameMatcher(text)
  const found = new FirstByName<FoundEntry>(limit)
  const seen = new Set<string>()
  const isNews = (path: string): boolean =>
    matches(path) && path !== folder && (folder === '' || isWithin(path, folder)) && !seen.has(path)
  function add(item: Omit<SnapshotEntry, 'name'>, snapshot: Stored, fate?: Fate): void {
    const { path } = item
    seen.add(path)
    const where = { snapshot: snapshot.name, snapshotPath: snapshot.path, takenAt: snapshot.createdAt }
    const origin = originAmong(snapshot.sources, path)
    found.add({ ...item, name: nameOf(path), origin, ...where, ...absenceOf(fate) })
  }

  for (const history of historiesAt(place)) {
    const newest = history.find((snapshot) => !snapshot.isRemnant && hasWholeManifest(snapshot))
    if (!newest) continue
    const damaged = damagedPaths(newest.path)
    for (const line of linesBelow(newest.path, folder, text))
      if (isNews(pathOf(line))) add(shown(entryOf(line), damaged), newest)
    const byPath = new Map(history.map((snapshot) => [snapshot.path, snapshot]))
    for (const { snapshotPath, items } of goneRecords(history)) {
      const snapshot = byPath.get(snapshotPath) ?? newest
      for (const { fate, ...item } of items())
        if (isNews(item.path) && !(snapshot.isRemnant && fate === 'outlived')) add(item, snapshot, fate)
      await meter.breathe()
    }
  }
  return found.sorted().map((each) => {
    // A record does not say whether a copy is torn, damaged or older than its snapshot.
    const entry = each.deleted || each.absence ? entryAt(each.snapshotPath, each.path) : undefined
    return withSize({ ...each, ...(entry && shown(entry, damagedPaths(each.snapshotPath))) }, each.snapshotPath)
  })
}
