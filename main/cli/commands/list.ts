import { Option, type Command } from 'commander'
import type { Input } from '../../../shared/api'
import { LIMITS } from '../../../shared/limits'
import type { JobState, JobView, Status, UpcomingSlot } from '../../../shared/views'
import { counted, shortened } from '../../../shared/words'
import { NO_ENGINE, type Cli } from '../cli'
import { defineCommand, wholeNumberIn } from '../command'
import { localTime, NAME_WIDTH, table } from '../text'

const DEFAULT_SLOTS = 20

function statusText({ status, failing, overdue, pausedUntil }: JobState): string {
  const until = status === 'paused' && pausedUntil ? ` until ${localTime(pausedUntil)}` : ''
  return `${status.replace('-', ' ')}${until}${failing ? ', failing' : ''}${overdue ? ', overdue' : ''}`
}

async function list(cli: Cli, options: Input<'jobs.list'>): Promise<void> {
  const { search, tag, sort } = options
  const { jobs } = await cli.call('jobs.list', { search, tag, sort, limit: LIMITS.jobs })
  await cli.print(jobs, () => {
    if (jobs.length === 0) return search || tag ? 'No job matches.' : "No jobs yet. Try: tickwheel add 'tea in 4 min'"
    const rows = jobs.map(({ name, action, state }) => [
      shortened(name, NAME_WIDTH),
      action.kind,
      statusText(state),
      state.next === undefined ? '-' : localTime(state.next),
      state.recent.at(-1) ?? '-',
      state.description,
    ])
    return table([['NAME', 'KIND', 'STATUS', 'NEXT', 'LAST', 'SCHEDULE'], ...rows])
  })
}

/** The job's state, and then its settings under the names of the options that change them. */
async function jobText(job: JobView): Promise<string> {
  const [{ JOB_OPTIONS, flagOf }, { valueAt }] = await Promise.all([import('../job-options'), import('../job-draft')])
  const { state } = job
  const rows = [
    ['Id', job.id],
    ['Status', [statusText(state), state.detail].filter(Boolean).join('. ')],
    ['When', state.description],
    ...(state.next === undefined ? [] : [['Next', localTime(state.next)]]),
    ...(state.lastSuccessAt === undefined ? [] : [['Last success', localTime(state.lastSuccessAt)]]),
    ...state.skipped.map(({ due }) => ['Skips', localTime(due)]),
    ...state.extra.map(({ due }) => ['Extra run', localTime(due)]),
  ]
  for (const option of JOB_OPTIONS) {
    const value = valueAt(job, option.path)
    if (value !== undefined) rows.push(...option.show(value).map((text) => [flagOf(option), text]))
  }
  return table(rows)
}

function slotNotes(slot: UpcomingSlot): string {
  const series = slot.lastDue !== undefined && `${counted(slot.count ?? 1, 'run')} until ${localTime(slot.lastDue)}`
  const marks = (['skipped', 'paused', 'extra'] as const).filter((mark) => slot[mark])
  const waits = slot.willWait && `will wait: ${slot.willWait}`
  return [series, ...marks, slot.excluded, waits, slot.note].filter(Boolean).join('; ')
}

async function upcoming(
  cli: Cli,
  job: string | undefined,
  options: { from?: string; until?: string; limit?: number },
): Promise<void> {
  const { laterInstant } = await import('../when')
  const from = options.from === undefined ? undefined : await laterInstant(cli, options.from)
  const until = options.until === undefined ? undefined : await laterInstant(cli, options.until, 'end')
  const limit = options.limit ?? (until === undefined ? DEFAULT_SLOTS : LIMITS.jobs)
  const { slots } = await cli.call('upcoming.list', { job, from, until, limit })
  await cli.print(slots, () => {
    const rows = slots.map((slot) => [
      localTime(slot.due),
      shortened(slot.jobName, NAME_WIDTH),
      slot.kind,
      slotNotes(slot),
    ])
    return rows.length > 0 ? table([['DUE', 'JOB', 'KIND', 'NOTES'], ...rows]) : 'Nothing is coming up.'
  })
}

function statusRows(status: Status): string[][] {
  const pauseEnd = status.scriptsPaused?.until
  return [
    ['Engine', status.engineRunning ? 'running' : NO_ENGINE],
    ...(status.storageProblem ? [['Problem', status.storageProblem]] : []),
    ...(status.scriptsPaused ? [['Scripts', `paused until ${pauseEnd ? localTime(pauseEnd) : 'resumed'}`]] : []),
    ['Jobs', `${status.jobCount} (${status.runningCount} running, ${status.waitingCount} waiting)`],
    ...status.open.map((run) => ['', `${run.jobName}: ${run.reason || run.outcome}`]),
    ['Inbox', counted(status.inboxCount, 'item')],
    ['Time zone', `${status.zone} (zone data ${status.zoneDataVersion})`],
    ['Data folder', status.dataFolder],
    ['Version', status.version],
  ]
}

export function register(program: Command, cli: Cli): void {
  defineCommand(program, 'list', 'list the jobs, each with its state', 'tickwheel list --sort next')
    .option('--search <text>', 'only jobs that match')
    .option('--tag <tag>', 'only jobs with this tag')
    .addOption(new Option('--sort <order>', 'the order').choices(['name', 'next', 'created']))
    .action((options) => list(cli, options))

  defineCommand(program, 'show <job>', 'show all of one job', "tickwheel show 'Nightly sync'").action(async (job) => {
    const view = await cli.call('jobs.get', { job })
    await cli.print(view, () => jobText(view))
  })

  defineCommand(program, 'upcoming [job]', 'list the coming slots', 'tickwheel upcoming --until 7d')
    .option('--from <time>', 'start here in place of now')
    .option('--until <time>', "end at a time (2027-02-01, 'friday 9am') or after a duration (7d)")
    .option('--limit <n>', `how many (${DEFAULT_SLOTS}, or all with --until)`, wholeNumberIn(1, LIMITS.jobs))
    .action((job, options) => upcoming(cli, job, options))

  defineCommand(program, 'status', 'show whether the engine runs, and what it is doing', 'tickwheel status').action(
    async () => {
      const status = await cli.call('status', {})
      await cli.print(status, () => table(statusRows(status)))
    },
  )
}
