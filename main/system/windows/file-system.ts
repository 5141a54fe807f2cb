import { toNamespacedPath } from 'node:path'
import type { FileSystem } from '../operating-system'
import { checked, kernel32 } from './api'
import { tryLock } from './folder-lock'

const INVALID_FILE_ATTRIBUTES = -1
/** FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_RECALL_ON_OPEN and FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS. */
const ONLINE_ONLY = 0x1000 | 0x40000 | 0x400000
/** DRIVE_REMOVABLE, DRIVE_FIXED and DRIVE_RAMDISK. */
const LOCAL_DRIVE_TYPES = [2, 3, 6]
/** Node's names for a sharing violation and for denied access, which is how a rename onto an open file fails. */
const HELD_CODES = ['EBUSY', 'EPERM', 'EACCES']

/** From A: to Z:. */
export function driveLetters(): { drive: string; isInUse: boolean }[] {
  const mask = checked(kernel32().GetLogicalDrives())
  return [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter, bit) => ({
    drive: `${letter}:`,
    isInUse: (mask & (1 << bit)) !== 0,
  }))
}

export const fileSystem: FileSystem = {
  tryLock,
  readAttributes: () => new Map(),
  writeAttribute: () => false,

  isOnlineOnly(path) {
    const found = kernel32().GetFileAttributesW(toNamespacedPath(path.toString()))
    return found !== INVALID_FILE_ATTRIBUTES && (found & ONLINE_ONLY) !== 0
  },

  // Neither call reads a drive, so an empty card reader shows no prompt.
  localVolumes: () =>
    driveLetters()
      .flatMap(({ drive, isInUse }) => (isInUse ? `${drive}\\` : []))
      .filter((root) => LOCAL_DRIVE_TYPES.includes(kernel32().GetDriveTypeW(root))),

  watchesTrees: true,
  mayBeHeld: (error) => HELD_CODES.includes((error as NodeJS.ErrnoException | undefined)?.code ?? ''),
  accessAdvice: () => undefined,
}
