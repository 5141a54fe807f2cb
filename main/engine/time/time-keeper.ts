import type { Clock } from '../../system/clock'
import type { Platform } from '../../system/platform'
import type { Recorder } from '../recorder'
import type { Timetables } from '../slots/timetables'
import { CORRECTION_MS, type Corrections } from './corrections'
import { GRACE_MS, type Downtime } from './downtime'
import type { Driver, Passage } from './driver'

/** What the rest of the engine must do about a change of time. */
export interface TimeChange {
  /** Slots have moved, so every alarm must be set again. */
  haveSlotsMoved: boolean
  /** The clock had been wrong, and was set back by this much. */
  correctedByMs?: number
}

/** Keeps the record of what time has done: sleeps, steps of the clock, and changes of zone. */
export class TimeKeeper {
  /** When the machine last woke from sleep. */
  wokeAtMs = -Infinity
  private zoneChangedAtMs = -Infinity

  constructor(
    private readonly clock: Clock,
    private readonly platform: Pick<Platform, 'zone'>,
    private readonly recorder: Recorder,
    private readonly driver: Driver,
    private readonly timetables: Timetables,
    private readonly corrections: Corrections,
  ) {}

  /** A command may have a TZ of its own. It then cannot tell which slots have come, and leaves them to the engine. */
  get isZoneCertain(): boolean {
    return (this.recorder.state.zone ?? this.timetables.zone) === this.timetables.zone
  }

  downtime(): Downtime {
    const { gaps, closedAt = 0 } = this.recorder.state
    return {
      gaps,
      closedSince: this.driver.isRunning ? undefined : closedAt,
      zone: this.timetables.zone,
      hasZoneJustChanged: this.zoneChangedAtMs > 0 && this.clock.wallMs() - this.zoneChangedAtMs < GRACE_MS,
    }
  }

  /** Start-up, resume, a stall, a clock change and a zone change all come through here. */
  reconcile({ fromMs, nowMs, slept, stepMs }: Passage, isOpening: boolean = false): TimeChange {
    const { recorder, timetables, corrections } = this
    const reachedMs = Math.max(recorder.state.seenAt, fromMs)
    const awakeMs = nowMs - Math.max(0, stepMs)
    if (slept) {
      this.wokeAtMs = nowMs
      recorder.record({ gap: { cause: 'asleep', from: Math.min(fromMs, awakeMs), until: awakeMs } })
    }
    if (stepMs > 0) recorder.record({ gap: { cause: 'clock', from: awakeMs, until: nowMs } })
    const wasFalse = (stepMs > 0 || isOpening) && corrections.revertFalseCorrection(fromMs, nowMs)

    const backMs = reachedMs - nowMs
    const isCorrection = backMs >= CORRECTION_MS
    if (isCorrection) {
      recorder.record({ reached: nowMs })
      corrections.correct(nowMs, backMs)
    } else if (stepMs < 0) recorder.record({ reached: reachedMs })
    else if (isOpening) corrections.correctJobsFromTheFuture(nowMs)

    const zone = this.platform.zone()
    const isNewZone = zone !== timetables.zone
    if (isNewZone) {
      this.zoneChangedAtMs = nowMs
      corrections.enterZone(zone, Math.min(fromMs, nowMs))
    }
    return { haveSlotsMoved: wasFalse || isCorrection || isNewZone, correctedByMs: isCorrection ? backMs : undefined }
  }
}
