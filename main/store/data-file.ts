import { copyFile, mkdir, readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Adapter } from 'lowdb'
import { msg, type Text } from '../../shared/messages/text'
import { Failure, textOf } from '../../shared/problem'
import { fileSystem } from '../system/file-system'
import { hasCode, ifMissing, OWNER_FOLDER, replaceFile } from '../system/files'

/** Data that a later version wrote. It is never repaired or written over. */
export class NewerData extends Failure {
  constructor(path: string) {
    super(
      msg(
        '{path} was written by a newer version of Tickwheel, and has been left untouched. Update Tickwheel to open it.',
        { path },
      ),
    )
  }
}

/** Why a write to the data folder failed, as a clause. */
export function writeFailure(error: unknown): Text {
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) return msg('the disk that holds the data folder is full')
  if (fileSystem.mayBeHeld(error)) return msg('another program has the file open, or the data folder is read-only')
  if (hasCode(error, 'EROFS', 'EACCES', 'EPERM')) return msg('the data folder is read-only')
  return textOf(error)
}

export function sparePath(path: string): string {
  return `${path}.spare`
}

/** Nothing for a line that is damaged. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

/** The file's text, or nothing where there is no such file. */
export function readText(path: string): Promise<string | undefined> {
  return readFile(path).then((bytes) => new TextDecoder().decode(bytes), ifMissing(undefined))
}

/**
 * A lowdb adapter whose writes are atomic, synced and owner-only. Each write also goes to a spare, so that damage
 * to one file loses nothing. The spare is best effort: when only it fails, it still holds the generation before.
 */
export class DurableFile<Data> implements Adapter<Data> {
  constructor(
    private readonly path: string,
    private readonly version: number,
    private readonly stringify: (data: Data) => string = JSON.stringify,
  ) {}

  /** Throws a SyntaxError for a damaged file. The shape is the caller's to check. */
  async read(): Promise<Data | null> {
    const text = await readText(this.path)
    if (text === undefined) return null
    const data = JSON.parse(text) as { version?: unknown } | null
    if (typeof data?.version === 'number' && data.version > this.version) throw new NewerData(this.path)
    return (data ?? {}) as Data
  }

  async write(data: Data): Promise<void> {
    const text = this.stringify(data)
    await replaceFile(this.path, text)
    await replaceFile(sparePath(this.path), text).catch(() => {})
  }
}

/** The file's content, if it has the right shape. */
export async function readChecked<Data>(
  path: string,
  version: number,
  isValid: (data: unknown) => data is Data,
): Promise<Data | 'missing' | 'damaged'> {
  try {
    const data = await new DurableFile<unknown>(path, version).read()
    return data === null ? 'missing' : isValid(data) ? data : 'damaged'
  } catch (error) {
    if (error instanceof SyntaxError) return 'damaged'
    throw error
  }
}

/** What went wrong with a data file, found while reading it. */
export interface Damage {
  path: string
  /** Sentences: what was wrong, and what was recovered. */
  account: Text
}

/** Copies a damaged file to damaged/ before it is repaired. Returns the copy, or nothing if the file was missing. */
export async function keepDamaged(home: string, path: string, nowMs: number): Promise<string | undefined> {
  const stamp = new Date(nowMs).toISOString().replaceAll(':', '-')
  const copy = join(home, 'damaged', `${stamp}-${basename(path)}`)
  await mkdir(dirname(copy), { recursive: true, mode: OWNER_FOLDER })
  return copyFile(path, copy).then(() => copy, ifMissing(undefined))
}
