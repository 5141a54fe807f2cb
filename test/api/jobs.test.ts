import { expect, test } from 'vitest'
import { currentLanguage, inEnglish } from '../../shared/messages/say'
import { cron, every, manual, once, reminder, script, World } from '../support/world'
import { storedSecrets } from '../store/stored-secrets'

const valid = { name: 'job', schedule: manual, action: script() }

test.each([
  [{ name: '  ' }, 'name', 'The name cannot be empty'],
  [{ schedule: cron('61 * * * *') }, 'schedule.expression', '61'],
  [{ schedule: cron('0 9 * * *', { timeZone: 'Mars/Olympus' }) }, 'schedule.timeZone', 'Mars/Olympus'],
  [{ schedule: once('2027-01-13T12:00Z') }, 'schedule.at', 'in the past'],
  [{ schedule: cron('0 9 * * *', { endAt: '2026-01-01' }) }, 'schedule', 'never run'],
  [{ schedule: every('soon') }, 'schedule.every', '"soon" is not a duration'],
  [{ schedule: { kind: 'interval', evry: '1h' } }, 'schedule.evry', 'Unknown key "evry"'],
  [{ schedule: { kind: 'after', job: 'nobody' } }, 'schedule.job', 'no job named "nobody"'],
  [{ action: script('true', { cwd: '/no/such/folder' }) }, 'action.cwd', 'does not exist'],
  [{ action: reminder({ link: 'file:///etc/passwd' }) }, 'action.link', 'http'],
  [{ action: reminder(), conditions: { check: 'true' } }, 'conditions', 'never waits'],
  [{ conditions: { folders: ['/no/such/drive'] } }, 'conditions.folders', '/no/such/drive'],
])('%j is refused at its field, and nothing is stored', async (change, field, cause) => {
  const world = await World.start()
  expect(inEnglish(await world.service.call('jobs.save', { job: { ...valid, ...change } }))).toMatchObject({
    ok: false,
    problem: { kind: 'invalid', field, message: expect.stringContaining(cause) },
  })
  expect((await world.call('jobs.list')).total).toBe(0)
})

test('a secret is in no listing, and survives an edit and a duplicate that do not know it', async () => {
  const world = await World.start()
  const env = { API_TOKEN: 'hunter2', LEVEL: '2', PLAIN_KEY: 'shown' }
  const { state, ...listed } = await world.add('job', manual, script('true', { env, secret: { PLAIN_KEY: false } }))
  expect(listed.action.env).toEqual({ ...env, API_TOKEN: null })
  await world.call('jobs.save', { job: { ...listed, name: 'renamed' } })
  await world.call('jobs.save', { job: { ...listed, id: 'copy' }, copyOf: 'job' })
  for (const job of ['job', 'copy']) expect(await storedSecrets(world.home, job)).toEqual({ API_TOKEN: 'hunter2' })
})

test('edits that arrive together are all kept, and a refused one spoils none', async () => {
  const world = await World.start()
  const jobs = Array.from({ length: 50 }, (_, index) => ({ ...valid, name: `job ${index}` }))
  jobs[7].schedule = { kind: 'after', job: 'nobody' }
  const replies = await Promise.all(jobs.map((job) => world.service.call('jobs.save', { job })))
  expect(replies.filter(({ ok }) => !ok)).toHaveLength(1)
  await world.restart(0, 'crash')
  expect((await world.call('jobs.list')).total).toBe(49)
})

test('undo brings a deleted job back after a restart, owing nothing for the time between', async () => {
  const world = await World.start()
  await world.add('job', every('10m'))
  await world.call('jobs.remove', { jobs: ['job'] })
  await world.restart('35m')
  expect((await world.call('undo')).summary).toBe('Undid: Deleted job')
  await world.pass('5m')
  expect(world.story('job')).toEqual(['succeeded 13:40'])
  await world.call('undo')
  await expect(world.call('undo')).rejects.toThrow('nothing to undo')
})

test('undoing the deletion of a one-off that has run does not run it again', async () => {
  const world = await World.start()
  await world.add('job', once('2027-01-13T13:01Z'))
  await world.pass('2m')
  await world.call('jobs.remove', { jobs: ['job'] })
  await world.restart('1m')
  await world.call('undo')
  await world.pass('1m')
  expect(world.started).toHaveLength(1)
})

test('a name that two jobs share is refused with their ids', async () => {
  const world = await World.start()
  for (const id of ['one', 'two']) await world.call('jobs.save', { job: { ...valid, id } })
  await expect(world.call('jobs.remove', { jobs: ['JOB'] })).rejects.toThrow('Give the id: one or two.')
})

