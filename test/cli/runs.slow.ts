import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { until, type Product } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

const WAIT_FOR_GO = 'echo first; until [ -e go ]; do sleep 0.05; done; echo second'

function addScript(product: Product, command: string, ...options: string[]) {
  return product.json(['add', 'Job', '--manual', '--shell', '/bin/sh', '--cwd', '.', '--command', command, ...options])
}

async function startRun(product: Product) {
  const started = product.start(['run', 'Job'])
  await until(() => started.output.stdout === 'first\n')
  return started
}

const go = (product: Product) => writeFileSync(join(product.folder, 'go'), '')

describe.skipIf(process.platform === 'win32').each(['with', 'without'])('run %s an engine', (mode) => {
  async function prepared(command: string, ...options: string[]) {
    const product = scratchProduct()
    if (mode === 'with') await product.serve()
    await addScript(product, command, ...options)
    return product
  }

  test('streams output that logs can follow, masks secrets, and is recorded', async () => {
    const product = await prepared(`${WAIT_FOR_GO} $API_TOKEN`, '--env', 'API_TOKEN=hunter2hunter2')
    const run = await startRun(product)
    const follower = product.start(['logs', 'Job', '--follow'])
    await until(() => follower.output.stdout === 'first\n')
    expect(await product.run(['run', 'Job'])).toMatchObject({ status: 1, stdout: '' })
    go(product)
    const { status, stdout, stderr } = await run.ended
    expect([status, stdout, stderr]).toEqual([
      0,
      expect.stringMatching(/^first\nsecond \S+\n$/),
      'Job: succeeded. Exited with status 0.\n',
    ])
    expect(stdout).not.toContain('hunter2')
    expect(await follower.ended).toMatchObject({ status: 0, stdout })
    expect(await product.json(['logs', 'Job'])).toMatchObject({ text: stdout })
    const [record] = await product.json(['history', 'Job', '--outcome', 'succeeded', '--since', '1h'])
    expect(record).toMatchObject({
      due: expect.stringMatching(/Z$/),
      startedAt: expect.stringMatching(/Z$/),
      exitCode: 0,
    })
    expect((await product.run(['history', '--csv'])).stdout).toMatch(/Job,.*succeeded/)
  })

  test('exits with the worst of its shards', async () => {
    const product = await prepared('exit $TICKWHEEL_SHARD', '--shard', '0', '--shard', '24', '--warning-exit', '24')
    expect(await product.json(['run', 'Job'])).toMatchObject({
      outcome: 'warning',
      shards: [{ exitCode: 0 }, { exitCode: 24 }],
    })
    await product.json(['edit', 'Job', '--clear', 'warning-exit'])
    expect(await product.run(['run', 'Job'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('[24]: failed'),
    })
  })

  test('ends on Ctrl-C, on stop, and at its timeout', async () => {
    const product = await prepared(WAIT_FOR_GO)
    const interrupted = await startRun(product)
    interrupted.child.kill('SIGINT')
    expect(await interrupted.ended).toMatchObject({ status: 1, stderr: expect.stringContaining('stopped') })
    const stopped = await startRun(product)
    expect(await product.json(['stop', 'Job'])).toEqual({ stopped: 1 })
    expect(await stopped.ended).toMatchObject({ status: 1 })
    await product.json(['edit', 'Job', '--timeout', '1s'])
    expect(await product.run(['run', 'Job'])).toMatchObject({ status: 1 })
    expect((await product.json(['history'])).map((run) => run.outcome)).toEqual(['timed-out', 'stopped', 'stopped'])
  })
})

test.skipIf(process.platform === 'win32')(
  'a long run does not keep the engine from starting, and reports to it',
  async () => {
    const product = scratchProduct()
    await addScript(product, WAIT_FOR_GO)
    const run = await startRun(product)
    const served = await product.serve()
    expect(await served.call('status', {})).toMatchObject({ runningCount: 1 })
    go(product)
    expect(await run.ended).toMatchObject({ status: 0 })
    expect((await served.call('history.list', {})).runs).toMatchObject([{ outcome: 'succeeded' }])
  },
)

test.skipIf(process.platform === 'win32')(
  'an engine that comes and goes leaves the run alone, and can stop it',
  async () => {
    const product = scratchProduct()
    await addScript(product, WAIT_FOR_GO)
    const run = await startRun(product)
    await (await product.serve()).stop()
    const served = await product.serve()
    expect(await served.call('status', {})).toMatchObject({ runningCount: 1 })
    expect(await served.call('jobs.stop', { job: 'Job' })).toEqual({ stopped: 1 })
    expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringContaining('You stopped it') })
    expect((await served.call('history.list', {})).runs).toMatchObject([{ outcome: 'stopped' }])
  },
)

test('reading makes no data folder', async () => {
  const product = scratchProduct()
  for (const command of ['list', 'upcoming', 'history', 'inbox', 'copies'])
    expect(await product.json([command])).toEqual([])
  expect(await product.run(['logs', 'Nothing'])).toMatchObject({ status: 2, stderr: expect.stringContaining('no job') })
  expect(existsSync(product.home)).toBe(false)
})

test('a reminder waits in the inbox until it is answered', async () => {
  const product = scratchProduct()
  await product.json(['add', 'Tea', '--every', '1d'])
  expect(await product.json(['run', 'Tea'])).toMatchObject({ kind: 'reminder', trigger: 'manual' })
  expect(await product.json(['snooze', 'Tea', '--until', '2090-01-01 9am'])).toMatchObject({
    snoozedUntil: '2090-01-01T08:00:00.000Z',
  })
  expect((await product.run(['inbox'])).stdout).toContain('snoozed until Sun 2090-01-01 09:00')
  expect(await product.run(['done'])).toMatchObject({ status: 2 })
  expect(await product.json(['done', 'Tea'])).toEqual({ count: 1 })
  expect(await product.json(['inbox'])).toEqual([])
})
