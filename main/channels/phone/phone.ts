// Brings one phone's server to what plan.ts wants, and takes in the phone's answers. Each round first reads the server,
// so that no answer is overwritten, and then writes. A round with nothing to read or write makes no request.
import { isDeepStrictEqual } from 'node:util'
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import type { Abilities, Handed, PhoneState } from '../../store/phone'
import { DeliveryFailure } from '../refusal'
import { doneAt, newSnooze, timeOf, withListed, withRung, withTaken } from './listing'
import { digestOf, messageOf, newStamp, sequenceIdOf } from './message'
import type { Listed, Ntfy } from './ntfy'
import { Allowance, CHECK_EVERY_MS, listeningMs, retryMs } from './pacing'
import { isOwed, stepsFor, tidied, type Ring, type Step } from './plan'

/** Less than this is the rounding of the server's clock, and the time that an answer takes. */
const LEAST_SKEW_MS = 5 * SECOND_MS
const JUST_NOW_MS = 5 * SECOND_MS
const ALLOWANCE_WAIT_MS = 30 * SECOND_MS

/** The reminders, as a phone may see and answer them. */
export interface PhoneReminders {
  /** All that waits for an answer, and what is to come in the next days. */
  rings(): Ring[]
  done(key: string, atMs: number): Promise<unknown>
  snooze(key: string, untilMs: number): Promise<unknown>
}

export interface PhoneParts extends PhoneReminders {
  read(): PhoneState
  change(edit: (draft: PhoneState) => void): Promise<void>
  connect(): Promise<Ntfy>
  nowMs(): number
  /** The phone's answers up to now have been applied. */
  onHeard?(): void
}

export class Phone {
  /** These are by this computer's clock. */
  private listenedMs = -Infinity
  private checkedMs = -Infinity
  private failing?: { times: number; atMs: number; untilMs: number }
  private readonly allowance = new Allowance()
  /** The messages that the server has refused for good, with why. They are tried again at the next check. */
  private readonly refused = new Map<string, Text>()

  constructor(private readonly parts: PhoneParts) {}

  /** How many rounds in a row have failed. */
  get failures(): number {
    return this.failing?.times ?? 0
  }

  /** Says when the next round is due, unless the reminders change before that. */
  async round(): Promise<number> {
    const nowMs = this.parts.nowMs()
    const { atMs = 0, untilMs = 0 } = this.failing ?? {}
    if (atMs <= nowMs && nowMs < untilMs) return untilMs
    try {
      if (this.readingMs() <= nowMs || this.steps().length > 0) await this.exchange('with answers')
      await this.tidy()
    } catch (error) {
      return this.noteFailure(error)
    }
    const isRationed = this.plan().some((step) => step.do === 'add')
    return Math.min(this.readingMs(), this.parts.nowMs() + (isRationed ? ALLOWANCE_WAIT_MS : CHECK_EVERY_MS))
  }

  /** Sends what has changed, for when the reminders can take no answer any more. Answers stay on the server. */
  async flush(): Promise<void> {
    if (this.steps().length > 0) await this.exchange().catch((error: unknown) => this.noteFailure(error))
  }

  /** Whether the phone has had time to answer this ring since the server was last read. */
  mayHaveAnswer(key: string): boolean {
    const { abilities, handed } = this.parts.read()
    const { stamp, rang, waiting, sending } = handed[key] ?? {}
    const rangAt = (rang ?? sending ?? waiting)?.at ?? Infinity
    const isStale = Math.abs(this.parts.nowMs() - this.listenedMs) > JUST_NOW_MS
    return abilities?.canAnswer === true && stamp !== undefined && rangAt + JUST_NOW_MS < this.serverMs() && isStale
  }

  /** Makes the next round read the server, also during the wait after a failure. */
  hurry(): void {
    this.listenedMs = -Infinity
    if (this.failing) this.failing.untilMs = this.parts.nowMs()
  }

  /** Finds out anew what the server can do. */
  async probe(): Promise<Abilities> {
    const ntfy = await this.parts.connect()
    const found = await ntfy.probe()
    const abilities = { ...found, probedAt: ntfy.answeredAt ?? this.serverMs() }
    await this.parts.change((draft) => {
      draft.abilities = abilities
      draft.skewMs = this.skewOf(ntfy)
    })
    return abilities
  }

  private serverMs(): number {
    return this.parts.nowMs() + this.parts.read().skewMs
  }

  private skewOf({ answeredAt }: Ntfy): number {
    const measuredMs = answeredAt === undefined ? 0 : answeredAt - this.parts.nowMs()
    const { skewMs } = this.parts.read()
    return [0, skewMs].find((known) => Math.abs(measuredMs - known) < LEAST_SKEW_MS) ?? measuredMs
  }

