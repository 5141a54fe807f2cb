import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import type { Cursor } from '../cursor'
import { added, NO_SPAN, roughMs, span, type Span } from '../span'

const SMALL = (
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen'
).split(' ')
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const SMALL_ORDINALS = (
  'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth ' +
  'fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'
).split(' ')

export const NUMBER_WORDS = `(${TENS.join('|')})(?:(?:-| )(${SMALL.slice(0, 9).join('|')}))?|(${SMALL.join('|')})`
export const ORDINAL_WORDS = `(?:(twenty|thirty)(?:-| ))?(${SMALL_ORDINALS.join('|')})|thirtieth`

export function numberWord(cursor: Cursor): number | undefined {
  const match = cursor.takeGroups(NUMBER_WORDS)
  return match && tensOf(match[1]) + SMALL.indexOf(match[2] ?? match[3] ?? '') + 1
}

function tensOf(word: string | undefined): number {
  return word ? (TENS.indexOf(word) + 2) * 10 : 0
}

export function wholeNumber(cursor: Cursor): number | undefined {
  const digits = cursor.take('\\d{1,3}(?:,\\d{3})+|\\d+')
  return digits ? Number(digits.replaceAll(',', '')) : numberWord(cursor)
}

/** "15th", "third", "twenty-first". */
export function ordinal(cursor: Cursor): number | undefined {
  const digits = cursor.take('\\d+(?:st|nd|rd|th)')
  if (digits) return parseInt(digits)
  const match = cursor.takeGroups(ORDINAL_WORDS)
  return match && (match[2] ? tensOf(match[1]) + SMALL_ORDINALS.indexOf(match[2]) + 1 : 30)
}

const FRACTIONS = {
  '(?:an? )?half(?: an?|-)?|(?:1/2|½)(?: an?)?': 0.5,
  '(?:an? )?quarter(?: of)?(?: an)?(?= h(?:ou)?r)|(?:1/4|¼)(?: an?)?': 0.25,
  '(?:three(?:-| )quarters|3/4|¾)(?: of)?(?: an?)?': 0.75,
  '(?:a )?(?:couple|pair)(?: of)?': 2,
}
const AND_A_HALF = 'and an? half|and 1/2|1/2|½'

function amount(cursor: Cursor): number | undefined {
  const decimal = cursor.take('\\d*\\.\\d+|\\d+,\\d\\d?')
  if (decimal) return Number(decimal.replace(',', '.'))
  const fraction = cursor.choose(FRACTIONS)
  if (fraction) return fraction
  const whole = cursor.take('an?(?= )') ? 1 : wholeNumber(cursor)
  return whole === undefined ? undefined : whole + (cursor.take(AND_A_HALF) ? 0.5 : 0)
}

export const WORKDAY = '(?:(?:business|working|work|week) ?days?)'

const UNITS: Record<string, Partial<Span>> = {
  's|secs?|seconds?': { ms: SECOND_MS },
  'm|mn|mins?|minutes?': { ms: MINUTE_MS },
  'h|hrs?|hours?': { ms: HOUR_MS },
  [WORKDAY]: { workdays: 1 },
  'd|days?': { days: 1 },
  'w|wks?|weeks?': { days: 7 },
  'fortnights?': { days: 14 },
  'mos?|mn?ths?|months?': { months: 1 },
  'quarters?|qtrs?': { months: 3 },
  'y|yrs?|years?': { months: 12 },
}
export const UNIT_WORDS = Object.keys(UNITS).join('|')

export function unit(cursor: Cursor): Span | undefined {
  const found = cursor.choose(UNITS)
  return found && span(found)
}

/**
 * "20 min", "1h30", "an hour and a half", "2 days, 3 hours": amounts of ever smaller units. In a list of lengths, "and"
 * joins only hours to their minutes.
 */
export function duration(cursor: Cursor, isInList: boolean = false): Span | undefined {
  let sum: Span | undefined
  let last: Span | undefined
  for (;;) {
    const term = cursor.read(() => {
      const isListed = last && cursor.take(',? ?and|,')
      if (isListed && isInList && (last?.ms !== HOUR_MS || isListed.includes(','))) return undefined
      const times = amount(cursor)
      if (times !== undefined) cursor.take('more|(?<! )-(?=[a-z]{3})')
      const size = times === undefined ? undefined : unit(cursor)
      if (times === undefined || !size || (last && roughMs(size) >= roughMs(last))) return undefined
      // "In 2 days 3 hour exam".
      if (last && times > 1 && cursor.follows('hour|minute|second') && cursor.peek('[a-z]+')) return undefined
      return { size, times: times + (cursor.choose({ 'and a half(?! h)': 0.5, 'and a quarter(?! h| of)': 0.25 }) ?? 0) }
    })
    if (!term) break
    sum = added(sum ?? NO_SPAN, term.size, term.times)
    last = term.size
  }
  const rest = last && last.ms > SECOND_MS && cursor.take('(?<=[hm])[0-5]?\\d(?![:.]\\d)|[0-5]?\\d(?= ?$|,| or )')
  return sum && last && rest ? added(sum, last, Number(rest) / 60) : sum
}

/** "5 times". "For 5 sessions" is a count too, while a bare "2 doses" may be what is taken each time. */
export function repetitions(cursor: Cursor): number | undefined {
  const hasFor = cursor.follows('\\b(?:for|after)')
  const count = wholeNumber(cursor)
  return (cursor.take('(?:more )?times?|x|occurrences|repeats') ??
    (hasFor && cursor.take('sessions|doses|lessons|classes')))
    ? count
    : undefined
}
