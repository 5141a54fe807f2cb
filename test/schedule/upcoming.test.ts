import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cron, every, iso, manual, once, reminder, script, START, World } from '../support/world'

const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS

/** "Tea 01-13T13:20Z skipped", with the time in UTC. */
async function upcoming(world, query = {}) {
  const { slots } = await world.call('upcoming.list', query)
  return slots.map((slot) => {
    const marks = ['skipped', 'paused', 'extra'].filter((mark) => slot[mark])
    const series = slot.count && `x${slot.count} to ${iso(slot.lastDue).slice(11)}`
    const parts = [slot.jobName, iso(slot.due).slice(5), series, ...marks, slot.excluded, slot.note, slot.willWait]
    return parts.filter(Boolean).join(' ')
  })
}

test('lists the slots of all enabled jobs in order, a page at a time, however far off they are', async () => {
  const world = await World.start()
  await world.add('Far', once('2031-05-01T12:00Z'))
  await world.add('Twice', every('1h', { count: 2 }))
  await world.add('Tea', once('2027-01-13T14:30Z'), reminder())
  await world.add('Off', every('1m'), script(), { enabled: false })
  await world.add('By hand', manual)
  const all = ['Twice 01-13T14:00Z', 'Tea 01-13T14:30Z', 'Twice 01-13T15:00Z', 'Far 05-01T12:00Z']
  expect(await upcoming(world)).toEqual(all)
  expect(await upcoming(world, { offset: 1, limit: 2 })).toEqual(all.slice(1, 3))
  expect(await upcoming(world, { from: START + HOUR_MS, until: START + 2 * HOUR_MS })).toEqual(all.slice(0, 2))
  expect(await upcoming(world, { job: 'tea' })).toEqual([all[1]])
  expect((await world.call('upcoming.list', { limit: 3 })).more).toBe(true)
  expect((await world.call('upcoming.list', { limit: 4 })).more).toBe(false)
  await world.pass('95m')
  expect(await upcoming(world, { from: START })).toEqual(all.slice(2))
  await expect(world.call('upcoming.list', { from: START, until: START - 1 })).rejects.toThrow(/before the start/)
})

test('skipped, paused, excluded, extra and waiting slots say so, and only those that run are load', async () => {
  const world = await World.start()
  await world.call('exclusions.put', { set: { name: 'Holidays', dates: ['01-16'] } })
  await world.add('Sync', cron('0 9 * * *', { exclude: ['Holidays'] }), script(), { conditions: { mainsPower: true } })
  await world.call('jobs.pause', { jobs: ['Sync'], until: START + DAY_MS })
  await world.call('jobs.skip', { job: 'Sync', due: Date.parse('2027-01-15T08:00Z') })
  await world.call('phrase.add', { text: 'in 2h run Sync' })
  world.machine.mains = false
  expect(await upcoming(world, { limit: 5 })).toEqual([
    'Sync 01-13T15:00Z extra it is paused',
    'Sync 01-14T08:00Z paused',
    'Sync 01-15T08:00Z skipped',
    'Sync 01-16T08:00Z Excluded by Holidays',
    expect.stringMatching(/^Sync 01-17T08:00Z .*(battery|mains)/),
  ])
  const edges = Array.from({ length: 6 }, (_, day) => Date.parse('2027-01-13') + day * DAY_MS)
  expect(await world.call('upcoming.load', { edges })).toEqual([1, 0, 0, 0, 1])
})

test('pausing scripts leaves the reminders that share their schedule', async () => {
  const world = await World.start()
  await world.add('Sync', cron('0 9 * * *'))
  await world.add('Pills', cron('0 9 * * *'), reminder())
  await world.add('Report', cron('0 9 * * *'))
  await world.call('jobs.pause', {})
  expect((await upcoming(world, { limit: 3 })).sort()).toEqual([
    'Pills 01-14T08:00Z',
    'Report 01-14T08:00Z paused',
    'Sync 01-14T08:00Z paused',
  ])
  expect(await world.call('upcoming.load', { edges: [START, START + 7 * DAY_MS] })).toEqual([7])
})

test('a nightly job shows one slot on each day of a clock change, and says why', async () => {
  const world = await World.start()
  await world.add('Backup', cron('30 2 * * *'))
  const day = (date) => upcoming(world, { from: Date.parse(date), until: Date.parse(date) + 20 * HOUR_MS })
  expect(await day('2027-03-28')).toEqual(['Backup 03-28T01:00Z 02:30 does not exist on this day, so it runs at 03:00'])
  expect(await day('2027-10-31')).toEqual([expect.stringMatching(/^Backup 10-31T00:30Z 02:30 comes twice/)])
})

