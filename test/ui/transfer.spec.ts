import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, MARKUP, test } from './fixtures'

const daily = { kind: 'cron', expression: '0 9 * * *' } as const
const script = (name: string, command: string, more = {}) => ({
  name,
  schedule: daily,
  action: { kind: 'script' as const, command },
  ...more,
})
const jobSet = (...jobs: unknown[]) => JSON.stringify({ tickwheel: 1, jobs }, undefined, 2)
const dialogOf = (page: Page) => page.getByRole('dialog')
const rowOf = (page: Page, text: string) =>
  page.getByRole('list', { name: 'Jobs in the file' }).getByRole('listitem').filter({ hasText: text })

async function chooseFile(page: Page, name: string, content: string) {
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose a file…' }).click()
  await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })
}

test('a chosen file is previewed, its conflicts are settled, and one undo reverses it', async ({
  page,
  engine,
  open,
}) => {
  for (const name of ['Kept', 'Replaced', 'Doubled', 'Equal'])
    await engine.call('jobs.save', { job: script(name, 'echo mine') })
  const listing = async () =>
    (await engine.call('jobs.list', { sort: 'created' })).jobs.map(
      (job) => `${job.name}: ${job.action.command}${job.enabled ? '' : ', off'}`,
    )
  const before = await listing()
  await open('#/import')
  await expectAccessible(page)
  const theirs = ['Kept', 'Replaced', 'Doubled', 'Unwanted'].map((name) => script(name, 'echo theirs'))
  await chooseFile(
    page,
    'jobs.json',
    jobSet(
      ...theirs,
      script('Equal', 'echo mine'),
      script(MARKUP, 'no-such-program'),
      script('Typo', 'x', { tiemout: '1m' }),
    ),
  )

  await expect(dialogOf(page).getByRole('status')).toHaveText('2 new, 3 changed, 1 unchanged, 1 invalid')
  await expect(rowOf(page, 'Kept')).toContainText('Command: echo mine → echo theirs')
  await expect(rowOf(page, 'Typo')).toContainText('Unknown key "tiemout"')
  await expect(rowOf(page, MARKUP)).toContainText('The program no-such-program was not found')
  await expect(page.locator('#injected')).toHaveCount(0)
  await expectAccessible(page)
  expect(await listing()).toEqual(before)

  await page.getByLabel('For all changed jobs').selectOption('keep')
  await rowOf(page, 'Replaced').getByRole('radio', { name: 'Replace' }).click()
  await rowOf(page, 'Doubled').getByRole('radio', { name: 'Keep both' }).click()
  await page.getByRole('checkbox', { name: 'Import Unwanted' }).uncheck()
  await page.getByRole('button', { name: 'Import 3 jobs' }).click()
  await expect(page.getByText('3 jobs will stay disabled until approved')).toBeVisible()
  expect(await listing()).toEqual([
    'Kept: echo mine',
    'Replaced: echo theirs, off',
    'Doubled: echo mine',
    'Equal: echo mine',
    'Doubled (imported): echo theirs, off',
    `${MARKUP}: no-such-program, off`,
  ])
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect.poll(listing).toEqual(before)
})

test('"Import my crontab" reads it, offers catch-up, and approves on request', async ({ page, product }) => {
  test.skip(process.platform === 'win32', 'Windows has no cron')
  const bin = join(product.folder, 'bin')
  mkdirSync(bin)
  writeFileSync(
    join(bin, 'crontab'),
    '#!/bin/sh\n[ "$*" = -l ] && printf "# Greeting\\n0 9 * * * echo hi\\n61 * * * * x\\n"\n',
    { mode: 0o755 },
  )
  const engine = await product.serve([], { env: { PATH: bin + delimiter + process.env.PATH } })
  await page.goto(`${engine.url}#/import`)
  await page.getByRole('button', { name: 'Import my crontab' }).click()
  await expect(dialogOf(page)).toContainText('each will run twice')
  await expect(rowOf(page, 'line 3')).toContainText('Invalid')
  await page.getByRole('switch', { name: /Catch up/ }).click()
  await page.getByRole('checkbox', { name: /Approve 1 job/ }).check()
  await page.getByRole('button', { name: 'Import 1 job' }).click()
  await expect(dialogOf(page)).toBeHidden()
  expect(await engine.call('jobs.get', { job: 'Greeting' })).toMatchObject({ enabled: true, missed: 'once' })
})

