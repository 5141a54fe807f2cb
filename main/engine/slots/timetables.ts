import { jobTraits } from '../../../shared/job'
import type { Text } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { traitsOf, type ExclusionSet } from '../../../shared/schedule'
import { NO_SLOTS } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import type { Catalog } from '../../store/catalog/catalog'
import { compileTriggers } from '../../store/catalog/compile-triggers'
import { triggersOf, type StoredJob, type StoredTrigger } from '../../store/catalog/stored-job'
import type { JobMarks } from '../../store/journal/entries'
import type { Ledger } from '../../store/journal/ledger'
import type { Chain, Occurrence } from '../../store/journal/occurrence'
import type { Clock } from '../../system/clock'
import { isElsewhere } from '../../system/host'
import { together } from '../../triggers/timetable'
import type { TriggerSlots } from '../../triggers/trigger-slots'
import { isOccurrence } from '../alerts/items'
import { pausedUntil } from './pauses'
import { TriggerCourse, type PlacedOccurrence } from './trigger-course'

/** What an extra run has in place of a trigger's id, in the key of its occurrence. */
const EXTRA = 'extra@'

/** Whether each slot counts from the end of the last run, or from the last Done. Only the first one is then certain. */
export function isChained({ job }: StoredJob): boolean {
  return jobTraits(job).countsFrom !== undefined
}

export function chainedTrigger(stored: StoredJob): StoredTrigger | undefined {
  return triggersOf(stored).find(({ schedule }) => traitsOf(schedule).countsFrom)
}

/** Where a job stands, and what that was worked out from. Each of those is replaced when it changes. */
interface Standing {
  stored: StoredJob
  marks: JobMarks
  zone: string
  exclusionSets: readonly ExclusionSet[]
  courses: TriggerCourse[]
  open: Timetable
  fault: Text | undefined
}

function hasSameSchedules({ job, triggers }: StoredJob, other: StoredJob): boolean {
  const { schedule, also, onlyOn } = other.job
  return job.schedule === schedule && job.also === also && job.onlyOn === onlyOn && triggers === other.triggers
}

/** Answers what a job has coming. It only reads: occurrences.ts and chains.ts write what it reads in the journal. */
export class Timetables {
  /** By job id. */
  private readonly standings = new Map<string, Standing>()

  constructor(
    private readonly catalog: Catalog,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    /** The machine's zone, as the engine last saw it. */
    public zone: string,
  ) {}

  /** The slots of the job's schedules alone, past ones too. */
  scheduled(stored: StoredJob): Timetable {
    return together(this.courses(stored).map(({ trigger }) => trigger.slots))
  }

  /** One for each trigger that has times. */
  courses(stored: StoredJob): TriggerCourse[] {
    return this.standingOf(stored).courses
  }

  /** The slots that have no record yet, at the times that they were moved to. Skipped ones are among them. */
  open(stored: StoredJob): Timetable {
    return this.standingOf(stored).open
  }

  /** The slots as they are expected to come. It differs from `open` where the next one depends on what happens first. */
  forecast(stored: StoredJob): Timetable {
    if (!isChained(stored)) return this.open(stored)
    if (this.awaitsDone(stored)) return NO_SLOTS
    // A slot that falls in a pause is skipped at the pause's end, and the next one counts from then.
    const endedMs = this.slotsPausedUntil(stored)
    const through = this.firstOpen(stored) ?? Infinity
    if (through >= endedMs || endedMs === Infinity) return this.open(stored)
    const previous = { endedMs, slots: (this.chainOf(stored)?.slots ?? 0) + 1 }
    return together(this.triggersOf(stored, previous).map(({ slots }) => slots))
  }

  /** The first slot that has no record yet. */
  firstOpen(stored: StoredJob): number | undefined {
    return this.open(stored).next(0)
  }

  /** The next slot to come that is neither paused nor skipped. */
  nextToRun(stored: StoredJob, afterMs: number = 0): number | undefined {
    const pauseEndMs = this.slotsPausedUntil(stored)
    if (!stored.job.enabled || pauseEndMs === Infinity) return undefined
    const timetable = this.forecast(stored)
    const skips = new Set(this.skips(stored))
    let due = timetable.next(Math.max(afterMs, this.clock.wallMs(), pauseEndMs - 1))
    while (due !== undefined && skips.has(due)) due = timetable.next(due)
    return due
  }

  /** The occurrences that the user has touched, and that have not had their time. */
  touched(stored: StoredJob): PlacedOccurrence[] {
    const nowMs = this.clock.wallMs()
    return this.courses(stored).flatMap((course) =>
      course.occurrences.filter((placed) => !course.isOver(placed, nowMs)),
    )
  }

  /** When the skipped slots are due, in order. */
  skips(stored: StoredJob): number[] {
    if (!this.ledger.marks(stored.job.id).occurrences) return []
    const skipped = this.touched(stored).filter(({ occurrence }) => occurrence.isSkipped)
    const times = new Set(skipped.flatMap(({ dueMs }) => dueMs ?? []))
    return [...times].sort((a, b) => a - b)
  }

  /** The occurrences that come at an instant, touched or not. There are several where triggers share it. */
  occurrencesAt(stored: StoredJob, dueMs: number): Occurrence[] {
    return this.courses(stored).flatMap((course) => course.occurrencesAt(dueMs))
  }

