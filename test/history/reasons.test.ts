// History and the timeline say why nothing ran. The clock starts on Wednesday 13 January 2027, at 14:00 in Berlin.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openService } from '../../main/api/service'
import { Occurrences } from '../../main/engine/slots/occurrences'
import { nodePlatform } from '../../main/system/node-platform'
import { unwrap } from '../../shared/problem'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { cron, every, iso, once, START, World } from '../support/world'

const told = ({ outcome, due, count, reason }) =>
  `${iso(due).slice(8, 16)} ${outcome === 'succeeded' ? 'ran' : reason}${count ? ` x${count}` : ''}`

async function history(world, input = {}) {
  const runs = []
  for (let page = await world.call('history.list', input); ;) {
    expect(page.runs.length).toBeLessThanOrEqual(input.limit ?? 50)
    runs.push(...page.runs)
    if (!page.cursor) return runs.map(told)
    page = await world.call('history.list', { ...input, cursor: page.cursor })
  }
}

const holidays = (world, ...dates) =>
  world.call('exclusions.put', { set: { name: 'Holidays', dates }, replaces: 'Holidays', overwrite: true })

test('a holiday has its place in History, on pages of any size, and stays true when the set changes', async () => {
  const world = await World.start()
  await holidays(world, '2027-01-14', '2027-01-16..2027-01-17')
  await world.add('job', cron('0 9 * * *', { exclude: ['Holidays'] }))
  await world.pass('5d')
  const expected = [
    '18T08:00 ran',
    '17T08:00 Excluded by Holidays.',
    '16T08:00 Excluded by Holidays.',
    '15T08:00 ran',
    '14T08:00 Excluded by Holidays.',
  ]
  for (const limit of [1, 2, 3, 50]) expect(await history(world, { limit })).toEqual(expected)
  await holidays(world, '2027-01-15')
  await world.restart()
  expect(await history(world, { job: 'job' })).toEqual(expected)
  expect(await history(world, { search: 'holidays' })).toHaveLength(3)
  expect(await history(world, { outcomes: ['succeeded'] })).toHaveLength(2)

  const [lane] = (await world.call('timeline', { from: START, until: world.now })).lanes
  expect(lane.bars.map(({ run }) => told(run)).reverse()).toEqual(expected)
  const { id: runId } = lane.bars[0].run
  expect(told(await world.call('runs.get', { jobId: 'job', runId }))).toBe(expected.at(-1))
})

test('the slots of a disabled job are one series, while it is disabled and afterwards', async () => {
  const world = await World.start()
  await world.add('job', every('1h'))
  await world.add('once', once('2027-01-13T16:30Z'))
  await world.pass('90m')
  await world.call('jobs.enable', { jobs: ['job', 'once'], enabled: false })
  await world.pass('3h')
  const expected = ['13T16:30 The job was disabled.', '13T15:00 The job was disabled. x3', '13T14:00 ran']
  expect(await history(world)).toEqual(expected)
  await world.call('jobs.enable', { jobs: ['job', 'once'], enabled: true })
  await world.pass('1h')
  expect(await history(world)).toEqual(['13T18:00 ran', ...expected])
})

test('a pause that is still in force gives its reason', async () => {
  const world = await World.start()
  await world.add('job', every('1h'))
  await world.call('jobs.pause', { jobs: ['job'] })
  await world.pass('150m')
  expect(await history(world)).toEqual(['13T14:00 The job was paused. x2'])
  const [lane] = (await world.call('timeline', { from: START, until: world.now })).lanes
  expect(lane.bars).toMatchObject([{ count: 2, run: { reason: 'The job was paused.' } }])
})

test('a search ignores accents and colour codes, and a pruned log says so', async () => {
  const product = scratchProduct()
  const service = await openService({ home: product.home, access: 'live', platform: nodePlatform() })
  onTestFinished(() => service.close())
  const call = async (name, input) => unwrap(await service.call(name, input))
  async function run(id, text) {
    const action = {
      kind: 'script',
      command: `"${process.execPath}" -`,
      stdin: `process.stdout.write(${JSON.stringify(text)})`,
    }
    await call('jobs.save', { job: { id, name: id, schedule: { kind: 'manual' }, action } })
    const ids = { jobId: id, runId: (await call('jobs.run', { job: id })).runs[0].id }
    await until(async () => (await call('runs.log', ids)).done)
    return ids
  }
  const runs = [await run('loud', 'disk \x1b[38:5:31mfull\x1b[0m at the Cafe\u0301'), await run('silent', '')]
  const found = async (search) => (await call('history.list', { search })).runs.length
  expect([await found('disk full'), await found('the café'), await found('cafe'), await found('31m')]).toEqual([
    1, 1, 1, 0,
  ])

  const { state, ...loud } = await call('jobs.get', { job: 'loud' })
  await call('jobs.save', { job: { ...loud, name: 'Renamed' } })
  expect([await found('renamed'), await found('loud')]).toEqual([1, 1])

  const pruned = () => Promise.all(runs.map(async (ids) => (await call('runs.log', ids)).pruned))
  expect(await pruned()).toEqual([undefined, undefined])
  rmSync(join(product.home, 'logs'), { recursive: true })
  expect(await pruned()).toEqual([true, undefined])
})

test('an absence that ended seconds after a slot is not why its run was late', async () => {
  const world = await World.start()
  world.machine.mains = false
  await world.add('job', once('2027-01-13T14:00Z'), undefined, { conditions: { mainsPower: true } })
  await world.restart('1h5s')
  await world.pass('2h')
  world.machine.mains = true
  await world.pass('1m')
  expect(world.records('job')[0].reason).toMatch(/, because it was waiting for mains power\.$/)
})

test('an edit that is on disk is answered as made, though putting it into force fails', async () => {
  const world = await World.start()
  await world.add('job', cron('0 15 * * *'))
  const broken = vi.spyOn(Occurrences.prototype, 'followEdit').mockImplementation(() => {
    throw new Error('broken')
  })
  onTestFinished(() => broken.mockRestore())
  await world.add('job', cron('0 16 * * *'))
  expect(await world.inbox()).toMatchObject([{ title: 'Tickwheel met an internal error', message: 'broken' }])
  await world.pass('3h')
  expect(world.starts('job')).toEqual(['15:00'])
})

test('a move is not redone for an occurrence that has since run at another time', async () => {
  const world = await World.start()
  await world.add('job', cron('0 18 * * *'))
  const move = await world.call('jobs.move', { job: 'job', to: Date.parse('2027-01-13T19:00Z') })
  const undo = await world.call('undo', { id: move.undoId })
  await world.add('job', cron('0 15 * * *'))
  await world.pass('2h')
  await world.add('job', cron('0 9 * * *'))
  await expect(world.call('undo', { id: undo.undoId })).rejects.toThrow('has already passed')
  await world.pass('6h')
  expect(world.starts('job')).toEqual(['14:00'])
})
