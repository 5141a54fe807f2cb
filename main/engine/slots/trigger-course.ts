// Where one trigger stands: its schedule, how far along it is, and the occurrences that the user has touched.
// It is worked out from the job and the journal as they are, so an edit or a change of zone has nothing to repair.
import { traitsOf } from '../../../shared/schedule'
import type { Timetable } from '../../schedule/timetable'
import type { JobMarks } from '../../store/journal/entries'
import type { Chain, Occurrence, TriggerProgress } from '../../store/journal/occurrence'
import { hasSlot } from '../../triggers/timetable'
import type { TriggerSlots, WallTime } from '../../triggers/trigger-slots'
import { LaterSlots, shifted, withChanges, type Move } from './changed-slots'

/** An occurrence, as the trigger's present schedule has it. */
export interface PlacedOccurrence {
  occurrence: Occurrence
  /** Its slot, if the schedule has one for it. */
  slotMs?: number
  /** That slot, or else where it used to be. */
  originalMs: number
  /** When it comes, after any move. An occurrence that has lost its slot does not come. */
  dueMs?: number
}

/** From when a job's slots are owed, and the offset of the machine's zone then, if that is known. */
export interface Activation {
  at: number
  offsetMs?: number
}

const NO_PROGRESS: TriggerProgress = {}

/** It has been moved, and its new time is still to come. */
export function isAwaited({ movedTo, hasCome }: Occurrence): boolean {
  return movedTo !== undefined && !hasCome
}

export class TriggerCourse {
  readonly isChained: boolean
  /** Slots up to here were never owed. */
  readonly sinceMs: number
  /** Slots up to here have their records, or were never owed. */
  readonly handledMs: number
  readonly progress: TriggerProgress
  readonly occurrences: PlacedOccurrence[]

  constructor(
    readonly trigger: TriggerSlots,
    activation: Activation,
    { progress, occurrences = [] }: JobMarks,
    private readonly chain?: Chain,
  ) {
    this.isChained = traitsOf(trigger.schedule).countsFrom !== undefined
    this.progress = progress?.[trigger.id] ?? NO_PROGRESS
    this.sinceMs = this.owedSince(activation)
    const { handled } = this.progress
    this.handledMs = Math.max(this.sinceMs, handled ? trigger.delayedInstantOf(handled) : 0)
    this.occurrences = occurrences.filter(({ triggerId }) => triggerId === trigger.id).map((each) => this.place(each))
  }

  /** The occurrence that comes at an instant, if the user has touched it. */
  touchedAt(dueMs: number): PlacedOccurrence | undefined {
    return this.occurrences.find((placed) => placed.dueMs === dueMs)
  }

  /** The occurrences that come at an instant, touched or not. */
  occurrencesAt(dueMs: number): Occurrence[] {
    const touched = this.occurrences.filter((placed) => placed.dueMs === dueMs).map(({ occurrence }) => occurrence)
    const key = this.untouchedKeyAt(dueMs)
    if (key === undefined) return touched
    return [...touched, { key, triggerId: this.trigger.id, time: this.trigger.originalTimeOf(dueMs) }]
  }

  /** The key of the first of them. */
  keyAt(dueMs: number): string | undefined {
    return this.touchedAt(dueMs)?.occurrence.key ?? this.untouchedKeyAt(dueMs)
  }

  /** The slots that have no record yet, skipped ones among them. */
  openSlots(): Timetable {
    if (this.isChained) return new LaterSlots(this.chainedSlots(), this.handledMs)
    const later = new LaterSlots(this.trigger.slots, this.handledMs)
    const takenOut: number[] = []
    const moves: Move[] = []
    for (const { occurrence, slotMs, originalMs, dueMs } of this.occurrences) {
      const isDone = occurrence.doneFor !== undefined
      if (slotMs !== undefined && (isDone || occurrence.movedTo !== undefined)) takenOut.push(slotMs)
      if (dueMs !== undefined && !isDone && isAwaited(occurrence)) moves.push({ from: originalMs, to: dueMs })
    }
    return takenOut.length + moves.length > 0 ? withChanges(later, takenOut, moves) : later
  }

  /** Whether the occurrence's original time is behind the trigger. */
  isOriginalPast({ slotMs, originalMs }: PlacedOccurrence, nowMs: number): boolean {
    return originalMs <= (slotMs === undefined ? nowMs : this.handledMs)
  }

  /** Whether the occurrence has had its time, so that nothing about it can be changed. */
  isOver(placed: PlacedOccurrence, nowMs: number): boolean {
    const { movedTo, hasCome = false } = placed.occurrence
    const isMoved = movedTo !== undefined && (hasCome || placed.dueMs !== undefined)
    return isMoved ? hasCome : this.isOriginalPast(placed, nowMs)
  }

  /** Whether it is over, and its original slot cannot come any more either. */
  isSpent(placed: PlacedOccurrence, nowMs: number): boolean {
    return this.isOver(placed, nowMs) && this.isOriginalPast(placed, nowMs)
  }

  /** The handled mark for a slot. A chained schedule compares it with the instants in its chain. */
  markFor(slotMs: number): WallTime {
    return this.trigger.slots.fixedTimeOfDay ? this.trigger.timeOf(slotMs) : this.trigger.wallTime(slotMs)
  }

  place(occurrence: Occurrence): PlacedOccurrence {
    const { time, movedTo, isLapsed } = occurrence
    // What is over says nothing about a later slot of its day, and a slot that is over can take nothing on.
    const mayShift = (fromMs: number, toMs: number): boolean =>
      isAwaited(occurrence) || Math.min(fromMs, toMs) > this.handledMs
    const slotMs = this.trigger.slotFor(time, mayShift)
    const originalMs = slotMs ?? this.trigger.instantOf(time)
    const standsAlone = movedTo !== undefined && !isLapsed && !this.isChained
    const dueMs = slotMs !== undefined || standsAlone ? (movedTo ?? slotMs) : undefined
    return { occurrence, slotMs, originalMs, dueMs }
  }

  private untouchedKeyAt(dueMs: number): string | undefined {
    const { trigger, occurrences } = this
    if (!hasSlot(trigger.slots, dueMs) || occurrences.some(({ slotMs }) => slotMs === dueMs)) return undefined
    // An occurrence that an edit has given another time still has the key of this one.
    let key = trigger.keyOf(dueMs)
    while (occurrences.some(({ occurrence }) => occurrence.key === key)) key += '@'
    return key
  }

  /** A job that is saved at 14:00 for 18:00 still runs that day after a flight to where 18:00 has passed. */
  private owedSince({ at, offsetMs }: Activation): number {
    if (offsetMs === undefined || !this.trigger.followsMachineZone) return at
    return Math.min(at, this.trigger.instantOf({ at, offsetMs }))
  }

  private chainedSlots(): Timetable {
    for (const { occurrence, slotMs } of this.occurrences) {
      const { movedTo = 0, doneFor } = occurrence
      const isInForce = slotMs !== undefined && doneFor === undefined && movedTo > (this.chain?.through ?? 0)
      if (isInForce) return shifted(this.trigger.slots, { from: slotMs, to: movedTo })
    }
    return this.trigger.slots
  }
}
