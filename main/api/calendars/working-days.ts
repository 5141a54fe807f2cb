// Date sets as the user meets them outside the editor: in the month, and in the reminders that are about working days.
import type { DayMarks } from '../../../shared/api/calendars'
import { asReminder } from '../../../shared/actions/reminder'
import { schedulesOf } from '../../../shared/job'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { isRepeating, WEEKDAYS, type ExclusionSet, type Schedule } from '../../../shared/schedule'
import { folded } from '../../../shared/words'
import { revised } from '../../engine/edits/revise'
import { firstDayOf } from '../../schedule/calendar'
import { lunarDateName } from '../../schedule/china'
import { dateSet } from '../../schedule/date-set'
import { workweekOf } from '../../schedule/kinds'
import { range } from '../../schedule/sorted'
import { mapSchedules, setsOf, type StoredJob } from '../../store/catalog/stored-job'
import type { Context, Handlers } from '../context'
import { checkJob } from '../jobs/check'
import { namesOf, reviseJobs } from '../jobs/save'
import { jobView, nextRun } from '../jobs/view'

function findSet({ catalog }: Context, name: string): ExclusionSet {
  const set = catalog.exclusionSets.find((each) => folded(each.name) === folded(name))
  if (set) return set
  throw new InvalidInput(msg('There is no list of days off named "{name}".', { name }), 'name')
}

/** The schedule as it is with the set, or nothing if it is not about working days. */
function withSet(schedule: Schedule, name: string): Schedule | undefined {
  if (!isRepeating(schedule)) return undefined
  const workweek = workweekOf(schedule)
  const keepsToWeek = schedule.allowedDays?.toSorted().join() === WEEKDAYS.slice(0, 5).sort().join()
  const used = { ...schedule, exclude: [...(schedule.exclude ?? []), name] }
  // A holiday is not a working day, so the month still has a first and a last one.
  if (workweek === 'from-start') return { ...used, onExcluded: 'after' }
  if (workweek === 'from-end') return { ...used, onExcluded: 'before' }
  return workweek === 'each' || keepsToWeek ? used : undefined
}

function unapplied(context: Context, name: string): StoredJob[] {
  return [...context.catalog.jobs.values()].filter((stored) => {
    const { job, calendar } = stored
    if (calendar || !asReminder(job.action) || setsOf(job).includes(name)) return false
    return schedulesOf(job).some((schedule) => withSet(schedule, name)) && nextRun(context, stored) !== undefined
  })
}

export const workingDayHandlers: Handlers<`exclusions.${'month' | 'unapplied' | 'apply' | 'accept'}`> = {
  'exclusions.month'({ catalog }, { year, month, lunar }) {
    const sets = catalog.exclusionSets.map((set) => dateSet(set))
    const monthNumber = year * 12 + month - 1
    return range(firstDayOf(monthNumber), firstDayOf(monthNumber + 1) - 1).map((day): DayMarks => ({
      offIn: sets.filter((set) => set.skipExcluded(day) > day).map(({ name }) => name),
      workedIn: sets.filter((set) => set.isWorkday(day)).map(({ name }) => name),
      lunar: lunar ? lunarDateName(day) : undefined,
    }))
  },

  'exclusions.unapplied': (context, { name }) =>
    unapplied(context, findSet(context, name).name).map((stored) => ({
      id: stored.job.id,
      name: stored.job.name,
      description: jobView(context, stored).state.description,
    })),

  async 'exclusions.apply'(context, input) {
    const { name } = findSet(context, input.name)
    const candidates = unapplied(context, name)
    const targets = input.jobs ? [...new Set(input.jobs.map((job) => context.catalog.find(job)))] : candidates
    const other = targets.find((stored) => !candidates.includes(stored))
    if (other)
      throw new InvalidInput(
        msg('{job} is no reminder for working days, or uses {name} already.', { job: other.job.name, name }),
      )
    if (targets.length === 0) return { summary: msg('No reminder for working days lacks {name}', { name }), notes: [] }

    const moment = context.engine.moment()
    return reviseJobs(context, targets, msg('Applied {name} to {jobs}', { name, jobs: namesOf(targets) }), (stored) => {
      const job = mapSchedules(stored.job, (schedule) => withSet(schedule, name) ?? schedule)
      checkJob(context, job, {})
      return revised(job, stored, moment)
    })
  },

  'exclusions.accept'(context, input) {
    const { name } = findSet(context, input.name)
    return context.edit(({ exclusionSets }) => ({
      summary: msg('{name} no longer says that it has run out', { name }),
      exclusionSets: exclusionSets.map((set) => (set.name === name ? { ...set, knownUntil: undefined } : set)),
    }))
  },
}
