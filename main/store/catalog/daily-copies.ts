import { createReadStream } from 'node:fs'
import { constants, copyFile, mkdir, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { OWNER_FOLDER } from '../../system/files'
import { rm } from '../../system/retrying-fs'

const COPIES_KEPT = 30

export function copyPath(home: string, date: string): string {
  return join(home, 'copies', `jobs-${date}.json`)
}

/** Newest first. */
export async function copyDates(home: string): Promise<string[]> {
  const names = await readdir(join(home, 'copies')).catch(() => [])
  return names
    .flatMap((name) => /^jobs-(\d{4}-\d\d-\d\d)\.json$/.exec(name)?.[1] ?? [])
    .sort()
    .reverse()
}

/** Each job has a line of its own, so a copy need not be parsed to count them. */
export async function countJobs(path: string): Promise<number> {
  const start = '\n{"job":'
  let count = 0
  let rest = ''
  for await (const block of createReadStream(path, 'latin1')) {
    const parts = (rest + block).split(start)
    count += parts.length - 1
    rest = (parts.at(-1) ?? '').slice(-start.length)
  }
  return count
}

/** Keeps the job list as it was before the day's first edit. */
export async function keepDailyCopy(home: string, source: string, date: string): Promise<void> {
  try {
    await mkdir(join(home, 'copies'), { recursive: true, mode: OWNER_FOLDER })
    await copyFile(source, copyPath(home, date), constants.COPYFILE_EXCL)
    for (const old of (await copyDates(home)).slice(COPIES_KEPT)) await rm(copyPath(home, old))
  } catch {
    // The day has its copy already. A disk that cannot be written is reported by the edit itself.
  }
}
