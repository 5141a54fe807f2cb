// Which of a line's clauses are its time, and which only look like it.
//
// Clauses that touch form a run. The fullest run at either end of the line is the schedule, and other runs join it
// where they add to it. A clause stays in the title where it describes a noun ("monthly report"), follows a word like
// "the" or "about", or loses to a surer one. Where two sure clauses contradict each other, the line is refused.
import { InvalidInput } from '../../shared/problem'
import { DAY_MS } from '../../shared/duration'
import { combined, DAY_RULES, has, isElapsed, REPEAT_LIMITS, TIMES_OF_DAY } from './facts'
import type { Clause, Facts, Stretch } from './facts'
import { roughMs } from './grammar/amounts'
import { areAdjacent } from './grammar/scan'
import { QUOTE_HINT, type Line } from './line'

interface Run extends Stretch {
  clauses: Clause[]
}

export interface Choice {
  facts: Facts
  clauses: Clause[]
}

const DETERMINER = /(?:^| )(?:the|an?|my|our|your|his|her|their) +$/
const PREPOSITION = /(?:^| )(?:for|about|of|re:?|regarding|with|to|from|since) +$/
/** A time that is followed by one of these, or by punctuation, does not describe what follows. */
const NEW_THOUGHT =
  /^ *(?:$|[,;:.!?()-]|(?:about|re|regarding|with|to|for|in|on|at|from|and|if|so|because|that|before|after|until|till|via|please|the|an?|my|i|we) |[#@$]|https?:)/
const CONJUNCTION = /^[ ,]*(and|or|&|\+|\/|then|and then|and also|and again|also|but|plus|to|-)[ ,]*$/

function runsOf(line: Line, clauses: Clause[]): Run[] {
  const runs: Run[] = []
  for (const clause of clauses) {
    const last = runs.at(-1)
    if (last && areAdjacent(line.plain, last.end, clause.start)) {
      last.clauses.push(clause)
      last.end = clause.end
    } else runs.push({ clauses: [clause], start: clause.start, end: clause.end })
  }
  return runs
}

function follows(line: Line, pattern: RegExp, { start }: Stretch): boolean {
  return pattern.test(line.plain.slice(Math.max(line.titleStart, start - 20), start))
}

function precedesNoun(line: Line, { end }: Stretch): boolean {
  return !NEW_THOUGHT.test(line.plain.slice(end, end + 20)) && !line.endsAt(end)
}

/** Whether the clause is an ordinary word of the title, whatever else the line says. */
function isOrdinary(line: Line, clause: Clause, run: Run): boolean {
  if (clause.certainty === 'firm') return false
  if (follows(line, DETERMINER, clause) && !/^(?:at|on|in|@|next|this)/.test(line.plain.slice(clause.start)))
    return true
  if (clause.certainty === 'plain') return false
  // The "5 min" of a kitchen timer is the only time in its line.
  if (clause.facts.delay && run.clauses.length > 1) return true
  if (clause.facts.delay) return !line.endsAt(clause.end) && !/^ *timer/.test(line.plain.slice(clause.end))
  return clause.end === run.end && precedesNoun(line, clause)
}

/** "Cancel friday 3pm meeting": a run inside the title, with no preposition, before a noun. */
function describesNoun(line: Line, run: Run): boolean {
  const isSure = run.clauses.some(({ certainty, facts }) => certainty === 'firm' && !facts.zone)
  return !isSure && !line.startsAt(run.start) && precedesNoun(line, run)
}

/** Such a clause gives way to any other: "after school" to "at 3pm". */
function isDoubtful({ certainty, problem }: Clause): boolean {
  return certainty === 'weak' || (certainty === 'plain' && problem !== undefined)
}

function weight(line: Line, run: Run): number {
  const facts: Facts = Object.assign({}, ...run.clauses.map((clause) => clause.facts))
  const isWeak = run.clauses.every(isDoubtful)
  const namesDay = has(facts, ['dates', 'delay', 'ahead', 'start', ...DAY_RULES])
  const fullness = isElapsed(facts.delay) ? 2 : Number(namesDay) + Number(has(facts, TIMES_OF_DAY))
  const isSure = run.clauses.some((clause) => clause.certainty === 'firm')
  const isAtEdge = line.startsAt(run.start) || line.endsAt(run.end)
  const isObject = follows(line, PREPOSITION, run)
  if (isWeak) return 0
  return (
    (facts.repeats && isSure ? 100 : 0) + (isObject ? 1 : 20) + fullness * 4 + Number(isAtEdge) * 2 + Number(isSure)
  )
}

function contradiction(line: Line, one: Stretch, other: Stretch): InvalidInput {
  const [first, second] = one.start < other.start ? [one, other] : [other, one]
  return new InvalidInput(
    `${line.quote(first)} and ${line.quote(second)} do not make one schedule. Make two jobs, or ${QUOTE_HINT}.`,
    'text',
  )
}

/** The clauses of the main run that agree: the surest first, and then those furthest from the title. */
function chooseInRun(line: Line, run: Run): Choice {
  const titleFollows = line.startsAt(run.start) && !line.endsAt(run.end)
  const inwards = titleFollows ? run.clauses : run.clauses.toReversed()
  const rank = (clause: Clause): number =>
    isDoubtful(clause) ? 2 : clause.certainty === 'plain' || follows(line, PREPOSITION, clause) ? 1 : 0
  const choice: Choice = { facts: {}, clauses: [] }
  let titleFrom = inwards.length
  for (const clause of inwards.toSorted((a, b) => rank(a) - rank(b))) {
    const place = inwards.indexOf(clause)
    if (place > titleFrom) continue
    const facts = combined(choice.facts, clause.facts)
    const [rival] = choice.clauses.filter((chosen) => !combined(chosen.facts, clause.facts)).concat(choice.clauses)
    if (facts) {
      choice.facts = facts
      choice.clauses.push(clause)
    } else if (rank(clause) > 0 && choice.clauses.every((chosen) => inwards.indexOf(chosen) < place)) titleFrom = place
    else if (rank(clause) < 2) throw contradiction(line, clause, rival ?? run)
  }
  return choice
}

function join(line: Line, choice: Choice, main: Run, run: Run): void {
  const gap = { start: Math.min(main.end, run.end), end: Math.max(main.start, run.start) }
  const conjunction = CONJUNCTION.exec(line.plain.slice(gap.start, gap.end))?.[1]
  const isJoined = conjunction !== undefined
  const isSureRepeat = run.clauses.some(({ facts, certainty }) => facts.repeats && certainty === 'firm')
  const isTimer = run.clauses.every(({ facts, certainty }) => facts.delay && certainty === 'weak')
  if (isTimer || (!isJoined && !isSureRepeat && (describesNoun(line, run) || follows(line, PREPOSITION, run)))) return
  const facts = run.clauses.reduce<Facts | undefined>((sum, clause) => sum && combined(sum, clause.facts), choice.facts)
  if (facts && conjunction !== 'or') {
    choice.facts = facts
    choice.clauses.push(...run.clauses)
    if (isJoined) choice.clauses.push({ facts: {}, certainty: 'firm', ...gap })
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
  if (!main) return { facts: {}, clauses: [] }
  const choice = chooseInRun(line, main)
  for (const run of runs) if (run !== main) join(line, choice, main, run)
  return choice
}

/** "For 10 minutes" and "until friday" belong to the title of what does not repeat that often, or at all. */
function limitsNothing(clause: Clause, { repeats, period, times }: Facts): boolean {
  if (!repeats)
    return has(clause.facts, REPEAT_LIMITS) || (clause.certainty === 'plain' && has(clause.facts, ['start']))
  const { lasting } = clause.facts
  return lasting !== undefined && roughMs(lasting) <= (period ? roughMs(period) : DAY_MS) && !(times && !lasting.ms)
}

export function chooseClauses(line: Line, candidates: Clause[]): Choice {
  const choice = chooseAmong(line, candidates)
  const idle = choice.clauses.filter((clause) => limitsNothing(clause, choice.facts))
  const exception = idle.find(({ facts }) => has(facts, ['exceptWeekdays', 'exceptMonths', 'exceptSet']))
  if (exception)
    throw new InvalidInput(`${line.quote(exception)} needs a schedule that repeats, such as “every day”.`, 'text')
  const limitless = candidates.filter((clause) => !limitsNothing(clause, choice.facts))
  return idle.length === 0 ? choice : chooseAmong(line, limitless)
}
