// Following a damaged copy through every snapshot that shares it: labelling it there, and mending it where possible.
import { linkSync, lstatSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import type { Text } from '../../../../../../shared/messages/text'
import { attempt } from '../../../../../system/attempt'
import { renameSync, rmSync } from '../../../../../system/retrying-fs'
import { succeeds } from '../../../errors'
import { Unreadable } from '../../../files/content'
import { linkTarget, native, statsOf } from '../../../files/names'
import { removeTree, temporaryName, unlock, withFolders } from '../../../files/trees'
import type { Meter } from '../../../meter'
import { sourceNameOf } from '../../../paths'
import { liesWithin, originOf, type Roots } from '../../../sources'
import { copiesIn, copiesOf, DIFFERS, entriesWith, MISSING, readCopy, type Copy } from '../store/copies'
import { damagedPaths, damagePath, hasWholeManifest, isChain, type JobFolder, type Stored } from '../store/layout'
import { copyTime, type Entry } from '../store/manifest'
import { writeCopy } from '../store/writing'
import { flushFile } from '../write/flush'

export interface Damage {
  path: string
  reason: Text
  /** Only for a file. */
  hash?: string
}

/** What is wrong with a copy, if anything. */
function faultOf({ entry, file }: Copy, meter: Meter): Text | undefined {
  try {
    if (entry.type === 'file') return void readCopy(file, entry, (chunk) => meter.add(0, chunk.length))
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error
    return error.text
  }
  const isRight = attempt(() =>
    entry.type === 'link' ? linkTarget(file) === entry.content : lstatSync(native(file)).isDirectory(),
  )
  return isRight ? undefined : isRight === false ? DIFFERS : MISSING
}

export function verifyBatch({ lines }: { lines: string }, meter: Meter): Damage[] {
  return copiesIn(lines).flatMap((copy) => {
    const { path, type, content } = copy.entry
    const reason = faultOf(copy, meter)
    meter.add(type === 'folder' ? 0 : 1, 0)
    return reason ? { path, reason, hash: type === 'file' ? content : undefined } : []
  })
}

/** Snapshots that share a copy give it one identity. */
export function identityOf({ entry, file }: Copy, inChain: boolean): string {
  return `${(inChain || entry.extra.offset ? undefined : statsOf(file)?.ino) ?? file} ${entry.extra.offset} ${entry.content}`
}

type Checked = Copy & { snapshot: Stored; isSound: boolean }

/** Every entry with one of the hashes, newest snapshot first. */
function checkEverywhere(folder: JobFolder, hashes: Set<string>, meter: Meter): Checked[] {
  const verdicts = new Map<string, boolean>()
  return folder.snapshots.flatMap((snapshot) => {
    const lines = Array.from(
      entriesWith(snapshot.path, (hash) => hashes.has(hash)),
      ([, line]) => line,
    )
    return Array.from(copiesOf(folder, snapshot, lines), (copy) => {
      const identity = identityOf(copy, isChain(folder))
      if (!verdicts.has(identity)) verdicts.set(identity, faultOf(copy, meter) === undefined)
      return { ...copy, snapshot, isSound: verdicts.get(identity)! }
    })
  })
}

/** Writes the content to a new file, from the first of these that proves to have it. */
function recover(target: string, entry: Entry, candidates: Pick<Copy, 'entry' | 'file'>[], meter: Meter): boolean {
  return candidates.some((candidate) => {
    try {
      writeCopy(target, (sink) => {
        readCopy(candidate.file, candidate.entry, (chunk) => (meter.pulse(), sink(chunk)))
        return { mode: entry.mode, modifiedUs: copyTime(entry) }
      })
      flushFile(target)
      return true
    } catch {
      removeTree(target)
      meter.pulse()
      return false
    }
  })
}

/** A manifest comes from a drive, and is not trusted to keep a write inside the job's folder. */
function putInPlace(replacement: string, file: string, jobFolder: string): boolean {
  let nearest = dirname(file)
  while (!statsOf(nearest)) nearest = dirname(nearest)
  if (
    file.split('/').includes('..') ||
    !liesWithin(realpathSync.native(native(nearest)), realpathSync.native(jobFolder))
  )
    return false
  const lock = unlock(nearest)
  try {
    if (statsOf(file)?.isDirectory() || statsOf(replacement)?.isDirectory()) removeTree(file)
    withFolders(jobFolder, relative(jobFolder, file).replaceAll(sep, '/'), (target) =>
      renameSync(replacement, native(target)),
    )
    return true
  } finally {
    lock()
  }
}

/** Mends the damaged ones among entries that have one content. */
function mendContent(folder: JobFolder, entries: Checked[], roots: Roots, meter: Meter): void {
  const sound = entries.filter(({ isSound }) => isSound)
  const origins = new Map(
    entries
      .filter(({ entry }) => roots.has(sourceNameOf(entry.path)))
      .map(({ entry }) => [originOf(roots, entry.path), { ...entry, extra: {} }]),
  )
  const sources = [...origins].flatMap(([file, entry]) => (statsOf(file)?.size === entry.bytes ? { entry, file } : []))
  const inChain = isChain(folder)
  const placed = new Set<string>()
  for (const copy of entries.filter(({ isSound, snapshot }) => !isSound && !snapshot.archive)) {
    // In a chain, a copy that is missing is needed once, in the newest snapshot that lists it.
    if (placed.has(copy.file) || (inChain && placed.size > 0 && !statsOf(copy.file))) continue
    const temporary = join(folder.path, temporaryName('discarded'))
    const twin = sound.find(({ entry, snapshot }) => !snapshot.archive && copyTime(entry) === copyTime(copy.entry))
    const isLinked = !inChain && twin && succeeds(() => linkSync(native(twin.file), temporary))
    if (!isLinked && !recover(temporary, copy.entry, [...sound.slice(0, 1), ...sources], meter)) return
    if (attempt(() => putInPlace(temporary, copy.file, folder.path))) {
      placed.add(copy.file)
      sound.push(copy)
    }
    removeTree(temporary)
  }
}

export interface DamageOrder {
  folder: JobFolder
  /** The contents to look at, besides those that are labelled already. */
  hashes: string[]
  /** Where the sources are. Without them, nothing is mended. */
  roots?: Roots
}

export interface DamageReport {
  /** A path for each content that was damaged, and for those that still are. */
  found: Map<string, string>
  left: Map<string, string>
  /** The contents of which some copy is sound. */
  withSoundCopy: Set<string>
  /** Those that were labelled before. */
  known: Set<string>
  isRecorded: boolean
}

/** Writes a snapshot's label, and says whether that worked. Without `paths` the label is taken off. */
export function label(snapshot: Pick<Stored, 'path'>, paths: string[] | undefined): boolean {
  return succeeds(() => {
    if (statsOf(dirname(damagePath(snapshot.path)))?.isSymbolicLink()) throw new Error('It leads out of the snapshot.')
    if (statsOf(damagePath(snapshot.path))) rmSync(damagePath(snapshot.path))
    if (paths)
      writeFileSync(damagePath(snapshot.path), paths.map((path) => `${JSON.stringify(path)}\n`).join(''), {
        flag: 'wx',
      })
  })
}

export function followDamage({ folder, hashes: given, roots }: DamageOrder, meter: Meter): DamageReport {
  const known = new Set<string>()
  const labels = new Map(folder.snapshots.map((snapshot) => [snapshot, damagedPaths(snapshot.path)]))
  for (const [snapshot, paths] of labels)
    if (paths.size > 0)
      for (const [{ path, content }] of entriesWith(snapshot.path, () => true)) if (paths.has(path)) known.add(content)
  const hashes = new Set([...given, ...known])
  const damagedIn = (checked: Checked[]): Map<string, string> =>
    new Map(checked.filter(({ isSound }) => !isSound).map(({ entry }) => [entry.content, entry.path]))

  let checked = checkEverywhere(folder, hashes, meter)
  const found = damagedIn(checked)
  if (roots && found.size > 0) {
    const byContent = new Map<string, Checked[]>([...found.keys()].map((hash) => [hash, []]))
    for (const each of checked) byContent.get(each.entry.content)?.push(each)
    for (const entries of byContent.values()) mendContent(folder, entries, roots, meter)
    checked = checkEverywhere(folder, new Set(found.keys()), meter)
  }

  let isRecorded = true
  for (const [snapshot, before] of labels) {
    const paths = checked.filter((each) => each.snapshot === snapshot && !each.isSound).map(({ entry }) => entry.path)
    if (paths.length === before.size && paths.every((path) => before.has(path))) continue
    isRecorded = label(snapshot, paths.length > 0 || !hasWholeManifest(snapshot) ? paths : undefined) && isRecorded
  }
  const withSoundCopy = new Set(checked.filter(({ isSound }) => isSound).map(({ entry }) => entry.content))
  return { found, left: damagedIn(checked), withSoundCopy, known, isRecorded }
}
