// What a due slot becomes beside the job's other open runs: a new run, part of a waiting one, or a skip.
import { actionKind } from '../../../shared/action'
import { SECOND_MS } from '../../../shared/duration'
import { JOB_DEFAULTS, needsNetwork, overlapOf, type Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import type { Run, Trigger } from '../../../shared/run'
import { rulesOf } from '../../triggers/triggers'
import { GRACE_MS } from '../time/downtime'
import { stop } from './completion'
import type { Ending, OpenRun, RunRequest, Situation, Slots } from './life'
import { isFresh, newestDue, newRun } from './records'
import type { Step } from './step'
import { isAtWork, splitIntoShards } from './waiting'

const NETWORK_WAIT_MS = 30 * SECOND_MS
const REPLACED: Ending = { outcome: 'stopped', reason: msg('A newer run replaced it.') }
const OVERTAKEN: Ending = {
  outcome: 'skipped',
  reason: msg('The next run came before this retry, and took its place.'),
}

function isLate({ nowMs }: Situation, slots: Slots): boolean {
  return nowMs - newestDue(slots) >= GRACE_MS
}

/** Wi-Fi takes a while to come back after sleep, and a command that is late already can wait for it. */
function networkWait(situation: Situation, job: Job, slots: Slots): Partial<Run> | undefined {
  const { nowMs, wokeAtMs } = situation
  const mayUseNetwork = job.action.kind === 'script' || needsNetwork(job)
  const retryAt = wokeAtMs + NETWORK_WAIT_MS
  return nowMs >= wokeAtMs && nowMs < retryAt && isLate(situation, slots) && mayUseNetwork
    ? { retryAt, reason: msg('Waiting a moment for the network, after waking.') }
    : undefined
}

function addRun(step: Step, job: Job, trigger: Trigger, slots: Slots, variables?: Run['variables']): OpenRun[] {
  const { situation } = step
  const run = Object.assign(newRun(situation.newRunId(), job, trigger, slots), networkWait(situation, job, slots), {
    variables,
  })
  const open = step.renew({ run, isForced: trigger === 'manual' })
  return open.isForced ? splitIntoShards(step, open, job) : [open]
}

/** The waiting run takes the new slots into its series. */
function absorb(step: Step, open: OpenRun, job: Job, slots: Slots): Run {
  const run = {
    ...open.run,
    lastDue: newestDue(slots),
    priorDue: slots.priorDue ?? newestDue(open.run),
    count: (open.run.count ?? 1) + (slots.count ?? 1),
    retryAt: undefined,
    ...networkWait(step.situation, job, slots),
  }
  // A job that is due every second must not cut its own check short, or run its check command every second.
  if (open.phase === 'checking' || (open.phase === 'blocked' && open.byCommand)) {
    step.runs.set(run.id, { ...open, run })
    step.emit({ type: 'record', run })
  } else step.renew({ run, isForced: open.isForced })
  return run
}

/** Returns the runs that stand for the slots. */
export function admit(step: Step, job: Job, trigger: Trigger, slots: Slots, variables?: Run['variables']): Run[] {
  const add = (): Run[] => addRun(step, job, trigger, slots, variables).map(({ run }) => run)
  if (step.runs.size === 0) return add()
  // A long wait between retries must not silence the schedule: the new slot is the next try.
  const areRetries = step.all().every(({ run }) => run.outcome === 'waiting' && run.attempt > 1)
  if (areRetries && trigger === 'schedule' && overlapOf(job) === 'skip')
    for (const open of step.all()) stop(step, open, OVERTAKEN)

  const fresh = step.all().filter(({ run }) => isFresh(run))
  const begun = actionKind(job.action).takesWorker ? step.all().filter(({ run }) => !isFresh(run)) : []
  const isRunning = begun.some(isAtWork)
  const overlap = begun.length > 0 ? overlapOf(job) : 'allow'
  const pending = fresh.at(-1)
  const skip = (reason: Text): Run[] => {
    if (rulesOf(trigger).isNeverSkipped) return add()
    if (isRunning && trigger === 'schedule') step.emit({ type: 'alert-overlap' })
    return [step.pass(job, { trigger, slots, outcome: 'skipped', reason })]
  }

  // With `missed: "all"` late slots line up, and so do those that come due behind them.
  if (trigger === 'schedule' && job.missed === 'all') {
    const hasRoom = !fresh[0]?.run.waitingFor && fresh.length < (job.maxCatchUp ?? JOB_DEFAULTS.maxCatchUp)
    if (pending ? hasRoom : isLate(step.situation, slots)) return add()
  }
  if (overlap === 'skip')
    return skip(isRunning ? msg('The previous run was still going.') : msg('The previous run still had work waiting.'))
  if (pending && overlap === 'queue') return skip(msg('One run was already queued behind the previous one.'))
  if (overlap === 'replace') for (const open of begun) stop(step, open, REPLACED)
  if (pending?.run.trigger === 'schedule' && trigger === 'schedule') return [absorb(step, pending, job, slots)]
  if (pending && trigger !== 'manual') return skip(msg('A run of this job was already waiting.'))
  return add()
}

/** Where the job has only runs that wait, Run now hurries those and adds none. */
function hurryOrAdmit(step: Step, job: Job): Run[] {
  const all = step.all()
  const [first] = all
  if (!first || all.some(isAtWork)) return admit(step, job, 'manual', { due: step.situation.nowMs })
  const hurried = isFresh(first.run) ? splitIntoShards(step, first, job) : all.filter(({ run }) => !isFresh(run))
  return hurried.map(({ run }) => run)
}

export function runNow(step: Step, job: Job, { guest, envNames }: RunRequest): Run[] {
  const forced = { retryAt: undefined, ...(guest && { guest: true, process: guest }), ...(envNames && { envNames }) }
  // A run with variables of its own cannot stand for one that is owed.
  const runs = envNames ? admit(step, job, 'manual', { due: step.situation.nowMs }) : hurryOrAdmit(step, job)
  return runs.map((run) =>
    run.outcome === 'waiting' ? step.renew({ run: { ...run, ...forced }, isForced: true }).run : run,
  )
}
