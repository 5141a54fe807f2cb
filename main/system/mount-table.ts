// Linux's list of what is mounted where.
import { existsSync, readFileSync } from 'node:fs'
import { parse } from 'node:path'

const TABLE = '/proc/self/mounts'

export interface Mount {
  source: string
  type: string
}

/** By mount point. The table writes a space as \040. */
export function parseMountTable(table: string): Map<string, Mount> {
  const unescape = (text: string): string =>
    text.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)))
  const mounts = new Map<string, Mount>()
  for (const row of table.split('\n').filter(Boolean)) {
    const [source = '', point = '', type = ''] = row.split(' ').map(unescape)
    mounts.set(point, { source, type })
  }
  return mounts
}

/** Empty on other systems. */
export function readMounts(): Map<string, Mount> {
  return parseMountTable(existsSync(TABLE) ? readFileSync(TABLE, 'utf8') : '')
}

/** Where the path's file system begins, as far as its text tells. No link is followed, so a dead share cannot hang it. */
export function volumeOf(path: string): string {
  const points = [...readMounts().keys()].filter((point) => `${path}/`.startsWith(`${point}/`))
  const [deepest] = points.sort((a, b) => b.length - a.length)
  const macVolume = /^\/Volumes\/[^/]+/.exec(path)?.[0]
  return deepest ?? macVolume ?? parse(path).root
}
