// What snapshots hold. restic keeps a file under its whole path, and Tickwheel shows it under its source's name.
import { sep } from 'node:path'
import { msg } from '../../../../../shared/messages/text'
import { Failure } from '../../../../../shared/problem'
import type { Item } from '../../gone/fates'
import { pairLines } from '../../lines/cursor'
import { SortedLines } from '../../lines/sorted-lines'
import { isWithin, walksBefore } from '../../paths'
import { inGroups, parsed, type Restic } from './program'
import type { Stored } from './stored'

const TYPES: Partial<Record<string, Item['type']>> = { file: 'file', dir: 'folder', symlink: 'link' }
/** Spreads sizes far apart from each other among the times. */
const SIZE_FACTOR = 1_000_003_019

/** As `restic ls` and `restic find` give it. */
interface Node {
  path?: string
  type: string
  size?: number
  mode?: number
  mtime: string
  ctime: string
}

export interface Listed extends Item {
  mode: number
  /** The file's change time, which an edit cannot keep. */
  changedUs: number
}

type Row = [path: string, type: Item['type'], ...numbers: [number, number, number, number, number]]
type Pair = [before: Listed | undefined, after: Listed | undefined]

/** A path as restic stores it. `C:\Users` becomes `/C/Users`, and a share's `\\host\name` is the name of one folder. */
export function storedForm(path: string): string {
  const [, letter, share, rest] = /^(?:([A-Za-z]):(?=\\)|(\\\\[^\\]+\\[^\\]+))(.*)$/s.exec(path) ?? []
  const stored = rest === undefined ? path : `/${letter ?? share}${rest.replaceAll('\\', '/')}`
  return stored.replace(/\/$/, '')
}

/** Where restic has one of the snapshot's paths. */
export function storedPath({ sources }: Pick<Stored, 'sources'>, path: string): string | undefined {
  const source = sources.find(({ name }) => isWithin(path, name))
  return source && storedForm(source.realPath) + path.slice(source.name.length)
}

/** There are several where one source lies inside another, and none for the folders above the sources. */
export function shownPaths({ sources }: Pick<Stored, 'sources'>, stored: string): string[] {
  return sources.flatMap(({ name, realPath }) => {
    const top = storedForm(realPath)
    return isWithin(stored, top) ? name + stored.slice(top.length) : []
  })
}

/** A pattern for just this path. restic lists each byte that is not UTF-8 as U+FFFD, which in brackets matches them. */
export function literal(path: string): string {
  const escaped = sep === '/' ? path.replaceAll('\\', '\\\\') : path
  return escaped.replace(/[*?[\ufffd]/g, '[$&]')
}

function microsecondsOf(time: string): number {
  return Date.parse(time) * 1000 + Number((/\.\d{3}(\d{1,3})/.exec(time)?.[1] ?? '').padEnd(3, '0'))
}

/** A listing has no hashes, so a file's size and time stand for its content. A move keeps both. */
function itemsOf(snapshot: Stored, node: Node | undefined): Listed[] {
  const type = node && TYPES[node.type]
  if (!type || node.path === undefined) return []
  const [bytes, modifiedUs] = [type === 'file' ? (node.size ?? 0) : 0, microsecondsOf(node.mtime)]
  const [modifiedAt, contentKey] = [Math.floor(modifiedUs / 1000), modifiedUs + bytes * SIZE_FACTOR]
  const [mode, changedUs] = [node.mode ?? 0, microsecondsOf(node.ctime)]
  return shownPaths(snapshot, node.path).map((path) => ({ path, type, bytes, modifiedAt, contentKey, mode, changedUs }))
}

function inWalkOrder(items: Listed[]): Listed[] {
  return items.sort((a, b) => (a.path === b.path ? 0 : walksBefore(a.path, b.path) ? -1 : 1))
}

function itemOf(line: string): Listed {
  const [path, type, bytes, modifiedAt, contentKey, mode, changedUs] = JSON.parse(line) as Row
  return { path, type, bytes, modifiedAt, contentKey, mode, changedUs }
}

/** Items in the order of a walk. They are kept as packed lines, since a snapshot may have millions. */
export class Listing implements Iterable<Listed> {
  private readonly lines = new SortedLines()

  add({ path, type, bytes, modifiedAt, contentKey, mode, changedUs }: Listed): void {
    this.lines.add(JSON.stringify([path, type, bytes, modifiedAt, contentKey, mode, changedUs] satisfies Row))
  }

  *[Symbol.iterator](): Generator<Listed> {
    for (const line of this.lines) yield itemOf(line)
  }

  /** Paired by path. Equal items are left out, unless `withEqual` asks for them. */
  *pairedWith(later: Listing, withEqual: boolean = false): Generator<Pair> {
    for (const [before, after] of pairLines(this.lines, later.lines, withEqual))
      yield [before === undefined ? undefined : itemOf(before), after === undefined ? undefined : itemOf(after)]
  }
}

/** The whole snapshot, or one folder of it with all that it holds. */
export async function list(restic: Restic, snapshot: Stored, folder: string = ''): Promise<Listing> {
  const top = folder === '' ? '' : storedPath(snapshot, folder)
  const listing = new Listing()
  if (top === undefined) return listing
  await restic.run(['ls', '--json', '--no-lock', '--recursive', snapshot.id, ...(top ? [top] : [])], {
    onOutput(line) {
      for (const item of itemsOf(snapshot, parsed(line)))
        if (folder === '' || isWithin(item.path, folder)) listing.add(item)
    },
  })
  return listing
}

/**
 * What matches the patterns or lies below a match, for one snapshot at a time and in no set order. restic writes one
 * line, `[{"matches":[{…},{…}],"hits":2,"snapshot":"…"},…]`, which is too long to parse whole. It is cut where a match
 * begins, and those characters cannot occur in a name, since a quote there is escaped.
 */
export async function find(
  restic: Restic,
  snapshots: Stored[],
  patterns: string[],
  take: (snapshot: Stored, items: Listed[]) => void,
): Promise<void> {
  const separator = '{"path":'
  let nodes: Node[] = []
  function onOutput(piece: string): void {
    const end = /\],"hits":(\d+),"snapshot":"(\w+)"\}[^}]*$/.exec(piece)
    const json = end ? piece.slice(0, end.index) : piece.replace(/,$/, '')
    const node = parsed<Node>(separator + json)
    if (node) nodes.push(node)
    if (!end) return
    if (nodes.length !== Number(end[1]))
      throw new Failure(msg('This version of restic lists files in an unknown form.'))
    const snapshot = snapshots.find(({ id }) => id === end[2])
    if (snapshot) take(snapshot, inWalkOrder(nodes.flatMap((node) => itemsOf(snapshot, node))))
    nodes = []
  }
  for (const group of inGroups([...new Set(patterns)]))
    await restic.run(['find', '--json', '--no-lock', ...filterFor(snapshots), '--', ...group], { separator, onOutput })
}

/** Narrows a command to these snapshots, unless they are too many to name. */
export function filterFor(snapshots: Stored[]): string[] {
  return snapshots.length > 100 ? [] : snapshots.map(({ id }) => `--snapshot=${id}`)
}

export function byPath(items: Listed[]): Map<string, Listed> {
  return new Map(items.map((item) => [item.path, item]))
}
