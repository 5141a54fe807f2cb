import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { HOUR_MS } from '../../shared/duration'
import { LIMITS } from '../../shared/limits'
import { jobSet, machine, minutes, NOW, reminder, script, tally } from './machine'

const daily = { kind: 'cron', expression: '0 9 * * *' } as const

describe('moving to a new laptop', () => {
  async function oldLaptop() {
    const old = await machine({ user: 'old' })
    const jobs = [
      script(
        'Sync',
        {},
        {
          command: `"${old.home}/bin/sync" host:${old.home}/x`,
          cwd: `${old.home}/work`,
          env: { PATH: `/bin:${old.home}/bin`, API_TOKEN: 'hunter2' },
        },
      ),
      {
        name: 'Documents',
        schedule: daily,
        action: { kind: 'backup', sources: [`${old.home}/Documents`, `${old.home}2`], destination: '/no/such/drive' },
      },
      reminder('Long ago', { kind: 'once', at: '2020-01-01T10:00:00Z' }),
      reminder('Tokyo', { ...daily, timeZone: 'Asia/Tokyo' }),
      ...Array.from({ length: 8 }, (_, index) => reminder(`Local ${index}`, daily)),
    ]
    await old.import(jobSet(jobs), { enable: true })
    return { old, text: (await old.export()).text }
  }

  test('the export is stable, and holds no secret value', async () => {
    const { old, text } = await oldLaptop()
    expect((await old.export()).text).toBe(text)
    expect(JSON.parse(text).jobs).toHaveLength(12)
    expect(text).not.toContain('hunter2')
    expect(text).toContain('"API_TOKEN": null')
    expect(tally(await old.preview(text))).toBe('12 unchanged')
  })

  test.skipIf(process.platform === 'win32')('paths move to the new home, and what is lacking is flagged', async () => {
    const { old, text } = await oldLaptop()
    const next = await machine({ user: 'new', zone: 'America/New_York' })
    const [sync, backup, past, tokyo, local] = (await next.preview(text)).items
    expect(sync.job.action).toMatchObject({
      command: `"${next.home}/bin/sync" host:${old.home}/x`,
      cwd: '~/work',
      env: { PATH: `/bin:${next.home}/bin`, API_TOKEN: null },
    })
    expect(sync.notes.join('\n')).toMatch(
      /now lead to[^]*working folder .*work does not exist[^]*bin\/sync was not found[^]*API_TOKEN is not set/,
    )
    expect(backup.job.action.sources).toEqual(['~/Documents', `${old.home}2`])
    expect(backup.notes.join('\n')).toMatch(/source ~\/Documents was not found[^]*\/no\/such\/drive is unknown here/)
    expect(past.notes).toEqual(['Its time is in the past, so it will not run.'])
    expect(minutes([tokyo.next[0], local.next[0]])).toEqual(['2027-01-14T00:00', '2027-01-13T14:00'])
    expect(await next.jobs()).toEqual([])
  })

  test('a command is left alone where the new home folder would need quotes', async () => {
    const next = await machine({ user: 'Two Words' })
    const [item] = (
      await next.preview(jobSet([script('A', {}, { command: 'rm -r /home/old/tmp' })], { home: '/home/old' }))
    ).items
    expect(item.job.action.command).toBe('rm -r /home/old/tmp')
    expect(item.notes[0]).toContain('still names /home/old')
  })

  test('commands arrive disabled, a second import changes nothing, and one undo reverses the first', async () => {
    const { text } = await oldLaptop()
    const next = await machine()
    expect((await next.import(text)).summary).toBe('Imported 12 jobs')
    expect((await next.jobs()).slice(0, 4).map((job) => job.state.status)).toEqual([
      'needs-approval',
      'needs-approval',
      'finished',
      'scheduled',
    ])
    const again = await next.import(text)
    expect([tally(again), again.written]).toEqual(['12 unchanged', false])
    await next.call('undo', {})
    expect(await next.jobs()).toEqual([])
  })
})

