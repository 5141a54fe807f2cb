// A ring as an ntfy message, with its two buttons.
//
// Done writes the message's stamp to a second topic, which no phone follows. It is written as far ahead as the server
// allows: it can be read at once all the same, and is then kept for days and not hours. Snooze needs no computer. It
// carries a copy of the message, which it hands to the server for later.
import { createHash, randomBytes } from 'node:crypto'
import { fitted, titleLine } from '../../../shared/alert-text'
import { SECOND_MS } from '../../../shared/duration'
import { t } from '../../../shared/messages/say'
import { shortened } from '../../../shared/words'
import type { Abilities } from '../../store/phone'
import { ANSWER_TAG, type Listed, type Message, type Topic } from './ntfy'
import type { Ring } from './plan'

const SNOOZE = '10m'
/** Each copy holds the next, so their number is limited. */
const MOST_SNOOZES = 3
const TITLE_LENGTH = 100
const LINK_LENGTH = 300
/** The length of the text in a copy. */
const COPY_LENGTH = 60
/** Android is sent the buttons as a text inside JSON, and takes 4,000 bytes with ntfy's own fields. */
const SIZE_LIMIT = { max: 3700, size: (json: string) => Buffer.byteLength(JSON.stringify(json)) }

const hash = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 20)

/** A later message with this id replaces the earlier one, on the server and on the screen. */
export const sequenceIdOf = (key: string): string => hash(key)

/** Differs whenever the message would. */
export function digestOf({ title, message, link, isUrgent }: Ring, abilities: Abilities | undefined): string {
  return hash(JSON.stringify([title, message, link, isUrgent, abilities?.canAnswer, abilities?.canSnooze]))
}

/** It ends with how far ahead Done is written, from which the time of the press follows. */
export function newStamp({ reachMs }: Abilities): string {
  return `done ${randomBytes(9).toString('base64url')} ${reachMs / SECOND_MS}`
}

const delaySeconds = (stamp: string): number => Number(stamp.split(' ').at(-1))

export function pressedAt({ time }: Listed, stamp: string): number {
  return (time - delaySeconds(stamp)) * SECOND_MS
}

export function messageOf(ring: Ring, stamp: string, topic: Topic, { canAnswer, canSnooze }: Abilities): Message {
  const doneUrl = `${topic.server}/${topic.answers}?in=${delaySeconds(stamp)}s&tags=${ANSWER_TAG}`
  const done = { action: 'http', label: t('Done'), url: doneUrl, method: 'POST', body: stamp, clear: true }

  function build(length: number, snoozes: number): Message {
    const message = {
      topic: topic.name,
      sequence_id: sequenceIdOf(ring.key),
      title: shortened(titleLine(ring), TITLE_LENGTH),
      message: shortened(ring.message, length),
      priority: ring.isUrgent ? 5 : 4,
      click: ring.link && ring.link.length <= LINK_LENGTH ? ring.link : undefined,
    }
    if (!canAnswer) return message
    if (snoozes === 0) return { ...message, actions: [done] }
    const copy = { ...build(Math.min(length, COPY_LENGTH), snoozes - 1), delay: SNOOZE, tags: [ANSWER_TAG] }
    const snooze = { ...done, label: t('Snooze'), url: `${topic.server}/`, body: JSON.stringify(copy) }
    return { ...message, actions: [done, snooze] }
  }

  // Snoozes after the first give way to the text.
  let snoozes = canSnooze ? MOST_SNOOZES : 0
  const whole = ring.message.length
  while (snoozes > 1 && SIZE_LIMIT.size(JSON.stringify(build(whole, snoozes))) > SIZE_LIMIT.max) snoozes--
  return JSON.parse(fitted(whole, SIZE_LIMIT, (length) => JSON.stringify(build(length, snoozes))))
}
