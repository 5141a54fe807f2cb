import { sep } from 'node:path'
import type { FoundEntry, SnapshotEntry } from '../../../shared/backups'
import { searchable } from '../../../shared/words'
import { globMatcher } from './glob'
import type { Fate } from './gone/fates'
import { isWithin, nameOf } from './paths'

/** The first so many in sorted order, however many are offered. */
export class FirstByName<Item extends SnapshotEntry> {
  private items: Item[] = []
  private last: Item | undefined
  private readonly collator = new Intl.Collator(undefined, { numeric: true })

  constructor(private readonly limit: number) {}

  add(item: Item): void {
    if (this.last && this.compare(item, this.last) >= 0) return
    if (this.items.push(item) > 2 * this.limit) this.last = this.sorted().at(-1)
  }

  sorted(): Item[] {
    return (this.items = this.items.sort((a, b) => this.compare(a, b)).slice(0, this.limit))
  }

  private compare(a: Item, b: Item): number {
    return Number(b.type === 'folder') - Number(a.type === 'folder') || this.collator.compare(a.name, b.name)
  }
}

/** Plain ASCII needs only its case folded, which is several times faster. */
function fold(text: string): string {
  return /[^ -~]/.test(text) ? searchable(text) : text.toLowerCase()
}

function partsOf(text: string): { wanted: string; name: string } {
  const wanted = searchable(text).replace(/(?<=.)\/+$/, '')
  return { wanted, name: nameOf(wanted) }
}

/**
 * Whatever the case and the accents, a path matches if its name has the text, or fits it as a pattern such as `*.pdf`.
 * Text before a slash is about the folders above the name.
 */
export function nameMatcher(text: string): (path: string) => boolean {
  const { wanted, name } = partsOf(text)
  const fits = /[*?]/.test(wanted) ? globMatcher(`**/${wanted}`) : () => false
  return (path) => {
    const subject = fold(wanted === name ? nameOf(path) : path)
    const start = subject.lastIndexOf(wanted)
    return (start >= 0 && start + wanted.length > subject.lastIndexOf('/')) || fits(subject)
  }
}

/** The pieces of folded text that every matching name has, in this order. */
export function piecesOf(text: string): string[] {
  return partsOf(text).name.split(/[[{].*[\]}]|[*?\\]/s)
}

/** What a search says of a path that met this fate. With none, the newest snapshot has it. */
export function absenceOf(fate: Fate | undefined): Pick<FoundEntry, 'deleted' | 'absence'> {
  return fate === 'moved' || fate === 'left-out' ? { deleted: false, absence: fate } : { deleted: fate !== undefined }
}

export function originAmong(sources: { name: string; path: string }[], path: string): string {
  const source = sources.find(({ name }) => isWithin(path, name))
  return source ? source.path.replaceAll(sep, '/') + path.slice(source.name.length) : path
}
