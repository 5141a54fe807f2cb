// Working days, and the user's lists of days off.
import { DAY_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { WEEKDAYS, type ExclusionSet, type RepeatLimits } from '../../../shared/schedule'
import { folded } from '../../../shared/words'
import { dayOf } from '../../schedule/calendar'
import { dateSet } from '../../schedule/date-set'
import { isWeekend } from '../../schedule/working-days'
import { countsFromEnd, type Facts } from '../facts'
import { refusal } from '../line'
import type { Span } from '../span'
import { movedByDate, type Setting } from './dates'

/** A list of days off can cover every day, and the search for a working day has to end. */
const LONGEST_BREAK_DAYS = 366

const countrySet = ({ exclusionSets }: Setting): ExclusionSet | undefined =>
  exclusionSets.find(({ country }) => country)

/** The set of that name, or the only one that has it in its name, or else the country's. */
function setNamed(words: string, setting: Setting): ExclusionSet | undefined {
  const similar = setting.exclusionSets.filter(
    ({ name }) => folded(name).includes(words) || words.endsWith(` ${folded(name)}`),
  )
  return similar.find(({ name }) => folded(name) === words) ?? (similar.length === 1 ? similar[0] : countrySet(setting))
}

function setMeant(words: string, setting: Setting): string {
  const found = setNamed(words, setting)
  if (found) return found.name
  throw refusal(msg('There is no list of days off named “{name}”. Add one under Settings first.', { name: words }))
}

/** Tells working days by the user's holidays, if there are any, and notes that it does. */
export function workdayTest(setting: Setting): (localMs: number) => boolean {
  const holidays = countrySet(setting) ?? setNamed('holidays', setting) ?? setNamed('假', setting)
  if (!holidays) return (localMs) => !isWeekend(dayOf(localMs))
  setting.notes.push(msg('Working days are counted by {name}.', { name: holidays.name }))
  const set = dateSet(holidays)
  return (localMs) => {
    const day = dayOf(localMs)
    return set.isWorkday(day) || (!isWeekend(day) && set.skipExcluded(day) === day)
  }
}

/** The same time of day, the span's months, days and working days later. */
export function movedBy(localMs: number, span: Span, setting: Setting): number {
  let moved = movedByDate(localMs, span)
  if (span.workdays === 0) return moved
  const isWorkday = workdayTest(setting)
  for (let left = Math.abs(span.workdays), daysOff = 0; left > 0;) {
    moved += Math.sign(span.workdays) * DAY_MS
    daysOff = isWorkday(moved) ? 0 : daysOff + 1
    if (daysOff === 0) left--
    if (daysOff > LONGEST_BREAK_DAYS) throw refusal(msg('No day fits all of this.'))
  }
  return moved
}

/** The date set that "except holidays" means, and what becomes of a slot on one of its days. */
export function exclusionsOf({ exceptSet, followsCountry, moves, nthWorkdays }: Facts, setting: Setting): RepeatLimits {
  const moving: RepeatLimits = moves ? { allowedDays: WEEKDAYS.slice(0, 5), onExcluded: moves } : {}
  const name = exceptSet ? setMeant(exceptSet, setting) : followsCountry && countrySet(setting)?.name
  if (!name) return moving
  if (!nthWorkdays) return { ...moving, exclude: [name] }
  // A holiday is not a working day, so the month still has a last one.
  const isFromEnd = countsFromEnd({ nthWorkdays })
  if (isFromEnd && nthWorkdays.some((place) => place > 0)) throw refusal(msg('Those dates need a job each.'))
  return { exclude: [name], onExcluded: isFromEnd ? 'before' : 'after' }
}
