// A day from the tray, in one run of the app. Keys and clicks are real ones, sent through the X server.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, type Locator } from '@playwright/test'
import { Desktop, eventually, soon } from './app'
import {
  geometry,
  hasTestDesktop,
  screenshot,
  visibleWindows,
  watchNotifications,
  windowNamed,
  xdotool,
} from './screen'
import { TrayUser } from './tray'

const MINUTE_MS = 60_000

test.skip(!hasTestDesktop, 'This needs an X desktop with xdotool, trayer, dunst and dbus-monitor.')
test.describe.configure({ mode: 'serial' })

let desktop: Desktop
let tray: TrayUser
let notifications: Awaited<ReturnType<typeof watchNotifications>>

test.beforeAll(async () => {
  desktop = new Desktop()
  tray = new TrayUser(desktop)
  notifications = await watchNotifications()
  await desktop.launch('--hidden')
  await tray.watch()
})

test.afterAll(async () => {
  screenshot('last')
  notifications.stop()
  await desktop.dispose()
  expect(desktop.faults).toEqual([])
})

const jobNamed = async (name: string) => (await desktop.call('jobs.list', {})).jobs.find((job) => job.name === name)
const inbox = async () => (await desktop.call('inbox.list', {})).items
const focusedWindow = () => xdotool('getwindowfocus')

