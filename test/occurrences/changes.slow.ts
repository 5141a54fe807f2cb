// A real folder and its watcher, under the engine on a fake clock. Whatever befalls the runs, no changed path is dropped.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { until } from '../support/product'
import { cron, script, World } from '../support/world'

/** Long enough for a burst to reach the engine. One that takes longer only makes for another story. */
const BURST_MS = 150

class Folder {
  world = new World()
  path = join(this.world.folder, 'in')
  written = []
  /** The paths that each run was given. */
  given = new Map()
  isFailing = false
  hour = 0
  match = ['*.pdf']

  constructor(private overlap) {}

  async open() {
    const { world } = this
    mkdirSync(this.path)
    // The files' own times are real, so the fake clock stays behind them.
    world.now = Date.now() - 100 * 86_400_000
    world.fails = (_, { id, variables }) => {
      this.given.set(id, readFileSync(variables.TICKWHEEL_CHANGES, 'utf8').split('\n'))
      return this.isFailing
    }
    await world.open()
    await this.save()
  }

  save() {
    const schedule = { kind: 'change', folders: [this.path], match: this.match, settle: '0s' }
    const rest = { also: [cron(`0 ${this.hour} * * *`)], overlap: this.overlap, retry: { times: 1, delay: '2d' } }
    return this.world.add('job', schedule, script('sleep 5m'), rest)
  }

  async write() {
    this.written.push(join(this.path, `${this.written.length}.pdf`))
    writeFileSync(this.written.at(-1), 'text')
    await sleep(BURST_MS)
  }

  /** Those that no successful run was given. */
  outstanding() {
    const successes = this.world.records('job').filter(({ outcome }) => outcome === 'succeeded')
    const handled = successes.flatMap(({ id }) => this.given.get(id))
    return this.written.filter((path) => !handled.includes(path))
  }
}

const STEPS = {
  write: (folder) => folder.write(),
  fail: (folder) => (folder.isFailing = !folder.isFailing),
  finish: ({ world }) => world.pass('6m'),
  timedSlot: ({ world }) => world.sleep('1d').then(() => world.pass('1m')),
  runNow: ({ world }) => world.call('jobs.run', { job: 'job' }),
  stop: ({ world }) => world.call('jobs.stop', { job: 'job' }),
  quit: ({ world }) => world.restart(),
  editOtherTrigger: (folder) => (folder.hour++, folder.save()),
  editMatch: (folder) => (folder.match.push(`*.${folder.match.length}`), folder.save()),
}

test('every changed path reaches a run that succeeds', { timeout: 600_000 }, async () => {
  const steps = fc.array(fc.constantFrom('write', 'write', ...Object.keys(STEPS)), { maxLength: 10, size: 'max' })
  const stories = fc.asyncProperty(fc.constantFrom('skip', 'replace'), steps, async (overlap, names) => {
    const folder = new Folder(overlap)
    const { world } = folder
    try {
      await folder.open()
      // Once the first file has started a run, the watcher is known to be there.
      await folder.write()
      await until(() => world.started.length > 0)
      for (const name of names) await STEPS[name](folder)
      folder.isFailing = false
      for (let tries = 0; tries < 100 && folder.outstanding().length > 0; tries++) {
        await world.pass('6m')
        await sleep(BURST_MS)
        await world.call('jobs.run', { job: 'job' })
      }
      expect(folder.outstanding()).toEqual([])
    } finally {
      await world.dispose()
    }
  })
  await fc.assert(stories, { seed: 25, numRuns: 12 })
})

async function failedOnce() {
  const folder = new Folder('skip')
  await folder.open()
  folder.isFailing = true
  await folder.write()
  await until(() => folder.world.started.length > 0)
  await folder.world.pass('6m')
  await folder.world.sleep('1d')
  await folder.world.pass('6m')
  await folder.world.call('jobs.stop', { job: 'job' })
  folder.isFailing = false
  return folder
}

test('the files of a failed run can be given up from its alert', async ({ onTestFinished }) => {
  const { world, given } = await failedOnce()
  onTestFinished(() => world.dispose())
  const [{ offers }] = await world.inbox()
  await world.call(offers[0].call, offers[0].input)
  const { runs } = await world.call('jobs.run', { job: 'job' })
  expect([given.get(runs[0].id), await world.inbox()]).toEqual([[''], []])
})

test('an edit makes news of no file that the job did not watch before', async ({ onTestFinished }) => {
  const folder = new Folder('skip')
  const { world, path, given } = folder
  onTestFinished(() => world.dispose())
  await folder.open()
  await world.quit()
  await folder.write()
  writeFileSync(join(path, 'notes.txt'), 'text')
  await sleep(50)
  world.now = Date.now()
  await world.open('edit')
  folder.match = ['*']
  await folder.save()
  await world.restart()
  const paths = () => [...given.values()].flat().filter(Boolean)
  await until(() => world.pass('6m').then(() => paths().length > 0))
  expect(paths()).toEqual(folder.written)
})
