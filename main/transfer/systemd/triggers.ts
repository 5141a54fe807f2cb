// The schedules of a .timer or a .path unit.
import { basename, dirname } from 'node:path'
import { SECOND_MS } from '../../../shared/duration'
import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { isRepeating, type Schedule } from '../../../shared/schedule'
import { durationOf, INTERVAL_KEEPS_COUNTING, intervalText, WATCHES_CHANGES } from '../services/service-job'
import { calendarSchedule } from './calendar'
import { flawIn, readSetting, type Setting, type Unit } from './unit'
import { readBoolean, readTimeSpan, type Specifiers } from './values'

export interface Triggers {
  schedules: Schedule[]
  missed: JobInput['missed']
  notes: Text[]
}

const AFTER_START = ['OnBootSec', 'OnStartupSec', 'OnActiveSec']
const AFTER_RUN = ['OnUnitActiveSec', 'OnUnitInactiveSec']

function intervalOf(setting: Setting, firstAfterMs: number | undefined): Schedule {
  const everyMs = readSetting(setting, readTimeSpan)
  if (everyMs === 0 || everyMs % SECOND_MS !== 0)
    throw flawIn(setting, msg('An interval must be a whole number of seconds, and at least one.'))
  return {
    kind: 'interval',
    every: intervalText(everyMs),
    mode: setting.key === 'OnUnitInactiveSec' ? 'delay' : undefined,
    initialDelay: firstAfterMs === undefined ? undefined : (durationOf(firstAfterMs) ?? '0s'),
  }
}

export function timerTriggers(unit: Unit): Triggers {
  const settings = unit.all('Timer', 'OnCalendar', ...AFTER_START, ...AFTER_RUN)
  const withKey = (keys: string[]): Setting[] => settings.filter(({ key }) => keys.includes(key))
  const calendars = withKey(['OnCalendar']).map((setting) => readSetting(setting, calendarSchedule))
  const delaysMs = withKey(AFTER_START).map((setting) => readSetting(setting, readTimeSpan))
  const firstAfterMs = delaysMs.length > 0 ? delaysMs.reduce((a, b) => Math.min(a, b)) : undefined
  const intervals = withKey(AFTER_RUN).map((setting) => intervalOf(setting, firstAfterMs))
  const starts = delaysMs.map((ms): Schedule => ({ kind: 'startup', delay: durationOf(ms) }))
  if (settings.length === 0)
    throw new InvalidInput(msg('This timer has no OnCalendar= and no On…Sec=, so it has no times.'))
  // Each run restarts such an interval, whichever trigger started the run.
  const [afterRun] = withKey(AFTER_RUN)
  if (afterRun && intervals.length + calendars.length > 1)
    throw flawIn(afterRun, msg("It counts from the runs of the timer's other times, which no schedule here can do."))

  const repeating = [...calendars, ...intervals]
  const randomDelay = repeating.some(isRepeating)
    ? durationOf(unit.last('Timer', 'RandomizedDelaySec', readTimeSpan))
    : undefined
  const isPersistent = unit.last('Timer', 'Persistent', readBoolean) === true && calendars.length > 0
  const notes = [
    intervals.length > 0 && starts.length > 0 && INTERVAL_KEEPS_COUNTING,
    intervals.length === 0 && starts.length > 0 && msg('Its wait after booting now counts from when Tickwheel starts.'),
    calendars.length > 0 &&
      !isPersistent &&
      msg(
        'Without Persistent=true it skips missed slots. Unlike systemd, it then also skips those that pass during sleep.',
      ),
  ].filter((note) => note !== false)
  return {
    schedules: [...repeating.map((each) => (isRepeating(each) ? { ...each, randomDelay } : each)), ...starts],
    // An interval pauses during sleep, and so is never lost to it.
    missed: isPersistent || intervals.length > 0 ? 'once' : 'skip',
    notes,
  }
}

export function pathTriggers(unit: Unit, specifiers: Specifiers): Triggers {
  const settings = unit.all('Path', 'PathChanged', 'PathModified', 'PathExists', 'PathExistsGlob', 'DirectoryNotEmpty')
  if (settings.length === 0) throw new InvalidInput(msg('This path unit names no path.'))
  const schedules = settings.map((setting): Schedule => {
    const path = readSetting(setting, specifiers)
    // A path that does not exist yet is watched through its folder.
    if (!setting.key.startsWith('PathExists')) return { kind: 'change', folders: [path] }
    const isGlob = setting.key === 'PathExistsGlob'
    if (isGlob && /[*?[]/.test(dirname(path)))
      throw flawIn(setting, msg('Only the last part of a watched path can be a pattern.'))
    const pattern = isGlob ? basename(path) : basename(path).replace(/[\\*?[\]{}()!]/g, '\\$&')
    return { kind: 'change', folders: [dirname(path)], match: [pattern] }
  })
  return { schedules, missed: undefined, notes: [WATCHES_CHANGES] }
}
