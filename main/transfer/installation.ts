import type { ExclusionSet } from '../../shared/schedule'
import type { ScheduleContext } from '../schedule/timetable'
import { startsOf } from '../store/catalog/compile-triggers'
import type { StoredCalendar } from '../store/catalog/stored-calendar'
import type { Pause, StoredJob } from '../store/catalog/stored-job'

/** What an import or an export is told of this computer. */
export interface Installation {
  jobs: StoredJob[]
  exclusionSets: ExclusionSet[]
  calendars: StoredCalendar[]
  /** For each event that a subscription has: the id that an import would give it, and the subscription's name. */
  subscribed: [id: string, calendar: string][]
  scriptsPause?: Pause
  /** The user's home folder. */
  home: string
  zone: string
  nowMs: number
}

export function scheduleContextOf(
  { job, triggers }: StoredJob,
  { zone, exclusionSets }: Installation,
): ScheduleContext {
  return { zone, ...startsOf(triggers), seed: job.id, exclusionSets }
}

/** Whether the job is enabled, or only waits for approval. */
export function isMeantToRun({ job, unapproved, arrivedOff }: StoredJob): boolean {
  return job.enabled || (unapproved === true && !arrivedOff)
}
