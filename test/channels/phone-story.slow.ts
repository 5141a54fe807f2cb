// The real engine on a fake clock, with a phone's server that goes by the same clock. Days pass, which a real one cannot do.
import { once as whenEmitted } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { describe, onTestFinished, expect, test } from 'vitest'
import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { cron, every, iso, once, reminder, START, World } from '../support/world'
import { NtfyModel } from './ntfy-model'

const soon = (ask) => expect.poll(ask, { timeout: 20_000, interval: 20 })
/** "Pill 14T08:00", with the day of January 2027 and the time in UTC. */
const lines = (messages) =>
  messages.toSorted((a, b) => a.time - b.time).map(({ title, time }) => `${title} ${iso(time * 1000).slice(8, 16)}`)

async function withPhone() {
  const world = await World.start()
  const ntfy = new NtfyModel(() => world.now)
  const server = createServer(async (request, response) => {
    const { status, headers, body } = ntfy.handle({
      url: `http://ntfy${request.url}`,
      method: request.method,
      body: await text(request),
    })
    response.writeHead(status, headers).end(body)
  })
  await whenEmitted(server.listen(0, '127.0.0.1'), 'listening')
  const target = `http://127.0.0.1:${server.address().port}/topic`
  await world.call('channels.add', { name: 'Phone', format: 'ntfy', target, ahead: true })
  onTestFinished(() => world.quit().then(() => void server.close().closeAllConnections()))
  return {
    world,
    ntfy,
    /** Time must not leap while a request is on its way. */
    settled: () => soon(async () => (await world.call('channels.list'))[0].phone.ahead).toBe(ntfy.waiting.length),
    holds: (...expected) => soon(() => lines(ntfy.waiting)).toEqual(expected),
    /** The lid is shut: time passes, and nothing wakes. */
    async shutUntil(instant) {
      await world.quit()
      await world.passUntil(instant)
      ntfy.tick()
    },
    press: (label) => ntfy.press(ntfy.rung.at(-1), label),
  }
}

