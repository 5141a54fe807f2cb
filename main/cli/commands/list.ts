import { Option, type Command } from 'commander'
import { actionKind, type Action } from '../../../shared/action'
import type { Input } from '../../../shared/api'
import { schedulesOf } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { say, t } from '../../../shared/messages/say'
import { clauses, list, msg, sentences, type Text } from '../../../shared/messages/text'
import { traitsOf } from '../../../shared/schedule'
import { valueAt } from '../../../shared/tree'
import type { JobState, JobView, Status, UpcomingSlot } from '../../../shared/views'
import { shortened } from '../../../shared/words'
import { NO_ENGINE, type Cli } from '../cli'
import { defineCommand, wholeNumberIn } from '../command'
import { flagOf } from '../job-options/option'
import { JOB_OPTIONS } from '../job-options/options'
import { localTime, NAME_WIDTH, oneLine, OUTCOME_WORDS, table } from '../text'
import { laterInstant } from '../when'
import { calendarTable } from './calendars'

const DEFAULT_SLOTS = 20
const DEEPEST_INDENT = 4

const STATUS_WORDS: Record<JobState['status'], Text> = {
  running: msg('running'),
  waiting: msg('waiting'),
  scheduled: msg('scheduled'),
  paused: msg('paused'),
  disabled: msg('disabled'),
  'needs-approval': msg('needs approval'),
  'on-demand': msg('on demand'),
  skipped: msg('skipped'),
  finished: msg('finished'),
  elsewhere: msg('on another computer'),
}

function kindWord(action: Pick<Action, 'kind'>): string {
  return say(actionKind(action).label).toLowerCase()
}

function pauseText(until?: number): Text {
  return until ? msg('paused until {time}', { time: localTime(until) }) : msg('paused until resumed')
}

function statusText({ status, failing, overdue, pausedUntil, unanswered }: JobState): Text {
  const word = status === 'paused' && pausedUntil ? pauseText(pausedUntil) : STATUS_WORDS[status]
  return clauses(
    word,
    failing && msg('failing'),
    overdue && msg('overdue'),
    !!unanswered && msg('{unanswered} unanswered', { unanswered }),
  )
}

function lastText({ lastDoneAt, recent }: JobState): Text {
  if (lastDoneAt) return msg('done {time}', { time: localTime(lastDoneAt) })
  const last = recent.at(-1)
  return last ? OUTCOME_WORDS[last] : '-'
}

/** The jobs in their order, but each follower under the first of its leaders, with how far down its chain it is. */
function inChains(jobs: JobView[]): { job: JobView; depth: number }[] {
  const followers = new Map<string, JobView[]>(jobs.map(({ id }) => [id, []]))
  const heads: JobView[] = []
  for (const job of jobs) {
    const [beside = heads] = schedulesOf(job).flatMap((schedule) => {
      const ofLeader = followers.get(traitsOf(schedule).leader?.job ?? '')
      return ofLeader ? [ofLeader] : []
    })
    beside.push(job)
  }
  const placed = []
  const toPlace = heads.reverse().map((job) => ({ job, depth: 0 }))
  for (let next = toPlace.pop(); next; next = toPlace.pop()) {
    placed.push(next)
    for (const job of followers.get(next.job.id)?.reverse() ?? []) toPlace.push({ job, depth: next.depth + 1 })
  }
  return placed
}

async function listJobs(cli: Cli, options: Input<'jobs.list'>): Promise<void> {
  const { search, tag, sort, finished } = options
  const isFiltered = Boolean(search || tag || finished)
  const { jobs } = await cli.call('jobs.list', { search, tag, sort, finished, limit: LIMITS.jobs })
  const calendars = isFiltered ? [] : (await cli.call('calendars.list', {})).filter(({ holidays }) => !holidays)
  await cli.print(jobs, () => {
    if (jobs.length === 0 && calendars.length > 0) return calendarTable(calendars)
    if (jobs.length === 0)
      return isFiltered ? t('No job matches.') : t("No jobs yet. Try: tickwheel add 'tea in 4 min'")
    const rows = inChains(jobs).map(({ job: { name, action, state }, depth }) => [
      '↳ '.repeat(Math.min(depth, DEEPEST_INDENT)) + shortened(name, NAME_WIDTH),
      kindWord(action),
      statusText(state),
      state.next === undefined ? '-' : localTime(state.next),
      lastText(state),
      state.description,
    ])
    const listed = table([[t('NAME'), t('KIND'), t('STATUS'), t('NEXT'), t('LAST'), t('SCHEDULE')], ...rows])
    return calendars.length > 0 ? `${listed}\n\n${calendarTable(calendars)}` : listed
  })
}

/** The job's state, and then its settings under the names of the options that change them. */
function jobText(job: JobView): string {
  const { state } = job
  const rows: Text[][] = [
    [t('Id'), job.id],
    [
      t('Status'),
      state.detail ? sentences(msg('{status}.', { status: statusText(state) }), state.detail) : statusText(state),
    ],
    [t('When'), state.description],
    ...(state.next === undefined ? [] : [[t('Next'), localTime(state.next)]]),
    ...(state.lastSuccessAt === undefined ? [] : [[t('Last success'), localTime(state.lastSuccessAt)]]),
    ...(state.lastDoneAt === undefined ? [] : [[t('Last done'), localTime(state.lastDoneAt)]]),
    ...state.skipped.map(({ due }) => [t('Skips'), localTime(due)]),
    ...state.extra.map(({ due }) => [t('Extra run'), localTime(due)]),
  ]
  for (const option of JOB_OPTIONS) {
    const value = valueAt(job, option.path)
    if (value !== undefined) rows.push(...option.show(value).map((text) => [flagOf(option), text]))
  }
  return table(rows)
}

