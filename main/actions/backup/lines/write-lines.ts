import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'

const PIECE_LENGTH = 64 * 1024

/** Writes the lines to an open file in little memory, and gives their SHA-256. */
export function writeLines(fd: number, lines: Iterable<string>): string {
  const hash = createHash('sha256')
  let piece = ''
  const write = (): void => {
    hash.update(piece)
    writeFileSync(fd, piece)
    piece = ''
  }
  for (const line of lines) if ((piece += `${line}\n`).length >= PIECE_LENGTH) write()
  write()
  return hash.digest('hex')
}
