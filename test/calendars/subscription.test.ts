import { expect, onTestFinished, test, vi } from 'vitest'
import { HelperPool } from '../../main/system/helper-process'
import { START, World } from '../support/world'
import { alarm, calendar, event, todo } from '../transfer/calendars'
import { coming, filesIn, rung, serving, subscribed } from './rig'
import { stamp, TOKEN } from './server'

const at = (time: string, day = 13) => `DTSTART:202701${day}T${time.replace(':', '')}00Z`
const meeting = (time: string, ...lines: string[]) => event('Meeting', at(time), ...lines)
const later = event('Later', at('09:00', 29))
const daily = event('Standup', at('14:00', 11), 'RRULE:FREQ=DAILY')
const today = (...lines: string[]) => event('Standup', 'RECURRENCE-ID:20270113T140000Z', ...lines)
const names = async (world) => (await coming(world)).map(({ jobName }) => jobName)

test('a meeting reminds 10 minutes ahead, and when it is cancelled so is the reminder', async () => {
  const { world, feed } = await subscribed([meeting('13:30'), event('Dentist', at('15:00')), later])
  await world.pass('25m')
  expect(world.notices).toMatchObject([{ title: 'Meeting, in 10 minutes' }])
  feed.body = calendar(meeting('13:30'), event('New', at('16:00'), alarm(':-PT1H')), later)
  await world.pass('4h')
  expect(rung(world)).toEqual(['Meeting 13:20', 'New 15:00'])
  expect(feed.statuses).toEqual([200, 200, 304, 304, 304])
})

test('it is fetched on starting and on waking, and the server is asked what has changed', async () => {
  const { world, feed } = await subscribed([later])
  await world.pass('1m')
  await world.sleep('10m')
  await world.restart('1m')
  expect(feed.statuses).toEqual([200, 304, 304])
})

test('the preview says what will remind and when, and saves nothing', async () => {
  const world = await World.start()
  const holiday = event('Trip', 'DTSTART;VALUE=DATE:20270115')
  const { url } = await serving('X-WR-CALNAME:Team', event('Old', at('09:00', 10)), meeting('14:00'), holiday)
  const preview = await world.call('calendars.preview', { url: url.replace('http', 'webcal'), warnBefore: '15m' })
  expect(preview).toMatchObject({ name: 'Team', holidays: false, count: 2 })
  expect(preview.first).toEqual([
    { name: 'Meeting', due: Date.parse('2027-01-13T13:45Z'), eventAt: Date.parse('2027-01-13T14:00Z') },
    { name: 'Trip', due: Date.parse('2027-01-15T08:00Z') },
  ])
  expect(await world.call('calendars.list')).toEqual([])
})

test('its reminders are one calendar, stay out of undo, and cannot be edited here', async () => {
  const { world, publish } = await subscribed([meeting('14:00'), later])
  await world.add('Meeting', { kind: 'manual' })
  await publish(meeting('15:00'), later)
  expect((await world.call('jobs.list')).jobs).toMatchObject([{ id: 'Meeting' }])
  expect(await world.call('calendars.list')).toMatchObject([{ name: 'Work', count: 2 }])
  expect((await world.call('jobs.get', { job: 'meeting' })).id).toBe('Meeting')
  expect((await world.call('undo')).summary).toContain('Added Meeting')
  await expect(world.call('undo')).rejects.toThrow(/nothing to undo/i)

  const { state, ...job } = await world.call('jobs.get', { job: 'Meeting' })
  for (const [call, input] of [
    ['jobs.save', { job }],
    ['jobs.remove', { jobs: [job.id] }],
  ])
    await expect(world.call(call, input)).rejects.toThrow('comes from the calendar Work')
  await world.call('calendars.remove', { calendar: 'work' })
  expect(await coming(world)).toEqual([])
})

test('an event that its calendar writes in UTC is described by the clock here', async () => {
  const { world } = await subscribed([meeting('14:00')])
  expect((await world.state('Meeting')).description).toBe('On 13 January 2027 at 15:00, due 10 minutes before')
})

test('an alarm that asks for a program or a mail is a reminder', async () => {
  const { world } = await subscribed([meeting('14:00', alarm(':-PT5M', 'ACTION:PROCEDURE', 'ATTACH:file:///bin/sh'))])
  expect((await world.call('jobs.get', { job: 'Meeting' })).action).toEqual({ kind: 'reminder' })
})

