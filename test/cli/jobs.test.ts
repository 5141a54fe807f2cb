import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { applyOptions, clearOptions } from '../../main/cli/job-options/draft'
import { flagOf } from '../../main/cli/job-options/option'
import { JOB_OPTIONS } from '../../main/cli/job-options/options'
import { jobSchema } from '../../shared/job'
import { inProcessProduct } from '../support/in-process'

const words = (text: string) => text.trim().split(/\s+/)

/** The dotted paths of a schema's fields, across its variants. */
function fieldsOf(schema, path = ''): string[] {
  if (schema.wrapped) return fieldsOf(schema.wrapped, path)
  if (schema.type === 'variant') return schema.options.flatMap((option) => fieldsOf(option, path))
  if (!schema.entries || JOB_OPTIONS.some((option) => option.path === path)) return [path]
  return Object.entries(schema.entries).flatMap(([key, entry]) => fieldsOf(entry, path ? `${path}.${key}` : key))
}

describe('the options of add and edit', () => {
  test('reach every field of a job, and nothing else', () => {
    // Tickwheel sets these itself: for a timer, a reminder with no time, and a word that only looks like a password.
    const own = ['id', 'action.timer', 'schedule.timeLeft', 'schedule.untilDone', 'action.notSecret']
    // And this for a calendar's alarm.
    own.push('action.warnByClock')
    const fields = fieldsOf(jobSchema).filter((field) => !own.includes(field))
    expect(new Set(JOB_OPTIONS.map((option) => option.path))).toEqual(new Set(fields))
  })

  test.for([
    ['add X --after A --after B', '--after takes one value, and was given more than once.'],
    ['add X --manual --source . --destination a --destination b', '--destination takes one value'],
    ['add X --at 2090-01-01 --in 5m', '--at and --in do not go together.'],
    ['add X --every 1d --fixed-delay --after-done', '--fixed-delay and --after-done do not go together.'],
    ['add X --manual --command true --retry 1,200', '--retry: "1,200" is not a number.'],
    ['list --tag a --tag b', '--tag takes one value'],
    ['exclusions add A --calendar a.ics --calendar b.ics', '--calendar takes one value'],
  ])('are refused where a value would be lost: %s', async ([line, cause]) => {
    const product = inProcessProduct()
    expect(await product.run(words(line))).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) })
    expect(await product.json(['list'])).toEqual([])
  })

  test('set each policy and condition, and clear it again', async () => {
    const product = inProcessProduct()
    mkdirSync(join(product.folder, 'work'))
    await product.json(['exclusions', 'add', 'Holidays', '12-25'])
    const optional = words(`
      --tag a --tag b --fixed-delay --initial-delay 5m --tz Asia/Tokyo --start-at 2090-01-01 --end-at 2091-01-01
      --repeat 9 --days fri-mon,Wednesday --hours 9-17:30 --exclusion-set Holidays --random-delay 1m --cwd work --shell sh
      --env A=1=2 --env FROM_HERE --secret A --not-secret FROM_HERE --stdin text --warning-exit 23,24 --shard x,y --shard z
      --missed all --max-catch-up 3 --late-limit 1h --overlap queue --priority -5 --timeout 2h --retry 2 --retry-delay 10s
      --retry-factor 1.5 --retry-max-delay 1m --keep-awake --overdue-after never --needs-folder work --needs-power
      --needs-network --needs-idle 5m --needs-check true --disabled`)
    const required = ['add', 'All', '--every', '1h', '--command', 'date']
    const { job } = await product.json([...required, ...optional], { env: { FROM_HERE: 'here' } })
    const { id, state, ...fields } = job
    const work = join(product.folder, 'work')
    expect(fields).toEqual({
      name: 'All',
      enabled: false,
      tags: ['a', 'b'],
      schedule: {
        ...{ kind: 'interval', every: '1h', mode: 'delay', initialDelay: '5m', timeZone: 'Asia/Tokyo' },
        ...{ startAt: '2090-01-01', endAt: '2091-01-01', count: 9, exclude: ['Holidays'], randomDelay: '1m' },
        ...{ allowedDays: ['fri', 'sat', 'sun', 'mon', 'wed'], allowedHours: { from: '9:00', to: '17:30' } },
      },
      action: {
        ...{ kind: 'script', command: 'date', cwd: work, shell: 'sh', stdin: 'text', shards: ['x,y', 'z'] },
        ...{ env: { A: null, FROM_HERE: 'here' }, secret: { A: true, FROM_HERE: false }, warningExitCodes: [23, 24] },
      },
      ...{ missed: 'all', maxCatchUp: 3, lateLimit: '1h', overlap: 'queue', priority: -5, timeout: '2h' },
      ...{ retry: { times: 2, delay: '10s', factor: 1.5, maxDelay: '1m' }, keepAwake: true, overdueAfter: false },
      conditions: { folders: [work], mainsPower: true, network: true, idleFor: '5m', check: 'true' },
    })

    const flags = optional.filter((word) => word.startsWith('--'))
    const { stdout } = await product.run(['show', id])
    expect(flags.filter((flag) => !stdout.includes(`\n${flag}`))).toEqual([])
    expect(stdout).toMatch(/--env +A=\(secret\)/)

    const cleared = await product.json(['edit', 'All', '--clear', flags.map((flag) => flag.slice(2)).join()])
    expect(cleared.job).toEqual({
      ...{ id, name: 'All', enabled: true, state: expect.anything() },
      schedule: { kind: 'interval', every: '1h' },
      action: { kind: 'script', command: 'date' },
    })
  })

  test('keep what two kinds share when the kind changes', async () => {
    const given = (...pairs: string[][]) =>
      new Map(pairs.map(([flag, ...texts]) => [JOB_OPTIONS.find((option) => flagOf(option) === flag)!, texts]))
    const draft = {
      schedule: { kind: 'cron', expression: '0 9 * * *', dialect: 'unix', timeZone: 'UTC', count: 3 },
    } as never
    await applyOptions(
      draft,
      given(['--rrule', 'RRULE:FREQ=DAILY'], ['--dtstart', '2090-01-01'], ['--offset', '-1d,-15m']),
    )
    expect(draft).toEqual({
      schedule: {
        kind: 'recurrence',
        rule: 'FREQ=DAILY',
        start: '2090-01-01',
        offsets: ['-1d', '-15m'],
        timeZone: 'UTC',
        count: 3,
      },
    })
    await applyOptions(draft, given(['--on-wake', '']))
    expect(draft).toEqual({ schedule: { kind: 'wake' } })
    for (const [flags, schedule] of [
      [given(['--cron', '0 0 9 * * 1'], ['--dialect', 'quartz']), { expression: '0 0 9 * * 1', dialect: 'quartz' }],
      [given(['--cron', '0 0 8 * * 1']), { expression: '0 0 8 * * 1', dialect: 'quartz' }],
      [given(['--cron', '0 8 * * 1']), { expression: '0 8 * * 1' }],
      [given(['--cron', '@reboot']), { kind: 'startup' }],
    ] as const) {
      await applyOptions(draft, flags)
      expect(draft).toEqual({ schedule: { kind: 'cron', ...schedule } })
    }
    expect(() => clearOptions(draft, ['on-wake'])).toThrow('in place of --on-wake')
  })

  test('give the zone to each schedule of the job, and take it from each', async () => {
    const product = inProcessProduct()
    const zones = async (...args) => {
      const { job } = await product.json(args)
      return [job.schedule, ...job.also].map(({ timeZone }) => timeZone)
    }
    const also = ['--also', 'fridays at 17:00', '--also', 'on wake']
    expect(await zones('add', 'Z', '--cron', '0 9 * * *', ...also, '--tz', 'UTC')).toEqual(['UTC', 'UTC', undefined])
    expect(await zones('edit', 'Z', '--tz', 'Asia/Tokyo')).toEqual(['Asia/Tokyo', 'Asia/Tokyo', undefined])
    expect(await zones('edit', 'Z', '--clear', 'tz')).toEqual([undefined, undefined, undefined])
  })

  test('change one rule of retention, and leave the others as they were', async () => {
    const product = inProcessProduct()
    for (const folder of ['from', 'to']) mkdirSync(join(product.folder, folder))
    const keep = async (line) => (await product.json(words(line))).job.action.keep
    expect(await keep('add A --manual --source from --destination to')).toBeUndefined()
    expect(await keep('edit A --timeout 1h')).toBeUndefined()
    expect(await keep('edit A --keep-last 5')).toEqual({ last: 5, hourly: 24, daily: 30, weekly: 13, monthly: 60 })
    expect(await keep('edit A --clear keep-last')).toEqual({ last: 3, hourly: 24, daily: 30, weekly: 13, monthly: 60 })
    expect(await keep('add B --manual --source from --destination to --keep-last 2')).toEqual({ last: 2 })
    expect(await keep('add C --manual --source from --destination to --keep-deleted 7d')).toEqual({ deleted: '7d' })
    expect(await keep('edit C --keep-deleted never')).toEqual({ deleted: false })
    expect(await keep('edit B --keep-daily 3')).toEqual({ last: 2, daily: 3 })
  })

  test('name the option and the cause, and save nothing', async () => {
    const product = inProcessProduct()
    const refusals = {
      '--every soon': /--every: "soon" is not a duration/,
      '--every 1h --cron @daily': /--every and --cron do not go together/,
      '--every 1h --dialect unix': /--dialect does not apply/,
      '--at 2020-01-01': /--at: .*(past|passed)/,
      '--cron @daily --tz Mars/Olympus': /not a known time zone/,
      '--manual --command date --cwd missing': /--cwd: .*missing/,
      '--manual --source .': /--destination is missing/,
      '--manual --priority high': /--priority: "high" is not a number/,
      '--manual --name=': /--name: The name cannot be empty/,
      '--manual --timout 1h': /Did you mean --timeout/,
    }
    for (const [options, cause] of Object.entries(refusals))
      expect(await product.run(['add', 'Job', ...words(options)])).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringMatching(cause),
      })
    expect(await product.json(['list'])).toEqual([])
  })
})

