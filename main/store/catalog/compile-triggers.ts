import { hasTimes } from '../../../shared/schedule'
import type { ScheduleContext, ScheduleStart, ScheduleStarts } from '../../schedule/timetable'
import { compileSchedules, startAt } from '../../triggers/timetable'
import { TriggerSlots } from '../../triggers/trigger-slots'
import type { StoredJob, TriggerState } from './stored-job'

/** Where each of a job's triggers starts, in the form that compiling takes. */
export function startsOf(triggers: TriggerState[]): ScheduleStarts {
  const starts = triggers.map(({ anchorAt, counted }): ScheduleStart => ({ anchorMs: anchorAt, counted }))
  const [first = { anchorMs: 0 }, ...also] = starts
  return { ...first, also }
}

export function withStarts(triggers: TriggerState[], starts: ScheduleStarts): TriggerState[] {
  return triggers.map(({ id }, place) => {
    const { anchorMs, counted } = startAt(place, starts)
    return { id, anchorAt: anchorMs, counted }
  })
}

/** The job's triggers that have times. Throws InvalidInput for schedules that can never be right. */
export function compileTriggers(
  { job, triggers }: Pick<StoredJob, 'job' | 'triggers'>,
  setting: Pick<ScheduleContext, 'zone' | 'exclusionSets' | 'previous'>,
): TriggerSlots[] {
  const compiled = compileSchedules(job, { ...setting, ...startsOf(triggers), seed: job.id })
  return triggers.flatMap(({ id }, place) => {
    const each = compiled[place]
    return each && hasTimes(each.schedule) ? new TriggerSlots(id, each.schedule, each.timetable, each.context) : []
  })
}