test('an event that is first seen after its alarm reminds at its start, once', async () => {
  const { world, publish } = await subscribed([meeting('13:05'), later])
  await publish(meeting('13:05', 'LOCATION:Room 4'), later)
  await world.pass('10m')
  await publish(meeting('13:05'), later)
  await world.pass('10m')
  expect(rung(world)).toEqual(['Meeting 13:05'])
})

test('an occurrence that has rung and is snoozed becomes an event of its own, and only the snooze rings', async () => {
  const { world, publish } = await subscribed([daily])
  await world.pass('52m')
  const [item] = await world.inbox()
  await world.call('inbox.snooze', { item: item.id, until: world.now + 5 * 60_000 })
  await publish(daily, today(at('14:00'), 'LOCATION:Room 4'))
  await publish(daily, today(at('14:00'), 'LOCATION:Room 5'))
  await world.pass('20m')
  expect(rung(world)).toEqual(['Standup 13:50'])
  expect(world.notices.map(({ title }) => title)).toEqual(['Standup, in 10 minutes', 'Standup, in 3 minutes'])
})

test.each([
  ['cancelled', [daily, today('STATUS:CANCELLED')], ['Standup 13:50']],
  ['left out', [event('Standup', at('14:00', 11), 'RRULE:FREQ=DAILY', 'EXDATE:20270113T140000Z')], ['Standup 13:50']],
  ['moved', [daily, today(at('14:30'))], ['Standup 13:50', 'Standup 14:20']],
])('an occurrence that is %s after it rang leaves Today', async (_, events, times) => {
  const { world, publish } = await subscribed([daily])
  await world.pass('52m')
  await publish(...events)
  expect(await world.inbox()).toEqual([])
  await world.pass('40m')
  expect(rung(world)).toEqual(times)
})

test('an unanswered reminder outlives a past event that the calendar drops, but not one that is completed', async () => {
  const { world, publish } = await subscribed([meeting('13:15'), todo('Form', 'DUE:20270113T131500Z'), later])
  await world.pass('20m')
  await publish(todo('Form', 'DUE:20270113T131500Z', 'STATUS:COMPLETED'), later)
  expect(await world.inbox()).toMatchObject([{ title: 'Meeting' }])
})

test('a meeting that was deleted while the computer slept does not stay on Today', async () => {
  const old = event('Old', at('09:00', 11))
  const { world, feed } = await subscribed([old, meeting('14:00'), later])
  feed.body = calendar(old, later)
  await world.sleep('3h')
  expect(await world.inbox()).toEqual([])
})

test.each([
  ['sleep', [meeting('14:00')], [meeting('14:00', 'STATUS:CANCELLED')]],
  ['restart', [meeting('14:00')], [meeting('14:00', 'STATUS:CANCELLED')]],
  ['sleep', [meeting('14:00')], [meeting('18:00')]],
  ['sleep', [daily], [event('Standup', at('14:00', 11), 'RRULE:FREQ=DAILY', 'EXDATE:20270113T140000Z')]],
])('after a %s, an alarm that was cancelled meanwhile does not ring (%#)', async (away, before, after) => {
  const kept = event('Dentist', at('15:00'))
  const { world, feed } = await subscribed([...before, kept])
  feed.body = calendar(...after, kept)
  await world[away]('3h')
  expect(world.notices.map(({ title }) => title)).toEqual(['Dentist'])
  expect(await world.inbox()).toMatchObject([{ title: 'Dentist' }])
})

test.each([
  ['comes back', []],
  ['stays away', ['Meeting']],
])('an alarm from during sleep waits a few seconds for a network that %s', async (network, titles) => {
  const { world, feed } = await subscribed([meeting('14:00'), later])
  feed.body = calendar(meeting('14:00', 'STATUS:CANCELLED'), later)
  feed.answer = (response) => response.destroy()
  await world.sleep('3h')
  expect(world.notices).toEqual([])
  if (network === 'comes back') feed.answer = undefined
  await world.pass('15s')
  expect(world.notices.map(({ title }) => title)).toEqual(titles)
})

