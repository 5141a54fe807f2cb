// What went from the sources, and can still be restored.
import { DAY_MS } from '../duration'
import { msg, type Text } from '../messages/text'

interface DeletedFile {
  /** As a snapshot has it. */
  path: string
  bytes: number
  modifiedAt: number
  /** It is still there, and was cut to nothing. */
  emptied?: boolean
}

/** The files that went from one folder between two snapshots. Moved files, and those that are back, are left out. */
export interface Deletion {
  /** When the first snapshot without them was made. */
  goneAt: number
  /** They stay at least until then. Without it, only for as long as the other rules keep their snapshot. */
  keptUntil?: number
  /** The name and the path of the snapshot that has them. */
  snapshot: string
  snapshotPath: string
  folder: string
  /** The folder itself went, and this counts the files at any depth in it. */
  isWhole: boolean
  files: number
  bytes: number
  /** The first ones, in the order of their paths. */
  entries: DeletedFile[]
}

export function keptText({ keptUntil }: Deletion, nowMs: number): Text {
  if (keptUntil === undefined) return msg('Kept until its snapshot expires')
  const days = Math.max(Math.ceil((keptUntil - nowMs) / DAY_MS) - 1, 0)
  return msg('{days, plural, =0 {Kept for less than a day} one {Kept for # more day} other {Kept for # more days}}', {
    days,
  })
}
