// The product's main job, from end to end.
import { existsSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { Desktop, eventually, nodeCommand, ROOT } from './app'
import { hasDunst, screenshot, watchNotifications } from './screen'

let desktop: Desktop
let notifications: Awaited<ReturnType<typeof watchNotifications>> | undefined

test.describe.configure({ mode: 'serial' })

test.beforeAll(async () => {
  desktop = new Desktop()
  notifications = hasDunst ? await watchNotifications() : undefined
})

test.afterAll(async () => {
  notifications?.stop()
  await desktop.dispose()
  expect(desktop.faults).toEqual([])
})

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('jobs made in the window fire after it is closed', async () => {
  await desktop.launch()
  const page = await desktop.page(/#\/today/)
  const file = join(desktop.product.folder, 'ran')

  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^New (job|reminder)/ })
    .click()
  const editor = page.getByRole('dialog', { name: /^New (reminder|script)$/ })
  await editor.getByRole('radio', { name: 'Script' }).click()
  for (const [label, value] of Object.entries({
    Name: 'Touch',
    Command: `${nodeCommand("fs.writeFileSync(process.argv[1], '')")} "${file}"`,
    'Or in words': 'every 20 seconds',
  }))
    await editor.getByLabel(label, { exact: true }).fill(value)
  await expect(page.getByRole('status', { name: 'Schedule preview' })).toContainText(/every 20 seconds/i)
  await editor.getByRole('button', { name: 'Save', exact: true }).click()
  await expect(editor).toBeHidden()

  const line = page.getByLabel('Add a reminder or a command in one line')
  await line.fill('Tea in 40 seconds')
  await line.press('Enter')
  await eventually(async () => (await desktop.call('status', {})).jobCount === 2)
  const pid = await (await desktop.app.browserWindow(page)).evaluate((window) => window.webContents.getOSProcessId())
  await desktop.closeMainWindow()
  await eventually(() => !isAlive(pid))

  rmSync(file, { force: true })
  await eventually(() => existsSync(file))
  await expect.poll(() => desktop.windows()).toEqual(['Tickwheel reminders'])
})

test('the notification daemon received the reminder', async () => {
  test.skip(!notifications, 'This needs dunst and dbus-monitor.')
  await expect.poll(() => notifications!.received().map(({ title }) => title)).toContain('Tea')
})

test('after a restart the reminder is still there, and History has both runs', async () => {
  await desktop.call('jobs.enable', { jobs: ['Touch'], enabled: false })
  expect(await desktop.terminate()).toBe(0)
  await desktop.launch('--hidden')
  await expect((await desktop.page(/#\/reminders/)).getByRole('heading', { name: 'Tea' })).toBeVisible()

  // With no tray, this is the way to the window.
  const electron = createRequire(import.meta.url)('electron')
  const second = await desktop.product.run([ROOT], { command: [electron], env: desktop.env })
  expect(second.status).toBe(0)
  const page = await desktop.page(/#\/today/)

  await page.getByRole('navigation').getByRole('link', { name: 'History' }).click()
  await expect(page.getByRole('heading', { name: 'History', level: 1 })).toBeVisible()
  const rows = page.getByRole('main').getByRole('listitem')
  await expect(rows.filter({ hasText: 'Tea' })).toHaveCount(1)
  await expect(rows.filter({ hasText: 'Touch' }).first()).toBeVisible()
  expect(await desktop.outcomes()).toEqual(expect.arrayContaining(['Tea: succeeded', 'Touch: succeeded']))
  screenshot('history')
})

test('Quit asks about unsaved changes', async () => {
  const page = await desktop.page(/#\/history/)
  // Playwright would otherwise answer in the app's place.
  page.on('dialog', () => {})
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^New (job|reminder)/ })
    .click()
  await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill('Half done')

  const quitAnswering = (response: number) =>
    desktop.app.evaluate(
      ({ dialog, Menu }, response) =>
        new Promise((asked) => {
          dialog.showMessageBox = async (_parent, { message }) => {
            asked(message)
            return { response: await new Promise((answer) => setTimeout(answer, 1000, response)) }
          }
          const items = Menu.getApplicationMenu()!.items.flatMap((menu) => menu.submenu!.items)
          items.find((item) => item.label === 'Quit Tickwheel')!.click()
        }),
      response,
    )
  expect(await quitAnswering(0)).toBe('Discard your changes?')
  await desktop.app.evaluate(() => new Promise((resolve) => setTimeout(resolve, 2000)))
  expect(await desktop.windows()).toContain('Tickwheel')
  await quitAnswering(1)
  expect(await desktop.ended).toBe(0)
})
