// Takes the secrets that are typed into a script's command out of it, and into secret variables.
import type { ActionOf } from '../../../shared/action'
import { LEFT_OUT } from '../inline-secrets'
import { replaceSpans, secretSpans, type Span } from './find'

type Script = ActionOf<'script'>

/** Here the shell changes the text before a program sees it, or expands no variable. */
const BEYOND_QUOTES = /<<|\$'|`/
const POSIX_SHELL = /(?:^|\/)(?:ba|da|k|z|fi)?sh$/

function spansIn({ command, notSecret = [] }: Script): Span[] {
  return secretSpans(command, 'command', [...notSecret, LEFT_OUT])
}

export function typedSecrets(script: Script): string[] {
  return spansIn(script).map(({ start, end }) => script.command.slice(start, end))
}

/** The quote that is open at the end of this text. Inside `$(…)` quoting starts afresh. */
function openQuote(text: string): string | undefined {
  const open: string[] = []
  for (const [sign] of text.matchAll(/\\["$\\]|\\?'|\$\(|[")]/g)) {
    const inside = open.at(-1)
    if (inside === "'") {
      // Between single quotes a backslash escapes nothing.
      if (sign.endsWith("'")) open.pop()
    } else if (sign === '$(') open.push(sign)
    else if (sign === (inside === '$(' ? ')' : inside)) open.pop()
    else if (inside !== '"' && (sign === '"' || sign === "'")) open.push(sign)
  }
  return open.at(-1)
}

/** The variable's value, written so that it stays one piece of the same word. */
function reference(name: string, command: string, { start, end }: Span): string {
  const quote = openQuote(command.slice(0, start))
  if (quote === "'") return `'"$${name}"'`
  if (quote !== '"') return `"$${name}"`
  return /[\w[:]/.test(command.charAt(end)) ? `$${name}""` : `$${name}`
}

function freeName(isTaken: (name: string) => boolean): string {
  let name = 'PASSWORD'
  for (let number = 2; isTaken(name); number++) name = `PASSWORD_${number}`
  return name
}

/** The script that does the same without them, or `undefined` where that cannot be written with certainty. */
export function withSecretsMoved(script: Script, shell: string = script.shell ?? 'sh'): Script | undefined {
  const { command } = script
  const hasEscapes = typedSecrets(script).some((secret) => secret.includes('\\'))
  if (hasEscapes || BEYOND_QUOTES.test(command) || !POSIX_SHELL.test(shell)) return undefined
  const env = { ...script.env }
  const names = new Map<string, string>()
  const moved = replaceSpans(command, spansIn(script), (secret, span) => {
    const name = names.get(secret) ?? freeName((each) => each in env || new RegExp(`\\b${each}\\b`).test(command))
    names.set(secret, name)
    env[name] = secret
    return reference(name, command, span)
  })
  // A secret that filled its single quotes leaves them empty.
  return { ...script, command: moved.replace(/(?:'')?("\$PASSWORD\w*")(?:'')?/g, '$1'), env }
}
