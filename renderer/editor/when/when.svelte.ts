// A schedule can be set by its own fields, by the pickers or in words. This keeps the three in step.
//
// A schedule has a pattern (daily at 09:00) and limits (a zone, an end, allowed days). Choosing another kind, picking
// and typing words all replace the pattern. The limits are the user's own, and are laid on each new pattern that can
// hold them.
import { dequal } from 'dequal'
import * as v from 'valibot'
import { msg, type Text } from '../../../shared/messages/text'
import type { Question } from '../../../shared/phrase'
import { textOf } from '../../../shared/problem'
import { NO_TIME } from '../../../shared/reminders'
import {
  hasTimes,
  isRepeating,
  repeatLimits,
  scheduleSchema,
  traitsOf,
  type Schedule,
  type TriggerKind,
} from '../../../shared/schedule'
import { valueAt } from '../../../shared/tree'
import { call } from '../../lib/api'
import type { Form } from '../form.svelte'
import { triggerEditor } from '../triggers/table'
import { wallClock } from '../wall-clock'
import { daysAt, extrasOf, FREQUENCIES, scheduleOf, type Picks, type Unit } from './picks'
import { nearestPicks } from './picks-of'

export type Mode = TriggerKind | Unit | 'undated'

/** What the schedule's part of the editor showed, to go back to. */
interface Shown {
  mode: Mode
  picks: Picks
  pattern: Schedule
}

const LIMIT_KEYS = Object.keys(repeatLimits)

const isUnit = (mode: Mode): mode is Unit => mode in FREQUENCIES

/** Today's weekday or date, but the first of each month. */
function blankPicks(unit: Unit = 'day'): Picks {
  const today = daysAt(wallClock(Date.now(), undefined).slice(0, 10))
  return { ...today, ...(unit === 'month' && { monthDays: [1] }), unit, every: 1, times: ['09:00'] }
}

function limitKeysOf(schedule: Schedule): string[] {
  return isRepeating(schedule) ? LIMIT_KEYS : hasTimes(schedule) ? ['timeZone'] : []
}

function only(tree: object, keeps: (key: string) => boolean): object {
  return Object.fromEntries(Object.entries(tree).filter(([key, value]) => keeps(key) && value !== undefined))
}

function missingPick({ unit, every, from, times, weekdays, monthDays, nth, isLunar }: Picks): Text | undefined {
  const days = { day: [1], week: weekdays, month: nth ? [nth] : monthDays, year: [1] }[unit]
  if (!Number.isInteger(every) || every < 1 || every > 999) return msg('Give a whole number from 1 to 999 for “Every”.')
  if (from === '') return msg('Choose the date to count from.')
  if (days.length === 0 && !isLunar) return msg('Choose at least one day.')
  return times.includes('') ? msg('Fill in the time.') : undefined
}

export class When {
  mode = $state<Mode>('day')
  picks = $state.raw(blankPicks())
  words = $state('')
  notes = $state.raw<Text[]>([])
  /** Why the words or the picks give no schedule. While there is one, the job cannot be saved. */
  problem = $state.raw<Text>()
  /** What the words leave open. That is a problem too, until it is answered. */
  asked = $state.raw<Question>()

  private readonly limits: Record<string, unknown> = {}
  /** The limits that the words state. They become the user's own only if the words are not cleared. */
  private stated: object = {}
  private beforeWords: (Shown & { problem?: Text }) | undefined
  private readonly earlier: Partial<Record<Mode, Shown>> = {}
  private broughtLateLimit: string | undefined
  private reading: Promise<void> | undefined
  private answers: string[] = []
  private question = 0

  constructor(private readonly form: Form) {
    this.showSchedule()
  }

  get hasWords(): boolean {
    return this.words.trim() !== ''
  }

  get usesPicks(): boolean {
    return isUnit(this.mode)
  }

  private get shown(): Shown {
    const pattern = only($state.snapshot(this.form.job.schedule), (key) => !LIMIT_KEYS.includes(key)) as Schedule
    return { mode: this.mode, picks: this.picks, pattern }
  }

  private showSchedule(): void {
    const { schedule } = this.form.job
    const picks = triggerEditor(schedule).picks?.(schedule)
    this.picks = { ...blankPicks(), ...picks }
    this.mode = picks?.unit ?? (traitsOf(schedule).isUndated ? 'undated' : schedule.kind)
  }

  /** Takes note of the limits that the user has set in the form. */
  private noteLimits(): void {
    const current = $state.snapshot(this.form.job.schedule)
    for (const key of limitKeysOf(current))
      if (!(key in this.stated && dequal(valueAt(current, key), valueAt(this.stated, key))))
        this.limits[key] = valueAt(current, key)
  }

  /** Makes the schedule of this pattern. Limits that the pattern itself states win over the user's. */
  private setPattern(pattern: Schedule): void {
    this.noteLimits()
    this.stated = only(pattern, (key) => LIMIT_KEYS.includes(key))
    this.form.set('schedule', { ...only(this.limits, (key) => limitKeysOf(pattern).includes(key)), ...pattern })
  }

  private show({ mode, picks, pattern }: Shown): void {
    this.mode = mode
    this.picks = picks
    this.setPattern(pattern)
  }

