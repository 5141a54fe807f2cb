const REST_MS = 200

/**
 * Wraps a task so that it never overlaps itself. Requests that arrive while it runs merge into one more run after
 * a rest, so a job that fires every second, or prints without end, cannot flood the engine with questions.
 */
export function oneAtATime(task: () => Promise<void>): () => void {
  let busy = false
  let asked = false
  async function drain(): Promise<void> {
    busy = true
    try {
      while (asked) {
        asked = false
        await task()
        if (asked) await new Promise((resolve) => setTimeout(resolve, REST_MS))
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
