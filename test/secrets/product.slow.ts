import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { posix } from '../script/rig'
import { Product, until } from '../support/product'
import { hasKeyring, privateKeyring } from './rig'

function install(env = {}) {
  const product = new Product(env)
  onTestFinished(() => product.dispose())
  return {
    product,
    /** The job prints its token in capitals, which the log does not recognise. */
    add: (...options) =>
      product.json(['add', '--name', 'Sync', '--manual', '--command', 'echo "$TOKEN$LEVEL" | tr a-z A-Z', ...options]),
    printed: async (launch?) => (await product.run(['run', 'Sync'], launch)).stdout.trim(),
    filesWith: (text) =>
      readdirSync(product.home, { recursive: true })
        .map((name) => join(product.home, name))
        .filter((path) => statSync(path).isFile() && readFileSync(path, 'utf8').includes(text))
        .map((path) => relative(product.home, path)),
    async outliveUndo() {
      const served = await product.serve()
      const job = { name: 'Other', schedule: { kind: 'manual' }, action: { kind: 'reminder' } }
      for (let step = 0; step < 21; step++) await served.call('jobs.save', { job })
      await served.stop()
    },
  }
}

describe.runIf(posix)('with no keyring', () => {
  test('a value is in one file, follows undo, and goes after its undo step', async () => {
    const { product, add, printed, filesWith, outliveUndo } = install()
    await add('--env', 'TOKEN=hunter2')
    await product.json(['edit', 'Sync', '--env', 'TOKEN=swordfish'])
    await product.json(['edit', 'Sync', '--timeout', '1h'])
    expect([await printed(), filesWith('swordfish')]).toEqual(['SWORDFISH', ['secrets/secrets.json']])
    for (let step = 0; step < 2; step++) await product.json(['undo'])
    expect(await printed()).toBe('HUNTER2')
    await product.json(['remove', 'Sync'])
    await product.json(['undo'])
    expect(await printed()).toBe('HUNTER2')
    await product.json(['remove', 'Sync'])
    await outliveUndo()
    expect([filesWith('hunter2'), filesWith('swordfish')]).toEqual([[], []])
  })

  test('a plain variable that is made secret leaves the job list, its undo steps and its copies', async () => {
    const { product, add, printed, filesWith } = install()
    await add('--env', 'LEVEL=swordfish')
    await product.json(['edit', 'Sync', '--timeout', '1h'])
    await product.json(['edit', 'Sync', '--secret', 'LEVEL'])
    expect([await printed(), filesWith('swordfish')]).toEqual(['SWORDFISH', ['secrets/secrets.json']])
    await product.json(['undo'])
    expect(await printed()).toBe('SWORDFISH')
  })

  test('an old copy that cannot be scrubbed is reported, and the edit stands', async () => {
    const { product, add } = install()
    await add('--env', 'LEVEL=swordfish')
    mkdirSync(join(product.home, 'copies', 'jobs-2020-01-01.json'), { recursive: true })
    const { job, notes } = await product.json(['edit', 'Sync', '--secret', 'LEVEL'])
    expect([job.action.env, notes]).toEqual([{ LEVEL: null }, [expect.stringContaining('may still hold the secret')]])
  })

  test('a check command has the secrets too', async () => {
    const { product, add } = install()
    await add('--env', 'TOKEN=hunter2', '--needs-check', 'test ${#TOKEN} = 7')
    const served = await product.serve()
    await product.json(['edit', 'Sync', '--every', '1s'])
    await until(async () => (await served.call('history.list', {})).runs.some((run) => run.outcome === 'succeeded'))
  })

  test('the values of format 1 move out of every old file', async () => {
    const { product, filesWith } = install()
    cpSync(new URL('../fixtures/data/1/data', import.meta.url), product.home, { recursive: true })
    cpSync(join(product.home, 'jobs.json'), join(product.home, 'damaged', '2027-01-01T00-00-00.000Z-jobs.json'))
    await product.json(['edit', 'Sync', '--command', 'echo "$API_TOKEN" | tr a-z A-Z'])
    expect(filesWith('example-value')).toEqual(['secrets/secrets.json'])
    expect((await product.run(['run', 'Sync'])).stdout).toContain('EXAMPLE-VALUE')
  })
})

describe.runIf(hasKeyring)('with a keyring', () => {
  test('the command line and the engine share it, and a run waits while it is locked', async () => {
    const keyring = await privateKeyring()
    const { product, add, printed, filesWith, outliveUndo } = install(keyring.env)
    await add('--env', 'TOKEN=hunter2')
    expect([keyring.values(), filesWith('hunter2'), await printed()]).toEqual([['hunter2'], [], 'HUNTER2'])
    const overSsh = { env: { DBUS_SESSION_BUS_ADDRESS: 'disabled:' } }
    expect(await product.run(['run', 'Sync'], overSsh)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('keyring'),
    })

    const served = await product.serve()
    keyring.lock()
    const waiting = printed(overSsh)
    await until(async () => JSON.stringify(await served.call('history.list', {})).includes('keyring to be unlocked'))
    await keyring.unlock()
    expect(await waiting).toBe('HUNTER2')
    await served.call('jobs.remove', { jobs: ['Sync'] })
    await served.stop()
    expect(keyring.values()).toEqual(['hunter2'])
    await outliveUndo()
    expect(keyring.values()).toEqual([])
  })
})
