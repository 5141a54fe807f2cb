import { expect, test } from 'vitest'
import { CAN_TRY, tryYear } from './year-trial'

const EVERYTHING = ['killed', 'new computers', 'share away', 'private away', 'full', 'asked', 'answered', 'outlived']

test.for([
  ['hard links', 1, 700],
  ['hard links', 2, 700],
  ['exFAT', 3, 300],
  ['exFAT', 4, 300],
  ['restic', 5, 150],
  ['restic', 6, 150],
] as const)(
  'through a year on %s (seed %i, %i steps), whatever was backed up can be restored for 90 days after it went',
  { timeout: 3_600_000 },
  async ([kind, seed, steps], { skip }) => {
    skip(!CAN_TRY[kind])
    const seen = await tryYear(kind, seed, steps)
    console.log(kind, seed, seen)
    for (const what of EVERYTHING) expect(seen[what], what).toBeGreaterThan(0)
  },
)
