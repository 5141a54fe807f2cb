import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import which from 'which'
import { addAutostart, removeAutostart } from '../../main/desktop/autostart'
import { loginArguments, readArguments } from '../../main/desktop/launch'
import { Product, until } from '../support/product'

let product: Product
let entry: string

beforeEach(() => {
  product = new Product()
  entry = join(product.folder, 'autostart', 'app.tickwheel.Tickwheel.desktop')
  vi.stubEnv('XDG_CONFIG_HOME', product.folder)
})

afterEach(() => {
  vi.unstubAllEnvs()
  return product.dispose()
})

test.skipIf(!which.sync('gio', { nothrow: true }))('a desktop’s launcher passes every argument as it is', async () => {
  const [program, heard] = [join(product.folder, 'my app'), join(product.folder, 'heard')]
  writeFileSync(program, `#!/bin/sh\nprintf '%s|' "$@" > '${heard}'\n`, { mode: 0o755 })
  const args = loginArguments('/données/100%U "a" $HOME `b` \\c\nd')
  addAutostart([program, ...args])
  expect(spawnSync('gio', ['launch', entry]).status).toBe(0)
  expect(await until(() => existsSync(heard) && readFileSync(heard, 'utf8'))).toBe(`${args.join('|')}|`)
})

test('the entry follows a moved app, respects being turned off, and can be removed', () => {
  addAutostart(['/old/app'])
  expect(addAutostart(['/new/app'])).toBe(true)
  expect(readFileSync(entry, 'utf8')).toContain('Exec="/new/app"\n')

  appendFileSync(entry, 'Hidden=true\n')
  expect(addAutostart(['/new/app'])).toBe(false)
  expect(readFileSync(entry, 'utf8')).toContain('Hidden=true')

  removeAutostart()
  expect(existsSync(entry)).toBe(false)
})

test('the app tells its own arguments from the command line’s', () => {
  const atLogin = { hidden: true, quick: false, dataFolder: '/a b', isCommand: false }
  expect(readArguments(loginArguments('/a b'))).toEqual(atLogin)
  for (const args of [['list'], ['--no-sandbox', 'add', 'tea'], ['--help'], ['--json', 'status']])
    expect(readArguments(args).isCommand).toBe(true)
  for (const args of [[], ['--no-sandbox'], ['--quick'], ['-psn_0_1'], ['--ozone-platform', 'wayland']])
    expect(readArguments(args).isCommand).toBe(false)
})
