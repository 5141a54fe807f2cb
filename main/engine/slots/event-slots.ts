import { DAY_MS, durationMs } from '../../../shared/duration'
import { duration, msg, type Text } from '../../../shared/messages/text'
import { toInstant, toLocal } from '../../schedule/zones/zone'
import type { Catalog } from '../../store/catalog/catalog'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { DelayedEvent } from '../../store/journal/entries'
import type { Clock } from '../../system/clock'
import { rulesOf } from '../../triggers/triggers'
import type { JobEvent } from '../../triggers/watcher'
import type { Recorder } from '../recorder'
import { PAUSED } from './due-slots'
import { pausedUntil } from './pauses'
import { whileDisabled, type SlotEvent } from './planner'
import type { Timetables } from './timetables'

const MOST_DELAYED = 100

function skipped({ trigger, due }: DelayedEvent, reason: Text): SlotEvent {
  return { type: 'passed', trigger, slots: { due }, outcome: 'skipped', reason }
}

/** Turns an event into a slot: one that is due now, one that is due after a delay, or one that is skipped. */
export class EventSlots {
  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly timetables: Timetables,
  ) {}

  /** A slot with a delay is kept in the job's marks, and the planner hands it on when it is due. */
  take(stored: StoredJob, { trigger, variables, skipReason, passedOn }: JobEvent, delayMs: number): SlotEvent[] {
    const nowMs = this.clock.wallMs()
    if (!stored.job.enabled) return [whileDisabled(stored, trigger, passedOn?.slots ?? { due: nowMs })]
    if (skipReason && passedOn)
      return [{ type: 'passed', trigger, outcome: 'skipped', reason: skipReason, ...passedOn }]
    const event = { trigger, due: nowMs, variables }
    const allowedMs = this.allowedFromMs(stored)
    const { isNeverSkipped, followsJob } = rulesOf(trigger)
    const reason = skipReason ?? (isNeverSkipped ? undefined : this.whyNot(stored, nowMs, allowedMs))
    if (reason) return [skipped(event, reason)]
    const due = Math.max(nowMs + delayMs, allowedMs)
    if (due === nowMs) return [{ type: 'due', trigger, slots: { due }, variables }]

    // When an event of the machine comes again during its delay, the delay starts again.
    const { delayed = [] } = this.recorder.marks(stored.job.id)
    const overtaken = followsJob || isNeverSkipped ? [] : delayed.filter((each) => each.trigger === trigger)
    if (delayed.length - overtaken.length >= MOST_DELAYED)
      return [skipped(event, msg('Too many runs were already set for later.'))]
    this.recorder.mark(stored.job.id, {
      delayed: [...delayed.filter((each) => !overtaken.includes(each)), { ...event, due }],
    })
    return overtaken.map((each) =>
      skipped({ ...each, due: Math.min(each.due, nowMs) }, msg('It happened again before the delay was over.')),
    )
  }

  /** Gives up the slots that events have set for later. */
  dropDelayed(jobId: string, reason: Text): SlotEvent[] {
    const { delayed = [] } = this.recorder.marks(jobId)
    if (delayed.length > 0) this.recorder.mark(jobId, { delayed: [] })
    return delayed.map((each) => skipped({ ...each, due: Math.min(each.due, this.clock.wallMs()) }, reason))
  }

  private whyNot(stored: StoredJob, nowMs: number, allowedMs: number): Text | undefined {
    if (nowMs < pausedUntil(this.catalog, stored)) return PAUSED
    const interval = duration(durationMs(stored.job.atMostEvery ?? '0s'))
    return nowMs < allowedMs
      ? msg('It has already succeeded, and runs at most once in {interval}.', { interval })
      : undefined
  }

  private allowedFromMs({ job }: StoredJob): number {
    const { lastSuccessAt } = this.recorder.marks(job.id)
    if (job.atMostEvery === undefined || lastSuccessAt === undefined) return 0
    const gapMs = durationMs(job.atMostEvery)
    if (gapMs % DAY_MS !== 0) return lastSuccessAt + gapMs
    // A drive that is plugged in each morning must not be turned away for being five minutes earlier than yesterday.
    const { zone } = this.timetables
    const localMs = toLocal(zone, lastSuccessAt)
    return toInstant(zone, localMs - (localMs % DAY_MS) + gapMs)
  }
}
