// What the model leaves out: other schedules, zones that differ by a date, and what the user is told.
// The clock starts on Wednesday 13 January 2027, at 14:00 in Berlin.
import { describe, expect, test } from 'vitest'
import { storedSecrets } from '../store/stored-secrets'
import { cron, every, iso, manual, once, reminder, script, World } from '../support/world'

const at = (time) => Date.parse(`2027-01-${time}Z`)
const short = (ms) => iso(ms).slice(8, 16)

async function open(world, job = 'job') {
  const { state, ...opened } = await world.call('jobs.get', { job })
  return opened
}

const save = (world, opened, change, rest = {}) =>
  world.call('jobs.save', { job: { ...opened, ...change }, opened, ...rest })
const edit = async (world, change) => save(world, await open(world), change)
const history = async (world, job = 'job') => (await world.call('history.list', { job })).runs

async function coming(world, limit, job = 'job') {
  const { slots } = await world.call('upcoming.list', { job, limit })
  return slots.map(({ due, skipped }) => short(due) + (skipped ? ' skipped' : ''))
}

describe('through an edit or a flight', () => {
  test("a skip and a move stay on their days in the schedule's own zone", async () => {
    const world = await World.start()
    const timeZone = 'America/New_York'
    await world.add('job', cron('0 17 * * 1-5', { timeZone }))
    await world.call('jobs.skip', { job: 'job', due: at('14T22:00') })
    await world.call('jobs.move', { job: 'job', due: at('15T22:00'), to: at('15T15:00') })
    await edit(world, { schedule: cron('0 19 * * 1-5', { timeZone }) })
    expect(await coming(world, 4)).toEqual(['14T00:00', '15T00:00 skipped', '15T15:00', '19T00:00'])
  })

  test.each([
    cron('0 15 * * *', { randomDelay: '30m' }),
    { kind: 'recurrence', start: '2027-01-13T14:00Z', rule: 'FREQ=DAILY' },
  ])('%j does not run again in another zone', async (schedule) => {
    const world = await World.start()
    await world.add('job', schedule)
    await world.pass('2h')
    for (const zone of ['Europe/Athens', 'Europe/London', 'Asia/Dubai', 'America/Sao_Paulo', 'Europe/Moscow']) {
      await world.moveTo(zone)
      await world.pass('30m')
    }
    await world.pass('2h')
    expect(world.started).toHaveLength(1)
  })

  test('a move is undone no more once it has run, and its slot does not come again', async () => {
    const world = await World.start()
    await world.add('job', cron('0 18 * * *'))
    const { undoId } = await world.call('jobs.move', { job: 'job', to: at('13T14:00') })
    await world.pass('2h')
    await expect(world.call('undo', { id: undoId })).rejects.toThrow('has already passed')
    await edit(world, { schedule: cron('0 10 * * *') })
    await world.pass('3h')
    await edit(world, { schedule: cron('0 18 * * *') })
    await world.call('undo', { id: undoId, overwrite: true })
    await world.pass('1h')
    expect(world.starts('job')).toEqual(['14:00'])
  })

  test('a skip outlasts a clock that ran a year ahead, and the deleting of its job', async () => {
    const world = await World.start()
    await world.add('job', cron('0 18 * * *'))
    await world.call('jobs.skip', { job: 'job' })
    await world.setClock(365 * 86_400_000)
    await world.setClock(-365 * 86_400_000)
    await world.call('jobs.remove', { jobs: ['job'] })
    await world.restart()
    await world.call('undo')
    expect(await coming(world, 2)).toEqual(['13T17:00 skipped', '14T17:00'])
  })

  test('going back to an earlier list leaves a pause and a skip, and names a list of days off that comes back', async () => {
    const world = await World.start()
    await world.call('exclusions.put', { set: { name: 'Old', dates: ['12-25'] } })
    await world.add('job', cron('0 18 * * *'))
    await world.restart('1d')
    await world.call('exclusions.remove', { name: 'Old' })
    await edit(world, { schedule: cron('0 19 * * *') })
    await world.call('jobs.skip', { job: 'job', due: at('16T18:00') })
    await world.call('jobs.pause', { jobs: ['job'], until: at('15T12:00') })
    expect((await world.call('copies.preview', { date: '2027-01-14' })).setsChanged.names).toEqual(['Old'])
    await world.call('copies.restore', { date: '2027-01-14' })
    expect(await world.state('job')).toMatchObject({ next: at('15T17:00'), skipped: [{ due: at('16T17:00') }] })
  })
})

