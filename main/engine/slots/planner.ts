import { msg } from '../../../shared/messages/text'
import type { Timetable } from '../../schedule/timetable'
import type { Catalog } from '../../store/catalog/catalog'
import { usesDateSets, type StoredJob } from '../../store/catalog/stored-job'
import type { Clock } from '../../system/clock'
import type { Recorder } from '../recorder'
import type { RunEvent, Slots } from '../runs/life'
import { missedReason, type Downtime } from '../time/downtime'
import type { Driver } from '../time/driver'
import type { Chains } from './chains'
import { daysOff, nextToExplain } from './days-off'
import { judgeSlots } from './due-slots'
import type { Occurrences } from './occurrences'
import { endOf, pausedUntil } from './pauses'
import { isChained, type Timetables } from './timetables'
import { comingWarnings, type Warning } from './warnings'

export type SlotEvent = Extract<RunEvent, { type: 'due' | 'passed' }>

/** However late a chained schedule is, it owes one slot. */
function onlySlot(timetable: Timetable, slotMs: number): Pick<Timetable, 'next' | 'span'> {
  return {
    next: (afterMs) => timetable.next(afterMs),
    span: (afterMs, untilMs) =>
      afterMs < slotMs && slotMs <= untilMs ? { count: 1, firstMs: slotMs, lastMs: slotMs } : undefined,
  }
}

/** The record of slots that came while their job was off. */
export function whileDisabled({ unapproved }: StoredJob, trigger: SlotEvent['trigger'], slots: Slots): SlotEvent {
  const reason = unapproved ? msg('The job was imported, and not approved yet.') : msg('The job was disabled.')
  return { type: 'passed', trigger, slots, outcome: 'skipped', reason, isRuledOut: true }
}

