// What an import replaces, what it offers to remove, and what its preview says.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zipSync } from 'fflate'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { programName } from '../../main/actions/script/program'
import { changesOf, factsOf } from '../../shared/import-words'
import { inEnglish } from '../../shared/messages/say'
import { calendar, event } from './calendars'
import { jobSet, machine, minutes, reminder, scratchFolder, script } from './machine'
import { agent } from './samples'

const isWindows = process.platform === 'win32'
const daily = { kind: 'cron', expression: '0 9 * * *' } as const
const unit = (service: string, conditions = '') =>
  `[Unit]\n${conditions}\n[Timer]\nOnCalendar=18:00\n[Service]\n${service}\n`
const itemOf = async (text: string) => (await (await machine()).preview(text)).items[0]
const day = (uid: string, date = '20270301') => event(uid, `DTSTART:${date}T100000Z`)

describe('a job is replaced by default only when it is surely the same', () => {
  test.each([
    ['a crontab line with its command', '# Evening\n0 18 * * * node -v\n'],
    ['another job with its name', jobSet([script('Sync', { id: 'elsewhere' }, { command: 'node -h' })])],
  ])('not by %s, unless the user says so', async (_, text) => {
    const here = await machine()
    await here.call('jobs.save', { job: script('Sync') })
    expect((await here.preview(text, { onConflict: 'replace' })).items).toMatchObject([{ status: 'changed' }])
    expect((await here.import(text)).items).toMatchObject([{ status: 'new', similarTo: 'Sync' }])
    expect((await here.import(text)).items).toMatchObject([{ status: 'same' }])
    expect(await here.jobs()).toMatchObject([script('Sync'), {}])
  })

  test('never a script by a reminder of its name', async () => {
    const here = await machine()
    await here.call('jobs.save', { job: script('Sync') })
    await here.import(jobSet([reminder('Sync', daily)]), { onConflict: 'replace' })
    expect((await here.jobs()).map(({ action }) => action.kind)).toEqual(['script', 'reminder'])
  })

  test('a line of the same file is found by its command alone', async () => {
    const here = await machine()
    const path = join(here.home, 'crontab')
    await here.import('# A\n0 9 * * * node -v\n', { path })
    expect((await here.import('# B\n0 18 * * * node -v\n', { path })).items).toMatchObject([{ status: 'changed' }])
  })

  test('a timer that is picked and then pasted is one job, and one with other variables is another', async () => {
    const here = await machine()
    const text = unit('ExecStart=/bin/ls\nEnvironment=A=1', 'Description=List')
    await here.import(text, { name: 'list.timer' })
    expect((await here.import(text)).items).toMatchObject([{ status: 'same' }])
    expect((await here.import(text.replace('A=1', 'A=2'), { name: 'b.timer' })).items).toMatchObject([
      { status: 'new' },
    ])
  })
})

describe('a file that is imported again', () => {
  test('offers what has left it, also under the name of a second download, and removes only what is chosen', async () => {
    const here = await machine()
    await here.import(calendar(day('Other')), { name: 'basic.ics' })
    await here.import(calendar(day('A'), day('B'), day('C')), { name: 'basic.ics' })
    const again = (options) => here.import(calendar(day('A')), { name: 'basic (1).ics', ...options })
    const { left, written } = await again({})
    expect([left.map(({ name }) => name), written]).toEqual([['B', 'C'], false])
    await again({ remove: [left[0].id, (await here.job('Other')).id] })
    expect((await here.jobs()).map(({ name }) => name)).toEqual(['Other', 'A', 'C'])
    expect((await here.preview(calendar(day('A')), { name: 'invite.ics' })).left).toEqual([])
  })
})

