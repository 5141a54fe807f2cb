// A task's actions as one command for cmd.exe. Windows hands a program its arguments as one text, which must arrive whole.
import type { Action } from '../../../shared/action'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { XmlNode } from './xml'

const unquoted = (text: string): string => text.replaceAll('"', '').trim()

/**
 * Outside quotes, cmd.exe would act on & | < > ^ and brackets, so each gets a caret. A quote that is never closed would
 * take in the next command, so then the quotes get one too. %NAME% stays, since Task Scheduler expands it as well.
 */
function escaped(text: string): string {
  const parts = text.split('"')
  if (parts.length % 2 === 0) return text.replace(/["&|<>^()]/g, '^$&')
  return parts.map((part, index) => (index % 2 === 0 ? part.replace(/[&|<>^()]/g, '^$&') : part)).join('"')
}

function commandOf(exec: XmlNode): string {
  const program = unquoted(exec.text('Command') ?? '')
  if (program === '') throw exec.flaw(msg('It names no program.'))
  const args = (exec.text('Arguments') ?? '').replace(/\s*[\r\n]\s*/g, ' ')
  if (/\$\(Arg\d+\)/.test(args)) throw exec.flaw(msg('It takes arguments from whoever starts it, such as $(Arg0).'))
  // Windows itself runs a batch file through cmd.exe, so there those signs already had their meaning.
  const isBatch = /\.(?:bat|cmd)$/i.test(program)
  return `${/^[\w.:\\/-]+$/.test(program) ? program : `"${program}"`} ${isBatch ? args : escaped(args)}`.trimEnd()
}

export function actionOf(actions: XmlNode[]): Action {
  const [first] = actions
  if (!first) throw new InvalidInput(msg('It has no action.'))
  if (first.name === 'ShowMessage' && actions.length === 1)
    return { kind: 'reminder', message: [first.text('Title'), first.text('Body')].filter(Boolean).join('\n') }
  const other = actions.find(({ name }) => name !== 'Exec')
  if (other) throw other.flaw(msg('Only an action that starts a program can be imported.'))

  const folders = actions.map((exec) => unquoted(exec.text('WorkingDirectory') ?? ''))
  const isShared = new Set(folders).size === 1 && !folders.some((folder) => folder.includes('%'))
  const commands = actions.map((exec, index) =>
    isShared ? commandOf(exec) : `cd /d "${folders[index] || '%SystemRoot%\\System32'}" && ${commandOf(exec)}`,
  )
  // Windows goes on to the next action whatever the exit status of the last.
  return { kind: 'script', command: commands.join(' & '), cwd: (isShared && folders[0]) || undefined, shell: 'cmd.exe' }
}
