import { realpathSync, statSync } from 'node:fs'
import { basename, sep } from 'node:path'
import { msg } from '../../../shared/messages/text'
import { Failure } from '../../../shared/problem'
import { folded } from '../../../shared/words'
import { hasCode } from '../../system/files'
import { causeOf } from './errors'
import { sourceNameOf } from './paths'

export interface Source {
  /** Its folder in a snapshot. */
  name: string
  /** As the job names it. */
  path: string
  /** With links resolved: the one link that is followed is the one that the user chose. */
  realPath: string
  device: number
  isFolder: boolean
}

type Named = Pick<Source, 'name' | 'path'>

/** Each source's name in a snapshot, and where it is on this machine. */
export type Roots = Map<string, string>

/** A snapshot keeps its own files under these names, so no source can have them. */
export const RECORDS = '.tickwheel'
// eslint-disable-next-line tickwheel/no-bare-text -- part of the format on the drive
export const RELOCATED = 'Renamed by Tickwheel'

export const NOT_MOUNTED = msg('is a drive or share that is not mounted')

export function unreadableSource(path: string, error: unknown): Failure {
  return new Failure(
    hasCode(error, 'ENOENT')
      ? msg('The source {path} is missing. No snapshot was made or removed.', { path })
      : msg('The source {path} cannot be read ({cause}). No snapshot was made or removed.', {
          path,
          cause: causeOf(error),
        }),
  )
}

function locate(path: string): Omit<Source, 'name' | 'path'> {
  try {
    const realPath = realpathSync.native(path)
    const stats = statSync(realPath)
    return { realPath, device: stats.dev, isFolder: stats.isDirectory() }
  } catch (error) {
    throw unreadableSource(path, error)
  }
}

/**
 * In the order of the walk. Names differ even to a file system that ignores case. A source keeps the name that it has
 * among `earlier`, or else it would take over the history of a namesake that was removed from the job.
 */
export function nameSources(paths: string[], earlier: Named[] = []): Named[] {
  const unique = [...new Set(paths)]
  const stems = unique.map((path) => basename(path) || path.replace(/\W/g, '') || 'root')
  const natural = new Set(stems.map(folded))
  const kept = earlier.filter(({ path }) => unique.includes(path))
  const taken = new Set([RECORDS, RELOCATED, ...kept.map(({ name }) => name)].map(folded))
  const sources = unique.map((path, index) => {
    const known = kept.find((source) => source.path === path)
    if (known) return { name: known.name, path }
    const stem = stems[index] ?? ''
    let name = stem
    for (let suffix = 2; taken.has(folded(name)) || (name !== stem && natural.has(folded(name))); suffix++)
      name = `${stem}-${suffix}`
    taken.add(folded(name))
    return { name, path }
  })
  return sources.sort((a, b) => (a.name < b.name ? -1 : 1))
}

export function findSources(paths: string[], earlier?: Named[]): Source[] {
  return nameSources(paths, earlier).map((source) => ({ ...source, ...locate(source.path) }))
}

/**
 * Throws unless the sources can make a snapshot. An emptied source looks just like one whose drive is not mounted, and
 * must not push real snapshots out. `counts` has each source's files by its name, and `before` by its path.
 */
export function checkSources(
  sources: Source[],
  counts: Map<string, number>,
  before: { path: string; files: number }[] = [],
): void {
  for (const { name, path, device } of sources) {
    // A source whose drive was pulled leaves an empty mount point.
    if (locate(path).device !== device) throw unreadableSource(path, { code: 'ENOENT' })
    const had = before.find((source) => source.path === path)?.files
    if (had && !counts.get(name))
      throw new Failure(
        msg(
          'The source {path} is empty, but held {had, plural, one {# file} other {# files}} at the last backup. No snapshot was made or removed. If it is meant to be empty, take it out of the job.',
          { path, had },
        ),
      )
  }
  if (![...counts.values()].some((count) => count > 0))
    throw new Failure(msg('There is no file to back up: the sources are empty, unreadable or excluded.'))
}

/** Where a snapshot's path is on this machine. */
export function originOf(roots: Roots, path: string): string {
  const name = sourceNameOf(path)
  return `${roots.get(name)}${path.slice(name.length)}`
}

/** For this machine's own absolute paths. */
export function liesWithin(path: string, folder: string): boolean {
  return (path + sep).startsWith(folder.endsWith(sep) ? folder : folder + sep)
}
