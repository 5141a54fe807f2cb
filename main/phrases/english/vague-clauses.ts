// The clauses that are about time, and need the user to say which.
import { either } from '../cursor'
import { unsure, type ClauseRule } from '../facts'
import { beside, indefinite, shift, type Indefinite } from '../unsure'
import { clockTimes } from './clock'
import { day } from './day-clause'
import { AFTER, BEFORE, lead } from './leads'
import { MONTH_WORDS, weekday } from './names'

const MOMENT_OF_DAY = 'sunrise|sunset|dawn|dusk|bed(?:time)?|(?:breakfast|dinner|supper|tea)(?: ?time)?|lunch(?! ?time)'
const VAGUE_TIME = `(?:at|before|after) (?:${MOMENT_OF_DAY})|(?:before|after) (?:work|school)`
const SOME = '(?:(?:a )?few|several|some)'
/** Their dates depend on the country, or on a calendar that is not read. */
const OTHER_HOLIDAY = either(
  "(?:independence|labour|may|earth|canada|australia|mother'?s'?|father'?s'?) day",
  "(?:chinese|lunar|orthodox|canadian) (?:new year(?:'?s)?(?: eve| day)?|easter|christmas|thanksgiving)",
  '(?:ash|holy|palm|shrove|maundy|cyber|whit|mothering) [a-z]+day',
  'diwali|hanukk?ah|passover|ramadan|eid|pentecost',
)
const OWN_DAY = 'on (?:pay ?day|(?:my|his|her|their) (?:birthday|anniversary|day off))'
const PART_OF_PERIOD = `(?:early|late) (?:in )?(?:${MONTH_WORDS}|(?:next|this) (?:week|month|year))(?! \\d)`
const VAGUE: Record<string, Indefinite> = {
  [VAGUE_TIME]: 'time',
  [`in (?:a (?:while|bit|moment)|${SOME} (?:min(?:ute)?s?|hours))`]: 'minutes',
  [`in ${SOME} (?:days|weeks|months)`]: 'days',
  [either(OWN_DAY, 'in the new year', `(?:on )?${OTHER_HOLIDAY}`, PART_OF_PERIOD)]: 'date',
}

/** Words that are surely about time and name none. They must not slip into the title beside a time that is known. */
const vague: ClauseRule = (cursor) => {
  const start = cursor.at
  const kind = cursor.choose(VAGUE)
  return kind && indefinite(kind, cursor.since(start))
}

/** "An hour before dinner", "the night before": a shift from something that is no time itself. */
const shifted: ClauseRule = (cursor) => {
  // "Plan the week ahead" and "plan the next day every evening" say what is planned.
  if (cursor.peek('the [a-z]+ ahead(?! of)|the (?:next|previous|following) day (?:every|each|daily)')) return undefined
  const distance = lead(cursor)
  const sign = distance && (distance.sign ?? cursor.choose({ [BEFORE]: -1, [AFTER]: 1 }))
  if (!distance || !sign) return undefined
  const hasObject = !cursor.peek('$|[,;.)]|to|at|on|every|and|please')
  return shift(distance, sign, hasObject)
}

/** "The friday before her birthday", "a few days after the party". */
const roughlyShifted: ClauseRule = (cursor) => {
  const length = cursor.take(`${SOME} (?:min(?:ute)?s|hours|days|weeks)|the weekend|a (?:bit|little|while)|shortly`)
  const isRough = length !== undefined || (cursor.take('(?:on )?the') && weekday(cursor) !== undefined)
  return isRough && cursor.take(either(BEFORE, AFTER)) ? unsure([]) : undefined
}

/** People differ on which friday is the next one, and so on which comes after it. */
const afterNext: ClauseRule = (cursor) => {
  const start = cursor.at
  cursor.take('(?:on )?the|on')
  const day = weekday(cursor)
  if (day === undefined || !cursor.take('after next(?! week| [a-z]+day)')) return undefined
  return unsure(
    [2, 1].map((weeksAhead) => ({ dates: [{ kind: 'weekday', day, weeksAhead, text: cursor.since(start) }] })),
  )
}

/** "Before 5", "after 6pm", "before friday 5pm". */
const openEnded: ClauseRule = (cursor, _, earlier) => {
  cursor.take('just|sometime')
  const sign = cursor.choose({ 'before|b4|prior to': -1, after: 1 })
  if (!sign || earlier.times) return undefined
  const days = cursor.read(() => day(cursor, {}))?.facts
  if (days) cursor.take('at')
  const times = clockTimes(cursor)
  const isTime = times?.[0]?.form !== 'bare' || cursor.peek('$|,|on|to(?:day|night|morrow)|this|next|every|[a-z]+day')
  return times && isTime && !(days && earlier.repeats) ? beside({ ...days, times }, sign) : undefined
}

export const VAGUE_CLAUSES = [afterNext, vague, openEnded]
/** Tried after the rules that read a shift from a day or a time. */
export const SHIFT_CLAUSES = [shifted, roughlyShifted]
