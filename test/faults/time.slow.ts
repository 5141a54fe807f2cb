import { spawnSync } from 'node:child_process'
import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, type TestContext } from 'vitest'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { suspendFor } from './suspend'
import { expectEachSecondOnce, historyOf, linesOf, onLinux, reminderIn, repeated, script } from './trial'

const HOUR_S = 3600
const libfaketime =
  onLinux && spawnSync('faketime', ['-m', 'now', 'printenv', 'LD_PRELOAD'], { encoding: 'utf8' }).stdout

test.skipIf(process.platform === 'win32').concurrent('SIGSTOP loses no slot and repeats none', async (context) => {
  await suspendFor(scratchProduct({}, context), 3500)
})

/** An engine whose wall clock the test sets, while its timers keep real time. */
async function serveOnMovableClock(context: TestContext) {
  const product = scratchProduct({}, context)
  const file = join(product.folder, 'offset')
  const setOffset = (seconds: number) => {
    writeFileSync(`${file}.new`, `${seconds < 0 ? '' : '+'}${seconds}\n`)
    renameSync(`${file}.new`, file)
  }
  setOffset(0)
  const env = {
    LD_PRELOAD: String(libfaketime).trim(),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    NO_FAKE_STAT: '1',
  }
  const served = await product.serve([], { env })
  await served.call('jobs.save', { job: script(product, 'tick', 'echo $TICKWHEEL_DUE >> starts') })
  const starts = () => linesOf(product, 'starts').map(Date.parse)
  await until(() => starts().length > 0)
  return { served, setOffset, starts }
}

describe.skipIf(!libfaketime).concurrent('a real jump of the clock', () => {
  test('forward: the slots passed over are one record, and a reminder among them comes once', async (context) => {
    const { served, setOffset, starts } = await serveOnMovableClock(context)
    await served.call('jobs.save', { job: reminderIn('Tea', HOUR_S * 1000) })
    setOffset(2 * HOUR_S)
    await until(() => starts().some((due) => due > Date.now() + HOUR_S * 1000))
    const runs = await historyOf(served, 'tick')
    expectEachSecondOnce(runs)
    expect(runs.filter((run) => (run.count ?? 1) > HOUR_S)).toMatchObject([{ outcome: 'missed' }])
    expect((await served.call('inbox.list', {})).items).toMatchObject([{ title: 'Tea', count: 1 }])
  })

  test('back by seconds: nothing repeats', async (context) => {
    const { served, setOffset, starts } = await serveOnMovableClock(context)
    await until(() => starts().length > 2)
    setOffset(-3)
    await sleep(1500)
    const before = starts().length
    await until(() => starts().length > before + 1)
    expect(repeated(starts())).toEqual([])
    expectEachSecondOnce(await historyOf(served, 'tick'))
  })

  test('back by a day: jobs go on, and a reminder that the wrong clock used up is armed again', async (context) => {
    const { served, setOffset, starts } = await serveOnMovableClock(context)
    const { next } = await served.call('jobs.save', { job: reminderIn('Tea', HOUR_S * 1000) })
    setOffset(24 * HOUR_S)
    await until(async () => (await served.call('inbox.list', {})).total > 0)
    await until(() => starts().at(-1)! > Date.now() + HOUR_S * 1000)
    setOffset(0)
    await until(() => starts().at(-1)! <= Date.now())
    expect((await served.call('jobs.get', { job: 'Tea' })).state.next).toBe(next[0])
  })
})
