import { t } from '../../shared/messages/say'
import { msg } from '../../shared/messages/text'
import type { Schedule, SchedulePreview } from '../../shared/schedule'
import { withOnlySchedule } from '../engine/edits/revise'
import { chinaWorkingDays } from '../schedule/china'
import { compileSchedule, previewSlots } from '../schedule/compile'
import { describeSchedule } from '../schedule/describe'
import type { Timetable } from '../schedule/timetable'
import { dateWords } from '../schedule/words'
import type { StoredJob } from '../store/catalog/stored-job'
import type { Context, Handlers } from './context'

export const PREVIEW_COUNT = 5

export function previewOf(
  { catalog }: Context,
  schedule: Schedule,
  timetable: Timetable,
  { zone, from, count = PREVIEW_COUNT }: { zone: string; from: number; count?: number },
  deletedLeaders: StoredJob['deletedLeaders'] = [],
): SchedulePreview {
  return {
    description: describeSchedule(
      schedule,
      (id) => (catalog.jobs.get(id)?.job ?? deletedLeaders.find((leader) => leader.id === id))?.name,
      zone,
    ),
    slots: [...previewSlots(timetable, from, count)],
  }
}

export const scheduleHandlers: Handlers<'schedule.preview' | 'schedule.chinaDays'> = {
  'schedule.chinaDays'({ catalog, clock }) {
    const known = chinaWorkingDays(t("China's working days"), new Date(clock.wallMs()).getUTCFullYear())
    const opened = catalog.exclusionSets.find(({ country }) => country === known.country)
    const both = (key: 'dates' | 'workdays'): string[] => [
      ...new Set([...(opened?.[key] ?? []), ...(known[key] ?? [])]),
    ]
    const knownUntil = [opened?.knownUntil ?? '', known.knownUntil!].sort().at(-1)!
    const set = { ...known, ...opened, dates: both('dates'), workdays: both('workdays'), knownUntil }
    const date = dateWords(Date.parse(knownUntil))
    return {
      set,
      opened,
      note: msg('Its days end on {date}. For later ones, subscribe it to a holiday calendar.', { date }),
    }
  },

  'schedule.preview'(context, input) {
    const { catalog, clock, engine } = context
    const { schedule, job, zone = engine.zone, from = clock.wallMs(), count } = input
    // The editor names a job by the id that it will have, so that a new job's random delays are shown as they will be.
    const fresh = compileSchedule(schedule, {
      zone,
      anchorMs: from,
      seed: job ?? '',
      exclusionSets: catalog.exclusionSets,
    })
    // An edit keeps an interval's phase, a count's progress and skips, so its preview does too.
    const stored = job === undefined || input.zone !== undefined ? undefined : catalog.jobs.get(job)
    const edited = stored && withOnlySchedule(stored, schedule, engine.moment())
    const timetable = edited ? engine.timetable(edited) : fresh
    const preview = previewOf(context, schedule, timetable, { zone, from, count }, stored?.deletedLeaders)
    const skips = new Set(edited && engine.timetables.skips(edited))
    const slots = preview.slots.map((slot) => (skips.has(slot.due) ? { ...slot, excluded: msg('Skipped') } : slot))
    return { ...preview, slots }
  },
}