test('undoing an import takes its subscriptions and their reminders away, and redo brings them back', async () => {
  const world = await World.start()
  world.settlesAtEachWake = true
  const { url } = await serving(later)
  const set = JSON.stringify({ tickwheel: 1, calendars: [{ name: 'Work', url }], jobs: [] })
  const imported = await world.call('transfer.import', { base64: Buffer.from(set).toString('base64') })
  await world.restart('1m')
  expect(await names(world)).toEqual(['Later'])

  const undone = await world.call('undo', { id: imported.undoId })
  expect([await world.call('calendars.list'), await names(world)]).toEqual([[], []])
  await world.restart('1m')
  await world.call('undo', { id: undone.undoId })
  expect(await names(world)).toEqual(['Later'])
  expect((await world.call('calendars.refresh', { calendar: 'Work' })).summary).toBe('Work is up to date')
})

test('a refresh that is under way does not bring back a subscription that was undone', async () => {
  const world = await World.start()
  const feed = await serving(later)
  const asked = new Promise((resolve) => (feed.answer = resolve))
  const set = JSON.stringify({ tickwheel: 1, calendars: [{ name: 'Work', url: feed.url }], jobs: [] })
  await world.service.call('transfer.import', { base64: Buffer.from(set).toString('base64') })
  world.service.reconcile()
  const response = await asked
  await world.service.call('undo', {})
  response.end(feed.body)
  await world.settle()
  expect([await world.call('calendars.list'), await names(world)]).toEqual([[], []])
})

test('a Done survives a refresh, and so does a skip unless the event moves', async () => {
  const events = (time, ...lines) => [meeting(time, ...lines), event('Call', at('14:30'), ...lines)]
  const { world, publish } = await subscribed(events('14:00'))
  await world.call('jobs.skip', { job: 'Meeting' })
  await world.call('jobs.done', { job: 'Call' })
  await publish(...events('14:00', 'LOCATION:Room 4'))
  expect(await coming(world)).toMatchObject([{ jobName: 'Meeting', skipped: true }])
  await publish(...events('15:00'))
  await world.pass('2h')
  expect(rung(world)).toEqual(['Meeting 14:50'])
})

test('a calendar whose server has no validators is not read again after a restart', async () => {
  const { world, feed, publish } = await subscribed([later])
  feed.hasEtag = false
  await publish(meeting('14:00'), later)
  const reads = vi.spyOn(HelperPool.prototype, 'call')
  onTestFinished(() => reads.mockRestore())
  await world.restart('1m')
  expect(feed.statuses).toEqual([200, 200, 200])
  expect(reads.mock.calls.filter(([, order]) => order?.task === 'readFeed')).toEqual([])
})

test('new UIDs and stamps for the same events change nothing, and nothing is written', async () => {
  const events = (version) =>
    Array.from({ length: 50 }, (_, index) =>
      event(
        `${version}-${index}`,
        `SUMMARY:E${index}`,
        `DTSTAMP:${stamp(version)}`,
        `DTSTART:${stamp(START + (index + 9) * 864e5)}`,
      ),
    )
  const { world, refresh, publish } = await subscribed(events(0))
  const before = filesIn(world.home)
  expect((await refresh()).summary).toBe('Work is up to date')
  expect((await publish(...events(1000))).summary).toBe('Work is up to date')
  expect(filesIn(world.home)).toEqual(before)
})

test.each([
  ['a sign-in page', (response) => response.end(`<!doctype html><pre>\n${calendar()}</pre>`), 'web page'],
  ['a cut file', (response) => response.end(calendar(later, meeting('14:00')).slice(0, -60)), 'cut short'],
  ['a file that is cut between events', (response) => response.end(calendar(later).slice(0, -15)), 'cut short'],
  ['a dropped connection', (response) => response.write(calendar(later), () => response.destroy()), 'reached'],
  ['an empty answer', (response) => response.end(), 'no calendar'],
  ['an answer past the limit', (response) => response.end(calendar(later).padEnd(51 * 2 ** 20)), 'larger than'],
  ['an error', (response) => response.writeHead(503).end(calendar(later)), '503'],
])('%s changes nothing', async (_, answer, cause) => {
  const { world, feed, refresh } = await subscribed([meeting('14:00'), later])
  feed.answer = answer
  await expect(refresh()).rejects.toThrow(cause)
  await expect(world.call('calendars.add', { name: 'Other', url: `${feed.url}?2` })).rejects.toThrow(cause)
  expect(await names(world)).toEqual(['Meeting', 'Later'])
  expect(await world.call('calendars.list')).toMatchObject([{ trouble: { cause: expect.stringContaining(cause) } }])
})

