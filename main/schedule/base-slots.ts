import type { Series } from './series'
import type { ScheduleContext } from './timetable'
import type { IsWorkday, Workweek } from './working-days'
import type { Zone } from './zones/zone'

/** A schedule's slots before any limit narrows or shifts them. */
export interface BaseSlots {
  series: Series
  fixedTimeOfDay: boolean
  workweek?: Workweek
  /** The schedule's own start, which an end must not precede. */
  beginsMs?: number
}

/** What a kind of schedule may use to make its slots. */
export interface SlotSetting extends Pick<ScheduleContext, 'anchorMs' | 'previous'> {
  zone: Zone
  startMs?: number
  /** The working days that date sets add, where they add any. */
  isAddedWorkday?: IsWorkday
  firstAllowed(ms: number): number
}
