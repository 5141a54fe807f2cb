import { closeSync, fsyncSync, openSync } from 'node:fs'
import { copyFile, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Adapter } from 'lowdb'
import { messageOf } from '../../shared/problem'

export const OWNER_FILE = 0o600
export const OWNER_FOLDER = 0o700

/** Data that a later version wrote. It is never repaired or written over. */
export class NewerData extends Error {
  constructor(path: string) {
    super(
      `${path} was written by a newer version of Tickwheel, and has been left untouched. Update Tickwheel to open it.`,
    )
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code
}

/** Why a write to the data folder failed, as a clause. */
export function writeFailure(error: unknown): string {
  const code = errorCode(error)
  if (code === 'ENOSPC' || code === 'EDQUOT') return 'the disk that holds the data folder is full'
  if (code === 'EROFS' || code === 'EACCES' || code === 'EPERM') return 'the data folder is read-only'
  return messageOf(error)
}

/** Makes a new or renamed entry survive a power cut. Windows cannot open a folder, and journals names by itself. */
export function syncFolder(folder: string): void {
  if (process.platform === 'win32') return
  const descriptor = openSync(folder, 'r')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

export function sparePath(path: string): string {
  return `${path}.spare`
}

/** The file's text, or nothing where there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path))
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error
  }
}

async function replaceFile(path: string, text: string): Promise<void> {
  const temporary = `${path}.tmp`
  try {
    await writeFile(temporary, text, { mode: OWNER_FILE, flush: true })
    await rename(temporary, path)
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {})
    throw error
  }
}

/**
 * A lowdb adapter whose writes are atomic, synced and owner-only. Each write also goes to a spare, so that damage
 * to one file loses nothing. The spare is best effort: when only it fails, it still holds the generation before.
 */
export class DurableFile<Data> implements Adapter<Data> {
  constructor(
    private readonly path: string,
    private readonly version: number,
    private readonly format: { parse(text: string): unknown; stringify(data: Data): string } = JSON,
  ) {}

  /** Throws a SyntaxError for a damaged file. The shape is the caller's to check. */
  async read(): Promise<Data | null> {
    const text = await readText(this.path)
    if (text === undefined) return null
    const data = this.format.parse(text) as { version?: unknown } | null
    if (typeof data?.version === 'number' && data.version > this.version) throw new NewerData(this.path)
    return (data ?? {}) as Data
  }

  async write(data: Data): Promise<void> {
    const text = this.format.stringify(data)
    await replaceFile(this.path, text)
    await replaceFile(sparePath(this.path), text).catch(() => {})
    syncFolder(dirname(this.path))
  }
}

/** What went wrong with a data file, found while reading it. */
export interface Damage {
  path: string
  /** Sentences: what was wrong, and what was recovered. */
  account: string
}

/** Copies a damaged file to damaged/ before it is repaired. Returns the copy, or nothing if the file was missing. */
export async function keepDamaged(home: string, path: string, nowMs: number): Promise<string | undefined> {
  const stamp = new Date(nowMs).toISOString().replaceAll(':', '-')
  const copy = join(home, 'damaged', `${stamp}-${basename(path)}`)
  await mkdir(dirname(copy), { recursive: true, mode: OWNER_FOLDER })
  try {
    await copyFile(path, copy)
    return copy
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error
  }
}
