import { Command, CommanderError, Help } from 'commander'
import { version } from '../../package.json'
import { t, useLanguage } from '../../shared/messages/say'
import { msg } from '../../shared/messages/text'
import { InvalidInput, textOf } from '../../shared/problem'
import { dataFolder } from '../system/paths'
import { Cli } from './cli'
import { Client } from './client'
import { refuseRepeats } from './command'
import { commanderError, commandLanguage, HELP_IN_LANGUAGE } from './language'
import { plain } from './text'
import { warmUp } from './warm-up'

interface CommandFile {
  load(): Promise<{ register(program: Command, cli: Cli): void }>
  /** These commands load only this file, which shortens their start. Any other loads all of the files. */
  quick: string[]
}

const file = (load: CommandFile['load'], ...quick: string[]): CommandFile => ({ load, quick })

/** In the order of the help. */
const COMMAND_GROUPS = [
  {
    heading: msg('Run the scheduler:'),
    files: [file(() => import('./commands/serve'), 'serve'), file(() => import('./commands/service'))],
  },
  {
    heading: msg('Jobs:'),
    files: [
      file(() => import('./commands/add'), 'add', 'edit'),
      file(() => import('./commands/list'), 'list', 'show', 'upcoming', 'status'),
      file(() => import('./commands/next'), 'next'),
      file(() => import('./commands/control')),
      file(() => import('./commands/typed-secrets')),
    ],
  },
  {
    heading: msg('Runs:'),
    files: [file(() => import('./commands/run'), 'run'), file(() => import('./commands/history'), 'history', 'logs')],
  },
  {
    heading: msg('Inbox and alerts:'),
    files: [
      file(() => import('./commands/inbox'), 'inbox', 'done', 'snooze'),
      file(() => import('./commands/channels'), 'notify'),
    ],
  },
  { heading: msg('Backups:'), files: [file(() => import('./commands/backups'), 'snapshots', 'versions', 'restore')] },
  {
    heading: msg('Import and export:'),
    files: [file(() => import('./commands/transfer')), file(() => import('./commands/calendars'))],
  },
  {
    heading: msg('Settings:'),
    files: [
      file(() => import('./commands/settings')),
      file(() => import('./commands/exclusions')),
      file(() => import('./commands/completion')),
    ],
  },
]

function afterHelp(): string {
  return `
${t('Examples:')}
  tickwheel add 'tea in 4 min'
  tickwheel add 'every day at 2:30 $ ./sync.sh'
  tickwheel help add

${t('Every command takes --json. JOB is a name or an id. Exit status: 0 done, 1 it failed, 2 bad input.')}`
}

async function buildProgram(cli: Cli, typed: string = ''): Promise<Command> {
  const program = new Command('tickwheel')
    .description(t('Reminders, scripts and backups on a schedule, with one outcome and a reason for every due slot.'))
    .version(version, undefined, t('output the version number'))
    .helpOption('-h, --help', t('display help for command'))
    .option('--json', t('print JSON'))
    .enablePositionalOptions()
    .addHelpText('after', afterHelp)
    .configureOutput({
      writeOut: (text) => cli.write(text),
      outputError: (message, write) => write(plain(commanderError(message))),
    })
    .configureHelp({
      ...HELP_IN_LANGUAGE,
      subcommandTerm: (command) => new Help().subcommandTerm(command).replace(' [options]', ''),
    })
    .exitOverride()
    .hook('preAction', (_, command) => {
      cli.json = command.optsWithGlobals().json === true
    })
  const all = COMMAND_GROUPS.flatMap(({ heading, files }) => files.map((each) => ({ heading, ...each })))
  const only = all.find(({ quick }) => quick.includes(typed))
  for (const { heading, load } of only ? [only] : all)
    (await load()).register(program.commandsGroup(plain(heading)), cli)
  refuseRepeats(program)
  return program
}

/** Runs one command and gives its exit status, once all of its output is written. The caller then exits. */
export async function runCommandLine(args: string[]): Promise<number> {
  const cli = new Cli(new Client(dataFolder()))
  try {
    const command = args.find((arg) => arg !== '--json')
    await warmUp(command, cli.client.home)
    // Programs read what --json prints, so it is always English.
    if (!args.includes('--json')) await useLanguage(await commandLanguage(cli.client.home))
    const program = await buildProgram(cli, command)
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' })
  } catch (error) {
    // Commander has already printed its own.
    if (error instanceof CommanderError) cli.exitStatus = error.exitCode === 0 ? 0 : 2
    else {
      cli.note(msg('error: {cause}', { cause: textOf(error) }))
      cli.exitStatus = error instanceof InvalidInput ? 2 : 1
    }
  }
  await cli.finish()
  return cli.exitStatus
}
