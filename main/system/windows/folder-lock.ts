import { closeSync, constants, openSync } from 'node:fs'
import { join } from 'node:path'
import type { LockKind } from '../operating-system'

export const LOCK_FILE = 'tickwheel.lock'
/** UV_FS_O_EXLOCK: the file opens only if nobody else has it open, and then nobody else can open it. */
const UNSHARED = 0x10000000
const FLAGS = { shared: constants.O_RDONLY, exclusive: constants.O_RDWR | UNSHARED }

/** A folder that is open unshared could not be listed, so a file in it stands for it. */
export function tryLock(folder: string, kind: LockKind): (() => void) | undefined {
  try {
    const fd = openSync(join(folder, LOCK_FILE), FLAGS[kind] | constants.O_CREAT)
    return () => closeSync(fd)
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    if (code === 'EBUSY') return undefined
    // Nothing can be pruned from a drive that takes no writes.
    if (kind === 'shared' && ['EROFS', 'EPERM', 'EACCES', 'ENOSPC'].includes(code)) return () => {}
    throw error
  }
}
