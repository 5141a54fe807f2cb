import { hasTimes } from '../../../shared/schedule'
import type { ScheduleContext, ScheduleStart, ScheduleStarts } from '../../schedule/timetable'
import { compileSchedules, startAt } from '../../triggers/timetable'
import { TriggerSlots } from '../../triggers/trigger-slots'
import type { StoredJob, TriggerState } from './stored-job'

/** Where each of a job's triggers starts, in the form that compiling takes. */
export function startsOf(triggers: TriggerState[]): ScheduleStarts {
  const starts = triggers.map(({ anchorAt, counted }): ScheduleStart => ({ anchorMs: anchorAt, counted }))
  const [first = { anchorMs: 0 }, ...also] = starts
  return { anchorMs: first.anchorMs, counted: first.counted, also }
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
  { zone, exclusionSets, previous }: Pick<ScheduleContext, 'zone' | 'exclusionSets' | 'previous'>,
): TriggerSlots[] {
  const { anchorMs, counted, also } = startsOf(triggers)
  const compiled = compileSchedules(job, { zone, exclusionSets, previous, seed: job.id, anchorMs, counted, also })
  const timed: TriggerSlots[] = []
  for (const [place, { schedule, timetable, context }] of compiled.entries())
    if (hasTimes(schedule)) timed.push(new TriggerSlots(triggers[place]!.id, schedule, timetable, context))
  return timed
}
