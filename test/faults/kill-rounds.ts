import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import type { JobInput } from '../../shared/job'
import { isOpen } from '../../shared/run'
import { until, type Product, type Served } from '../support/product'
import { expectEachSecondOnce, historyOf, linesOf, reminderIn, repeated, script } from './trial'

/** Their slots are spread over the second, so that a kill at any moment finds a run in some stage. */
const TICKERS = ['tick 0', 'tick 1', 'tick 2', 'tick 3']
const IMPORT_SIZE = 5

/** What the engine has acknowledged, and so must never lose. */
interface Acknowledged {
  edit: number
  imports: number[]
  reminders: string[]
}

function seededRandom(seed: number): () => number {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
}

function note(name: string, message: string): JobInput {
  return { id: name, name, schedule: { kind: 'manual' }, action: { kind: 'reminder', message } }
}

async function addJobs(product: Product, served: Served): Promise<void> {
  await served.call('jobs.save', { job: note('edited', '0') })
  for (const name of TICKERS) {
    const command = `echo "$TICKWHEEL_DUE $TICKWHEEL_RUN" >> "${name}"; sleep 0.2`
    await served.call('jobs.save', { job: script(product, name, command, { overlap: 'allow', missed: 'all' }) })
    await sleep(230)
  }
  // It outlives most engines that start it. The kernel frees its lock only when it has really ended.
  const survivor =
    'exec 9> survivor.lock; flock -n 9 || echo "$TICKWHEEL_RUN" >> doubled; echo ran >> survivor; sleep 2'
  await served.call('jobs.save', { job: script(product, 'survivor', survivor) })
}

let serial = 0

/** Edits, imports and adds reminders until the engine is gone. */
async function streamChanges(served: Served, acknowledged: Acknowledged): Promise<void> {
  const repeat = async (pauseMs: number, change: (number: number) => Promise<unknown>) => {
    for (; ; await sleep(pauseMs)) {
      try {
        await change(++serial)
      } catch (error) {
        // `fetch` fails with a TypeError; anything else is the engine's own answer.
        if (error instanceof TypeError) return
        throw error
      }
    }
  }
  await Promise.all([
    repeat(5, async (number) => {
      await served.call('jobs.save', { job: note('edited', String(number)) })
      acknowledged.edit = number
    }),
    repeat(700, async (number) => {
      const jobs = Array.from({ length: IMPORT_SIZE }, (_, index) => note(`import ${number} ${index}`, 'imported'))
      await served.call('transfer.import', { base64: btoa(JSON.stringify({ tickwheel: 1, jobs })) })
      acknowledged.imports.push(number)
    }),
    repeat(400, async (number) => {
      await served.call('jobs.save', { job: reminderIn(`reminder ${number}`, 3000) })
      acknowledged.reminders.push(`reminder ${number}`)
    }),
  ])
}

async function expectNoEditLost(served: Served, acknowledged: Acknowledged): Promise<void> {
  const { jobs } = await served.call('jobs.list', { limit: 100_000 })
  const edited = jobs.find((job) => job.name === 'edited')!.action as { message: string }
  expect(Number(edited.message)).toBeGreaterThanOrEqual(acknowledged.edit)
  const sizes = new Map(acknowledged.imports.map((number) => [number, 0]))
  for (const [kind, number] of jobs.map((job) => job.name.split(' ')))
    if (kind === 'import') sizes.set(Number(number), (sizes.get(Number(number)) ?? 0) + 1)
  expect([...sizes].filter(([, size]) => size !== IMPORT_SIZE)).toEqual([])
}

async function expectPromiseKept(product: Product, served: Served, acknowledged: Acknowledged): Promise<number> {
  await until(async () => {
    const { jobs } = await served.call('jobs.list', { search: 'reminder', limit: 100_000 })
    return jobs.every((job) => job.state.next === undefined)
  })
  const inbox = async () => (await served.call('inbox.list', { limit: 100_000 })).items
  const reminders = (await inbox()).filter((item) => item.kind === 'reminder')
  const titles = reminders.map((item) => item.title)
  expect(acknowledged.reminders.filter((name) => !titles.includes(name))).toEqual([])
  expect([...repeated(titles), ...reminders.filter((item) => item.count !== 1)]).toEqual([])
  expect((await inbox()).filter((item) => item.kind === 'notice')).toEqual([])

  await served.call('jobs.enable', { jobs: [...TICKERS, 'survivor'], enabled: false })
  await until(async () => (await served.call('status', {})).open.length === 0)
  expect(linesOf(product, 'survivor').length).toBeGreaterThan(0)
  expect(linesOf(product, 'doubled')).toEqual([])
  expectEachSecondOnce(await historyOf(served, 'survivor'))

  let interrupted = 0
  for (const name of TICKERS) {
    const runs = await historyOf(served, name)
    const starts = linesOf(product, name).map((line) => line.split(' '))
    const outcomes = new Map(runs.map((run) => [run.id, run.outcome]))
    expect(repeated(starts.map(([due]) => due))).toEqual([])
    expect(starts.filter(([, id]) => !['succeeded', 'interrupted'].includes(outcomes.get(id!)!))).toEqual([])
    expect(runs.filter((run) => isOpen(run.outcome))).toEqual([])
    expectEachSecondOnce(runs)
    interrupted += runs.filter((run) => run.outcome === 'interrupted').length
  }
  return interrupted
}

/** Kills `serve` at random moments while jobs fire and changes stream in, and then holds it to the promise. */
export async function killRounds(product: Product, rounds: number, seed: number) {
  const random = seededRandom(seed)
  const acknowledged: Acknowledged = { edit: 0, imports: [], reminders: [] }
  let served = await product.serve()
  await addJobs(product, served)
  for (let round = 0; round < rounds; round++) {
    const changes = streamChanges(served, acknowledged)
    await Promise.race([changes, sleep(random() * 1000)])
    expect(await served.stop('SIGKILL')).toMatchObject({ status: 'SIGKILL', stderr: '' })
    await changes
    if (round % 5 === 1) {
      // And once more in the middle of its recovery.
      const starting = product.start(['serve'])
      await sleep(50 + random() * 300)
      starting.child.kill('SIGKILL')
      await starting.ended
    }
    served = await product.serve()
    await expectNoEditLost(served, acknowledged)
  }
  const interrupted = await expectPromiseKept(product, served, acknowledged)
  return { interrupted, imports: acknowledged.imports.length, reminders: acknowledged.reminders.length }
}