function slotNotes(slot: UpcomingSlot): Text {
  const { eventAt, lastDue, count = 1, skipped, paused, extra, excluded, willWait, note, followers } = slot
  const notes = [
    lastDue !== undefined &&
      msg('{count, plural, one {# run} other {# runs}} until {time}', { count, time: localTime(lastDue) }),
    eventAt !== undefined && msg('for {time}', { time: localTime(eventAt) }),
    skipped && msg('skipped'),
    paused && msg('paused'),
    extra && msg('extra'),
    excluded,
    willWait && msg('will wait: {willWait}', { willWait }),
    note,
    followers && msg('then {names}', { names: list(followers) }),
  ]
  return notes.reduce<Text>(
    (first, second) => (first && second ? msg('{first}; {second}', { first, second }) : second || first),
    '',
  )
}

async function upcoming(
  cli: Cli,
  job: string | undefined,
  options: { from?: string; until?: string; limit?: number },
): Promise<void> {
  const from = options.from === undefined ? undefined : await laterInstant(cli, options.from)
  const until = options.until === undefined ? undefined : await laterInstant(cli, options.until, 'end')
  const limit = options.limit ?? (until === undefined ? DEFAULT_SLOTS : LIMITS.listedSlots)
  const { slots, more } = await cli.call('upcoming.list', { job, from, until, limit })
  await cli.print(slots, () => {
    const rows = slots.map((slot) => [
      localTime(slot.due),
      shortened(slot.jobName, NAME_WIDTH),
      kindWord(slot),
      slotNotes(slot),
    ])
    return rows.length > 0 ? table([[t('DUE'), t('JOB'), t('KIND'), t('NOTES')], ...rows]) : t('Nothing is coming up.')
  })
  const isCutShort = more && limit === LIMITS.listedSlots
  if (isCutShort) cli.note(msg('Only the first {count, number} are listed.', { count: limit }))
}

function statusRows(status: Status): Text[][] {
  const { jobCount, runningCount, waitingCount, zone, zoneDataVersion } = status
  return [
    [t('Engine'), status.engineRunning ? t('running') : NO_ENGINE],
    ...(status.storageProblem ? [[t('Problem'), status.storageProblem]] : []),
    ...(status.scriptsPaused ? [[t('Scripts'), pauseText(status.scriptsPaused.until)]] : []),
    ...(status.quietUntil ? [[t('Reminders'), t('quiet until {time}', { time: localTime(status.quietUntil) })]] : []),
    [
      t('Jobs'),
      t('{jobCount} ({runningCount} running, {waitingCount} waiting)', { jobCount, runningCount, waitingCount }),
    ],
    ...status.open.map((run) => [
      '',
      t('{name}: {reason}', { name: run.jobName, reason: run.reason || STATUS_WORDS.running }),
    ]),
    [t('Inbox'), t('{count, plural, one {# item} other {# items}}', { count: status.inboxCount })],
    [t('Time zone'), t('{zone} (zone data {zoneDataVersion})', { zone, zoneDataVersion })],
    [t('Data folder'), status.dataFolder],
    [t('Version'), status.version],
  ]
}

/** Whatever keeps a job from being looked after. One that is disabled, or for another computer, is not meant to be. */
async function problemsOf(cli: Cli, { engineRunning, storageProblem }: Status): Promise<Text[]> {
  const { jobs } = await cli.call('jobs.list', { troubled: true, limit: LIMITS.jobs })
  const troubled = jobs.filter(({ enabled, state }) => enabled && state.status !== 'elsewhere')
  return [
    ...(engineRunning ? [] : [NO_ENGINE]),
    ...(storageProblem ? [storageProblem] : []),
    ...troubled.map(({ name, state }) =>
      msg('{name}: {reason}', {
        name,
        reason: clauses(state.failing && msg('failing'), state.overdue && msg('overdue')),
      }),
    ),
  ]
}

async function showStatus(cli: Cli, { check }: { check?: boolean }): Promise<void> {
  const status = await cli.call('status', {})
  if (!check) return cli.print(status, () => table(statusRows(status)))
  const problems = await problemsOf(cli, status)
  if (problems.length > 0) cli.exitStatus = 1
  await cli.print({ ...status, problems }, () => problems.map(oneLine).join('\n'))
}

export function register(program: Command, cli: Cli): void {
  defineCommand(program, 'list', t('list the jobs, each with its state'), 'tickwheel list --sort next')
    .option('--search <text>', t('only jobs that match'))
    .option('--tag <tag>', t('only jobs with this tag'))
    .option('--finished', t('the one-off reminders that have been answered'))
    .addOption(new Option('--sort <order>', t('the order')).choices(['name', 'next', 'created']))
    .action((options) => listJobs(cli, options))

  defineCommand(program, 'show <job>', t('show all of one job'), "tickwheel show 'Nightly sync'").action(
    async (job) => {
      const view = await cli.call('jobs.get', { job })
      await cli.print(view, () => jobText(view))
    },
  )

  defineCommand(program, 'upcoming [job]', t('list the coming slots'), 'tickwheel upcoming --until 7d')
    .option('--from <time>', t('start here in place of now'))
    .option('--until <time>', t("end at a time (2027-02-01, 'friday 9am') or after a duration (7d)"))
    .option(
      '--limit <n>',
      t('how many ({count}, or all with --until)', { count: DEFAULT_SLOTS }),
      wholeNumberIn(1, LIMITS.listedSlots),
    )
    .action((job, options) => upcoming(cli, job, options))

  defineCommand(program, 'status', t('show whether the engine runs, and what it is doing'), 'tickwheel status')
    .option('--check', t('print only problems, and exit with 1 if no engine runs or a job is failing or overdue'))
    .action((options) => showStatus(cli, options))
}
