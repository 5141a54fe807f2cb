// Browsing, searching and comparing snapshots.
import type { ChangeKind, FileVersion, FoundEntry, SnapshotChanges } from '../../../../../shared/backups'
import type { SnapshotEntry } from '../../../../../shared/backups'
import { msg } from '../../../../../shared/messages/text'
import { InvalidInput } from '../../../../../shared/problem'
import { searchable } from '../../../../../shared/words'
import { listChanges } from '../../changes'
import type { Fate } from '../../gone/fates'
import { readRecord } from '../../gone/record'
import { absenceOf, FirstByName, nameMatcher, originAmong, piecesOf } from '../../listing'
import { isWithin, nameOf, parentOf } from '../../paths'
import { checkNamesOneFile, readings } from '../../typed-path'
import { filesInPacks } from './check'
import { Records } from './gone'
import { locate } from './hand-made'
import { byPath, find, list, Listing, literal, shownPaths, storedPath, type Listed } from './listing'
import { parsed, type Restic } from './program'
import { seriesOf, type Snapshots } from './snapshots'
import type { Stored } from './stored'

/** To compare two copies of a file, restic must fetch both. Larger ones are each listed, even if they are alike. */
const COMPARED_BYTES = 16 * 1024 * 1024

type FlawsOf = (snapshot: Stored, path: string) => Pick<SnapshotEntry, 'damaged' | 'torn'>

async function flawsIn(restic: Restic, snapshots: Stored[]): Promise<FlawsOf> {
  const labelled = snapshots.filter(({ damaged }) => damaged)
  const packs = new Set(labelled.flatMap(({ damaged = [] }) => damaged))
  // The packs may have been repaired away since. The snapshots still have their labels.
  const files = await filesInPacks(restic, labelled, [...packs]).catch(() => undefined)
  return (snapshot, path) => ({
    ...(files?.get(snapshot)?.has(path) && { damaged: true }),
    ...(snapshot.torn?.includes(path) && { torn: true }),
  })
}

/** The wanted items of a listing, each folder with the size of all that it holds. */
function entriesOf(items: Iterable<Listed>, isWanted: (path: string) => boolean): SnapshotEntry[] {
  const entries: SnapshotEntry[] = []
  let open: SnapshotEntry[] = []
  for (const { path, type, bytes, modifiedAt } of items) {
    open = open.filter((folder) => isWithin(path, folder.path))
    for (const folder of open) folder.bytes += bytes
    if (!isWanted(path)) continue
    entries.push({ name: nameOf(path), path, type, bytes, modifiedAt })
    if (type === 'folder') open.push(entries.at(-1)!)
  }
  return entries
}

/** The snapshots of each job, newest first. The owner's come first, and go on with its predecessors'. */
async function historiesOf(snapshots: Snapshots): Promise<Stored[][]> {
  const shown = snapshots.history()
  await locate(snapshots.restic, shown)
  const kin = new Set(snapshots.restic.place.owner ? snapshots.all : [])
  const histories = new Map<string, Stored[]>()
  for (const snapshot of shown) {
    const key = kin.has(snapshot) ? '' : seriesOf(snapshot)
    histories.set(key, [...(histories.get(key) ?? []), snapshot])
  }
  return [...histories.values()]
}

export async function browse(
  snapshots: Snapshots,
  { snapshot: wanted, folder, search, limit }: { snapshot?: string; folder: string; search: string; limit: number },
): Promise<SnapshotEntry[]> {
  const snapshot = snapshots.choose(wanted)
  await locate(snapshots.restic, [snapshot])
  const items = await list(snapshots.restic, snapshot, folder)
  const [first] = items
  if (folder !== '' && !(first?.path === folder && first.type === 'folder'))
    throw new InvalidInput(msg('Snapshot {name} has no folder "{folder}".', { name: snapshot.name, folder }), 'folder')
  const isWanted = search ? nameMatcher(search) : (path: string) => parentOf(path) === folder
  const flawsOf = await flawsIn(snapshots.restic, [snapshot])
  const found = new FirstByName(limit)
  for (const entry of entriesOf(items, (path) => path !== folder && isWanted(path)))
    found.add({ ...entry, ...flawsOf(snapshot, entry.path) })
  return found.sorted()
}

