import { describe, expect, test } from 'vitest'
import { cron, every, iso, once, reminder, script, World } from '../support/world'

const at = (time) => Date.parse(`2027-01-${time}Z`)
/** When each notification came, as day and time in UTC. Berlin is one hour ahead. */
const rings = (world) => world.notices.map((notice) => iso(notice.at).slice(8, -1))
const next = async (world, job) => iso((await world.state(job)).next).slice(8, -1)
const answers = async (world, job) =>
  (await world.call('history.list', { job })).runs.map(({ due, answeredAt }) =>
    [due, answeredAt].map((ms) => ms && iso(ms).slice(8, -1)),
  )

async function withPill(action = reminder(), rest = {}) {
  const world = await World.start()
  await world.add('pill', cron('0 9,21 * * *'), action, rest)
  return world
}

describe('Done', () => {
  test('ahead of time leaves no success behind once it is undone', async () => {
    const world = await withPill()
    await world.call('inbox.done', { items: ['pill'], ahead: true })
    await world.call('undo')
    expect((await world.state('pill')).recent).toEqual([])
  })

  test('is recorded for each occurrence with its time, survives a crash, and can be undone', async () => {
    const world = await withPill()
    await world.passUntil('2027-01-14T08:05Z')
    expect(await world.state('pill')).toMatchObject({ unanswered: 2 })
    const done = await world.call('inbox.done', { items: ['pill'] })
    expect(done).toMatchObject({
      count: 1,
      summary: 'Marked pill done',
      notes: ['1 other time is not done yet.'],
    })
    await world.restart('1m', 'crash')
    await world.restart()
    expect(await answers(world, 'pill')).toEqual([
      ['14T08:00', '14T08:05'],
      ['13T20:00', undefined],
    ])
    expect(await world.state('pill')).toMatchObject({ unanswered: 1, lastDoneAt: at('14T08:05') })

    const undone = await world.call('undo', { id: done.undoId })
    await world.restart(0, 'crash')
    expect((await world.state('pill')).lastDoneAt).toBeUndefined()
    expect((await world.inbox()).map(({ due }) => due)).toEqual([at('14T08:00'), at('13T20:00')])
    await world.call('undo', { id: undone.undoId })
    expect((await answers(world, 'pill'))[0]).toEqual(['14T08:00', '14T08:05'])
  })

  test('is what a plain undo takes back, and that brings a finished one-off back without ringing it again', async () => {
    const world = await World.start()
    await world.add('tea', once('2027-01-13T13:04Z'), reminder())
    await world.pass('5m')
    await world.call('inbox.done', { items: ['tea'] })
    await world.restart('1m')
    expect((await world.call('undo')).summary).toBe('Undid: Marked tea done')
    await world.pass('1h')
    expect(await world.state('tea')).toMatchObject({ unanswered: 1 })
    expect(world.story('tea')).toEqual(['succeeded 13:04'])
  })

  test('can be taken back from History, and a dismissal is no Done', async () => {
    const world = await withPill()
    await world.passUntil('2027-01-13T20:05Z')
    const [{ runId }] = await world.inbox()
    await world.call('inbox.done')
    await world.call('inbox.reopen', { jobId: 'pill', runId })
    expect(await world.call('inbox.done', { dismiss: true })).toMatchObject({ count: 1, summary: 'Dismissed pill' })
    expect(await answers(world, 'pill')).toEqual([['13T20:00', undefined]])
    await expect(world.call('inbox.reopen', { jobId: 'pill', runId })).rejects.toThrow('not marked done')
  })

  test('sent twice for one item answers no other', async () => {
    const world = await withPill()
    await world.passUntil('2027-01-14T08:05Z')
    const [{ id }] = await world.inbox()
    await world.call('inbox.done', { items: [id] })
    await expect(world.call('inbox.done', { items: [id] })).rejects.toThrow('already been answered')
    expect(await world.inbox()).toHaveLength(1)
  })

  test('before it is due takes the next occurrence alone, which then has one record and does not ring', async () => {
    const world = await withPill()
    await world.call('inbox.done', { items: ['pill'], ahead: true })
    await expect(world.call('jobs.done', { job: 'pill', due: at('13T20:00') })).rejects.toThrow('Only the next')
    await world.restart('1m', 'crash')
    expect(await next(world, 'pill')).toBe('14T08:00')
    await world.passUntil('2027-01-14T09:00Z')
    expect(rings(world)).toEqual(['14T08:00'])
    expect(await answers(world, 'pill')).toEqual([
      ['14T08:00', undefined],
      ['13T20:00', '13T13:00'],
    ])
  })

  test.each([cron('0 21 * * *'), once('2027-01-13T21:00'), every('7h', { mode: 'done' })])(
    'before it is due, and undone, leaves no trace: %j',
    async (schedule) => {
      const world = await World.start()
      await world.add('pill', schedule, reminder())
      await world.pass('1h')
      const { undoId } = await world.call('jobs.done', { job: 'pill' })
      await world.restart()
      await world.call('undo', { id: undoId })
      await world.pass('7h')
      expect(await answers(world, 'pill')).toEqual([['13T20:00', undefined]])
      expect(rings(world)).toEqual(['13T20:00'])
    },
  )

  test('before it is due holds back no slot that an edit adds before it', async () => {
    const world = await withPill()
    await world.call('jobs.done', { job: 'pill' })
    await world.add('pill', cron('0 9,17,21 * * *'), reminder())
    await world.pass('10h')
    expect(rings(world)).toEqual(['13T16:00'])
  })

  test.each([false, true])(
    'with no engine running means the slot that came due (already settled by an edit: %s)',
    async (isEdited) => {
      const world = await withPill()
      await world.quit()
      await world.passUntil('2027-01-13T20:30Z')
      await world.open('edit')
      if (isEdited) await world.call('jobs.tag', { jobs: ['pill'], add: 'health' })
      await world.call('inbox.done', { items: ['pill'], ahead: true })
      await world.restart()
      expect(await answers(world, 'pill')).toEqual([['13T20:00', '13T20:30']])
      expect([rings(world), await next(world, 'pill')]).toEqual([[], '14T08:00'])
    },
  )

  test('is refused for a script', async () => {
    const world = await withPill(script())
    await expect(world.call('jobs.done', { job: 'pill' })).rejects.toThrow('not a reminder')
  })
})

