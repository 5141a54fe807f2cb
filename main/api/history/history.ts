import type { Input, Result } from '../../../shared/api'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { isOpen } from '../../../shared/run'
import type { JobStats, RunView, UpcomingSlot } from '../../../shared/views'
import type { JobMarks } from '../../store/journal/entries'
import { historyCsv } from '../../store/history/csv'
import { findRecord, statsOf } from '../../store/history/history'
import { historyPage } from '../../store/history/page'
import { timelinePage } from '../../store/history/timeline'
import type { Context, Handlers } from '../context'
import { matchingJobs } from '../jobs/search'
import { upcomingPage } from '../upcoming/upcoming'

const PAGE_RUNS = 50
/** A longer page would hold jobs up while it is put into words. The cursor leads on. */
const CSV_PAGE_RUNS = 2000
const PAGE_LANES = 50
/** More than a lane has room to draw. */
const MAX_LANE_SLOTS = 1000
/** Added to the cursor while a name that is not in the job list has matched no record, so that the last page can refuse it. */
const UNSEEN = '?'

/** A job's marks are replaced at each of its records, so its figures hold for as long as they do. */
const statsByMarks = new WeakMap<JobMarks, JobStats>()

/** History outlives its job, so a name that is not in the list is an error only if the journal lacks it too. */
function lookUpJob(context: Context, job: string): { jobId?: string; notListed?: InvalidInput } {
  try {
    const stored = context.catalog.find(job)
    // Many finished reminders may have had this name, and all of them are meant.
    const isShared = stored.finishedAt !== undefined && stored.job.id !== job
    if (isShared) throw new InvalidInput(msg('There is no job named "{name}".', { name: job }))
    return { jobId: stored.job.id }
  } catch (error) {
    if (error instanceof InvalidInput) return { notListed: error }
    throw error
  }
}

async function listRuns(context: Context, { job, ...input }: Input<'history.list'>): Promise<Result<'history.list'>> {
  const { jobId, notListed } = job === undefined ? {} : lookUpJob(context, job)
  const { home, logs, clock, engine } = context
  const openRuns = notListed ? engine.openRuns() : engine.unrecordedRuns(jobId)
  await engine.flushed()
  const { limit = PAGE_RUNS, cursor, outcomes, from, until, search } = input
  const found = await historyPage(
    { home, logs, nowMs: clock.wallMs(), openRuns, nameOf: (id) => context.catalog.jobs.get(id)?.job.name },
    { ...input, jobId, removedJob: notListed && job, limit, cursor: cursor?.replace(UNSEEN, '') },
  )
  const answered = found.runs.map((run) => engine.reminders.withAnswer(run))
  const page = { ...found, runs: answered.filter((run) => run !== undefined) }
  const filtered = limit === 0 || outcomes?.length || search || from !== undefined || until !== undefined
  if (!notListed || filtered || page.runs.length > 0 || cursor?.endsWith(UNSEEN) === false) return page
  if (page.cursor === undefined) throw notListed
  return { ...page, cursor: page.cursor + UNSEEN }
}

async function findRun(context: Context, jobId: string, runId: string): Promise<RunView | undefined> {
  const { engine, home } = context
  const unrecorded = engine.unrecordedRuns(jobId).find(({ id }) => id === runId) ?? engine.findRun(runId)
  if (unrecorded) return unrecorded
  await engine.flushed()
  return findRecord(home, runId)
}

export const historyHandlers: Handlers<
  'history.list' | 'history.csv' | 'runs.get' | 'runs.log' | 'jobs.stats' | 'timeline'
> = {
  'history.list': (context, input) => listRuns(context, input),

  async 'history.csv'(context, input) {
    const limit = Math.min(input.limit ?? Infinity, CSV_PAGE_RUNS)
    const { runs, cursor } = await listRuns(context, { ...input, limit })
    return { text: historyCsv(runs, input.cursor === undefined), cursor }
  },

  async 'runs.get'(context, { jobId, runId }) {
    const run = await findRun(context, jobId, runId)
    if (!run)
      throw new InvalidInput(
        msg('History has no run with the id {runId}. It may have been pruned.', { runId }),
        'runId',
      )
    return context.engine.reminders.withAnswer(run) ?? run
  },

  async 'runs.log'(context, { jobId, runId, offset }) {
    // Asked before reading, so that `done` never comes ahead of the last output.
    const run = context.engine.findRun(runId)
    const done = !run || !isOpen(run.outcome)
    const output = await context.logs.read(jobId, runId, offset, done)
    const record = done && output.offset === 0 ? await findRun(context, jobId, runId) : undefined
    return { ...output, done, pruned: record?.outputBytes ? true : undefined }
  },

  async 'jobs.stats'(context, { job }) {
    const { jobId = job, notListed } = lookUpJob(context, job)
    const marks = context.ledger.state.marks.get(jobId)
    await context.engine.flushed()
    const stats = (marks && statsByMarks.get(marks)) ?? (await statsOf(context.home, jobId))
    if (marks) statsByMarks.set(marks, stats)
    if (notListed && stats.runs.length === 0) throw notListed
    return stats
  },

  async timeline(context, { from, until, search, cursor, offset = 0, limit = PAGE_LANES }) {
    if (until <= from) throw new InvalidInput(msg('The timeline must end after it starts.'), 'until')
    const matching = matchingJobs(context, { search })
    const shown = matching.slice(offset, offset + limit)
    const jobIds = shown.map(({ job }) => job.id)
    const nowMs = context.clock.wallMs()
    const ahead = { from: Math.max(from, nowMs), until, limit: MAX_LANE_SLOTS }
    const hasSlots = cursor === undefined && until > nowMs
    const slots: UpcomingSlot[][] = []
    for (const stored of hasSlots ? shown : []) slots.push((await upcomingPage(context, [stored], ahead)).slots)
    const openRuns = cursor === undefined ? jobIds.flatMap((id) => context.engine.unrecordedRuns(id)) : []
    await context.engine.flushed()
    const { bars, ...past } = await timelinePage(context.home, { jobIds, from, until, cursor, nowMs, openRuns })
    const lanes = shown.map(({ job }, index) => ({
      jobId: job.id,
      jobName: job.name,
      kind: job.action.kind,
      bars: bars[index] ?? [],
      slots: slots[index] ?? [],
    }))
    return { lanes, total: matching.length, ...past }
  },
}
