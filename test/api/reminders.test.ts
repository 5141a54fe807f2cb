import { expect, test } from 'vitest'
import { MINUTE_MS } from '../../shared/duration'
import { NO_TIME } from '../../shared/reminders'
import { cron, iso, once, reminder, World } from '../support/world'

const ringing = async (world) => (await world.call('inbox.list')).items.map(({ title, due }) => `${title} ${iso(due)}`)
const undated = async (world) => (await world.call('reminders.undated')).reminders.map(({ name }) => name)

async function withTea() {
  const world = await World.start()
  await world.add('tea', once('2027-01-13T13:04Z'), reminder({ timer: '4m' }))
  return world
}

test('a paused timer stands still, also through a restart, and then rings after what was left', async () => {
  const world = await withTea()
  await world.pass('1m')
  await world.call('timers.pause', { job: 'tea' })
  await world.restart('1h')
  expect(await world.call('timers.list')).toMatchObject([{ name: 'tea', leftMs: 3 * MINUTE_MS }])
  expect([await ringing(world), await undated(world)]).toEqual([[], []])
  await world.call('timers.resume', { job: 'tea' })
  await world.pass('10m')
  expect(await ringing(world)).toEqual(['tea 2027-01-13T14:04Z'])
})

test('a restart gives the full length, whether the timer runs, is paused or rings', async () => {
  const world = await withTea()
  await world.pass('3m')
  await world.call('timers.restart', { job: 'tea' })
  await world.pass('3m')
  await world.call('timers.pause', { job: 'tea' })
  await world.call('timers.restart', { job: 'tea' })
  await world.pass('5m')
  expect(await ringing(world)).toEqual(['tea 2027-01-13T13:10Z'])
  await world.call('timers.restart', { job: 'tea' })
  expect(await ringing(world)).toEqual([])
  await world.pass('5m')
  expect(await ringing(world)).toEqual(['tea 2027-01-13T13:15Z'])
})

test('a reminder with no time waits until it is given one, which can be undone', async () => {
  const world = await World.start()
  await world.add('milk', NO_TIME, reminder())
  await world.pass('2d')
  expect([await undated(world), await ringing(world)]).toEqual([['milk'], []])
  const at = Date.parse('2027-01-15T14:00Z')
  await world.call('reminders.setTime', { job: 'milk', at })
  await world.call('undo')
  expect(await undated(world)).toEqual(['milk'])
  await world.call('reminders.setTime', { job: 'milk', at })
  await world.pass('2h')
  expect([await undated(world), await ringing(world)]).toEqual([[], ['milk 2027-01-15T14:00Z']])
})

test('a repeating schedule is never replaced by one time, nor a script’s', async () => {
  const world = await World.start()
  await world.add('pill', cron('0 9 * * *'), reminder({ timer: '4m' }))
  await world.add('sync', once('2027-02-01T09:00'))
  for (const job of ['pill', 'sync'])
    for (const name of ['reminders.setTime', 'timers.pause', 'timers.resume', 'timers.restart'])
      await expect(world.call(name, { job })).rejects.toThrow(`${job} is not a`)
})

test('a job that comes often hides no other, and a skipped one says when it is back', async () => {
  const world = await World.start()
  await world.add('bins', cron('0 19 * * 2', { timeZone: 'UTC' }), reminder())
  await world.add('pill', cron('0 */4 * * *', { timeZone: 'UTC' }), reminder())
  await world.call('jobs.skip', { job: 'pill' })
  const slots = await world.call('upcoming.next', { limit: 5 })
  expect(slots.map(({ jobName, due, skipped, nextAt }) => [jobName, iso(due), skipped, iso(nextAt)])).toEqual([
    ['pill', '2027-01-13T16:00Z', true, '2027-01-13T20:00Z'],
    ['bins', '2027-01-19T19:00Z', undefined, '2027-01-26T19:00Z'],
  ])
})

test('a finished reminder is found, reopened and used again, and an earlier use keeps its Done', async () => {
  const world = await withTea()
  const finished = async (search?) => (await world.call('reminders.finished', { search })).reminders
  await world.pass('5m')
  await world.call('jobs.done', { job: 'tea' })
  expect(await finished('TE')).toMatchObject([{ name: 'tea', doneAt: Date.parse('2027-01-13T13:05Z'), isTimer: true }])
  expect([await finished('milk'), await world.call('timers.list')]).toEqual([[], []])
  await world.call('reminders.reopen', { job: 'tea' })
  expect([await finished(), await ringing(world)]).toEqual([[], ['tea 2027-01-13T13:04Z']])

  await world.call('jobs.done', { job: 'tea' })
  await world.pass('1m')
  await world.call('jobs.move', { job: 'tea', to: Date.parse('2027-01-13T14:00Z') })
  await world.pass('1h')
  await world.call('inbox.done', { dismiss: true })
  expect((await finished()).map(({ doneAt }) => doneAt)).toEqual([undefined])
  await world.call('reminders.reopen', { job: 'tea' })
  expect([await undated(world), await ringing(world)]).toEqual([['tea'], []])
  const { runs } = await world.call('history.list', {})
  expect(runs.filter(({ answeredAt }) => answeredAt)).toHaveLength(1)
})

test('a timer that is done early, or while it is paused, can be restarted', async () => {
  const world = await withTea()
  await world.call('timers.pause', { job: 'tea' })
  await world.call('jobs.done', { job: 'tea' })
  await world.call('timers.restart', { job: 'tea' })
  await world.pass('1m')
  await world.call('jobs.done', { job: 'tea' })
  await world.call('timers.restart', { job: 'tea' })
  await world.pass('10m')
  expect(await ringing(world)).toEqual(['tea 2027-01-13T13:05Z'])
})

test('in Chinese, names are in the order of their pinyin', async () => {
  const world = await World.start()
  for (const name of ['交房租', '吃药', '买菜', '倒垃圾']) await world.add(name, NO_TIME, reminder())
  const { jobs } = await world.call('jobs.list', { sort: 'name', language: 'zh-CN' })
  expect(jobs.map(({ name }) => name)).toEqual(['吃药', '倒垃圾', '交房租', '买菜'])
})

test('a timer says when quiet time will keep it from ringing', async () => {
  const world = await withTea()
  await world.add('oven', once('2027-01-13T13:04Z'), reminder({ timer: '4m', urgent: true }))
  await world.add('wash', once('2027-01-13T14:00Z'), reminder({ timer: '1h' }))
  await world.call('settings.update', { quietUntil: Date.parse('2027-01-13T13:30Z') })
  expect((await world.call('timers.list')).map(({ isSilenced }) => isSilenced)).toEqual([true, false, false])
})
