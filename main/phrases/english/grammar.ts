import type { Cursor } from '../cursor'
import type { Facts, Reading } from '../facts'
import { wholeMeanings, type Grammar } from '../scan'
import { ALERT_CLAUSES } from './alert-clauses'
import { event } from './events'
import { LIMIT_CLAUSES, START_CLAUSE } from './limit-clauses'
import { REPEAT_CLAUSES } from './repeat-clauses'
import { TIME_CLAUSES } from './time-clauses'

const RULES = [event, ...ALERT_CLAUSES, ...REPEAT_CLAUSES, ...LIMIT_CLAUSES, ...TIME_CLAUSES, START_CLAUSE]

/** Chinese and Japanese need no space between a title and its time. */
const IDEOGRAPH = '\\u3000-\\u30ff\\u3400-\\u9fff'
/** Where one clause runs into the next with no space: "2027-02-01T10:00+05:00", "friday@5". */
const SEAM = '(?<=\\dt)\\d|(?<=:\\d\\d)[z+-]|(?<=[a-z])@\\d'
const WORD_START = new RegExp(`(?<=^|[ ,;([${IDEOGRAPH}])(?:[a-z\\d@+½]|[~-]\\d)|${SEAM}`, 'g')
/** Keeps "tomorrow's", "sun-dried" and "5pm.txt" in the title. */
const WORD_END = new RegExp(`[.:!?)\\]]*(?:$|[ ,;${IDEOGRAPH}])|${SEAM}`, 'y')

export function areAdjacent(line: string, end: number, start: number): boolean {
  return /^[ ,]*(?:-[ ]+)?$/.test(line.slice(end, start))
}

function readClause(cursor: Cursor, before: Facts, earlier: Facts): Reading | undefined {
  return cursor.read(
    ...RULES.map((rule) => () => {
      const reading = rule(cursor, before, earlier)
      WORD_END.lastIndex = cursor.at
      return reading && WORD_END.test(cursor.line) ? reading : undefined
    }),
  )
}

export const ENGLISH: Grammar = {
  starts: (line) => Array.from(line.matchAll(WORD_START), ({ index }) => index),
  gap: /^[ ,(-]*$/,
  read: readClause,
}

/** Words that are known to be time are tried as they are, and then with the small words that people leave out. */
export function meaningsOf(words: string): Facts[] {
  const forms = [`at ${words}`, `on the ${words}th`, `on the ${words}`, `in ${words}`, `in the ${words}`]
  const found = wholeMeanings(ENGLISH, [words, ...forms])
  return found.length > 0 ? found : wholeMeanings(ENGLISH, [`every ${words}`])
}
