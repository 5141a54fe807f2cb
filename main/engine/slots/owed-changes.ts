// The changed files that a folder's watcher has found are owed until a run succeeds with them, or the user drops them.
//
// They belong to the job and to no one run. So whichever run starts next is given them, be it a retry, a timed slot, a
// replacement or Run now. The list is a file in the data folder, and the job's marks name it.
import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Run } from '../../../shared/run'
import type { OwedList } from '../../triggers/watcher'
import type { Recorder } from '../recorder'
import type { OpenRuns } from '../runs/open-runs'
import { changesOf } from '../runs/records'

export class OwedChanges {
  constructor(
    private readonly home: string,
    private readonly recorder: Recorder,
    private readonly runs: OpenRuns,
  ) {}

  of(jobId: string): OwedList | undefined {
    const { owedChanges } = this.recorder.marks(jobId)
    return owedChanges ? { file: join(this.home, 'events', owedChanges.name), isTried: owedChanges.isTried } : undefined
  }

  /** Puts a list in place of the one before, or with none drops that. */
  set(jobId: string, list: OwedList | undefined): void {
    const earlier = this.of(jobId)?.file
    this.recorder.mark(jobId, { owedChanges: list ? { name: basename(list.file), isTried: list.isTried } : null })
    if (earlier !== undefined) void this.removeIfUnused(jobId, earlier)
  }

  /** What is owed goes with the job's next run, and starts none by itself. */
  hold(jobId: string): void {
    const list = this.of(jobId)
    if (list && !list.isTried) this.set(jobId, { ...list, isTried: true })
  }

  /** A run that was given this list has ended, with all its attempts and shards. */
  noteEnd({ jobId, outcome }: Run, file: string, hasSucceeded: boolean): void {
    const isStillOwed = this.of(jobId)?.file === file
    if (!isStillOwed) void this.removeIfUnused(jobId, file)
    else if (hasSucceeded) this.set(jobId, undefined)
    else if (outcome !== 'interrupted') this.hold(jobId)
  }

  /** A list goes only once the journal on disk no longer names it. One that stays is removed at the next start. */
  private async removeIfUnused(jobId: string, file: string): Promise<void> {
    if (await this.recorder.syncProblem()) return
    const isUsed = this.of(jobId)?.file === file || this.runs.list(jobId).some(({ run }) => changesOf(run) === file)
    if (!isUsed) await rm(file, { force: true }).catch(() => {})
  }
}
