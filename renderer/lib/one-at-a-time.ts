const REST_MS = 200

/**
 * Wraps a task so that it never overlaps itself. Requests that arrive meanwhile merge into one more run after a rest,
 * which is longer after a slow run. So a job that fires every second, or prints without end, cannot keep the engine
 * or the window busy.
 */
export function oneAtATime(task: () => Promise<void>): () => void {
  let busy = false
  let asked = false
  async function drain(): Promise<void> {
    busy = true
    try {
      while (asked) {
        asked = false
        const startMs = performance.now()
        await task()
        const tookMs = performance.now() - startMs
        if (asked || tookMs > REST_MS) await new Promise((resolve) => setTimeout(resolve, Math.max(REST_MS, tookMs)))
      }
    } finally {
      busy = false
    }
  }
  return () => {
    asked = true
    if (!busy) void drain()
  }
}
