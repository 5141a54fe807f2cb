// The one owner of what is known of occurrences until they have their records in History.
//
// Each trigger has a handled mark, up to which its slots have records. An occurrence that the user skips, moves or does
// early has an entry of its own, which names its trigger and its original wall-clock time. Both are kept in the journal
// and never in the job list. So whatever changes a job, be it an edit, an undo, an import or going back to a copy,
// leaves them alone, and `followEdit` finds each its place in the new schedule.
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { traitsOf } from '../../../shared/schedule'
import { isSame, type StoredJob } from '../../store/catalog/stored-job'
import type { JournalChange } from '../../store/journal/entries'
import type { Occurrence, OccurrenceState, TriggerProgress } from '../../store/journal/occurrence'
import type { Clock } from '../../system/clock'
import { hasSlot } from '../../triggers/timetable'
import { merge } from '../edits/merge'
import type { Recorder } from '../recorder'
import type { Timetables } from './timetables'
import { isAwaited, type PlacedOccurrence, type TriggerCourse } from './trigger-course'

function stateOf({ isSkipped, movedTo, doneFor }: OccurrenceState): OccurrenceState {
  return { isSkipped, movedTo, doneFor }
}

/** Whether the user's mark on the occurrence still stands. */
function isMarked(state: OccurrenceState): boolean {
  return Object.values(stateOf(state)).some((value) => value !== undefined)
}

/** One occurrence of a change, as it is now. */
interface Target {
  course: TriggerCourse
  placed: PlacedOccurrence
  /** Its state once the change is made. What has changed since in other ways stays. */
  state: OccurrenceState
  hasConflict: boolean
  isOver: boolean
}

export class Occurrences {
  constructor(
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly timetables: Timetables,
  ) {}

  /** The change that gives this state to whatever comes at `dueMs`. It is not made yet. */
  changeAt(stored: StoredJob, dueMs: number, state: OccurrenceState): JournalChange {
    const limit = LIMITS.listItems
    const touched = this.timetables.touched(stored).filter(({ occurrence }) => isMarked(occurrence))
    if (touched.length >= limit && !touched.some((placed) => placed.dueMs === dueMs))
      throw new InvalidInput(msg('At most {limit, number} times can be skipped or moved ahead.', { limit }))
    const before = this.timetables.occurrencesAt(stored, dueMs)
    const after = before.map((occurrence) => ({ ...occurrence, ...state }))
    return { jobId: stored.job.id, before: { occurrences: before }, after: { occurrences: after } }
  }

  /** What stands in the way of a change: its occurrence has had its time, or has been changed again. */
  obstacleTo(stored: StoredJob, change: JournalChange): 'over' | 'changed' | undefined {
    const targets = this.targetsOf(stored, change)
    if (targets.some(({ isOver }) => isOver)) return 'over'
    return targets.some(({ hasConflict }) => hasConflict) ? 'changed' : undefined
  }

  /** Makes a change, or its reversal. The job's due slots must have been settled. */
  apply(stored: StoredJob, change: JournalChange): void {
    const nowMs = this.clock.wallMs()
    const targets = this.targetsOf(stored, change)
    if (targets.length > 0) this.forgetSpent(stored)
    for (const { course, placed, state } of targets) {
      const { occurrence, originalMs } = placed
      // An occurrence that goes back to a time which has passed is still owed, so it comes late.
      const isLate = isAwaited(occurrence) && course.isOriginalPast(placed, nowMs) && !course.isChained
      const ordinary = isLate ? originalMs : undefined
      const movedTo = state.movedTo === undefined || state.movedTo === originalMs ? ordinary : state.movedTo
      this.put(stored, { ...occurrence, ...stateOf(state), movedTo })
    }
  }

  /** Sets the marks of some triggers. The others keep theirs. */
  setProgress(stored: StoredJob, change: (course: TriggerCourse) => TriggerProgress | undefined): void {
    const progress: Record<string, TriggerProgress> = {}
    let hasChanged = false
    for (const course of this.timetables.courses(stored)) {
      const changed = change(course)
      progress[course.trigger.id] = Object.assign({}, course.progress, changed)
      hasChanged ||= changed !== undefined
    }
    if (hasChanged) this.recorder.mark(stored.job.id, { progress })
  }

