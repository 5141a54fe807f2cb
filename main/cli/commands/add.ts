import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { Option, type Command } from 'commander'
import type { Action } from '../../../shared/action'
import type { JobInput } from '../../../shared/job'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import type { Cli } from '../cli'
import { collect, defineCommand } from '../command'
import * as drafts from '../job-draft'
import type { Draft, Given } from '../job-draft'
import { flagOf } from '../job-options'
import { previewInput, withPreviewOptions, type PreviewOptions } from '../preview'
import { iso, oneLine, table } from '../text'
import { instantOfWords, scheduleOfWords, timeIn } from '../when'

interface Options extends PreviewOptions {
  dryRun?: boolean
  when?: string
  at?: string
  reading?: 'reminder' | 'run'
  clear?: string[]
  unsetEnv?: string[]
}

interface Answer {
  job: JobInput
  next: number[]
  summary: string
  notes: string[]
  /** In the preview of one more run of a job. */
  target?: { name: string }
}

const NOT_SAVED = 'Dry run: nothing was saved.'
const RELATIVE_PROGRAM = /^\s*(\.\.?[\\/]\S+)/

function actionRow(action: Action): string[] {
  if (action.kind === 'script') return ['Command', action.command]
  if (action.kind === 'backup') return ['Backup', `${action.sources.join(', ')} to ${action.destination}`]
  return ['Reminder', action.message ?? 'A notification']
}

function printAnswer(cli: Cli, answer: Answer, description: string, zone?: string): Promise<void> {
  return cli.print(answer, async () => {
    const next = answer.next.map((ms, index) => [index === 0 ? 'Next' : '', timeIn(zone, ms)])
    const rows = answer.target
      ? [['Extra run of', answer.target.name], ...next]
      : [['Name', answer.job.name], ['When', description], actionRow(answer.job.action), ...next]
    return [oneLine(answer.summary), await table(rows.map((row) => ['', ...row])), ...answer.notes.map(oneLine)].join(
      '\n',
    )
  })
}

function defaultName(action: Partial<Action> = {}): string | undefined {
  if (action.kind === 'script') return action.command && shortened(action.command.trim().split('\n')[0] ?? '', 60)
  if (action.kind === 'backup') return action.sources?.[0] && `Back up ${basename(action.sources[0])}`
  return action.kind === 'reminder' && action.message ? shortened(action.message, 60) : undefined
}

/** Scripts run in the home folder, but `./sync.sh` typed here means the one that is here. */
function anchorCommand({ action }: Draft, notes: string[]): void {
  if (action?.kind !== 'script' || action.cwd !== undefined) return
  const program = RELATIVE_PROGRAM.exec(action.command ?? '')?.[1]
  if (!program || !existsSync(program)) return
  action.cwd = process.cwd()
  notes.push(`It runs in ${action.cwd}, where ${program} is.`)
}

/** The two options that may hold words, which are read in the job's own zone. */
async function readScheduleWords(cli: Cli, draft: Draft, given: Given, options: Options): Promise<void> {
  const zone = options.tz ?? (drafts.valueAt(draft, 'schedule.timeZone') as string | undefined)
  const viewpoint = { zone, from: previewInput(options).from }
  if (options.when !== undefined) {
    if (drafts.chosenKind(given, 'schedule')) throw new InvalidInput('A job has one schedule: leave --when out.')
    drafts.replaceSchedule(draft, await scheduleOfWords(cli, options.when, viewpoint))
  }
  const at = [...given.keys()].find((option) => flagOf(option) === '--at')
  if (at && options.at && !/^\d{4}-/.test(options.at))
    given.set(at, [iso(await instantOfWords(cli, options.at, viewpoint))])
}

