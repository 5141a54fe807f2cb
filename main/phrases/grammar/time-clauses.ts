// The clauses that name one moment, or a part of one.
import { countsFromEnd, has, isElapsed, DAY_RULES, type Facts, type Reading } from '../facts'
import { added, duration, NO_SPAN, unit } from './amounts'
import { clockTimes, dayPart, hourWindow, timeZone } from './clock'
import type { Cursor } from './cursor'
import { dateList, daysOfMonth, months, weekdays } from './days'

/** `before` holds what the clauses right before this one have said. */
export type ClauseRule = (cursor: Cursor, before: Facts) => Reading | undefined

export function firm(facts: Facts): Reading {
  return { facts, certainty: 'firm' }
}

const BY = '(?<!(?:stop|drop|come|swing|pass) )by'

function namesDay(facts: Facts): boolean {
  return has(facts, ['dates', 'ahead', 'repeats', ...DAY_RULES])
}

const event: ClauseRule = (cursor) => {
  const kind = cursor.choose({
    '(?:at|on) (?:every )?(?:start-?up|log-?in|boot)|when (?:tickwheel|the app) starts': 'startup',
    'on (?:wak(?:e(?:-?up| up)?|ing)|resume)|when (?:the|my) (?:computer|laptop|machine) wakes(?: up)?': 'wake',
  } as const)
  return kind && { facts: { event: kind }, certainty: 'plain' }
}

const delay: ClauseRule = (cursor) => {
  if (!cursor.take('(?:in|after|within)(?: about| around| exactly| another)?|\\+')) return undefined
  const span = duration(cursor)
  cursor.take("'s? time|time(?= ?$)|from now")
  return span && firm({ delay: span })
}

/** "10 min from now", "2 days before", "a week on", or the bare "5 min" of a kitchen timer. */
const measured: ClauseRule = (cursor) => {
  const span = duration(cursor)
  if (!span) return undefined
  if (cursor.take('from now')) return firm({ delay: span })
  if (cursor.take('later')) return { facts: { delay: span }, certainty: 'plain' }
  if (cursor.take('ago')) return firm({ delay: added(NO_SPAN, span, -1) })
  const offset = cursor.read(() => {
    const sign = cursor.choose({ 'before|prior to': -1, 'after|from': 1 }) ?? (span.days === 7 ? 1 : undefined)
    const end = cursor.at
    const base =
      sign &&
      cursor.read(
        () => day(cursor, {}),
        () => time(cursor, {}),
      )
    cursor.at = end
    return sign && base ? added(NO_SPAN, span, sign) : undefined
  })
  if (offset) return firm({ offset })
  return isElapsed(span) ? { facts: { delay: span }, certainty: 'weak' } : undefined
}

/** "next week", "this month". */
function ahead(cursor: Cursor): Facts | undefined {
  const steps = cursor.choose({ 'next|the next|the following': 1, this: 0 })
  if (steps === undefined || !cursor.peek('week|month|year|work(?:ing)? ?day|business day|weekday')) return undefined
  const size = unit(cursor)
  return size && { ahead: added(NO_SPAN, size, steps) }
}

/** What follows "the first monday": "of next month", "in march". Repeating forms are read elsewhere. */
function whichMonth(cursor: Cursor, days: Facts): Facts | undefined {
  const hasOf = cursor.take('of|in')
  const named = hasOf && months(cursor)
  if (named) return { months: named }
  if (cursor.peek('(?:this|next) month')) return ahead(cursor)
  return hasOf
    ? cursor.choose<Facts>({ '(?:the )?month': {}, '(?:the |this )?year': { months: [countsFromEnd(days) ? 12 : 1] } })
    : undefined
}