describe('a phrase', () => {
  test('is previewed from the given now, in the given zone', async () => {
    const product = inProcessProduct({ TZ: 'Asia/Kathmandu' })
    const preview = words('--dry-run --tz Europe/Berlin --from 2027-01-13T14:00 --count 2')
    expect(await product.json(['add', 'rent last day of every month 9am', ...preview])).toMatchObject({
      job: { name: 'rent' },
      next: ['2027-01-31T08:00:00.000Z', '2027-02-28T08:00:00.000Z'],
    })
    expect(await product.json(['list'])).toEqual([])
  })

  test('can give the time of --at', async () => {
    const args = words('add Tea --at 14:20 --dry-run --tz Asia/Tokyo --from 2027-01-13T14:00')
    const product = inProcessProduct()
    const { stdout, stderr } = await product.run([...args, '--json'])
    expect([JSON.parse(stdout).next, stderr]).toEqual([['2027-01-13T05:20:00.000Z'], ''])
    expect(await product.json(['list'])).toEqual([])
  })

  test('takes options beside it, and a program that lies in the current folder', async () => {
    const product = inProcessProduct()
    writeFileSync(join(product.folder, 'sync.sh'), '')
    const { job } = await product.json(['add', 'every day at 2:30 $ ./sync.sh', '--timeout', '1h', '--name', 'Sync'])
    expect(job).toMatchObject({ name: 'Sync', timeout: '1h', action: { command: './sync.sh', cwd: product.folder } })
    await product.json(['edit', 'Sync', '--random-delay', '1m', '--days', 'mon'])
    const edited = await product.json(['edit', 'Sync', '--when', 'every 15 minutes'])
    expect(edited.job).toMatchObject({ id: job.id, timeout: '1h', schedule: { kind: 'interval', every: '15m' } })
    expect(edited.job.schedule).toEqual({ kind: 'interval', every: '15m', randomDelay: '1m' })
    expect(await product.run(['edit', 'Sync', '--when', 'every day but not really'])).toMatchObject({ status: 2 })
  })
})

