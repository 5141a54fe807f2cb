// Each snapshot but the newest has a record of the paths that the next one lacks. Retention reads it to know which
// snapshot holds a last copy, and search and the list of deleted files read it in place of whole snapshots.
//
// A record is a line of JSON that sums it up, and then `[path, type, bytes, modified, fate]` for each path, in the order
// of the walk. It can be worked out again from the two snapshots, so a missing or damaged one loses nothing.
import { createHash } from 'node:crypto'
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs'
import { dirname } from 'node:path'
import * as v from 'valibot'
import { attempt } from '../../../system/attempt'
import { OWNER_FILE, syncFolderSync } from '../../../system/files'
import { renameSync, rmSync } from '../../../system/retrying-fs'
import { linesOf } from '../engines/folders/store/manifest'
import { flushFile } from '../engines/folders/write/flush'
import { pairLines } from '../lines/cursor'
import { writeLines } from '../lines/write-lines'
import { isLost, type Gone } from './fates'

/** The summary comes first and is known last, so its line is this long whatever it holds. */
const SUMMARY_LENGTH = 256

const summarySchema = v.object({
  /** Stands for the snapshot that it was compared with. */
  next: v.string(),
  /** When the snapshot that followed it was made. */
  at: v.number(),
  /** How many files and links it holds the last copy of. */
  files: v.number(),
  /** How many of those were deleted or emptied. */
  lost: v.number(),
  hash: v.string(),
})
type Summary = v.InferOutput<typeof summarySchema>

type Row = [Gone['path'], Gone['type'], Gone['bytes'], Gone['modifiedAt'], Gone['fate']]

function lineOf({ path, type, bytes, modifiedAt, fate }: Gone): string {
  return JSON.stringify([path, type, bytes, modifiedAt, fate] satisfies Row)
}

function goneOf(line: string): Gone {
  const [path, type, bytes, modifiedAt, fate] = JSON.parse(line) as Row
  return { path, type, bytes, modifiedAt, fate }
}

function* mapped<From, To>(items: Iterable<From>, change: (item: From) => To): Generator<To> {
  for (const item of items) yield change(item)
}

function* rowsIn(file: string): Generator<string> {
  const lines = linesOf(file)
  lines.next()
  yield* lines
}

export function readSummary(file: string): Summary | undefined {
  return attempt(() => {
    const [first = ''] = linesOf(file)
    return v.parse(summarySchema, JSON.parse(first))
  })
}

/** Nothing, for a record that is missing or damaged. */
export function readRecord(file: string): (Summary & { items(): Iterable<Gone> }) | undefined {
  const summary = readSummary(file)
  if (!summary) return undefined
  const hash = createHash('sha256')
  for (const line of rowsIn(file)) hash.update(`${line}\n`)
  return hash.digest('hex') === summary.hash ? { ...summary, items: () => mapped(rowsIn(file), goneOf) } : undefined
}

function isLastCopy({ type, fate }: Gone): boolean {
  return type !== 'folder' && fate !== 'outlived'
}

interface DraftRecord {
  summary: Summary
  /** Puts it in the place of the record that was there. */
  commit(): void
}

/** Adds to the record that is there, in which a last copy stays one. Only a further last copy moves its time to `at`. */
export function draftRecord(
  file: string,
  { next, at }: Pick<Summary, 'next' | 'at'>,
  items: Iterable<Gone>,
): DraftRecord {
  const earlier = readRecord(file)
  const counts = { files: 0, lost: 0 }
  function* lines(): Generator<string> {
    for (const item of earlier ? together(rowsIn(file), items) : items) {
      if (isLastCopy(item)) counts.files++
      if (isLost(item)) counts.lost++
      yield lineOf(item)
    }
  }

  const draft = `${file}.tmp`
  const commit = (): void => {
    renameSync(draft, file)
    syncFolderSync(dirname(file))
  }
  const fd = openSync(draft, 'w', OWNER_FILE)
  let summary: Summary | undefined
  try {
    writeFileSync(fd, `${' '.repeat(SUMMARY_LENGTH)}\n`)
    const hash = writeLines(fd, lines())
    const written = { next, at: earlier?.files === counts.files ? earlier.at : at, ...counts, hash }
    writeSync(fd, JSON.stringify(written), 0)
    summary = written
  } finally {
    closeSync(fd)
    if (!summary) rmSync(draft, { force: true })
  }
  flushFile(draft)
  return { summary, commit }
}

function* together(known: Iterable<string>, found: Iterable<Gone>): Generator<Gone> {
  for (const [before, after] of pairLines(known, mapped(found, lineOf), true)) yield goneOf(before ?? after ?? '')
}