describe('a phone', () => {
  test('pills that were done on the phone over a weekend are in History, and nothing asks again', async () => {
    const { world, ntfy, holds, shutUntil, press } = await withPhone()
    await world.add('Pill', cron('0 9 * * *'), reminder({ nagEvery: '5m' }))
    await holds('Pill 14T08:00', 'Pill 15T08:00', 'Pill 16T08:00')
    await shutUntil('2027-01-14T08:02:00Z')
    press('Done')
    await world.passUntil('2027-01-16T08:01:00Z')
    ntfy.tick()
    press('Snooze')
    await world.pass('15m')
    ntfy.tick()
    press('Done')
    await world.pass('5h')
    await world.open()
    expect((await world.inbox()).filter(({ held }) => !held)).toEqual([])
    await holds('Pill 17T08:00', 'Pill 18T08:00', 'Pill 19T08:00')

    const { runs } = await world.call('history.list')
    const done = runs.filter(({ answeredAt }) => answeredAt).map(({ due, answeredAt }) => [iso(due), iso(answeredAt)])
    expect(done.sort()).toEqual([
      ['2027-01-14T08:00Z', '2027-01-14T08:02Z'],
      ['2027-01-16T08:00Z', '2027-01-16T08:16Z'],
    ])
    expect(runs.filter(({ outcome }) => outcome === 'missed').map(({ due, count }) => [iso(due), count])).toEqual([
      ['2027-01-15T08:00Z', undefined],
    ])
    expect([world.notices, await world.inbox()]).toEqual([[], []])
    expect(lines(ntfy.rung)).toEqual(['Pill 14T08:00', 'Pill 15T08:00', 'Pill 16T08:00', 'Pill 16T08:11'])

    for (let count = 0; count < 2; count++) await world.call('undo')
    expect((await world.call('history.list')).runs).toContainEqual(
      expect.objectContaining({ outcome: 'missed', count: 2 }),
    )
  })

  test('a one-off that was done on the phone does not ask when the lid is opened', async () => {
    const { world, ntfy, holds, settled, press } = await withPhone()
    await world.add('Call', once('2027-01-14T09:00'), reminder())
    await holds('Call 14T08:00')
    await settled()
    // The engine stays loaded, and learns of the sleep only at its end.
    const sleepMs = 3 * 24 * HOUR_MS
    world.now += 20 * HOUR_MS
    ntfy.tick()
    press('Done')
    world.now = START
    await world.sleep(sleepMs)
    await soon(async () => (await world.state('Call')).status).toBe('finished')
    expect([world.notices, await world.inbox()]).toEqual([[], []])
    expect((await world.call('history.list')).runs).toMatchObject([{ answeredAt: START + 20 * HOUR_MS }])
  })

  test('the server follows a skip, a move, an early Done, quiet time, a pause, an edit and a deletion', async () => {
    const { world, ntfy, holds } = await withPhone()
    const job = await world.add('Pill', cron('0 6 * * *'), reminder())
    await world.add('Stretch', cron('0 9-17 * * 1-5'), reminder())
    await world.add('Private', cron('0 6 * * *'), reminder({ keepOffPhone: true }))
    await holds('Pill 14T05:00', 'Pill 15T05:00', 'Pill 16T05:00')
    await world.call('jobs.skip', { job: 'Pill' })
    await holds('Pill 15T05:00', 'Pill 16T05:00')
    await world.call('jobs.move', { job: 'Pill', to: Date.parse('2027-01-15T10:00Z') })
    await holds('Pill 15T10:00', 'Pill 16T05:00')
    await world.call('jobs.done', { job: 'Pill' })
    await holds('Pill 16T05:00')
    await world.call('settings.update', { quietHours: { from: '22:00', to: '07:00' } })
    await holds('Pill 16T06:00')
    await world.call('jobs.save', {
      job: { id: 'Pill', name: 'Tablet', schedule: job.schedule, action: reminder({ urgent: true }) },
      overwrite: true,
    })
    await holds('Tablet 16T05:00')
    await world.call('jobs.pause', { jobs: ['Pill'] })
    await holds()
    await world.call('jobs.resume', { jobs: ['Pill'] })
    await holds('Tablet 16T05:00')
    await world.call('jobs.remove', { jobs: ['Pill'] })
    await holds()
    expect(ntfy.rung).toEqual([])
  })

  test('an early reminder rings once, and its Done leaves the reminder itself', async () => {
    const { world, ntfy, holds, shutUntil, press } = await withPhone()
    await world.add('Rent', once('2027-01-21T09:00'), reminder({ warnBefore: ['7d', '6d'] }))
    await holds('Rent, in 7 days 14T08:00', 'Rent, in 6 days 15T08:00')
    await shutUntil('2027-01-15T09:00:00Z')
    press('Done')
    await world.open()
    await soon(() => world.inbox()).toEqual([])
    await shutUntil('2027-01-19T09:00:00Z')
    await world.open()
    await holds('Rent 21T08:00')
    expect([ntfy.rung.length, world.notices]).toEqual([2, []])
  })

  test('after a flight west what has rung stays silent, and the rest follows the new zone', async () => {
    const { world, ntfy, holds, shutUntil } = await withPhone()
    await world.add('Pill', cron('0 9 * * *'), reminder())
    await holds('Pill 14T08:00', 'Pill 15T08:00', 'Pill 16T08:00')
    await shutUntil('2027-01-14T07:00:00Z')
    await world.passUntil('2027-01-14T08:30:00Z')
    world.zone = 'Europe/London'
    await world.open()
    await holds('Pill 15T09:00', 'Pill 16T09:00')
    await world.passUntil('2027-01-14T09:01:00Z')
    await holds('Pill 15T09:00', 'Pill 16T09:00', 'Pill 17T09:00')
    await soon(() => world.notices).toHaveLength(1)
    expect(lines(ntfy.rung)).toEqual(['Pill 14T08:00'])
  })

  test('a snooze on the desktop moves it on the phone, and Done takes it off the screen', async () => {
    const { world, ntfy, holds, settled } = await withPhone()
    await world.add('Water', every('3h', { mode: 'done' }), reminder())
    await holds('Water 13T16:00')
    await settled()
    await world.pass('3h')
    await world.call('inbox.snooze', { item: 'Water', until: world.now + 20 * MINUTE_MS })
    await holds('Water 13T16:20')
    expect(ntfy.screen.size).toBe(0)
    await settled()
    await world.passUntil(iso(START + 3.5 * HOUR_MS))
    await world.call('inbox.done', { items: ['Water'] })
    await holds('Water 13T19:30')
    expect([lines(ntfy.rung), ntfy.screen.size]).toEqual([['Water 13T16:00', 'Water 13T16:20'], 0])
  })

  test('a nudge is sent as it rings, and so is its snooze', async () => {
    const { world, ntfy, holds } = await withPhone()
    await world.add('Stretch', every('30m'), reminder())
    await world.pass('30m')
    await soon(() => lines(ntfy.rung)).toEqual(['Stretch 13T13:30'])
    await world.call('inbox.snooze', { item: 'Stretch', until: world.now + 5 * MINUTE_MS })
    await holds('Stretch 13T13:35')
  })
})
