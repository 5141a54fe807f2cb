// The user's answers to reminders and alerts: Done, also before it is due, Not done, Snooze, and taking a Done back.
//
// An answer holds at once, also on a full disk, and is acknowledged once it is in the journal. It then becomes a step
// that can be undone, in an edit that also notes which one-off reminders it has finished.
import { MINUTE_MS } from '../../../shared/duration'
import type { InboxItem } from '../../../shared/inbox'
import { jobTraits, type Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { Conflict, Failure, InvalidInput, textOf } from '../../../shared/problem'
import { onceAt } from '../../../shared/reminders'
import type { Run } from '../../../shared/run'
import type { Change } from '../../../shared/views'
import type { Catalog } from '../../store/catalog/catalog'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Done, JournalChange } from '../../store/journal/entries'
import type { Clock } from '../../system/clock'
import type { EditEffects } from '../edits/effects'
import type { EditQueue } from '../edits/queue'
import { revised, type Moment } from '../edits/revise'
import type { Recorder } from '../recorder'
import { newRun, newRunId } from '../runs/records'
import type { Scheduler } from '../scheduler'
import type { Chains } from '../slots/chains'
import type { Occurrences } from '../slots/occurrences'
import { isChained, type Timetables } from '../slots/timetables'
import { clockText, timeText } from '../time/time-text'
import { isOccurrence, occurrenceItem } from './items'
import type { Reminders } from './reminders'

/** What a notification's one Snooze button gives. */
const BUTTON_SNOOZE_MS = 10 * MINUTE_MS

interface Needs {
  catalog: Catalog
  clock: Clock
  recorder: Recorder
  timetables: Timetables
  occurrences: Occurrences
  chains: Chains
  reminders: Reminders
  scheduler: Scheduler
  effects: EditEffects
  edits: EditQueue
  moment(): Moment
}

export interface DoneOptions {
  /** The occurrence that is meant. */
  due?: number
  /** When it was done, if that was before now. */
  at?: number
  /** An occurrence that is not due yet is a conflict, so that the caller can ask the user first. */
  ask?: boolean
  overwrite?: boolean
}

function summaryOf(items: InboxItem[], isDone: boolean): Text {
  const [item] = items
  if (!item || items.length > 1)
    return msg('Answered {count, plural, one {# item} other {# items}}', { count: items.length })
  const { title } = item
  return isDone && isOccurrence(item) ? msg('Marked {title} done', { title }) : msg('Dismissed {title}', { title })
}

export class Answers {
  constructor(private readonly needs: Needs) {}

  /** Takes the items out. With `isDone`, an occurrence is recorded as done. */
  async clear(items: InboxItem[], isDone: boolean, atMs?: number): Promise<Change> {
    const summary = summaryOf(items, isDone)
    if (items.length === 0) return { summary, notes: [] }
    const at = this.doneAt(atMs)
    const changes = items.map((item) => {
      const { jobId, runId, occurrence } = item
      const done = isDone && isOccurrence(item) && jobId && runId ? { runId, jobId, at, occurrence } : undefined
      return { jobId, before: { item }, after: { done } }
    })
    return this.commit(summary, changes, this.notesOn(items))
  }

  async snooze(items: InboxItem[], untilMs: number): Promise<Change> {
    if (untilMs <= this.needs.clock.wallMs()) throw new InvalidInput(msg('A snooze must end in the future.'), 'until')
    const changes = items.map((item) => ({
      jobId: item.jobId,
      before: { item },
      after: { item: { ...item, snoozedUntil: untilMs, held: undefined } },
    }))
    const summary = msg('Snoozed {title} until {time}', { title: items[0]?.title, time: this.timeText(untilMs) })
    return this.commit(summary, changes)
  }

  /** A button on the item's notification. The item may have been answered since that was shown. */
  async press(itemId: string, button: 'done' | 'snooze'): Promise<void> {
    const item = this.needs.recorder.state.inbox.get(itemId)
    if (!item) return
    if (button === 'done') await this.clear([item], true)
    else await this.snooze([item], this.needs.clock.wallMs() + BUTTON_SNOOZE_MS)
  }

