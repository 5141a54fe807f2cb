import { DAY_MS, SECOND_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import { traitsOf, type RepeatingSchedule, type Schedule } from '../../../shared/schedule'
import { compileSchedule } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import { checkZone, toInstant, toLocal } from '../../schedule/zones/zone'
import { localText, type Setting } from './dates'
import { movedBy } from './holidays'
import { has, TIMES_OF_DAY, type Facts } from '../facts'
import { refusal } from '../line'
import { isElapsed, roughMs, type Span } from '../span'
import { oneOffSchedule } from './one-off'
import { repeatingSchedule } from './recurring'

function checkSpans(facts: Facts): void {
  for (const span of [
    facts.delay,
    facts.offset,
    facts.period,
    facts.lasting,
    facts.start?.delay,
    facts.until?.delay,
    facts.nagEvery,
    ...(facts.warnBefore ?? []).map(({ length }) => length),
  ]) {
    if (!span) continue
    if (!(Math.abs(roughMs(span)) <= LIMITS.durationDays * DAY_MS))
      throw refusal(msg('A duration cannot pass 100 years.'))
    if (
      !Number.isInteger(span.months) ||
      !Number.isInteger(span.workdays) ||
      (span.months > 0 && span === facts.period && span.ms > 0)
    )
      throw refusal(msg('Months and working days cannot be split. Use weeks or days.'))
  }
  if ((facts.count ?? 0) > LIMITS.repeatCount)
    throw refusal(msg('It can be due {count, number} times at most.', { count: LIMITS.repeatCount }))
}

/** "For 7 days" is seven daily doses from the first, while "every 10 min for an hour" runs from now. */
function endAfter(
  lasting: Span,
  schedule: RepeatingSchedule,
  timetable: Timetable,
  setting: Setting,
): string | undefined {
  const { zone, nowMs } = setting
  const isFromNow = traitsOf(schedule).startsWhenSaved
  const fromMs = isFromNow ? nowMs : (timetable.next(nowMs) ?? nowMs)
  const untilMs = toInstant(zone, movedBy(toLocal(zone, fromMs), lasting, setting)) + lasting.ms
  const lastMs = timetable.span(nowMs, isFromNow ? untilMs : untilMs - 1)?.lastMs
  // An end is written in whole seconds, and an interval's slots may fall between them.
  return lastMs === undefined ? undefined : localText(toLocal(zone, Math.ceil(lastMs / SECOND_MS) * SECOND_MS))
}

function withoutGaps<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as T
}

/** "The night before" has a time of its own, and a date that is called lunar counts in that calendar's months. */
function plainFacts({ offsetTime, ...stated }: Facts): Facts {
  const facts = offsetTime
    ? { ...stated, times: undefined, parts: undefined, window: undefined, ...offsetTime }
    : stated
  const [date, another] = facts.dates ?? []
  if (!facts.lunar || date?.kind !== 'calendar') return facts
  if (another) throw refusal(msg('Those dates need a job each.'))
  return { ...facts, dates: undefined, months: [date.month], monthDays: [date.date], year: date.year }
}

/** The schedule that a line's facts describe. */
export function scheduleOf(stated: Facts, given: Setting): Schedule {
  const facts = plainFacts(stated)
  if (facts.event) return { ...facts.event }
  checkSpans(facts)
  if (isElapsed(facts.offset) && !has(facts, [...TIMES_OF_DAY, 'delay']))
    throw refusal(msg('Add the time of day that it is before or after.'))
  if (facts.zone) checkZone(facts.zone)
  const setting = { ...given, zone: facts.zone ?? given.zone }
  if (!facts.repeats) {
    const { start, ...rest } = facts
    const schedule = oneOffSchedule({ ...start, ...rest }, setting)
    return isElapsed(facts.delay) ? schedule : withoutGaps({ ...schedule, timeZone: facts.zone })
  }
  const schedule = withoutGaps({ ...repeatingSchedule(facts, setting), timeZone: facts.zone })
  const context = { zone: setting.zone, anchorMs: setting.nowMs, seed: '', exclusionSets: [] }
  const timetable = compileSchedule({ ...schedule, exclude: undefined }, context)
  if (facts.lasting && facts.until) throw refusal(msg('A schedule has one start and one end.'))
  const endAt = facts.lasting && endAfter(facts.lasting, schedule, timetable, setting)
  if (timetable.next(setting.nowMs) === undefined || (facts.lasting && !endAt))
    throw refusal(msg('That schedule ends before it is first due.'))
  return endAt ? { ...schedule, endAt } : schedule
}