/**
 * A pattern for at least every name that has the text, whatever its case and accents. Each letter becomes the set of
 * characters that read as it, with room for a separate accent after it.
 */
function loosePattern(text: string): string {
  const letters = [...piecesOf(text).join('')].filter((letter) => /[\p{L}\p{N}]/u.test(letter))
  const sets = new Map(letters.map((letter) => [letter, new Set([letter, ...letter.toUpperCase()])]))
  for (let code = 0x80; code < 0xd800; code++) {
    const character = String.fromCharCode(code)
    const read = [...searchable(character)]
    if (read.length === 1) sets.get(read[0]!)?.add(character)
    // Such a letter may have no character of its own in a name, as in a Korean syllable.
    else if (/\p{L}/u.test(character)) for (const part of read) if (part > '\x7f') sets.delete(part)
  }
  return `*${letters.flatMap((letter) => (sets.has(letter) ? `[${[...sets.get(letter)!].join('')}]*` : [])).join('')}`
}

export async function search(
  snapshots: Snapshots,
  { folder, text, limit }: { folder: string; text: string; limit: number },
): Promise<FoundEntry[]> {
  const histories = await historiesOf(snapshots)
  const history = histories.flat()
  const [matches, pattern] = [nameMatcher(text), loosePattern(text)]
  const isWanted = (path: string): boolean => path !== folder && (!folder || isWithin(path, folder)) && matches(path)
  const patterns = history.flatMap((snapshot) =>
    (folder ? [folder] : snapshot.sources.map(({ name }) => name)).flatMap((top) => {
      const stored = storedPath(snapshot, top)
      return stored === undefined ? [] : isWanted(top) ? literal(stored || '/') : `${literal(stored)}/**/${pattern}`
    }),
  )
  const newest = new Map<string, { entry: SnapshotEntry; age: number }>()
  await find(snapshots.restic, history, patterns, (snapshot, items) => {
    const age = history.indexOf(snapshot)
    for (const entry of entriesOf(items, isWanted))
      if (age < (newest.get(entry.path)?.age ?? Infinity)) newest.set(entry.path, { entry, age })
  })
  const flawsOf = await flawsIn(snapshots.restic, history)
  const records = new Records(snapshots.restic)
  const fates = new Map<string, Fate>()
  for (const [age, snapshot] of history.entries())
    for (const { path, fate } of readRecord(records.fileOf(snapshot))?.items() ?? [])
      if (newest.get(path)?.age === age) fates.set(path, fate)
  const found = new FirstByName<FoundEntry>(limit)
  for (const { entry, age } of newest.values()) {
    const snapshot = history[age]!
    const where = { snapshot: snapshot.name, snapshotPath: snapshot.key, takenAt: snapshot.createdAt }
    const isNewest = histories.some(([first]) => first === snapshot)
    const fate = isNewest ? undefined : (fates.get(entry.path) ?? 'deleted')
    const origin = originAmong(snapshot.sources, entry.path)
    found.add({ ...entry, origin, ...where, ...absenceOf(fate), ...flawsOf(snapshot, entry.path) })
  }
  return found.sorted()
}

/** The items of a listing that a typed path names. */
export function itemsNamed(typed: string, snapshot: Stored, items: Map<string, Listed>): Listed[] {
  const named = readings(typed, snapshot).map((paths) => paths.flatMap((path) => items.get(path) ?? []))
  return named.find((each) => each.length > 0) ?? []
}

