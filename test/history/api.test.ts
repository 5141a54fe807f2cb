import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openService } from '../../main/api/service'
import { nodePlatform } from '../../main/system/node-platform'
import { HOUR_MS } from '../../shared/duration'
import { unwrap } from '../../shared/problem'
import { posix, scratchFolder } from '../script/rig'
import { until } from '../support/product'

test.runIf(posix)("a run is followed live, and its history outlives the job's removal", async () => {
  const cwd = scratchFolder()
  const service = await openService({ home: join(cwd, 'data'), access: 'live', platform: nodePlatform() })
  onTestFinished(() => service.close())
  const call = async (name, input) => unwrap(await service.call(name, input))
  const command = 'echo "key $API_KEY"; until [ -e go ]; do sleep 0.1; done; echo finished'
  const action = { kind: 'script', shell: '/bin/sh', command, cwd, env: { API_KEY: 'hunter2' } }
  await call('jobs.save', {
    job: { id: '../sync', name: '=Sync', schedule: { kind: 'interval', every: '1h' }, action },
  })
  const run = { jobId: '../sync', runId: (await call('jobs.run', { job: '=sync' })).runs[0].id }

  await until(async () => (await call('runs.log', run)).text)
  expect(await call('runs.log', run)).toEqual({ text: 'key ********\n', offset: 13, done: false })
  expect((await call('history.list', { search: 'KEY *' })).runs).toMatchObject([{ outcome: 'running' }])
  writeFileSync(join(cwd, 'go'), '')
  await until(async () => (await call('runs.log', run)).done)
  expect((await call('runs.log', { ...run, offset: 13 })).text).toBe('finished\n')
  expect((await call('history.list', { search: 'hunter2' })).runs).toEqual([])
  const { lanes } = await call('timeline', { from: Date.now() - HOUR_MS, until: Date.now() + 2.5 * HOUR_MS })
  expect(lanes).toMatchObject([{ jobName: '=Sync', bars: [{ count: 1, run: { id: run.runId } }], slots: [{}, {}] }])

  await call('jobs.remove', { jobs: ['=Sync'] })
  for (const job of ['=sync', '../sync'])
    expect((await call('history.list', { job })).runs).toMatchObject([{ id: run.runId, outcome: 'succeeded' }])
  expect(await call('runs.get', run)).toMatchObject({ jobName: '=Sync', exitCode: 0 })
  expect(await call('jobs.stats', { job: '../sync' })).toMatchObject({ successRate: 1 })
  expect((await call('history.csv', {})).text.split('\r\n')[1]).toMatch(/^'=Sync,succeeded,/)
  await expect(call('history.list', { job: 'Synk' })).rejects.toThrow('There is no job named "Synk".')
  await expect(call('runs.get', { ...run, runId: 'unknown' })).rejects.toThrow('no run with the id')
})
