import { jobTraits } from '../../../shared/job'
import type { Text } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { traitsOf } from '../../../shared/schedule'
import { NO_SLOTS } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import type { Catalog } from '../../store/catalog/catalog'
import { compileTriggers } from '../../store/catalog/compile-triggers'
import { triggersOf, type StoredJob } from '../../store/catalog/stored-job'
import type { JobMarks } from '../../store/journal/entries'
import type { Ledger } from '../../store/journal/ledger'
import type { Chain, Occurrence } from '../../store/journal/occurrence'
import type { Clock } from '../../system/clock'
import { isElsewhere } from '../../system/host'
import { hasSlot, together } from '../../triggers/timetable'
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

/** A job's timed triggers, and what they were compiled from. Each of those is replaced when it changes. */
interface Compiled {
  sources: unknown[]
  triggers: TriggerSlots[]
  fault?: Text
  /** Worked out when first asked for, and again whenever the job, its progress or its occurrences are replaced. */
  standing?: { stored: StoredJob; marks: JobMarks; courses: TriggerCourse[]; open: Timetable }
}

/** Answers what a job has coming. It only reads: occurrences.ts and chains.ts write what it reads in the journal. */
export class Timetables {
  /** By job id. */
  private readonly compiled = new Map<string, Compiled>()

  constructor(
    private readonly catalog: Catalog,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    /** The machine's zone, as the engine last saw it. */
    public zone: string,
  ) {}

  /** The slots of the job's schedules alone, past ones too. */
  scheduled(stored: StoredJob): Timetable {
    return together(this.compile(stored).triggers.map(({ slots }) => slots))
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
    const keys = new Set(this.ledger.marks(stored.job.id).occurrences?.map(({ key }) => key))
    return this.courses(stored).flatMap(({ trigger, occurrences }): Occurrence[] => {
      const known = occurrences.filter((placed) => placed.dueMs === dueMs).map(({ occurrence }) => occurrence)
      const isUntouched = hasSlot(trigger.slots, dueMs) && !occurrences.some(({ slotMs }) => slotMs === dueMs)
      if (!isUntouched) return known
      // An occurrence that an edit has given another time still has the key of this one.
      let key = trigger.keyOf(dueMs)
      while (keys.has(key)) key += '@'
      return [...known, { key, triggerId: trigger.id, time: trigger.originalTimeOf(dueMs) }]
    })
  }

  /** Names the occurrence that comes at an instant. The name outlasts a move, a snooze and a change of zone. */
  keyAt(stored: StoredJob, dueMs: number): string {
    return this.occurrencesAt(stored, dueMs)[0]?.key ?? EXTRA + dueMs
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
    const touched = this.courses(stored).flatMap(({ occurrences }) => occurrences)
    const slotMs = touched.find((placed) => placed.dueMs === dueMs)?.slotMs ?? dueMs
    return this.scheduled(stored).occurrenceOf(slotMs)
  }

  /** The job counts from Done, and its last reminder is not answered yet. */
  awaitsDone({ job }: StoredJob): boolean {
    return jobTraits(job).countsFrom === 'done' && this.ledger.state.itemsOf(job.id).some(isOccurrence)
  }

  /** A chained schedule's progress, unless that belongs to an earlier schedule. */
  chainOf(stored: StoredJob): Chain | undefined {
    const { chain } = this.ledger.marks(stored.job.id)
    if (!chain) return undefined
    const chained = triggersOf(stored).find(({ schedule }) => traitsOf(schedule).countsFrom)
    return chain.anchorAt === chained?.anchorAt ? chain : undefined
  }

  /** Why a stored schedule cannot be used, as after an edit by hand. */
  fault(stored: StoredJob): Text | undefined {
    return this.compile(stored).fault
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
    this.compiled.delete(jobId)
  }

  private standingOf(stored: StoredJob): NonNullable<Compiled['standing']> {
    const compiled = this.compile(stored)
    const marks = this.ledger.marks(stored.job.id)
    const known = compiled.standing
    const isAsFar = known?.marks.progress === marks.progress && known?.marks.occurrences === marks.occurrences
    if (known?.stored === stored && isAsFar) return known
    const { progress = {}, occurrences = [] } = marks
    const activation = { at: this.activeMs(stored), offsetMs: stored.activeOffsetMs }
    const courses = compiled.triggers.map((trigger) => {
      const own = occurrences.filter(({ triggerId }) => triggerId === trigger.id)
      return new TriggerCourse(trigger, activation, progress[trigger.id] ?? {}, own, this.chainOf(stored))
    })
    const open = together(courses.map((course) => course.openSlots()))
    compiled.standing = { stored, marks, courses, open }
    return compiled.standing
  }

  private compile(stored: StoredJob): Compiled {
    const { id, schedule, also, onlyOn } = stored.job
    const { chain, corrected } = this.ledger.marks(id)
    const sources = [schedule, also, onlyOn, stored.triggers, chain, corrected, this.zone, this.catalog.exclusionSets]
    const known = this.compiled.get(id)
    if (known?.sources.every((source, index) => source === sources[index])) return known
    const compiled: Compiled = { sources, triggers: [] }
    try {
      if (!isElsewhere(stored.job)) compiled.triggers = this.triggersOf(stored, this.chainOf(stored))
    } catch (error) {
      compiled.fault = textOf(error)
    }
    // A version that is only being considered is not kept.
    if (this.catalog.jobs.get(id) === stored) this.compiled.set(id, compiled)
    return compiled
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
