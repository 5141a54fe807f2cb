// The reminder that an analysed line asks for.
import type { Reminder } from '../../shared/actions/reminder'
import { LONGEST_COUNTDOWN_MS } from '../../shared/api/desktop'
import { durationText, HOUR_MS, MINUTE_MS } from '../../shared/duration'
import type { JobInput } from '../../shared/job'
import { LIMITS } from '../../shared/limits'
import { t } from '../../shared/messages/say'
import { duration, list, msg, type Text } from '../../shared/messages/text'
import type { WordChoice } from '../../shared/phrase'
import { newReminder, newTimer, NO_TIME } from '../../shared/reminders'
import type { Schedule } from '../../shared/schedule'
import { shortened } from '../../shared/words'
import type { Analysis } from './analysis'
import { has, namesTime, REPEAT_LIMITS, type Facts } from './facts'
import { withRepeat, withTime } from './gaps'
import { unlessRefused } from './line'
import type { Setting } from './schedules/dates'
import { scheduleOf } from './schedules/schedule-of'
import { warningsOf } from './schedules/warnings'
import { isElapsed, roughMs } from './span'

/** Anything rarer may be a dose of medicine, which must be shown however late it is. */
const LONGEST_NUDGE_MS = HOUR_MS

/** A nudge that comes round again soon is worthless once it is a third of the way to the next. A course never is. */
export function lateLimitOf(facts: Facts, notes: Text[]): { lateLimit?: string } {
  const { period } = facts
  if (!isElapsed(period) || roughMs(period) > LONGEST_NUDGE_MS || has(facts, ['lasting', 'count', 'afterDone']))
    return {}
  const limitMs = Math.max(1, Math.round(period.ms / 3 / MINUTE_MS)) * MINUTE_MS
  notes.push(msg('It is skipped when it would be more than {limit} late.', { limit: duration(limitMs) }))
  return { lateLimit: durationText(limitMs) }
}

/** A short wait is a timer, and so is any that says it is. */
function timerLengthMs({ facts: { delay, repeats }, line }: Analysis): number | undefined {
  if (!isElapsed(delay) || repeats) return undefined
  return roughMs(delay) <= LONGEST_COUNTDOWN_MS || line.saysTimer() ? roughMs(delay) : undefined
}

function actionOf(analysis: Analysis, schedule: Schedule, setting: Setting): Reminder {
  const { facts, title } = analysis
  const { notes, settings } = setting
  const timerMs = timerLengthMs(analysis)
  const action = timerMs && timerMs > 0 ? newTimer(settings, timerMs) : newReminder(settings)
  const link = /(?<!\S)https?:\/\/\S*[^\s.,;!?)]/.exec(title)?.[0]
  if (title.length > LIMITS.nameLength) action.message = title
  if (link) action.link = link
  if (facts.warnBefore) action.warnBefore = warningsOf(facts, schedule, setting)
  if (facts.warnBefore?.some(({ at }) => at)) action.warnByClock = true
  if (facts.nagEvery) {
    const nagMs = roughMs(facts.nagEvery)
    action.nagEvery = durationText(nagMs)
    notes.push(msg('It rings again every {length} until it is done.', { length: duration(nagMs) }))
  }
  if (facts.urgent) {
    action.urgent = true
    notes.push(msg('It is urgent, so it rings in quiet hours too.'))
  }
  return action
}

function noteTitleWords({ leftovers, line, title }: Analysis, notes: Text[]): void {
  const kept = leftovers.filter(({ isDoubtful, clause }) => !isDoubtful && clause && !has(clause.facts, REPEAT_LIMITS))
  if (kept.length > 0)
    notes.push(msg('Kept {words} in the title.', { words: list(kept.slice(0, 3).map((words) => line.quote(words))) }))
  if (/(?<!\S)\$\s+[^\s\d]/.test(title) && !/\d\s+\$\s/.test(title))
    notes.push(msg('This is a reminder. A $ starts a command only where nothing but a schedule comes before it.'))
}

export function reminderOf(analysis: Analysis, setting: Setting, choices?: WordChoice[]): JobInput {
  const { title, doubt } = analysis
  const { notes } = setting
  const timed = (): Pick<JobInput, 'schedule' | 'action' | 'lateLimit'> => {
    const facts = withRepeat(withTime(analysis, setting, choices), analysis, setting)
    const schedule = namesTime(facts) ? scheduleOf(facts, setting) : NO_TIME
    if (schedule === NO_TIME) notes.push(msg('With no time, it stays on Today until it is done.'))
    return { schedule, action: actionOf(analysis, schedule, setting), ...lateLimitOf(facts, notes) }
  }
  // Where the rest makes no schedule, the words in doubt are the likelier cause, and the question about them comes first.
  const job = doubt ? (unlessRefused(timed) ?? { schedule: NO_TIME, action: newReminder(setting.settings) }) : timed()
  noteTitleWords(analysis, notes)
  const name = shortened(title, LIMITS.nameLength) || (isElapsed(analysis.facts.delay) ? t('Timer') : t('Reminder'))
  return { name, ...job }
}
