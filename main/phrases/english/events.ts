// Schedules that start on an event: "on unlock", "5 min after waking", "when ~/Downloads changes", "after Backup fails".
import { durationText } from '../../../shared/duration'
import type { Schedule, ScheduleOf } from '../../../shared/schedule'
import { Cursor, either, normalised } from '../cursor'
import type { ClauseRule } from '../facts'
import { roughMs } from '../span'
import { duration } from './amounts'

/** The "after" of "5 min after waking" stands in for the event's own first word. */
const AFTER_DELAY = '(?<=after )'
const ON = either('on ', AFTER_DELAY)
const AT = either('(?:at|on) (?:every )?', AFTER_DELAY)
const WHEN = `${either('when(?:ever)?', AFTER_DELAY)} ?`
const MACHINE = '(?:the|my) (?:computer|laptop|machine|screen)'
const EVENTS = {
  [`${AT}(?:start-?up|log-?in|boot)`]: 'startup',
  [`${WHEN}(?:tickwheel|the app) starts`]: 'startup',
  [`${ON}(?:wake(?:-?up| up)?|waking|resume)`]: 'wake',
  [`${WHEN}${MACHINE} wakes(?: up)?`]: 'wake',
  [`${ON}unlock(?:ing)?`]: 'unlock',
  [`${WHEN}${MACHINE} (?:is unlocked|unlocks)`]: 'unlock',
  [`${WHEN}i unlock ${MACHINE}`]: 'unlock',
  'on network': 'network',
  [`${WHEN}the (?:network|internet) (?:comes back|is back|returns)`]: 'network',
  [`${WHEN}(?:i'?m |i am )?back online`]: 'network',
} as const

/** "5 min after". */
function delayBefore(cursor: Cursor): { delay: string } | undefined {
  return cursor.read(() => {
    const length = duration(cursor)
    return length && cursor.take('after') ? { delay: durationText(roughMs(length)) } : undefined
  })
}

export const event: ClauseRule = (cursor) => {
  const delay = delayBefore(cursor)
  // A reminder's "after waking" is about the person.
  if (!delay) cursor.take('after(?= (?:unlock|start-?up|boot|the))')
  const kind = cursor.choose(EVENTS)
  return kind && { facts: { event: { kind, ...delay } }, certainty: 'plain' }
}

const PATH = /^when(?:ever)? +"?((?:[~/]|[a-z]:[\\/]|\\\\).*?)"? +(changes|is (?:connected|plugged in))$/i
const LEADER = /^(?:(?:after|when) +)?"?(.+?)"?(?: +(succeeds|fails|ends|finishes))?$/i
const ENDINGS: Record<string, ScheduleOf<'after'>['on']> = {
  succeeds: 'success',
  fails: 'failure',
  ends: 'end',
  finishes: 'end',
}

/** The events that name a folder or a job. They cannot share a line with a title, since a name may hold any words. */
export function namedEvent(words: string, jobIdOf: (name: string) => string | undefined): Schedule | undefined {
  const cursor = new Cursor(normalised(words), 0)
  const delay = delayBefore(cursor)
  const rest = words.slice(cursor.at).trim()
  const [, folder, verb = ''] = PATH.exec(delay ? `when ${rest}` : rest) ?? []
  if (folder)
    return /changes/i.test(verb) ? { kind: 'change', folders: [folder], ...delay } : { kind: 'drive', folder, ...delay }
  const [, name, ending = ''] = ((delay || /^(?:after|when) /i.test(rest)) && LEADER.exec(rest)) || []
  const [job, on] = [name && jobIdOf(name), ENDINGS[ending.toLowerCase()]]
  return job ? { kind: 'after', job, ...(on && { on }), ...delay } : undefined
}
