// Requests share a thread with the scheduler. So whatever grows with the number of jobs, or with the size of a request,
// is done in slices of a few milliseconds, and the scheduler gets its turn between them.
import { setImmediate as nextTurn } from 'node:timers/promises'

const SLICE_MS = 2

/** Gives a function to call between the steps of a task. When a slice is used up, it returns a promise to await. */
export function pacer(): () => Promise<void> | undefined {
  let sliceEndMs = performance.now() + SLICE_MS
  const rest = async (): Promise<void> => {
    await nextTurn()
    sliceEndMs = performance.now() + SLICE_MS
  }
  return () => (performance.now() < sliceEndMs ? undefined : rest())
}
