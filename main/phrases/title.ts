// What is left of a line once its time is taken out: the title, unless it still holds a piece of a schedule.
import { distance } from 'fastest-levenshtein'
import { InvalidInput } from '../../shared/problem'
import type { Choice } from './choose'
import { has, type Clause, type Stretch } from './facts'
import { UNIT_WORDS } from './grammar/amounts'
import { DAY_NAMES, DAY_WORDS, MONTH_NAMES, MONTH_WORDS } from './grammar/days'
import { INNER_REQUEST, QUOTE_HINT, type Line } from './line'

/** The stretches of the line outside the clauses, which are in order. */
function between(line: Line, clauses: Stretch[]): Stretch[] {
  const starts = [line.titleStart, ...clauses.map(({ end }) => end)]
  return starts.map((start, index) => ({ start, end: Math.max(start, clauses[index]?.start ?? line.text.length) }))
}

export function titleOf(line: Line, clauses: Stretch[]): string {
  const pieces = between(line, clauses).map(({ start, end }, index) => {
    const request = INNER_REQUEST.exec(line.plain.slice(start, end))
    let piece = line.text.slice(start, end)
    if (request) piece = piece.slice(0, request.index) + piece.slice(request.index + request[0].length)
    if (index > 0)
      piece = line.endsAt(start) && index === clauses.length ? '' : piece.replace(/^[\s,;:.)\]–—]*(?:-\s)?/, '')
    if (index < clauses.length) piece = piece.trimEnd().replace(/(?:^|\s)(?:for|-)$|[,;:([–—]$/i, '')
    return piece.trim()
  })
  const opensWithTime = pieces[0] === '' && line.titleStart > 0
  const title = pieces.filter(Boolean).join(' ').replace(/\s+/g, ' ')
  return (opensWithTime ? title.replace(/^(?:to|about|that|of) /i, '') : title).replace(/^["“]([^"“”]+)["”]$/, '$1')
}

const TIME_NAMES = [...DAY_NAMES, ...MONTH_NAMES.filter((name) => name.length > 6), 'tomorrow', 'tonight', 'midnight']
const SPELLED_RIGHT = /^(?:sundae|sundry|monody|frida|remember|\w+(?:day|row|night)s)$/
const sorted = (word: string): string => [...word].sort().join('')

function misspelling(word: string, names: string[]): string | undefined {
  if (word.length < 4 || names.includes(word) || SPELLED_RIGHT.test(word)) return undefined
  return names.find(
    (name) =>
      name[0] === word[0] &&
      (distance(name, word) === 1 || (distance(name, word) === 2 && sorted(name) === sorted(word))),
  )
}

const TIME_WORD = new RegExp(
  `^(?:${UNIT_WORDS}|${DAY_WORDS}|${MONTH_WORDS}|\\d.*|other|few|couple|last|first|time|so|now|once|moon|pay ?day|` +
    'holidays?|weekends?|easter|spring|summer|autumn|fall|winter|semester|term|meal|lunch|breakfast|dinner|mornings?|evenings?|nights?)$',
)

/** In "check every door" and "turn off every light" the word counts things; anywhere else it was meant as a repeat. */
function unreadRepeat(line: Line, words: RegExpExecArray[], choice: Choice): Stretch | undefined {
  for (const [index, word] of words.entries()) {
    if (!/^(?:every|each|evry|evey|eveyr)$/.test(word[0])) continue
    const next = words.slice(index + 1, index + 3).map(([text]) => text)
    const previous = words[index - 1]?.[0] ?? ''
    if (word[0] === 'each' && (next[0] === 'other' || /\d/.test(previous))) continue
    const hasObject = /^ +[a-z]/.test(line.plain.slice(word.index + word[0].length)) && next.length > 0
    const isObject = index === 1 || /^(?:up|off|on|out|in|to|for|of|with|from|through|down|over|at|and)$/.test(previous)
    const isTimely = next.some(
      (text) => TIME_WORD.test(text) || misspelling(text, [...TIME_NAMES, 'weekday', 'minutes']),
    )
    const last = words[index + Math.min(next.length, 2)] ?? word
    if (!hasObject || isTimely || !(isObject || choice.facts.repeats) || !/^(?:every|each)$/.test(word[0]))
      return { start: word.index, end: last.index + last[0].length }
  }
  return undefined
}

const LEADS_INTO_TIME =
  /(?:^| )(?:before|after|until|till|since|except|not|or|between|next|last|other|past|bi-?monthly)[ ,]*$/
const CONTINUES_TIME =
  /^[ ,]*(?:(?:except|excluding|until|till|ago|or|starting|ending|thru|through|onwards?|bi-?monthly)(?![a-z])|(?:but|unless) +(?:not|on|in|it)(?![a-z])|(?:and|at|on|in|from|for|to|the|of|by|next|&|@|-)[ ,]*$|(?:and|at|on|to|-|@) *(?:the +)?[\d:]+(?:st|nd|rd|th)?[ ,]*$|\d[\d:.]* *$|\d+(?:st|nd|rd|th) *$|of +(?:the|every|each|next) )/
const UNREAD_CLOCK = /(?<![a-z\d])(?:\d[\d:.]* ?[ap]m(?![a-z])|at +\d+:\d)\S*/

/** A half-understood line must not be saved as something else. `known` holds every clause, chosen or not. */
export function refuseLeftovers(line: Line, choice: Choice, known: Clause[]): void {
  const refuse = (stretch: Stretch): never => {
    throw new InvalidInput(`${line.quote(stretch)} was not understood. Reword it, or ${QUOTE_HINT}.`, 'text')
  }
  const rest = between(line, known)
  const words = rest.flatMap(({ start, end }) =>
    [...line.plain.slice(start, end).matchAll(/[a-z\d][a-z\d']*/g)].map((word) =>
      Object.assign(word, { index: start + word.index }),
    ),
  )
  const repeat = unreadRepeat(line, words, choice)
  if (repeat) refuse(repeat)
  for (const word of words) {
    const meant = misspelling(word[0], TIME_NAMES)
    const stretch = { start: word.index, end: word.index + word[0].length }
    if (meant && !(choice.facts.dates ?? choice.facts.delay))
      throw new InvalidInput(`${line.quote(stretch)} looks like “${meant}”. Correct it, or ${QUOTE_HINT}.`, 'text')
  }
  for (const { start, end } of rest) {
    const piece = line.plain.slice(start, end)
    const clock = has(choice.facts, ['times', 'window', 'delay']) ? null : UNREAD_CLOCK.exec(piece)
    if (clock) refuse({ start: start + clock.index, end: start + clock.index + clock[0].length })
    const next = choice.clauses.find((clause) => clause.start === end)
    const lead = next && LEADS_INTO_TIME.exec(piece)
    if (next && lead) refuse({ start: start + lead.index, end: next.end })
    const isAfterTime = choice.clauses.some((clause) => clause.end === start)
    if (
      isAfterTime &&
      CONTINUES_TIME.test(line.plain.slice(start, next ? end + 1 : undefined)) &&
      !(next && /^[ ,]*$/.test(piece))
    )
      if (!known.some((clause) => clause.start === end && piece.trim() === '')) refuse({ start, end })
  }
}
