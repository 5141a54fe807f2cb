// Reading what a target's stores hold, as if they were one.
import { deletedMs, keepOf } from '../../../shared/actions/backup'
import type { FileVersion, FoundEntry, Snapshot, Usage } from '../../../shared/backups'
import type { Deletion } from '../../../shared/backups/deleted'
import { callEngine, type Watchers } from '../../actions/backup/call-engine'
import type { DeletedQuery } from '../../actions/backup/gone/deleted'
import { FirstByName } from '../../actions/backup/listing'
import { fromEach, type Target } from './target'

export async function snapshotsOf({ stores }: Target, watchers: Watchers): Promise<Snapshot[]> {
  const lists = await fromEach(stores, ({ engine, place }) => callEngine(engine, 'snapshots', place, watchers))
  // One store knows the order of its snapshots whatever the clock has done.
  if (lists.length === 1) return lists.flat()
  return lists.flat().sort((a, b) => Number(a.foreign) - Number(b.foreign) || b.createdAt - a.createdAt)
}

/** Each path comes from the newest snapshot that has it. What only an older drive has, has gone since. */
export async function searchIn(
  { stores, job }: Target,
  query: { folder: string; text: string; limit: number },
  watchers: Watchers,
): Promise<FoundEntry[]> {
  const lists = await fromEach(stores, ({ engine, place }) =>
    callEngine(engine, 'search', { place, ...query }, watchers),
  )
  const [current = [], ...older] = lists
  const byPath = new Map(current.map((entry) => [entry.path, entry]))
  for (const entry of older.flat()) {
    const known = byPath.get(entry.path)
    if (known && known.takenAt >= entry.takenAt) continue
    const wasAllSeen = job !== undefined && current.length < query.limit
    const deleted = known?.deleted ?? (entry.deleted || (wasAllSeen && !entry.absence))
    byPath.set(entry.path, { ...entry, deleted, absence: known?.absence ?? entry.absence })
  }
  const found = new FirstByName<FoundEntry>(query.limit)
  for (const entry of byPath.values()) found.add(entry)
  return found.sorted()
}

export async function versionsIn({ stores }: Target, path: string, watchers: Watchers): Promise<FileVersion[]> {
  const lists = await fromEach(stores, ({ engine, place }) => callEngine(engine, 'versions', { place, path }, watchers))
  const isSame = (a: FileVersion, b: FileVersion): boolean => a.modified === b.modified && a.bytes === b.bytes
  const versions = lists.reduce((known, more) => [
    ...known,
    ...more.filter((version) => !known.some((other) => isSame(other, version) && !other.damaged)),
  ])
  return lists.length > 1 ? versions.sort((a, b) => b.takenAt - a.takenAt) : versions
}

/** Drives that take turns each record a deletion. It is listed once, from the drive that was written to last. */
export async function deletedIn(
  { stores, job }: Target,
  narrowed: Omit<DeletedQuery, 'keepMs'>,
  watchers: Watchers,
): Promise<Deletion[]> {
  const query = { ...narrowed, keepMs: job && deletedMs(keepOf(job.job.action)) }
  const lists = await fromEach(stores, ({ engine, place }) =>
    callEngine(engine, 'deleted', { place, ...query }, watchers),
  )
  const identityOf = ({ folder, files, bytes }: Deletion): string => `${files} ${bytes} ${folder}`
  const deletions = lists.reduce((known, more) => {
    const listed = new Set(known.map(identityOf))
    return [...known, ...more.filter((deletion) => !listed.has(identityOf(deletion)))]
  })
  return deletions.sort((a, b) => b.goneAt - a.goneAt)
}

/** Free space is told only for a single drive. */
export async function usageOf({ stores }: Target, watchers: Watchers): Promise<Usage> {
  const lists = await fromEach(stores, async ({ engine, place }) => [
    await callEngine(engine, 'usage', place, watchers),
  ])
  const usages = lists.flat()
  return {
    usedBytes: usages.reduce((sum, { usedBytes }) => sum + usedBytes, 0),
    snapshots: usages.flatMap(({ snapshots }) => snapshots),
    space: new Set(stores.map(({ place }) => place.location)).size === 1 ? usages[0]?.space : undefined,
  }
}