describe('progress', () => {
  const TWO_DAYS_LATER = NOW + 49 * HOUR_MS

  test.each([
    ['an interval keeps its phase', { kind: 'interval', every: '3d' }, ['2027-01-16T13:00', '2027-01-19T13:00']],
    ['a count goes on', { ...daily, count: 3 }, ['2027-01-16T08:00']],
  ])('%s on the new computer, also when it is approved later', async (_, schedule, next) => {
    const old = await machine()
    await old.import(jobSet([script('A', { schedule })]), { enable: true })
    const { text } = await old.export()
    const here = await machine({ nowMs: TWO_DAYS_LATER })
    expect(minutes((await here.import(text, { count: 2 })).items[0].next)).toEqual(next)
    await here.call('jobs.enable', { jobs: ['A'], enabled: true })
    expect(minutes((await here.preview(text, { count: 2 })).items[0].next)).toEqual(next)
    expect((await here.export()).text).toBe(text)
  })

  test('an export says where it cannot be carried', async () => {
    const here = await machine()
    await here.import(jobSet([reminder('Plants', { kind: 'interval', every: '3d', mode: 'done' })]))
    expect((await here.export()).notes).toEqual([expect.stringMatching(/^"Plants": .* starts afresh/)])
  })
})

test("an import's undo reverses that import, and leaves a later change", async () => {
  const here = await machine()
  const { undoId } = await here.import(jobSet([reminder('Imported', daily)]))
  await here.call('jobs.save', { job: reminder('Later', daily) })
  await here.call('undo', { id: undoId })
  expect((await here.jobs()).map((job) => job.name)).toEqual(['Later'])
})

test('two imports at once do not make two copies', async () => {
  const here = await machine()
  const text = jobSet([reminder('A', daily)])
  const reports = await Promise.all([here.import(text), here.import(text)])
  expect(reports.map(tally).sort()).toEqual(['1 new', '1 unchanged'])
  expect(await here.jobs()).toHaveLength(1)
})

test('further triggers travel with their folders and date sets, and other formats say that they drop them', async () => {
  const old = await machine()
  const also = [
    { kind: 'change', folders: [`${old.home}/in`] },
    { ...daily, exclude: ['Off'] },
  ]
  await old.import(jobSet([script('A', { also })], { exclusionSets: [{ name: 'Off', dates: ['01-14'] }] }))
  const [item] = (await (await machine()).preview((await old.export()).text)).items
  expect(item.job.also).toEqual([{ kind: 'change', folders: ['~/in'] }, also[1]])
  expect(minutes(item.next)).toEqual(['2027-01-14T01:30', '2027-01-15T01:30', '2027-01-15T08:00'])
  expect(item.notes).toEqual(['The watched path ~/in was not found on this computer.'])
  expect((await old.export({ format: 'crontab' })).notes[0]).toContain('only the first of its triggers')
})

describe('approval', () => {
  test('a drive is marked only when its job is approved', async () => {
    const here = await machine()
    const drive = join(here.home, 'drive')
    mkdirSync(drive)
    const backup = (name: string, enabled: boolean) => ({
      name,
      enabled,
      schedule: daily,
      action: { kind: 'backup', sources: ['~'], destination: drive },
    })
    const text = jobSet([backup('On', true), backup('Off', false)])
    await here.preview(text, { enable: true })
    await here.import(text)
    expect(readdirSync(drive)).toEqual([])
    const report = await here.import(text, { enable: true })
    expect(readdirSync(drive)).toHaveLength(1)
    expect(report.notes.join()).toContain(drive)
    expect((await here.jobs()).map((job) => job.enabled)).toEqual([true, false])
  })

  test('a job whose drive is absent waits, and the others are approved', async () => {
    const here = await machine()
    const report = await here.import(
      jobSet([script('Waits', { conditions: { folders: ['~/usb'] } }), script('Runs')]),
      { enable: true },
    )
    expect(report.items.map((item) => item.job.enabled)).toEqual([false, true])
    expect((await here.jobs()).map((job) => job.state.status)).toEqual(['needs-approval', 'scheduled'])
    expect(existsSync(join(here.home, 'usb'))).toBe(false)
  })

  test.each([
    ['its name and tags', { name: 'Renamed', tags: ['x'] }, true],
    ['its schedule', { schedule: daily, also: [{ kind: 'wake' }] }, true],
    ['a policy', { timeout: '1m' }, false],
    ['a variable', { action: { kind: 'script', command: 'node -v', env: { NODE_OPTIONS: 'x' } } }, false],
  ])('after a change to %s', async (_, change, staysEnabled) => {
    const here = await machine()
    await here.import(jobSet([script('A', { id: 'a' })]), { enable: true })
    await here.import(jobSet([{ ...script('A', { id: 'a' }), ...change }]))
    expect(await here.job('a')).toMatchObject({ ...change, enabled: staysEnabled })
  })

  test('a job that the file has disabled is approved once, and stays off', async () => {
    const here = await machine()
    const text = jobSet([script('A', { enabled: false })])
    await here.import(text)
    await here.import(text, { enable: true })
    expect((await here.job('A')).state.status).toBe('disabled')
    expect((await here.preview(text)).items[0].approval).toBeUndefined()
  })

  test('a reminder that the file turns into a script needs approval', async () => {
    const here = await machine()
    await here.import(jobSet([reminder('A', daily, { id: 'a' })]))
    await here.import(jobSet([script('A', { id: 'a' })]))
    expect((await here.job('A')).state.status).toBe('needs-approval')
  })

  test('a job that was switched off here stays off', async () => {
    const here = await machine()
    await here.import(jobSet([script('A')]), { enable: true })
    await here.call('jobs.enable', { jobs: ['A'], enabled: false })
    await here.import(jobSet([script('A', { enabled: true, timeout: '1m' })]), { enable: true })
    expect(await here.job('A')).toMatchObject({ enabled: false, timeout: '1m' })
  })
})

