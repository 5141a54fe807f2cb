import { spawn } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { killRounds } from './kill-rounds'
import { historyOf, isRunning, linesOf, script, works } from './trial'

const manual = { schedule: { kind: 'manual' } } as const

describe.skipIf(process.platform === 'win32')('kill -9', () => {
  test.skipIf(!works('flock', '--version'))('at random moments loses nothing and repeats nothing', async () => {
    await killRounds(scratchProduct(), 4, 20_270_113)
  })

  test('leaves a cut-off run as interrupted, and never signals a process that took over its id', async () => {
    const product = scratchProduct()
    const first = await product.serve()
    await first.call('jobs.save', { job: script(product, 'long', 'echo $$ >> pids; exec sleep 60', manual) })
    await first.call('jobs.run', { job: 'long' })
    const journal = join(product.home, 'runs', '00000001.jsonl')
    const pid = await until(() => linesOf(product, 'pids')[0])
    await until(() => readFileSync(journal, 'utf8').includes(`"pid":${pid}`))
    await first.stop('SIGKILL')
    process.kill(Number(pid), 'SIGKILL')

    // An id cannot be made to come round again, so the record is pointed at a later process.
    const bystander = spawn('sleep', ['60'], { detached: true, stdio: 'ignore' })
    onTestFinished(() => void bystander.kill())
    writeFileSync(journal, readFileSync(journal, 'utf8').replaceAll(`"pid":${pid}`, `"pid":${bystander.pid}`))

    const second = await product.serve()
    await until(async () => (await historyOf(second, 'long'))[0]?.outcome === 'interrupted')
    await second.call('jobs.run', { job: 'long' })
    await until(() => linesOf(product, 'pids').length === 2)
    await second.call('jobs.stop', { job: 'long' })
    await second.stop()
    expect(isRunning(bystander.pid!)).toBe(true)
  })
})
