import type { Writable } from 'node:stream'
import type { ApiEvent, Connection } from '../../shared/api'

const MAX_HELD_EVENTS = 1000

/**
 * Writes the engine's events to a client until the stream closes. A client that has stopped reading, such as a
 * suspended terminal, costs bounded memory: it gets each distinct event once when it reads again.
 */
export function forwardEvents(source: Connection, stream: Writable, encode: (event: ApiEvent) => string): void {
  const held = new Set<string>()
  const unsubscribe = source.subscribe((event) => {
    if (!stream.writable) return
    if (!stream.writableNeedDrain) stream.write(encode(event))
    else if (event.type === 'changed' || (event.type !== 'progress' && held.size < MAX_HELD_EVENTS))
      held.add(encode(event))
  })
  stream.on('drain', () => {
    const text = [...held].join('')
    held.clear()
    if (text && stream.writable) stream.write(text)
  })
  stream.once('close', unsubscribe)
}
