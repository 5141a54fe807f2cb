// The walk through the sources before restic starts. It finds what restic would let pass, such as a source that has
// become empty, tells restic what the walk left out, and shows whether anything has changed at all.
import { createHash } from 'node:crypto'
import { accessSync, constants, type Stats } from 'node:fs'
import { normalize, sep } from 'node:path'
import { msg, type Text } from '../../../../../shared/messages/text'
import { fileSystem } from '../../../../system/file-system'
import { succeeds } from '../../errors'
import { Exclusions } from '../../exclude'
import { native, statsOf } from '../../files/names'
import { nameOf, parentOf, sourceNameOf } from '../../paths'
import type { Run } from '../../pipeline/run'
import { NOT_MOUNTED, originOf } from '../../sources'
import { holdsAnyOf, STAGING_PREFIX, type Folder } from '../../walk'
import { isOwnAndReadable } from '../folders/write/source-file'
import { list, literal } from './listing'
import type { Snapshots } from './snapshots'
import type { Stored } from './stored'

/** What a repository consists of. Its folder may hold other things too. */
export const REPOSITORY_NAMES = ['config', 'data', 'index', 'keys', 'locks', 'snapshots']

/** restic reads such a pattern as Tickwheel does. For any other, it is given each path that matches. */
const PLAIN_NAME = /^(?!.*\*\*)[\w.*?~+-]+$/
const STEPS_PER_BREATH = 2000

export interface Survey {
  /** The files of each source, by its name. */
  counts: Map<string, number>
  bytes: number
  /** Of the files that have changed since the previous snapshot. */
  changedBytes: number
  /** For restic's exclude file. */
  excluded: string[]
  /** The folders on which a drive or share belongs, as a snapshot's paths, and those of them on which none is now. */
  mounts: string[]
  unmounted: string[]
  /** What restic is told to leave out though the user wants it, and why. */
  absent: Map<string, Text>
  /** How many more paths restic is expected to find unreadable. */
  unreadable: number
  /** Equal for two walks between which nothing has changed. */
  fingerprint: string
}

/** An exclude file has one pattern a line, trims it, and expands `$NAME`. */
function asLine(path: string): string {
  return literal(normalize(path))
    .replace(/\$|[^\S\n]$/g, '[$&]')
    .replaceAll('\n', '[^\x01-\t\v-\u{10ffff}]')
}

/** What was directly in a mount point when its drive was last there. */
async function earlierNamesIn({ restic, own }: Snapshots, folder: string): Promise<string[]> {
  const holder = own.find(({ mounts, unmounted }) => mounts?.includes(folder) && !unmounted?.includes(folder))
  const names = []
  for (const { path } of holder ? await list(restic, holder, folder) : [])
    if (parentOf(path) === folder) names.push(nameOf(path))
  return names
}

export async function survey(run: Run, snapshots: Snapshots, previous: Stored | undefined): Promise<Survey> {
  const { sources, order, task } = run
  const plainNames = order.exclude.filter((pattern) => PLAIN_NAME.test(pattern))
  const byName = new Exclusions(plainNames, sources)
  // Anchored, since restic would also try a bare name on the folders above a source.
  const excluded = sources.flatMap(({ realPath, isFolder }) =>
    isFolder ? [...plainNames, `${STAGING_PREFIX}*`].map((name) => [asLine(realPath), '**', name].join(sep)) : [],
  )
  const counts = new Map(sources.map(({ name }) => [name, 0]))
  const found = { counts, bytes: 0, changedBytes: 0, excluded, unreadable: 0, absent: new Map<string, Text>() }
  const [mounts, unmounted] = [[] as string[], [] as string[]]
  const formerMounts = new Set(previous?.mounts)
  const hash = createHash('sha256')
  const walk = run.walk((name) => REPOSITORY_NAMES.includes(name))

  function noteUnmounted(path: string): void {
    mounts.push(path)
    unmounted.push(path)
    found.absent.set(path, NOT_MOUNTED)
    excluded.push(asLine(originOf(run.roots, path)))
  }

  async function addFolder(folder: Folder): Promise<void> {
    const { path, stats, isMount, names } = folder
    // A folder's times are no change by themselves: every temporary or excluded file moves them.
    hash.update(`${path}\0${stats.mode}\0`)
    const wasMount = formerMounts.delete(path)
    if (isMount && path.includes('/')) mounts.push(path)
    if (isMount || !wasMount) return
    if (names.length > 0 && holdsAnyOf(await earlierNamesIn(snapshots, path), folder)) return
    walk.skipFolder()
    noteUnmounted(path)
  }

  function addFile(path: string, origin: string, stats: Stats): void {
    const { mode, size, mtimeMs, ctimeMs, ino } = stats
    hash.update(`${path}\0${mode} ${size} ${mtimeMs} ${ctimeMs} ${ino}\0`)
    const bytes = stats.isFile() ? size : 0
    if (fileSystem.isOnlineOnly(native(origin))) {
      excluded.push(asLine(origin))
      found.absent.set(path, msg('could not be read ({cause})', { cause: msg('it is online only') }))
    } else if (
      stats.isFile() &&
      !isOwnAndReadable(stats) &&
      !succeeds(() => accessSync(native(origin), constants.R_OK))
    )
      found.unreadable++
    else {
      counts.set(sourceNameOf(path), (counts.get(sourceNameOf(path)) ?? 0) + 1)
      found.bytes += bytes
      if (ctimeMs >= (previous?.createdAt ?? 0)) found.changedBytes += bytes
      task.meter.add(1, bytes)
    }
  }

  task.meter.begin('scanning')
  let steps = 0
  for (const step of walk) {
    if (++steps % STEPS_PER_BREATH === 0) await task.meter.breathe()
    const { path, origin } = step
    if (step.kind === 'folder') await addFolder(step)
    else if (step.kind === 'unreadable') found.unreadable++
    else if (step.kind === 'file') {
      const stats = statsOf(origin)
      if (stats?.isFile() || stats?.isSymbolicLink()) addFile(path, origin, stats)
    } else if (step.kind !== 'excluded' || !byName.names(sourceNameOf(path), path, nameOf(path), false))
      excluded.push(asLine(origin))
  }
  // Desktops remove a mount point along with its drive.
  for (const path of formerMounts)
    if (statsOf(originOf(run.roots, parentOf(path))) && !run.isLeftOut(path, true)) noteUnmounted(path)
  hash.update(JSON.stringify([sources.map(({ path, realPath }) => [path, realPath]), mounts, [...found.absent.keys()]]))
  return { ...found, mounts, unmounted, fingerprint: hash.digest('hex') }
}
