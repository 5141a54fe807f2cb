// A service's command lines as one shell command that passes the same words to the same programs.
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { commandLine, quoted } from '../services/shell-words'
import { readWords, type Specifiers } from './values'

export interface CommandContext {
  specifiers: Specifiers
  /** The variables that the unit itself sets. */
  env: Map<string, string>
}

export interface Command {
  text: string
  program: string
  /** It leaves the splitting of a variable to the shell, which must then not expand `*`. */
  splitsVariable: boolean
  /** Prefixes that have no counterpart here. */
  droppedPrefixes: string[]
}

const WHOLE_VARIABLE = /^\$([A-Za-z_]\w*)$/

/** `$NAME` alone becomes any number of words, `${NAME}` stays inside its word, and `$$` is a dollar sign. */
function shellWord(word: string, env: CommandContext['env']): string {
  const name = WHOLE_VARIABLE.exec(word)?.[1]
  const value = name && env.get(name)
  // Unlike a shell, systemd honours the quotes inside a value that it splits.
  if (value && /["'\\]/.test(value))
    return readWords(value)
      .map((each) => quoted(each.word))
      .join(' ')
  if (name) return word
  const literal = (text: string): string => (text === '' ? '' : quoted(text.replaceAll('$$', '$')))
  const parts = word.match(/\$\{[A-Za-z_]\w*\}|(?:\$\$|\$(?!\{[A-Za-z_]\w*\})|[^$]+){1,1000}/g) ?? []
  return parts.map((part) => (/^\$\{[A-Za-z_]\w*\}$/.test(part) ? `"${part}"` : literal(part))).join('') || "''"
}

function readCommand([first = '', ...rest]: string[], { specifiers, env }: CommandContext): Command {
  const prefixes = /^[-@:+!|]+/.exec(first)?.[0] ?? ''
  const program = specifiers(first.slice(prefixes.length))
  if (program === '') throw new InvalidInput(msg('It names no program.'))
  // With @, the next word is only the name that the program is told it has.
  const words = rest.slice(prefixes.includes('@') ? 1 : 0).map(specifiers)
  const isLiteral = prefixes.includes(':')
  const args = words.map((word) => (isLiteral ? quoted(word) : shellWord(word, env)))
  const line = [commandLine([program]), ...args].join(' ')
  return {
    text: prefixes.includes('-') ? `{ ${line} || true; }` : line,
    program,
    splitsVariable: !isLiteral && words.some((word) => WHOLE_VARIABLE.test(word)),
    droppedPrefixes: [...prefixes].filter((sign) => '@+!|'.includes(sign)),
  }
}

/** One Exec…= setting, in which a lone semicolon starts another command. */
export function readCommands(value: string, context: CommandContext): Command[] {
  const commands: string[][] = [[]]
  for (const { word, raw } of readWords(value)) {
    if (raw === ';') commands.push([])
    else commands.at(-1)?.push(raw === '\\;' ? ';' : word)
  }
  return commands.filter((words) => words.length > 0).map((words) => readCommand(words, context))
}
