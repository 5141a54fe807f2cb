// A drive is known by a marker file, because an empty mount point and another disk both exist at the same path.
// The user's own programs may delete a marker (`rsync --delete`) or refuse a folder that has one (`borg init`), so
// their folders are also known by a fingerprint, which needs nothing in the folder. All of this may block.
import { randomUUID } from 'node:crypto'
import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, parse, relative, sep } from 'node:path'
import type { DriveMark } from '../../shared/backups'
import { attempt } from '../system/attempt'
import { fileSystem } from '../system/file-system'
import { hasCode } from '../system/files'
import { readMounts, type Mount } from '../system/mount-table'

export const MARKER_NAME = '.tickwheel-drive'

/** Linux file systems that give a folder a lasting inode and a birth time. */
const WITH_BIRTH_TIMES = /^(?:ext4|btrfs|xfs|f2fs|zfs|tmpfs|overlay|bcachefs)$/

/** One of a job's drives. `path` is absolute. */
export interface Drive extends Omit<DriveMark, 'also' | 'mayMove'> {
  path: string
}

/** The mount that holds this real path. */
function mountAt(path: string): (Mount & { point: string }) | undefined {
  const mounts = readMounts()
  let point = path
  while (!mounts.has(point) && dirname(point) !== point) point = dirname(point)
  const mount = mounts.get(point)
  return mount && { ...mount, point }
}

function mountPointOf(path: string): string {
  let folder = realpathSync.native(path)
  const { dev } = statSync(folder)
  while (dirname(folder) !== folder && statSync(dirname(folder)).dev === dev) folder = dirname(folder)
  return folder
}

export function readMarker(folder: string): string | undefined {
  try {
    return /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/.exec(readFileSync(join(folder, MARKER_NAME), 'utf8'))?.[0]
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined
    throw error
  }
}

/** The serial number that the volume got when it was formatted. */
function volumeSerial(device: string): string | undefined {
  const index = '/dev/disk/by-uuid'
  return attempt(() => readdirSync(index).find((name) => realpathSync(join(index, name)) === realpathSync(device)))
}

/** Differs for another drive at the same path, and for the empty folder that is left once a drive is unmounted. */
function fingerprintOf(path: string): string {
  const folder = realpathSync.native(path)
  const { ino, birthtimeNs } = statSync(folder, { bigint: true })
  const mount = mountAt(folder)
  if (mount && WITH_BIRTH_TIMES.test(mount.type) && birthtimeNs > 0) return `folder ${ino} ${birthtimeNs}`
  const { blocks, bsize } = statfsSync(folder)
  if (!mount) return `folder ${birthtimeNs} on ${blocks * bsize}`
  // A device's name changes from one day to the next, and a share's size may.
  const volume = mount.source.startsWith('/dev/') ? (volumeSerial(mount.source) ?? blocks * bsize) : mount.source
  return `${mount.type} ${volume} ${relative(mount.point, folder)}`
}

/** Equal for two paths that one failing disk would take together. Linux also tells which disk a partition is on. */
export function diskOf(path: string): string {
  const source = mountAt(realpathSync.native(path))?.source ?? ''
  const entry = attempt(() => realpathSync(join('/sys/class/block', basename(realpathSync(source)))))
  if (!source.startsWith('/dev/') || entry === undefined) return String(statSync(path).dev)
  return existsSync(join(entry, 'partition')) ? dirname(entry) : entry
}

export interface Sighting {
  markerId?: string
  fingerprint: string
  isEmpty: boolean
  /** It is on the volume of the system or of the home folder, as an empty mount point is. */
  isOnOwnDisk: boolean
  mountPoint: string
  freeBytes: number
}

/** What is at the path now. */
export function look(folder: string): Sighting {
  const markerId = readMarker(folder)
  const mountPoint = mountPointOf(folder)
  const { bavail, bsize } = statfsSync(folder)
  return {
    markerId,
    fingerprint: fingerprintOf(folder),
    isEmpty: markerId === undefined && readdirSync(folder).length === 0,
    isOnOwnDisk: mountPoint === '/' || mountPoint === attempt(() => mountPointOf(homedir())),
    mountPoint,
    freeBytes: bavail * bsize,
  }
}

/**
 * Looks for these drives' markers under other letters and mount points. It is not known how much of the old path was the
 * mount point, so each of its endings is tried. The system's own volumes are left out: a copy there is no drive.
 */
export function search(drives: Drive[]): Drive[] {
  const own = [parse(homedir()).root, attempt(() => mountPointOf(homedir()))]
  const volumes = fileSystem.localVolumes().filter((each) => !own.includes(each))
  return drives.flatMap((drive) => {
    const parts = drive.path.slice(parse(drive.path).root.length).split(sep)
    const endings = [[], ...parts.map((_, index) => parts.slice(-index - 1))]
    const folders = volumes.flatMap((volume) => endings.map((ending) => join(volume, ...ending)))
    const path = folders.find((folder) => attempt(() => readMarker(folder)) === drive.id)
    return path === undefined ? [] : { ...drive, path }
  })
}

/** Gives the folder a marker, unless it has one. An empty folder of the user's own programs stays empty. */
export function mark({ folder, isUsers }: { folder: string; isUsers: boolean }): Sighting & { markerId: string } {
  const sighting = look(folder)
  if (!isUsers) accessSync(folder, constants.W_OK)
  const markerId = sighting.markerId ?? randomUUID()
  // eslint-disable-next-line tickwheel/no-bare-text -- part of the format on the drive
  const text = `Tickwheel drive marker, format 1. Jobs that need this drive wait until they find this file.\n${markerId}\n`
  if (!sighting.markerId && !(isUsers && sighting.isEmpty))
    writeFileSync(join(folder, MARKER_NAME), text, { flush: true })
  return { ...sighting, markerId }
}