async function openQuickEntry() {
  const keys = 'CommandOrControl+Shift+Space'
  await eventually(() => desktop.app.evaluate(({ globalShortcut }, keys) => globalShortcut.isRegistered(keys), keys))
  // The field is ready, and empty, before the shortcut is pressed.
  const page = await desktop.page(/#\/quick/)
  await expect(page.locator('input')).toBeFocused()
  await expect(page.locator('input')).toHaveValue('')
  await xdotool('key', 'ctrl+shift+space')
  await expect.poll(focusedWindow).toBe(await windowNamed('^Tickwheel quick entry$'))
  return page
}

async function typeTime(text: string) {
  await expect.poll(focusedWindow).toBe(await windowNamed('^Tickwheel: choose a time$'))
  const page = await desktop.page(/#\/time/)
  await expect(page.locator('input')).toBeFocused()
  await xdotool('type', '--delay', 40, text)
  await expect(page.getByRole('status')).toContainText(/\d:\d\d/)
  screenshot('typed-time')
  await xdotool('key', 'Return')
}

async function clickInReminderWindow(button: Locator) {
  // A trial waits until the button would take a click, and the window has to have caught up with its content.
  await button.click({ trial: true })
  await button.page().waitForFunction(() => Math.abs(innerHeight - document.querySelector('main')!.offsetHeight) <= 1)
  const [window, box] = [await geometry(await windowNamed('^Tickwheel reminders$')), (await button.boundingBox())!]
  const [x, y] = [window.x + box.x + box.width / 2, window.y + box.y + box.height / 2].map(Math.round)
  await xdotool('mousemove', x!, y!, 'click', 1)
}

test('it starts with no window, and the shortcut, a line and Enter make a reminder', async () => {
  expect(await desktop.windows()).toEqual([])
  const page = await openQuickEntry()
  await xdotool('type', '--delay', 40, 'call dentist in 50 min')
  await expect(page.locator('input')).toHaveValue('call dentist in 50 min')
  await expect(page.locator('main')).toContainText(/(today|tomorrow) \d/i)
  screenshot('quick-entry')
  await xdotool('key', 'Return')
  const job = await eventually(() => jobNamed('call dentist'))
  expect(Math.abs(job.state.next! - Date.now() - 50 * MINUTE_MS)).toBeLessThan(4 * MINUTE_MS)
})

test('the first job brings the offer to start at login, and the tray takes it back', async () => {
  const entry = join(desktop.configFolder, 'autostart', 'app.tickwheel.Tickwheel.desktop')
  const page = await desktop.page(/#\/quick/)
  await expect(page.getByRole('button', { name: 'Start at login' })).toBeFocused()
  expect(existsSync(entry)).toBe(false)
  screenshot('login-offer')
  await xdotool('key', 'Return')
  await expect.poll(() => desktop.windows()).toEqual([])
  expect(readFileSync(entry, 'utf8')).toContain(`"--hidden" "--data-folder=${desktop.product.home}"`)

  await tray.choose(/^✓ Start at login/)
  await expect.poll(() => existsSync(entry)).toBe(false)
})

test('a reminder stays until it is answered, and never takes the keyboard', async () => {
  const typing = await openQuickEntry()
  await xdotool('type', '--delay', 40, 'half a')
  const keyboardsWindow = await focusedWindow()

  const [name, message] = ['<b>Tea</b> & $(x)', 'C:\\new <i>pot</i>']
  const action = { kind: 'reminder', message, sound: true, link: 'https://example.org/tea' } as const
  await desktop.addSoon(name, action)
  await windowNamed('^Tickwheel reminders$')
  const page = await desktop.page(/#\/reminders/)
  await expect(page.getByRole('heading', { name })).toBeVisible()
  await expect(page.getByText(message)).toBeVisible()
  // The daemon reads a body as markup, and a title as text.
  const body = expect.stringContaining('C:\\new &lt;i&gt;pot&lt;/i&gt;')
  await expect.poll(notifications.received).toContainEqual({ title: name, body })
  await expect.poll(() => tray.icon()).toBe('reminder')

  await xdotool('type', '--delay', 40, ' line')
  await expect(typing.locator('input')).toHaveValue('half a line')
  screenshot('reminder')

  await clickInReminderWindow(page.getByRole('button', { name: '10 min' }))
  const { id, snoozedUntil } = await eventually(async () => (await inbox()).find((item) => item.snoozedUntil))
  expect(Math.abs(snoozedUntil! - Date.now() - 10 * MINUTE_MS)).toBeLessThan(4 * MINUTE_MS)
  await expect.poll(() => desktop.windows()).toEqual(['Tickwheel quick entry'])
  expect(await focusedWindow()).toBe(keyboardsWindow)

  await xdotool('key', 'Escape')
  await expect.poll(() => desktop.windows()).toEqual([])
  await expect(typing.locator('input')).toHaveValue('')

  await soon((until) => desktop.call('inbox.snooze', { item: id, until }))
  await clickInReminderWindow((await desktop.page(/#\/reminders/)).getByRole('button', { name: 'Snooze until…' }))
  await typeTime('3 hours')
  await expect.poll(async () => (await inbox())[0].snoozedUntil).toBeGreaterThan(Date.now() + 170 * MINUTE_MS)
  await expect.poll(() => desktop.windows()).toEqual([])

  await soon((until) => desktop.call('inbox.snooze', { item: id, until }))
  await clickInReminderWindow((await desktop.page(/#\/reminders/)).getByRole('button', { name: 'Done' }))
  await expect.poll(inbox).toEqual([])
  await expect.poll(() => desktop.windows()).toEqual([])
})

test('the menu sets a timer', async () => {
  await tray.choose(/^Remind me in 15 minutes/)
  const job = await eventually(() => jobNamed('Timer for 15 minutes'))
  expect(Math.abs(job.state.next! - Date.now() - 15 * MINUTE_MS)).toBeLessThan(4 * MINUTE_MS)
})

test('the menu moves the timer, and keeps reminders quiet until a typed time', async () => {
  const dueMs = (await jobNamed('Timer for 15 minutes'))!.state.next!
  await tray.choose(/Timer for 15 minutes$/, /^1 hour later/)
  await expect.poll(async () => (await jobNamed('Timer for 15 minutes'))!.state.next).toBe(dueMs + 60 * MINUTE_MS)

  await tray.choose(/^Quiet reminders/, /^Until…/)
  await typeTime('90 min')
  await expect.poll(() => tray.labels()).toContainEqual(expect.stringMatching(/^Quiet until .*\d/))
  await tray.choose(/^End quiet/)
  await expect.poll(async () => (await desktop.call('status', {})).quietUntil).toBeUndefined()
})

test('the menu skips a slot, undoes that, and pauses scripts', async () => {
  const script = { kind: 'script', command: 'test -e mended', cwd: desktop.product.folder } as const
  await desktop.call('jobs.save', {
    job: { name: 'R&D <b>_sync_</b>', id: 'sync', schedule: { kind: 'interval', every: '3h' }, action: script },
  })
  const skipped = async () => (await desktop.call('jobs.get', { job: 'sync' })).state.skipped.length
  await tray.choose(/R&&D <b>_sync_<\/b>$/, /^Skip/)
  await expect.poll(skipped).toBe(1)
  await tray.choose(/\(skipped\)$/, /^Unskip/)
  await expect.poll(skipped).toBe(0)

  await tray.choose(/^Pause scripts/, /^For 2 hours/)
  await expect.poll(() => tray.labels()).toContainEqual(expect.stringMatching(/^Scripts are paused until .*\d/))
  expect(await tray.icon()).toBe('paused')
  const { until } = (await desktop.call('status', {})).scriptsPaused!
  expect(Math.abs(until! - Date.now() - 120 * MINUTE_MS)).toBeLessThan(4 * MINUTE_MS)
})

test('Run now works while paused; a failure marks the icon and leads to its log; recovery clears it', async () => {
  await tray.choose(/R&&D/, /^Run now/)
  await expect.poll(() => tray.icon()).toBe('failed')
  await tray.choose(/^⚠ R&&D.* failed$/)
  const [failure] = await inbox()
  const page = await desktop.page(new RegExp(`#/history\\?job=sync&run=${failure!.runId}`))
  await expect(page.getByText(/status 1/).first()).toBeVisible()

  writeFileSync(join(desktop.product.folder, 'mended'), '')
  await desktop.call('jobs.resume', {})
  await desktop.call('jobs.run', { job: 'sync' })
  await expect.poll(() => tray.icon()).toBe('idle')
})

test('a shortcut that the window manager holds is reported', async () => {
  await desktop.call('settings.update', { shortcut: 'Alt+F4' })
  const report = { title: 'Quick entry has no shortcut', body: expect.stringContaining('Alt+F4 is taken') }
  await expect.poll(notifications.received).toContainEqual(report)
  await expect.poll(() => tray.labels()).toContain('Fix the shortcut…')
})

test('Quit names what is running, and stops it', async () => {
  const action = { kind: 'script', command: 'sleep 600' } as const
  await desktop.call('jobs.save', { job: { name: 'Long haul', schedule: { kind: 'manual' }, action } })
  await desktop.call('jobs.run', { job: 'Long haul' })
  await expect.poll(() => tray.labels()).toContain('Running: Long haul')
  expect(await tray.icon()).toBe('running')
  await desktop.app.evaluate(({ dialog }) => {
    const show = dialog.showMessageBox
    dialog.showMessageBox = (parent, options) => show(parent, (globalThis.question = options))
  })

  async function answerQuit(key: string) {
    await tray.choose(/^Quit/)
    const question = await windowNamed('^Quit and stop 1 running job')
    await expect.poll(focusedWindow).toBe(question)
    expect(await desktop.app.evaluate(() => globalThis.question.detail)).toContain('Long haul')
    // The engine goes on while the question is open.
    expect((await desktop.call('status', {})).runningCount).toBe(1)
    screenshot('quit')
    await xdotool('key', key)
    await expect.poll(() => visibleWindows('^Quit and stop')).toEqual([])
  }
  await answerQuit('Escape')
  await answerQuit('Return')
  expect(await desktop.ended).toBe(0)
  const [run] = await desktop.product.json(['history', 'Long haul'])
  expect(run.outcome).toMatch(/^(stopped|interrupted)$/)
})
