import { actionKind } from '../../../shared/action'
import type { ApiEvent } from '../../../shared/api'
import { jobTraits } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import type { Catalog } from '../../store/catalog/catalog'
import type { Patch } from '../../store/catalog/format'
import { hasSameTriggers, isRescheduled, isSame, usesDateSets, type StoredJob } from '../../store/catalog/stored-job'
import type { JournalChange } from '../../store/journal/entries'
import type { Clock } from '../../system/clock'
import type { Inbox } from '../alerts/inbox'
import type { JobAlerts } from '../alerts/job-alerts'
import type { Reminders } from '../alerts/reminders'
import type { OpenRuns } from '../runs/open-runs'
import type { Scheduler } from '../scheduler'
import type { EventSlots } from '../slots/event-slots'
import type { Occurrences } from '../slots/occurrences'
import { endOf } from '../slots/pauses'
import type { Planner } from '../slots/planner'
import type { Timetables } from '../slots/timetables'
import type { Watchers } from '../slots/watchers'
import type { JournalChanges } from './journal-changes'

interface Needs {
  catalog: Catalog
  clock: Clock
  timetables: Timetables
  occurrences: Occurrences
  planner: Planner
  eventSlots: EventSlots
  watchers: Watchers
  runs: OpenRuns
  scheduler: Scheduler
  inbox: Inbox
  reminders: Reminders
  alerts: JobAlerts
  journalChanges: JournalChanges
  emit(event: ApiEvent): void
}

/** What an edit does to the running engine. Every way of changing a job comes through here. */
export class EditEffects {
  constructor(private readonly needs: Needs) {}

  /** Puts a saved edit into force. What came due under the old definitions is settled under them first. */
  apply(patch: Patch): void {
    const { catalog, emit, inbox, occurrences, planner, scheduler } = this.needs
    const { put = [], journal = [], exclusionSets, settings } = patch
    const affected = this.affectedBy(patch)
    const versions = new Map(put.map((stored) => [stored.job.id, stored]))
    for (const [id, before] of affected) {
      if (!before) continue
      scheduler.guarded(() => this.settleBefore(before, versions.get(id)))
      if (exclusionSets && usesDateSets(before)) scheduler.guarded(() => occurrences.closePast(before))
    }
    catalog.apply(patch)
    // The edit is on disk, so trouble with one job must neither fail it nor keep it from the others.
    for (const [id, before] of affected) scheduler.guarded(() => this.followEdit(id, before))
    scheduler.guarded(() => this.changeJournal(journal))
    planner.armPauseEnd('', endOf(catalog.scriptsPause))
    if (settings) inbox.releaseHeld()
    scheduler.dispatch()
    emit({ type: 'changed', topics: settings ? ['settings', 'jobs'] : ['jobs'] })
  }

  /** Makes answers, skips and moves, or their reversals. */
  changeJournal(changes: JournalChange[]): void {
    const { journalChanges, planner, reminders } = this.needs
    for (const change of changes) {
      const stored = this.settledFor(change)
      journalChanges.apply(change)
      if (!stored) continue
      reminders.withdrawFalseWarning(stored)
      planner.arm(stored.job.id)
    }
  }

  obstacleTo(change: JournalChange): Text | undefined {
    this.settledFor(change)
    return this.needs.journalChanges.obstacleTo(change)
  }

  /** The inbox items that the edit will take out, in the form in which undo can bring them back. */
  withdrawnBy({ put = [], remove = [] }: Patch): JournalChange[] {
    const { catalog, reminders } = this.needs
    const withdrawn = (jobId: string, stored?: StoredJob): JournalChange[] => {
      const before = catalog.jobs.get(jobId)
      const items = before ? reminders.outdatedBy(before, stored) : []
      return items.map((item) => ({ jobId, before: { item }, after: {} }))
    }
    return [...put.flatMap((stored) => withdrawn(stored.job.id, stored)), ...remove.flatMap((id) => withdrawn(id))]
  }

  /** Whether a run of the job has come due and not yet started. */
  isWaiting(stored: StoredJob): boolean {
    const { clock, runs, timetables } = this.needs
    if (runs.list(stored.job.id).some(({ run }) => run.outcome === 'waiting')) return true
    // With no engine running, a one-off that has come due has no record yet.
    return jobTraits(stored.job).isSingle === true && (timetables.firstOpen(stored) ?? Infinity) <= clock.wallMs()
  }

  /** When the runs are due that events have set for later. */
  delayedEvents(stored: StoredJob): number[] {
    return this.needs.timetables.delayedEvents(stored)
  }

  /** The job of a change. Whether its occurrence has had its time can be told only once the due slots have records. */
  private settledFor({ jobId = '', before }: JournalChange): StoredJob | undefined {
    const stored = this.needs.catalog.jobs.get(jobId)
    if (stored && (before.occurrences ?? before.chain) !== undefined) this.needs.scheduler.settle(stored)
    return stored
  }

  /** Undo can enable a one-off as of an earlier time. A slot since then is owed, and not lost to its being disabled. */
  private settleBefore(before: StoredJob, after: StoredJob | undefined): void {
    const nowMs = this.needs.clock.wallMs()
    const isEnabled = !before.job.enabled && after?.job.enabled
    this.needs.scheduler.settle(before, isEnabled ? Math.min(after.activeAt, nowMs) : nowMs)
  }

  /** The jobs whose slots a patch may change, by id, as they are before it. A new job is `undefined`. */
  private affectedBy(patch: Patch): Map<string, StoredJob | undefined> {
    const { put = [], remove = [], scriptsPause, exclusionSets } = patch
    const { jobs } = this.needs.catalog
    const ids = [...remove, ...put.map(({ job }) => job.id)]
    for (const [id, stored] of jobs) {
      if (scriptsPause !== undefined && actionKind(stored.job.action).takesWorker) ids.push(id)
      if (exclusionSets && usesDateSets(stored)) ids.push(id)
    }
    return new Map(ids.map((id) => [id, jobs.get(id)]))
  }

  private followEdit(jobId: string, before: StoredJob | undefined): void {
    const { alerts, catalog, occurrences, planner, reminders, runs, scheduler, timetables, watchers } = this.needs
    const stored = catalog.jobs.get(jobId)
    const hasOtherSlots =
      stored && before && (isRescheduled(stored.job, before) || !isSame(stored.triggers, before.triggers))
    if (hasOtherSlots) occurrences.followEdit(stored, before)
    if (before) {
      reminders.followEdit(before, stored)
      alerts.followEdit(before, stored)
    }
    if (runs.stateOf(jobId).size > 0) scheduler.send(jobId, { type: 'edited', before })
    planner.arm(jobId)
    alerts.armOverdue(jobId)
    if (!stored) {
      timetables.forget(jobId)
      watchers.stop(jobId)
      return
    }
    scheduler.prepare(stored)
    if (!before || !hasSameTriggers(stored, before)) this.restartWatchers(stored, before)
  }

  private restartWatchers(stored: StoredJob, before: StoredJob | undefined): void {
    const { eventSlots, scheduler, watchers } = this.needs
    const { id, enabled } = stored.job
    const reason = enabled ? msg('The job was changed.') : msg('The job was disabled.')
    for (const event of eventSlots.dropDelayed(id, reason)) scheduler.send(id, event)
    if (enabled) watchers.clearAlerts(id)
    watchers.forget(stored, before?.job.enabled ?? false)
    watchers.start(stored)
  }
}