  private rings(): Ring[] {
    return this.parts.read().isLeaving ? [] : this.parts.rings()
  }

  private plan(): Step[] {
    const state = this.parts.read()
    const steps = stepsFor(this.rings(), state, this.serverMs(), (ring) => digestOf(ring, state.abilities))
    return steps.filter((step) => !this.refused.has(JSON.stringify(step)))
  }

  private steps(): Step[] {
    return this.plan().filter((step) => step.do !== 'add' || this.allowance.hasSpare(this.parts.nowMs()))
  }

  /** When the server must be read next, whether or not there is something to write. */
  private readingMs(): number {
    const { abilities, handed, skewMs, problem } = this.parts.read()
    const records = Object.values(handed)
    const isClockSetBack = this.listenedMs > this.parts.nowMs()
    if (!abilities || isClockSetBack || this.failing || records.some(({ sending }) => sending)) return -Infinity
    const isInUse = problem !== undefined || records.some(({ closedAt }) => closedAt === undefined)
    const times = records.flatMap((record) => [
      (record.waiting?.at ?? Infinity) - skewMs,
      abilities.canAnswer ? this.listenedMs + listeningMs(record, this.listenedMs + skewMs) : Infinity,
    ])
    return Math.min(isInUse ? this.checkedMs + CHECK_EVERY_MS : Infinity, ...times.filter((ms) => !Number.isNaN(ms)))
  }

  private async exchange(answers?: 'with answers'): Promise<void> {
    const known = this.parts.read().abilities ?? (await this.probe())
    const isOld = Math.abs(this.serverMs() - known.probedAt) >= DAY_MS
    // A server that takes no more messages today can still be read.
    const abilities = isOld ? await this.probe().catch(() => known) : known
    const ntfy = await this.parts.connect()
    const listed = await this.list(ntfy, abilities)
    if (answers) {
      await this.takeAnswers(listed, abilities)
      this.parts.onHeard?.()
    }
    for (let step = await this.nextStep(); step; step = await this.nextStep()) await this.take(step, ntfy, abilities)
    this.failing = undefined
    const [problem] = this.refused.values()
    await this.update((draft) => (draft.problem = problem))
  }

  /** During any request a reminder may change or a message may sound, so each step is planned afresh. */
  private async nextStep(): Promise<Step | undefined> {
    const nowMs = this.serverMs()
    for (const [key, { waiting }] of Object.entries(this.parts.read().handed))
      if (waiting && waiting.at <= nowMs) await this.edit(key, (handed) => withRung(handed, nowMs))
    return this.steps()[0]
  }

  private async list(ntfy: Ntfy, { canAnswer }: Abilities): Promise<Listed[]> {
    const startMs = this.parts.nowMs()
    const isUnsure = Object.values(this.parts.read().handed).some(({ sending }) => sending)
    const isCheck = isUnsure || Math.abs(startMs - this.checkedMs) >= CHECK_EVERY_MS
    this.allowance.spend(startMs)
    const listed = await ntfy.list(isCheck ? 'all' : 'answers', canAnswer)
    const skewMs = this.skewOf(ntfy)
    const nowMs = this.parts.nowMs() + skewMs
    await this.update((draft) => {
      draft.skewMs = skewMs
      for (const [key, handed] of Object.entries(draft.handed)) {
        // A snooze has taken the place of the message that is missing.
        const isChecked = isCheck && (handed.sending || !newSnooze(key, handed, listed, nowMs))
        draft.handed[key] = withRung(isChecked ? withListed(key, handed, listed, nowMs) : handed, nowMs)
      }
    })
    this.listenedMs = startMs
    if (isCheck) {
      this.checkedMs = startMs
      this.refused.clear()
    }
    return listed
  }

  private async takeAnswers(listed: Listed[], abilities: Abilities): Promise<void> {
    const { done, nowMs, read } = this.parts
    const records = Object.entries(read().handed)
    const pressed = records.flatMap(([key, handed]) => {
      const atMs = doneAt(handed, listed)
      return atMs === undefined ? [] : { key, atMs }
    })
    for (const { key, atMs } of pressed.sort((a, b) => a.atMs - b.atMs)) {
      await done(key, Math.min(atMs, nowMs()))
      await this.edit(key, (handed) => ({ ...handed, stamp: undefined }))
    }
    for (const [key, handed] of records) {
      const copy = newSnooze(key, handed, listed, this.serverMs())
      if (copy) await this.takeSnooze(key, handed, copy, abilities)
    }
  }

