// Setting up a phone: its topic, and the words that the window and the command line share.
import type { PhoneView } from './channels'
import { msg, type Text } from './messages/text'

export const PUBLIC_SERVER = 'https://ntfy.sh'
/** Without l, o, 0 and 1, since on an iPhone the topic may be typed. */
const LETTERS = 'abcdefghijkmnpqrstuvwxyz23456789'

/** Whoever knows a topic can read it, so it has 140 random bits. */
export function newTopic(): string {
  const letters = Array.from(crypto.getRandomValues(new Uint8Array(28)), (byte) => LETTERS[byte % LETTERS.length])
  return `tickwheel${letters.join('').replace(/.{4}/g, '-$&')}`
}

/** A bare name means https. Undefined if it is no address. */
export function topicAddress(server: string, topic: string): URL | undefined {
  const address = server.includes('://') ? server : `https://${server}`
  if (!URL.canParse(address)) return undefined
  const url = new URL(address)
  url.pathname = `${url.pathname.replace(/\/$/, '')}/${topic}`
  return /^https?:$/.test(url.protocol) ? url : undefined
}

/** Opens ntfy's Android app, and subscribes it. */
export function androidLink({ protocol, host, pathname }: URL): string {
  return `ntfy://${host}${pathname}?display=Tickwheel${protocol === 'http:' ? '&secure=false' : ''}`
}

export function whatLeaves({ host }: URL): Text {
  return msg(
    'The names, messages, links and times of your reminders go to {host}, up to three days ahead. So do alerts, with a failed script’s last lines and this computer’s name. Whoever runs the server or knows the topic can read them.',
    { host },
  )
}

/** `timeText` writes a time as the reader's side does. */
export function coverage(
  { ahead, coveredUntil, isLeaving }: PhoneView,
  timeText: (ms: number) => Text,
): Text | undefined {
  if (isLeaving)
    return msg('Being removed. {ahead, plural, one {# reminder is} other {# reminders are}} still to be cancelled.', {
      ahead,
    })
  if (coveredUntil === undefined) return undefined
  return msg('Rings without this computer until {time}.', { time: timeText(coveredUntil) })
}
