import { createHash } from 'node:crypto'
import { isCalendarAddress, NO_ADDRESS } from '../../../shared/calendars'
import { MINUTE_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import { Failure, InvalidInput } from '../../../shared/problem'
import { request, statusText, Unreachable, type HttpAnswer, type Validators } from '../../system/http/client'

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/

/** One version of a calendar. */
export interface Version {
  validators?: Validators
  /** Of its bytes, for a server that has no validators. */
  digest?: string
}

/** webcal is https. Only on this computer itself, where nobody can listen in, may it also be plain http. */
async function answerFrom(
  address: string,
  validators: Validators | undefined,
  signal: AbortSignal,
): Promise<HttpAnswer> {
  const url = address.trim().replace(/^webcals?:/i, 'https:')
  if (!isCalendarAddress(url)) throw new InvalidInput(NO_ADDRESS, 'url')
  const headers = { accept: 'text/calendar, */*;q=0.1' }
  const get = (url: string): Promise<HttpAnswer> =>
    request({ url, headers, validators, maxBytes: LIMITS.importBytes }, { timeoutMs: MINUTE_MS, signal })
  try {
    return await get(url)
  } catch (error) {
    const mayBePlain = /^\s*webcal:/i.test(address) && LOOPBACK.test(new URL(url).hostname)
    if (!mayBePlain || !(error instanceof Unreachable)) throw error
    return get(url.replace('https:', 'http:'))
  }
}

/** The calendar's bytes, or nothing if they are still those of the `known` version. */
export async function download(
  address: string,
  known: Version,
  signal: AbortSignal,
): Promise<{ base64: string; version: Version } | undefined> {
  const { status, body, validators } = await answerFrom(address, known.validators, signal)
  if (status === 304 && known.validators) return undefined
  if (status !== 200) throw new Failure(statusText(status))
  const digest = createHash('sha256').update(body).digest('hex')
  return digest === known.digest ? undefined : { base64: body.toString('base64'), version: { validators, digest } }
}
