import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Courier } from '../../main/channels/courier'
import { newAlert } from '../../main/channels/forwarding'
import { BUILT_COMMAND, until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { startHook } from './server'

async function withHook(answer?, options = []) {
  const hook = await startHook(answer)
  onTestFinished(hook.close)
  const product = scratchProduct()
  await product.json(['channels', 'add', 'Hook', '--url', hook.url, ...options])
  return { hook, product, sent: () => hook.requests.map(({ body }) => JSON.parse(body)) }
}

const manual = (name, command, env?) => ({
  name,
  schedule: { kind: 'manual' },
  action: { kind: 'script', command, env },
})

function filesHolding(folder, text) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files
    .filter((file) => readFileSync(join(file.parentPath, file.name), 'utf8').includes(text))
    .map(({ name }) => name)
}

test('a failure arrives once with its masked output, then its recovery, and the address stays a secret', async () => {
  const { hook, product, sent } = await withHook(undefined, ['--token', 'tk_t0ken'])
  const served = await product.serve()
  const mended = join(product.folder, 'mended')
  await served.call('jobs.save', {
    job: manual('Sync', `echo "no luck with $API_TOKEN"; test -e '${mended}'`, { API_TOKEN: 'hunter2hunter2' }),
  })
  await served.call('jobs.save', { job: { name: 'Tea', schedule: { kind: 'manual' }, action: { kind: 'reminder' } } })
  for (const job of ['Tea', 'Sync', 'Sync']) await product.run(['run', job])
  await until(() => sent().length === 1)
  writeFileSync(mended, '')
  await product.run(['run', 'Sync'])
  await until(() => sent().length === 2)
  expect(sent()).toMatchObject([
    {
      event: 'failure',
      job: 'Sync',
      title: 'Sync failed',
      message: 'Exited with status 1.',
      output: 'no luck with ********',
    },
    { event: 'recovery', title: 'Sync works again' },
  ])
  expect(hook.requests[0].headers.authorization).toBe('Bearer tk_t0ken')

  expect(JSON.stringify(await product.json(['channels']))).not.toMatch(/s3cretPath|t0ken/)
  expect(filesHolding(product.home, 's3cretPath')).toEqual(['channel-secrets.json'])
  await product.json(['channels', 'remove', 'hook'])
  expect(filesHolding(product.home, 's3cretPath')).toEqual([])
})

test('Retry-After is honoured, a channel that keeps failing shows in the inbox, and that clears', async () => {
  const replies = [[429, { 'retry-after': '4' }], [500], [401]]
  const { hook, product } = await withHook((count) => replies[count - 1] ?? [204])
  const served = await product.serve()
  const titles = async () => (await served.call('inbox.list', {})).items.map(({ title }) => title)
  await served.call('notify', { title: 'Disk full' })
  await until(async () => (await titles()).includes('Alerts do not reach Hook'))
  expect(hook.requests[1].at - hook.requests[0].at).toBeGreaterThanOrEqual(4000)
  expect(await served.call('channels.list', {})).toMatchObject([
    { waiting: 1, problem: expect.stringContaining('401') },
  ])
  await until(async () => (await titles()).length === 1)
  expect(hook.requests).toHaveLength(4)
})

test('a hung server delays no other channel, and its alerts survive kill -9 and leave as one', async () => {
  let isHung = true
  const { hook, product, sent } = await withHook(() => (isHung ? undefined : [200]))
  const quick = await startHook()
  onTestFinished(quick.close)
  await product.json(['channels', 'add', 'Phone', '--format', 'ntfy', '--url', '-'], { stdin: `${quick.url}\n` })
  const served = await product.serve()
  await served.call('notify', { title: 'Größe 0', message: 'First' })
  await until(() => hook.requests.length === 1 && quick.requests.length === 1)
  expect([quick.requests[0].url.searchParams.get('title'), quick.requests[0].body]).toEqual([
    'Größe 0',
    expect.stringMatching(/^First/),
  ])

  await Promise.all(Array.from({ length: 29 }, (_, index) => served.call('notify', { title: `Later ${index}` })))
  await served.stop('SIGKILL')
  isHung = false
  await product.serve()
  await until(() => hook.requests.length === 2)
  expect(sent()[1]).toMatchObject({ event: 'summary', title: '30 alerts from Tickwheel' })
})

test.skipIf(process.platform === 'win32')("a script's own alert and a reminder reach a command as text", async () => {
  const product = scratchProduct()
  const mailbox = join(product.folder, 'mailbox')
  await product.json([
    'channels',
    'add',
    'Mail',
    '--reminders',
    '--command',
    `{ echo "Subject: $TICKWHEEL_TITLE"; cat; } >> '${mailbox}'`,
  ])
  const served = await product.serve()
  const mail = () => (existsSync(mailbox) ? readFileSync(mailbox, 'utf8') : '')
  const notify = `'${process.execPath}' '${BUILT_COMMAND}' notify 'Low $(date)' "with $API_TOKEN $DOOR $PIN"`
  const job = manual('Watch', notify, { API_TOKEN: 'hunter2hunter2', DOOR: 'sesame', PIN: '4711' })
  await served.call('jobs.save', { job: { ...job, action: { ...job.action, secret: { DOOR: true } } } })
  await product.json(['run', 'Watch'])
  await until(() => mail().includes('—'))
  expect(mail()).toMatch(/^Subject: Low \$\(date\)\n[^]*with \*{8} \*{8} \*{8}/)
  await product.json(['add', 'tea in 1 second'])
  await until(() => mail().includes('Subject: tea'))
})

