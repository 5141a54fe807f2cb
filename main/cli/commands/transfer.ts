import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { Option, type Command } from 'commander'
import { factsOf, tallyOf } from '../../../shared/import-words'
import { InvalidInput, messageOf } from '../../../shared/problem'
import * as transfer from '../../../shared/transfer'
import { counted } from '../../../shared/words'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { previewInput, withPreviewOptions, type PreviewOptions } from '../preview'
import { localTime, oneLine } from '../text'

type ImportOptions = PreviewOptions &
  Pick<transfer.ImportRequest, 'format' | 'enable' | 'catchUp' | 'onConflict'> & {
    dryRun?: boolean
    myCrontab?: boolean
  }

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
}

/** Stops at the size limit, also on a pipe, whose size cannot be known beforehand. */
async function readInput(file: string): Promise<Buffer> {
  const chunks: Buffer[] = []
  let length = 0
  try {
    if (file !== '-') transfer.checkImportSize((await stat(file)).size)
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      transfer.checkImportSize((length += (chunk as Buffer).length))
      chunks.push(chunk as Buffer)
    }
  } catch (error) {
    if (error instanceof InvalidInput) throw error
    const cause = FILE_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)
    throw new InvalidInput(`${file} cannot be read: ${cause}.`)
  }
  return Buffer.concat(chunks)
}

function block(status: string, title: string, rows: [string, string][]): string {
  const lines = rows.map(([label, text]) => `${' '.repeat(9)}${label.padEnd(11)} ${oneLine(text)}`)
  return [`${status.padEnd(8)} ${oneLine(title)}`, ...lines].join('\n')
}

function itemText(item: transfer.ImportItem): string {
  const rows: [string, string][] = []
  if (item.job && item.status !== 'same') {
    rows.push(['When', item.description ?? ''])
    if (item.next.length > 0) rows.push(['Next', item.next.map((ms) => localTime(ms)).join(', ')])
    for (const { label, text } of factsOf(item.job)) rows.push([label, text])
  }
  for (const { field, before = '(none)', after = '(none)' } of item.changes ?? [])
    rows.push(['Change', `${field}: ${before} → ${after}`])
  for (const note of item.notes) rows.push([item.job ? 'Note' : 'Cause', note])
  return block(item.status, `${item.name} (line ${item.line})`, rows)
}

function reportText(report: transfer.ImportReport, { dryRun, enable }: ImportOptions): string {
  const waiting = report.items.filter((item) => item.approval === 'needed').length
  const approval = `${counted(waiting, 'job')} ${dryRun ? 'would wait' : 'waiting'} for approval, disabled. To approve: "tickwheel enable JOB"${enable ? '' : ', or import with --enable'}.`
  return [
    ...report.items.map(itemText),
    ...report.skipped.map(({ line, name, reason }) => block('skipped', `${name} (line ${line}): ${reason}`, [])),
    ...report.removed.map(({ name }) => block('removed', `${name}: The calendar no longer has it.`, [])),
    '',
    ...report.notes,
    `${tallyOf(report)}.`,
    ...(waiting > 0 ? [approval] : []),
    report.written ? `${report.summary}. "tickwheel undo" reverses it.` : 'Nothing was changed.',
  ]
    .join('\n')
    .trimStart()
}

async function importFile(cli: Cli, file: string | undefined, options: ImportOptions): Promise<void> {
  const { dryRun, enable, catchUp, onConflict, myCrontab } = options
  if ((file === undefined) === !myCrontab)
    throw new InvalidInput('Give one of: a file, - for standard input, or --my-crontab.')
  const preview = await previewInput(options)
  const source =
    file === undefined
      ? { ...(await cli.call('transfer.readCrontab', {})), format: 'crontab' as const }
      : { base64: (await readInput(file)).toString('base64'), format: options.format }
  const report = await cli.call(dryRun ? 'transfer.preview' : 'transfer.import', {
    ...source,
    ...preview,
    enable,
    catchUp,
    onConflict,
  })
  await cli.print(report, () => reportText(report, options))

  const invalid = report.items.filter((item) => item.status === 'invalid')
  if (invalid[0]) {
    const more = invalid.length > 1 ? ` (and ${invalid.length - 1} more)` : ''
    const isAll = invalid.length === report.items.length
    cli.note(`${isAll ? 'error' : 'warning'}: line ${invalid[0].line} is invalid${more}: ${invalid[0].notes.join(' ')}`)
    if (isAll) cli.exitStatus = 2
  }
}

export function register(program: Command, cli: Cli): void {
  const importCommand = defineCommand(
    program,
    'import [file]',
    'import a job set, a crontab or a calendar; - is standard input',
    'tickwheel import jobs.json --dry-run',
    'tickwheel import jobs.json --enable',
    'tickwheel import --my-crontab',
  )
    .option('--dry-run', 'show what would happen, and change nothing')
    .option('--enable', 'approve the jobs that run commands or write files')
    .addOption(new Option('--format <format>', 'told from the content by default').choices(transfer.IMPORT_FORMATS))
    .addOption(
      new Option('--on-conflict <choice>', 'where a job exists and differs; replace by default').choices(
        transfer.IMPORT_CHOICES,
      ),
    )
    .option('--my-crontab', 'read "crontab -l" in place of a file')
    .option('--catch-up', 'let crontab jobs run a missed slot late, where cron skips it')
  withPreviewOptions(importCommand).action((file: string | undefined, options: ImportOptions) =>
    importFile(cli, file, options),
  )

  defineCommand(
    program,
    'export [jobs...]',
    'write jobs to standard output, without history or secret values',
    'tickwheel export > jobs.json',
    'tickwheel export --tag home --format ical > reminders.ics',
  )
    .addOption(new Option('--format <format>', 'a job set by default').choices(transfer.EXPORT_FORMATS))
    .option('--tag <tag>', 'only the jobs with this tag')
    .action(async (jobs: string[], { format, tag }: { format?: transfer.ExportFormat; tag?: string }) => {
      const report = await cli.call('transfer.export', { jobs: jobs.length > 0 ? jobs : undefined, tag, format })
      // A job set is JSON already; the other formats are wrapped.
      if (cli.json && format && format !== 'tickwheel') return cli.print(report, () => '')
      cli.write(report.text)
      for (const note of report.notes) cli.note(oneLine(note))
    })
}
