import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { until, type Product } from '../support/product'
import { expectEachSecondOnce, historyOf, linesOf, reminderIn, repeated, script } from './trial'

/** Stops `serve` dead for a while, as a sleep does, and gives the history of a job that is due every second. */
export async function suspendFor(product: Product, pauseMs: number) {
  const served = await product.serve()
  await served.call('jobs.save', { job: script(product, 'tick', 'echo $TICKWHEEL_DUE >> starts') })
  await until(() => linesOf(product, 'starts').length > 0)
  const { next } = await served.call('jobs.save', { job: reminderIn('Tea', 2000) })

  served.child.kill('SIGSTOP')
  await sleep(pauseMs)
  served.child.kill('SIGCONT')
  const wokeAt = Date.now()

  await until(() => linesOf(product, 'starts').some((due) => Date.parse(due) > wokeAt), 90_000)
  expect((await served.call('inbox.list', {})).items).toMatchObject([{ title: 'Tea', count: 1, due: next[0] }])
  expect(repeated(linesOf(product, 'starts'))).toEqual([])
  const runs = await historyOf(served, 'tick')
  expectEachSecondOnce(runs)
  return runs
}