test('a test says why it failed, and bad input is refused without quoting the address', async () => {
  const { hook, product } = await withHook((count) => (count === 1 ? [200] : [302, { location: '/elsewhere' }]))
  const answer = async (...args) => {
    const { status, stdout, stderr } = await product.run(['channels', ...args])
    return `${status} ${stdout}${stderr}`.trim()
  }
  expect(await answer('test', 'Hook')).toBe('0 The test message was accepted.')
  expect(await answer('test', 'Hook')).toMatch(/^1 .*302.*final address/)
  hook.close()
  expect(await answer('test', 'Hook')).toMatch(/^1 error: The server could not be reached \(\w+\)\.$/)
  expect(await answer('add', 'hook', '--url', 'http://127.0.0.1:1/other')).toMatch(/^2 .*already/)
  expect(await answer('add', 'B', '--url', 'file:///etc/hosts')).toBe(
    '2 error: The address must start with http:// or https://.',
  )
  expect(filesHolding(product.home, '/other')).toEqual([])
})

test('offline, an alert waits and the channel is not blamed', async () => {
  const channel = { format: 'json', outbox: [newAlert('failure', 'A failed', '', 0)], overflow: 0 }
  const stop = new AbortController()
  const courier = new Courier({
    read: () => channel,
    change: async (edit) => edit(channel),
    send: () => Promise.reject(new Error('unreachable')),
    hasNetwork: async () => false,
    nowMs: Date.now,
    stop: stop.signal,
  })
  courier.wake()
  await vi.waitUntil(() => channel.failing, 30_000)
  stop.abort()
  await courier.settled()
  expect(channel).toMatchObject({
    outbox: [{ title: 'A failed' }],
    failing: { times: 0, problem: { id: 'Waiting for the network.' } },
  })
})

test.skipIf(process.platform === 'win32')('a job that alerts on output is sent each time it prints', async () => {
  const { product, sent } = await withHook()
  const served = await product.serve()
  await served.call('jobs.save', {
    job: { ...manual('Count', `cd '${product.folder}'; echo x >> lines; wc -l < lines`), alertOn: 'output' },
  })
  for (const count of [1, 2]) {
    await served.call('jobs.run', { job: 'Count' })
    await until(() => sent().length === count)
  }
  expect(sent().map(({ output }) => output.trim())).toEqual(['1', '2'])
})

test.skipIf(process.platform === 'win32')("a command's error does not give away the address in it", async () => {
  const product = scratchProduct()
  await product.json([
    'channels',
    'add',
    'A',
    '--command',
    'echo "cannot reach" https://hooks.example/s3cretPath; exit 1',
  ])
  const { stderr } = await product.run(['channels', 'test', 'A'])
  expect(stderr).toContain('cannot reach ********')
})

test('alerts that overflow the outbox during a delivery are still counted', async () => {
  const channel = { format: 'json', outbox: [newAlert('failure', 'A failed', '', 0)], overflow: 0 }
  const titles = []
  const courier = new Courier({
    read: () => structuredClone(channel),
    change: async (edit) => edit(channel),
    send: async (_, { title }) => void (titles.push(title) === 1 && (channel.overflow = 3)),
    hasNetwork: async () => true,
    nowMs: Date.now,
    stop: new AbortController().signal,
  })
  courier.wake()
  await courier.settled()
  expect(titles).toEqual(['A failed', '3 alerts from Tickwheel'])
})

test('a new channel hears of a job that is failing already, and a good test ends the wait for the next try', async () => {
  const hook = await startHook((count) => (count === 1 ? [429, { 'retry-after': '3600' }] : [200]))
  onTestFinished(hook.close)
  const product = scratchProduct()
  const served = await product.serve()
  await served.call('jobs.save', { job: { ...manual('Sync', 'exit 1'), enabled: false } })
  await served.call('jobs.run', { job: 'Sync' })
  await until(async () => (await served.call('inbox.list', {})).items.length === 1)
  await served.call('channels.add', { name: 'Hook', format: 'json', target: hook.url })
  await until(async () => (await served.call('channels.list', {}))[0].retryAt)
  await served.call('channels.test', { channel: 'Hook' })
  await until(() => hook.requests.length === 3)
  expect(hook.requests.map(({ body }) => JSON.parse(body).event)).toEqual(['failure', 'test', 'failure'])
})

test('an alert that is refused for good is set aside and reported, and holds up no other', async () => {
  let isStrict = true
  const taken = []
  const { product } = await withHook((_count, { body }) => {
    if (isStrict && body.includes('Poison')) return [400, {}, '{"message":"no such word at /hook/s3cretPath"}']
    const alert = JSON.parse(body)
    taken.push(...(alert.alerts ?? [alert]).map(({ title }) => title))
    return [200]
  })
  for (const title of ['One', 'Poison', 'Three']) await product.json(['notify', title])
  const served = await product.serve()
  await until(() => taken.length === 2)
  expect(taken).toEqual(['One', 'Three'])
  expect((await served.call('inbox.list', {})).items).toContainEqual(
    expect.objectContaining({
      title: 'Hook refused an alert',
      message: expect.stringMatching(/“Poison”.*400.*word at \/hook\/\*+$/),
    }),
  )
  expect(await served.call('channels.list', {})).toMatchObject([{ setAside: 1 }])
  isStrict = false
  await served.call('channels.test', { channel: 'Hook' })
  await until(() => taken.includes('Poison'))
})
