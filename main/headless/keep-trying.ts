import { SECOND_MS } from '../../shared/duration'

const RETRY_MS = 3 * SECOND_MS

/**
 * Opens something that needs a file in the data folder. A full or read-only folder must not keep reminders from
 * appearing, so the first failure is only reported, and it is tried again until it works. Gives the way to close it.
 */
export async function keepTrying(
  open: () => Promise<{ close(): Promise<void> }>,
  report: (error: unknown) => void,
): Promise<() => Promise<void>> {
  let timer: NodeJS.Timeout | undefined
  let opening = attempt(report)
  function attempt(onFailure?: typeof report): Promise<{ close(): Promise<void> } | undefined> {
    return open().catch((error: unknown) => {
      onFailure?.(error)
      timer = setTimeout(() => (opening = attempt()), RETRY_MS).unref()
      return undefined
    })
  }
  await opening
  return async () => {
    const opened = await opening
    clearTimeout(timer)
    await opened?.close()
  }
}
