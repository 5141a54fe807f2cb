// The library writes each shell's script. On Tab, that script calls the hidden command below with the words so far.
import { script, ShellCompDirective } from '@bomb.sh/tab'
import { Argument, type Command } from 'commander'
import { LIMITS } from '../../../shared/limits'
import { t } from '../../../shared/messages/say'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { oneLine } from '../text'

const SHELLS = ['bash', 'zsh', 'fish', 'powershell']
const REQUEST = 'completion-request'

/** Arguments and option values with these names take a job, or a path. */
const JOB_VALUE = /^(?:jobs?|items?|target)$/
const PATH_VALUE = /^(?:files?|folder|program|paths?)$/

interface Candidate {
  value: string
  description?: string
}

/** The command that the finished words name, and the argument or option value that comes next. */
function locate(program: Command, words: string[]): { command: Command; name?: string; choices?: string[] } {
  let command = program
  let position = 0
  const rest = [...words]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const option = command.options.find(({ long, short }) => word === long || word === short)
    const inner = position === 0 && command.commands.find((each) => each.name() === word)
    if (inner) command = inner
    else if (!word.startsWith('-')) position++
    else if (option?.required) {
      const value = rest.shift()
      if (value === undefined)
        return { command, name: /<(\w+)/.exec(option.flags)?.[1] ?? '', choices: option.argChoices }
    }
  }
  const last = command.registeredArguments.at(-1)
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined)
  return { command, name: argument?.name(), choices: argument?.argChoices }
}

/** The shell picks among these by what was typed. Where no name starts with that, it may be the start of an id. */
async function jobNames(cli: Cli, typed: string): Promise<Candidate[]> {
  const search = typed.slice(0, LIMITS.nameLength)
  const { jobs } = await cli.call('jobs.list', { search, sort: 'name', limit: LIMITS.previewCount })
  if (typed !== '' && !jobs.some(({ name }) => name.startsWith(typed))) return jobNames(cli, '')
  const uses = new Map<string, number>()
  for (const { name } of jobs) uses.set(name, (uses.get(name) ?? 0) + 1)
  return jobs.map(({ id, name, state }) =>
    uses.get(name) === 1 && oneLine(name) === name
      ? { value: name, description: oneLine(state.description) }
      : { value: oneLine(id), description: oneLine(name) },
  )
}

/** Nothing means that the shell should offer files. */
async function candidates(program: Command, cli: Cli, words: string[]): Promise<Candidate[] | undefined> {
  const { command, name, choices } = locate(program, words.slice(0, -1))
  const help = command.createHelp()
  if (words.at(-1)?.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => ({ value: long, description }))
  if (choices) return choices.map((value) => ({ value }))
  if (name === undefined)
    return help.visibleCommands(command).map((each) => ({ value: each.name(), description: each.description() }))
  if (PATH_VALUE.test(name)) return undefined
  return JOB_VALUE.test(name) ? jobNames(cli, words.at(-1) ?? '') : []
}

/** The scripts for bash and zsh unescape a candidate and insert it unquoted. Escaping twice keeps a name plain text. */
function asCandidate(value: string, shell: string): string {
  const escape = (text: string): string => text.replace(/[^\w.,/+=@%:\-\P{ASCII}]/gu, '\\$&')
  return shell === 'bash' || shell === 'zsh' ? escape(escape(value)) : value
}

export function register(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'completion',
    t('print the script that makes a shell complete commands, options and job names'),
    'source <(tickwheel completion bash)',
    'tickwheel completion fish > ~/.config/fish/completions/tickwheel.fish',
  )
    .addArgument(new Argument('<shell>').choices(SHELLS))
    .action((shell) => script(shell, 'tickwheel', `tickwheel ${REQUEST} ${shell}`))

  program
    .command(`${REQUEST} <shell> <verb> [words...]`, { hidden: true })
    .action(async (shell: string, _verb: string, words: string[]) => {
      const found = await candidates(program, cli, words)
      for (const { value, description = '' } of found ?? []) cli.write(`${asCandidate(value, shell)}\t${description}\n`)
      cli.write(`:${ShellCompDirective[found ? 'ShellCompDirectiveNoFileComp' : 'ShellCompDirectiveDefault']}\n`)
    })
}
