import type { Clause, Facts, Reading } from '../facts'
import { Cursor } from './cursor'
import { REPEAT_CLAUSES, START_CLAUSE } from './repeat-clauses'
import { TIME_CLAUSES } from './time-clauses'

const RULES = [...REPEAT_CLAUSES, ...TIME_CLAUSES, START_CLAUSE]

/** Chinese and Japanese need no space between a title and its time. */
const IDEOGRAPH = '\\u3000-\\u30ff\\u3400-\\u9fff'
/** Where one clause runs into the next with no space: "2027-02-01T10:00+05:00", "friday@5". */
const SEAM = '(?<=\\dt)\\d|(?<=:\\d\\d)[z+-]|(?<=[a-z])@\\d'
const WORD_START = new RegExp(`(?<=^|[ ,;([${IDEOGRAPH}])(?:[a-z\\d@+½]|-\\d)|${SEAM}`, 'g')
/** Keeps "tomorrow's", "sun-dried" and "5pm.txt" in the title. */
const WORD_END = new RegExp(`[.:!?)\\]]*(?:$|[ ,;${IDEOGRAPH}])|${SEAM}`, 'y')

export function areAdjacent(line: string, end: number, start: number): boolean {
  return /^[ ,]*(?:-[ ]+)?$/.test(line.slice(end, start))
}

function readClause(cursor: Cursor, before: Facts): Reading | undefined {
  return cursor.read(
    ...RULES.map((rule) => () => {
      const reading = rule(cursor, before)
      WORD_END.lastIndex = cursor.at
      return reading && WORD_END.test(cursor.line) ? reading : undefined
    }),
  )
}

/** Every stretch of the normalised line that could be about time. Which of them are is decided afterwards. */
export function scanClauses(line: string): Clause[] {
  const clauses: Clause[] = []
  let before: Facts = {}
  for (const { index: start } of line.matchAll(WORD_START)) {
    const end = clauses.at(-1)?.end ?? 0
    if (start < end) continue
    if (!areAdjacent(line, end, start)) before = {}
    const cursor = new Cursor(line, start)
    const reading = readClause(cursor, before)
    if (!reading) continue
    clauses.push({ ...reading, start, end: cursor.at })
    before = { ...before, ...reading.facts }
  }
  return clauses
}
