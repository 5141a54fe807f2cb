import { homedir } from 'node:os'
import type { ActionOf } from '../../../shared/action'
import type { Run } from '../../../shared/run'
import { childEnvironment, type Environment } from '../../system/child-environment'
import { expandPath } from '../../system/paths'
import { userShell, withLoginPath } from './login-path'

/** Where, and with what, a command runs. */
export interface Setting {
  shell: string
  cwd: string
  env: Environment
}

export type ScriptOptions = Pick<ActionOf<'script'>, 'shell' | 'cwd' | 'env'>

export function isCmd(shell: string): boolean {
  return /(?:^|\\)cmd(?:\.exe)?$/i.test(shell)
}

/** Windows ignores the case of names, and Node passes on only one of those that differ by it. */
function normalised(variables: Record<string, string | null>): Environment {
  const entries = Object.entries(variables).filter((entry): entry is [string, string] => entry[1] !== null)
  return Object.fromEntries(
    process.platform === 'win32' ? entries.map(([name, value]) => [name.toUpperCase(), value]) : entries,
  )
}

export async function settingOf(options: ScriptOptions, runVariables: Environment = {}): Promise<Setting> {
  const own = normalised(options.env ?? {})
  const cwd = options.cwd ? expandPath(options.cwd) : homedir()
  const env = { ...normalised(childEnvironment()), ...own, ...runVariables }
  if (process.platform !== 'win32') {
    env.PWD = cwd
    env.PATH = own.PATH ?? (await withLoginPath(env.PATH))
  }
  const shell = options.shell ?? userShell()
  return { shell: /[\\/]/.test(shell) ? expandPath(shell) : shell, cwd, env }
}

export function variablesOf(run: Run): Environment {
  return {
    TICKWHEEL_JOB: run.jobName,
    TICKWHEEL_RUN: run.id,
    TICKWHEEL_ATTEMPT: String(run.attempt),
    TICKWHEEL_DUE: new Date(run.due).toISOString(),
    ...(run.shard && {
      TICKWHEEL_SHARD: run.shard.value,
      TICKWHEEL_SHARD_INDEX: String(run.shard.index),
      TICKWHEEL_SHARD_COUNT: String(run.shard.count),
    }),
  }
}
