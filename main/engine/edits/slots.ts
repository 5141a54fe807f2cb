// Edits to single slots. The schedule stays as it is.
import { jobTraits } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { onceAt } from '../../../shared/reminders'
import { sortedSet } from '../../schedule/sorted'
import type { Patch } from '../../store/catalog/format'
import type { StoredJob } from '../../store/catalog/stored-job'
import { hasSlot } from '../../triggers/timetable'
import type { Move } from '../slots/changed-slots'
import type { Occurrences } from '../slots/occurrences'
import { isChained, type Timetables } from '../slots/timetables'
import { revised, type Moment } from './revise'

export function withExtra(stored: StoredJob, owed: number[], atMs: number): StoredJob {
  const limit = LIMITS.listItems
  const extras = sortedSet([...owed, atMs])
  if (extras.length > limit)
    throw new InvalidInput(msg('A job can have {limit, number} extra runs at most.', { limit }))
  return { ...stored, extras, finishedAt: undefined }
}

/** Each method gives the patch that makes its change, or refuses. */
export class SlotEdits {
  constructor(
    private readonly timetables: Timetables,
    private readonly occurrences: Occurrences,
    private readonly moment: () => Moment,
  ) {}

  /** To skip an extra run is to remove it. */
  skip(stored: StoredJob, dueMs: number): Patch {
    if (this.timetables.owedExtras(stored).includes(dueMs))
      return { put: [{ ...stored, extras: stored.extras?.filter((each) => each !== dueMs) }] }
    this.refuseUnlessComing(stored, dueMs)
    return { journal: [this.occurrences.changeAt(stored, dueMs, { isSkipped: true })] }
  }

  unskip(stored: StoredJob, dueMs: number): Patch {
    if (!this.timetables.skips(stored).includes(dueMs) || dueMs <= this.moment().nowMs)
      throw new InvalidInput(msg('{name} is not skipped at that time.', { name: stored.job.name }), 'due')
    return { journal: [this.occurrences.changeAt(stored, dueMs, { isSkipped: undefined })] }
  }

  /** The job's other slots stay, unless each counts from the one before. */
  move(stored: StoredJob, { from, to }: Move): Patch {
    const extras = this.timetables.owedExtras(stored)
    const otherExtras = extras.filter((due) => due !== from)
    if (extras.includes(from)) return { put: [withExtra(stored, otherExtras, to)] }
    this.refuseUnlessComing(stored, from)
    if (jobTraits(stored.job).isSingle)
      return { put: [revised({ ...stored.job, schedule: onceAt(to) }, stored, this.moment())] }
    this.refuseUnlessFree(stored, { from, to })
    return { journal: [this.occurrences.changeAt(stored, from, { movedTo: to, isSkipped: undefined })] }
  }

  private refuseUnlessComing(stored: StoredJob, dueMs: number): void {
    if (dueMs <= this.moment().nowMs || !hasSlot(this.timetables.open(stored), dueMs))
      throw new InvalidInput(msg('{name} is not due at that time.', { name: stored.job.name }), 'due')
  }

  private refuseUnlessFree(stored: StoredJob, { from, to }: Move): void {
    const { timetables } = this
    const { name } = stored.job
    if (to < timetables.slotsPausedUntil(stored))
      throw new InvalidInput(msg('{name} is paused at that time.', { name }), 'to')
    if (!isChained(stored)) {
      if (to === from || !hasSlot(timetables.open(stored), to)) return
      throw new InvalidInput(msg('{name} is already due at that time. Skip this one instead.', { name }), 'to')
    }
    if (timetables.courses(stored).some(({ handledMs }) => to <= handledMs))
      throw new InvalidInput(
        msg('{name} has already had its turn at that time, before the clock was set back.', { name }),
        'to',
      )
    if (from !== timetables.firstOpen(stored) || timetables.awaitsDone(stored))
      throw new InvalidInput(
        msg('That time of {name} depends on the one before, so it cannot be moved yet.', { name }),
        'due',
      )
  }
}
