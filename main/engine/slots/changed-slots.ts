// A timetable as the user has changed it, one occurrence at a time. All other code then sees ordinary slots.
import type { Slot } from '../../../shared/schedule'
import type { SlotSpan, Timetable } from '../../schedule/timetable'
import { hasSlot } from '../../triggers/timetable'

export interface Move {
  from: number
  to: number
}

/** The slots of a timetable after an instant. */
export class LaterSlots implements Timetable {
  readonly fixedTimeOfDay: boolean

  constructor(
    private readonly base: Timetable,
    private readonly sinceMs: number,
  ) {
    this.fixedTimeOfDay = base.fixedTimeOfDay
  }

  next(afterMs: number): number | undefined {
    return this.base.next(Math.max(afterMs, this.sinceMs))
  }

  count(afterMs: number, untilMs: number): number {
    return this.base.count(Math.max(afterMs, this.sinceMs), untilMs)
  }

  span(afterMs: number, untilMs: number): SlotSpan | undefined {
    return this.base.span(Math.max(afterMs, this.sinceMs), untilMs)
  }

  explain(afterMs: number): Iterable<Slot> {
    return this.base.explain(Math.max(afterMs, this.sinceMs))
  }

  occurrenceOf(dueMs: number): number | undefined {
    return this.base.occurrenceOf(dueMs)
  }
}

/** The base timetable with some slots taken out, and with the moved ones at their new times. */
export function withChanges(base: Timetable, takenOut: readonly number[], moves: readonly Move[]): Timetable {
  const removed = new Set(takenOut.filter((ms) => hasSlot(base, ms)))
  const movesByTime = new Map(moves.map((move) => [move.to, move]))
  const added = [...movesByTime.values()]
    .filter(({ to }) => removed.has(to) || !hasSlot(base, to))
    .sort((a, b) => a.to - b.to)
  const addedIn = (afterMs: number, untilMs: number): Move[] => added.filter(({ to }) => to > afterMs && to <= untilMs)

  function next(afterMs: number): number | undefined {
    let dueMs = base.next(afterMs)
    while (dueMs !== undefined && removed.has(dueMs)) dueMs = base.next(dueMs)
    return addedIn(afterMs, dueMs ?? Infinity)[0]?.to ?? dueMs
  }

  function count(afterMs: number, untilMs: number): number {
    const removedCount = [...removed].filter((ms) => ms > afterMs && ms <= untilMs).length
    return base.count(afterMs, untilMs) - removedCount + addedIn(afterMs, untilMs).length
  }

  function span(afterMs: number, untilMs: number): SlotSpan | undefined {
    const firstMs = next(afterMs) ?? Infinity
    if (firstMs > untilMs) return undefined
    let lastMs = base.span(afterMs, untilMs)?.lastMs
    while (lastMs !== undefined && removed.has(lastMs)) lastMs = base.span(afterMs, lastMs - 1)?.lastMs
    lastMs = Math.max(lastMs ?? firstMs, addedIn(afterMs, untilMs).at(-1)?.to ?? firstMs)
    return { count: count(afterMs, untilMs), firstMs, lastMs }
  }

  function* explain(afterMs: number): Generator<Slot> {
    const moved = addedIn(afterMs, Infinity).map(({ from, to }) => ({ due: to, movedFrom: from }))
    for (const slot of base.explain(afterMs)) {
      const earlier = moved.filter(({ due }) => due <= slot.due)
      yield* moved.splice(0, earlier.length)
      if (!removed.has(slot.due)) yield slot
    }
    yield* moved
  }

  const occurrenceOf = (dueMs: number): number | undefined => base.occurrenceOf(movesByTime.get(dueMs)?.from ?? dueMs)
  return { fixedTimeOfDay: base.fixedTimeOfDay, next, count, span, explain, occurrenceOf }
}

/** Where each slot counts from the one before, moving the first moves all that follow. */
export function shifted(base: Timetable, { from, to }: Move): Timetable {
  const byMs = to - from
  const inBase = (ms: number): number => Math.max(ms - byMs, from - 1)
  return {
    fixedTimeOfDay: base.fixedTimeOfDay,
    occurrenceOf: () => undefined,
    next(afterMs) {
      const dueMs = base.next(inBase(afterMs))
      return dueMs && dueMs + byMs
    },
    count: (afterMs, untilMs) => base.count(inBase(afterMs), inBase(untilMs)),
    span(afterMs, untilMs) {
      const span = base.span(inBase(afterMs), inBase(untilMs))
      return span && { count: span.count, firstMs: span.firstMs + byMs, lastMs: span.lastMs + byMs }
    },
    *explain(afterMs) {
      for (const slot of base.explain(inBase(afterMs)))
        yield slot.due === from ? { due: to, movedFrom: from } : { ...slot, due: slot.due + byMs }
    },
  }
}
