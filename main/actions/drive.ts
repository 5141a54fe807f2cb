// Approving drives, and finding them again. A helper process does the looking, since a dead share never answers.
import { basename } from 'node:path'
import { schemeOf } from '../../shared/actions/backup'
import type { DriveMark } from '../../shared/backups'
import { SECOND_MS } from '../../shared/duration'
import { capitalized, list, msg, size, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { Updated } from '../system/build'
import { hasCode } from '../system/files'
import { HelperTimeout } from '../system/helper-process'
import { expandPath } from '../system/paths'
import { causeOf } from './backup/errors'
import { helpers } from './backup/helpers'
import type { Drive, Sighting } from './drive-identity'

const LOOK_WAIT_MS = 5 * SECOND_MS
/** Long enough for a sleeping disk to spin up. */
const MARK_WAIT_MS = 20 * SECOND_MS

/** Those who ask about one folder at the same time share one answer. */
const looking = new Map<string, Promise<Sighting>>()

interface Absence {
  /** Follows "Waiting for". */
  need: Text
  /** A clause that says what is the matter. */
  state: Text
  /** The same as a sentence. */
  reason: Text
  remedy?: Text
}

/** `connected` has every drive that was found, with `drive` first. */
type Search = { connected: Drive[] } & ({ drive: Drive } | { drive?: undefined; absence: Absence })

export function drivesOf(path: string, { id, label, fingerprint, also = [] }: DriveMark): Drive[] {
  return [{ id, label, fingerprint, path }, ...also].map((drive) => ({
    ...drive,
    path: schemeOf(drive.path) ? drive.path : expandPath(drive.path),
  }))
}

function markingProblem(error: unknown, folder: string): Text {
  if (error instanceof HelperTimeout)
    return msg('{folder} does not answer. Check its drive or its network.', { folder })
  if (hasCode(error, 'ENOENT'))
    return msg('The folder {folder} does not exist. Connect its drive, or create it.', { folder })
  if (hasCode(error, 'ENOTDIR')) return msg('{folder} is not a folder.', { folder })
  return msg('Tickwheel cannot keep its marker file in {folder}: {cause}.', { folder, cause: causeOf(error) })
}

/**
 * Approves whatever is at the path now. Only a user's own act may lead here, never a run. `isUsers` says that the
 * user's own programs write to the folder, and not a backup engine.
 */
export async function markDrive(path: string, isUsers: boolean = false): Promise<DriveMark & { note: Text }> {
  const folder = expandPath(path)
  const { markerId, fingerprint, isOnOwnDisk, mountPoint, freeBytes } = await helpers
    .call('mark', { folder, isUsers }, { timeoutMs: MARK_WAIT_MS, key: folder })
    .catch((error: unknown) => {
      throw new InvalidInput(markingProblem(error, folder))
    })
  const free = size(freeBytes)
  const note = isOnOwnDisk
    ? msg("{folder} is on this computer's own disk (the volume {mountPoint}, {free} free), not on a separate drive.", {
        folder,
        mountPoint,
        free,
      })
    : msg('{folder} is on the volume mounted at {mountPoint} ({free} free).', { folder, mountPoint, free })
  return { id: markerId, label: basename(folder) || folder, ...(isUsers && { fingerprint }), note }
}

/** The drive at this folder, or why what is there will not do. Nothing, where the folder is missing or an empty mount point. */
async function lookAt(folder: string, drives: Drive[]): Promise<{ drive?: Drive; problem?: Text }> {
  const answer =
    looking.get(folder) ??
    helpers.call('look', folder, { timeoutMs: LOOK_WAIT_MS, key: folder }).finally(() => looking.delete(folder))
  looking.set(folder, answer)
  try {
    const { markerId, fingerprint, isEmpty, isOnOwnDisk, mountPoint } = await answer
    const drive = drives.find((each) => each.id === markerId || each.fingerprint === fingerprint)
    if (drive) return { drive: { ...drive, path: folder } }
    if (isEmpty && (isOnOwnDisk || mountPoint !== folder)) return {}
    return {
      problem: markerId
        ? msg(
            'another drive is at {folder}; to use it, choose "Use a new drive" in the job’s menu, or run "tickwheel adopt-drive"',
            { folder },
          )
        : msg(
            'another drive is at {folder}, or its marker file was deleted; to use it, choose "Use a new drive" in the job’s menu, or run "tickwheel adopt-drive"',
            { folder },
          ),
    }
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return {}
    if (error instanceof Updated) return { problem: msg('Tickwheel was updated and must restart') }
    return {
      problem:
        error instanceof HelperTimeout
          ? msg('{folder} does not answer', { folder })
          : msg('{folder} cannot be read: {cause}', { folder, cause: causeOf(error) }),
    }
  }
}

async function findMoved(drives: Drive[]): Promise<Drive[]> {
  return helpers.call('search', drives, { timeoutMs: LOOK_WAIT_MS, key: 'all volumes' }).catch(() => [])
}

/** Never rejects. Of several connected drives, it gives the one that was used longest ago. */
export async function findDrive(
  path: string,
  mark: DriveMark,
  lastUsedAt: (id: string) => number = () => 0,
): Promise<Search> {
  // Only talking to a server can tell whether it is there.
  if (schemeOf(path)) return { drive: { ...mark, path }, connected: [{ ...mark, path }] }
  const drives = drivesOf(path, mark)
  const folders = [...new Set(drives.map((drive) => drive.path))]
  const seen = await Promise.all(folders.map((folder) => lookAt(folder, drives)))
  const inPlace = seen.flatMap((each) => each.drive ?? [])
  const away = drives.filter(({ id }) => !inPlace.some((drive) => drive.id === id))
  const moved = mark.mayMove && away.length > 0 ? await findMoved(away) : []
  const connected = [...inPlace, ...moved].sort((a, b) => lastUsedAt(a.id) - lastUsedAt(b.id))
  if (connected[0]) return { drive: connected[0], connected }
  const label = list(
    drives.map((each) => each.label),
    'or',
  )
  const problem = seen.find((each) => each.problem)?.problem
  if (!problem)
    return {
      connected,
      absence: {
        need: label,
        state: msg('{label} is absent', { label }),
        reason: msg('{label} is not connected.', { label }),
        remedy: msg('Connect {label}', { label }),
      },
    }
  return {
    connected,
    absence: {
      need: msg('{label} ({problem})', { label, problem }),
      state: problem,
      reason: msg('{problem}.', { problem: capitalized(problem) }),
    },
  }
}
