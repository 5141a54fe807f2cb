// JSON that remembers its lines. Comments and trailing commas, which people type, are accepted.
import { printParseErrorCode, visit } from 'jsonc-parser'
import { revealed } from '../../../shared/import-words'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { checkPartCount, PARTS_IN_CONTAINER } from '../reading'

type Container = Record<string | number, unknown>

const MAX_DEPTH = 20

export interface Document {
  value: unknown
  /** The line of the deepest key along the path that exists. */
  lineAt(start: unknown, path: readonly (string | number)[]): number | undefined
}

export function parseJson(text: string): Document {
  const top: unknown[] = []
  const lines = new Map<unknown, Map<string, number>>()
  const open: { container: Container; lines: Map<string, number> }[] = []
  let [key, parts] = ['', 0]

  const enter = (container: object): void => {
    if (open.length > MAX_DEPTH) throw new InvalidInput('This JSON is nested too deeply to be a job set.')
    open.push({ container: container as Container, lines: new Map() })
    lines.set(container, open.at(-1)!.lines)
  }
  const add = <Value>(value: Value, line: number): Value => {
    checkPartCount((parts += typeof value === 'object' ? PARTS_IN_CONTAINER : 1))
    const parent = open.at(-1)!
    if (Array.isArray(parent.container)) parent.lines.set(String(parent.container.push(value) - 1), line + 1)
    else parent.container[key] = value
    return value
  }

  enter(top)
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => enter(add(Object.create(null) as object, line)),
      onArrayBegin: (_offset, _length, line) => enter(add([], line)),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: (value, _offset, _length, line) => void add(value, line),
      onObjectProperty(name, _offset, _length, line) {
        const keys = open.at(-1)!.lines
        if (keys.has(name)) throw new InvalidInput(`Line ${line + 1}: the key "${shortened(name, 60)}" is given twice.`)
        keys.set((key = name), line + 1)
      },
      onError(code, offset, length, line, column) {
        const error = printParseErrorCode(code)
        if (offset >= text.length || (offset + length >= text.length && error !== 'EndOfFileExpected'))
          throw new InvalidInput(`This file is cut short: it ends at line ${line + 1}, in the middle of its JSON.`)
        const cause = error.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()
        const found = revealed(shortened(text.slice(offset, offset + length), 40))
        throw new InvalidInput(`Line ${line + 1}, column ${column + 1} is not valid JSON: ${cause} at ${found}`)
      },
    },
    { allowTrailingComma: true },
  )

  return {
    value: top[0],
    lineAt(start, path) {
      let [value, line]: [unknown, number | undefined] = [start, undefined]
      for (const step of path) {
        const found = lines.get(value)?.get(String(step))
        if (found === undefined) break
        ;[value, line] = [(value as Container)[step], found]
      }
      return line
    },
  }
}
