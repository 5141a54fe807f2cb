// The list of recently deleted files, from the records of any engine.
import type { Deletion } from '../../../../shared/backups/deleted'
import { DAY_MS } from '../../../../shared/duration'
import { isWithin, parentOf } from '../paths'
import { isLost, type Gone, type Item } from './fates'

/** Deletions are listed for this long even where the job keeps them less, since another rule may have kept them. */
const RECENT_MS = 90 * DAY_MS

export interface DeletedQuery {
  /** How long the job keeps deleted files. A place with no job has no such rule. */
  keepMs?: number
  /** How many entries to list in all. Every deletion is counted whatever this is. */
  limit: number
  /** Narrows the list to one deletion's `snapshotPath` and `folder`. */
  snapshot?: string
  folder?: string
}

/** What went after one snapshot. */
export interface Went {
  snapshot: string
  snapshotPath: string
  at: number
  items(): Iterable<Gone>
}

export function isRecent(at: number, { keepMs = 0 }: DeletedQuery): boolean {
  return Date.now() - at <= Math.max(keepMs, RECENT_MS)
}

/** A restore gives a file its size and time again. */
function identityOf({ path, bytes, modifiedAt }: Omit<Item, 'contentKey'>): string {
  return `${bytes} ${modifiedAt} ${path}`
}

/** `history` has the newest first, and so has the result. `present` is what the newest snapshot holds. */
export function listDeletions(history: Went[], present: Iterable<Item>, query: DeletedQuery): Deletion[] {
  const recent = history.filter(({ at, snapshotPath }) => {
    return isRecent(at, query) && (query.snapshot ?? snapshotPath) === snapshotPath
  })
  const missing = new Set<string>()
  for (const { items } of recent) for (const item of items()) if (isLost(item)) missing.add(identityOf(item))
  if (missing.size === 0) return []
  for (const item of present) missing.delete(identityOf(item))

  let listed = 0
  return recent.flatMap(({ snapshot, snapshotPath, at, items }) => {
    const until = at + (query.keepMs ?? 0)
    const where = { goneAt: at, keptUntil: until > Date.now() ? until : undefined, snapshot, snapshotPath }
    const byFolder = new Map<string, Deletion>()
    let goneFolder: string | undefined
    for (const item of items()) {
      const { path, type, bytes, modifiedAt, fate } = item
      if (goneFolder !== undefined && !isWithin(path, goneFolder)) goneFolder = undefined
      if (type === 'folder' && fate === 'deleted') goneFolder ??= path
      const folder = goneFolder ?? parentOf(path)
      if (!isLost(item) || (query.folder ?? folder) !== folder || !missing.delete(identityOf(item))) continue
      const isWhole = goneFolder !== undefined
      const deletion = byFolder.get(folder) ?? { ...where, folder, isWhole, files: 0, bytes: 0, entries: [] }
      byFolder.set(folder, deletion)
      deletion.files++
      deletion.bytes += bytes
      if (++listed <= query.limit)
        deletion.entries.push({ path, bytes, modifiedAt, ...(fate === 'emptied' && { emptied: true }) })
    }
    return [...byFolder.values()]
  })
}