  /** A time that was picked on the desktop, and has not reached the server yet, is the later word. */
  private async takeSnooze(key: string, before: Handed, copy: Listed, abilities: Abilities): Promise<void> {
    const find = (): Ring | undefined => this.rings().find((ring) => ring.key === key)
    const forMs = timeOf(copy) - this.parts.read().skewMs
    const asked = find()
    const isOverruled = asked && isOwed(asked, before) && before.waiting?.forMs !== asked.atMs
    if (!isOverruled) await this.parts.snooze(key, forMs)
    const ring = find()
    // A copy that has no Snooze button left is replaced by one that has.
    const digest = ring && copy.actions?.length === 2 ? digestOf(ring, abilities) : ''
    const waiting = { at: timeOf(copy), forMs, digest, messageId: copy.id, isPhoneOnly: ring && !isOwed(ring, before) }
    await this.edit(key, (handed) => ({ ...handed, waiting, isShown: false }))
  }

  private async take(step: Step, ntfy: Ntfy, abilities: Abilities): Promise<void> {
    this.allowance.spend(this.parts.nowMs())
    try {
      if (step.do === 'cancel') await this.cancel(step.key, ntfy, abilities)
      else await this.send(step.ring, ntfy, abilities)
    } catch (error) {
      if (!(error instanceof DeliveryFailure)) throw error
      // It may be the server's gateway that gave up, after the server had taken the message.
      if (error.status < 500) await this.edit(step.key, (handed) => ({ ...handed, sending: undefined }))
      if (!error.isFinal) throw error
      this.refused.set(JSON.stringify(step), error.text)
    }
    this.failing = undefined
  }

  private async cancel(key: string, ntfy: Ntfy, { canCancel }: Abilities): Promise<void> {
    if (canCancel) await ntfy.cancel(sequenceIdOf(key))
    await this.edit(key, (handed) => ({ ...handed, waiting: undefined, isShown: false }), canCancel)
  }

  private async send(ring: Ring, ntfy: Ntfy, abilities: Abilities): Promise<void> {
    const { key, atMs: forMs, isRinging } = ring
    const earlier = this.parts.read().handed[key]
    const stamp = (earlier?.closedAt === undefined && earlier?.stamp) || newStamp(abilities)
    const seconds = Math.ceil(forMs / SECOND_MS)
    const sending = { at: isRinging ? this.serverMs() : seconds * SECOND_MS, forMs }
    await this.edit(key, (handed) => ({ ...handed, stamp, sending, closedAt: undefined }))
    const message = messageOf(ring, stamp, ntfy.topic, abilities)
    const listed = await ntfy.publish({ ...message, delay: isRinging ? undefined : String(seconds) })
    const digest = digestOf(ring, abilities)
    await this.edit(key, (handed) => withRung(withTaken(handed, listed, digest), isRinging ? Infinity : 0), true)
    if (abilities.canCancel && listed.sequence_id === undefined) {
      await this.probe()
      throw new Failure(msg('The server has been replaced by an older one.'))
    }
  }

  private async tidy(): Promise<void> {
    const rings = this.rings()
    await this.update((draft) => (draft.handed = tidied(rings, draft, this.serverMs())))
  }

  private async noteFailure(error: unknown): Promise<number> {
    const atMs = this.parts.nowMs()
    // After a sleep the network needs a moment, and the count starts again.
    const earlier = this.failing && Math.abs(atMs - this.failing.untilMs) < 5 * MINUTE_MS ? this.failing.times : 0
    const isLimited = error instanceof DeliveryFailure && error.status === 429
    const untilMs = atMs + Math.max(isLimited ? Math.min(error.retryAfterMs, CHECK_EVERY_MS) : 0, retryMs(earlier))
    if (!isLimited) this.checkedMs = -Infinity
    this.failing = { times: earlier + 1, atMs, untilMs }
    await this.update((draft) => (draft.problem = textOf(error))).catch(() => {})
    return untilMs
  }

  private edit(key: string, change: (handed: Handed) => Handed, wasSent: boolean = false): Promise<void> {
    const nowMs = this.serverMs()
    return this.parts.change((draft) => {
      draft.handed[key] = change(draft.handed[key] ?? {})
      if (wasSent) draft.sentAt = [...draft.sentAt.filter((at) => nowMs - at < DAY_MS), nowMs]
    })
  }

  /** Writes to the disk only if something changes. */
  private async update(edit: (draft: PhoneState) => void): Promise<void> {
    const asStored = (state: PhoneState): unknown => JSON.parse(JSON.stringify(state))
    const draft = structuredClone(this.parts.read())
    edit(draft)
    if (!isDeepStrictEqual(asStored(draft), asStored(this.parts.read()))) await this.parts.change(edit)
  }
}
