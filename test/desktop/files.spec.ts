// What only the desktop app does with files: its pickers, its save dialog and the system's clipboard.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { Desktop } from './app'

let desktop: Desktop
test.beforeEach(() => void (desktop = new Desktop()))
test.afterEach(() => desktop.dispose())

/** The system's own dialogs cannot be driven, so the next one is answered in their place. */
const answerDialog = (path: string) =>
  desktop.app.evaluate(({ dialog }, filePath) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
    dialog.showSaveDialog = async () => ({ canceled: false, filePath })
  }, path)

test('a backup is picked and restored, a crontab is pasted in, and the jobs are exported', async () => {
  const [source, drive, exported] = ['Documents', 'Backup', 'jobs.json'].map((name) =>
    join(desktop.product.folder, name),
  )
  const letter = join(source, 'letter.txt')
  for (const folder of [source, drive]) mkdirSync(folder)
  writeFileSync(letter, 'Dear all')
  await desktop.launch()
  const page = await desktop.page(/#\/today/)
  const dialog = page.getByRole('dialog')
  const show = (route: string) => page.evaluate((hash) => (location.hash = hash), route)

  await show('#/new')
  await dialog.getByRole('radio', { name: 'Backup' }).click()
  await dialog.getByLabel('Name', { exact: true }).fill('Nightly')
  for (const [index, folder] of [source, drive].entries()) {
    await answerDialog(folder)
    await dialog.getByRole('button', { name: 'Choose…' }).nth(index).click()
    await expect(dialog.getByRole('textbox').nth(index + 1)).toHaveValue(folder)
  }
  await dialog.getByRole('button', { name: 'Save', exact: true }).click()
  await expect(dialog).toBeHidden()
  await desktop.call('jobs.run', { job: 'Nightly' })
  await expect.poll(() => desktop.outcomes()).toEqual(['Nightly: succeeded'])

  rmSync(letter)
  await show('#/snapshots?target=Nightly')
  await dialog.getByRole('checkbox', { name: 'Documents' }).check()
  await dialog.getByLabel('Restore into').fill(desktop.product.folder)
  await dialog.getByRole('button', { name: /^Restore 1/ }).click()
  await expect(dialog).toContainText('Restored 1 file')
  expect(readFileSync(letter, 'utf8')).toBe('Dear all')
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()

  await show('#/jobs')
  await page.getByRole('heading', { name: /^(Jobs|Reminders)$/, level: 1 }).click()
  await desktop.app.evaluate(({ clipboard, BrowserWindow }) => {
    clipboard.writeText('# notes archive\n30 2 * * * echo archived\n61 * * * * broken\n')
    BrowserWindow.getAllWindows()
      .find((window) => window.isVisible())
      .webContents.paste()
  })
  await expect(dialog.getByRole('status')).toHaveText('1 new, 1 invalid')
  await dialog.getByRole('button', { name: 'Import 1 job' }).click()
  await expect(page.getByRole('list', { name: 'Jobs', exact: true })).toContainText('notes archive')

  await answerDialog(exported)
  await show('#/export')
  await dialog.getByRole('button', { name: /^Save/ }).click()
  await expect
    .poll(() => existsSync(exported) && readFileSync(exported, 'utf8'))
    .toBe((await desktop.call('transfer.export', {})).text)
  expect(desktop.faults).toEqual([])
})
