import { present } from '../../../shared/invariant'
import { hasTimes } from '../../../shared/schedule'
import type { ScheduleContext, ScheduleStart, ScheduleStarts } from '../../schedule/timetable'
import { compileSchedules, startAt } from '../../triggers/timetable'
import { TriggerSlots } from '../../triggers/trigger-slots'
import type { StoredJob, TriggerState } from './stored-job'

/** Where each of a job's triggers starts, in the form that compiling takes. */
export function startsOf(triggers: TriggerState[]): ScheduleStarts {
  const starts = triggers.map(({ anchorAt, counted }): ScheduleStart => ({ anchorMs: anchorAt, counted }))
  const { anchorMs, counted } = present(starts[0])
  return { anchorMs, counted, also: starts.slice(1) }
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
  for (const [place, { schedule, timetable, context }] of compiled.entries()) {
    const { id } = present(triggers[place])
    if (hasTimes(schedule)) timed.push(new TriggerSlots(id, schedule, timetable, context))
  }
  return timed
}
