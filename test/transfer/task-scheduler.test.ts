import { expect, test } from 'vitest'
import { usersTasks } from '../../main/transfer/task-scheduler/installed'
import { withFiles } from '../../shared/transfer'
import { machine, minutes } from './machine'
import { task } from './samples'

const tag = (name: string, ...content: (string | number)[]) => `<${name}>${content.join('')}</${name}>`
const empty = (name: string, ...children: string[]) => tag(name, ...children.map((child) => `<${child} />`))
const trigger = (kind: string, start: string, ...more: string[]) => tag(kind, tag('StartBoundary', start), ...more)
const calendar = (start: string, ...more: string[]) => trigger('CalendarTrigger', start, ...more)
const daily = (days = 1) => tag('ScheduleByDay', tag('DaysInterval', days))
const weekly = (weeks: number, ...days: string[]) =>
  tag('ScheduleByWeek', empty('DaysOfWeek', ...days), tag('WeeksInterval', weeks))
const repeat = (every: string, length?: string) =>
  tag('Repetition', tag('Interval', every), length ? tag('Duration', length) : '')
const exec = (command: string, args = '', folder = '') =>
  tag('Exec', tag('Command', command), tag('Arguments', args.replaceAll('&', '&amp;')), tag('WorkingDirectory', folder))
const itemOf = async (...parts: string[]) =>
  (await (await machine({ zone: 'UTC' })).preview(task('A', ...parts), { count: 4 })).items[0]

test.each([
  ['once', trigger('TimeTrigger', '2027-02-01T08:00:00.1234567+01:00'), '02-01T07:00'],
  [
    'once, repeating for ever',
    trigger('TimeTrigger', '2020-01-01T00:10:00', repeat('PT6H')),
    '01-13T18:10 01-14T00:10 01-14T06:10 01-14T12:10',
  ],
  [
    'once, repeating up to its end',
    trigger('TimeTrigger', '2027-02-01T08:00:00', repeat('PT1H', 'PT2H')),
    '02-01T08:00 02-01T09:00 02-01T10:00',
  ],
  [
    'every third day until an end',
    calendar('2027-01-01T08:00:00', tag('EndBoundary', '2027-01-20T00:00:00'), daily(3)),
    '01-16T08:00 01-19T08:00',
  ],
  [
    'weekly, from a day that is none of its own',
    calendar('2027-01-19T08:00:00', weekly(2, 'Monday', 'Thursday')),
    '01-21T08:00 02-01T08:00 02-04T08:00 02-15T08:00',
  ],
  [
    'monthly',
    calendar(
      '2027-01-01T08:00:00',
      tag(
        'ScheduleByMonth',
        tag('DaysOfMonth', tag('Day', 15), tag('Day', 'Last')),
        empty('Months', 'February', 'April'),
      ),
    ),
    '02-15T08:00 02-28T08:00 04-15T08:00 04-30T08:00',
  ],
  [
    'monthly by weekday',
    calendar(
      '2027-01-01T08:00:00',
      tag('ScheduleByMonthDayOfWeek', tag('Weeks', tag('Week', 4), tag('Week', 'Last')), empty('DaysOfWeek', 'Friday')),
    ),
    '01-22T08:00 01-29T08:00 02-26T08:00 03-26T08:00',
  ],
  [
    'daily, repeating all day',
    calendar('2027-01-14T23:40:00', repeat('PT15M', 'P1D'), daily()),
    '01-14T23:40 01-14T23:55 01-15T00:10 01-15T00:25',
  ],
  [
    'daily, with a repetition that the next day restarts',
    calendar('2027-01-14T06:00:00', repeat('PT10H'), daily()),
    '01-14T06:00 01-14T16:00 01-15T02:00 01-15T06:00',
  ],
  [
    'weekly, repeating past midnight',
    calendar('2027-01-01T23:00:00', repeat('PT1H', 'PT2H'), weekly(1, 'Friday')),
    '01-15T23:00 01-16T00:00 01-16T01:00 01-22T23:00',
  ],
  [
    'at a fixed offset, through a clock change',
    calendar('2027-03-26T08:00:00+01:00', daily()),
    '03-26T07:00 03-27T07:00 03-28T07:00 03-29T07:00',
  ],
  [
    'two triggers, and one that is off',
    trigger('TimeTrigger', '2027-02-02T08:00:00') +
      trigger('TimeTrigger', '2027-02-01T08:00:00') +
      calendar('2027-01-01T08:00:00', tag('Enabled', 'false'), daily()),
    '02-01T08:00 02-02T08:00',
  ],
])('%s', async (_, triggers, times) => {
  const { next, notes } = await itemOf(triggers)
  expect(minutes(next).join(' ').replaceAll('2027-', ''), notes.join()).toBe(times)
})

