import { SECOND_MS } from '../../../shared/duration'
import type { Progress } from '../../../shared/run'
import { failure } from './errors'

const PHASES = [
  'Scanning',
  'Copying',
  'Writing to the drive',
  'Removing old snapshots',
  'Verifying',
  'Restoring',
] as const

const [STOP, PHASE, FILES, BYTES, TOTAL_FILES, TOTAL_BYTES, WORK, TOTAL_WORK, CELLS] = [0, 1, 2, 3, 4, 5, 6, 7, 8]

/** For the time left, handling one file costs about as much as moving this many bytes. */
const FILE_WORK = 32 * 1024
const ESTIMATE_AFTER_MS = 500

export const STOPPED = 'STOPPED'

export interface Totals {
  files: number
  bytes: number
}

/** Progress and the stop signal, in memory that all threads of a task share, since busy threads read no messages. */
export class Meter {
  private readonly cells: BigInt64Array
  private seen = { phase: -1, sinceMs: 0, work: 0 }

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(CELLS * 8)) {
    this.cells = new BigInt64Array(memory)
  }

  stop(): void {
    this.set(STOP, 1)
  }

  get stopped(): boolean {
    return Atomics.load(this.cells, STOP) !== 0n
  }

  throwIfStopped(): void {
    if (this.stopped) throw failure(STOPPED, 'Stopped before it was complete.')
  }

  begin(phase: (typeof PHASES)[number], totals?: Totals): void {
    for (const cell of [FILES, BYTES, WORK]) this.set(cell, 0)
    this.set(TOTAL_FILES, totals?.files ?? 0)
    this.set(TOTAL_BYTES, totals?.bytes ?? 0)
    this.set(TOTAL_WORK, totals ? totals.bytes + totals.files * FILE_WORK : 0)
    this.set(PHASE, PHASES.indexOf(phase) + 1)
  }

  add(files: number, bytes: number): void {
    if (files > 0) Atomics.add(this.cells, FILES, BigInt(files))
    if (bytes > 0) Atomics.add(this.cells, BYTES, BigInt(bytes))
    Atomics.add(this.cells, WORK, BigInt(bytes + files * FILE_WORK))
    this.throwIfStopped()
  }

  get bytes(): number {
    return this.get(BYTES)
  }

  /** Nothing, before the first phase. */
  read(nowMs: number): Progress | undefined {
    const index = this.get(PHASE)
    const phase = PHASES[index - 1]
    if (!phase) return undefined
    const [work, totalWork] = [this.get(WORK), this.get(TOTAL_WORK)]
    if (this.seen.phase !== index || work < this.seen.work) this.seen = { phase: index, sinceMs: nowMs, work }
    const done = { phase, files: this.get(FILES), bytes: this.bytes }
    if (totalWork === 0) return done
    const [elapsedMs, worked] = [nowMs - this.seen.sinceMs, work - this.seen.work]
    const known = elapsedMs >= ESTIMATE_AFTER_MS && worked > 0
    return {
      ...done,
      totalFiles: this.get(TOTAL_FILES),
      totalBytes: Math.max(this.get(TOTAL_BYTES), done.bytes),
      remainingMs: known ? Math.max(Math.round(((totalWork - work) * elapsedMs) / worked), SECOND_MS) : undefined,
    }
  }

  private get(cell: number): number {
    return Number(Atomics.load(this.cells, cell))
  }

  private set(cell: number, value: number): void {
    Atomics.store(this.cells, cell, BigInt(value))
  }
}
