// The commands before and after a run, pings and a run's own variables, through the built command.
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

const TIDY = 'echo "after $TICKWHEEL_OUTCOME"'

async function monitor() {
  const rig = { url: '', seen: [], status: 200 as number | undefined }
  const server = createServer(async (request, response) => {
    rig.seen.push(request.url + (await request.toArray()).join(''))
    if (rig.status) response.writeHead(rig.status).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void (server.closeAllConnections(), server.close()))
  rig.url = `http://127.0.0.1:${server.address().port}/check-id`
  return rig
}

function filesWith(folder, text) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files
    .filter((file) => readFileSync(join(file.parentPath, file.name), 'utf8').includes(text))
    .map(({ name }) => name)
}

describe.skipIf(process.platform === 'win32').each(['with', 'without'])('%s an engine', (mode) => {
  async function prepared(command, ...options) {
    const product = scratchProduct({ SHELL: '/bin/sh' })
    if (mode === 'with') await product.serve()
    await product.json(['add', 'Job', '--manual', '--cwd', '.', '--command', command, ...options])
    return {
      product,
      edit: (...changes) => product.json(['edit', 'Job', ...changes]),
      run: (...more) => product.run(['run', 'Job', ...more]),
    }
  }

  test('the commands before and after are part of the run, and neither’s failure is hidden', async () => {
    const { product, edit, run } = await prepared(
      'echo main',
      '--run-before',
      'echo "before $TOKEN"',
      '--run-after',
      TIDY,
      '--env',
      'TOKEN=hunter2hunter2',
    )
    expect(await run()).toMatchObject({ status: 0, stdout: 'before ********\nmain\nafter succeeded\n' })
    await edit('--run-before', 'exit 3')
    expect(await run()).toMatchObject({ status: 1, stdout: 'after failed\n' })
    await edit('--clear', 'run-before', '--run-after', 'exit 4')
    expect(await run()).toMatchObject({ status: 1, stdout: 'main\n' })
    expect(
      (await product.json(['history'])).map(({ outcome, reason, exitCode }) => [outcome, reason, exitCode]),
    ).toEqual([
      ['failed', 'Exited with status 0. The command after it failed. Exited with status 4.', 4],
      ['failed', 'The command before it failed, so it did not run. Exited with status 3.', 3],
      ['succeeded', 'Exited with status 0.', 0],
    ])
  })

  test('Stop and the time limit end any step, and the last still tidies up', async () => {
    const { product, edit, run } = await prepared(
      'echo main',
      '--run-before',
      'echo first; sleep 600',
      '--run-after',
      TIDY,
    )
    const started = product.start(['run', 'Job'])
    await until(() => started.output.stdout === 'first\n')
    await product.json(['stop', 'Job'])
    expect(await started.ended).toMatchObject({ status: 1, stdout: expect.stringMatching(/after stopped\n$/) })
    await edit('--timeout', '1s')
    expect(await run()).toMatchObject({ status: 1, stdout: expect.stringMatching(/after timed-out\n$/) })
    await edit('--clear', 'run-before', '--run-after', 'sleep 600')
    expect((await run()).stderr).toMatch(/timed-out.*The command after it did not finish/)
  })

  test('a monitor hears of each start and end, and of nothing else', async () => {
    const { url, seen } = await monitor()
    const { product, edit, run } = await prepared('echo private; exit $TICKWHEEL_SHARD', '--ping', `${url}/?create=1`)
    await run()
    await until(() => seen.length === 2)
    await edit('--shard', '1', '--shard', '0')
    await run()
    await until(() => seen.length === 4)
    await edit('--shard', '0', '--shard', '00')
    await run()
    await until(() => seen.length === 6)
    const [start, success, fail] = ['start', '', 'fail'].map((end) => `/check-id/${end}?create=1`)
    expect(seen).toEqual([start, success, start, fail, start, success])
    expect(filesWith(product.home, 'check-id')).toEqual(['secrets.json'])
  })

  test('a ping that is refused, or never answered, is noted and does not hold up the run', async () => {
    const rig = await monitor()
    const { product, run } = await prepared('echo main', '--ping', rig.url)
    rig.status = 404
    expect(await run()).toMatchObject({ status: 0 })
    const noted = await until(async () => /\[.*\]/.exec((await product.json(['logs', 'Job'])).text))
    expect(noted[0]).toContain('The ping could not be sent. The server answered with status 404.')
    if (mode === 'with')
      expect(await product.json(['inbox'])).toMatchObject([{ title: 'Job could not ping its monitor' }])
    rig.status = undefined
    const { outcome, startedAt, endedAt } = await product.json(['run', 'Job'])
    expect(outcome).toBe('succeeded')
    expect(Date.parse(endedAt) - Date.parse(startedAt)).toBeLessThan(5000)
  })

  test('--env holds for that run alone, and its values are kept nowhere', async () => {
    const { product, run } = await prepared(
      'echo "$MODE $API_TOKEN"',
      '--env',
      'MODE=real',
      '--run-before',
      'echo $MODE',
    )
    const { stdout } = await run('--env', 'MODE=dry', '--env', 'API_TOKEN=hunter2hunter2')
    expect(stdout).toBe('dry\ndry ********\n')
    expect((await run()).stdout).toBe('real\nreal \n')
    expect(filesWith(product.home, 'hunter2')).toEqual([])
  })
})

