// Real folders, a real engine and real scripts.
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Product, until } from '../support/product'

vi.setConfig({ testTimeout: 120_000 })

const LIST = '{ sed "s|^$PWD/in/||" "$TICKWHEEL_CHANGES" | sort | tr "\\n" " "; echo; } >> runs'

async function watching({ command = LIST, ...schedule } = {}, rest = {}) {
  const product = new Product()
  onTestFinished(() => product.dispose())
  const path = (name = '') => join(product.folder, 'in', name)
  const write = (name, text = 'text') => {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), text)
  }
  write('old.txt')
  const rig = {
    product,
    path,
    write,
    served: await product.serve(),
    /** What each run so far was given. */
    runs: () =>
      existsSync(path('../runs'))
        ? readFileSync(path('../runs'), 'utf8')
            .split('\n')
            .slice(0, -1)
            .map((line) => line.trim())
        : [],
    /** Waits until that many runs have ended. */
    async after(count) {
      await until(async () => rig.runs().length >= count && (await rig.served.call('status', {})).open.length === 0)
      return rig.runs()
    },
  }
  const action = { kind: 'script', command, cwd: product.folder, shell: '/bin/sh' }
  const job = {
    name: 'Job',
    schedule: { kind: 'change', folders: [path()], settle: '1s', ...schedule },
    action,
    ...rest,
  }
  await rig.served.call('jobs.save', { job })
  return rig
}

test('a burst is one run, once its files have stopped growing, with the paths as data and no partial download', async () => {
  const { path, write, after } = await watching({ settle: '3s' })
  write('a b/$(touch pwned).txt')
  write('film.mkv.crdownload')
  write('paper.pdf', '')
  write('paper.pdf.part')
  write('bill.pdf', '')
  write('bill.Xy3kQ9aB.pdf.part')
  for (let step = 0; step < 20; step++) {
    appendFileSync(path('growing.iso'), 'more')
    await sleep(200)
  }
  expect(await after(1)).toEqual(['a b/$(touch pwned).txt growing.iso'])
  expect(existsSync(path('../pwned'))).toBe(false)
  chmodSync(path('old.txt'), 0o600)
  renameSync(path('film.mkv.crdownload'), path('film.mkv'))
  renameSync(path('paper.pdf.part'), path('paper.pdf'))
  renameSync(path('bill.Xy3kQ9aB.pdf.part'), path('bill.pdf'))
  expect((await after(2))[1]).toBe('bill.pdf film.mkv paper.pdf')
})

test('patterns choose the files, a tree that is moved in is watched whole, and a removal counts', async () => {
  const { path, write, after } = await watching({ match: ['*.pdf', 'notes/*.md'] })
  for (const name of ['x.txt', 'deep/X.PDF', 'notes/a.md', 'other/notes/b.md', '../tree/a/b/c.pdf']) write(name)
  renameSync(path('../tree'), path('tree'))
  expect(await after(1)).toEqual(['deep/X.PDF notes/a.md tree/a/b/c.pdf'])
  write('tree/a/b/d.pdf')
  expect((await after(2))[1]).toBe('tree/a/b/d.pdf')
  renameSync(path('tree'), path('../tree'))
  expect((await after(3))[2]).toBe('')
})

test('changes made while it was closed or killed are caught up once', async () => {
  const rig = await watching()
  const { product, write, after } = rig
  write('first')
  await after(1)
  for (const [index, signal] of ['SIGTERM', 'SIGKILL'].entries()) {
    await rig.served.stop(signal)
    write(signal)
    rig.served = await product.serve()
    await after(2 + index)
  }
  await rig.served.stop()
  rig.served = await product.serve()
  write('last')
  expect(await after(4)).toEqual(['first', 'SIGTERM', 'SIGKILL', 'last'])
})

test('changes during a run or a pause are not lost, and become one run afterwards', async () => {
  const { served, path, write, runs, after } = await watching({
    command: `${LIST}; until [ -e go ]; do sleep 0.05; done`,
  })
  write('a')
  await until(() => runs().length === 1)
  for (const name of ['b', 'c']) {
    write(name)
    await sleep(1500)
  }
  await served.call('jobs.pause', {})
  writeFileSync(path('../go'), '')
  await until(async () => (await served.call('status', {})).waitingCount === 1)
  await served.call('jobs.resume', {})
  expect((await after(2)).join(' ')).toBe('a b c')
})

test('a folder that vanishes starts nothing, and is watched again when it returns', async () => {
  const { path, write, after } = await watching()
  write('a')
  await after(1)
  renameSync(path(), path('../away'))
  await sleep(2500)
  writeFileSync(path('../away/b'), '')
  renameSync(path('../away'), path())
  expect(await after(2)).toEqual(['a', 'b'])
  rmSync(path(), { recursive: true })
  write('c')
  await until(async () => (await after(3)).includes('c'))
  write('d')
  await until(async () => (await after(4)).includes('d'))
})

