import { mkdirSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { markDrive } from '../../main/actions/drive'
import { cron, every, manual, script, World } from '../support/world'

function driveOf(world) {
  const path = join(world.folder, 'Backup')
  mkdirSync(path)
  const swap = (out, into) => {
    renameSync(path, join(world.folder, out))
    if (into) renameSync(join(world.folder, into), path)
    else mkdirSync(path)
  }
  return { path, unplug: () => swap('unplugged'), plug: () => swap('other', 'unplugged') }
}

test('a backup sleeps through a weekend, waits for its own drive and the charger, and runs once', async () => {
  const world = await World.start()
  const drive = driveOf(world)
  const action = { kind: 'backup', sources: [world.folder], destination: drive.path }
  await world.add('backup', cron('30 2 * * *'), action, { conditions: { mainsPower: true } })
  await world.passUntil('2027-01-15T18:00Z')
  drive.unplug()
  world.machine.mains = false
  world.started = []
  await world.sleep(Date.parse('2027-01-18T07:10Z') - world.now)
  await world.pass('5m')
  const waiting = {
    status: 'waiting',
    detail: 'Waiting for Backup and mains power; covers 3 missed runs.',
    failing: false,
  }
  expect(await world.state('backup')).toMatchObject(waiting)
  expect(readdirSync(drive.path)).toEqual([])

  await world.restart('1m', 'crash')
  await markDrive(drive.path)
  world.machine.mains = true
  await world.pass('1m')
  expect(world.started).toEqual([])
  expect(world.notices).toHaveLength(1)
  expect((await world.inbox()).map((item) => item.kind)).toEqual(['overdue'])

  drive.plug()
  await world.pass('15s')
  expect(world.story('backup').slice(2)).toEqual(['missed 01:30 x2', 'succeeded 01:30'])
  expect(await world.state('backup')).toMatchObject({ next: Date.parse('2027-01-19T01:30Z'), overdue: false })
  expect(await world.inbox()).toEqual([])
})

test.each([
  [{ network: true }, { network: false }, { network: true }, 'a network'],
  [{ idleFor: '5m' }, { idleMs: 299_000 }, { idleMs: 300_000 }, '5 minutes of idle time'],
  [{ check: 'true' }, { check: false }, { check: true }, 'its check command to succeed'],
  [{ mainsPower: true }, { mains: undefined }, { mains: true }, 'mains power (which cannot be measured here)'],
])('%j holds the run without a worker, and then runs it once', async (conditions, unmet, met, need) => {
  const world = await World.start()
  await world.call('settings.update', { poolSize: 1 })
  Object.assign(world.machine, unmet)
  await world.add('job', every('10m'), script(), { conditions, missed: 'all' })
  await world.add('other', every('15m'))
  await world.pass('35m')
  expect((await world.state('job')).detail).toBe(`Waiting for ${need}; covers 3 missed runs.`)
  expect(world.starts('other')).toEqual(['13:15', '13:30'])
  Object.assign(world.machine, met)
  await world.pass('1m')
  expect(world.story('job')).toEqual(['missed 13:10 x2', 'succeeded 13:30'])
})

test('conditions are measured again after a wait for a worker', async () => {
  const world = await World.start()
  await world.call('settings.update', { poolSize: 1 })
  await world.add('hog', every('1h'), script('sleep 10m'))
  await world.add('job', every('61m'), script(), { conditions: { mainsPower: true } })
  await world.pass('65m')
  world.machine.mains = false
  await world.pass('10m')
  expect((await world.state('job')).detail).toBe('Waiting for mains power.')
})

test('Run now overrides the battery but never an absent drive, which only the user can replace', async () => {
  const world = await World.start()
  const drive = driveOf(world)
  const conditions = { mainsPower: true, folders: [drive.path] }
  world.machine.mains = false
  await world.add('job', manual, script(), { conditions })
  await world.call('jobs.run', { job: 'job' })
  drive.unplug()
  await world.call('jobs.run', { job: 'job' })
  await world.add('job', manual, script('edited'), { conditions })
  await world.call('jobs.enable', { jobs: ['job'], enabled: true })
  expect(world.started).toHaveLength(1)
  expect(readdirSync(drive.path)).toEqual([])
  await world.call('jobs.adoptDrives', { job: 'job' })
  expect(world.started).toHaveLength(2)
})

test('a monthly backup is not overdue between its slots, and is three days after one fails', async () => {
  const world = await World.start()
  await world.add('backup', cron('0 9 1 * *'), {
    kind: 'backup',
    sources: [world.folder],
    destination: driveOf(world).path,
  })
  world.fails = () => true
  await world.sleep(Date.parse('2027-02-04T07:50Z') - world.now)
  await world.pass('5m')
  expect((await world.state('backup')).overdue).toBe(false)
  await world.pass('10m')
  expect(world.notices.map(({ title }) => title)).toEqual(['backup failed', 'backup is overdue'])
})

test('a drive that stays in a drawer is told of each week with its age, dismissed or not, until it is connected', async () => {
  const world = await World.start()
  const drive = driveOf(world)
  await world.add('backup', cron('30 2 * * *'), { kind: 'backup', sources: [world.folder], destination: drive.path })
  await world.passUntil('2027-01-14T02:00Z')
  drive.unplug()
  const skip = async (days) => (await world.sleep(days * 86_400_000 - 300_000), world.pass('5m'))
  const ageIn = (text) => /It has not succeeded for (.*?)\./.exec(text)?.[1]
  const told = () => world.notices.flatMap(({ body }) => ageIn(body) ?? [])
  const shown = async () => (await world.inbox()).map(({ message }) => ageIn(message))

  await skip(1)
  await skip(3)
  await skip(2)
  expect([told(), await shown()]).toEqual([['4 days'], ['6 days']])
  await skip(5.01)
  expect(told()).toEqual(['4 days', '11 days'])

  expect((await world.call('inbox.done', {})).notes).toEqual(['It comes back each week until the job succeeds.'])
  await world.restart('1m', 'crash')
  await skip(6)
  expect(await shown()).toEqual([])
  await skip(1.01)
  expect([told().at(-1), await shown()]).toEqual(['18 days', ['18 days']])

  drive.plug()
  await skip(1)
  expect(await world.inbox()).toEqual([])
})

test('a run whose conditions cannot be measured waits with the cause, and starts once they can', async () => {
  const world = await World.start()
  await world.add('job', every('1h'), script(), { conditions: { folders: [driveOf(world).path] } })
  world.machine.driveError = new Error('too many open files')
  await world.pass('61m')
  expect(await world.state('job')).toMatchObject({
    status: 'waiting',
    detail: expect.stringContaining('too many open'),
  })
  expect((await world.call('upcoming.list', { limit: 1 })).slots[0].willWait).toBe('too many open files')
  world.machine.driveError = undefined
  await world.pass('1m')
  expect(world.story('job')).toEqual(['succeeded 14:00'])
})
