import type { InboxItem } from '../../shared/inbox'
import type { Job } from '../../shared/job'
import type { Text } from '../../shared/messages/text'
import type { Run, Trigger } from '../../shared/run'
import type { Schedule } from '../../shared/schedule'
import type { Platform } from '../system/platform'

/** How a job's slot came out, once its last attempt is over. */
export type JobResult = 'success' | 'failure' | 'stopped' | 'interrupted' | 'skipped'

/** The slots that a leader did not run. Its follower's record stands for the same ones. */
interface PassedOn {
  slots: Pick<Run, 'due' | 'lastDue' | 'count'>
  isRuledOut?: boolean
}

/**
 * What the engine tells watchers of: its own start, the machine's waking, a job's end, and any change to the runs
 * of a job or of one that follows it, however far down its chain.
 */
export type Topics = { startup: undefined; wake: undefined } & {
  [topic: `ended:${string}`]: {
    name: string
    result: JobResult
    outcome: Run['outcome']
    reason: Text
    passedOn?: PassedOn
  }
  [topic: `runs:${string}`]: { jobId: string; isRunning: boolean }
}

/** Something has happened that starts the job. */
export interface JobEvent {
  trigger: Trigger
  /** Added to a script's environment. */
  variables?: Record<string, string>
  /** The job does not run, and is recorded as skipped for this reason. */
  skipReason?: Text
  passedOn?: PassedOn
}

/** The file that lists the changed paths which a job owes. */
export interface OwedList {
  file: string
  /** A run has failed with it or been stopped. It then goes with the next run, and starts none by itself. */
  isTried?: boolean
}

/** What the engine offers the watcher of one of a job's schedules. */
export interface Watch {
  /** Aborted when the job's schedules change, when it is disabled or deleted, and on quitting. */
  signal: AbortSignal
  /** False for a command that works with no engine, and lasts only a moment. */
  isLive: boolean
  /** Nothing from before this time is owed. */
  sinceMs: number
  /** The data folder, and the start of the path of any file that this watcher keeps in it. */
  home: string
  filePrefix: string
  platform: Pick<Platform, 'hasNetwork' | 'watchUnlock'>
  job(): Job
  /** The job's open runs. One that an event has set for later counts as waiting. */
  runs(): Pick<Run, 'outcome' | 'startedAt'>[]
  isDrivePresent(folder: string): Promise<boolean>
  /** Listens until the signal aborts. */
  on<Topic extends keyof Topics>(topic: Topic, listener: (detail: Topics[Topic]) => void): void
  /** Settles after this much waking time, and never once the signal has aborted. */
  sleep(ms: number): Promise<void>
  fire(event: JobEvent): void
  /** One number that outlasts a restart. Set in the same turn as `fire`, it reaches the disk together with the run. */
  remember(value: number): void
  /** That number, and the schedule as it was then. It outlasts an edit too, but not the job's being disabled. */
  recall(): { value: number; schedule: Schedule } | undefined
  /** Whether the schedule is still as it was then. */
  isAsRemembered(): boolean
  /** The changes that the job's next run is given, until one succeeds with them. */
  owed(): OwedList | undefined
  owe(list: OwedList | undefined): void
  /** Puts the watcher's trouble in the inbox, or with no argument takes it out. */
  alert(alert?: Pick<InboxItem, 'title' | 'message' | 'offers'>): void
  disableJob(): void
}

export type Watcher<Kind> = (schedule: Kind, watch: Watch) => void
