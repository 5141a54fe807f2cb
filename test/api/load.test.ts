import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { cron, every, once, World } from '../support/world'

test('the load of each stretch is the number of slots listed in it, also when asked again', async () => {
  const world = await World.start()
  const schedules = [
    cron('*/20 * * * *'),
    cron('0 9 * * 1-5'),
    cron('0 9,21 15 * *'),
    every('5h', { count: 7 }),
    every('7h', { mode: 'delay' }),
    once('2027-01-16T12:00'),
  ]
  for (const [index, schedule] of schedules.entries()) await world.add(`Job ${index}`, schedule)
  await world.call('jobs.skip', { job: 'Job 1' })
  await world.call('jobs.pause', { jobs: ['Job 0'], until: world.now + 30 * HOUR_MS })
  const { slots } = await world.call('upcoming.list', { until: world.now + 200 * HOUR_MS, limit: 1000 })
  const dues = slots
    .filter(({ skipped, paused }) => !skipped && !paused)
    .flatMap(({ due, count = 1 }) => Array.from({ length: count }, (_, index) => due + index * 20 * MINUTE_MS))

  const hours = fc.array(fc.integer({ min: -3, max: 200 }), { minLength: 2, maxLength: 100, size: 'max' })
  const samples = fc.sample(hours, { seed: 5, numRuns: 10 })
  for (const sample of [...samples, ...samples]) {
    const edges = sample.toSorted((a, b) => a - b).map((hour) => world.now + hour * HOUR_MS)
    expect(await world.call('upcoming.load', { edges })).toEqual(
      edges.slice(1).map((edge, before) => dues.filter((due) => due >= edges[before] && due < edge).length),
    )
  }
})
