import { Command, CommanderError, Help } from 'commander'
import { version } from '../../package.json'
import { InvalidInput, messageOf } from '../../shared/problem'
import { dataFolder } from '../system/paths'
import { Client } from './client'
import { Cli } from './cli'
import { plain } from './text'

type CommandFile = () => Promise<{ register(program: Command, cli: Cli): void }>

/** Only the file of the command that was typed is loaded. Help lists them in this order. */
const COMMAND_FILES: { heading: string; names: string[]; load: CommandFile }[] = [
  { heading: 'Run the scheduler:', names: ['serve', 'open'], load: () => import('./commands/serve') },
  { heading: 'Jobs:', names: ['add', 'edit'], load: () => import('./commands/add') },
  { heading: 'Jobs:', names: ['list', 'show', 'upcoming', 'status'], load: () => import('./commands/list') },
  { heading: 'Jobs:', names: ['next'], load: () => import('./commands/next') },
  {
    heading: 'Jobs:',
    names: ['pause', 'resume', 'skip', 'unskip', 'disable', 'enable', 'adopt-drive', 'tag', 'remove', 'undo'],
    load: () => import('./commands/control'),
  },
  { heading: 'Runs:', names: ['run', 'stop'], load: () => import('./commands/run') },
  { heading: 'Runs:', names: ['history', 'logs'], load: () => import('./commands/history') },
  { heading: 'Inbox:', names: ['inbox', 'done', 'snooze'], load: () => import('./commands/inbox') },
  { heading: 'Backups:', names: ['snapshots', 'verify', 'restore'], load: () => import('./commands/backups') },
  { heading: 'Import and export:', names: ['import', 'export'], load: () => import('./commands/transfer') },
  { heading: 'Settings:', names: ['settings', 'exclusions', 'copies'], load: () => import('./commands/settings') },
]

const EXAMPLES = `
Examples:
  tickwheel add 'tea in 4 min'
  tickwheel add 'every day at 2:30 $ ./sync.sh'
  tickwheel help add

Every command takes --json. JOB is a name or an id. Exit status: 0 done, 1 it failed, 2 bad input.`

async function buildProgram(args: string[], cli: Cli): Promise<Command> {
  const program = new Command('tickwheel')
    .description('Reminders, scripts and backups on a schedule, with one outcome and a reason for every due slot.')
    .version(version)
    .option('--json', 'print JSON')
    .enablePositionalOptions()
    .addHelpText('after', EXAMPLES)
    .configureOutput({ outputError: (message, write) => write(plain(message)) })
    .configureHelp({ subcommandTerm: (command) => new Help().subcommandTerm(command).replace(' [options]', '') })
    .exitOverride()
    .hook('preAction', (_, command) => void (cli.json = command.optsWithGlobals().json === true))
  const typed = args.find((arg) => arg !== '--json') ?? ''
  const needed = COMMAND_FILES.filter(({ names }) => names.includes(typed))
  for (const { heading, load } of needed.length > 0 ? needed : COMMAND_FILES)
    (await load()).register(program.commandsGroup(heading), cli)
  return program
}

/** Runs one command and gives its exit status, once all of its output is written. The caller then exits. */
export async function runCommandLine(args: string[]): Promise<number> {
  const cli = new Cli(new Client(dataFolder()))
  try {
    const program = await buildProgram(args, cli)
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' })
  } catch (error) {
    // Commander has already printed its own.
    if (error instanceof CommanderError) cli.exitStatus = error.exitCode === 0 ? 0 : 2
    else {
      cli.note(`error: ${messageOf(error)}`)
      cli.exitStatus = error instanceof InvalidInput ? 2 : 1
    }
  }
  await cli.finish()
  return cli.exitStatus
}