test('listing searches, filters by tag, sorts and pages', async () => {
  const world = await World.start()
  await world.add('Job 10', every('1h'), script('rsync photos'))
  await world.add('Job 9', every('2h'))
  await world.add('Café', manual, reminder())
  await world.call('jobs.tag', { jobs: ['Job 9', 'Café'], add: 'home' })
  const names = async (input) => (await world.call('jobs.list', input)).jobs.map(({ name }) => name)
  expect(await names({ sort: 'name' })).toEqual(['Café', 'Job 9', 'Job 10'])
  expect(await names({ sort: 'next', offset: 1, limit: 1 })).toEqual(['Job 9'])
  expect(await names({ search: 'PHOTOS job' })).toEqual(['Job 10'])
  expect(await names({ tag: 'home', search: 'cafe\u0301' })).toEqual(['Café'])
})

test('undoing Done brings a one-off back unanswered, and it does not ring again', async () => {
  const world = await World.start()
  await world.add('tea', once('2027-01-13T13:01Z'), reminder())
  await world.call('jobs.tag', { jobs: ['tea'], add: 'home' })
  await world.pass('2m')
  await world.call('inbox.done')
  await world.restart()
  await world.call('undo')
  await world.pass('1m')
  expect(await world.state('tea')).toMatchObject({ unanswered: 1 })
  expect(world.notices).toHaveLength(1)
})

test('a one-off that is moved while it waits runs only at its new time, and undo owes the old one', async () => {
  const world = await World.start()
  const conditions = { mainsPower: true }
  world.machine.mains = false
  await world.add('job', once('2027-01-13T13:01Z'), script(), { conditions })
  await world.pass('2m')
  await world.add('job', once('2027-01-13T13:10Z'), script(), { conditions })
  world.machine.mains = true
  await world.add('job', once('2027-01-13T15:00Z'))
  await world.pass('18m')
  await world.call('undo')
  await world.pass(1)
  expect(world.story('job')).toEqual(['skipped 13:01', 'succeeded 13:10'])
})

test('undoing the move of a one-off that has since run does not run it again', async () => {
  const world = await World.start()
  await world.add('job', once('2027-01-13T13:20Z'))
  await world.add('job', once('2027-01-13T13:10Z'))
  await world.pass('30m')
  await world.call('undo')
  await world.pass('1m')
  expect(world.starts('job')).toEqual(['13:10'])
})

test('a follower names its leader, also once that is deleted', async () => {
  const world = await World.start()
  await world.call('jobs.save', { job: { ...valid, id: 'x1y2', name: 'Build' } })
  await world.add('job', { kind: 'after', job: 'build' })
  await world.call('jobs.remove', { jobs: ['Build'] })
  await world.restart()
  expect(await world.state('job')).toMatchObject({ status: 'finished', description: expect.stringContaining('Build') })
  await world.call('undo')
  expect((await world.state('job')).status).toBe('on-demand')
})

test('a search ignores accents', async () => {
  const world = await World.start()
  await world.add('Café', manual, reminder({ message: 'Crème' }))
  for (const search of ['cafe', 'CAFÉ', 'creme']) expect((await world.call('jobs.list', { search })).total).toBe(1)
})

test('a one-off whose slot is skipped is not finished', async () => {
  const world = await World.start()
  await world.add('job', once('2027-01-14T09:00'))
  await world.call('jobs.skip', { job: 'job' })
  expect((await world.state('job')).status).toBe('skipped')
})

test('a wrong item of a long list is named by its place, and too long a list is refused', async () => {
  const world = await World.start()
  const jobs = Array.from({ length: 100_001 }, () => 'job')
  await expect(world.call('jobs.remove', { jobs })).rejects.toThrow('limit of 100,000')
  await expect(world.call('jobs.remove', { jobs: ['a', 'b', ' '] })).rejects.toMatchObject({ field: 'jobs.2' })
})

test('upcoming slots say which is next, and which are timers', async () => {
  const world = await World.start()
  await world.add('job', every('10m'))
  await world.add('tea', once('2027-01-13T13:15Z'), reminder())
  const list = async (input) => (await world.call('upcoming.list', { limit: 3, ...input })).slots
  expect((await list({})).map(({ isNext, timer }) => [isNext, timer])).toEqual([
    [true, undefined],
    [true, true],
    [undefined, undefined],
  ])
  expect(await world.call('upcoming.next', { limit: 1 })).toMatchObject([{ jobName: 'job' }, { jobName: 'tea' }])
})