describe('a further trigger', () => {
  test('keeps its count through an edit, and its phase through an export', async () => {
    const world = await World.start()
    await world.add('job', manual, reminder())
    await world.pass('20m')
    await edit(world, { also: [every('1h', { count: 4 })] })
    await world.pass('130m')
    await edit(world, { also: [every('2h', { count: 4 })] })
    await world.pass('10m')
    expect(await coming(world, 9)).toEqual(['13T17:30', '13T19:30'])

    const { text } = await world.call('transfer.export')
    await world.call('jobs.remove', { jobs: ['job'] })
    await world.call('transfer.import', { base64: btoa(text) })
    expect(await coming(world, 9)).toEqual(['13T17:30', '13T19:30'])
  })

  test('can count from the end of the last run', async () => {
    const world = await World.start()
    await world.add('job', manual, script('sleep 10m'), { also: [every('1h', { mode: 'delay' })] })
    await world.pass('140m')
    expect(world.starts('job')).toEqual(['14:00', '15:10'])
  })
})

describe('two windows', () => {
  const fortnightly = (start, days) => ({ kind: 'recurrence', start, rule: `FREQ=WEEKLY;INTERVAL=2;BYDAY=${days}` })

  test.each([
    [cron('0 9 * * 1'), cron('30 10 * * 1'), cron('0 9 * * 2,4'), cron('30 10 * * 2,4')],
    [
      fortnightly('2027-01-15T09:00', 'FR'),
      fortnightly('2027-01-15T10:00', 'FR'),
      fortnightly('2027-01-14T09:00', 'TH'),
      fortnightly('2027-01-14T10:00', 'TH'),
    ],
  ])('that change the time and the days of %j keep both', async (schedule, time, days, both) => {
    const world = await World.start()
    await world.add('job', schedule)
    const opened = await open(world)
    const { undoId } = await save(world, opened, { schedule: time })
    await save(world, opened, { schedule: days })
    expect((await open(world)).schedule).toEqual(both)
    await world.call('undo', { id: undoId })
    expect((await open(world)).schedule).toEqual(days)
  })

  test('bring a deleted job back with its secret', async () => {
    const world = await World.start()
    const { state } = await world.add(
      'job',
      manual,
      script('true', { env: { WORD: 'hidden' }, secret: { WORD: true } }),
    )
    const opened = await open(world)
    await world.call('jobs.remove', { jobs: ['job'] })
    const { notes } = await save(
      world,
      opened,
      { priority: 1 },
      { overwrite: true, openedSecrets: state.secretVersions },
    )
    expect([notes, await storedSecrets(world.home, 'job')]).toEqual([[], { WORD: 'hidden' }])
  })
})

describe('Done by name', () => {
  const done = (world, rest) => world.call('inbox.done', { items: ['job'], ahead: true, ...rest })

  test('asks before the next time if the caller can, and marks no second one ahead unasked', async () => {
    const world = await World.start()
    await world.add('job', cron('0 9,21 * * *'), reminder())
    await expect(done(world, { ask: true })).rejects.toMatchObject({ kind: 'conflict' })
    await done(world)
    await expect(done(world)).rejects.toThrow('already marked done for 21:00')
    expect(await coming(world, 1)).toEqual(['14T08:00'])
    await done(world, { overwrite: true })
    expect(await coming(world, 1)).toEqual(['14T20:00'])
  })

  test('finishes a one-off, which gives way to its namesake and goes with its history', async () => {
    const world = await World.start()
    await world.call('settings.update', { keepHistoryFor: '30d' })
    const tea = async (time) =>
      (await world.call('jobs.save', { job: { name: 'job', schedule: once(time), action: reminder() } })).job.id
    const listed = async (finished) => (await world.call('jobs.list', { finished })).jobs.map(({ id }) => id)
    const first = await tea('2027-01-13T15:00')
    await done(world)
    const second = await tea('2027-03-13T15:00')
    expect([await listed(true), await listed(false), (await open(world)).id]).toEqual([[first], [second], second])
    expect((await world.call('transfer.export')).text).not.toContain(first)
    await world.sleep('29d')
    expect(await listed(true)).toEqual([first])
    await world.sleep('2d')
    expect([await listed(true), await listed(false)]).toEqual([[], [second]])
    expect((await world.call('undo')).summary).toBe('Undid: Added job')
  })

  test.each([once('2027-01-13T15:00'), cron('0 15 * * *')])(
    'that was early and is taken back late leaves %j unanswered, also through a snooze and a restart',
    async (schedule) => {
      const world = await World.start()
      await world.add('job', schedule, reminder())
      await done(world)
      await world.pass('2h')
      await world.call('inbox.reopen', { jobId: 'job', runId: (await world.state('job')).lastDoneRunId })
      await world.call('inbox.snooze', { item: 'job', until: at('13T16:00') })
      await world.restart()
      await world.pass('2h')
      expect(world.notices.map((notice) => short(notice.at))).toEqual(['13T16:00'])
      expect(await history(world)).toMatchObject([{ due: at('13T14:00'), itemId: expect.any(String) }])
      expect((await world.call('jobs.list')).total).toBe(1)
    },
  )
})