export async function versions(snapshots: Snapshots, typed: string): Promise<FileVersion[]> {
  const { restic } = snapshots
  const histories = await historiesOf(snapshots)
  const history = histories.flat()
  const patterns = history.flatMap((snapshot) =>
    readings(typed, snapshot).flatMap((paths) => paths.flatMap((path) => storedPath(snapshot, path) ?? [])),
  )
  const found = new Map<Stored, Listed[]>()
  await find(restic, history, patterns.map(literal), (each, items) =>
    found.set(each, itemsNamed(typed, each, byPath(items))),
  )
  const first = histories.find((each) => each.some((snapshot) => found.get(snapshot)?.length)) ?? []
  const named = first.flatMap((snapshot) => (found.get(snapshot) ?? []).map((item) => ({ snapshot, item })))
  checkNamesOneFile(
    typed,
    named.map(({ item }) => item),
  )

  const copies = named.filter(
    ({ item }, index) =>
      item.type !== 'folder' &&
      !named
        .slice(0, index)
        .some(({ item: it }) => it.contentKey === item.contentKey && it.changedUs === item.changedUs),
  )
  const flawsOf = await flawsIn(restic, history)
  const byContent = new Map<string | Listed, FileVersion>()
  for (const { snapshot, item } of copies) {
    const { bytes, modifiedAt: modified } = item
    const flaws = flawsOf(snapshot, item.path)
    const hasTwin = copies.some((other) => other.item !== item && other.item.bytes === bytes)
    const isCompared =
      hasTwin && item.type === 'file' && bytes <= COMPARED_BYTES && !flaws.damaged && !/\ufffd/.test(item.path)
    const content = isCompared
      ? await restic.hashOfOutput(['dump', '--no-lock', snapshot.id, storedPath(snapshot, item.path)!])
      : item
    const where = { snapshot: snapshot.name, snapshotPath: snapshot.key, takenAt: snapshot.createdAt, path: item.path }
    if (!byContent.has(content)) byContent.set(content, { ...where, modified, bytes, ...flaws })
  }
  return [...byContent.values()]
}

async function editedPaths(restic: Restic, older: Stored, snapshot: Stored): Promise<Set<string>> {
  const edited = new Set<string>()
  await restic.run(['diff', '--json', '--no-lock', older.id, snapshot.id], {
    onOutput(line) {
      const { path, modifier = '' } = parsed<{ path?: string; modifier?: string }>(line) ?? {}
      if (path && /[MT]/.test(modifier)) for (const shown of shownPaths(snapshot, path)) edited.add(shown)
    },
  })
  return edited
}

export async function changes(
  snapshots: Snapshots,
  wanted: string | undefined,
  limit: number,
): Promise<SnapshotChanges> {
  const { restic } = snapshots
  const snapshot = snapshots.choose(wanted)
  const line = snapshots.history().filter((each) => seriesOf(each) === seriesOf(snapshot))
  const older = line[line.indexOf(snapshot) + 1]
  await locate(restic, older ? [snapshot, older] : [snapshot])
  const [earlier, later, edited] = await Promise.all([
    older ? list(restic, older) : new Listing(),
    list(restic, snapshot),
    older && editedPaths(restic, older, snapshot),
  ])
  // A file may have been edited with its size and times kept, but its change time then differs.
  function* differences(): Generator<(Listed | undefined)[]> {
    for (const pair of earlier.pairedWith(later)) yield pair.map((item) => (item?.type === 'folder' ? undefined : item))
  }

  const gone = new Map<number, string[]>()
  for (const [before, after] of differences())
    if (before && !after && !gone.get(before.contentKey)?.push(before.path)) gone.set(before.contentKey, [before.path])
  for (const alike of gone.values()) alike.reverse()
  const movedFrom = new Map<string, string>()
  for (const [before, after] of differences()) {
    const from = after && !before && gone.get(after.contentKey)?.pop()
    if (from) movedFrom.set(after.path, from)
  }

  function editOf(before: Listed, after: Listed): ChangeKind | undefined {
    const isTouched = before.contentKey !== after.contentKey || before.mode !== after.mode
    if (edited?.has(after.path) || before.bytes !== after.bytes || (after.type === 'link' && isTouched))
      return 'changed'
    return isTouched ? 'touched' : undefined
  }

  return { snapshot: snapshot.name, since: older?.name, ...listChanges({ differences, movedFrom, editOf }, limit) }
}
