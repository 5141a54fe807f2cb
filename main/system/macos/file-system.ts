import { execFileSync } from 'node:child_process'
import { msg } from '../../../shared/messages/text'
import { nativeLibrary } from '../native'
import type { FileSystem } from '../operating-system'
import { attributes, cString } from '../posix/attributes'
import { folderLock } from '../posix/folder-lock'

/** Both XATTR_NOFOLLOW and FSOPT_NOFOLLOW. */
const NOFOLLOW = 1
const ATTR_BIT_MAP_COUNT = 5
const ATTR_CMN_FLAGS = 0x40000
const SF_DATALESS = 0x40000000
/** The system keeps these for its own security rules and storage, and refuses or rewrites them on a copy. */
const SYSTEM_ATTRIBUTE = /^com\.apple\.(?:system\.|rootless|macl$|provenance$|decmpfs$|fileprovider\.)/

const libc = nativeLibrary('/usr/lib/libSystem.B.dylib', {
  flock: 'int int int',
  listxattr: 'intptr_t void* void* size_t int',
  getxattr: 'intptr_t void* void* void* size_t uint32 int',
  setxattr: 'int void* void* void* size_t uint32 int',
  getattrlist: 'int void* void* void* size_t ulong',
})

/** The local volumes that the Finder shows, from lines such as `/dev/disk4s1 on /Volumes/USB (exfat, local)`. */
export function parseMounts(listing: string): string[] {
  return [...listing.matchAll(/^.+? on (\/.*) \((.+)\)$/gm)].flatMap(([, root = '', options = '']) => {
    const flags = options.split(', ')
    return flags.includes('local') && !flags.includes('nobrowse') ? root : []
  })
}

export const fileSystem: FileSystem = {
  ...attributes({
    list: (path, names, size) => libc().listxattr(path, names, size, NOFOLLOW),
    get: (path, name, value, size) => libc().getxattr(path, name, value, size, 0, NOFOLLOW),
    set: (path, name, value) => libc().setxattr(path, name, value, value.length, 0, NOFOLLOW),
    isPortable: (name) => !SYSTEM_ATTRIBUTE.test(name),
  }),

  tryLock: folderLock((fd, operation) => libc().flock(fd, operation)),

  isOnlineOnly(path) {
    // A struct attrlist that asks for the file's flags. The answer is its own length, and then the flags.
    const request = Buffer.from(Uint32Array.of(ATTR_BIT_MAP_COUNT, ATTR_CMN_FLAGS, 0, 0, 0, 0).buffer)
    const answer = Buffer.alloc(8)
    const status = libc().getattrlist(cString(path), request, answer, answer.length, NOFOLLOW)
    return status === 0 && (answer.readUInt32LE(4) & SF_DATALESS) !== 0
  },

  localVolumes: () => parseMounts(execFileSync('/sbin/mount', { encoding: 'utf8' })),
  watchesTrees: true,
  mayBeHeld: () => false,

  // A file's own permissions give EACCES. The privacy settings give EPERM.
  accessAdvice: (error) =>
    (error as NodeJS.ErrnoException | undefined)?.code === 'EPERM'
      ? msg(
          'macOS denies access; allow Tickwheel in System Settings > Privacy & Security, under Files & Folders or Full Disk Access',
        )
      : undefined,
}