test('a job that fires every second is one item a day, split where something changes', async () => {
  const world = await World.start()
  await world.add('Tick', cron('* * * * * *'))
  await world.call('jobs.pause', { jobs: ['Tick'], until: START + HOUR_MS })
  await world.call('jobs.skip', { job: 'Tick', due: START + 2 * HOUR_MS })
  expect(await upcoming(world, { limit: 5 })).toEqual([
    'Tick 01-13T13:00:01Z x3599 to 13:59:59Z paused',
    'Tick 01-13T14:00Z x3600 to 14:59:59Z',
    'Tick 01-13T15:00Z skipped',
    'Tick 01-13T15:00:01Z x28799 to 22:59:59Z',
    'Tick 01-13T23:00Z x86400 to 22:59:59Z',
  ])
  const from = Date.parse('2027-10-30T22:00Z')
  expect(await upcoming(world, { from, limit: 1 })).toEqual(['Tick 10-30T22:00Z x90000 to 22:59:59Z'])
})

test('follows a fixed delay, an edit, a change of zone and a clock that is set back', async () => {
  const world = await World.start()
  const first = async () => (await upcoming(world, { limit: 1 }))[0]
  await world.add('Poll', every('1h', { mode: 'delay' }), script('sleep 3m'))
  expect(await first()).toBe('Poll 01-13T14:00Z')
  await world.pass('64m')
  expect(await first()).toBe('Poll 01-13T15:03Z')
  await world.add('Poll', cron('0 16 * * *'))
  expect(await first()).toBe('Poll 01-13T15:00Z')
  await world.moveTo('Europe/London')
  expect(await first()).toBe('Poll 01-13T16:00Z')
  await world.pass('2h')
  await world.setClock(-HOUR_MS)
  expect(await first()).toBe('Poll 01-14T16:00Z')
})

test('what is listed and counted is what then runs', async () => {
  const schedule = fc.constantFrom(
    cron('*/20 * * * *'),
    cron('0 * * * *'),
    cron('5 15,17 * * *', { randomDelay: '30m' }),
    every('50m', { allowedHours: { from: '16:00', to: '18:00' } }),
    every('7m', { count: 4 }),
    once('2027-01-13T16:01'),
  )
  for (const schedules of fc.sample(fc.array(schedule, { minLength: 4, maxLength: 8 }), { seed: 3, numRuns: 4 })) {
    const world = await World.start()
    for (const [index, each] of schedules.entries()) await world.add(`Job ${index}`, each)
    await world.call('jobs.skip', { job: 'Job 1' })
    for (let hour = 0; hour < 5; hour++) {
      const [from, until] = [world.now + 1, world.now + HOUR_MS + 1]
      const { slots } = await world.call('upcoming.list', { from, until })
      const listed = slots.flatMap((slot) =>
        slot.skipped || slot.excluded ? [] : Array(slot.count ?? 1).fill(slot.jobId),
      )
      const load = await world.call('upcoming.load', { edges: [from, until] })
      await world.pass('1h')
      expect(
        world.started
          .splice(0)
          .map((run) => run.jobId)
          .sort(),
      ).toEqual(listed.sort())
      expect(load).toEqual([listed.length])
    }
  }
})

test('the preview of a new job shows the random delays that it will have', async () => {
  const world = await World.start()
  const schedule = cron('0 * * * *', { randomDelay: '20m', startAt: '2027-01-13T15:00' })
  const preview = await world.call('schedule.preview', { schedule, job: 'Sync', count: 2 })
  expect(preview.description).toMatch(/^Every hour.*at random by up to 20 minutes$/)
  await world.add('Sync', schedule)
  await world.pass('150m')
  expect(world.started.map((run) => run.at)).toEqual(preview.slots.map((slot) => slot.due))
})

test('the preview of a saved interval keeps its place until the schedule is changed', async () => {
  const world = await World.start()
  await world.add('Sync', every('1h'))
  await world.pass('10m')
  const first = async (schedule) => iso((await world.call('schedule.preview', { schedule, job: 'Sync' })).slots[0].due)
  expect([await first(every('1h')), await first(every('2h'))]).toEqual(['2027-01-13T14:00Z', '2027-01-13T15:10Z'])
})
