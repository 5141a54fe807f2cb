import { describe, expect, test } from 'vitest'
import { cron, every, manual, once, reminder, script, World } from '../support/world'

describe('overlap', () => {
  test.each([
    [undefined, ['skipped 13:20', 'skipped 13:30', 'succeeded 13:10'], ['13:10']],
    ['queue', ['skipped 13:30', 'succeeded 13:10'], ['13:10', '13:35']],
    ['replace', ['stopped 13:10', 'stopped 13:20'], ['13:10', '13:20', '13:30']],
    ['allow', ['succeeded 13:10'], ['13:10', '13:20', '13:30']],
  ])('%s', async (overlap, story, starts) => {
    const world = await World.start()
    await world.add('job', every('10m'), script('sleep 25m'), { overlap })
    await world.pass('36m')
    expect(world.story('job')).toEqual(story)
    expect(world.starts('job')).toEqual(starts)
  })

  test('a run that keeps skipping its own slots alerts once, until one ends in time', async () => {
    const world = await World.start()
    await world.add('job', every('1m'), script('sleep 10m'))
    await world.pass('9m')
    expect(world.notices.map(({ title }) => title)).toEqual(['job is still running'])
    await world.add('job', every('1m'), script())
    await world.pass('4m')
    expect(await world.inbox()).toEqual([])
  })

  test('a script that outlived a crash reads "interrupted", is not doubled, and can be stopped', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), script('sleep 1h'))
    await world.pass('11m')
    world.orphans.add(world.started[0].id)
    await world.restart('1m', 'crash')
    await world.restart('1m', 'crash')
    await world.pass('10m')
    expect(world.story('job')).toEqual(['interrupted 13:10', 'skipped 13:20'])
    expect(await world.call('jobs.stop', { job: 'job' })).toEqual({ stopped: 1 })
    await world.pass('7m')
    expect(world.starts('job')).toEqual(['13:10', '13:30'])
    expect(world.entries().flatMap((entry) => entry.gone ?? [])).toEqual([world.started[0].id])
  })
})

describe('ends', () => {
  test('timeout, Stop and quit each give their own outcome, and let the machine sleep again', async () => {
    const world = await World.start()
    for (const [name, timeout] of [['slow', '5m'], ['stopped'], ['cut']])
      await world.add(name, once('2027-01-13T13:01Z'), script('sleep 1h'), { timeout, keepAwake: true })
    await world.pass('2m')
    expect(world.machine.awake).toBe(3)
    await world.pass('5m')
    await world.call('jobs.stop', { job: 'stopped' })
    await world.quit()
    expect(world.story()).toEqual(['timed-out 13:01', 'stopped 13:01', 'interrupted 13:01'])
    expect(world.machine.awake).toBe(0)
    expect(world.notices.map(({ title }) => title)).toEqual(['slow failed'])
  })

  test('queued work is still owed after a crash, and what had started is not started again', async () => {
    const world = await World.start()
    await world.call('settings.update', { poolSize: 1 })
    for (const name of ['first', 'second']) await world.add(name, once('2027-01-13T13:01Z'), script('sleep 5m'))
    await world.pass('2m')
    await world.restart('1m', 'crash')
    await world.pass('10m')
    expect(world.story()).toEqual(['interrupted 13:01', 'succeeded 13:01'])
    expect(world.started.map((run) => run.jobId)).toEqual(['first', 'second'])
  })

  test('an edit reaches the next run and not the one in flight; a deletion stops it', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), script('sleep 5m'))
    await world.pass('12m')
    await world.add('job', every('10m'), script('sleep 6m'))
    await world.pass('10m')
    await world.call('jobs.remove', { jobs: ['job'] })
    expect(world.started.map((run) => run.command)).toEqual(['sleep 5m', 'sleep 6m'])
    expect(world.story('job')).toEqual(['succeeded 13:10', 'stopped 13:20'])
  })
})

