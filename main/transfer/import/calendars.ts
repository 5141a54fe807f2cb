// The subscriptions of a job set, beside those that are here. One that is here and has its address is left alone.
import { NEEDS_ADDRESS, type ExportedCalendar } from '../../../shared/calendars'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { folded } from '../../../shared/words'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'

export function calendarsToSave(incoming: ExportedCalendar[], existing: StoredCalendar[]): ExportedCalendar[] {
  const byName = new Map(incoming.map((calendar) => [folded(calendar.name), calendar]))
  return [...byName].flatMap(([name, calendar]) => {
    const here = existing.find((each) => folded(each.name) === name)
    return !here || (calendar.url && !here.secrets) ? calendar : []
  })
}

export function noteOnCalendar({ name, url }: ExportedCalendar): Text {
  const added = msg('The calendar "{name}" is added.', { name })
  if (!url) return sentences(added, NEEDS_ADDRESS)
  return sentences(added, msg('It will be fetched from {host}.', { host: new URL(url).hostname }))
}
