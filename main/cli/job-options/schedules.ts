// The options of each kind of schedule, and those that narrow any repeating one.
import { durationMs } from '../../../shared/duration'
import * as field from '../../../shared/fields'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { WEEKDAYS, type Schedule } from '../../../shared/schedule'
import { validate } from '../../../shared/validate'
import { absolutePath } from '../command'
import {
  asCommaList,
  asList,
  asNumber,
  asPaths,
  commaSeparated,
  option,
  type JobOption,
  type WordReader,
} from './option'

const DAY_NAME = /^(\w{3})(?:(?:s|nes|rs|ur)?day)?$/

/** `mon,wed` or `mon-fri`. A range may pass Sunday. */
function weekdays(text: string): string[] {
  return commaSeparated(text.toLowerCase()).flatMap((item) => {
    const ends = item.split('-').map((day) => WEEKDAYS.findIndex((name) => DAY_NAME.exec(day)?.[1] === name))
    const [first = -1, last = first] = ends
    if (ends.includes(-1) || ends.length > 2)
      throw new InvalidInput(msg('"{item}" is not a day or range such as mon-fri.', { item }))
    return [...WEEKDAYS, ...WEEKDAYS].slice(first, (last < first ? last + WEEKDAYS.length : last) + 1)
  })
}

function fromNow(text: string): string {
  const ms = durationMs(validate(field.positiveDuration, text))
  return new Date(Date.now() + ms).toISOString()
}

async function timeOrWords(text: string, words: WordReader): Promise<string> {
  return /^\d{4}-/.test(text) ? text : new Date(await words.instant(text)).toISOString()
}

export function hours(text: string): { from: string; to: string } {
  const [from, to, extra] = text.split('-').map((end) => end.trim().replace(/^\d+$/, '$&:00'))
  if (!from || !to || extra !== undefined)
    throw new InvalidInput(msg('"{text}" is not a window such as 09:00-17:30.', { text }))
  return { from, to }
}

// prettier-ignore
export const SCHEDULE_OPTIONS: Record<Schedule['kind'], JobOption[]> = {
  once: [
    option('--at <time>', 'schedule.at', msg('once, at 2027-01-13T14:20, 14:20 or friday'), { kind: 'once', read: timeOrWords }),
    option('--in <duration>', 'schedule.at', msg('once, this long from now'), { kind: 'once', read: fromNow, show: () => [] }),
  ],
  interval: [
    option('--every <duration>', 'schedule.every', msg('at an interval, such as 90s, 20m, 1h30m or 3d'), { kind: 'interval' }),
    option('--fixed-delay', 'schedule.mode', msg('count the interval from the end of the last run'), { value: 'delay' }),
    option('--after-done', 'schedule.mode', msg('count the interval from when you mark the reminder as done'), { value: 'done' }),
    option('--time-after-done <time>', 'schedule.timeAfterDone', msg('with --after-done and whole days: the time of day, such as 09:00')),
    option('--initial-delay <duration>', 'schedule.initialDelay', msg('the wait before the first run of an interval')),
  ],
  cron: [
    option('--cron <expression>', 'schedule.expression', msg('by a cron expression'), { kind: 'cron' }),
    option('--dialect <dialect>', 'schedule.dialect', msg('unix, spring or quartz (inferred by default)')),
  ],
  recurrence: [
    option('--rrule <rule>', 'schedule.rule', msg('by a rule such as FREQ=WEEKLY;BYDAY=TH'), { kind: 'recurrence', read: (rule) => rule.replace(/^RRULE:/i, '') }),
    option('--dtstart <time>', 'schedule.start', msg("the rule's first occurrence"), { kind: 'recurrence' }),
    option('--times <times>', 'schedule.times', msg("times of day on each of the rule's dates: 09:00,17:00"), asCommaList),
    option('--rdate <times>', 'schedule.dates', msg("occurrences besides the rule's"), asCommaList),
    option('--exdate <times>', 'schedule.exceptDates', msg('occurrences, or whole days, to leave out of the rule'), asCommaList),
    option('--offset <durations>', 'schedule.offsets', msg('fire at these distances from each occurrence: -1d,-15m'), asCommaList),
  ],
  manual: [
    option('--manual', 'schedule.kind', msg('only with "tickwheel run"'), { kind: 'manual', value: 'manual' }),
  ],
  startup: [
    option('--on-startup', 'schedule.kind', msg('when Tickwheel starts'), { kind: 'startup', value: 'startup' }),
  ],
  wake: [
    option('--on-wake', 'schedule.kind', msg('when the machine wakes'), { kind: 'wake', value: 'wake' }),
  ],
  change: [
    option('--on-change <folder>', 'schedule.folders', msg('when files in this folder change'), { ...asPaths, kind: 'change' }),
    option('--match <pattern>', 'schedule.match', msg('only files that match, such as *.pdf'), asList),
    option('--settle <duration>', 'schedule.settle', msg('how long the files must have been still')),
  ],
  drive: [
    option('--on-drive <folder>', 'schedule.folder', msg('when the drive that is at this folder now is connected again'), { kind: 'drive', read: absolutePath }),
  ],
  network: [
    option('--on-network', 'schedule.kind', msg('when the network comes back'), { kind: 'network', value: 'network' }),
  ],
  unlock: [
    option('--on-unlock', 'schedule.kind', msg('when the screen is unlocked'), { kind: 'unlock', value: 'unlock' }),
  ],
  after: [
    option('--after <job>', 'schedule.job', msg('after another job'), { kind: 'after' }),
    option('--on <outcome>', 'schedule.on', msg("that job's success (the default), failure or end")),
  ],
}

// prettier-ignore
export const EVENT_OPTIONS = [
  option('--delay <duration>', 'schedule.delay', msg('start this long after the event')),
  option('--also <words>', 'also', msg("one more trigger, in words: 'on wake', 'fridays at 17:00'"), { many: 'list', read: (text, words) => words.schedule(text), show: (schedules: object[]) => schedules.map((schedule) => JSON.stringify(schedule)) }),
]

// prettier-ignore
export const NARROWING_OPTIONS = [
  option('--start-at <time>', 'schedule.startAt', msg('nothing before this')),
  option('--end-at <time>', 'schedule.endAt', msg('nothing after this')),
  option('--repeat <n>', 'schedule.count', msg('this many slots in all'), asNumber),
  option('--days <days>', 'schedule.allowedDays', msg('only on these days: mon-fri or sat,sun'), { many: 'list', read: weekdays }),
  option('--hours <window>', 'schedule.allowedHours', msg('only within 09:00-17:30'), { read: hours, show: (ends: object) => [Object.values(ends).join('-')] }),
  option('--exclusion-set <name>', 'schedule.exclude', msg('not on the dates of this set'), asList),
  option('--on-excluded <choice>', 'schedule.onExcluded', msg('skip such a slot (the default), or move it to the working day before or after')),
  option('--random-delay <duration>', 'schedule.randomDelay', msg('delay each slot by up to this')),
]
