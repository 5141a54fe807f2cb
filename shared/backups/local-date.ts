import { MINUTE_MS } from '../duration'
import { calendarDate, msg, type Text } from '../messages/text'

/** "13 January 2027", in this computer's zone. */
function localDate(ms: number): Text {
  const wallMs = ms - new Date(ms).getTimezoneOffset() * MINUTE_MS
  return calendarDate(wallMs, { day: 'numeric', month: 'long', year: 'numeric' })
}

/** "2 January 2027 to 4 January 2027", or the one day. */
export function localDates(oldestAt: number, newestAt: number): Text {
  const [from, to] = [localDate(oldestAt), localDate(newestAt)]
  const isOneDay = new Date(oldestAt).toDateString() === new Date(newestAt).toDateString()
  return isOneDay ? from : msg('{from} to {to}', { from, to })
}
