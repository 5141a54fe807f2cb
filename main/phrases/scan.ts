// The walk along a line that both grammars share.
import { Cursor } from './cursor'
import type { Clause, ClauseRule, Facts, Stretch } from './facts'

export interface Grammar {
  /** The offsets at which a clause may begin. */
  starts(line: string): number[]
  /** What may stand between two clauses that continue each other. */
  gap: RegExp
  read: ClauseRule
}

/** Every stretch of the normalised line, from an offset on, that could be about time. */
export function scan(grammar: Grammar, line: string, from: number): Clause[] {
  const clauses: Clause[] = []
  let before: Facts = {}
  let earlier: Facts = {}
  let failures: Stretch[] = []
  for (const start of grammar.starts(line)) {
    const end = clauses.at(-1)?.end ?? from
    if (start < end) continue
    if (!grammar.gap.test(line.slice(end, start))) before = {}
    const cursor = new Cursor(line, start)
    const reading = grammar.read(cursor, before, earlier)
    failures = failures.filter((failure) => failure.end > start)
    if (!reading) {
      failures.push({ start, end: cursor.reached })
      continue
    }
    const length = line.slice(start, cursor.at).trimEnd().length
    clauses.push({ ...reading, start, end: start + length, modifierStart: failures[0]?.start })
    failures = []
    const said = reading.certainty === 'unsure' ? {} : reading.facts
    before = { ...before, ...said }
    earlier = { ...earlier, ...said }
  }
  return clauses
}

/** The meanings of those texts that are one clause and nothing more. */
export function wholeMeanings(grammar: Grammar, texts: string[]): Facts[] {
  return texts.flatMap((text) => {
    const cursor = new Cursor(text, 0)
    const reading = grammar.read(cursor, {}, {})
    if (!reading || cursor.at < text.length) return []
    return reading.meanings ?? (reading.problem ? [] : reading.facts)
  })
}
