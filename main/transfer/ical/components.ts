// A calendar's bytes as a tree that remembers its lines. ical.js reads each property, and only when it is asked for,
// so a flaw in one event, or in a property that nothing here needs, does not cost the rest of the file.
import ICAL from 'ical.js'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { decoded, LINE_END } from '../reading'

export interface Property {
  name: string
  line: number
  parameters: Record<string, string | undefined>
  values: string[]
}

/** Only text is converted. ical.js cuts a time to a fixed width, which would hide a malformed one. */
const DESIGN = { ...ICAL.design.icalendar, value: { text: ICAL.design.icalendar.value.text } }

export function flawIn({ name, line }: Pick<Property, 'name' | 'line'>, flaw: string): InvalidInput {
  return new InvalidInput(`${name} (line ${line}): ${flaw}`)
}

export class Component {
  readonly children: Component[] = []
  /** The first line in it that is no property. */
  strayLine?: number
  private readonly lines = new Map<string, { line: number; text: string }[]>()

  constructor(
    readonly name: string,
    readonly line: number,
  ) {}

  add(name: string, line: number, text: string): void {
    if (!this.lines.get(name)?.push({ line, text })) this.lines.set(name, [{ line, text }])
  }

  all(name: string): Property[] {
    return (this.lines.get(name) ?? []).map(({ line, text }) => {
      try {
        const [, parameters, , ...values] = ICAL.parse.property(text, DESIGN) as [
          string,
          Property['parameters'],
          string,
        ]
        return { name, line, parameters, values: (values as string[]).map((value) => value.trim()) }
      } catch {
        throw flawIn({ name, line }, `"${shortened(text, 80)}" cannot be read.`)
      }
    })
  }

  first(name: string): Property | undefined {
    return this.all(name).find(({ values }) => values[0])
  }

  text(name: string): string | undefined {
    return this.first(name)?.values[0]
  }

  /** A value from a fixed list, such as a status. */
  word(name: string): string | undefined {
    return this.text(name)?.toUpperCase()
  }
}

/** Lines are joined while they are still bytes, because a fold may split a character. */
function unfolded(bytes: Buffer): { lines: string[]; numbers: number[] } {
  const [joined, numbers]: [string[], number[]] = [[], []]
  bytes
    .toString('latin1')
    .split(LINE_END)
    .forEach((text, index) => {
      if (/^[ \t]/.test(text) && !/^\s+(?:BEGIN|END):V[A-Z]+\s*$/.test(text) && joined.length > 0)
        joined[joined.length - 1] += text.slice(1)
      else if (text !== '') numbers[joined.push(text) - 1] = index + 1
    })
  return { lines: decoded(Buffer.from(joined.join('\n'), 'latin1')).split('\n'), numbers }
}

/** Each VCALENDAR of the file. Events that were pasted without one are given one. */
export function readCalendars(bytes: Buffer): Component[] {
  const { lines, numbers } = unfolded(bytes)
  const top = new Component('VCALENDAR', 1)
  const open = [top]
  lines.forEach((written, index) => {
    const [text, line, parent] = [written.trimStart(), numbers[index]!, open.at(-1)!]
    const name = /^[\w-]+(?=[:;])/.exec(text)?.[0].toUpperCase()
    if (name !== 'BEGIN' && name !== 'END') {
      if (name) parent.add(name, line, text)
      else if (text !== '') parent.strayLine ??= line
      return
    }
    const kind = shortened(
      text
        .slice(name.length + 1)
        .trim()
        .toUpperCase(),
      40,
    )
    if (name === 'BEGIN') parent.children.push((open[open.length] = new Component(kind, line)))
    else if (parent !== top && kind === parent.name) open.pop()
    else if (parent === top) throw new InvalidInput(`Line ${line}: END:${kind} has no BEGIN.`)
    else if (lines.slice(index + 1).some((later) => later.trim()))
      throw new InvalidInput(
        `Line ${line}: END:${kind} comes before the end of the ${parent.name} at line ${parent.line}.`,
      )
  })
  const unended = open.at(-1)!
  if (unended !== top)
    throw new InvalidInput(`This calendar is cut short: the ${unended.name} at line ${unended.line} never ends.`)
  const [wrapped, loose] = [true, false].map((is) => top.children.filter(({ name }) => (name === 'VCALENDAR') === is))
  if (wrapped!.length === 0 && !loose!.some(({ name }) => name === 'VEVENT' || name === 'VTODO'))
    throw new InvalidInput('This is not an iCalendar file: it has no BEGIN:VCALENDAR.')
  return [top, ...wrapped!]
}
