import type { Socket } from 'node:net'

export function jsonLine(message: object): string {
  return `${JSON.stringify(message)}\n`
}

/** Hands over each line's JSON object. Anything else, or a line longer than `maxLength()`, ends the connection. */
export function readJsonLines<Message>(
  socket: Socket,
  maxLength: () => number,
  take: (message: Message) => void,
): void {
  let line = ''
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    try {
      for (const [index, piece] of chunk.split('\n').entries()) {
        if (index > 0) {
          take(JSON.parse(line) as Message)
          line = ''
        }
        line += piece
        if (line.length > maxLength()) throw new Error('The message is too long.')
      }
    } catch (error) {
      socket.destroy(error as Error)
    }
  })
}