  /** Marks the reminder's occurrence at `due` done, or else the one that is due now, or else the next. */
  async done(stored: StoredJob, options: DoneOptions): Promise<Change> {
    const { reminders, scheduler, timetables } = this.needs
    const { due: asked, at } = options
    const { id, name, action } = stored.job
    if (action.kind !== 'reminder')
      throw new InvalidInput(msg('{name} is not a reminder, and has nothing in the inbox.', { name }))
    scheduler.collect(stored)
    const item = reminders.unanswered(id).find(({ due }) => due === (asked ?? due))
    if (item) return this.clear([item], true, at)
    if (jobTraits(stored.job).isUndated && stored.finishedAt === undefined)
      return this.doneUndated(stored, this.doneAt(at))

    const due = timetables.nextToRun(stored)
    if (due === undefined) throw new InvalidInput(msg('{name} has nothing to answer, and no time to come.', { name }))
    if (due !== (asked ?? due))
      throw new InvalidInput(msg('Only the next time of {name} can be done before it is due.', { name }), 'due')
    if (asked === undefined && !options.overwrite) this.refuseUnasked(stored, due, options.ask)
    return this.doneEarly(stored, due, this.doneAt(at))
  }

  /** For a Done that was given elsewhere, perhaps days ago. Says whether there was such an occurrence, not yet done. */
  async doneByKey(stored: StoredJob, key: string, atMs: number): Promise<boolean> {
    const { clock, recorder, reminders, scheduler, timetables } = this.needs
    const { id: jobId, name } = stored.job
    const at = this.doneAt(atMs)
    scheduler.collect(stored)
    const item = reminders.unanswered(jobId).find(({ occurrence }) => occurrence === key)
    if (item) return this.clear([item], true, at).then(() => true)

    const due = timetables.dueOf(stored, key)
    // A Done that was taken back counts too, or the same answer would be given again each time it is read.
    const isKnown = [...recorder.state.done.values()].some((done) => done.jobId === jobId && done.occurrence === key)
    if (due === undefined || isKnown) return false
    if (timetables.open(stored).next(due - 1) === due) await this.doneEarly(stored, due, at)
    else if (due <= clock.wallMs()) {
      const done = this.recordDone(stored.job, { due, trigger: 'schedule' }, msg('You marked it done.'), at)
      const change = { jobId, before: {}, after: { done: { ...done, occurrence: key, missedDue: due } } }
      await this.commit(msg('Marked {name} done for {time}', { name, time: this.timeText(due) }), [change])
    } else return false
    return true
  }

  /** Takes back the Done of a record, however long ago it was given. */
  async reopen(run: Run | undefined): Promise<Change> {
    const { catalog, edits, moment, recorder } = this.needs
    const done = run && recorder.state.done.get(run.id)
    if (!run || !done?.at) throw new InvalidInput(msg('That reminder is not marked done.'), 'runId')
    const { jobId, jobName: name } = run
    const summary = msg('Marked {name} not done', { name })
    const stored = catalog.jobs.get(jobId)
    if (stored) return this.commit(summary, [this.reopening(stored, run, done)])

    // An unanswered reminder needs its job, so one that has been deleted comes back as a one-off.
    const job: Job = {
      id: jobId,
      name,
      enabled: true,
      schedule: onceAt(run.due),
      action: { kind: 'reminder' },
    }
    const isAhead = run.due > moment().nowMs
    const item = isAhead ? undefined : occurrenceItem(job, run, done.occurrence)
    const journal = [{ jobId, before: { done }, after: { item } }]
    return edits.edit(({ jobs }) => ({
      summary,
      journal,
      put: jobs.has(jobId) ? [] : [revised(job, undefined, moment())],
    }))
  }

  private doneAt(atMs: number = Infinity): number {
    return Math.min(atMs, this.needs.clock.wallMs())
  }

  private timeText(ms: number): Text {
    return timeText(this.needs.timetables.zone, ms, this.needs.clock.wallMs())
  }

  /** A Done that is given twice by mistake must not cancel one dose after another. */
  private refuseUnasked(stored: StoredJob, dueMs: number, mustAsk: boolean = false): void {
    const { name } = stored.job
    const time = this.timeText(dueMs)
    const touched = this.needs.timetables.touched(stored)
    const aheadMs = touched.find(({ occurrence }) => occurrence.doneFor !== undefined)?.occurrence.doneFor
    if (aheadMs !== undefined)
      throw new Conflict(
        msg('{name} is already marked done for {earlier}. This would also mark it done for {time}.', {
          name,
          earlier: this.timeText(aheadMs),
          time,
        }),
      )
    if (mustAsk)
      throw new Conflict(
        msg('{name} is not due until {time}. This would mark it done now, so it will not ring.', { name, time }),
      )
  }

  /** The record of an occurrence that never rang. */
  private recordDone(job: Job, { due, trigger }: Pick<Run, 'due' | 'trigger'>, reason: Text, at: number): Done {
    const id = newRunId(this.needs.clock.wallMs())
    const run: Run = { ...newRun(id, job, trigger, { due }), outcome: 'succeeded', reason, isAhead: true }
    this.needs.recorder.record({ run })
    return { runId: id, jobId: job.id, at }
  }

