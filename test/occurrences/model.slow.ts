import fc from 'fast-check'
import { test } from 'vitest'
import { ALL_STEPS, storiesOf } from './stories'

// A story of few kinds of step goes deeper into how they meet.
test.each([
  ['everything', [...ALL_STEPS, 'undo', 'undo']],
  ['travel', ['move', 'skip', 'done', 'travel', 'travel', 'pass', 'sleep', 'edit', 'editDays']],
  ['undo', ['edit', 'editDays', 'twoClients', 'skip', 'move', 'undo', 'undo', 'sleep', 'restoreList']],
  ['answers', ['done', 'done', 'reopen', 'snooze', 'edit', 'editDays', 'move', 'pass', 'crash']],
])('each occurrence has one record with a true reason, in stories of %s', { timeout: 900_000 }, async (_, names) => {
  const { SEED = 2027, RUNS = 25 } = process.env
  await fc.assert(storiesOf(names, 25), { seed: Number(SEED), numRuns: Number(RUNS) })
})
