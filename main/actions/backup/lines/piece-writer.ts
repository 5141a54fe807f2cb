import { createHash } from 'node:crypto'
import { appendFileSync, writeFileSync } from 'node:fs'
import { LineStore } from './line-store'

const PIECE_LINES = 256

/** Gathers the lines of a file in little memory, so that their hash is known before the file is written. */
export class PieceWriter {
  private readonly store = new LineStore()
  private readonly hash = createHash('sha256')
  private newest: string[] = []

  add(line: string): void {
    if (this.newest.push(`${line}\n`) === PIECE_LINES) this.endPiece()
  }

  /** Gives the SHA-256 of all the lines. */
  end(): string {
    this.endPiece()
    return this.hash.digest('hex')
  }

  *pieces(start: string = ''): Generator<string> {
    yield start
    for (let index = 0; index < this.store.length; index++) yield this.store.text(index)
  }

  writeTo(file: string, start: string = ''): void {
    writeFileSync(file, '')
    for (const piece of this.pieces(start)) appendFileSync(file, piece)
  }

  private endPiece(): void {
    const text = this.newest.join('')
    this.newest = []
    this.hash.update(text)
    this.store.add(text)
  }
}
