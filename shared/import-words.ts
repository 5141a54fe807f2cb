// An import's preview in words, the same in the window and on the command line.
import type { JobInput } from './job'
import type { ImportReport } from './transfer'

export interface Fact {
  label: string
  text: string
  /** A command or a path, and not prose. */
  isCode: boolean
}

/** Characters that show as nothing or as a space, or that reorder the text around them. */
const HIDDEN = /[^\P{Cc}\t\n]|[^\P{Cf}\u200d]|[^\P{Z} ]/gu

/** The text with each such character spelled out, as in <U+00A0>. */
export function revealed(text: string): string {
  return text.replace(HIDDEN, (found) => `<U+${found.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`)
}

/** Everything that the job would run, read or write, in full: this is what the user approves. */
export function factsOf({ action, conditions }: JobInput): Fact[] {
  const facts: Fact[] = []
  const add = (label: string, texts: string | string[] | undefined, isCode: boolean = true): void =>
    [texts ?? []]
      .flat()
      .forEach((text, index) =>
        facts.push({ label: index === 0 ? label : '', text: isCode ? revealed(text) : text, isCode }),
      )
  if (action.kind === 'script') {
    const variables = Object.entries(action.env ?? {}).map(([name, value]) => `${name}=${value ?? '(secret)'}`)
    add('Command', action.command)
    add('Input', action.stdin?.replace(/\n$/, ''))
    add('Folder', action.cwd === '~' ? undefined : action.cwd)
    add('Shell', action.shell)
    add('Variables', variables)
    add('Shards', action.shards)
  } else if (action.kind === 'backup') {
    add('Backs up', action.sources)
    add('To', action.destination)
    add('Leaves out', action.exclude)
  } else {
    add('Message', action.message, false)
    add('Link', action.link)
  }
  add('Only if', conditions?.check)
  add('Waits for', conditions?.folders)
  return facts
}

/** "6 new, 12 unchanged, 1 invalid". */
export function tallyOf({ items, skipped, removed }: ImportReport): string {
  const counts = { new: 0, changed: 0, same: 0, invalid: 0, skipped: skipped.length, removed: removed.length }
  for (const { status } of items) counts[status]++
  const parts = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${count.toLocaleString('en')} ${word === 'same' ? 'unchanged' : word}`)
  return parts.join(', ') || 'No jobs found'
}