describe('calendars', () => {
  test('a zip archive gives each of its calendars', async () => {
    const here = await machine()
    const entries = {
      'a.ics': calendar(day('A')),
      'Takeout/b.ics': calendar(day('B')),
      '__MACOSX/._a.ics': '\0',
      'index.html': '<p>',
    }
    const archive = Buffer.from(
      zipSync(Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, Buffer.from(text)]))),
    )
    expect((await here.preview(archive)).items).toMatchObject([{ name: 'A', file: 'a.ics' }, { name: 'B' }])
    await expect(here.preview(archive.subarray(0, -30))).rejects.toThrow('cut short')
    await expect(here.preview(Buffer.from(zipSync({ 'a.txt': Buffer.from('a') })))).rejects.toThrow('no calendar')
    const huge = Buffer.from(zipSync({ 'a.ics': new Uint8Array(51 * 2 ** 20) }, { level: 1 }))
    await expect(here.preview(huge)).rejects.toThrow('larger than the limit')
  })

  test.each([
    [
      '<b>Bring</b> tea &amp\\; cake<br>See <a href="https://example.org/a">this</a>',
      'Bring tea & cake\nSee this (https://example.org/a)',
    ],
    ['<p>One</p>\\nTwo', expect.stringMatching(/^One\n+Two$/)],
    ['Join <https://example.org> if a < b &amp\\; <b>', 'Join <https://example.org> if a < b &amp; <b>'],
  ])('the description %s is text', async (description, message) => {
    const { job } = await itemOf(calendar(event('A', 'DTSTART:20270301T100000Z', `DESCRIPTION:${description}`)))
    expect(job.action.message).toEqual(message)
  })

  test.each(['20270302T100000Z', '20270302T090000Z'])('a floating series leaves out %s', async (date) => {
    const { next } = await itemOf(
      calendar(event('A', 'DTSTART:20270301T100000', 'RRULE:FREQ=DAILY;COUNT=3', `EXDATE:${date}`)),
    )
    expect(minutes(next)).toEqual(['2027-03-01T09:00', '2027-03-03T09:00'])
  })

  test('an exception that misses its day is pointed out', async () => {
    const { notes } = await itemOf(
      calendar(event('A', 'DTSTART:20270301T100000Z', 'RRULE:FREQ=DAILY', 'EXDATE:20270302T000000Z')),
    )
    expect(notes).toEqual([expect.stringContaining('2027-03-02 00:00')])
  })

  test.each([
    ['Teacher Workday - No School', '20270205', 'dates'],
    ['Teacher Workday - No School', '20270206', 'dates'],
    ['Staff Work Day', '20270205', 'dates'],
    ['节后上班', '20270205', 'workdays'],
  ])('"%s" on %s is among the %s', async (title, date, key) => {
    const holidays = await (await machine()).holidays(calendar(event(title, `DTSTART;VALUE=DATE:${date}`)))
    expect(holidays[key]).toHaveLength(1)
  })
})

