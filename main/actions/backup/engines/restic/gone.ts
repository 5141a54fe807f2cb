// The records of what went, for snapshots in a repository. They are kept on this computer, since a repository has no
// place for them that an append-only server would take, and they can be worked out again from the snapshots.
import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Deletion } from '../../../../../shared/backups/deleted'
import { OWNER_FOLDER } from '../../../../system/files'
import { isRecent, listDeletions, type DeletedQuery, type Went } from '../../gone/deleted'
import { whatWent, type Comparison } from '../../gone/fates'
import { draftRecord, readRecord } from '../../gone/record'
import type { Place } from '../engine'
import { list, type Listing } from './listing'
import type { Restic } from './program'
import { seriesOf, type Snapshots } from './snapshots'
import type { Stored } from './stored'

/** Makes it, or a folder in it. */
export function cacheFolder({ cache }: Place, name: string = ''): string {
  if (cache === undefined) throw new Error('The place has no folder for records.')
  mkdirSync(join(cache, name), { recursive: true, mode: OWNER_FOLDER })
  return join(cache, name)
}

export class Records {
  /** The last two, since snapshots are compared one after another. */
  private listings: [key: string, listing: Promise<Listing>][] = []
  readonly folder: string

  constructor(private readonly restic: Restic) {
    this.folder = cacheFolder(restic.place)
  }

  /** Each of a snapshot's files here starts with its key. */
  fileOf({ key }: Pick<Stored, 'key'>, ending: string = 'gone'): string {
    return join(this.folder, `${key}.${ending}`)
  }

  forget(snapshots: Stored[]): void {
    const keys = new Set(snapshots.map(({ key }) => key))
    for (const name of readdirSync(this.folder))
      if (keys.has(name.slice(0, name.indexOf('.')))) rmSync(join(this.folder, name), { force: true })
  }

  listingOf(snapshot: Stored): Promise<Listing> {
    const listing = this.listings.find(([key]) => key === snapshot.key)?.[1] ?? list(this.restic, snapshot)
    this.listings = [...this.listings.filter(([key]) => key !== snapshot.key).slice(-1), [snapshot.key, listing]]
    return listing
  }

  async pairsOf(older: Stored, newer: Stored): Promise<Comparison['pairs']> {
    const after = await this.listingOf(newer)
    const before = await this.listingOf(older)
    return (wanted) => before.pairedWith(after, wanted === 'all')
  }

  /** Where no run has left a record, one is made under another name, so that a run still looks for a loss. */
  async wentAfter(snapshot: Stored, next: Stored, query: DeletedQuery): Promise<Went | undefined> {
    const where = { snapshot: snapshot.name, snapshotPath: snapshot.key }
    const spare = this.fileOf(snapshot, `${next.key}.gone`)
    const record = [this.fileOf(snapshot), spare].map(readRecord).find((each) => each?.next === next.key)
    if (record) return { ...where, ...record }
    const at = snapshot.gone?.at ?? next.createdAt
    if (!isRecent(at, query) || snapshot.damaged || next.damaged) return undefined
    const items = whatWent({ pairs: await this.pairsOf(snapshot, next), isLeftOut: () => false })
    draftRecord(spare, { next: next.key, at }, items).commit()
    const made = readRecord(spare)
    return made && { ...where, ...made }
  }
}

export async function deleted(snapshots: Snapshots, query: DeletedQuery): Promise<Deletion[]> {
  const records = new Records(snapshots.restic)
  const lines = new Map<string, Stored[]>()
  // A job follows on from its predecessors. Jobs that merely share a repository have nothing to do with each other.
  for (const snapshot of snapshots.all.filter(({ isHandMade }) => !isHandMade)) {
    const line = snapshots.restic.place.owner ? '' : seriesOf(snapshot)
    if (!lines.get(line)?.push(snapshot)) lines.set(line, [snapshot])
  }
  const deletions: Deletion[] = []
  for (const [newest, ...older] of lines.values()) {
    if (!newest) continue
    const history: Went[] = []
    for (const [index, snapshot] of older.entries()) {
      const went = await records.wentAfter(snapshot, older[index - 1] ?? newest, query)
      if (went) history.push(went)
    }
    if (history.length > 0) deletions.push(...listDeletions(history, await records.listingOf(newest), query))
  }
  return deletions.sort((a, b) => b.goneAt - a.goneAt)
}