test('a refusal keeps the typed text, and a system crontab offers its format', async ({ page, open }) => {
  await open('#/import')
  const box = page.getByLabel('Or paste it')
  await box.fill('{ "tickwheel": 1, "jobs": [')
  await page.getByRole('button', { name: 'Preview' }).click()
  await expect(page.getByRole('alert')).toContainText('cut short')
  await expect(box).toHaveValue('{ "tickwheel": 1, "jobs": [')

  await box.fill('@daily root echo hi')
  await page.getByRole('button', { name: 'Preview' }).click()
  await page.getByRole('button', { name: 'Read as a system crontab' }).click()
  await expect(rowOf(page, 'echo hi')).toContainText('New')
  await page.getByRole('button', { name: 'Back', exact: true }).click()
  await expect(box).toHaveValue('@daily root echo hi')
})

test('a file can be dropped, and text pasted, on the window or on the dialog', async ({ page, open }) => {
  const send = (type: 'drop' | 'paste', text: string) =>
    page.evaluate(
      ([type, text]) => {
        const data = new DataTransfer()
        if (type === 'drop') data.items.add(new File([text], 'dropped.ICS'))
        else data.setData('text/plain', text)
        const init = { bubbles: true, cancelable: true }
        const target = document.querySelector('[role=dialog]') ?? document.body
        target.dispatchEvent(
          type === 'drop'
            ? new DragEvent(type, { ...init, dataTransfer: data })
            : new ClipboardEvent(type, { ...init, clipboardData: data }),
        )
      },
      [type, text],
    )
  const ics = (title: string) =>
    `BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:${title}\nDTSTART:20990101T100000\nEND:VEVENT\nEND:VCALENDAR\n`
  await open('#/history')
  await expect(page.getByRole('heading', { name: 'History', exact: true })).toBeVisible()
  await send('drop', ics('First thé'))
  await expect(rowOf(page, 'First thé')).toBeVisible()
  await send('paste', Array.from({ length: 120 }, (_, index) => `@daily echo ${index}`).join('\n'))
  await expect(dialogOf(page)).toContainText('1 to 50 of 120')
  await page.getByRole('button', { name: 'Next page', exact: true }).click()
  await expect(rowOf(page, 'echo 99')).toBeVisible()
  await send('drop', ics('Second'))
  await page.getByRole('button', { name: 'Import 1 job' }).click()
  await expect(page.getByText('Imported 1 job')).toBeVisible()
})

test('a timer is chosen with its service, and jobs are found on this computer', async ({ page, product }) => {
  test.skip(process.platform === 'win32', 'It would find the real tasks')
  const home = join(product.folder, 'user')
  const units = {
    'notes.timer': '[Timer]\nOnCalendar=Mon..Fri 18:30\n',
    'notes.service': '[Service]\nExecStart=/bin/echo "a b"\nNice=5\n',
  }
  const engine = await product.serve([], {
    env: { HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, PATH: home },
  })
  await page.goto(`${engine.url}#/import`)
  await page.getByRole('button', { name: 'Find jobs on this computer' }).click()
  await expect(page.getByRole('alert')).toContainText('No jobs of yours were found')

  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose a file…' }).click()
  await (
    await chooser
  ).setFiles(Object.entries(units).map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })))
  await expect(rowOf(page, 'notes.timer, line 2')).toContainText('Not carried over: Nice.')
  await page.getByRole('button', { name: 'Back', exact: true }).click()

  mkdirSync(join(home, 'systemd/user'), { recursive: true })
  for (const [name, text] of Object.entries(units)) writeFileSync(join(home, 'systemd/user', name), text)
  await page.getByRole('button', { name: 'Find jobs on this computer' }).click()
  await page.getByRole('button', { name: 'Import 1 job' }).click()
  await expect(dialogOf(page)).toBeHidden()
  expect((await engine.call('jobs.get', { job: 'notes' })).action.command).toBe("/bin/echo 'a b'")
})

test('an export is shown, narrowed to a tag and saved', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: script('Sync', 'echo a', { tags: ['work'] }) })
  await engine.call('jobs.save', { job: { name: MARKUP, schedule: daily, action: { kind: 'reminder' } } })
  await open('#/export')
  await expect(dialogOf(page).getByRole('status')).toHaveText('2 jobs in jobs.json')
  await page.getByRole('radio', { name: 'Crontab' }).click()
  await expect(page.getByLabel('What the file leaves out')).toContainText(`Left out "${MARKUP}"`)
  await expectAccessible(page)

  await page.getByRole('radio', { name: 'Job set' }).click()
  await page.getByLabel('Jobs to export').selectOption({ label: 'Tagged work' })
  await expect(dialogOf(page).getByRole('status')).toHaveText('1 job in jobs.json')
  const download = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Save…' }).click()
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(
    (await engine.call('transfer.export', { tag: 'work' })).text,
  )
})
