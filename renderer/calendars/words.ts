import { contentOf, troubleOf, type CalendarView } from '../../shared/calendars'
import { say, t } from '../../shared/messages/say'
import { sentences } from '../../shared/messages/text'
import { formatWhen } from '../lib/format'

/** "12 reminders to come · updated today 14:00". */
export function detailOf(calendar: CalendarView): string {
  const { checkedAt, trouble } = calendar
  const content = say(contentOf(calendar))
  return checkedAt && !trouble ? t('{content} · updated {time}', { content, time: formatWhen(checkedAt) }) : content
}

/** What keeps the calendar, or some of its events, from being followed. */
export function errorOf(calendar: CalendarView): string | undefined {
  const notes = calendar.holidays ? [] : calendar.notes
  return say(sentences(troubleOf(calendar, formatWhen), ...notes)) || undefined
}
