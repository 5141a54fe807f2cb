// Each folder under fixtures/data was written by the product in that format version, and is never edited.
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { iso, START, World } from '../support/world'
import { storedSecrets } from './stored-secrets'

async function opened(version, now = START, zone = 'Europe/Berlin') {
  const world = await World.start('read')
  Object.assign(world, { now, zone })
  cpSync(fileURLToPath(new URL(`../fixtures/data/${version}`, import.meta.url)), world.folder, { recursive: true })
  await world.quit()
  await world.open('edit')
  return world
}

test('format 1 opens whole: jobs, settings, secrets, history, logs, inbox and undo', async () => {
  const world = await opened(1)
  expect(world.service.notices).toEqual([])
  const { jobs } = await world.call('jobs.list')
  expect(jobs.map(({ name, state }) => `${name}: ${state.status}`)).toEqual([
    'Sync: scheduled',
    'Broken: paused',
    'Nightly: scheduled',
    'recycling: scheduled',
    'tea: waiting',
    'Report: on-demand',
    'true: needs-approval',
  ])
  // The 14th is in the exclusion set, and the 17th was skipped.
  expect([jobs[0].state.next, jobs[2].state.next]).toEqual(['2027-01-15T01:30Z', '2027-01-24T02:00Z'].map(Date.parse))
  expect((await world.call('settings.get')).poolSize).toBe(2)
  expect(await world.inbox()).toMatchObject([{ title: 'Broken failed' }, { title: 'tea', snoozedUntil: 1801467099268 }])

  // The slots that have come due since the folder was written are listed too.
  const runs = (await world.call('history.list')).runs.filter((run) => run.startedAt)
  expect(runs.map((run) => run.jobName)).toEqual(['tea', 'Nightly', 'Broken', 'Report', 'Sync'])
  expect((await world.call('runs.log', { jobId: runs[4].jobId, runId: runs[4].id })).text).toMatch(/^synced with /)
  expect(await storedSecrets(world.home, jobs[0].id)).toEqual({ API_TOKEN: 'example-value' })
  expect(readFileSync(join(world.home, 'jobs.json'), 'utf8')).toContain('"label":"Backup","mayMove":true')
  expect((await world.call('undo')).summary).toBe('Undid: Deleted Old')
  expect(await world.call('copies.list')).toContainEqual({ date: '2027-01-02', jobCount: 0 })
})

test('format 1 leaves no secret value in the job list, its spare or its copies', async () => {
  const world = await opened(1)
  const lists = readdirSync(world.home, { recursive: true }).filter((name) => /jobs.*json/.test(name))
  expect(lists).toHaveLength(3)
  for (const name of lists) expect(readFileSync(join(world.home, name), 'utf8')).not.toContain('example-value')
})

test('the undo steps of format 1 go back one by one to an empty list', async () => {
  const world = await opened(1)
  await world.restart()
  const undo = async () => (await world.call('undo')).summary
  expect([await undo(), (await world.state('Old')).status]).toEqual(['Undid: Deleted Old', 'scheduled'])
  expect([await undo(), (await world.state('Nightly')).skipped]).toEqual([expect.stringContaining('Skipped'), []])
  expect([await undo(), (await world.state('Broken')).status]).toEqual(['Undid: Paused Broken', 'scheduled'])
  while ((await world.service.call('undo', {})).ok);
  expect([(await world.call('jobs.list')).total, await world.call('exclusions.list')]).toEqual([0, []])
})

test('format 1 goes on where it stopped, and its snapshot restores', async () => {
  const world = await opened(1)
  await world.restart()
  expect(world.records().filter((run) => run.jobName === 'tea')).toHaveLength(1)
  expect(world.started.map((run) => run.jobName)).toEqual(['Sync', 'Report'])
  const to = join(world.folder, 'restored')
  expect(await world.call('backups.restore', { target: join(world.folder, 'Backup'), to })).toMatchObject({
    files: 1,
    skipped: [],
  })
  expect(readFileSync(join(to, 'Documents/letter.txt'), 'utf8')).toBe('A letter.\n')
})

test('format 2 opens whole, and goes on where it stopped', async () => {
  const world = await opened(2)
  expect(world.service.notices).toEqual([])
  const { jobs } = await world.call('jobs.list')
  const line = ({ name, state }) => `${name}: ${state.status} ${state.next ? iso(state.next).slice(5, 16) : '-'}`
  expect(jobs.map(line)).toEqual([
    'Sync: scheduled 01-15T01:30',
    'Broken: paused -',
    'Retry: waiting -',
    'Report: scheduled 01-22T10:54',
    'Nightly: scheduled 01-24T02:00',
    'Plants: scheduled 01-22T10:54',
    'Rent: scheduled 02-02T10:00',
  ])
  expect(await world.inbox()).toMatchObject([
    { title: 'Broken failed', message: 'Exited with status 3.', output: 'no route' },
    { title: 'Rent', snoozedUntil: Date.parse('2027-01-20T09:00Z') },
  ])
  expect((await world.call('history.list', { job: 'Plants' })).runs).toMatchObject([{ answeredAt: expect.any(Number) }])
  expect(await storedSecrets(world.home, 'sync')).toEqual({ API_TOKEN: 'example-value' })
  expect(await world.call('channels.list')).toMatchObject([{ name: 'Log' }])

  const to = join(world.folder, 'restored')
  await world.call('backups.restore', { target: join(world.folder, 'Backup'), to })
  expect(readFileSync(join(to, 'Documents/letter.txt'), 'utf8')).toBe('A letter.\n')

  await world.restart()
  expect(world.started.map((run) => run.jobName)).toEqual(['Sync'])
  expect((await world.call('undo')).summary).toBe('Undid: Deleted Old')
  while ((await world.service.call('undo', {})).ok);
  expect((await world.call('jobs.list')).total).toBe(0)
})

