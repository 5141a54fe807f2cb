// The English words that could belong to a schedule, for noticing those that no clause has read.
import { Cursor, either } from '../cursor'
import type { Stretch } from '../facts'
import type { TimeWord } from '../line'
import { NUMBER_WORDS, ORDINAL_WORDS, UNIT_WORDS } from './amounts'
import { dayPart } from './clock'
import { BEFORE_SHORT_YEAR } from './dates'
import { meaningsOf } from './grammar'
import { DAY_WORDS, MONTH_WORDS } from './names'
import { COUNTED_SPELLINGS, LOOKALIKES, mayBeShortened, respelled } from './spelling'
import { isPlace, ZONE_INITIALS } from './zones'

type Kind = TimeWord['kind']

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^${either(...patterns)}$`)
const opening = (...patterns: string[]): RegExp => new RegExp(`^${either(...patterns)}(?![a-z\\d])`)

/** Today, tomorrow and "every" in some languages that are not read. */
const FOREIGN_WORDS = anyOf(
  'heute|morgen|übermorgen|jede[nr]?|täglich|(?:mon|diens|donners|frei|sams|sonn)tags?|mittwochs?',
  "aujourd'hui|demain|chaque|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche",
  'hoy|mañana|cada|lunes|martes|miércoles|jueves|viernes|sábado|oggi|domani|ogni|hoje|amanhã|vandaag|elke',
  'сегодня|завтра|каждый|明日.*|毎[日週月].*|내일|매일|매주',
)

/** The first that fits a word is its kind. */
const WORDS: Partial<Record<Kind, RegExp>> = {
  limit: anyOf(
    'except|excluding|excl|unless|until|till?|thru|starting|ending|onwards?|during|while|ago',
    ZONE_INITIALS,
  ),
  repeat: anyOf(
    'every|ev|recurring|repeating|repeatedly|periodically',
    '(?:bi|semi)-?(?:weekly|monthly|annually)|termly',
    'qd|qod|qhs|tid|qid|tds|qds|nocte|q\\d+h', // as prescriptions say it
  ),
  clock: anyOf(
    '\\d[\\d:.]*[ap]\\.?m|(?:1[0-2]|\\d)[ap]',
    '\\d\\d?[:hu]\\d\\d',
    "[ap]\\.m|pm|o'?clock|noon|midday|midnight",
  ),
  part: anyOf('(?:mid)?(?:morning|afternoon|evening)s?|nights?|nite|overnight'),
  day: anyOf(
    DAY_WORDS,
    MONTH_WORDS,
    '(?:week|work)(?:days?|ends?|nights?)|holidays|today|tomorrow|tonight|yesterday',
    'eo[dwmy]|mid-?[a-z]*(?:week|month|year)',
    '\\d\\d?[./-]\\d\\d?(?:[./-]\\d\\d(?:\\d\\d)?)?',
  ),
  foreign: FOREIGN_WORDS,
  place: anyOf('pt'),
  vague: anyOf('early|late'),
  ordinal: anyOf('\\d\\d?(?:st|nd|rd|th)|q[1-4]', ORDINAL_WORDS),
  // Those that could be an hour, a date, minutes, a time without its colon, or a year.
  number: anyOf('[0-5]?\\d', '(?:[01]?\\d|2[0-3])[0-5][05]', '20[2-9]\\d', NUMBER_WORDS),
  afterthought: anyOf(
    'time|local|days|weeks|months|sessions|doses|only|inclusive|again',
    'always|usually|regularly|permanently|ongoing|annual|bid|prn|pcm|p/[wm]',
  ),
  modifier: anyOf(
    'no|not|never|without|w/o|skip|skipping|minus|including|incl|or|twice|thrice|repeats?|alternate|alternating',
    'since|between|through|within|beyond|towards?|pre|w/c',
    'next|last|other|past|following|previous|preceding|subsequent|penultimate|prior|any|ea|e/o|mid|middle|half|now|earlier|later|sometime|beforehand|afterwards?',
  ),
  sequence: anyOf('before|b4|after'),
  occasion: anyOf('breakfast|lunch|dinner|supper|break|recess|opening|closing|[a-z]+time'),
  unit: anyOf(UNIT_WORDS, 'x\\d+|\\d+x|end|times|am|spring|summer|autumn|fall|winter|term|semester'),
}

/** Several words that are judged as one. They are tried before single words. */
const PHRASES: Partial<Record<Kind, RegExp>> = {
  modifier: opening(
    '(?:end|start|beginning|week|weekend|eve|day|rest) of',
    '(?:early|late) (?:in|on|next|this)',
    '(?:later|earlier|sooner) than',
    'after (?:this|that|next) one',
    'in advance|ahead of(?: time)?',
    '(?:week|fortnight) on',
    '(?:an?|per) (?:day|week|month|year)',
  ),
  // A repeat whose days only the user knows.
  repeat: opening(
    '(?:on [a-z-]+|most|some|all|odd|even|certain|school) (?:days|nights|mornings|evenings|weeks)',
    'all (?:week|month|year)',
    '(?:any|some|one) day(?= (?:next|this|in) )',
  ),
  afterthought: opening('going forward|and so on|(?:his|her|their) end'),
  occasion: opening('last thing|on (?:my|the) way(?: home| back)?'),
  condition: opening(
    `${either('if|when|whenever|(?:as )?soon as|provided|depending|in case', 'once (?:i|we|you|s?he|they|it|the)')}(?![a-z\\d-])(?: *[^ ,;()])*`,
    'weather permitting',
  ),
}
/** Words of time that say nothing about one. */
const IDIOM = opening(
  '(?:on|in) time',
  '\\d+ of \\d+',
  '1-1|one on one',
  'look(?:ing)? after',
  '(?:the|my|our) (?:week|fortnight)(?= on)',
)
/** After these, "if" and "when" begin a question and no condition. */
const ASKING = /\b(?:ask|check|see|know|find out|decide|tell|confirm|wonder|note|about)\b[^,;]*$/

function kindOf(word: string): Kind | undefined {
  return (Object.keys(WORDS) as Kind[]).find((kind) => WORDS[kind]?.test(word))
}

/** Slips for am and pm, which are such only after a number. */
const SLIPPED_HALF = /(?<=\d ?)(?:pn|pmm|amm|aam|om)$/

/** Besides slips of one word: a missing space in "nextweek", and an o for a zero in "1oam". */
function corrected(word: string): string | undefined {
  const [, first, rest = ''] = /^(next|every|this|last|each)(.{3,})$/.exec(word) ?? []
  if (first && word !== 'everyday' && ['day', 'part', 'unit'].includes(kindOf(rest) ?? '')) return `${first} ${rest}`
  const inFigures = word.replaceAll('o', '0')
  return /^\d.*o/.test(word) && ['clock', 'ordinal'].includes(kindOf(inFigures) ?? '') ? inFigures : respelled(word)
}

export function isTimeWord(word: string): boolean {
  return Boolean(kindOf(word) ?? corrected(word))
}

interface Word extends Stretch {
  text: string
}

/** A word keeps its inner punctuation, so that "sun-dried", "tomorrow's" and "$1,450" are no words of time. */
const WORD = /(?:[^ ,;()[\]!?"]|(?<=\d),(?=\d{3}))*[^ ,;()[\]!?".:]/g
const OCCASION = anyOf('\\d.*|few|couple|time|so|now|once|holiday|payday|easter|moon|meal|breakfast|lunch|dinner')
const TAKES_OBJECT = anyOf('up|off|on|out|in|to|for|of|with|from|through|down|over|at|and')
/** A day or a time that lacks the space before it: "Bob:tomorrow", ">5pm". */
const STUCK_ON = /(?<=[<>]|[a-z][-:.]|^\/)(?:[a-z]*day|tomorrow|tonight|week|month|\d[\d:]*[ap]m)$/

/** In "check every door" and "turn off every light" the word counts things. Anywhere else it was meant as a repeat. */
function countsThings(words: Word[], index: number): boolean {
  const next = words.slice(index + 1, index + 3).map(({ text }) => text)
  const isObject = index === 1 || TAKES_OBJECT.test(words[index - 1]?.text ?? '') || words[index - 2]?.text === 'to'
  return isObject && next.length > 0 && !next.some((text) => OCCASION.test(text) || isTimeWord(text))
}

/** "Mon/tue" and "friday-ish" are made of words of time, while "sun-dried" is not. */
function kindOfCompound(text: string): Kind | undefined {
  const pieces = text.split(/[/+&-]/).filter((piece) => piece !== '' && piece !== 'ish')
  const isCompound = pieces[0] !== text && pieces.every(isTimeWord) && (/[a-z]/.test(text) || pieces.length < 3)
  return kindOf((isCompound ? pieces[0] : STUCK_ON.exec(text)?.[0]) ?? '')
}

function singleWord(line: string, { text, start, end }: Word, words: Word[], index: number): TimeWord | undefined {
  const [previous, next] = [words[index - 1]?.text ?? '', words[index + 1]]
  if (text.endsWith("'s") || /^[$€£%]$/.test(next?.text ?? '') || (/^[$€£]$/.test(previous) && /^\d/.test(text)))
    return undefined
  const half = SLIPPED_HALF.exec(line.slice(Math.max(0, start - 2), end))?.[0]
  if (half) return { start: end - half.length, end, kind: 'misspelling', meant: half.startsWith('a') ? 'am' : 'pm' }
  if (text === 'every' || text === 'each') {
    const isPrice = text === 'each' && /\d/.test(previous)
    const isPlain = isPrice || countsThings(words, index) || (text === 'each' && next?.text === 'other')
    return isPlain ? undefined : { start, end: next?.end ?? end, kind: 'repeat' }
  }
  // In "push it to friday" the time is what the title speaks of.
  if (!next && /^(?:to|of|from)$/.test(text) && /^ +\S/.test(line.slice(end))) return { start, end, kind: 'limit' }
  if (/^\d\d?$/.test(text) && BEFORE_SHORT_YEAR.test(line.slice(end))) return { start, end, kind: 'modifier' }
  const kind = kindOf(text) ?? kindOfCompound(text)
  if (kind) return { start, end, kind, part: dayPart(new Cursor(text, 0)) }
  const isCounted = /^(?:in|every)$/.test(words[index - 2]?.text ?? '') && kindOf(previous) === 'number'
  const meant = corrected(text) ?? (isCounted ? respelled(text, COUNTED_SPELLINGS) : undefined)
  if (!meant) return undefined
  return LOOKALIKES.has(text)
    ? { start, end, kind: 'lookalike', meant, facts: meaningsOf(meant)[0] }
    : { start, end, kind: 'misspelling', meant }
}

function phrase(line: string, start: number, piece: Stretch): TimeWord | undefined {
  const rest = line.slice(start)
  for (const [kind, pattern] of Object.entries(PHRASES) as [Kind, RegExp][]) {
    const length = pattern.exec(rest)?.[0].length
    if (length && !(kind === 'condition' && ASKING.test(line.slice(piece.start, start))))
      return { start, end: start + rest.slice(0, Math.min(length, piece.end - start)).trimEnd().length, kind }
  }
  return undefined
}

/** A place right after a clause, as in "10am Sydney". */
function place(line: string, piece: Stretch, words: Word[]): TimeWord | undefined {
  const [first, second] = words
  if (!first || piece.start === 0) return undefined
  const end = [second?.end, first.end].find((end) => end && isPlace(line.slice(first.start, end)))
  return end ? { start: first.start, end, kind: 'place', meant: `${line.slice(first.start, end)} time` } : undefined
}

/** The line was cut short: "tomorrow at". */
const DANGLES = anyOf('and|at|on|in|from|for|to|the|of|by|&|@')
/** "M-Th", "Tu Th", "MTWTF". */
const INITIALS = /^(?:(?:s[au]?|mo?|t[uh]?|we?|r|f)[ /-]?){1,7}$/

/** What stands alone beside a schedule gives no sign of being title, so less is needed to suspect it. */
function alone(line: string, words: Word[]): TimeWord | undefined {
  const [start, end] = [words[0]?.start, words.at(-1)?.end]
  if (start === undefined || end === undefined) return undefined
  const text = line.slice(start, end)
  if (DANGLES.test(text))
    return start > 0 && /^[ ,]*$/.test(line.slice(end)) ? { start, end, kind: 'limit' } : undefined
  return INITIALS.test(text) || mayBeShortened(text) ? { start, end, kind: 'afterthought' } : undefined
}

/** Of several such words in a row, the kind that decides how they are judged. */
function jointKind(first: TimeWord, second: TimeWord): Kind {
  if (first.kind === 'afterthought' && second.kind === first.kind) return first.kind
  const kinds = [first.kind, second.kind]
  const firstOf = (...order: Kind[]): Kind | undefined => order.find((kind) => kinds.includes(kind))
  // A modifier is about what follows it, whatever stands before it.
  const modifier = second.kind === 'modifier' ? second.kind : undefined
  return firstOf('condition', 'repeat', 'limit') ?? modifier ?? firstOf('clock', 'day') ?? 'several'
}

function areJoined(line: string, first: TimeWord, second: TimeWord): boolean {
  if (second.start < first.end) return true
  const standsApart = ({ meant, kind }: TimeWord): boolean => meant !== undefined || kind === 'occasion'
  const gap = line.slice(first.end, second.start)
  return !standsApart(first) && !standsApart(second) && /^ *(?:(?:on|in|at|the|of|and) +)*$/.test(gap)
}

/** The words of time in a piece of the line that lies between its clauses. */
export function timeWords(line: string, piece: Stretch): TimeWord[] {
  const words = Array.from(line.slice(piece.start, piece.end).matchAll(WORD), ({ 0: text, index }) => ({
    text,
    start: piece.start + index,
    end: piece.start + index + text.length,
  }))
  const found: TimeWord[] = []
  let idiomEnd = 0
  for (const [index, each] of words.entries()) {
    const { start } = each
    idiomEnd = Math.max(idiomEnd, start + (IDIOM.exec(line.slice(start, piece.end))?.[0].length ?? 0))
    const word = start < idiomEnd ? undefined : (phrase(line, start, piece) ?? singleWord(line, each, words, index))
    const last = found.at(-1)
    if (!word) continue
    if (!last || !areJoined(line, last, word)) found.push(word)
    else if (word.end > last.end)
      found[found.length - 1] = { start: last.start, end: word.end, kind: jointKind(last, word) }
  }
  const first = place(line, piece, words) ?? (found.length === 0 ? alone(line, words) : undefined)
  return first && first.end <= (found[0]?.start ?? piece.end) ? [first, ...found] : found
}
