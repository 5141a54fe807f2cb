import type { Socket } from 'node:net'

export function jsonLine(message: object): string {
  return `${JSON.stringify(message)}\n`
}

/** A line longer than `maxLength()` ends the connection, and so does an error in `take`. */
export function readLines(socket: Socket, maxLength: () => number, take: (line: string) => void): void {
  let line = ''
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    try {
      for (const [index, piece] of chunk.split('\n').entries()) {
        if (index > 0) {
          take(line)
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