  private doneUndated({ job }: StoredJob, at: number): Promise<Change> {
    const done = this.recordDone(job, { due: at, trigger: 'manual' }, msg('You marked it done.'), at)
    return this.commit(msg('Marked {title} done', { title: job.name }), [
      { jobId: job.id, before: {}, after: { done } },
    ])
  }

  private doneEarly(stored: StoredJob, due: number, at: number): Promise<Change> {
    const { chains, occurrences, timetables } = this.needs
    const { job } = stored
    const { before, after } = occurrences.changeAt(stored, due, { doneFor: due, isSkipped: undefined })
    const chain = isChained(stored) ? chains.ifDoneEarly(stored, at) : undefined
    const record = this.recordDone(job, { due, trigger: 'schedule' }, msg('You marked it done before it was due.'), at)
    const done = { ...record, occurrence: timetables.keyAt(stored, due) }
    const change = {
      jobId: job.id,
      before: { ...before, chain: chain?.before },
      after: { ...after, chain: chain?.after, done },
    }
    return this.commit(msg('Marked {name} done for {time}', { name: job.name, time: this.timeText(due) }), [change])
  }

  /** An early Done gives the occurrence back to the schedule while there is time. Any other leaves it unanswered. */
  private reopening(stored: StoredJob, run: Run, done: Done): JournalChange {
    const { chains, recorder, scheduler, timetables } = this.needs
    const { id: jobId } = stored.job
    const unanswered = { jobId, before: { done }, after: { item: occurrenceItem(stored.job, run, done.occurrence) } }
    if (!run.isAhead) return unanswered
    if (run.trigger !== 'schedule') return { jobId, before: { done }, after: {} }

    scheduler.settle(stored)
    const known = recorder.marks(jobId).occurrences ?? []
    const coming = isChained(stored) ? known : timetables.touched(stored).map(({ occurrence }) => occurrence)
    const marked = coming.filter(({ doneFor }) => doneFor === run.due)
    const chain = isChained(stored) ? chains.ifReopened(stored, run.due, done.at) : undefined
    if (isChained(stored) ? !chain : marked.length === 0) return unanswered
    const unmarked = marked.map((occurrence) => ({ ...occurrence, doneFor: undefined }))
    return {
      jobId,
      before: { done, occurrences: marked, chain: chain?.before },
      after: { occurrences: unmarked, chain: chain?.after },
    }
  }

  /** What the user should know after answering these items. */
  private notesOn([item, ...others]: InboxItem[]): Text[] {
    const { clock, reminders, timetables } = this.needs
    if (!item || others.length > 0) return []
    if (item.kind === 'overdue') return [msg('It comes back each week until the job succeeds.')]
    const { eventAt = 0, isWarning, jobId = '' } = item
    if (isWarning && eventAt > clock.wallMs()) {
      const time = clockText(timetables.zone, eventAt, clock.wallMs())
      return [msg('That was an early reminder. It rings again at {time}.', { time })]
    }
    const count = isOccurrence(item) ? reminders.unanswered(jobId).length - 1 : 0
    if (count === 0) return []
    return [msg('{count, plural, one {# other time is} other {# other times are}} not done yet.', { count })]
  }

  private async commit(summary: Text, answers: JournalChange[], notes: Text[] = []): Promise<Change> {
    const { edits, effects, recorder } = this.needs
    effects.changeJournal(answers)
    const problem = await recorder.syncProblem()
    if (problem)
      throw new Failure(msg('Your answer holds until Tickwheel closes, but is not saved yet: {problem}.', { problem }))
    try {
      return await edits.edit(({ jobs }) => ({ summary, notes, answers, put: this.finishedBy(answers, jobs) }))
    } catch (error) {
      return {
        summary,
        notes: [...notes, msg('Your answer is saved, but cannot be undone. {cause}', { cause: textOf(error) })],
      }
    }
  }

  /** The one-off reminders that the answers finish or open again, as they are to be stored. */
  private finishedBy(answers: JournalChange[], jobs: ReadonlyMap<string, StoredJob>): StoredJob[] {
    const changed = new Map<string, StoredJob>()
    for (const { jobId = '', before, after } of answers) {
      const stored = jobs.get(jobId)
      const isAnswered = !after.item && (after.done !== undefined || (before.item && isOccurrence(before.item)))
      if (!stored || !(isAnswered || before.done)) continue
      const isFinished = isAnswered && this.needs.reminders.hasNothingLeft(stored)
      const finishedAt = isFinished ? (stored.finishedAt ?? this.needs.clock.wallMs()) : undefined
      if (finishedAt !== stored.finishedAt) changed.set(jobId, { ...stored, finishedAt })
    }
    return [...changed.values()]
  }
}
