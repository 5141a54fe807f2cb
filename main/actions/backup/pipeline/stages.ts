// What an engine gives the pipeline. An engine knows how to store, list and remove. What may be removed, and when, is
// decided in this folder and in retention.ts, once for all engines.
import type { Settings } from '../../../../shared/actions/backup'
import type { FileProblem, Loss, Predecessor, Space } from '../../../../shared/backups'
import { msg, size } from '../../../../shared/messages/text'
import { Failure } from '../../../../shared/problem'
import type { BackupReport } from '../engines/engine'
import type { Comparison } from '../gone/fates'
import type { Totals } from '../meter'
import type { Pruning, Retained } from '../retention'

export interface Kept extends Retained {
  /** Tells it from the job's other snapshots. */
  id: string
  /** How many files each source had. Nothing, for a snapshot whose run was cut off before it counted them. */
  sources: { name: string; path: string; files: number }[] | undefined
  /** The loss for which it is held. */
  loss: Loss | undefined
}

/** The whole snapshot that follows another, and how the two differ. */
export interface Successor extends Pick<Comparison, 'pairs'> {
  /** For the record, which stands only while this snapshot follows. */
  mark: string
  createdAt: number
  /** No run has looked for a loss between the two yet. */
  isNews: boolean
}

/** One job's snapshots in one place. */
export interface Shelf {
  /** Newest first. `gone` is set only where a record stands. */
  list(): Kept[]
  predecessors(): Predecessor[]
  space(): Space | undefined

  /** Stores them where a job that goes on with these snapshots finds them. It writes only if they have changed. */
  noteSettings(settings: Settings): Promise<void>
  /** With no loss, the hold is lifted. */
  hold(snapshot: Kept, loss: Loss | undefined): Promise<void>
  /** Nothing, where the two cannot be compared. A record of what went before `sinceMs` is of no use to retention. */
  successorOf(snapshot: Kept, sinceMs: number): Promise<Successor | undefined>
  recordOf(snapshot: Kept): string

  /** The ids of the snapshots that the engine cannot do without, whatever the rules say. */
  needed(): Promise<string[]>
  /** What these snapshots would take on the drive by themselves, in whole blocks. */
  usedBy(snapshots: Kept[]): Promise<number>
  /** A snapshot that cannot be thinned stays whole. With `isFull`, all that it can free must be free afterwards. */
  remove(pruning: Pruning<Kept>, isFull: boolean): Promise<void>
}

export interface Made extends Pick<BackupReport, 'snapshot' | 'remarks'> {
  copied?: Totals
  /** The first of them. */
  unread: FileProblem[]
  unreadCount: number
}

/** The stages of one run. The first two may throw `NoRoom`, and are then called again once room has been made. */
export interface Writer {
  /** Walks the sources, and gives the number of files in each, by its name. */
  survey(): Promise<Map<string, number>>
  /** Makes a snapshot if anything has changed. */
  store(): Promise<Made>
  /** Rereads this run's share of the stored data. */
  verify(): Promise<Pick<BackupReport, 'damage' | 'verification'>>
}

export class NoRoom extends Failure {
  readonly code = 'ENOSPC'

  /** `lackingBytes` has a margin, so that freeing that much is not in vain. */
  constructor(
    readonly lackingBytes: number,
    neededBytes: number,
    freeBytes: number,
  ) {
    super(msg('{needed} is needed and {free} is free', { needed: size(neededBytes), free: size(freeBytes) }))
  }
}

/** The destination takes no removals and no changes. That is how it was set up, so it is no trouble. */
export class AppendOnly extends Failure {}
