// What a job keeps through an edit. Each trigger keeps its id, and an interval's phase and a count's progress stay
// unless the edit is about them. Slots from before the edit are never owed.
import { schedulesOf, type Job } from '../../../shared/job'
import { hasTimes, isRepeating, repeatLimits, traitsOf, type Schedule } from '../../../shared/schedule'
import type { Timetable } from '../../schedule/timetable'
import { toLocal } from '../../schedule/zones/zone'
import {
  isRescheduled,
  isSame,
  triggersOf,
  type StoredJob,
  type StoredTrigger,
  type TriggerState,
} from '../../store/catalog/stored-job'
import { newId } from '../../store/catalog/undo-steps'
import { isElsewhere } from '../../system/host'

/** What the rules need to know about the moment of an edit. */
export interface Moment {
  nowMs: number
  /** The machine's zone, unless a command has a TZ of its own that puts it in doubt. */
  zone?: string
  /** All slots of the job's schedules, or of one trigger. Also for a version of a job that is not stored. */
  slotsOf(stored: StoredJob, triggerId?: string): Timetable
  /** The last slot of the job that has a record, under any schedule. */
  handledMs(jobId: string): number
  /** For a schedule that counts from its last run: how many runs it has counted since its anchor. */
  runsCounted(stored: StoredJob): number
}

/** How far a trigger had come when it was edited. */
interface Usage {
  /** The slots of its count that it has used. */
  slots: number
  /** How many of those a chained schedule holds in its chain. */
  inChain: number
  /** A chained schedule counts a slot when its run ends. */
  isUnderWay: boolean
}

/** It only has to differ from those that one job has had. */
function newTriggerId(): string {
  return newId().slice(-5)
}

/** The schedule without the limits that only narrow or shift its slots. */
function rhythmOf(schedule: Schedule): object {
  if (!isRepeating(schedule)) return schedule
  return Object.fromEntries(Object.entries(schedule).filter(([key]) => key === 'startAt' || !(key in repeatLimits)))
}

function hasSameRhythm(one: Schedule, other: Schedule): boolean {
  return isSame(rhythmOf(one), rhythmOf(other))
}

function isSameSort(one: Schedule, other: Schedule): boolean {
  return one.kind === other.kind || (hasTimes(one) && hasTimes(other))
}

/** For each schedule, the trigger that it is an edit of. The closest likeness goes first, and then their order. */
function pairTriggers(schedules: Schedule[], earlier: StoredTrigger[]): (StoredTrigger | undefined)[] {
  const paired: (StoredTrigger | undefined)[] = schedules.map(() => undefined)
  for (const isAlike of [isSame, hasSameRhythm, isSameSort])
    for (const [place, schedule] of schedules.entries())
      paired[place] ??= earlier.find((each) => !paired.includes(each) && isAlike(each.schedule, schedule))
  return paired
}

function usageOf({ id, schedule, counted }: StoredTrigger, stored: StoredJob, moment: Moment): Usage {
  const byLastEdit = counted?.slots ?? 0
  const come = moment.slotsOf(stored, id).count(0, moment.nowMs)
  if (!traitsOf(schedule).countsFrom) return { slots: byLastEdit + come, inChain: 0, isUnderWay: false }
  const inChain = moment.runsCounted(stored)
  return { slots: byLastEdit + inChain, inChain, isUnderWay: come > 0 }
}

function countOf(schedule: Schedule): number | undefined {
  return isRepeating(schedule) ? schedule.count : undefined
}

/** How many slots of its new count the trigger has used already. With none, the count is whole and runs from its start. */
function slotsCarried(schedule: Schedule, was: Schedule, usedSlots: number): number | undefined {
  if (!isRepeating(schedule) || schedule.count === undefined) return undefined
  const earlierCount = countOf(was)
  const earlierStart = isRepeating(was) ? was.startAt : undefined
  // A count that is given together with its start, or for a job that has one, is counted from there.
  const hasOwnStart =
    schedule.startAt !== undefined && (schedule.startAt !== earlierStart || earlierCount === undefined)
  if (hasOwnStart) return undefined
  // Any other new count is counted from now.
  if (earlierCount === undefined) return 0
  // Another rhythm for a count that is used up begins a new series.
  const isUsedUp = usedSlots >= Math.min(earlierCount, schedule.count)
  return isUsedUp && !hasSameRhythm(schedule, was) ? undefined : usedSlots
}