describe('unanswered occurrences', () => {
  test('keep their snooze when the next one comes, and snoozed ones are listed last', async () => {
    const world = await withPill()
    await world.passUntil('2027-01-13T20:00Z')
    await world.call('inbox.snooze', { item: 'pill', until: at('14T10:00') })
    await world.passUntil('2027-01-14T08:00Z')
    await world.add('tea', once('2027-01-14T08:01Z'), reminder())
    await world.pass('1m')
    await world.call('inbox.snooze', { item: 'tea', until: at('15T10:00') })
    const { items, snoozed } = await world.call('inbox.list')
    expect([items.map(({ due }) => due), snoozed]).toEqual([[at('14T08:00'), at('14T08:01'), at('13T20:00')], 2])
    await world.pass('3h')
    expect(rings(world)).toEqual(['13T20:00', '14T08:00', '14T08:01', '14T10:00'])
  })

  test('cannot outgrow the inbox, and a nudge past its lateness limit gives way to the next', async () => {
    const world = await World.start()
    await world.add('often', every('1m'), reminder())
    await world.add('nudge', every('30m'), reminder(), { lateLimit: '10m' })
    await world.pass('2h')
    const counts = async (job) => (await world.inbox()).filter(({ jobId }) => jobId === job).map(({ count }) => count)
    expect(await counts('often')).toEqual([...Array(19).fill(1), 101])
    expect(await counts('nudge')).toEqual([4])
  })

  test('a nag names the reminder that rang', async () => {
    const world = await World.start()
    await world.add('old', once('2027-01-13T13:01Z'), reminder({ nagEvery: '5m' }))
    await world.add('new', once('2027-01-13T13:02Z'), reminder())
    await world.pass('5m')
    const rang = new Promise((resolve) =>
      world.service.subscribe((event) => event.type === 'reminder' && resolve(event)),
    )
    await world.pass('1m')
    expect(await rang).toMatchObject({ items: [{ title: 'old' }] })
  })
})

