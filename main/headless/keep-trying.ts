import { SECOND_MS } from '../../shared/duration'

const RETRY_MS = 3 * SECOND_MS

/**
 * Opens something that needs a file in the data folder. A full or read-only folder must not keep reminders from
 * appearing, so the first failure is only reported, and it is tried again until it works. The function that this
 * gives ends the trying, and hands over what was opened.
 */
export async function keepTrying<Opened>(
  open: () => Promise<Opened>,
  report: (error: unknown) => void,
): Promise<() => Promise<Opened | undefined>> {
  let timer: NodeJS.Timeout | undefined
  let opening = attempt(report)
  function attempt(onFailure?: typeof report): Promise<Opened | undefined> {
    return open().catch((error: unknown) => {
      onFailure?.(error)
      timer = setTimeout(() => (opening = attempt()), RETRY_MS).unref()
      return undefined
    })
  }
  await opening
  return () => opening.finally(() => clearTimeout(timer))
}
