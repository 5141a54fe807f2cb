// What command files share: how a command is declared, and how its arguments are read.
import { resolve } from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'
import { InvalidInput } from '../../shared/problem'

/** Declares a command, with --json and at least one example. `usage` is commander's: `logs <job>`. */
export function defineCommand(
  program: Command,
  usage: string,
  summary: string,
  ...examples: [string, ...string[]]
): Command {
  const lines = examples.map((example) => `  ${example}`).join('\n')
  return program
    .command(usage)
    .description(summary)
    .option('--json', 'print JSON')
    .addHelpText('after', `\n${examples.length > 1 ? 'Examples' : 'Example'}:\n${lines}`)
}

/** A path as typed, made absolute from the current folder. A leading `~` is left for the engine. */
export function absolutePath(path: string): string {
  return path === '' || /^~(?:$|[\\/])/.test(path) ? path : resolve(path)
}

export function numberOf(text: string): number {
  if (!/^[+-]?\d+(?:\.\d+)?$/.test(text.trim())) throw new InvalidInput(`"${text}" is not a number.`)
  return Number(text)
}

/** Commander puts the option's name before the message. */
export function wholeNumberIn(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`)
  }
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}