test('a path is watched wherever it comes to lead: past a parent that was replaced, and through a link', async () => {
  const { served, path, write, after } = await watching()
  for (const name of ['proj/inbox/old', '../real/one', '../real/two']) write(name, name)
  symlinkSync(path('../real/one'), path('link'))
  await after(1)
  const { state, ...job } = await served.call('jobs.get', { job: 'Job' })
  const schedule = { kind: 'change', folders: [path('proj/inbox'), path('link')], settle: '1s' }
  await served.call('jobs.save', { job: { ...job, schedule } })
  write('../real/one', 'changed')
  expect((await after(2))[1]).toBe('link')

  renameSync(path('proj'), path('proj.old'))
  write('proj/inbox/new')
  expect((await after(3))[2]).toBe('proj/inbox/new')

  rmSync(path('link'))
  symlinkSync(path('../real/two'), path('link'))
  expect((await after(4))[3]).toBe('link')
  write('../real/two', 'changed again')
  expect((await after(5))[4]).toBe('link')
})

test('a job that files away what it was given is not started by that, and Run now gives it an empty list', async () => {
  const { served, write, after } = await watching({ command: `${LIST}; xargs rm -f < "$TICKWHEEL_CHANGES"` })
  write('a')
  await after(1)
  await sleep(2500)
  write('b')
  expect(await after(2)).toEqual(['a', 'b'])
  await served.call('jobs.run', { job: 'Job' })
  expect(await after(3)).toEqual(['a', 'b', ''])
})

test('a job that keeps setting itself off is disabled and alerts, while a busy folder is not', async () => {
  const [loop, busy] = await Promise.all([
    watching({ settle: '0s', command: `${LIST}; date +%N > in/out` }),
    watching({ settle: '0s', command: `${LIST}; sleep 0.3` }),
  ])
  const writing = setInterval(() => busy.write('log', String(Date.now())), 150)
  onTestFinished(() => clearInterval(writing))
  loop.write('a')
  await until(async () => (await loop.served.call('jobs.get', { job: 'Job' })).enabled === false, 100_000)
  const { items } = await loop.served.call('inbox.list', {})
  expect(items).toMatchObject([{ title: 'Job keeps setting itself off', message: expect.stringContaining('in/out') }])
  await until(() => busy.runs().length > 10, 100_000)
  expect((await busy.served.call('inbox.list', {})).items).toEqual([])

  expect((await loop.product.run(['answer', 'Job', '1'])).stdout).toContain('Enabled Job')
  expect((await loop.served.call('inbox.list', {})).items).toEqual([])
})

test('two jobs that set each other off are stopped', async () => {
  const { product, served, write } = await watching({ settle: '0s', command: 'date +%N > other/out' })
  const other = join(product.folder, 'other')
  mkdirSync(other)
  const action = { kind: 'script', command: 'date +%N > in/out', cwd: product.folder, shell: '/bin/sh' }
  await served.call('jobs.save', {
    job: { name: 'Other', schedule: { kind: 'change', folders: [other], settle: '0s' }, action },
  })
  write('a')
  const { title } = await until(async () => (await served.call('inbox.list', {})).items[0], 100_000)
  expect(title).toMatch(/^(?:Job|Other) keeps setting itself off$/)
})

test('a job that its follower sets off is stopped', async () => {
  const { product, served, write } = await watching({ settle: '0s', command: 'true' })
  const action = { kind: 'script', command: 'sleep 0.5; date +%N > in/out', cwd: product.folder, shell: '/bin/sh' }
  await served.call('jobs.save', { job: { name: 'Next', schedule: { kind: 'after', job: 'Job' }, action } })
  write('a')
  const { title } = await until(async () => (await served.call('inbox.list', {})).items[0], 100_000)
  expect(title).toBe('Job keeps setting itself off')
})

test('a failure shows its last lines with secrets masked, and a job can alert whenever it prints', async () => {
  const { served } = await watching()
  const run = async (name, command, rest) => {
    const action = { kind: 'script', command, shell: '/bin/sh', env: { API_TOKEN: 'hunter2hunter2' } }
    await served.call('jobs.save', { job: { name, schedule: { kind: 'manual' }, action, ...rest } })
    await served.call('jobs.run', { job: name })
    await until(async () => (await served.call('status', {})).open.length === 0)
  }
  await run('Silent', 'true', { alertOn: 'output' })
  await run('Plain', 'echo fine')
  await run('Chatty', 'echo hello', { alertOn: 'output' })
  await run('Broken', 'seq 100; echo "denied: $API_TOKEN"; exit 3')
  const { items } = await served.call('inbox.list', {})
  expect(items).toMatchObject([
    { title: 'Broken failed', output: expect.stringMatching(/^97\n98\n99\n100\ndenied: /) },
    { title: 'Chatty printed something', output: 'hello' },
  ])
  expect(JSON.stringify(items)).not.toContain('hunter2')
})
