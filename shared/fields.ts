import * as v from 'valibot'
import { DAY_MS, DURATION_PATTERN, durationMs } from './duration'
import { LIMITS } from './limits'
import { msg, type Text } from './messages/text'
import { because } from './validate'

type StringSchema = v.GenericSchema<string>

/** NUL can be passed to no program, file name or notification. */
export function text(max: number): StringSchema {
  return v.pipe(
    v.string(),
    v.maxLength(max, because(msg('This is longer than the limit of {max, number} characters.', { max }))),
    v.regex(/^[^\0]*$/, because(msg('Text cannot hold a NUL character.'))),
  )
}

export function requiredText(what: Text, maxLength: number): StringSchema {
  return v.pipe(text(maxLength), v.regex(/\S/, because(msg('{what} cannot be empty.', { what }))))
}

export function wholeNumber(min: number, max: number): v.GenericSchema<number> {
  const message = because(msg('Give a whole number from {min} to {max}.', { min, max }))
  return v.pipe(v.number(), v.integer(message), v.minValue(min, message), v.maxValue(max, message))
}

export function list<Item>(item: v.GenericSchema<Item>, max: number = LIMITS.listItems): v.GenericSchema<Item[]> {
  const message = because(msg('This list is longer than the limit of {max, number} items.', { max }))
  return v.pipe(v.array(item), v.maxLength(max, message))
}

function shaped(pattern: RegExp, wanted: Text): StringSchema {
  const message = because((input) => msg('"{input}" is not {wanted}.', { input, wanted }))
  return v.pipe(v.string(), v.regex(pattern, message))
}

export const name = requiredText(msg('The name'), LIMITS.nameLength)
export const id = requiredText(msg('The id'), LIMITS.nameLength)
export const path = requiredText(msg('The path'), LIMITS.pathLength)
export const command = requiredText(msg('The command'), LIMITS.commandLength)

export const duration: StringSchema = v.pipe(
  shaped(DURATION_PATTERN, msg('a duration such as 90s, 20m, 1h30m or 3d')),
  v.check(
    (value) => !(durationMs(value) > LIMITS.durationDays * DAY_MS),
    because(msg('A duration cannot pass 100 years.')),
  ),
)

export const positiveDuration: StringSchema = v.pipe(
  duration,
  v.check((value) => durationMs(value) !== 0, because(msg('This duration must be at least one second.'))),
)

export const signedDuration = shaped(
  new RegExp(DURATION_PATTERN.source.replace('^', '^-?')),
  msg('a duration such as -15m or 1d'),
)

/** ISO 8601. With no `Z` or offset it is a wall-clock time in the schedule's zone. */
export const dateTime = shaped(
  /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?$/,
  msg('a date and time such as 2027-01-13T14:20 or 2027-01-13T13:20:00Z'),
)

export const timeOfDay = shaped(
  /^(?:(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?|24:00)$/,
  msg('a time of day such as 09:30'),
)

export const excludedDates = shaped(
  /^(?:\d{4}-)?\d\d-\d\d(?:\.\.(?:\d{4}-)?\d\d-\d\d)?$/,
  msg('a date (2027-12-25), a yearly date (12-25) or a range (2027-12-24..2027-12-31)'),
)

/** Milliseconds since 1970, up to the year 9999. */
export const instant = wholeNumber(0, 253_402_300_799_999)

export const variableName = v.pipe(name, v.regex(/^[^=]*$/, because(msg('A variable name cannot hold "=".'))))

/** The environment variables of an action that starts a program. */
export const variables = {
  /** `null` stands for a secret value: saving it keeps the value that the job already has. */
  env: v.optional(v.record(variableName, v.nullable(text(LIMITS.commandLength)))),
  /** Says which variables are secret, in place of the guess from their names and values. */
  secret: v.optional(v.record(variableName, v.boolean())),
}
