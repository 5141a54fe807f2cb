// A holiday calendar fills the date set of its name. The user may add to that set and take from it, and a refresh
// changes only what the calendar itself has changed.
import type { ExclusionSet } from '../../../shared/schedule'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import type { FoundHolidays } from '../../transfer/ical/holidays'

/** Whether an entry of a date set has a day on or after `today`. A yearly one always has. */
export function isToCome(entry: string, today: string): boolean {
  const lastDay = entry.split('..').at(-1) ?? ''
  return lastDay.length < today.length || lastDay >= today
}

/** The sets with the calendar's days, and the entries that it has given by then. */
export function withHolidays(
  sets: ExclusionSet[],
  calendar: StoredCalendar,
  found: FoundHolidays,
  today: string,
): { exclusionSets: ExclusionSet[]; given: StoredCalendar['given'] } {
  const before = sets.find(({ name }) => name === calendar.name)
  const follow = (key: 'dates' | 'workdays'): { entries: string[]; given: string[] } => {
    const earlier = new Set(before && calendar.given?.[key])
    // Calendars drop past years, and an event that cannot be read may still be there. Neither cancels a holiday.
    const kept = [...earlier].filter((entry) => !found.isWhole || !isToCome(entry, today))
    const given = new Set([...kept, ...found[key]])
    const staying = (before?.[key] ?? []).filter((entry) => given.has(entry) || !earlier.has(entry))
    const added = found[key].filter((entry) => !earlier.has(entry))
    return { entries: [...new Set([...staying, ...added])], given: [...given].sort() }
  }
  const dates = follow('dates')
  const workdays = follow('workdays')

  // Without `knownUntil`, a set that has been filled before was declared complete. Only new days undo that.
  const hasNewDays = !before || dates.given.some((entry) => !calendar.given?.dates.includes(entry))
  const ends = [before?.knownUntil, hasNewDays ? found.knownUntil : undefined].filter((day) => day !== undefined)
  const set: ExclusionSet = {
    name: calendar.name,
    dates: dates.entries,
    workdays: workdays.entries.length > 0 ? workdays.entries : undefined,
    country: before?.country ?? (sets.some(({ country }) => country) ? undefined : found.country),
    knownUntil: ends.sort().at(-1),
  }
  return {
    exclusionSets: before ? sets.with(sets.indexOf(before), set) : [...sets, set],
    given: { dates: dates.given, workdays: workdays.given },
  }
}
