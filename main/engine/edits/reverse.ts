// What it takes to reverse one undo step, whatever has happened since.
import { msg, type Text } from '../../../shared/messages/text'
import { jobTraits, type Job } from '../../../shared/job'
import type { ExclusionSet } from '../../../shared/schedule'
import { folded } from '../../../shared/words'
import { sortedSet } from '../../schedule/sorted'
import type { CatalogData, Patch } from '../../store/catalog/format'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { isSame, triggersOf, type StoredJob, type TriggerState } from '../../store/catalog/stored-job'
import type { JobChange, UndoStep } from '../../store/catalog/undo-steps'
import { merge } from './merge'
import { mergeJob } from './merge-job'
import { activated, revised, type Moment } from './revise'

/** `obstacle` is a newer change that stands in the way. The rest is what to do if the user goes ahead in spite of it. */
interface Reversal<Result> {
  result: Result
  obstacle?: Text
}

const changedSince = (name: string): Text => msg('{name} has been changed again since.', { name })

/**
 * The triggers for a job that goes back to earlier schedules. Each keeps the id that it has now. One that is still as
 * `left` gets back the phase and the count that it had in `earlier`.
 */
function triggersBack(
  job: Job,
  earlier: StoredJob,
  left: StoredJob,
  current: StoredJob,
  moment: Moment,
): TriggerState[] {
  const edited = triggersOf(revised(job, current, moment))
  const withId = (stored: StoredJob, id: string): unknown => triggersOf(stored).find((each) => each.id === id)
  return edited.map(({ schedule, ...state }) => {
    const alike = triggersOf(earlier).filter((each) => isSame(each.schedule, schedule))
    const was = alike.find(({ id }) => id === state.id) ?? alike[0]
    if (!was || !isSame(withId(left, state.id), withId(current, state.id))) return state
    // A trigger that was removed comes back under its own id, and so finds its occurrences again.
    const takesOldId = !withId(current, state.id) && !edited.some(({ id }) => id === was.id)
    return { id: takesOldId ? was.id : state.id, anchorAt: was.anchorAt, counted: was.counted }
  })
}

/** The job as an earlier copy of the list had it. A pause and extra runs are no part of that, and stay as they are. */
export function fromCopy(earlier: StoredJob, current: StoredJob | undefined, moment: Moment): StoredJob {
  const { job } = earlier
  if (!current) return activated({ ...earlier, extras: extrasBack(earlier, current, moment) }, undefined, moment)
  const { pause, extras, finishedAt } = revised(job, current, moment)
  const triggers = triggersBack(job, earlier, current, current, moment)
  return activated({ ...earlier, triggers, pause, extras, finishedAt }, current, moment)
}

/** An extra run whose time has passed meanwhile does not come back. */
function extrasBack(earlier: StoredJob, current: StoredJob | undefined, { nowMs }: Moment): number[] | undefined {
  return earlier.extras?.filter((due) => due > nowMs || current?.extras?.includes(due))
}

function mergeBack(after: StoredJob, before: StoredJob, current: StoredJob, moment: Moment): Reversal<StoredJob> {
  const job = mergeJob(after.job, before.job, current.job, current.unapproved === true)
  const triggers = triggersBack(job.value, before, after, current, moment)
  const rest = ({ job, triggers, activeAt, activeOffsetMs, ...others }: StoredJob): Partial<StoredJob> => others
  const others = merge(rest(after), rest(before), rest(current))
  const result = { ...others.value, job: job.value, triggers, activeAt: current.activeAt }
  // A reminder that has been given another time since is not finished again by a redo.
  if (!isSame(job.value.schedule, before.job.schedule)) result.finishedAt = current.finishedAt
  if (current.unapproved && !job.value.enabled) result.unapproved = true
  if (result.unapproved) result.job = { ...result.job, enabled: false }
  const isBlocked = job.conflicts.length + others.conflicts.length > 0
  return { result, obstacle: isBlocked ? changedSince(current.job.name) : undefined }
}

/** Gives the job back the runs that the step took from it, where nothing has taken their place. */
function withOwedRuns(
  earlier: StoredJob,
  current: StoredJob | undefined,
  { endedWait, endedDelays = [] }: JobChange,
  stepMs: number,
  moment: Moment,
): StoredJob {
  const { job } = earlier
  const { nowMs } = moment
  const hasRunSince = moment.handledMs(job.id) > stepMs
  // A one-off has no later slot, so a time that has come since the step is still owed.
  const sinceMs = jobTraits(job).isSingle && !hasRunSince ? stepMs : nowMs
  const stored = activated({ ...earlier, extras: extrasBack(earlier, current, moment) }, current, moment, sinceMs)
  if (!job.enabled) return stored
  const waitsAgain = endedWait && !hasRunSince && (moment.slotsOf(stored).next(stepMs) ?? Infinity) > nowMs
  // The records of the runs that were cancelled are closed, so extra runs take their place.
  const owed = [...(waitsAgain ? [nowMs] : []), ...endedDelays.map((due) => Math.max(due, nowMs))]
  return owed.length > 0 ? { ...stored, extras: sortedSet([...owed, ...(stored.extras ?? [])]) } : stored
}

