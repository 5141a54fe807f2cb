import { homedir } from 'node:os'
import { resolve } from 'node:path'
import envPaths from 'env-paths'

export function dataFolder(): string {
  return resolve(process.env.TICKWHEEL_HOME || envPaths('tickwheel', { suffix: '' }).data)
}

/** A job's path as an absolute one. `~` is the home folder, and so is the base of a relative path. */
export function expandPath(path: string): string {
  return resolve(homedir(), path.replace(/^~(?=$|[\\/])/, '.'))
}
