import { InvalidArgumentError, type Command } from 'commander'
import type { Input } from '../../../shared/api'
import { durationText, SECOND_MS } from '../../../shared/duration'
import { say, t } from '../../../shared/messages/say'
import { list, msg, sentences, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { OUTCOMES, type Outcome, type Run } from '../../../shared/run'
import type { RunView } from '../../../shared/views'
import { shortened } from '../../../shared/words'
import type { Cli } from '../cli'
import { defineCommand, wholeNumberIn } from '../command'
import { outputSink, streamLog } from '../run-output'
import { localTime, NAME_WIDTH, OUTCOME_WORDS, plain, table } from '../text'
import { earlierInstant } from '../when'

type Filter = Omit<Input<'history.list'>, 'cursor' | 'limit'>

interface HistoryOptions {
  limit?: number
  outcome?: Outcome[]
  since?: string
  until?: string
  search?: string
  csv?: boolean
}

const DEFAULT_LIMIT = 50
const MAX_LIMIT = 1_000_000
const PAGE_RUNS = 5000

function outcomesOf(text: string, earlier: Outcome[] = []): Outcome[] {
  const named = text.split(',') as Outcome[]
  if (named.every((name) => OUTCOMES.includes(name))) return [...earlier, ...named]
  throw new InvalidArgumentError(t('The outcomes are {outcomes}.', { outcomes: list(OUTCOMES) }))
}

/** A call scans for a bounded time, so one answer may take several. */
async function* scan(cli: Cli, filter: Filter, limit: number, pageRuns = PAGE_RUNS): AsyncGenerator<RunView> {
  let cursor: string | undefined
  do {
    const page = await cli.call('history.list', { ...filter, cursor, limit: Math.min(limit, pageRuns) })
    yield* page.runs
    limit -= page.runs.length
    cursor = page.cursor
  } while (cursor !== undefined && limit > 0)
}

function runRow(run: RunView): Text[] {
  const tookMs = (run.endedAt ?? NaN) - (run.startedAt ?? NaN)
  const took = Number.isNaN(tookMs) ? '-' : tookMs < SECOND_MS ? `${tookMs}ms` : durationText(tookMs)
  const name = shortened(run.jobName + (run.shard ? ` [${run.shard.value}]` : ''), NAME_WIDTH)
  const outcome =
    say(OUTCOME_WORDS[run.outcome]) +
    ((run.count ?? 1) > 1 ? ` x${run.count}` : '') +
    (run.attempt > 1 ? ` ${t('(try {attempt})', { attempt: run.attempt })}` : '')
  const answer = run.answeredAt
    ? msg('Done {time}.', { time: localTime(run.answeredAt) })
    : !!run.itemId && msg('Not answered yet.')
  return [localTime(run.due), name, outcome, took, run.id, sentences(run.reason, answer)]
}

async function writeCsv(cli: Cli, filter: Filter): Promise<void> {
  let cursor: string | undefined
  let csv = ''
  do {
    const piece = await cli.call('history.csv', { ...filter, cursor })
    if (cli.json) csv += piece.text
    else cli.write(process.stdout.isTTY ? plain(piece.text.replaceAll('\r\n', '\n')) : piece.text)
    cursor = piece.cursor
  } while (cursor !== undefined)
  await cli.print({ csv }, () => '')
}

async function history(cli: Cli, job: string | undefined, options: HistoryOptions): Promise<void> {
  const filter = {
    job,
    search: options.search,
    outcomes: options.outcome,
    from: options.since === undefined ? undefined : earlierInstant(options.since),
    until: options.until === undefined ? undefined : earlierInstant(options.until, 'end'),
  }
  if (options.csv && options.limit !== undefined)
    throw new InvalidInput(msg('--csv writes all that match. Narrow it with --since.'))
  if (options.csv) return writeCsv(cli, filter)
  const runs: RunView[] = []
  for await (const run of scan(cli, filter, options.limit ?? DEFAULT_LIMIT)) runs.push(run)
  await cli.print(runs, () =>
    runs.length > 0
      ? table([[t('DUE'), t('JOB'), t('OUTCOME'), t('TOOK'), t('RUN'), t('REASON')], ...runs.map(runRow)])
      : t('No runs found.'),
  )
}

/** The run asked for, or else the newest that started. Following also takes one that has yet to start. */
async function findRun(cli: Cli, job: string, runId?: string, follow?: boolean): Promise<Run | undefined> {
  let waiting: Run | undefined
  for await (const run of scan(cli, { job }, Infinity, DEFAULT_LIMIT)) {
    if (runId !== undefined) return cli.call('runs.get', { jobId: run.jobId, runId })
    if (run.startedAt !== undefined) return run.outcome === 'running' ? run : (waiting ?? run)
    if (follow && run.outcome === 'waiting') waiting ??= run
  }
  if (runId !== undefined) throw new InvalidInput(msg('"{job}" has no run {runId}.', { job, runId }))
  return waiting
}

async function logs(cli: Cli, job: string, options: { run?: string; follow?: boolean; raw?: boolean }): Promise<void> {
  const found = await findRun(cli, job, options.run, options.follow)
  if (!found) {
    cli.note(msg('"{job}" has not run yet.', { job }))
    return cli.print({ run: null, text: '' }, () => '')
  }
  let text = ''
  const sink = cli.json
    ? { write: (more: string) => (text += more), end() {} }
    : outputSink(cli, process.stdout, options.raw)
  const run = await streamLog(cli, found, sink, options.follow ?? false)
  await cli.print({ run, text }, () => '')
}

export function register(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'history [job]',
    t('list what became of each slot, newest first'),
    "tickwheel history 'Nightly sync' --outcome failed,missed --since 7d",
    'tickwheel history --csv > history.csv',
  )
    .option('--limit <n>', t('how many ({count} by default)', { count: DEFAULT_LIMIT }), wholeNumberIn(1, MAX_LIMIT))
    .option('--outcome <outcomes>', t('only these: {outcomes}', { outcomes: list(OUTCOMES, 'commas') }), outcomesOf)
    .option('--since <time>', t('from a time (2027-01-13) or from a duration ago (7d)'))
    .option('--until <time>', t('up to a time, or to a duration ago'))
    .option('--search <text>', t('only runs that mention this'))
    .option('--csv', t('write all that match as CSV'))
    .action((job, options) => history(cli, job, options))

  defineCommand(
    program,
    'logs <job>',
    t("print the output of a job's newest run"),
    "tickwheel logs 'Nightly sync' --follow",
  )
    .option('-f, --follow', t('go on until the run ends'))
    .option('--run <id>', t('an earlier run, by its id in "tickwheel history"'))
    .option('--raw', t('keep all terminal escapes'))
    .action((job, options) => logs(cli, job, options))
}
