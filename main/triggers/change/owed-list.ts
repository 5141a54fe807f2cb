// The file that TICKWHEEL_CHANGES names: full paths, one on each line.
import { randomUUID } from 'node:crypto'
import { readFile, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { batches } from '../../system/batches'
import { ifMissing, replaceFile } from '../../system/files'
import type { Watch } from '../watcher'

/** A name with a line break in it is given by its folder. */
export function listable(path: string): string {
  return /[\r\n]/.test(path) ? listable(dirname(path)) : path
}

function* linesOf(paths: Iterable<string>): Generator<string> {
  for (const batch of batches(paths, 2000)) yield batch.map((path) => `${path}\n`).join('')
}

async function readList(file: string | undefined): Promise<string[]> {
  const text = file === undefined ? '' : await readFile(file, 'utf8').catch(ifMissing(''))
  return text.split('\n').slice(0, -1)
}

/**
 * Writes a new list: what the job owed and is not `gone`, and what has `changed`. Then calls `commit` with it, in a turn
 * in which the job still owes what was read. Another watcher of the job, or the end of a run, may come between.
 */
export async function writeOwedList(
  watch: Watch,
  { changed, gone }: Record<'changed' | 'gone', ReadonlySet<string>>,
  commit: (file: string, paths: Set<string>) => void,
): Promise<void> {
  while (!watch.signal.aborted) {
    const earlier = watch.owed()?.file
    const kept = (await readList(earlier)).filter((path) => !gone.has(path))
    const paths = new Set([...kept, ...changed])
    const file = `${watch.filePrefix}-${randomUUID().slice(0, 8)}.txt`
    await replaceFile(file, linesOf(paths))
    if (watch.owed()?.file === earlier && !watch.signal.aborted) return commit(file, paths)
    await rm(file)
  }
}
