// Writing one file, link or folder.
import { chmodSync, closeSync, fchmodSync, fstatSync, ftruncateSync, futimesSync } from 'node:fs'
import { lutimesSync, mkdirSync, openSync, readSync, symlinkSync, utimesSync, writeSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { fileRules } from '../../../../../system/file-rules'
import { fileSystem } from '../../../../../system/file-system'
import { hasCode } from '../../../../../system/files'
import { unlinkSync } from '../../../../../system/retrying-fs'
import { isUnsupported } from '../../../errors'
import { CHUNK_BYTES, type Sink } from '../../../files/content'
import { native, statsOf } from '../../../files/names'
import { createFile, writeBehind } from '../../../files/open-folders'
import type { Entry } from './manifest'

/** Large enough for an archive's block. */
const zeros = Buffer.alloc(4 * CHUNK_BYTES)
const SMALLEST_HOLE = 4096
/** Smaller files are better left to the system, which gathers many into one write. */
const WORTH_OWN_WRITE = 64 * 1024

export type Attributes = Pick<Entry, 'mode' | 'modifiedUs'> & Partial<Pick<Entry, 'extra'>>

/** A time for `utimes`, which takes a negative number to mean now, but reads text as it is written. */
function timeArgument(us: number): number | string {
  return us < 0 ? String((us - 0.25) / 1e6) : (us + 0.25) / 1e6
}

/** FAT and many shares have no modes, which is no reason to refuse them the content. */
function ifSupported(setAttribute: () => void): void {
  try {
    setAttribute()
  } catch (error) {
    if (!isUnsupported(error)) throw error
  }
}

export function writeAll(fd: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length;) done += writeSync(fd, bytes, done, bytes.length - done, position + done)
}

/** Before the mode, which may forbid it. A drive that cannot hold them loses nothing, since the manifest has them. */
function setExtended(path: string, { extra }: Attributes): void {
  for (const [name, value] of Object.entries(extra?.attributes ?? {}))
    fileSystem.writeAttribute(native(path), name, Buffer.from(value, 'base64'))
}

export function setTime(path: string, modifiedUs: number): void {
  ifSupported(() => utimesSync(native(path), timeArgument(modifiedUs), timeArgument(modifiedUs)))
}

export function writeLink(path: string, { content, modifiedUs }: Entry): void {
  symlinkSync(native(content), native(path))
  ifSupported(() => lutimesSync(native(path), timeArgument(modifiedUs), timeArgument(modifiedUs)))
}

export function restoreLink(path: string, entry: Entry): void {
  try {
    writeLink(path, entry)
  } catch (error) {
    const mayBeJunction = fileRules.hasJunctions && isAbsolute(entry.content) && !statsOf(entry.content)?.isFile()
    if (!mayBeJunction || !hasCode(error, 'EPERM')) throw error
    symlinkSync(entry.content, path, 'junction')
  }
}

/** Only once all that it holds is written, since writing changes its time and may need its permission. */
export function finishFolder(path: string, attributes: Attributes): void {
  const { mode, modifiedUs } = attributes
  setExtended(path, attributes)
  setTime(path, modifiedUs)
  ifSupported(() => chmodSync(native(path), mode))
}

/** Writes a file from its start. Runs of zeros become holes. */
class FileWriter {
  position = 0
  /** Whether everything so far was there already. */
  isAsFound: boolean
  private readonly fd: number
  private endsInHole = false

  /** With `isResumed`, the file exists, and is written only from the first byte that differs. */
  constructor(path: string, isResumed: boolean = false) {
    this.fd = isResumed ? openSync(native(path), 'r+') : createFile(path, 0o600)
    this.isAsFound = isResumed
  }

  write(chunk: Buffer): void {
    if (this.isAsFound && !this.holds(chunk)) {
      this.isAsFound = false
      ftruncateSync(this.fd, this.position)
    }
    this.endsInHole = chunk.length >= SMALLEST_HOLE && chunk[0] === 0 && chunk.equals(zeros.subarray(0, chunk.length))
    if (!this.isAsFound && !this.endsInHole) writeAll(this.fd, chunk, this.position)
    this.position += chunk.length
  }

  finish({ mode, modifiedUs }: Attributes): void {
    if (this.isAsFound ? fstatSync(this.fd).size > this.position : this.endsInHole)
      ftruncateSync(this.fd, this.position)
    const time = timeArgument(modifiedUs)
    ifSupported(() => futimesSync(this.fd, time, time))
    ifSupported(() => fchmodSync(this.fd, mode))
    if (this.position >= WORTH_OWN_WRITE) writeBehind(this.fd)
  }

  close(): void {
    closeSync(this.fd)
  }

  private holds(chunk: Buffer): boolean {
    const found = Buffer.allocUnsafe(chunk.length)
    return readSync(this.fd, found, 0, found.length, this.position) === found.length && found.equals(chunk)
  }
}

/** Has `fill` write the file, which must not exist unless it is resumed. Says whether anything had to be written. */
export function writeFile(path: string, fill: (sink: Sink) => Attributes, isResumed: boolean = false): boolean {
  const writer = new FileWriter(path, isResumed)
  try {
    const attributes = fill((chunk) => writer.write(chunk))
    setExtended(path, attributes)
    writer.finish(attributes)
    return !writer.isAsFound
  } finally {
    writer.close()
  }
}

function writeParts(folder: string, partBytes: number, fill: (sink: Sink) => Attributes): void {
  mkdirSync(native(folder))
  let count = 0
  let part: FileWriter | undefined
  const closePart = (): void => {
    const full = part
    part = undefined
    try {
      full?.finish({ mode: 0o600, modifiedUs: Date.now() * 1000 })
    } finally {
      full?.close()
    }
  }
  try {
    fill((chunk) => {
      if (part && part.position + chunk.length > partBytes) closePart()
      part ??= new FileWriter(`${folder}/part-${String(++count).padStart(6, '0')}`)
      part.write(chunk)
    })
  } finally {
    closePart()
  }
}

/**
 * As `writeFile`, for a snapshot's copy. A file that is too large for the drive, as 4 GB is for FAT, becomes a folder of
 * numbered parts, and `fill` is then called again.
 */
export function writeCopy(path: string, fill: (sink: Sink) => Attributes, isResumed: boolean = false): boolean {
  // The manifest has the true mode. The copy must be readable, to be verified and restored.
  const readable = ({ mode, modifiedUs, extra }: Attributes): Attributes => ({ mode: mode | 0o400, modifiedUs, extra })
  try {
    return writeFile(path, (sink) => readable(fill(sink)), isResumed)
  } catch (error) {
    if (!hasCode(error, 'EFBIG')) throw error
    const partBytes = Math.max(statsOf(path)?.size ?? 0, CHUNK_BYTES)
    unlinkSync(native(path))
    writeParts(path, partBytes, fill)
    return true
  }
}
