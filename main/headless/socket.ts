// The local carrier: JSON lines over an owner-only socket or pipe. Each side's first line is its key, and the
// engine's also names its build.
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { connect, createServer, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ApiEvent, CallName, Connection } from '../../shared/api'
import { SECOND_MS } from '../../shared/duration'
import { LIMITS } from '../../shared/limits'
import { msg } from '../../shared/messages/text'
import { Failure, problemOf, type Reply } from '../../shared/problem'
import { RUNNING_BUILD, Updated } from '../system/build'
import { hasCode } from '../system/files'
import { localChannel, type Channel, type Endpoint } from './endpoint'
import { forwardEvents } from './events'
import { jsonLine, readLines } from './lines'

interface Request {
  key?: string
  subscribe?: boolean
  id?: number
  name?: string
  input?: unknown
}

interface Response {
  key?: string
  build?: string
  event?: ApiEvent
  id?: number
  reply?: Reply<unknown>
}

export interface SocketConnection extends Connection {
  close(): void
}

const GREETING_LENGTH = 200
const GREETING_WAIT_MS = 20 * SECOND_MS
const CLOSING_WAIT_MS = 2 * SECOND_MS
const LOST: Reply<never> = {
  ok: false,
  problem: { kind: 'failed', message: msg('Tickwheel quit before it answered.') },
}

async function answerRequest(socket: Socket, service: Connection, line: string): Promise<void> {
  const { subscribe, id, name, input } = JSON.parse(line) as Request
  if (subscribe) return forwardEvents(service, socket, (event) => jsonLine({ event }))
  const reply = await service.call(name as CallName, input as never)
  if (socket.writable) socket.write(jsonLine({ id, reply }))
}

function answerClient(socket: Socket, endpoint: Endpoint, service: Connection, calls: Set<Promise<unknown>>): void {
  let greeted = false
  readLines(
    socket,
    () => (greeted ? LIMITS.requestBytes : GREETING_LENGTH),
    (line) => {
      if (greeted) {
        const call = answerRequest(socket, service, line)
          .catch((error: Error) => socket.destroy(error))
          .finally(() => calls.delete(call))
        calls.add(call)
        return
      }
      if ((JSON.parse(line) as Request).key !== endpoint.clientKey) throw new Error('The key is wrong.')
      greeted = true
      socket.write(jsonLine({ key: endpoint.serverKey, build: RUNNING_BUILD }))
    },
  )
}

/**
 * Close this before the service, so that it never removes the socket of the next engine. With the service closed in
 * `meanwhile`, clients that follow a run see how it ends.
 */
export async function listenOnSocket(
  home: string,
  service: Connection,
  channel: Channel = localChannel,
): Promise<{ close(meanwhile?: () => Promise<void>): Promise<void> }> {
  // An engine that started in a read-only folder has no lock, and must not take the socket of one that has.
  const rival = await connectToSocket(home, channel).catch(() => undefined)
  rival?.close()
  if (rival) throw new Failure(msg('Another engine is listening in this data folder.'))

  const server = createServer()
  const clients = new Set<Socket>()
  const calls = new Set<Promise<unknown>>()
  try {
    await channel.publish(home, async (endpoint) => {
      server.on('connection', (socket) => {
        clients.add(socket)
        // One client's broken connection is no concern of the engine's.
        socket.on('error', () => {}).on('close', () => clients.delete(socket))
        answerClient(socket, endpoint, service, calls)
      })
      await once(server.listen(endpoint.address), 'listening')
    })
  } catch (error) {
    server.close()
    throw error
  }
  return {
    async close(meanwhile) {
      const closed = once(server.close(), 'close')
      try {
        rmSync(channel.file(home), { force: true })
      } catch {
        // In a read-only folder the file stays, and the next engine replaces it.
      }
      await meanwhile?.()
      const patience = sleep(CLOSING_WAIT_MS, undefined, { ref: false })
      await Promise.race([Promise.all(calls), patience])
      for (const socket of clients) socket.destroySoon()
      await Promise.race([closed, patience])
      for (const socket of clients) socket.destroy()
    },
  }
}

function greetEngine(endpoint: Endpoint): Promise<SocketConnection | undefined> {
  const socket = connect(endpoint.address)
  const waiting = new Map<number | undefined, (reply: Reply<never>) => void>()
  const listeners = new Set<(event: ApiEvent) => void>()
  let greeted = false
  let isSameBuild = false
  let subscribed = false
  let lastId = 0

  const connection: SocketConnection = {
    call: (name, input) =>
      new Promise((resolve) => {
        if (!socket.writable) return resolve(LOST)
        if (!isSameBuild) return resolve({ ok: false, problem: problemOf(new Updated()) })
        waiting.set(++lastId, resolve)
        socket.write(jsonLine({ id: lastId, name, input }))
      }),
    subscribe(listener) {
      if (!subscribed && socket.writable) socket.write(jsonLine({ subscribe: true }))
      subscribed = true
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    close() {
      listeners.clear()
      socket.destroy()
    },
  }

  return new Promise((resolve, reject) => {
    const silence = setTimeout(() => {
      reject(new Failure(msg('Tickwheel is running but does not answer. Its process may be suspended.')))
      socket.destroy()
    }, GREETING_WAIT_MS)
    socket.on('error', (error) => hasCode(error, 'EACCES') && reject(error))
    socket.on('close', () => {
      clearTimeout(silence)
      // Before the greeting, this is a file that a crash left, an engine that is quitting, or an impostor.
      resolve(undefined)
      for (const settle of waiting.values()) settle(LOST)
      for (const listener of listeners) listener({ type: 'connection', connected: false })
    })
    readLines(
      socket,
      () => (greeted ? Infinity : GREETING_LENGTH),
      (line) => {
        const { key, build, event, id, reply } = JSON.parse(line) as Response
        if (!greeted) {
          if (key !== endpoint.serverKey) throw new Error('The key is wrong.')
          greeted = true
          isSameBuild = build === RUNNING_BUILD
          clearTimeout(silence)
          resolve(connection)
        } else if (event) for (const listener of listeners) listener(event)
        else {
          waiting.get(id)?.(reply as Reply<never>)
          waiting.delete(id)
        }
      },
    )
    socket.write(jsonLine({ key: endpoint.clientKey }))
  })
}

/** The running engine, or `undefined` where none listens. Losing it later is a `connection` event. */
export function connectToSocket(home: string, channel: Channel = localChannel): Promise<SocketConnection | undefined> {
  return channel.find(home, greetEngine)
}
