import type { ApiEvent } from '../../../shared/api'
import { textOf } from '../../../shared/problem'
import type { Progress, Run } from '../../../shared/run'
import type { ActionRequest } from '../../actions/action'
import type { Catalog } from '../../store/catalog/catalog'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Ledger } from '../../store/journal/ledger'
import { isProcessAlive } from '../../system/processes'
import { system } from '../../system/system'
import { obstacles, unmeasured, type Probes } from './conditions'
import { execute, type Tools } from './execute'
import type { Ending, RunEvent } from './life'

/** An action that only rings has no drive, output or process, and is over too soon to be stopped. */
const NO_WORK = { drives: {}, signal: new AbortController().signal, write() {}, onProcess() {}, onProgress() {} }

/** Whether the `tickwheel run` that claimed this run is still there. */
export async function isClaimantAlive({ guest, outcome, process }: Run): Promise<boolean> {
  return guest === true && outcome === 'running' && process !== undefined && isProcessAlive(process)
}

/**
 * The effects that take time: measuring conditions, performing actions, and looking at processes. Each settles with the
 * event that tells how it went, and none rejects.
 */
export class Performer {
  /** A run has at most one check or action under way. */
  private readonly aborts = new Map<string, AbortController>()
  private readonly progress = new Map<string, Progress>()
  /** The variables of `run --env` may be secrets, so only their names are recorded. These are the values, by that list. */
  private readonly envs = new WeakMap<string[], Record<string, string>>()
  private readonly preparedKinds = new Set<Run['kind']>()

  constructor(
    private readonly tools: Tools & Probes,
    private readonly home: string,
    private readonly catalog: Pick<Catalog, 'installationId'>,
    private readonly ledger: Pick<Ledger, 'synced'>,
    private readonly emit: (event: ApiEvent) => void,
  ) {}

  /** Has what a kind of action needs loaded before its first run. */
  prepare(kind: Run['kind']): void {
    if (!this.preparedKinds.has(kind)) this.tools.actions.runners[kind].prepare?.().catch(() => {})
    this.preparedKinds.add(kind)
  }

  /** Gives the `envNames` for a run that is to have these variables. Its shards and retries carry the same list. */
  keepEnv(env: Record<string, string>): string[] {
    const names = Object.keys(env)
    this.envs.set(names, env)
    return names
  }

  progressOf(runId: string): Progress | undefined {
    return this.progress.get(runId)
  }

  abort(runId: string, ending?: Ending): void {
    this.aborts.get(runId)?.abort(ending)
  }

  /** The run no longer wants the answer of its check or action. */
  release(runId: string): void {
    this.abort(runId)
    this.aborts.delete(runId)
    this.progress.delete(runId)
  }

  async check(stored: StoredJob, runId: string, isForced: boolean): Promise<RunEvent | undefined> {
    const signal = this.begin(runId)
    const unmet = await obstacles(this.tools, stored, { isForced, signal }).catch(unmeasured)
    return signal.aborted ? undefined : { type: 'checked', runId, unmet }
  }

  /** For an action that only rings. On a full disk it does so all the same: shown twice is better than never. */
  async ring({ job }: StoredJob, run: Run, announce: ActionRequest['announce']): Promise<RunEvent> {
    const { catalog, home, ledger } = this
    await ledger.synced()
    const { installationId } = catalog
    const ending = await this.tools.actions.runners[run.kind]
      .perform({ job, run, home, installationId, announce, ...NO_WORK })
      .catch((error): Ending => ({ outcome: 'failed', reason: textOf(error) }))
    return { type: 'ended', runId: run.id, ending }
  }

  /** Begins the action only once its claim is on disk, so that no crash can make it start twice. */
  async perform(
    { job, drives = {}, secrets: secretIds }: StoredJob,
    run: Run,
    onProcess: ActionRequest['onProcess'],
  ): Promise<RunEvent> {
    const { catalog, emit, home, ledger } = this
    const runId = run.id
    const signal = this.begin(runId)
    if (!(await ledger.synced())) return { type: 'not-started', runId }
    const { isKeyringClosed, ...ending } = await execute(this.tools, {
      ...{ job, run, home, drives, secretIds, signal, onProcess },
      env: run.envNames && this.envs.get(run.envNames),
      installationId: catalog.installationId,
      onOutput: () => emit({ type: 'output', runId }),
      onProgress: (progress) => {
        if (this.aborts.has(runId)) this.progress.set(runId, progress)
        emit({ type: 'progress', id: runId, progress })
      },
    })
    this.aborts.delete(runId)
    return isKeyringClosed ? { type: 'not-started', runId } : { type: 'ended', runId, ending }
  }

  /** A process that cannot be looked up counts as alive, so that no second run starts beside it. */
  async probe(run: Run): Promise<RunEvent> {
    const isAlive = run.outcome === 'running' ? isClaimantAlive(run) : this.tools.actions.hasOrphans(run)
    return { type: 'probed', runId: run.id, isAlive: await isAlive.catch(() => true) }
  }

  /** `tickwheel run` ends its own processes and reports, so it is only asked to where that is possible. */
  async kill(run: Run, ending?: Ending): Promise<RunEvent | undefined> {
    try {
      if (run.process && system.processes.hasSignals && (await isClaimantAlive(run))) {
        process.kill(run.process.pid)
        return undefined
      }
      await this.tools.actions.endOrphans(run)
    } catch {
      return this.probe(run)
    }
    return ending ? { type: 'ended', runId: run.id, ending } : this.probe(run)
  }

  private begin(runId: string): AbortSignal {
    const controller = new AbortController()
    this.release(runId)
    this.aborts.set(runId, controller)
    return controller.signal
  }
}
