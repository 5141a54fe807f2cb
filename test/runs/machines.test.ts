// Jobs that are for one computer, and for one kind of connection.
import { mkdirSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isElsewhere } from '../../main/system/host'
import { every, manual, script, World } from '../support/world'

test.each([
  ['laptop', 'laptop', false],
  ['Laptop', 'laptop.local', false],
  ['laptop.home', 'laptop', false],
  ['laptop.home', 'laptop.office', true],
  ['laptop', 'laptop2', true],
])('a job for %s on %s is elsewhere: %s', (name, host, expected) => {
  expect(isElsewhere({ onlyOn: ['desk', name] }, host)).toBe(expected)
})

test('another computer’s job is listed, has no slots, and owes none once it is moved here', async () => {
  const world = await World.start()
  const rest = {
    onlyOn: ['another-laptop'],
    overdueAfter: '1h',
    also: [{ kind: 'after', job: 'here' }, { kind: 'startup' }],
  }
  await world.add('here', every('1h'), script(), { onlyOn: [hostname(), 'another-laptop'] })
  await world.add('there', every('1h'), script(), rest)
  await world.pass('3h')
  await world.restart('2h')
  expect(new Set(world.started.map(({ jobId }) => jobId))).toEqual(new Set(['here']))
  expect((await world.call('jobs.get', { job: 'there' })).state).toMatchObject({ status: 'elsewhere', overdue: false })
  expect((await world.call('history.list', { job: 'there' })).runs).toEqual([])
  expect((await world.call('upcoming.list', { job: 'there' })).slots).toEqual([])
  await expect(world.call('jobs.run', { job: 'there' })).rejects.toThrow('It runs only on another-laptop')

  await world.add('there', every('1h'), script(), { ...rest, onlyOn: [hostname()] })
  expect((await world.call('history.list', { job: 'there' })).runs).toEqual([])
  await world.pass('1h')
  expect(world.started.filter(({ jobId }) => jobId === 'there').map(({ trigger }) => trigger)).toContain('schedule')
})

test('another computer’s backup needs neither its folders nor its drive here', async () => {
  const world = await World.start()
  const action = { kind: 'backup', sources: [join(world.folder, 'absent')], destination: join(world.folder, 'drive') }
  expect(await world.add('there', every('1d'), action, { onlyOn: ['another-laptop'] })).toMatchObject({ enabled: true })
  await expect(world.add('there', every('1d'), action)).rejects.toThrow('does not exist')
})

test('a new backup to a server waits for an unmetered connection, where that can be told', async () => {
  const world = await World.start()
  const source = join(world.folder, 'docs')
  mkdirSync(source)
  const env = { RESTIC_PASSWORD: 'a password' }
  const action = { kind: 'backup', engine: 'restic', sources: [source], destination: 'sftp:server.invalid:/repo', env }
  async function conditionsOf(name, rest?) {
    const job = { id: name, name, schedule: manual, action, ...rest }
    // With `overwrite` the server is not tried.
    return (await world.call('jobs.save', { job, overwrite: true })).job.conditions
  }
  expect(await conditionsOf('old')).toBeUndefined()
  world.machine.isMetered = false
  expect(await conditionsOf('old')).toBeUndefined()
  expect(await conditionsOf('new')).toEqual({ unmetered: true })
  expect(await conditionsOf('roaming', { conditions: { unmetered: false } })).toEqual({ unmetered: false })
})

test('a run with its own variables leaves a waiting run alone, and is not tried again without them', async () => {
  const world = await World.start()
  world.machine.mains = false
  await world.add('job', every('1h'), script('fail'), { conditions: { mainsPower: true }, retry: { times: 2 } })
  await world.pass('1h')
  await world.call('jobs.run', { job: 'job', env: { DRY_RUN: '1' } })
  await world.pass('1m')
  expect(world.started).toMatchObject([1, 2].map((attempt) => ({ trigger: 'manual', attempt, envNames: ['DRY_RUN'] })))
  await world.restart()
  await world.pass('5m')
  expect(world.started).toHaveLength(2)
  const { runs } = await world.call('history.list', {})
  expect(runs.slice(0, 2)).toMatchObject([
    { outcome: 'waiting', trigger: 'schedule' },
    { outcome: 'failed', reason: expect.stringContaining('were lost') },
  ])
})
