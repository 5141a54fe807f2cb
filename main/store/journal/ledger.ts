import { join } from 'node:path'
import { Low } from 'lowdb'
import type { Text } from '../../../shared/messages/text'
import { DurableFile } from '../data-file'
import type { Entry, JobMarks } from './entries'
import { firstWrittenAt } from '../history/segments'
import { Journal } from './journal'
import { STATE_VERSION, type Checkpoint, type RunState } from './run-state'
import { statePath, type ReadState } from './state-reader'

const NO_MARKS: JobMarks = {}

export interface LedgerHost {
  nowMs(): number
  /** False for a reader without the lock, whose entries last only as long as it does. */
  isWritable: boolean
  beforeWrite(): void
  /** The marks of any other job are dropped at the next checkpoint. */
  knownJobIds(): Set<string>
}

/** The one way to change the run state: each change is applied in memory and appended to the journal. */
export class Ledger {
  readonly state: RunState
  /** Segments before this one are not needed at start-up, and may be pruned. */
  checkpointSegment: number
  private readonly journal: Journal
  private readonly db: Low<Checkpoint | null>
  private awaited?: { sync: Promise<void>; answer: Promise<boolean> }
  private checkpointing: Promise<void> = Promise.resolve()

  constructor(
    private readonly home: string,
    read: ReadState,
    private readonly host: LedgerHost,
  ) {
    this.state = read.state
    this.checkpointSegment = read.checkpointSegment
    this.journal = new Journal(join(home, 'runs'), read.position, host.beforeWrite)
    this.db = new Low(new DurableFile<Checkpoint | null>(statePath(home), STATE_VERSION), null)
  }

  get problem(): Text | undefined {
    return this.journal.problem
  }

  get needsCheckpoint(): boolean {
    return this.journal.segment > this.checkpointSegment
  }

  /** Pruning never touches the newest segment, which light use would take years to fill. */
  async rollIfBefore(ms: number): Promise<void> {
    if ((await firstWrittenAt(this.home, this.journal.segment)) < ms) this.journal.roll()
  }

  marks(jobId: string): JobMarks {
    return this.state.marks.get(jobId) ?? NO_MARKS
  }

  record(change: Omit<Entry, 'at'>): void {
    // Changes have many shapes, and spreading those costs several times as much.
    const entry = Object.assign({ at: this.host.nowMs() }, change)
    this.state.apply(entry)
    if (this.host.isWritable) this.journal.append(entry)
  }

  /** Whether all that has been recorded is now on disk. */
  synced(): Promise<boolean> {
    const sync = this.journal.synced()
    // A burst of runs shares one sync, and so one answer.
    if (this.awaited?.sync !== sync)
      this.awaited = {
        sync,
        answer: sync.then(
          () => true,
          () => false,
        ),
      }
    return this.awaited.answer
  }

  /** A checkpoint only shortens the next start, so one that cannot be written is left for later. */
  checkpoint(): Promise<void> {
    this.checkpointing = this.checkpointing.then(() => this.writeCheckpoint()).catch(() => {})
    return this.checkpointing
  }

  private async writeCheckpoint(): Promise<void> {
    this.host.beforeWrite()
    const checkpoint = this.state.checkpoint(this.journal.write(), this.host.knownJobIds())
    await this.journal.synced()
    this.db.data = checkpoint
    await this.db.write()
    this.db.data = null
    this.checkpointSegment = checkpoint.position.segment
  }
}
