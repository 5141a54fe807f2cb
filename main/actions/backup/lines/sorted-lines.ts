import { batches } from '../../../system/batches'
import { MinHeap } from '../../../wheel/min-heap'
import { walksBefore } from '../paths'
import { Cursor, pathOf } from './cursor'
import { LineStore } from './line-store'

const PIECE_LINES = 256
const RUN_PIECES = 100

const isBefore = (a: string, b: string): boolean => walksBefore(pathOf(a), pathOf(b))

class Run extends Cursor {
  heapIndex = -1
}

/** Takes lines in any order and gives them in that of the walk. They are kept packed, in sorted runs that are merged. */
export class SortedLines implements Iterable<string> {
  private readonly store = new LineStore()
  private newest: string[] = []

  add(line: string): void {
    if (this.newest.push(line) < PIECE_LINES * RUN_PIECES) return
    for (const piece of batches(this.sortedNewest(), PIECE_LINES)) this.store.add(piece.join('\n'))
    this.newest = []
  }

  *[Symbol.iterator](): Generator<string> {
    const runs = new MinHeap<Run>((a, b) => isBefore(a.line!, b.line!))
    const keep = (run: Run): unknown => run.line !== undefined && runs.push(run)
    for (let start = 0; start < this.store.length; start += RUN_PIECES)
      keep(new Run(this.store.lines(start, start + RUN_PIECES)))
    keep(new Run(this.sortedNewest()))
    for (let run; (run = runs.pop()); keep(run)) yield run.next()!
  }

  private sortedNewest(): string[] {
    return this.newest.sort((a, b) => (isBefore(a, b) ? -1 : 1))
  }
}
