// When to tell the user of a sudden loss: a folder lost most of its files, a fifth of all files or bytes went, or most
// files were rewritten. This is a courtesy, since deleted files stay whatever it finds. So it may err, and it leaves out
// moves, exclusions and caches.
import type { Loss } from '../../../../shared/backups'
import { holderAmong, nameOf, parentOf } from '../paths'
import { isCacheTag } from '../walk'
import { isInTrash, isLost, whatWent, type Comparison } from './fates'

const FEWEST_FILES = 50
const LOST_SHARE = 1 / 5
const REWRITTEN_SHARE = 1 / 2
/** Caches may be most of a snapshot, and the shares above are of the rest. */
const SHARE_WORTH_A_LOOK = 1 / 20
const NAMED_FOLDERS = 3
const CACHE_NAMES = ['.cache', 'Caches', 'node_modules', '__pycache__', '.git']

/** The files that are directly in one folder, or after `addUp` at any depth in it. */
class Tally {
  had = 0
  hadBytes = 0
  has = 0
  arrived = 0
  lost = 0
  lostBytes = 0
  rewritten = 0
  /** The most that any one folder in it lost or had rewritten. */
  largestPart = 0

  get harmed(): number {
    return this.lost + this.rewritten
  }
}

/** Whether these counts make it worth reading both snapshots whole. */
export function mayBeLoss(counts: { lost: number; rewritten: number; files: number }): boolean {
  const { lost, rewritten, files } = counts
  return lost >= FEWEST_FILES || lost + rewritten >= Math.max(FEWEST_FILES, files * SHARE_WORTH_A_LOOK)
}

/** By folder, without caches and the Trash. */
function talliesOf(comparison: Comparison): Map<string, Tally> {
  const tallies = new Map<string, Tally>()
  const caches = new Set<string>()
  const around = (path: string): Tally => tallyAt(tallies, parentOf(path))
  let lastGone = ''
  for (const [before, after] of comparison.pairs('all')) {
    const { path = '', type, bytes = 0 } = before ?? after ?? {}
    if (type === 'folder') {
      if (path.includes('/') && (CACHE_NAMES.includes(nameOf(path)) || isInTrash(`${path}/`))) caches.add(path)
      continue
    }
    if (isCacheTag(nameOf(path))) caches.add(parentOf(path))
    const tally = around(path)
    if (before) [tally.had, tally.hadBytes] = [tally.had + 1, tally.hadBytes + bytes]
    if (after && (after.bytes > 0 || bytes === 0)) tally.has++
    if (!after) lastGone = path
    // "report.doc.locked" in the place of "report.doc" is no ordinary replacement.
    if (!before && !path.startsWith(`${lastGone}.`)) tally.arrived++
  }
  for (const gone of whatWent(comparison, (path) => around(path).rewritten++)) {
    if (!isLost(gone)) continue
    const tally = around(gone.path)
    // A new file that takes an old one's place is much like a new version of it.
    if (gone.fate === 'deleted' && tally.arrived-- > 0) tally.rewritten++
    else [tally.lost, tally.lostBytes] = [tally.lost + 1, tally.lostBytes + gone.bytes]
  }
  return new Map([...tallies].filter(([folder]) => holderAmong(caches, folder) === undefined))
}

function tallyAt(tallies: Map<string, Tally>, folder: string): Tally {
  const tally = tallies.get(folder) ?? new Tally()
  tallies.set(folder, tally)
  return tally
}

/** Adds each folder's counts to those of all the folders above it, of which the top one is ''. */
function addUp(tallies: Map<string, Tally>): void {
  for (const folder of tallies.keys()) tallyAt(tallies, parentOf(folder))
  const deepestFirst = [...tallies].sort(([a], [b]) => b.length - a.length).slice(0, -1)
  for (const [folder, tally] of deepestFirst) {
    const parent = tallyAt(tallies, parentOf(folder))
    for (const key of ['had', 'hadBytes', 'has', 'lost', 'lostBytes', 'rewritten'] as const) parent[key] += tally[key]
    parent.largestPart = Math.max(parent.largestPart, tally.harmed)
  }
}

export function detectLoss(comparison: Comparison): Loss | undefined {
  const tallies = talliesOf(comparison)
  addUp(tallies)
  const all = tallyAt(tallies, '')
  const folders = [...tallies].filter(([folder]) => folder !== '')
  const hasLostMost = ({ lost, has }: Tally): boolean => lost >= FEWEST_FILES && lost > has
  const isLargeShare = all.lost >= all.had * LOST_SHARE || all.lostBytes > all.hadBytes * LOST_SHARE
  const isDeleted = (all.lost >= FEWEST_FILES && isLargeShare) || folders.some(([, tally]) => hasLostMost(tally))
  const isRewritten = all.harmed >= FEWEST_FILES && all.harmed > all.had * REWRITTEN_SHARE && all.rewritten > all.lost
  if (!isDeleted && !isRewritten) return undefined

  // A folder is named for what it lost itself, and not for what mostly lay in one folder below it.
  const hit = folders.filter(
    ([, { harmed, largestPart, lost }]) => harmed > 2 * largestPart && (isRewritten || lost > 0),
  )
  const weight = (tally: Tally): number => (isRewritten ? tally.harmed : tally.lost)
  const worst = hit.sort(([, a], [, b]) => weight(b) - weight(a)).slice(0, NAMED_FOLDERS)
  const named = worst.length > 0 ? worst : folders.filter(([folder, { harmed }]) => !folder.includes('/') && harmed > 0)
  return {
    files: all.lost,
    bytes: all.lostBytes,
    folders: named.map(([folder]) => folder),
    ...(isRewritten && { rewritten: all.rewritten }),
  }
}
