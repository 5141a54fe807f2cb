import { t } from '../../../shared/messages/say'
import { textOf } from '../../../shared/problem'
import { isSuccess } from '../../../shared/run'
import { secretValuesIn, variablesOf, withSecrets, type SecretIds } from '../../../shared/secrets'
import type { ActionRequest } from '../../actions/action'
import type { Actions } from '../../actions/perform'
import type { Logs } from '../../store/logs/logs'
import { KeyringClosed } from '../../store/secrets/keyring'
import type { Secrets } from '../../store/secrets/secrets'
import type { Platform } from '../../system/platform'
import { defaultVariables } from '../../triggers/triggers'
import type { Ending } from './life'

/** What an action is performed with. */
export interface Tools {
  actions: Actions
  logs: Logs
  platform: Platform
  secrets: Pick<Secrets, 'read'>
}

/** The job is as it is stored, with `secretIds` in place of its secret values. */
export interface Execution extends Omit<ActionRequest, 'write'> {
  secretIds?: SecretIds
  /** The log has grown. */
  onOutput(): void
}

/** `isKeyringClosed` means that the action never began. */
export type Executed = Ending & { isKeyringClosed?: boolean }

/** Performs one run into its log, and never rejects. Abort the signal with an Ending to say how it is to be recorded. */
export async function execute(
  { actions, logs, platform, secrets }: Tools,
  { secretIds, onOutput, ...request }: Execution,
): Promise<Executed> {
  const { job, run, signal } = request
  let log: ReturnType<typeof logs.open> | undefined
  let allowSleep: (() => void) | undefined
  let ending: Executed
  try {
    const values = await secrets.read(secretIds)
    signal.throwIfAborted()
    const action = withSecrets(job.action, values)
    log = logs.open(run, Object.values({ ...values, ...secretValuesIn(variablesOf(action)) }), onOutput)
    if (job.keepAwake) allowSleep = platform.keepAwake(t('Running {name}', { name: job.name }))
    const write: ActionRequest['write'] = (output) => log?.write(output)
    ending = await actions.runners[action.kind].perform({
      ...request,
      run: { ...run, variables: { ...defaultVariables(job), ...run.variables } },
      job: { ...job, action },
      write,
    })
  } catch (error) {
    ending = { outcome: 'failed', reason: textOf(error), isKeyringClosed: error instanceof KeyringClosed }
  }
  if (signal.aborted) ending = { exitCode: ending.exitCode, ...(signal.reason as Ending) }
  allowSleep?.()
  const outputBytes = (await log?.close()) || undefined
  const mayAlert = outputBytes && (job.alertOn || !isSuccess(ending.outcome))
  return {
    ...ending,
    outputBytes,
    output: mayAlert ? await logs.tail(run.jobId, run.id).catch(() => undefined) : undefined,
  }
}
