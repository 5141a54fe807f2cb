// The built product against real ntfy servers. The tests mostly wait for time to pass, so they run together.
import { describe, expect, test } from 'vitest'
import which from 'which'
import { BUILT_COMMAND, until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { NTFY, OLD_NTFY, startNtfy } from './ntfy-server'

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const inMs = (ms) => Math.ceil((Date.now() + ms) / 1000) * 1000
const reminder = (name, atMs, action = {}) => ({
  id: name,
  name,
  schedule: { kind: 'once', at: new Date(atMs).toISOString() },
  action: { kind: 'reminder', ...action },
})
const slowly = (ask) => until(() => new Promise((resolve) => setTimeout(resolve, 250)).then(ask), 80_000)

async function setUp(context, { program = NTFY, env = {}, prepare = (_ntfy) => {} } = {}) {
  const ntfy = await startNtfy(program, env)
  context.onTestFinished(ntfy.dispose)
  prepare(ntfy)
  const product = scratchProduct({}, context)
  const { notes } = await product.json([
    'channels',
    'add',
    'Phone',
    '--format',
    'ntfy',
    '--url',
    ntfy.url,
    '--reminders',
    '--ahead',
  ])
  const waiting = async () => (await ntfy.waiting()).map(({ title, time }) => [title, time * 1000])
  const holds = (expected) => context.expect.poll(waiting, { timeout: 60_000, interval: 250 }).toEqual(expected)
  return { ntfy, product, notes, holds }
}

const titles = (messages) => messages.map(({ title }) => title)
const inbox = async (served) => (await served.call('inbox.list', {})).items

describe.skipIf(!NTFY).concurrent('ntfy', { timeout: 150_000 }, () => {
  test('a reminder rings with the computer off, and its Done is in History when that is back', async (context) => {
    const { ntfy, product, holds } = await setUp(context)
    const first = await product.serve()
    const at = inMs(22_000)
    await first.call('jobs.save', { job: reminder('Pill', at) })
    await holds([['Pill', at]])
    await first.stop('SIGKILL')
    const message = await slowly(async () => (await ntfy.rung())[0])
    const pressedAt = Date.now()
    await ntfy.press(message, 'Done')
    await new Promise((resolve) => setTimeout(resolve, 3000))

    const served = await product.serve()
    const { answeredAt } = await slowly(async () =>
      (await served.call('history.list', {})).runs.find((run) => run.answeredAt),
    )
    expect(Math.abs(answeredAt - pressedAt)).toBeLessThan(2500)
    expect(await inbox(served)).toEqual([])
    expect(titles(await ntfy.rung())).toEqual(['Pill'])
  })

  test('each side follows the answers of the other, and Done wins over a Snooze at the same moment', async (context) => {
    const { ntfy, product, holds } = await setUp(context)
    const served = await product.serve()
    for (const name of ['Tea', 'Call']) await served.call('jobs.save', { job: reminder(name, inMs(3000)) })
    await slowly(async () => (await ntfy.rung()).length === 2)
    const [call, tea] = (await ntfy.rung()).sort((a, b) => a.title.localeCompare(b.title))
    await Promise.all([
      ntfy.press(tea, 'Snooze'),
      ntfy.press(call, 'Snooze'),
      served.call('inbox.done', { items: ['Call'] }),
    ])
    const { snoozedUntil } = await slowly(async () => (await inbox(served)).find((item) => item.snoozedUntil))
    await holds([['Tea', snoozedUntil]])
    expect(await ntfy.events()).toContainEqual(
      expect.objectContaining({ event: 'message_delete', sequence_id: call.sequence_id }),
    )
    await ntfy.press((await ntfy.waiting())[0], 'Done')
    await holds([])
    expect([await inbox(served), (await ntfy.rung()).length]).toEqual([[], 2])
  })

  test('changes follow an outage and a command with no engine, and removal cancels', async (context) => {
    const { ntfy, product, holds } = await setUp(context)
    const served = await product.serve()
    const at = inMs(HOUR)
    for (const [index, name] of ['A', 'B', 'C'].entries())
      await served.call('jobs.save', { job: reminder(name, at + index * MINUTE) })
    await holds([
      ['A', at],
      ['B', at + MINUTE],
      ['C', at + 2 * MINUTE],
    ])
    await ntfy.stop()
    await served.call('jobs.move', { job: 'A', to: at + HOUR })
    await slowly(async () => (await served.call('channels.list', {}))[0].problem)
    await ntfy.start()
    await holds([
      ['B', at + MINUTE],
      ['C', at + 2 * MINUTE],
      ['A', at + HOUR],
    ])
    await served.stop()
    await product.json(['remove', 'B'])
    expect(titles(await ntfy.waiting())).toEqual(['C', 'A'])

    await ntfy.stop()
    expect(await product.json(['channels', 'remove', 'Phone'])).toMatchObject({ summary: 'Removing the channel Phone' })
    await ntfy.start()
    const again = await product.serve()
    await holds([])
    await slowly(async () => (await again.call('channels.list', {})).length === 0)
  })

  test('kills while reminders are handed over leave each on the server once, and travel moves them', async (context) => {
    const { ntfy, product } = await setUp(context)
    const hour = new Date(Date.now() + 12 * HOUR).getUTCHours()
    const launch = { env: { TZ: 'UTC' } }
    let served = await product.serve([], launch)
    const daily = (minute) => ({
      name: `R${minute}`,
      schedule: { kind: 'cron', expression: `${minute} ${hour} * * *` },
      action: { kind: 'reminder' },
    })
    await Promise.all([0, 1, 2, 3, 4].map((minute) => served.call('jobs.save', { job: daily(minute) })))
    for (const count of [1, 5]) {
      await until(async () => (await ntfy.waiting()).length >= count)
      await served.stop('SIGKILL')
      served = await product.serve([], launch)
    }
    const hours = async () => (await ntfy.waiting()).map(({ time }) => new Date(time * 1000).getUTCHours())
    const patience = { timeout: 60_000, interval: 250 }
    await context.expect.poll(hours, patience).toEqual(Array(15).fill(hour))
    await served.stop()
    await product.serve([], { env: { TZ: 'America/Sao_Paulo' } })
    await context.expect.poll(hours, patience).toEqual(Array(15).fill((hour + 3) % 24))
  })

  test.skipIf(!which.sync('faketime', { nothrow: true }))(
    'a wrong clock is told of, and moves no reminder',
    async (context) => {
      const { product, holds } = await setUp(context)
      const late = {
        command: ['faketime', '-f', '+2h', process.execPath, BUILT_COMMAND],
        env: { DONT_FAKE_MONOTONIC: '1' },
      }
      // The last is within three days by the computer's clock alone.
      const times = [inMs(3 * HOUR), inMs(73 * HOUR)]
      for (const at of times) await product.json(['add', '--name', `R${at}`, '--at', new Date(at).toISOString()], late)
      await holds([[`R${times[0]}`, times[0]]])
      const [{ phone, problem }] = await product.json(['channels'], late)
      expect([phone.notes, problem]).toEqual([[expect.stringContaining('differ by 2 hours')], undefined])
    },
  )

  test('the command makes a topic, and shows its code on a terminal', async (context) => {
    const { ntfy, product } = await setUp(context)
    const { stdout } = await product.run(['channels', 'phone', 'Second', '--server', ntfy.origin], { terminal: true })
    expect(stdout).toMatch(/^([█▀▄ ]{30,70}\n){15,}Install/)
    await product.json(['add', 'tea in 2 hours'])
    expect(titles(await ntfy.waiting(/tickwheel(-\w{4}){7}/.exec(stdout)[0]))).toEqual(['tea'])
  })

  test('a server that limits the rate gets the nearest first, and in the end all', async (context) => {
    const env = {
      NTFY_VISITOR_REQUEST_LIMIT_BURST: '12',
      NTFY_VISITOR_REQUEST_LIMIT_REPLENISH: '20s',
      NTFY_MESSAGE_DELAY_LIMIT: '1d',
    }
    const { ntfy, product } = await setUp(context, { env })
    const served = await product.serve()
    const times = Array.from({ length: 12 }, (_, index) => inMs((index + 1) * HOUR))
    await Promise.all(times.map((at, index) => served.call('jobs.save', { job: reminder(`R${index}`, at) })))
    const phone = async () => (await served.call('channels.list', {}))[0]
    const limited = await until(() => phone().then((view) => view.problem?.includes('429') && view))
    expect(limited.phone.coveredUntil).toBe(times[limited.phone.ahead])
    await ntfy.stop()
    await ntfy.start({ NTFY_VISITOR_REQUEST_LIMIT_BURST: '100' })
    const done = await slowly(() => phone().then((view) => view.phone.ahead === 12 && !view.problem && view))
    expect(Math.abs(done.phone.coveredUntil - inMs(24 * HOUR))).toBeLessThan(MINUTE)
  })

  test.for([false, true])('a password is in no message, where anyone may write: %s', async (isOpen, context) => {
    const prepare = (ntfy) => {
      ntfy.manage('user', 'add', '--role=admin', 'me')
      if (isOpen) ntfy.manage('access', 'everyone', 'topic*', 'write-only')
      ntfy.url = ntfy.url.replace('//', '//me:hunter2@')
      ntfy.headers = { authorization: `Basic ${btoa('me:hunter2')}` }
    }
    const { ntfy, product, notes } = await setUp(context, { env: { NTFY_AUTH_DEFAULT_ACCESS: 'deny-all' }, prepare })
    expect(notes.join()).toMatch(isOpen ? /^To try it/ : /no Done or Snooze button/)
    await product.json(['add', 'tea in 2 hours'])
    const [message] = await ntfy.waiting()
    expect(JSON.stringify(message)).not.toMatch(/hunter2|bWU6aHVudGVyMg/)
    expect(message.actions?.length).toBe(isOpen ? 2 : undefined)
  })

  test.skipIf(!OLD_NTFY)(
    'a server that cannot cancel gets each reminder only as it rings, and says why',
    async (context) => {
      const { ntfy, product, notes } = await setUp(context, { program: OLD_NTFY })
      expect(notes.join()).toContain('cannot cancel')
      const served = await product.serve()
      await served.call('jobs.save', { job: reminder('Later', inMs(HOUR)) })
      await served.call('jobs.save', { job: reminder('Now', inMs(2000)) })
      await ntfy.press(await slowly(async () => (await ntfy.rung())[0]), 'Done')
      await slowly(async () => (await inbox(served)).length === 0)
      expect([titles(await ntfy.rung()), await ntfy.waiting()]).toEqual([['Now'], []])
    },
  )
})
