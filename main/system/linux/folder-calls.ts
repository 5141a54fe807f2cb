import { constants } from 'node:os'
import { attempt } from '../attempt'
import { lastErrorNumber, nativeLibrary } from '../native'
import type { FileStats, FolderCalls } from '../operating-system'

/** The numbers and layouts here are those of these processors. */
const PROCESSORS = ['x64', 'arm64']
const AT_FDCWD = -100
const AT_SYMLINK_NOFOLLOW = 0x100
const AT_NO_AUTOMOUNT = 0x800
const AT_EMPTY_PATH = 0x1000
const O_CLOEXEC = 0o2000000
const O_PATH = 0o10000000
const STATX_BASIC_STATS = 0x7ff
const POSIX_FADV_WILLNEED = 3
const SYNC_FILE_RANGE_WRITE = 2
const [S_IFMT, S_IFREG, S_IFDIR, S_IFLNK] = [0o170000, 0o100000, 0o040000, 0o120000]

const libc = nativeLibrary(null, {
  openat: 'int int str int uint',
  statx: 'int int str int uint void*',
  linkat: 'int int str int str int',
  renameat: 'int int str int str',
  flistxattr: 'intptr_t int void* size_t',
  posix_fadvise: 'int int int64 int64 int',
  sync_file_range: 'int int int64 int64 uint',
})

/** A `struct statx`. */
const answer = Buffer.alloc(256)
const fields = new DataView(answer.buffer)
const int64At = (offset: number): number => fields.getInt32(offset + 4, true) * 2 ** 32 + fields.getUint32(offset, true)
const uint64At = (offset: number): number =>
  fields.getUint32(offset + 4, true) * 2 ** 32 + fields.getUint32(offset, true)
/** Rounded as Node does it, since times from both are compared. */
const timeAt = (offset: number): number => int64At(offset) * 1000 + fields.getUint32(offset + 8, true) / 1e6

/** What the last call of `statx` found. */
class Answer implements FileStats {
  readonly uid = fields.getUint32(20, true)
  readonly gid = fields.getUint32(24, true)
  readonly mode = fields.getUint16(28, true)
  readonly ino = uint64At(32)
  readonly size = uint64At(40)
  readonly blocks = uint64At(48)
  readonly ctimeMs = timeAt(96)
  readonly mtimeMs = timeAt(112)

  isFile(): boolean {
    return (this.mode & S_IFMT) === S_IFREG
  }

  isDirectory(): boolean {
    return (this.mode & S_IFMT) === S_IFDIR
  }

  isSymbolicLink(): boolean {
    return (this.mode & S_IFMT) === S_IFLNK
  }
}

function descriptor(result: number): number | undefined {
  return result < 0 ? undefined : result
}

function statx(fd: number, name: string, flags: number): FileStats | undefined {
  return libc().statx(fd, name, flags, STATX_BASIC_STATS, answer) === 0 ? new Answer() : undefined
}

const calls: FolderCalls = {
  openFolder: (path) => descriptor(libc().openat(AT_FDCWD, `${path}/`, O_PATH | O_CLOEXEC, 0)),
  open: (folder, name, flags, mode) => descriptor(libc().openat(folder, name, flags | O_CLOEXEC, mode)),
  link: (fromFolder, from, toFolder, to) => libc().linkat(fromFolder, from, toFolder, to, 0) === 0,
  rename: (fromFolder, from, toFolder, to) => libc().renameat(fromFolder, from, toFolder, to) === 0,
  hasNoAttributes: (fd) => libc().flistxattr(fd, null, 0) === 0,
  willRead: (fd, bytes) => void libc().posix_fadvise(fd, 0, bytes, POSIX_FADV_WILLNEED),
  startWriting: (fd) => void libc().sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE),
  statOpen: (fd) => statx(fd, '', AT_EMPTY_PATH),

  stat(folder, name) {
    const stats = statx(folder, name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT)
    return stats ?? (lastErrorNumber() === constants.errno.ENOENT ? 'absent' : undefined)
  },
}

/** Older versions of musl have no `statx`. */
export function folderCalls(): FolderCalls | undefined {
  return PROCESSORS.includes(process.arch) && attempt(libc) ? calls : undefined
}
