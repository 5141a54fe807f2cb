// The vocabulary of a run's life: the phases that it can be in, the events that move it on, and the effects that the
// scheduler carries out for it. transition.ts holds the rules, and test/engine/traces shows them at work.
import type { Text } from '../../../shared/messages/text'
import type { FinalOutcome, ProcessIdentity, Run, Trigger } from '../../../shared/run'
import type { ActionResult } from '../../actions/action'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { JobResult } from '../../triggers/watcher'
import type { Downtime } from '../time/downtime'

/** One slot, or a series of them. `priorDue` is the one before the last. */
export type Slots = Pick<Run, 'due' | 'lastDue' | 'count' | 'priorDue'>

/** How a run is to be recorded. */
export interface Ending extends Omit<ActionResult, 'outcome'> {
  outcome: FinalOutcome
  outputBytes?: number
  /** The last lines that it printed, where an alert may need them. */
  output?: string
  /** A condition ceased to hold during the run, so another attempt waits for it. */
  waitsAgain?: boolean
}

export interface UnmetCondition {
  /** Follows "Waiting for". */
  need: Text
  /** Follows "will wait:". */
  state: Text
  /** What the user can do about it: "Connect MyPassport". */
  remedy?: Text
  /** The user has to do something about it, and so is told. */
  needsUser?: boolean
  /** Measuring it runs a command of the user's, so it is measured less often. */
  isCommand?: boolean
}

export type Phase =
  /** Just made or changed. It moves on before the transition returns, so no stored state has this phase. */
  | { phase: 'new' }
  /** No engine is running. */
  | { phase: 'dormant' }
  /** It waits for a time: the end of a pause, or of the delay before a retry. */
  | { phase: 'delayed' }
  /** It waits for an earlier run of its job. */
  | { phase: 'behind' }
  /** Its conditions are being measured. */
  | { phase: 'checking'; hasWorker: boolean }
  /** A condition is unmet, or the journal cannot be written. It tries again soon. */
  | { phase: 'blocked'; byCommand?: boolean }
  /** Only a free worker is missing. */
  | { phase: 'queued'; conditionsMetAt?: number }
  | { phase: 'running'; timeout?: string }
  /** Its action has been told to end. */
  | { phase: 'stopping'; ending: Ending }
  /** Its record is final, but its processes may still live, and hold the job back until they are gone. */
  | { phase: 'orphaned' }

export interface RunInPlay {
  run: Run
  /** Run now was pressed, so only an absent drive or a locked keyring holds it. */
  isForced: boolean
}

export type OpenRun = RunInPlay & Phase

/** A job's state: its open runs by id, oldest first. */
export type JobRuns = ReadonlyMap<string, OpenRun>

/** What comes with a Run now. */
export interface RunRequest {
  /** The `tickwheel run` that will perform the action in its own process, since no engine is running. */
  guest?: ProcessIdentity
  envNames?: Run['envNames']
}

/** Everything outside the job's runs that the rules depend on. */
export interface Situation {
  nowMs: number
  /** Undefined once the job has been deleted. */
  stored: StoredJob | undefined
  isLive: boolean
  pausedUntilMs: number
  /** When the machine last woke from sleep. */
  wokeAtMs: number
  /** Why the journal cannot be written. */
  storageProblem?: Text
  /** The last slot of which a shard ended without success. */
  brokenDue?: number
  /** The file that lists the changed paths which the job owes. */
  owedChanges?: string
  downtime: Downtime
  newRunId(): string
}

export type RunEvent =
  | { type: 'due'; trigger: Trigger; slots: Slots; variables?: Run['variables'] }
  /** Slots that will never run get their record. */
  | {
      type: 'passed'
      trigger: Trigger
      slots: Slots
      outcome: 'skipped' | 'missed'
      reason: Text
      isRuledOut?: boolean
    }
  | ({ type: 'run-now' } & RunRequest)
  /** The user wants to answer a reminder that is due but has not rung, as when no engine is running. */
  | { type: 'collect' }
  | { type: 'alarm'; runId: string }
  | { type: 'checked'; runId: string; unmet: UnmetCondition[] }
  | { type: 'got-worker'; runId: string }
  | { type: 'spawned'; runId: string; process: ProcessIdentity }
  /** The action never began, because its claim could not be written or the keyring was locked at the last moment. */
  | { type: 'not-started'; runId: string }
  | { type: 'ended'; runId: string; ending: Ending }
  /** With no `runId`, all of the job's runs. */
  | { type: 'stop'; runId?: string; ending: Ending }
  /** Whether the processes of a run that another Tickwheel process started are still alive. */
  | { type: 'probed'; runId: string; isAlive: boolean }
  | { type: 'edited'; before: StoredJob | undefined }
  | { type: 'clock-corrected'; backMs: number }
  /** The engine has started, or the clock or the zone has changed. */
  | { type: 'review' }

export type Effect =
  /** With `cutOff`, the journal remembers that the run's processes may live on. */
  | { type: 'record'; run: Run; cutOff?: boolean }
  /** Each run has one alarm: at an instant, or after some waking time. */
  | { type: 'arm'; runId: string; atMs: number }
  | { type: 'countdown'; runId: string; afterMs: number }
  | { type: 'check'; runId: string; isForced: boolean }
  | { type: 'enqueue'; run: Run; priority: number }
  /** The run gives up its alarm, its check, and its worker or its place in the queue. */
  | { type: 'release'; runId: string }
  /** Records the claim, and begins the action once that is on disk. */
  | { type: 'start'; run: Run }
  | { type: 'abort'; runId: string; ending: Ending }
  | { type: 'probe'; run: Run }
  /** Ends processes that another Tickwheel process started. */
  | { type: 'kill'; run: Run; ending?: Ending }
  | { type: 'forget-orphans'; runId: string }
  | { type: 'mark-broken'; due: number }
  | { type: 'alert-waiting'; reason: Text }
  | { type: 'alert-overlap' }
  /** For a job that alerts on more than failures. */
  | { type: 'alert-success'; run: Run; output?: string }
  | { type: 'alert-failure'; run: Run; failure: NonNullable<Run['lastFailure']> }
  /** The last attempt of the slot's last shard is over. `changes` is the list that it was given. */
  | { type: 'concluded'; run: Run; result: JobResult; ending: Ending; reason: Text; changes?: string }