test('leaders among the further schedules are named, checked for circles and described', async () => {
  const world = await World.start()
  await world.call('jobs.save', { job: { ...valid, id: 'x1', name: 'Build' } })
  const job = await world.add('job', every('1h'), script(), { also: [{ kind: 'after', job: 'build' }] })
  expect([job.also[0].job, job.state.description]).toEqual(['x1', expect.stringMatching(/hour.*also.*Build/)])
  const also = [manual, { kind: 'after', job: 'job' }]
  await expect(world.add('x1', manual, script(), { also })).rejects.toThrow('x1 after job after x1')
})

test('listing finds the enabled jobs that an event starts', async () => {
  const world = await World.start()
  await world.add('wake', every('1h'), script(), { also: [{ kind: 'wake' }] })
  await world.add('off', { kind: 'wake' }, script(), { enabled: false })
  await world.add('timed', every('1h'))
  expect((await world.call('jobs.list', { startedBy: 'event' })).jobs).toMatchObject([{ name: 'wake' }])
})

test('a job past the limit on its size is refused', async () => {
  const world = await World.start()
  const env = Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`V${index}`, 'x'.repeat(100_000)]))
  await expect(world.add('job', manual, script('true', { env }))).rejects.toThrow('5,000,000 characters in all')
})

test('a run that an event has set for later is upcoming', async () => {
  const world = await World.start()
  await world.add('job', { kind: 'wake', delay: '10m' })
  expect((await world.call('upcoming.list')).slots).toEqual([])
  await world.sleep('1h')
  const due = world.now + 600_000
  expect((await world.call('upcoming.list')).slots).toMatchObject([{ due, extra: true, delayed: true }])
  expect((await world.state('job')).next).toBe(due)
})

test('a running engine follows the language setting, also through undo', async () => {
  const world = await World.start()
  await world.call('settings.update', { language: 'en' })
  const { undoId } = await world.call('settings.update', { language: 'zh-CN' })
  expect(currentLanguage()).toBe('zh-CN')
  await world.call('undo', { id: undoId })
  expect(currentLanguage()).toBe('en')
})

test('upcoming slots can be listed without the excluded ones, also where those never end', async () => {
  const world = await World.start()
  await world.call('exclusions.put', { set: { name: 'Gone', dates: ['2027-01-14..9999-12-31'] } })
  await world.add('leaves', cron('0 20 * * *', { exclude: ['Gone'] }))
  await world.add('office', every('1h', { allowedHours: { from: '09:00', to: '10:30' } }))
  await world.call('jobs.skip', { job: 'office' })
  const list = async (input) =>
    (await world.call('upcoming.list', { limit: 4, ...input })).slots.map(({ jobName, skipped, excluded }) =>
      excluded ? 'excluded' : skipped ? 'skipped' : jobName,
    )
  expect(await list({})).toContain('excluded')
  expect(await list({ withoutExcluded: true })).toEqual(['leaves', 'skipped', 'office', 'office'])
  expect(await list({ withoutExcluded: true, job: 'leaves' })).toEqual(['leaves'])
})

test('the next slot names the quick moves that would land on another of its slots', async () => {
  const world = await World.start()
  await world.add('daily', cron('0 20 * * *'))
  await world.add('weekly', cron('0 20 * * 3'))
  await world.add('after each run', every('1h', { mode: 'delay' }))
  const next = async (job) => (await world.call('upcoming.list', { job, limit: 1 })).slots[0]
  const { due, takenTimes } = await next('daily')
  expect(takenTimes).toEqual([due + 86_400_000])
  await expect(world.call('jobs.move', { job: 'daily', to: takenTimes[0] })).rejects.toThrow('already due')
  for (const job of ['weekly', 'after each run']) expect((await next(job)).takenTimes).toBeUndefined()
})

test('history can be listed without the slots of disabled jobs', async () => {
  const world = await World.start()
  await world.add('on', every('1h'))
  await world.add('off', every('1h'), script(), { enabled: false })
  await world.pass('90m')
  const names = async (input) => (await world.call('history.list', input)).runs.map(({ jobName }) => jobName).sort()
  expect(await names({})).toEqual(['off', 'on'])
  expect(await names({ withoutRuledOut: true })).toEqual(['on'])
})

test('the preview of an edit shows the skip that the edit keeps', async () => {
  const world = await World.start()
  await world.add('job', cron('0 20 * * *'))
  await world.call('jobs.skip', { job: 'job' })
  const { id } = await world.call('jobs.get', { job: 'job' })
  const { slots } = await world.call('schedule.preview', { job: id, schedule: cron('0 21 * * *'), count: 2 })
  expect(slots.map(({ excluded }) => excluded)).toEqual(['Skipped', undefined])
})
