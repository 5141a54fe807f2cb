// A slot on a day off never comes due, yet History says why nothing ran. Each such day gets one record, at the time of
// the first slot that it would have had.
import { DAY_MS } from '../../../shared/duration'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { isRepeating, type ExclusionSet, type RepeatingSchedule } from '../../../shared/schedule'
import { dayOf } from '../../schedule/calendar'
import { setsNamed } from '../../schedule/exclusions'
import type { TriggerCourse } from './trigger-course'

/** After a longer absence, only the last year is explained. */
const LOOK_BACK_MS = 366 * DAY_MS

const MOVES = {
  skip: undefined,
  before: msg('It moved to the allowed day before.'),
  after: msg('It moves to the next allowed day.'),
}

export interface DayOff {
  due: number
  /** The last instant of the day. */
  endMs: number
  reason: Text
}

function scheduleWithSets({ trigger: { schedule } }: TriggerCourse): RepeatingSchedule | undefined {
  return isRepeating(schedule) && schedule.exclude?.length ? schedule : undefined
}

/** The first slot that has not been looked at, and that may turn out to lie on a day off. */
export function nextToExplain(course: TriggerCourse, afterMs: number = 0): number | undefined {
  const schedule = scheduleWithSets(course)
  if (!schedule) return undefined
  const { trigger, progress, sinceMs } = course
  const explainedMs = progress.explained ? trigger.instantOf(progress.explained) : 0
  const fromMs = Math.max(afterMs, sinceMs, explainedMs)
  const isUsedUp = schedule.count !== undefined && trigger.slots.next(fromMs) === undefined
  return isUsedUp ? undefined : trigger.withoutDaysOff().next(fromMs)
}

/** Those that have begun by `nowMs` and have no record yet, oldest first. */
export function daysOff(course: TriggerCourse, allSets: readonly ExclusionSet[], nowMs: number): DayOff[] {
  const { exclude = [], onExcluded = 'skip' } = scheduleWithSets(course) ?? {}
  const { trigger } = course
  const sets = setsNamed(exclude, allSets)
  const found: DayOff[] = []
  let due = nextToExplain(course, nowMs - LOOK_BACK_MS)
  while (due !== undefined && due <= nowMs) {
    const day = dayOf(trigger.zone.toLocal(due))
    const [, endMs] = trigger.boundsOf(day)
    const set = sets.find((each) => each.skipExcluded(day) > day)
    if (set) {
      const more = trigger.withoutDaysOff().count(due, endMs)
      const excluded = msg('Excluded by {name}', { name: set.name })
      const withMore = msg('{reason} (and {more, plural, one {# more time} other {# more times}})', {
        reason: excluded,
        more,
      })
      const reason = msg('{reason}.', { reason: more > 0 ? withMore : excluded })
      found.push({ due, endMs, reason: sentences(reason, MOVES[onExcluded]) })
    }
    due = nextToExplain(course, endMs)
  }
  return found
}
