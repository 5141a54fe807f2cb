import * as v from 'valibot'
import { DAY_MS, DURATION_PATTERN, durationMs } from './duration'
import { LIMITS } from './limits'
import { counted } from './words'

type Text = v.GenericSchema<string>

/** NUL can be passed to no program, file name or notification. */
export function text(maxLength: number): Text {
  return v.pipe(
    v.string(),
    v.maxLength(maxLength, `This is longer than the limit of ${counted(maxLength, 'character')}.`),
    v.regex(/^[^\0]*$/, 'Text cannot hold a NUL character.'),
  )
}

export function requiredText(what: string, maxLength: number): Text {
  return v.pipe(text(maxLength), v.regex(/\S/, `${what} cannot be empty.`))
}

export function wholeNumber(min: number, max: number): v.GenericSchema<number> {
  const message = `Give a whole number from ${min} to ${max}.`
  return v.pipe(v.number(), v.integer(message), v.minValue(min, message), v.maxValue(max, message))
}

export function list<Item>(item: v.GenericSchema<Item>, max: number = LIMITS.listItems): v.GenericSchema<Item[]> {
  return v.pipe(v.array(item), v.maxLength(max, `This list is longer than the limit of ${counted(max, 'item')}.`))
}

function shaped(pattern: RegExp, wanted: string): Text {
  return v.pipe(
    v.string(),
    v.regex(pattern, (issue) => `"${issue.input.slice(0, 60)}" is not ${wanted}.`),
  )
}

export const name = requiredText('The name', LIMITS.nameLength)
export const id = requiredText('The id', LIMITS.nameLength)
export const path = requiredText('The path', LIMITS.pathLength)
export const command = requiredText('The command', LIMITS.commandLength)

export const duration: Text = v.pipe(
  shaped(DURATION_PATTERN, 'a duration such as 90s, 20m, 1h30m or 3d'),
  v.check((value) => !(durationMs(value) > LIMITS.durationDays * DAY_MS), 'A duration cannot pass 100 years.'),
)

export const positiveDuration: Text = v.pipe(
  duration,
  v.check((value) => durationMs(value) !== 0, 'This duration must be at least one second.'),
)

export const signedDuration = shaped(
  new RegExp(DURATION_PATTERN.source.replace('^', '^-?')),
  'a duration such as -15m or 1d',
)

/** ISO 8601. With no `Z` or offset it is a wall-clock time in the schedule's zone. */
export const dateTime = shaped(
  /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?$/,
  'a date and time such as 2027-01-13T14:20 or 2027-01-13T13:20:00Z',
)

export const timeOfDay = shaped(/^(?:(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?|24:00)$/, 'a time of day such as 09:30')

export const excludedDates = shaped(
  /^(?:\d{4}-)?\d\d-\d\d(?:\.\.(?:\d{4}-)?\d\d-\d\d)?$/,
  'a date (2027-12-25), a yearly date (12-25) or a range (2027-12-24..2027-12-31)',
)

/** Milliseconds since 1970, up to the year 9999. */
export const instant = wholeNumber(0, 253_402_300_799_999)
