import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

export function dataFolder(): string {
  return resolve(process.env.TICKWHEEL_HOME || envPaths('tickwheel', { suffix: '' }).data)
}

/** What backups note on this computer. */
export function notesFolder(home: string): string {
  return join(home, 'backups')
}

/** The page that takes a browser to `serve`, with its token. */
export function redirectFile(home: string): string {
  return join(home, 'open.html')
}

/** On Windows, the name of the engine's pipe and the keys to it. */
export function pipeFile(home: string): string {
  return join(home, 'engine.pipe')
}

/** A job's path as an absolute one. `~` is the home folder, and so is the base of a relative path. */
export function expandPath(path: string): string {
  return resolve(homedir(), path.replace(/^~(?=$|[\\/])/, '.'))
}
