import { existsSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { LIMITS } from '../../shared/limits'
import { scratchProduct } from '../support/scratch-product'
import { calendar, event } from './calendars'
import { jobSet, script } from './machine'
import { agent } from './samples'

test('a job set goes out of one installation and into another, through the running engine', async () => {
  const [first, second] = [scratchProduct(), scratchProduct()]
  await first.json(['import', '-', '--enable'], { stdin: jobSet([script('A', { tags: ['t'] }), script('B')]) })
  const { stdout } = await first.run(['export'])
  expect((await first.json(['export', '--tag', 't'])).jobs.map((job) => job.name)).toEqual(['A'])

  await second.serve()
  const imported = await second.run(['import', '-'], { stdin: stdout })
  expect(imported.stdout).toMatch(/^new +A \(line 4\)\n[^]*Command +node -v[^]*2 new\.\n2 jobs waiting for approval/)
  expect((await second.json(['list'])).map((job) => job.enabled)).toEqual([false, false])
  expect((await second.run(['export'])).stdout).toBe(stdout)
})

test('a preview gives ISO instants and changes nothing, whatever the file is called', async () => {
  const product = scratchProduct()
  const file = join(product.folder, 'Café notes.JSON')
  writeFileSync(file, calendar(event('a', 'DTSTART:20260301T100000', 'RRULE:FREQ=DAILY')))
  const { items } = await product.json([
    'import',
    file,
    '--dry-run',
    '--tz',
    'Asia/Tokyo',
    '--from',
    '2026-03-05T00:00:00Z',
    '--count',
    '2',
  ])
  expect(items).toMatchObject([
    { status: 'new', line: 4, next: ['2026-03-05T01:00:00.000Z', '2026-03-06T01:00:00.000Z'], notes: [] },
  ])
  expect(existsSync(join(product.home, 'jobs.json'))).toBe(false)
})

test('bad input ends with status 2 and its cause; a partly good file imports with a warning', async () => {
  const product = scratchProduct()
  writeFileSync(join(product.folder, 'huge'), '')
  truncateSync(join(product.folder, 'huge'), LIMITS.importBytes + 1)
  const cases = [
    [['import', 'huge'], '', 2, 'limit of 50 MB'],
    [['import', 'absent'], '', 2, 'there is no such file'],
    [['import', '-'], '{ "tickwheel": 1, "jobs": [', 2, 'cut short'],
    [['import', '-'], 'hello', 2, 'no format that Tickwheel reads'],
    [['import', '-'], '61 * * * * b', 2, 'error: line 1 is invalid'],
    [['import', '-', '--sync'], '@daily a', 2, 'give one file by its path'],
    [['import', '-'], '@daily a\n61 * * * * b', 0, 'warning: line 2 is invalid'],
    [['export', 'Nobody'], '', 2, 'Nobody'],
  ] as const
  for (const [args, stdin, status, cause] of cases)
    expect(await product.run([...args], { stdin })).toMatchObject({ status, stderr: expect.stringContaining(cause) })
})

test.skipIf(process.platform === 'win32')(
  '--find reads the jobs of other schedulers, and changes nothing of theirs',
  async () => {
    const product = scratchProduct()
    const home = join(product.folder, 'user')
    const units = join(home, '.config/systemd/user')
    const files = {
      [join(units, 'sync@.timer')]: '[Timer]\nOnCalendar=daily',
      [join(units, 'sync@.service')]: '[Service]\nExecStart=/bin/echo %i',
      [join(units, 'timers.target.wants/sync@notes.timer')]: '',
      [join(units, 'off.timer')]: '[Timer]\nOnCalendar=daily',
      [join(units, 'off.service')]: '[Service]\nExecStart=/bin/true',
      [join(home, 'Library/LaunchAgents/tidy.plist')]: agent('tidy', { RunAtLoad: true }),
      [join(home, 'Library/LaunchAgents/broken.plist')]: '<plist><dict>',
    }
    const run = (...args: string[]) =>
      product.run(['import', '--find', ...args], {
        env: { HOME: home, XDG_CONFIG_HOME: '', XDG_DATA_HOME: '', PATH: home },
      })
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('No jobs of yours were found') })
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, text)
    }
    const { stdout } = await run('--enable')
    expect(stdout).toMatch(/disable --now sync@notes\.timer[^]*invalid +broken\.plist[^]*launchctl unload -w/)
    expect((await product.json(['list'])).map((job) => `${job.name} ${job.enabled}`).sort()).toEqual([
      'off false',
      'sync@notes true',
      'tidy true',
    ])
    for (const [path, text] of Object.entries(files)) expect(readFileSync(path, 'utf8')).toBe(text)
  },
)

test('the words that an import adds are in the language of whoever imports', async () => {
  const product = scratchProduct({ LANG: 'zh_CN.UTF-8', LC_ALL: 'zh_CN.UTF-8' })
  const file = join(product.folder, 'a.ics')
  for (const place of ['A', 'B']) {
    writeFileSync(file, `BEGIN:VEVENT\nUID:a\nDTSTART:20900101T100000Z\nLOCATION:${place}\nEND:VEVENT\n`)
    await product.run(['import', file, '--on-conflict', 'both'])
  }
  const jobs = await product.json(['list', '--sort', 'created'])
  expect(jobs.map(({ name, action }) => name + action.message).join()).toMatch(/^[^a-z]+A,[^a-z]+（导入）[^a-z]+B$/)
})

test.skipIf(process.platform === 'win32')('--my-crontab only ever lists the crontab', async () => {
  const product = scratchProduct()
  const bin = join(product.folder, 'bin')
  mkdirSync(bin)
  const answerWith = (body: string) =>
    writeFileSync(join(bin, 'crontab'), `#!/bin/sh\necho "$@" >> "${bin}/calls"\n${body}\n`, { mode: 0o755 })
  const run = (path = bin + delimiter + process.env.PATH) =>
    product.run(['import', '--my-crontab'], { env: { PATH: path } })

  expect(await run(bin)).toMatchObject({ status: 2, stderr: expect.stringContaining('no crontab program') })
  answerWith('echo "no crontab for me" >&2; exit 1')
  expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('You have no crontab') })
  answerWith('echo "@daily node -v"')
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('Imported 1 job') })
  expect(readFileSync(join(bin, 'calls'), 'utf8')).toBe('-l\n-l\n')
})