describe('a repeat from completion', () => {
  async function withPlants(rest = {}) {
    const world = await World.start()
    await world.add('plants', every('3h', { mode: 'done', ...rest }), reminder())
    return world
  }

  test('waits for the answer, counts from it, and stops at its count', async () => {
    const world = await withPlants({ count: 2 })
    await world.pass('10h')
    expect(await world.state('plants')).toMatchObject({ unanswered: 1, status: expect.not.stringMatching('finished') })
    expect((await world.call('upcoming.list')).slots).toEqual([])
    await world.call('inbox.done')
    await world.restart('1h', 'crash')
    expect(await next(world, 'plants')).toBe('14T02:00')
    expect((await world.call('upcoming.list')).slots).toMatchObject([{ due: at('14T02:00') }])
    await world.pass('3h')
    await world.call('inbox.done')
    await world.pass('10h')
    expect(rings(world)).toEqual(['13T16:00', '14T02:00'])
  })

  test('waits again once the Done is undone', async () => {
    const world = await withPlants()
    await world.pass('4h')
    await world.call('undo', { id: (await world.call('inbox.done')).undoId })
    await world.pass('5h')
    await world.call('inbox.done')
    await world.pass('3h')
    expect(rings(world)).toEqual(['13T16:00', '14T01:00'])
  })

  test('counts from a Done before it is due, also one given with no engine', async () => {
    const world = await withPlants()
    await world.pass('1h')
    await world.quit()
    await world.open('edit')
    await world.call('inbox.done', { items: ['plants'], ahead: true })
    await world.restart('1h')
    await world.pass('5h')
    expect(rings(world)).toEqual(['13T17:00'])
  })

  test('goes on after a slot that was skipped, and can be moved past later ones', async () => {
    const world = await withPlants()
    await world.call('jobs.skip', { job: 'plants' })
    await world.pass('4h')
    expect(await next(world, 'plants')).toBe('13T19:00')
    await world.call('jobs.move', { job: 'plants', to: at('14T08:00') })
    await world.pass('16h')
    await world.call('inbox.done')
    expect([rings(world), await next(world, 'plants')]).toEqual([['14T08:00'], '14T12:00'])
  })
})

describe('a move', () => {
  test.each([
    ['later', '13T22:00', ['13T22:00', '14T08:00']],
    ['earlier', '13T15:00', ['13T15:00', '14T08:00']],
    ['past the next slot', '14T09:00', ['14T08:00', '14T09:00']],
  ])('to a time %s takes one slot alone, and survives a crash', async (_, to, expected) => {
    const world = await withPill()
    await world.call('jobs.move', { job: 'pill', to: at(to) })
    await world.restart('1m', 'crash')
    expect((await world.call('upcoming.list', { until: at('14T12:00') })).slots).toContainEqual(
      expect.objectContaining({ due: at(to), movedFrom: at('13T20:00') }),
    )
    await world.passUntil('2027-01-14T12:00Z')
    expect(rings(world)).toEqual(expected)
    expect(world.records('pill')).toHaveLength(2)
  })

  test('can be moved again, moved back, and undone', async () => {
    const world = await withPill()
    for (const to of ['13T20:10', '13T21:10', '13T20:00']) {
      await world.call('jobs.move', { job: 'pill', to: at(to) })
      expect(await next(world, 'pill')).toBe(to)
    }
    await world.call('undo')
    await world.passUntil('2027-01-14T00:00Z')
    expect(rings(world)).toEqual(['13T21:10'])
  })

  test('is counted once among the slots of a sleep', async () => {
    const world = await World.start()
    await world.add('job', every('10m'), reminder())
    await world.call('jobs.move', { job: 'job', to: at('13T13:52') })
    await world.sleep('55m')
    expect(world.story('job')).toEqual(['missed 13:20 x4', 'succeeded 13:52'])
  })

  test('of a one-off changes its time, and one into the past or onto another slot is refused', async () => {
    const world = await withPill()
    await expect(world.call('jobs.move', { job: 'pill', to: at('13T12:00') })).rejects.toThrow('in the future')
    await expect(world.call('jobs.move', { job: 'pill', to: at('14T08:00') })).rejects.toThrow('already due')
    await world.add('tea', once('2027-01-13T13:04Z'), reminder())
    await world.call('jobs.move', { job: 'tea', to: at('13T13:14') })
    await world.pass('1h')
    expect(rings(world)).toEqual(['13T13:14'])
    await expect(world.call('jobs.move', { job: 'tea', to: at('13T18:00') })).rejects.toThrow('Snooze it instead')
  })
})