// Both tell the same story, and were written at 11:00 UTC on 15 January, just after a flight from Berlin to London.
describe.each(['2-occurrences', '3'])(
  'format %s, with occurrences that were skipped, moved and done early',
  (folder) => {
    const open = () => opened(folder, Date.parse('2027-01-15T11:00Z'), 'Europe/London')
    const fixture = (name) => fileURLToPath(new URL(`../fixtures/data/${folder}/data/${name}`, import.meta.url))
    const told = async (world, job) =>
      (await world.call('history.list', { job })).runs
        .map(({ due, reason, startedAt }) => `${iso(due).slice(8, 16)} ${startedAt ? 'ran' : reason}`)
        .sort()
    const goOn = async (world, until) => {
      await world.restart()
      while (world.now < Date.parse(until)) await world.sleep('1h').then(() => world.pass('1m'))
    }

    test.each([
      ['as it is', () => {}],
      [
        'after a crash that left the old job list',
        (world) => cpSync(fixture('jobs.json'), join(world.home, 'jobs.json')),
      ],
      [
        'without its checkpoint',
        (world) => ['state.json', 'state.json.spare'].forEach((name) => rmSync(join(world.home, name))),
      ],
    ])('goes on %s', async (_, harm) => {
      const world = await open()
      await world.quit()
      harm(world)
      const lists = []
      world.fails = (job, { variables }) =>
        job.id === 'filer' && !lists.push(readFileSync(variables.TICKWHEEL_CHANGES, 'utf8'))
      await goOn(world, '2027-01-17T19:30Z')
      expect((await told(world, 'sync')).slice(2)).toEqual([
        '15T18:00 ran',
        '16T18:00 You skipped this time.',
        '17T10:00 ran',
      ])
      expect((await told(world, 'pill')).slice(2)).toEqual([
        '15T21:00 You marked it done before it was due.',
        '16T21:00 ran',
      ])
      expect((await told(world, 'plants')).slice(1)).toEqual(['17T11:00 ran'])
      expect(await told(world, 'call')).toEqual(['15T10:30 ran'])
      expect(await told(world, 'twice')).toEqual([
        '14T13:00 ran',
        '15T13:00 ran',
        '15T21:00 ran',
        '16T13:00 ran',
        '17T13:00 ran',
      ])
      expect(await told(world, 'office')).toEqual([
        '14T08:00 Excluded by Holidays.',
        expect.stringMatching(/^15T.* Excluded by Holidays/),
        '16T09:00 ran',
      ])
      expect(await told(world, 'off')).toEqual(['13T19:00 The job was disabled.', '14T19:00 The job was disabled.'])
      expect(lists).toEqual(['/tmp/tickwheel-in/bill.pdf\n'])
    })

    test('has each of them undone', async () => {
      const world = await open()
      const next = async (job) => iso((await world.state(job)).next).slice(8, 16)
      const undo = async (job) => [(await world.call('undo')).notes, await next(job)]
      expect(await undo('pill')).toEqual([[], '15T21:00'])
      expect(await undo('tea')).toEqual([[], '16T16:00'])
      expect(await undo('plants')).toEqual([[], '16T15:00'])
      await world.call('undo')
      await world.call('undo')
      const { slots } = await world.call('upcoming.list', { job: 'sync', limit: 3 })
      expect(slots.map(({ due, skipped }) => skipped ?? iso(due).slice(8, 16))).toEqual([
        '15T18:00',
        '16T18:00',
        '17T18:00',
      ])
    })

    test('has an early Done taken back from History', async () => {
      const world = await open()
      for (const jobId of ['pill', 'plants', 'tea']) {
        const { runs } = await world.call('history.list', { job: jobId })
        await world.call('inbox.reopen', { jobId, runId: runs.find(({ isAhead }) => isAhead).id })
      }
      // Format 2 had deleted the one-off, so it comes back at the instant of its record.
      const { slots } = await world.call('upcoming.list', { until: Date.parse('2027-01-16T17:00Z') })
      const reminders = slots.filter(({ kind }) => kind === 'reminder')
      expect(reminders.map(({ jobId, due }) => `${jobId} ${iso(due).slice(8, 16)}`)).toEqual([
        'pill 15T21:00',
        'plants 16T15:00',
        `tea ${folder === '3' ? '16T16:00' : '16T15:00'}`,
      ])
    })
  },
)
