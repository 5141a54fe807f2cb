import { delimiter, resolve } from 'node:path'
import which from 'which'
import { expandPath } from '../../system/paths'
import { system } from '../../system/system'
import type { Setting } from './setting'

const FIRST_WORD = /^\s*(?:\w+=\S*\s+)*(?:exec\s+)?(?:"([^"$`]+)"|'([^']+)'|([^\s"'$`;&|<>(){}*?#]+))(?=[\s;&|<>]|$)/
/** Steps that only set the shell up, as imported jobs begin: `umask 22 && exec >>log 2>&1 && `. */
const PREPARATION = /^\s*(?:(?:set|umask|exec(?=\s+\d?[<>]))\s(?:'[^']*'|\\.|&\d|[^'"\\;&|\n])*&&\s*)*/
/** Words that the shell itself carries out, so that no file stands behind them. */
const SHELL_WORD =
  /^(?:[.:!]|\[\[|alias|case|cd|command|eval|exec|exit|export|for|function|if|read|set|source|time|trap|ulimit|umask|unset|until|wait|while)$/

/** The program that a command starts with, as written, where that can be told without running a shell. */
export function programName(command: string): string | undefined {
  const [, doubleQuoted, singleQuoted, bare] = FIRST_WORD.exec(command.replace(PREPARATION, '')) ?? []
  return bare && (SHELL_WORD.test(bare) || bare.includes('=')) ? undefined : (doubleQuoted ?? singleQuoted ?? bare)
}

/** The file that a name with a folder in it stands for. */
export function programPath(name: string, cwd: string): string | undefined {
  if (!/[\\/]/.test(name)) return undefined
  return name.startsWith('~') ? expandPath(name) : resolve(cwd, name)
}

/** The executable file that the shell would run for this name. It reads the user's folders, so it is for helpers only. */
export async function findProgram(name: string, { cwd, env }: Setting): Promise<string | undefined> {
  const path = system.shells.searchPath(cwd, env).join(delimiter)
  return (await which(programPath(name, cwd) ?? name, { path, pathExt: env.PATHEXT, nothrow: true })) ?? undefined
}
