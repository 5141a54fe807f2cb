import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { Option, type Command } from 'commander'
import stringWidth from 'string-width'
import { changesOf, factsOf, tallyOf } from '../../../shared/import-words'
import { t } from '../../../shared/messages/say'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { InvalidInput, textOf } from '../../../shared/problem'
import * as transfer from '../../../shared/transfer'
import { errorCode } from '../../system/files'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { previewInput, withPreviewOptions, type PreviewOptions } from '../preview'
import { localTime, oneLine } from '../text'

type ImportOptions = PreviewOptions &
  Pick<transfer.ImportRequest, 'format' | 'enable' | 'catchUp' | 'onConflict' | 'sync'> & {
    dryRun?: boolean
    myCrontab?: boolean
    find?: boolean
  }

const FILE_PROBLEMS: Record<string, Text> = {
  ENOENT: msg('there is no such file'),
  EISDIR: msg('it is a folder'),
  EACCES: msg('permission was denied'),
}

const STATUS_WORDS = { new: msg('new'), changed: msg('changed'), same: msg('same'), invalid: msg('invalid') }
const STATUS_WIDTH = 8
const LABEL_WIDTH = 11

/** A file, or standard input for `-`, as the API takes it. It stops at the size limit, also on a pipe. */
export async function readInputFile(file: string): Promise<string> {
  const chunks: Buffer[] = []
  let length = 0
  try {
    if (file !== '-') transfer.checkImportSize((await stat(file)).size)
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      length += (chunk as Buffer).length
      transfer.checkImportSize(length)
      chunks.push(chunk as Buffer)
    }
  } catch (error) {
    if (error instanceof InvalidInput) throw error
    const cause = FILE_PROBLEMS[errorCode(error) ?? ''] ?? textOf(error)
    throw new InvalidInput(msg('{file} cannot be read: {cause}.', { file, cause }))
  }
  return Buffer.concat(chunks).toString('base64')
}

function padded(text: Text, width: number): string {
  const line = oneLine(text)
  return line + ' '.repeat(Math.max(0, width - stringWidth(line)))
}

function block(status: Text, title: Text, rows: [label: Text, text: Text][] = []): string {
  const width = rows.reduce((most, [label]) => Math.max(most, stringWidth(oneLine(label)) + 1), LABEL_WIDTH)
  const lines = rows.map(([label, text]) => [padded('', STATUS_WIDTH), padded(label, width), oneLine(text)].join(' '))
  return [`${padded(status, STATUS_WIDTH)} ${oneLine(title)}`, ...lines].join('\n')
}

function itemText(item: transfer.ImportItem): string {
  const { status, name, file, line, job, description = '', next, similarTo, notes } = item
  const rows: [Text, Text][] = []
  if (job && status !== 'same') {
    rows.push([msg('When'), description])
    if (next.length > 0) rows.push([msg('Next'), next.map((ms) => localTime(ms)).join(', ')])
    for (const { label, text } of factsOf(job)) rows.push([label, text])
  }
  for (const { field, before = msg('(none)'), after = msg('(none)') } of changesOf(item))
    rows.push([msg('Change'), msg('{field}: {before} → {after}', { field, before, after })])
  if (similarTo !== undefined)
    rows.push([
      msg('Note'),
      msg('"{name}" here is similar, and stays. To replace it: --on-conflict replace.', { name: similarTo }),
    ])
  for (const note of notes) rows.push([job ? msg('Note') : msg('Cause'), note])
  return block(
    STATUS_WORDS[status],
    file ? msg('{name} ({file}, line {line})', { name, file, line }) : msg('{name} (line {line})', { name, line }),
    rows,
  )
}

function approvalText(count: number, { dryRun, enable }: ImportOptions): Text {
  return sentences(
    dryRun
      ? msg('{count, plural, one {# job} other {# jobs}} would wait for approval, disabled.', { count })
      : msg('{count, plural, one {# job} other {# jobs}} waiting for approval, disabled.', { count }),
    enable
      ? msg('To approve: "tickwheel enable JOB".')
      : msg('To approve: "tickwheel enable JOB", or import with --enable.'),
  )
}

function reportText(report: transfer.ImportReport, options: ImportOptions): string {
  const { items, skipped, removed, left, notes, summary, written, undoId } = report
  const waiting = items.filter((item) => item.approval === 'needed').length
  const doneText = undoId
    ? msg('{summary}. "tickwheel undo" reverses it.', { summary })
    : msg('{summary}.', { summary })
  const closing = [
    ...notes,
    ...(left.length > 0 ? [msg('To remove what has left the file, import it with --sync.')] : []),
    msg('{tally}.', { tally: tallyOf(report) }),
    ...(waiting > 0 ? [approvalText(waiting, options)] : []),
    written ? doneText : msg('Nothing was changed.'),
  ]
  return [
    ...items.map(itemText),
    ...skipped.map(({ line, name, reason }) =>
      block(msg('skipped'), msg('{name} (line {line}): {reason}', { name, line, reason })),
    ),
    ...removed.map(({ name }) => block(msg('removed'), msg('{name}: The file no longer has it.', { name }))),
    ...left.map(({ name }) => block(msg('stays'), msg('{name}: The file no longer has it.', { name }))),
    '',
    ...closing.map(oneLine),
  ]
    .join('\n')
    .trimStart()
}

