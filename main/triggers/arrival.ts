import { SECOND_MS } from '../../shared/duration'
import type { Trigger } from '../../shared/run'
import type { Watch } from './watcher'

/** No system tells of every mount or connection, so these are looked for. */
const LOOK_EVERY_MS = 5 * SECOND_MS

/**
 * Fires each time something that was absent is there again. What was last seen is remembered, so an arrival while
 * Tickwheel was closed fires once at the next start. What is there at the very first look has not arrived.
 */
export async function fireOnArrival(
  watch: Watch,
  trigger: Trigger,
  isThere: () => Promise<boolean | undefined>,
): Promise<void> {
  while (watch.isLive && !watch.signal.aborted) {
    const seen = await isThere().catch(() => undefined)
    const before = watch.isAsRemembered() ? watch.recall()?.value : undefined
    if (seen !== undefined && Number(seen) !== before) watch.remember(Number(seen))
    if (seen && before === 0) watch.fire({ trigger })
    await watch.sleep(LOOK_EVERY_MS)
  }
}
