// How a file, and a whole snapshot, differ from what came before.
import type { ChangeKind, FileVersion, SnapshotChanges } from '../../../../../../shared/backups'
import { attempt } from '../../../../../system/attempt'
import { listChanges } from '../../../changes'
import { checkNamesOneFile } from '../../../typed-path'
import type { Place, SnapshotChoice } from '../../engine'
import { Departures } from '../store/departures'
import { damagedPaths, hasWholeManifest, manifestPath, type Stored } from '../store/layout'
import { haveSameAttributes, linesOf, pairEntries, type Entry } from '../store/manifest'
import { historiesAt, openSnapshot } from './find'
import { entriesNamed } from './selection'

export function versions({ place, path: typed }: { place: Place; path: string }): FileVersion[] {
  const byContent = new Map<string, FileVersion>()
  const histories = historiesAt(place)
  const find = (isExact: boolean): { snapshot: Stored; entry: Entry }[] => {
    const inHistory = (snapshot: Stored): { snapshot: Stored; entry: Entry }[] =>
      (attempt(() => entriesNamed(typed, snapshot, isExact)) ?? []).map((entry) => ({ snapshot, entry }))
    return histories.map((history) => history.flatMap(inHistory)).find((named) => named.length > 0) ?? []
  }
  const exact = find(true)
  const named = exact.length > 0 ? exact : find(false)
  checkNamesOneFile(
    typed,
    named.map(({ entry }) => entry),
  )

  for (const { snapshot, entry } of named) {
    if (entry.type === 'folder') continue
    const damaged = damagedPaths(snapshot.path).has(entry.path)
    // An older snapshot may have a sound copy of the same content.
    const known = byContent.get(entry.content)
    if (known && (damaged || !known.damaged)) continue
    if (!hasWholeManifest(snapshot)) continue
    byContent.set(entry.content, {
      snapshot: snapshot.name,
      snapshotPath: snapshot.path,
      takenAt: snapshot.createdAt,
      path: entry.path,
      modified: Math.floor(entry.modifiedUs / 1000),
      bytes: entry.bytes,
      ...(entry.extra.torn && { torn: true }),
      ...(damaged && { damaged }),
    })
  }
  return [...byContent.values()]
}

export function changes(input: SnapshotChoice & { limit: number }): SnapshotChanges {
  const { folder, snapshot } = openSnapshot(input)
  const older = folder.snapshots
    .slice(folder.snapshots.indexOf(snapshot) + 1)
    .find((each) => !each.isRemnant && hasWholeManifest(each))
  function* differences(): Generator<(Entry | undefined)[]> {
    for (const pair of pairEntries(
      older ? linesOf(manifestPath(older.path)) : [],
      linesOf(manifestPath(snapshot.path)),
    ))
      yield pair.map((entry) => (entry?.type === 'folder' ? undefined : entry))
  }

  const gone = new Departures()
  for (const [before, after] of differences()) if (before && !after) gone.add(before)
  const movedFrom = new Map<string, string>()
  for (const [before, after] of gone.count > 0 ? differences() : []) {
    const from =
      after?.type === 'file' &&
      !before &&
      (gone.takeUnedited(after) ?? (after.bytes > 0 && gone.takeContent(after.content)))
    if (from) movedFrom.set(after.path, from.path)
  }

  function editOf(before: Entry, after: Entry): ChangeKind | undefined {
    if (before.content !== after.content) return 'changed'
    const isSame = before.modifiedUs === after.modifiedUs && before.mode === after.mode
    return isSame && haveSameAttributes(before, after) ? undefined : 'touched'
  }

  return {
    snapshot: snapshot.name,
    since: older?.name,
    ...listChanges({ differences, movedFrom, editOf }, input.limit),
  }
}
