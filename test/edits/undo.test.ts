import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cron, every, manual, reminder, script, World } from '../support/world'

const names = async (world) => (await world.call('jobs.list')).jobs.map(({ name }) => name).sort()
const undo = (world, change, rest = {}) => world.call('undo', { id: change.undoId, ...rest })

async function open(world, job = 'job') {
  const { state, ...opened } = await world.call('jobs.get', { job })
  return opened
}

const save = (world, opened, change, rest = {}) =>
  world.call('jobs.save', { job: { ...opened, ...change }, opened, ...rest })
const edit = async (world, change) => save(world, await open(world), change)

test('a change is reversed by its id alone, and reversing that is redo', async () => {
  const world = await World.start()
  await world.add('job', manual)
  const renamed = await edit(world, { name: 'Renamed', tags: ['a'] })
  await world.call('jobs.tag', { jobs: ['job'], add: 'b' })
  await edit(world, { timeout: '5m' })
  await world.add('other', manual)
  await world.restart()

  const undone = await undo(world, renamed)
  expect(undone.summary).toBe('Undid: Changed Renamed')
  expect(await open(world)).toMatchObject({ name: 'job', tags: ['b'], timeout: '5m' })
  await expect(undo(world, renamed)).rejects.toThrow('already been undone')
  expect((await undo(world, undone)).summary).toBe('Redid: Changed Renamed')
  expect(await open(world)).toMatchObject({ name: 'Renamed', tags: ['a', 'b'], timeout: '5m' })
  expect(await names(world)).toEqual(['Renamed', 'other'])
})

test('a newer change to the same field stands in the way, until the caller insists', async () => {
  const world = await World.start()
  const added = await world.call('jobs.save', { job: { id: 'job', name: 'job', schedule: manual, action: script() } })
  const first = await edit(world, { timeout: '5m' })
  await edit(world, { timeout: '9m' })
  for (const change of [first, added])
    await expect(undo(world, change)).rejects.toMatchObject({
      kind: 'conflict',
      message: expect.stringContaining('job has been changed again since'),
    })
  await undo(world, first, { overwrite: true })
  expect((await open(world)).timeout).toBeUndefined()
})

test('a setting is undone by its id, and never by an undo that names none', async () => {
  const world = await World.start()
  await world.add('job', manual)
  const theme = await world.call('settings.update', { theme: 'dark' })
  await world.call('settings.update', { poolSize: 2 })
  await undo(world, theme)
  expect(await world.call('settings.get')).toMatchObject({ theme: 'system', poolSize: 2 })
  expect(await names(world)).toEqual(['job'])
  for (let size = 1; size < 30; size++) await world.call('settings.update', { poolSize: size })
  expect((await world.call('undo')).summary).toBe('Undid: Added job')
  await expect(world.call('undo')).rejects.toThrow('nothing to undo')
})

test('an undo that names no step goes back through the last 20 changes', async () => {
  const world = await World.start()
  await world.add('job', manual)
  for (let priority = 1; priority <= 25; priority++) await edit(world, { priority })
  for (let step = 0; step < 20; step++) await world.call('undo')
  expect((await open(world)).priority).toBe(5)
  await expect(world.call('undo')).rejects.toThrow('nothing to undo')
})

test('an undo leaves no job without its date set, and makes no circle of followers', async () => {
  const world = await World.start()
  const set = await world.call('exclusions.put', { set: { name: 'Holidays', dates: ['12-25'] } })
  await world.add('user', cron('0 9 * * *', { exclude: ['Holidays'] }))
  await expect(undo(world, set)).rejects.toThrow('still used by user')

  await world.add('job', { kind: 'after', job: 'user' })
  const freed = await edit(world, { schedule: manual })
  await world.add('user', { kind: 'after', job: 'job' })
  await expect(undo(world, freed)).rejects.toThrow('for ever')
})

test('an editor that was left open changes only what was touched in it', async () => {
  const world = await World.start()
  await world.add('job', every('1h'), script('one', { env: { A: '1' } }))
  const opened = await open(world)
  await world.call('jobs.enable', { jobs: ['job'], enabled: false })
  await edit(world, { action: script('two', { env: { A: '1', B: '2' } }), conditions: { network: true } })
  await save(world, opened, { action: script('one', { env: { A: '3' } }), conditions: { mainsPower: true } })
  expect(await open(world)).toMatchObject({
    enabled: false,
    action: { command: 'two', env: { A: '3', B: '2' } },
    conditions: { network: true, mainsPower: true },
  })
})

test.each([
  [{ action: script('theirs') }, { action: script('mine') }, 'action.command'],
  [{ action: reminder() }, { action: script('mine') }, 'action'],
  [{ schedule: cron('0 9 * * *') }, { schedule: every('2h') }, 'schedule'],
])('after %j elsewhere, saving %j is a conflict', async (theirs, mine, field) => {
  const world = await World.start()
  await world.add('job', every('1h'))
  const opened = await open(world)
  await edit(world, theirs)
  await expect(save(world, opened, mine)).rejects.toMatchObject({ kind: 'conflict', field })
  expect(await open(world)).toMatchObject(theirs)
  await save(world, opened, mine, { overwrite: true })
  expect(await open(world)).toMatchObject(mine)
})