/** The result is the job to store, `null` to remove it, or `undefined` to leave it alone. */
function reverseJob(
  change: JobChange,
  jobs: CatalogData['jobs'],
  stepMs: number,
  moment: Moment,
): Reversal<StoredJob | null | undefined> {
  const { before, after } = change
  const { id = '', name = '' } = (after ?? before)?.job ?? {}
  const current = jobs.get(id)
  if (after && !current) return { result: undefined, obstacle: msg('{name} is no longer in the job list.', { name }) }
  if (!before) return { result: null, obstacle: isSame(current?.job, after?.job) ? undefined : changedSince(name) }
  const { result, obstacle } =
    after && current
      ? mergeBack(after, before, current, moment)
      : { result: before, obstacle: current && msg('{name} has been added again since.', { name }) }
  return { result: withOwedRuns(result, current, change, stepMs, moment), obstacle }
}

function reverseSets(changes: NonNullable<UndoStep['sets']>, current: ExclusionSet[]): Reversal<ExclusionSet[]> {
  const sets = new Map<string, ExclusionSet | undefined>(current.map((set) => [set.name, set]))
  let obstacle: Text | undefined
  for (const { before, after } of changes) {
    const name = (after ?? before)?.name ?? ''
    const { value, conflicts } = merge(after, before, sets.get(name))
    sets.set(name, value)
    if (conflicts.length > 0) obstacle ??= changedSince(name)
  }
  return { result: [...sets.values()].filter((set) => set !== undefined), obstacle }
}

/** A step adds or removes a subscription, or gives it its address. All else about it comes from its refreshes. */
function reverseCalendars(
  changes: NonNullable<UndoStep['calendars']>,
  current: StoredCalendar[],
): Reversal<StoredCalendar[]> {
  const calendars = new Map(current.map((calendar) => [calendar.id, calendar]))
  let obstacle: Text | undefined
  for (const { before, after } of changes) {
    const { id = '', name = '' } = after ?? before ?? {}
    const here = calendars.get(id)
    if (here && !isSame(here.secrets, after?.secrets)) obstacle ??= changedSince(name)
    if (!before) calendars.delete(id)
    else if (here) calendars.set(id, { ...here, secrets: before.secrets })
    else if (current.some((other) => folded(other.name) === folded(name)))
      obstacle ??= msg('{name} has been added again since.', { name })
    else if (!after) calendars.set(id, before)
  }
  return { result: [...calendars.values()], obstacle }
}

/** The patch that reverses the step, and only the fields that it changed. */
export function reverseStep(step: UndoStep, data: Readonly<CatalogData>, moment: Moment): Reversal<Patch> {
  const patch: Patch & Required<Pick<Patch, 'put' | 'remove'>> = { put: [], remove: [] }
  let obstacle: Text | undefined
  for (const change of step.jobs) {
    const reversal = reverseJob(change, data.jobs, step.at, moment)
    obstacle ??= reversal.obstacle
    if (reversal.result) patch.put.push(reversal.result)
    else if (reversal.result === null && change.after) patch.remove.push(change.after.job.id)
  }
  if (step.sets) {
    const reversal = reverseSets(step.sets, data.exclusionSets)
    patch.exclusionSets = reversal.result
    obstacle ??= reversal.obstacle
  }
  if (step.calendars) {
    const reversal = reverseCalendars(step.calendars, data.calendars ?? [])
    const ids = new Set(reversal.result.map(({ id }) => id))
    const isLeftOver = ({ calendar }: StoredJob): boolean => calendar !== undefined && !ids.has(calendar.id)
    const leftOver = [...data.jobs.values()].filter(isLeftOver).map(({ job }) => job.id)
    patch.calendars = reversal.result
    patch.put = patch.put.filter((stored) => !isLeftOver(stored))
    patch.remove = [...new Set([...patch.remove, ...leftOver])]
    obstacle ??= reversal.obstacle
  }
  if (step.settings) {
    const { before, after } = step.settings
    const { value, conflicts } = merge({ settings: after }, { settings: before }, { settings: data.settings })
    patch.settings = value.settings
    if (conflicts.length > 0) obstacle ??= msg('That setting has been changed again since.')
  }
  if (step.scriptsPause) {
    const { before, after } = step.scriptsPause
    patch.scriptsPause = before ?? null
    if (!isSame(after, data.scriptsPause) && !isSame(before, data.scriptsPause))
      obstacle ??= msg('The pause has been changed again since.')
  }
  patch.journal = step.journal?.map((change) => ({ ...change, before: change.after, after: change.before }))
  return { result: patch, obstacle }
}
