import * as v from 'valibot'
import { jobSchema, type Job } from '../../../shared/job'
import type { Schedule } from '../../../shared/schedule'
import { isSame } from '../../store/catalog/stored-job'
import { merge, type Merged } from './merge'
import { joined, split } from './schedule-parts'

function mergeSchedule(base: Schedule, mine: Schedule, theirs: Schedule, field: string): Merged<Schedule> {
  const parts = [split(base), split(mine), split(theirs)] as const
  const areAllSplit = parts.every((each) => 'days' in each)
  const [was, is, now] = areAllSplit ? parts : [base, mine, theirs]
  const { value, conflicts } = merge({ schedule: was }, { schedule: is }, { schedule: now })
  const storedField = mine.kind === 'cron' ? '.expression' : '.start'
  const fields = conflicts.map((path) => path.replace('schedule', field).replace(/\.(time|days)$/, storedField))
  return { value: joined(value.schedule), conflicts: fields }
}

/** Each of the further schedules is merged by itself, unless one has been added or removed. */
function mergeAlso({ also: base }: Job, { also: mine }: Job, { also: theirs }: Job): Merged<Job['also']> {
  if (!base || base.length !== mine?.length || base.length !== theirs?.length) {
    const { value, conflicts } = merge({ also: base }, { also: mine }, { also: theirs })
    return { value: value.also, conflicts }
  }
  const merged = base.map((was, index) => mergeSchedule(was, mine[index] ?? was, theirs[index] ?? was, `also.${index}`))
  return { value: merged.map(({ value }) => value), conflicts: merged.flatMap(({ conflicts }) => conflicts) }
}

function mergeFields(base: Job, mine: Job, theirs: Job): Merged<Job> {
  const others = (job: Job): Job => ({ ...job, schedule: base.schedule, also: undefined })
  const rest = merge(others(base), others(mine), others(theirs))
  const schedule = mergeSchedule(base.schedule, mine.schedule, theirs.schedule, 'schedule')
  const also = mergeAlso(base, mine, theirs)
  const value = { ...rest.value, schedule: schedule.value, also: also.value }
  return { value, conflicts: [...schedule.conflicts, ...also.conflicts, ...rest.conflicts] }
}

/** Merges two changes to a job. `theirs` is the job as it is now, which may be waiting for the user's approval. */
export function mergeJob(base: Job, mine: Job, theirs: Job, awaitsApproval: boolean): Merged<Job> {
  const { value, conflicts } = mergeFields(base, mine, theirs)
  // Two changes that are each valid may not be so together, as when one removes what the other builds on.
  const whole = v.is(jobSchema, value) ? { value, conflicts } : { value: mine, conflicts: [...conflicts, ''] }
  // Enabling approves, and nobody approves a command that an import has changed since they saw it.
  const isUnseen = awaitsApproval && whole.value.enabled && !isSame({ ...whole.value, enabled: mine.enabled }, mine)
  return isUnseen ? { value: { ...whole.value, enabled: false }, conflicts: [...whole.conflicts, 'enabled'] } : whole
}
