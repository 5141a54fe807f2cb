import { statfsSync, type Stats } from 'node:fs'
import type { Space } from '../../../../shared/backups'
import { attempt } from '../../../system/attempt'

/** The quarter makes up for the rounding in a float of milliseconds. */
export function microseconds(ms: number): number {
  return Math.floor(ms * 1000 + 0.25)
}

/** Folders are known by their inode, whatever path leads to them. */
export function isSameFolder(a: Stats | undefined, b: Stats | undefined): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev
}

export function spaceAt(folder: string): Space | undefined {
  const stats = attempt(() => statfsSync(folder))
  return stats?.blocks ? { freeBytes: stats.bavail * stats.bsize, totalBytes: stats.blocks * stats.bsize } : undefined
}
