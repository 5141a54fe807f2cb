// A remnant is what stays of an expired snapshot for as long as it has the last copies of files that went: a snapshot
// of just those files. It is complete before the whole snapshot is removed, so a run can be cut off anywhere.
import { closeSync, existsSync, linkSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '../../../../../system/attempt'
import { syncFolderSync } from '../../../../../system/files'
import { renameSync } from '../../../../../system/retrying-fs'
import { isGone } from '../../../errors'
import { native } from '../../../files/names'
import { makeFolders, removeTree, temporaryName, withFolders } from '../../../files/trees'
import type { Gone } from '../../../gone/fates'
import { draftRecord, readRecord } from '../../../gone/record'
import { Cursor, pathOf } from '../../../lines/cursor'
import { writeLines } from '../../../lines/write-lines'
import type { Meter } from '../../../meter'
import { isWithin, walksBefore } from '../../../paths'
import { RECORDS } from '../../../sources'
import { damagedPaths, FORMAT, gonePath, infoPath, manifestPath, remnantPath } from '../store/layout'
import type { Info, Stored } from '../store/layout'
import { entryOf, linesOf, storedPath, type Entry } from '../store/manifest'
import { writeLink } from '../store/writing'
import { flushEach } from '../write/flush'
import { label } from './damage'

function* ownOf(items: Iterable<Gone>): Generator<Gone> {
  for (const item of items) if (item.fate !== 'outlived') yield item
}

/** The manifest's lines for these paths and for the folders above them. */
function* linesFor(manifest: string, wanted: Iterable<Gone>): Generator<string> {
  const lines = new Cursor(linesOf(manifest))
  try {
    for (const { path } of wanted)
      while (lines.line !== undefined && !walksBefore(path, pathOf(lines.line))) {
        const line = lines.next() ?? ''
        if (isWithin(path, pathOf(line))) yield line
      }
  } finally {
    lines.close()
  }
}

/** A copy that is missing stays listed, so that it is reported as damage and not forgotten. */
function share(entry: Entry, from: string, top: string): void {
  const stored = storedPath(entry)
  if (entry.type === 'folder') return makeFolders(top, stored)
  if (stored === '') return
  try {
    withFolders(top, stored, (target) =>
      entry.type === 'link' ? writeLink(target, entry) : linkSync(native(`${from}/${stored}`), native(target)),
    )
  } catch (error) {
    if (!isGone(error)) throw error
  }
}

function fill(draft: string, { name: _name, path, ...info }: Stored, inChain: boolean, meter: Meter): void {
  const record = readRecord(gonePath(path))
  if (!record) throw new Error(`The record of ${path} has changed.`)
  mkdirSync(draft)
  mkdirSync(join(draft, RECORDS))
  const totals = { files: 0, bytes: 0 }
  const damagedBefore = damagedPaths(path)
  const damaged: string[] = []
  function* sharedLines(items: Iterable<Gone>): Generator<string> {
    for (const line of linesFor(manifestPath(path), items)) {
      meter.pulse()
      const entry = entryOf(line)
      // In a chain, the copies are handed down when the whole snapshot is removed.
      if (!inChain) share(entry, path, draft)
      if (entry.type !== 'folder') totals.files++
      totals.bytes += entry.bytes
      if (damagedBefore.has(entry.path)) damaged.push(entry.path)
      yield line
    }
  }
  const fd = openSync(manifestPath(draft), 'wx')
  let manifestHash
  try {
    manifestHash = writeLines(fd, sharedLines(ownOf(record.items())))
  } finally {
    closeSync(fd)
  }
  const own = draftRecord(gonePath(draft), record, ownOf(record.items()))
  own.commit()
  const { at, files, lost } = own.summary
  const remnant: Info = {
    ...info,
    ...totals,
    tickwheel: FORMAT,
    manifestHash,
    chain: inChain ? {} : undefined,
    isRemnant: true,
    gone: { at, files, lost },
  }
  writeFileSync(infoPath(draft), `${JSON.stringify(remnant)}\n`)
  if (damaged.length > 0) label({ path: draft }, damaged)
  flushEach(draft, meter)
}

export function makeRemnant({ snapshot, inChain }: { snapshot: Stored; inChain: boolean }, meter: Meter): void {
  const target = remnantPath(snapshot)
  const draft = join(dirname(snapshot.path), temporaryName('discarded'))
  try {
    fill(draft, snapshot, inChain, meter)
    if (!existsSync(dirname(target))) mkdirSync(dirname(target))
    renameSync(draft, target)
  } finally {
    attempt(() => removeTree(draft))
  }
  for (const folder of [dirname(target), dirname(snapshot.path)]) syncFolderSync(folder)
}