function reportInvalid(cli: Cli, items: transfer.ImportItem[]): void {
  const invalid = items.filter((item) => item.status === 'invalid')
  if (!invalid[0]) return
  const problem = msg('line {line} is invalid{more, plural, =0 {} other { (and # more)}}: {cause}', {
    line: invalid[0].line,
    more: invalid.length - 1,
    cause: sentences(...invalid[0].notes),
  })
  if (invalid.length < items.length) return cli.note(msg('warning: {problem}', { problem }))
  cli.note(msg('error: {problem}', { problem }))
  cli.exitStatus = 2
}

async function filesOf(
  cli: Cli,
  names: string[],
  { format, myCrontab, find }: ImportOptions,
): Promise<transfer.ImportFile[]> {
  if ([names.length > 0, myCrontab, find].filter(Boolean).length !== 1)
    throw new InvalidInput(msg('Give one of: files, - for standard input, --find or --my-crontab.'))
  if (myCrontab) return [{ ...(await cli.call('transfer.readCrontab', {})), format: 'crontab' }]
  if (find) {
    const { files, notes } = await cli.call('transfer.find', { format })
    for (const note of notes) cli.note(note)
    return files
  }
  const files: transfer.ImportFile[] = []
  for (const name of names) {
    const base64 = await readInputFile(name)
    // A pipe's path means something else the next time.
    const isOnDisk = name !== '-' && !name.startsWith('/dev/') && (await stat(name)).isFile()
    files.push({ base64, format, ...(isOnDisk && { name: basename(name), path: resolve(name) }) })
  }
  return files
}

async function importFiles(cli: Cli, names: string[], options: ImportOptions): Promise<void> {
  const { dryRun, enable, catchUp, onConflict, sync } = options
  const preview = previewInput(options)
  const request = {
    ...transfer.withFiles(await filesOf(cli, names, options)),
    ...preview,
    enable,
    catchUp,
    onConflict,
    sync,
  }
  const report = await cli.call(dryRun ? 'transfer.preview' : 'transfer.import', request)
  await cli.print(report, () => reportText(report, options))
  reportInvalid(cli, report.items)
}

async function exportJobs(
  cli: Cli,
  jobs: string[],
  options: { format?: transfer.ExportFormat; tag?: string },
): Promise<void> {
  const { tag, format = transfer.DEFAULT_EXPORT_FORMAT } = options
  const report = await cli.call('transfer.export', { jobs: jobs.length > 0 ? jobs : undefined, tag, format })
  if (cli.json && !transfer.FORMAT_TRAITS[format].export.isJson) return cli.print(report, () => '')
  cli.write(report.text)
  for (const note of report.notes) cli.note(oneLine(note))
}

export function register(program: Command, cli: Cli): void {
  const importCommand = defineCommand(
    program,
    'import [files...]',
    t('import a job set, a calendar, or jobs of cron, systemd, launchd or Task Scheduler; - is standard input'),
    'tickwheel import jobs.json --dry-run',
    'tickwheel import jobs.json --enable',
    'tickwheel import ~/dotfiles/jobs.json --sync',
    'tickwheel import --find --dry-run',
  )
    .option('--dry-run', t('show what would happen, and change nothing'))
    .option('--enable', t('approve the jobs that run commands or write files'))
    .addOption(new Option('--format <format>', t('told from the content by default')).choices(transfer.IMPORT_FORMATS))
    .addOption(
      new Option('--on-conflict <choice>', t('where a job exists and differs; replace by default')).choices(
        transfer.IMPORT_CHOICES,
      ),
    )
    .option('--sync', t('also remove the jobs that came from this file and are no longer in it'))
    .option('--find', t("read your jobs from this computer's other schedulers, in place of a file"))
    .option('--my-crontab', t('read "crontab -l" in place of a file'))
    .option('--catch-up', t('let crontab jobs run a missed slot late, where cron skips it'))
  withPreviewOptions(importCommand).action((files: string[], options: ImportOptions) =>
    importFiles(cli, files, options),
  )

  defineCommand(
    program,
    'export [jobs...]',
    t('write jobs to standard output, without history or secret values'),
    'tickwheel export > jobs.json',
    'tickwheel export --tag home --format ical > reminders.ics',
  )
    .addOption(new Option('--format <format>', t('a job set by default')).choices(transfer.EXPORT_FORMATS))
    .option('--tag <tag>', t('only the jobs with this tag'))
    .action((jobs: string[], options: object) => exportJobs(cli, jobs, options))
}
