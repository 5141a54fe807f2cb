// The browser's carrier. Everything lies under /TOKEN/: the window's files, `call` and `events`. The token is part
// of the address and never a cookie, because a browser sends a cookie to every port of the host.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import sirv from 'sirv'
import type { CallName, Connection } from '../../shared/api'
import { DAY_MS, MINUTE_MS } from '../../shared/duration'
import { LIMITS } from '../../shared/limits'
import { say } from '../../shared/messages/say'
import { msg, type Text } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { hasCode } from '../system/files'
import { CONTENT_POLICY } from './content-policy'
import { forwardEvents } from './events'

export interface WebHost {
  /** Holds the token: whoever has it can run commands. */
  windowUrl: string
  answerWith(service: Connection): void
  close(): void
}

const HEADERS = new Map([
  ['Content-Security-Policy', CONTENT_POLICY],
  ['Referrer-Policy', 'same-origin'],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Cache-Control', 'no-store'],
])

/** Keeps strangers who only open connections from using up the descriptors that the journal and scripts need. */
const MAX_CONNECTIONS = 256

function refuse(response: ServerResponse, status: number, message: Text): void {
  response
    .writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', Connection: 'close' })
    .end(`${say(message)}\n`)
}

/** A page elsewhere can make the browser call us, under our name or under its own once that resolves to 127.0.0.1. */
function isForeign({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const ours = ['127.0.0.1', 'localhost'].some((name) => host === new URL(`http://${name}:${socket.localPort}`).host)
  return !ours || (origin !== undefined && origin !== `http://${host}`)
}

function isSame(given: Buffer, token: Buffer): boolean {
  return given.length === token.length && timingSafeEqual(given, token)
}

async function answerCall(service: Connection, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Node holds a body to the length that it declares, so this check is the limit.
  const length = request.headers['content-length']
  if (length === undefined) return refuse(response, 411, msg('A call must state its length.'))
  if (Number(length) > LIMITS.requestBytes)
    return refuse(
      response,
      413,
      msg('This is larger than the limit of {limit} MB.', { limit: LIMITS.requestBytes / 2 ** 20 }),
    )
  const body = (await json(request).catch(() => null)) as { name?: unknown; input?: never } | null
  if (typeof body?.name !== 'string') return refuse(response, 400, msg('A call is JSON with a name and an input.'))
  const reply = await service.call(body.name as CallName, body.input as never)
  response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(reply))
}

function streamEvents(service: Connection, response: ServerResponse): void {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders()
  forwardEvents(service, response, (event) => `data: ${JSON.stringify(event)}\n\n`)
}

/** Port 0 takes any free one. */
export async function startWebHost(rendererFolder: string, port: number): Promise<WebHost> {
  const token = randomBytes(24).toString('base64url')
  // `dev` looks each file up when it is asked for. Otherwise one that an upgrade has removed would end the process.
  const sendFile = sirv(rendererFolder, { dev: true })

  function answer(service: Connection, request: IncomingMessage, response: ServerResponse): void {
    response.setHeaders(HEADERS)
    if (isForeign(request)) return refuse(response, 403, msg('Tickwheel answers only its own window.'))
    const [, given = '', path] = /^\/([^/]*)(\/.*)$/.exec(request.url ?? '') ?? []
    if (!isSame(Buffer.from(given), Buffer.from(token)))
      return refuse(
        response,
        401,
        msg('The address of this window changes at each start. Open it with: tickwheel open'),
      )
    // A restore may take hours to answer, and an event stream never ends.
    request.socket.setTimeout(0)
    if (request.method === 'POST' && path === '/call') {
      void answerCall(service, request, response)
      return
    }
    if (request.method !== 'GET') return refuse(response, 405, msg('This method is not allowed.'))
    if (path === '/events') return streamEvents(service, response)
    request.url = path
    // No file here is large, and sirv throws on a range that runs backwards.
    delete request.headers.range
    sendFile(request, response, () => refuse(response, 404, msg('There is no such file.')))
  }

  // A timer for each connection, in place of Node's sweep, which would wake an idle process twice a minute.
  const server = createServer({ connectionsCheckingInterval: DAY_MS }).setTimeout(MINUTE_MS)
  server.maxConnections = MAX_CONNECTIONS
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw hasCode(error, 'EADDRINUSE')
      ? new Failure(msg('Port {port} is in use. Choose another, or leave --port out.', { port }))
      : error
  })

  return {
    windowUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    answerWith: (service) => server.on('request', (request, response) => answer(service, request, response)),
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}
