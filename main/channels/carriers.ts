// The two ways in which a payload leaves: as a web request, or as the input of a command.
import { createHmac, randomUUID } from 'node:crypto'
import { CHANNEL_FORMATS } from '../../shared/channel-formats'
import type { Alert } from '../../shared/channels'
import { SECOND_MS } from '../../shared/duration'
import { duration, msg, sentences } from '../../shared/messages/text'
import { Failure, InvalidInput } from '../../shared/problem'
import { shortened } from '../../shared/words'
import { runInShell } from '../actions/script/launch'
import { settingOf } from '../actions/script/setting'
import { SecretMask } from '../store/logs/mask'
import { checkAddress, request } from '../system/http/client'
import { secretsIn } from '../transfer/inline-secrets'
import { checkTaken, type Destination } from './refusal'

const TIME_LIMIT_MS = 20 * SECOND_MS
const OUTPUT_LENGTH = 300
const ADDRESS = /https?:\/\/[^\s'";|<>)]+/g

interface Carrier {
  /** Refuses what can never work. No message quotes the target, which is a secret. */
  check(destination: Destination): void
  send(destination: Destination, alert: Alert, signal: AbortSignal): Promise<void>
}

const hmac = (key: string, text: string): string => createHmac('sha256', key).update(text).digest('base64')

const http: Carrier = {
  check({ format, target }) {
    checkAddress(target, 'target')
    const fault = CHANNEL_FORMATS[format].faultOf?.(new URL(target))
    if (fault) throw new InvalidInput(fault, 'target')
  },

  async send(destination, alert, signal) {
    const { target, token } = destination
    const format = CHANNEL_FORMATS[destination.format]
    const url = new URL(target)
    const signing = token && format.signs ? { secret: token, nowMs: Date.now(), hmac } : undefined
    const { body, contentType, fields = {} } = format.payload(alert, { url, signing })
    const headers: Record<string, string> = { 'content-type': contentType }
    if (token && !signing) headers.authorization = `Bearer ${token}`
    for (const [name, value] of Object.entries(fields))
      if (signing || !url.searchParams.has(name)) url.searchParams.set(name, value)
    checkTaken(await request({ url: url.href, method: 'POST', headers, body }, { signal }), destination)
  },
}

const command: Carrier = {
  check({ token }) {
    if (token) throw new InvalidInput(msg('A command takes no token.'), 'token')
  },

  async send({ format, target }, alert, signal) {
    const { body, fields } = CHANNEL_FORMATS[format].payload(alert, {})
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
  const { carrier } = CHANNEL_FORMATS[destination.format]
  const limit = AbortSignal.timeout(TIME_LIMIT_MS)
  try {
    await CARRIERS[carrier].send(destination, alert, AbortSignal.any([stop, limit]))
  } catch (error) {
    throw limit.aborted ? new Failure(msg('No answer came within {time}.', { time: duration(TIME_LIMIT_MS) })) : error
  }
}
