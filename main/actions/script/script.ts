import { randomUUID } from 'node:crypto'
import type { Action } from '../../../shared/action'
import { SECOND_MS } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { listed } from '../../../shared/words'
import type { ActionResult, Perform } from '../action'
import { failureReason, folderProblem, launchProblem } from './causes'
import { runInShell, type Exit } from './launch'
import { lookUpLoginPath } from './login-path'
import { takePipe } from './pipes'
import { findProgram, programName } from './program'
import { isCmd, settingOf, variablesOf, type ScriptOptions, type Setting } from './setting'

const CHECK_LIMIT_MS = 30 * SECOND_MS

const failed = (reason: string): ActionResult => ({ outcome: 'failed', reason })

/** Does ahead of time what the first script would wait for. It may be called often, and never rejects. */
export async function warmUpScripts(): Promise<void> {
  await Promise.allSettled([lookUpLoginPath(), takePipe().then((pipe) => pipe?.reuse())])
}

/** Why the command cannot be started. Settles on abort too, since a dead share may never answer. */
function obstacle(command: string, { shell, cwd }: Setting, signal: AbortSignal): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (isCmd(shell) && command.trim().includes('\n'))
      return resolve('cmd.exe would run only the first line. Join the lines with &&, or set the shell to powershell.')
    const stopped = (): void => resolve(`Stopped while waiting for the working folder ${cwd}.`)
    signal.addEventListener('abort', stopped)
    void folderProblem(cwd)
      .then(resolve)
      .finally(() => signal.removeEventListener('abort', stopped))
  })
}

export const performScript: Perform = async ({ job: { action }, run, signal, write, onProcess }) => {
  if (action.kind !== 'script') throw new Error('This job is not a script.')
  const unset = Object.entries(action.env ?? {}).flatMap(([name, value]) => (value === null ? [name] : []))
  if (unset.length > 0)
    return failed(
      unset.length === 1
        ? `The secret ${unset[0]} has no value on this machine. Edit the job to set it.`
        : `The secrets ${listed(unset)} have no value on this machine. Edit the job to set them.`,
    )

  const { command, stdin } = action
  const setting = await settingOf(action, variablesOf(run))
  const problem = await obstacle(command, setting, signal)
  if (problem) return failed(problem)
  let exit: Exit
  try {
    exit = await runInShell({ ...setting, command, stdin, signal, write, onProcess })
  } catch (error) {
    return failed(signal.aborted ? 'Stopped before it started.' : launchProblem(error, setting))
  }

  const exitCode = exit.code ?? undefined
  const note = exit.leftRunning ? ' A program that it started is still running in the background.' : ''
  if (exitCode === 0) return { outcome: 'succeeded', reason: `Exited with status 0.${note}`, exitCode }
  if (exitCode !== undefined && action.warningExitCodes?.includes(exitCode))
    return { outcome: 'warning', reason: `Exited with status ${exitCode}, which counts as a warning.${note}`, exitCode }
  return { outcome: 'failed', reason: (await failureReason(exit, command, setting)) + note, exitCode }
}

/** Whether a job's check command exits with 0 in time. It runs with the job's own shell, folder and variables. */
export async function passesCheck(command: string, job: Job, limitMs: number = CHECK_LIMIT_MS): Promise<boolean> {
  const options: ScriptOptions = job.action.kind === 'script' ? job.action : {}
  const setting = await settingOf(options, { TICKWHEEL_JOB: job.name, TICKWHEEL_RUN: `check-${randomUUID()}` })
  const signal = AbortSignal.timeout(limitMs)
  if (await obstacle(command, setting, signal)) return false
  const exit = await runInShell({
    ...setting,
    command,
    signal,
    graceMs: SECOND_MS,
    endsWithUs: true,
    write() {},
  }).catch(() => undefined)
  return exit?.code === 0 && !signal.aborted
}

/** The file that a script's first word stands for, found as its run would find it. */
export async function resolveProgram(action: Action): Promise<string | undefined> {
  if (action.kind !== 'script') return undefined
  const name = programName(action.command)
  return name && findProgram(name, await settingOf(action))
}
