// Looks at sources and drives, for the verdict and for opening a folder. They run in a helper, and need no password.
import { existsSync, readdirSync } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import { attempt } from '../../system/attempt'
import { diskOf } from '../drive-identity'
import type { BackupOrder, Place } from './engines/engine'
import { foldersAt } from './engines/folders/read/find'
import { jobFolderOf, readJobFolder } from './engines/folders/store/layout'
import { Exclusions } from './exclude'
import { statsOf } from './files/names'
import type { Totals } from './meter'
import { findSources, liesWithin } from './sources'
import { Walk } from './walk'

export interface Glance {
  /** The owner's plain snapshots, or with no owner the first job's. Nothing, if the folder cannot be read. */
  plain?: { folder: string; names: string[] }
  /** How many snapshots a restic repository in the folder has, whoever made them. Nothing, if there is none. */
  inRepository?: number
}

export function glance(place: Place): Glance {
  const { location, owner } = place
  const folder = attempt(() => (owner ? readJobFolder(jobFolderOf(location, owner)) : foldersAt(place)[0]))
  const readable = folder?.snapshots.filter(({ isRemnant }) => !isRemnant).map(({ name }) => name) ?? []
  const plain = folder && {
    folder: folder.path,
    names: [...readable, ...folder.unreadable.map((path) => basename(path))],
  }
  if (!['config', 'keys'].every((name) => existsSync(join(location, name)))) return { plain }
  return { plain, inRepository: attempt(() => readdirSync(join(location, 'snapshots')).length) ?? 0 }
}

/** The sources that are on one disk with the folder. */
export function onSameDisk({ folder, sources }: { folder: string; sources: string[] }): string[] {
  const disk = diskOf(folder)
  return sources.filter((source) => attempt(() => diskOf(source)) === disk)
}

/** Those of these absolute paths that a run with these sources and exclusions would try to read. */
export function takenIn({ paths, sources, exclude }: Record<'paths' | 'sources' | 'exclude', string[]>): string[] {
  const named = sources.map((path, index) => ({ name: String(index), path, realPath: path }))
  const exclusions = new Exclusions(exclude, named)
  return paths.filter((path) =>
    named.some((source) => {
      const parts = relative(source.path, path).split(sep).filter(Boolean)
      return liesWithin(path, source.path) && !exclusions.covers([source.name, ...parts].join('/'), true)
    }),
  )
}

/** What a first backup would copy. */
export function measure(order: Pick<BackupOrder, 'sources' | 'exclude' | 'excludeCaches' | 'neverCopy'>): Totals {
  const sources = findSources(order.sources)
  const totals = { files: 0, bytes: 0 }
  for (const step of new Walk({ ...order, sources, exclusions: new Exclusions(order.exclude, sources) })) {
    const stats = step.kind === 'file' ? statsOf(step.origin) : undefined
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue
    totals.files++
    totals.bytes += stats.isFile() ? stats.size : 0
  }
  return totals
}
