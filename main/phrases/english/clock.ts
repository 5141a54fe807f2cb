import type { ClockTime, DayPart, HourWindow } from '../facts'
import { numberWord, ordinal, UNIT_WORDS, wholeNumber, WORKDAY } from './amounts'
import { either, type Cursor } from '../cursor'
import { DAY_WORDS, MONTH_WORDS } from './names'

const PARTS: Record<string, DayPart> = {
  'morning(?:s|-?ish)?|morn': 'morning',
  'afternoon(?:s|-?ish)?|aft|arvo': 'afternoon',
  'evening(?:s|-?ish)?|eves?': 'evening',
  'nights?|nite': 'night',
}

export function dayPart(cursor: Cursor): DayPart | undefined {
  return cursor.read(() => {
    cursor.take('(?:early|late|mid)-?')
    return cursor.choose(PARTS)
  })
}

const NAMED_HOURS = {
  '(?:12(?::00)? ?)?(?:noon(?:ish|time)?|mid ?-?day)|lunch ?time': 12,
  '(?:12(?::00)? ?)?mid ?-?night': 24,
  'eod|cob|eob|(?:the )?close of (?:play|business)': 17,
  '(?:the )?end of (?:the )?(?:(?:work(?:ing)? ?|business )?day|business)': 17,
}

function named(cursor: Cursor): Omit<ClockTime, 'text'> | undefined {
  const hour = cursor.choose(NAMED_HOURS)
  return hour === undefined ? undefined : { hour, minute: 0, second: 0, form: 'exact' }
}

const AFTER_TIME = ' ?$|,| (?:on|to|this|next|tomorrow|today|every|in the) ?'
const SPACED_MINUTES = either(
  '[0-5]\\d(?= ?[ap]\\.?m(?![a-z]))', // 3 30pm
  `(?<=\\bat \\d\\d? )[0-5][05](?=${AFTER_TIME})`, // at 3 30, where nothing follows that 30 could count
)
const FIGURES = `(\\d\\d?)${either(
  '(:| : ?(?=\\d\\d ?[ap]m))(\\d+)(?::(\\d\\d))?', // 9:30, 9 : 30pm, 9:30:15
  '[.h]?(\\d\\d)', // 9.30, 17h30, 0930
)}?`

/** An hour in figures, with or without its minutes. */
function figures(cursor: Cursor): Omit<ClockTime, 'text'> | undefined {
  const match = cursor.takeGroups(FIGURES)
  if (!match) return undefined
  const [, hour = '', colon, colonMinute, second, otherMinute] = match
  const minute = colonMinute ?? otherMinute ?? cursor.take(SPACED_MINUTES) ?? '00'
  const suffix = cursor.take(otherMinute ? '(?<=\\d)h|hrs|hours' : '(?<=\\d)h|hrs')
  const is24Hour = hour.startsWith('0') || Number(hour) > 12 || match[0].includes('h') || suffix
  return {
    hour: Number(hour),
    minute: minute.length === 2 ? Number(minute) : NaN,
    second: Number(second ?? 0),
    form: colon ? 'colon' : 'bare',
    is24Hour: Boolean(is24Hour),
    hasMinutes: (colonMinute ?? otherMinute) !== undefined,
  }
}

/** "five", "seven thirty". */
function spelled(cursor: Cursor): Omit<ClockTime, 'text'> | undefined {
  const hour = numberWord(cursor)
  if (hour === undefined || hour > 12) return undefined
  const minute = cursor.read(() => {
    cursor.take('(?<! )-')
    const hasOh = cursor.take('oh?-?')
    const value = numberWord(cursor)
    return value !== undefined && (hasOh || value >= 10) ? value : undefined
  })
  return { hour, minute: minute ?? 0, second: 0, form: 'bare' }
}

/** "half past", "quarter to", "ten past": the minutes to add. Low figures before "to" are a range of hours. */
function minutesAround(cursor: Cursor): number | undefined {
  const inFigures = cursor.peek('\\d+(?! ?min)')
  const minutes = cursor.choose({ half: 30, '(?:a )?quarter': 15 }) ?? wholeNumber(cursor)
  if (minutes === undefined || minutes > 30) return undefined
  if (minutes === 30 && cursor.follows('half') && !cursor.peek('past|to|an?')) return minutes
  cursor.take('min(?:ute)?s?')
  if (cursor.take(inFigures || cursor.follows('min(?:ute)?s?') ? 'past' : 'past|after')) return minutes
  if (minutes % 5 !== 0 || (inFigures && beginsRange(cursor, minutes))) return undefined
  return cursor.take(cursor.follows('quarter') ? 'to|till?|of' : 'to') ? -minutes : undefined
}

