// The packaged app on Linux, from outside the checkout and with no debugger attached.
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { expect, test } from '@playwright/test'
import type { Started } from '../support/product'
import { Desktop, eventually } from './app'
import { FLAGS, packagedApp } from './package'
import { hasDunst, watchNotifications } from './screen'

test.skip(process.platform !== 'linux', 'This reads /proc.')
test.describe.configure({ mode: 'serial' })

let desktop: Desktop
let installed: Awaited<ReturnType<typeof packagedApp>>
let app: Started
const scratch = (...path: string[]) => join(desktop.product.folder, ...path)

test.beforeAll(async () => {
  desktop = new Desktop()
  installed = await packagedApp()
})

test.afterAll(() => desktop.dispose())

test('the fuses are set, and the notifier’s helpers lie outside the archive', async () => {
  const wire = await getCurrentFuseWire(installed.program)
  const isOn = (name: string) => String.fromCharCode(wire[FuseV1Options[name]]) === '1'
  const off = ['EnableNodeCliInspectArguments', 'GrantFileProtocolExtraPrivileges']
  const on = ['OnlyLoadAppFromAsar', 'EnableEmbeddedAsarIntegrityValidation']
  expect([...off, ...on].filter(isOn)).toEqual(on)
  expect(existsSync(join(installed.resources, 'app.asar.unpacked/node_modules/node-notifier/vendor'))).toBe(true)
})

test('it runs a script, a reminder, and a backup in a helper process', async () => {
  const notifications = hasDunst ? await watchNotifications() : undefined
  writeFileSync(scratch('injected.cjs'), `if (process.type) require('fs').writeFileSync('${scratch('injected')}', '')`)
  writeFileSync(scratch('ca.pem'), '')
  const env = {
    ...desktop.env,
    NODE_EXTRA_CA_CERTS: scratch('ca.pem'),
    NODE_OPTIONS: `--require=${scratch('injected.cjs')}`,
  }
  app = desktop.product.start(['--hidden', ...FLAGS], { command: [installed.program], env })
  await desktop.engineRuns()

  for (const folder of ['documents', 'drive']) mkdirSync(scratch(folder))
  writeFileSync(scratch('documents', 'letter.txt'), 'Dear all')
  const actions = {
    Script: { kind: 'script', command: 'env > environment', cwd: scratch() },
    Reminder: { kind: 'reminder', message: 'From the package' },
    Backup: { kind: 'backup', sources: [scratch('documents')], destination: scratch('drive') },
  }
  for (const [name, action] of Object.entries(actions)) await desktop.addSoon(name, action)

  try {
    await expect
      .poll(async () => (await desktop.outcomes()).sort())
      .toEqual(['Backup: succeeded', 'Reminder: succeeded', 'Script: succeeded'])
    if (notifications)
      await expect.poll(notifications.received).toContainEqual({ title: 'Reminder', body: 'From the package' })
  } finally {
    notifications?.stop()
  }
  expect(readFileSync(scratch('environment'), 'utf8')).not.toMatch(/^(ELECTRON_RUN_AS_NODE|CHROME_DESKTOP)=/m)
})

test('its scripts keep the certificates that the user named, and it loads no code that a variable names', () => {
  expect(readFileSync(scratch('environment'), 'utf8')).toContain(`NODE_EXTRA_CA_CERTS=${scratch('ca.pem')}`)
  expect(existsSync(scratch('injected'))).toBe(false)
})

test('it listens on no TCP port', () => {
  const folder = `/proc/${app.child.pid}`
  const open = readdirSync(`${folder}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`${folder}/fd/${fd}`)
    } catch {
      return []
    }
  })
  const LISTENING = '0A'
  const listeners = ['tcp', 'tcp6']
    .filter((table) => existsSync(`${folder}/net/${table}`))
    .flatMap((table) => readFileSync(`${folder}/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((columns) => columns[3] === LISTENING)
  expect(open.some((target) => target.startsWith('socket:'))).toBe(true)
  expect(listeners.filter((columns) => open.includes(`socket:[${columns[9]}]`))).toEqual([])
})

test('its tickwheel command reaches the app, also through a link', async () => {
  symlinkSync(installed.command[0]!, scratch('tickwheel'))
  const status = await desktop.product.json(['status'], { command: [scratch('tickwheel')], env: desktop.env })
  expect(status.engineRunning).toBe(true)
})

test('it ends cleanly on SIGTERM', async () => {
  app.child.kill('SIGTERM')
  await eventually(() => app.child.exitCode !== null || app.child.signalCode)
  expect(app.child.exitCode).toBe(0)
  expect(app.output.stderr).not.toContain('app.asar')
})

test('with no display, the program itself answers a command, as an AppImage must', async () => {
  const rule = 'DTSTART:20270101T090000Z\nRRULE:FREQ=MONTHLY;BYDAY=-1FR'
  const args = ['--no-sandbox', 'next', rule, '--json', '--from', '2027-01-13T00:00:00Z', '--count', '1']
  const env = { ...desktop.env, DISPLAY: undefined }
  const { status, stdout, stderr } = await desktop.product.run(args, {
    command: [installed.program],
    env,
  })
  expect(status, stderr).toBe(0)
  expect(JSON.parse(stdout)).toEqual(['2027-01-29T09:00:00.000Z'])
})

test('SIGTERM to the program itself reaches its serve', async () => {
  const serve = await desktop.product.serve([], {
    command: [installed.program, '--no-sandbox'],
    env: { DISPLAY: undefined },
  })
  expect((await serve.stop()).status).toBe(0)
  expect((await desktop.product.json(['status'])).engineRunning).toBe(false)
})
