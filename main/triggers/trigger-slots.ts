// One trigger of a job, compiled. It turns the instant of a slot into the time by which the occurrence is known, and back.
import { DAY_MS, durationMs } from '../../shared/duration'
import { isRepeating, traitsOf, type Schedule } from '../../shared/schedule'
import { dayOf } from '../schedule/calendar'
import { compileSchedule } from '../schedule/compile'
import type { ScheduleContext, Timetable } from '../schedule/timetable'
import { zoneNamed, type Zone } from '../schedule/zones/zone'
import { hasSlot } from './timetable'

/** An instant, with what the wall clock showed then. For a fixed time of day the wall clock is what counts. */
export interface WallTime {
  at: number
  offsetMs: number
}

/** How an occurrence is found again, as with iCalendar's RECURRENCE-ID. */
export interface OriginalTime extends WallTime {
  /** Its trigger had no other slot on that day. */
  isOnlySlot?: boolean
}

export class TriggerSlots {
  readonly zone: Zone
  private undelayed?: Timetable
  private usual?: Timetable

  constructor(
    readonly id: string,
    readonly schedule: Schedule,
    readonly slots: Timetable,
    private readonly context: ScheduleContext,
  ) {
    this.zone = zoneNamed(('timeZone' in schedule && schedule.timeZone) || context.zone)
  }

  get anchorMs(): number {
    return this.context.anchorMs
  }

  get followsMachineZone(): boolean {
    return !('timeZone' in this.schedule && this.schedule.timeZone)
  }

  wallTime(ms: number): WallTime {
    return { at: ms, offsetMs: this.zone.toLocal(ms) - ms }
  }

  /** A slot's time before its random delay, which is drawn anew in another zone. */
  timeOf(slotMs: number): WallTime {
    const delayMs = this.randomDelayMs
    const plannedMs = delayMs > 0 ? this.withoutDelay().span(slotMs - delayMs - 1, slotMs)?.lastMs : slotMs
    return this.wallTime(plannedMs ?? slotMs)
  }

  originalTimeOf(slotMs: number): OriginalTime {
    const isOnlySlot = this.onlySlotOn(dayOf(this.zone.toLocal(slotMs))) === slotMs
    return { ...this.timeOf(slotMs), isOnlySlot }
  }

  /** Where a time lies in the zone that the trigger follows now. */
  instantOf({ at, offsetMs }: WallTime): number {
    const localMs = at + offsetMs
    const hasMoved = this.slots.fixedTimeOfDay && this.zone.toLocal(at) !== localMs
    return hasMoved ? this.zone.toInstant(localMs) : at
  }

  /** The same, with the random delay of the slot that is planned for that time. */
  delayedInstantOf(time: WallTime): number {
    const plannedMs = this.instantOf(time)
    if (this.randomDelayMs === 0 || !hasSlot(this.withoutDelay(), plannedMs)) return plannedMs
    const slotMs = this.slots.next(plannedMs - 1) ?? Infinity
    const followingMs = this.withoutDelay().next(plannedMs) ?? Infinity
    return slotMs < followingMs ? slotMs : plannedMs
  }

  /**
   * The one rule by which an occurrence goes through a change of schedule or zone: it is the slot at its own time, or
   * else that day's slot if the day had just one before and has just one now. `mayShift` can refuse the second.
   */
  slotFor(time: OriginalTime, mayShift: (fromMs: number, toMs: number) => boolean): number | undefined {
    const ownMs = this.delayedInstantOf(time)
    if (hasSlot(this.slots, ownMs)) return ownMs
    const otherMs = time.isOnlySlot ? this.onlySlotOn(dayOf(time.at + time.offsetMs)) : undefined
    return otherMs !== undefined && mayShift(ownMs, otherMs) ? otherMs : undefined
  }

  /** Names the occurrence at this slot. The name is the same in every zone. */
  keyOf(slotMs: number): string {
    const { at, offsetMs } = this.timeOf(slotMs)
    return `${this.id}@${this.slots.fixedTimeOfDay ? at + offsetMs : at}`
  }

  slotOfKey(key: string): number | undefined {
    const [id, time] = key.split('@')
    if (id !== this.id || !Number.isSafeInteger(Number(time))) return undefined
    const plannedMs = this.slots.fixedTimeOfDay ? this.zone.toInstant(Number(time)) : Number(time)
    return this.slotFor(this.wallTime(plannedMs), () => false)
  }

  /** The instants of a day, as `count` and `span` take them. */
  boundsOf(day: number): [afterMs: number, untilMs: number] {
    return [this.zone.toInstant(day * DAY_MS) - 1, this.zone.toInstant((day + 1) * DAY_MS) - 1]
  }

  /** The slots that it would have if there were no days off. */
  withoutDaysOff(): Timetable {
    return (this.usual ??= this.without({ exclude: undefined, onExcluded: undefined }))
  }

  private get randomDelayMs(): number {
    return isRepeating(this.schedule) && this.schedule.randomDelay ? durationMs(this.schedule.randomDelay) : 0
  }

  private withoutDelay(): Timetable {
    return (this.undelayed ??= this.without({}))
  }

  private without(limits: object): Timetable {
    return compileSchedule(
      { ...this.schedule, ...limits, ...{ randomDelay: undefined, count: undefined } },
      this.context,
    )
  }

  /** To give a one-off another time is to want it to run, and the slots of a chained schedule belong to no day. */
  private onlySlotOn(day: number): number | undefined {
    const { isSingle, countsFrom } = traitsOf(this.schedule)
    if (isSingle || countsFrom) return undefined
    const [afterMs, untilMs] = this.boundsOf(day)
    return this.slots.count(afterMs, untilMs) === 1 ? this.slots.next(afterMs) : undefined
  }
}
