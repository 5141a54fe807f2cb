import { expect, test } from 'vitest'
import { cron, iso, reminder, script, World } from '../support/world'
import { event } from '../transfer/calendars'
import { coming, serving, subscribed } from './rig'

const day = (title: string, date: string) => event(date, `SUMMARY:${title}`, `DTSTART;VALUE=DATE:${date}`)
const HOLIDAYS = { name: 'Off', holidays: true }
const setOf = async (world) => (await world.call('exclusions.list'))[0]

test('a holiday calendar fills its list, and a refresh keeps past days and the user’s own changes', async () => {
  const events = [day('Past', '20270101'), day('A', '20270114'), day('B', '20270301'), day('C', '20271001')]
  const { world, publish } = await subscribed([...events, day('补班', '20270116')], HOLIDAYS)
  const opened = await setOf(world)
  expect(opened).toMatchObject({ workdays: ['2027-01-16'], country: 'CN', knownUntil: '2027-12-31' })
  expect(await coming(world)).toEqual([])

  const dates = [...opened.dates.filter((date) => date !== '2027-03-01'), '2027-08-02']
  await world.call('exclusions.put', { set: { ...opened, dates }, replaces: 'Off' })
  await publish(events[2], events[3], day('D', '20280101'))
  const after = ['2027-01-01', '2027-10-01', '2027-08-02', '2028-01-01']
  expect(await setOf(world)).toEqual({ name: 'Off', dates: after, country: 'CN', knownUntil: '2028-01-01' })

  await expect(publish()).rejects.toThrow('no holidays')
  await expect(world.call('exclusions.remove', { name: 'Off' })).rejects.toThrow('Unsubscribe')
  await world.call('calendars.remove', { calendar: 'Off' })
  expect((await setOf(world)).dates).toEqual(after)
})

test('a list that has run out says so once, and a subscription ends that', async () => {
  const world = await World.start()
  await world.call('exclusions.put', { set: { name: 'Off', dates: ['2027-01-01'], knownUntil: '2027-01-13' } })
  await world.add('Sync', cron('0 9 * * 1-5', { exclude: ['Off'] }), script())
  await world.pass('1m')
  expect(await world.inbox()).toEqual([])
  await world.sleep('11h')
  await world.restart('1m')
  await world.pass('1m')
  expect(world.notices).toMatchObject([{ title: 'Off has run out', body: expect.stringContaining('Subscribe') }])
  expect((await coming(world)).filter(({ note }) => note)).toEqual([])

  await world.call('calendars.add', { ...HOLIDAYS, url: (await serving(day('A', '20271225'))).url })
  await world.pass('1m')
  expect([await world.inbox(), (await setOf(world)).dates]).toEqual([[], ['2027-01-01', '2027-12-25']])
})

test('working days are offered to the reminders for working days, and to no other job', async () => {
  const world = await World.start()
  await world.add('Clock in', cron('0 9 * * 1-5'), reminder())
  await world.add('Wages', cron('0 9 LW * *'), reminder())
  await world.add('Pill', cron('0 9 * * *'), reminder())
  await world.add('Sync', cron('0 9 * * 1-5'), script())
  const set = { name: 'Off', dates: ['2027-01-14', '2027-01-29'], workdays: ['2027-01-16'] }
  await world.call('exclusions.put', { set })
  expect(await world.call('exclusions.unapplied', { name: 'Off' })).toMatchObject([{ id: 'Clock in' }, { id: 'Wages' }])
  await expect(world.call('exclusions.apply', { name: 'Off', jobs: ['Pill'] })).rejects.toThrow('no reminder for')

  await world.call('exclusions.apply', { name: 'Off' })
  const days = async (job, limit) =>
    (await world.call('upcoming.list', { job, limit, withoutExcluded: true })).slots.map(({ due }) =>
      iso(due).slice(5, 10),
    )
  expect([await days('Clock in', 3), await days('Wages', 1)]).toEqual([['01-15', '01-16', '01-18'], ['01-28']])
  expect(await world.call('exclusions.unapplied', { name: 'Off' })).toEqual([])
})

test('a month has its days off, its working days and its lunar dates', async () => {
  const world = await World.start()
  await world.call('exclusions.put', {
    set: { name: 'Off', dates: ['2027-02-05..2027-02-07'], workdays: ['2027-02-07'] },
  })
  const days = await world.call('exclusions.month', { year: 2027, month: 2, lunar: true })
  expect(days).toHaveLength(28)
  expect(days.slice(3, 7)).toEqual([
    { offIn: [], workedIn: [], lunar: '廿八' },
    { offIn: ['Off'], workedIn: [], lunar: '廿九' },
    { offIn: ['Off'], workedIn: [], lunar: '正月' },
    { offIn: [], workedIn: ['Off'], lunar: '初二' },
  ])
})