test('an event that cannot be read keeps its reminder, and is named', async () => {
  const { world, publish } = await subscribed([meeting('14:00'), later])
  await publish(event('Meeting', 'DTSTART:soon'), later)
  expect(await names(world)).toEqual(['Meeting', 'Later'])
  expect((await world.call('calendars.list'))[0].notes).toEqual([expect.stringContaining('"Meeting" cannot be read')])
})

test('a calendar that keeps failing alerts once, with its age, until it is back', async () => {
  const { world, feed } = await subscribed([later])
  feed.answer = (response) => response.writeHead(404).end()
  await world.pass('3h')
  expect(await world.inbox()).toEqual([])
  await world.restart('2d')
  await world.pass('5m')
  expect(await world.inbox()).toMatchObject([
    { title: 'The calendar Work has not been updated for 2 days', message: expect.stringContaining('404') },
  ])
  await world.sleep('1d')
  await world.pass('5m')
  expect((await world.inbox())[0].title).toContain('3 days')
  expect(world.notices).toHaveLength(1)
  feed.answer = undefined
  await world.pass('5m')
  expect([await world.inbox(), (await world.call('calendars.list'))[0].trouble]).toEqual([[], undefined])
})

test('an empty calendar in place of a full one asks first', async () => {
  const { world, feed } = await subscribed([later])
  feed.body = calendar()
  await world.pass('3h')
  expect([await names(world), world.notices.length]).toEqual([['Later'], 1])
  const [{ title, offers }] = await world.inbox()
  expect(title).toBe('The calendar Work is empty')
  await world.call(offers[0].call, offers[0].input)
  expect([await names(world), await world.inbox()]).toEqual([[], []])
})

test('it takes over the reminders of an earlier import, and refuses its own address again', async () => {
  const world = await World.start()
  const { url, body } = await serving(meeting('14:00'))
  await world.call('transfer.import', { base64: Buffer.from(body).toString('base64') })
  await world.call('calendars.add', { name: 'Work', url })
  const again = await world.call('transfer.import', { base64: Buffer.from(body).toString('base64') })
  expect(again.skipped).toMatchObject([{ reason: 'It reminds already, through the calendar Work.' }])
  await expect(world.call('calendars.add', { name: 'Again', url })).rejects.toThrow('already subscribe')
  await world.pass('70m')
  expect(rung(world)).toEqual(['Meeting 13:50'])
})

test('an imported event that rang and was done does not come back with its file', async () => {
  const world = await World.start()
  const base64 = Buffer.from(calendar(meeting('14:00', alarm(':-PT30M')))).toString('base64')
  await world.call('transfer.import', { base64 })
  await world.pass('35m')
  await world.call('inbox.done', { items: ['Meeting'] })
  expect(await world.call('transfer.import', { base64 })).toMatchObject({ items: [], written: false })
})

test('it travels in a job set as the subscription, and its address stays a secret', async () => {
  const { world, feed } = await subscribed([later], { warnBefore: '15m' })
  const { text, notes } = await world.call('transfer.export')
  expect(JSON.parse(text)).toEqual({
    tickwheel: 1,
    calendars: [{ name: 'Work', warnBefore: '15m', url: null }],
    jobs: [],
  })
  expect(notes).toEqual([expect.stringContaining('address')])
  const holders = () => filesIn(world.home).filter((file) => file.text.includes(TOKEN))
  expect(holders().filter(({ name }) => !name.startsWith('secrets'))).toEqual([])

  const other = await World.start()
  other.settlesAtEachWake = true
  const importing = (set) => other.call('transfer.import', { base64: Buffer.from(set).toString('base64') })
  expect(await importing(text)).toMatchObject({ calendars: ['Work'], written: true })
  expect(await other.call('calendars.list')).toMatchObject([{ name: 'Work', needsAddress: true }])
  expect(await importing(text)).toMatchObject({ calendars: [], written: false })
  expect(JSON.stringify(await importing(text.replace('null', `"${feed.url}"`)))).not.toContain(TOKEN)
  await other.pass('1m')
  expect(await coming(other)).toMatchObject([{ due: Date.parse('2027-01-29T08:45Z') }])

  await world.call('calendars.remove', { calendar: 'Work' })
  await world.quit()
  expect(holders()).toEqual([])
})
