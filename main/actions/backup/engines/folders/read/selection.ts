// From the paths that a user typed to a snapshot's entries.
import { folded } from '../../../../../../shared/words'
import { pathOf } from '../../../lines/cursor'
import { isWithin, parentOf } from '../../../paths'
import { choosePaths, isVisibleFile, readings } from '../../../typed-path'
import type { RestoreOrder, RestoreResult } from '../../engine'
import { manifestPath, type Stored } from '../store/layout'
import { entryOf, linesOf, type Entry } from '../store/manifest'

export function entryAt(snapshot: string, path: string): Entry | undefined {
  const [line] = linesOf(manifestPath(snapshot), path)
  return line !== undefined && pathOf(line) === path ? entryOf(line) : undefined
}

export function entriesNamed(typed: string, snapshot: Stored, isExact: boolean = false): Entry[] {
  const entryOfPath = (path: string): Entry | [] => entryAt(snapshot.path, path) ?? []
  // An accent may be typed as one character and stored as two, and on macOS and Windows case does not tell files apart.
  const entryLike = (path: string): Entry[] => {
    const wanted = folded(path)
    const alike = []
    for (const line of linesOf(manifestPath(snapshot.path))) if (folded(pathOf(line)) === wanted) alike.push(line)
    return alike.length === 1 ? alike.map(entryOf) : []
  }
  for (const find of isExact ? [entryOfPath] : [entryOfPath, entryLike])
    for (const paths of readings(typed, snapshot)) {
      const entries = paths.flatMap((path) => find(path))
      if (entries.length > 0) return entries
    }
  return []
}

function isHollow(snapshot: Stored, folder: string): boolean {
  for (const line of linesOf(manifestPath(snapshot.path), folder)) {
    const entry = entryOf(line)
    if (!isWithin(entry.path, folder)) break
    if (entry.type !== 'folder' && (entry.path === folder || isVisibleFile(entry))) return false
  }
  return true
}

interface Selection extends Pick<RestoreResult, 'unheld' | 'hollow'> {
  /** A walk through the chosen paths, all that they hold and the folders above them. No paths means everything. */
  lines(): Generator<string>
}

export function selection({ paths, areExact }: RestoreOrder, snapshot: Stored): Selection {
  const { chosen, unheld } = choosePaths(paths, snapshot, (typed) =>
    areExact ? [typed] : entriesNamed(typed, snapshot).map(({ path }) => path),
  )
  const above = new Set<string>()
  for (let path of chosen) while (path.includes('/')) above.add((path = parentOf(path)))
  function* lines(): Generator<string> {
    if (chosen.size === 0) return yield* linesOf(manifestPath(snapshot.path))
    let current: string | undefined
    for (const line of linesOf(manifestPath(snapshot.path))) {
      const path = pathOf(line)
      if (current === undefined || !isWithin(path, current)) current = chosen.has(path) ? path : undefined
      if (current !== undefined || above.has(path)) yield line
    }
  }
  return { lines, unheld, hollow: areExact ? [] : [...chosen].filter((path) => isHollow(snapshot, path)) }
}
