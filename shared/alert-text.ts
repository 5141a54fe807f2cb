// An alert as plain text, within what a service takes.
import type { Alert } from './channels'
import { shortened } from './words'

const TITLE_LENGTH = 200

export interface TextLimit {
  max: number
  /** As the service counts it, once it is escaped. */
  size(text: string): number
}

/** A title may become a header line, so it must hold nothing that could end one. */
export function titleLine({ title }: Pick<Alert, 'title'>): string {
  return shortened(title.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' '), TITLE_LENGTH)
}

/** "2027-01-13 14:20" on this computer's clock. Swedish writes it so. */
export function localTimeOf({ time }: Pick<Alert, 'time'>): string {
  return new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
}

/** The end of a text, which in a script's output says the most. */
function ending(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(text.length - length + 1).replace(/^[\udc00-\udfff]/, '')}`
}

/** The text that `make` gives for the greatest length at which it fits, or nearly so. */
export function fitted(length: number, { max, size }: TextLimit, make: (length: number) => string): string {
  let text = make(length)
  for (let kept = Math.min(length, max); size(text) > max && kept > 1; kept = Math.floor(kept * 0.95)) text = make(kept)
  return text
}

function compose(alert: Alert, title: 'first' | 'apart', length: number): string {
  const { message, output = '', host } = alert
  // It names the program, so that a bot which wants a keyword in each message can be given this one.
  const footer = `— Tickwheel, ${host}, ${localTimeOf(alert)}`
  const parts = [title === 'first' && titleLine(alert), shortened(message, length), ending(output, length), footer]
  return parts.filter(Boolean).join('\n\n')
}

export function fitsWhole(alert: Alert, { max, size }: TextLimit): boolean {
  return size(compose(alert, 'first', Infinity)) <= max
}

/** With the title `apart`, the service has a field of its own for that. */
export function alertText(alert: Alert, limit: TextLimit, title: 'first' | 'apart' = 'first'): string {
  const longest = Math.max(alert.message.length, alert.output?.length ?? 0)
  return fitted(longest, limit, (length) => compose(alert, title, length))
}