function editedTrigger(schedule: Schedule, was: StoredTrigger, before: StoredJob, moment: Moment): TriggerState {
  const { id, anchorAt, counted } = was
  if (isSame(schedule, was.schedule)) return { id, anchorAt, counted }
  const hasCount = (countOf(schedule) ?? countOf(was.schedule)) !== undefined
  const usage = hasCount ? usageOf(was, before, moment) : { slots: 0, inChain: 0, isUnderWay: false }
  // A chained schedule has no phase left to keep once its count is used up.
  const hasLostPhase = traitsOf(was.schedule).countsFrom && usage.slots >= (countOf(was.schedule) ?? Infinity)
  if (hasSameRhythm(schedule, was.schedule) && !hasLostPhase) {
    // The chain stays with the anchor, and goes on adding its own runs.
    const slots = slotsCarried(schedule, was.schedule, usage.slots)
    return {
      id,
      anchorAt,
      counted: slots === undefined ? undefined : { slots: slots - usage.inChain, through: moment.nowMs },
    }
  }
  const slots = slotsCarried(schedule, was.schedule, usage.slots + Number(usage.isUnderWay))
  return { id, anchorAt: moment.nowMs, counted: slots === undefined ? undefined : { slots, through: moment.nowMs } }
}

function triggersAfter(job: Job, before: StoredJob | undefined, moment: Moment): TriggerState[] {
  const schedules = schedulesOf(job)
  const paired = pairTriggers(schedules, before ? triggersOf(before) : [])
  return schedules.map((schedule, place) => {
    const was = paired[place]
    return before && was ? editedTrigger(schedule, was, before, moment) : { id: newTriggerId(), anchorAt: moment.nowMs }
  })
}

/** The version, owing slots from `sinceMs` on, unless it has been in force all along as `before`. */
export function activated(
  version: Omit<StoredJob, 'activeAt'>,
  before: StoredJob | undefined,
  moment: Moment,
  sinceMs: number = moment.nowMs,
): StoredJob {
  const { job, triggers } = version
  const hasSameSlots = before && !isRescheduled(job, before) && isSame(triggers, before.triggers)
  const hasMoved = before && isElsewhere(before.job) !== isElsewhere(job)
  if (hasSameSlots && !hasMoved && (before.job.enabled || !job.enabled))
    return { ...version, activeAt: before.activeAt, activeOffsetMs: before.activeOffsetMs }
  const activeOffsetMs = moment.zone === undefined ? undefined : toLocal(moment.zone, sinceMs) - sinceMs
  return { ...version, activeAt: sinceMs, activeOffsetMs }
}

/** The job as it is stored, with what carries over from the version before. */
export function revised(job: Job, before: StoredJob | undefined, moment: Moment): StoredJob {
  const hasNewSchedule = !before || isRescheduled(job, before)
  const version = hasNewSchedule
    ? { ...before, job, triggers: triggersAfter(job, before, moment), finishedAt: undefined }
    : { ...before, job }
  if (!before?.unapproved || !job.enabled) return activated(version, before, moment)

  // An imported job begins when it is approved, unless it came with a beginning of its own.
  const triggers = version.triggers.map((trigger) =>
    trigger.anchorAt === before.activeAt && !trigger.counted ? { ...trigger, anchorAt: moment.nowMs } : trigger,
  )
  return activated({ ...version, triggers, unapproved: undefined }, before, moment)
}

/** The job as it would be with this schedule alone, in place of the one that is most like it. */
export function withOnlySchedule(stored: StoredJob, schedule: Schedule, moment: Moment): StoredJob {
  return revised({ ...stored.job, schedule, also: undefined }, stored, moment)
}