test('saves that arrive together each keep their field', async () => {
  const world = await World.start()
  await world.add('job', manual)
  const opened = await open(world)
  const changes = [{ name: 'new' }, { priority: 3 }, { timeout: '1m' }]
  await Promise.all(changes.map((change) => save(world, opened, change)))
  expect(await open(world)).toMatchObject(Object.assign({}, ...changes))
})

test('a deleted job is saved again only when the caller insists', async () => {
  const world = await World.start()
  await world.add('job', manual)
  const opened = await open(world)
  await world.call('jobs.remove', { jobs: ['job'] })
  await expect(save(world, opened, { priority: 1 })).rejects.toMatchObject({ kind: 'conflict' })
  expect(await names(world)).toEqual([])
  await save(world, opened, { priority: 1 }, { overwrite: true })
  expect(await names(world)).toEqual(['job'])
})

test('an undo does not approve a command that an import has changed since', async () => {
  const world = await World.start()
  await world.add('job', manual)
  const disabled = await world.call('jobs.enable', { jobs: ['job'], enabled: false })
  const set = { tickwheel: 1, jobs: [{ id: 'job', name: 'job', schedule: manual, action: script('other') }] }
  await world.call('transfer.import', { base64: btoa(JSON.stringify(set)), onConflict: 'replace' })
  await expect(undo(world, disabled)).rejects.toMatchObject({ kind: 'conflict' })
  await undo(world, disabled, { overwrite: true })
  expect((await world.state('job')).status).toBe('needs-approval')
})

test('a date set in use is renamed in its jobs too, as one change', async () => {
  const world = await World.start()
  await world.call('exclusions.put', { set: { name: 'Holidays', dates: ['2027-01-14'] } })
  await world.add('job', every('1d', { exclude: ['Holidays'] }))
  const { next } = await world.state('job')
  await world.pass('1h')
  await world.call('exclusions.put', { set: { name: 'Days off', dates: ['2027-01-14'] }, replaces: 'Holidays' })
  expect([(await open(world)).schedule.exclude, (await world.state('job')).next]).toEqual([['Days off'], next])
  await expect(world.call('exclusions.remove', { name: 'Days off' })).rejects.toThrow('still used by job')
  await expect(world.call('exclusions.put', { set: { name: 'Days off', dates: [] } })).rejects.toThrow(
    'Two lists of days off',
  )
  await world.call('undo')
  expect([(await open(world)).schedule.exclude, (await world.state('job')).next]).toEqual([['Holidays'], next])
  expect(await world.inbox()).toEqual([])
})

test('going back to a daily copy says what it changes, and keeps newer date sets', async () => {
  const world = await World.start()
  await world.call('exclusions.put', { set: { name: 'Old', dates: ['12-25'] } })
  for (const name of ['job', 'gone', 'same']) await world.add(name, manual)
  await world.restart('1d')
  await world.call('exclusions.put', { set: { name: 'Old', dates: ['01-01'] }, replaces: 'Old' })
  await world.call('exclusions.put', { set: { name: 'New', dates: ['01-01'] } })
  await world.call('jobs.remove', { jobs: ['gone'] })
  await edit(world, { priority: 1 })
  await world.add('added', manual)

  const one = (name) => ({ count: 1, names: [name] })
  expect(await world.call('copies.preview', { date: '2027-01-14' })).toEqual({
    broughtBack: one('gone'),
    changed: one('job'),
    removed: one('added'),
    setsChanged: one('Old'),
  })
  expect(await world.call('copies.restore', { date: '2027-01-14' })).toMatchObject({
    summary: 'Went back to the job list from before the changes of 2027-01-14',
    notes: ['Removed added.', 'Put back the earlier dates of Old.'],
  })
  expect(await world.call('exclusions.list')).toEqual([
    { name: 'Old', dates: ['12-25'] },
    { name: 'New', dates: ['01-01'] },
  ])
})

test('a variable that is made secret leaves the job list, its undo steps and its copies', async () => {
  const world = await World.start()
  await world.add('job', manual, script('true', { env: { WORD: 'plain-at-first' } }))
  await world.restart('1d')
  await edit(world, { priority: 1 })
  await edit(world, { action: script('true', { env: { WORD: null }, secret: { WORD: true } }) })
  await world.call('undo')
  await world.quit()
  const files = readdirSync(world.home, { recursive: true }).filter((name) => /jobs.*json/.test(name))
  expect(files.length).toBeGreaterThan(2)
  for (const name of files) expect(readFileSync(join(world.home, name), 'utf8')).not.toContain('plain-at-first')
})

test.each([
  ['jobs.enable', { jobs: ['follower'], enabled: false }],
  ['jobs.remove', { jobs: ['follower'] }],
  ['jobs.save', { job: { id: 'follower', name: 'follower', schedule: { kind: 'wake' }, action: script() } }],
])('undoing %s brings back the run that an event had set for later', async (call, input) => {
  const world = await World.start()
  await world.add('leader', { kind: 'manual' })
  await world.add('follower', { kind: 'after', job: 'leader', delay: '20m' })
  await world.call('jobs.run', { job: 'leader' })
  await world.pass('5m')
  await world.call(call, input)
  await world.restart()
  await world.call('undo')
  await world.pass('1h')
  expect(world.starts('follower')).toEqual(['13:20'])
})
