// The clauses about how a reminder rings: again until it is answered, ahead of its time, and in quiet hours.
import { either, type Cursor } from '../cursor'
import { combined, firm, has, namesTime, unsure, type ClauseRule, type Facts, type Lead } from '../facts'
import { isElapsed, NO_SPAN } from '../span'
import { shiftedBy } from '../unsure'
import { duration, unit } from './amounts'
import { day } from './day-clause'
import { BEFORE, lead, sameDay } from './leads'
import { partOfDay, time } from './time-clauses'

const IT_IS = "it'?s|it is|i'?m|i am|marked"
const DONE = either(
  `(?:(?:${IT_IS}) )?(?:done|completed?|answered|dismissed)`,
  'i (?:do|take|answer|finish)(?: it| them)?',
)
const UNTIL_DONE = `(?:until|till?) ${DONE}`
const NAG_ME = either('(?:nag|bug|pester)(?: me)?', 'keep (?:reminding|nagging)(?: me)?', '(?:auto-?)?snooze')
const WARN_ME = either(
  '(?:remind|warn|alert|notify|tell|ping)(?: me)?(?: again| also)?',
  '(?:with an? )?(?:reminder|warning|alert)',
)

/** "nag me every 5 min". After a time of day, "remind me every 5 min" means the same. */
const nag: ClauseRule = (cursor, _, earlier) => {
  cursor.take('and|then')
  const insists = cursor.take(NAG_ME)
  const asks = !insists && cursor.take('(?:remind|alert|ping) me(?: again)?')
  if (!insists && !asks) cursor.take('repeat')
  const nagEvery = cursor.take('every') ? cursor.read(duration, unit) : undefined
  if (!isElapsed(nagEvery)) return undefined
  const hasTime = has(earlier, ['times', 'parts', 'delay']) && !earlier.window
  const isUntilDone =
    cursor.take(UNTIL_DONE) && has(earlier, ['times', 'parts', 'delay', 'dates', 'weekdays', 'repeats'])
  return insists || isUntilDone || (asks && hasTime && !cursor.peek('until|till?|from|between|for'))
    ? firm({ nagEvery })
    : undefined
}

/** "At 6pm", "in the evening". */
function timeOfDay(cursor: Cursor, before: Facts): Facts | undefined {
  const part = cursor.read(() => partOfDay(cursor, before))?.facts
  const clock = cursor.read(() => time(cursor, part ? before : {}))?.facts
  return (part ?? clock) && !part?.repeats ? { ...part, ...clock } : undefined
}

/** "A week and a day before at 6pm", "the night before". */
function leadsBefore(cursor: Cursor): Lead[] | undefined {
  const first = cursor.read(() => (cursor.peek('at') ? timeOfDay(cursor, {}) : undefined))
  const leads = cursor.list(lead, (_, separator) => (separator ? lead(cursor) : undefined))
  const sign = leads && (leads.at(-1)?.sign ?? cursor.choose({ [BEFORE]: -1 }))
  if (!leads || sign !== -1 || leads.some(({ length }) => length.workdays)) return undefined
  // "Remind me 10 min before 5pm" names the time of the reminder itself.
  if (
    !cursor.peek('on|at') &&
    cursor.read(
      () => day(cursor, {}),
      () => time(cursor, {}),
    )
  )
    return undefined
  const isByDays = leads.every(({ length }) => !isElapsed(length))
  const own =
    first ?? (isByDays && !cursor.follows('^ ?remind me .*') ? cursor.read(() => timeOfDay(cursor, {})) : undefined)
  return leads.map(({ length, at }) => ({ length, at: own ? { ...at, ...own } : at }))
}

function onTheDay(cursor: Cursor): Lead[] | undefined {
  const found = sameDay(cursor)
  const own = found && cursor.read(() => timeOfDay(cursor, {}))
  return found && [own ? { ...found, at: own } : found]
}

/** "Thursday evening" or "at 2pm", where the line has named another day or time already. */
function atOtherTime(cursor: Cursor, earlier: Facts): Lead[] | undefined {
  cursor.take('(?:on )?the(?= [a-z]+day before)')
  const days = cursor.read(() => day(cursor, {}))?.facts
  if (days?.weekdays) cursor.take('before')
  const at = { ...days, ...cursor.read(() => timeOfDay(cursor, days ?? {})) }
  const isOneMoment =
    namesTime(at) && Object.keys(at).every((key) => ['dates', 'weekdays', 'times', 'parts'].includes(key))
  const isOther = !combined(earlier, at) || (earlier.times && !at.times)
  return isOneMoment && isOther ? [{ length: NO_SPAN, at }] : undefined
}

const warning: ClauseRule = (cursor, _, earlier) => {
  const notice = cursor.read(() => {
    const found = cursor.take('with(?: an?(?= \\d))?') ? lead(cursor) : undefined
    return found && cursor.take("(?:'s? )?(?:warning|notice|reminder|alert|heads(?:-| )up)") ? found : undefined
  })
  if (notice) return firm({ warnBefore: [notice] })
  const opensLine = cursor.follows('^ ?remind me')
  if (!opensLine) cursor.take('and|but')
  const request = opensLine ? 'remind me' : cursor.take(`(?:please )?${WARN_ME}`)
  if (!request) return undefined
  const some = (): Lead[] | undefined => {
    cursor.take('again|also|once')
    return cursor.read(leadsBefore, onTheDay, () =>
      / me|reminder/.test(request) ? atOtherTime(cursor, earlier) : undefined,
    )
  }
  const warnBefore = cursor.list(some, (_, separator) => (separator ? some() : undefined))?.flat()
  const [first] = warnBefore ?? []
  // "Remind me the night before to put the bins out on friday" may want that one reminder only.
  if (first && opensLine && cursor.peek('to|about|that|of')) return unsure([shiftedBy(first, -1), { warnBefore }])
  return warnBefore && firm({ warnBefore })
}

const NEGATED = "\\b(?:not|non|isn'?t|is|as|if|it'?s|very|an?|the)"

/** "Urgent: call the vet". With nothing to set it apart, as in "urgent care", the word stays in the title too. */
const urgent: ClauseRule = (cursor) => {
  if (cursor.follows(NEGATED)) return undefined
  const opensLine = cursor.follows('^')
  if (cursor.take('urgently|urgent(?: ?[:!]+|(?= ?(?:$|[,;.)\\]]|- )))')) return firm({ urgent: true })
  if (!cursor.take('urgent')) return undefined
  return opensLine ? { ...firm({ urgent: true }), keepsWords: true } : { facts: { urgent: true }, certainty: 'weak' }
}

export const ALERT_CLAUSES = [nag, warning, urgent]
