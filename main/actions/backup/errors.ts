import { getSystemErrorMap } from 'node:util'
import { LISTED_PROBLEMS } from '../../../shared/backups'
import type { Text } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { attempt } from '../../system/attempt'
import { fileSystem } from '../../system/file-system'
import { hasCode } from '../../system/files'

/** The code of a failure in which a repository or its server refused a password or key. */
export const REFUSED = 'REFUSED'

/** "permission denied", without the call and the path that Node adds. */
export function causeOf(error: unknown): Text {
  const { errno, syscall } = Object(error) as NodeJS.ErrnoException
  return fileSystem.accessAdvice(error) ?? ((syscall && errno && getSystemErrorMap().get(errno)?.[1]) || textOf(error))
}

/** A failure with a code, as the system's errors have. */
export function failure(code: string, text: Text): Failure {
  return Object.assign(new Failure(text), { code })
}

/** Node 20 has no name for an exceeded quota, and reports its number: 122 on Linux, 69 on macOS. */
export function isOutOfRoom(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', 'Unknown system error -122', 'Unknown system error -69')
}

/** How file systems say that they have no links or no modes. */
export function isUnsupported(error: unknown): boolean {
  return hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS', 'EINVAL', 'EISDIR')
}

export function isGone(error: unknown): boolean {
  return hasCode((error as Error).cause ?? error, 'ENOENT', 'ENOTDIR')
}

export function succeeds(work: () => unknown): boolean {
  return attempt(() => (work(), true)) ?? false
}

/** Throws the first failure only once all have ended, so that nothing is still at work on the drive. */
export async function allEnded(...works: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(works)) if (result.status === 'rejected') throw result.reason
}

/** Counts every item and keeps the first ones, since a failing drive can have a problem for each file. */
export class ShortList<Item> {
  readonly listed: Item[] = []
  count = 0

  add(items: Item[]): void {
    for (const item of items) if (++this.count <= LISTED_PROBLEMS) this.listed.push(item)
  }
}
