// The clauses that limit a repeat: its start, its end and its exceptions.
import { DAY_MS } from '../../../shared/duration'
import { either, type Cursor } from '../cursor'
import { combined, DAY_RULES, firm, has, namesDay, type ClauseRule, type Facts } from '../facts'
import { added, isElapsed, NO_SPAN, roughMs, span } from '../span'
import { duration, repetitions, unit, wholeNumber, WORKDAY } from './amounts'
import { UNTIL } from './clock'
import { dateList } from './dates'
import { months, weekdays } from './names'
import { isEveryYear } from './holidays'
import { day, isMoving } from './day-clause'
import { time } from './time-clauses'

/** The moment after "starting" or "until". A time after its date is the schedule's own unless that has one already. */
function moment(cursor: Cursor, before: Facts): Facts | undefined {
  if (cursor.take('now')) return { delay: NO_SPAN }
  const delay = cursor.read(() => (cursor.take('in') ? duration(cursor) : undefined))
  if (delay) return { delay }
  const date = cursor.read(
    () => day(cursor, {})?.facts,
    () => {
      cursor.take('in')
      const named = months(cursor)
      // "Until june" stops when June begins, and "through june" when it ends.
      return named && { months: named, monthDays: [cursor.follows('(?:through|thru|including) [a-z]+') ? -1 : 1] }
    },
  )
  const takesTime = !date || before.times || before.window || isElapsed(before.period)
  const clock = takesTime ? cursor.read(() => time(cursor, { repeats: before.repeats })?.facts) : undefined
  if (date?.repeats) return undefined
  if (date) return clock ? combined(date, clock) : date
  const later = clock && cursor.read(() => day(cursor, {})?.facts)
  return later && !later.repeats ? combined(clock, later) : clock
}

/** "mon to fri" and "april-june" are ranges, which other clauses read. */
const RANGE_OF_NAMES = '[a-z]+ ?(?:-|to|through|thru) ?[a-z]+(?![a-z]| \\d)'
const STARTING = either(
  '(?:starts|starting|begins|beginning)(?: from)?',
  'as (?:of|from)|effective',
  `from(?! ${RANGE_OF_NAMES})`,
)

const start: ClauseRule = (cursor, before, earlier) => {
  // In "sale starts friday" the verb is part of the title.
  if (!earlier.repeats && cursor.peek('starts|begins|effective')) return undefined
  const word = cursor.take(STARTING)
  if (word === 'from' && isMoving(cursor)) return undefined
  const stated = word ? moment(cursor, before) : undefined
  // A week or a month starts on its first day.
  const firstDay = stated?.ahead?.months ? { monthDays: [1] } : stated?.ahead?.days ? { weekdays: [1] } : {}
  const facts = stated && (has(stated, DAY_RULES) ? stated : { ...stated, ...firstDay })
  cursor.take('onwards?|(?<=now )on(?! [a-z]+days?)')
  return facts ? { facts: { start: facts }, certainty: word === 'from' ? 'plain' : 'firm' } : undefined
}

const ENDING = either(`(?:up )?(?:${UNTIL})`, 'ends|ending|up to')

const until: ClauseRule = (cursor, before, earlier) => {
  if (!earlier.repeats && cursor.peek('ends')) return undefined
  if (before.repeats && cursor.take('until further notice|indefinitely|forever')) return firm({})
  const isBound = cursor.take(ENDING) ?? (before.start && cursor.take('to|-'))
  if (isBound) cursor.take('and including')
  const facts = isBound && moment(cursor, before)
  cursor.take('\\(?inclusive\\)?')
  return facts ? firm({ until: facts }) : undefined
}

/** "Every thursday after feb 1" leaves that day out, and so does "before". */
const openBound: ClauseRule = (cursor, before) => {
  const days = before.repeats && !before.afterDone ? cursor.choose({ after: 1, before: -1 }) : undefined
  const dates = days && dateList(cursor)
  if (!dates || dates.some(({ text }) => text?.endsWith('end'))) return undefined
  const bound = { dates, offset: span({ days }) }
  return firm(days > 0 ? { start: bound } : { until: bound })
}

/** "every day next week", "every monday this month". */
const during: ClauseRule = (cursor, before) => {
  if (before.repeats) cursor.take('for(?: the rest of)?|during|of')
  const [, which, size] = (before.repeats && cursor.takeGroups('(this|next|(?<=rest of )the) (week|month)')) || []
  if (!size) return undefined
  const ahead = added(NO_SPAN, size === 'week' ? span({ days: 7 }) : span({ months: 1 }), which === 'next' ? 1 : 0)
  const [first, last] =
    size === 'week' ? [{ weekdays: [1] }, { weekdays: [0] }] : [{ monthDays: [1] }, { monthDays: [-1] }]
  return firm({ ...(which === 'next' && { start: { ahead, ...first } }), until: { ahead, ...last } })
}

