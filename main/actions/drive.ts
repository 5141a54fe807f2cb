// A drive is known by a marker file, because an empty mount point and another disk both exist at the same path.
import { randomUUID } from 'node:crypto'
import { readFile, realpath, stat, statfs, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { DriveMark } from '../../shared/backups'
import { InvalidInput } from '../../shared/problem'
import { sizeWords } from '../../shared/size'
import { expandPath } from '../system/paths'
import { causeOf, codeOf } from './backup/errors'

export const MARKER_NAME = '.tickwheel-drive'

const PRESENCE_WAIT_MS = 3000
/** Long enough for a sleeping disk to spin up. */
const MARKING_WAIT_MS = 20_000

const reading = new Map<string, Promise<string | undefined>>()
const marking = new Map<string, ReturnType<typeof mark>>()

/** A call to a dead share holds one of Node's few I/O threads, so those who ask about one folder share one call. */
function shared<T>(open: Map<string, Promise<T>>, folder: string, work: (folder: string) => Promise<T>): Promise<T> {
  const result = open.get(folder) ?? work(folder).finally(() => open.delete(folder))
  open.set(folder, result)
  return result
}

function within<T>(waitMs: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), waitMs)))
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}

async function readMarker(folder: string): Promise<string | undefined> {
  const text = await readFile(join(folder, MARKER_NAME), 'utf8')
  return /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/.exec(text)?.[0]
}

async function writeMarker(folder: string): Promise<string> {
  const id = randomUUID()
  const text = `Tickwheel drive marker, format 1. Jobs that need this drive wait until they find this file.\n${id}\n`
  await writeFile(join(folder, MARKER_NAME), text, { flush: true })
  return id
}

async function mountPointOf(path: string): Promise<string> {
  let folder = await realpath(path)
  const { dev } = await stat(folder)
  while (dirname(folder) !== folder && (await stat(dirname(folder))).dev === dev) folder = dirname(folder)
  return folder
}

async function volumeNote(folder: string): Promise<string> {
  const [mountPoint, space, homeMountPoint] = await Promise.all([
    mountPointOf(folder),
    statfs(folder),
    mountPointOf(homedir()).catch(() => undefined),
  ])
  const free = `${sizeWords(space.bavail * space.bsize)} free`
  return mountPoint === homeMountPoint || mountPoint === '/'
    ? `${folder} is on this computer's own disk (the volume ${mountPoint}, ${free}), not on a separate drive.`
    : `${folder} is on the volume mounted at ${mountPoint} (${free}).`
}

async function mark(folder: string): Promise<DriveMark & { note: string }> {
  try {
    const found = await readMarker(folder).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return undefined
      throw error
    })
    const id = found ?? (await writeMarker(folder))
    return { id, label: basename(folder) || folder, note: await volumeNote(folder) }
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new InvalidInput(`The folder ${folder} does not exist. Connect its drive, or create it.`)
    if (codeOf(error) === 'ENOTDIR') throw new InvalidInput(`${folder} is not a folder.`)
    throw new InvalidInput(`Tickwheel cannot keep its marker file in ${folder}: ${causeOf(error)}.`)
  }
}

/** Approves whatever is at the path now. Only a user's own act may lead here, never a run. */
export async function markDrive(path: string): Promise<DriveMark & { note: string }> {
  const folder = expandPath(path)
  const marked = await within(MARKING_WAIT_MS, shared(marking, folder, mark))
  if (!marked) throw new InvalidInput(`${folder} does not answer. Check its drive or its network.`)
  return marked
}

export async function isDrivePresent(path: string, mark: DriveMark): Promise<boolean> {
  const id = shared(reading, expandPath(path), readMarker).catch(() => undefined)
  return (await within(PRESENCE_WAIT_MS, id)) === mark.id
}
