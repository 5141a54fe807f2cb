import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, test, type TestContext } from 'vitest'
import { until, type Product, type Served } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { expectEachSecondOnce, historyOf, isRoot, linesOf, repeated, script, TICKWHEEL, works } from './trial'

interface Fault {
  name: string
  isPossible: boolean
  cause: RegExp
  prepare(product: Product, context: TestContext): Promise<{ begin(): void; end(): void; command?: string[] }>
}

/** Root writes anywhere unless it gives this right up. */
const BOUND_BY_MODES = ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override']

const FAULTS: Fault[] = [
  {
    name: 'a full disk',
    isPossible: works('unshare', '-rm', 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()),
    cause: /disk .*is full/,
    /** A 1 MB file system in a mount namespace of its own, which ends with the process that holds it. */
    async prepare(product, { onTestFinished }) {
      const folder = join(product.folder, 'disk')
      mkdirSync(folder)
      const holder = spawn('unshare', [
        '-rm',
        'sh',
        '-c',
        'mount -t tmpfs -o size=1m tmpfs "$0" && echo && cat',
        folder,
      ])
      onTestFinished(() => void holder.stdin.end())
      await once(holder.stdout, 'data')
      const disk = `/proc/${holder.pid}/root${folder}`
      product.home = join(disk, 'data')
      return {
        begin: () => expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(2 ** 21))).toThrow('ENOSPC'),
        end: () => rmSync(join(disk, 'filler')),
      }
    },
  },
  {
    name: 'a read-only folder',
    isPossible:
      process.platform !== 'win32' && (!isRoot || works(BOUND_BY_MODES[0]!, ...BOUND_BY_MODES.slice(1), 'true')),
    cause: /read-only|permission|not writable/i,
    async prepare(product, { onTestFinished }) {
      const chmod = (mode: string) => () => void execFileSync('chmod', ['-R', mode, product.home])
      onTestFinished(chmod('u+w'))
      return { begin: chmod('u-w'), end: chmod('u+w'), command: isRoot ? [...BOUND_BY_MODES, ...TICKWHEEL] : TICKWHEEL }
    },
  },
]

const note = (name: string) => ({ job: { name, schedule: { kind: 'manual' }, action: { kind: 'reminder' } } }) as const

async function reminderCount(served: Served): Promise<number> {
  const { items } = await served.call('inbox.list', {})
  return items.filter((item) => item.title === 'Stretch').reduce((sum, item) => sum + item.count, 0)
}

for (const fault of FAULTS)
  describe.skipIf(!fault.isPossible).concurrent(fault.name, () => {
    test.for(['while the engine runs', 'when it starts'])(
      '%s: edits fail, reminders appear, all resumes',
      async (when, context) => {
        const product = scratchProduct({}, context)
        const { begin, end, command } = await fault.prepare(product, context)
        let served = await product.serve([], { command })
        await served.call('jobs.save', { job: script(product, 'tick', 'echo $TICKWHEEL_DUE >> starts; echo output') })
        await served.call('jobs.save', { job: { ...note('Stretch').job, schedule: { kind: 'interval', every: '1s' } } })
        await until(() => linesOf(product, 'starts').length > 0)

        if (when === 'when it starts') await served.stop()
        begin()
        if (when === 'when it starts') {
          const refused = await product.run(['add', 'Refused', '--manual'], { command })
          expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(fault.cause) })
          expect(await product.json(['list'], { command })).toHaveLength(2)
          // Only a terminal is told the window's address when the file for it cannot be written.
          served = await product.serve([], { command, terminal: true })
        }
        await expect(served.call('jobs.save', note('Refused'))).rejects.toThrow(fault.cause)
        expect(await until(async () => (await served.call('status', {})).storageProblem)).toMatch(fault.cause)
        const shown = await reminderCount(served)
        await until(async () => (await reminderCount(served)) > shown + 1)

        end()
        const started = linesOf(product, 'starts').length
        await served.call('jobs.save', note('Accepted'))
        await until(() => linesOf(product, 'starts').length > started + 1)
        expect((await served.call('status', {})).storageProblem).toBeUndefined()
        await until(async () =>
          (await product.run(['status', '--json'], { command })).stdout.includes('"engineRunning": true'),
        )

        await served.stop()
        served = await product.serve([], { command })
        const { jobs } = await served.call('jobs.list', { sort: 'name' })
        expect(jobs.map((job) => job.name)).toEqual(['Accepted', 'Stretch', 'tick'])
        expect(repeated(linesOf(product, 'starts'))).toEqual([])
        expectEachSecondOnce(await historyOf(served, 'tick'))
        expectEachSecondOnce(await historyOf(served, 'Stretch'))
        await served.stop()
      },
    )
  })
