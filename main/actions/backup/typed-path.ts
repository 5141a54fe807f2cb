// A path that the user typed to name something in a snapshot, and the errors for one that names nothing or too much.
import { posix, sep } from 'node:path'
import { printable } from '../../../shared/backups/reports'
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { expandPath } from '../../system/paths'
import { liesWithin } from './sources'

/** What a typed path may mean, in order: as it was on the machine, as the snapshot has it, or within each source. */
export function readings(typed: string, { sources }: { sources: { name: string; path: string }[] }): string[][] {
  const tidy = (path: string): string => posix.normalize(path.replaceAll(sep, '/')).replace(/^\/|\/$/g, '')
  const original = expandPath(typed)
  const holders = /^[~/]|^\w:/.test(typed) ? sources.filter(({ path }) => liesWithin(original, path)) : []
  return [
    holders.map(({ name, path }) => tidy(`${name}/${original.slice(path.length)}`)),
    [tidy(typed)],
    sources.map(({ name }) => tidy(`${name}/${typed}`)),
  ]
}

/** The snapshot's paths that the typed ones name, and the typed ones that name none. Throws if that is all of them. */
export function choosePaths(
  typed: string[],
  snapshot: { name: string },
  pathsNamed: (typed: string) => string[],
): { chosen: Set<string>; unheld: string[] } {
  const chosen = new Set<string>()
  const unheld: string[] = []
  for (const path of typed) {
    const named = pathsNamed(path)
    if (named.length === 0) unheld.push(path)
    for (const each of named) chosen.add(each)
  }
  const [first] = unheld
  if (first === undefined || chosen.size > 0) return { chosen, unheld }
  const { name } = snapshot
  throw new InvalidInput(msg('Snapshot {name} does not hold "{path}".', { name, path: printable(first) }), 'paths')
}

/** Whether a user would say of a folder with this in it that it is not empty. */
export function isVisibleFile({ path, type }: { path: string; type: string }): boolean {
  return type !== 'folder' && !/\/(?:\.[^/]*|Thumbs\.db|desktop\.ini)$/.test(path)
}

/** Throws unless all that the typed path names, in any snapshot, is at one path, and is not always a folder. */
export function checkNamesOneFile(typed: string, named: { path: string; type: string }[]): void {
  const [path, paths] = [printable(typed), [...new Set(named.map((each) => each.path))].map(printable)]
  if (paths.length === 0) throw new InvalidInput(msg('No snapshot holds "{path}".', { path }), 'path')
  if (paths.length > 1)
    throw new InvalidInput(
      msg('"{path}" could be {paths}. Give one of those.', { path, paths: list(paths, 'or') }),
      'path',
    )
  if (named.every(({ type }) => type === 'folder'))
    throw new InvalidInput(msg('"{path}" is a folder. Name a file in it.', { path }), 'path')
}
