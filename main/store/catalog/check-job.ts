import { actionKind } from '../../../shared/action'
import { jobTraits, type JobInput } from '../../../shared/job'
import { msg } from '../../../shared/messages/text'
import { optionsIn } from '../../../shared/options/options'
import { InvalidInput } from '../../../shared/problem'
import { valueAt } from '../../../shared/tree'
import type { ScheduleContext, Timetable } from '../../schedule/timetable'
import { jobTimetable } from '../../triggers/timetable'

/** Refuses what can never be right, on any machine or day. Returns the job's slots. */
export function checkJob(job: JobInput, context: ScheduleContext): Timetable {
  const { takesWorker } = actionKind(job.action)
  if (!takesWorker && Object.values(job.conditions ?? {}).some(Boolean))
    throw new InvalidInput(msg('Conditions are for scripts and backups: a reminder never waits.'), 'conditions')
  const step = optionsIn('steps').find(({ path }) => valueAt(job, path) !== undefined)
  if (!takesWorker && step)
    throw new InvalidInput(msg('This is for scripts and backups: a reminder runs nothing.'), step.path)
  if (job.action.kind !== 'reminder' && jobTraits(job).countsFrom === 'done')
    throw new InvalidInput(msg('Only a reminder can count from Done.'), 'schedule.mode')
  return jobTimetable(job, context)
}
