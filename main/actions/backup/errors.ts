import { getSystemErrorMap } from 'node:util'
import { messageOf } from '../../../shared/problem'

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code
}

/** "permission denied", without the call and the path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno, syscall } = error as NodeJS.ErrnoException
  return (syscall && errno && getSystemErrorMap().get(errno)?.[1]) || messageOf(error)
}

export function failure(code: string, message: string): Error {
  return Object.assign(new Error(message), { code })
}

/** Node 20 has no name for an exceeded quota, and reports its number: 122 on Linux, 69 on macOS. */
export function isOutOfRoom(error: unknown): boolean {
  return /^(ENOSPC|EDQUOT|Unknown system error -(122|69))$/.test(codeOf(error) ?? '')
}

/** How file systems say that they have no links or no modes. */
export function isUnsupported(error: unknown): boolean {
  return /^(EPERM|ENOTSUP|ENOSYS|EINVAL|EISDIR)$/.test(codeOf(error) ?? '')
}

/** The value, or nothing where the attempt throws. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
