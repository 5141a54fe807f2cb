// What the API answers with. Instants are milliseconds, in keys named due, lastDue, next, from, until, …At or …Until.
import type { Action } from './action'
import type { Job, JobInput } from './job'
import type { FinalOutcome, Gap, Outcome, Progress, Run } from './run'
import type { Slot } from './schedule'

export type JobStatus =
  'running' | 'waiting' | 'scheduled' | 'paused' | 'disabled' | 'needs-approval' | 'on-demand' | 'finished'

export interface JobState {
  status: JobStatus
  /** The schedule in words. */
  description: string
  /** What the status needs said: "Waiting for Backup and mains power; covers 3 missed runs". */
  detail?: string
  /** The next slot that will run. */
  next?: number
  pausedUntil?: number
  /** Slots struck out with Skip, and extra runs still to come. */
  skipped: { due: number }[]
  extra: { due: number }[]
  lastSuccessAt?: number
  /** Oldest first. */
  recent: FinalOutcome[]
  failing: boolean
  overdue: boolean
}

/** A job with its secret values left out. */
export type JobView = Job & { state: JobState }

export type RunView = Run & { progress?: Progress }

/** The answer to an edit that `undo` can reverse. */
export interface Change {
  /** "Deleted Tea". */
  summary: string
  /** What the user should know, such as the volume that a drive marker went to. */
  notes: string[]
}

export interface Status {
  /** False when the command line answered from the files, with no app and no `serve`. */
  engineRunning: boolean
  version: string
  dataFolder: string
  zone: string
  zoneDataVersion: string
  jobCount: number
  /** Present while all scripts and backups are paused. */
  scriptsPaused?: { until?: number }
  /** The first of the runs that are running or waiting, running ones first, and how many there are of each. */
  open: RunView[]
  runningCount: number
  waitingCount: number
  /** Inbox items that are not snoozed. */
  inboxCount: number
  /** Why nothing can be written just now, such as a full disk. */
  storageProblem?: string
}

export interface SchedulePreview {
  description: string
  /** The asked number of slots that will run, and any excluded ones among them (a few at most). */
  slots: Slot[]
}

export interface PhrasePreview extends SchedulePreview {
  job: JobInput
  /** The stretches of the text, as UTF-16 offsets, that were read as time or as a command. */
  marks: { start: number; end: number; role: 'time' | 'command' }[]
  /** Choices that were made: "Read “9” as 21:00, the next nine o'clock". */
  notes: string[]
  /** `run` adds one extra run of `target` and creates no job. */
  reading: 'reminder' | 'command' | 'run'
  target?: { id: string; name: string }
  /** The other reading, where the line has two. */
  alternative?: { reading: 'reminder' | 'run'; label: string }
}

export interface UpcomingSlot extends Slot {
  jobId: string
  jobName: string
  kind: Action['kind']
  /** A job that fires very often is one item a day: its first slot there, its last, and how many. */
  lastDue?: number
  count?: number
  skipped?: boolean
  paused?: boolean
  extra?: boolean
  /** "drive absent": a condition that is unmet now. */
  willWait?: string
}

export interface TimelineLane {
  jobId: string
  jobName: string
  kind: Action['kind']
  /** Dense stretches are merged: `count` runs from `from` to `until`, shown by the worst of them, `run`. */
  bars: { from: number; until: number; count: number; run: Run }[]
  slots: UpcomingSlot[]
}

/** Later pieces carry only older bars and gaps. */
export interface Timeline extends Scanned {
  lanes: TimelineLane[]
  total: number
  gaps: Gap[]
}

export interface JobStats {
  /** The newest runs that started, oldest first. */
  runs: { id: string; startedAt: number; durationMs: number; outcome: Outcome }[]
  /** From 0 to 1, over those runs. */
  successRate?: number
}

/** A piece of a scan. Call again with `cursor` for more; none means the end. To cancel, stop calling. */
export interface Scanned {
  cursor?: string
}
