import { HOUR_MS } from '../../shared/duration'
import { messageOf } from '../../shared/problem'
import { WEEKDAYS, type Schedule, type ScheduleOf } from '../../shared/schedule'
import type { PhrasePreview } from '../../shared/views'
import { call } from '../lib/api'
import { inputValue, tomorrowAt } from '../lib/calendar'
import type { JobForm } from './form.svelte'
import { missingPick, picksOf, wordsOf, type Picks, type Unit } from './picks'

export type Mode = Schedule['kind'] | Unit

type Limits = Partial<Omit<ScheduleOf<'cron'>, 'kind' | 'expression' | 'dialect'>>

export const DAILY: Schedule = { kind: 'cron', expression: '0 9 * * *', dialect: 'unix' }

export function isRepeating({ kind }: Schedule): boolean {
  return kind === 'interval' || kind === 'cron' || kind === 'recurrence'
}

function isUnit(mode: Mode): mode is Unit {
  return mode === 'day' || mode === 'week' || mode === 'month'
}

function blankSchedule(kind: Schedule['kind']): Schedule {
  if (kind === 'once') return { kind, at: inputValue(Date.now() + HOUR_MS).replace(/\d\d$/, '00') }
  if (kind === 'interval') return { kind, every: '1h' }
  if (kind === 'recurrence') return { kind, start: inputValue(tomorrowAt(9)), rule: 'FREQ=WEEKLY' }
  if (kind === 'after') return { kind, job: '' }
  return kind === 'cron' ? DAILY : { kind }
}

function blankPicks(): Picks {
  const today = new Date()
  const weekdays = [WEEKDAYS[(today.getDay() + 6) % 7]!]
  return {
    unit: 'day',
    every: 1,
    from: inputValue(Date.now()).slice(0, 10),
    times: ['09:00'],
    weekdays,
    monthDays: [1],
  }
}

/** The schedule with those of the limits that it can have and does not set itself. */
function limited(schedule: Schedule, limits: Limits): Schedule {
  const fitting = isRepeating(schedule) ? limits : schedule.kind === 'once' ? { timeZone: limits.timeZone } : {}
  return JSON.parse(JSON.stringify({ ...fitting, ...schedule })) as Schedule
}

/** The part of the words that was not read as time. */
function unread(words: string, { marks }: PhrasePreview): string {
  const times = marks.filter(({ role }) => role === 'time')
  const gaps = [...times, undefined].map((mark, index) => words.slice(times[index - 1]?.end ?? 0, mark?.start))
  return gaps.join(' ').replace(/^[\s,.]+|[\s,.]+$/g, '')
}

/** The three ways to set a schedule, which are its own fields, the pickers, and words, kept in step. */
export class When {
  mode = $state<Mode>('day')
  picks = $state(blankPicks())
  words = $state('')
  notes = $state.raw<string[]>([])
  /** Why the words or the picks give no schedule. While there is one, the job cannot be saved. */
  problem = $state<string>()
  /** Rises when the schedule is replaced from outside its fields. */
  revision = $state(0)

  private asking: Promise<void> | undefined
  private question = 0
  private broughtLateLimit: string | undefined
  private readonly earlier: Partial<Record<Mode, Schedule>> = {}

  constructor(private readonly form: JobForm) {
    this.show(form.job.schedule)
  }

  get hasWords(): boolean {
    return this.words.trim() !== ''
  }

  get usesPicks(): boolean {
    return isUnit(this.mode)
  }

  private get limits(): Limits {
    const { timeZone, startAt, endAt, count, allowedDays, allowedHours, exclude, randomDelay } = this.form.job
      .schedule as Limits
    return { timeZone, startAt, endAt, count, allowedDays, allowedHours, exclude, randomDelay }
  }

  private show(schedule: Schedule): void {
    const picks = picksOf(schedule)
    this.picks = { ...blankPicks(), ...picks }
    this.mode = picks?.unit ?? schedule.kind
    this.revision++
  }

  /** "Every 30 min" brings a lateness limit, as it does in a typed line. It never replaces one that the user set. */
  private bringLateLimit(limit: string | undefined): void {
    if (this.form.job.lateLimit !== this.broughtLateLimit) return
    this.form.set('lateLimit', limit)
    this.broughtLateLimit = limit
  }

  /** Drops the words, and any answer to them that is still on its way. */
  forgetWords(): void {
    this.question++
    ;[this.words, this.notes, this.problem] = ['', [], undefined]
  }

  setMode(mode: Mode): void {
    const current = $state.snapshot(this.form.job.schedule)
    // Limits are carried along as they are now, not as they were when this kind was last chosen.
    const unlimited = Object.entries(current).filter(([key]) => !(key in this.limits))
    this.earlier[current.kind] = Object.fromEntries(unlimited) as Schedule
    this.forgetWords()
    this.bringLateLimit(undefined)
    this.mode = mode
    this.revision++
    if (isUnit(mode)) return this.pick({ unit: mode, every: 1 })
    this.form.set('schedule', limited(this.earlier[mode] ?? blankSchedule(mode), this.limits))
  }

  pick(change: Partial<Picks>): void {
    this.forgetWords()
    Object.assign(this.picks, change)
    this.problem = missingPick(this.picks)
    if (this.problem) return
    this.ask(wordsOf(this.picks), ({ job }) => this.form.set('schedule', limited(job.schedule, this.limits)))
  }

  type(words: string): void {
    if (!words.trim()) {
      this.forgetWords()
      this.words = words
      this.problem = this.usesPicks ? missingPick(this.picks) : undefined
      return
    }
    this.words = words
    // A command's "2:30" is at night, and a reminder's in the afternoon.
    this.ask(this.form.job.action.kind === 'reminder' ? words : `${words} $ command`, (preview) => {
      const rest = unread(words, preview)
      if (rest) throw new Error(`“${rest}” was not understood as a time.`)
      const { timeZone, exclude, randomDelay } = this.limits
      this.form.set('schedule', limited(preview.job.schedule, { timeZone, exclude, randomDelay }))
      this.bringLateLimit(preview.job.lateLimit)
      this.notes = preview.notes
      this.show(this.form.job.schedule)
    })
  }

  private ask(text: string, apply: (preview: PhrasePreview) => void): void {
    const question = ++this.question
    // A mistyped zone is an error at its own field, and not one of these words.
    const zone = this.form.errorAt('schedule.timeZone') ? undefined : this.limits.timeZone
    this.asking = call('phrase.preview', { text, zone, count: 0 })
      .then((preview) => {
        if (question !== this.question) return
        apply(preview)
        this.problem = undefined
      })
      .catch((error: unknown) => {
        if (question === this.question) [this.problem, this.notes] = [messageOf(error), []]
      })
  }

  /** Waits until the schedule is what was last typed or picked. "In 20 min" is read again, to count from now. */
  async settle(): Promise<void> {
    await this.asking
    if (this.hasWords && this.form.job.schedule.kind === 'once') this.type(this.words)
    await this.asking
  }
}