  /** "Every 30 min" brings a lateness limit, as it does in a typed line. It never replaces one that the user set. */
  private bringLateLimit(limit: string | undefined): void {
    if (this.form.job.lateLimit !== this.broughtLateLimit) return
    this.form.set('lateLimit', limit)
    this.broughtLateLimit = limit
  }

  /** Keeps what the words set, and drops the words and any answer to them that is still on its way. */
  forgetWords(): void {
    this.question++
    this.words = ''
    this.notes = []
    this.stated = {}
    this.problem = this.asked = this.beforeWords = undefined
  }

  setMode(mode: Mode): void {
    const left = (this.earlier[this.mode] = this.shown)
    const earlier = this.earlier[mode]
    this.forgetWords()
    this.bringLateLimit(undefined)
    if (mode === 'undated') return this.show(earlier ?? { ...left, mode, pattern: NO_TIME })
    if (!isUnit(mode)) {
      const pattern =
        left.pattern.kind === mode && left.mode !== 'undated' ? left.pattern : triggerEditor({ kind: mode }).blank()
      return this.show(earlier ?? { ...left, mode, pattern })
    }
    const near = isUnit(left.mode) ? {} : nearestPicks(left.pattern, mode)
    const { times } = { ...left.picks, ...near }
    const picks = { ...blankPicks(mode), ...near }
    // The yearly picker has room for one date.
    if (mode === 'year') picks.monthDays = picks.monthDays.slice(0, 1)
    this.show(earlier ?? { ...left, mode, picks })
    // The times of day go along from one picker to the next. Untouched picks keep the schedule as it was written.
    if (!earlier || missingPick(this.picks) || (isUnit(left.mode) && !dequal(times, this.picks.times)))
      this.pick({ times })
  }

  /** The added and excepted dates of the pattern `before` are kept. */
  private scheduleOf(picks: Picks, before: Schedule): Schedule | undefined {
    const now = wallClock(Date.now(), this.form.get('schedule.timeZone'))
    return scheduleOf(picks, now, extrasOf(before, picks.times))
  }

  /** Words say when. What else the pattern `before` had, such as a folder's pattern or excepted dates, stays. */
  private withRestOf(before: Schedule, read: Schedule): Schedule {
    if (before.kind !== 'recurrence') return before.kind === read.kind ? ({ ...before, ...read } as Schedule) : read
    const picks = { ...blankPicks(), ...triggerEditor(read).picks?.(read) }
    const extras = extrasOf(before, picks.times)
    if (!extras || !isRepeating(read)) return read
    if (read.kind === 'recurrence') return { ...extras, ...read }
    const asRule = triggerEditor(read).picks?.(read) && this.scheduleOf(picks, before)
    return asRule ? { ...only(read, (key) => LIMIT_KEYS.includes(key)), ...asRule } : read
  }

  pick(change: Partial<Picks>): void {
    this.forgetWords()
    this.picks = { ...this.picks, ...change }
    this.problem = missingPick(this.picks)
    if (this.problem) return
    const { pattern } = this.shown
    const picked = this.scheduleOf(this.picks, pattern)
    // The same five fields mean the same whether or not the dialect is named.
    if (picked)
      this.setPattern(
        only(picked, (key) => key !== 'dialect' || key in pattern || picked.kind !== pattern.kind) as Schedule,
      )
    else this.problem = msg('No date fits these choices.')
  }

  type(words: string, answers: string[] = []): void {
    this.answers = answers
    const before = (this.beforeWords ??= { ...this.shown, problem: this.problem })
    if (words.trim()) this.reading = this.read(words, before.pattern)
    else {
      this.show(before)
      this.forgetWords()
      this.bringLateLimit(undefined)
      this.problem = before.problem
    }
    this.words = words
  }

  private async read(text: string, before: Schedule): Promise<void> {
    const { form } = this
    const question = ++this.question
    this.noteLimits()
    // A mistyped zone is an error at its own field, and not one of these words.
    const zone = form.errorAt('schedule.timeZone') ? undefined : (this.limits.timeZone as string | undefined)
    const replaced = before.kind === 'recurrence' && v.is(scheduleSchema, before) ? before : undefined
    try {
      const forReminder = form.job.action.kind === 'reminder'
      const { schedule, lateLimit, notes, questions } = await call('schedule.read', {
        text,
        answers: this.answers,
        zone,
        forReminder,
        replaced,
        count: 0,
      })
      if (question !== this.question) return
      this.setPattern(this.withRestOf(before, schedule))
      this.bringLateLimit(lateLimit)
      this.showSchedule()
      this.notes = notes
      this.asked = questions[0]
      this.problem = this.asked?.message
    } catch (error) {
      if (question !== this.question) return
      this.notes = []
      this.asked = undefined
      this.problem = textOf(error)
    }
  }

  /** Reads the words once more before a save: "in 20 min" counts from now, and the engine may have been away. */
  async settle(): Promise<void> {
    await this.reading
    // Only elapsed time gives an instant. Any other time is saved as it is shown.
    const countsFromNow = this.form.get<string>('schedule.at')?.endsWith('Z')
    if (this.hasWords && (this.problem || countsFromNow)) this.type(this.words, this.answers)
    await this.reading
  }
}
