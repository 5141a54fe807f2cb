// An edit changes what the user touched, and nothing else.
import type { Page } from '@playwright/test'
import fc from 'fast-check'
import type { JobInput } from '../../shared/job'
import { setAt } from '../../shared/tree'
import { until } from '../support/product'
import { button, choose, edit, field, fill, folder, save, stored, unfold } from './editor-page'
import { expect, test } from './fixtures'

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true })
const oneOf = fc.constantFrom
const merged = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects))

const limits = some({
  timeZone: oneOf('Asia/Kolkata', 'America/New_York'),
  startAt: oneOf('2020-02-03', '2021-03-04T05:06:07Z'),
  endAt: oneOf('2098-01-01', '2099-06-01T12:00:30+05:45'),
  count: oneOf(99_999),
  allowedDays: oneOf(['sun', 'fri', 'mon', 'thu'], ['mon', 'tue', 'wed', 'thu', 'fri']),
  allowedHours: oneOf({ from: '6:00', to: '24:00' }, { from: '08:00:30', to: '02:00' }),
  exclude: oneOf(['Holidays']),
  onExcluded: oneOf('skip', 'after'),
  randomDelay: oneOf('90s', '0s'),
})
const patterns = oneOf(
  { kind: 'interval', every: '1d90m', mode: 'rate', initialDelay: '0s' },
  { kind: 'cron', expression: '0,30  09 * * 5,7' },
  { kind: 'cron', expression: '0 15 10 ? * 6L', dialect: 'quartz' },
  { kind: 'cron', expression: '0 9 29 2 *', dialect: 'unix' },
  { kind: 'recurrence', start: '2020-01-03T09:00:00', rule: 'FREQ=WEEKLY;INTERVAL=2' },
  {
    kind: 'recurrence',
    start: '2020-01-15T09:00',
    rule: 'FREQ=MONTHLY;INTERVAL=3',
    times: ['9:00'],
    offsets: ['-15m'],
  },
)
const schedules = fc.oneof(
  { weight: 4, arbitrary: merged(patterns, limits) },
  {
    weight: 1,
    arbitrary: oneOf(
      { kind: 'once', at: '2099-01-01T08:00:30.5+05:45' },
      { kind: 'wake' },
      { kind: 'after', job: 'leader', on: 'success' },
    ),
  },
)
const common = some({
  enabled: fc.boolean(),
  tags: oneOf(['a, b', 'c'], []),
  missed: oneOf('once', 'all'),
  lateLimit: oneOf('100m'),
})
const running = some({
  overlap: oneOf('skip', 'queue'),
  priority: oneOf(0, -7),
  timeout: oneOf('3600s'),
  retry: oneOf({ times: 0 }, { times: 2, factor: 1.5, delay: '60s' }),
  conditions: oneOf({}, { network: false, idleFor: '90s' }),
  keepAwake: fc.boolean(),
  overdueAfter: oneOf(false, '36h'),
})

function anyJob(source: string, destination: string): fc.Arbitrary<JobInput> {
  const action = (fixed, optional) => merged(fc.constant(fixed), some(optional)).map((action) => ({ action }))
  const reminder = action(
    { kind: 'reminder' },
    { message: oneOf('a\r\nb '), sound: fc.boolean(), urgent: fc.boolean(), warnBefore: oneOf(['168h', '90s']) },
  )
  const script = action(
    { kind: 'script', command: ' true\r\n' },
    {
      env: oneOf({ API_TOKEN: 'hunter2', TEXT: 'a\nb' }),
      secret: oneOf({ GONE: true }),
      shards: oneOf([], [' a', '']),
    },
  )
  const backup = action(
    { kind: 'backup', sources: [source], destination },
    { keep: oneOf({ last: 5 }, { daily: 0, monthly: 6 }), exclude: oneOf(['a ', '*.tmp']) },
  )
  const named = schedules.map((schedule) => ({ name: 'Subject', schedule }))
  return merged(named, common, fc.oneof(reminder, merged(script, running), merged(backup, running)))
}

const typing = (label: string, text: string) => (page: Page) => fill(page, { [label]: text })
const repeats = ({ schedule }) => ['interval', 'cron', 'recurrence'].includes(schedule.kind)
const isA = (kind: string) => (job) => job.action.kind === kind
const takesTime = (job) => job.action.kind !== 'reminder'