test.each(['with', 'without'])('jobs are paused, skipped, removed and brought back %s an engine', async (mode) => {
  const product = inProcessProduct()
  if (mode === 'with') await product.serve()
  const added = await product.run(['add', 'Sync', '--every', '1d', '--command', 'date', '--json'])
  expect(added.stderr.includes('nothing will fire until')).toBe(mode === 'without')
  const { next } = JSON.parse(added.stdout)
  const stateAfter = async (...args: string[]) => {
    await product.json(args)
    return (await product.json(['list']))[0]?.state
  }
  expect(await stateAfter('skip', 'Sync')).toMatchObject({ next: next[1], skipped: [{ due: next[0] }] })
  expect(await stateAfter('unskip', 'Sync')).toMatchObject({ next: next[0], skipped: [] })
  expect(await stateAfter('pause', 'Sync', '--until', '2090-01-01T09:00')).toMatchObject({
    status: 'paused',
    pausedUntil: '2090-01-01T08:00:00.000Z',
  })
  expect(await stateAfter('resume', 'Sync')).toMatchObject({ status: 'scheduled' })
  expect(await stateAfter('disable', 'Sync')).toMatchObject({ status: 'disabled' })
  expect(await stateAfter('remove', 'Sync')).toBeUndefined()
  expect(await stateAfter('undo')).toMatchObject({ status: 'disabled' })
  await product.json(['pause', '--for', '2h'])
  const { scriptsPaused } = await product.json(['status'])
  expect((Date.parse(scriptsPaused.until) - Date.now()) / 3_600_000).toBeCloseTo(2, 1)
})

