// What became of one snapshot's files by the time of the next. Every engine compares its snapshots here.

export interface Item {
  path: string
  type: 'file' | 'folder' | 'link'
  bytes: number
  modifiedAt: number
  /** Equal for equal content. */
  contentKey: number
}

/** One path as the earlier and the later snapshot have it. */
type Pair = [before: Item | undefined, after: Item | undefined]

export interface Comparison {
  /** In the order of the walk: all paths, or at least those that differ and that the earlier or the later one has. */
  pairs(wanted: 'all' | 'earlier' | 'later'): Iterable<Pair>
  /** Whether the file may still be there, and was excluded or could not be read. */
  isLeftOut(path: string): boolean
}

/**
 * Why the next snapshot lacks a path's content. The first four are kept alike, and differ only in what the user is told.
 * An `outlived` path went later, from a snapshot that has since expired, so this one is not its last holder.
 */
export type Fate = 'deleted' | 'emptied' | 'moved' | 'left-out' | 'outlived'

export interface Gone extends Omit<Item, 'contentKey'> {
  fate: Fate
}

const TRASH = /\/(?:\.Trash(?:es|-\d+)?|share\/Trash|\$RECYCLE\.BIN)\//i

export function isInTrash(path: string): boolean {
  return TRASH.test(path)
}

export function isLost({ type, fate }: Gone): boolean {
  return type !== 'folder' && (fate === 'deleted' || fate === 'emptied')
}

/** How often each content has turned up at a path that did not have it. Moving to the Trash is deleting. */
function arrivalsIn(pairs: Iterable<Pair>): Map<number, number> {
  const arrivals = new Map<number, number>()
  for (const [before, after] of pairs)
    if (after && after.type !== 'folder' && before?.contentKey !== after.contentKey && !isInTrash(after.path))
      arrivals.set(after.contentKey, (arrivals.get(after.contentKey) ?? 0) + 1)
  return arrivals
}

/** In the order of the walk. `onRewritten` hears of the files that have other content now. */
export function* whatWent({ pairs, isLeftOut }: Comparison, onRewritten?: (path: string) => void): Generator<Gone> {
  let arrivals: Map<number, number> | undefined

  function fateOf(before: Item, after: Item | undefined): Fate | undefined {
    const isStillThere = after?.type === before.type
    const isEmptied = isStillThere && before.bytes > 0 && after.bytes === 0
    if (isStillThere && !isEmptied) {
      if (before.type === 'file' && before.contentKey !== after.contentKey) onRewritten?.(before.path)
      return undefined
    }
    arrivals ??= arrivalsIn(pairs('later'))
    const elsewhere = arrivals.get(before.contentKey) ?? 0
    if (before.type !== 'folder' && elsewhere > 0) {
      arrivals.set(before.contentKey, elsewhere - 1)
      return 'moved'
    }
    if (isEmptied) return 'emptied'
    return isLeftOut(before.path) ? 'left-out' : 'deleted'
  }

  for (const [before, after] of pairs('earlier')) {
    const fate = before && fateOf(before, after)
    if (fate) yield { path: before.path, type: before.type, bytes: before.bytes, modifiedAt: before.modifiedAt, fate }
  }
}
