// The clause that names a day.
import { either, type Cursor } from '../cursor'
import { countsFromEnd, firm, TODAY, type DayPart, type Facts, type Reading } from '../facts'
import { added, NO_SPAN, span } from '../span'
import { unit } from './amounts'
import { dayPart } from './clock'
import { dateList, dayNumber, daysOfMonth, weekdayBeside, weeksOn, year } from './dates'
import { months, MONTH_WORDS, weekdays } from './names'

const MONTH_NAME = new RegExp(`\\b(?:${MONTH_WORDS})\\b`)
/** "Tomorrow am". */
export const HALVES: Record<string, DayPart> = { 'a\\.?m\\.?': 'morning', 'p\\.?m\\.?': 'afternoon' }
const NUMBERED_THING = 'floor|street|st|avenue|ave|grade|edition|birthday|anniversary|try|attempt|page|shelf|row|time'
export const BY = '(?<!(?:stop|drop|come|swing|pass) )by'
/** The words that introduce a day. "Turn the heating on tomorrow" keeps its "on". */
const ON = either(
  'on(?! (?:to|tm|the weekend))',
  '(?:on or )?around(?= [a-z])',
  BY,
  'at(?= (?:the )?(?:end|start|beginning))',
  'at(?= \\d+(?:st|nd|rd|th) at)',
)
const EDGES: Record<string, Reading> = {
  '(?:the )?end of (?:the |this )?week|eow': firm({ weekdays: [5] }),
  '(?:the )?end of next week': firm({ weekdays: [5], ahead: span({ days: 7 }) }),
  '(?:the )?(?:start|beginning) of next week': firm({ weekdays: [1], ahead: span({ days: 7 }) }),
  '(?:the )?end of (?:the |this )?quarter': firm({ monthDays: [-1], months: [3, 6, 9, 12] }),
  'mid(?:-| )?month': { facts: { monthDays: [15] }, certainty: 'weak' },
  'eom|month(?:-| )end': { facts: { monthDays: [-1] }, certainty: 'plain' },
  'eoy|year(?:-| )end': { facts: { monthDays: [-1], months: [12] }, certainty: 'weak' },
}
const MOVING = /\b(?:moved?|changed?|switch(?:ed)?|swap(?:ped)?|push(?:ed)?|rescheduled?|postponed?)\b/

/** Whether "from monday to friday" would say how something is moved, and so be no range. */
export function isMoving({ line, at }: Cursor): boolean {
  return MOVING.test(line.slice(0, at)) && line.includes(' to ') && !/\b(?:every|each|daily|hourly)\b/.test(line)
}

/** "next week", "this month", "the week after next". */
function ahead(cursor: Cursor): Facts | undefined {
  const afterNext = cursor.takeGroups('(?:the )?(week|month) after next')?.[1]
  if (afterNext) return { ahead: span(afterNext === 'week' ? { days: 14 } : { months: 2 }) }
  const steps = cursor.choose({ '(?:the )?(?:next|nxt)|the following': 1, this: 0 })
  if (steps === undefined || !cursor.peek('week(?!-end)|wk|month|year|work(?:ing)? ?day|business day|weekday'))
    return undefined
  const size = unit(cursor)
  return size && { ahead: added(NO_SPAN, size, steps) }
}

/** What follows "the first monday": "of next month", "in march". Repeating forms are read elsewhere. */
function whichMonth(cursor: Cursor, days: Facts): Facts | undefined {
  const hasOf = cursor.take('of|in')
  const named = hasOf && months(cursor)
  if (named) {
    const when = year(cursor)
    return when?.yearsAhead === undefined
      ? { months: named, ...when }
      : { months: named, ahead: span({ months: 12 * when.yearsAhead }) }
  }
  if (days.nthWorkdays && cursor.take('the week')) return { ahead: NO_SPAN, countsInWeek: true }
  if (days.nthWorkdays && cursor.peek('(?:this|next) week')) return { ...ahead(cursor), countsInWeek: true }
  if (cursor.peek('(?:the )?(?:this|next|following) month')) return ahead(cursor)
  return hasOf
    ? cursor.choose<Facts>({ '(?:the )?month': {}, '(?:the |this )?year': { months: [countsFromEnd(days) ? 12 : 1] } })
    : undefined
}

