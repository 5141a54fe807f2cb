// Each snapshot but the newest has a record of the paths that the next one lacks. Retention reads it to know which
// snapshot holds a last copy, and search and the list of deleted files read it in place of whole snapshots.
//
// A record is a line of JSON that sums it up, and then `[path, type, bytes, modified, fate]` for each path, in the order
// of the walk. It can be worked out again from the two snapshots, so a missing or damaged one loses nothing.
import { createHash } from 'node:crypto'
import * as v from 'valibot'
import { replaceFile } from '../../../system/files'
import { linesOf } from '../engines/folders/store/manifest'
import { attempt } from '../errors'
import { pairLines } from '../lines/cursor'
import { LineStore } from '../lines/line-store'
import type { Gone } from './fates'

const PIECE_LINES = 256

const summarySchema = v.object({
  /** Stands for the snapshot that it was compared with. */
  next: v.string(),
  /** When the snapshot that followed it was made. */
  at: v.number(),
  /** How many files and links it holds the last copy of. */
  files: v.number(),
  hash: v.string(),
})
export type Summary = v.InferOutput<typeof summarySchema>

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

export function isLastCopy({ type, fate }: Gone): boolean {
  return type !== 'folder' && fate !== 'outlived'
}

/** Adds to the record that is there, in which a last copy stays one. Only a further last copy moves its time to `at`. */
export async function addToRecord(file: string, next: string, at: number, items: Iterable<Gone>): Promise<Summary> {
  const earlier = readRecord(file)
  const [pieces, hash] = [new LineStore(), createHash('sha256')]
  const piece: string[] = []
  const endPiece = (): void => {
    const text = piece.splice(0).join('')
    hash.update(text)
    pieces.add(text)
  }
  let files = 0
  let isNews = !earlier
  for (const [known, found] of pairLines(earlier ? rowsIn(file) : [], mapped(items, lineOf), true)) {
    const line = known ?? found ?? ''
    if (isLastCopy(goneOf(line))) {
      files++
      isNews ||= known === undefined
    }
    if (piece.push(`${line}\n`) === PIECE_LINES) endPiece()
  }
  endPiece()

  const summary = { next, at: earlier && !isNews ? earlier.at : at, files, hash: hash.digest('hex') }
  function* text(): Generator<string> {
    yield `${JSON.stringify(summary)}\n`
    for (let index = 0; index < pieces.length; index++) yield pieces.text(index)
  }
  await replaceFile(file, text())
  return summary
}