function dayInMonth(cursor: Cursor, before: Facts, hasOn: boolean): Reading | undefined {
  if (cursor.take('(?:the )?end of (?:the |this )?week|eow')) return firm({ weekdays: [5] })
  if (cursor.take('(?:the )?end of next week')) return firm({ weekdays: [5], ahead: { ...NO_SPAN, days: 7 } })
  if (cursor.take('(?:the )?end of (?:the |this )?quarter')) return firm({ monthDays: [-1], months: [3, 6, 9, 12] })
  if (cursor.take('eom|month(?:-| )end')) return { facts: { monthDays: [-1] }, certainty: 'plain' }
  const isIntroduced = hasOn || cursor.peek('the|days? \\d+') || before.period || before.weekdays
  const inFigures = cursor.peek('(?:the )?\\d+')
  const days = daysOfMonth(cursor)
  if (!days) return undefined
  const month = cursor.read(() => whichMonth(cursor, days))
  if (month) return firm({ ...days, ...month })
  if (before.period?.months) return firm(days)
  if (!isIntroduced || !(inFigures || hasOn) || (!days.monthDays && !hasOn)) return undefined
  return { facts: days, certainty: hasOn || before.weekdays ? 'plain' : 'weak' }
}

function namedWeekdays(cursor: Cursor, before: Facts, hasOn: boolean): Reading | undefined {
  cursor.take('from(?= [a-z]+ (?:to|through|thru) )')
  const start = cursor.at
  const days = weekdays(cursor)
  const words = cursor.since(start)
  const isPlural =
    /days|ends|-|\b(?:to|through|thru|mwf)\b/.test(words) || cursor.peek('mornings|afternoons|evenings|nights')
  // On its own, "weekend" or "workday" is just a noun.
  if (!days || (/^(?:the )?(?:week|work|business)/.test(words) && !isPlural && !before.repeats)) return undefined
  const repeats = isPlural ? { repeats: true as const } : {}
  const isWord = /^(?:sun|sat|weds?)$/.test(words) && !before.period
  return { facts: { weekdays: days, ...repeats }, certainty: hasOn ? 'firm' : isWord ? 'weak' : 'plain' }
}

export const day: ClauseRule = (cursor, before) => {
  if (cursor.take('(?:later )?toni(?:ght|te)'))
    return firm({ dates: [{ kind: 'relative', words: 'today' }], parts: ['night'] })
  const part = cursor.read(() => (cursor.take('(?:later )?this') ? dayPart(cursor) : undefined))
  if (part) return firm({ dates: [{ kind: 'relative', words: 'today' }], parts: [part] })
  const later = cursor.read(ahead)
  if (later) return { facts: later, certainty: 'plain' }
  // "Turn the heating on tomorrow" keeps its "on".
  const hasOn = Boolean(cursor.take(`on(?! (?:to|tm|the weekend))|${BY}|at(?= (?:the )?(?:end|start|beginning))`))
  const listed = (): Reading | undefined => {
    if (cursor.peek('(?:the )?last [a-z]+ (?:of|in)') || (cursor.peek('last') && before.period?.months))
      return undefined
    const dates = dateList(cursor)
    if (!dates) return undefined
    const [first] = dates
    const isFraction = first?.kind === 'either-order' && first.weekday === undefined && first.words.length < 6
    const isFirm = hasOn || (first?.kind === 'relative' && first.words !== 'today')
    return { facts: { dates }, certainty: isFirm ? 'firm' : isFraction ? 'weak' : 'plain' }
  }
  return cursor.read(
    listed,
    () => dayInMonth(cursor, before, hasOn),
    () => namedWeekdays(cursor, before, hasOn),
  )
}

const month: ClauseRule = (cursor) => {
  const word = cursor.take('in|during|from|next')
  const named = word && months(cursor)
  if (!named || cursor.peek('\\d\\d?(?:st|nd|rd|th)?(?![:.]\\d| ?[ap]m)') || (word === 'from' && named.length < 2))
    return undefined
  return { facts: { months: named }, certainty: 'plain' }
}

const window: ClauseRule = (cursor, before) => {
  const isIntroduced = cursor.peek('from|between|during|in|at')
  const hours = hourWindow(cursor)
  if (!hours) return undefined
  if (hours.some((end) => end.form !== 'bare'))
    return { facts: { window: hours }, certainty: isIntroduced ? 'firm' : 'plain' }
  if (hours.some((end) => end.hour > 24)) return undefined
  // "Tomorrow at 9 to 5 people" and "pages 9-17" are no hours.
  if (namesDay(before)) return { facts: { window: hours }, certainty: before.repeats ? 'plain' : 'weak' }
  return isIntroduced || cursor.peek('every|each|hourly|(?:on )?weekdays')
    ? { facts: { window: hours }, certainty: 'weak' }
    : undefined
}