describe('a reason', () => {
  test('names the absence for a catch-up that is given up, and the wait for a run that waited', async () => {
    const world = await World.start()
    world.machine.mains = false
    await world.add('job', every('1h'), script(), { conditions: { mainsPower: true } })
    await world.add('late', once('2027-01-13T13:01Z'), script(), { conditions: { mainsPower: true } })
    await world.pass('5m')
    await world.restart('4h')
    await world.call('jobs.enable', { jobs: ['job'], enabled: false })
    expect(await history(world)).toMatchObject([
      {
        outcome: 'missed',
        count: 4,
        reason: 'Tickwheel was not running. It had not caught up yet. The job was disabled.',
      },
    ])
    await world.pass('10m')
    world.machine.mains = true
    await world.pass('1m')
    expect((await history(world, 'late'))[0].reason).toMatch(
      /late, at 18:15, because it was waiting for mains power\.$/,
    )
  })

  test.each([
    [every('6h', { mode: 'delay' }), '14T01:00', 'Excluded by Holidays (and 3 more times).'],
    [
      cron('*/30 * * * *', { allowedHours: { from: '09:00', to: '17:00' } }),
      '14T08:00',
      'Excluded by Holidays (and 16 more times).',
    ],
    [cron('0 9 * * 4', { onExcluded: 'after' }), '14T08:00', 'Excluded by Holidays. It moves to the next allowed day.'],
  ])('is recorded for the day off of %j, and stays', async (schedule, due, reason) => {
    const world = await World.start()
    await world.call('exclusions.put', { set: { name: 'Holidays', dates: ['2027-01-14'] } })
    await world.add('job', { ...schedule, exclude: ['Holidays'] })
    await world.passUntil('2027-01-15T12:00Z')
    await world.call('jobs.remove', { jobs: ['job'] })
    const daysOff = (await history(world)).filter(({ isRuledOut }) => isRuledOut)
    expect(daysOff).toMatchObject([{ due: at(due), reason }])
  })

  test('for slots that were slept through is the sleep alone, though their catch-up waits', async () => {
    const world = await World.start()
    world.machine.mains = false
    await world.add('job', every('1h'), script(), { conditions: { mainsPower: true } })
    await world.sleep('190m')
    await world.pass('5m')
    world.machine.mains = true
    await world.pass('1m')
    expect((await history(world)).map(({ reason }) => reason)).toEqual([
      expect.stringContaining('because the computer was asleep and it was waiting for mains power'),
      'The computer was asleep. One later run makes up for it.',
    ])
  })

  test('is given by a follower that is disabled', async () => {
    const world = await World.start()
    await world.add('leader', manual)
    await world.add('job', { kind: 'after', job: 'leader' }, script(), { enabled: false })
    await world.call('jobs.run', { job: 'leader' })
    expect(await history(world)).toMatchObject([{ outcome: 'skipped', reason: 'The job was disabled.' }])
  })
})

test('a paused job says so while a run of it waits', async () => {
  const world = await World.start()
  await world.add('job', once('2027-01-13T13:01Z'))
  await world.call('jobs.pause', { jobs: ['job'] })
  await world.pass('2m')
  expect(await world.state('job')).toMatchObject({ status: 'waiting', isPaused: true })
})
