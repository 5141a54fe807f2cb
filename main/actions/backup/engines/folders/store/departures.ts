import { LineStore } from '../../../lines/line-store'
import { entryOf, hashKey, hashOf, isUnedited, lineOf, type Entry } from './manifest'

const PIECE_LINES = 256
const NONE = -1

/**
 * The files of an earlier snapshot that are no longer at their paths, or no longer have that content. A file that turns
 * up elsewhere can take the copy of one of them, and each copy can be taken once.
 */
export class Departures {
  /** How many are not taken. */
  count = 0
  readonly sizes = new Set<number>()
  private readonly store = new LineStore()
  private newest: string[] = []
  private opened: { index: number; lines: string[] } | undefined
  /** These hold a line's number. Lines with one hash form a chain through `sameHash`. */
  private readonly byInode = new Map<number, number>()
  private readonly byHash = new Map<number, number>()
  private readonly sameHash: number[] = []
  private readonly isTaken: boolean[] = []

  add(file: Entry, line: string = lineOf(file)): void {
    if (file.type !== 'file') return
    this.byInode.set(file.inode, this.isTaken.push(false) - 1)
    this.sizes.add(file.bytes)
    this.count++
    if (this.newest.push(line) < PIECE_LINES) return
    this.store.add(this.newest.join('\n'))
    this.newest = []
  }

  /** The same file, known without reading it. Renaming a folder leaves the change times of its files as they are. */
  takeUnedited(now: Entry): Entry | undefined {
    return this.take(this.byInode.get(now.inode) ?? NONE, (before) => isUnedited(now, before))
  }

  takeContent(hash: string): Entry | undefined {
    this.indexHashes()
    const key = hashKey(hash)
    let number = this.byHash.get(key) ?? NONE
    if (number === NONE) return undefined
    while (number !== NONE && this.isTaken[number]) number = this.sameHash[number]!
    this.byHash.set(key, number)
    return this.take(number, ({ content }) => content === hash)
  }

  /** Only when a hash is asked for, since a renamed folder needs none. */
  private indexHashes(): void {
    for (let number = this.sameHash.length; number < this.isTaken.length; number++) {
      const key = hashKey(hashOf(this.line(number)) ?? '')
      this.sameHash.push(this.byHash.get(key) ?? NONE)
      this.byHash.set(key, number)
    }
  }

  private line(number: number): string {
    const index = Math.floor(number / PIECE_LINES)
    if (index === this.store.length) return this.newest[number % PIECE_LINES]!
    if (this.opened?.index !== index) this.opened = { index, lines: this.store.text(index).split('\n') }
    return this.opened.lines[number % PIECE_LINES]!
  }

  private take(number: number, fits: (entry: Entry) => boolean): Entry | undefined {
    if (number === NONE || this.isTaken[number]) return undefined
    const entry = entryOf(this.line(number))
    if (!fits(entry)) return undefined
    this.isTaken[number] = true
    this.count--
    return entry
  }
}
