// The two ways in which a payload leaves: as a web request, or as the input of a command.
import { randomUUID } from 'node:crypto'
import { CHANNEL_FORMATS, type Alert, type ChannelInput, type Payload } from '../../shared/channels'
import { SECOND_MS } from '../../shared/duration'
import { duration, msg, sentences, type Text } from '../../shared/messages/text'
import { Failure, InvalidInput } from '../../shared/problem'
import { shortened } from '../../shared/words'
import { runInShell } from '../actions/script/launch'
import { settingOf } from '../actions/script/setting'
import { SecretMask } from '../store/logs/mask'
import { checkAddress, request, retryAfterMs, statusText } from '../system/http/client'
import { secretsIn } from '../transfer/inline-secrets'

const TIME_LIMIT_MS = 20 * SECOND_MS
const OUTPUT_LENGTH = 300
const ADDRESS = /https?:\/\/[^\s'";|<>)]+/g

export type Destination = Pick<ChannelInput, 'format' | 'target' | 'token'>

export class DeliveryFailure extends Failure {
  constructor(
    text: Text,
    /** How long the server asked us to wait. */
    readonly retryAfterMs: number = 0,
  ) {
    super(text)
  }
}

interface Carrier {
  /** Refuses what can never work. No message quotes the target, which is a secret. */
  check(destination: Destination): void
  send(destination: Destination, payload: Payload, signal: AbortSignal): Promise<void>
}

const http: Carrier = {
  check: ({ target }) => checkAddress(target, 'target'),

  async send({ target, token }, { body, contentType, fields = {} }, signal) {
    const url = new URL(target)
    const headers: Record<string, string> = { 'content-type': contentType }
    if (token) headers.authorization = `Bearer ${token}`
    for (const [name, value] of Object.entries(fields))
      if (!url.searchParams.has(name)) url.searchParams.set(name, value)

    const answer = await request({ url: url.href, method: 'POST', headers, body }, { signal })
    if (answer.status >= 300) throw new DeliveryFailure(statusText(answer.status), retryAfterMs(answer))
  },
}

const command: Carrier = {
  check({ token }) {
    if (token) throw new InvalidInput(msg('A command takes no token.'), 'token')
  },

  async send({ target }, { body, fields }, signal) {
    const setting = await settingOf({}, { ...fields, TICKWHEEL_RUN: `channel-${randomUUID()}` })
    // A shell's error may quote the command, or the address in it.
    const mask = new SecretMask([target, ...secretsIn(target), ...(target.match(ADDRESS) ?? [])])
    let output = ''
    const keep = (bytes: Buffer): void => void (output = shortened(output + bytes, OUTPUT_LENGTH))
    const write = (bytes: Uint8Array): void => keep(mask.push(Buffer.from(bytes)))
    const launch = { ...setting, command: target, stdin: body, signal, graceMs: SECOND_MS, endsAtExit: true, write }
    const { code, signal: killedBy } = await runInShell(launch)
    keep(mask.end())
    if (code !== 0)
      throw new Failure(
        sentences(msg('The command ended with {status}.', { status: code ?? killedBy ?? '' }), output.trim()),
      )
  },
}

const CARRIERS = { http, command }

export function checkDestination(destination: Destination): void {
  CARRIERS[CHANNEL_FORMATS[destination.format].carrier].check(destination)
}

/** Settles once the other side has taken the alert, and otherwise rejects with the cause. */
export async function send(destination: Destination, alert: Alert, stop: AbortSignal): Promise<void> {
  const { carrier, payload } = CHANNEL_FORMATS[destination.format]
  const limit = AbortSignal.timeout(TIME_LIMIT_MS)
  try {
    await CARRIERS[carrier].send(destination, payload(alert), AbortSignal.any([stop, limit]))
  } catch (error) {
    throw limit.aborted ? new Failure(msg('No answer came within {time}.', { time: duration(TIME_LIMIT_MS) })) : error
  }
}
