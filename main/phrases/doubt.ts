// Words that could belong to the schedule never fall into the title unnoticed. Each one that the reading leaves over has
// to be explained by the reading, or be plainly part of the title. Otherwise the line is in doubt, and the user is asked.
//
// Such words are the clauses that were not chosen, whatever a rule read together with a chosen clause before it failed,
// the rest of a "remind me", and each language's words of time.
import { isDeepStrictEqual } from 'node:util'
import { DAY_MS } from '../../shared/duration'
import type { Choice } from './choose'
import { combined, has, namesDay, TIMES_OF_DAY, type Clause, type DayPart, type Facts, type Stretch } from './facts'
import { inOrder, overlap, type Line, type Surroundings, type TimeWord } from './line'
import { canBeIn } from './schedules/hours'
import { isElapsed, roughMs } from './span'

export interface Leftover extends Stretch {
  isDoubtful: boolean
  /** Whether the grammar could read these words, and chose not to. */
  clause?: Clause
  meant?: string
  kind?: TimeWord['kind']
  part?: DayPart
}

interface Situation extends Surroundings {
  facts: Facts
  /** Only punctuation or small words stand between these words and the schedule that comes before them. */
  followsSchedule: boolean
  isAfterSchedule: boolean
  opensLine: boolean
  adjoinsNextClause: boolean
  /** The same, on either side. */
  touches: boolean
  /** The line gave its title and then its schedule, and these words trail both without being about anything. */
  trails: boolean
}

/** Whether the words around it make it a thing that the title is about. */
function isSpokenOf({ followsDeterminer, followsPreposition, isName, followsSchedule }: Situation): boolean {
  return isName || ((followsDeterminer || followsPreposition) && !followsSchedule)
}

/** In "the 3rd weekday", the article belongs to the time as well. */
const picksNextClause = (at: Situation): boolean => at.followsDeterminer && !at.isName && at.adjoinsNextClause

const isNamedOrDescribes = (at: Situation): boolean => isSpokenOf(at) || at.precedesNoun

/** Whether the schedule is in this part of the day, or leaves its time open for it: "movie night friday". */
function explains(facts: Facts, part: DayPart | undefined): boolean {
  if (!part || isElapsed(facts.delay ?? facts.period) || facts.event) return false
  const times = facts.times ?? facts.window?.slice(0, 1)
  return times ? times.some((time) => canBeIn(time, part)) : (facts.parts?.includes(part) ?? true)
}

const namesNoOtherDay = (at: Situation): boolean =>
  isNamedOrDescribes(at) || (!at.touches && !at.trails && namesDay(at.facts))
const hasTimeOfDay = ({ facts }: Situation): boolean => has(facts, [...TIMES_OF_DAY, 'delay'])
const modifiesNothing = (at: Situation): boolean => at.isName || at.precedesNoun || !(at.touches || at.trails)

/** Whether these facts would fit the schedule, and tell something new. */
function addsTo(facts: Facts, more: Facts): boolean {
  return !isDeepStrictEqual(combined(facts, more) ?? facts, facts)
}

/** For each kind of word, when it may stay in the title. */
const IS_PLAIN: Record<TimeWord['kind'], (at: Situation, word: TimeWord) => boolean> = {
  day: (at) => isSpokenOf(at) || (at.precedesNoun && !at.followsSchedule),
  ordinal: (at) => namesNoOtherDay(at) && !picksNextClause(at),
  several: namesNoOtherDay,
  number: (at) => isNamedOrDescribes(at) || !at.touches,
  clock: (at) => isSpokenOf(at) || (!at.touches && hasTimeOfDay(at)),
  part: (at, { part }) => isNamedOrDescribes(at) || !at.touches || (!at.followsSchedule && explains(at.facts, part)),
  vague: (at) => isNamedOrDescribes(at) || !at.touches || (hasTimeOfDay(at) && !at.followsSchedule),
  unit: (at) => isNamedOrDescribes(at) || !at.followsSchedule,
  modifier: modifiesNothing,
  fragment: isSpokenOf,
  request: () => false,
  sequence: (at) => modifiesNothing(at) && (isSpokenOf(at) || !at.isAfterSchedule || hasTimeOfDay(at)),
  condition: (at) => at.isName,
  afterthought: (at) => !at.trails,
  occasion: (at) => !at.trails || hasTimeOfDay(at),
  foreign: (at) => at.isName || has(at.facts, ['dates', 'delay']),
  repeat: (at) => at.isName,
  limit: (at) => at.isName || !(at.touches || (at.facts.repeats && !at.isEmbedded)),
  misspelling: (at) => at.isName || (!at.touches && isNamedOrDescribes(at) && namesDay(at.facts)),
  lookalike: (at, { facts }) =>
    isNamedOrDescribes(at) || !at.touches || (facts !== undefined && !addsTo(at.facts, facts)),
  place: (at) => !at.followsSchedule || !has(at.facts, ['times', 'window']) || has(at.facts, ['zone']),
}

