// Which of a line's clauses are its time, and which only look like it.
//
// Clauses that touch form a run. The fullest run at either end of the line is the schedule, and other runs join it
// where they add to it. A clause stays in the title where it describes a noun ("monthly report"), follows a word like
// "the" or "about", or loses to a surer one. Where two sure clauses contradict each other, the line is refused.
import { isDeepStrictEqual } from 'node:util'
import { DAY_MS } from '../../shared/duration'
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { combined, DAY_RULES, DAYS, has, namesTime, REPEAT_LIMITS, TIMES_OF_DAY } from './facts'
import type { Clause, Facts, Stretch } from './facts'
import { inOrder, refusal, type Line } from './line'
import { canBeIn } from './schedules/hours'
import { isElapsed, roughMs, span, type Span } from './span'

interface Run extends Stretch {
  clauses: Clause[]
}

export interface Choice {
  facts: Facts
  /** In order. */
  clauses: Clause[]
  /** Clauses that are among the facts, and stay in the title. */
  kept: Clause[]
}

function runsOf(line: Line, clauses: Clause[]): Run[] {
  const runs: Run[] = []
  for (const clause of clauses) {
    const last = runs.at(-1)
    if (last && line.link({ start: last.end, end: clause.start }) === 'nothing') {
      last.clauses.push(clause)
      last.end = clause.end
    } else runs.push({ clauses: [clause], start: clause.start, end: clause.end })
  }
  return runs
}

/** Whether the clause is an ordinary word of the title, whatever else the line says. */
function isOrdinary(line: Line, clause: Clause, run: Run): boolean {
  if (clause.certainty === 'firm') return false
  const { followsDeterminer, followsPreposition, precedesNoun, isName } = line.surroundings(clause)
  if (followsDeterminer || (isName && (clause.certainty === 'weak' || clause.facts.delay))) return true
  if (clause.certainty === 'plain') return false
  // The "5 min" of a kitchen timer is the only time in its line.
  if (clause.facts.delay && (run.clauses.length > 1 || followsPreposition)) return true
  if (clause.facts.delay) return !line.endsAt(clause.end) && line.titleWithout([clause]) !== ''
  return clause.end === run.end && precedesNoun
}

/** "Cancel friday 3pm meeting": a run inside the title, with no preposition, before a noun. */
function describesNoun(line: Line, run: Run): boolean {
  const isSure = run.clauses.some(({ certainty, facts }) => certainty === 'firm' && !facts.zone)
  return !isSure && !line.startsAt(run.start) && line.surroundings(run).precedesNoun
}

function givesWay({ certainty }: Clause): boolean {
  return certainty === 'weak'
}

function factsOf(run: Run): Facts {
  return Object.assign({}, ...run.clauses.map((clause) => clause.facts))
}

/** The heaviest run is the line's schedule. */
function weight(line: Line, run: Run): number {
  const facts = factsOf(run)
  const isWeak = run.clauses.every(givesWay)
  const namesDay = has(facts, [...DAYS, 'start'])
  const fullness = isElapsed(facts.delay) ? 2 : Number(namesDay) + Number(has(facts, TIMES_OF_DAY))
  const isSure = run.clauses.some((clause) => clause.certainty === 'firm')
  const isAtEdge = line.startsAt(run.start) || line.endsAt(run.end)
  const isObject = line.surroundings(run).followsPreposition
  if (!namesTime(facts)) return -1
  if (isWeak) return 0
  // Each of these outweighs all that come after it.
  const repeats = facts.repeats && isSure ? 100 : 0
  const standsAlone = isObject ? 1 : 20
  return repeats + standsAlone + fullness * 4 + Number(isAtEdge) * 2 + Number(isSure)
}

/** Two sure clauses do not fit together. The line may be read once either of them is title. */
export class Contradiction extends InvalidInput {
  constructor(
    message: Text,
    readonly rivals: Stretch[],
  ) {
    super(message, 'text')
  }
}

function contradiction(line: Line, one: Stretch, other: Stretch): Contradiction {
  const [first, second] = one.start < other.start ? [one, other] : [other, one]
  return new Contradiction(
    msg(
      '{first} and {second} do not make one schedule. Make two jobs, or put words that belong to the title in quotation marks.',
      { first: line.quote(first), second: line.quote(second) },
    ),
    [first, second],
  )
}

