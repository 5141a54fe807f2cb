import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { build } from 'vite'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { builtFile } from '../../main/system/build'
import { HelperCrash, HelperPool, HelperTimeout } from '../../main/system/helper-process'
import { identifyProcess } from '../../main/system/processes'
import { InvalidInput } from '../../shared/problem'
import type { SampleFunctions } from './sample.helper'

const pool = new HelperPool<SampleFunctions>('sample', { heapMb: 64 })
const gone = (pid: number) => expect.poll(() => identifyProcess(pid), { timeout: 20_000 }).toBeUndefined()

beforeAll(() =>
  build({
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: 'test/system/sample.helper.ts',
      outDir: 'dist/main',
      emptyOutDir: false,
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'sample.helper.cjs' } },
    },
  }),
)
afterAll(() => rmSync(builtFile('sample.helper')))

test('values keep their types, and a warm process is used again', async () => {
  const value = { bytes: Buffer.from('a'), map: new Map([[1n, undefined]]) }
  expect(await pool.call('echo', value)).toEqual(value)
  const pid = await pool.call('pid', undefined)
  expect(pid).not.toBe(process.pid)
  expect(await pool.call('pid', undefined)).toBe(pid)
})

test('calls with one key share a process', async () => {
  const pids = await Promise.all(Array.from({ length: 200 }, () => pool.call('pid', undefined, { key: 'a' })))
  expect(new Set(pids).size).toBe(1)
})

test('errors keep their kind, field and code', async () => {
  const refusal = await pool.call('refuse', undefined).catch((error) => error)
  expect(refusal).toBeInstanceOf(InvalidInput)
  expect(refusal).toMatchObject({ message: 'No such day.', field: 'schedule.at' })
  await expect(pool.call('read', '/no/such/file')).rejects.toMatchObject({ code: 'ENOENT', syscall: 'open' })
  await expect(pool.call('throwLater', undefined)).rejects.toThrow('JSON')
  await expect(pool.call('echo', () => {})).rejects.toThrow('cloned')
})

test('stuck calls delay no other, and are killed on abort', async () => {
  const stop = new AbortController()
  const pids: number[] = []
  const stuck = Array.from({ length: 3 }, () =>
    pool.call('spin', undefined, { signal: stop.signal, onEvent: (pid) => pids.push(pid) }).catch((error) => error),
  )
  expect(await pool.call('echo', 1)).toBe(1)
  await expect.poll(() => pids.length, { timeout: 20_000 }).toBe(3)
  stop.abort('enough')
  expect(await Promise.all(stuck)).toEqual(['enough', 'enough', 'enough'])
  for (const pid of pids) await gone(pid)
})

test('a call times out, and its key is free again afterwards', async () => {
  await expect(pool.call('spin', undefined, { timeoutMs: 100, key: 'a' })).rejects.toBeInstanceOf(HelperTimeout)
  expect(await pool.call('echo', 1, { key: 'a' })).toBe(1)
})

test('with a grace period, an aborted function settles by itself', async () => {
  const stop = new AbortController()
  const options = { signal: stop.signal, graceMs: 30_000, onEvent: () => stop.abort() }
  expect(await pool.call('tidy', undefined, options)).toBe('tidied up')
})

test('running out of memory fails the call alone', async () => {
  await expect(pool.call('hoard', undefined)).rejects.toBeInstanceOf(HelperCrash)
  expect(await pool.call('echo', 1)).toBe(1)
})

function startParent(calls: string) {
  const script = `import { HelperPool } from ${JSON.stringify(resolve('main/system/helper-process.ts'))}
    const pool = new HelperPool('sample'); ${calls}`
  return spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { stdio: 'pipe' })
}

test('a busy helper dies with a parent that is killed', async () => {
  const parent = startParent(`await pool.call('spin', undefined, { onEvent: (pid) => console.log(String(pid)) })`)
  const [pid] = await once(parent.stdout, 'data')
  expect(await identifyProcess(Number(pid))).toBeDefined()
  parent.kill('SIGKILL')
  await gone(Number(pid))
})

test('an idle helper does not keep its parent alive', async () => {
  const parent = startParent(
    `console.log(String(await pool.call('pid'))); setTimeout(() => process.exit(3), 10_000).unref()`,
  )
  const [[pid], [status]] = await Promise.all([once(parent.stdout, 'data'), once(parent, 'exit')])
  expect(status).toBe(0)
  await gone(Number(pid))
})
