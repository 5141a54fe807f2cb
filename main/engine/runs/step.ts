import { isDeepStrictEqual } from 'node:util'
import type { Job } from '../../../shared/job'
import type { Text } from '../../../shared/messages/text'
import type { Run } from '../../../shared/run'
import type { Effect, JobRuns, OpenRun, Phase, RunEvent, RunInPlay, Situation } from './life'
import { asRecorded, newRun } from './records'

type Passed = Extract<RunEvent, { type: 'passed' }>

/** In these phases a run has no alarm, no check under way, no worker and no place in the queue. */
const HOLDS_NOTHING: Phase['phase'][] = ['new', 'dormant', 'behind']

/** One transition in the making: a private copy of the job's runs, and the effects so far. */
export class Step {
  readonly runs: Map<string, OpenRun>
  readonly effects: Effect[] = []
  brokenDue?: number

  constructor(
    state: JobRuns,
    readonly situation: Situation,
  ) {
    this.runs = new Map(state)
    this.brokenDue = situation.brokenDue
  }

  all(): OpenRun[] {
    return [...this.runs.values()]
  }

  emit(effect: Effect): void {
    this.effects.push(effect)
  }

  /** Sets the phase and nothing else, so the run keeps its worker. */
  set({ run, isForced }: RunInPlay, phase: Phase): OpenRun {
    const open = { run, isForced, ...phase }
    this.runs.set(run.id, open)
    return open
  }

  release(runId: string): void {
    const phase = this.runs.get(runId)?.phase
    if (phase && !HOLDS_NOTHING.includes(phase)) this.emit({ type: 'release', runId })
  }

  /** Adds a run, or puts a changed one back, to be looked at before the transition ends. */
  renew(open: RunInPlay): OpenRun {
    this.release(open.run.id)
    return this.set(open, { phase: 'new' })
  }

  /** Lets a run wait in a phase. A reason that is already on record is not written again. */
  wait(open: OpenRun, phase: Phase, reason: Text, waitingFor?: Text[]): void {
    const isOnRecord = open.phase !== 'new' && isDeepStrictEqual(open.run.reason, reason)
    const run = isOnRecord ? open.run : { ...open.run, reason, waitingFor, waitedFor: waitingFor ?? open.run.waitedFor }
    if (!(phase.phase === 'checking' && phase.hasWorker)) this.release(run.id)
    if (!isOnRecord) this.emit({ type: 'record', run })
    this.set({ run, isForced: open.isForced }, phase)
  }

  /** Gives slots that will never run their one record. */
  pass(job: Job, { trigger, slots, outcome, reason, isRuledOut }: Omit<Passed, 'type'>): Run {
    const run = { ...newRun(this.situation.newRunId(), job, trigger, asRecorded(slots)), outcome, reason, isRuledOut }
    this.emit({ type: 'record', run })
    return run
  }
}
