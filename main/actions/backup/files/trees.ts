// Making, moving and removing whole trees on the drive.
import { randomBytes } from 'node:crypto'
import { chmodSync, lstatSync, mkdirSync } from 'node:fs'
import { attempt } from '../../../system/attempt'
import { hasCode } from '../../../system/files'
import { renameSync, rmdirSync, unlinkSync } from '../../../system/retrying-fs'
import { succeeds } from '../errors'
import type { Meter } from '../meter'
import { parentOf } from '../paths'
import { childrenOf, native, statsOf } from './names'

export function temporaryName(kind: 'unfinished' | 'discarded'): string {
  return `.${kind}-${randomBytes(6).toString('hex')}`
}

/** Makes the folder and those above it, but never `top`: nothing may be written to a mount point whose drive has gone. */
export function makeFolders(top: string, folder: string): void {
  if (folder === '') return
  try {
    mkdirSync(native(`${top}/${folder}`))
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return
    if (!hasCode(error, 'ENOENT') || !folder.includes('/')) throw error
    makeFolders(top, parentOf(folder))
    mkdirSync(native(`${top}/${folder}`))
  }
}

/** Does work that creates `top/path`, and makes the folders above it if they turn out to be missing. */
export function withFolders<T>(top: string, path: string, create: (target: string) => T): T {
  try {
    return create(`${top}/${path}`)
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error
    // Another thread may be making them too.
    attempt(() => makeFolders(top, parentOf(path)))
    if (!statsOf(`${top}/${parentOf(path)}`)) makeFolders(top, parentOf(path))
    return create(`${top}/${path}`)
  }
}

export function move(from: string, top: string, path: string): void {
  withFolders(top, path, (target) => renameSync(native(from), native(target)))
}

/** Lets its owner write in a read-only folder. Gives the function that puts the mode back. */
export function unlock(folder: string): () => void {
  const mode = (statsOf(folder)?.mode ?? 0o700) & 0o7777
  if ((mode & 0o700) === 0o700 || !succeeds(() => chmodSync(native(folder), mode | 0o700))) return () => {}
  return () => void attempt(() => chmodSync(native(folder), mode))
}

/** A file or a folder, which need not exist. Unlike `rm`, it empties read-only folders. */
export function removeTree(path: string, meter?: Meter): void {
  const stats = statsOf(path)
  if (!stats) return
  if (!stats.isDirectory()) return unlinkSync(native(path))
  unlock(path)
  const { names, folders } = childrenOf(path)
  for (const name of names) {
    meter?.pulse()
    if (folders.has(name)) removeTree(`${path}/${name}`, meter)
    else unlinkSync(native(`${path}/${name}`))
  }
  rmdirSync(native(path))
}

/** Moves a file or folder to `to`, in as few steps as it can. Folders are merged, and a file replaces what is there. */
export function mergeTree(from: string, to: string, meter: Meter): void {
  meter.pulse()
  const there = statsOf(to)
  const isFolder = lstatSync(native(from)).isDirectory()
  if (there?.isDirectory() && isFolder) {
    for (const name of childrenOf(from).names) mergeTree(`${from}/${name}`, `${to}/${name}`, meter)
    return rmdirSync(native(from))
  }
  if (there && (isFolder || there.isDirectory())) removeTree(to, meter)
  renameSync(native(from), native(to))
}

/** Each folder takes a whole cluster, which on exFAT is 128 kB. Says whether this one went too. */
export function removeEmptyFolders(folder: string, meter: Meter): boolean {
  meter.pulse()
  const { names, folders } = childrenOf(folder)
  const left = names.filter((name) => !folders.has(name) || !removeEmptyFolders(`${folder}/${name}`, meter))
  return left.length === 0 && succeeds(() => rmdirSync(native(folder)))
}

/** The paths of all but folders, from `top`. */
export function* filesIn(top: string, folder: string = ''): Generator<string> {
  const { names, folders } = childrenOf(`${top}/${folder}`)
  for (const name of names) {
    if (folders.has(name)) yield* filesIn(top, `${folder}${name}/`)
    else yield folder + name
  }
}
