// The inside of client.ts.
import { setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net'
import { unescape } from 'node:querystring'
import { Agent, fetch, ProxyAgent, type Dispatcher, type Response } from 'undici'
import { SECOND_MS } from '../../../shared/duration'
import { errorCode } from '../files'
import { serveHelper } from '../helper-main'
import type { ProxySettings } from '../operating-system'
import { trustedCertificates } from './certificates'
import { proxyFor, proxySettings } from './proxy'

const UNASKED_BYTES = 64_000

// Node gives up on each of a host's addresses but the last after 250 ms, in which a distant server cannot answer.
setDefaultAutoSelectFamilyAttemptTimeout(3 * SECOND_MS)

/** What a server said of the version that it sent. */
export interface Validators {
  etag?: string
  lastModified?: string
}

export interface HttpRequest {
  /** A name and password in it are sent as basic authentication. */
  url: string
  /** GET by default. Only a GET follows redirects: for the others, that would drop the body or hand it to another host. */
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE'
  /** With names in lower case. */
  headers?: Record<string, string>
  body?: string
  /** A longer answer, once unpacked, is an error. Without this, only the first 64 kB of an answer are read. */
  maxBytes?: number
  /** From an earlier answer. The status is then 304 if nothing has changed. */
  validators?: Validators
}

type Result =
  | { status: number; headers: Record<string, string>; body: Buffer; isCut: boolean }
  | { cause: string; isProxied: boolean }

// This process ends soon after its last request, so a change of these settings is seen by the next one.
const settings = proxySettings()
// Each address on a path of redirects takes its own route.
const routes = settings.then((proxies) => new Agent({ factory: (origin) => routeTo(new URL(origin), proxies) }))

function routeTo(url: URL, proxies: ProxySettings | undefined): Dispatcher {
  const uri = proxyFor(url, proxies)
  const isEncrypted = url.protocol === 'https:' || uri?.startsWith('https:')
  const tls = isEncrypted ? { secureContext: trustedCertificates() } : {}
  // Many proxies open a tunnel to port 443 alone, so a plain request is handed to them as it is.
  return uri ? new ProxyAgent({ uri, proxyTunnel: false, requestTls: tls, proxyTls: tls }) : new Agent({ connect: tls })
}

function headersOf({ headers, validators }: HttpRequest, { username, password }: URL): Record<string, string> {
  const all: Record<string, string> = { 'user-agent': 'Tickwheel' }
  if (username || password)
    all.authorization = `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`
  if (validators?.etag) all['if-none-match'] = validators.etag
  if (validators?.lastModified) all['if-modified-since'] = validators.lastModified
  return { ...all, ...headers }
}

async function bodyOf(response: Response, maxBytes: number): Promise<{ body: Buffer; isCut: boolean }> {
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk)
    bytes += chunk.length
    if (bytes > maxBytes) break
  }
  return { body: Buffer.concat(chunks, Math.min(bytes, maxBytes)), isCut: bytes > maxBytes }
}

/** The innermost error says the most. Its code is preferred, because a system error's message quotes the host. */
function causeOf(error: unknown): string {
  const { cause, message } = error as Error
  if (cause instanceof Error) return causeOf(cause)
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(message)?.[1]
  return proxyStatus ?? errorCode(error) ?? (/^[a-z ]+$/i.test(message) ? message : 'ERR_FAILED')
}

const functions = {
  async request(asked: HttpRequest): Promise<Result> {
    const { method = 'GET', body, maxBytes = UNASKED_BYTES } = asked
    const url = new URL(asked.url)
    const headers = headersOf(asked, url)
    url.username = ''
    url.password = ''
    const dispatcher = await routes
    try {
      const redirect = method === 'GET' ? 'follow' : 'manual'
      const response = await fetch(url, { method, headers, body, redirect, dispatcher })
      const content = await bodyOf(response, maxBytes)
      return { status: response.status, headers: Object.fromEntries(response.headers), ...content }
    } catch (error) {
      return { cause: causeOf(error), isProxied: proxyFor(url, await settings) !== undefined }
    }
  },
}

export type HttpFunctions = typeof functions
serveHelper(functions)
