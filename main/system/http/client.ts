// Every web request of Tickwheel's is made through `request`. It uses the system's proxy and certificates, and runs in a
// helper process, so that a slow name lookup or server ties up nothing of the scheduler's. An address may be a secret,
// so no error quotes it.
import { SECOND_MS } from '../../../shared/duration'
import { duration, msg, sentences, size, type Text } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import { HelperPool, HelperTimeout } from '../helper-process'
import type { HttpFunctions, HttpRequest, Validators } from './http.helper'

export type { HttpRequest, Validators }

const TIME_LIMIT_MS = 20 * SECOND_MS

interface HttpOptions {
  /** For the whole request, with its redirects and its answer. 20 seconds by default. */
  timeoutMs?: number
  signal?: AbortSignal
}

export interface HttpAnswer {
  status: number
  /** With names in lower case. */
  headers: Record<string, string>
  body: Buffer
  validators: Validators
}

/** No answer came. The server may have acted on the request all the same. */
export class Unreachable extends Failure {}

const helpers = new HelperPool<HttpFunctions>('http')

export function checkAddress(url: string, field?: string): void {
  if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol))
    throw new InvalidInput(msg('The address must start with http:// or https://.'), field)
}

function unreachable(cause: string, isProxied: boolean): Unreachable {
  if (/CERT|UNABLE_TO_VERIFY/.test(cause))
    return new Unreachable(msg('This computer does not trust the server’s certificate ({cause}).', { cause }))
  if (isProxied) return new Unreachable(msg('The server could not be reached through the proxy ({cause}).', { cause }))
  return new Unreachable(msg('The server could not be reached ({cause}).', { cause }))
}

/** Gives the answer whatever its status. */
export async function request(asked: HttpRequest, options: HttpOptions = {}): Promise<HttpAnswer> {
  const { timeoutMs = TIME_LIMIT_MS, signal } = options
  checkAddress(asked.url)
  const result = await helpers.call('request', asked, { timeoutMs, signal }).catch((error: unknown) => {
    if (!(error instanceof HelperTimeout)) throw error
    throw new Unreachable(msg('No answer came within {time}.', { time: duration(timeoutMs) }))
  })
  if ('cause' in result) throw unreachable(result.cause, result.isProxied)
  const { status, headers, body, isCut } = result
  if (isCut && asked.maxBytes !== undefined)
    throw new Failure(msg('The answer is larger than {size}.', { size: size(asked.maxBytes) }))
  return { status, headers, body, validators: { etag: headers.etag, lastModified: headers['last-modified'] } }
}

function adviceOn(status: number): Text | undefined {
  if (status < 400) return msg('It redirects elsewhere: give the final address.')
  if (status === 401 || status === 403) return msg('Check the address, and its token or password.')
  if (status === 404 || status === 410) return msg('Check the address.')
  return status === 429 ? msg('It asks for fewer messages.') : undefined
}

/** What to tell the user of a status that is no success. */
export function statusText(status: number): Text {
  return sentences(msg('The server answered with status {status}.', { status }), adviceOn(status))
}

/** How long the server asks us to wait, or 0. Retry-After is a number of seconds or a date (RFC 9110). */
export function retryAfterMs({ headers }: HttpAnswer): number {
  const asked = headers['retry-after'] ?? ''
  const askedMs = /^\d+$/.test(asked) ? Number(asked) * SECOND_MS : Date.parse(asked) - Date.now()
  return askedMs > 0 ? askedMs : 0
}
