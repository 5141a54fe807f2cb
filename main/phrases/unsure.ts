// Words that are about time and leave it open, with the meanings that are offered for them in both languages.
import { HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { msg } from '../../shared/messages/text'
import { unsure, type DayPart, type Facts, type Lead, type Reading } from './facts'
import { added, NO_SPAN, span } from './span'

const PARTS: DayPart[] = ['evening', 'night', 'afternoon', 'morning']
const USUAL_LEADS = [span({ ms: HOUR_MS }), span({ ms: 15 * MINUTE_MS }), span({ days: 1 })]

/** For "remind me beforehand". */
export const SOME_WARNING: Facts[] = USUAL_LEADS.map((length) => ({ warnBefore: [{ length }] }))

export function shiftedBy({ length, at }: Lead, sign: number): Facts {
  return { offset: added(NO_SPAN, length, sign), ...(at && { offsetTime: at }) }
}

/**
 * "An hour before dinner at 7" may be at six, or seven may be that hour already. With nothing after it, as in "friday
 * 3pm, an hour before", it may also ask for an early reminder.
 */
export function shift(lead: Lead, sign: number, hasObject: boolean): Reading {
  const warning = sign < 0 && !hasObject ? [{ warnBefore: [lead] }] : []
  return unsure([...warning, shiftedBy(lead, sign)], hasObject)
}

/** "Before 5" is a deadline, and "after 5" the earliest time. */
export function beside(facts: Facts, sign: number): Reading {
  const leads = sign < 0 ? USUAL_LEADS.slice(0, 2) : []
  return unsure([...leads.map((length) => ({ ...facts, ...shiftedBy({ length }, sign) })), facts], true)
}

const INDEFINITE = {
  /** "After work". */
  time: { facts: { times: [], parts: [] }, meanings: PARTS.map((part) => ({ parts: [part] })) },
  /** "In a bit". */
  minutes: {
    facts: { delay: NO_SPAN },
    meanings: [10, 30, 120].map((count) => ({ delay: span({ ms: count * MINUTE_MS }) })),
  },
  /** "In a few days". */
  days: { facts: { delay: NO_SPAN }, meanings: [3, 14, 60].map((days) => ({ delay: span({ days }) })) },
  /** "On payday". */
  date: { facts: { dates: [] }, meanings: [] },
} satisfies Record<string, Pick<Reading, 'facts' | 'meanings'>>

export type Indefinite = keyof typeof INDEFINITE

/** Its `facts` only show which gap it would fill. Where the line has no such gap, the words are title. */
export function indefinite(kind: Indefinite, words: string): Reading {
  return {
    ...INDEFINITE[kind],
    certainty: 'unsure',
    keepsWords: kind === 'time',
    problem: msg('“{words}” names no definite time. Give a date or a time.', { words }),
  }
}