test.each([
  [tag('LogonTrigger', tag('Delay', 'PT2M')), { kind: 'startup', delay: '2m' }],
  ['<BootTrigger />', { kind: 'startup' }],
  [tag('SessionStateChangeTrigger', tag('StateChange', 'SessionUnlock')), { kind: 'unlock' }],
  [
    tag(
      'EventTrigger',
      tag('Subscription', "*[System[Provider[@Name='Microsoft-Windows-Power-Troubleshooter'] and EventID=1]]"),
    ),
    { kind: 'wake' },
  ],
  [tag('RegistrationTrigger', repeat('PT5M')), { kind: 'interval', every: '5m' }],
  [tag('LogonTrigger', repeat('PT5M', 'P9999D')), { kind: 'interval', every: '5m' }],
  [
    trigger('TimeTrigger', '2020-01-01T00:00:00', repeat('PT5M', 'P99999999DT23H59M59S')),
    { kind: 'interval', every: '5m', startAt: '2020-01-01T00:00:00' },
  ],
  ['', { kind: 'manual' }],
])('the event %s', async (triggers, schedule) => {
  expect((await itemOf(triggers)).job.schedule).toEqual(schedule)
})

test.each([
  [
    [tag('SessionStateChangeTrigger', tag('StateChange', 'SessionLock'))],
    'SessionStateChangeTrigger (line 4): Tickwheel cannot start',
  ],
  [[tag('LogonTrigger', repeat('PT5M', 'PT1H'))], 'for a while after an event'],
  [[calendar('2027-01-01T08:00:00', repeat('PT7H'), weekly(1, 'Monday'))], 'exactly these times'],
  [[calendar('2027-01-01T08:00:00', weekly(1))], 'names no days'],
  [['', '', tag('ComHandler', tag('ClassId', '{0}'))], 'starts a program'],
  [['', '', '<Exec><Command>a & b</Exec>'], 'not well formed'],
])('%j is invalid, with the reason', async (parts, cause) => {
  expect(await itemOf(...parts)).toMatchObject({ status: 'invalid', notes: [expect.stringContaining(cause)] })
})

test.each([
  [
    exec('"C:\\Program Files\\a.exe"', '/to "A & B" x&y|z (1) %TEMP%', 'C:\\Work'),
    '"C:\\Program Files\\a.exe" /to "A & B" x^&y^|z ^(1^) %TEMP%',
    'C:\\Work',
  ],
  [exec('a.bat', '> log.txt'), 'a.bat > log.txt', undefined],
  [exec('a.exe', '"open') + exec('b.exe'), 'a.exe ^"open & b.exe', undefined],
  [
    exec('a.exe', '', '%APPDATA%') + exec('b.exe', '', 'D:\\'),
    'cd /d "%APPDATA%" && a.exe & cd /d "D:\\" && b.exe',
    undefined,
  ],
])('the actions %s', async (actions, command, cwd) => {
  expect((await itemOf('', '', actions)).job.action).toEqual({ kind: 'script', command, cwd, shell: 'cmd.exe' })
})

test("a setting that is left out has Windows' default", async () => {
  expect((await itemOf('')).job).toMatchObject({
    missed: 'skip',
    overlap: 'skip',
    timeout: '3d',
    conditions: { mainsPower: true },
  })
})

test('every setting is carried over or listed', async () => {
  const flags = {
    DisallowStartIfOnBatteries: false,
    StartWhenAvailable: true,
    RunOnlyIfNetworkAvailable: true,
    RunOnlyIfIdle: true,
    WakeToRun: true,
    Hidden: false,
    Enabled: false,
  }
  const settings = [
    ...Object.entries(flags).map(([name, value]) => tag(name, String(value))),
    tag('MultipleInstancesPolicy', 'Queue'),
    tag('IdleSettings', tag('Duration', 'PT5M'), tag('StopOnIdleEnd', 'true')),
    tag('ExecutionTimeLimit', 'PT0S'),
    tag('Priority', 4),
    tag('RestartOnFailure', tag('Interval', 'PT1M'), tag('Count', 3)),
  ]
  const { job, notes } = await itemOf('', settings.join(''))
  expect(job).toMatchObject({ missed: 'once', overlap: 'queue' })
  expect(job.retry).toBeUndefined()
  expect([job.timeout, job.conditions]).toEqual([undefined, { network: true, idleFor: '5m' }])
  expect(notes).toContain('Not carried over: WakeToRun, StopOnIdleEnd, Priority.')
  expect(notes).toContain('It is disabled in the file.')
  expect(notes).toContain('To switch the original off: schtasks /Change /TN "\\A" /Disable')
})

test("of a listing, the user's own tasks are taken, and one in another code page costs only itself", async () => {
  const listed = (path: string) => `<!-- \\${path} -->\r\r\n${task(path.replace(/.*\\/, ''), '')}\r\r\n`
  const listing = Buffer.concat([
    Buffer.from(`\r\n<Tasks>\r\n${listed('Microsoft\\Windows\\Defrag')}${listed('备份')}`),
    Buffer.from(`${listed('Thé')}${listed('Last')}</Tasks>`, 'latin1'),
  ])
  const { items } = await (await machine()).call('transfer.preview', withFiles(usersTasks(listing.toString('latin1'))))
  expect(items).toMatchObject([{ name: '备份', status: 'new' }, { status: 'invalid' }, { name: 'Last', status: 'new' }])
})
