import { expect, test } from 'vitest'
import { scratchProduct } from '../support/scratch-product'
import { suspendFor } from './suspend'

test.skipIf(process.platform === 'win32')('three minutes of SIGSTOP read as a sleep, in one record', async () => {
  const runs = await suspendFor(scratchProduct(), 180_000)
  const series = runs.filter((run) => run.outcome === 'missed' && (run.count ?? 1) > 100)
  expect(series).toMatchObject([{ reason: expect.stringMatching(/sleep|slept/) }])
})
