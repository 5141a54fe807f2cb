// Starts the app as a person does: default settings, an empty data folder and no debugger. An app that Playwright has
// attached to shows windows that a plainly started one does not, so everything here is seen and done from outside.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { Product, type Launch, type Started } from '../support/product'
import { eventually, ROOT } from './app'
import { FLAGS, packagedApp } from './package'
import {
  geometry,
  hasTestDesktop,
  isDrawn,
  screenshot,
  visibleWindows,
  watchNotifications,
  windowNamed,
  xdotool,
} from './screen'
import { chooseFromEnd } from './tray'

test.skip(!hasTestDesktop, 'This needs an X desktop with xdotool, trayer and dunst.')

const MAIN = '^Tickwheel$'
const QUICK = '^Tickwheel quick entry$'
const FAILURE = '^The window stopped working$'

/** A copy of the checkout, because `npm start` builds anew. */
function checkoutIn(folder: string): string {
  const files = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' })
  const present = files.split('\0').filter((file) => file && existsSync(join(ROOT, file)))
  for (const file of present) cpSync(join(ROOT, file), join(folder, file))
  // The packages are borrowed, so they must not look outdated and be installed anew.
  utimesSync(join(folder, 'package-lock.json'), 0, 0)
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
  return folder
}

const WAYS: Record<string, (product: Product) => Promise<{ app: Launch; tickwheel: string[] }>> = {
  async 'npm start'(product) {
    const cwd = checkoutIn(join(product.folder, 'checkout'))
    return { app: { command: ['npm', 'start'], cwd }, tickwheel: [process.execPath, join(cwd, 'dist/main/cli.cjs')] }
  },
  // The packaged command is tried in packaged-command.spec.ts. Under an emulator it is too slow to poll with.
  async 'the packaged app'() {
    const { program } = await packagedApp()
    return { app: { command: [program, ...FLAGS] }, tickwheel: [process.execPath, join(ROOT, 'dist/main/cli.cjs')] }
  },
}

function descendants(pid: number): number[] {
  const children = execFileSync('ps', ['-A', '-o', 'ppid=,pid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([parent, child]) => (parent === pid ? [child] : []))
  return children.flatMap((child) => [child, ...descendants(child)])
}

const commandLineOf = (pid: number) => (existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : '')
const closed = (title: string) => expect.poll(() => visibleWindows(title)).toEqual([])

async function press(title: string, ...keys: string[]): Promise<void> {
  await xdotool('windowactivate', '--sync', await windowNamed(title), 'key', ...keys)
}

async function type(title: string, line: string): Promise<void> {
  await eventually(async () => isDrawn(await windowNamed(title)))
  await press(title, 'ctrl+a')
  await xdotool('type', '--delay', 40, line)
}

async function enter(title: string, line: string): Promise<void> {
  await type(title, line)
  await xdotool('key', 'Return')
}

/** Under an emulator, a window that has just been shown drops keys for a while. A preview shows that they arrive. */
async function quickEntryTakesKeys(): Promise<void> {
  const height = async () => (await geometry(await windowNamed(QUICK))).height
  await eventually(async () => isDrawn(await windowNamed(QUICK)))
  const empty = await height()
  await expect(async () => {
    await type(QUICK, 'try in 5 min')
    await expect.poll(height, { timeout: 10_000 }).toBeGreaterThan(empty)
  }).toPass({ timeout: 120_000 })
}

for (const [way, prepare] of Object.entries(WAYS))
  test.describe(way, () => {
    test.describe.configure({ mode: 'serial' })
    let product: Product
    let launch: Awaited<ReturnType<typeof prepare>>
    let app: Started
    const names = async () => (await product.json(['list'], { command: launch.tickwheel })).map((job) => job.name)

    test.beforeAll(async () => {
      // Only the folders are the test's own. The app finds its data folder in them by itself.
      const { DBUS_SESSION_BUS_ADDRESS } = process.env
      const env: Launch['env'] = { DBUS_SESSION_BUS_ADDRESS, TICKWHEEL_HOME: undefined, LANGUAGE: 'en_GB' }
      product = new Product(env)
      env.XDG_DATA_HOME = join(product.folder, 'share')
      env.XDG_CONFIG_HOME = join(product.folder, 'config')
      launch = await prepare(product)
      app = product.start([], launch.app)
    })

    test.afterAll(async () => {
      // npm does not pass a signal on.
      if (app.child.exitCode === null) for (const pid of descendants(app.child.pid!)) process.kill(pid, 'SIGKILL')
      await product.dispose()
    })

    test('the window opens, and a reminder that is typed there rings', async () => {
      const notifications = await watchNotifications()
      try {
        await enter(MAIN, 'tea in 10 seconds')
        await expect.poll(() => notifications.received().map(({ title }) => title)).toContain('tea')
        await windowNamed('^Tickwheel reminders$')
        screenshot(`${way}, ringing`)
      } finally {
        notifications.stop()
      }
      await product.json(['done', 'tea'], { command: launch.tickwheel })
      await closed('^Tickwheel reminders$')
    })

    test('the window closes, the shortcut still adds a reminder, and the tray opens the window again', async () => {
      await press(MAIN, 'alt+F4')
      await closed(MAIN)
      await xdotool('key', 'ctrl+shift+space')
      await quickEntryTakesKeys()
      await enter(QUICK, 'bins tomorrow 7pm')
      await expect.poll(names, { intervals: [1000], timeout: 60_000 }).toContain('bins')
      // It stays to offer starting at login, since that has not been answered.
      await press(QUICK, 'Escape')
      await closed(QUICK)
      await chooseFromEnd(2)
      await windowNamed(MAIN)
    })

    test('Quit in the tray ends it', async () => {
      await chooseFromEnd(1)
      await expect.poll(() => app.child.exitCode).toBe(0)
      expect((await product.json(['status'], { command: launch.tickwheel })).engineRunning).toBe(false)
    })

    if (way === 'npm start')
      test('a window whose page dies says so, and so does one whose page does not load', async () => {
        app = product.start([], launch.app)
        await eventually(async () => isDrawn(await windowNamed(MAIN)))
        const assets = join(launch.app.cwd!, 'dist/renderer/assets')
        rmSync(assets, { recursive: true })
        const renderers = descendants(app.child.pid!).filter((pid) => commandLineOf(pid).includes('--type=renderer'))
        for (const pid of renderers) process.kill(pid, 'SIGKILL')
        const first = await windowNamed(FAILURE)
        screenshot('a page that died')
        await press(FAILURE, 'Return')
        await eventually(async () => (await visibleWindows(FAILURE)).some((window) => window !== first))
        screenshot('a page that did not load')
        await press(FAILURE, 'Escape')
        await closed(MAIN)
      })
  })