  /** Names the occurrence that comes at an instant. The name outlasts a move, a snooze and a change of zone. */
  keyAt(stored: StoredJob, dueMs: number): string {
    for (const course of this.courses(stored)) {
      const key = course.keyAt(dueMs)
      if (key !== undefined) return key
    }
    return EXTRA + dueMs
  }

  /** When the occurrence with this key comes or came, unless the job no longer has it. */
  dueOf(stored: StoredJob, key: string): number | undefined {
    if (key.startsWith(EXTRA)) return stored.extras?.find((dueMs) => EXTRA + dueMs === key)
    for (const { trigger, occurrences } of this.courses(stored)) {
      const known = occurrences.find(({ occurrence }) => occurrence.key === key)
      const dueMs = known ? known.dueMs : trigger.slotOfKey(key)
      if (dueMs !== undefined) return dueMs
    }
    return undefined
  }

  /** For a slot that is a calendar's alarm: when its event is. */
  eventAt(stored: StoredJob, dueMs: number): number | undefined {
    for (const course of this.courses(stored)) {
      if (course.trigger.schedule.kind !== 'recurrence') continue
      const eventMs = course.trigger.slots.occurrenceOf(course.touchedAt(dueMs)?.slotMs ?? dueMs)
      if (eventMs !== undefined) return eventMs
    }
    return undefined
  }

  /** The job counts from Done, and its last reminder is not answered yet. */
  awaitsDone({ job }: StoredJob): boolean {
    return jobTraits(job).countsFrom === 'done' && this.ledger.state.itemsOf(job.id).some(isOccurrence)
  }

  /** A chained schedule's progress, unless that belongs to an earlier schedule. */
  chainOf(stored: StoredJob): Chain | undefined {
    const { chain } = this.ledger.marks(stored.job.id)
    return chain && chain.anchorAt === chainedTrigger(stored)?.anchorAt ? chain : undefined
  }

  /** Why a stored schedule cannot be used, as after an edit by hand. */
  fault(stored: StoredJob): Text | undefined {
    return this.standingOf(stored).fault
  }

  /** From when the job's slots are owed. */
  activeMs(stored: StoredJob): number {
    return this.corrected(stored, stored.activeAt)
  }

  /** An instant that is stored with the job, unless that was under a clock that has since been corrected. */
  corrected({ job }: StoredJob, storedMs: number): number {
    return this.ledger.marks(job.id).corrected?.[storedMs] ?? storedMs
  }

  /** A pause drops the slots of a repeating job. A one-off has no later slot, so it comes due and waits. */
  slotsPausedUntil(stored: StoredJob): number {
    const untilMs = pausedUntil(this.catalog, stored)
    return untilMs > 0 && jobTraits(stored.job).isSingle ? 0 : untilMs
  }

  owedExtras({ job, extras }: StoredJob): number[] {
    return extras?.filter((due) => !this.ledger.marks(job.id).extrasDone?.includes(due)) ?? []
  }

  /** When the runs are due that events have set for later. */
  delayedEvents({ job }: StoredJob): number[] {
    return this.ledger.marks(job.id).delayed?.map(({ due }) => due) ?? []
  }

  /** The job has been deleted. */
  forget(jobId: string): void {
    this.standings.delete(jobId)
  }

  private standingOf(stored: StoredJob): Standing {
    const { id } = stored.job
    const marks = this.ledger.marks(id)
    const known = this.withSameSlots(stored, marks)
    const isAsFar = known?.marks.progress === marks.progress && known?.marks.occurrences === marks.occurrences
    if (known?.stored === stored && isAsFar) return known

    const { triggers, fault } = known
      ? { triggers: known.courses.map(({ trigger }) => trigger), fault: known.fault }
      : this.compile(stored)
    const activation = { at: this.activeMs(stored), offsetMs: stored.activeOffsetMs }
    const chain = this.chainOf(stored)
    const courses = triggers.map((trigger) => new TriggerCourse(trigger, activation, marks, chain))
    const open = together(courses.map((course) => course.openSlots()))
    const standing = { stored, marks, zone: this.zone, exclusionSets: this.catalog.exclusionSets, courses, open, fault }
    // A version that is only being considered is not kept.
    if (this.catalog.jobs.get(id) === stored) this.standings.set(id, standing)
    return standing
  }

  /** The job's last standing, unless its schedules have to be compiled again. */
  private withSameSlots(stored: StoredJob, { chain, corrected }: JobMarks): Standing | undefined {
    const known = this.standings.get(stored.job.id)
    if (known?.zone !== this.zone || known.exclusionSets !== this.catalog.exclusionSets) return undefined
    const hasSameStarts = known.marks.chain === chain && known.marks.corrected === corrected
    return hasSameStarts && hasSameSchedules(stored, known.stored) ? known : undefined
  }

  private compile(stored: StoredJob): { triggers: TriggerSlots[]; fault?: Text } {
    try {
      return { triggers: isElsewhere(stored.job) ? [] : this.triggersOf(stored, this.chainOf(stored)) }
    } catch (error) {
      return { triggers: [], fault: textOf(error) }
    }
  }

  private triggersOf(stored: StoredJob, previous: Pick<Chain, 'endedMs' | 'slots'> | undefined): TriggerSlots[] {
    const triggers = stored.triggers.map(({ id, anchorAt, counted }) => ({
      id,
      anchorAt: this.corrected(stored, anchorAt),
      counted: counted && { ...counted, through: this.corrected(stored, counted.through) },
    }))
    const { exclusionSets } = this.catalog
    return compileTriggers({ job: stored.job, triggers }, { zone: this.zone, exclusionSets, previous })
  }
}
