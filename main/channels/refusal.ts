// Whether a server took a message, and if not, whether it ever will.
import { unescape } from 'node:querystring'
import { CHANNEL_FORMATS, guessFormat, type Refusal, type Reply } from '../../shared/channel-formats'
import type { ChannelInput } from '../../shared/channels'
import { SECOND_MS } from '../../shared/duration'
import { msg, sentences, type Text } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { shortened } from '../../shared/words'
import { withSecretsMasked } from '../store/logs/mask'
import { retryAfterMs, statusText, type HttpAnswer } from '../system/http/client'

const CAUSE_LENGTH = 200
/** The statuses that speak of the message itself: it is malformed, too large or not acceptable. */
const FINAL_STATUSES = [400, 413, 414, 422]

export type Destination = Pick<ChannelInput, 'format' | 'target' | 'token'>

/** The server answered, and did not take the message. */
export class DeliveryFailure extends Failure {
  constructor(
    text: Text,
    readonly status: number,
    /** Trying the same message again is of no use. */
    readonly isFinal: boolean,
    /** How long the server asked us to wait. */
    readonly retryAfterMs: number,
  ) {
    super(text)
  }
}

export function replyOf(text: string): Reply {
  try {
    return Object(JSON.parse(text))
  } catch {
    return {}
  }
}

/** A server's words may quote the address, any long part of which may be its secret. */
function quoted(words: string, { target, token = '' }: Destination): Text | undefined {
  const { pathname, search, password } = new URL(target)
  const parts = unescape(`${pathname}/${search}`).match(/[^/?&=]{8,}/g) ?? []
  const masked = withSecretsMasked(words, [...parts, token, unescape(password)].filter(Boolean))
  const cause = shortened(masked.replace(/\s+/g, ' ').trim(), CAUSE_LENGTH)
  return cause ? msg('It said: {cause}', { cause }) : undefined
}

/** A service refuses in its own way, whichever format it was sent. An `errcode` has one meaning everywhere. */
function refusalIn(reply: Reply, { format, target }: Destination): Refusal | undefined {
  const service = guessFormat(target) ?? (reply.errcode ? 'wecom' : undefined)
  const read = CHANNEL_FORMATS[format].refusalIn ?? (service && CHANNEL_FORMATS[service].refusalIn)
  return read?.(reply)
}

/** Throws unless the answer says that the message was taken. */
export function checkTaken(answer: HttpAnswer, destination: Destination): void {
  const { status } = answer
  const reply = replyOf(answer.body.toString())
  const refusal = refusalIn(reply, destination)
  if (status < 300 && !refusal) return
  const words = refusal?.cause || [reply.error, reply.message].find((each) => typeof each === 'string')
  const headline = status < 300 ? msg('The server did not take the message.') : statusText(status)
  const isFinal = (status < 300 || FINAL_STATUSES.includes(status)) && !refusal?.mayPass
  // Discord and Telegram name the wait in their answer.
  const askedSeconds = Number(reply.retry_after ?? Object(reply.parameters).retry_after) || 0
  const waitMs = Math.max(retryAfterMs(answer), askedSeconds * SECOND_MS)
  throw new DeliveryFailure(sentences(headline, quoted(words ?? '', destination)), status, isFinal, waitMs)
}