test.skipIf(process.platform === 'win32')('one job dumps and backs up, and travels in a job set', async () => {
  const { url, seen } = await monitor()
  const product = scratchProduct({ SHELL: '/bin/sh' })
  const at = (name) => join(product.folder, name)
  mkdirSync(at('drive'))
  const dump = `mkdir -p ${at('dumps')} && echo "$PGPASSWORD" | wc -c > ${at('dumps/shop.sql')}`
  const how = [
    '--source',
    'dumps',
    '--destination',
    'drive',
    '--run-before',
    dump,
    '--env',
    'PGPASSWORD=hunter2hunter2',
  ]
  await product.json(['add', 'Shop', '--manual', ...how, '--ping', url])
  expect(await product.json(['run', 'Shop'])).toMatchObject({ outcome: 'succeeded' })
  expect(filesWith(at('drive'), '15\n')).toContain('shop.sql')

  const { stdout: exported } = await product.run(['export'])
  expect(JSON.parse(exported).jobs).toMatchObject([{ runBefore: dump, ping: null }])
  writeFileSync(at('set.json'), exported.replace('"ping": null', `"ping": "${url}"`))
  expect((await product.json(['import', 'set.json', '--dry-run'])).items).toMatchObject([{ status: 'same' }])
  writeFileSync(at('set.json'), exported.replace('mkdir -p', `touch ${at('pwned')}; mkdir -p`))
  expect((await product.run(['import', 'set.json', '--dry-run'])).stdout).toContain('touch')
  await product.run(['import', 'set.json', '--on-conflict', 'replace'])
  expect(await product.run(['run', 'Shop'])).toMatchObject({ stderr: expect.stringContaining('not approved') })
  expect(existsSync(at('pwned'))).toBe(false)
  await product.json(['enable', 'Shop'])
  await product.json(['run', 'Shop'])
  expect(seen).toEqual(['/check-id/start', '/check-id', '/check-id/start', '/check-id'])
})

test.skipIf(process.platform === 'win32')('status --check, and a chain under its leader', async () => {
  const product = scratchProduct({ SHELL: '/bin/sh' })
  await product.json(['add', 'Dump', '--cron', '0 3 * * *', '--command', 'exit 1'])
  await product.json(['add', 'Other', '--manual', '--command', 'true'])
  await product.json(['add', 'Copy', '--after', 'Dump', '--command', 'true'])
  await product.json(['add', 'Report', '--after', 'Copy', '--command', 'true'])
  const names = (await product.run(['list'])).stdout.match(/^.*?(?=\s+script)/gm)
  expect(names).toEqual(['Dump', '↳ Copy', '↳ ↳ Report', 'Other'])
  expect((await product.run(['upcoming', '--limit', '1'])).stdout).toContain('then Copy and Report')

  const check = () => product.run(['status', '--check'])
  expect(await check()).toMatchObject({ status: 1, stdout: expect.stringContaining('not running') })
  await product.serve()
  expect(await check()).toMatchObject({ status: 0, stdout: '' })
  await product.run(['run', 'Dump'])
  expect(await check()).toMatchObject({ status: 1, stdout: 'Dump: failing\n' })
})
