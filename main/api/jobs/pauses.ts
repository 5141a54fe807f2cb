import { actionKind } from '../../../shared/action'
import { msg, type Text } from '../../../shared/messages/text'
import { Conflict, InvalidInput } from '../../../shared/problem'
import type { Change } from '../../../shared/views'
import type { Patch } from '../../store/catalog/format'
import { isPausedAt, type Pause, type StoredJob } from '../../store/catalog/stored-job'
import type { Context, Handlers } from '../context'
import { nextRun } from './view'
import { findJobs } from './jobs'
import { atText, namesOf, reviseJobs, whenText } from './save'

function pauseSummary(context: Context, targets: StoredJob[] | undefined, pause: Pause | undefined): Text {
  const jobs = targets ? namesOf(targets) : msg('all scripts and backups')
  if (!pause) return msg('Resumed {jobs}', { jobs })
  if (pause.until === undefined) return msg('Paused {jobs}', { jobs })
  return msg('Paused {jobs} until {time}', { jobs, time: whenText(context, pause.until) })
}

async function setPause(context: Context, jobs: string[] | undefined, pause: Pause | undefined): Promise<Change> {
  const targets = jobs && findJobs(context, jobs)
  const summary = pauseSummary(context, targets, pause)
  if (!targets) return context.edit(() => ({ summary, scriptsPause: pause ?? null }))
  const change = await reviseJobs(context, targets, summary, (stored) => ({ ...stored, pause }))
  const isStillHeld =
    !pause &&
    isPausedAt(context.catalog.scriptsPause, context.clock.wallMs()) &&
    targets.some(({ job }) => actionKind(job.action).takesWorker)
  return { ...change, notes: isStillHeld ? [msg('All scripts and backups are still paused.')] : [] }
}

/** Changes one slot of the job as it is when the edit is made. */
export function editSlot(
  context: Context,
  { job }: StoredJob,
  summary: Text,
  plan: (stored: StoredJob) => Patch,
): Promise<Change> {
  return context.edit(({ jobs }) => {
    const stored = jobs.get(job.id)
    if (!stored) throw new Conflict(msg('{name} is no longer in the job list.', { name: job.name }))
    return { summary, ...plan(stored) }
  })
}

export const pauseHandlers: Handlers<`jobs.${'pause' | 'resume' | 'skip' | 'unskip'}`> = {
  'jobs.pause'(context, { jobs, until }) {
    if (until !== undefined && until <= context.clock.wallMs())
      throw new InvalidInput(msg('A pause must end in the future.'), 'until')
    return setPause(context, jobs, { until })
  },

  'jobs.resume': (context, { jobs }) => setPause(context, jobs, undefined),

  'jobs.skip'(context, { job, due: asked }) {
    const { catalog, engine } = context
    const target = catalog.find(job)
    const { name } = target.job
    const due = asked ?? nextRun(context, target)
    if (due === undefined) throw new InvalidInput(msg('{name} has no next time to skip.', { name }))
    const summary = msg('Skipped {name} at {time}', { name, time: atText(context, due) })
    return editSlot(context, target, summary, (stored) => engine.slotEdits.skip(stored, due))
  },

  'jobs.unskip'(context, { job, due }) {
    const target = context.catalog.find(job)
    const summary = msg('Restored {name} at {time}', { name: target.job.name, time: atText(context, due) })
    return editSlot(context, target, summary, (stored) => context.engine.slotEdits.unskip(stored, due))
  },
}
