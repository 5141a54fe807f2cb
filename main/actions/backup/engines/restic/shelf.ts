// A job's snapshots in a repository, as the pipeline sees them. restic cannot thin a snapshot, so one that holds a last
// copy stays whole.
import type { Settings } from '../../../../../shared/actions/backup'
import type { Loss, Predecessor, Space } from '../../../../../shared/backups'
import { draftRecord, readSummary } from '../../gone/record'
import { holderAmong } from '../../paths'
import type { Kept, Shelf, Successor } from '../../pipeline/stages'
import type { Pruning } from '../../retention'
import { failedFor } from './failures'
import { Records } from './gone'
import { find, literal, storedPath } from './listing'
import { describePredecessor, fittingATag, retained, type Snapshots } from './snapshots'
import type { Stored } from './stored'
import { spaceOf, storedBytes } from './usage'

/** A file that could not be read has not gone until a run could have read it, and finds it missing. */
function withStandingIn({ standsIn }: Stored, gone: Kept['gone']): Kept['gone'] {
  if (standsIn?.until === undefined) return gone
  return { at: Math.max(standsIn.until, gone?.at ?? 0), files: gone?.files || 1, lost: gone?.lost ?? 0 }
}

const isStandingIn = ({ standsIn }: Stored): boolean => standsIn !== undefined && standsIn.until === undefined

export class ResticShelf implements Shelf {
  readonly records: Records
  /** The keys of the snapshots that have the last copies of what cannot be read now. */
  private standIns: string[] = []

  constructor(readonly snapshots: Snapshots) {
    this.records = new Records(snapshots.restic)
  }

  list(): Kept[] {
    const { own } = this.snapshots
    return own.map((snapshot, index) => {
      const { key, sources, done, held } = snapshot
      const counts = done && sources.map(({ name, path }, number) => ({ name, path, files: done.counts[number] ?? 0 }))
      return {
        ...retained(snapshot),
        gone: withStandingIn(snapshot, this.goneAfter(snapshot, own[index - 1])),
        id: key,
        sources: counts,
        loss: held,
      }
    })
  }

  predecessors(): Predecessor[] {
    return [...this.snapshots.predecessors].map(describePredecessor)
  }

  space(): Space | undefined {
    return spaceOf(this.snapshots.restic.place)
  }

  noteSettings(settings: Settings): Promise<void> {
    return this.snapshots.record(this.snapshots.own.slice(0, 1), { settings: fittingATag(settings) })
  }

  hold(kept: Kept, loss: Loss | undefined): Promise<void> {
    return this.snapshots.record(this.stored([kept]), { held: loss })
  }

  async successorOf({ id }: Kept, sinceMs: number): Promise<Successor | undefined> {
    const { own, restic } = this.snapshots
    const index = own.findIndex(({ key }) => key === id)
    const [snapshot, next] = [own[index], own[index - 1]]
    if (!snapshot || !next) return undefined
    const isNews = this.isNews(snapshot, next)
    if (!isNews && next.createdAt < sinceMs) return undefined
    restic.task.meter.begin('comparing')
    const pairs = await this.records.pairsOf(snapshot, next).catch((error: unknown) => {
      // The user has heard of known damage, which must not stop all pruning.
      if (!failedFor(error, 'other') || !(snapshot.damaged ?? next.damaged)) throw error
    })
    return pairs ? { mark: next.key, createdAt: next.createdAt, isNews, pairs } : undefined
  }

  recordOf({ id }: Kept): string {
    return this.records.fileOf({ key: id })
  }

  async needed(): Promise<string[]> {
    return [...this.standIns, ...this.snapshots.own.filter(isStandingIn).map(({ key }) => key)]
  }

  /** For when the new snapshot is stored. The tags hold also through runs that fail, and on another computer. */
  async tagStandIns(): Promise<void> {
    const { snapshots, standIns } = this
    const relieved = snapshots.own.filter((each) => isStandingIn(each) && !standIns.includes(each.key))
    await snapshots.record(
      snapshots.own.filter(({ key }) => standIns.includes(key)),
      { standsIn: {} },
    )
    await snapshots.record(relieved, { standsIn: { until: Date.now() } })
  }

