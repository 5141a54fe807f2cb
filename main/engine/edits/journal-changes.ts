// Makes the changes that an edit has for the journal: answers, skips and moves, and the reversal of each.
import { isReminder, type InboxItem } from '../../../shared/inbox'
import { msg, type Text } from '../../../shared/messages/text'
import type { Catalog } from '../../store/catalog/catalog'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { JournalChange } from '../../store/journal/entries'
import type { Clock } from '../../system/clock'
import type { Inbox } from '../alerts/inbox'
import { isOccurrence, occurrenceItem } from '../alerts/items'
import type { Recorder } from '../recorder'
import type { Chains } from '../slots/chains'
import type { Occurrences } from '../slots/occurrences'

/** An early Done that is taken back once its time has come leaves the reminder unanswered, as any other does. */
function asUnanswered({ job }: StoredJob, { jobId, before }: JournalChange): JournalChange | undefined {
  const { done, occurrences = [] } = before
  if (!done) return undefined
  const record = { id: done.runId, due: occurrences[0]?.doneFor ?? done.at }
  return { jobId, before: { done }, after: { item: occurrenceItem(job, record, done.occurrence) } }
}

export class JournalChanges {
  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
    private readonly recorder: Recorder,
    private readonly inbox: Inbox,
    private readonly occurrences: Occurrences,
    private readonly chains: Chains,
  ) {}

  /** What has happened since that stands in the way of a change, if anything. */
  obstacleTo(change: JournalChange): Text | undefined {
    const stored = this.catalog.jobs.get(change.jobId ?? '')
    if (!stored) return undefined
    const { name } = stored.job
    if (this.isTooLate(stored, change))
      return change.before.done ? undefined : msg('That time of {name} has already passed.', { name })
    const hasChanged = this.occurrences.obstacleTo(stored, change) === 'changed'
    return hasChanged ? msg('{name} has been changed again since.', { name }) : undefined
  }

  /** The job's due slots must have been settled, and its alarms need setting afterwards. */
  apply(wanted: JournalChange): void {
    const stored = this.catalog.jobs.get(wanted.jobId ?? '')
    const change = stored && this.isTooLate(stored, wanted) ? asUnanswered(stored, wanted) : wanted
    if (!change) return
    const answered = this.changeItem(change)
    this.changeDone(change)
    if (!stored) return
    this.occurrences.apply(stored, change)
    if (change.after.chain !== undefined) this.chains.set(stored, change.after.chain)
    if (answered && isOccurrence(answered))
      this.chains.noteAnswered(stored, change.after.done?.at ?? this.clock.wallMs())
  }

  private isTooLate(stored: StoredJob, change: JournalChange): boolean {
    const { chain } = change.before
    if (chain !== undefined) return !this.chains.isAt(stored, chain)
    return this.occurrences.obstacleTo(stored, change) === 'over'
  }

  /** Returns the item that the change has taken out of the inbox. */
  private changeItem({ before, after }: JournalChange): InboxItem | undefined {
    if (after.item) {
      if (this.canReturn(after.item, before.item)) this.inbox.put(after.item)
      return undefined
    }
    const answered = this.recorder.state.inbox.get(before.item?.id ?? '')
    if (answered) this.inbox.withdraw(answered.id)
    return answered
  }

  private changeDone({ before, after }: JournalChange): void {
    const takenBack = before.done && { ...before.done, at: 0, wasDue: after.item ? true : undefined }
    const done = after.done ?? takenBack
    if (done) this.recorder.record({ done })
  }

  /** Undo brings back no item that has been answered since, no trouble that is over, and no alarm of a job that is off. */
  private canReturn(item: InboxItem, replaced: InboxItem | undefined): boolean {
    const { id, kind, jobId = '', snoozedUntil } = item
    const current = this.recorder.state.inbox.get(id)
    if (replaced) return current !== undefined && current.snoozedUntil !== snoozedUntil
    const { failing, overdue } = this.recorder.marks(jobId)
    const isOver = (kind === 'failure' && !failing) || (kind === 'overdue' && !overdue)
    const isOff = isReminder(item) && snoozedUntil !== undefined && !this.catalog.jobs.get(jobId)?.job.enabled
    return !current && !isOver && !isOff
  }
}
