import { DAY_MS, durationMs, MINUTE_MS } from '../../shared/duration'
import { msg, type Text } from '../../shared/messages/text'
import type { Catalog } from '../store/catalog/catalog'
import type { StoredJob } from '../store/catalog/stored-job'
import { writeFailure } from '../store/data-file'
import type { Ledger } from '../store/journal/ledger'
import { pruneHistory } from '../store/prune/prune'
import type { Clock } from '../system/clock'
import type { Inbox } from './alerts/inbox'
import { itemId } from './alerts/items'
import type { Timetables } from './slots/timetables'

/** Logs can fill up long before the journal rolls over, so pruning also comes round after this many runs with output. */
const OUTPUTS_BETWEEN_PRUNES = 200
const SEGMENT_AGE_MS = 30 * DAY_MS

/** Checkpoints, pruning, and another try at a journal that could not be written. It needs no alarm: each wake looks at it. */
export class Housekeeping {
  private work?: Promise<void>
  private pruneAtMs: number
  private runsWithOutput = 0
  private hasFailed = false

  constructor(
    private readonly home: string,
    private readonly catalog: Catalog,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    private readonly timetables: Timetables,
    private readonly inbox: Inbox,
    /** Removes the jobs that match by then, with no step to undo. */
    private readonly removeJobs: (summary: Text, matches: (stored: StoredJob) => boolean) => Promise<unknown>,
  ) {
    this.pruneAtMs = clock.wallMs() + MINUTE_MS
  }

  noteRunWithOutput(): void {
    this.runsWithOutput++
  }

  /** The limits have changed. */
  hurry(): void {
    this.pruneAtMs = 0
  }

  look(): void {
    const { clock, ledger } = this
    const nowMs = clock.wallMs()
    if (ledger.problem) void ledger.synced()
    const isPruneDue = nowMs >= this.pruneAtMs || this.pruneAtMs - nowMs > DAY_MS
    if (this.work || !(ledger.needsCheckpoint || isPruneDue || this.runsWithOutput >= OUTPUTS_BETWEEN_PRUNES)) return
    this.pruneAtMs = nowMs + DAY_MS
    this.runsWithOutput = 0
    this.work = this.tidy()
      .then(() => undefined, writeFailure)
      .then((cause) => this.report(cause))
      .finally(() => (this.work = undefined))
  }

  async settled(): Promise<void> {
    await this.work
  }

  /** A failure is tried again the next time round. The user hears of it once, and not at each try. */
  private report(cause: Text | undefined): void {
    if (cause === undefined) this.inbox.withdraw(itemId('notice', 'pruning'))
    else if (!this.hasFailed)
      this.inbox.notice(
        'pruning',
        msg('Old history could not be removed'),
        msg('History and logs grow past their limits until this is mended: {cause}.', { cause }),
      )
    this.hasFailed = cause !== undefined
  }

  private async tidy(): Promise<void> {
    const { catalog, clock, home, ledger } = this
    // Whatever came due at this wake starts first.
    await ledger.synced()
    const keepMs = durationMs(catalog.settings.keepHistoryFor)
    ledger.state.forgetAnswersBefore(clock.wallMs() - keepMs)
    await ledger.rollIfBefore(clock.wallMs() - Math.min(keepMs, SEGMENT_AGE_MS))
    if (ledger.needsCheckpoint) await ledger.checkpoint()
    await this.removeFinished(clock.wallMs() - keepMs)
    await pruneHistory(home, catalog.settings, clock.wallMs(), {
      liveJobIds: new Set(catalog.jobs.keys()),
      beforeSegment: ledger.checkpointSegment,
    })
  }

  /** A finished one-off is kept for as long as its history, counted from its answer or its own time, whichever is later. */
  private async removeFinished(beforeMs: number): Promise<void> {
    const isOld = (stored: StoredJob): boolean =>
      (stored.finishedAt ?? Infinity) < beforeMs && this.timetables.scheduled(stored).next(beforeMs) === undefined
    if (![...this.catalog.jobs.values()].some(isOld)) return
    await this.removeJobs(msg('Removed old finished reminders'), isOld)
  }
}
