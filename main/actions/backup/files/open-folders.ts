// Calls on one file, for work that goes through many files folder by folder.
//
// The system looks up each part of a path at every call, and on a share or a drive in user space each part may be a
// round trip. So the last folders are kept open where the system allows it, and a file is asked for by its name alone.
// Whatever does not succeed in that way is asked again through Node, by its whole path, which gives the usual error.
import { closeSync, constants, fstatSync, linkSync, lstatSync, openSync } from 'node:fs'
import { fileRules } from '../../../system/file-rules'
import { fileSystem } from '../../../system/file-system'
import type { FileStats, FolderCalls } from '../../../system/operating-system'
import { renameSync } from '../../../system/retrying-fs'
import { native } from './names'

/** A file may have become a link or a pipe since it was listed: neither is followed or waited for. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
const CREATE_FLAGS = constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL
/** From there on, the system reads ahead by itself. */
const READ_AHEAD_BYTES = 1024 * 1024
/** Node refuses a zero byte, and `native` knows the bytes of a name that is not UTF-8. */
const NEEDS_NODE = /[\0\ud800-\udfff]/u

/** Only during `inOpenFolders`. */
let calls: FolderCalls | undefined

class OpenFolder {
  fd = -1
  private path: string | undefined

  /** Opens the file's folder, and gives the file's name. Nothing, where the whole path must be used. */
  enter(file: string): string | undefined {
    // A path that is too long must fail here too, or it would be found and then could not be opened.
    if (!calls || file.length * 3 > fileRules.longestPathBytes) return undefined
    const slash = file.lastIndexOf('/')
    const [path, name] = [file.slice(0, slash), file.slice(slash + 1)]
    if (path !== this.path || this.fd < 0) {
      this.close()
      this.path = path
      if (slash >= 0 && !NEEDS_NODE.test(path)) this.fd = calls.openFolder(path) ?? -1
    }
    return this.fd < 0 || NEEDS_NODE.test(name) ? undefined : name
  }

  close(): void {
    if (this.fd >= 0) closeSync(this.fd)
    this.fd = -1
  }
}

const [origin, target] = [new OpenFolder(), new OpenFolder()]

/** The work must move no folder, since one that is open would still be taken for its old path. */
export function inOpenFolders<T>(work: () => T): T {
  calls = fileSystem.folderCalls?.()
  try {
    return work()
  } finally {
    calls = undefined
    origin.close()
    target.close()
  }
}

/** Of a link itself. Nothing, where the place is free. */
export function existing(path: string): FileStats | undefined {
  const name = target.enter(path)
  const found = name && calls?.stat(target.fd, name)
  return found === 'absent' ? undefined : found || lstatSync(native(path), { throwIfNoEntry: false })
}

export function statsOfOpen(fd: number): FileStats {
  return calls?.statOpen(fd) ?? fstatSync(fd)
}

function openInFolder(folder: OpenFolder, path: string, flags: number, mode: number = 0): number | undefined {
  const name = folder.enter(path)
  return name ? calls?.open(folder.fd, name, flags, mode) : undefined
}

export function openToRead(path: string): number {
  return openInFolder(origin, path, READ_FLAGS) ?? openSync(native(path), READ_FLAGS)
}

export function createFile(path: string, mode: number): number {
  return openInFolder(target, path, CREATE_FLAGS, mode) ?? openSync(native(path), CREATE_FLAGS, mode)
}

export function linkFile(from: string, to: string): void {
  const [name, newName] = [origin.enter(from), target.enter(to)]
  if (!(name && newName && calls?.link(origin.fd, name, target.fd, newName))) linkSync(native(from), native(to))
}

/** Both are in one folder. */
export function renameFile(from: string, to: string): void {
  const [name, newName] = [target.enter(from), target.enter(to)]
  if (!(name && newName && calls?.rename(target.fd, name, target.fd, newName))) renameSync(native(from), native(to))
}

/** False only where an open file surely has no extended attributes, which is quicker to learn than by its path. */
export function mayHaveAttributes(fd: number): boolean {
  return !calls?.hasNoAttributes(fd)
}

let blocksRead = 0

/**
 * Has the drive start on files that will be read soon. It then works on many at once, and while others are hashed.
 * That costs an opening each, which is spared for as long as all that this process reads comes from the cache.
 */
export function readAhead(paths: string[]): void {
  const { fsRead } = process.resourceUsage()
  if (fsRead === blocksRead) return
  blocksRead = fsRead
  for (const path of paths) {
    const fd = openInFolder(origin, path, READ_FLAGS)
    if (fd === undefined) continue
    calls?.willRead(fd, READ_AHEAD_BYTES)
    closeSync(fd)
  }
}

/** Has the drive write a file while the next ones are copied. This is no flush. */
export function writeBehind(fd: number): void {
  calls?.startWriting(fd)
}