describe('conflicts', () => {
  const mine = jobSet([script('A', { id: 'a' }), script('B', { id: 'b' }), script('C', { id: 'c' })])
  const theirs = jobSet(['A', 'B', 'C', 'D'].map((name) => script(name, { timeout: '5m' }, { command: 'node -h' })))

  test('a changed job is shown field by field', async () => {
    const here = await machine()
    await here.import(mine)
    expect((await here.preview(theirs)).items[0].changes).toEqual([
      { field: 'action.command', before: 'node -v', after: 'node -h' },
      { field: 'timeout', after: '5m' },
    ])
  })

  test('keep, replace, keep both and leave out', async () => {
    const here = await machine()
    await here.import(mine)
    await here.import(theirs, { choices: { 0: 'keep', 1: 'replace', 2: 'both', 3: 'keep' } })
    const jobs = await here.jobs()
    expect(jobs.map((job) => `${job.name}: ${job.action.command}`)).toEqual([
      'A: node -v',
      'B: node -h',
      'C: node -v',
      'C (imported): node -h',
    ])
    expect(jobs[1].id).toBe('b')
  })

  test('keeping both twice gives each copy its own name', async () => {
    const here = await machine()
    await here.import(jobSet([script('A')]))
    for (const timeout of ['1m', '2m']) await here.import(jobSet([script('A', { timeout })]), { onConflict: 'both' })
    expect((await here.jobs()).map((job) => job.name)).toEqual(['A', 'A (imported)', 'A (imported 2)'])
  })

  test('an id wins over a name, and twins pair up in order', async () => {
    const here = await machine()
    await here.import(jobSet([script('A', { id: 'a' }), reminder('Twin', daily), script('Twin')]))
    const report = await here.preview(
      jobSet([script('A'), script('Renamed', { id: 'a' }), reminder('Twin', daily), script('Twin')]),
    )
    expect(report.items.map((item) => item.status)).toEqual(['new', 'changed', 'same', 'same'])
  })
})

describe('jobs that follow others', () => {
  const after = (name: string, job: string, id?: string) => script(name, { id, schedule: { kind: 'after', job } })

  test('the link follows a job that has another id here', async () => {
    const here = await machine()
    await here.import(jobSet([script('First', { id: 'mine' })]))
    const text = jobSet([after('Third', 'Second'), after('Second', 'theirs'), script('First', { id: 'theirs' })])
    await here.import(text)
    expect((await here.job('Second')).schedule.job).toBe('mine')
    expect((await here.job('Third')).schedule.job).toBe((await here.job('Second')).id)
    expect(tally(await here.preview(text))).toBe('3 unchanged')
  })

  test('an export names a leader, unless two jobs have its name', async () => {
    const here = await machine()
    const follower = script('Follower', {
      also: [
        { kind: 'after', job: 'one' },
        { kind: 'after', job: 'twin' },
      ],
    })
    await here.import(jobSet([script('One', { id: 'one' }), script('Twin', { id: 'twin' }), script('Twin'), follower]))
    const { text } = await here.export()
    expect(JSON.parse(text).jobs[3].also.map(({ job }) => job)).toEqual(['One', 'twin'])
    expect(tally(await here.preview(text))).toBe('4 unchanged')
  })

  test('a cycle and a missing job are invalid, with all that hangs on them', async () => {
    const here = await machine()
    const { items } = await here.import(
      jobSet([after('A', 'B'), after('B', 'A'), after('C', 'Nobody'), after('D', 'C'), script('E')]),
    )
    expect(items.map((item) => item.status)).toEqual(['invalid', 'invalid', 'invalid', 'invalid', 'new'])
    expect(items[0].notes[0]).toContain('runs after itself')
    expect(items[3].notes[0]).toContain('"Nobody"')
  })

  test('leaving out a job that another needs imports neither', async () => {
    const here = await machine()
    await expect(here.import(jobSet([script('A'), after('B', 'A')]), { choices: { 0: 'keep' } })).rejects.toThrow(
      'Import both',
    )
    expect(await here.jobs()).toEqual([])
  })
})

