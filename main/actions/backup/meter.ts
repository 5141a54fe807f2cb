import { setImmediate as nextTurn } from 'node:timers/promises'
import { SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import type { Progress } from '../../../shared/run'
import { failure } from './errors'

const PHASES = {
  waiting: msg('Waiting for another backup or restore'),
  scanning: msg('Scanning'),
  comparing: msg('Looking for moved files'),
  copying: msg('Copying'),
  flushing: msg('Writing to the drive'),
  pruning: msg('Removing old snapshots'),
  verifying: msg('Verifying'),
  restoring: msg('Restoring'),
}

const [STOP, PHASE, FILES, BYTES, TOTAL_FILES, TOTAL_BYTES, PULSE, CELLS] = [0, 1, 2, 3, 4, 5, 6, 7]

/** Handling one file takes about as long as moving this many bytes. */
export const FILE_WORK = 32 * 1024
const ESTIMATE_AFTER_MS = 500

export interface Totals {
  files: number
  bytes: number
}

export function workOf({ files, bytes }: Totals): number {
  return bytes + files * FILE_WORK
}

/** Progress and the stop signal, in memory that all threads of a task share, since busy threads read no messages. */
export class Meter {
  private readonly cells: BigInt64Array
  private readonly flags: Int32Array
  private seen = { phase: -1, sinceMs: 0, work: 0 }
  private seenPulse = 0

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(CELLS * 8)) {
    this.cells = new BigInt64Array(memory)
    this.flags = new Int32Array(memory)
  }

  stop(): void {
    Atomics.store(this.flags, STOP * 2, 1)
  }

  get stopped(): boolean {
    return Atomics.load(this.flags, STOP * 2) !== 0
  }

  /** Shows that the task is alive, and throws if it was stopped. */
  pulse(): void {
    Atomics.add(this.flags, PULSE * 2, 1)
    if (this.stopped) throw failure('STOPPED', msg('Stopped before it was complete.'))
  }

  /** As `pulse`, for the task's own thread, which hears a stop and sends progress only from its event loop. */
  async breathe(): Promise<void> {
    await nextTurn()
    this.pulse()
  }

  begin(phase: keyof typeof PHASES, totals?: Totals): void {
    for (const cell of [FILES, BYTES]) this.set(cell, 0)
    this.set(TOTAL_FILES, totals?.files ?? 0)
    this.set(TOTAL_BYTES, totals?.bytes ?? 0)
    this.set(PHASE, Object.keys(PHASES).indexOf(phase) + 1)
    this.pulse()
  }

  add(files: number, bytes: number): void {
    if (files > 0) Atomics.add(this.cells, FILES, BigInt(files))
    if (bytes > 0) Atomics.add(this.cells, BYTES, BigInt(bytes))
    this.pulse()
  }

  /** Whether there was a pulse since the last time that this was asked. */
  hasMoved(): boolean {
    return this.seenPulse !== (this.seenPulse = Atomics.load(this.flags, PULSE * 2))
  }

  /** Nothing, before the first phase. */
  read(nowMs: number): Progress | undefined {
    const index = this.get(PHASE)
    const phase = Object.values(PHASES)[index - 1]
    if (!phase) return undefined
    const done = { phase, files: this.get(FILES), bytes: this.get(BYTES) }
    const totals = { files: this.get(TOTAL_FILES), bytes: this.get(TOTAL_BYTES) }
    const [work, totalWork] = [workOf(done), workOf(totals)]
    if (this.seen.phase !== index || work < this.seen.work) this.seen = { phase: index, sinceMs: nowMs, work }
    if (totalWork === 0) return done
    const [elapsedMs, worked] = [nowMs - this.seen.sinceMs, work - this.seen.work]
    const known = elapsedMs >= ESTIMATE_AFTER_MS && worked > 0
    return {
      ...done,
      totalFiles: totals.files,
      totalBytes: Math.max(totals.bytes, done.bytes),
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
