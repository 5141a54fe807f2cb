// A file name is bytes, and need not be UTF-8. As in Python, each byte of such a name above 127 becomes a lone
// surrogate (U+DC80 to U+DCFF), so that every name is a string that JSON can carry and that gives its bytes back.
import { isUtf8 } from 'node:buffer'
import { lstatSync, opendirSync, readdirSync, readlinkSync, type Dirent, type Stats } from 'node:fs'
import { attempt } from '../../../system/attempt'
import { fileRules } from '../../../system/file-rules'

const ESCAPED_BYTE = /([\udc80-\udcff])/u

function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)))
}

function bytesOfName(name: string): Buffer {
  const parts = name.split(ESCAPED_BYTE)
  return Buffer.concat(parts.map((part, index) => Buffer.from(index % 2 ? [part.charCodeAt(0) - 0xdc00] : part)))
}

/** A path as node:fs must be given it. */
export function native(path: string): string | Buffer {
  return ESCAPED_BYTE.test(path) ? bytesOfName(path) : path
}

/** Of a link itself. Nothing, where the path cannot be reached. */
export function statsOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(native(path), { throwIfNoEntry: false }))
}

export function linkTarget(path: string): string {
  return nameFromBytes(readlinkSync(native(path), 'buffer'))
}

export interface Children {
  /** Sorted. */
  names: string[]
  /** Those that are folders, and not links to one. */
  folders: Set<string>
}

/** A folder whose own size passes this is listed entry by entry, so that it costs only its names. */
const HUGE_FOLDER_BYTES = 1024 * 1024

function* streamed(folder: string): Generator<Dirent> {
  const stream = opendirSync(native(folder), { encoding: 'latin1', bufferSize: 128 })
  try {
    for (let child; (child = stream.readSync());) yield child
  } finally {
    stream.closeSync()
  }
}

function gather<Name extends string | Buffer>(
  folder: string,
  entries: Iterable<Dirent<Name>>,
  decode: (name: Name) => string,
): Children {
  const children: Children = { names: [], folders: new Set() }
  for (const entry of entries) {
    const name = decode(entry.name)
    children.names.push(name)
    const mayBeFolder = fileRules.listsSomeFoldersAsLinks && entry.isSymbolicLink()
    if (mayBeFolder ? statsOf(`${folder}/${name}`)?.isDirectory() : entry.isDirectory()) children.folders.add(name)
  }
  children.names.sort()
  return children
}

function nameFromLatin1(name: string): string {
  return /[\x80-\xff]/.test(name) ? nameFromBytes(Buffer.from(name, 'latin1')) : name
}

/** Latin-1 is faster than buffers, and loses no byte. `ownBytes` is the folder's own size, where that is at hand. */
export function childrenOf(folder: string, ownBytes: number = Infinity): Children {
  try {
    const entries =
      ownBytes > HUGE_FOLDER_BYTES
        ? streamed(folder)
        : readdirSync(native(folder), { withFileTypes: true, encoding: 'latin1' })
    return gather(folder, entries, nameFromLatin1)
  } catch {
    // Where a file system gives no types, Node looks each name up, and for that needs it as bytes.
    return gather(folder, readdirSync(bytesOfName(folder), { withFileTypes: true, encoding: 'buffer' }), nameFromBytes)
  }
}