export const time: ClauseRule = (cursor, before) => {
  const preposition = cursor.take(`at(?: about| around)?|@|around|${BY}`)
  const times = clockTimes(cursor)
  if (!times) return undefined
  // "Room 5, 3pm" is one time.
  if (times.length > 1 && times[0]?.form === 'bare' && !preposition && !namesDay(before)) return undefined
  const facts = { times }
  if (times.some(({ form }) => form !== 'bare')) return { facts, certainty: preposition ? 'firm' : 'plain' }
  if (preposition === 'by' || preposition === 'around') return { facts, certainty: 'weak' }
  if (preposition) return { facts, certainty: namesDay(before) ? 'firm' : 'plain' }
  if (cursor.peek('in the (?:morning|afternoon|evening)|at night|tonight')) return { facts, certainty: 'plain' }
  // "Tomorrow 9" ends in a time, and "tomorrow 2 tickets" does not.
  const isLast = cursor.peek('$') && cursor.line.trimEnd().length === cursor.at
  return namesDay(before) && isLast && !before.times ? { facts, certainty: 'plain' } : undefined
}

const partOfDay: ClauseRule = (cursor, before) => {
  const isIntroduced = cursor.take('(?:first thing )?in the|at(?= night)')
  const isPlural = cursor.peek('[a-z]+s')
  // "At 6 tomorrow morning" names a part of the day, and "tomorrow at 6 morning run" does not.
  const followsTime = before.times && !cursor.follows('day|days|row|weekends?|mon|tues?|wed|thu|thurs|fri|sat|sun')
  if (!isIntroduced && (!namesDay(before) || followsTime)) return undefined
  const parts = cursor.list(dayPart)
  if (!parts) return undefined
  return { facts: { parts, ...(isPlural && { repeats: true }) }, certainty: 'plain' }
}

const zone: ClauseRule = (cursor, before) => {
  if (!has(before, ['times', 'window'])) return undefined
  const name = cursor.read(timeZone)
  if (name) return firm({ zone: name })
  const unknown = cursor.take(
    '(?:utc|gmt)? ?[+-]\\d\\d?:?\\d\\d|w[ae]t|cat(?= ?$)|[an][sd]t|ak[sd]t|hst|brt|sast|gst|pkt|ict|pht|a[cw]st',
  )
  const problem = `“${unknown}” is not a time zone that a line can name. Write a city, as in “9am Tokyo time”.`
  return unknown ? { ...firm({ zone: unknown }), problem } : undefined
}

const VAGUE_TIME =
  '(?:at|before|after) (?:sunrise|sunset|dawn|dusk|bed(?:time)?|breakfast|lunch|dinner)|(?:before|after) (?:work|school)'
const VAGUE_DELAY = 'in (?:a (?:while|bit|moment)|(?:a few|several|some) (?:min(?:ute)?s|hours|days|weeks|months))'
const MOVING_DAY = 'on (?:easter|thanksgiving|pay ?day|good friday|(?:my|his|her|their) (?:birthday|anniversary))'

/** Words that are surely about time and name none. They must not slip into the title beside a time that is known. */
const vague: ClauseRule = (cursor) => {
  const start = cursor.at
  const facts = cursor.choose<Facts>({
    [VAGUE_TIME]: { times: [] },
    [VAGUE_DELAY]: { delay: NO_SPAN },
    [MOVING_DAY]: { dates: [] },
  })
  return (
    facts && {
      facts,
      certainty: 'plain',
      problem: `“${cursor.since(start)}” names no definite time. Give a date or a time.`,
    }
  )
}

export const TIME_CLAUSES = [event, vague, delay, zone, day, month, window, time, partOfDay, measured]
