// What a reminder's line leaves open, and is asked about: when it is due at all, and whether it repeats.
import { DAY_MS, HOUR_MS } from '../../shared/duration'
import { msg } from '../../shared/messages/text'
import type { WordChoice } from '../../shared/phrase'
import { toLocal } from '../schedule/zones/zone'
import type { Analysis } from './analysis'
import { withChoice } from './doubt-question'
import { DAYS, has, namesTime, REPEAT_LIMITS, TODAY, TOMORROW, type Facts, type NamedDate } from './facts'
import { answerTo, type Option } from './questions'
import { midnightOf, type Setting } from './schedules/dates'
import { PART_ENDS_MS, partTimeMs } from './schedules/hours'
import { localTimesOf } from './schedules/one-off'
import { isElapsed, span } from './span'

const NO_TIME_FOUND = msg(
  'No time was found. Add one, such as “in 20 min”, “friday 3pm” or “every day at 8am”. Times are read in English and Chinese.',
)

/** "Today" or "this evening", typed once its usual hour has gone and before it is over. */
function isRestOfToday({ dates, parts, ...rest }: Facts, nowMs: number, setting: Setting): boolean {
  if (dates?.length !== 1 || dates[0] !== TODAY || namesTime(rest) || rest.offset || parts?.[1]) return false
  const part = parts?.[0]
  return partTimeMs(part ?? 'morning', setting) <= nowMs && nowMs < (part ? PART_ENDS_MS[part] : DAY_MS)
}

/** The facts with a time, or with none where the reminder is to have no time yet. */
export function withTime({ facts, leftovers }: Analysis, setting: Setting, choices: WordChoice[] = []): Facts {
  const nowMs = toLocal(setting.zone, setting.nowMs) % DAY_MS
  const isToday = isRestOfToday(facts, nowMs, setting)
  if (namesTime(facts) && !isToday) return facts
  const untimed = { ...facts, dates: undefined, parts: undefined }
  const option = (answer: string, label: Option<Facts>['label'], when: Facts): Option<Facts> => ({
    answer,
    label,
    value: { ...untimed, ...when },
  })
  const inAnHour = option('hour', msg('In an hour'), { delay: span({ ms: HOUR_MS }) })
  const evening = option('evening', msg('This evening'), { dates: [TODAY], parts: ['evening'] })
  const tomorrow = option('tomorrow', msg('Tomorrow'), { dates: [TOMORROW] })
  const noTime = option('none', msg('No time yet'), {})
  const soon = nowMs < partTimeMs('evening', setting) ? [inAnHour, evening] : [inAnHour]
  if (isToday) return answerTo({ message: msg('When today?') }, [noTime, ...soon], setting) ?? untimed
  const question = { message: msg('When should it remind you?'), refusal: NO_TIME_FOUND }
  // In "sunday roast" the day seems to describe a noun, but it is the only time that the line has.
  const inTitle = leftovers.filter(({ clause }) => clause && namesTime(clause.facts))
  const offers = inTitle.map(({ start, end }) => ({
    change: { choices: withChoice(choices, { start, end, role: 'time' }) },
  }))
  return answerTo({ ...question, offers }, [...soon, tomorrow, noTime], setting) ?? untimed
}

/** The same date in every year. */
function yearly(facts: Facts, setting: Setting): Facts {
  const everyYear = { repeats: true, period: span({ months: 12 }), year: undefined, ahead: undefined } as const
  if (facts.months) return { ...facts, ...everyYear }
  const dayMeant = (): NamedDate => {
    const [local = 0] = localTimesOf(facts, { ...setting, notes: [], questions: [] }, partTimeMs('morning', setting))
    const day = new Date(midnightOf(local))
    return { kind: 'calendar', month: day.getUTCMonth() + 1, date: day.getUTCDate() }
  }
  const [named] = facts.dates ?? []
  const date = named?.kind === 'calendar' ? { ...named, year: undefined, yearsAhead: undefined } : dayMeant()
  const noDays = Object.fromEntries(DAYS.map((key) => [key, undefined]))
  return { ...facts, ...noDays, ...everyYear, dates: [date] }
}

/** A start, an end or an exception makes sense only for what repeats. */
function onceOrRepeating(facts: Facts, setting: Setting): Facts {
  if (has(facts, ['start', ...REPEAT_LIMITS])) return facts
  const once = { answer: 'once', label: msg('Only once'), value: { ...facts, repeats: undefined, period: undefined } }
  const repeating = { answer: 'repeats', label: msg('Every time'), value: facts }
  const [likelier, other] = facts.mayBeOnce === 'once' ? [once, repeating] : [repeating, once]
  return answerTo<Facts>({ message: msg('Does it repeat?') }, [likelier, other], setting) ?? likelier.value
}

/** A birthday that is given by its date is likelier to be meant for every year. */
export function withRepeat(facts: Facts, { line, title }: Analysis, setting: Setting): Facts {
  if (facts.mayBeOnce) return onceOrRepeating(facts, setting)
  const anniversary = line.anniversary(title)
  const [date, another] = facts.dates ?? []
  const isOneDay = has(facts, DAYS) && !facts.repeats && !isElapsed(facts.delay) && !another
  const isByDate = date?.kind === 'calendar' || facts.months !== undefined
  if (!isOneDay || !anniversary || (anniversary === 'for-it' && !isByDate)) return facts
  const statesYear = (date?.year ?? date?.yearsAhead ?? facts.year ?? facts.ahead) !== undefined
  const isLikelyYearly = isByDate && !statesYear
  const options = [
    { answer: 'yearly', label: msg('Every year'), value: true },
    { answer: 'once', label: msg('Only once'), value: false },
  ]
  const answer = answerTo(
    { message: msg('Does it repeat every year?') },
    isLikelyYearly ? options : options.toReversed(),
    setting,
  )
  if (answer === undefined && isLikelyYearly)
    setting.notes.push(msg('Read as every year. Add the year for a single date.'))
  return (answer ?? isLikelyYearly) ? yearly(facts, setting) : facts
}
