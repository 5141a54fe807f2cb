import { isDeepStrictEqual } from 'node:util'
import { isReminder, type InboxItem } from '../../../shared/inbox'
import { jobTraits } from '../../../shared/job'
import { msg } from '../../../shared/messages/text'
import type { Run } from '../../../shared/run'
import type { RunView } from '../../../shared/views'
import { isRescheduled, type StoredJob } from '../../store/catalog/stored-job'
import type { Clock } from '../../system/clock'
import type { Recorder } from '../recorder'
import { hasSlot } from '../../triggers/timetable'
import type { Planner } from '../slots/planner'
import type { Timetables } from '../slots/timetables'
import { warningKey } from '../slots/warnings'
import type { Inbox } from './inbox'
import { contentOf, isOccurrence, itemId, makeRoom, occurrenceItem, warningItem } from './items'

/** A reminder's occurrences in the inbox: how they get there, and how they follow an edit. */
export class Reminders {
  constructor(
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly inbox: Inbox,
    private readonly timetables: Timetables,
    private readonly planner: Planner,
  ) {}

  /** Newest first. */
  unanswered(jobId: string): InboxItem[] {
    return this.recorder.state
      .itemsOf(jobId)
      .filter(isOccurrence)
      .reverse()
      .sort((a, b) => b.due - a.due)
  }

  /** Records the run's claim and its item in one line, so that no crash can lose a due reminder. Returns the item's id. */
  claim(stored: StoredJob, run: Run): string {
    const { job } = stored
    const key =
      run.trigger === 'schedule' || run.trigger === 'extra' ? this.timetables.keyAt(stored, run.due) : undefined
    const eventAt = run.trigger === 'schedule' ? this.timetables.eventAt(stored, run.due) : undefined
    const fresh = occurrenceItem(job, run, key, eventAt)
    const { remove, put } = makeRoom(job, this.recorder.state.itemsOf(job.id), fresh)
    const [item = fresh, ...merged] = put
    for (const { id } of remove) this.inbox.withdraw(id)
    for (const each of merged) this.inbox.put(each)
    const isHeld = run.trigger !== 'manual' && this.inbox.wouldHold(item)
    this.recorder.record({ run, inbox: isHeld ? { ...item, held: true } : item })
    this.inbox.hideUntilHeard(item)
    return item.id
  }

  warn(stored: StoredJob): void {
    const warning = this.planner.takeWarning(stored)
    if (!warning) return
    const item = warningItem(stored.job, this.clock.wallMs(), warning.slotMs)
    this.inbox.raise({ ...item, occurrence: warningKey(this.timetables, stored, warning) })
  }

  /** The items that must not ring once the job is `stored`, or deleted. */
  outdatedBy(before: StoredJob, stored: StoredJob | undefined): readonly InboxItem[] {
    const items = this.recorder.state.itemsOf(before.job.id)
    if (!stored || items.length === 0) return items
    const { job } = stored
    const isMoved = jobTraits(before.job).isSingle && isRescheduled(job, before)
    const isOff = (before.job.enabled && !job.enabled) || job.action.kind !== 'reminder'
    return isOff || isMoved ? items.filter(isReminder) : []
  }

  followEdit(before: StoredJob, stored: StoredJob | undefined): void {
    for (const { id } of this.outdatedBy(before, stored)) this.inbox.withdraw(id)
    if (!stored) return
    this.withdrawFalseWarning(stored)
    if (isDeepStrictEqual([before.job.name, before.job.action], [stored.job.name, stored.job.action])) return
    for (const item of this.recorder.state.itemsOf(stored.job.id))
      if (isReminder(item))
        this.inbox.put({ ...item, ...contentOf(stored.job), held: item.held && this.inbox.wouldHold(item) })
  }

  /** A record as History shows it. One that stood for an early Done is hidden if that was taken back in time. */
  withAnswer(run: RunView): RunView | undefined {
    if (run.kind !== 'reminder') return run
    if (run.outcome === 'missed') return this.withoutDone(run)
    const { state } = this.recorder
    const done = state.done.get(run.id)
    if (done?.at) return { ...run, answeredAt: done.at }
    if (run.isAhead && done && !done.wasDue) return undefined
    const shown = run.isAhead && done ? { ...run, reason: msg('You marked it done, and later as not done.') } : run
    const item = state.itemsOf(run.jobId).find(({ runId }) => runId === run.id)
    return item ? { ...shown, itemId: item.id } : shown
  }

  /** A reminder that was done on the phone while the computer was off has a record of its own, and was not missed. */
  private withoutDone(missed: RunView): RunView | undefined {
    const { jobId, due, lastDue = due, count = 1 } = missed
    const dones = [...this.recorder.state.done.values()].filter(
      (done) => done.jobId === jobId && (done.at || done.wasDue),
    )
    const dues = dones.flatMap(({ missedDue }) => missedDue ?? []).filter((ms) => ms >= due && ms <= lastDue)
    if (dues.length === 0) return missed
    const left = count - dues.length
    const ends = [due, lastDue].filter((ms) => !dues.includes(ms))
    if (left === 1 && ends[0] !== undefined) return { ...missed, due: ends[0], lastDue: undefined, count: undefined }
    return left > 0 ? { ...missed, count: left } : undefined
  }

  /** Whether it is a one-off reminder with nothing more to come or to answer. */
  hasNothingLeft(stored: StoredJob): boolean {
    const { id, action } = stored.job
    if (action.kind !== 'reminder' || !jobTraits(stored.job).isOneOff || this.unanswered(id).length > 0) return false
    return this.timetables.owedExtras(stored).length === 0 && this.timetables.firstOpen(stored) === undefined
  }

  /** A warning goes when the slot that it names is moved, skipped or done. */
  withdrawFalseWarning(stored: StoredJob): void {
    const id = itemId('warning', stored.job.id)
    const slotMs = this.recorder.state.inbox.get(id)?.eventAt
    if (slotMs === undefined || slotMs <= this.clock.wallMs()) return
    const isComing = hasSlot(this.timetables.open(stored), slotMs) && !this.timetables.skips(stored).includes(slotMs)
    if (!isComing) this.inbox.withdraw(id)
  }
}
