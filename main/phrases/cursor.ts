const QUOTED = /"[^"]+"|(?<![a-z\d])'[^']+'(?![a-z\d])/g
/** Chinese marks for the name of a work, and for a quotation. */
const BRACKETED = /(?<=[《「『])[^《「『》」』]+(?=[》」』])/g
const ADDRESS = /(?<![^ ])(?:[a-z]+:\/\/|www\.|~?\/[a-z.])[^ ]*[^ ,]/g
const FULL_WIDTH_OFFSET = 0xfee0

/** The line as the grammar sees it: lower case, plain punctuation, links and quotations blanked. Offsets stay. */
export function normalised(text: string): string {
  return text
    .replace(/[！-～]/g, (char) => String.fromCharCode(char.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[A-Z]/g, (char) => char.toLowerCase())
    .replace(/[‐-―−]/g, '-')
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/[\s\u200b]/g, ' ')
    .replace(ADDRESS, (address) => '_'.repeat(address.length))
    .replace(BRACKETED, (name) => '_'.repeat(name.length))
    .replace(QUOTED, (quotation) => `"${'_'.repeat(quotation.length - 2)}"`)
}

/** A match never ends inside a word or a number, though `8am` and `20min` are two pieces each. */
const PIECE_END = '(?:(?<=[a-z])(?![a-z])|(?<=\\d)(?!\\d)|(?<![a-z\\d]))'
/** Every word may start a list, so endless ones would take quadratic time. */
const MAX_LIST_ITEMS = 31
const compiled = new Map<string, RegExp>()

function compile(pattern: string): RegExp {
  let regex = compiled.get(pattern)
  if (!regex) {
    regex = new RegExp(`(?:${pattern.replace(/ (\??)/g, (_, optional) => (optional ? ' *' : ' +'))})${PIECE_END}`, 'y')
    compiled.set(pattern, regex)
  }
  return regex
}

/** One pattern that matches any of these, and that can stand inside another. */
export function either(...patterns: string[]): string {
  return `(?:${patterns.join('|')})`
}

/** A rule of the grammar: it reads what it knows at the cursor, or returns undefined. */
export type Rule<T> = (cursor: Cursor) => T | undefined

/** A position in a normalised line. Patterns are regular expressions in which a space stands for any run of spaces. */
export class Cursor {
  /** The furthest that any rule has read, whether or not it applied in the end. */
  reached = 0

  constructor(
    readonly line: string,
    public at: number,
  ) {}

  peek(pattern: string): RegExpExecArray | undefined {
    const regex = compile(pattern)
    let start = this.at
    while (this.line[start] === ' ') start++
    regex.lastIndex = start
    return regex.exec(this.line) ?? undefined
  }

  /** Whether the text before the cursor ends like this. */
  follows(pattern: string): boolean {
    const regex = compile(`(?<=(?:${pattern}) ?)`)
    regex.lastIndex = this.at
    return regex.test(this.line)
  }

  /** The text that was read. */
  take(pattern: string): string | undefined {
    return this.takeGroups(pattern)?.[0]
  }

  takeGroups(pattern: string): RegExpExecArray | undefined {
    const match = this.peek(pattern)
    if (match) this.at = match.index + match[0].length
    this.reached = Math.max(this.reached, this.at)
    return match
  }

  /** The value of the first pattern in the table that comes next. */
  choose<T>(table: Record<string, T>): T | undefined {
    for (const pattern in table) if (this.take(pattern)) return table[pattern]
    return undefined
  }

  /** The result of the first rule that applies. One that does not leaves the cursor where it was. */
  read<T>(...rules: Rule<T>[]): T | undefined {
    const start = this.at
    for (const rule of rules) {
      const result = rule(this)
      if (result !== undefined) return result
      this.at = start
    }
    return undefined
  }

  /** One or more items, as in "a, b and c" or "a b c". `later` reads all but the first. */
  list<T>(item: Rule<T>, later: (cursor: Cursor, separator?: string) => T | undefined = item): T[] | undefined {
    const items: T[] = []
    let next = this.read(item)
    while (next !== undefined) {
      items.push(next)
      if (items.length === MAX_LIST_ITEMS) break
      next = this.read(() => {
        const separator = this.take(',? ?(?:and|&|/|\\+(?!\\d))|,')
        return later(this, separator)
      })
    }
    return items.length > 0 ? items : undefined
  }

  /** The text that was read since the offset. */
  since(start: number): string {
    return this.line.slice(start, this.at).trim().replace(/ +/g, ' ')
  }
}
