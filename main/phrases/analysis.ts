// A line taken apart into its time, its title, and the words that could be either.
import { msg } from '../../shared/messages/text'
import type { WordChoice } from '../../shared/phrase'
import { Cache } from '../schedule/cache'
import { ChineseLine } from './chinese/line'
import { chooseClauses, type Choice } from './choose'
import { leftovers, type Leftover } from './doubt'
import { EnglishLine } from './english/line'
import { combined, has, namesTime, TIMES_OF_DAY, type Clause, type Facts, type Stretch } from './facts'
import { inOrder, overlap, refusal, unlessRefused, type Line } from './line'
import { SOME_WARNING } from './unsure'

export interface Analysis extends Choice {
  line: Line
  title: string
  leftovers: Leftover[]
  /** The first leftover that is in doubt, with the number of things that it can mean as time. */
  doubt?: Leftover & { meaningCount: number }
}

/** Japanese shares the characters, and has kana beside them. */
function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text) && !/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)
}

/** The clauses of the last few lines. A line is read again for each answer that is offered. */
const scanned = new Cache<string, Clause[]>(16)

const isSure = ({ certainty }: Clause): boolean => certainty !== 'unsure'

/** What these words can be as time, the likeliest first. Where some fit the rest of the line, only those count. */
function asTime(line: Line, words: Stretch, candidates: Clause[], given: Clause[]): Clause[] {
  const own = candidates.find(({ start, end }) => start === words.start && end === words.end)
  const read = own?.meanings ?? [...(own ? [own.facts] : []), ...line.meanings(words)]
  const isRequest = line.requests().some((request) => overlap(request, words))
  const meanings = read.length === 0 && isRequest ? SOME_WARNING : read
  const rest = candidates.filter((clause) => isSure(clause) && !overlap(words, clause))
  const others = chooseClauses(line, rest, given).facts
  const fitting = meanings.filter((meaning) => combined(others, meaning))
  return (fitting.length > 0 ? fitting : meanings.slice(0, 1)).map((facts) => ({
    start: words.start,
    end: words.end,
    facts,
    certainty: 'firm',
    keepsWords: own?.keepsWords,
  }))
}

/** "Movie night friday" is in the evening. */
function withPartBesideTime(line: Line, { facts, clauses }: Choice, left: Leftover[]): Facts {
  const isBesideTime = ({ end }: Leftover): boolean =>
    clauses.some(({ start }) => start >= end && line.link({ start: end, end: start }))
  const part = left.find((each) => each.part && isBesideTime(each))?.part
  return (part && !has(facts, TIMES_OF_DAY) && combined(facts, { parts: [part] })) || facts
}

export function analyse(text: string, choices: WordChoice[] = []): Analysis {
  const sorted = inOrder(choices)
  if (sorted.some(({ start, end }, index) => start >= end || end > (sorted[index + 1]?.start ?? text.length)))
    throw refusal(msg('The chosen words do not fit this line.'))
  const chosenAs = (role: WordChoice['role']): WordChoice[] => sorted.filter((choice) => choice.role === role)
  const line = new (isChinese(text) ? ChineseLine : EnglishLine)(text, chosenAs('title'))
  // Choosing may move the edge of a clause, so it gets copies.
  const copies = (clauses: Clause[]): Clause[] => clauses.map((clause) => ({ ...clause }))
  let candidates = copies(scanned.get(text + line.plain, () => line.scan()))

  // Words that the user called time come first. A clause that contradicts them gives way.
  const given: Clause[] = []
  for (const words of chosenAs('time')) {
    const clause = asTime(line, words, copies(candidates), given)[words.meaning ?? 0]
    if (!clause) throw refusal(msg('{words} was not understood as a time.', { words: line.quote(words) }))
    given.push(clause)
    candidates = candidates.filter((other) => !overlap(words, other) && combined(clause.facts, other.facts))
  }
  const unchosen = copies(candidates)
  const inTitle = candidates.filter((clause) => isSure(clause) && clause.keepsWords)
  const contenders = candidates.filter((clause) => isSure(clause) && !clause.keepsWords)
  const choice = chooseClauses(line, contenders, [...given, ...inTitle])
  const problem = choice.clauses.find((clause) => clause.problem)?.problem
  if (problem) throw refusal(problem)

  const passedOver = candidates.filter((clause) => !choice.clauses.includes(clause) && !choice.kept.includes(clause))
  const left = leftovers(line, choice, passedOver)
  // With no time at all, the question is when. A "monthly" or a "monday" that describes a noun adds nothing to that.
  const isWorthAsking = ({ clause }: Leftover): boolean =>
    namesTime(choice.facts) || !clause || !isSure(clause) || has(clause.facts, ['times'])
  const doubt = left.find((each) => each.isDoubtful && isWorthAsking(each))
  const meaningCount = (doubt && unlessRefused(() => asTime(line, doubt, unchosen, given))?.length) ?? 0
  const title = line.titleWithout(choice.clauses)
  const hint = line.hint(title)
  return {
    ...choice,
    facts: { ...withPartBesideTime(line, choice, left), ...(hint && { hint }) },
    line,
    title,
    leftovers: left.map((each) => ({ ...each, isDoubtful: each.isDoubtful && doubt !== undefined })),
    doubt: doubt && { ...doubt, meaningCount },
  }
}
