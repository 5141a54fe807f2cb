import { Option, type Command } from 'commander'
import { actionKind, type Action } from '../../../shared/action'
import { jobSchema, type Job, type JobInput } from '../../../shared/job'
import { say, t } from '../../../shared/messages/say'
import { msg, type Text } from '../../../shared/messages/text'
import { refusalAmong, type PhrasePreview, type TypedLine } from '../../../shared/phrase'
import { Conflict, InvalidInput } from '../../../shared/problem'
import { newReminder } from '../../../shared/reminders'
import { valueAt } from '../../../shared/tree'
import { validate } from '../../../shared/validate'
import type { Cli } from '../cli'
import { collect, defineCommand } from '../command'
import { confirm } from '../confirm'
import { actionOptions } from '../job-options/actions'
import * as drafts from '../job-options/draft'
import type { Draft, Given } from '../job-options/draft'
import type { WordReader } from '../job-options/option'
import { SCHEDULE_HEADING } from '../job-options/options'
import { previewInput, withPreviewOptions, type PreviewOptions } from '../preview'
import { answered, canAsk } from '../questions'
import { oneLine, table } from '../text'
import { editAsJson, textEditor } from '../text-editor'
import { instantOfWords, scheduleOfWords, timeIn } from '../when'
import { firstBackupNote } from './backups/first'

interface Options extends PreviewOptions {
  dryRun?: boolean
  yes?: boolean
  when?: string
  reading?: 'reminder' | 'run'
  clear?: string[]
  unsetEnv?: string[]
}

/** The job as an edit found it, so that a change made meanwhile is not overwritten. */
interface Found {
  opened: Job
  openedSecrets: Record<string, string>
}

interface Answer {
  job: JobInput
  next: number[]
  summary: Text
  notes: Text[]
  /** What a terminal would have asked about the line. The likelier answers were taken. */
  questions?: Text[]
  /** In the preview of one more run of a job. */
  target?: { name: string }
}

const NOT_SAVED = msg('Dry run: nothing was saved.')

function jobRows({ name, action }: JobInput, description: Text): (Text | undefined)[][] {
  const { label, summary } = actionKind(action)
  return [
    [msg('Name'), name],
    [msg('When'), description],
    [label, summary(action) ?? '-'],
  ]
}

function printAnswer(cli: Cli, answer: Answer, description: Text, zone?: string): Promise<void> {
  const { job, next, summary, notes, target } = answer
  return cli.print(answer, () => {
    const rows = [
      ...(target ? [[msg('Extra run of'), target.name]] : jobRows(job, description)),
      ...next.map((ms, index) => [index === 0 ? msg('Next') : '', timeIn(zone, ms)]),
    ]
    return [oneLine(summary), table(rows.map((row) => ['', ...row])), ...notes.map(oneLine)].join('\n')
  })
}

/** `draft` is the job before the options are applied. */
function wordReader(cli: Cli, draft: Draft, given: Given, options: Options, unasked: Text[], opened?: Job): WordReader {
  const zone = options.tz ?? (valueAt(draft, 'schedule.timeZone') as string | undefined)
  const kind = (drafts.chosenKind(given, 'action') ?? draft.action?.kind) as Action['kind']
  const viewpoint = { zone, from: previewInput(options).from, forReminder: kind === 'reminder' }
  return {
    schedule: (text) => scheduleOfWords(cli, text, { ...viewpoint, replaced: opened?.schedule }, unasked),
    instant: (text) => instantOfWords(cli, text, viewpoint, unasked),
  }
}

async function save(
  cli: Cli,
  draft: Draft,
  given: Given,
  options: Options,
  {
    opened,
    openedSecrets,
    notes = [],
    questions = [],
  }: Partial<Found> & Partial<Pick<Answer, 'notes' | 'questions'>> = {},
): Promise<void> {
  const preview = previewInput(options)
  try {
    const words = wordReader(cli, draft, given, options, questions, opened)
    if (options.when !== undefined) {
      if (drafts.chosenKind(given, 'schedule')) throw new InvalidInput(msg('A job has one schedule: leave --when out.'))
      drafts.replaceSchedule(draft, await words.schedule(options.when))
    }
    await drafts.applyOptions(draft, given, words)
    if (options.tz) drafts.setZone(draft, options.tz)
    const action = draft.action as Action
    const note = actionOptions(action).complete?.(action, opened?.action)
    if (note) notes.push(note)
    draft.name ??= actionOptions(action).defaultName(action)
    const input = { job: draft as JobInput, opened, openedSecrets, dryRun: options.dryRun, ...preview }
    const saved = await cli.call('jobs.save', input).catch(async (error: unknown) => {
      if (!(error instanceof Conflict)) throw error
      if (!options.yes) await confirm(error.text)
      notes.push(error.text)
      return cli.call('jobs.save', { ...input, overwrite: true })
    })
    const summary = options.dryRun ? NOT_SAVED : saved.summary
    const canStart = !opened && !options.dryRun && saved.job.state.status !== 'elsewhere'
    const offer = action.kind === 'backup' && canStart ? [await firstBackupNote(cli, saved.job)] : []
    const answer = { ...saved, summary, notes: [...notes, ...saved.notes, ...offer], questions }
    await printAnswer(cli, answer, saved.job.state.description, options.tz)
  } catch (error) {
    throw given.size > 0 || !opened ? drafts.namingOption(error) : error
  }
}