describe('retries', () => {
  test('back off up to the cap, survive a restart, and alert once, after the last', async () => {
    const world = await World.start()
    await world.add('job', cron('10 14 * * *'), script('fail'), { retry: { times: 3, delay: '2m', maxDelay: '5m' } })
    await world.pass('13m')
    await world.restart('1m', 'crash')
    await world.pass('6m')
    expect(world.notices).toEqual([])
    await world.pass('1h')
    expect(world.starts('job')).toEqual(['13:10', '13:12', '13:16', '13:21'])
    expect(world.started.map((run) => run.attempt)).toEqual([1, 2, 3, 4])
    expect(world.notices).toHaveLength(1)
  })

  test('only a failed or interrupted shard is tried again, and the next job waits for all', async () => {
    const world = await World.start()
    await world.call('settings.update', { poolSize: 1 })
    await world.add('job', once('2027-01-13T13:01Z'), script('sleep 2m', { shards: ['a', 'b', 'c', 'd'] }), {
      retry: { times: 1 },
    })
    await world.add('next', { kind: 'after', job: 'job' })
    world.fails = (job, run) => run.shard?.value === 'b' && run.attempt === 1
    await world.pass('6m')
    await world.restart('1m', 'crash')
    await world.pass('20m')
    expect(world.started.map((run) => `${run.shard?.value ?? run.jobId}${run.attempt}`)).toEqual([
      'a1',
      'b1',
      'c1',
      'd1',
      'b2',
      'c2',
      'next1',
    ])
    expect(world.started[2].shard).toEqual({ value: 'c', index: 2, count: 4 })
  })

  test('one shard that fails for good fails the slot', async () => {
    const world = await World.start()
    await world.add('job', manual, script('sleep 1m', { shards: ['a', 'b'] }))
    for (const on of ['success', 'failure']) await world.add(on, { kind: 'after', job: 'job', on })
    world.fails = (job, run) => run.shard?.value === 'a'
    expect((await world.call('jobs.run', { job: 'job' })).runs).toHaveLength(2)
    await world.pass('2m')
    expect(world.started.map((run) => run.jobId)).toEqual(['job', 'job', 'failure'])
    expect((await world.state('job')).failing).toBe(true)
  })

  test('give way to the next regular slot, which makes the failure final', async () => {
    const world = await World.start()
    await world.add('job', every('5m'), script('fail'), { retry: { times: 3, delay: '1h' } })
    await world.pass('10m')
    expect(world.starts('job')).toEqual(['13:05', '13:10'])
    expect(await world.inbox()).toMatchObject([{ kind: 'failure', runId: world.started[0].id }])
  })

  test('Run now starts a waiting retry at once', async () => {
    const world = await World.start()
    await world.add('job', manual, script('fail'), { retry: { times: 1, delay: '1h' } })
    await world.call('jobs.run', { job: 'job' })
    await world.call('jobs.run', { job: 'job' })
    expect(world.started.map((run) => run.attempt)).toEqual([1, 2])
  })
})

describe('pause and skip', () => {
  test('a timed pause of all scripts survives a restart, and leaves reminders and Run now working', async () => {
    const world = await World.start()
    await world.add('script', every('30m'))
    await world.add('reminder', every('1h'), reminder())
    await world.call('jobs.pause', { until: world.now + 2 * 3_600_000 })
    await world.restart('10m')
    expect((await world.call('status')).scriptsPaused).toEqual({ until: Date.parse('2027-01-13T15:00Z') })
    await world.call('jobs.run', { job: 'script' })
    await world.pass('110m')
    expect(world.story('script')).toEqual(['succeeded 13:10', 'skipped 13:30 x3', 'succeeded 15:00'])
    expect(world.story('reminder')).toHaveLength(2)
  })

  test('a pause with no end gives one record on resuming, and a one-off waits for it', async () => {
    const world = await World.start()
    await world.add('job', every('10m'))
    await world.add('one', once('2027-01-13T13:05Z'))
    await world.call('jobs.pause', { jobs: ['job', 'one'] })
    await world.pass('45m')
    await world.call('jobs.resume', { jobs: ['job', 'one'] })
    await world.pass('5m')
    expect(world.story('job')).toEqual(['skipped 13:10 x4', 'succeeded 13:50'])
    expect(world.starts('one')).toEqual(['13:45'])
  })

  test('the end of a timed pause is announced, though nothing is due then', async () => {
    const world = await World.start()
    await world.call('jobs.pause', { until: world.now + 600_000 })
    await world.pass('9m')
    const announced = new Promise((resolve) => world.service.subscribe(resolve))
    await world.pass('1m')
    expect(await announced).toEqual({ type: 'changed', topics: ['jobs'] })
  })

  test('Skip strikes out one slot, and undo brings it back', async () => {
    const world = await World.start()
    await world.add('job', every('10m'))
    await world.call('jobs.skip', { job: 'job' })
    await world.call('jobs.skip', { job: 'job' })
    await world.call('undo')
    expect((await world.state('job')).next).toBe(Date.parse('2027-01-13T13:20Z'))
    await world.pass('20m')
    expect(world.story('job')).toEqual(['skipped 13:10', 'succeeded 13:20'])
  })

  test('a skipped slot inside a sleep is not counted among the missed', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), reminder())
    for (const time of ['13:20', '13:50'])
      await world.call('jobs.skip', { job: 'job', due: Date.parse(`2027-01-13T${time}Z`) })
    await world.sleep('55m')
    expect(world.story('job')).toEqual(['skipped 13:20', 'skipped 13:50', 'missed 13:10 x2', 'succeeded 13:40'])
  })

  test('dropping a date from an exclusion set does not make it a missed slot', async () => {
    const world = await World.start()
    await world.call('exclusions.put', { set: { name: 'Holidays', dates: ['2027-01-14'] } })
    await world.add('job', cron('0 9 * * *', { exclude: ['Holidays'] }))
    await world.sleep('1d')
    await expect(world.call('exclusions.remove', { name: 'Holidays' })).rejects.toThrow('still used by job')
    await world.call('exclusions.put', { set: { name: 'Holidays', dates: [] }, replaces: 'Holidays' })
    await world.pass('1d')
    expect(world.story('job')).toEqual(['skipped 08:00', 'succeeded 08:00'])
    expect(world.started.map((run) => run.due)).toEqual([Date.parse('2027-01-15T08:00Z')])
  })
})
