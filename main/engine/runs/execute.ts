import type { Action } from '../../../shared/action'
import { say, t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { isSuccess } from '../../../shared/run'
import { secretValuesIn, variableIds, variablesOf, withSecrets, type SecretIds } from '../../../shared/secrets'
import type { ActionRequest } from '../../actions/action'
import type { Actions } from '../../actions/perform'
import type { Logs } from '../../store/logs/logs'
import { KeyringClosed } from '../../store/secrets/keyring'
import type { Secrets } from '../../store/secrets/secrets'
import type { Platform } from '../../system/platform'
import { defaultVariables } from '../../triggers/triggers'
import type { Ending } from './life'
import { stopWhenMetered } from './metering'
import type { Pings } from './pings'
import { performSteps } from './steps'

/** What an action is performed with. */
export interface Tools {
  actions: Actions
  logs: Logs
  platform: Platform
  secrets: Pick<Secrets, 'read'>
  pings?: Pings
}

/** The job is as it is stored, with `secretIds` in place of its secret values. */
export interface Execution extends Omit<ActionRequest, 'write'> {
  secretIds?: SecretIds
  /** The values of the variables that the run names as its own. */
  env?: Record<string, string>
  /** The log has grown. */
  onOutput(): void
}

/** `isKeyringClosed` means that the action never began. */
export type Executed = Ending & { isKeyringClosed?: boolean }

/** The action with its secrets and the run's own variables, and all the values that its log must hide. */
async function actionFor(
  secrets: Tools['secrets'],
  { job, run, secretIds, env }: Execution,
): Promise<{ action: Action; hidden: string[] }> {
  if (run.envNames && !env)
    throw new Failure(msg('The variables given for this run were lost when Tickwheel restarted.'))
  const values = await secrets.read(variableIds(secretIds))
  const stored = withSecrets(job.action, values)
  const action = env ? { ...stored, env: { ...variablesOf(stored).env, ...env } } : stored
  // A value that takes a secret's place is a secret too.
  const replacing = Object.keys(values).flatMap((name) => env?.[name] ?? [])
  return {
    action,
    hidden: [...Object.values(values), ...replacing, ...Object.values(secretValuesIn(variablesOf(action)))],
  }
}

/** Performs one run into its log, and never rejects. Abort the signal with an Ending to say how it is to be recorded. */
export async function execute(
  { actions, logs, platform, secrets, pings }: Tools,
  execution: Execution,
): Promise<Executed> {
  const { secretIds, env, onOutput, ...request } = execution
  const { job, run, signal } = request
  const metering = new AbortController()
  let log: ReturnType<typeof logs.open> | undefined
  let pingEnd: ReturnType<Pings['start']>
  let allowSleep: (() => void) | undefined
  let ending: Executed
  try {
    const { action, hidden } = await actionFor(secrets, execution)
    signal.throwIfAborted()
    log = logs.open(run, hidden, onOutput)
    pingEnd = pings?.start(job, run, secretIds)
    if (job.keepAwake) allowSleep = platform.keepAwake(t('Running {name}', { name: job.name }))
    void stopWhenMetered(platform, job, metering)
    ending = await performSteps(actions, {
      ...request,
      run: { ...run, variables: { ...defaultVariables(job), ...run.variables } },
      job: { ...job, action },
      signal: AbortSignal.any([signal, metering.signal]),
      write: log.write,
    })
  } catch (error) {
    const failure = {
      outcome: 'failed',
      reason: textOf(error),
      isKeyringClosed: error instanceof KeyringClosed,
    } as const
    ending = signal.aborted ? (signal.reason as Ending) : failure
  }
  metering.abort()
  allowSleep?.()
  const outputBytes = (await log?.close()) || undefined
  pingEnd?.(ending, (problem) => log?.addNote(say(problem)))
  const mayAlert = outputBytes && (job.alertOn || !isSuccess(ending.outcome))
  return {
    ...ending,
    outputBytes,
    output: mayAlert ? await logs.tail(run.jobId, run.id).catch(() => undefined) : undefined,
  }
}
