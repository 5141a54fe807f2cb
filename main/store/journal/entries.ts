import type { InboxItem } from '../../../shared/inbox'
import type { Gap, Run } from '../../../shared/run'
import type { Schedule } from '../../../shared/schedule'
import type { Chain, Occurrence, TriggerProgress } from './occurrence'

/**
 * The journal is runs/00000001.jsonl, 00000002.jsonl, …: a header line, then one entry a line. Only the newest
 * segment grows. A run is written again at each change, so history is the entries with a final outcome; each run
 * has one. A line that does not parse is passed over.
 */
export interface Entry {
  /** When it was written. Always the first key, and `run` the second, so a scan can judge a line without parsing it. */
  at: number
  run?: Run
  gap?: Gap
  /** Puts an item in the inbox, or takes the one with that id out. A reminder's item shares the line of its claim. */
  inbox?: InboxItem
  answered?: string
  /** The user marked a reminder's record done, or with a time of 0 took that back. */
  done?: Done
  /** Puts an entry among a job's occurrences, or with none takes out the one with that key. */
  occurrence?: { jobId: string; key: string; entry?: Occurrence }
  /** Changes what is remembered of the job with `jobId`, or else of the run's job. */
  marks?: JobMarks
  jobId?: string
  /** The run was cut off by a crash, so its processes may live on. */
  cutOff?: boolean
  /** The id of a cut-off run whose processes have all ended. */
  gone?: string
  zone?: string
  /** When the engine stopped. */
  closed?: number
  /** After a crash `closed` is only when it was last seen. By this time it had certainly stopped. */
  closedBy?: number
  /** The clock was set back: the latest time that still counts as having been reached. */
  reached?: number
}

/** A slot that an event has set for later. */
export type DelayedEvent = Pick<Run, 'trigger' | 'due' | 'variables'>

export interface Done {
  runId: string
  jobId: string
  at: number
  /** The key of the occurrence. */
  occurrence?: string
  /** Its slot, where that had been recorded as missed before the Done became known. */
  missedDue?: number
  /** An early Done was taken back after its time had come, so its record stands for an unanswered reminder. */
  wasDue?: boolean
}

/** What the engine remembers of a job from run to run. */
export interface JobMarks {
  /** By the id of each trigger that has times. */
  progress?: Record<string, TriggerProgress>
  occurrences?: Occurrence[]
  chain?: Chain | null
  /** Slots up to here have their records, whichever trigger they are of. Opening the folder shares it out among them. */
  handled?: number
  /** For instants in the job list that were read from a wrong clock: what counts in their place. */
  corrected?: Record<number, number>
  /** In case the correction turns out to be the mistake. */
  progressBeforeCorrection?: Record<string, TriggerProgress>
  extrasDone?: number[]
  delayed?: DelayedEvent[]
  /** What each of the job's watchers remembers, by the id of its trigger. */
  remembered?: Record<string, { value: number; schedule: Schedule }>
  /** The file in events/ that lists the changed paths which no run has succeeded with yet. */
  owedChanges?: { name: string; isTried?: boolean } | null
  /** Warnings ahead have been given up to this time. */
  warned?: number
  /** The last slot of which a shard ended without success. */
  brokenDue?: number
  lastSuccessAt?: number
  /** When the user last marked one of its reminders done, and that one's record. */
  doneAt?: number
  doneRunId?: string
  failing?: boolean
  /** The job has been edited since its last failure, so the next one is news. */
  isEditedSinceFailure?: boolean
  /** Its last run ended with a warning, and the user has been told. */
  isWarned?: boolean
  /** The keys of the alerts that its action's last result named. */
  alerts?: string[]
  overdue?: boolean
  /** When the overdue alert was last raised. It comes back a week later, answered or not. */
  toldOverdueAt?: number
  /** The last outcomes, each a digit that indexes FINAL_OUTCOMES. */
  recent?: string
}

export const JOURNAL_VERSION = 3
export const SEGMENT_HEADER = `${JSON.stringify({ version: JOURNAL_VERSION })}\n`
export const SEGMENT_BYTES = 2 * 1024 * 1024

export function segmentName(segment: number): string {
  return `${String(segment).padStart(8, '0')}.jsonl`
}

/** The segment numbers among a folder's file names, oldest first. */
export function segmentNumbers(fileNames: string[]): number[] {
  return fileNames
    .filter((name) => /^\d{8}\.jsonl$/.test(name))
    .map((name) => parseInt(name, 10))
    .sort((a, b) => a - b)
}

/** What the user's answer, skip or move can change in the journal. */
export interface AnswerState {
  /** The item, while it is in the inbox. */
  item?: InboxItem
  /** The occurrence's record, while it is marked done. */
  done?: Done
  /** Both sides of a change list the same ones, in the same order. There are several where triggers share an instant. */
  occurrences?: Occurrence[]
  /** An early Done moves a chained schedule on. */
  chain?: Chain | null
}

/** Such a change as an edit carries it. Swapping `before` and `after` reverses it. */
export interface JournalChange {
  jobId?: string
  before: AnswerState
  after: AnswerState
}
