// JSON that remembers its lines. Comments and trailing commas, which people type, are accepted.
import { printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser'
import { revealed } from '../../../shared/import-words'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { checkPartCount, PARTS_IN_CONTAINER } from '../reader'

type Container = Record<string | number, unknown>

const MAX_DEPTH = 20
/** Room for the longest field with every character escaped. */
const MAX_STRING_LENGTH = 2 * LIMITS.stdinLength

export interface Document {
  value: unknown
  /** The line of the deepest key along the path that exists. */
  lineAt(start: unknown, path: readonly (string | number)[]): number | undefined
}

/** It quotes one sign at most, since a word at the place of the error may be a secret. */
function syntaxCause(code: ParseErrorCode, found: string): Text {
  const error = printParseErrorCode(code)
  if (error === 'CommaExpected') return msg('comma expected')
  if (error === 'ColonExpected') return msg('colon expected')
  if (error === 'ValueExpected') return msg('value expected')
  if (error === 'PropertyNameExpected') return msg('key in double quotes expected')
  if (error === 'EndOfFileExpected') return msg('text follows the end of the job set')
  if (error === 'UnexpectedEndOfString') return msg('the text has no closing quote on its line')
  if (error === 'InvalidEscapeCharacter' || error === 'InvalidUnicode') return msg('a backslash must be written twice')
  if (error === 'InvalidCharacter') return msg('the text holds a tab or another control character')
  const sign = /^[^\p{L}\p{N}]/u.exec(found)?.[0]
  return sign ? msg('unexpected {sign}', { sign: revealed(sign) }) : msg('text needs double quotes around it')
}

/** The parser needs some 30 bytes for each escape in a string, so strings are measured before it sees them. */
function checkStringLengths(text: string): void {
  let line = 1
  let openedAt = -1
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '\n') {
      line++
      openedAt = -1
    } else if (text[at] === '"') openedAt = openedAt < 0 ? at : -1
    else if (text[at] === '\\') at++
    if (openedAt >= 0 && at - openedAt > MAX_STRING_LENGTH)
      throw new InvalidInput(
        msg('The text in line {line} is longer than the limit of {limit, number} characters.', {
          line,
          limit: MAX_STRING_LENGTH,
        }),
      )
  }
}

interface OpenContainer {
  container: Container
  /** The line of each of its keys or items. */
  lines: Map<string, number>
}

export function parseJson(text: string): Document {
  checkStringLengths(text)
  const top: unknown[] = []
  const lines = new Map<unknown, Map<string, number>>()
  /** The container that is being filled, and those around it. */
  let current: OpenContainer = { container: top as unknown as Container, lines: new Map() }
  const outer: OpenContainer[] = []
  let key = ''
  let parts = 0

  const enter = (container: object): void => {
    if (outer.length >= MAX_DEPTH) throw new InvalidInput(msg('This JSON is nested too deeply to be a job set.'))
    outer.push(current)
    current = { container: container as Container, lines: new Map() }
    lines.set(container, current.lines)
  }
  const leave = (): void => {
    current = outer.pop() ?? current
  }
  const add = <Value>(value: Value, line: number): Value => {
    parts += typeof value === 'object' ? PARTS_IN_CONTAINER : 1
    checkPartCount(parts)
    const { container } = current
    if (Array.isArray(container)) {
      current.lines.set(String(container.length), line + 1)
      container.push(value)
    } else container[key] = value
    return value
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => enter(add(Object.create(null) as object, line)),
      onArrayBegin: (_offset, _length, line) => enter(add([], line)),
      onObjectEnd: leave,
      onArrayEnd: leave,
      // The value is read again, because the parser's own string is a chain that keeps those 30 bytes for each escape.
      onLiteralValue: (_value, offset, length, line) => void add(JSON.parse(text.slice(offset, offset + length)), line),
      onObjectProperty(name, _offset, _length, line) {
        if (current.lines.has(name))
          throw new InvalidInput(
            msg('Line {line}: the key "{key}" is given twice.', { line: line + 1, key: shortened(name, 60) }),
          )
        key = name
        current.lines.set(name, line + 1)
      },
      onError(code, offset, length, line, column) {
        const isExtra = printParseErrorCode(code) === 'EndOfFileExpected'
        if (offset >= text.length || (offset + length >= text.length && !isExtra))
          throw new InvalidInput(
            msg('This file is cut short: it ends at line {line}, in the middle of its JSON.', { line: line + 1 }),
          )
        throw new InvalidInput(
          msg('Line {line}, column {column} is not valid JSON: {cause}.', {
            line: line + 1,
            column: column + 1,
            cause: syntaxCause(code, text.slice(offset, offset + 2)),
          }),
        )
      },
    },
    { allowTrailingComma: true },
  )

  return {
    value: top[0],
    lineAt(start, path) {
      let value: unknown = start
      let line: number | undefined
      for (const step of path) {
        const found = lines.get(value)?.get(String(step))
        if (found === undefined) break
        value = (value as Container)[step]
        line = found
      }
      return line
    },
  }
}
