// Allowed days and hours, and the date sets that a schedule uses. Each is judged by the wall clock at the slot itself.
import { DAY_MS, SECOND_MS } from '../../shared/duration'
import { msg, timeOfDay, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet, RepeatLimits } from '../../shared/schedule'
import { dayOf, secondOfDay, SILENT_DAYS, weekdayNumbers, weekdayOf, WORKING_WEEK } from './calendar'
import { dateSet, type DateSet } from './date-set'
import { remembering, type Series } from './series'
import { weekdayName } from './words'
import type { Zone } from './zones/zone'

/** What holds from some time until just before `untilMs`. With no reason, slots may run. */
interface Verdict {
  reason?: Text
  untilMs: number
}

/** Refuses dates that do not exist and ranges that run backwards. */
export function checkExclusionSet(set: ExclusionSet): void {
  dateSet(set)
}

export function setsNamed(names: string[], known: readonly ExclusionSet[]): DateSet[] {
  return names.map((name) => {
    const set = known.find((each) => each.name === name)
    if (set) return dateSet(set, 'schedule.exclude')
    throw new InvalidInput(msg('There is no list of days off named "{name}".', { name }), 'schedule.exclude')
  })
}

export class Exclusions {
  private readonly weekdays?: number[]
  /** A set adds working days only to a schedule that allows all of Monday to Friday. */
  private readonly takesWorkdays: boolean
  private readonly hours?: { opensMs: number; closesMs: number; reason: Text }

  constructor(
    { allowedDays, allowedHours }: RepeatLimits,
    private readonly sets: DateSet[],
    private readonly zone: Zone,
  ) {
    if (allowedDays?.length === 0) throw new InvalidInput(msg('Allow at least one day.'), 'schedule.allowedDays')
    this.weekdays = allowedDays && weekdayNumbers(allowedDays)
    this.takesWorkdays = WORKING_WEEK.every((weekday) => this.weekdays?.includes(weekday))
    this.hours = allowedHours && {
      opensMs: (secondOfDay(allowedHours.from) * SECOND_MS) % DAY_MS,
      closesMs: (secondOfDay(allowedHours.to) + 1) * SECOND_MS,
      reason: msg('Outside the allowed hours, {from} to {to}', {
        from: timeOfDay(allowedHours.from),
        to: timeOfDay(allowedHours.to),
      }),
    }
  }

  allows(day: number): boolean {
    return this.allowsWeekday(day) && this.sets.every((set) => set.skipExcluded(day) === day)
  }

  /** Why a whole day is ruled out, if it is. */
  whyNot(day: number): Text | undefined {
    const set = this.sets.find((each) => each.skipExcluded(day) > day)
    if (set) return msg('Excluded by {name}', { name: set.name })
    if (this.allowsWeekday(day)) return undefined
    return msg('{weekday} is not an allowed day', { weekday: weekdayName(weekdayOf(day)) })
  }

  /** With `byDay`, a range of excluded dates is reported one day at a time. */
  at(ms: number, byDay: boolean = false): Verdict {
    const { reason, untilMs } = this.atLocal(this.zone.toLocal(ms), byDay)
    return { reason, untilMs: this.zone.reaches(ms, untilMs) }
  }

  /** The last instant of the allowed stretch that holds this one, or Infinity where that is over a week away. */
  allowedUntil(ms: number): number {
    for (let untilMs = ms; untilMs < ms + 8 * DAY_MS; untilMs = this.at(untilMs).untilMs)
      if (this.at(untilMs).reason) return untilMs - 1
    return Infinity
  }

  /** The instant itself, or the same time on the next allowed day, or else when the allowed hours next begin. */
  firstAllowed(fromMs: number): number {
    let ms = fromMs
    for (let steps = 0; this.at(ms).reason && steps < 2 * 366; steps++) {
      const localMs = this.zone.toLocal(ms)
      ms = this.allows(dayOf(localMs)) ? this.at(ms).untilMs : this.zone.toInstant(localMs + DAY_MS)
    }
    return ms
  }

  /** The slots of the series that are not excluded. It leaps over each excluded stretch, however dense the series. */
  filter(series: Series): Series {
    const next = remembering((afterMs) => {
      let dueMs = series.next(afterMs)
      for (let horizonMs = dueMs + SILENT_DAYS * DAY_MS; dueMs < Infinity;) {
        const { reason, untilMs } = this.at(dueMs)
        if (!reason) return dueMs
        // A long range of excluded dates is no sign that the schedule has ended, so it does not count as silence.
        if (untilMs - dueMs > 2 * DAY_MS) horizonMs += untilMs - dueMs
        if (dueMs > horizonMs) break
        dueMs = series.next(untilMs - 1)
      }
      return Infinity
    })
    const count = (afterMs: number, untilMs: number): number => {
      let total = 0
      for (let dueMs = next(afterMs); dueMs <= untilMs;) {
        const endMs = Math.min(untilMs, this.at(dueMs).untilMs - 1)
        total += series.count(dueMs - 1, endMs)
        dueMs = next(endMs)
      }
      return total
    }
    return { next, count, detail: (ms) => series.detail?.(ms) }
  }

  private allowsWeekday(day: number): boolean {
    if (!this.weekdays || this.weekdays.includes(weekdayOf(day))) return true
    return this.takesWorkdays && this.sets.some((set) => set.isWorkday(day))
  }

  private atLocal(localMs: number, byDay: boolean): Verdict {
    const day = dayOf(localMs)
    const tomorrowMs = (day + 1) * DAY_MS
    if (!this.allows(day)) {
      const freeDay = byDay ? day + 1 : Math.max(day + 1, ...this.sets.map((set) => set.skipExcluded(day)))
      return { reason: this.whyNot(day), untilMs: freeDay * DAY_MS }
    }
    if (!this.hours) return { untilMs: tomorrowMs }

    const { opensMs, closesMs, reason } = this.hours
    const timeMs = localMs - day * DAY_MS
    const isOpen = opensMs < closesMs ? timeMs >= opensMs && timeMs < closesMs : timeMs >= opensMs || timeMs < closesMs
    if (!isOpen) return { reason, untilMs: (timeMs < opensMs ? day : day + 1) * DAY_MS + opensMs }
    return { untilMs: timeMs < closesMs ? Math.min(tomorrowMs, day * DAY_MS + closesMs) : tomorrowMs }
  }
}
