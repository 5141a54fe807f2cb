// Early reminders. They are stored as lengths, so "the night before" is measured back from the reminder's first time.
import { DAY_MS, durationText, HOUR_MS } from '../../../shared/duration'
import { day, duration, msg, type Text } from '../../../shared/messages/text'
import { traitsOf, type Schedule } from '../../../shared/schedule'
import { clockWords } from '../../schedule/words'
import { toLocal } from '../../schedule/zones/zone'
import type { Facts, Lead } from '../facts'
import { refusal } from '../line'
import { roughMs } from '../span'
import { firstSlotOf, localText, midnightOf, resolveDate, weekdayAt, type Setting } from './dates'
import { timesOfDay } from './hours'

/** For "that morning", where the reminder is due before the morning's usual hour. */
const SAME_PART_LEAD_MS = HOUR_MS

function dayOfWarning({ length, at = {} }: Lead, dueDay: number, setting: Setting): number {
  const [[date], [weekday]] = [at.dates ?? [], at.weekdays ?? []]
  if (date) return resolveDate(date, midnightOf(toLocal(setting.zone, setting.nowMs)), setting)
  if (weekday !== undefined) return dueDay - ((weekdayAt(dueDay) - weekday + 7) % 7) * DAY_MS
  return dueDay - roughMs(length)
}

function leadsMs(lead: Lead, dueLocal: number | undefined, setting: Setting): number[] {
  const { length, at } = lead
  if (!at) return [roughMs(length)]
  if (dueLocal === undefined) return []
  const warningDay = dayOfWarning(lead, midnightOf(dueLocal), setting)
  const named = timesOfDay(at, setting)
  return (named.length > 0 ? named : [dueLocal % DAY_MS]).map((timeMs) => {
    const leadMs = Math.round((dueLocal - warningDay - timeMs) / 1000) * 1000
    if (leadMs > 0) return leadMs
    if (!at.times && warningDay === midnightOf(dueLocal)) return SAME_PART_LEAD_MS
    throw refusal(msg('An early reminder has to come before the reminder itself.'))
  })
}

function warningNote(leadMs: number, dueLocal: number | undefined, nowLocal: number, schedule: Schedule): Text {
  const length = duration(leadMs)
  if (dueLocal === undefined) return msg('Early reminder {length} before.', { length })
  const local = dueLocal - leadMs
  if (local > nowLocal)
    return msg('Early reminder {length} before: {day} at {time}.', {
      length,
      day: day(localText(local).slice(0, 10)),
      time: clockWords(local),
    })
  return traitsOf(schedule).isSingle
    ? msg('It is too late for an early reminder {length} before.', { length })
    : msg('Early reminder {length} before, but too late for the first time.', { length })
}

/** The lengths to store. Each gets a note of its own, which says when it first rings. */
export function warningsOf({ warnBefore = [], zone }: Facts, schedule: Schedule, given: Setting): string[] {
  const setting = { ...given, zone: zone ?? given.zone }
  const dueMs = firstSlotOf(schedule, setting)
  const dueLocal = dueMs === undefined ? undefined : toLocal(setting.zone, dueMs)
  const lengths = [...new Set(warnBefore.flatMap((lead) => leadsMs(lead, dueLocal, setting)))]
  const nowLocal = toLocal(setting.zone, setting.nowMs)
  for (const leadMs of lengths) setting.notes.push(warningNote(leadMs, dueLocal, nowLocal, schedule))
  return lengths.map(durationText)
}
