import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inProcessProduct } from '../support/in-process'

const add = (product, command) =>
  product.json(['add', '--name', 'Dump', '--manual', '--shell', 'sh', '--command', command])

test.runIf(process.platform !== 'win32')('a save points out a password, which then moves to a variable', async () => {
  const product = inProcessProduct()
  const { notes } = await add(product, `echo --password 'hunter 2' | tee ${join(product.folder, 'got')}`)
  expect(notes).toEqual([expect.stringContaining('tickwheel typed-secrets')])
  expect((await product.json(['edit', 'Dump', '--timeout', '1h'])).notes).toEqual([])

  await product.json(['typed-secrets', 'Dump', 'move'])
  const { action } = await product.json(['show', 'Dump'])
  expect(action).toMatchObject({
    command: expect.stringContaining('--password "$PASSWORD" |'),
    env: { PASSWORD: null },
  })
  expect((await product.run(['run', 'Dump'])).stdout).toContain('--password ********')
  expect(readFileSync(join(product.folder, 'got'), 'utf8')).toBe('--password hunter 2\n')
  expect(await product.run(['typed-secrets', 'Dump', 'move'])).toMatchObject({ status: 2 })
})

test('a word that is marked as no password is exported as it is', async () => {
  const product = inProcessProduct()
  await add(product, 'count --token word')
  expect((await product.run(['export'])).stdout).toContain('--token SECRET_LEFT_OUT')
  await product.json(['typed-secrets', 'Dump', 'none'])
  expect((await product.run(['export'])).stdout).toContain('--token word')
})
