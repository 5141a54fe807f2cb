import { describe, expect, test } from 'vitest'
import { cron, every, once, reminder, script, World } from '../support/world'

const HOUR = 3_600_000

describe('missed slots', () => {
  test.each([
    ['asleep', (world) => world.sleep('55m'), 'The computer was asleep.'],
    ['closed', (world) => world.restart('55m'), 'Tickwheel was not running.'],
    ['crashed', (world) => world.restart('55m', 'crash'), 'Tickwheel was not running.'],
    ['behind a clock that jumped', (world) => world.setClock(55 * 60_000), 'The clock was set forward.'],
  ])('run once, and the rest are one record that says why: %s', async (_, away, reason) => {
    const world = await World.start()
    await world.add('job', every('10m'))
    await away(world)
    await world.pass('1m')
    expect(world.story('job')).toEqual(['missed 13:10 x4', 'succeeded 13:50'])
    expect(world.records('job')[0].reason).toContain(reason)
  })

  test('a year of a job that fires every second is one record', async () => {
    const world = await World.start()
    await world.add('job', every('1s'))
    await world.restart('365d')
    expect(world.records('job').map(({ outcome, count = 1 }) => [outcome, count])).toEqual([
      ['missed', 365 * 86_400 - 60],
      ['skipped', 59],
      ['succeeded', 1],
    ])
  })

  test('`skip` drops them, but a slot under a minute late still runs', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), script(), { missed: 'skip' })
    await world.sleep('25m')
    await world.sleep('5m59s')
    expect(world.story('job')).toEqual(['missed 13:10 x2', 'succeeded 13:30'])
  })

  test('`skip` also drops a slot that was queued for a worker when the lid closed', async () => {
    const world = await World.start()
    await world.call('settings.update', { poolSize: 1 })
    await world.add('hog', once('2027-01-13T13:01Z'), script('sleep 5m'))
    await world.add('job', once('2027-01-13T13:02Z'), script(), { missed: 'skip' })
    await world.pass('3m')
    await world.sleep('10h')
    await world.pass('5m')
    expect(world.records('job')).toMatchObject([{ outcome: 'missed', reason: expect.stringContaining('asleep') }])
  })

  test('`all` runs the newest in order, one at a time, up to the cap', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), script('sleep 3m'), { missed: 'all', maxCatchUp: 3 })
    await world.restart('55m')
    await world.pass('12m')
    expect(world.story('job')).toEqual([
      'missed 13:10 x2',
      ...['30', '40', '50'].map((m) => `succeeded 13:${m}`),
      'succeeded 14:00',
    ])
    expect(world.starts('job')).toEqual(['13:55', '13:58', '14:01', '14:04'])
  })

  test('past its lateness limit a reminder shows nothing, while an ordinary one shows once with its time', async () => {
    const world = await World.start()
    await world.call('phrase.add', { text: 'stretch every 30 min weekdays 9-17' })
    await world.add('call', once('2027-01-13T15:00'), reminder())
    await world.pass('15m')
    await world.sleep('3h')
    expect(world.notices.map(({ title, body }) => [title, body])).toEqual([['call', 'Due 15:00']])
    expect(world.records().filter((run) => run.jobName === 'stretch')).toMatchObject([{ outcome: 'missed', count: 6 }])
  })

  test('after waking a late script waits 30 seconds, and a reminder does not', async () => {
    const world = await World.start()
    await world.add('script', cron('30 14 * * *'))
    await world.add('reminder', cron('30 14 * * *'), reminder())
    await world.sleep('1h')
    expect(world.notices).toHaveLength(1)
    expect((await world.state('script')).detail).toContain('network')
    await world.pass('1m')
    expect(world.starts('script')).toEqual(['14:00:30'])
  })

  test('a regular slot absorbs a catch-up that is still pending', async () => {
    const world = await World.start()
    await world.add('job', every('10m'))
    await world.sleep('19m50s')
    await world.pass('2m')
    expect(world.story('job')).toEqual(['missed 13:10', 'succeeded 13:20'])
    expect(world.starts('job')).toEqual(['13:20'])
  })

  test('an edit with no engine running keeps the slots that were missed before it', async () => {
    const world = await World.start()
    await world.add('job', every('10m'))
    await world.quit()
    await world.pass('35m')
    await world.open('edit')
    await world.add('job', every('1d'))
    expect(world.started).toEqual([])
    await world.restart('1h')
    expect(world.story('job')).toEqual(['missed 13:10 x2', 'succeeded 13:30'])
    expect(world.records('job')[0].reason).toContain('Tickwheel was not running.')
  })
})

