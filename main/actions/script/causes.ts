// Sentences for the usual reasons that a script does not run. None quotes its output, which may hold a secret.
import { access, constants, open, stat } from 'node:fs/promises'
import { constants as system } from 'node:os'
import { messageOf } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import type { Exit } from './launch'
import { findProgram, programName, programPath } from './program'
import { isCmd, type Setting } from './setting'

const NOT_EXECUTABLE = 126
const NOT_FOUND = 127
const CMD_NOT_FOUND = 9009
/** cmd.exe's own commands, and names that it would expand first. */
const CMD_WORD =
  /^(?:@.*|.*%.*|call|chdir|cls|copy|date|del|dir|echo|erase|exit|for|if|md|mkdir|mklink|move|path|popd|pushd|rd|rem|ren|rename|rmdir|set|cd|start|time|type|ver|vol)$/i
const SIGNAL_BASE = 128

const SIGNAL_MEANINGS: Record<string, string> = {
  SIGKILL: 'another program killed it, or the system ran out of memory',
  SIGTERM: 'another program told it to end',
  SIGSEGV: 'it crashed',
  SIGBUS: 'it crashed',
  SIGABRT: 'it crashed',
}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code

/** Asked before the launch, because entering a folder on a dead share would block the scheduler's thread. */
export async function folderProblem(cwd: string): Promise<string | undefined> {
  try {
    if (!(await stat(cwd)).isDirectory()) return `The working folder ${cwd} is a file, not a folder.`
    await access(cwd, constants.X_OK)
    return undefined
  } catch (error) {
    if (codeOf(error) === 'EACCES') return `Permission to enter the working folder ${cwd} was denied.`
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return `The working folder ${cwd} does not exist.`
    return `The working folder ${cwd} cannot be used: ${messageOf(error)}.`
  }
}

export function launchProblem(error: unknown, { shell }: Setting): string {
  if (codeOf(error) === 'ENOENT') return `The shell ${shell} was not found.`
  if (codeOf(error) === 'EACCES') return `Permission to run the shell ${shell} was denied.`
  if (codeOf(error) === 'E2BIG' || codeOf(error) === 'ENAMETOOLONG')
    return 'The command and its variables are longer than this system allows. Put the command in a file.'
  return `The script could not be started: ${messageOf(error)}.`
}

async function interpreterProblem(file: string, setting: Setting): Promise<string | undefined> {
  const handle = await open(file)
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(256)).finally(() => handle.close())
  const line = /^#! *(?:\S*\/env +(?!-))?([^\s]+)(\r)?/.exec(buffer.toString('utf8', 0, bytesRead))
  if (!line?.[1]) return undefined
  if (line[2]) return `${file} has Windows line endings, so its first line names no interpreter`
  return (await findProgram(line[1], setting)) ? undefined : `${file} needs ${line[1]}, which was not found`
}

async function programProblem(name: string, setting: Setting): Promise<string | undefined> {
  try {
    const found = await findProgram(name, setting)
    if (found) return await interpreterProblem(found, setting)
    const path = programPath(name, setting.cwd)
    if (!path) return `"${shortened(name, 100)}" was not found in any folder of PATH`
    if ((await stat(path)).isDirectory()) return `${path} is a folder, not a program`
    if (process.platform === 'win32') return undefined
    return `${path} is not executable (permission denied); "chmod +x" makes it so`
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException
    return codeOf(error) === 'EACCES' ? `permission to read ${path} was denied` : `${path} was not found`
  }
}

async function statusMeaning(code: number, command: string, setting: Setting): Promise<string | undefined> {
  const name = programName(command)
  if (process.platform === 'win32') {
    // For a missing program cmd.exe gives a plain 1, and 9009 only from within a batch file.
    if (code === 1 && name && isCmd(setting.shell) && !CMD_WORD.test(name)) return programProblem(name, setting)
    return code === CMD_NOT_FOUND ? 'a command was not found' : undefined
  }
  if (code === NOT_FOUND || code === NOT_EXECUTABLE)
    return (
      (name && (await programProblem(name, setting))) ||
      (code === NOT_FOUND ? 'a command was not found' : 'a command is not executable, or permission was denied')
    )
  const signal = Object.entries(system.signals).find(([, number]) => number === code - SIGNAL_BASE)?.[0]
  return signal && signal in SIGNAL_MEANINGS ? `a command was probably ended by ${signal}` : undefined
}

export async function failureReason({ code, signal }: Exit, command: string, setting: Setting): Promise<string> {
  const [what, meaning] =
    code === null
      ? [`Ended by ${signal}`, SIGNAL_MEANINGS[signal ?? '']]
      : [`Exited with status ${code}`, await statusMeaning(code, command, setting)]
  return meaning ? `${what}: ${meaning}.` : `${what}.`
}