/** The clauses of the main run that agree: the surest first, and then those furthest from the title. */
function chooseInRun(line: Line, run: Run): Choice {
  const titleFollows = line.startsAt(run.start) && !line.endsAt(run.end)
  const inwards = titleFollows ? run.clauses : run.clauses.toReversed()
  const rank = (clause: Clause): number =>
    givesWay(clause) ? 2 : clause.certainty === 'plain' || line.surroundings(clause).followsPreposition ? 1 : 0
  const choice: Choice = { facts: {}, clauses: [], kept: [] }
  let titleFrom = inwards.length
  for (const clause of inwards.toSorted((a, b) => rank(a) - rank(b))) {
    const place = inwards.indexOf(clause)
    if (place > titleFrom) continue
    const facts = combined(choice.facts, clause.facts)
    if (facts) {
      choice.facts = facts
      choice.clauses.push(clause)
    } else if (rank(clause) > 0 && choice.clauses.every((chosen) => inwards.indexOf(chosen) < place)) titleFrom = place
    else if (rank(clause) < 2) {
      const rival = choice.clauses.find((chosen) => !combined(chosen.facts, clause.facts))
      throw contradiction(line, clause, rival ?? choice.clauses[0] ?? run)
    }
  }
  return choice
}

/** Whether a later run names some of the days of a repeat that was complete without them. */
function mayNarrow(line: Line, { repeats, period }: Facts, first: Run, later: Run): boolean {
  const isComplete = period?.days === 1 || !line.startsAt(first.start)
  return Boolean(repeats) && isComplete && has(factsOf(later), ['weekdays', 'months'])
}

/** In "tomorrow morning book the table at 7pm", the part of the day is the reminder's and the hour is the table's. */
function isOtherPartOfDay({ parts }: Facts, { times = [] }: Facts): boolean {
  return times.some((time) => parts?.every((part) => !canBeIn(time, part)))
}

function join(line: Line, choice: Choice, main: Run, run: Run): void {
  const gap = { start: Math.min(main.end, run.end), end: Math.max(main.start, run.start) }
  const link = line.link(gap)
  const isJoined = link === 'and' || link === 'or'
  const isSureRepeat = run.clauses.some(({ facts, certainty }) => facts.repeats && certainty === 'firm')
  const isTimer = run.clauses.every(({ facts, certainty }) => facts.delay && certainty === 'weak')
  if (
    isTimer ||
    (!isJoined && !isSureRepeat && (describesNoun(line, run) || line.surroundings(run).followsPreposition))
  )
    return
  if (!link && isOtherPartOfDay(choice.facts, factsOf(run))) return
  // The words between could turn the days round, as "avoid" does in "every day at 9 avoid weekends".
  if (!link && run.start > main.start && mayNarrow(line, choice.facts, main, run)) return
  // Nor do the days of "Sunday roast every day" narrow its repeat.
  if (!link && choice.facts.period?.days === 1 && has(factsOf(run), DAY_RULES)) return
  if (!link && run.start < main.start && mayNarrow(line, factsOf(run), run, main)) throw contradiction(line, main, run)
  const facts = run.clauses.reduce<Facts | undefined>((sum, clause) => sum && combined(sum, clause.facts), choice.facts)
  // Words that only say the same again are about something else: 今日下午5点看今日头条.
  if (!link && isDeepStrictEqual(facts, choice.facts)) return
  // A time before an interval is its start. One that follows with "and" is a second schedule.
  const isLaterTime = run.start > main.start && has(factsOf(run), ['times'])
  const isSecondTime = isLaterTime && isElapsed(choice.facts.period) && (isJoined || has(choice.facts, ['minutesPast']))
  if (facts && link !== 'or' && !isSecondTime) {
    choice.facts = facts
    choice.clauses.push(...run.clauses)
    // The conjunction leaves the title with the clause after it.
    const next = choice.clauses.find(({ start }) => start === gap.end)
    if (isJoined && next) next.start = gap.start + line.plain.slice(gap.start).search(/[^ ,]/)
  } else if (isJoined || isSureRepeat || weight(line, run) === weight(line, main)) throw contradiction(line, main, run)
}

