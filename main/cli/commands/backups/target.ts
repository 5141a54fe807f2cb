import { existsSync } from 'node:fs'
import { basename, join, resolve, sep } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import { actionKind } from '../../../../shared/action'
import { PASSWORD_SOURCES, PASSWORD_VARIABLE, schemeOf } from '../../../../shared/actions/backup'
import { t } from '../../../../shared/messages/say'
import { msg } from '../../../../shared/messages/text'
import { expandPath } from '../../../system/paths'
import type { Cli } from '../../cli'
import { absolutePath } from '../../command'

/** What restic reads for a password and for each kind of server. The repository itself is named as an argument. */
const RESTIC_VARIABLE = /^(?:RESTIC_(?!REPOSITORY|HOST)|AWS_|B2_|AZURE_|GOOGLE_|OS_|ST_|RCLONE_)/

export interface Target {
  /** A job's id, or else an absolute folder or a server's address, with the variables that open a repository there. */
  source: { target: string; env?: Record<string, string> }
  isJob: boolean
  /** A typed path as the engine should read it. */
  pathOf: (typed: string) => string
}

/** Inside a source, a relative path starts from the current folder, unless it starts with a source's name. */
function pathAmong(sources: string[], typed: string): string {
  const isInside = sources.some((source) => `${process.cwd()}${sep}`.startsWith(`${source}${sep}`))
  const [first] = typed.split(/[\\/]/)
  const isFromHere =
    first === '.' || first === '..' || (isInside && !sources.some((source) => basename(source) === first))
  return isFromHere ? absolutePath(typed) : typed
}

/** What is typed is not shown. */
async function askPassword(cli: Cli): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true })
  cli.write(`${t('Backup password')}: `, process.stderr)
  const password = await terminal.question('').catch(() => '')
  terminal.close()
  cli.write('\n', process.stderr)
  return password
}

/** The engine may be another process, which has none of this shell's variables. */
async function resticVariables(cli: Cli): Promise<Record<string, string>> {
  const set = Object.entries(process.env).flatMap(([name, value]) =>
    value && RESTIC_VARIABLE.test(name) ? [[name, value]] : [],
  )
  const env = Object.fromEntries(set) as Record<string, string>
  if (env.RESTIC_PASSWORD_FILE) env.RESTIC_PASSWORD_FILE = resolve(env.RESTIC_PASSWORD_FILE)
  if (PASSWORD_SOURCES.some((name) => name in env)) return env
  if (process.stdin.isTTY) return { ...env, [PASSWORD_VARIABLE]: await askPassword(cli) }
  cli.note(msg('To open the restic repository, set RESTIC_PASSWORD.'))
  return env
}

/** A job of that name wins over a folder of that name. */
export async function targetOf(cli: Cli, typed: string): Promise<Target> {
  try {
    const { id, action } = await cli.call('jobs.get', { job: typed })
    const sources = actionKind(action)
      .paths(action)
      .flatMap(({ path, is }) => (is === 'drive' ? [] : resolve(expandPath(path))))
    return { source: { target: id }, isJob: true, pathOf: (path) => pathAmong(sources, path) }
  } catch (error) {
    if (!existsSync(typed) && !schemeOf(typed) && !/[\\/]/.test(typed)) throw error
    const target = schemeOf(typed) ? typed : absolutePath(typed)
    const isRepository =
      schemeOf(typed) || ['config', 'keys'].every((name) => existsSync(join(expandPath(target), name)))
    const env = isRepository ? await resticVariables(cli) : undefined
    return { source: { target, env }, isJob: false, pathOf: (path) => pathAmong([], path) }
  }
}
