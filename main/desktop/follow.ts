import { setTimeout as sleep } from 'node:timers/promises'
import type { Connection, Topic } from '../../shared/api'

/**
 * Calls `update` now and whenever one of the topics changes, one call at a time, with changes in between merged.
 * `restMs` is told how long a call took and says how long to wait before the next. Returns a way to ask for a call.
 */
export function follow(
  connection: Connection,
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
      await update().catch(console.error)
      await sleep(restMs(performance.now() - startedMs))
    }
    busy = false
  }

  function refresh(): void {
    stale = true
    if (!busy) void work()
  }

  connection.subscribe((event) => {
    if (event.type === 'changed' && event.topics.some((topic) => topics.includes(topic))) refresh()
  })
  refresh()
  return refresh
}
