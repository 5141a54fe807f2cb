import { DAY_MS, SECOND_MS } from '../../shared/duration'
import { LIMITS } from '../../shared/limits'
import { InvalidInput } from '../../shared/problem'
import type { Schedule } from '../../shared/schedule'
import { compileSchedule } from '../schedule/compile'
import { checkZone, toLocal } from '../schedule/zone'
import { localText, movedBy, type Setting } from './calendar'
import { isElapsed, type Facts, type Span } from './facts'
import { roughMs } from './grammar/amounts'
import { oneOffSchedule } from './one-off'
import { repeatingSchedule, type Repeating } from './recurring'

function checkSpans(facts: Facts): void {
  for (const span of [facts.delay, facts.offset, facts.period, facts.lasting, facts.start?.delay, facts.until?.delay]) {
    if (!span) continue
    if (!(Math.abs(roughMs(span)) <= LIMITS.durationDays * DAY_MS))
      throw new InvalidInput('A duration cannot pass 100 years.', 'text')
    if (
      !Number.isInteger(span.months) ||
      !Number.isInteger(span.workdays) ||
      (span.months > 0 && span === facts.period && span.ms > 0)
    )
      throw new InvalidInput('Months and working days cannot be split. Use weeks or days.', 'text')
  }
  if ((facts.count ?? 0) > LIMITS.repeatCount)
    throw new InvalidInput(`It can be due ${LIMITS.repeatCount} times at most.`, 'text')
}

/** "For 7 days" is seven daily doses from the first, while "every 10 min for an hour" runs from now. */
function endAfter(lasting: Span, schedule: Repeating, firstMs: number, { zone, nowMs }: Setting): string {
  const isFromNow = schedule.kind === 'interval' && !schedule.startAt
  const local = toLocal(zone, isFromNow ? nowMs : firstMs)
  // The end is written in whole seconds, and an interval's last slot is a fraction after one.
  return localText(movedBy(local, lasting) + lasting.ms + (isFromNow ? SECOND_MS : -SECOND_MS))
}

function withoutGaps<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as T
}

/** The schedule that a line's facts describe. */
export async function scheduleOf(facts: Facts, given: Setting): Promise<Schedule> {
  if (facts.event) return { kind: facts.event }
  checkSpans(facts)
  if (facts.zone) checkZone(facts.zone)
  const setting = { ...given, zone: facts.zone ?? given.zone }
  if (!facts.repeats) {
    const { start, ...rest } = facts
    const schedule = await oneOffSchedule({ ...start, ...rest }, setting)
    return isElapsed(facts.delay) ? schedule : withoutGaps({ ...schedule, timeZone: facts.zone })
  }
  const schedule = withoutGaps({ ...(await repeatingSchedule(facts, setting)), timeZone: facts.zone })
  const context = { zone: setting.zone, anchorMs: setting.nowMs, seed: '', exclusionSets: [] }
  const firstMs = compileSchedule({ ...schedule, exclude: undefined }, context).next(setting.nowMs)
  if (firstMs === undefined) throw new InvalidInput('That schedule ends before it is first due.', 'text')
  if (facts.lasting && facts.until) throw new InvalidInput('A schedule has one start and one end.', 'text')
  return facts.lasting ? { ...schedule, endAt: endAfter(facts.lasting, schedule, firstMs, setting) } : schedule
}
