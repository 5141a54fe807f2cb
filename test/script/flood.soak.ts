import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { Product, until } from '../support/product'
import { linux } from './rig'

test.runIf(linux)('5 GB of output leaves memory flat, and costs a job that runs every second no slot', async () => {
  const product = new Product()
  onTestFinished(() => product.dispose())
  const { call, child } = await product.serve()
  const peakMb = () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1]) / 1024
  async function flood(bytes) {
    const action = { kind: 'script', command: `yes | head -c ${bytes}; echo $TOKEN end`, env: { TOKEN: 'hunter2' } }
    await call('jobs.save', { job: { id: 'flood', name: 'flood', schedule: { kind: 'manual' }, action } })
    const run = { jobId: 'flood', runId: (await call('jobs.run', { job: 'flood' })).runs[0].id }
    await until(async () => (await call('runs.get', run)).outcome === 'succeeded', 1_800_000)
    return run
  }
  await flood(500_000_000)
  const afterTenthMb = peakMb()
  const tick = {
    name: 'tick',
    schedule: { kind: 'interval', every: '1s' },
    action: { kind: 'script', command: 'true' },
  }
  await call('jobs.save', { job: tick })
  const run = await flood(5_000_000_000)

  expect(peakMb() - afterTenthMb).toBeLessThan(40)
  const { text, offset } = await call('runs.log', run)
  expect([text.length < 2_000_000, text.slice(-15), offset]).toEqual([true, 'y\n******** end\n', 5_000_000_013])
  const ticks = (await call('history.list', { job: 'tick', limit: 10_000 })).runs.slice(1)
  expect(new Set(ticks.map((each) => each.outcome))).toEqual(new Set(['succeeded']))
  const latestMs = Math.max(...ticks.map((each) => each.startedAt! - each.due))
  console.log(
    `peak ${afterTenthMb | 0} MB after 0.5 GB, ${peakMb() | 0} MB after 5 GB; latest of ${ticks.length} slots ${latestMs} ms`,
  )
})
