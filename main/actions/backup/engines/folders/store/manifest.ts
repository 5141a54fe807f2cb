// A manifest lists a snapshot, with one JSON array a line, in the order of the walk. So two manifests can be compared
// as streams, a path can be found by bisection, and memory does not grow with the number of files.
import { createHash } from 'node:crypto'
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import { isDeepStrictEqual } from 'node:util'
import type { FileStats } from '../../../../../system/operating-system'
import { microseconds } from '../../../files/stats'
import { pairLines, pathOf } from '../../../lines/cursor'
import { walksBefore } from '../../../paths'

/** What few entries need. */
interface Extra {
  /** Where the copy is in the snapshot, if not at its own path. Empty for a link that only the manifest holds. */
  stored?: string
  /** The copy's modification time, where it was made for a file with another. */
  copyUs?: number
  /** It could not be read, and this is the copy that the snapshot of that time had. */
  copiedAt?: number
  /** It changed while it was copied. */
  torn?: true
  /** A folder on which a drive or share was mounted. */
  mount?: true
  /** Extended attributes, such as Finder tags, each in base64. */
  attributes?: Record<string, string>
  /** Where the file starts in an archive's tar stream. */
  offset?: number
}

export interface Entry {
  /** From the snapshot's top, with forward slashes: `Documents/notes/a.txt`. */
  path: string
  type: 'file' | 'folder' | 'link'
  mode: number
  bytes: number
  /** In microseconds, the finest that Node can set. */
  modifiedUs: number
  /** The source's change time and inode, which an edit cannot keep. A change time of 0 vouches for nothing. */
  changedUs: number
  inode: number
  /** A file's SHA-256, or a link's target. */
  content: string
  extra: Extra
}

/** In format 1, the last item could only be an offset. */
type Row = [string, Entry['type'], number, number, number, number, number, string, (Extra | number)?]

const NO_EXTRA: Extra = Object.freeze({})
const CHUNK_BYTES = 64 * 1024
const SET_USER = 0o4000
const SET_GROUP = 0o2000
export const OWN_USER = process.getuid?.()
const OWN_GROUP = process.getgid?.()

