// Snapshots that restic made by itself have no tags of Tickwheel's. What those would say is worked out here.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { isWithin } from '../../paths'
import { newSnapshotName } from '../../snapshot-name'
import { nameSources } from '../../sources'
import { storedForm } from './listing'
import { parsed, type Restic } from './program'
import type { Facts, Listed, Stored } from './stored'

type Sources = Stored['sources']

export const SHORT_ID_LENGTH = 8

/** Those of one computer and one set of paths form a series, as they do for `restic forget`. */
export function factsOfHandMade({ id, original = id, time, hostname, paths = [], summary }: Listed): Facts {
  const name = `${newSnapshotName([], Date.parse(time))}_${original.slice(0, SHORT_ID_LENGTH)}`
  const typed = new Map(paths.map((path) => [storedForm(path), path]))
  const sources = nameSources([...typed.keys()]).map(({ name, path }) => ({
    name,
    path: typed.get(path) ?? path,
    realPath: path,
  }))
  const { total_files_processed: files = 0, total_bytes_processed: bytes = 0 } = summary ?? {}
  return {
    made: { installationId: hostname, jobId: paths.join(':'), jobName: 'restic', name, number: 0 },
    sources,
    done: { counts: [files], bytes, addedBytes: 0, warnings: 0 },
  }
}

/** `/a/b/c`, `/b/c` and `/c`. */
function endingsOf(path: string): string[] {
  const parts = path.split('/').slice(1)
  return parts.map((_, start) => `/${parts.slice(start).join('/')}`)
}

/**
 * restic records a source's whole path, but stores its files under the path as it was typed: `docs` under `/docs`, and
 * `.` at the very top. This finds each source in the snapshot's tree. If that would hide any of the tree, as it would
 * for `.`, the whole tree becomes the one source.
 */
async function sourcesInTree(restic: Restic, { id, sources }: Stored): Promise<Sources> {
  const present = new Set<string>()
  const parents = new Set(['/', ...sources.flatMap(({ realPath }) => endingsOf(realPath).map(posix.dirname))])
  await restic.run(['ls', '--json', '--no-lock', id, ...parents], {
    onOutput: (line) => present.add(parsed<{ path?: string }>(line)?.path ?? '/'),
  })
  const located = sources.flatMap((source) => {
    const realPath = endingsOf(source.realPath).find((ending) => present.has(ending))
    return realPath === undefined ? [] : { ...source, realPath }
  })
  const tops = [...present].filter((path) => /^\/[^/]+$/.test(path))
  const isAllShown = tops.every((top) => located.some(({ realPath }) => isWithin(realPath, top)))
  if (isAllShown && located.length === sources.length) return located
  return [{ name: 'root', path: '/', ...(sources.length === 1 && sources[0]), realPath: '' }]
}

/** Looking into a snapshot takes a run of restic, so those between two that are alike are taken to be alike too. */
async function locateBetween(restic: Restic, series: Stored[], first: Sources, last: Sources): Promise<void> {
  const half = Math.floor(series.length / 2)
  const middle = series[half]
  if (!middle || isDeepStrictEqual(first, last)) return series.forEach((snapshot) => (snapshot.sources = first))
  middle.sources = await sourcesInTree(restic, middle)
  await locateBetween(restic, series.slice(0, half), first, middle.sources)
  await locateBetween(restic, series.slice(half + 1), middle.sources, last)
}

/** Makes the sources of these snapshots true. */
export async function locate(restic: Restic, snapshots: Stored[]): Promise<void> {
  const bySeries = new Map<string, Stored[]>()
  for (const snapshot of snapshots.filter(({ isHandMade }) => isHandMade)) {
    const key = `${snapshot.host}/${snapshot.made.jobId}`
    bySeries.set(key, [...(bySeries.get(key) ?? []), snapshot])
  }
  for (const [first, ...between] of bySeries.values()) {
    const last = between.pop()
    for (const end of [first, last]) if (end) end.sources = await sourcesInTree(restic, end)
    if (first && last) await locateBetween(restic, between, first.sources, last.sources)
  }
}
