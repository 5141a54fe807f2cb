import { actionKind, type Action } from '../../../shared/action'
import type { ApiEvent } from '../../../shared/api'
import { durationMs } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import type { Run } from '../../../shared/run'
import type { SecretIds } from '../../../shared/secrets'
import type { Catalog } from '../../store/catalog/catalog'
import type { Clock } from '../../system/clock'
import { defaultVariables } from '../../triggers/triggers'
import type { Driver } from '../time/driver'
import { execute, type Tools } from './execute'
import { newRun, newRunId, STOPPED, timedOut } from './records'

/** For a job with no timeout of its own. */
const DEFAULT_TIMEOUT = '10m'
const RUNS_KEPT = 10

interface TestRun {
  run: Run
  timeout: string
  abort: AbortController
  done: Promise<void>
}

/** The editor's Test button: an unsaved job's action, performed for real but outside the pool and the history. */
export class TestRuns {
  private readonly tests = new Map<string, TestRun>()

  constructor(
    private readonly tools: Tools,
    private readonly home: string,
    private readonly catalog: Pick<Catalog, 'installationId'>,
    private readonly clock: Clock,
    private readonly emit: (event: ApiEvent) => void,
    private readonly driver: Driver,
  ) {}

  find(runId: string): Run | undefined {
    return this.tests.get(runId)?.run
  }

  start(
    { name, action, timeout = DEFAULT_TIMEOUT }: Pick<Job, 'name' | 'action' | 'timeout'>,
    secretIds?: SecretIds,
  ): Run {
    const { catalog, clock, emit, home } = this
    const job: Job = { id: 'test', name, enabled: true, schedule: { kind: 'manual' }, action }
    const nowMs = clock.wallMs()
    const shards = actionKind(action).shards(action)
    const shard = shards[0] === undefined ? undefined : { value: shards[0], index: 0, count: shards.length }
    const waiting = newRun(newRunId(nowMs), job, 'manual', { due: nowMs })
    const run: Run = {
      ...waiting,
      outcome: 'running',
      reason: '',
      startedAt: nowMs,
      shard,
      variables: defaultVariables(),
    }
    const abort = new AbortController()
    const onOutput = (): void => emit({ type: 'output', runId: run.id })
    const { installationId } = catalog
    const request = { job, run, home, installationId, drives: {}, secretIds, signal: abort.signal, onOutput }
    const done = execute(this.tools, { ...request, onProcess() {}, onProgress() {} }).then((ending) => {
      const { outcome, reason, exitCode } = ending
      this.driver.cancel('test-timeout', run.id)
      test.run = { ...run, outcome, reason, exitCode, endedAt: clock.wallMs() }
      onOutput()
      emit({ type: 'changed', topics: ['runs'] })
    })
    const test = { run, timeout, abort, done }
    this.driver.after('test-timeout', run.id, durationMs(timeout))
    for (const [id, old] of [...this.tests].slice(0, -RUNS_KEPT))
      if (old.run.outcome !== 'running') this.tests.delete(id)
    this.tests.set(run.id, test)
    return run
  }

  async programOf(action: Action): Promise<string | undefined> {
    return this.tools.actions.runners[action.kind].programOf?.(action)
  }

  timeOut(runId: string): void {
    const test = this.tests.get(runId)
    test?.abort.abort(timedOut(test.timeout))
  }

  /** With no id, all of them. Settles with how many there were. */
  async stop(runId?: string): Promise<number> {
    const running = [...this.tests.values()].filter(
      ({ run }) => run.outcome === 'running' && run.id === (runId ?? run.id),
    )
    for (const { abort } of running) abort.abort(STOPPED)
    await Promise.all(running.map(({ done }) => done))
    return running.length
  }
}