describe('exclusion sets', () => {
  const using = (name: string) => script(name, { schedule: { ...daily, exclude: ['Off'] } })
  const sets = (...dates: string[]) => ({ exclusionSets: [{ name: 'Off', dates }] })

  test('an export holds the sets that its jobs use', async () => {
    const here = await machine()
    await here.import(jobSet([using('A'), script('B', { tags: ['t'] })], sets('01-14')))
    expect(JSON.parse((await here.export({ jobs: ['A'] })).text).exclusionSets).toEqual(sets('01-14').exclusionSets)
    expect(JSON.parse((await here.export({ tag: 't' })).text)).toEqual({
      tickwheel: 1,
      jobs: [expect.objectContaining({ name: 'B' })],
    })
    await expect(here.export({ tag: 'none' })).rejects.toThrow('No job has the tag "none"')
  })

  test('new dates change the jobs that use them', async () => {
    const here = await machine()
    await here.import(jobSet([using('A')], sets('01-14')), { enable: true })
    const { items } = await here.import(jobSet([using('A')], sets('01-15')))
    expect(items[0].changes).toEqual([{ field: 'list of days off Off', before: '01-14', after: '01-15' }])
    expect((await here.job('A')).state.status).toBe('scheduled')
    expect(await here.call('exclusions.list', {})).toEqual(sets('01-15').exclusionSets)
  })

  test('they never move the slots of a job that the import leaves alone', async () => {
    const here = await machine()
    await here.import(jobSet([using('Mine')], sets('01-14')))
    const theirs = jobSet([using('Theirs')], sets('01-15'))
    await here.import(theirs)
    expect(await here.call('exclusions.list', {})).toEqual([
      { name: 'Off', dates: ['01-14'] },
      { name: 'Off (imported)', dates: ['01-15'] },
    ])
    expect((await here.job('Theirs')).schedule.exclude).toEqual(['Off (imported)'])
    expect((await here.import(theirs)).written).toBe(false)
  })

  test.each([
    ['with a job that uses it', [using('Theirs')]],
    ['alone', []],
  ])('a set that no job uses yet is not replaced by one that comes %s', async (_, jobs) => {
    const here = await machine()
    await here.call('exclusions.put', { set: sets('01-14').exclusionSets[0] })
    const theirs = jobSet(jobs, sets('01-15'))
    expect(await here.preview(theirs)).toMatchObject({
      exclusionSets: ['Off (imported)'],
      notes: [
        'A different list of days off "Off" is already here. It stays, and this one arrives as "Off (imported)".',
      ],
    })
    await here.import(theirs)
    expect(await here.call('exclusions.list', {})).toEqual([
      { name: 'Off', dates: ['01-14'] },
      { name: 'Off (imported)', dates: ['01-15'] },
    ])
    expect((await here.import(theirs)).written).toBe(false)
  })

  test('working days are compared, announced and exported', async () => {
    const here = await machine()
    await here.import(jobSet([using('A')], sets('01-14')))
    const exclusionSets = [{ name: 'Off', dates: ['01-14'], workdays: ['2027-01-16'] }]
    const { items, notes } = await here.import(jobSet([using('A')], { exclusionSets }))
    expect(items[0].changes).toEqual([{ field: 'list of days off Off', after: 'working day 2027-01-16' }])
    expect(notes).toEqual(['The days of the list "Off" are replaced.'])
    expect(JSON.parse((await here.export()).text).exclusionSets).toEqual(exclusionSets)
  })
})