  /**
   * restic cannot put an earlier copy into a new snapshot. So for each path that cannot be read now, the newest snapshot
   * that has it is kept instead.
   */
  async findStandIns(unread: string[]): Promise<void> {
    const { restic, own } = this.snapshots
    const [latest] = own
    const patterns = latest ? unread.flatMap((path) => storedPath(latest, path) ?? []).map(literal) : []
    const [wanted, newest] = [new Set(unread), new Map<string, number>()]
    await find(restic, own, patterns, (snapshot, items) => {
      const age = own.indexOf(snapshot)
      for (const { path, type } of items) {
        const holder = type !== 'folder' && !snapshot.torn?.includes(path) && holderAmong(wanted, path)
        if (holder) newest.set(holder, Math.min(newest.get(holder) ?? age, age))
      }
    })
    this.standIns = [...newest.values()].flatMap((age) => own[age]?.key ?? [])
  }

  /** Data that other jobs' snapshots share stays in any case, so those are measured along with these. */
  usedBy(list: Kept[]): Promise<number> {
    const { restic, own, everyone } = this.snapshots
    return storedBytes(restic, [...this.stored(list), ...everyone.filter((each) => !own.includes(each))])
  }

  async remove({ removed }: Pruning<Kept>, isFull: boolean): Promise<void> {
    if (removed.length === 0) return
    const { snapshots } = this
    const { restic } = snapshots
    restic.task.meter.begin('pruning')
    const passOn = await this.prepareRecords(new Set(removed.map(({ id }) => id)))
    const leaving = this.stored(removed)
    await snapshots.forget(leaving)
    this.records.forget(leaving)
    passOn()
    if (!isFull) return void (await restic.run(['prune']))
    // Packs that are partly in use must be rewritten, which needs the room that deleting the unused ones gives.
    await restic.run(['prune', '--max-repack-size=0'])
    await restic.run(['prune', '--max-unused=0']).catch((error: unknown) => {
      if (!failedFor(error, 'full')) throw error
      return restic.run(['prune', '--max-repack-size=0'])
    })
  }

  private stored(list: Kept[]): Stored[] {
    const ids = new Set(list.map(({ id }) => id))
    return this.snapshots.own.filter(({ key }) => ids.has(key))
  }

  private isNews(snapshot: Stored, next: Stored): boolean {
    const isOurs = next.made.installationId === this.snapshots.restic.place.owner?.installationId
    return isOurs && next.expected !== undefined && !snapshot.gone && !readSummary(this.records.fileOf(snapshot))
  }

  private goneAfter(snapshot: Stored, next: Stored | undefined): Kept['gone'] {
    const summary = readSummary(this.records.fileOf(snapshot))
    if (!summary) return next && snapshot.gone?.next === next.key ? snapshot.gone : undefined
    return summary.next === next?.key ? { at: summary.at, files: summary.files, lost: summary.lost } : undefined
  }

  /**
   * Once a snapshot's successor has gone, the repository no longer shows all that went after it. So that goes into a
   * tag first, for another computer to find. Gives the function that brings the records here up to date afterwards.
   */
  private async prepareRecords(leaving: Set<string>): Promise<() => void> {
    const list = this.list()
    const updates: (() => void)[] = []
    let next: string | undefined
    for (const [index, kept] of list.entries()) {
      if (leaving.has(kept.id)) continue
      const { gone } = kept
      if (gone && next !== undefined && next !== list[index - 1]?.id) {
        const [file, mark] = [this.recordOf(kept), next]
        if (gone.files > 0) await this.snapshots.record(this.stored([kept]), { gone: { ...gone, next } })
        if (readSummary(file)) updates.push(() => draftRecord(file, { next: mark, at: gone.at }, []).commit())
      }
      next = kept.id
    }
    return () => updates.forEach((update) => update())
  }
}