describe.skipIf(isWindows)('other schedulers', () => {
  test.each([
    ["umask 22 && exec >>'/tmp/a && b' 2>&1 && /opt/tool -x", '/opt/tool'],
    ['exec /opt/tool', '/opt/tool'],
    ['exec >log; tool', undefined],
  ])('the program of %s is %s', (command, program) => expect(programName(command)).toBe(program))

  test('each missing program of a service is named, and no other', async () => {
    const { notes } = await itemOf(unit('ExecStartPre=/bin/ls\nExecStart=/opt/absent\nStandardOutput=append:/tmp/a'))
    expect(notes.filter((note) => note.includes('not found'))).toEqual([expect.stringContaining('/opt/absent')])
  })

  test.each(['truncate', 'file'])('a log that both streams name with %s: has both', async (mode) => {
    const log = join(scratchFolder(), 'log')
    const streams = `StandardOutput=${mode}:${log}\nStandardError=${mode}:${log}`
    const { job } = await itemOf(unit(`ExecStart=/bin/sh -c "echo one; echo two >&2"\n${streams}`))
    spawnSync('/bin/sh', ['-c', job.action.command])
    expect(readFileSync(log, 'utf8')).toBe('one\ntwo\n')
  })

  test.each([
    ['PathExistsGlob=DIR/a b;*/f?le', 0],
    ['PathExistsGlob=DIR/*.pdf', 1],
    ['PathExistsGlob=!DIR/*.pdf', 0],
    ['DirectoryNotEmpty=DIR/a b;c', 0],
    ['DirectoryNotEmpty=DIR/a b;c/file', 1],
  ])('Condition%s ends with %i', async (condition, status) => {
    const folder = scratchFolder()
    mkdirSync(join(folder, 'a b;c'))
    writeFileSync(join(folder, 'a b;c', 'file'), '')
    const { job } = await itemOf(unit('ExecStart=/bin/ls', `Condition${condition.replace('DIR', folder)}`))
    expect(spawnSync('/bin/sh', ['-c', job.conditions.check]).status).toBe(status)
  })

  test('restarts that had no end say how many are left', async () => {
    const { notes } = await itemOf(unit('ExecStart=/bin/ls\nRestart=on-failure\nRestartSec=30'))
    expect(notes).toContainEqual(expect.stringContaining('4 more tries'))
  })

  test('a property list may have any comment, and keeps what only looks like one', async () => {
    const text = agent('a', { ProgramArguments: ['echo', 'HERE'] }).replace('HERE', '<![CDATA[<!-- x -->]]>')
    const { job } = await itemOf(`<!-- my <plist> -->\n${text.replace('<array>', '<array><!-- --all -->')}\nnotes`)
    expect(job.action.command).toBe("echo '<!-- x -->'")
  })

  test('an agent that launchd has switched off stays off, whatever its file says', async () => {
    const here = await machine()
    const folder = join(here.home, 'Library/LaunchAgents')
    mkdirSync(folder, { recursive: true })
    for (const [label, keys] of Object.entries({ off: {}, on: { Disabled: true }, plain: {} }))
      writeFileSync(join(folder, `${label}-file.plist`), agent(label, keys))
    const listing = 'disabled services = {\n\t"off" => disabled\n\t"on" => enabled\n}'
    writeFileSync(join(here.home, 'launchctl'), `#!/bin/sh\necho '${listing}'\n`, { mode: 0o755 })
    vi.stubEnv('PATH', `${here.home}:${process.env.PATH}`)
    onTestFinished(() => void vi.unstubAllEnvs())
    const [first, ...more] = (await here.call('transfer.find', { format: 'launchd' })).files
    await here.call('transfer.import', { ...first, more, enable: true })
    expect((await here.jobs()).map(({ name, enabled }) => [name, enabled])).toEqual([
      ['off', false],
      ['on', true],
      ['plain', true],
    ])
  })

  test.each([
    [['PT30M'], 'PT1H', '30m'],
    [['PT2H'], 'PT1H', '1h'],
    [['PT30M'], 'PT0S', '30m'],
    [['PT30M', 'PT0S'], 'PT1H', '1h'],
  ])('triggers limited to %j in a task limited to %s time out after %s', async (limits, ofTask, timeout) => {
    const limit = (value) => `<ExecutionTimeLimit>${value}</ExecutionTimeLimit>`
    const triggers = limits.map((value) => `<LogonTrigger>${limit(value)}</LogonTrigger>`).join('')
    const actions = '<Actions><Exec><Command>a.exe</Command></Exec></Actions>'
    const { job } = await itemOf(
      `<Task><Triggers>${triggers}</Triggers><Settings>${limit(ofTask)}</Settings>${actions}</Task>`,
    )
    expect(job.timeout).toBe(timeout)
  })
})

test('changes are worded as the editor words them', async () => {
  const here = await machine()
  await here.import(jobSet([reminder('A', daily)]))
  const action = { kind: 'reminder', urgent: true, nagEvery: '5m' }
  const { items } = await here.preview(jobSet([reminder('A', { ...daily, expression: '0 10 * * *' }, { action })]))
  expect(inEnglish(changesOf(items[0]))).toEqual([
    { field: 'When', before: expect.stringContaining('09:00'), after: expect.stringContaining('10:00') },
    { field: expect.not.stringContaining('action'), after: '5 minutes' },
    { field: expect.not.stringContaining('action'), before: 'No', after: 'Yes' },
  ])
})

test('the preview shows conditions, policies and the options of the action', () => {
  const more = { timeout: '1h', conditions: { mainsPower: true }, retry: { times: 4 } }
  const backup = { kind: 'backup', sources: ['/a'], destination: '/b', keep: { daily: 7 } }
  const texts = (job) => factsOf(job).map(({ text }) => text)
  expect(texts(script('A', more, { warningExitCodes: [24] }))).toEqual(['node -v', '24', '4', '1 hour', 'Yes'])
  expect(texts({ ...script('A'), action: backup })).toEqual(['/a', '/b', '7'])
  expect(texts(reminder('A', daily, { action: { kind: 'reminder', warnBefore: ['1d'] } }))).toEqual(['1 day'])
})

test('an export says that a pause stays behind', async () => {
  const here = await machine()
  await here.import(jobSet([reminder('A', daily), reminder('B', daily)]))
  await here.call('jobs.pause', { jobs: ['A'] })
  expect((await here.export()).notes).toEqual([expect.stringContaining('"A" is paused here')])
})

test('an export names the pause of all scripts once', async () => {
  const here = await machine()
  await here.import(jobSet([script('A'), script('B')]))
  await here.call('jobs.pause', {})
  expect((await here.export()).notes).toEqual([expect.stringContaining('Scripts and backups are paused here')])
})
