import { expect, test } from 'vitest'
import { CAN_TRY, tryYear } from './year-trial'

// An odd seed has the default rules, and an even one keeps only the last snapshot.
test.for([
  ['hard links', 1, 60],
  ['exFAT', 2, 30],
  ['restic', 4, 14],
] as const)(
  'through a year on %s, whatever was backed up can be restored for 90 days after it went',
  { timeout: 300_000 },
  async ([kind, seed, steps], { skip }) => {
    skip(!CAN_TRY[kind])
    const seen = await tryYear(kind, seed, steps)
    for (const what of [
      'runs',
      'killed',
      'new computers',
      'clock ahead',
      'clock behind',
      'deleted files restored',
      'outlived',
    ])
      expect(seen[what], what).toBeGreaterThan(0)
  },
)