/** "for 10 days", "5 times". */
const extent: ClauseRule = (cursor, before, earlier) => {
  const hasFor = cursor.take('for(?: the next)?|(?:stop|stopping|end|ending) after')
  const count = before.repeats
    ? cursor.read(repetitions, () => (cursor.take('x(?=\\d)') ? wholeNumber(cursor) : undefined))
    : undefined
  if (count !== undefined) return firm({ count })
  const lasting =
    hasFor && cursor.read(duration, () => (hasFor.endsWith('next') && !cursor.peek('day') ? unit(cursor) : undefined))
  if (!lasting) return undefined
  // "At 8am for 5 days" is a course, with a dose on each of them.
  const isCourse = before.times !== undefined && !namesDay(earlier) && roughMs(lasting) > DAY_MS
  return firm({ lasting, ...(isCourse && { isCourse }) })
}

function exception(cursor: Cursor): Facts | undefined {
  cursor.take('(?:on|in|at|during|over)(?: the(?= holidays)| a(?= [a-z]+day))?')
  const exceptDates = cursor.read(dateList)
  // An excepted date is one day, which "this weekend" and "dec 25" are not.
  if (exceptDates)
    return exceptDates.some((date) => date.text?.endsWith('end') || isEveryYear(date)) ? undefined : { exceptDates }
  const exceptWeekdays = weekdays(cursor)
  if (exceptWeekdays) return { exceptWeekdays }
  const exceptMonths = months(cursor)
  if (exceptMonths) return { exceptMonths }
  const exceptSet = cursor.take('(?:public |bank |school |national |federal )?holidays')
  return exceptSet ? { exceptSet } : undefined
}

/** "weekends and holidays", "saturdays or sundays". */
function exceptions(cursor: Cursor): Facts | undefined {
  const found = cursor.list(exception, (_, separator) =>
    (separator ?? cursor.take('n?or')) ? exception(cursor) : undefined,
  )
  return found?.reduce((sum, more) => {
    const both = (key: 'exceptWeekdays' | 'exceptMonths' | 'exceptDates'): Facts =>
      sum[key] && more[key] ? { [key]: [...sum[key], ...more[key]] } : {}
    return { ...sum, ...more, ...both('exceptWeekdays'), ...both('exceptMonths'), ...both('exceptDates') }
  })
}

const NOT = either(
  'except(?:ing)?(?: for)?|with the exception of|excluding|excl?\\.?',
  '(?:but |and |just )?(?:not|never|no)|but',
  'avoid(?:ing)?|leav(?:e|ing) out|skip(?:s|ping)?',
  'without|w/o|minus|besides|apart from|other than|aside from',
)
/** These are ordinary words, unless a repeat came before: "drop off on friday". */
const NOT_AFTER_REPEAT = 'off on|save for|bar'

const except: ClauseRule = (cursor, before, earlier) => {
  const word = cursor.take(NOT) ?? (earlier.repeats && cursor.take(NOT_AFTER_REPEAT))
  if (!word && !before.repeats) return undefined
  if (!word) cursor.take('with')
  const facts = exceptions(cursor)
  if (!facts || (!word && !cursor.take('off|excluded|excepted|skipped|not included'))) return undefined
  if (facts.exceptDates && (!earlier.repeats || isElapsed(earlier.period))) return undefined
  // "No weekend plans" excepts nothing.
  return { facts, certainty: word === 'no' && !cursor.follows('s') ? 'weak' : 'firm' }
}

/** "including weekends", "saturdays too". */
const including: ClauseRule = (cursor, before) => {
  const word = cursor.take('including|incl?\\.?|even|plus|and(?= [a-z]+ too)|with(?= weekends(?! off))')
  cursor.take('on|at')
  const alsoWeekdays = before.repeats && (word ?? before.period ?? before.times) ? weekdays(cursor) : undefined
  if (!alsoWeekdays) return undefined
  const closing = cursor.take('(?:(?:and|&) holidays )?(?:too|included|as well|also)')
  if (word && !closing) cursor.take('(?:and|&) holidays')
  return (word ?? closing) ? firm({ alsoWeekdays }) : undefined
}

/** "or the working day before", "or the next business day". */
const moves: ClauseRule = (cursor, before) => {
  if (!before.repeats || !cursor.take('(?:or|else|otherwise|moved? to)(?: on)?(?: the)?')) return undefined
  const direction = cursor.choose({
    [`(?:previous|preceding|prior) ${WORKDAY}|(?:last )?${WORKDAY} before`]: 'before',
    [`(?:next|following) ${WORKDAY}|(?:first )?${WORKDAY} after`]: 'after',
  } as const)
  return direction && firm({ moves: direction })
}

/** "weekdays only" and "only on weekdays" say no more than "weekdays". */
const only: ClauseRule = (cursor, before) => {
  if (!before.repeats || !cursor.take('(?:but )?only')) return undefined
  return cursor.peek('$|,|on|in|during|between|from|at|@|\\d+') ? firm({}) : undefined
}

export const LIMIT_CLAUSES = [only, except, including, moves, until, openBound, during, extent]
/** Tried last, since "from 9 to 5" is hours. */
export const START_CLAUSE = start
