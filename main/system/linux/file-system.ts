import { statfsSync } from 'node:fs'
import { readMounts, type Mount } from '../mount-table'
import { nativeLibrary } from '../native'
import type { FileSystem } from '../operating-system'
import { attributes } from '../posix/attributes'
import { folderLock } from '../posix/folder-lock'
import { folderCalls } from './folder-calls'

/** What statfs calls NFS, the three kinds of SMB, FUSE (as for sshfs and rclone), 9P and Ceph. */
const SHARE_TYPES = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x00c36400]

const libc = nativeLibrary(null, {
  flock: 'int int int',
  llistxattr: 'intptr_t void* void* size_t',
  lgetxattr: 'intptr_t void* void* void* size_t',
  lsetxattr: 'int void* void* void* size_t int',
})

export function localAmong(mounts: Map<string, Mount>): string[] {
  return [...mounts].flatMap(([root, { source, type }]) => {
    const isLocal = source.startsWith('/dev/') ? type !== 'squashfs' : type === 'zfs' || type === 'tmpfs'
    return isLocal && !/^\/(?:proc|sys|dev(?!\/shm))(?:\/|$)/.test(root) ? root : []
  })
}

export const fileSystem: FileSystem = {
  ...attributes({
    list: (path, names, size) => libc().llistxattr(path, names, size),
    get: (path, name, value, size) => libc().lgetxattr(path, name, value, size),
    set: (path, name, value) => libc().lsetxattr(path, name, value, value.length, 0),
    isPortable: (name) => name.startsWith('user.'),
  }),
  folderCalls,
  tryLock: folderLock((fd, operation) => libc().flock(fd, operation)),
  isOnlineOnly: () => false,
  localVolumes: () => localAmong(readMounts()),
  watchesTrees: false,
  isSilentShare: (folder) => SHARE_TYPES.includes(statfsSync(folder).type),
  mayBeHeld: () => false,
  accessAdvice: () => undefined,
}
