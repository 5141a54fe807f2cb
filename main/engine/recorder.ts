import type { ApiEvent } from '../../shared/api'
import type { Text } from '../../shared/messages/text'
import type { Entry, JobMarks } from '../store/journal/entries'
import type { Ledger } from '../store/journal/ledger'
import type { RunState } from '../store/journal/run-state'

/** The engine's way to the journal. Each change is also announced, so that windows and the tray ask again. */
export class Recorder {
  readonly state: RunState

  constructor(
    private readonly ledger: Ledger,
    private readonly emit: (event: ApiEvent) => void,
  ) {
    this.state = ledger.state
  }

  /** Why the journal cannot be written just now. */
  get problem(): Text | undefined {
    return this.ledger.problem
  }

  /** Settles once all that has been recorded is on disk, or with why it is not. */
  async syncProblem(): Promise<Text | undefined> {
    return (await this.ledger.synced()) ? undefined : this.ledger.problem
  }

  record(change: Omit<Entry, 'at'>): void {
    this.ledger.record(change)
    const isAboutInbox = change.inbox ?? change.answered
    this.emit({ type: 'changed', topics: isAboutInbox ? ['inbox', 'runs', 'jobs'] : ['runs', 'jobs'] })
  }

  marks(jobId: string): JobMarks {
    return this.ledger.marks(jobId)
  }

  mark(jobId: string, marks: JobMarks): void {
    this.record({ jobId, marks })
  }
}