/** "5 to 6" and "from 20 to 22" are hours, while "20 to 6" and "at 5 to 5" are minutes before one. */
function beginsRange(cursor: Cursor, figure: number): boolean {
  if (!cursor.peek('to (?:1[0-2]|[1-9]|noon|midnight)(?![:.]\\d)')) return true
  if (figure > 12) return cursor.follows('(?:from|between) \\d+')
  return !(cursor.follows('at 5') && cursor.peek('to [1-5]'))
}

/** A lone letter needs more to show that it is a time: "at 5p" and "9a-5p" are, "seat 12a" and "50p" are not. */
const BEFORE_CLOCK = `\\b(?:at|from|\\d[ap] to|tomorrow|tmrw?|${DAY_WORDS}) |[@:-]`
const LONE_LETTER = `(?<=(?:${BEFORE_CLOCK})\\d\\d?)[ap]|(?<=\\d)[ap](?=-\\d)`
const MERIDIEM = `[ap]\\. ?m\\.?|[ap]\\.?m|[ap] m|in the [ap]\\.?m|${LONE_LETTER}`
const AMOUNT_OF_SOMETHING = `(?<! )[a-z%]|[/.:]\\d+|(?:${UNIT_WORDS}|times)`

function clockTime(cursor: Cursor): ClockTime | undefined {
  const start = cursor.at
  // "1:1" is a meeting.
  if (cursor.peek('\\d+(?:st|nd|rd|th)|1[:-]1')) return undefined
  const shiftMinutes = cursor.read(minutesAround)
  const time = cursor.read(named, figures, spelled)
  if (!time) return undefined
  if (time.form !== 'exact') {
    if (cursor.take("o'? ?clock|-?ish") || shiftMinutes) time.form = 'spoken'
    const meridiem = cursor.take(MERIDIEM)
    if (meridiem) Object.assign(time, { form: 'exact', half: meridiem.includes('a') ? 'am' : 'pm' })
    const endsHours = cursor.follows('\\d-\\d+') && cursor.peek(WORKDAY)
    if (time.form === 'bare' && cursor.peek(AMOUNT_OF_SOMETHING) && !endsHours) return undefined
  }
  const text = cursor.since(start)
  cursor.take('sharp|-?ish|approx(?:imately)?|exactly|on the dot|or so|or thereabouts')
  const part = cursor.read(() =>
    cursor.take('in(?: the)?|at(?= night)|(?=(?:morn|aft|arvo|eve) ?$)') !== undefined && !cursor.peek('[a-z]+s')
      ? dayPart(cursor)
      : undefined,
  )
  return { ...time, shiftMinutes, text, ...(part && { part, form: time.form === 'bare' ? 'spoken' : time.form }) }
}

function isFollowedByDate(cursor: Cursor): boolean {
  return Boolean(cursor.peek(`(?:of )?(?:${MONTH_WORDS})(?! \\d)`))
}

const MORE_ABOUT_TIME = '$|[,&/]|and|on|every|each|daily|tomorrow|today|[a-z]+days?'

/** "8am, 1pm and 8pm". After a comma, a bare number is one of them only where more about time follows it. */
export function clockTimes(cursor: Cursor): ClockTime[] | undefined {
  return cursor.list(clockTime, (_, separator) => {
    const hasAt = separator && cursor.take('(?:again )?(?:at|@)')
    const time = cursor.read(ordinal) === undefined ? clockTime(cursor) : undefined
    if (!time || hasAt) return time
    const goesOn = cursor.peek(MORE_ABOUT_TIME)
    // "8am lunchtime meds" has one time.
    if (time.form === 'exact')
      return separator || goesOn || /\d/.test(time.text) || cursor.peek('\\d+') ? time : undefined
    if (!separator || isFollowedByDate(cursor)) return undefined
    return time.form !== 'bare' || separator.endsWith('and') || goesOn ? time : undefined
  })
}

export const END_OF_DAY: ClockTime = { hour: 17, minute: 0, second: 0, form: 'exact', text: '17:00' }
const WORKING_HOURS: HourWindow = [{ ...END_OF_DAY, hour: 9, text: '09:00' }, END_OF_DAY]

export const UNTIL = "untill?|till?|'till?|through|thru"
export const BETWEEN = '(?:in )?between|b/w|btwn?'

/** "9-17", "from 9am to 5pm", "between 9 and 5". */
export function hourWindow(cursor: Cursor): HourWindow | undefined {
  if (cursor.take('(?:during|in|within) (?:business|work|working|office) hours')) return WORKING_HOURS
  const isBetween = cursor.take(BETWEEN)
  if (!isBetween) cursor.take('from|at|around|about')
  const from = clockTime(cursor)
  // "3pm -0500" names a zone.
  if (from?.half && cursor.peek('(?<= )-\\d\\d:?\\d\\d(?! ?[ap]m)')) return undefined
  if (!from || !cursor.take(isBetween ? 'and|&|-|to' : `-|to|${UNTIL}`)) return undefined
  const to = clockTime(cursor)
  return to && !(to.form === 'bare' && isFollowedByDate(cursor)) ? [from, to] : undefined
}