async function save(cli: Cli, draft: Draft, given: Given, options: Options, notes: string[] = []): Promise<void> {
  const preview = previewInput(options)
  try {
    await readScheduleWords(cli, draft, given, options)
    const oldCommand = drafts.valueAt(draft, 'action.command')
    drafts.applyOptions(draft, given)
    if (options.tz && drafts.kindHas('schedule', draft.schedule?.kind, 'timeZone'))
      Object.assign(draft.schedule ?? {}, { timeZone: options.tz })
    if (!draft.id || drafts.valueAt(draft, 'action.command') !== oldCommand) anchorCommand(draft, notes)
    draft.name ??= defaultName(draft.action)
    const saved = await cli.call('jobs.save', { job: draft as JobInput, dryRun: options.dryRun, ...preview })
    const summary = options.dryRun ? NOT_SAVED : saved.summary
    const answer = { ...saved, summary, notes: [...notes, ...saved.notes] }
    await printAnswer(cli, answer, saved.job.state.description, options.tz)
  } catch (error) {
    throw drafts.namingOption(error)
  }
}

async function addPhrase(cli: Cli, text: string, given: Given, options: Options): Promise<void> {
  const input = { text, reading: options.reading, ...previewInput(options) }
  const needsChanges = given.size > 0 || /\$\s+\.\.?[\\/]/.test(text)
  if (!needsChanges && !options.dryRun) {
    const added = await cli.call('phrase.add', input)
    return printAnswer(cli, added, added.job.state.description, options.tz)
  }
  const { job, slots, description, notes, target, alternative } = await cli.call('phrase.preview', input)
  if (needsChanges && target)
    throw new InvalidInput('One more run of a job takes no options. Change the job with "tickwheel edit".')
  if (needsChanges) return save(cli, job, given, options, notes)
  if (alternative) notes.push(`The other reading, with --reading ${alternative.reading}: ${alternative.label}`)
  const next = slots.filter((slot) => !slot.excluded).map((slot) => slot.due)
  await printAnswer(cli, { job, next, summary: NOT_SAVED, notes, target }, description, options.tz)
}

function add(cli: Cli, words: string[], given: Given, options: Options): Promise<void> {
  const text = words.length > 0 ? words.join(' ') : undefined
  if (options.when !== undefined || drafts.chosenKind(given, 'schedule'))
    return save(cli, { name: text, action: { kind: 'reminder' } }, given, options)
  if (text !== undefined) return addPhrase(cli, text, given, options)
  throw new InvalidInput("Say when: with a phrase ('tea in 4 min'), or with --at, --every, --cron, --when or --manual.")
}

async function edit(cli: Cli, job: string, given: Given, options: Options): Promise<void> {
  const { clear = [], unsetEnv = [], when, tz } = options
  const { state, ...draft } = await cli.call('jobs.get', { job })
  if (given.size + clear.length + unsetEnv.length === 0 && when === undefined && tz === undefined)
    throw new InvalidInput('Nothing to change. "tickwheel edit --help" lists the options.')
  drafts.clearOptions(draft, clear)
  drafts.unsetVariables(draft, unsetEnv)
  await save(cli, draft, given, options)
}

function withSavingOptions(command: Command): Given {
  withPreviewOptions(command.option('--dry-run', 'show the result and save nothing'))
  const given = drafts.withJobOptions(command)
  command.addOption(new Option('--when <words>', "in words: 'every other Friday at 9'").helpGroup('Schedule:'))
  return given
}

export function register(program: Command, cli: Cli): void {
  const adding = defineCommand(
    program,
    'add [phrase...]',
    'add a job from a phrase, from options, or from both',
    "tickwheel add 'call dentist in 20 min'",
    "tickwheel add 'weekdays at 18:00 $ git -C ~/notes push' --retry 3",
    "tickwheel add --name 'Nightly sync' --cron '30 2 * * *' --command 'make sync' --timeout 1h",
    'tickwheel add --name Documents --every 1d --source ~/Documents --destination /media/Backup',
  ).addOption(new Option('--reading <kind>', "how to read 'run NAME' in a phrase").choices(['reminder', 'run']))
  const givenToAdd = withSavingOptions(adding)
  adding.action((words, options) => add(cli, words, givenToAdd, options))

  const editing = defineCommand(
    program,
    'edit <job>',
    'change a job; what is not named stays as it is',
    "tickwheel edit 'Nightly sync' --cron '0 3 * * *' --env LEVEL=2 --clear timeout",
  )
    .option('--clear <options>', 'put these options back to their defaults: timeout,retry', collect)
    .option('--unset-env <name>', 'remove one variable', collect)
  const givenToEdit = withSavingOptions(editing)
  editing.action((job, options) => edit(cli, job, givenToEdit, options))
}