function chooseAmong(line: Line, candidates: Clause[]): Choice {
  const timely = runsOf(line, candidates).flatMap((run) =>
    run.clauses.filter((clause) => !isOrdinary(line, clause, run)),
  )
  const runs = runsOf(line, timely)
  // On its own, "dentist friday 3pm bring the X-rays" has a time, and "send monday report" has none.
  const isEnough = ({ clauses }: Run): boolean => clauses.length > 1 || clauses[0]?.facts.times?.[0]?.form === 'exact'
  const free = runs.filter((run) => !describesNoun(line, run))
  const contenders = free.length > 0 ? free : runs.filter(isEnough)
  const main = contenders.toSorted((a, b) => weight(line, a) - weight(line, b)).at(-1)
  if (!main) return { facts: {}, clauses: [], kept: [] }
  const choice = chooseInRun(line, main)
  for (const run of runs) if (run !== main) join(line, choice, main, run)
  return choice
}

/** "For 10 minutes" and "until friday" belong to the title of what does not repeat that often, or at all. */
function limitsNothing(clause: Clause, facts: Facts): boolean {
  const { repeats, period, times, start, until } = facts
  // "From 3 to 10 april" is due when it begins. With a time of day, it may be meant for each of those days.
  if (!repeats && start && until && !times && has(clause.facts, ['start', 'until'])) return false
  const isIdleStart = clause.certainty === 'plain' && has(clause.facts, ['start']) && Object.keys(facts).length > 1
  if (!repeats) return isIdleStart || has(clause.facts, REPEAT_LIMITS)
  const { lasting } = clause.facts
  if (!lasting || (times && !isElapsed(lasting))) return false
  return roughMs(lasting) <= (period ? roughMs(period) : DAY_MS)
}

/** What a line has to name for a repeat of this period to be complete. */
function keysFitting({ days, months }: Span = span({ days: 1 })): (keyof Facts)[] {
  if (months >= 12) return ['dates']
  if (months > 0) return ['monthDays', 'nthWeekdays', 'nthWorkdays']
  return days > 1 ? ['weekdays'] : TIMES_OF_DAY
}

/** In "weekly review friday 4pm" the title's first word is its repeat as well, where the rest fits such a repeat. */
function withOpeningRepeat(line: Line, [first]: Clause[], choice: Choice): Choice {
  const { facts } = choice
  if (!first?.facts.repeats || !line.startsAt(first.start) || choice.clauses.includes(first) || facts.repeats)
    return choice
  if (line.surroundings(first).isName) return choice
  const fitting = keysFitting(first.facts.period)
  const others = DAYS.filter((key) => !fitting.includes(key))
  const fits =
    !isElapsed(first.facts.period) &&
    has(facts, fitting) &&
    !has(facts, others) &&
    facts.dates?.[0]?.kind !== 'relative'
  const repeating = fits && combined(facts, first.facts)
  return repeating ? { ...choice, facts: repeating, kept: [...choice.kept, first] } : choice
}

/** Due every day, from the day that the line names. */
function asCourse({ dates, delay, ahead, weekdays, monthDays, months, ...rest }: Facts): Facts {
  const day = { dates, delay, ahead, weekdays, monthDays, months }
  return { ...(namesTime(day) && { start: day }), ...rest, repeats: true }
}

/** `given` are the clauses that the user has called time. */
export function chooseClauses(line: Line, candidates: Clause[], given: Clause[]): Choice {
  const choose = (clauses: Clause[]): Choice => {
    const choice = chooseAmong(line, clauses)
    for (const clause of given) {
      const facts = combined(choice.facts, clause.facts)
      if (!facts) throw contradiction(line, clause, choice.clauses[0] ?? given[0] ?? clause)
      choice.facts = facts
      choice[clause.keepsWords ? 'kept' : 'clauses'].push(clause)
    }
    return withOpeningRepeat(line, candidates, { ...choice, clauses: inOrder(choice.clauses) })
  }
  const choice = choose(candidates)
  // A length that the user calls time is a course: "antibiotics for 7 days at 8am".
  const isCourse = choice.facts.isCourse ?? given.some(({ facts }) => facts.lasting && !isElapsed(facts.lasting))
  if (isCourse && !choice.facts.repeats) return { ...choice, facts: asCourse(choice.facts) }
  const idle = choice.clauses.filter((clause) => limitsNothing(clause, choice.facts))
  const unusable = idle.find(
    (clause) =>
      given.includes(clause) || has(clause.facts, ['exceptWeekdays', 'exceptMonths', 'exceptDates', 'exceptSet']),
  )
  if (unusable)
    throw refusal(msg('{words} needs a schedule that repeats, such as “every day”.', { words: line.quote(unusable) }))
  return idle.length === 0 ? choice : choose(candidates.filter((clause) => !limitsNothing(clause, choice.facts)))
}
