import { closeSync, openSync } from 'node:fs'
import type { FileSystem } from '../operating-system'

const OPERATIONS = { shared: 1, exclusive: 2 }
const LOCK_NB = 4

/** The kernel itself keeps a folder's locks, also on FAT, FUSE and shares, so the only refusal is another holder. */
export function folderLock(flock: (fd: number, operation: number) => number): FileSystem['tryLock'] {
  return (folder, kind) => {
    const fd = openSync(folder, 'r')
    let isLocked = false
    try {
      isLocked = flock(fd, OPERATIONS[kind] | LOCK_NB) === 0
    } finally {
      if (!isLocked) closeSync(fd)
    }
    return isLocked ? () => closeSync(fd) : undefined
  }
}
