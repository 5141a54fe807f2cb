import { setTimeout as sleep } from 'node:timers/promises'
import type { Topic } from '../../shared/api'
import type { EngineLink } from './engine-link'

/**
 * Calls `update` now and whenever one of the topics changes, one call at a time, with changes in between merged.
 * `restMs` is told how long a call took and says how long to wait before the next. Returns a way to ask for a call.
 */
export function follow(
  engine: EngineLink,
  topics: Topic[],
  update: () => Promise<void>,
  restMs: (tookMs: number) => number = () => 0,
): () => void {
  let stale = false
  let busy = false

  async function work(): Promise<void> {
    busy = true
    while (stale) {
      stale = false
      const startedMs = performance.now()
      // A call cut off by a quit is no fault, and one cut off by the end of `serve` is made again after taking over.
      await update().catch((error: unknown) => engine.isConnected && console.error(error))
      await sleep(restMs(performance.now() - startedMs))
    }
    busy = false
  }

  function refresh(): void {
    stale = true
    if (!busy) void work()
  }

  engine.subscribe((event) => {
    if (event.type === 'changed' && event.topics.some((topic) => topics.includes(topic))) refresh()
  })
  refresh()
  return refresh
}
