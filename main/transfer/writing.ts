import type { Job } from '../../shared/job'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet, ScheduleOf } from '../../shared/schedule'
import type { ScheduleContext } from '../schedule/timetable'

/** What a writer is given. The jobs' secret values are already `null`. */
export interface Selection {
  jobs: Job[]
  exclusionSets: readonly ExclusionSet[]
  /** The user's home folder. */
  home: string
  nowMs: number
  contextOf(job: Job): ScheduleContext
  nameOf(id: string): string | undefined
}

/** The names of the job's variables whose values an export leaves out. */
export function secretNames({ action }: Pick<Job, 'action'>): string[] {
  const variables = (action.kind === 'script' && action.env) || {}
  return Object.keys(variables).filter((name) => variables[name] === null)
}

const NARROWING = ['startAt', 'endAt', 'count', 'allowedDays', 'allowedHours', 'exclude', 'randomDelay'] as const

/** The schedule's fields that drop or move some of its slots. */
export function narrowingOf(schedule: ScheduleOf<'cron' | 'interval' | 'recurrence'>): (typeof NARROWING)[number][] {
  return NARROWING.filter((field) => String(schedule[field] ?? '') !== '')
}

/** Writes each job, or notes the reason that its writer refused it with. */
export function writeEach<Written>(jobs: Job[], notes: string[], write: (job: Job) => Written): Written[] {
  return jobs.flatMap((job) => {
    try {
      return [write(job)]
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error
      notes.push(`Left out "${job.name}": ${error.message}.`)
      return []
    }
  })
}