/** Keeps an alarm set for each job's next slot, and says which slots are owed. */
export class Planner {
  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly driver: Driver,
    private readonly timetables: Timetables,
    private readonly occurrences: Occurrences,
    private readonly chains: Chains,
  ) {}

  arm(jobId: string): void {
    const { driver, timetables } = this
    const stored = this.catalog.jobs.get(jobId)
    if (!stored) {
      for (const kind of ['slot', 'warning', 'pause-end'] as const) driver.cancel(kind, jobId)
      return
    }
    if (isChained(stored)) this.chains.noteSlotEnd(stored)
    if (!driver.isRunning) return
    const extras = [...timetables.owedExtras(stored), ...timetables.delayedEvents(stored)]
    driver.at('slot', jobId, Math.min(this.nextSettling(stored), ...extras))
    const warnings = comingWarnings(timetables, stored, this.recorder.marks(jobId).warned)
    const warnMs = Math.min(...warnings.map(({ atMs }) => atMs))
    driver.at('warning', jobId, Math.max(warnMs, pausedUntil(this.catalog, stored)))
    this.armPauseEnd(jobId, endOf(stored.pause))
  }

  /** The end of a pause records nothing by itself, yet the window and the tray must hear of it. */
  armPauseEnd(id: string, endMs: number): void {
    const isAhead = endMs > 0 && endMs > this.clock.wallMs()
    this.driver.at('pause-end', id, isAhead ? endMs : Infinity)
  }

  /**
   * When a running engine next writes a record for one of the job's slots, or Infinity. A job that is paused or disabled
   * sleeps through its slots, which get one record when that ends.
   */
  nextSettling(stored: StoredJob): number {
    if (!stored.job.enabled || this.isHeldUp(stored)) return Infinity
    let firstMs = this.timetables.firstOpen(stored) ?? Infinity
    for (const course of this.timetables.courses(stored)) firstMs = Math.min(firstMs, nextToExplain(course) ?? Infinity)
    return Math.max(firstMs, this.timetables.slotsPausedUntil(stored))
  }

  /** What is to become of the slots that have come by `nowMs` and have no record yet. It changes nothing. */
  owed(stored: StoredJob, downtime: Downtime, nowMs: number = this.clock.wallMs()): SlotEvent[] {
    const events: SlotEvent[] = []
    for (const due of this.timetables.owedExtras(stored))
      if (due <= nowMs) events.push({ type: 'due', trigger: 'extra', slots: { due } })
    for (const { trigger, due, variables } of this.recorder.marks(stored.job.id).delayed ?? [])
      if (due <= nowMs) events.push({ type: 'due', trigger, slots: { due }, variables })
    if (this.isHeldUp(stored)) return events
    return events.concat(this.owedDaysOff(stored, nowMs), this.owedSlots(stored, downtime, nowMs))
  }

  /** The events that `owed` gave for `nowMs` have been handled, in this same turn. */
  markHandled(stored: StoredJob, events: SlotEvent[], nowMs: number): void {
    this.markExtrasHandled(stored, nowMs)
    const firstMs = isChained(stored) ? this.timetables.firstOpen(stored) : undefined
    const isFirstHandled = events.some(({ trigger, slots }) => trigger === 'schedule' && slots.due === firstMs)
    if (usesDateSets(stored)) this.markExplained(stored, nowMs)
    this.occurrences.markHandled(stored, nowMs, isFirstHandled ? firstMs : undefined)
  }

  /** The last warning that is due for the soonest slot. Warnings that fell due together are given as one. */
  takeWarning(stored: StoredJob): Warning | undefined {
    const { id } = stored.job
    const nowMs = this.clock.wallMs()
    const coming = comingWarnings(this.timetables, stored, this.recorder.marks(id).warned)
    const due = coming.filter(({ atMs }) => atMs <= nowMs)
    if (due.length === 0) return undefined
    this.recorder.mark(id, { warned: nowMs })
    return due.sort((a, b) => a.slotMs - b.slotMs || a.leadMs - b.leadMs)[0]
  }

  /** The extra runs, and those that events had set for later. */
  private markExtrasHandled(stored: StoredJob, nowMs: number): void {
    const { id: jobId } = stored.job
    const { delayed, extrasDone = [] } = this.recorder.marks(jobId)
    if (delayed?.some(({ due }) => due <= nowMs))
      this.recorder.mark(jobId, { delayed: delayed.filter(({ due }) => due > nowMs) })
    const done = stored.extras?.filter((due) => due <= nowMs || extrasDone.includes(due))
    if (done?.some((due) => !extrasDone.includes(due))) this.recorder.mark(jobId, { extrasDone: done })
  }

  private isHeldUp(stored: StoredJob): boolean {
    return isChained(stored) && this.chains.isHeldUp(stored)
  }

  private owedSlots(stored: StoredJob, downtime: Downtime, nowMs: number): SlotEvent[] {
    const { timetables } = this
    const open = timetables.open(stored)
    const firstMs = open.next(0) ?? Infinity
    if (firstMs > nowMs) return []
    const timetable = isChained(stored) ? onlySlot(open, firstMs) : open
    const afterMs = firstMs - 1
    if (!stored.job.enabled) {
      const span = timetable.span(afterMs, nowMs)
      return [whileDisabled(stored, 'schedule', { due: firstMs, lastDue: span?.lastMs, count: span?.count })]
    }
    const stretch = { afterMs, nowMs, pausedUntilMs: timetables.slotsPausedUntil(stored) }
    return judgeSlots(stored.job, timetable, timetables.skips(stored), stretch).map((verdict) => {
      const { fate, slots } = verdict
      if (fate === 'run') return { type: 'due', trigger: 'schedule', slots }
      const reason = fate === 'missed' ? missedReason(downtime, slots, verdict.reason) : verdict.reason
      return { type: 'passed', trigger: 'schedule', slots, outcome: fate, reason }
    })
  }

  private owedDaysOff(stored: StoredJob, nowMs: number): SlotEvent[] {
    if (!stored.job.enabled || !usesDateSets(stored)) return []
    const days = this.timetables.courses(stored).flatMap((course) => daysOff(course, this.catalog.exclusionSets, nowMs))
    const reasons = new Map(days.map(({ due, reason }) => [due, reason]))
    return Array.from(reasons, ([due, reason]) => ({
      type: 'passed',
      trigger: 'schedule',
      slots: { due },
      outcome: 'skipped',
      reason,
      isRuledOut: true,
    }))
  }

  private markExplained(stored: StoredJob, nowMs: number): void {
    this.occurrences.setProgress(stored, (course) => {
      if ((nextToExplain(course) ?? Infinity) > nowMs) return undefined
      const lastDayOff = daysOff(course, this.catalog.exclusionSets, nowMs).at(-1)
      return { explained: course.trigger.wallTime(Math.max(nowMs, lastDayOff?.endMs ?? 0)) }
    })
  }
}
