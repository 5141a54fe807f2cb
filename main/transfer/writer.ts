// What all writers have in common. A writer never sees a secret: export.ts takes them out first.
import type { Subscription } from '../../shared/calendars'
import type { Job } from '../../shared/job'
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet, RepeatLimits } from '../../shared/schedule'
import type { ScheduleContext } from '../schedule/timetable'

export interface Writer {
  /** Whether whatever reads the file asks for approval. If so, a job that only waits for it here is written as enabled. */
  isApprovedOnImport: boolean
  write(selection: Selection): Written
}

export interface Selection {
  jobs: Job[]
  exclusionSets: readonly ExclusionSet[]
  calendars: Subscription[]
  /** The user's home folder. */
  home: string
  nowMs: number
  contextOf(job: Job): ScheduleContext
  nameOf(id: string): string | undefined
  /** The job's name if that finds it and no other, or else its id. */
  referenceTo(id: string): string
}

export interface Written {
  text: string
  /** The jobs that the text holds. */
  jobs: Job[]
  /** How many subscriptions it holds. */
  calendarCount?: number
  /** What the format could not express. */
  notes: Text[]
}

const LIMIT_KEYS = ['startAt', 'endAt', 'count', 'allowedDays', 'allowedHours', 'exclude', 'randomDelay'] as const

/** The keys that drop or move some of the schedule's slots. */
export function limitsInUse(schedule: RepeatLimits): (typeof LIMIT_KEYS)[number][] {
  return LIMIT_KEYS.filter((key) => String(schedule[key] ?? '') !== '')
}

/** Writes each job. Where `write` refuses one with InvalidInput, whose text is a clause, the job is left out and noted. */
export function writeEach<Part>(jobs: Iterable<Job>, notes: Text[], write: (job: Job) => Part): Map<Job, Part> {
  const parts = new Map<Job, Part>()
  for (const job of jobs) {
    try {
      parts.set(job, write(job))
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error
      notes.push(msg('Left out "{name}": {reason}.', { name: job.name, reason: error.text }))
    }
  }
  return parts
}

export function furtherTriggersLost({ also = [] }: Job): Text | false {
  return also.length > 0 && msg('only the first of its triggers is written')
}

/** One note on what is lost of a job that was written, or none if nothing is. Each loss is a clause. */
export function lossNotes({ name }: Job, clauses: (Text | false)[]): Text[] {
  const found = clauses.filter((clause) => clause !== false)
  if (found.length === 0) return []
  const losses = found.reduce((first, second) => msg('{first}; {second}', { first, second }))
  return [msg('"{name}": {losses}.', { name, losses })]
}
