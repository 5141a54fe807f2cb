// What the API answers with. Instants are milliseconds, in keys named due, lastDue, next, from, until, …At or …Until.
import type { Action } from './action'
import type { Job } from './job'
import type { Text } from './messages/text'
import type { FinalOutcome, Gap, Outcome, Progress, Run } from './run'
import type { Slot } from './schedule'

export type JobStatus =
  | 'running'
  | 'waiting'
  | 'scheduled'
  | 'paused'
  | 'disabled'
  | 'needs-approval'
  | 'on-demand'
  | 'skipped'
  | 'finished'
  | 'elsewhere'

export interface JobState {
  status: JobStatus
  /** The schedule in words. */
  description: Text
  /** What the status needs said: "Waiting for Backup and mains power; covers 3 missed runs". */
  detail?: Text
  /** The next slot that will run. */
  next?: number
  /** It has a pause of its own, whatever its status. */
  isPaused?: boolean
  pausedUntil?: number
  /** Slots struck out with Skip, and extra runs still to come. */
  skipped: { due: number }[]
  extra: { due: number }[]
  lastSuccessAt?: number
  /** For a reminder: when it was last marked as done, and how many of its occurrences wait for an answer. */
  lastDoneAt?: number
  unanswered?: number
  /** The record of that Done, for `inbox.reopen`. */
  lastDoneRunId?: string
  /** Oldest first. */
  recent: FinalOutcome[]
  failing: boolean
  /** A run did not succeed with its changed files, and the next one is given them again. */
  hasOwedChanges?: boolean
  overdue: boolean
  /** The name of the subscription that it follows. Such a job is changed in its calendar, and not here. */
  calendar?: string
  /** For each secret that has a value: a random id, which changes when the value is set again. */
  secretVersions?: Record<string, string>
}

/** A job with its secret values left out. */
export type JobView = Job & { state: JobState }

export type RunView = Run & {
  progress?: Progress
  /** The inbox item of a reminder that still waits for an answer. */
  itemId?: string
}

/** The answer to an edit that `undo` can reverse. */
export interface Change {
  /** "Deleted Tea". */
  summary: Text
  /** What the user should know, such as the volume that a drive marker went to. */
  notes: Text[]
  /** Names the change to `undo`. A dry run has none, nor has an edit that changed nothing. */
  undoId?: string
}

/** How many there are, and the names of the first few. */
export interface Named {
  count: number
  names: string[]
}

/** What going back to a daily copy would do to the jobs and the date sets. */
export type CopyPreview = Record<'broughtBack' | 'changed' | 'removed' | 'setsChanged', Named>

export interface Status {
  /** False when the command line answered from the files, with no app and no `serve`. */
  engineRunning: boolean
  version: string
  dataFolder: string
  zone: string
  zoneDataVersion: string
  jobCount: number
  /** The kinds of job that there are. The window and the tray leave out the controls of the others. */
  kinds: Action['kind'][]
  /** Present while all scripts and backups are paused. */
  scriptsPaused?: { until?: number }
  /** The first of the runs that are running or waiting, running ones first, and how many there are of each. */
  open: RunView[]
  runningCount: number
  waitingCount: number
  /** Inbox items that are not snoozed. */
  inboxCount: number
  /** The end of the quiet time that is in force. */
  quietUntil?: number
  /** Why nothing can be written just now, such as a full disk. */
  storageProblem?: Text
  /** The program's files were replaced while it runs. */
  wasUpdated: boolean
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
  /** An extra run that an event has set for later. It cannot be skipped or moved; Stop drops it. */
  delayed?: boolean
  /** For a calendar's alarm: when its event is. */
  eventAt?: number
  /** It is the next slot of its job that will run. */
  isNext?: boolean
  /** For that slot: the times among its `moveSteps` at which the job is due anyway. */
  takenTimes?: number[]
  /** It is the one slot of a reminder, so it can be shown as a countdown. */
  timer?: boolean
  /** It is the end of a running timer, which can be paused. */
  canPause?: boolean
  /** In a list that has each job once: when the job runs after this slot. */
  nextAt?: number
  /** "drive absent": a condition that is unmet now. */
  willWait?: Text
  /** The jobs that this run will start, directly or through each other. */
  followers?: Text[]
  /** "Connect MyPassport": what would end that wait, where the user can end it. */
  remedy?: Text
}

/** A reminder with no time yet. */
export interface Undated {
  jobId: string
  name: string
  message?: string
  link?: string
}

/** A running timer has `endsAt`, a paused one `leftMs`, and one that is ringing has neither. */
export interface Timer {
  jobId: string
  name: string
  lengthMs: number
  endsAt?: number
  leftMs?: number
  /** It ends in quiet time, and so will not ring then. */
  isSilenced?: boolean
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
