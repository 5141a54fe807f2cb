// Getting files from the system's cache onto the drive.
import { execFile } from 'node:child_process'
import { chmodSync, closeSync, fsyncSync, lstatSync, openSync, readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { attempt } from '../../../../../system/attempt'
import { fileRules } from '../../../../../system/file-rules'
import { syncFolderSync } from '../../../../../system/files'
import { failure, isUnsupported } from '../../../errors'
import { childrenOf, native } from '../../../files/names'
import type { Meter } from '../../../meter'

const LOOK_EVERY_MS = 5000

export function flushFile(path: string): void {
  const fd = openSync(native(path), fileRules.flushNeedsWriting ? 'r+' : 'r')
  try {
    fsyncSync(fd)
  } catch (error) {
    if (!isUnsupported(error)) throw error
  } finally {
    closeSync(fd)
  }
}

/** Each new file by itself. A file with other links was flushed with the snapshot that first held it. */
export function flushEach(folder: string, meter: Meter): void {
  const { names, folders } = childrenOf(folder)
  for (const name of names) {
    meter.pulse()
    const path = `${folder}/${name}`
    if (folders.has(name)) {
      flushEach(path, meter)
      continue
    }
    const stats = lstatSync(native(path))
    if (!stats.isFile() || stats.nlink > 1) continue
    const isLocked = fileRules.flushNeedsWriting && (stats.mode & 0o200) === 0
    if (isLocked) chmodSync(native(path), stats.mode | 0o200)
    flushFile(path)
    if (isLocked) chmodSync(native(path), stats.mode)
  }
  syncFolderSync(native(folder))
}

function unwrittenKilobytes(): number {
  const figures =
    attempt(() => readFileSync('/proc/meminfo', 'utf8'))?.matchAll(/^(?:Dirty|Writeback):\s+(\d+)/gm) ?? []
  return [...figures].reduce((sum, [, figure]) => sum + Number(figure), 0)
}

/**
 * Flushes the whole file system that this file is on, a hundred times faster than file by file, and says whether that
 * was possible. Only Linux has the call, and Node does not offer it, so it is asked of `sync`.
 */
export async function flushDrive(file: string, meter: Meter): Promise<boolean> {
  if (!fileRules.flushesWholeDrives) return false
  // A slow stick can take longer than a task may stay silent. It is alive for as long as the backlog shrinks.
  let least = Infinity
  const watch = setInterval(() => {
    const now = unwrittenKilobytes()
    if (now < least && !meter.stopped) meter.pulse()
    least = Math.min(least, now)
  }, LOOK_EVERY_MS)
  try {
    await promisify(execFile)('sync', ['-f', file], { env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' } })
  } catch (error) {
    // It ran and the drive failed. The system reports that once, so a second try would seem to work.
    const { stderr } = error as { stderr?: string }
    if (stderr?.includes('error syncing')) throw failure(/space|quota/.test(stderr) ? 'ENOSPC' : 'EIO', stderr.trim())
    return false
  } finally {
    clearInterval(watch)
  }
  // A file system in user space may hear only of a single file's flush.
  flushFile(file)
  return true
}
