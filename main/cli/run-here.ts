// `tickwheel run` with no engine. It holds the lock only to claim the runs and to report each one's end.
import { setTimeout as delay } from 'node:timers/promises'
import type { Input, Result } from '../../shared/api'
import { DAY_MS, durationMs, SECOND_MS } from '../../shared/duration'
import { msg } from '../../shared/messages/text'
import { isOpen, type Run } from '../../shared/run'
import { variableIds } from '../../shared/secrets'
import { realActions } from '../actions/perform'
import { execute, type Tools } from '../engine/runs/execute'
import type { Ending } from '../engine/runs/life'
import { Pings } from '../engine/runs/pings'
import { STOPPED, timedOut } from '../engine/runs/records'
import { Logs } from '../store/logs/logs'
import { KeyringClosed } from '../store/secrets/keyring'
import { Secrets } from '../store/secrets/secrets'
import { nodePlatform } from '../system/node-platform'
import type { Cli } from './cli'
import { progressLine } from './progress'
import type { OutputSink } from './run-output'
import { onInterrupt } from './signals'

const TERMINAL_CLOSED: Ending = { outcome: 'interrupted', reason: msg('The terminal that ran it was closed.') }
const KEYRING_POLL_MS = 3 * SECOND_MS

/** In steps, because Node fires a timer of more than 24 days at once. Returns the function that cancels it. */
function after(delayMs: number, act: () => void): () => void {
  let timer: NodeJS.Timeout
  const wait = (leftMs: number): void => {
    timer = leftMs > DAY_MS ? setTimeout(wait, DAY_MS, leftMs - DAY_MS) : setTimeout(act, leftMs)
  }
  wait(delayMs)
  return () => clearTimeout(timer)
}

async function waitForKeyring(
  cli: Cli,
  secrets: Tools['secrets'],
  { secretIds }: Result<'runs.claim'>,
  signal: AbortSignal,
): Promise<void> {
  // A keyring that cannot be reached at all, as over ssh, is not worth waiting for: the run fails, and says so.
  const locked = (): Promise<KeyringClosed['obstacle'] | undefined> =>
    secrets.read(variableIds(secretIds)).then(
      () => undefined,
      (error: unknown) => (error instanceof KeyringClosed && error.reason === 'locked' ? error.obstacle : undefined),
    )
  const obstacle = await locked()
  if (!obstacle) return
  cli.note(msg('Waiting for {needs}.', { needs: obstacle.need }))
  do await delay(KEYRING_POLL_MS, undefined, { signal }).catch(() => {})
  while (!signal.aborted && (await locked()))
}

async function performRun(
  cli: Cli,
  tools: Tools,
  claim: Result<'runs.claim'> & Pick<Input<'runs.claim'>, 'env'>,
  run: Run,
  sink: OutputSink,
  stop: AbortSignal,
): Promise<Ending> {
  const { home } = cli.client
  await waitForKeyring(cli, tools.secrets, claim, stop)
  const progress = progressLine(cli)
  // The output is read back from the log, where secrets are masked.
  let isOver = false
  let shown = Promise.resolve(0)
  const show = (ended = false): Promise<number> =>
    (shown = shown.then(async (offset) => {
      const more = await tools.logs.read(run.jobId, run.id, offset, ended).catch(() => ({ text: '', offset }))
      progress.clear()
      sink.write(more.text)
      return more.offset
    }))

  const limit = new AbortController()
  const { timeout } = claim.job
  const cancelLimit =
    timeout === undefined ? undefined : after(durationMs(timeout), () => limit.abort(timedOut(timeout)))
  const signal = AbortSignal.any([stop, limit.signal])
  const request = {
    ...claim,
    run,
    home,
    signal,
    onProcess() {},
    onProgress: progress.show,
    onOutput: () => isOver || void show(),
  }
  const { isKeyringClosed, ...ending } = await execute(tools, request)
  cancelLimit?.()
  await show(true)
  isOver = true
  sink.end()
  return ending
}

/** Shards run one after another, so that their output does not mix. */
export async function runHere(cli: Cli, request: Input<'jobs.run'>, sink: OutputSink): Promise<Run[]> {
  const { home } = cli.client
  const secrets = new Secrets(home)
  const pings = new Pings(secrets, (_, problem) => problem && cli.note(problem))
  const tools = { actions: realActions, logs: new Logs(home), platform: nodePlatform(), secrets, pings }
  const stop = new AbortController()
  const release = onInterrupt((signal) => stop.abort(signal === 'SIGHUP' ? TERMINAL_CLOSED : STOPPED))
  try {
    const claim = await cli.call('runs.claim', { ...request, pid: process.pid })
    // A reminder is over once it is claimed.
    const ended = claim.runs.filter((run) => !isOpen(run.outcome))
    for (const run of claim.runs.filter((each) => isOpen(each.outcome))) {
      const ending = await performRun(cli, tools, { ...claim, env: request.env }, run, sink, stop.signal)
      ended.push(await cli.call('runs.report', { jobId: run.jobId, runId: run.id, ...ending }))
    }
    return ended
  } finally {
    await pings.close()
    await secrets.close()
    release()
  }
}