/** Most names need no escapes, and finding that out is several times faster than `JSON.stringify`. */
export function quoted(text: string): string {
  return /["\\]|[^ -\ud7ff]/.test(text) ? JSON.stringify(text) : `"${text}"`
}

export function lineOf({ path, type, mode, bytes, modifiedUs, changedUs, inode, content, extra }: Entry): string {
  const more = extra === NO_EXTRA ? '{}' : JSON.stringify(extra)
  const last = type === 'file' ? `"${content}"` : quoted(content)
  const numbers = `${mode},${bytes},${modifiedUs},${changedUs},${inode}`
  return `[${quoted(path)},"${type}",${numbers},${last}${more === '{}' ? '' : `,${more}`}]`
}

export function entryOf(line: string): Entry {
  const row = JSON.parse(line) as Row
  return {
    path: row[0],
    type: row[1],
    mode: row[2],
    bytes: row[3],
    modifiedUs: row[4],
    changedUs: row[5],
    inode: row[6],
    content: row[7],
    extra: typeof row[8] === 'number' ? { offset: row[8] } : (row[8] ?? NO_EXTRA),
  }
}

/**
 * A file's hash, without parsing the rest of its line. Passes through every manifest look for a few hashes, and take a
 * fifth of the time this way. A quote inside a name is always escaped.
 */
export function hashOf(line: string): string | undefined {
  const type = line.indexOf('","file",')
  if (type < 0) return undefined
  const start = line.indexOf('"', type + '","file",'.length) + 1
  return line.slice(start, line.indexOf('"', start)) || undefined
}

export const HASH_KEYS = 16 ** 13

/** Stands for a hash in an index, in a fraction of its memory. */
export function hashKey(hash: string): number {
  return parseInt(hash.slice(0, 13), 16)
}

export function storedPath({ path, extra }: Entry): string {
  return extra.stored ?? path
}

export function storedAt(entry: Entry, stored: string): Entry {
  if (stored === storedPath(entry)) return entry
  return { ...entry, extra: { ...entry.extra, stored: stored === entry.path ? undefined : stored } }
}

export function copyTime({ modifiedUs, extra }: Entry): number {
  return extra.copyUs ?? modifiedUs
}

/** The file as it is now, with an earlier entry's copy and extended attributes. */
export function sharingCopy(now: Entry, earlier: Entry): Entry {
  const [stored, copyUs] = [storedPath(earlier), copyTime(earlier)]
  const extra = {
    stored: stored === now.path ? undefined : stored,
    copyUs: copyUs === now.modifiedUs ? undefined : copyUs,
    attributes: earlier.extra.attributes,
  }
  return { ...now, content: earlier.content, extra }
}

export function haveSameAttributes(a: Entry, b: Entry): boolean {
  return a.extra.attributes === b.extra.attributes || isDeepStrictEqual(a.extra.attributes, b.extra.attributes)
}

/** Whether the system vouches that the file was not edited between the two. */
export function isUnedited(now: Entry, before: Entry): boolean {
  return (
    before.changedUs !== 0 &&
    now.changedUs === before.changedUs &&
    now.inode === before.inode &&
    now.bytes === before.bytes &&
    now.modifiedUs === before.modifiedUs
  )
}

export function entryFromStats(path: string, type: Entry['type'], stats: FileStats): Entry {
  // A copy belongs to whoever makes it, and must not lend that user's rights to somebody else's program.
  const lent = type === 'file' ? (stats.uid === OWN_USER ? 0 : SET_USER) | (stats.gid === OWN_GROUP ? 0 : SET_GROUP) : 0
  return {
    path,
    type,
    mode: stats.mode & 0o7777 & ~lent,
    bytes: type === 'file' ? stats.size : 0,
    modifiedUs: microseconds(stats.mtimeMs),
    changedUs: microseconds(stats.ctimeMs),
    inode: stats.ino,
    content: '',
    extra: NO_EXTRA,
  }
}

function* chunksOf(file: string, start: (fd: number) => number = () => 0): Generator<Buffer> {
  const fd = openSync(file, 'r')
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    for (let at = start(fd), read; (read = readSync(fd, buffer, 0, CHUNK_BYTES, at)) > 0; at += read)
      yield buffer.subarray(0, read)
  } finally {
    closeSync(fd)
  }
}

export function hashOfFile(file: string): string {
  const hash = createHash('sha256')
  for (const chunk of chunksOf(file)) hash.update(chunk)
  return hash.digest('hex')
}

/** Where a line starts that is not after the path's, and not far before it. */
function offsetNear(fd: number, path: string): number {
  const window = Buffer.allocUnsafe(CHUNK_BYTES / 4)
  let [low, high] = [0, fstatSync(fd).size]
  while (high - low > CHUNK_BYTES) {
    const middle = Math.floor((low + high) / 2)
    const bytes = window.subarray(0, readSync(fd, window, 0, window.length, middle))
    const start = bytes.indexOf('\n') + 1
    const end = start > 0 ? bytes.indexOf('\n', start) : -1
    if (end > 0 && walksBefore(pathOf(bytes.toString('utf8', start, end)), path)) low = middle + start
    else high = middle
  }
  return low
}

/**
 * With `from`, the lines from that path on. A last line that was cut off is left out, and so are the lines of each
 * stretch of text that `isWorthSplitting` turns down.
 */
export function* linesOf(
  file: string,
  from: string = '',
  isWorthSplitting: (text: string) => boolean = () => true,
): Generator<string, undefined> {
  const decoder = new StringDecoder()
  let rest = ''
  let isReached = from === ''
  for (const chunk of chunksOf(file, (fd) => (isReached ? 0 : offsetNear(fd, from)))) {
    const text = rest + decoder.write(chunk)
    const lines = isWorthSplitting(text) ? text.split('\n') : [text.slice(text.lastIndexOf('\n') + 1)]
    rest = lines.pop() ?? ''
    for (const line of lines) if ((isReached ||= !walksBefore(pathOf(line), from))) yield line
  }
}

export function* pairEntries(
  ...input: Parameters<typeof pairLines>
): Generator<[before: Entry | undefined, after: Entry | undefined]> {
  for (const [before, after] of pairLines(...input))
    yield [before === undefined ? undefined : entryOf(before), after === undefined ? undefined : entryOf(after)]
}
