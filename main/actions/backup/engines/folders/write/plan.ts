import type { FileProblem } from '../../../../../../shared/backups'
import { ShortList } from '../../../errors'
import { sourceNameOf } from '../../../paths'
import { Departures } from '../store/departures'
import type { Stored } from '../store/layout'
import { LineStore } from '../../../lines/line-store'
import type { Entry } from '../store/manifest'

/** In a plan, this comes before the line of a file that has no copy yet. Its hash is there only if it is known. */
export const PENDING = '+'

/** The snapshot whose copies a new one builds on. */
export type Base = Pick<Stored, 'path' | 'createdAt' | 'chain'> & {
  isArchive: boolean
  /** Format 1 kept no extended attributes, and the packaged release that wrote format 2 could not read them. */
  hasAttributes: boolean
}

export function baseOf({ path, createdAt, chain, archive, tickwheel }: Stored): Base {
  return { path, createdAt, chain, isArchive: archive !== undefined, hasAttributes: tickwheel > 2 }
}

/** Files and links by source, and their bytes. It is plain data, so that threads can send it. */
export interface Tally {
  counts: Map<string, number>
  bytes: number
}

export function emptyTally(): Tally {
  return { counts: new Map(), bytes: 0 }
}

export function count(tally: Tally, { path, type, bytes }: Entry, times: number = 1): void {
  if (type === 'folder') return
  const source = sourceNameOf(path)
  tally.counts.set(source, (tally.counts.get(source) ?? 0) + times)
  tally.bytes += bytes * times
}

export function addTally(sum: Tally, { counts, bytes }: Tally): void {
  for (const [source, files] of counts) sum.counts.set(source, (sum.counts.get(source) ?? 0) + files)
  sum.bytes += bytes
}

export function filesOf({ counts }: Tally): number {
  return [...counts.values()].reduce((total, files) => total + files, 0)
}

/** What a scan found: the next manifest, but for the files that are still to be copied. */
export class Plan {
  /** Here an entry's stored path says where the base has its copy. */
  readonly lines = new LineStore()
  readonly tally = emptyTally()
  /** `holes` is how much of their size takes no space. */
  readonly pending = { files: 0, bytes: 0, holes: 0 }
  readonly departures = new Departures()
  readonly unread = new ShortList<FileProblem>()
  /** The hashes of copies that are not as they were left. */
  readonly suspects = new Set<string>()
  folders = 0
  isChanged = false
  /** The work of reading files that then proved unchanged. */
  rereadWork = 0
}
