// Finding a snapshot's copy of a file, and reading it back.
import { lstatSync, type Stats } from 'node:fs'
import { msg } from '../../../../../../shared/messages/text'
import { attempt } from '../../../../../system/attempt'
import { hasCode } from '../../../../../system/files'
import { hashing, readFile, reading, Unreadable, type Sink } from '../../../files/content'
import { childrenOf, linkTarget, native, statsOf } from '../../../files/names'
import { microseconds } from '../../../files/stats'
import { Cursor } from '../../../lines/cursor'
import { ArchiveReader } from './archive'
import { asidePath, isChain, manifestPath, readSnapshot, type JobFolder, type Stored } from './layout'
import { copyTime, entryOf, hashOf, linesOf, storedPath, type Entry } from './manifest'

/** In a chain, one search through the manifests serves this many entries. */
const LOCATED_AT_ONCE = 20_000

export interface Copy {
  entry: Entry
  line: string
  /** The file that should hold the content. For an archive, the snapshot's folder. */
  file: string
}

export const MISSING = msg('is missing from the snapshot')
export const DIFFERS = msg('differs from what was backed up')

let openArchive: { key: string; reader: ArchiveReader } | undefined

/** Each thread opens an archive once for many files. */
function archiveIn(snapshot: string): ArchiveReader {
  const key = `${snapshot} ${statsOf(snapshot)?.ctimeMs}`
  if (openArchive?.key !== key)
    openArchive = {
      key,
      reader: new ArchiveReader(snapshot, readSnapshot(snapshot)?.archive ?? { parts: [], blocks: [] }),
    }
  return openArchive.reader
}

function partsOf(folder: string): string[] {
  return childrenOf(folder).names.map((name) => `${folder}/${name}`)
}

function readPlain(file: string, sink: Sink): void {
  try {
    readFile(file, sink)
  } catch (error) {
    if (!(error instanceof Unreadable) || !statsOf(file)?.isDirectory()) throw error
    for (const part of reading(() => partsOf(file))) readFile(part, sink)
  }
}

/** Throws `Unreadable`, with the reason, for a copy that is not what was backed up. */
export function readCopy(file: string, { bytes, content, extra: { offset } }: Entry, sink: Sink): void {
  let hash
  try {
    hash = hashing((pass) => (offset ? archiveIn(file).read(offset, bytes, pass) : readPlain(file, pass)), sink)
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error
    const isMissing = hasCode(error.cause, 'ENOENT', 'ENOTDIR')
    throw new Unreadable(isMissing ? MISSING : msg('cannot be read back ({cause})', { cause: error.text }))
  }
  if (hash !== content) throw new Unreadable(DIFFERS)
}

/**
 * A copy that was deleted or edited by hand has lost its size or its time. Times are not compared in a chain, since FAT
 * and exFAT round them, and shift them with the zone.
 */
export function isUntouched(snapshot: Pick<Stored, 'path' | 'chain'>, entry: Entry): boolean {
  const file = `${snapshot.path}/${storedPath(entry)}`
  if (entry.type === 'link') return entry.extra.stored === '' || attempt(() => linkTarget(file)) === entry.content
  const stats = statsOf(file)
  if (stats?.isDirectory())
    return attempt(() => partsOf(file).reduce((sum, part) => sum + lstatSync(native(part)).size, 0)) === entry.bytes
  if (stats?.size !== entry.bytes || !stats.isFile()) return false
  return snapshot.chain !== undefined || hasTime(stats, copyTime(entry))
}

function hasTime({ mtimeMs }: Stats, us: number): boolean {
  // Some file systems keep only whole or even seconds.
  const slackUs = mtimeMs % 1000 === 0 ? 2_000_000 : 1
  return Math.abs(microseconds(mtimeMs) - us) <= slackUs
}

/**
 * Whether no copy was deleted from a snapshot's folder, found with one question to the drive. A deletion moves the
 * folder's time. In a chain, where folders keep no times, it must have the `names` that its source has now.
 */
export function holdsItsCopies(snapshot: Pick<Stored, 'path' | 'chain'>, folder: Entry, names: string[]): boolean {
  const path = `${snapshot.path}/${storedPath(folder)}`
  if (snapshot.chain) {
    const present = new Set(attempt(() => childrenOf(path, 0).names))
    return names.length > 0 && names.every((name) => present.has(name))
  }
  const stats = statsOf(path)
  return stats !== undefined && stats.isDirectory() && hasTime(stats, folder.modifiedUs)
}

