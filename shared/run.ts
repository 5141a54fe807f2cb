import type { Action } from './action'
import type { Text } from './messages/text'
import type { TimedSchedule, TriggerKind } from './schedule'

/** How a slot ended. */
export const FINAL_OUTCOMES = [
  'succeeded',
  'warning',
  'failed',
  'timed-out',
  'stopped',
  'interrupted',
  'skipped',
  'missed',
] as const
export type FinalOutcome = (typeof FINAL_OUTCOMES)[number]

export const OUTCOMES = [...FINAL_OUTCOMES, 'waiting', 'running'] as const
export type Outcome = (typeof OUTCOMES)[number]

export type UntimedKind = Exclude<TriggerKind, TimedSchedule['kind']>

/** What started a run: a slot of the job's timetable, an extra run, Run now, or an event. */
export type Trigger = 'schedule' | 'extra' | UntimedKind

/** Names the file that lists the changed paths which a run is given. */
export const CHANGES_VARIABLE = 'TICKWHEEL_CHANGES'

/** Tells a process from a later one that was given the same id. */
export interface ProcessIdentity {
  pid: number
  started: string
}

/** The record of one attempt at a slot, or of a series of slots that share an outcome. */
export interface Run {
  id: string
  jobId: string
  /** As it was then, so that history outlives the job. */
  jobName: string
  kind: Action['kind']
  trigger: Trigger
  due: number
  /** For a series: its last slot, and how many slots it holds. */
  lastDue?: number
  count?: number
  /** While a series waits: the slot before its last. Only the last is run; the others become a missed series. */
  priorDue?: number
  /** While waiting: the conditions that are unmet. */
  waitingFor?: Text[]
  /** Until it ends: the conditions that it last had to wait for. */
  waitedFor?: Text[]
  outcome: Outcome
  /** A sentence. Every record has one except a run that is simply running. */
  reason: Text
  /** From 1. */
  attempt: number
  /** While a retry is open: the last attempt that failed. That failure becomes final if this attempt is given up. */
  lastFailure?: { runId: string; reason: Text; output?: string }
  /** While it is open: what its event adds to a script's environment. */
  variables?: Record<string, string>
  /** The names of the variables that were given for this run alone. */
  envNames?: string[]
  shard?: { value: string; index: number; count: number }
  startedAt?: number
  endedAt?: number
  exitCode?: number
  /** How much it printed, which tells a pruned log from no output. */
  outputBytes?: number
  /** While waiting for a retry or for the network after waking: the earliest start. */
  retryAt?: number
  /** While running: the script's process, or the `tickwheel run` that runs it. */
  process?: ProcessIdentity
  /** Performed by `tickwheel run` itself, with no engine. */
  guest?: boolean
  /** For a reminder: when the user marked it done. It is stored apart from the record, because Done can be undone. */
  answeredAt?: number
  /** The record of an occurrence that was marked done before it was due, and so never rang. */
  isAhead?: boolean
  /** Its slots never came due: they fell on a day off, or while the job was disabled. */
  isRuledOut?: boolean
}

/** A stretch in which nothing could fire. */
export interface Gap {
  cause: 'closed' | 'asleep' | 'clock'
  from: number
  until: number
  /** After a crash: when Tickwheel was last known to run. It ended at some time between then and `from`. */
  lastSeenAt?: number
}

export interface Progress {
  /** "Scanning", "Copying", "Verifying", … */
  phase: Text
  files: number
  bytes: number
  totalFiles?: number
  totalBytes?: number
  remainingMs?: number
}

export function isOpen(outcome: Outcome): outcome is 'waiting' | 'running' {
  return outcome === 'waiting' || outcome === 'running'
}

export function isSuccess(outcome: Outcome): boolean {
  return outcome === 'succeeded' || outcome === 'warning'
}

export function isFailure(outcome: Outcome): boolean {
  return outcome === 'failed' || outcome === 'timed-out'
}
