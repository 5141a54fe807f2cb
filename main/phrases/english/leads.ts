// How far one time is from another: "an hour" before, "the night" before, "the previous evening".
import type { Cursor } from '../cursor'
import type { Lead } from '../facts'
import { NO_SPAN, span } from '../span'
import { duration, unit } from './amounts'
import { dayPart } from './clock'

export const BEFORE = 'before(?:hand)?|b4|earlier|early|ahead(?: of(?: time)?)?|in advance(?: of)?|prior(?: to)?'
export const AFTER = 'after(?:wards?)?'

const PHRASE_END = '(?: ?$|,| at | and | to )'
const ONE_DAY = span({ days: 1 })

/** With `sign`, its own words have said whether it is before or after. */
type Distance = Lead & { sign?: number }

/** "The previous evening", "the next day", "on the eve of". */
function neighbour(cursor: Cursor): Distance | undefined {
  if (cursor.take('(?:on )?the eve of')) return { length: ONE_DAY, at: { parts: ['evening'] }, sign: -1 }
  const sign = cursor.choose({ '(?:on )?the (?:previous|preceding|prior)': -1, '(?:on )?the (?:next|following)': 1 })
  const part = sign && dayPart(cursor)
  if (part) return { length: ONE_DAY, at: { parts: [part] }, sign }
  return sign && cursor.take('day') ? { length: ONE_DAY, sign } : undefined
}

/** "The night", "2 evenings". */
function nights(cursor: Cursor): Distance | undefined {
  const days = cursor.choose({ '(?:(?:on|in) )?the|a|one|1': 1, 'two|2': 2, 'three|3': 3 }) ?? 1
  const part = dayPart(cursor)
  return part && { length: span({ days }), at: { parts: [part] } }
}

function length(cursor: Cursor): Distance | undefined {
  cursor.take('(?:about|around|at least)(?= )')
  const size = cursor.read(
    () => duration(cursor, true),
    () => ((cursor.take('(?:on )?the') ?? cursor.peek('day|week')) ? unit(cursor) : undefined),
  )
  return size ? { length: size } : undefined
}

export function lead(cursor: Cursor): Distance | undefined {
  return cursor.read(neighbour, nights, length)
}

/** "That morning", "on the day", "the morning of". */
export function sameDay(cursor: Cursor): Lead | undefined {
  const opening = cursor.take(
    `(?:(?:on|in) )?(?:that|(?:the )?same|the(?= [a-z]+ (?:of|itself)))|on the(?= [a-z]+${PHRASE_END})`,
  )
  const part = dayPart(cursor)
  if (!opening && !(part && cursor.peek('of'))) return undefined
  if (!part && !cursor.take('day')) return undefined
  // In "the morning of the 15th" the day is another.
  if (cursor.take('itself|of(?: it)?') && !cursor.peek('$|,|at|and|to')) return undefined
  return { length: NO_SPAN, at: { parts: [part ?? 'morning'] } }
}