describe('clock and zone', () => {
  test.each([
    ['while running', (world) => world.setClock(-2 * HOUR)],
    [
      'while closed',
      (world) =>
        world
          .quit()
          .then(() => world.setClock(-2 * HOUR))
          .then(() => world.open()),
    ],
  ])('a clock set back by under three hours repeats nothing: %s', async (_, setBack) => {
    const world = await World.start()
    await world.add('job', cron('0 * * * *'))
    await world.pass('150m')
    await setBack(world)
    await world.pass('150m')
    expect(world.starts('job')).toEqual(['14:00', '15:00', '16:00'])
  })

  test('a one-off set just after a small step back fires on time', async () => {
    const world = await World.start()
    await world.add('job', cron('0 * * * *'))
    await world.pass('2h')
    await world.setClock(-2 * HOUR)
    await world.add('job', once('2027-01-13T13:05Z'))
    await world.pass('5m')
    expect(world.starts('job').at(-1)).toBe('13:05')
  })

  test('a larger step back is a correction: schedules go on, and used-up one-offs are armed again', async () => {
    const world = await World.start()
    await world.add('hourly', cron('0 * * * *'))
    await world.add('tea', once('2027-01-13T14:30Z'))
    await world.setClock(365 * 24 * HOUR)
    await world.add('new', every('1h'))
    await world.setClock(-365 * 24 * HOUR)
    world.started = []
    await world.pass('2h')
    expect(['hourly', 'tea', 'new'].map((id) => world.starts(id))).toEqual([
      ['14:00', '15:00'],
      ['14:30'],
      ['14:00', '15:00'],
    ])
  })

  test('a clock that falls back years and then finds the truth runs nothing twice', async () => {
    const world = await World.start()
    await world.add('daily', cron('30 14 * * *'))
    await world.add('tea', once('2027-01-13T13:10Z'))
    await world.pass('1h')
    await world.setClock(-20 * 365 * 24 * HOUR)
    await world.setClock(20 * 365 * 24 * HOUR)
    await world.pass('1h')
    expect(world.records().map((run) => run.jobId)).toEqual(['tea', 'daily'])
  })

  test('nor does one that is wrong for a whole session, and jobs keep their start and their count', async () => {
    const world = await World.start()
    await world.add('daily', cron('30 14 * * *'))
    await world.add('monthly', cron('0 3 1 * *'))
    await world.add('counted', every('1d', { count: 2 }))
    await world.pass('1h')
    for (const stepMs of [-9000 * 24 * HOUR, 9000 * 24 * HOUR]) {
      await world.quit()
      await world.setClock(stepMs)
      await world.open()
    }
    await world.pass('23h')
    expect(world.records().map((run) => `${run.jobId} ${run.outcome}`)).toEqual([
      'daily succeeded',
      'counted succeeded',
    ])
  })

  test.each([2, 24 * 30])('a waiting run never starts early once the clock is set back %i hours', async (hours) => {
    const world = await World.start()
    world.machine.mains = false
    await world.add('job', once('2027-01-13T14:30Z'), script(), { conditions: { mainsPower: true } })
    await world.setClock(hours * HOUR)
    await world.setClock(-hours * HOUR)
    world.machine.mains = true
    await world.pass('2h')
    expect(world.starts('job')).toEqual(['14:30'])
  })

  test('an edit that keeps the slot does not run it again after a flight west', async () => {
    const world = await World.start()
    await world.add('job', cron('0 15 * * *'))
    await world.pass('2h')
    await world.moveTo('America/New_York')
    await world.add('job', cron('0 15 * * 1-5'))
    await world.pass('8h')
    expect(world.starts('job')).toEqual(['14:00'])
  })

  test('a command run under another TZ moves no slot', async () => {
    const world = await World.start()
    await world.add('job', cron('0 18 * * *'))
    await world.quit()
    world.zone = 'Asia/Tokyo'
    await world.open('edit')
    await world.call('jobs.tag', { jobs: ['job'], add: 'home' })
    world.zone = 'Europe/Berlin'
    await world.restart()
    await world.pass('5h')
    expect(world.starts('job')).toEqual(['17:00'])
  })

  test('a new schedule starts at once after a small step back', async () => {
    const world = await World.start()
    await world.add('job', every('1h'))
    await world.pass('150m')
    await world.setClock(-2 * HOUR)
    await world.add('job', every('5m'))
    await world.pass('5m')
    expect(world.starts('job').at(-1)).toBe('13:35')
  })

  test.each([once('2027-01-13T18:00'), cron('0 18 * * *')])(
    '%j runs on its first day after a flight past its time',
    async (schedule) => {
      const world = await World.start()
      await world.add('job', schedule)
      await world.pass('1h')
      await world.moveTo('Asia/Tokyo')
      expect(world.story('job')).toEqual(['succeeded 09:00'])
    },
  )

  test('a run that starts just after the clock was set, unseen, keeps its whole time limit', async () => {
    const world = await World.start()
    await world.add('first', once('2027-01-13T13:01Z'), script('sleep 5s'))
    await world.add('second', { kind: 'after', job: 'first' }, script('sleep 5m'), { timeout: '30m' })
    await world.pass('61s')
    world.now -= HOUR
    await world.pass('10m')
    expect(world.records('second')).toMatchObject([{ outcome: 'succeeded' }])
  })

  test('a timeout counts waking time only', async () => {
    const world = await World.start()
    await world.add('job', once('2027-01-13T13:01Z'), script('sleep 5m'), { timeout: '10m' })
    await world.pass('2m')
    await world.sleep('8h')
    await world.setClock(HOUR)
    await world.pass('5m')
    expect(world.story('job')).toEqual(['succeeded 13:01'])
  })

  test('flying west, a time of day does not run twice on one date; a pinned one keeps its zone', async () => {
    const world = await World.start()
    await world.add('local', cron('0 15 * * *'))
    await world.add('pinned', cron('0 15 * * *', { timeZone: 'Europe/Berlin' }))
    await world.pass('2h')
    await world.moveTo('America/New_York')
    await world.passUntil('2027-01-14T21:00Z')
    expect(world.starts('local')).toEqual(['14:00', '20:00'])
    expect(world.starts('pinned')).toEqual(['14:00', '14:00'])
  })

  test('flying east past its time while closed, it still runs on that date', async () => {
    const world = await World.start()
    await world.add('local', cron('0 15 * * *'))
    await world.passUntil('2027-01-14T08:00Z')
    await world.quit()
    world.zone = 'Asia/Tokyo'
    await world.open()
    await world.passUntil('2027-01-15T07:00Z')
    expect(world.starts('local')).toEqual(['14:00', '08:00', '06:00'])
  })

  test('02:30 runs once at 03:00 in spring, and once in autumn', async () => {
    const world = await World.start()
    await world.add('job', cron('30 2 * * *'), script(), { missed: 'skip' })
    for (const night of ['2027-03-27T23:00Z', '2027-10-30T23:00Z']) {
      await world.sleep(Date.parse(night) - world.now)
      await world.pass('5h')
    }
    expect(world.starts('job')).toEqual(['01:00', '00:30'])
  })
})