  /**
   * Every slot up to `untilMs` has just got its record. However late a chained schedule is, it owes one slot, and
   * `chainedMs` is that one. To be called in the same turn as the records are written, so that both reach the disk together.
   */
  markHandled(stored: StoredJob, untilMs: number, chainedMs: number | undefined): void {
    const courses = this.timetables.courses(stored)
    this.setProgress(stored, (course) => {
      const lastMs = course.isChained ? chainedMs : course.trigger.slots.span(course.handledMs, untilMs)?.lastMs
      return lastMs === undefined ? undefined : { handled: course.markFor(lastMs) }
    })
    for (const { occurrences } of courses)
      for (const { occurrence, dueMs = Infinity } of occurrences)
        if (isAwaited(occurrence) && dueMs <= untilMs) this.put(stored, { ...occurrence, hasCome: true })
  }

  /** Before the job's date sets change: past dates that are then no longer excluded were never owed. */
  closePast(stored: StoredJob): void {
    const nowMs = this.clock.wallMs()
    this.setProgress(stored, ({ trigger, handledMs, isChained }) =>
      isChained || handledMs >= nowMs ? undefined : { handled: trigger.wallTime(nowMs) },
    )
  }

  /** The job has got other schedules. Its due slots must have been settled under the old ones. */
  followEdit(stored: StoredJob, before: StoredJob): void {
    this.forgetSpent(before)
    const earlier = new Map(this.timetables.courses(before).map((course) => [course.trigger.id, course]))
    this.setProgress(stored, (course) => this.progressAfterEdit(course, earlier.get(course.trigger.id)))
    const nowMs = this.clock.wallMs()
    for (const { trigger, occurrences } of this.timetables.courses(stored))
      for (const { occurrence, slotMs, originalMs } of occurrences) {
        const time = slotMs === undefined ? occurrence.time : trigger.originalTimeOf(slotMs)
        // Once its own time has passed, a moved occurrence is owed whatever becomes of the schedule.
        const isLapsed = slotMs === undefined && isAwaited(occurrence) && (occurrence.isLapsed || originalMs > nowMs)
        const followed = { ...occurrence, time, isLapsed: isLapsed || undefined }
        if (!isSame(followed, occurrence)) this.put(stored, followed)
      }
  }

  /**
   * After the clock or the zone has stepped back, a handled mark lies in the future, and would swallow the first slots
   * of a new schedule. So it is lowered, unless the new schedule has the very slot that has already run.
   */
  private progressAfterEdit(course: TriggerCourse, before: TriggerCourse | undefined): TriggerProgress | undefined {
    const { trigger, sinceMs } = course
    if (!before?.progress.handled || isSame(trigger.schedule, before.trigger.schedule)) return undefined
    const handledMs = before.trigger.delayedInstantOf(before.progress.handled)
    const hasNewPhase = traitsOf(trigger.schedule).startsWhenSaved && trigger.anchorMs !== before.trigger.anchorMs
    const hasThatSlot = !hasNewPhase && hasSlot(trigger.slots, handledMs)
    return { handled: hasThatSlot ? course.markFor(handledMs) : trigger.wallTime(Math.min(handledMs, sinceMs)) }
  }

  private targetsOf(stored: StoredJob, { before, after }: JournalChange): Target[] {
    const courses = this.timetables.courses(stored)
    return (before.occurrences ?? []).flatMap((was, index) => {
      const course = courses.find(({ trigger }) => trigger.id === was.triggerId)
      if (!course) return []
      // An occurrence that was moved has an entry until it is over.
      const known = course.occurrences.find(({ occurrence }) => occurrence.key === was.key)
      const placed = known ?? course.place({ ...was, hasCome: was.movedTo !== undefined || undefined })
      const wanted = stateOf(after.occurrences?.[index] ?? {})
      const { value, conflicts } = merge(stateOf(was), wanted, stateOf(placed.occurrence))
      // With neither an entry nor a slot it has had its turn, perhaps at a time that an edit gave it.
      const isOver = (!known && placed.slotMs === undefined) || course.isOver(placed, this.clock.wallMs())
      return { course, placed, state: value, hasConflict: conflicts.length > 0, isOver }
    })
  }

  /** Entries are not dropped as soon as their time has passed, since the clock may turn out to have been wrong. */
  private forgetSpent(stored: StoredJob): void {
    const nowMs = this.clock.wallMs()
    const { id: jobId } = stored.job
    const courses = this.timetables.courses(stored)
    for (const occurrence of this.recorder.marks(jobId).occurrences ?? []) {
      const course = courses.find(({ trigger }) => trigger.id === occurrence.triggerId)
      const isSpent = course?.isSpent(course.place(occurrence), nowMs) ?? occurrence.time.at <= nowMs
      if (isSpent) this.recorder.record({ occurrence: { jobId, key: occurrence.key } })
    }
  }

  private put({ job }: StoredJob, occurrence: Occurrence): void {
    this.recorder.record({ occurrence: { jobId: job.id, key: occurrence.key, entry: occurrence } })
  }
}