/** The files whose hash is wanted, as far as the manifest can be read. */
export function* entriesWith(snapshot: string, isWanted: (hash: string) => boolean): Generator<[Entry, string]> {
  if (!statsOf(manifestPath(snapshot))) return
  for (const line of linesOf(manifestPath(snapshot))) {
    const hash = hashOf(line)
    const entry = hash !== undefined && isWanted(hash) ? attempt(() => entryOf(line)) : undefined
    if (entry) yield [entry, line]
  }
}

/** Where this snapshot itself has the entry's copy, if it does. */
export function ownCopy(snapshot: string, entry: Entry, hasAside: boolean = true): string | undefined {
  const tops = hasAside ? [asidePath(snapshot), snapshot] : [snapshot]
  return tops.map((top) => `${top}/${storedPath(entry)}`).find((file) => statsOf(file))
}

/**
 * In a chain, a file is in its own snapshot, or else in a newer one. Most are still at their path in the newest, and the
 * rest are looked up by their hash. A file in a snapshot always has the content that this snapshot's manifest gives
 * for it, whenever a run was cut off, so any that is found will do.
 */
function findInChain({ snapshots, unreadable }: JobFolder, snapshot: Stored, copies: Copy[]): void {
  const wanted = new Map<string, Copy[]>()
  const newest = snapshots[0] ?? snapshot
  const withAside = new Set(snapshots.map(({ path }) => path).filter((path) => statsOf(asidePath(path))))
  const copyIn = (path: string, entry: Entry): string | undefined => ownCopy(path, entry, withAside.has(path))
  const cursor = attempt(() => new Cursor(linesOf(manifestPath(newest.path), copies[0]?.entry.path)))
  for (const copy of copies) {
    const { entry } = copy
    if (entry.type !== 'file') continue
    const latest = attempt(() => entryOf(cursor!.seek(entry.path)!))
    const found =
      (latest?.content === entry.content && latest.extra.offset === undefined && copyIn(newest.path, latest)) ||
      copyIn(snapshot.path, entry)
    if (found) copy.file = found
    else if (!wanted.get(entry.content)?.push(copy)) wanted.set(entry.content, [copy])
  }
  cursor?.close()

  const holders = [...snapshots.filter(({ archive }) => !archive).map(({ path }) => path), ...unreadable]
  for (const holder of holders) {
    if (wanted.size === 0) return
    for (const [entry] of entriesWith(holder, (hash) => wanted.has(hash))) {
      const found = copyIn(holder, entry)
      if (!found) continue
      for (const copy of wanted.get(entry.content) ?? []) copy.file = found
      wanted.delete(entry.content)
    }
  }
  // A snapshot whose manifest is damaged may still have the file. Reading it will tell.
  for (const copy of [...wanted.values()].flat()) {
    const files = holders.map((holder) => `${holder}/${storedPath(copy.entry)}`)
    copy.file = files.find((file) => statsOf(file)?.size === copy.entry.bytes) ?? copy.file
  }
}

/** The copies for some of a snapshot's lines, which must be in the order of the walk. */
export function* copiesOf(folder: JobFolder, snapshot: Stored, lines: Iterable<string>): Generator<Copy> {
  const mustFind = isChain(folder) && !snapshot.archive
  const gathered: Copy[] = []
  for (const line of lines) {
    const entry = entryOf(line)
    const copy = { entry, line, file: snapshot.archive ? snapshot.path : `${snapshot.path}/${storedPath(entry)}` }
    if (!mustFind) yield copy
    else if (gathered.push(copy) === LOCATED_AT_ONCE) {
      findInChain(folder, snapshot, gathered)
      yield* gathered.splice(0)
    }
  }
  if (gathered.length > 0) findInChain(folder, snapshot, gathered)
  yield* gathered
}

/** A copy as one line of a batch. JSON has no tabs of its own. */
export function copyLine({ line, file }: Copy): string {
  return `${line}\t${JSON.stringify(file)}`
}

export function copiesIn(lines: string): Copy[] {
  return lines.split('\n').map((text) => {
    const [line = '', file = ''] = text.split('\t')
    return { entry: entryOf(line), line, file: JSON.parse(file) as string }
  })
}
