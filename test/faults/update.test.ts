// The built files are replaced under a running engine, as an installer or a new build does it.
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

const MUST_RESTART = 'Tickwheel was updated and must restart'

test('after an update, the command, the window and a run each ask for a restart, which mends it', async () => {
  const product = scratchProduct()
  const at = (...path: string[]) => join(product.folder, ...path)
  for (const name of ['dist', 'package.json']) cpSync(name, at('app', name), { recursive: true })
  symlinkSync(resolve('node_modules'), at('app', 'node_modules'), 'junction')
  const installed = { command: [process.execPath, at('app', 'dist', 'main', 'cli.cjs')] }
  for (const folder of ['documents', 'drive']) mkdirSync(at(folder))
  writeFileSync(at('documents', 'letter.txt'), 'Dear all')
  await product.json(['add', 'Backup', '--manual', '--source', 'documents', '--destination', 'drive'], installed)
  const serve = await product.serve([], installed)
  expect((await serve.call('status', {})).wasUpdated).toBe(false)

  writeFileSync(at('app', 'dist', 'main', 'build-id.txt'), 'newer')
  expect(await product.run(['list'], installed)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(MUST_RESTART),
  })
  expect((await serve.call('status', {})).wasUpdated).toBe(true)
  await serve.call('jobs.run', { job: 'Backup' })
  const reasons = async () => (await serve.call('status', {})).open.map((run) => run.reason)
  await expect.poll(reasons, { timeout: 40_000 }).toEqual([expect.stringContaining(MUST_RESTART)])

  await serve.stop()
  const restarted = await product.serve([], installed)
  await until(async () => (await restarted.call('history.list', {})).runs.some((run) => run.outcome === 'succeeded'))
})

test.runIf(process.platform === 'linux')('a backup whose native part does not load fails, and says why', async () => {
  const product = scratchProduct()
  const at = (...path: string[]) => join(product.folder, ...path)
  for (const name of ['dist', 'package.json']) cpSync(name, at('app', name), { recursive: true })
  const installed = { command: [process.execPath, at('app', 'dist', 'main', 'cli.cjs')], env: { NODE_PATH: '' } }
  for (const folder of ['documents', 'drive']) mkdirSync(at(folder))
  writeFileSync(at('documents', 'letter.txt'), 'Dear all')
  await product.json(['add', 'Backup', '--manual', '--source', 'documents', '--destination', 'drive'], installed)
  const { stdout } = await product.run(['run', 'Backup', '--json'], installed)
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('native part') })
})
