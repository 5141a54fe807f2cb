import { isDeepStrictEqual } from 'node:util'
import { ringingOf } from '../../../shared/action'
import type { ApiEvent } from '../../../shared/api'
import { durationMs } from '../../../shared/duration'
import { isReminder, type InboxItem } from '../../../shared/inbox'
import type { Job } from '../../../shared/job'
import { say, t } from '../../../shared/messages/say'
import { list, msg, type Text } from '../../../shared/messages/text'
import type { Announced } from '../../actions/action'
import type { Catalog } from '../../store/catalog/catalog'
import type { Clock } from '../../system/clock'
import type { NoticeAnswer, Platform } from '../../system/platform'
import type { Recorder } from '../recorder'
import type { Timetables } from '../slots/timetables'
import { GRACE_MS } from '../time/downtime'
import type { Driver } from '../time/driver'
import { timeText } from '../time/time-text'
import { asOfNow, isOccurrence, itemId } from './items'
import { quietEnd } from './quiet'

const TITLES_LISTED = 5

function routeTo(item: InboxItem): string {
  const { jobId, runId } = item
  return !isReminder(item) && jobId && runId ? `#/history?job=${encodeURIComponent(jobId)}&run=${runId}` : '#/today'
}

/** What waits for the user's answer, and when it rings: at first, after a snooze, as a nag, and after quiet time. */
export class Inbox {
  /**
   * A reminder may have been answered on a phone, or cancelled in its calendar. Where one of these may have such news,
   * it asks, and settles once the news has been applied.
   */
  readonly informants: ((item: InboxItem) => Promise<void> | undefined)[] = []
  private readonly items: ReadonlyMap<string, InboxItem>
  /** The items that are about to ring, once their informants have been heard. */
  private readonly unheard = new Map<string, Promise<void>>()

  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
    private readonly platform: Pick<Platform, 'notify' | 'hasReminderWindow'>,
    private readonly emit: (event: ApiEvent) => void,
    private readonly recorder: Recorder,
    private readonly driver: Driver,
    private readonly timetables: Pick<Timetables, 'zone'>,
    private readonly onButton: (itemId: string, button: 'done' | 'snooze') => void,
  ) {
    this.items = recorder.state.inbox
  }

  /** The items as they read now: newest first, with the snoozed ones last. */
  list(): InboxItem[] {
    const nowMs = this.clock.wallMs()
    const isSnoozed = ({ snoozedUntil }: InboxItem): number => Number(snoozedUntil !== undefined)
    return Array.from(this.items.values(), (item) => asOfNow(item, nowMs, this.timetables.zone))
      .map((item) => (this.unheard.has(item.id) ? { ...item, held: true } : item))
      .reverse()
      .sort((a, b) => isSnoozed(a) - isSnoozed(b) || b.due - a.due)
  }

  quietUntil(): number | undefined {
    return quietEnd(this.catalog.settings, this.timetables.zone, this.clock.wallMs())
  }

  /** Whether a reminder that rang now would have to wait for the end of quiet time. */
  wouldHold(item: InboxItem): boolean {
    const { urgent } = ringingOf(this.jobOf(item)?.action)
    return isReminder(item) && !urgent && this.quietUntil() !== undefined
  }

  /** Stores the item without a sound. */
  put(item: InboxItem): void {
    this.recorder.record({ inbox: item })
    this.arm(item)
  }

  /** Stores the item and rings. It stands in the inbox whether or not a notification can be shown. */
  raise(item: InboxItem): void {
    const held = this.wouldHold(item) || !this.driver.isRunning || undefined
    const snoozeEndedAt = item.snoozedUntil ?? item.snoozeEndedAt
    this.put({ ...item, snoozedUntil: undefined, snoozeEndedAt, held })
    this.hideUntilHeard(item)
    this.ring(item.id)
  }

  /** A reminder that was done on the phone while the lid was shut must not ask again when it is opened. */
  hideUntilHeard(item: InboxItem): void {
    const heard = this.ask(item)?.then(() => {
      this.unheard.delete(item.id)
      this.emit({ type: 'changed', topics: ['inbox'] })
    })
    if (heard) this.unheard.set(item.id, heard)
  }

  isUnheard(id: string): boolean {
    return this.unheard.has(id)
  }

  /** About Tickwheel itself. `key` tells one subject from another. */
  notice(key: string, title: Text, message: Text): void {
    const id = itemId('notice', key)
    if (!isDeepStrictEqual(this.items.get(id)?.message, message))
      this.raise({ id, kind: 'notice', title, message, due: this.clock.wallMs(), count: 1 })
  }

  /** A notification that leaves nothing to answer. */
  tell(title: Text, body: Text, sound?: boolean): void {
    const { emit, platform } = this
    const onAnswer = (): void => emit({ type: 'navigate', route: '#/today' })
    if (this.driver.isRunning) platform.notify({ title: say(title), body: say(body), sound, onAnswer }).catch(() => {})
  }

  withdraw(id: string): void {
    if (!this.items.has(id)) return
    this.driver.cancel('item', id)
    this.recorder.record({ answered: id })
  }

  /** Rings a stored item. Rejects with the cause where nothing could show it. */
  async announce(id: string): Promise<Announced> {
    const { clock, emit, platform } = this
    const asked = this.items.get(id)
    const heard = asked && (this.unheard.get(id) ?? this.ask(asked))
    if (heard) await heard
    const stored = this.items.get(id)
    if (!stored || (heard && stored.snoozedUntil !== undefined)) return 'withdrawn'
    this.arm(stored)
    if (stored.held) return 'held'
    const { zone } = this.timetables
    const nowMs = clock.wallMs()
    const { title, message, due, eventAt, output, sound = false } = asOfNow(stored, nowMs, zone)
    const answerable = isReminder(stored)
    const namedMs = eventAt ?? (answerable && nowMs - due >= GRACE_MS ? due : undefined)
    const when = namedMs === undefined ? '' : t('Due {time}', { time: timeText(zone, namedMs, nowMs) })
    const body = [say(message), output, when].filter(Boolean).join('\n')
    if (answerable) emit({ type: 'reminder', sound, items: [{ id, title }] })
    try {
      await platform.notify({
        title: say(title),
        body,
        sound,
        answerable,
        onAnswer: (answer) => this.onAnswer(stored, answer),
      })
    } catch (error) {
      if (!platform.hasReminderWindow) throw error
    }
    return 'shown'
  }

  /** Sets the item's alarm: for the end of its snooze or of quiet time, or for its next nag. */
  private arm(item: InboxItem): void {
    const { id, snoozedUntil, held } = item
    const job = this.jobOf(item)
    const nagEvery = isOccurrence(item) && job?.enabled && ringingOf(job.action).nagEvery
    if (snoozedUntil !== undefined) this.driver.at('item', id, snoozedUntil)
    else if (nagEvery && !held) this.driver.after('item', id, durationMs(nagEvery))
    else this.driver.cancel('item', id)
    if (held) this.driver.at('quiet-end', '', this.quietUntil() ?? this.clock.wallMs())
  }

  /** On starting: rings what was raised while no engine ran, and sets the alarms. */
  resume(): void {
    for (const item of [...this.items.values()]) {
      // A crash in the middle of an edit can leave a reminder that would ring for a job that is gone or disabled.
      const isOff = isReminder(item) && !this.jobOf(item)?.enabled
      if (isOff && (item.held || item.snoozedUntil !== undefined)) this.withdraw(item.id)
      else if (item.held && !isReminder(item)) this.raise(item)
      else this.arm(item)
    }
  }

  /** A snooze that was set under a clock that ran ahead keeps its length. */
  followCorrection(backMs: number): void {
    const nowMs = this.clock.wallMs()
    for (const item of [...this.items.values()])
      if (item.snoozedUntil && item.due > nowMs) this.put({ ...item, snoozedUntil: item.snoozedUntil - backMs })
  }

  onAlarm(id: string): void {
    const item = this.items.get(id)
    if (!item) return
    if (item.snoozedUntil === undefined && !this.wouldHold(item)) return this.ring(id)
    // A disabled job's failure stays in the inbox, but nothing rings for that job.
    const isEnabled = this.jobOf(item)?.enabled ?? true
    if (isEnabled || isReminder(item)) this.raise(item)
    else this.put({ ...item, snoozedUntil: undefined })
  }

  /** Once quiet time is over, the reminders that waited for it sound as one. */
  releaseHeld(): void {
    const untilMs = this.quietUntil()
    if (untilMs !== undefined || !this.driver.isRunning) return this.driver.at('quiet-end', '', untilMs ?? Infinity)
    const held = [...this.items.values()].filter((item) => item.held)
    for (const item of held) this.put({ ...item, held: undefined })
    const ids = new Set(held.map(({ id }) => id))
    const released = this.list().filter(({ id }) => ids.has(id))
    if (released.length < 2) return released.forEach(({ id }) => this.ring(id))
    const sound = released.some((item) => item.sound)
    const titles = released.slice(0, TITLES_LISTED).map(({ title }) => title)
    this.emit({ type: 'reminder', sound, items: released.map(({ id, title }) => ({ id, title })) })
    this.tell(
      msg('{count, number} reminders came during quiet time', { count: released.length }),
      list(titles, 'commas'),
      sound,
    )
  }

  private ask(item: InboxItem): Promise<unknown> | undefined {
    const answers = this.informants.flatMap((ask) => ask(item) ?? [])
    return answers.length > 0 ? Promise.all(answers) : undefined
  }

  private jobOf({ jobId = '' }: InboxItem): Job | undefined {
    return this.catalog.jobs.get(jobId)?.job
  }

  /** The item is in the inbox either way, so a notification that cannot be shown is no error here. */
  private ring(id: string): void {
    this.announce(id).catch(() => {})
  }

  private onAnswer(shown: InboxItem, answer: NoticeAnswer): void {
    if (answer === 'open') this.emit({ type: 'navigate', route: routeTo(shown) })
    else this.onButton(shown.id, answer)
  }
}