/** Where each edit applies, how it is made, and the one value that it should change. */
const EDITS = [
  [() => true, typing('Name', 'Renamed'), 'name', 'Renamed'],
  [() => true, typing('Skip when later than', '7h'), 'lateLimit', '7h'],
  [() => true, (page) => choose(page, 'When times were missed', 'Skip them'), 'missed', 'skip'],
  [(job) => job.tags?.length, typing('Tags', 'a, b, c, d'), 'tags', ['a, b', 'c', 'd']],
  [
    (job) => job.enabled !== false,
    (page) => page.getByRole('switch', { name: 'Enabled', exact: true }).click(),
    'enabled',
    false,
  ],
  [repeats, typing('Number of times', '88,888'), 'schedule.count', 88_888],
  [repeats, typing('Random delay, up to', '7s'), 'schedule.randomDelay', '7s'],
  [repeats, typing('Time zone', 'Europe/Lisbon'), 'schedule.timeZone', 'Europe/Lisbon'],
  [(job) => repeats(job) && !job.schedule.endAt, typing('Ends', '2097-01-01'), 'schedule.endAt', '2097-01-01'],
  [(job) => job.schedule.allowedHours, typing('Only from', '07:00'), 'schedule.allowedHours.from', '07:00'],
  [(job) => job.schedule.every, typing('Every', '5h'), 'schedule.every', '5h'],
  [
    (job) => job.schedule.expression?.startsWith('0 9 29'),
    typing('Time', '11:05'),
    'schedule.expression',
    '5 11 29 2 *',
  ],
  [(job) => job.schedule.kind === 'after', (page) => choose(page, 'When it', 'Fails'), 'schedule.on', 'failure'],
  [isA('reminder'), typing('Link to open', 'https://example.org'), 'action.link', 'https://example.org'],
  [(job) => job.action.warnBefore, typing('Early reminder, how long before', '3'), 'action.warnBefore.0', '3d'],
  [isA('script'), typing('Standard input', 'text'), 'action.stdin', 'text'],
  [(job) => job.action.env, typing('Value of TEXT', 'c'), 'action.env.TEXT', 'c'],
  [(job) => job.action.keep, typing('Weekly', '9'), 'action.keep.weekly', 9],
  [takesTime, typing('Priority', '3'), 'priority', 3],
  [takesTime, typing('Retries', '4'), 'retry.times', 4],
  [takesTime, typing('This command succeeds', 'true'), 'conditions.check', 'true'],
] as const

for (const seed of [1, 2])
  test(`changing one field of a random job changes that field alone (seed ${seed})`, async ({
    page,
    engine,
    product,
    open,
  }) => {
    test.slow()
    await engine.call('exclusions.put', { set: { name: 'Holidays', dates: ['12-25'] } })
    await engine.call('jobs.save', {
      job: { id: 'leader', name: 'Leader', schedule: { kind: 'manual' }, action: { kind: 'reminder' } },
    })
    const jobs = anyJob(folder(product.folder, 'in'), folder(product.folder, 'out'))
    await open('#/jobs')
    for (const [index, [applies, change, path, value]] of EDITS.entries()) {
      const [job] = fc.sample(
        jobs.filter((job) => Boolean(applies(job))),
        { seed: 1000 * seed + index, numRuns: 1 },
      )
      const name = `Subject ${index}`
      const { id, state } = (await engine.call('jobs.save', { job: { ...job, name } })).job
      if (state.next) await engine.call('jobs.skip', { job: id })
      const [expected, before] = [await stored(engine, id), await engine.call('jobs.get', { job: id })]
      setAt(expected, path, value)

      await edit(page, name)
      await change(page)
      await save(page)
      expect(await stored(engine, id), `${path} of ${JSON.stringify(job)}`).toStrictEqual(expected)
      const after = await engine.call('jobs.get', { job: id })
      if (!path.startsWith('schedule') && path !== 'enabled')
        expect([after.state.next, after.state.skipped], path).toEqual([before.state.next, before.state.skipped])
      await engine.call('jobs.remove', { jobs: [id] })
    }
  })

test('opening and saving a job changes nothing', async ({ page, engine, product, open }) => {
  const reminder = {
    kind: 'reminder',
    message: 'a\r\nb ',
    sound: false,
    nagEvery: '90s',
    link: 'https://example.org',
  } as const
  const jobs: JobInput[] = [
    {
      id: 'first',
      name: 'Instant',
      schedule: { kind: 'once', at: '2099-01-01T08:00:30.5+05:45' },
      action: reminder,
      priority: 0,
    },
    {
      name: 'Picked',
      schedule: { kind: 'cron', expression: '0,30  09 * * 7', endAt: '2099-01-01' },
      action: reminder,
      missed: 'once',
      tags: ['a, b'],
    },
    {
      name: 'Quartz',
      enabled: false,
      schedule: {
        kind: 'cron',
        expression: '0 15 10 ? * 6L',
        dialect: 'quartz',
        allowedHours: { from: '9:00', to: '24:00' },
      },
      action: reminder,
    },
    {
      name: 'Calendar',
      schedule: {
        kind: 'recurrence',
        start: '2020-01-02T09:00:00',
        rule: 'FREQ=WEEKLY;INTERVAL=2',
        times: ['9:00'],
        dates: ['2099-01-01T10:00Z'],
        exceptDates: ['2098-01-01'],
        offsets: ['-15m'],
      },
      action: {
        kind: 'backup',
        sources: [folder(product.folder, 'in')],
        destination: folder(product.folder, 'out'),
        keep: {},
      },
      overdueAfter: false,
    },
    {
      name: 'Follower',
      schedule: { kind: 'after', job: 'first', on: 'failure' },
      action: {
        kind: 'script',
        command: 'test "$API_TOKEN" = hunter2',
        env: { API_TOKEN: 'hunter2', TEXT: 'a\nb' },
        secret: { GONE: true },
        shards: [],
      },
      retry: { times: 0 },
      conditions: {},
    },
  ]
  for (const job of jobs) await engine.call('jobs.save', { job })
  await open('#/jobs')
  for (const { name } of jobs) {
    const before = await stored(engine, name)
    await button(page, name).click()
    await unfold(page, 'More options')
    if (name === 'Follower') await expect(field(page, 'After the job')).toHaveValue('Instant')
    await save(page)
    expect(await stored(engine, name)).toStrictEqual(before)
  }
  await engine.call('jobs.run', { job: 'Follower' })
  await until(async () => (await engine.call('jobs.get', { job: 'Follower' })).state.recent.length)
  expect((await engine.call('jobs.get', { job: 'Follower' })).state.recent).toEqual(['succeeded'])
})