describe('bad files', () => {
  const good = jobSet([script('A'), script('B')])

  test.each([
    ['a newer format', jobSet([], { tickwheel: 2, more: 1 }), 'newer format 2'],
    ['other JSON', '{ "name": "x" }', 'not a job set'],
    ['a list', '[]', 'not a job set'],
    ['a misspelt top key', '{ "tickwheel": 1,\n"jbos": [] }', 'jbos (line 2): Unknown key "jbos"'],
    ['a key given twice', '{ "tickwheel": 1, "jobs": [],\n"jobs": [] }', 'Line 2: the key "jobs" is given twice'],
    ['a missing comma', '{ "tickwheel": 1\n "jobs": [] }', 'Line 2, column 2 is not valid JSON: comma expected'],
    ['an impossible excluded date', jobSet([], { exclusionSets: [{ name: 'X', dates: ['02-30'] }] }), 'does not exist'],
    ['endless nesting', '['.repeat(100_000), 'nested too deeply'],
    ['nothing', '\ufeff \r\n', 'empty'],
    ['UTF-16 with no byte-order mark', Buffer.from(good, 'utf16le'), 'not UTF-8'],
    ['a spreadsheet', 'name,time\nTea,09:00', 'no format that Tickwheel reads'],
    ['a web page', '<html><body>Hello</body></html>', 'no format that Tickwheel reads'],
    ['other settings', '[core]\neditor = vi', 'no format that Tickwheel reads'],
    ['Latin-1', Buffer.from(jobSet([script('Café')]), 'latin1'), 'not UTF-8'],
  ])('%s is refused with its cause', async (_, text, cause) => {
    const here = await machine()
    await expect(here.import(text)).rejects.toThrow(cause)
    expect(await here.jobs()).toEqual([])
  })

  test('a file that is cut anywhere says so', async () => {
    const here = await machine()
    for (let length = 1; length < good.length; length++)
      await expect(here.import(good.slice(0, length)), `${length}`).rejects.toThrow('cut short')
    expect(await here.jobs()).toEqual([])
  })

  test('a file past the limit is refused', async () => {
    await expect((await machine()).preview(Buffer.alloc(LIMITS.importBytes + 1, ' '))).rejects.toThrow('limit of 50 MB')
  })

  test('an invalid job is named with its place and cause, and the others import', async () => {
    const here = await machine()
    const { items } = await here.import(
      [
        '{ "tickwheel": 1, "jobs": [',
        '  { "name": "Typo", "schedule": { "kind": "manual" },',
        '    "action": { "kind": "script", "comand": "x" } },',
        '  { "name": "Minute", "schedule": { "kind": "cron", "expression": "61 * * * *" }, "action": { "kind": "reminder" } },',
        '  { "name": "Kind", "schedule": { "knid": "manual" }, "action": { "kind": "reminder" } },',
        '  { "id": "a", "name": "Good", "schedule": { "kind": "manual" }, "action": { "kind": "reminder" } },',
        '  { "id": "a", "name": "Again", "schedule": { "kind": "manual" }, "action": { "kind": "reminder" } },',
        '  7 ] }',
      ].join('\n'),
    )
    expect(items.map(({ line, name, notes }) => `${line} ${name}: ${notes}`)).toEqual([
      '2 Typo: action.comand (line 3): Unknown key "comand". Check its spelling.',
      expect.stringMatching(/^4 Minute: schedule.expression: "61" in the minute field/),
      expect.stringMatching(/^5 Kind: .*"knid"/),
      '6 Good: ',
      '7 Again: The id "a" is already used at line 6.',
      expect.stringMatching(/^8 Job 6: A job is an object/),
    ])
    expect((await here.jobs()).map((job) => job.name)).toEqual(['Good'])
  })

  test('a byte-order mark, CRLF, comments, trailing commas and a Markdown fence change nothing', async () => {
    const here = await machine()
    await here.import(good)
    const typed = `\ufeff\n// Mine\n${good.replace(/\}\n {2}\]/, '},\n  ]')}\n\n`.replaceAll('\n', '\r\n')
    expect(tally(await here.preview(typed))).toBe('2 unchanged')
    expect(tally(await here.preview(`\`\`\`json\n${good}\n\`\`\`\n`))).toBe('2 unchanged')
  })
})

test('10,000 jobs import in one change', async () => {
  const here = await machine()
  const text = jobSet(Array.from({ length: 10_000 }, (_, index) => script(`Job ${index}`)))
  expect((await here.import(text)).summary).toBe('Imported 10,000 jobs')
  expect(tally(await here.preview(text))).toBe('10,000 unchanged')
  await here.call('undo', {})
  expect(await here.jobs()).toEqual([])
})