function dayInMonth(cursor: Cursor, before: Facts, hasOn: boolean): Reading | undefined {
  const edge = cursor.choose(EDGES)
  if (edge) return edge
  if (cursor.peek('days? \\d+') && !before.period && !cursor.peek('days? \\d+ of')) return undefined
  const [hasThe, inFigures] = [cursor.peek('the'), cursor.peek('(?:the )?\\d+')]
  // "Friday 22 at 4". A number up to 12 with no time after it is the hour.
  const isDate =
    before.weekdays?.length === 1 &&
    !before.repeats &&
    cursor.peek('\\d\\d?(?=,? (?:at|@|\\d\\d?(?::| ?[ap]m)))|(?:1[3-9]|[23]\\d)(?= ?$)')
  // "On the 15", "on 15 at 8".
  const isNumbered = hasOn && !cursor.follows('by') && cursor.peek('(?:the \\d\\d?|1[3-9]|[23]\\d)(?= ?$|,| at)')
  if (isNumbered) cursor.take('the')
  const date = isDate || isNumbered ? cursor.read(dayNumber) : undefined
  if (date) return { facts: { monthDays: [date] }, certainty: 'plain' }
  const days = daysOfMonth(cursor)
  if (!days || cursor.peek(NUMBERED_THING)) return undefined
  const month = cursor.read(() => whichMonth(cursor, days))
  if (month) return firm({ ...days, ...month })
  if (before.period?.months) return firm(days)
  // "1st and 3rd wednesday" is a habit.
  if (days.nthWeekdays?.[1]) return { facts: { ...days, repeats: true }, certainty: 'plain' }
  // Without "on", a small ordinal in words is seldom a date: "finish the second".
  const isSpelledDate = hasThe && (before.weekdays ?? days.nthWeekdays ?? days.monthDays?.every((place) => place > 10))
  if (!hasOn && !isSpelledDate && !(days.monthDays && inFigures)) return undefined
  if (!hasOn && days.monthDays?.some((place) => place > 31)) return undefined
  return { facts: days, certainty: hasOn || (before.weekdays && !before.times) ? 'plain' : 'weak' }
}

/** Plurals, ranges and initials. */
const SEVERAL_WEEKS = /days|ends|'s|-|\b(?:to|through|thru|tu?th|\w\w?\/\w+)\b/

function namedWeekdays(cursor: Cursor, before: Facts, hasOn: boolean): Reading | undefined {
  cursor.take('from(?= [a-z]+ (?:to|through|thru) )')
  if (hasOn) cursor.take('the(?= [a-z]+day(?: ?$|,| at ))')
  const start = cursor.at
  const days = weekdays(cursor)
  const words = cursor.since(start)
  // "Mon wed fri" is a habit, and "monday, wednesday and friday" may be just those three.
  const isHabit = (days?.length ?? 0) > 2 && !/and|&/.test(words)
  const isPlural = isHabit || SEVERAL_WEEKS.test(words) || cursor.peek('mornings|afternoons|evenings|eves|nights')
  // On its own, "weekend" or "workday" is just a noun.
  if (!days || (/^(?:the )?(?:week|work|business)/.test(words) && !isPlural && !before.repeats)) return undefined
  if (words.includes(' to ') && isMoving(cursor)) return undefined
  const repeats = isPlural ? { repeats: true as const } : {}
  const isWord = /^(?:sun|sat|weds?)$/.test(words) && !before.period
  return {
    facts: { weekdays: days, ...repeats },
    certainty: hasOn ? 'firm' : isWord || before.period?.days === 1 ? 'weak' : 'plain',
  }
}

export function day(cursor: Cursor, before: Facts): Reading | undefined {
  if (cursor.take('(?:later? )?(?:to|2)ni(?:ght|te)')) return firm({ dates: [TODAY], parts: ['night'] })
  const part = cursor.read(() =>
    cursor.take('(?:later |early |late )?this') ? (dayPart(cursor) ?? cursor.choose(HALVES)) : undefined,
  )
  if (part) return firm({ dates: [TODAY], parts: [part] })
  const later = cursor.read(() => {
    if (before.weekdays) cursor.take('of|in')
    return ahead(cursor)
  })
  if (later) return { facts: later, certainty: 'plain' }
  const hasOn = Boolean(cursor.take(ON))
  const listed = (): Reading | undefined => {
    if (cursor.peek('(?:the )?last [a-z]+ (?:of|in)') || (cursor.peek('last') && before.period?.months))
      return undefined
    const dates = dateList(cursor)
    if (!dates) return undefined
    const [first] = dates
    // A fraction, or a holiday such as "christmas", is as often part of the title.
    const isWord =
      first?.kind !== 'relative' &&
      /^(?:\d\d?\/\d\d?|\D+)$/.test(first?.text ?? '') &&
      !MONTH_NAME.test(first?.text ?? '')
    const isFirm = hasOn || first?.kind === 'weekday' || (first?.kind === 'relative' && first !== TODAY)
    return { facts: { dates }, certainty: isFirm ? 'firm' : isWord ? 'weak' : 'plain' }
  }
  const counted = (): Reading | undefined => {
    const found = weeksOn(cursor)
    return found && { facts: { weekdays: [found.day], offset: span({ days: 7 * found.weeks }) }, certainty: 'weak' }
  }
  const beside = (): Reading | undefined => {
    const date = weekdayBeside(cursor)
    return date && firm({ dates: [date] })
  }
  return cursor.read(
    beside,
    listed,
    counted,
    () => dayInMonth(cursor, before, hasOn),
    () => namedWeekdays(cursor, before, hasOn),
  )
}
