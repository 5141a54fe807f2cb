import { MINUTE_MS } from '../duration'
import { calendarDate, type Text } from '../messages/text'

/** "13 January 2027", in this computer's zone. */
export function localDate(ms: number): Text {
  const wallMs = ms - new Date(ms).getTimezoneOffset() * MINUTE_MS
  return calendarDate(wallMs, { day: 'numeric', month: 'long', year: 'numeric' })
}
