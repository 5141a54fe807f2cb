import { readdirSync, statSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { cron, every, manual, once, reminder, script, START, World } from '../support/world'

describe('slots', () => {
  test('a one-off fires at its instant, not a millisecond before, and once', async () => {
    const world = await World.start()
    await world.add('tea', once('2027-01-13T13:04:00Z'))
    await world.pass(4 * 60_000 - 1)
    expect(world.started).toEqual([])
    await world.pass(1)
    expect(world.starts('tea')).toEqual(['13:04'])
    await world.restart('1h')
    expect(world.story('tea')).toEqual(['succeeded 13:04'])
    expect((await world.state('tea')).status).toBe('finished')
  })

  test('a fixed rate does not drift with the length of its runs or a restart', async () => {
    const world = await World.start()
    await world.add('rate', every('10m'), script('sleep 3m'))
    await world.pass('25m')
    await world.restart('77s')
    await world.pass('20m')
    expect(world.starts('rate')).toEqual(['13:10', '13:20', '13:30', '13:40'])
  })

  test('a fixed delay counts from the end of the last run, and stops at its count', async () => {
    const world = await World.start()
    await world.add('delay', every('10m', { mode: 'delay', initialDelay: '1m', count: 3 }), script('sleep 15m'))
    await world.pass('20m')
    await world.restart('1m')
    await world.pass('3h')
    expect(world.starts('delay')).toEqual(['13:01', '13:26', '13:51'])
    expect(world.story('delay')).toHaveLength(3)
  })

  test('a fixed delay owes one slot after a long sleep', async () => {
    const world = await World.start()
    await world.add('delay', every('10m', { mode: 'delay' }), reminder())
    await world.sleep('5h')
    await world.pass('10m')
    expect(world.story('delay')).toEqual(['succeeded 13:10', 'succeeded 18:10'])
  })

  test('slots from before a job was enabled are not owed', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), script(), { enabled: false })
    await world.pass('35m')
    await world.call('jobs.enable', { jobs: ['job'], enabled: true })
    await world.pass('5m')
    expect(world.story('job')).toEqual(['skipped 13:10 x3', 'succeeded 13:40'])
  })

  test('an idle engine wakes four times a minute and writes nothing', async () => {
    const world = await World.start()
    await world.add('daily', cron('0 9 * * *'))
    await world.pass('5m')

    const files = () =>
      readdirSync(world.home, { recursive: true }).map((name) => [name, statSync(`${world.home}/${name}`).mtimeMs])
    const before = files()
    const wakes = world.wakes
    await world.pass('1h')
    expect(world.wakes - wakes).toBe(240)
    expect(files()).toEqual(before)
  })
})

describe('the pool', () => {
  test('a job due in an hour never delays one due in ten seconds, even with one worker', async () => {
    const world = await World.start()
    await world.call('settings.update', { poolSize: 1 })
    await world.add('later', every('1h'), script('sleep 1m'), { priority: 100 })
    await world.add('sooner', once(new Date(START + 10_000).toISOString()))
    await world.pass('10s')
    expect(world.starts('sooner')).toEqual(['13:00:10'])
  })

  test('workers go by priority, then due time; reminders and start-up jobs need none', async () => {
    const world = await World.start()
    await world.call('settings.update', { poolSize: 1 })
    await world.add('tunnel', { kind: 'startup' }, script('sleep 9d'))
    await world.add('hog', once('2027-01-13T13:01Z'), script('sleep 10m'))
    await world.add('late', once('2027-01-13T13:03Z'), script('sleep 1m'))
    await world.add('early', once('2027-01-13T13:02Z'), script('sleep 1m'))
    await world.add('urgent', once('2027-01-13T13:04Z'), script('sleep 1m'), { priority: 5 })
    await world.add('tea', once('2027-01-13T13:05Z'), reminder())
    await world.restart()
    await world.pass('6m')
    expect(world.story('tea')).toEqual(['succeeded 13:05'])
    expect((await world.state('late')).detail).toBe('Waiting for its turn.')
    await world.pass('10m')
    expect(world.started.map((run) => run.jobId)).toEqual(['tunnel', 'hog', 'urgent', 'early', 'late'])
  })

  test('a larger pool takes effect at once', async () => {
    const world = await World.start()
    await world.call('settings.update', { poolSize: 1 })
    for (const name of ['a', 'b']) await world.add(name, every('1m'), script('sleep 1h'))
    await world.pass('1m')
    expect(world.started).toHaveLength(1)
    await world.call('settings.update', { poolSize: 2 })
    expect(world.started).toHaveLength(2)
  })
})

describe('events', () => {
  test('a wake job runs after a sleep, and not for a repeated resume or a clock change', async () => {
    const world = await World.start()
    await world.add('job', { kind: 'wake' })
    await world.sleep('1h')
    await world.wake()
    await world.setClock(3_600_000)
    expect(world.starts('job')).toEqual(['14:00'])
  })

  test.each([
    ['true', ['success', 'end']],
    ['fail', ['failure', 'end']],
  ])('after a run of `%s` come the jobs on %j', async (command, followers) => {
    const world = await World.start()
    await world.add('first', manual, script(command), { retry: { times: 1, delay: '1m' } })
    for (const on of ['success', 'failure', 'end']) await world.add(on, { kind: 'after', job: 'first', on })
    await world.call('jobs.run', { job: 'first' })
    await world.pass('5m')
    expect(world.started.map((run) => run.jobId).filter((id) => id !== 'first')).toEqual(followers)
  })

  test('a cycle of jobs is refused by name', async () => {
    const world = await World.start()
    await world.add('a', manual)
    await world.add('b', { kind: 'after', job: 'a' })
    await expect(world.add('a', { kind: 'after', job: 'b' })).rejects.toThrow('a after b after a')
    await expect(world.add('a', { kind: 'after', job: 'a' })).rejects.toThrow('a after a')
    expect((await world.call('jobs.get', { job: 'a' })).schedule).toEqual(manual)
  })

  test('an extra run leaves the schedule alone, and runs once across a restart', async () => {
    const world = await World.start()
    await world.add('Backup', every('3h'))
    await world.call('phrase.add', { text: 'in 2h run Backup' })
    await world.pass('150m')
    await world.restart('1m', 'crash')
    await world.pass('1h')
    expect(world.starts('Backup')).toEqual(['15:00', '16:00'])
  })
})
