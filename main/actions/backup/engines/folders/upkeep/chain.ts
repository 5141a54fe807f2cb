// Snapshots on a drive with no hard links. The newest holds every file, and an older one only those that the next one
// lacks, so a run writes only what has changed.
//
// A new snapshot is committed with its new files in its aside folder. It is complete from then on, since `copiesOf`
// finds the unchanged files in its base. `settle` then passes those on, a whole source at a time:
//
//   1. Whatever the new snapshot does not keep goes into the base's aside folder.
//   2. The rest goes from the base to the new snapshot.
//   3. Each snapshot takes its own files out of its aside folder.
//   4. Files that were moved or renamed go from the base to their new places.
//
// Every step is a rename after which a file still has the content that its snapshot's manifest gives for it. So a run
// can be cut off anywhere, and the next one does the steps again. The new snapshot's aside folder is removed last.
import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '../../../../../system/attempt'
import { syncFolderSync } from '../../../../../system/files'
import { renameSync, rmdirSync } from '../../../../../system/retrying-fs'
import { hashOfContent } from '../../../files/content'
import { childrenOf, native, statsOf } from '../../../files/names'
import { filesIn, makeFolders, mergeTree, move, removeEmptyFolders } from '../../../files/trees'
import type { Meter } from '../../../meter'
import { isWithin, parentOf } from '../../../paths'
import { RECORDS } from '../../../sources'
import { entriesWith, ownCopy } from '../store/copies'
import { Departures } from '../store/departures'
import { asidePath, hasWholeManifest, infoPath, manifestPath, readSnapshot, type Stored } from '../store/layout'
import { entryOf, linesOf, pairEntries, storedPath, type Entry } from '../store/manifest'
import { isRefusal } from '../store/stored-names'
import { setTime } from '../store/writing'
import { flushFile } from '../write/flush'

export function isSettled({ path, chain }: Stored): boolean {
  return !chain || !existsSync(asidePath(path))
}

function isSameCopy(a: Entry | undefined, b: Entry | undefined): boolean {
  return a !== undefined && a.type === b?.type && a.content === b.content && storedPath(a) === storedPath(b)
}

function sourcesIn(folder: string): string[] {
  return existsSync(folder) ? childrenOf(folder).names.filter((name) => name !== RECORDS) : []
}

/** A name that the drive refuses leaves the file where it is. It can still be found there. */
function unlessRefused(work: () => void): void {
  try {
    work()
  } catch (error) {
    if (!isRefusal(error)) throw error
  }
}

function takeOutOfAside(snapshot: string, meter: Meter): void {
  for (const name of sourcesIn(asidePath(snapshot)))
    mergeTree(`${asidePath(snapshot)}/${name}`, `${snapshot}/${name}`, meter)
}

function passOn(base: string, snapshot: string, changes: Iterable<[Entry?, Entry?]>, meter: Meter): Departures {
  const departures = new Departures()
  const aside = asidePath(base)
  if (!existsSync(aside)) mkdirSync(aside)
  let movedFolder: string | undefined
  for (const [before, after] of changes) {
    if (!before || isSameCopy(before, after)) continue
    departures.add(before)
    const stored = storedPath(before)
    if (stored === '' || (movedFolder !== undefined && isWithin(stored, movedFolder))) continue
    if (before.type === 'folder') movedFolder = stored
    if (!statsOf(`${base}/${stored}`)) continue
    makeFolders(aside, parentOf(stored))
    mergeTree(`${base}/${stored}`, `${aside}/${stored}`, meter)
  }
  // These drives have no journal, so the steps must reach them in order.
  flushFile(infoPath(base))
  for (const name of sourcesIn(base))
    if (!statsOf(`${snapshot}/${name}`)) renameSync(native(`${base}/${name}`), native(`${snapshot}/${name}`))
  for (const folder of [base, snapshot]) syncFolderSync(folder)
  takeOutOfAside(base, meter)
  rmdirSync(aside)
  return departures
}

export function settle(snapshot: Stored, meter: Meter): void {
  const { path, chain } = snapshot
  const found = chain?.base === undefined ? undefined : readSnapshot(join(dirname(path), chain.base))
  const base = found && hasWholeManifest(found) ? found.path : undefined
  const changes = (): Iterable<[Entry?, Entry?]> =>
    pairEntries(base ? linesOf(manifestPath(base)) : [], linesOf(manifestPath(path)))

  const departures = base ? passOn(base, path, changes(), meter) : new Departures()
  takeOutOfAside(path, meter)
  let hasMovedAny = false
  for (const [before, after] of changes()) {
    meter.pulse()
    if (!after || after.type === 'link') continue
    const stored = storedPath(after)
    const target = `${path}/${stored}`
    if (after.type === 'folder') {
      if (!isSameCopy(before, after)) unlessRefused(() => makeFolders(path, stored))
      continue
    }
    if (isSameCopy(before, after)) {
      if (before?.modifiedUs !== after.modifiedUs) unlessRefused(() => setTime(target, after.modifiedUs))
      continue
    }
    if (!departures.sizes.has(after.bytes) || statsOf(target)) continue
    let from
    do from = departures.takeContent(after.content)
    while (from && !statsOf(`${base}/${storedPath(from)}`))
    if (from) unlessRefused(() => move(`${base}/${storedPath(from)}`, path, stored))
    hasMovedAny ||= from !== undefined
  }
  if (base && hasMovedAny) removeEmptyFolders(base, meter)
  flushFile(infoPath(path))
  rmdirSync(asidePath(path))
}

/** The files that a snapshot itself holds, by their hash. */
function heldBy(snapshot: Stored, meter: Meter): Map<string, string> {
  const held = new Map<string, string>()
  if (hasWholeManifest(snapshot)) {
    const present = new Set<string>()
    // A file in parts is a folder.
    for (const file of filesIn(snapshot.path)) present.add(file).add(parentOf(file))
    for (const line of linesOf(manifestPath(snapshot.path))) {
      const entry = entryOf(line)
      const stored = storedPath(entry)
      if (entry.type === 'file' && present.has(stored)) held.set(entry.content, `${snapshot.path}/${stored}`)
    }
    return held
  }
  for (const file of filesIn(snapshot.path)) {
    const hash = attempt(() => hashOfContent(`${snapshot.path}/${file}`, meter))
    meter.pulse()
    if (hash) held.set(hash, `${snapshot.path}/${file}`)
  }
  return held
}

/** Before a snapshot is removed, gives each file that others rely on to the first of them that lists it. */
export function handDown({ snapshot, receivers }: { snapshot: Stored; receivers: string[] }, meter: Meter): void {
  if (receivers.length === 0) return
  const held = heldBy(snapshot, meter)
  for (const receiver of receivers) {
    if (held.size === 0) break
    for (const [entry] of entriesWith(receiver, (hash) => held.has(hash))) {
      meter.pulse()
      if (!ownCopy(receiver, entry)) move(held.get(entry.content)!, receiver, storedPath(entry))
      held.delete(entry.content)
    }
  }
  flushFile(infoPath(snapshot.path))
}
