// A file name is bytes, and need not be UTF-8. As in Python, each byte of such a name above 127 becomes a lone
// surrogate (U+DC80 to U+DCFF), so that every name is a string that JSON can carry and that gives its bytes back.
import { isUtf8 } from 'node:buffer'
import { readdirSync, readlinkSync } from 'node:fs'
import { attempt } from './errors'

const ESCAPED_BYTE = /([\udc80-\udcff])/u

function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)))
}

export function bytesOfName(name: string): Buffer {
  const parts = name.split(ESCAPED_BYTE)
  return Buffer.concat(parts.map((part, index) => Buffer.from(index % 2 ? [part.charCodeAt(0) - 0xdc00] : part)))
}

/** A path as node:fs must be given it. */
export function native(path: string): string | Buffer {
  return ESCAPED_BYTE.test(path) ? bytesOfName(path) : path
}

/** A path for one line of a log or a terminal, with control characters and stray bytes written as `\xNN`. */
export function printable(path: string): string {
  const hex = (character: string): string => (character.charCodeAt(0) & 0xff).toString(16).padStart(2, '0')
  return path.replace(/[\p{Cc}\udc80-\udcff]/gu, (character) => `\\x${hex(character)}`)
}

export function linkTarget(path: string): string {
  return nameFromBytes(readlinkSync(native(path), 'buffer'))
}

export interface Child {
  name: string
  isFolder: boolean
}

/** A folder's contents, sorted by name. A link to a folder is not a folder. */
export function childrenOf(folder: string): Child[] {
  // Text is twice as fast as bytes, and shows where it has lost a byte.
  let children = attempt(() => readdirSync(native(folder), { withFileTypes: true }))?.map((child) => ({
    name: child.name,
    isFolder: child.isDirectory(),
  }))
  if (!children || children.some(({ name }) => name.includes('\ufffd'))) {
    children = readdirSync(bytesOfName(folder), { withFileTypes: true, encoding: 'buffer' }).map((child) => ({
      name: nameFromBytes(child.name),
      isFolder: child.isDirectory(),
    }))
  }
  return children.sort((a, b) => (a.name < b.name ? -1 : 1))
}

/** The order of a walk through sorted folders: all that a folder holds comes before the folder's next sibling. */
export function walksBefore(a: string, b: string): boolean {
  return a.replaceAll('/', '\0') < b.replaceAll('/', '\0')
}

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/')
}
