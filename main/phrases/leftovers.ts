// A half-understood line must not be saved as something else. These are the signs, in the words that the grammar did
// not read, that a piece of the schedule is about to end up in the title.
import { distance } from 'fastest-levenshtein'
import { InvalidInput } from '../../shared/problem'
import type { Choice } from './choose'
import { has, type Clause, type Facts, type Stretch } from './facts'
import { UNIT_WORDS } from './grammar/amounts'
import { DAY_NAMES, DAY_WORDS, MONTH_NAMES, MONTH_WORDS } from './grammar/days'
import { QUOTE_HINT, type Line } from './line'

interface Word extends Stretch {
  text: string
}

const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|').replaceAll(' ', ' +')})`

const TIME_NAMES = [...DAY_NAMES, ...MONTH_NAMES.filter((name) => name.length > 6), 'tomorrow', 'tonight', 'midnight']
const SPELLED_RIGHT = /^(?:sundae|sundry|monody|frida|\w+(?:day|row|night)s)$/

/** The name that the word is one slip of the finger away from. */
function misspelling(word: string, names: string[]): string | undefined {
  const letters = (text: string): string => [...text].sort().join('')
  if (word.length < 4 || word.length > 10 || names.includes(word) || SPELLED_RIGHT.test(word)) return undefined
  return names.find((name) => name[0] === word[0] && distance(name, word) <= (letters(name) === letters(word) ? 2 : 1))
}

const OCCASION = new RegExp(
  `^${anyOf(
    `${UNIT_WORDS}|${DAY_WORDS}|${MONTH_WORDS}|\\d.*|other|few|couple|last|first|time|so|now|once`,
    'mornings?|evenings?|nights?|weekends?|holidays?|payday|easter|moon|meal|breakfast|lunch|dinner',
    'spring|summer|autumn|fall|winter|semester|term',
  )}$`,
)
const TAKES_OBJECT = /^(?:up|off|on|out|in|to|for|of|with|from|through|down|over|at|and)$/

/** In "check every door" and "turn off every light" the word counts things; anywhere else it was meant as a repeat. */
function unreadRepeat(line: Line, words: Word[], facts: Facts): Stretch | undefined {
  for (const [index, word] of words.entries()) {
    const next = words.slice(index + 1, index + 3)
    const previous = words[index - 1]?.text ?? ''
    if (/^(?:evry|evey|eveyr|bimonthly)$/.test(word.text)) return word
    if (word.text !== 'every' && (word.text !== 'each' || next[0]?.text === 'other' || /\d/.test(previous))) continue
    const hasNoun = next[0] && line.plain.slice(word.end, next[0].start).trim() === ''
    const isObject = index === 1 || TAKES_OBJECT.test(previous) || facts.repeats
    const isOccasion = next.some(
      ({ text }) => OCCASION.test(text) || misspelling(text, [...TIME_NAMES, 'weekday', 'minutes']),
    )
    if (!hasNoun || !isObject || isOccasion) return { start: word.start, end: (next.at(-1) ?? word).end }
  }
  return undefined
}

const NUMBER = '\\d[\\d:.]*(?:st|nd|rd|th)?'
const LEADS_INTO_TIME = new RegExp(
  `(?:^| )${anyOf('before|after|until|till|since|except|not|or|between|next|last|other|past', `${NUMBER} (?:and|&)`)}[ ,]*$`,
)
const CONTINUES_TIME = new RegExp(
  `^[ ,]*${anyOf(
    '(?:except|excluding|until|till|ago|or|starting|ending|thru|through|onwards?|after next)(?![a-z])',
    '(?:but|unless) (?:not|on|in|it)(?![a-z])',
    'of (?:the|every|each|next) ',
    `(?:(?:and|at|on|to|&|-|@)[\\s]*(?:the )?)?${NUMBER}[,\\s]*$`,
    '[+-]\\d\\d:?\\d\\d',
  )}`,
)
/** The line was cut short: "tomorrow at". */
const DANGLES = /^[ ,]*(?:and|at|on|in|from|for|to|the|of|by|next|&|@)[ ,]*$/
const UNREAD_CLOCK = /(?<!\S)(?:\d[\d:.]* ?[ap]m(?![a-z])|at +\d+:\d)\S*/

/** Unread words that touch the time and go on with it, or that hold the only time of day in the line. */
function unreadEdge(line: Line, { start, end }: Stretch, choice: Choice): Stretch | undefined {
  const piece = line.plain.slice(start, end)
  const clock = has(choice.facts, ['times', 'window', 'delay']) ? null : UNREAD_CLOCK.exec(piece)
  if (clock) return { start: start + clock.index, end: start + clock.index + clock[0].length }
  const next = choice.clauses.find((clause) => clause.start === end)
  const lead = next && LEADS_INTO_TIME.exec(piece)
  if (lead) return { start: start + lead.index, end: next.end }
  const goesOn = CONTINUES_TIME.test(piece) || (end === line.plain.length && DANGLES.test(piece))
  return goesOn && choice.clauses.some((clause) => clause.end === start) ? { start, end } : undefined
}

/** `known` holds every clause in order, chosen or not. */
export function refuseLeftovers(line: Line, choice: Choice, known: Clause[]): void {
  const rest = line.outside(known)
  const words = rest.flatMap(({ start, end }) =>
    [...line.plain.slice(start, end).matchAll(/[a-z\d][a-z\d']*/g)].map(({ 0: text, index }) => ({
      text,
      start: start + index,
      end: start + index + text.length,
    })),
  )
  const unread =
    unreadRepeat(line, words, choice.facts) ?? rest.map((piece) => unreadEdge(line, piece, choice)).find(Boolean)
  if (unread) throw new InvalidInput(`${line.quote(unread)} was not understood. Reword it, or ${QUOTE_HINT}.`, 'text')
  for (const word of has(choice.facts, ['dates', 'delay']) ? [] : words) {
    const meant = misspelling(word.text, TIME_NAMES)
    if (meant)
      throw new InvalidInput(`${line.quote(word)} looks like “${meant}”. Correct it, or ${QUOTE_HINT}.`, 'text')
  }
}
