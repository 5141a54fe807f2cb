import manifest from '../../package.json' with { type: 'json' }
import { actionKind } from '../../shared/action'
import { t } from '../../shared/messages/say'
import { msg } from '../../shared/messages/text'
import { Failure, InvalidInput } from '../../shared/problem'
import { withStoredSecrets } from '../../shared/secrets'
import { itemId } from '../engine/alerts/items'
import { isPausedAt, type StoredJob } from '../store/catalog/stored-job'
import { identifyProcess } from '../system/processes'
import { wasUpdated } from '../system/build'
import type { Handlers } from './context'
import { refuseUnrunnable } from './jobs/save'

const OPEN_RUNS_SHOWN = 50

function checkRunnable(stored: StoredJob, env: object | undefined): void {
  refuseUnrunnable(stored)
  if (env && !actionKind(stored.job.action).takesWorker)
    throw new InvalidInput(msg('This is for scripts and backups: a reminder runs nothing.'), 'env')
}

export const runHandlers: Handlers<
  | 'status'
  | 'conditions.measurable'
  | `jobs.${'run' | 'passedOver' | 'stop' | 'dropChanges' | 'test'}`
  | `runs.${'stop' | 'claim' | 'report'}`
> = {
  status({ catalog, clock, engine, home, ledger: { problem, state } }) {
    const open = engine.isLive ? engine.openRuns() : engine.unrecordedRuns()
    const listed = [...catalog.jobs.values()].filter((stored) => !stored.finishedAt && !catalog.calendarOf(stored))
    const running = open.filter((run) => run.outcome === 'running')
    const waiting = open.filter((run) => run.outcome === 'waiting')
    return {
      engineRunning: engine.isLive,
      version: manifest.version,
      dataFolder: home,
      zone: engine.zone,
      zoneDataVersion: process.versions.tz ?? 'unknown',
      jobCount: listed.length + catalog.calendars.filter(({ holidays }) => !holidays).length,
      kinds: [...new Set(Array.from(catalog.jobs.values(), ({ job }) => job.action.kind))],
      scriptsPaused: isPausedAt(catalog.scriptsPause, clock.wallMs()) ? catalog.scriptsPause : undefined,
      quietUntil: engine.inbox.quietUntil(),
      open: [...running, ...waiting].slice(0, OPEN_RUNS_SHOWN),
      runningCount: running.length,
      waitingCount: waiting.length,
      inboxCount: [...state.inbox.values()].filter((item) => item.snoozedUntil === undefined).length,
      wasUpdated: wasUpdated(),
      storageProblem: problem && msg('Runs cannot be recorded, so scripts and backups wait: {problem}.', { problem }),
    }
  },

  async 'jobs.run'({ catalog, engine }, { job, env }) {
    const stored = catalog.find(job)
    checkRunnable(stored, env)
    const runs = await engine.runNow(stored, env)
    await engine.flushed()
    return { runs }
  },

  'jobs.passedOver': ({ catalog, engine }, { job }) => engine.passedOver(catalog.find(job)),

  async 'conditions.measurable'({ platform }) {
    const [isMetered, wifiNames] = await Promise.all([platform.isMetered(), platform.wifiNames()])
    return { unmetered: isMetered !== undefined, wifi: wifiNames !== undefined }
  },

  async 'jobs.stop'({ catalog, engine }, { job }) {
    const stopped = await engine.stopJob(catalog.find(job).job.id)
    await engine.flushed()
    return { stopped }
  },

  async 'jobs.dropChanges'({ catalog, engine }, { job }) {
    const { id, name } = catalog.find(job).job
    if (!engine.owedChanges.of(id)) throw new InvalidInput(msg('No changed files are waiting for {name}.', { name }))
    engine.owedChanges.set(id, undefined)
    engine.inbox.withdraw(itemId('failure', id))
    await engine.flushed()
    return { summary: msg('Gave up the changed files that were waiting for {name}', { name }), notes: [] }
  },

  async 'jobs.test'({ catalog, engine: { testRuns } }, { action: input, job, name, timeout }) {
    const stored = job === undefined ? undefined : catalog.find(job)
    const action = withStoredSecrets(input, stored?.job.action)
    if (action.kind !== 'script') throw new InvalidInput(msg('Only a script can be tested.'), 'action.kind')
    const program = await testRuns.programOf(action)
    const run = testRuns.start({ name: name ?? stored?.job.name ?? t('Test'), action, timeout }, stored?.secrets)
    return { run, program }
  },

  'runs.stop': async ({ engine }, { runId }) => ({ stopped: await engine.stopRun(runId) }),

  async 'runs.claim'({ catalog, engine, ledger }, { job, env, pid }) {
    const stored = catalog.find(job)
    checkRunnable(stored, env)
    const process = await identifyProcess(pid)
    if (!process) throw new InvalidInput(msg('There is no process {pid}.', { pid }), 'pid')
    const runs = await engine.claim(stored, process, env)
    if (!(await ledger.synced()))
      throw new Failure(msg('The run cannot be recorded: {problem}.', { problem: ledger.problem }))
    const { drives = {}, secrets: secretIds } = stored
    return { job: stored.job, runs, installationId: catalog.installationId, drives, secretIds }
  },

  async 'runs.report'({ engine }, { runId, jobId, ...ending }) {
    const run = await engine.report(runId, ending)
    await engine.flushed()
    return run
  },
}
