// When each calendar is refreshed, and what becomes of a refresh that fails.
//
// What a refresh learns without changing anything, such as its time and the server's validators, is kept in memory
// only. So an unchanged calendar costs no write, and neither does a failure that passes by itself.
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { isReminder, type InboxItem } from '../../../shared/inbox'
import { msg } from '../../../shared/messages/text'
import { InvalidInput, textOf } from '../../../shared/problem'
import type { ExclusionSet } from '../../../shared/schedule'
import { folded } from '../../../shared/words'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { isSame } from '../../store/catalog/stored-job'
import type { Context } from '../context'
import { isAlertDue, tellOfRunOutSets, troubleItem, troubleItemId } from './alerts'
import type { Version } from './download'
import { Emptied, refresh, updateCalendar, withCalendar, type Refreshed, type RefreshOptions } from './refresh'

const EVERY_MS = HOUR_MS
/** The wait after a failure, which doubles up to the usual one. */
const FIRST_RETRY_MS = MINUTE_MS
/** The first tries after waking often come before the network does. */
const QUIET_FAILURES = 2
/** The wait after a failure while reminders wait for the result. */
const HURRIED_RETRY_MS = 5 * SECOND_MS
/** After a start or a sleep, reminders wait this long at most for news of their calendar. */
const LONGEST_HOLD_MS = 30 * SECOND_MS
/** The engine looks at least four times a minute, so a longer gap was a sleep. */
const LONGEST_GAP_MS = MINUTE_MS

export type WithSubscriptions = Context & { subscriptions: Subscriptions }

interface Progress {
  /** On the monotonic clock. */
  dueMs: number
  /** In a row, since the last start or sleep. */
  failures: number
  failingSince?: number
  checkedAt?: number
  version?: Version
  /** Present while the calendar has not been heard from since the last start or sleep. */
  hold?: { untilMs: number; waiting: (() => void)[] }
}

function release(progress: Progress): void {
  for (const resume of progress.hold?.waiting ?? []) resume()
  progress.hold = undefined
}

export class Subscriptions {
  private readonly progress = new Map<string, Progress>()
  /** The last work that was asked for on each calendar, while it is not over. */
  private readonly work = new Map<string, Promise<unknown>>()
  private lookedAtMs = -Infinity
  private setsSeen?: { exclusionSets: ExclusionSet[]; atMs: number }

  constructor(private readonly context: Context) {
    context.engine.inbox.informants.push((item) => this.whenHeard(item))
    context.closing.addEventListener('abort', () => this.progress.forEach(release))
  }

  find(nameOrId: string): StoredCalendar {
    const { calendars } = this.context.catalog
    const found = calendars.find(({ id, name }) => id === nameOrId || folded(name) === folded(nameOrId))
    if (found) return found
    throw new InvalidInput(msg('There is no calendar named "{name}".', { name: nameOrId }), 'calendar')
  }

  checkedAt({ id, changedAt }: StoredCalendar): number | undefined {
    return this.progress.get(id)?.checkedAt ?? changedAt
  }

  /** Starts the refreshes that are due. A running engine calls this each time that it wakes. */
  look(): void {
    const { context } = this
    if (!context.engine.isLive) return
    const nowMs = context.clock.monotonicMs()
    const { calendars } = context.catalog
    this.noticeSleep()
    for (const id of this.progress.keys()) if (!calendars.some((calendar) => calendar.id === id)) this.forget(id)
    for (const { id, secrets } of calendars) {
      const progress = this.progressOf(id)
      if (progress.hold && progress.hold.untilMs <= nowMs) release(progress)
      // A failure is recorded with the calendar.
      if (secrets && progress.dueMs <= nowMs && !this.work.has(id)) this.refresh(id, { isQuiet: true }).catch(() => {})
    }
    this.lookAtSets(nowMs)
  }

