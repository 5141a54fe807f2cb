import { existsSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { isRunning, linesOf, repeated, script } from './trial'

describe.skipIf(process.platform === 'win32')('one engine for a data folder', () => {
  test('of four started at once, one runs and the others say why not', async () => {
    const product = scratchProduct()
    await product.json(['add', '--every', '1s', '--cwd', '.', '--command', 'echo $TICKWHEEL_DUE >> starts'])
    const started = Array.from({ length: 4 }, () => product.start(['serve']))
    await until(() => started.filter(({ child }) => child.exitCode !== null).length === 3)
    for (const { ended } of started.filter(({ child }) => child.exitCode !== null))
      expect(await ended).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('already running') })
    await until(() => linesOf(product, 'starts').length >= 2)
    expect(repeated(linesOf(product, 'starts'))).toEqual([])
    expect((await product.json(['status'])).engineRunning).toBe(true)
  })

  test('the lock and socket of a killed engine hold nothing up, even when a living process has its id', async () => {
    const product = scratchProduct()
    const { child, stop } = await product.serve()
    await stop('SIGKILL')
    const lock = join(product.home, 'lock')
    expect(readdirSync(lock)).not.toEqual([])
    for (const name of readdirSync(lock))
      renameSync(join(lock, name), join(lock, name.replace(String(child.pid), String(process.pid))))

    expect((await product.json(['status'])).engineRunning).toBe(false)
    await product.json(['add', 'Tea', '--in', '1h'])
    const served = await product.serve()
    expect((await served.call('status', {})).jobCount).toBe(1)
  })

  test('edits from several commands all survive an engine that starts among them', async () => {
    const product = scratchProduct()
    const names = ['a', 'b', 'c', 'd', 'e', 'f']
    const [served] = await Promise.all([
      product.serve(),
      ...names.map((name) => product.json(['add', name, '--manual'])),
    ])
    await served.stop('SIGKILL')
    expect((await product.json(['list'])).map((job) => job.name).sort()).toEqual(names)
  })

  test('with no terminal, as under nohup, SIGHUP does not end it', async () => {
    const product = scratchProduct()
    const served = await product.serve()
    served.child.kill('SIGHUP')
    expect(await product.json(['status'])).toMatchObject({ engineRunning: true })
  })

  test.each(['SIGTERM', 'SIGINT', 'SIGHUP'] as const)(
    '%s ends the runs in flight and keeps queued work',
    async (signal) => {
      const product = scratchProduct()
      const served = await product.serve([], { terminal: true })
      const schedule = { kind: 'manual' } as const
      await served.call('settings.update', { poolSize: 1 })
      await served.call('jobs.save', { job: script(product, 'long', 'sleep 60 & echo $! >> pids; wait', { schedule }) })
      await served.call('jobs.save', { job: script(product, 'queued', 'echo ran >> queued', { schedule }) })
      const watcher = product.start(['run', 'long'])
      const pid = await until(() => linesOf(product, 'pids')[0])
      await served.call('jobs.run', { job: 'queued' })

      expect(await served.stop(signal)).toMatchObject({ status: 0, stderr: '' })
      expect(isRunning(pid)).toBe(false)
      expect(await watcher.ended).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/interrupted.*(quit|closed)/),
      })
      expect(await product.json(['history', 'long'])).toMatchObject([{ outcome: 'interrupted' }])
      expect(['engine.sock', 'open.html'].filter((name) => existsSync(join(product.home, name)))).toEqual([])
      expect(linesOf(product, 'queued')).toEqual([])

      await product.serve()
      await until(() => linesOf(product, 'queued').length === 1)
      expect(linesOf(product, 'pids')).toEqual([pid])
    },
  )
})
