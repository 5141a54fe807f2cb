// Browsing, searching, a snapshot's changes and a file's versions each give a list of the same kind of row.
import type { FileVersion, FoundEntry, Snapshot, SnapshotChanges, SnapshotEntry } from '../../shared/backups'
import { ABSENCE_LABELS, CHANGE_LABELS, printable } from '../../shared/backups/reports'
import { msg, type Text } from '../../shared/messages/text'
import { capitalised, formatWhen } from '../lib/format'
import type { Tone } from '../lib/looks'

export interface Row {
  path: string
  /** The path of the snapshot that a tick on this row restores from. */
  snapshot: string
  type: SnapshotEntry['type']
  title: string
  detail?: Text
  labels: { text: Text; tone: Tone }[]
  modifiedAt?: number
  bytes: number
}

export const nameOf = (path: string): string => printable(path.slice(path.lastIndexOf('/') + 1))
export const parentOf = (path: string): string => printable(path.slice(0, Math.max(0, path.lastIndexOf('/'))))

function flaws({ damaged, torn, copiedAt }: Pick<SnapshotEntry, 'damaged' | 'torn' | 'copiedAt'>): Row['labels'] {
  if (damaged) return [{ text: msg('Damaged'), tone: 'danger' }]
  if (torn) return [{ text: msg('May be torn'), tone: 'warning' }]
  return copiedAt ? [{ text: msg('Copy of {when}', { when: formatWhen(copiedAt) }), tone: 'warning' }] : []
}

export function entryRow(entry: SnapshotEntry, snapshot: string): Row {
  return { ...entry, snapshot, title: nameOf(entry.path), labels: flaws(entry) }
}

function onDrive(text: Text, drive: string | undefined): Text {
  return drive === undefined ? text : msg('{text} · on {drive}', { text, drive })
}

/** What the `shown` snapshot has, as `inShown` lists it, comes from there. */
export function foundRows(all: FoundEntry[], inShown: SnapshotEntry[], shown: Snapshot): Row[] {
  const asShown = new Map(inShown.map((entry) => [entry.path, entry]))
  return all.map((found) => {
    const { path, deleted, absence } = found
    const own = asShown.get(path)
    const row = own ? entryRow(own, shown.path) : entryRow(found, found.snapshotPath)
    const fate: Row['labels'] = deleted ? [{ text: msg('Deleted'), tone: 'warning' }] : []
    if (absence) fate.push({ text: ABSENCE_LABELS[absence], tone: 'neutral' })
    return { ...row, detail: onDrive(parentOf(path), (own ? shown : found).drive), labels: [...fate, ...row.labels] }
  })
}

export function versionRow(version: FileVersion): Row {
  const { path, bytes, modified, takenAt, drive, snapshotPath: snapshot } = version
  const detail = onDrive(msg('last backed up {when}', { when: formatWhen(takenAt) }), drive)
  return {
    path,
    snapshot,
    type: 'file',
    title: capitalised(formatWhen(modified, true)),
    detail,
    labels: flaws(version),
    bytes,
  }
}

const CHANGE_TONES = {
  added: 'success',
  changed: 'accent',
  removed: 'warning',
  moved: 'neutral',
  touched: 'neutral',
} as const

/** A file that a snapshot removed comes back from the one before it. */
export function changeRows({ files, since }: SnapshotChanges, shown: Snapshot, snapshots: Snapshot[]): Row[] {
  const before =
    snapshots.slice(snapshots.indexOf(shown) + 1).find(({ name, drive }) => name === since && drive === shown.drive) ??
    shown
  return files.map(({ change, path, bytes, from }) => ({
    path,
    snapshot: (change === 'removed' ? before : shown).path,
    type: 'file',
    title: nameOf(path),
    detail: from ? msg('{folder}, was {from}', { folder: parentOf(path), from: printable(from) }) : parentOf(path),
    labels: [{ text: CHANGE_LABELS[change], tone: CHANGE_TONES[change] }],
    bytes,
  }))
}