async function addPhrase(cli: Cli, text: string, given: Given, options: Options): Promise<void> {
  const typed = { text, reading: options.reading }
  const read = (line: TypedLine): Promise<PhrasePreview> =>
    cli.call('phrase.preview', { ...line, ...previewInput(options) })
  const line = canAsk(cli) ? (await answered(cli, typed, read)).line : typed
  const input = { ...line, ...previewInput(options) }
  const needsChanges = given.size > 0 || /\$\s+\.\.?[\\/]/.test(line.text)
  if (!needsChanges && !options.dryRun) {
    const added = await cli.call('phrase.add', { ...input, takeLikelier: true })
    return printAnswer(cli, added, added.job.state.description, options.tz)
  }
  const preview = await read(line)
  const { job, slots, description, notes, target, alternative } = preview
  const refusal = refusalAmong(preview.questions)
  if (refusal) throw new InvalidInput(refusal, 'text')
  const questions = preview.questions.map(({ message }) => message)
  if (needsChanges && target)
    throw new InvalidInput(msg('One more run of a job takes no options. Change the job with "tickwheel edit".'))
  if (needsChanges) return save(cli, job, given, options, { notes, questions })
  if (alternative) notes.push(msg('The other reading, with --reading {reading}: {label}', { ...alternative }))
  const next = slots.filter((slot) => !slot.excluded).map((slot) => slot.due)
  await printAnswer(cli, { job, next, summary: NOT_SAVED, notes, questions, target }, description, options.tz)
}

async function add(cli: Cli, words: string[], given: Given, options: Options): Promise<void> {
  const text = words.length > 0 ? words.join(' ') : undefined
  if (options.when !== undefined || drafts.chosenKind(given, 'schedule')) {
    const action = newReminder(await cli.call('settings.get', {}))
    return save(cli, { name: text, action }, given, options)
  }
  if (text !== undefined) return addPhrase(cli, text, given, options)
  throw new InvalidInput(
    msg("Say when: with a phrase ('tea in 4 min'), or with --at, --every, --cron, --when or --manual."),
  )
}

async function editInEditor(cli: Cli, found: Found, options: Options): Promise<void> {
  const editor = textEditor()
  if (!editor)
    throw new InvalidInput(msg('Nothing to change. Set EDITOR, or see "tickwheel edit --help" for the options.'))
  const { id, ...fields } = found.opened
  const saveEdited = (edited: unknown): Promise<void> =>
    save(cli, { ...validate(jobSchema, edited), id }, new Map(), options, found)
  if (!(await editAsJson(cli, editor, fields, saveEdited)))
    await cli.printChange({ summary: msg('Nothing was changed.'), notes: [] })
}

async function edit(cli: Cli, job: string, given: Given, options: Options): Promise<void> {
  const { clear = [], unsetEnv = [], when, tz } = options
  const { state, ...opened } = await cli.call('jobs.get', { job })
  const found = { opened, openedSecrets: { ...state.secretVersions } }
  const draft = structuredClone(opened)
  if (given.size + clear.length + unsetEnv.length === 0 && when === undefined && tz === undefined)
    return editInEditor(cli, found, options)
  drafts.clearOptions(draft, clear)
  drafts.unsetVariables(draft, unsetEnv)
  await save(cli, draft, given, options, found)
}

function withSavingOptions(command: Command): Given {
  withPreviewOptions(command.option('--dry-run', t('show the result and save nothing')))
  const given = drafts.withJobOptions(command)
  command.addOption(
    new Option('--when <words>', t("in words: 'every other Friday at 9'")).helpGroup(say(SCHEDULE_HEADING)),
  )
  return given
}

export function register(program: Command, cli: Cli): void {
  const adding = defineCommand(
    program,
    'add [phrase...]',
    t('add a job from a phrase, from options, or from both'),
    "tickwheel add 'call dentist in 20 min'",
    "tickwheel add 'weekdays at 18:00 $ git -C ~/notes push' --retry 3",
    "tickwheel add --name 'Nightly sync' --cron '30 2 * * *' --command 'make sync' --timeout 1h",
    'tickwheel add --name Documents --every 1d --source ~/Documents --destination /media/Backup',
  ).addOption(new Option('--reading <kind>', t("how to read 'run NAME' in a phrase")).choices(['reminder', 'run']))
  const givenToAdd = withSavingOptions(adding)
  adding.action((words, options) => add(cli, words, givenToAdd, options))

  const editing = defineCommand(
    program,
    'edit <job>',
    t('change what the options name, or with none open the job in $EDITOR'),
    "tickwheel edit 'Nightly sync' --cron '0 3 * * *' --env LEVEL=2 --clear timeout",
  )
    .option('--clear <options>', t('put these options back to their defaults: timeout,retry'), collect)
    .option('--unset-env <name>', t('remove one variable'), collect)
    .option('--yes', t('save without asking, although it removes snapshots or overwrites a newer change'))
  const givenToEdit = withSavingOptions(editing)
  editing.action((job, options) => edit(cli, job, givenToEdit, options))
}