test('settings and exclusion sets are changed one entry at a time', async () => {
  const product = inProcessProduct()
  expect(await product.json(['settings', 'pool-size', '8'])).toEqual({ poolSize: 8 })
  expect(await product.run(['settings', 'poolSize', '0'])).toMatchObject({ status: 2 })
  expect(await product.json(['settings'])).toMatchObject({ poolSize: 8, theme: 'system' })
  expect(await product.json(['settings', 'poolSize', '--reset'])).toEqual({ poolSize: 4 })
  await product.json(['exclusions', 'add', 'Holidays', '12-25', '01-01'])
  await product.json(['exclusions', 'remove', 'holidays', '01-01'])
  expect(await product.json(['exclusions'])).toEqual([{ name: 'Holidays', dates: ['12-25'] }])
})

test("renewing China's days keeps those that were added to the set", async () => {
  const product = inProcessProduct()
  await product.json(['exclusions', 'china'])
  const [{ name, dates, workdays }] = await product.json(['exclusions'])
  await product.json(['exclusions', 'add', name, '2090-01-02'])
  await product.json(['exclusions', 'add', name, '--workdays', '2090-01-07'])
  await product.json(['exclusions', 'china'])
  expect(await product.json(['exclusions'])).toMatchObject([
    { dates: [...dates, '2090-01-02'], workdays: [...workdays, '2090-01-07'] },
  ])
})

describe('edit', () => {
  test('--when keeps what its words do not name of the same kind of event', async () => {
    const product = inProcessProduct()
    await product.json(['add', 'Scan', '--on-change', product.folder, '--match', '*.pdf', '--command', 'true'])
    await product.json(words('add Tell --after Scan --on failure --command true'))
    const scan = await product.json(['edit', 'Scan', '--when', `when ${product.folder} changes`])
    const tell = await product.json(['edit', 'Tell', '--when', 'after Scan'])
    expect([scan.job.schedule.match, tell.job.schedule.on]).toEqual([['*.pdf'], 'failure'])
  })

  test('leaves a skipped time out of the next ones', async () => {
    const product = inProcessProduct()
    const { next } = await product.json(words('add Sync --every 1d --command true --count 3'))
    await product.json(words('skip Sync'))
    expect((await product.json(words('edit Sync --timeout 1m --count 2'))).next).toEqual(next.slice(1))
  })
})

test('upcoming says when a stretch holds more than it lists', async () => {
  const product = inProcessProduct()
  await product.json(words('add Sync --every 1h --command true'))
  const { stdout, stderr } = await product.run(words('--json upcoming --until 4200d'))
  expect(JSON.parse(stdout)).toHaveLength(100_000)
  expect(stderr).toContain('Only the first 100,000 are listed.')
})