describe('warnings ahead', () => {
  const said = (world) => world.notices.map(({ title, body, at }) => [iso(at).slice(5, -1), title, body])

  test('name the real time, come once each, and give way to the reminder', async () => {
    const world = await World.start()
    await world.add('Birthday', once('2027-04-01T09:00'), reminder({ warnBefore: ['7d', '1h'] }))
    await world.sleep(Date.parse('2027-03-25T07:00Z') - world.now)
    await world.pass('2h')
    await world.restart('2d', 'crash')
    expect(await world.inbox()).toMatchObject([{ title: 'Birthday, in 5 days', isWarning: true }])
    expect((await world.call('inbox.done', { items: ['Birthday'], ahead: true })).notes[0]).toContain('rings again')
    await world.restart(Date.parse('2027-04-01T05:00Z') - world.now)
    await world.pass('3h')
    // Summer time begins in between, and the week's warning is still at nine.
    expect(said(world)).toEqual([
      ['03-25T08:00', 'Birthday, in 7 days', 'Due 2027-04-01 09:00'],
      ['04-01T06:00', 'Birthday, in 1 hour', 'Due 09:00'],
      ['04-01T07:00', 'Birthday', ''],
    ])
    expect([await world.inbox(), world.records()].map(({ length }) => length)).toEqual([1, 1])
  })

  test.each([
    ['the night before', '03-27T20:00'],
    ['10 hours before', '03-27T19:00'],
  ])('keep their meaning when summer time begins: %s', async (words, time) => {
    const world = await World.start()
    await world.call('phrase.add', { text: `bins every sunday 7am, remind me ${words}` })
    await world.sleep(Date.parse('2027-03-27T18:00Z') - world.now)
    await world.pass('3h')
    expect(said(world).at(-1)[0]).toBe(time)
  })

  test('that were slept through come as one, and not at all once the time has passed', async () => {
    const world = await withPill(reminder({ warnBefore: ['2h', '1h'] }))
    await world.sleep('6h30m')
    await world.sleep('31m')
    await world.sleep('12h')
    expect(world.notices.map(({ title }) => title)).toEqual(['pill, in 30 minutes', 'pill', 'pill'])
  })

  test('follow a slot that is moved, and are not given for one that is skipped', async () => {
    const world = await withPill(reminder({ warnBefore: ['1h'] }))
    await world.passUntil('2027-01-13T19:30Z')
    await world.call('jobs.move', { job: 'pill', to: at('13T23:00') })
    await world.call('jobs.skip', { job: 'pill', due: at('14T08:00') })
    expect(await world.inbox()).toEqual([])
    await world.passUntil('2027-01-14T09:00Z')
    expect(rings(world)).toEqual(['13T19:00', '13T22:00', '13T23:00'])
  })

  test("a calendar's alarms read the same way, and the later one replaces the earlier", async () => {
    const world = await World.start()
    await world.add('Flight', { kind: 'recurrence', start: '2027-01-21T10:00', offsets: ['-7d', '-1d'] }, reminder())
    await world.sleep(at('14T09:00') - world.now)
    await world.sleep('6d')
    expect(said(world)).toEqual([
      ['01-14T09:00', 'Flight, in 7 days', 'Due 2027-01-21 10:00'],
      ['01-20T09:00', 'Flight, tomorrow', 'Due 2027-01-21 10:00'],
    ])
    expect(await world.inbox()).toHaveLength(1)
  })
})

describe('quiet time', () => {
  test('keeps reminders, nags and snoozes in the inbox, and they sound as one afterwards, also across a crash', async () => {
    const world = await withPill(reminder({ nagEvery: '2h' }))
    await world.call('settings.update', { quietHours: { from: '22:00', to: '07:00' } })
    await world.add('bins', once('2027-01-13T23:30'), reminder({ sound: true }))
    await world.add('snoozed', once('2027-01-13T21:30'), reminder())
    await world.add('baby', once('2027-01-14T03:00'), reminder({ urgent: true }))
    await world.passUntil('2027-01-13T20:30Z')
    await world.call('inbox.snooze', { item: 'snoozed', until: at('13T23:00') })
    world.notices = []
    await world.passUntil('2027-01-14T03:00Z')
    await world.restart('1h', 'crash')
    expect(await world.call('status')).toMatchObject({ quietUntil: at('14T06:00'), inboxCount: 4 })
    await world.passUntil('2027-01-14T07:00Z')
    expect(world.notices).toMatchObject([
      { title: 'baby' },
      { title: '3 reminders came during quiet time', body: 'bins, snoozed, pill', sound: true, at: at('14T06:00') },
    ])
    expect((await world.inbox()).filter(({ held }) => held)).toEqual([])
  })

  test('"quiet until" can be ended early, and runs on into quiet hours', async () => {
    const world = await World.start()
    await world.call('settings.update', { quietUntil: at('13T21:30'), quietHours: { from: '22:00', to: '07:00' } })
    expect((await world.call('status')).quietUntil).toBe(at('14T06:00'))
    await world.add('tea', once('2027-01-13T13:04Z'), reminder())
    await world.pass('1h')
    await world.call('settings.update', { quietUntil: null })
    expect(world.notices).toMatchObject([{ title: 'tea', body: 'Due 14:04', answerable: true, at: at('13T14:00') }])
  })
})
