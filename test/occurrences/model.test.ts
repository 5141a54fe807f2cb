import fc from 'fast-check'
import { test } from 'vitest'
import { ALL_STEPS, storiesOf } from './stories'

test(
  'each occurrence has one record with a true reason, whatever is done to its job',
  { timeout: 120_000 },
  async () => {
    const names = [...ALL_STEPS.filter((name) => name !== 'import'), 'undo', 'undo', 'move', 'edit']
    await fc.assert(storiesOf(names, 25), { seed: 25, numRuns: 15 })
  },
)