  /** Does the work once all earlier work on that calendar is over. */
  inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.work.get(id) ?? Promise.resolve()).then(work)
    const over: Promise<unknown> = result.catch(() => {}).then(() => this.work.get(id) === over && this.work.delete(id))
    this.work.set(id, over)
    return result
  }

  /** Fetches and saves a calendar that is new or was changed by the user. A failure leaves no trace. */
  async save(calendar: StoredCalendar, options: RefreshOptions): Promise<Refreshed> {
    const { clock, emit, engine } = this.context
    const refreshed = await refresh(this.context, calendar, options)
    const { version } = refreshed
    release(this.progressOf(calendar.id))
    this.progress.set(calendar.id, {
      dueMs: clock.monotonicMs() + EVERY_MS,
      failures: 0,
      checkedAt: clock.wallMs(),
      version,
    })
    engine.inbox.withdraw(troubleItemId(calendar.id))
    emit({ type: 'changed', topics: ['calendars'] })
    return refreshed
  }

  /** With `isQuiet`, nobody waits for the result. */
  refresh(id: string, { isQuiet, overwrite }: { isQuiet?: boolean; overwrite?: boolean }): Promise<Refreshed> {
    return this.inTurn(id, async () => {
      const calendar = this.find(id)
      const known = this.progressOf(id).version ?? { validators: calendar.validators, digest: calendar.digest }
      try {
        return await this.save(calendar, { known, overwrite })
      } catch (error) {
        if (calendar.secrets && !this.context.closing.aborted) await this.noteFailure(calendar, error, isQuiet)
        throw error
      }
    })
  }

  /** The subscription has been removed. */
  forget(id: string): void {
    release(this.progressOf(id))
    this.progress.delete(id)
    this.context.engine.inbox.withdraw(troubleItemId(id))
  }

  async settled(): Promise<void> {
    await Promise.all(this.work.values())
  }

  /** A start counts as a sleep too. */
  private noticeSleep(): void {
    const nowMs = this.context.clock.monotonicMs()
    const hasSlept = nowMs - this.lookedAtMs > LONGEST_GAP_MS
    this.lookedAtMs = nowMs
    if (!hasSlept) return
    for (const { id } of this.context.catalog.calendars.filter(({ secrets }) => secrets)) {
      const progress = this.progressOf(id)
      const hold = { untilMs: nowMs + LONGEST_HOLD_MS, waiting: progress.hold?.waiting ?? [] }
      Object.assign(progress, { dueMs: nowMs, failures: 0, hold })
    }
  }

  /** An event may have been cancelled while the computer was away, so its reminder waits for the first refresh. */
  private whenHeard(item: InboxItem): Promise<void> | undefined {
    const { catalog, engine } = this.context
    const id = catalog.jobs.get(item.jobId ?? '')?.calendar?.id
    if (id === undefined || !isReminder(item) || !engine.isLive) return undefined
    // The turn that rings after a sleep comes before the next look.
    this.noticeSleep()
    const hold = this.progress.get(id)?.hold
    return hold && new Promise((resume) => hold.waiting.push(resume))
  }

  private progressOf(id: string): Progress {
    const progress = this.progress.get(id) ?? { dueMs: -Infinity, failures: 0 }
    this.progress.set(id, progress)
    return progress
  }

  private async noteFailure(calendar: StoredCalendar, error: unknown, isQuiet: boolean = false): Promise<void> {
    const { context } = this
    const { clock, engine, ledger } = context
    const nowMs = clock.wallMs()
    const isEmptied = error instanceof Emptied || undefined
    const progress = this.progressOf(calendar.id)
    const waitMs = isEmptied ? EVERY_MS : Math.min(EVERY_MS, FIRST_RETRY_MS * 2 ** progress.failures)
    progress.failingSince ??= nowMs
    progress.failures++
    if (isEmptied || progress.failures >= QUIET_FAILURES) release(progress)
    progress.dueMs = clock.monotonicMs() + (progress.hold?.waiting.length ? HURRIED_RETRY_MS : waitMs)
    if (isQuiet && !isEmptied && progress.failures <= QUIET_FAILURES) return

    const earlier = calendar.trouble
    const alertedAt = earlier?.isEmptied === isEmptied ? earlier?.alertedAt : undefined
    const trouble = { since: earlier?.since ?? progress.failingSince, cause: textOf(error), isEmptied, alertedAt }
    const alerts = isAlertDue(trouble, nowMs)
    if (alerts) trouble.alertedAt = nowMs
    if (!isSame(trouble, earlier))
      await updateCalendar(context, calendar, (draft) => ({ calendars: withCalendar(draft, { ...calendar, trouble }) }))

    const item = troubleItem(calendar, trouble, nowMs)
    const shown = ledger.state.inbox.get(item.id)
    if (alerts) engine.inbox.raise(item)
    else if (shown) engine.inbox.put({ ...shown, ...item })
  }

  /** Every call wakes the engine too, and this goes through all jobs. */
  private lookAtSets(nowMs: number): void {
    const { exclusionSets } = this.context.catalog
    if (this.setsSeen?.exclusionSets === exclusionSets && nowMs - this.setsSeen.atMs < MINUTE_MS) return
    this.setsSeen = { exclusionSets, atMs: nowMs }
    tellOfRunOutSets(this.context)
  }
}