function isPlainClause({ facts: own, certainty, problem }: Clause, at: Situation): boolean {
  const { facts, touches, precedesNoun, followsSchedule } = at
  // "After school" beside an hour, or the name of a calendar beside no date, has no gap to fill.
  const needsGap = problem !== undefined || (own.lunar && !own.dates)
  if (certainty === 'unsure') return isSpokenOf(at) || (Boolean(needsGap) && !combined(facts, own))
  // With no other hour in the line, one that describes a noun may well be the reminder's too.
  if (own.times && certainty !== 'weak' && precedesNoun && !hasTimeOfDay(at))
    return at.followsDeterminer || at.followsPreposition
  // After a repeat, "weekends" is about its days, whatever words stand around it.
  if (facts.repeats && own.repeats && own.weekdays && at.isAfterSchedule) return at.isName
  if (isSpokenOf(at)) return true
  // How long something takes, as in "walk 30 min".
  if ((isElapsed(own.delay) && certainty === 'weak') || own.urgent) return true
  if (own.times && facts.parts && !facts.times) return false
  if (own.lasting) return roughMs(own.lasting) <= DAY_MS || (!followsSchedule && has(facts, ['dates', 'delay']))
  const fillsGap = combined(facts, own) !== undefined
  if (fillsGap && !touches && !addsTo(facts, own)) return true
  // "Weekly review tomorrow" may or may not repeat.
  if (own.repeats && at.opensLine && fillsGap && facts.dates) return false
  // "Take daily vitamins at 8" may well repeat, while "send monthly report friday" does not.
  if (certainty === 'weak' && precedesNoun)
    return !(fillsGap && own.period?.days === 1 && !at.isEmbedded && !namesDay(facts))
  // "Plan next week every friday".
  if (own.ahead && facts.repeats && !followsSchedule) return true
  if (own.parts && !own.dates && !own.repeats && has(facts, ['times'])) return !followsSchedule || precedesNoun
  return !touches && (at.isEmbedded || (precedesNoun && !fillsGap))
}

/** The words that may modify a chosen clause. */
function fragments(line: Line, chosen: Clause[]): TimeWord[] {
  return chosen.flatMap(({ modifierStart, start }) => {
    if (modifierStart === undefined) return []
    const words = { start: modifierStart, end: line.plain.slice(0, start).trimEnd().length }
    // Any number can begin a time, so numbers are left to the language's own judgement.
    const isNumber = /^[\d ,.]+$/.test(line.plain.slice(words.start, words.end))
    return isNumber || line.isFiller(words) ? [] : { ...words, kind: 'fragment' }
  })
}

/** What is left unread of a "remind me". Before the title, only words of time can belong to it. */
function unreadRequests(line: Line, { clauses, kept }: Choice, found: Leftover[]): Leftover[] {
  const pieces = line.outside(inOrder([...clauses, ...kept]))
  const titleBegins = pieces.find((piece) => !line.isFiller(piece))?.start ?? Infinity
  return line.requests().flatMap((request): Leftover[] => {
    const followsTitle = titleBegins < request.start && !line.isFiller({ start: titleBegins, end: request.start })
    if (!followsTitle)
      return found.filter(({ end }) => end === request.end).map((last) => ({ ...last, isDoubtful: true }))
    return pieces
      .map(({ start, end }) => line.trimmed({ start: Math.max(start, request.start), end: Math.min(end, request.end) }))
      .filter((rest) => rest.start < rest.end && !line.isFiller(rest))
      .filter(
        (rest) => !found.some((other) => overlap(other, rest) && other.isDoubtful && (other.clause ?? other.meant)),
      )
      .map((rest) => ({ ...rest, kind: 'request', isDoubtful: true }))
  })
}

/** `passedOver` are the clauses that were not chosen. */
export function leftovers(line: Line, choice: Choice, passedOver: Clause[]): Leftover[] {
  const { facts, clauses: chosen, kept } = choice
  /** The end of a chosen clause, or of a clause right after it that was passed over: "3pm, 1 hour before". */
  const reachOf = (clause: Clause, stretch: Stretch): number => {
    const next = passedOver.find(({ start, end }) => start >= clause.end && end <= stretch.start)
    return next && line.link({ start: clause.end, end: next.start }) ? next.end : clause.end
  }
  const situation = (stretch: Stretch): Situation => {
    const before = chosen.findLast(({ end }) => end <= stretch.start)
    const after = chosen.find(({ start }) => start >= stretch.end)
    const followsSchedule = Boolean(before && line.link({ start: reachOf(before, stretch), end: stretch.start }))
    const precedesSchedule = Boolean(after && line.link({ start: stretch.end, end: after.start }))
    const around = line.surroundings(stretch)
    const tail =
      before && !chosen.some(({ start }) => line.startsAt(start)) ? line.surroundings(stretch, before.end) : undefined
    return {
      ...around,
      trails: tail !== undefined && !(tail.isEmbedded || tail.followsPreposition || tail.precedesNoun),
      precedesNoun: around.precedesNoun && !precedesSchedule,
      facts,
      followsSchedule,
      isAfterSchedule: before !== undefined,
      adjoinsNextClause: after !== undefined && line.plain.slice(stretch.end, after.start).trim() === '',
      opensLine: line.startsAt(stretch.start),
      touches: followsSchedule || precedesSchedule,
    }
  }
  const words = line.outside(inOrder([...chosen, ...kept, ...passedOver])).flatMap((stretch) => line.timeWords(stretch))
  const isNew = (stretch: Stretch): boolean => !words.some((word) => overlap(word, stretch))
  const found: Leftover[] = [
    ...passedOver.map((clause) => ({ ...clause, clause, isDoubtful: !isPlainClause(clause, situation(clause)) })),
    ...[...words, ...fragments(line, chosen).filter(isNew)].map((word) => ({
      ...word,
      isDoubtful: !IS_PLAIN[word.kind](situation(word), word),
    })),
  ]
  const unread = unreadRequests(line, choice, found)
  return inOrder([...unread, ...found.filter((each) => !unread.some((rest) => overlap(rest, each)))])
}
