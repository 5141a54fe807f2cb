// A walk through the sources before restic starts. It finds what restic would let pass, such as a source that has become
// empty, and gives exclusions the meaning that they have for every engine.
import { statSync, type Stats } from 'node:fs'
import { join, sep } from 'node:path'
import { fileSystem } from '../../../../system/file-system'
import { readMounts } from '../../../../system/mount-table'
import { MARKER_NAME } from '../../../drive-identity'
import { attempt } from '../../errors'
import { Exclusions } from '../../exclude'
import { childrenOf, native, statsOf } from '../../files/names'
import { isSameFolder } from '../../files/stats'
import type { Meter } from '../../meter'
import { unreadableSource, type Source } from '../../sources'
import { literal } from './listing'

/** What a repository consists of. Its folder may hold other things too. */
export const REPOSITORY_NAMES = ['config', 'data', 'index', 'keys', 'locks', 'snapshots']
export const STAGING_PREFIX = '.tickwheel-restoring-'

/** restic reads such a pattern as Tickwheel does. For any other, it is given each path that matches. */
const PLAIN_NAME = /^(?!.*\*\*)[\w.*?~+-]+$/
const FOLDERS_PER_BREATH = 200

export interface Survey {
  /** The files of each source, by its name. */
  counts: Map<string, number>
  /** For restic's exclude file. */
  excluded: string[]
  unmatched: string[]
  /** The folders on which something is mounted, as a snapshot's paths. */
  mounts: string[]
  /** Files that are left out because reading them would download them, as a snapshot's paths. */
  onlineOnly: string[]
}

interface SurveyOrder {
  sources: Source[]
  exclude: string[]
  neverCopy: string[]
  /** The repository, if it is on this machine. */
  repository: string | undefined
}

/** An exclude file has one pattern a line, trims it, and expands `$NAME`. */
function asLine(path: string): string {
  return literal(path)
    .replace(/\$|[^\S\n]$/g, '[$&]')
    .replaceAll('\n', '[^\x01-\t\v-\u{10ffff}]')
}

export async function survey({ sources, exclude, neverCopy, repository }: SurveyOrder, meter: Meter): Promise<Survey> {
  const names = exclude.filter((pattern) => PLAIN_NAME.test(pattern))
  const others = exclude.filter((pattern) => !names.includes(pattern))
  const [byName, byPath] = [new Exclusions(names, sources), new Exclusions(others, sources)]
  const statsAt = (path: string | undefined): Stats | undefined => (path ? attempt(() => statSync(path)) : undefined)
  const [forbidden, own, mountPoints] = [neverCopy.map(statsAt), statsAt(repository), readMounts()]
  // Anchored, since restic would also try a bare name on the folders above a source.
  const excluded = sources.flatMap(({ realPath, isFolder }) =>
    isFolder ? [...names, `${STAGING_PREFIX}*`].map((name) => [asLine(realPath), '**', name].join(sep)) : [],
  )
  const [counts, mounts] = [new Map<string, number>(), [] as string[]]
  const onlineOnly: string[] = []
  let visited = 0

  async function filesIn(source: Source, inSource: string, parentDevice: number): Promise<number> {
    if (++visited % FOLDERS_PER_BREATH === 0) await meter.breathe()
    const folder = join(source.realPath, inSource)
    const stats = statsOf(folder)
    if (forbidden.some((other) => isSameFolder(stats, other))) return (excluded.push(asLine(folder)), 0)
    if (stats && inSource !== '' && (stats.dev !== parentDevice || mountPoints.has(folder)))
      mounts.push(`${source.name}/${inSource}`)
    let children
    try {
      children = childrenOf(folder, stats?.size)
    } catch (error) {
      if (inSource === '') throw unreadableSource(source.path, error)
      // restic reports it.
      return 0
    }
    let files = 0
    for (const name of children.names) {
      const [path, isFolder] = [inSource === '' ? name : `${inSource}/${name}`, children.folders.has(name)]
      const isByName = byName.names(source.name, path, name, isFolder) || name.startsWith(STAGING_PREFIX)
      const isByPath = byPath.names(source.name, path, name, isFolder)
      if (isByName) continue
      if (isByPath || (isSameFolder(stats, own) && [...REPOSITORY_NAMES, MARKER_NAME].includes(name)))
        excluded.push(asLine(join(folder, name)))
      else if (isFolder) files += await filesIn(source, path, stats?.dev ?? parentDevice)
      else if (fileSystem.isOnlineOnly(native(folder + sep + name))) {
        excluded.push(asLine(join(folder, name)))
        onlineOnly.push(`${source.name}/${path}`)
      } else files++
    }
    meter.add(children.names.length - children.folders.size, 0)
    return files
  }

  meter.begin('scanning')
  for (const source of sources) counts.set(source.name, source.isFolder ? await filesIn(source, '', source.device) : 1)
  return { counts, excluded, mounts, onlineOnly, unmatched: [...byName.unmatched, ...byPath.unmatched] }
}
